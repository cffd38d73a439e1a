package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// search is one use of a search field.
type search struct {
	step  *Step
	field facts.Control
	text  string
}

// searchIn returns the search that a step ran, if it ran one.
func searchIn(s *Step) (search, bool) {
	if s.Control == nil || !s.done() {
		return search{}, false
	}
	if s.Sent != nil && s.Sent.Outcome != Cancelled && sendsQuery(s) {
		asks := Asks(s.Before, s.Control.Form)
		i := slices.IndexFunc(s.Sent.Entries, func(e Entry) bool { return e.Edited && (IsSearch(e.Control) || asks && e.Is("text")) })
		if i >= 0 && !slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool {
			return e.Edited && e.Handle != s.Sent.Entries[i].Handle && !isScope(s, e.Control)
		}) {
			return search{s, s.Sent.Entries[i].Control, s.Sent.Entries[i].Field.Value}, true
		}
	}
	live := s.Action.Do == labs.ActionFill && s.Control.Field != nil && IsSearch(*s.Control) && !slices.EqualFunc(listsBeside(s.Before, *s.Control), listsBeside(s.After, *s.Control), sameRows)
	return search{s, *s.Control, s.Action.Value}, live
}

// isLater reports whether the same search, with no write between, has had a result that fits. An index may take a moment to follow.
func (asked search) isLater(fits func(*facts.View) bool) bool {
	for s := asked.step.next; s != nil && (!s.Wrote() || s.Sent != nil && isQuery(s.Sent)); s = s.next {
		if again, ok := searchIn(s); ok && again.text == asked.text && fits(s.After) {
			return true
		}
	}
	return false
}

// listsBeside leaves out the list that has a field in a row, as a bar of tools seems to be while the field has text.
func listsBeside(v *facts.View, field facts.Control) []facts.List {
	twin, _ := Twin(v, field)
	return slices.DeleteFunc(slices.Clone(v.Lists), func(l facts.List) bool { return twin.Row > 0 && l.Key == v.ListOf(twin).Key })
}

// sendsQuery reports whether a step has used what sends a search or a filter, and not another button in its bar.
func sendsQuery(s *Step) bool {
	c := *s.Control
	return !vocab.Reset.Begins(c.Name) && !Deletes(c) && (c.Field != nil || c.Submits || vocab.Search.In(c.Name) || vocab.Confirm.In(c.Name) || len(s.Before.Buttons(c.Form)) < 3 && s.Write() == nil)
}

// sameFilters reports whether two views have the same in all that may narrow a list beside one field: the rest of its form, and what stands alone.
func sameFilters(a, b *facts.View, but facts.Control) bool {
	field, _ := Twin(a, but)
	return !slices.ContainsFunc(a.Controls, func(c facts.Control) bool {
		filters := c.Field != nil && c.Row == 0 && c.Zone != facts.Panel && c.Handle != field.Handle && (c.Form == field.Form || IsSearch(c) || len(a.Buttons(c.Form)) == 0)
		if !filters {
			return false
		}
		now, ok := Twin(b, c)
		return ok && now.Field.Value != c.Field.Value
	})
}

// unfiltered returns the latest step before s that began with the field empty and a list in view, with no write since.
func unfiltered(s *Step, field facts.Control) *Step {
	for at := s; at != nil && (at == s || !at.Wrote()); at = at.prev {
		if twin, ok := Twin(at.Before, field); !ok {
			return nil
		} else if twin.Field.Value == "" && len(MainList(at.Before).Rows) > 0 {
			if at != s && at.Control != nil && at.Control.Field == nil && at.Control.Form != twin.Form && len(at.After.List(MainList(at.Before).Key).Rows) == 0 {
				return nil // something else has taken that list away
			}
			if hasUnsentEdits(at, field) { // the list is not yet the one that the rest of the form asks for
				return nil
			}
			return at
		}
	}
	return nil
}

// hasUnsentEdits reports whether a step follows on a change of another field in a form that has a button.
func hasUnsentEdits(s *Step, field facts.Control) bool {
	last := s.prev.acted()
	twin, _ := Twin(s.Before, field)
	return last != nil && last.Control != nil && last.Control.Field != nil && last.Control.Form == twin.Form && last.Control.Handle != twin.Handle && !last.Loaded() && last.Sent == nil && !isScope(s, *last.Control) &&
		slices.EqualFunc(last.Before.Lists, last.After.Lists, sameRows)
}

func (j *Judge) checkSearch(s *Step) {
	asked, ok := searchIn(s)
	if !ok {
		return
	}
	start := unfiltered(s, asked.field)
	if start == nil || start != s && choseBetween(start.prev, s) || !sameFilters(start.Before, s.After, asked.field) || j.ViewOf(start.Before) != j.ViewOf(s.After) || s.After.Dialog != start.Before.Dialog {
		return
	}
	all := MainList(start.Before)
	if len(all.Rows) == 1 && vocab.Absence.In(Title(all, 0)) { // it only says that the list is empty
		return
	}
	found, cause := s.After.List(all.Key), "search "+fieldID(asked.field)+all.Key
	switch {
	case asked.text == "" && start != s && !isPaged(start.Before) && !isPaged(s.After) && !wasExtended(start, all.Key) && len(found.Rows) < len(all.Rows) && len(missing(all, found)) > 0 && !catchesUp(start, missing(all, found)):
		j.reportList(s, start, cause+" clear", &asked.field, rowsWord(len(all.Rows)), rowsWord(len(found.Rows)),
			"when %s is emptied again, the list has %s of its %d: %s stays away", label(asked.field), strconv.Itoa(len(found.Rows)), len(all.Rows), j.quote(missing(all, found)[0]))
	case asked.text == "":
	case len(found.Rows) > 1 && sameRows(all, found) && mentioning(all, asked.text) == 0 && j.opts.Explores && len(s.News) < 2 && !s.After.Pending() && !j.hasAnswered(asked.field, all.Key) && len(s.After.Controls) >= len(start.Before.Controls) && (s.Changed() || asked.field.Zone == ""):
		f := j.reportList(s, start, cause, &asked.field, "no rows", rowsWord(len(found.Rows)), "a search for %s in %s lists all %d rows, though none has that text", j.quote(asked.text), label(asked.field), len(all.Rows))
		settles := f.unless
		f.unless = func() bool {
			_, dead := j.Finding(string(labs.SignalDeadControl) + " " + j.causeOf(s))
			return settles() || dead || j.hasAnswered(asked.field, all.Key) || j.awaitsChoice(asked, all)
		}
	case len(found.Rows) > 0 && isPaged(s.After), j.checkFoundOnce(asked, start, all, found):
	default:
		j.checkSearchFinds(asked, start, all, found, cause)
	}
}

// catchesUp reports whether the one row that a list has lost is that which a write before a step was about.
func catchesUp(s *Step, gone []string) bool {
	write := lastWrite(s)
	return write != nil && len(gone) == 1 && write.Before.Document == s.Before.Document && rowTitle(write) == gone[0]
}

// awaitsChoice reports whether a search may want an option of its form first, such as a column: a select is still at its
// first, which does not stand for all, and no other has given the list other rows by itself.
func (j *Judge) awaitsChoice(asked search, all facts.List) bool {
	v := asked.step.Before
	field, _ := Twin(v, asked.field)
	return slices.ContainsFunc(v.Fields(field.Form), func(c facts.Control) bool {
		if !c.Is("select") || slices.Index(c.Field.Options, c.Field.Value) > 0 || !isWordy(c.Field.Value) || vocab.Resting.Begins(unmarked(c.Field.Value)) || isScope(asked.step, c) {
			return false
		}
		return !slices.ContainsFunc(j.steps, func(s *Step) bool {
			chosen, rows := fieldIn(s.After, c), s.After.List(all.Key)
			return chosen != "" && chosen != c.Field.Value && fieldIn(s.After, field) == "" && len(rows.Rows) > 0 && !sameRows(rows, s.Before.List(all.Key))
		})
	})
}

// hasAnswered reports whether a search has ever narrowed a list, or put up what it found elsewhere.
func (j *Judge) hasAnswered(field facts.Control, list string) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		asked, ok := searchIn(s)
		if !ok && s.Action.Do == labs.ActionFill && s.Control != nil && s.Control.Field != nil {
			asked, ok = search{field: *s.Control}, true
		}
		if !ok || fieldID(asked.field) != fieldID(field) {
			return false
		}
		was, now := s.Before.List(list), s.After.List(list)
		startsOver := !sameRows(was, now) && (asked.text == "" || mentioning(now, asked.text) < len(now.Rows)) // from a later page, or another order
		return len(s.News) > 1 && !startsOver || s.Noticed || slices.ContainsFunc(s.Before.Lists, func(l facts.List) bool { return len(s.After.List(l.Key).Rows) < len(l.Rows) })
	})
}

// checkSearchFinds looks for a row that a search for its own words misses, where the same field has found such a row.
func (j *Judge) checkSearchFinds(asked search, start *Step, all, found facts.List, cause string) {
	s := asked.step
	if elision.MatchString(asked.text) { // a row shows that in place of the rest of its words
		return
	}
	for _, o := range slices.Backward(j.steps) {
		other, ok := searchIn(o)
		if !ok || o == s || other.text == "" || fieldID(other.field) != fieldID(asked.field) {
			continue
		}
		had := o.After.List(all.Key)
		column := columnWith(had, other.text)
		if column < 0 {
			continue
		}
		// The rows that it should find are those in view, and those that the same words found before.
		rows := all.Rows
		if strings.EqualFold(other.text, asked.text) && !wroteBetween(o, s) && !choseBetween(o, s) && sameFilters(o.After, s.After, asked.field) {
			rows = slices.Concat(rows, had.Rows)
		}
		for _, row := range rows {
			if column < len(row) && hasWords(row[column], asked.text, other.text, had, column) && having(found, row[column]) == 0 && !s.After.Shows(row[column]+" ") && mentioning(found, row[column]) == 0 {
				f := j.reportList(s, earlierOf(o, start), cause, &asked.field, "a row "+j.quote(row[column]), rowsWord(len(found.Rows))+" without it",
					"a search for %s in %s%s does not find %s, though a search for %s finds its rows", j.quote(asked.text), label(asked.field), fromLaterPage(start), j.quote(row[column]), j.quote(other.text))
				settles := f.unless
				f.unless = func() bool {
					return settles() || j.timesSaved(row[column]) > 0 && asked.isLater(func(v *facts.View) bool { return having(v.List(all.Key), row[column]) > 0 })
				}
				return
			}
		}
		return
	}
}

func earlierOf(a, b *Step) *Step {
	if a.Sent != nil {
		a = a.Sent.first
	}
	if a.Step < b.Step {
		return a
	}
	return b
}

func fromLaterPage(start *Step) string {
	if start.prev.acted().turnsPage() {
		return " from the second page"
	}
	return ""
}

// hasWords reports whether a cell holds the text as plainly as the cells that another search found held theirs.
func hasWords(cell, text, proven string, had facts.List, column int) bool {
	at := indexWord(strings.ToLower(cell), strings.ToLower(text), false)
	return at == 0 || at > 0 && slices.ContainsFunc(had.Rows, func(row []string) bool {
		return column < len(row) && strings.Index(strings.ToLower(row[column]), strings.ToLower(proven)) > 0
	})
}

// columnWith returns the column in which every row has a text, or -1.
func columnWith(l facts.List, text string) int {
	if len(l.Rows) == 0 {
		return -1
	}
	for i := range l.Rows[0] {
		if !slices.ContainsFunc(l.Rows, func(row []string) bool {
			return i >= len(row) || !strings.Contains(strings.ToLower(row[i]), strings.ToLower(text))
		}) {
			return i
		}
	}
	return -1
}

func wroteBetween(from, to *Step) bool {
	for s := to.prev; s != nil && s != from; s = s.prev {
		if s.Wrote() {
			return true
		}
	}
	return false
}

// ClearsFilter reports whether a control says that it clears something, or that it removes a filter or a search.
func ClearsFilter(c facts.Control) bool {
	return c.Field == nil && (vocab.Reset.Begins(c.Name) && !Deletes(c) || namesFilter(c.Name) && vocab.Delete.In(c.Name))
}

func namesFilter(name string) bool {
	return len(strings.Fields(name)) == 2 && vocab.Search.In(name) && !vocab.Save.In(name)
}

// checkCleared looks for a button that empties a filter's field, and leaves the list filtered.
func (j *Judge) checkCleared(s *Step) {
	if !ClearsFilter(*s.Control) || s.After.Dialog != "" {
		return
	}
	for _, field := range s.Before.Where(func(c facts.Control) bool { return c.Row == 0 && (IsSearch(c) || c.Is("select")) }) {
		now, ok := Twin(s.After, field)
		for at := s.prev; ok && now.Field.Value != field.Field.Value && at != nil && !at.Wrote() && s.Step-at.Step < 4; at = at.prev {
			all := MainList(at.Before)
			if then, _ := Twin(at.Before, field); then.Field == nil || then.Field.Value != now.Field.Value {
				continue
			}
			if left := s.After.List(all.Key); sameRows(left, s.Before.List(all.Key)) && len(missing(all, left)) > 0 {
				j.reportList(s, at, j.causeOf(s), s.Control, "a row "+j.quote(missing(all, left)[0]), "the filtered rows",
					"%s resets %s, and the list stays filtered: %s is still missing", s.did(), label(field), j.quote(missing(all, left)[0]))
			}
			return
		}
	}
}
