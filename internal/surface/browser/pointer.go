package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// onScreen returns the place that the browser's input takes, and notes it for LastPoint.
func (op *operator) onScreen(at spot) point {
	p := point{at.X - at.view.X, at.Y - at.view.Y}
	op.lastPoint = &labs.Point{X: int(p.X * at.view.Scale), Y: int(p.Y * at.view.Scale)}
	return p
}

// aiming says how to point at an element.
type aiming struct {
	Offset *labs.Point `json:"offset,omitempty"`
	// Operate requires it to be enabled, and Blank that no control is at the point.
	Operate bool `json:"operate"`
	Blank   bool `json:"blank"`
	// Dragging lets it be covered, as it is by what is being dragged.
	Dragging bool `json:"dragging"`
	// Entering accepts a field that shows only once it has the focus, or that lies
	// under its own placeholder. The caller must see that it takes the focus.
	Entering bool `json:"entering"`
}

func aimingOf(a labs.Action, operate bool) aiming {
	return aiming{Offset: a.Offset, Operate: operate, Blank: a.Target.Exact && a.Target.CSS == "html"}
}

type aimed struct {
	Point    point
	Problem  string
	By       labs.Target
	Dropdown bool
}

// aim scrolls el into view and returns where the pointer will hit it. t is how
// the action named it.
func (op *operator) aim(ctx context.Context, el element, t labs.Target, how aiming) (spot, error) {
	const mostLooks = 7 // each scroll, in each frame on the way, calls for another
	var found aimed
	for range mostLooks {
		at, last, err := op.aimOnce(ctx, el, how)
		if found = last; err != nil {
			return at, err
		}
		switch {
		case found.Problem == "" && how.Dragging:
			return at, nil
		case found.Problem == "" && op.session.marker.mark(ctx, el, false): // that took a moment, so look again
		case found.Problem == "":
			return at, op.confirmRoute(ctx, el, at)
		case found.Problem == "transparent" && !op.session.opts.Viewport.Touch: // it may show under the pointer
			if err := cmp.Or(op.moveTo(ctx, at), op.session.awaitDrawing(ctx, 1)); err != nil {
				return at, err
			}
		case found.Problem != "moving":
			op.session.facts.hinderedBy(found.Problem)
			return at, found.hindrance(ctx, el, t)
		}
	}
	return spot{}, found.hindrance(ctx, el, t)
}

func (op *operator) aimOnce(ctx context.Context, el element, how aiming) (spot, aimed, error) {
	f := el.frame
	found, err := ask[aimed](ctx, f, "aim", el.handle, how)
	noDropdown := !found.Dropdown
	for ; err == nil && f.parent != nil && (found.Problem == "" || found.Problem == "transparent"); f = f.parent {
		inner := found
		found, err = ask[aimed](ctx, f.parent, "aimThrough", f.owner, inner.Point)
		found.Problem = cmp.Or(found.Problem, inner.Problem)
	}
	if err != nil {
		return spot{}, found, err
	}
	view, err := op.session.viewport(ctx, f)
	return spot{found.Point, view, noDropdown}, found, err
}

func (a aimed) hindrance(ctx context.Context, el element, t labs.Target) error {
	if a.Problem == "gone" {
		return errReplaced
	}
	if a.Problem == "moving" {
		return unable{func() string { return called(ctx, el, t) + " does not stop moving" }}
	}
	return notYet(func() string {
		return called(ctx, el, t) + " " + map[string]string{
			"covered":     "is covered by " + a.By.String(),
			"disabled":    "is disabled",
			"inert":       "does not take the pointer",
			"off-screen":  "is off the screen, where scrolling does not reach",
			"transparent": "is transparent, so nobody would see it",
		}[a.Problem]
	})
}

// confirmRoute waits until the pointer reaches a cross-site frame. The browser
// routes input by the last picture that it drew, which may not have the frame yet.
func (op *operator) confirmRoute(ctx context.Context, el element, at spot) error {
	if el.frame.session == op.session.fronted.session {
		return nil
	}
	if op.session.opts.Viewport.Touch {
		return op.session.awaitDrawing(ctx, 3)
	}
	_, err := ask[bool](ctx, el.frame, "sawPointer")
	for deadline, seen := time.Now().Add(quietCeiling), false; err == nil && !seen && time.Now().Before(deadline); {
		if err = op.moveTo(ctx, at); err == nil {
			seen, err = ask[bool](ctx, el.frame, "sawPointer")
		}
	}
	return err
}

// pointAt returns the place of a's target, or else of its coordinates.
func (op *operator) pointAt(ctx context.Context, a labs.Action, operate bool) (p place, err error) {
	if a.Target.IsZero() {
		return op.session.locate(ctx, labs.Point{X: a.X, Y: a.Y})
	}
	err = op.session.withTarget(ctx, a.Target, a.Wait, func(el element) (err error) {
		p.element = el
		p.spot, err = op.aim(ctx, el, a.Target, aimingOf(a, operate))
		return err
	})
	return p, err
}

func (op *operator) click(ctx context.Context, a labs.Action) error {
	if op.session.opts.Limits.KeyboardOnly {
		return op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error { return op.activateByKeys(ctx, el, a.Target) })
	}
	button := input.MouseButton(cmp.Or(a.Button, "left"))
	if button == "wheel" {
		button = input.MouseButtonMiddle
	}
	if buttonBit(button) == 0 {
		return surface.Cannot("a mouse has no button %q", a.Button)
	}
	held, err := heldKeys(a.Keys)
	if err != nil {
		return err
	}
	p, err := op.pointAt(ctx, a, true)
	if err != nil {
		return err
	}
	if a.Target.IsZero() && op.typed {
		if was, _ := ask[*labs.Target](ctx, p.frames[0], "displaced", p.point); was != nil {
			return surface.Cannot("the typing changed the page, and %s is no longer at (%d, %d); look again before clicking", was, a.X, a.Y)
		}
	}
	count := 1
	if a.Kind == labs.ActionDoubleClick {
		count = 2
	}
	return op.press(ctx, p, stroke{button, count, held})
}

// stroke is one or more clicks of a button, with modifier keys held.
type stroke struct {
	button input.MouseButton
	count  int
	held   modifiers
}

func buttonBit(button input.MouseButton) int64 {
	return map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}[button]
}

// doubleClickGap lets a page act on the first click, as it can between those of a hand.
const doubleClickGap = 80 * time.Millisecond

// press clicks, or on a touch screen taps. The events share one round trip, and
// the press flushes the move, which would otherwise wait for a frame.
func (op *operator) press(ctx context.Context, p place, with stroke) error {
	if !p.noDropdown {
		moved, err := op.exposeList(ctx, p.element)
		if err != nil {
			return err
		}
		p.X, p.Y = p.X+moved.X, p.Y+moved.Y
	}
	at := op.onScreen(p.spot)
	return op.deliver(ctx, func(tab chrome.Session) (replies []*chrome.Reply) {
		if op.session.opts.Viewport.Touch && with.button == input.MouseButtonLeft {
			for range with.count {
				replies = append(replies, touch(tab, input.DispatchTouchEventTypeTouchStart, at), touch(tab, input.DispatchTouchEventTypeTouchEnd))
			}
			return replies
		}
		event := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: at.X, Y: at.Y, Modifiers: int64(with.held)}
		chrome.Send(tab, input.DispatchMouseEvent, event)
		for n := range with.count {
			if n > 0 {
				_ = pause(ctx, doubleClickGap)
			}
			event.Button, event.ClickCount = with.button, int64(n+1)
			event.Type, event.Buttons, event.Force = input.DispatchMouseEventTypeMousePressed, buttonBit(with.button), 0.5
			chrome.Send(tab, input.DispatchMouseEvent, event)
			event.Type, event.Buttons, event.Force = input.DispatchMouseEventTypeMouseReleased, 0, 0
			replies = append(replies, chrome.Send(tab, input.DispatchMouseEvent, event))
		}
		return replies
	})
}

func touch(tab chrome.Session, kind input.DispatchTouchEventType, fingers ...point) *chrome.Reply {
	params := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for _, at := range fingers {
		params.TouchPoints = append(params.TouchPoints, &input.TouchPoint{X: at.X, Y: at.Y})
	}
	return chrome.Send(tab, input.DispatchTouchEvent, params)
}

func (op *operator) mouse(ctx context.Context, at spot, event input.DispatchMouseEventParams) error {
	p := op.onScreen(at)
	event.X, event.Y = p.X, p.Y
	return op.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
		return []*chrome.Reply{chrome.Send(tab, input.DispatchMouseEvent, event)}
	})
}

func (op *operator) moveTo(ctx context.Context, at spot) error {
	return op.mouse(ctx, at, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved})
}

func (op *operator) hover(ctx context.Context, a labs.Action) error {
	if op.session.opts.Viewport.Touch {
		return surface.Cannot("this is a touch screen, which has no pointer to hover with")
	}
	held, err := heldKeys(a.Keys)
	if err != nil {
		return err
	}
	p, err := op.pointAt(ctx, a, false)
	if err != nil {
		return err
	}
	return op.mouse(ctx, p.spot, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, Modifiers: int64(held)})
}

// scroll turns the wheel over a place, by default the middle of the screen.
func (op *operator) scroll(ctx context.Context, a labs.Action) error {
	if a.Target.IsZero() && a.X == 0 && a.Y == 0 {
		a.X, a.Y = op.session.opts.Viewport.Width/2, op.session.opts.Viewport.Height/2
	}
	held, err := heldKeys(a.Keys)
	if err != nil {
		return err
	}
	p, err := op.pointAt(ctx, a, false)
	if err != nil || a.DX == 0 && a.DY == 0 {
		return err
	}
	zoom := op.session.opts.Limits.Zoom
	return op.wheel(ctx, p.spot, point{float64(a.DX) / zoom, float64(a.DY) / zoom}, held)
}

// wheel turns the wheel by a distance in CSS pixels.
func (op *operator) wheel(ctx context.Context, over spot, by point, held modifiers) error {
	// The wheel goes by the last picture drawn, as the pointer does.
	if err := op.session.awaitDrawing(ctx, 1); err != nil {
		return err
	}
	at := op.onScreen(over)
	return op.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
		// The typed parameters leave out a delta of zero, which the browser insists on.
		wheel := cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}
		return []*chrome.Reply{chrome.Send(tab, wheel, map[string]any{
			"type": input.DispatchMouseEventTypeMouseWheel, "x": at.X, "y": at.Y, "modifiers": held, "deltaX": by.X, "deltaY": by.Y,
		})}
	})
}
