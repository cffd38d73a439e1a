package browser

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// meter is where a slider, or a segment of a date, says that it stands.
type meter struct {
	Handle        handle
	Now, Min, Max float64
	Vertical      bool
	Silent        bool // it gives no number
}

// sliding sets a slider that the page built itself, watching its value as a person does.
type sliding struct {
	*operator
	meter
	el   element
	t    labs.Target
	want float64
}

func (op *operator) slide(ctx context.Context, el element, a labs.Action) (err error) {
	w := &sliding{operator: op, el: el, t: a.Target}
	if w.meter, err = w.read(ctx); err != nil {
		return err
	}
	if w.Silent {
		return surface.Cannot("%s does not say where it stands, so it cannot be set to a number; drag it, or use the arrows", called(ctx, el, a.Target))
	}
	if w.want, err = strconv.ParseFloat(strings.TrimSpace(a.Text), 64); err != nil || !(w.want >= w.Min && w.want <= w.Max) {
		return surface.Cannot("%s does not take that value; it wants a number from %g to %g", called(ctx, el, a.Target), w.Min, w.Max)
	}
	start := w.Now
	if !op.session.opts.Limits.KeyboardOnly {
		err = w.byPointer(ctx)
	}
	// Arrows also reach the values that lie between two pixels.
	if err == nil && (op.session.opts.Limits.KeyboardOnly || w.side() != 0 && w.Now != start && !op.session.opts.Viewport.Touch) {
		err = w.byKeys(ctx)
	}
	switch {
	case err != nil || w.side() == 0:
		return err
	case w.Now == start && op.session.opts.Limits.KeyboardOnly:
		return surface.Refuse("%s takes the focus, but the arrows do not move it from %g to %g", called(ctx, el, a.Target), start, w.want)
	}
	return surface.Refuse("%s does not stop at %g; it stands at %g", called(ctx, el, a.Target), w.want, w.Now)
}

func (w *sliding) read(ctx context.Context) (meter, error) {
	return askOf[meter](ctx, w.el, "meter")
}

// side is 1 while the value must grow, -1 while it must shrink, and then 0.
func (w *sliding) side() float64 {
	if gap := w.want - w.Now; math.Abs(gap) > 1e-9*(w.Max-w.Min) {
		return math.Copysign(1, gap)
	}
	return 0
}

func (w *sliding) byPointer(ctx context.Context) error {
	at, err := w.aim(ctx, w.el, w.t, aiming{Operate: true})
	if err != nil || w.side() == 0 {
		return err
	}
	d := &dragging{operator: w.operator, at: at, touch: w.session.opts.Viewport.Touch}
	if err := d.begin(ctx); err != nil {
		return err
	}
	if err := w.search(ctx, d); err != nil {
		return errors.Join(err, d.abandon(ctx))
	}
	return d.drop(ctx)
}

// search drags further and further until the value is passed, and then halves the gap.
func (w *sliding) search(ctx context.Context, d *dragging) (err error) {
	const firstMove = 24 // a finger's smaller moves are not passed on
	origin, side, start := d.at.point, w.side(), w.Now
	reach := float64(max(w.session.opts.Viewport.Width, w.session.opts.Viewport.Height)) / d.at.view.Scale
	direction := point{X: side}
	if w.Vertical {
		direction = point{Y: -side}
	}
	for near, far, by, turned := 0.0, math.Inf(1), float64(firstMove), false; w.side() != 0 && far-near > 0.5 && near < reach; {
		if err := d.glide(ctx, point{origin.X + by*direction.X, origin.Y + by*direction.Y}, 1); err != nil {
			return err
		}
		if err := w.session.awaitDrawing(ctx, 1); err != nil {
			return err
		}
		if w.meter, err = w.read(ctx); err != nil {
			return err
		}
		switch {
		case !turned && math.IsInf(far, 1) && ((w.Now-start)*side < 0 || w.Now == start && by >= reach): // it runs the other way
			direction, turned, near, by = point{-direction.X, -direction.Y}, true, 0, firstMove
			continue
		case w.side() == side:
			near = by
		default:
			far = by
		}
		by = min(2*by, (near+far)/2)
	}
	return nil
}

// byKeys presses the larger steps while the value is far off, and then the arrows.
func (w *sliding) byKeys(ctx context.Context) (err error) {
	if err := w.tabTo(ctx, w.el, w.t); err != nil {
		return err
	}
	read := func() (meter, error) { return w.read(ctx) }
	presses := 0
	for i, keys := range [][2]string{{"PageUp", "PageDown"}, {"ArrowRight", "ArrowLeft"}, {"ArrowUp", "ArrowDown"}} {
		for side := w.side(); side != 0 && w.side() == side && (i > 0 || math.Abs(w.want-w.Now) > (w.Max-w.Min)/5); {
			if presses++; presses > mostPresses {
				return w.tooFar(ctx, w.el, w.t)
			}
			key, before := keys[0], w.Now
			if side < 0 {
				key = keys[1]
			}
			if w.meter, err = pressAndRead(ctx, w.operator, key, read, func(g meter) bool { return g.Now != before }); err != nil {
				return err
			}
			if (w.Now-before)*side <= 0 {
				break
			}
		}
	}
	return nil
}
