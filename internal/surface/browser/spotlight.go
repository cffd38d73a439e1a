package browser

import (
	"context"
	"errors"
	"image"
	"math"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// subject is an element, or if text is set, that text within it.
type subject struct {
	element
	text string
}

// Spotlight takes a frame that shows text or, failing that, control, and then
// scrolls back. If the page has neither, the frame is of the page as it stands,
// without a box. A screen reader's session has no frames.
func (s *Session) Spotlight(ctx context.Context, control labs.Target, text string) (shot surface.Shot, err error) {
	if s.opts.Limits.ScreenReader {
		return shot, nil
	}
	if d := s.openDialog(); d != nil {
		shot.PNG, err = s.layOut(d).draw(s.lastSeen.Screenshot)
		return shot, err
	}
	ctx, done := s.begin(ctx)
	defer done()
	frames, err := s.frames(ctx)
	if err != nil {
		return shot, err
	}
	if at := s.findSubject(ctx, frames, control, text); at.frame != nil {
		defer scrollBack(ctx, at.frame)
		if err := scrollTo(ctx, at); err != nil {
			return shot, err
		}
		shot.Box = s.boxOf(ctx, at)
	}
	shot.PNG, err = s.screenshot(ctx)
	return shot, err
}

// findSubject never guesses among look-alike controls, since a mark on another would mislead.
func (s *Session) findSubject(ctx context.Context, frames []*frame, control labs.Target, text string) subject {
	el, _ := s.resolve(ctx, frames, control)
	for i := 0; text != "" && i < len(frames); i++ {
		var near handle
		if el.frame == frames[i] {
			near = el.handle
		}
		if holder, _ := ask[handle](ctx, frames[i], "holderOf", text, near); holder != 0 {
			return subject{element{frames[i], holder}, text}
		}
	}
	return subject{element: el}
}

func scrollTo(ctx context.Context, at subject) error {
	for el := at.element; el.frame != nil; el = (element{el.frame.parent, el.frame.owner}) {
		if _, err := ask[any](ctx, el.frame, "noteScroll", el.handle); err != nil {
			return err
		}
	}
	_, err := ask[any](ctx, at.frame, "spotlight", at.handle, at.text, at.frame.parent != nil)
	_, painted := ask[any](ctx, at.frame, "nextFrame")
	return errors.Join(err, painted)
}

func scrollBack(ctx context.Context, f *frame) {
	for ; f != nil; f = f.parent {
		_, _ = ask[any](ctx, f, "scrollBack") // a page that has gone needs none
	}
}

// boxOf returns where a screenshot shows at, or nothing if it does not.
func (s *Session) boxOf(ctx context.Context, at subject) image.Rectangle {
	type area struct{ Left, Top, Right, Bottom float64 }
	a, err := ask[*area](ctx, at.frame, "spotOf", at.handle, at.text)
	f := at.frame
	for ; err == nil && a != nil && f.parent != nil; f = f.parent {
		var in view
		in, err = ask[view](ctx, f.parent, "contentBox", f.owner)
		a = &area{in.X + a.Left*in.Scale, in.Y + a.Top*in.Scale, in.X + a.Right*in.Scale, in.Y + a.Bottom*in.Scale}
	}
	if err != nil || a == nil {
		return image.Rectangle{}
	}
	v, err := s.viewport(ctx, f)
	if err != nil {
		return image.Rectangle{}
	}
	pixel := func(css, origin float64) int { return int(math.Round((css - origin) * v.Scale)) }
	return image.Rect(pixel(a.Left, v.X), pixel(a.Top, v.Y), pixel(a.Right, v.X), pixel(a.Bottom, v.Y)).
		Intersect(image.Rect(0, 0, s.opts.Viewport.Width, s.opts.Viewport.Height))
}
