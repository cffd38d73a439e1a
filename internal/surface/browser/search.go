package browser

import (
	"context"
	"errors"

	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/labs"
)

// Search is a probe's Find. A criterion is about the
// page and not about what the participant perceives, so no limit applies.
func (s *Session) Search(ctx context.Context, t labs.Target, shown int) (probe.Found, error) {
	call, done := s.begin(ctx)
	defer done()
	found, err := s.search(call, t, shown)
	switch {
	case errors.Is(err, errDialog):
		return probe.Found{Unreadable: "a dialog is open over the page"}, nil
	case isStale(err):
		return probe.Found{Unreadable: "the page is loading, or did not load"}, nil
	}
	found.Missing = func() string {
		ctx, done := s.begin(ctx)
		defer done()
		frames, _ := s.frames(ctx)
		return s.missing(ctx, frames, t)()
	}
	return found, err
}

func (s *Session) search(ctx context.Context, t labs.Target, shown int) (found probe.Found, err error) {
	frames, err := s.frames(ctx)
	if err != nil {
		return found, err
	}
	elements, err := find(ctx, frames, query{Target: t, Anywhere: true})
	if refusal, ok := errors.AsType[*labs.ActionError](err); ok {
		err = errors.New(refusal.Reason) // the criterion is at fault, not an action
	}
	if err != nil {
		return found, err
	}
	if t.Nth > 0 && t.Nth <= t.Of && t.Of == len(elements) {
		elements = elements[t.Nth-1 : t.Nth]
	}
	if shown > 0 && len(elements) > 0 {
		n, err := s.countShown(ctx, elements, t, false, shown)
		if err != nil {
			return found, err
		}
		if n < shown {
			found.Hidden, elements = len(elements)-n, elements[:n]
		}
	}
	handles := map[*frame][]handle{}
	for _, el := range elements {
		handles[el.frame] = append(handles[el.frame], el.handle)
	}
	for _, f := range frames {
		if f != frames[0] && handles[f] == nil {
			continue
		}
		controls, err := ask[*[]probe.Control](ctx, f, "controls", handles[f])
		if err != nil {
			return found, err
		}
		if controls == nil {
			return found, errReplaced
		}
		found.Controls = append(found.Controls, *controls...)
	}
	return found, nil
}
