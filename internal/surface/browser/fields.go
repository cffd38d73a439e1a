package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// activate clicks el, with whatever input the participant has.
func (s *Session) activate(ctx context.Context, el element, t labs.Target) error {
	return s.activateHolding(ctx, el, t, 0)
}

func (s *Session) activateHolding(ctx context.Context, el element, t labs.Target, held modifiers) error {
	if s.opts.Limits.KeyboardOnly {
		return s.activateByKeys(ctx, el, t)
	}
	at, err := s.aim(ctx, el, t, aiming{Operate: true})
	if err != nil {
		return err
	}
	return s.press(ctx, place{spot: at, element: el}, stroke{input.MouseButtonLeft, 1, held})
}

// fill replaces a field's content by selecting it and typing over it.
func (s *Session) fill(ctx context.Context, a labs.Action) error {
	var f facts
	err := s.withTarget(ctx, a.Target, a.Wait, func(el element) (err error) {
		switch f, err = el.facts(ctx); {
		case err != nil || f.Select:
			return err
		case f.ReadOnly:
			return hindered("%s is read-only", called(ctx, el, a.Target))
		case f.Picked != "":
			return s.pick(ctx, el, a, f.Picked)
		case !f.Text:
			return surface.Refuse("%s does not take text", called(ctx, el, a.Target))
		case !f.Multiline && strings.ContainsAny(a.Text, "\r\n"):
			return surface.Refuse("%s holds one line, and the text has several", called(ctx, el, a.Target))
		}
		return s.enter(ctx, el, a.Target)
	})
	switch {
	case err != nil || f.Picked != "":
		return err
	case f.Select:
		return s.choose(ctx, a)
	}
	if err := s.hit(ctx, "ControlOrMeta", "a"); err != nil {
		return err
	}
	if a.Text == "" {
		return s.hit(ctx, "Backspace")
	}
	if strings.Contains(a.Text, "\t") { // the key would leave the field
		return s.insert(ctx, a.Text)
	}
	return s.typeText(ctx, a.Text)
}

// enter puts the caret in a field. Text must never go to another one.
func (s *Session) enter(ctx context.Context, el element, t labs.Target) error {
	if err := s.activate(ctx, el, t); err != nil {
		return err
	}
	f, err := el.facts(ctx)
	if err == nil && (!f.Focused || el.frame.session != s.fronted.session) { // a tap, or another process, takes a moment
		if err = s.awaitDrawing(ctx, 2); err == nil {
			f, err = el.facts(ctx)
		}
	}
	if err == nil && !f.Focused {
		return hindered("%s does not take the focus", called(ctx, el, t))
	}
	return err
}

// pick stands in for the browser's picker, once the participant is shown to be
// able to reach the field.
func (s *Session) pick(ctx context.Context, el element, a labs.Action, kind string) error {
	var err error
	switch {
	case s.opts.Limits.KeyboardOnly:
		err = s.tabTo(ctx, el, a.Target)
	default:
		_, err = s.aim(ctx, el, a.Target, aiming{Operate: true})
	}
	if err != nil {
		return err
	}
	name := called(ctx, el, a.Target)
	taken, err := ask[bool](ctx, el.frame, "pick", el.handle, a.Text)
	if err == nil && !taken {
		return surface.Refuse("%s does not take that value; it wants %s", name, map[string]string{
			"date": "a date such as 2026-03-31", "time": "a time such as 14:30", "datetime-local": "a date and time such as 2026-03-31T14:30",
			"month": "a month such as 2026-03", "week": "a week such as 2026-W14", "color": "a colour such as #336699",
			"range": "a number that is one of its steps",
		}[kind])
	}
	s.update(func() { s.report(labs.EventHarness, "%s was set as its %s picker would set it", name, kind) })
	if isStale(err) { // the change submitted a form
		return nil
	}
	return unlessDialog(err)
}

// exposeList has a select that is about to be opened draw its list in the page.
func (s *Session) exposeList(ctx context.Context, el element) error {
	restyled, err := ask[*labs.Target](ctx, el.frame, "restyle", el.handle)
	if restyled != nil {
		s.update(func() {
			s.report(labs.EventHarness, "%s was restyled while open, so that its list is drawn in the page", restyled)
		})
	}
	return err
}

func (s *Session) openListByKeys(ctx context.Context, el element) error {
	if err := s.exposeList(ctx, el); err != nil {
		return err
	}
	return s.hit(ctx, "Space")
}

type option struct {
	Handle      handle
	Name, Value string
}

// choose opens a list, unless it is open, and picks the option named a.Text.
func (s *Session) choose(ctx context.Context, a labs.Action) error {
	opened := false
	return s.withTarget(ctx, a.Target, a.Wait, func(el element) error {
		f, err := el.facts(ctx)
		if err != nil {
			return err
		}
		closed := f.Dropdown && !f.Open || !f.Select && f.Role != "listbox" && !f.Open && !opened
		if f.Select { // its options are known before it is opened
			if _, err := optionOf(ctx, el, a); err != nil {
				return err
			}
		}
		if closed {
			if err := s.activate(ctx, el, a.Target); err != nil {
				return err
			}
			opened = true
			if err := s.awaitDrawing(ctx, 2); err != nil {
				return err
			}
		}
		choice, err := optionOf(ctx, el, a)
		if err != nil {
			return err
		}
		return s.takeOption(ctx, choice, labs.Role("option", a.Text), f)
	})
}

// takeOption adds to the choices of a select that takes several.
func (s *Session) takeOption(ctx context.Context, choice element, t labs.Target, list facts) error {
	f, err := choice.facts(ctx)
	switch {
	case err != nil || list.Multiple && f.Checked:
		return err
	case s.opts.Limits.KeyboardOnly && list.Select && !list.Dropdown:
		return s.tabTo(ctx, choice, t) // the arrows choose as they go
	case list.Multiple:
		adding, _ := heldKeys([]string{"ControlOrMeta"})
		return s.activateHolding(ctx, choice, t, adding)
	}
	return s.activate(ctx, choice, t)
}

// optionOf finds an option by its text, or else by its value.
func optionOf(ctx context.Context, list element, a labs.Action) (element, error) {
	options, err := ask[[]option](ctx, list.frame, "options", list.handle)
	if err != nil {
		return element{}, err
	}
	wanted := strings.Join(strings.Fields(a.Text), " ")
	found := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.Name != wanted })
	if len(found) == 0 && wanted != "" {
		found = slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.Value != wanted })
	}
	if len(found) == 1 {
		return element{list.frame, found[0].Handle}, nil
	}
	return element{}, notYet(func() string {
		const mostNamed = 20
		var names []string
		for _, o := range options[:min(len(options), mostNamed)] {
			names = append(names, strconv.Quote(o.Name))
		}
		if len(options) > mostNamed {
			names = append(names, fmt.Sprintf("and %d more", len(options)-mostNamed))
		}
		count := "no option"
		if len(found) > 1 {
			count = "more than one option"
		}
		return fmt.Sprintf("%s has %s %q; it offers: %s", called(ctx, list, a.Target), count, a.Text, cmp.Or(strings.Join(names, ", "), "nothing"))
	})
}

// toggle clicks a checkbox if it is not as wanted, and sees that it changes.
func (s *Session) toggle(ctx context.Context, a labs.Action) error {
	want := a.Kind == labs.ActionCheck
	var box element
	err := s.withTarget(ctx, a.Target, a.Wait, func(el element) error {
		f, err := el.facts(ctx)
		switch box = el; {
		case err != nil || f.Toggle && f.Checked == want:
			return err
		case !f.Toggle:
			return surface.Refuse("%s is not a checkbox, radio button or switch", called(ctx, el, a.Target))
		}
		return s.activate(ctx, el, a.Target)
	})
	if err != nil {
		return err
	}
	return unlessDialog(s.patiently(ctx, a.Wait, func() error {
		_, _ = s.frames(ctx) // which asks the browser for the states of custom elements
		f, err := box.facts(ctx)
		switch {
		case isStale(err): // the page has moved on, which is an answer
			return nil
		case err == nil && f.Checked != want:
			return hindered("%s did not change when it was pressed", called(ctx, box, a.Target))
		}
		return err
	}))
}
