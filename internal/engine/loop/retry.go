package loop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
)

// tries is what has come of one turn's requests so far.
type tries struct {
	model.Backoff
	stalled bool
}

// again decides whether a request that failed is made once more, and waits
// until it should be. The new try must still be admitted.
func (s *session) again(ctx context.Context, t *tries, err error) bool {
	switch {
	case errors.Is(err, bounded.ErrStalled):
		if t.stalled {
			return false
		}
		t.stalled = true
		s.Log.Notice(bundle.Warn, "provider stalled; asking once more", err.Error())
		return true
	case errors.Is(err, actor.ErrCutShort):
		s.Log.Notice(bundle.Info, "provider cut short; asking once more", err.Error())
		return true
	}
	wait, ok := t.Next(err)
	if ok {
		s.Log.Notice(bundle.Warn, fmt.Sprintf("provider failed; asking again in %s", wait.Round(time.Millisecond)), err.Error())
	}
	return ok && model.Pause(ctx, wait)
}
