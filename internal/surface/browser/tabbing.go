package browser

import (
	"cmp"
	"context"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// tabTo moves the focus to el as a keyboard user does: by Tab, and within a
// radio group, tab list or menu by the arrows.
func (s *Session) tabTo(ctx context.Context, el element, t labs.Target) error {
	// The parts of a date field are several stops on one element, and a second
	// lap allows for a frame that took the focus late.
	const mostPresses, mostInPlace, mostLaps = 2000, 10, 2
	type stop struct {
		world  string
		handle handle
	}
	visits, inPlace, arrowed := map[stop]int{}, 0, false
	var last stop
	for range mostPresses {
		f, err := el.facts(ctx)
		switch {
		case err != nil:
			return err
		case f.Disabled:
			return hindered("%s is disabled", called(ctx, el, t))
		case f.Focused:
			s.mark(ctx, el, true)
			return nil
		case f.GroupFocused && !arrowed:
			arrowed = true
			if err := s.arrowTo(ctx, el, f); err != nil {
				return err
			}
			continue
		}
		at, err := s.nextStop(ctx)
		if err != nil {
			return err
		}
		if now := (stop{at.frame.unique, at.handle}); now != last {
			last, inPlace = now, 0
			visits[now]++
		}
		if inPlace++; inPlace > mostInPlace && at.handle != 0 {
			return surface.Refuse("%s cannot be reached by keyboard: the focus is trapped in %s", called(ctx, el, t), called(ctx, at, labs.Target{}))
		}
		if inPlace > mostInPlace || visits[last] > mostLaps {
			break
		}
	}
	return surface.Refuse("%s cannot be reached by keyboard: Tab went round the page and never stopped on it", called(ctx, el, t))
}

func (s *Session) nextStop(ctx context.Context) (element, error) {
	if err := s.hit(ctx, "Tab"); err != nil {
		return element{}, err
	}
	at, err := s.focus(ctx)
	if err == nil && (at.frame.parent != nil || at.handle == 0 && len(at.frame.children) > 0) {
		// The focus passes between processes after the key is acknowledged.
		if err = s.awaitDrawing(ctx, 1); err == nil {
			at, err = s.focus(ctx)
		}
	}
	return at, err
}

// arrowTo tries each arrow key for as long as the group is. It leaves the
// verdict to its caller.
func (s *Session) arrowTo(ctx context.Context, el element, f facts) error {
	for _, arrow := range []string{"ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"} {
		for range f.GroupSize {
			if err := s.hit(ctx, arrow); err != nil {
				return err
			}
			if now, err := el.facts(ctx); err != nil || now.Focused {
				return err
			}
		}
	}
	return nil
}

// activateByKeys does with the keyboard what a click does. A control that the
// page built itself may take the focus and still answer only to the mouse.
func (s *Session) activateByKeys(ctx context.Context, el element, t labs.Target) error {
	if err := s.tabTo(ctx, el, t); err != nil {
		return err
	}
	f, err := el.facts(ctx)
	switch {
	case err != nil || f.Text:
		return err
	case f.Dropdown && !f.Open:
		return s.openListByKeys(ctx, el)
	case f.Native && f.Toggle:
		return s.hit(ctx, "Space")
	case f.Native:
		return s.hit(ctx, "Enter")
	}
	keys := []string{"Enter", "Space"}
	if f.Toggle {
		keys = []string{"Space", "Enter"}
	}
	for _, name := range keys {
		if answered, err := s.answers(ctx, el, name); answered || err != nil {
			return err
		}
	}
	if f.Checked { // the arrows that reached it have chosen it too
		return nil
	}
	return surface.Refuse("%s takes the focus, but neither Enter nor Space operates it", called(ctx, el, t))
}

// answers presses a key and reports whether the page did anything about it.
func (s *Session) answers(ctx context.Context, el element, name string) (bool, error) {
	activity := func() (int, error) {
		n, err := ask[int](ctx, el.frame, "activity")
		return n + locked(s, func() int { return s.begun }), err
	}
	if err := s.awaitDrawing(ctx, 1); err != nil {
		return false, err
	}
	before, err := activity()
	if err != nil {
		return false, err
	}
	if err := s.hit(ctx, name); err != nil {
		return false, err
	}
	drawn := s.awaitDrawing(ctx, 2)
	after, err := activity()
	if err = cmp.Or(drawn, err); isStale(err) {
		return true, nil
	}
	return after != before || err != nil, unlessDialog(err)
}
