package browser

import (
	"context"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// point is a place in a document's viewport, in CSS pixels.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// view is the part of the top document's viewport that the screen shows. They
// differ where a phone shrinks a wide page to fit.
type view struct {
	point
	Scale float64 // pixels of the screenshot to a CSS pixel
}

// spot is a place for the pointer.
type spot struct {
	point
	view view
	// noDropdown is set if it is known to be in no native select.
	noDropdown bool
}

func (s *Session) viewport(ctx context.Context, top *frame) (v view, err error) {
	v.Scale = 1
	if s.opts.Viewport.Mobile {
		v, err = ask[view](ctx, top, "viewport")
	}
	v.Scale *= s.opts.Limits.Zoom
	return v, err
}

// place is what lies under a pixel of the screenshot.
type place struct {
	spot
	element
	inFrame point
	frames  []*frame
}

func (s *Session) locate(ctx context.Context, pixel labs.Point) (p place, err error) {
	if v := s.opts.Viewport; pixel.X < 0 || pixel.Y < 0 || pixel.X >= v.Width || pixel.Y >= v.Height {
		return p, surface.Cannot("(%d, %d) is outside the screen, which is %d by %d", pixel.X, pixel.Y, v.Width, v.Height)
	}
	err = s.patiently(ctx, 0, func() (err error) {
		if p.frames, err = s.frames(ctx); err != nil {
			return err
		}
		if p.view, err = s.viewport(ctx, p.frames[0]); err != nil {
			return err
		}
		p.point = point{p.view.X + (float64(pixel.X)+0.01)/p.view.Scale, p.view.Y + (float64(pixel.Y)+0.01)/p.view.Scale}
		p.element, p.inFrame, err = descend(ctx, p.frames[0], "at", p.point)
		return err
	})
	return p, err
}
