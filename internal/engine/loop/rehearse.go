package loop

import (
	"context"
	"errors"

	"github.com/humanishtest/humanish/labs"
)

// Rehearse performs the set-up, and then steps, with no provider. It calls begin
// with 0 after the set-up, and with the number of each step. It has no
// criteria. config.Log must be muted, so that nothing is recorded.
func Rehearse(ctx context.Context, config Config, begin func(step int), steps []labs.Action) error {
	config.Bounds = config.Bounds.orDefaults(false)
	s := &session{Config: config, driving: make(chan struct{}, 1)}
	if end := s.setUp(ctx); end != nil {
		return errors.New(end.Detail)
	}
	begin(0)
	s.checkInvariants(ctx)
	for i, step := range steps {
		begin(i + 1)
		// The last may fail by the very defect that it shows, such as a focus trap.
		step, err := s.expand(ctx, step)
		if err == nil {
			err = s.perform(ctx, step)
		}
		if s.checkInvariants(ctx); err != nil && i < len(steps)-1 {
			return err
		}
	}
	return nil
}
