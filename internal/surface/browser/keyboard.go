package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// strike puts the keys down in order and lets them up in reverse.
func (s *Session) strike(ctx context.Context, c chord) error { return s.deliver(ctx, c.send) }

// strikeAll types keys without waiting for the page to draw each.
func (s *Session) strikeAll(ctx context.Context, keys []key) error {
	return s.deliver(ctx, func(tab chrome.Session) (replies []*chrome.Reply) {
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

// hit presses keys that the harness itself names.
func (s *Session) hit(ctx context.Context, names ...string) error {
	s.presses.Add(1)
	return s.strikeNamed(ctx, names...)
}

// strikeNamed is hit for keys that are no effort of the participant's.
func (s *Session) strikeNamed(ctx context.Context, names ...string) error {
	c, err := parseChord(names)
	if err != nil {
		return err
	}
	return s.strike(ctx, c)
}

func (s *Session) insert(ctx context.Context, text string) error {
	return s.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
		return []*chrome.Reply{chrome.Send(tab, input.InsertText, input.InsertTextParams{Text: text})}
	})
}

// typeInto types where the focus is, having first put it on a's target, if any.
func (s *Session) typeInto(ctx context.Context, a labs.Action) error {
	if !a.Target.IsZero() {
		err := s.withTarget(ctx, a.Target, a.Wait, func(el element) error {
			el, f, err := el.field(ctx)
			if err != nil || f.Focused {
				return err
			}
			if !f.Text {
				return s.tabTo(ctx, el, a.Target)
			}
			if err := s.enter(ctx, el, a.Target); err != nil || f.Segmented {
				return err
			}
			return s.hit(ctx, "Control", "End")
		})
		if err != nil {
			return err
		}
	}
	if top, err := s.top(ctx); err == nil && s.opts.Frames && !s.typed {
		_, err = ask[any](ctx, top, "rememberLayout")
		s.typed = err == nil
	}
	return s.typeText(ctx, a.Text)
}

// keypress presses a chord, having first tabbed to a's target, if any.
func (s *Session) keypress(ctx context.Context, a labs.Action) error {
	c, err := parseChord(a.Keys)
	if err != nil {
		return err
	}
	if do := s.shortcut(c); do != nil {
		return do(ctx)
	}
	if !a.Target.IsZero() {
		if err := s.withTarget(ctx, a.Target, a.Wait, func(el element) error { return s.tabTo(ctx, el, a.Target) }); err != nil {
			return err
		}
	}
	if slices.Contains([]string{" ", "Enter", "Alt+ArrowDown", "Alt+ArrowUp", "F4"}, c.String()) {
		if el, err := s.focus(ctx); err == nil {
			if f, _ := el.facts(ctx); f.Dropdown && !f.Open {
				return s.openListByKeys(ctx, el)
			}
		}
	}
	if slices.Contains([]string{"Control+v", "Control+Shift+V", "Shift+Insert"}, c.String()) {
		if err := s.preparePaste(ctx); err != nil {
			return err
		}
	}
	if len(c) == 1 && strings.TrimSpace(c[0].text) != "" {
		s.noteTyping(s.awaitCaret(ctx), c[0].text)
	}
	s.typed = false // a key may well be meant to change the page
	return s.strike(ctx, c)
}

// shortcut returns what the browser's own window would do with a chord, or nil.
func (s *Session) shortcut(c chord) func(context.Context) error {
	switch c.String() {
	case "Alt+ArrowLeft", "Control+[":
		return func(ctx context.Context) error { return s.travel(ctx, -1) }
	case "Alt+ArrowRight", "Control+]":
		return func(ctx context.Context) error { return s.travel(ctx, +1) }
	case "F5", "Control+F5", "Control+r", "Control+Shift+R":
		return s.reload
	case "Control+w":
		return s.closeTab
	case "Control+Tab", "Control+Shift+Tab":
		return s.nextTab
	case "Control+l", "Alt+d", "F6":
		return func(context.Context) error {
			s.typing = typing{inAddressBar: true}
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
