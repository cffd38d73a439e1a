//go:build unix

package host_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

func TestAPassedValueOfSeveralLinesStaysOutOfAFailure(t *testing.T) {
	t.Setenv("LICENCE", "first made-up line\nsecond made-up line")
	_, err := engine.Run(t.Context(), labs.Lab{
		ID:      "licensed",
		Subject: labs.Command{Args: []string{"sh", "-c", `echo "bad licence: $LICENCE"; exit 1`}, PassEnv: []string{"LICENCE"}},
		Actor:   labs.Script(labs.Type("x")),
		Executor: func(context.Context, *labs.World) (labs.Executor, error) {
			return nil, errors.New("no session begins")
		},
	}, engine.Options{Dir: t.TempDir()})
	assert.ErrorContains(t, err, "bad licence: [REDACTED_SECRET]")
	assert.Assert(t, !strings.Contains(err.Error(), "made-up"), err)
}
