package rules

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkNextPage asks whether the next page goes on from this one.
func (j *Judge) checkNextPage(s *Step) {
	first := MainList(s.Before)
	second := s.After.List(first.Key)
	if !s.turnsPage() || !s.presses() || len(first.Rows) == 0 || sameRows(first, second) || s.Before.Heading() != s.After.Heading() && unnumbered(s.Before.Heading()) != unnumbered(s.After.Heading()) {
		return
	}
	if len(second.Rows) == 0 {
		j.checkPageExists(s, first)
		return
	}
	if len(first.Rows) < 2 || j.checkFilterSurvives(s, first, second) || j.checkTotalSurvives(s, first) || j.checkQuerySurvives(s, first, second) || j.checkOrderGoesOn(s, first, second) || len(second.Rows) > len(first.Rows) {
		return
	}
	last := first.Rows[len(first.Rows)-1]
	distinct := !slices.ContainsFunc(first.Rows[:len(first.Rows)-1], func(row []string) bool { return slices.Equal(row, last) })
	if title := Title(first, len(first.Rows)-1); distinct && title != "" && j.timesSaved(title) < 2 && slices.Equal(second.Rows[0], last) {
		j.reportList(s, s, "overlap "+first.Key, s.Control, "each row once", j.quote(title)+" on both pages", "%s ends one page, and %s shows it again at the start of the next", j.quote(title), s.did())
		return
	}
	if j.checkPageIsNew(s, second) {
		return
	}
	if name := repeatedColumn(first, second); name != "" {
		j.reportList(s, s, "cells "+first.Key, s.Control, "the values of the new rows", "those of the page before",
			"%s shows other rows, and their column %s is still that of the page before", s.did(), j.quote(name))
		return
	}
	j.checkPagesAddUp(s, first, second)
}

var pageOfPages = regexp.MustCompile(`\b(\d+) ?(?:\pL{1,3}|/) ?(\d+)\b`)

// checkPageExists is for a page without rows. That is no fault after a full one in a list that does not know its length.
func (j *Judge) checkPageExists(s *Step, before facts.List) {
	numbered := pageNumber(*s.Control) > 0 && slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool { return pageNumber(c) == 1 }) ||
		slices.ContainsFunc(s.News, func(l facts.Line) bool {
			m := pageOfPages.FindStringSubmatch(l.Text)
			return m != nil && m[1] == m[2] && len(l.Text) < 30
		})
	short := len(before.Rows) < len(j.firstSeen(before).Rows)
	if (numbered || short) && pathOf(s.Before) == pathOf(s.After) && !s.After.Pending() && len(MainList(s.After).Rows) < 2 {
		from, with := s, ""
		for from.prev.acted().turnsPage() {
			from = from.prev.acted()
		}
		if last := from.prev.acted(); last != nil {
			if filter, ok := filterIn(last); ok {
				from, with = filter.first, j.with(filter)+", "
			}
		}
		j.reportList(s, from, "empty page "+before.Key, s.Control, "more rows, or no such page", "an empty page", "%s%s leads to a page that has no rows", with, s.did())
	}
}

// checkPageIsNew looks for a last page that has the rows of an earlier one. A list that goes round has no last.
func (j *Judge) checkPageIsNew(s *Step, page facts.List) bool {
	for at := s.prev.acted(); at.turnsPage() && isLastPage(s); at = at.prev.acted() {
		if earlier := at.Before.List(page.Key); len(page.Rows) > 1 && sameRows(earlier, page) {
			title := j.quote(Title(page, 0))
			j.reportList(s, at, "repeats "+page.Key, s.Control, "the remaining rows", "those of an earlier page", "%s leads to the last page, which shows the rows of an earlier one again, from %s on", s.did(), title)
			return true
		}
	}
	return false
}

// repeatedColumn names a column whose various words are the same, row by row, on two pages of other items.
func repeatedColumn(first, second facts.List) string {
	for i, column := range first.Columns {
		was, now := columnOf(first, i), columnOf(second, i)
		if len(now) >= 4 && len(now) <= len(was) && slices.Equal(was[:len(now)], now) && isDistinct(was) && isWordy(now[0]) && unnumbered(now[0]) != unnumbered(now[1]) &&
			len(slices.Compact(slices.Sorted(slices.Values(was)))) == len(was) && len(missing(first, second)) == len(first.Rows) {
			return column.Name
		}
	}
	return ""
}

// checkPagerStays looks for a link to the second page that leads out of its list, to the site's front page.
func (j *Judge) checkPagerStays(s *Step) {
	list := MainList(s.Before)
	here, _ := route(s.Before.URL)
	there, asked := route(s.After.URL)
	second := slices.ContainsFunc(slices.Collect(maps.Values(asked)), func(values []string) bool { return values[0] == "2" })
	if s.turnsPage() && second && s.Control.Href != "" && there == "/" && here != "/" && len(list.Rows) > 2 && s.Before.Heading() != s.After.Heading() &&
		!slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Heading > 0 && l.Text == s.Before.Heading() }) {
		j.reportList(s, s, "pager "+list.Key, s.Control, "the list's second page", "the front page", "%s leads to the front page, and not to the list's second page", s.did())
	}
}

var total = regexp.MustCompile(`(?i)\b(\d+) ?(?:[-–]|to|bis|à|a) ?(\d+) (?:of|von|sur|de|di|van|z|av|из|/) (\d+)\b`)

// rangeIn reads a view's one line such as "11 to 20 of 24".
func rangeIn(v *facts.View) (line facts.Line, first, last, all int, ok bool) {
	found := slices.DeleteFunc(slices.Clone(v.Lines), func(l facts.Line) bool { return l.List > 0 || len(l.Text) > 80 || !total.MatchString(l.Text) })
	if len(found) == 0 || slices.ContainsFunc(found, func(l facts.Line) bool { return l.Text != found[0].Text }) {
		return line, 0, 0, 0, false
	}
	m := total.FindStringSubmatch(found[0].Text)
	first, _ = strconv.Atoi(m[1])
	last, _ = strconv.Atoi(m[2])
	all, _ = strconv.Atoi(m[3])
	return found[0], first, last, all, true
}

// checkRange holds such a line against the rows, where it has agreed with them before.
func (j *Judge) checkRange(s *Step) {
	line, first, last, all, ok := rangeIn(s.After)
	if !ok || s.Control == nil || s.After.Dialog != "" {
		return
	}
	_, was, wasLast, _, had := rangeIn(s.Before)
	before := MainList(s.Before)
	rows := len(s.After.List(before.Key).Rows)
	if !had || len(before.Rows) != wasLast-was+1 || rows == 0 || rows == last-first+1 && last <= all && (last == all || rows >= len(before.Rows) || s.Control.Field != nil || digits.MatchString(s.Control.Name)) {
		return
	}
	if s.Wrote() && !s.Loaded() { // stale_view has that
		return
	}
	j.reportList(s, s, "range "+before.Key, s.Control, "numbers that fit "+rowsWord(rows), j.quote(line.Text),
		"after %s the list has %s, and the page says %s", s.did(), rowsWord(rows), j.quote(line.Text)).Literal = line.Text
}

// checkPagesAddUp holds a total against the rows of all pages, once the last has been reached from the first.
func (j *Judge) checkPagesAddUp(s *Step, first, second facts.List) {
	if !isLastPage(s) {
		return
	}
	rows, from := len(second.Rows), s
	for at := s; at.turnsPage(); at = at.prev.acted() {
		rows, from = rows+len(at.Before.List(first.Key).Rows), at
	}
	jumped := from.Sent != nil && !from.Sent.isUntouched() // the number of a page was typed
	if isLaterPage(from.Before) || jumped {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(counts(s.After))) {
		l := counts(s.After)[key]
		n, ok := countIn(l.Text)
		if m := total.FindStringSubmatch(l.Text); m != nil {
			n, _ = strconv.Atoi(m[3])
		} else if !ok || counts(from.Before)[key].Text != l.Text || mayHideRows(from.Before) {
			continue
		} else if j.totals[first.Key+key] = j.totals[first.Key+key] || n == rows; !j.totals[first.Key+key] && !namesRows(s.After, l) {
			continue
		}
		if n > rows && n <= rows+len(first.Rows) {
			f := j.reportList(s, from, "total "+first.Key, s.Control, rowsWord(n), rowsWord(rows), "the page says %s, and all its pages together have %s", j.quote(l.Text), rowsWord(rows))
			f.Key, f.Literal = unnumbered(l.Text), l.Text
			return
		}
	}
}

// checkLastPage looks for a later page that a write has left empty, with no way to the rows that remain.
func (j *Judge) checkLastPage(s *Step) {
	if !s.Wrote() || s.Control == nil || isPaged(s.After) {
		return
	}
	from := s
	for from.Before.Dialog != "" && from.Parent != nil {
		from = from.Parent
	}
	list, paged := MainList(from.Before), pagedTo(from)
	if paged == nil || len(paged.Before.List(list.Key).Rows) == 0 || len(s.After.List(list.Key).Rows) > 0 || j.ViewOf(s.After) != j.ViewOf(from.Before) {
		return
	}
	f := j.reportList(s, paged, "last page "+list.Key, s.Control, "the rows that remain", "an empty list",
		"after %s on the last page the list is empty and offers no other page, though the earlier pages still have rows", s.did())
	f.Inferred, f.Target = false, labs.Target{} // it takes a second look already, and uses up its rows
	f.unless = func() bool {
		for later := s.next; later != nil && !later.Wrote(); later = later.next {
			if !later.isIdle() && len(later.After.List(list.Key).Rows) > 0 && j.ViewOf(later.After) == j.ViewOf(paged.Before) {
				return false
			}
		}
		return true
	}
}

// pagedTo returns the recent step that turned to the page on which s began, if one did.
func pagedTo(s *Step) *Step {
	const recent = 24
	for at := s.prev; at != nil && at.After.URL == s.Before.URL && s.Step-at.Step < recent; at = at.prev {
		if at.turnsPage() {
			return at
		}
		if !sameQuery(at.Before, at.After) || at.Loaded() && !at.Wrote() && !strings.ContainsAny(at.After.URL, "?#") {
			break // it is on the first page again
		}
	}
	return nil
}

// checkPageSize looks for a choice of more rows to a page, after which the page has as many as before and is not the last.
func (j *Judge) checkPageSize(s *Step) {
	c := s.Control
	if s.Action.Do != labs.ActionSelect || !c.Is("select") || c.Row > 0 || s.After.Pending() || slices.ContainsFunc(s.Before.Buttons(c.Form), func(b facts.Control) bool {
		return !isPager(b) && (b.Submits || vocab.Search.In(b.Name) || vocab.Save.In(b.Name) || vocab.Confirm.In(b.Name))
	}) {
		return
	}
	was, _ := countIn(c.Field.Value)
	size, _ := countIn(s.Action.Value)
	list := MainList(s.Before)
	more := slices.ContainsFunc(s.After.Controls, func(o facts.Control) bool { return o.Usable() && IsNext(s.After, o) })
	if was > 2 && was == len(list.Rows) && size > was && len(s.After.List(list.Key).Rows) == was && more && !slices.Contains(c.Field.Options, strconv.Itoa(was+1)) {
		j.reportList(s, s, "size "+list.Key, c, "up to "+rowsWord(size), rowsWord(was), "with %s set to %s, a page still has %s", label(*c), j.quote(s.Action.Value), rowsWord(was))
	}
}

// checkPreviousPage looks for a way back that leads to none of the pages before.
func (j *Judge) checkPreviousPage(s *Step) {
	list, turned := MainList(s.Before), s.prev.acted()
	now := s.After.List(list.Key)
	if !IsPrevious(*s.Control) || !turned.turnsPage() || len(now.Rows) == 0 || pathOf(s.After) != pathOf(turned.Before) || !s.Changed() {
		return
	}
	first := turned
	for at := turned; at.turnsPage(); at = at.prev.acted() {
		if len(missing(at.Before.List(list.Key), now)) == 0 {
			return
		}
		first = at
	}
	if filters(first.Before) == "" && !strings.Contains(first.Before.URL, "?") || first.prev.acted() != nil && first.prev.acted().Control == nil {
		j.reportList(s, first, "previous "+list.Key, s.Control, "the page before", "other rows", "%s does not lead back to the page before: %s is not on it", s.did(), j.quote(missing(turned.Before.List(list.Key), now)[0]))
	}
}

// checkStepBack looks for a pair of such controls, one of which does not undo the other's change of the heading.
func (j *Judge) checkStepBack(s *Step) {
	on := s.prev.acted()
	if !StepsBack(*s.Control) || on == nil || on.Control == nil || !StepsOn(*on.Control) || on.Control.Place != s.Control.Place || on.Write() != nil || !on.done() {
		return
	}
	was, next, now := on.Before.Heading(), s.Before.Heading(), s.After.Heading()
	if was != next && next != now && was != now && digits.MatchString(was) && digits.MatchString(now) && j.ViewOf(s.Before) == j.ViewOf(s.After) {
		j.reportList(s, on, "steps "+on.Control.Place, on.Control, j.quote(was), j.quote(now), "%s leads from %s to %s, and %s from there to %s", on.did(), j.quote(was), j.quote(next), s.did(), j.quote(now))
	}
}
