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
	if s.Sent != nil && s.Sent.Outcome != Cancelled && !vocab.Reset.Begins(s.Control.Name) {
		i := slices.IndexFunc(s.Sent.Entries, func(e Entry) bool { return IsSearch(e.Control) && e.Edited })
		if i >= 0 && !slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool { return !IsSearch(e.Control) && e.Edited }) {
			return search{s, s.Sent.Entries[i].Control, s.Sent.Entries[i].Field.Value}, true
		}
	}
	live := s.Action.Do == labs.ActionFill && s.Control.Field != nil && IsSearch(*s.Control) && !slices.EqualFunc(s.Before.Lists, s.After.Lists, func(a, b facts.List) bool {
		return sameRows(a, b) || s.Control.Row > 0 && a.Key == s.Before.ListOf(*s.Control).Key // a bar of tools may look like a list
	})
	return search{s, *s.Control, s.Action.Value}, live
}

// unfiltered returns the latest step before s that began with the field empty and a list in view, with no write since.
func unfiltered(s *Step, field facts.Control) *Step {
	for at := s; at != nil && (at == s || !at.Wrote()); at = at.prev {
		if twin, ok := Twin(at.Before, field); !ok {
			return nil
		} else if twin.Field.Value == "" && len(MainList(at.Before).Rows) > 0 {
			return at
		}
	}
	return nil
}

func (j *Judge) checkSearch(s *Step) {
	asked, ok := searchIn(s)
	if !ok {
		return
	}
	start := unfiltered(s, asked.field)
	if start == nil || j.ViewOf(start.Before) != j.ViewOf(s.After) || s.After.Dialog != start.Before.Dialog {
		return
	}
	all := MainList(start.Before)
	found, cause := s.After.List(all.Key), "search "+fieldID(asked.field)+all.Key
	switch {
	case asked.text == "" && start != s && !isPaged(start.Before) && len(found.Rows) < len(all.Rows) && len(missing(all, found)) > 0 && query(start.Before)[len(start.Before.URL):] == query(s.After)[len(s.After.URL):]:
		j.reportList(s, start, cause+" clear", &asked.field, rowsWord(len(all.Rows)), rowsWord(len(found.Rows)),
			"when %s is emptied again, the list has %s of its %d: %s stays away", label(asked.field), strconv.Itoa(len(found.Rows)), len(all.Rows), j.quote(missing(all, found)[0]))
	case asked.text == "" || len(found.Rows) > 0 && isPaged(s.After):
	case len(found.Rows) > 1 && sameRows(all, found) && mentioning(all, asked.text) == 0 && j.opts.Explores && len(s.News) < 2 && s.Changed() && !j.hasNarrowed(asked.field) && len(s.After.Controls) >= len(start.Before.Controls):
		j.reportList(s, start, cause, &asked.field, "no rows", rowsWord(len(found.Rows)), "a search for %s in %s lists all %d rows, though none has that text", j.quote(asked.text), label(asked.field), len(all.Rows))
	default:
		j.checkSearchFinds(asked, start, all, found, cause)
	}
}

func (j *Judge) hasNarrowed(field facts.Control) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		asked, ok := searchIn(s)
		return ok && fieldID(asked.field) == fieldID(field) && slices.ContainsFunc(s.Before.Lists, func(l facts.List) bool { return len(s.After.List(l.Key).Rows) < len(l.Rows) })
	})
}

// checkSearchFinds looks for a row that a search for its own words misses, where the same field has found such a row.
func (j *Judge) checkSearchFinds(asked search, start *Step, all, found facts.List, cause string) {
	s := asked.step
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
		if strings.EqualFold(other.text, asked.text) && !wroteBetween(o, s) {
			rows = slices.Concat(rows, had.Rows)
		}
		for _, row := range rows {
			if column < len(row) && hasWords(row[column], asked.text, other.text, had, column) && having(found, row[column]) == 0 && !s.After.Shows(row[column]+" ") && mentioning(found, row[column]) == 0 {
				j.reportList(s, earlierOf(o, start), cause, &asked.field, "a row "+j.quote(row[column]), rowsWord(len(found.Rows))+" without it",
					"a search for %s in %s%s does not find %s, though a search for %s finds its rows", j.quote(asked.text), label(asked.field), fromLaterPage(start), j.quote(row[column]), j.quote(other.text))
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
	for s := from.next; s != nil && s != to; s = s.next {
		if s.Wrote() {
			return true
		}
	}
	return false
}

// choiceIn returns the one choice from a list of options that a step applied.
func choiceIn(s *Step) (field facts.Control, option string, first *Step, ok bool) {
	if s.Action.Do == labs.ActionSelect && s.Control.Is("select") && s.Control.Row == 0 && !slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows) {
		return *s.Control, s.Action.Value, s, true
	}
	if s.Sent == nil || !isQuery(s.Sent) || s.Sent.Outcome == Cancelled || vocab.Reset.Begins(s.Control.Name) {
		return field, "", nil, false
	}
	edited := slices.DeleteFunc(slices.Clone(s.Sent.Entries), func(e Entry) bool { return !e.Edited })
	if len(edited) != 1 || !edited[0].Is("select") {
		return field, "", nil, false
	}
	return edited[0].Control, edited[0].Field.Value, s.Sent.first, true
}

// checkChoice holds a filter whose options the rows show against those rows.
func (j *Judge) checkChoice(s *Step) {
	field, option, first, ok := choiceIn(s)
	if !ok || vocab.Sort.In(field.Name+" "+field.Field.Key) {
		return
	}
	all := MainList(first.Before)
	found, cause := s.After.List(all.Key), "choice "+fieldID(field)+all.Key
	if paged := pagedTo(first); paged != nil && len(found.Rows) == 0 && len(j.listedBy(field, option, all.Key, s).Rows) > 0 {
		j.reportList(s, paged, cause+" later", &field, "its rows", "an empty list", "with %s set to %s on a later page, the list is empty, though from the first page that finds rows", label(field), j.quote(option))
		return
	}
	if j.checkSearchStays(s, first, field) || having(all, option) == 0 || j.ViewOf(first.Before) != j.ViewOf(s.After) {
		return
	}
	for i, row := range all.Rows {
		if title := Title(all, i); slices.Contains(row, option) && having(found, title) == 0 && (!isPaged(s.After) || len(found.Rows) == 0) {
			j.reportList(s, first, cause, &field, "a row "+j.quote(title), rowsWord(len(found.Rows))+" without it",
				"with %s set to %s, the list lacks %s, which is marked %s", label(field), j.quote(option), j.quote(title), j.quote(option))
			return
		}
	}
	if stray := strayOption(found, field, option); stray != "" && !strings.ContainsAny(option, "0123456789") && (!isCumulative(found, field, option) || j.wasExact(field, option, all.Key, s)) {
		j.reportList(s, first, cause, &field, "only rows marked "+j.quote(option), "a row marked "+j.quote(stray),
			"with %s set to %s, the list has a row that is marked %s", label(field), j.quote(option), j.quote(stray))
	}
}

// checkCleared looks for a button that empties a filter's field, and leaves the list filtered.
func (j *Judge) checkCleared(s *Step) {
	if s.Control.Field != nil || !vocab.Reset.Begins(s.Control.Name) || s.After.Dialog != "" {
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

// wasExact reports whether the same choice has shown only rows that are marked with it.
func (j *Judge) wasExact(field facts.Control, option, list string, before *Step) bool {
	then := j.listedBy(field, option, list, before)
	return len(then.Rows) > 0 && having(then, option) == len(then.Rows)
}

// listedBy is the list as the same choice left it, since the last write before a step.
func (j *Judge) listedBy(field facts.Control, option, list string, before *Step) facts.List {
	for s := before.prev; s != nil && !s.Wrote(); s = s.prev {
		if s.Control == nil {
			continue
		}
		if was, chosen, _, ok := choiceIn(s); ok && fieldID(was) == fieldID(field) && chosen == option {
			return s.After.List(list)
		}
	}
	return facts.List{}
}

// strayOption returns another option of a filter, if a row has that and not the chosen one.
func strayOption(l facts.List, field facts.Control, option string) string {
	for _, row := range l.Rows {
		for _, other := range field.Field.Options {
			if other != option && slices.Contains(row, other) && !slices.Contains(row, option) {
				return other
			}
		}
	}
	return ""
}

// isCumulative reports whether a filter may mean "this and above": the chosen rows are there, and some options' are not.
func isCumulative(l facts.List, field facts.Control, option string) bool {
	return having(l, option) > 0 && slices.ContainsFunc(field.Field.Options[1:], func(other string) bool { return having(l, other) == 0 })
}

// checkSearchStays looks for a choice that brings back rows which a search has left out, while that is still in its field.
func (j *Judge) checkSearchStays(s, first *Step, field facts.Control) bool {
	searched := first.prev.acted()
	if searched == nil || len(field.Field.Options) == 0 || field.Field.Options[0] != fieldBefore(first, field) {
		return false
	}
	asked, ok := searchIn(searched)
	if !ok || asked.text == "" || isPaged(first.Before) {
		return false
	}
	if now, ok := Twin(s.After, asked.field); !ok || now.Field.Value != asked.text {
		return false
	}
	found := MainList(first.Before)
	back := missing(s.After.List(found.Key), found)
	if len(back) == 0 || mentioning(s.After.List(found.Key), asked.text) == len(s.After.List(found.Key).Rows) {
		return false
	}
	j.reportList(s, earlierOf(searched, first), "both "+fieldID(field)+found.Key, &field, "only rows that the search found", j.quote(back[0]),
		"with %s still in %s, a choice in %s lists %s, which that search had left out", j.quote(asked.text), label(asked.field), label(field), j.quote(back[0]))
	return true
}

// fieldBefore is what a field held when a step began.
func fieldBefore(s *Step, field facts.Control) string {
	if then, ok := Twin(s.Before, field); ok {
		return then.Field.Value
	}
	return ""
}
