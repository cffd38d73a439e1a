package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// pressChord puts the keys down in order and lets them up in reverse.
func (op *operator) pressChord(ctx context.Context, c chord) error { return op.deliver(ctx, c.send) }

// typeKeys types keys without waiting for the page to draw each.
func (op *operator) typeKeys(ctx context.Context, keys []key) error {
	return op.deliver(ctx, func(tab chrome.Session) (replies []*chrome.Reply) {
		for _, k := range keys {
			replies = append(replies, chord{k}.send(tab)...)
		}
		return replies
	})
}

func (c chord) send(tab chrome.Session) (replies []*chrome.Reply) {
	var held modifiers
	event := func(kind input.DispatchKeyEventType, k key) input.DispatchKeyEventParams {
		e := input.DispatchKeyEventParams{Type: kind, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.number, Modifiers: int64(held)}
		if k.shifted {
			e.Modifiers |= int64(shift)
		}
		if k.modifier != 0 {
			e.Location = 1 // the left one
		}
		return e
	}
	for _, k := range c {
		held |= k.modifier
		down := event(input.DispatchKeyEventTypeRawKeyDown, k)
		if k.text != "" && held&^shift == 0 {
			down.Type, down.Text, down.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, k.text, k.text
		}
		if k.modifier == 0 {
			down.Commands = c.editCommand()
		}
		replies = append(replies, chrome.Send(tab, input.DispatchKeyEvent, down))
	}
	for _, k := range slices.Backward(c) {
		held &^= k.modifier
		replies = append(replies, chrome.Send(tab, input.DispatchKeyEvent, event(input.DispatchKeyEventTypeKeyUp, k)))
	}
	return replies
}

// pressKeys presses keys that the harness itself names.
func (op *operator) pressKeys(ctx context.Context, names ...string) error {
	op.presses.Add(1)
	return op.pressUncounted(ctx, names...)
}

// pressUncounted is pressKeys for keys that are no effort of the participant's.
func (op *operator) pressUncounted(ctx context.Context, names ...string) error {
	c, err := parseChord(names)
	if err != nil {
		return err
	}
	return op.pressChord(ctx, c)
}

func (op *operator) insert(ctx context.Context, text string) error {
	return op.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
		return []*chrome.Reply{chrome.Send(tab, input.InsertText, input.InsertTextParams{Text: text})}
	})
}

// typeInto types where the focus is, having first put it on a's target, if any.
func (op *operator) typeInto(ctx context.Context, a labs.Action) error {
	if !a.Target.IsZero() {
		err := op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error {
			el, f, err := el.field(ctx)
			if err != nil || f.Focused {
				return err
			}
			if !f.Text {
				return op.tabTo(ctx, el, a.Target)
			}
			if err := op.enter(ctx, el, a.Target); err != nil || f.Segmented {
				return err
			}
			return op.pressKeys(ctx, "Control", "End")
		})
		if err != nil {
			return err
		}
	}
	if top, err := op.session.top(ctx); err == nil && op.session.opts.Frames && !op.typed {
		_, err = ask[any](ctx, top, "rememberLayout")
		op.typed = err == nil
	}
	return op.typeText(ctx, a.Text)
}

// keypress presses a chord, having first tabbed to a's target, if any.
func (op *operator) keypress(ctx context.Context, a labs.Action) error {
	c, err := parseChord(a.Keys)
	if err != nil {
		return err
	}
	if do := op.shortcut(c); do != nil {
		return do(ctx)
	}
	if !a.Target.IsZero() {
		if err := op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error { return op.tabTo(ctx, el, a.Target) }); err != nil {
			return err
		}
	}
	if slices.Contains([]string{" ", "Enter", "Alt+ArrowDown", "Alt+ArrowUp", "F4"}, c.String()) {
		if el, err := op.session.focus(ctx); err == nil {
			if f, _ := el.facts(ctx); f.Dropdown && !f.Open {
				return op.openListByKeys(ctx, el)
			}
		}
	}
	if slices.Contains([]string{"Control+v", "Control+Shift+V", "Shift+Insert"}, c.String()) {
		if err := op.session.preparePaste(ctx); err != nil {
			return err
		}
	}
	if len(c) == 1 && strings.TrimSpace(c[0].text) != "" {
		op.noteTyping(op.awaitCaret(ctx), c[0].text)
	}
	op.typed = false // a key may well be meant to change the page
	return op.pressChord(ctx, c)
}

// shortcut returns what the browser's own window would do with a chord, or nil.
func (op *operator) shortcut(c chord) func(context.Context) error {
	switch c.String() {
	case "Alt+ArrowLeft", "Control+[":
		return func(ctx context.Context) error { return op.session.travel(ctx, -1) }
	case "Alt+ArrowRight", "Control+]":
		return func(ctx context.Context) error { return op.session.travel(ctx, +1) }
	case "F5", "Control+F5", "Control+r", "Control+Shift+R":
		return op.session.reload
	case "Control+w":
		return op.session.closeTab
	case "Control+Tab", "Control+Shift+Tab":
		return op.session.nextTab
	case "Control+l", "Alt+d", "F6":
		return func(context.Context) error {
			op.window = windowInput{inAddressBar: true}
			return nil
		}
	}
	return nil
}

// focus returns the element that has the focus. Its handle is 0 if none has.
func (s *Session) focus(ctx context.Context) (element, error) {
	frames, err := s.frames(ctx)
	if err != nil {
		return element{}, err
	}
	el, _, err := descend(ctx, frames[0], "focus", point{})
	return el, err
}
