package browser

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// operator gives a session its input, with the pointer, the finger or the keys that the participant has.
type operator struct {
	session *Session

	presses   atomic.Int64
	lastPoint *labs.Point
	typed     bool // keys were typed since the last Observe
	window    windowInput
	concealed []string // what has been typed into password fields
}

func (op *operator) perform(ctx context.Context, a labs.Action) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if handled, err := op.answerBrowser(ctx, a); handled {
		return err
	}
	if perform := actions[a.Kind].perform; perform != nil {
		return perform(op, ctx, a)
	}
	return surface.Cannot("a browser has no action %q", a.Kind)
}

func (op *operator) checkLimits(a labs.Action) error {
	byName := a.Kind == labs.ActionClick && !a.Target.IsZero() && cmp.Or(a.Button, "left") == "left"
	switch {
	case !op.session.opts.Limits.KeyboardOnly || !actions[a.Kind].needsPointer || byName:
		return nil
	case a.Kind == labs.ActionScroll:
		return surface.Cannot("this participant has only a keyboard: scroll with PageDown, PageUp or the arrow keys")
	}
	return surface.Cannot("this participant has only a keyboard, so cannot %s: use Tab, Enter, Space and the arrow keys", a)
}

// deliver sends input to the tab in front and waits until the page has had it.
// Input that opens a dialog, or closes the tab, is never acknowledged.
func (op *operator) deliver(ctx context.Context, send func(tab chrome.Session) []*chrome.Reply) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := chrome.Wait(ctx, send(op.session.fronted.session)...)
	if errors.Is(err, chrome.ErrDetached) {
		return nil
	}
	return unlessDialog(err)
}

// LastPoint returns where the last action's pointer landed, in pixels of the screenshot.
func (s *Session) LastPoint() (labs.Point, bool) {
	if s.input.lastPoint == nil {
		return labs.Point{}, false
	}
	return *s.input.lastPoint, true
}

// Presses counts the keys that were pressed to reach and work controls.
func (s *Session) Presses() int { return int(s.input.presses.Load()) }
