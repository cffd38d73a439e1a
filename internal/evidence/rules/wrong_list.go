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

// wrongList holds a list's order, filters, pages and counts against its own rows.
func wrongList(j *Judge, s *Step) {
	if s.After.Foreign || !s.done() || s.After.Status >= 400 || s.After.Spinners > 0 {
		return
	}
	j.checkLastPage(s)
	if s.Control == nil || slices.ContainsFunc(s.Requests, (*facts.Request).Failed) {
		return
	}
	if s.Wrote() && (s.Sent == nil || !isQuery(s.Sent)) && (s.Control.Field == nil || !IsSearch(*s.Control)) {
		j.checkCountFollows(s)
		return
	}
	j.checkOrder(s)
	j.checkSearch(s)
	j.checkChoice(s)
	j.checkNextPage(s)
	j.checkPagerStays(s)
	j.checkAnnouncedCount(s)
}

func (j *Judge) reportList(s, from *Step, cause string, c *facts.Control, expected, got, format string, args ...any) *Finding {
	f := j.report(labs.SignalWrongList, cause, s, s.Before, format, args...)
	j.compares(j.about(f, s.Before, c), from, expected, got)
	f.Requests, f.Early = s.Requests, s.After.Pending() && !j.opts.Explores
	f.unless = func() bool { return !slices.EqualFunc(s.After.Lists, s.settled().After.Lists, sameRows) }
	return f
}

// checkNextPage asks whether the next page goes on from this one.
func (j *Judge) checkNextPage(s *Step) {
	first := MainList(s.Before)
	second := s.After.List(first.Key)
	if !IsNext(*s.Control) || !s.presses() || len(first.Rows) < 2 || sameRows(first, second) || s.Before.Heading() != s.After.Heading() && unnumbered(s.Before.Heading()) != unnumbered(s.After.Heading()) {
		return
	}
	if j.checkFilterSurvives(s, first, second) || len(second.Rows) == 0 || j.checkOrderGoesOn(s, first, second) || len(second.Rows) > len(first.Rows) {
		return
	}
	last := first.Rows[len(first.Rows)-1]
	distinct := !slices.ContainsFunc(first.Rows[:len(first.Rows)-1], func(row []string) bool { return slices.Equal(row, last) })
	if title := Title(first, len(first.Rows)-1); distinct && title != "" && slices.Equal(second.Rows[0], last) {
		j.reportList(s, s, "overlap "+first.Key, s.Control, "each row once", j.quote(title)+" on both pages", "%s ends one page, and %s shows it again at the start of the next", j.quote(title), s.did())
		return
	}
	if name := repeatedColumn(first, second); name != "" {
		j.reportList(s, s, "cells "+first.Key, s.Control, "the values of the new rows", "those of the page before",
			"%s shows other rows, and their column %s is still that of the page before", s.did(), j.quote(name))
		return
	}
	j.checkPagesAddUp(s, first, second)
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
	if IsNext(*s.Control) && second && s.Control.Href != "" && there == "/" && here != "/" && len(list.Rows) > 2 && s.Before.Heading() != s.After.Heading() &&
		!slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Heading > 0 && l.Text == s.Before.Heading() }) {
		j.reportList(s, s, "pager "+list.Key, s.Control, "the list's second page", "the front page", "%s leads to the front page, and not to the list's second page", s.did())
	}
}

func (j *Judge) checkFilterSurvives(s *Step, first, second facts.List) bool {
	for _, c := range s.Before.Where(func(c facts.Control) bool {
		return c.Row == 0 && (IsSearch(c) || c.Is("select")) && c.Field.Value != ""
	}) {
		value := c.Field.Value
		if mentioning(first, value) < len(first.Rows) || mentioning(second, value) == len(second.Rows) {
			continue
		}
		now, _ := Twin(s.After, c)
		if (now.Field == nil || now.Field.Value == value) && !c.Is("select") && mentioning(second, value) > 0 {
			continue // it may search what the rows do not show
		}
		from := s
		for at := s.prev; at != nil && s.Step-at.Step < 4; at = at.prev {
			if at.Control != nil && at.Control.Field != nil && fieldID(*at.Control) == fieldID(c) {
				from = at
			}
		}
		j.reportList(s, from, "paging "+first.Key, s.Control, "rows with "+j.quote(value), "rows without it",
			"with %s set to %s, %s drops the filter: the next page has rows without that", label(c), j.quote(value), s.did())
		return true
	}
	return false
}

var total = regexp.MustCompile(`(?i)\b\d+ ?(?:[-–]|to|bis|à|a) ?\d+ (?:of|von|sur|de|di|van|z|av|из|/) (\d+)\b`)

// checkPagesAddUp holds a total against the rows of all pages, once the last has been reached from the first.
func (j *Judge) checkPagesAddUp(s *Step, first, second facts.List) {
	if slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.Usable() && IsNext(c) && c.Name != "2" }) || s.Control.Name == "2" {
		return
	}
	rows, from := len(second.Rows), s
	for at := s; at != nil && at.Control != nil && IsNext(*at.Control); at = at.prev.acted() {
		rows, from = rows+len(at.Before.List(first.Key).Rows), at
	}
	if slices.ContainsFunc(from.Before.Controls, func(c facts.Control) bool { return c.Usable() && c.Row == 0 && vocab.Back.Begins(c.Name) }) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(counts(s.After))) {
		l := counts(s.After)[key]
		n, ok := countIn(l.Text)
		if m := total.FindStringSubmatch(l.Text); m != nil {
			n, _ = strconv.Atoi(m[1])
		} else if !ok || counts(from.Before)[key].Text != l.Text || !namesRows(s.After, l) {
			continue
		}
		if n > rows && n <= rows+len(first.Rows) {
			j.reportList(s, from, "total "+first.Key, s.Control, rowsWord(n), rowsWord(rows), "the page says %s, and all its pages together have %s", j.quote(l.Text), rowsWord(rows)).Literal = l.Text
			return
		}
	}
}

// namesRows reports whether a count says that it is of the page's own subject: it is in the heading, or shares its noun.
func namesRows(v *facts.View, l facts.Line) bool {
	noun, heading := []rune(letters(digits.ReplaceAllString(l.Text, ""))), letters(v.Heading())
	return l.Zone == "" && (l.Heading > 0 && strings.Contains(l.Text, "(") ||
		len(strings.Fields(l.Text)) == 2 && len(noun) > 3 && strings.Contains(heading, string(noun[:len(noun)-1])))
}

// checkCountFollows looks for a count that agreed with the rows until a write changed them.
func (j *Judge) checkCountFollows(s *Step) {
	from := s
	if s.origin() != nil {
		from = s.origin()
	}
	list := MainList(from.Before)
	now := s.After.List(list.Key)
	if !s.Loaded() || query(from.Before) != query(s.After) || len(now.Rows) != len(list.Rows)-1 || !isWhole(s.After, now) || len(now.Rows) == 0 {
		return
	}
	before, after := counts(from.Before), counts(s.After)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if n, ok := countIn(before[key].Text); ok && n == len(list.Rows) && after[key].Text == before[key].Text && namesRows(s.After, after[key]) {
			f := j.reportList(s, from, "count "+key, s.Control, strconv.Itoa(len(now.Rows)), j.quote(after[key].Text),
				"after %s the list has %s, and the page still says %s", s.did(), rowsWord(len(now.Rows)), j.quote(after[key].Text))
			f.Key, f.Literal, f.Target = unnumbered(after[key].Text), after[key].Text, labs.Target{}
			return
		}
	}
}

var announced = regexp.MustCompile(`^(\D+?) ?(?:\((\d{1,2})\)| (\d{1,2}))$`)

// checkAnnouncedCount looks for a link such as "Drafts (3)" that leads to fewer rows.
func (j *Judge) checkAnnouncedCount(s *Step) {
	m := announced.FindStringSubmatch(s.Control.Name)
	if m == nil || !s.presses() || !s.Changed() || s.After.Dialog != "" || isPaged(s.After) {
		return
	}
	n, _ := strconv.Atoi(m[2] + m[3])
	list := MainList(s.After)
	siblings := s.Before.Where(func(c facts.Control) bool {
		return c.Place == s.Control.Place && announced.MatchString(c.Name) && !strings.HasPrefix(c.Name, m[1])
	})
	rows := 0
	for _, l := range s.After.Lists {
		if l.Key == list.Key || !sameRows(l, s.Before.List(l.Key)) {
			rows += len(l.Rows)
		}
	}
	isFilter := strings.Contains(s.After.Heading(), m[1]) || mentioning(list, m[1]) == len(list.Rows) || s.Before.Heading() == s.After.Heading() && !sameRows(list, s.Before.List(list.Key))
	if rows == 0 || rows >= n || !isWhole(s.After, list) || !isFilter || len(siblings) == 0 && m[2] == "" || addsUpTo(s.After, list, n) {
		return
	}
	f := j.reportList(s, s, "announced "+s.Control.Place, s.Control, rowsWord(n), rowsWord(rows), "%s announces %d, and leads to a list of %s", s.did(), n, rowsWord(rows))
	f.Target = labs.Target{}
}

// addsUpTo reports whether a column of quantities makes n, as in a basket.
func addsUpTo(v *facts.View, l facts.List, n int) bool {
	sums := map[int]int{}
	for _, row := range l.Rows {
		for i, cell := range row {
			if quantity, ok := countIn(cell); ok {
				sums[i] += quantity
			}
		}
	}
	return slices.Contains(slices.Collect(maps.Values(sums)), n) || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Row > 0 && c.Is("number") })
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
		if at.Control != nil && IsNext(*at.Control) {
			return at
		}
		if query(at.Before) != query(at.After) || at.Loaded() && !at.Wrote() && !strings.ContainsAny(at.After.URL, "?#") {
			break // it is on the first page again
		}
	}
	return nil
}
