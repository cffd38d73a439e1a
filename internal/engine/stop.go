package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// stopped reports whether ctx was ended on purpose, and not by a lab's time limit.
func stopped(ctx context.Context) bool {
	return ctx.Err() != nil && !errors.Is(context.Cause(ctx), loop.ErrTimeLimit)
}

// cutShort fails a run whose context ended before all its sessions had started,
// and returns why the others do not.
func (r *run) cutShort(ctx context.Context) halt {
	what := "the run ended before every participant had started"
	if stopped(ctx) {
		what = words.StoppedFault
	}
	r.fail(fmt.Errorf("%s: %w", what, context.Cause(ctx)))
	return halt{labs.CauseSessionError, context.Cause(ctx).Error()}
}
