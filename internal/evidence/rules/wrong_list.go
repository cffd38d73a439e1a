package rules

import (
	"slices"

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
	j.checkListedOnce(s)
	j.checkJoinedOnce(s)
	if s.Control == nil || slices.ContainsFunc(s.Requests, (*facts.Request).Failed) {
		return
	}
	j.checkFiltersHold(s)
	j.checkHides(s)
	j.checkOrderHolds(s)
	if s.Wrote() && (s.Sent == nil || !isQuery(s.Sent)) && (s.Control.Field == nil || !IsSearch(*s.Control)) {
		return
	}
	if j.checkOrder(s); !j.checkChosenOrder(s) && !j.hasInferredSince(s) {
		j.checkPromisedOrder(s)
	}
	j.checkDays(s)
	j.checkChoiceStays(s)
	j.checkFoundCount(s)
	j.checkDoubles(s)
	j.checkMoreComes(s)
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
	j.checkRowCount(s)
}

func (j *Judge) reportList(s, from *Step, cause string, c *facts.Control, expected, got, format string, args ...any) *Finding {
	f := j.report(labs.SignalWrongList, cause, s, s.Before, format, args...)
	j.compares(j.about(f, s.Before, c), from, expected, got)
	f.Requests, f.Early = s.Requests, s.After.Pending() && !j.opts.Explores
	f.unless = func() bool { return !slices.EqualFunc(s.After.Lists, s.settled().After.Lists, sameRows) }
	return f
}
