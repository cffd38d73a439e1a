package rules

import (
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// longJob is how many times as long a write may take while the page says that it is at work.
const longJob = 4

// Patience says for how long after an action a later page could still change the
// judgement of a record. It is zero for a page that has answered.
func (j *Judge) Patience(r *facts.Record) time.Duration {
	s := &Step{Record: r}
	if len(j.steps) > 0 {
		s.prev = j.Last()
	}
	j.describe(s)
	loading := slices.ContainsFunc(r.Requests, func(q *facts.Request) bool {
		return !q.Done && (q.Resource == facts.Data || q.Resource == facts.Script) && !isTelemetry(q) && !j.endless[requestKey(q)]
	})
	limit, moment := j.opts.Limit, j.opts.Limit/40
	if j.awaitsWrite(s) {
		if isBusy(s) || r.After.Where(func(c facts.Control) bool { return c.Disabled && c.Handle == r.Control.Handle }) != nil {
			return longJob * j.opts.Answer
		}
		return j.opts.Answer
	}
	if !j.owesAnswer(s) {
		return j.patienceToExplore(s, loading)
	}
	if loading || r.After.Pending() || r.After.Live && s.Write() != nil {
		return limit
	}
	return moment
}

// awaitsWrite reports whether an explorer has pressed something whose only write is unanswered, and the page says at most that it is busy.
func (j *Judge) awaitsWrite(s *Step) bool {
	writes := writesOf(s)
	return j.opts.Explores && s.Control != nil && !s.Loaded() && len(writes) == 1 && !writes[0].Done && !j.endless[requestKey(writes[0])] &&
		!slices.ContainsFunc(s.News, func(l facts.Line) bool { return !saysBusy(l) })
}

// owesAnswer reports whether a signal would follow if the page stayed as it is.
func (j *Judge) owesAnswer(s *Step) bool {
	if !s.done() || s.After.Foreign {
		return false
	}
	if q, _ := j.unspoken(s); q != nil && q.Resource == facts.Data && !j.met(labs.SignalSilentFailure, silenceCause(s, q)) {
		return true
	}
	if s.After.Frozen() && !s.Before.Frozen() || j.opts.Explores && isBusy(s) && (s.Control == nil || !j.met(labs.SignalStuck, j.busyCause(s))) {
		return true
	}
	if _, lost := j.focusAfter(s); lost != "" {
		return !j.met(labs.SignalFocusProblem, j.causeOf(s))
	}
	return j.effectOf(s) >= doubtful && !s.Loaded() && j.uses[j.causeOf(s)] == nil
}

// patienceToExplore is what a person would wait for a page that has answered in part.
func (j *Judge) patienceToExplore(s *Step, loading bool) time.Duration {
	const shortDelay, debounce = 400, 1200 // milliseconds
	due, c := s.After.Due, s.Control
	alone := c != nil && c.Field != nil && (IsSearch(*c) || len(s.Before.Buttons(c.Form)) == 0)
	switch {
	case !j.opts.Explores:
		return 0
	case loading:
		return j.opts.Limit
	case !s.Loaded() && pathOf(s.Before) != pathOf(s.After) && !s.After.Anchored && len(s.Before.Lines) == len(s.After.Lines) && len(s.News) == 0: // React draws a new route bit by bit, out of sight
		return j.opts.Limit / 4
	case due == 0 || s.Loaded() && len(s.After.Controls) > 0:
		return 0
	case due <= debounce && (alone || len(s.After.Controls) == 0):
		return j.opts.Limit / 4
	case due <= shortDelay && (c == nil || c.Field == nil):
		return j.opts.Limit / 10
	}
	return 0
}
