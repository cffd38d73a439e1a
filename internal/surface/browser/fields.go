package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// activate clicks el, with whatever input the participant has.
func (op *operator) activate(ctx context.Context, el element, t labs.Target) error {
	return op.activateHolding(ctx, el, t, 0)
}

func (op *operator) activateHolding(ctx context.Context, el element, t labs.Target, held modifiers) error {
	if op.session.opts.Limits.KeyboardOnly {
		return op.activateByKeys(ctx, el, t)
	}
	at, err := op.aim(ctx, el, t, aiming{Operate: true})
	if err != nil {
		return err
	}
	return op.press(ctx, place{spot: at, element: el}, stroke{input.MouseButtonLeft, 1, held})
}

// fill replaces a field's content.
func (op *operator) fill(ctx context.Context, a labs.Action) error {
	var write func() error // what is left to do once the field has been reached
	err := op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error {
		el, f, err := el.field(ctx)
		if err != nil {
			return err
		}
		var segments []meter
		if f.Segmented {
			if segments, err = askOf[[]meter](ctx, el, "segments"); err != nil {
				return err
			}
		}
		switch {
		case f.Segmented && f.Role != "spinbutton":
			write = func() error { return op.fillSegments(ctx, el, a, segments) }
			return nil
		case f.Segmented:
			write = func() error { return op.typeSegment(ctx, a.Text) }
			return op.enter(ctx, el, a.Target)
		case f.Select || f.Role == "combobox" && (f.ReadOnly || !f.Text):
			write = func() error { return op.choose(ctx, a) }
			return nil
		case f.ReadOnly:
			return hindered("%s is read-only", called(ctx, el, a.Target))
		case f.Picked != "":
			return op.pick(ctx, el, a, f.Picked)
		case f.Role == "slider":
			return op.slide(ctx, el, a)
		case !f.Text:
			return surface.Cannot("%s does not take text", called(ctx, el, a.Target))
		case !f.Multiline && strings.ContainsAny(a.Text, "\r\n"):
			return surface.Cannot("%s holds one line, and the text has several", called(ctx, el, a.Target))
		}
		write = func() error { return op.replace(ctx, el, f, a.Text) }
		return op.enter(ctx, el, a.Target)
	})
	if err != nil || write == nil {
		return err
	}
	return write()
}

// field returns e, or the field of an editor if e is a part of one or a box around it.
func (e element) field(ctx context.Context) (element, operation, error) {
	f, err := e.facts(ctx)
	if err != nil || f.Text || f.Native || f.Segmented {
		return e, f, err
	}
	editor, err := askOf[handle](ctx, e, "editorAt")
	if err != nil || editor == e.handle {
		return e, f, err
	}
	e.handle = editor
	f, err = e.facts(ctx)
	return e, f, err
}

// enter puts the caret in a field. Text must never go to another one, or to one that nobody sees.
func (op *operator) enter(ctx context.Context, el element, t labs.Target) error {
	if op.session.opts.Limits.KeyboardOnly {
		return op.tabTo(ctx, el, t)
	}
	at, err := op.aim(ctx, el, t, aiming{Operate: true, Entering: true})
	if err != nil {
		return err
	}
	if err := op.press(ctx, place{spot: at, element: el}, stroke{input.MouseButtonLeft, 1, 0}); err != nil {
		return err
	}
	f, err := el.facts(ctx)
	if err == nil && (!f.Focused || f.Unseen || el.frame.session != op.session.fronted.session) { // a tap, or another process, takes a moment
		if err = op.session.awaitDrawing(ctx, 2); err == nil {
			f, err = el.facts(ctx)
		}
	}
	switch {
	case err != nil:
		return err
	case f.Unseen:
		return aimed{Problem: "transparent"}.hindrance(ctx, el, t)
	case f.Focused:
		return nil
	}
	if _, err := op.aim(ctx, el, t, aiming{Operate: true}); err != nil { // what was clicked may be a cover after all
		return err
	}
	return hindered("%s does not take the focus", called(ctx, el, t))
}

// pick stands in for the browser's picker, once the participant is shown to be
// able to reach the field.
func (op *operator) pick(ctx context.Context, el element, a labs.Action, kind string) error {
	var err error
	switch {
	case op.session.opts.Limits.KeyboardOnly:
		err = op.tabTo(ctx, el, a.Target)
	default:
		_, err = op.aim(ctx, el, a.Target, aiming{Operate: true})
	}
	if err != nil {
		return err
	}
	name := called(ctx, el, a.Target)
	taken, err := ask[bool](ctx, el.frame, "pick", el.handle, a.Text)
	if err == nil && !taken {
		return surface.Cannot("%s does not take that value; it wants %s", name, map[string]string{
			"date": "a date such as 2026-03-31", "time": "a time such as 14:30", "datetime-local": "a date and time such as 2026-03-31T14:30",
			"month": "a month such as 2026-03", "week": "a week such as 2026-W14", "color": "a colour such as #336699",
			"range": "a number that is one of its steps",
		}[kind])
	}
	op.session.update(func() { op.session.report(labs.EventHarness, "%s was set as its %s picker would set it", name, kind) })
	if isStale(err) { // the change submitted a form
		return nil
	}
	return unlessDialog(err)
}

// toggle clicks a checkbox if it is not as wanted, and sees that it changes.
func (op *operator) toggle(ctx context.Context, a labs.Action) error {
	want := a.Kind == labs.ActionCheck
	var box element
	err := op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error {
		f, err := el.facts(ctx)
		switch box = el; {
		case err != nil || f.Toggle && f.Checked == want:
			return err
		case !f.Toggle:
			return surface.Cannot("%s is not a checkbox, radio button or switch", called(ctx, el, a.Target))
		}
		return op.activate(ctx, el, a.Target)
	})
	if err != nil {
		return err
	}
	return unlessDialog(op.session.patiently(ctx, a.Wait, func() error {
		_, _ = op.session.frames(ctx) // which asks the browser for the states of custom elements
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
