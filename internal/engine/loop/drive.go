package loop

import (
	"context"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
)

// drive is bounded.Call for the executor, which is promised one call at a time.
// If an earlier call ignored its context, this one waits for it within limit.
func drive[T any](ctx context.Context, s *session, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	return bounded.Call(ctx, limit, func(ctx context.Context) (none T, _ error) {
		select {
		case s.driving <- struct{}{}:
			defer func() { <-s.driving }()
			return call(ctx)
		case <-ctx.Done():
			return none, fmt.Errorf("%w: an earlier call ignores its context, and has not returned", context.Cause(ctx))
		}
	})
}
