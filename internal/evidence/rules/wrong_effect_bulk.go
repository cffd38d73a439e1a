package rules

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// selection is the rows that were ticked when something was pressed that acts on them.
type selection struct {
	// first is the step of the first tick.
	first, press *Step
	list         facts.List
	ticked       []string
}

// selectionBefore returns the selection that a write has acted on, at once or after a question.
func selectionBefore(s *Step) (selection, bool) {
	for _, press := range []*Step{s, s.prev.acted()} {
		if press == nil || press.Control == nil || press.Control.Row > 0 || press.Control.Zone == facts.Panel && press == s && s.Parent != nil {
			continue
		}
		sel := selection{press: press, list: MainList(press.Before)}
		for at := press.prev.acted(); at != nil && at.Control != nil && at.Write() == nil && !at.Loaded() && (at.Action.Do == labs.ActionSelect || at.Control.Is("checkbox") || at.Answered != nil || at.Opened != nil); at = at.prev.acted() {
			if at.Control.Is("checkbox") {
				sel.first = at
			}
		}
		for _, c := range press.Before.Controls { // a box in another column is a setting of its row
			if sel.first != nil && isTickedRow(c) && press.Before.ListOf(c).Key == sel.list.Key && (sel.first.Control.Column == 0 || c.Column == sel.first.Control.Column) {
				sel.ticked = append(sel.ticked, Title(sel.list, c.Row-1))
			}
		}
		if len(sel.ticked) > 0 && !slices.Contains(sel.ticked, "") {
			return sel, true
		}
	}
	return selection{}, false
}

func deletesTicked(s *Step) bool {
	return Deletes(*s.Control) && vocab.Delete.In(s.Control.Name) && !vocab.Resting.In(s.Control.Name) ||
		slices.ContainsFunc(s.Before.Fields(s.Control.Form), func(c facts.Control) bool { return c.Is("select") && c.Row == 0 && vocab.Delete.In(c.Field.Value) })
}

// checkSelection asks whether deleting the ticked rows takes those, and no others.
func (j *Judge) checkSelection(s *Step) {
	if !s.Wrote() || s.After.Dialog != "" || s.After.Status >= 400 {
		return
	}
	sel, ok := selectionBefore(s)
	if !ok {
		return
	}
	j.checkHiddenRows(s, sel)
	if !deletesTicked(sel.press) {
		j.checkAllChange(s, sel)
		return
	}
	j.checkSelectionEnds(s, sel)
	after := s.After.List(sel.list.Key)
	gone := missing(sel.list, after)
	if !sameQuery(sel.first.Before, s.After) || len(gone) == 0 || len(after.Rows) == 0 {
		return
	}
	// A namesake may have come up from the next page.
	stays := func(title string) bool {
		return !slices.Contains(gone, title) && (j.timesSaved(title) == 1 || !isPaged(sel.first.Before))
	}
	inTicked := func(cell string) bool { // a row without a name of its own is known by one that others have too
		return slices.ContainsFunc(sel.ticked, func(title string) bool { return slices.Contains(sel.list.Rows[rowTitled(sel.list, title)], cell) })
	}
	if i := slices.IndexFunc(gone, func(title string) bool { return !inTicked(title) }); i >= 0 {
		j.reportEffect(s, sel.first, sel.press, "only the ticked rows removed", j.quote(gone[i])+" removed",
			"with %s ticked, %s removes %s, which was not", j.someOf(sel.ticked), sel.press.did(), j.quote(gone[i]))
	} else if i := slices.IndexFunc(sel.ticked, stays); i >= 0 && !isAlarmed(s) && !vocab.Complaint.In(answerOf(s)) {
		j.reportEffect(s, sel.first, sel.press, "all ticked rows removed", j.quote(sel.ticked[i])+" stays",
			"with %s ticked, %s leaves %s", j.someOf(sel.ticked), sel.press.did(), j.quote(sel.ticked[i]))
	}
}

// checkAllChange looks for one ticked row that stays as it was, where others of the same value have all changed.
func (j *Judge) checkAllChange(s *Step, sel selection) {
	after := s.After.List(sel.list.Key)
	if len(sel.ticked) < 3 || len(after.Rows) != len(sel.list.Rows) || len(missing(sel.list, after)) > 0 || vocab.Complaint.In(answerOf(s)) {
		return
	}
	for column := range sel.list.Columns {
		var stay []int
		changed := map[string]bool{}
		for i, row := range sel.list.Rows {
			switch {
			case !slices.Contains(sel.ticked, Title(sel.list, i)) || Title(after, i) != Title(sel.list, i) || column >= min(len(row), len(after.Rows[i])):
			case row[column] != after.Rows[i][column]:
				changed[row[column]] = true
			default:
				stay = append(stay, i)
			}
		}
		if stay = slices.DeleteFunc(stay, func(i int) bool { return !changed[sel.list.Rows[i][column]] }); len(stay) == 1 {
			title, value := j.quote(Title(sel.list, stay[0])), j.quote(sel.list.Rows[stay[0]][column])
			j.reportEffect(s, sel.first, sel.press, "all ticked rows changed", title+" stays "+value, "%s changes the other ticked rows that were %s, and leaves %s", sel.press.did(), value, title).usesUp()
		}
	}
}

// checkHiddenRows is for a selection in a filtered list. Whether it took or changed rows that the filter hid shows later.
func (j *Judge) checkHiddenRows(s *Step, sel selection) {
	const farthest = 4
	key := sel.list.Key
	whole := sel.first.prev
	for whole != nil && whole.Write() == nil && sel.first.Step-whole.Step < farthest && len(whole.Before.List(key).Rows) <= len(sel.list.Rows) {
		whole = whole.prev
	}
	if whole == nil || whole.Write() != nil || len(missing(whole.Before.List(key), sel.list)) == 0 || sameQuery(whole.Before, sel.first.Before) || vocab.Resting.In(sel.press.Control.Name) && !deletesTicked(sel.press) {
		return
	}
	verb, reached := "change", changedAlike
	if deletesTicked(sel.press) {
		verb, reached = "remove", func(was, now, shown facts.List) bool {
			return slices.ContainsFunc(missing(was, now), func(title string) bool { return having(shown, title) == 0 })
		}
	}
	f := j.reportEffect(s, whole, sel.press, "only the rows in view "+verb+"d", "hidden rows "+verb+"d too", "in a filtered list, %s also "+verb+"s rows that the filter hides", sel.press.did())
	f.Inferred = false // it takes a second look already, and uses up its rows
	f.unless = func() bool {
		for later := s.next; later != nil && later.Write() == nil; later = later.next {
			if later.Loaded() && sameQuery(later.After, whole.Before) {
				return !reached(whole.Before.List(key), later.After.List(key), sel.list)
			}
		}
		return true
	}
}

// changedAlike reports whether all rows of a list now have the same words in a column, where several that were not shown had others.
func changedAlike(was, now, shown facts.List) bool {
	if len(missing(was, now)) > 0 {
		return false
	}
	for column := range min(len(was.Columns), len(now.Columns)) {
		before, after := columnOf(was, column), columnOf(now, column)
		if len(before) != len(was.Rows) || len(after) != len(before) || len(slices.Compact(slices.Clone(after))) != 1 || !canName(after[0]) {
			continue
		}
		hidden := 0
		for i, cell := range before {
			if cell != after[0] && having(shown, Title(was, i)) == 0 {
				hidden++
			}
		}
		if hidden > 1 && !vocab.Logged.In(was.Columns[column].Name) {
			return true
		}
	}
	return false
}

// checkSelectionEnds looks for a count that came with the ticks, and is still there when their rows have gone.
func (j *Judge) checkSelectionEnds(s *Step, sel selection) {
	after := s.After.List(sel.list.Key)
	if slices.ContainsFunc(sel.ticked, func(title string) bool { return having(after, title) > 0 }) ||
		slices.ContainsFunc(s.After.Controls, isTickedRow) {
		return
	}
	for _, l := range s.After.Lines {
		n, ok := countIn(l.Text)
		if ok && n == len(sel.ticked) && l.List == 0 && sel.press.Before.Shows(l.Text) && !sel.first.Before.Shows(l.Text) {
			f := j.report(labs.SignalStaleView, "selection "+sel.list.Key, s, s.After, "after %s has removed the ticked rows, the page still says %s", sel.press.did(), j.quote(l.Text))
			j.compares(j.about(f, sel.press.Before, sel.press.Control), sel.first, "no selection", j.quote(l.Text))
			f.Early, f.Literal = isEarly(s), l.Text
			return
		}
	}
}

// checkTickStays looks for a row's box whose tick keeps its place when the rows move, and so selects another row.
func (j *Judge) checkTickStays(s *Step) {
	tick := s.prev.acted()
	if tick == nil || s.Before.Dialog != s.After.Dialog || tick.Action.Do != labs.ActionCheck || tick.Control == nil || tick.Control.Row == 0 || tick.Write() != nil || s.Loaded() || s.Control.Is("checkbox") || vocab.Create.Begins(s.Control.Name) {
		return
	}
	key, title := tick.Before.ListOf(*tick.Control).Key, rowTitle(tick)
	ticked := func(v *facts.View) []facts.Control {
		return v.Where(func(c facts.Control) bool {
			return isTickedRow(c) && v.ListOf(c).Key == key
		})
	}
	now := ticked(s.After)
	if len(ticked(tick.Before)) > 0 || len(ticked(s.Before)) != 1 || len(now) != 1 || now[0].Row != tick.Control.Row {
		return
	}
	list := s.After.List(key)
	if other := Title(list, now[0].Row-1); other != "" && having(tick.Before.List(key), title) == 1 && !slices.Contains(list.Rows[now[0].Row-1], title) && (having(tick.Before.List(key), other) > 0 || !list.Stored) {
		f := j.report(labs.SignalWrongEffect, "tick "+key, s, s.Before, "%s was ticked, and after %s the tick is on %s, which has taken its place", j.quote(title), s.did(), j.quote(other))
		j.compares(j.about(f, tick.Before, tick.Control), tick, j.quote(title)+" ticked", j.quote(other)+" ticked")
	}
}

// checkTicksAll looks for a box in a list's header that does not tick all its rows' boxes.
func (j *Judge) checkTicksAll(s *Step) {
	c := s.Control
	if s.Action.Do != labs.ActionCheck || c.List == 0 || c.Row > 0 || s.Write() != nil || s.After.Pending() {
		return
	}
	list := s.After.List(s.Before.ListOf(*c).Key)
	boxes := s.After.Where(func(o facts.Control) bool {
		return o.Row > 0 && o.Column == c.Column && o.Is("checkbox") && o.Usable() && s.After.ListOf(o).Key == list.Key
	})
	left := slices.DeleteFunc(slices.Clone(boxes), isOn)
	if len(boxes) > 1 && len(left) == len(boxes) && len(s.News) == 0 && sameRows(list, s.Before.ListOf(*c)) && boxes[0].Form == 0 && c.Column > 0 && c.Column <= len(list.Columns) && !isWordy(list.Columns[c.Column-1].Name) {
		f := j.report(labs.SignalDeadControl, j.causeOf(s), s, s.Before, "%s at the head of the list ticks itself, and none of the rows", s.did())
		j.compares(j.about(f, s.Before, c), s, "all rows ticked", "none")
	} else if line, ok := overcount(s, len(list.Rows)); ok {
		j.reportEffect(s, cmp.Or(wholeBefore(s, list.Key), s), s, rowsWord(len(list.Rows)), j.quote(line), "%s is ticked over a list of %s, and the page says %s", s.did(), rowsWord(len(list.Rows)), j.quote(line)).Literal = line
	} else if len(left) > 0 && 2*len(left) < len(boxes) {
		title := j.quote(Title(list, left[0].Row-1))
		j.reportEffect(s, s, s, "all rows ticked", title+" not ticked", "%s ticks the other rows, and leaves %s", s.did(), title)
	}
}

// overcount returns the count of selected rows that a step has put up, if there was none and it is more than the list has.
func overcount(s *Step, rows int) (string, bool) {
	selects := func(l facts.Line) bool {
		n, ok := countIn(l.Text)
		return ok && n > 0 && l.List == 0 && vocab.Select.In(l.Text) && !isLabel(s.After, l.Text)
	}
	i := slices.IndexFunc(s.News, selects)
	if i < 0 || isPaged(s.After) || slices.ContainsFunc(s.Before.Lines, selects) {
		return "", false
	}
	n, _ := countIn(s.News[i].Text)
	return s.News[i].Text, n > rows && rows < 40
}
