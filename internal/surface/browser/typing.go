package browser

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// typistGap is the milliseconds between the keys of a quick typist.
const typistGap = 80

// longLine is the length from which a line goes in at once.
const longLine = 200

// caret is the field that keys go to.
type caret struct {
	frame *frame
	// Room is how many characters fill it, or -1. Blank is set if they replace all that it holds.
	Room           int
	Blank, InFrame bool
	// Passes is set if it is likely to pass the focus on when it is full.
	Passes bool
	// Concealed is set for a password field.
	Concealed bool
}

// findCaret never fails: the keys go to the page whether or not it can be read.
func (op *operator) findCaret(ctx context.Context) caret {
	f, err := op.session.top(ctx)
	var c caret
	if err == nil {
		c, err = ask[caret](ctx, f, "typingRoom")
	}
	if err == nil && c.InFrame {
		var el element
		if el, err = op.session.focus(ctx); err == nil {
			f = el.frame
			c, err = ask[caret](ctx, f, "typingRoom")
		}
	}
	if c.frame = f; err != nil {
		return caret{Room: -1}
	}
	return c
}

// awaitCaret is findCaret, once a field that earlier keys have filled has had time to pass the focus on.
func (op *operator) awaitCaret(ctx context.Context) caret {
	c := op.findCaret(ctx)
	if c.Room == 0 {
		if moved, _ := ask[bool](ctx, c.frame, "handedOver"); moved {
			return op.findCaret(ctx)
		}
	}
	return c
}

// typeText types key by key, so that masks and suggestions see each character.
// It waits only where a page shows that it must: for the focus to leave a field
// that is full, and between the keys of a second try if the first lost some.
func (op *operator) typeText(ctx context.Context, text string) error {
	return op.typeAt(ctx, op.awaitCaret(ctx), text)
}

func (op *operator) typeAt(ctx context.Context, first caret, text string) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	c, left := first, text
	op.noteTyping(c, left)
	typed, err := op.typeQuickly(ctx, c, text)
	if err != nil {
		return err
	}
	left, c.Room = text[typed:], c.Room-typed
	err = op.typePieces(ctx, left, func(piece string) {
		left = left[len(piece):]
		if c.Room -= utf8.RuneCountInString(piece); strings.ContainsAny(piece, "\n\r\t") {
			c, first.Blank = op.findCaret(ctx), false
			op.noteTyping(c, left)
		} else if c.Room == 0 {
			if moved, _ := ask[bool](ctx, c.frame, "handedOver"); moved {
				c, first.Blank, first.Passes = op.findCaret(ctx), false, true
			}
		}
	})
	if err == nil && first.Passes { // or the focus would be taken from the next action
		op.awaitCaret(ctx)
		return nil
	}
	if err != nil || !first.Blank || utf8.RuneCountInString(text) < 2 || strings.ContainsAny(text, "\n\r\t") {
		return err
	}
	if lost, _ := ask[bool](ctx, first.frame, "lostKeys", text); !lost {
		return nil
	}
	rest := func(string) { _, _ = ask[any](ctx, first.frame, "after", typistGap) }
	rest("")
	if err := op.pressUncounted(ctx, "ControlOrMeta+a"); err != nil {
		return err
	}
	return op.typePieces(ctx, text, rest)
}

// typeQuickly types the start of a line into an empty field, and if the page takes
// that as it comes, the rest in one burst. It returns how many bytes it has typed.
func (op *operator) typeQuickly(ctx context.Context, c caret, text string) (int, error) {
	const shortest = 4
	var keys []key
	for _, r := range text {
		k, typeable := typedKey(r)
		if !typeable || r < ' ' || r > '~' {
			return 0, nil
		}
		keys = append(keys, k)
	}
	if !c.Blank || c.Passes || c.Room >= 0 && c.Room <= len(keys) || len(keys) < shortest || len(keys) >= longLine {
		return 0, nil
	}
	if err := op.typeKeys(ctx, keys[:1]); err != nil {
		return 0, err
	}
	if plain, _ := ask[bool](ctx, c.frame, "keepsUp", text[:1]); !plain {
		return 1, nil
	}
	if last := len(keys) - 1; op.session.opts.Pastes {
		return len(text), op.deliver(ctx, func(tab chrome.Session) []*chrome.Reply {
			pasted := chrome.Send(tab, input.InsertText, input.InsertTextParams{Text: text[1:last]})
			return append([]*chrome.Reply{pasted}, chord{keys[last]}.send(tab)...)
		})
	}
	return len(text), op.typeKeys(ctx, keys[1:])
}

// typePieces calls between after each key but the last. The middle of a long
// line goes in at once, as if pasted.
func (op *operator) typePieces(ctx context.Context, text string, between func(piece string)) error {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		var err error
		line := text
		if end := strings.IndexAny(text, "\n\r\t"); end >= 0 {
			line = text[:end]
		}
		if k, typeable := typedKey(r); typeable && len(line) < longLine {
			err = op.pressChord(ctx, chord{k})
		} else {
			if _, last := utf8.DecodeLastRuneInString(line); typeable {
				size = len(line) - last
			}
			err = op.insert(ctx, text[:size])
		}
		if err != nil {
			return err
		}
		if size < len(text) {
			between(text[:size])
		}
		text = text[size:]
	}
	return nil
}

// replace puts text in place of all that the field with the focus holds. Several
// lines go in at once, since Enter may send or indent, and Tab would leave. So does
// any text for an editor that draws a copy, in which what came of the keys cannot be told.
func (op *operator) replace(ctx context.Context, el element, f operation, text string) error {
	if op.session.opts.Pastes && text != "" && !f.Editor && !strings.ContainsAny(text, "\r\n\t") {
		if c := op.findCaret(ctx); c.Blank {
			return op.typeAt(ctx, c, text)
		}
	}
	if err := op.pressKeys(ctx, "ControlOrMeta", "a"); err != nil {
		return err
	}
	if text == "" {
		return op.pressKeys(ctx, "Backspace")
	}
	if !strings.ContainsAny(text, "\r\n\t") && !f.DrawsCopy {
		if err := op.typeText(ctx, text); err != nil || !f.Editor {
			return err
		}
		// An editor may have closed a bracket, or made a list of "1. ".
		if err := op.session.awaitDrawing(ctx, 1); err != nil {
			return unlessDialog(err)
		}
		if now, err := el.facts(ctx); err != nil || !now.Focused {
			return nil //nolint:nilerr // the typing is done, and the page has moved on
		}
		if kept, _ := ask[bool](ctx, el.frame, "editorHolds", text); kept {
			return nil
		}
		if err := op.pressUncounted(ctx, "ControlOrMeta+a"); err != nil {
			return err
		}
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var pasted bool
	var err error
	if f.Editor {
		pasted, err = ask[bool](ctx, el.frame, "pasteInEditor", text)
	}
	if err == nil && !pasted {
		err = op.insert(ctx, text)
	}
	if err != nil {
		return err
	}
	// The browser may leave the caret before a last space, and a page may look at a field only when a key comes up.
	return op.pressUncounted(ctx, "Control", "End")
}

var (
	isoDate      = regexp.MustCompile(`^\d{4}-\d\d(-\d\d)?\b`)
	segmentValue = regexp.MustCompile(`\d+|\pL+`)
)

// fillSegments types a date or a time into its parts. The text gives them in
// the order of the field, or starts with a date such as 2026-03-31.
func (op *operator) fillSegments(ctx context.Context, el element, a labs.Action, segments []meter) error {
	values := segmentValue.FindAllString(a.Text, -1)
	if a.Text == "" {
		values = make([]string, len(segments))
	} else if isoDate.MatchString(strings.Replace(a.Text, "T", " ", 1)) {
		values = inFieldOrder(slices.DeleteFunc(values, func(v string) bool { return v == "T" }), segments)
	}
	if len(values) != len(segments) {
		return surface.Cannot("%s does not take that value; it wants %d parts in its own order, or a date such as 2026-03-31", called(ctx, el, a.Target), len(segments))
	}
	for i, segment := range segments {
		part := element{el.frame, segment.Handle}
		if i == 0 {
			op.session.marker.noteControl(ctx, part, a.Target)
		}
		if err := op.session.patiently(ctx, a.Wait, func() error { return op.enter(ctx, part, labs.Target{}) }); err != nil {
			return err
		}
		if err := op.typeSegment(ctx, values[i]); err != nil {
			return err
		}
	}
	return nil
}

// typeSegment types over a segment. Selecting all would take in the others.
func (op *operator) typeSegment(ctx context.Context, value string) error {
	if value == "" {
		return op.pressAndWait(ctx, "Backspace")
	}
	if strings.EqualFold(value, "am") || strings.EqualFold(value, "pm") {
		value = value[:1]
	}
	draw := func(string) { _ = op.session.awaitDrawing(ctx, 1) }
	defer draw("")
	return op.typePieces(ctx, value, draw)
}

// inFieldOrder tells year, month and day by the largest value that each segment takes.
func inFieldOrder(values []string, segments []meter) []string {
	if len(values) != len(segments) {
		return nil
	}
	ordered := slices.Clone(values)
	for i, segment := range segments[:min(3, len(segments))] {
		switch {
		case segment.Max >= 1000:
			ordered[i] = values[0]
		case segment.Max == 12:
			ordered[i] = values[1]
		case segment.Max >= 28 && segment.Max <= 31 && len(values) > 2:
			ordered[i] = values[2]
		default:
			return nil
		}
	}
	return ordered
}
