package rules

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// silentFailure finds a failed request after which the page is like the page before, or like the page after one that worked.
func silentFailure(j *Judge, s *Step) {
	q, claim := j.unspoken(s)
	if q == nil {
		return
	}
	said := map[bool]string{false: "says nothing", true: "says that it worked"}[claim]
	f := j.report(labs.SignalSilentFailure, silenceCause(s, q), s, s.Before, "%s sends %s, which fails (%s), and the page %s", s.did(), q.String(), cmp.Or(q.Failure, q.Outcome()), said)
	j.about(f, s.Before, s.Control)
	f.Requests, f.Request, f.Answer = []*facts.Request{q}, q.String(), AnswerOf(q)
	if s.Sent != nil {
		f.From = s.Sent.first.Step
	}
	f.unless = func() bool {
		told := s.settled() != s && len(s.next.News) > 0 && !claim
		return told || isRetried(s, q) || j.unprompted[requestKey(q)] || !isWrite(q) && j.askersOf(q) >= 3
	}
}

func silenceCause(s *Step, q *facts.Request) string {
	if asked, ok := searchedBy(s, q); ok {
		return searchCause(asked, q)
	}
	return requestKey(q)
}

// askersOf counts the controls after which a read has failed. One that follows many belongs to none.
func (j *Judge) askersOf(q *facts.Request) int {
	askers := map[string]bool{}
	for _, s := range j.steps {
		if s.Control != nil && slices.ContainsFunc(s.Requests, func(o *facts.Request) bool { return o.Failed() && o.URL == q.URL }) {
			askers[s.Control.Place+s.Control.Name] = true
		}
	}
	return len(askers)
}

// failureOf returns the request of a step's of which the page should tell, if any.
func failureOf(s *Step) *facts.Request {
	if q := s.Write(); q != nil && q.Failed() {
		return q
	}
	for _, q := range s.Requests {
		broke := q.Status == 0 || q.Status >= http.StatusInternalServerError
		if q.Failed() && q.Resource == facts.Data && !isTelemetry(q) && !s.Loaded() && !isRetried(s, q) && (broke || !s.Changed()) {
			return q
		}
	}
	return nil
}

// unspoken returns a failed request of which the page does not tell, and whether it claims success.
func (j *Judge) unspoken(s *Step) (failed *facts.Request, claim bool) {
	if s.Control == nil || !s.done() || !slices.ContainsFunc(s.Requests, (*facts.Request).Failed) {
		return nil, false
	}
	if failed = failureOf(s); failed == nil || failed.Hung() || failed.Status == http.StatusTooManyRequests || s.After.Foreign || isAlarmed(s) {
		return nil, false
	}
	silent := failed.Resource != facts.Page && !isProbe(s, failed)
	for _, l := range allSaid(s) {
		switch {
		case vocab.Complaint.In(l.Text):
			return nil, false
		case vocab.Busy.Begins(l.Text), l.List > 0, !isWordy(l.Text):
		case j.claimsSuccess(failed, l):
			claim = true
		case !isLabel(s.After, l.Text) && !j.IsOwn(l.Text) && !isRenumbered(s.Before, l.Text):
			silent = false // it may be a complaint in other words
		}
	}
	if claim || silent {
		return failed, claim
	}
	return nil, false
}

// isProbe reports whether a control of no form or row has had its data fetched and drawn, and the page has then asked for a feature that this server lacks.
func isProbe(s *Step, failed *facts.Request) bool {
	return failed.Status == http.StatusNotFound && s.Redrawn && s.Sent == nil && s.origin() == nil &&
		slices.ContainsFunc(s.Requests[:slices.Index(s.Requests, failed)], func(q *facts.Request) bool { return q.Resource == facts.Data && q.Done && !q.Failed() })
}

func (j *Judge) claimsSuccess(failed *facts.Request, l facts.Line) bool {
	return isWrite(failed) && (isPraise(l) && !vocab.Deferral.In(l.Text) || j.followsSuccess(failed, l.Text))
}

// allSaid is a step's news, with what came and went, and a message that it put up again.
func allSaid(s *Step) []facts.Line {
	said := slices.Clone(s.News)
	for _, text := range s.Said {
		again := len(s.Said) == 1 && slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Text == text && (l.List == 0 || vocab.Complaint.In(text)) }) // several toasts are a list
		if again || len(s.Said) < 5 && vocab.Complaint.In(text) || !s.After.Shows(text) && !s.Before.Shows(text) {
			said = append(said, facts.Line{Text: text})
		}
	}
	return said
}

// isAlarmed reports whether the page marks something as an error, in whatever language.
func isAlarmed(s *Step) bool {
	if s.Answered != nil && s.Answered.Kind == "alert" {
		return !vocab.Praise.In(s.Answered.Message)
	}
	invalid := func(v *facts.View) int {
		return len(v.Where(func(c facts.Control) bool { return c.Field != nil && c.Field.Invalid }))
	}
	return invalid(s.After) > invalid(s.Before) || slices.ContainsFunc(s.News, func(l facts.Line) bool { return l.Bad }) ||
		slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Zone == facts.Message && (l.Bad || vocab.Complaint.In(l.Text)) })
}

// followsSuccess reports whether the page has said the same after that request worked.
func (j *Judge) followsSuccess(failed *facts.Request, text string) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		return s.Wrote() && requestKey(s.Write()) == requestKey(failed) && slices.ContainsFunc(s.News, func(l facts.Line) bool { return l.Text == text && l.Zone == facts.Message })
	})
}

func isLabel(v *facts.View, text string) bool {
	return slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Name == text })
}

func isRenumbered(v *facts.View, text string) bool {
	return digits.MatchString(text) && slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return unnumbered(l.Text) == unnumbered(text) })
}
