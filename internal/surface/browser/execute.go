package browser

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/labs"
)

// execute is Execute without the measuring of signals.
func (s *Session) execute(ctx context.Context, a labs.Action) error {
	if s.life.Err() != nil {
		return context.Cause(s.life)
	}
	s.lastPoint = nil
	if a.Kind != labs.ActionWaitFor && a.Kind != labs.ActionWait {
		s.hidden, s.pictured.observed = pixels.Hidden{}, time.Time{}
	}
	s.tab()
	if err := s.checkLimits(a); err != nil {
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
		s.beginMark(ctx, a)
		err = s.perform(ctx, a)
	}
	switch {
	case errors.Is(err, errDialog) && (a.Kind == labs.ActionWait || a.Kind == labs.ActionScreenshot):
		return nil
	case errors.Is(err, errDialog):
		return s.blockedByDialog()
	case isStale(err):
		return surface.Cannot("the page changed before the action was complete (%v)", err)
	case err != nil:
		return err
	}
	frames := 1
	if a.Kind == labs.ActionScroll || s.opts.Viewport.Touch {
		frames = 3 // a gesture reaches the page a frame or two after it is acknowledged
	}
	return unlessDialog(s.settle(ctx, frames))
}

func (s *Session) checkLimits(a labs.Action) error {
	if !s.opts.Limits.KeyboardOnly {
		return nil
	}
	switch a.Kind {
	case labs.ActionClick:
		if !a.Target.IsZero() && cmp.Or(a.Button, "left") == "left" {
			return nil
		}
	case labs.ActionScroll:
		return surface.Cannot("this participant has only a keyboard: scroll with PageDown, PageUp or the arrow keys")
	case labs.ActionDoubleClick, labs.ActionMove, labs.ActionDrag:
	default:
		return nil
	}
	return surface.Cannot("this participant has only a keyboard, so cannot %s: use Tab, Enter, Space and the arrow keys", a)
}

func (s *Session) perform(ctx context.Context, a labs.Action) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if handled, err := s.answerBrowser(ctx, a); handled {
		return err
	}
	switch a.Kind {
	case labs.ActionClick, labs.ActionDoubleClick:
		return s.click(ctx, a)
	case labs.ActionMove:
		return s.hover(ctx, a)
	case labs.ActionScroll:
		return s.scroll(ctx, a)
	case labs.ActionDrag:
		return s.drag(ctx, a)
	case labs.ActionType:
		return s.typeInto(ctx, a)
	case labs.ActionKeypress:
		return s.keypress(ctx, a)
	case labs.ActionFill:
		return s.fill(ctx, a)
	case labs.ActionSelect:
		return s.choose(ctx, a)
	case labs.ActionCheck, labs.ActionUncheck:
		return s.toggle(ctx, a)
	case labs.ActionUpload:
		return s.upload(ctx, a)
	case labs.ActionNavigate:
		return s.navigate(ctx, a.Text)
	case labs.ActionBack:
		return s.travel(ctx, -1)
	case labs.ActionForward:
		return s.travel(ctx, +1)
	case labs.ActionWaitFor:
		return s.waitFor(ctx, a)
	case labs.ActionWait:
		return pause(ctx, cmp.Or(a.Wait, time.Second))
	case labs.ActionScreenshot:
		return nil
	}
	return surface.Cannot("a browser has no action %q", a.Kind)
}

// deliver sends input to the tab in front and waits until the page has had it.
// Input that opens a dialog, or closes the tab, is never acknowledged.
func (s *Session) deliver(ctx context.Context, send func(tab chrome.Session) []*chrome.Reply) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := chrome.Wait(ctx, send(s.fronted.session)...)
	if errors.Is(err, chrome.ErrDetached) {
		return nil
	}
	return unlessDialog(err)
}

// LastPoint returns where the last action's pointer landed, in pixels of the screenshot.
func (s *Session) LastPoint() (labs.Point, bool) {
	if s.lastPoint == nil {
		return labs.Point{}, false
	}
	return *s.lastPoint, true
}
