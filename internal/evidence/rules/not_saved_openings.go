package rules

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// opening is what a field held in an untouched form. The form's first text tells the item.
type opening struct{ item, value string }

// openingsKey is the same for a field in the form of any item. An address with other parameters may ask the form to suggest something.
func openingsKey(v *facts.View, field facts.Control) string {
	_, query := route(v.URL)
	return field.Place + fieldID(field) + strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(query)), vocab.Passing.In), "&")
}

// noteOpenings remembers the fields of each editor that a step has brought up. They are the control case for one that comes back as it was.
func (j *Judge) noteOpenings(s *Step) {
	if s.Echoes() || s.Sent != nil && !s.Loaded() {
		return
	}
	for form := range s.After.Forms {
		fields := s.After.Fields(form + 1)
		i := slices.IndexFunc(fields, facts.Control.IsText)
		if i < 0 || fields[i].Field.Value == "" || !s.Loaded() && fieldBefore(s, fields[i]) == fields[i].Field.Value ||
			slices.ContainsFunc(fields, func(c facts.Control) bool { return j.edits[fieldID(c)].step != nil }) {
			continue
		}
		for _, c := range fields {
			if o, key := (opening{fields[i].Field.Value, c.Field.Value}), openingsKey(s.After, c); !slices.Contains(j.openings[key], o) {
				j.openings[key] = append(j.openings[key], o)
			}
		}
	}
}

// varies reports whether a field has opened with another value than it had. What was typed into another field, and is only suggested here, does not count.
func (j *Judge) varies(r returned) bool {
	values := map[string]bool{}
	for _, o := range j.openings[r.key] {
		if !j.IsOwn(o.value) || j.wasSent(func(_ *Submission, e Entry) bool {
			return fieldID(e.Control) == fieldID(r.Control) && e.Field.Value == o.value
		}) {
			values[o.value] = true
		}
	}
	return len(values) > 1
}

// itemsOpened counts the items for which a field's form was opened. One that was renamed is no other.
func (j *Judge) itemsOpened(r returned) int {
	items := map[string]bool{}
	for _, o := range j.openings[r.key] {
		if !j.wasSent(func(sent *Submission, e Entry) bool { return e.Field.Value == o.item && isEditor(sent) }) {
			items[o.item] = true
		}
	}
	return len(items)
}

// wasSent reports whether an entry that was changed fits.
func (j *Judge) wasSent(fits func(*Submission, Entry) bool) bool {
	return slices.ContainsFunc(j.sent, func(sent *Submission) bool {
		return slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Edited && fits(sent, e) })
	})
}

// mayBeNoValue reports whether a field that is as it was has given no sign of holding a value that the participant could set.
// Another item's form may yet give one.
func (j *Judge) mayBeNoValue(sent *Submission, r returned) bool {
	unproven := !j.varies(r) && (r.besideEntry || j.takesKeywords(sent, r) || j.isCommand(sent, r) || j.isStandingOrder(sent, r))
	return r.reverted() && !j.opts.Confirms && (unproven || j.isGuessedDate(r))
}

var isoDate = regexp.MustCompile(`(?i)(\d{4}|yyyy|jjjj|aaaa)-(\d\d|mm)-(\d\d|dd|tt|jj)`)

// isGuessedDate reports whether the explorer has typed a date into a text field in a form that the field has never shown.
func (j *Judge) isGuessedDate(r returned) bool {
	return j.opts.Explores && r.Is("text") && isoDate.MatchString(r.Field.Value) && !isoDate.MatchString(r.Name+r.Field.Placeholder+r.Field.Note) &&
		!slices.ContainsFunc(j.openings[r.key], func(o opening) bool { return isoDate.MatchString(o.value) })
}

// isStandingOrder reports whether a box of an item's form asks for something to be done as it is saved, and is ticked by default.
func (j *Judge) isStandingOrder(sent *Submission, r returned) bool {
	ofItem := sent.row != "" || j.IsOfItem(sent.Step.Before.URL) || !isEditor(sent) && len(sent.Tags()) > 0 && !vocab.Preferences.In(sent.Step.Before.Heading())
	return r.Is("checkbox") && r.Was != "" && !sent.auto && ofItem && vocab.Once.Begins(r.Name)
}

// isCommand reports whether a select says how to save, and is nothing of the item's: it opens alike for
// several items, a new one does not have it, and no page shows the option that it had or was given.
func (j *Judge) isCommand(sent *Submission, r returned) bool {
	return r.Is("select") && isEditor(sent) && j.itemsOpened(r) > 1 && !j.isInMaker(r.Control) &&
		!slices.ContainsFunc(j.steps, func(s *Step) bool {
			return slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool {
				return indexWord(l.Text, r.Field.Value, true) >= 0 || !IsNone(r.Was) && indexWord(l.Text, r.Was, true) >= 0
			})
		})
}

// takesKeywords reports whether a field may take only words that the app knows, which the explorer cannot guess: it is one of several, and holds such a word.
func (j *Judge) takesKeywords(sent *Submission, r returned) bool {
	return j.opts.Explores && r.Is("text") && isKeyword(r.Was) && !j.IsOwn(r.Was) && len(sent.Entries) > 1 && !vocab.Title.Is(r.Name)
}

var token, capitalised = regexp.MustCompile(`^[A-Za-z][\w+/:,|-]*$`), regexp.MustCompile(`^[A-Z][a-z]+$`)

// isKeyword reports whether a text is spelled as a program's word, in any of its styles, and not as a person's.
func isKeyword(text string) bool { return token.MatchString(text) && !capitalised.MatchString(text) }

// isSifted reports whether a text has come back with only some lines from its middle: the field takes one format, and drops the rest.
func isSifted(sent, got string) bool {
	lines := strings.Split(sent, "\n")
	return len(lines) > 2 && strings.TrimSpace(got) != "" && !slices.ContainsFunc(strings.Split(strings.TrimSpace(got), "\n"), func(line string) bool {
		return !slices.ContainsFunc(lines[1:len(lines)-1], func(l string) bool { return letters(l) == letters(line) })
	})
}
