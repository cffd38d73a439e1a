package explorer

import (
	"context"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// filling is a form on its way to being sent.
type filling struct {
	node    *node
	kind    variant
	entries []entry // those still to be made
	// typed is set if the last entry was a line of text, which Enter can send.
	typed bool
}

// fill returns a turn that goes on with a form and sends it, or nil if there is
// nothing to do. A target that names a row begins a turn of its own, since an
// entry may change the words by which the row is known.
func (e *Explorer) fill(ctx context.Context, f *filling, parent *turn) (*turn, error) {
	n := f.node
	t := &turn{node: n, parent: parent}
	mustWait := func(target labs.Target) bool {
		if len(t.actions) > 0 && target.Within != "" {
			t.unfinished = f
		}
		return t.unfinished != nil
	}
	for ; len(f.entries) > 0; f.entries = f.entries[1:] {
		entry := f.entries[0]
		field, ok := entry.fieldIn(*n.form)
		if !ok || n.unfillable[field.Key] || e.avoids(field.Control) {
			continue
		}
		target, err := e.browser.TargetOf(ctx, field.Control)
		if err != nil || mustWait(target) {
			return t, err
		}
		if !target.IsZero() {
			t.actions = append(t.actions, labs.Action{Kind: entry.kind, Target: target, Text: entry.text})
			e.noteTyped(entry.text)
			n.fields[target], f.typed = field.Key, entry.kind == labs.ActionFill && isLine(field)
		}
	}
	switch submit := n.form.Submit; {
	case submit == nil && f.typed:
		t.actions = append(t.actions, labs.Press("Enter"))
	case submit != nil && (!submit.Disabled || f.kind != blank):
		target, err := e.browser.TargetOf(ctx, *submit)
		if err != nil || mustWait(target) {
			return t, err
		}
		if !target.IsZero() {
			t.actions = append(t.actions, labs.Click(target))
		}
	}
	if len(t.actions) == 0 {
		return nil, nil
	}
	t.pursue = n.Onward && (f.kind == foreign || f.kind == long)
	return t, nil
}

func (a *atlas) noteTyped(text string) {
	const enough = 9
	if runes := []rune(text); len(runes) >= enough && strings.Contains(text, " ") {
		a.typed = append(a.typed, string(runes[:enough]))
	}
}

// fieldIn returns the entry's field as the form now has it.
func (en entry) fieldIn(form surface.Form) (surface.Field, bool) {
	i := en.index
	if i >= len(form.Fields) || form.Fields[i].Key != en.key {
		i = slices.IndexFunc(form.Fields, func(f surface.Field) bool { return f.Key == en.key })
	}
	if i < 0 {
		return surface.Field{}, false
	}
	return form.Fields[i], true
}
