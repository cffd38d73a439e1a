package browser

import (
	"context"
	"errors"
	"math"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// drag presses, moves and lets go: from Target to To, along Path within Target,
// or along Path on the screen.
func (op *operator) drag(ctx context.Context, a labs.Action) error {
	if a.To.IsZero() && len(a.Path) < 2 {
		return surface.Cannot("a drag needs a control to drop on, or a path of at least two points")
	}
	held, err := heldKeys(a.Keys)
	if err != nil {
		return err
	}
	if a.To.IsZero() {
		a.X, a.Y, a.Offset = a.Path[0].X, a.Path[0].Y, &a.Path[0]
	} else if err := op.session.withTarget(ctx, a.To, a.Wait, func(element) error { return nil }); err != nil {
		return err
	}
	from, err := op.pointAt(ctx, a, true)
	if err != nil {
		return err
	}
	g, err := askOf[grip](ctx, from.element, "grip")
	if err != nil {
		return err
	}
	// A phone starts the browser's own drag and drop on a long press, which its
	// emulation does not; the mouse gives the page the same events.
	d := &dragging{operator: op, at: from.spot, held: held, touch: op.session.opts.Viewport.Touch && !g.Native}
	if err := d.begin(ctx); err != nil {
		return err
	}
	if g.needsHold(a, d.touch) {
		_, err = ask[any](ctx, from.frame, "after", holdFor)
	}
	if err == nil && a.To.IsZero() {
		err = d.follow(ctx, a)
	} else if err == nil {
		err = d.goTo(ctx, a)
	}
	if err != nil {
		return errors.Join(err, d.abandon(ctx))
	}
	return d.drop(ctx)
}

// holdFor is the milliseconds for which a thing is held before it is moved.
const holdFor = 650

// grip is what a page shows of how a thing is dragged.
type grip struct {
	Native bool // by the browser's own drag and drop
	Hinted bool // its cursor or its role says that it can be picked up
	Slider bool // or a canvas: it follows the pointer at once
}

// needsHold tells picking a thing up, which a page may allow only after a rest,
// from a swipe or a stroke, which must not have one.
func (g grip) needsHold(a labs.Action, touch bool) bool {
	if g.Native || g.Slider {
		return false
	}
	if !a.To.IsZero() {
		return true
	}
	first, last := a.Path[0], a.Path[len(a.Path)-1]
	upright := math.Abs(float64(last.Y-first.Y)) > math.Abs(float64(last.X-first.X))
	return g.Hinted && !touch || touch && upright
}

// dragging is a drag under way. Once a page starts the browser's own drag and
// drop, the system would take the pointer, so the browser hands that to us.
type dragging struct {
	*operator
	at      spot
	held    modifiers
	touch   bool
	entered bool
}

func (d *dragging) data() *input.DragData {
	return locked(d.session, func() *input.DragData { return d.session.dragged })
}

func (d *dragging) begin(ctx context.Context) error {
	d.session.update(func() { d.session.dragged = nil })
	if d.touch {
		return d.finger(ctx, input.DispatchTouchEventTypeTouchStart, d.onScreen(d.at))
	}
	chrome.Send(d.session.fronted.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	if err := d.moveTo(ctx, d.at); err != nil {
		return err
	}
	return d.button(ctx, input.DispatchMouseEventTypeMousePressed, 1)
}

func (d *dragging) follow(ctx context.Context, a labs.Action) error {
	start, scale := d.at, d.at.view.Scale
	if !a.Target.IsZero() {
		scale = 1 // a path within a control is in CSS pixels
	}
	for _, p := range a.Path[1:] {
		to := point{start.X + float64(p.X-a.Path[0].X)/scale, start.Y + float64(p.Y-a.Path[0].Y)/scale}
		if err := d.glide(ctx, to, max(1, 6/(len(a.Path)-1))); err != nil {
			return err
		}
	}
	return nil
}

// goTo starts the drag before it looks for the destination, which may need scrolling to.
func (d *dragging) goTo(ctx context.Context, a labs.Action) error {
	var to element
	if err := d.session.withTarget(ctx, a.To, a.Wait, func(el element) error { to = el; return nil }); err != nil {
		return err
	}
	const threshold = 8
	if err := d.glide(ctx, point{d.at.X + threshold, d.at.Y}, 2); err != nil {
		return err
	}
	var end spot
	err := d.session.patiently(ctx, a.Wait, func() (err error) {
		end, err = d.aim(ctx, to, a.To, aiming{Dragging: true, Offset: a.ToOffset})
		return err
	})
	if err != nil {
		return err
	}
	return d.glide(ctx, end.point, 5)
}

func (d *dragging) glide(ctx context.Context, to point, steps int) error {
	from := d.at.point
	for i := 1; i <= steps; i++ {
		share := float64(i) / float64(steps)
		d.at.point = point{from.X + share*(to.X-from.X), from.Y + share*(to.Y-from.Y)}
		if err := d.move(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *dragging) move(ctx context.Context) error {
	switch {
	case d.touch:
		return d.finger(ctx, input.DispatchTouchEventTypeTouchMove, d.onScreen(d.at))
	case d.data() == nil:
		return d.button(ctx, input.DispatchMouseEventTypeMouseMoved, 1)
	case !d.entered:
		d.entered = true
		if err := d.native(ctx, input.DispatchDragEventTypeDragEnter); err != nil {
			return err
		}
	}
	return d.native(ctx, input.DispatchDragEventTypeDragOver)
}

func (d *dragging) drop(ctx context.Context) error {
	// Pages decide where something will land a frame after the last move.
	if err := d.session.awaitDrawing(ctx, 1); err != nil {
		return err
	}
	if err := d.move(ctx); err != nil {
		return err
	}
	return d.release(ctx, input.DispatchTouchEventTypeTouchEnd, input.DispatchDragEventTypeDrop)
}

func (d *dragging) abandon(ctx context.Context) error {
	return d.release(ctx, input.DispatchTouchEventTypeTouchCancel, input.DispatchDragEventTypeDragCancel)
}

func (d *dragging) release(ctx context.Context, finger input.DispatchTouchEventType, native input.DispatchDragEventType) error {
	switch {
	case d.touch:
		return d.finger(ctx, finger)
	case d.data() != nil:
		return d.native(ctx, native)
	}
	return d.button(ctx, input.DispatchMouseEventTypeMouseReleased, 0)
}

func (d *dragging) button(ctx context.Context, kind input.DispatchMouseEventType, down int64) error {
	return d.mouse(ctx, d.at, input.DispatchMouseEventParams{
		Type: kind, Button: input.MouseButtonLeft, Buttons: down, ClickCount: 1, Force: float64(down) / 2, Modifiers: int64(d.held),
	})
}

func (d *dragging) finger(ctx context.Context, kind input.DispatchTouchEventType, at ...point) error {
	return d.deliver(ctx, func(tab chrome.Session) []*chrome.Reply { return []*chrome.Reply{touch(tab, kind, at...)} })
}

func (d *dragging) native(ctx context.Context, kind input.DispatchDragEventType) error {
	at := d.onScreen(d.at)
	return d.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
		return []*chrome.Reply{chrome.Send(tab, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: kind, X: at.X, Y: at.Y, Data: d.data(), Modifiers: int64(d.held),
		})}
	})
}
