package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// seenBefore returns the page that a reload is of, as it last stood before a write and whatever led up to that.
func seenBefore(write, reload *Step) *facts.View {
	for s := write.begun(); s != nil && s.Before.Document == reload.Before.Document; s = s.prev {
		if s.Before.URL == reload.Before.URL {
			return s.Before
		}
	}
	return write.Before
}

// checkRows holds each list as a write has left it against two fresh loads that agree, and reports whether it found anything.
func (j *Judge) checkRows(write, reload, again *Step) bool {
	before := seenBefore(write, reload)
	for _, fresh := range reload.After.Lists {
		was, stale := before.List(fresh.Key), reload.Before.List(fresh.Key)
		emptied := len(stale.Rows) == 0
		if len(was.Rows) == 0 || emptied && (!Deletes(*write.begun().Control) || len(reload.Before.Lines) > len(before.Lines)) || !sameRows(fresh, again.After.List(stale.Key)) || !sameQuery(before, reload.After) ||
			areOtherTabs(before, reload.After) || areOtherTabs(reload.Before, reload.After) {
			continue
		}
		for i := range fresh.Rows {
			title := Title(fresh, i)
			if title == "" || having(fresh, title) > 1 || having(was, title) > 1 || isInEditor(reload, stale, title) {
				continue
			}
			switch n := having(stale, title); {
			case n > 1 && (having(was, title) == 1 || j.timesSaved(title) == 1) && (!stale.Split || j.timesSaved(title) == 1):
				j.reportStale(write, reload, j.causeOf(write), "1 row", rowsWord(n), "after %s the list has %s more than once; a reload shows it once", write.did(), j.quote(title)).Literal = title
			case n == 0 && having(was, title) == 1 && title != rowTitle(write) && len(stale.Rows) < len(fresh.Rows) && (emptied || !isPaged(reload.After)) && !reload.Before.Shows(title) && write.Write() != nil && !hasSelection(write):
				j.reportStale(write, reload, j.causeOf(write), "a row "+j.quote(title), "no such row", "after %s the list lacks %s, which a reload brings back", write.did(), j.quote(title))
			case n != 1 || !j.checkCells(write, reload, title, was, stale, fresh) && !j.checkMarks(write, reload, title, stale, fresh):
				continue
			}
			return true
		}
	}
	return false
}

// areOtherTabs reports whether two views have different tabs chosen, so that one list holds other items in each.
func areOtherTabs(a, b *facts.View) bool {
	chosen := func(v *facts.View) (names []string) {
		for _, c := range v.Where(func(c facts.Control) bool {
			return c.Chosen && c.Row == 0 && c.Zone == "" && (c.Role == "tab" || c.Href != "")
		}) {
			names = append(names, unnumbered(c.Name))
		}
		return names
	}
	return !slices.Equal(chosen(a), chosen(b))
}

// isInEditor reports whether a row had a field to type into before a reload, and has none after it.
func isInEditor(reload *Step, l facts.List, title string) bool {
	hasField := func(v *facts.View) bool {
		return slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
			return c.IsText() && v.ListOf(c).Key == l.Key && slices.Contains(v.RowOf(c), title)
		})
	}
	return hasField(reload.Before) && !hasField(reload.After)
}

func hasSelection(write *Step) bool { _, ok := selectionBefore(write); return ok }

// checkCells looks for a cell of a row that only the fresh page has changed, or that it has changed back.
func (j *Judge) checkCells(write, reload *Step, title string, lists ...facts.List) bool {
	var rows [3][]string
	for i, l := range lists {
		if at := rowTitled(l, title); at >= 0 {
			rows[i] = l.Rows[at]
		}
	}
	was, stale, fresh := rows[0], rows[1], rows[2]
	if len(was) != len(stale) || len(was) != len(fresh) {
		return len(was) > 0 && j.checkBadges(write, reload, title, stale, fresh, lists[2].Key)
	}
	for i := range was {
		all := was[i] + " " + stale[i] + " " + fresh[i]
		logged := i < len(lists[0].Columns) && vocab.Logged.In(lists[0].Columns[i].Name)
		switch {
		case stale[i] == fresh[i], logged, j.isEntered(reload, title, stale[i]), timeless(all) != all, areQuantities([]string{stale[i], fresh[i]}), equivalent(stale[i], fresh[i]) && !digits.MatchString(all), vocab.Busy.In(all):
		case stale[i] == was[i] && (len(anyDatesIn(all)) == 0 || write.hasSentDateIn(fresh[i])) && !vocab.Deferral.In(was[i]):
			j.reportStale(write, reload, j.causeOf(write), j.quote(fresh[i]), j.quote(stale[i]),
				"after %s the row %s still shows %s; only a reload shows %s", write.did(), j.quote(title), j.quote(stale[i]), j.quote(fresh[i])).Literal = title
			return true
		case fresh[i] == was[i] && Deletes(*write.begun().Control) && isInherited(lists[0], lists[1], title, i):
			j.reportStale(write, reload, j.causeOf(write), j.quote(fresh[i]), j.quote(stale[i]),
				"after %s the row %s shows %s, from the row whose place it took; a reload shows %s again", write.did(), j.quote(title), j.quote(stale[i]), j.quote(fresh[i])).Literal = title
			return true
		case fresh[i] == was[i] && write.Sent == nil && rowTitle(write) == title && !isBlank(was[i]) && (!vocab.Praise.In(stale[i]) || slices.Contains(columnOf(lists[0], i), stale[i])):
			from := write.origin()
			f := j.report(labs.SignalNotSaved, j.causeOf(from), j.Last(), reload.After, "%s turns %s to %s in the row %s, and after a reload it is as it was", from.did(), j.quote(was[i]), j.quote(stale[i]), j.quote(title))
			j.compares(j.about(f, from.Before, from.Control), from, j.quote(stale[i]), j.quote(fresh[i]))
			f.Requests, f.Early = writesOf(write), isEarly(write)
			return true
		}
	}
	return false
}

// isInherited reports whether a row has moved up, and has a cell of the row that stood there.
func isInherited(was, now facts.List, title string, column int) bool {
	at := rowTitled(now, title)
	return at == rowTitled(was, title)-1 && column < len(was.Rows[at]) && was.Rows[at][column] == now.Rows[at][column]
}

// isEntered reports whether a cell is a field of its row, and has what was put into that since the page was loaded.
func (j *Judge) isEntered(reload *Step, title, cell string) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		if s.Before.Document != reload.Before.Document || s.Control == nil || s.Control.Field == nil || s.Control.Row == 0 || s.Action.Value != cell || rowTitle(s) != title {
			return false
		}
		return fieldIn(reload.Before, *s.Control) == cell
	})
}

// hasSentDateIn reports whether a cell has a date that the step's form was given, and so is no stamp of the app's.
func (s *Step) hasSentDateIn(cell string) bool {
	return s.Sent != nil && slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool {
		return e.Edited && e.Is("date") && slices.ContainsFunc(datesIn(e.Field.Value, false), func(day time.Time) bool { return slices.Contains(anyDatesIn(cell), day) })
	})
}

// checkBadges is for a row that has a word more or less than on the fresh page. That counts if it is a state that loaded rows have shown.
func (j *Judge) checkBadges(write, reload *Step, title string, stale, fresh []string, list string) bool {
	for i, pair := range [][2][]string{{stale, fresh}, {fresh, stale}} {
		more := slices.DeleteFunc(slices.Clone(pair[0]), func(cell string) bool { return slices.Contains(pair[1], cell) })
		if len(more) != 1 || len(pair[0]) != len(pair[1])+1 || !canName(more[0]) || rowTitle(write) != title || vocab.Deferral.In(more[0]) || vocab.Logged.In(more[0]) ||
			!slices.ContainsFunc(j.steps, func(s *Step) bool {
				return s.Step < write.Step && (s.prev == nil || s.Loaded()) && having(s.After.List(list), more[0]) > 0
			}) {
			continue
		}
		j.reportStale(write, reload, "badge "+list+more[0], j.quote(strings.Join(fresh, " ")), j.quote(strings.Join(stale, " ")),
			"after %s the row %s "+[]string{"shows %s, which a reload takes away", "lacks %s, which a reload shows"}[i], write.did(), j.quote(title), j.quote(more[0])).Literal = title
		return true
	}
	return false
}

// checkMarks looks for a row that a form has just saved, and one of whose switches is the other way on the fresh page.
func (j *Judge) checkMarks(write, reload *Step, title string, stale, fresh facts.List) bool {
	if write.Sent == nil || !slices.ContainsFunc(write.Sent.Tags(), func(tag string) bool { return strings.Contains(title, tag) }) || j.hasTickedIn(reload.Before) {
		return false
	}
	now, right := marksOf(reload.Before, stale, rowTitled(stale, title)), marksOf(reload.After, fresh, rowTitled(fresh, title))
	for i := range now {
		if len(now) == len(right) && now[i].role == right[i].role && now[i].name != right[i].name && isWordy(now[i].name) && isWordy(right[i].name) && !vocab.Undo.Begins(now[i].name) && !digits.MatchString(now[i].name) {
			f := j.reportStale(write, reload, "mark "+now[i].name, j.quote(right[i].name), j.quote(now[i].name), "after %s the row %s offers %s, and after a reload %s", write.did(), j.quote(title), j.quote(now[i].name), j.quote(right[i].name))
			f.Literal, f.Key = title, j.private(now[i].name)
			return true
		}
	}
	return false
}

// checkAbsenceGoes looks for the words of an empty list that are still there when it has rows again.
func (j *Judge) checkAbsenceGoes(s *Step) {
	list := MainList(s.After)
	if s.Control == nil || s.Loaded() || s.After.Pending() || len(list.Rows) == 0 || len(s.Before.List(list.Key).Rows) > 0 || pathOf(s.Before) != pathOf(s.After) {
		return
	}
	emptied := s.prev
	for emptied != nil && (len(emptied.Before.List(list.Key).Rows) == 0 || pathOf(emptied.Before) != pathOf(s.After)) {
		emptied = emptied.prev
	}
	if emptied == nil || emptied.Control == nil || s.Step-emptied.Step > 4*recentSteps || pathOf(emptied.After) != pathOf(s.After) {
		return
	}
	// A page with several lists may have emptied another too.
	for _, l := range emptied.Before.Lists {
		if len(l.Rows) > 0 && len(s.After.List(l.Key).Rows) == 0 || l.Split {
			return
		}
	}
	for _, l := range emptied.News {
		if l.List == 0 && l.Zone != facts.Site && vocab.Absence.In(l.Text) && !vocab.Praise.In(l.Text) && len(l.Text) < 100 && hasLine(s.Before, l.Text, l.Where) && hasLine(s.After, l.Text, l.Where) && !hasCloser(emptied) {
			f := j.report(labs.SignalStaleView, "absence "+list.Key, s, s.After, "after %s the list has %s, and the page still says %s", s.did(), rowsWord(len(list.Rows)), j.quote(l.Text))
			j.compares(j.about(f, s.Before, s.Control), earlierOf(emptied, emptied), "no such words", j.quote(l.Text))
			f.Literal, f.Target = l.Text, labs.Target{}
			return
		}
	}
}

// checkWriteLasts looks for a row that has come, gone or been renamed in the page, and is as before once its list is sorted, or searched and shown whole again.
func (j *Judge) checkWriteLasts(s *Step) {
	start := s
	if asked, ok := searchIn(s); ok && asked.text == "" {
		start = unfiltered(s, asked.field)
	} else if _, _, sorts := sortedColumn(s); !sorts {
		return
	}
	if start == nil || s.Write() != nil || s.After.Pending() {
		return
	}
	write := start.prev.acted()
	if write == nil || write.Control == nil || !write.Kept() || write.Before.Document != s.After.Document || write.After.Pending() {
		return
	}
	from := write.begun()
	if write.Sent != nil && write.origin() == nil {
		from = write.Sent.first
	}
	left := MainList(start.Before)
	was, now := from.Before.List(left.Key), s.After.List(left.Key)
	back, lost := missing(now, left), missing(left, now)
	if len(back)+len(lost) == 0 || len(missing(was, now))+len(missing(now, was)) > 0 || !isWhole(s.After, now) || !isWhole(start.Before, left) || filters(start.Before) != filters(s.After) {
		return
	}
	what := "lacks %s again"
	if len(back) > 0 {
		what, lost = "has %s again", back
	}
	f := j.report(labs.SignalStaleView, "undone "+left.Key, s, s.After, "after %s and then %s, the list "+what, write.begun().did(), s.did(), j.quote(lost[0]))
	j.compares(j.about(f, from.Before, write.begun().Control), from, "the list as it was left", "the list as it was before")
	f.Requests, f.Target = writesOf(write), labs.Target{}
	f.unless = func() bool { // a fresh page that is as before shows that nothing was saved
		return s.next != nil && s.next.reloads() && len(missing(now, s.next.After.List(left.Key)))+len(missing(s.next.After.List(left.Key), now)) == 0
	}
}
