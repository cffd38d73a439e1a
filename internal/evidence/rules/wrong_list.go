package rules

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// wrongList holds a list's order, filters, pages and counts against its own rows.
func wrongList(j *Judge, s *Step) {
	if s.After.Foreign || !s.done() || s.After.Status >= 400 || s.After.Spinners > 0 {
		return
	}
	j.checkLastPage(s)
	j.checkRange(s)
	j.checkSum(s)
	j.checkCountFollows(s)
	if s.Control == nil || slices.ContainsFunc(s.Requests, (*facts.Request).Failed) {
		return
	}
	j.checkFiltersHold(s)
	j.checkOrderHolds(s)
	if s.Wrote() && (s.Sent == nil || !isQuery(s.Sent)) && (s.Control.Field == nil || !IsSearch(*s.Control)) {
		return
	}
	j.checkOrder(s)
	j.checkChosenOrder(s)
	j.checkDoubles(s)
	j.checkOptionsDouble(s)
	j.checkSearch(s)
	j.checkChoice(s)
	j.checkCleared(s)
	j.checkPageSize(s)
	j.checkNextPage(s)
	j.checkPreviousPage(s)
	j.checkStepBack(s)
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
