package browser

import (
	"context"
	"errors"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/labs"
)

// execute is Execute without the measuring of signals.
func (s *Session) execute(ctx context.Context, a labs.Action) error {
	if s.life.Err() != nil {
		return context.Cause(s.life)
	}
	s.input.lastPoint = nil
	if !actions[a.Kind].looks {
		s.hidden, s.marker.lastPicture.observed = pixels.Hidden{}, time.Time{}
	}
	s.tab()
	if err := s.input.checkLimits(a); err != nil {
		return err
	}
	s.dropBackground()
	answered, err := s.answerDialog(ctx, a)
	if err != nil {
		return err
	}
	ctx, done := s.begin(ctx)
	defer done()
	if !answered {
		s.marker.beginAction(ctx, a)
		err = s.input.perform(ctx, a)
	}
	switch {
	case errors.Is(err, errDialog) && actions[a.Kind].idle:
		return nil
	case errors.Is(err, errDialog):
		return s.blockedByDialog()
	case isStale(err):
		return surface.Cannot("the page changed before the action was complete (%v)", err)
	case err != nil:
		return err
	}
	frames := 1
	if actions[a.Kind].gesture || s.opts.Viewport.Touch {
		frames = 3
	}
	return unlessDialog(s.settle(ctx, frames))
}
