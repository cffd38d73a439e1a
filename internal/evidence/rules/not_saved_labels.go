package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// captioned returns what a page shows after a field's label, outside fields and lists.
func captioned(v *facts.View, field facts.Control) (string, bool) {
	value, ok := captionedAs(v, field.Name)
	_, isField := Twin(v, field)
	return value, ok && !isField
}

func captionedAs(v *facts.View, name string) (value string, ok bool) {
	name = bareName(name)
	for i, l := range v.Lines {
		caption, rest, _ := strings.Cut(l.Text, ": ")
		if name == "" || l.Zone == facts.Site || l.Zone == facts.Message || bareName(caption) != name {
			continue
		}
		if ok { // of several items
			return "", false
		}
		if value, ok = rest, true; rest == "" && i+1 < len(v.Lines) {
			value = v.Lines[i+1].Text
		}
	}
	return value, ok
}

// checkCaptions looks at an item's page, or the summary of a form's steps, that gives one text under its label and not another.
func (j *Judge) checkCaptions(s *Step) {
	const steps = 3
	if !s.Loaded() && s.Sent == nil && s.Before.URL == s.After.URL || s.After.Pending() {
		return
	}
	for _, sent := range slices.Backward(j.sent[max(0, len(j.sent)-steps):]) {
		isGiven := func(e Entry) bool {
			if !e.isFreeText() || !s.After.Shows(head(e.Field.Value)) {
				return false
			}
			value, _ := captioned(s.After, e.Control)
			return strings.Contains(letters(value), letters(head(e.Field.Value)))
		}
		if !slices.ContainsFunc(sent.Entries, isGiven) {
			continue
		}
		if sent.Outcome != Accepted || j.defers(sent) || sent.Step.Wrote() && s.After.Document == sent.Step.Before.Document && isEditor(sent) || j.timesSaved(sent.Entries[slices.IndexFunc(sent.Entries, isGiven)].Field.Value) > 1 {
			return
		}
		for _, e := range sent.Entries {
			value, ok := captioned(s.After, e.Control)
			if !ok || !e.isFreeText() || isGiven(e) || isSecret(e.Control) || strings.ContainsAny(value, "•*") || s.After.Shows(head(e.Field.Value)) && !sent.isOthers(e, value) {
				continue
			}
			want := j.shown(e.Control, e.Field.Value)
			f := j.report(labs.SignalNotSaved, fieldID(e.Control), s, s.After, "%s was sent as %s, and under that label the page goes on with %s", label(e.Control), want, j.quote(value))
			j.compares(f, sent.first, want, j.quote(value))
			f.Control, f.Key, f.Literal, f.Requests = e.Called(), j.KeyOf(sent.Step.Before, e.Control), value, writesOf(sent.Step)
			break
		}
		return
	}
}

// isOthers reports whether a text is what was typed into another field than e.
func (s *Submission) isOthers(e Entry, text string) bool {
	return slices.ContainsFunc(s.Entries, func(o Entry) bool { return o.Handle != e.Handle && o.isFreeText() && oneLine(o.Field.Value) == text })
}
