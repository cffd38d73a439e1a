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
		what = words.StoppedFault + " every participant had started"
	}
	r.fail(fmt.Errorf("%s: %w", what, context.Cause(ctx)))
	return halt{labs.CauseSessionError, context.Cause(ctx).Error()}
}

// failIfStopped fails a run that was stopped when no session was left to show it:
// while signals were confirmed, say, or journeys checked.
func (r *run) failIfStopped(ctx context.Context, fail func(error)) {
	if stopped(ctx) && len(r.faults) == 0 {
		fail(fmt.Errorf("%s it had finished: %w", words.StoppedFault, context.Cause(ctx)))
	}
}
