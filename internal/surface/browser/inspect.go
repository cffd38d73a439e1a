package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// mostOffers bounds the steps that one inspection names.
const mostOffers = 200

// Inspect returns a step for each control and heading of the page in front.
// Every target has been resolved, and led back to its element.
func (s *Session) Inspect(ctx context.Context) (found surface.Inspection, err error) {
	if d := s.openDialog(); d != nil {
		return surface.Inspection{URL: s.lastSeen.URL, Title: d.message, Offers: []surface.Offer{
			{Step: labs.AcceptDialog("")}, {Step: labs.DismissDialog()},
		}}, nil
	}
	o, err := s.Peek(ctx)
	if err != nil {
		return found, err
	}
	ctx, done := s.begin(ctx)
	defer done()
	err = s.patiently(ctx, 0, func() error {
		found = surface.Inspection{URL: o.URL, Title: o.Title}
		top, err := s.top(ctx)
		if err == nil {
			found.Status, err = ask[int](ctx, top, "status")
		}
		if err != nil {
			return err
		}
		frames, err := s.frames(ctx)
		for i := 0; err == nil && i < len(frames); i++ {
			err = s.inspectFrame(ctx, frames, frames[i], &found)
		}
		return err
	})
	return found, err
}

func (s *Session) inspectFrame(ctx context.Context, frames []*frame, f *frame, found *surface.Inspection) error {
	offered, err := ask[[]struct {
		Handle          handle
		Kind            labs.ActionKind
		Options, States []string
	}](ctx, f, "offered")
	if err != nil {
		return err
	}
	for _, o := range offered {
		if len(found.Offers) == mostOffers {
			found.More++
			continue
		}
		id, err := s.name(ctx, frames, element{f, o.Handle}, nil, false)
		if errors.Is(err, errReplaced) || err == nil && id.target.IsZero() {
			continue
		}
		if err != nil {
			return err
		}
		offer := surface.Offer{Step: labs.Action{Kind: o.Kind, Target: s.plainest(ctx, frames, id, o.Kind)}, States: o.States}
		if len(o.Options) > 0 {
			offer.Step.Text, offer.Options = o.Options[0], o.Options[1:]
		}
		found.Offers = append(found.Offers, offer)
	}
	return nil
}

// plainest returns the form of a target that a person would write, if that names the same element.
func (s *Session) plainest(ctx context.Context, frames []*frame, id identity, kind labs.ActionKind) labs.Target {
	var forms []labs.Target
	for _, column := range slices.Compact([]string{"", id.target.Column}) {
		loose := id.target
		loose.Exact, loose.Column = false, column
		if field := loose; kind != labs.ActionClick && kind != labs.ActionWaitFor && field.Name != "" {
			field.Role, field.Name, field.Label = "", "", field.Name
			forms = append(forms, field)
		}
		forms = append(forms, loose)
	}
	for _, t := range forms {
		if el, err := s.resolve(ctx, frames, t); err == nil && el.is(id.element) {
			return t
		}
	}
	return id.target
}

// Hold shows a message and a button over the page, and returns when someone has
// pressed that button or closed the window. The page can be used meanwhile.
func (s *Session) Hold(ctx context.Context, message, button string) error {
	for s.life.Err() == nil {
		call, done := s.begin(ctx)
		pressed := false
		if top, err := s.top(call); err == nil {
			pressed, _ = ask[bool](call, top, "banner", message, button) // the page may be between documents
		}
		done()
		if pressed {
			return nil
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return context.Cause(s.life)
}

// Browser says which program the session runs in, and why any before it was passed over.
func (s *Session) Browser() (program, product string, passedOver []error) {
	return s.browser.Program, s.browser.Product, s.browser.PassedOver
}
