package matchers

import (
	"context"
	"errors"

	"github.com/onsi/gomega"

	"github.com/humanishtest/humanish/labs"
)

// WorldExpects is a criterion that holds when every expectation of check does. The
// first that fails ends the check, and is quoted if the criterion never holds.
// Expect through g: the package's own Expect would fail the spec at the first look,
// before the participant has acted. See [labs.WorldPasses].
func WorldExpects(description string, check func(ctx context.Context, g gomega.Gomega, w *labs.World)) labs.Condition {
	if check == nil {
		return labs.WorldPasses(description, nil)
	}
	return labs.WorldPasses(description, func(ctx context.Context, w *labs.World) (err error) {
		defer func() {
			if err != nil {
				_ = recover() // that is the panic below
			}
		}()
		check(ctx, gomega.NewGomega(func(message string, _ ...int) {
			err = errors.New(message)
			panic(err)
		}), w)
		return err
	})
}
