package rules

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// stuck finds a page from which a person cannot go on.
func stuck(j *Judge, s *Step) {
	if s.RanAway() && !s.After.Foreign && (s.prev == nil || !s.prev.RanAway()) {
		j.reportRunaway(s)
	}
	if s.Control == nil || s.After.Foreign || s.Opened != nil || s.RanAway() {
		return
	}
	underWay := s.After.Pending() || slices.ContainsFunc(s.Requests, func(q *facts.Request) bool { return !q.Done || q.Blocked })
	var f *Finding
	switch {
	case s.Obstacle == facts.Disabled:
		j.checkButtonReturns(s)
	case s.Obstacle != "" || underWay:
	case s.After.Frozen() && !s.Before.Frozen() && s.After.Dialog == "" && !slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Zone == facts.Panel }):
		f = j.report(labs.SignalStuck, j.causeOf(s), s, s.After, "after %s the page takes no more clicks: something unseen covers all its controls", s.did())
		f.unless = func() bool { return !s.settled().After.Frozen() }
	case j.ignoresCorrection(s):
		f = j.report(labs.SignalStuck, j.causeOf(s), s, s.Before, "after the form was refused, %s does nothing although the form has been corrected", s.did())
		j.compares(j.about(f, s.Before, s.Control), j.sent[len(j.sent)-2].first, "the form sent", "nothing")
		return
	case j.endsBare(s):
		shows := "is blank"
		if len(s.After.Lines) > 0 {
			shows = "has only the raw answer " + j.quote(head(s.After.Lines[0].Text))
		}
		f = j.report(labs.SignalStuck, j.causeOf(s), s, s.Before, "%s sends %s, and leads to a page that %s", s.did(), s.Write().String(), shows)
		f.unless = func() bool { return s.settled().After.Looks != s.After.Looks }
	case isBusy(s) && j.opts.Explores && !hasReasonToSpin(s):
		sign := "that it is busy"
		if i := slices.IndexFunc(s.News, saysBusy); i >= 0 {
			sign = j.quote(s.News[i].Text)
		}
		f = j.report(labs.SignalStuck, j.busyCause(s), s, s.After, "after %s the page shows %s for good: no request or timer is left that could end that", s.did(), sign)
		f.unless = func() bool { return s.settled() != s && s.settled().After.Looks != s.After.Looks || isState(s) }
	}
	if f != nil {
		from := s
		if s.Sent != nil {
			from = s.Sent.first
		}
		j.compares(j.about(f, s.Before, s.Control), from, "a page that can be used", "a page that waits for ever")
		f.Requests, f.Early = s.Requests, isEarly(s)
	}
}

// ignoresCorrection reports whether a form that was refused for a blank has been filled as it has been taken before, and its button has no effect at all.
func (j *Judge) ignoresCorrection(s *Step) bool {
	sent := s.Sent
	if sent == nil || sent.Outcome != Unanswered || len(j.sent) < 2 || s.Changed() || s.Noticed || s.Redrawn || len(s.Requests)+len(s.Exceptions)+len(s.Said) > 0 || s.Answered != nil || oddityOf(sent) != "" {
		return false
	}
	isBlank := func(e Entry) bool { return e.IsText() && strings.TrimSpace(e.Field.Value) == "" }
	refused := j.sent[len(j.sent)-2]
	return refused.Outcome == Refused && refused.isFormOf(sent) && refused.Step.After.Document == s.Before.Document && refused.Step.Control.Place == s.Control.Place && slices.ContainsFunc(refused.Entries, isBlank) &&
		!slices.ContainsFunc(sent.Entries, func(e Entry) bool { return isBlank(e) && !j.wasAcceptedEmpty(e) || e.Field.Unfit }) &&
		(j.opts.Confirms || slices.ContainsFunc(j.sent, func(o *Submission) bool {
			return o.Outcome == Accepted && o.Step.Kept() && j.causeOf(o.Step) == j.causeOf(s)
		}))
}

// endsBare reports whether a button that saves, adds or deletes has loaded a page that is empty, or is JSON.
func (j *Judge) endsBare(s *Step) bool {
	v, q := s.After, s.PageRequest()
	if !s.Wrote() || !s.Loaded() || q == nil || q.Status != http.StatusOK || v.Popup || len(s.Exceptions) > 0 || j.scriptless || len(s.Requests) > 2 {
		return false
	}
	raw := q.MediaType == "application/json" || q.MediaType == "text/html" && len(v.Controls) == 0 && (len(v.Lines) == 0 || len(v.Lines) == 1 && isJSON(v.Lines[0].Text))
	name := s.Control.Name
	return raw && (vocab.Save.In(name) || vocab.Create.Begins(name) || Deletes(*s.Control))
}

func isJSON(text string) bool { return strings.IndexAny(text, "[{") == 0 && json.Valid([]byte(text)) }

// RanAway reports whether the page had to be stopped.
func (s *Step) RanAway() bool { return s.Froze > 0 || s.Circled }

// reportRunaway blames the last action, which may have set the script off by a timer.
func (j *Judge) reportRunaway(s *Step) {
	by, how := cmp.Or(s.acted(), s), "the page loads again and again, until it is stopped"
	if s.Froze > 0 {
		how = "a script keeps the page from responding, until it is stopped after " + s.Froze.String()
	}
	f := j.report(labs.SignalStuck, "runaway "+j.causeOf(by), s, by.Before, "after %s %s", by.did(), how)
	if j.about(f, by.Before, by.Control).From = by.Step; by.Sent != nil {
		f.From = by.Sent.first.Step
	}
}

// busyCause is the same for whatever leaves one view with the same words of waiting, or with a sign of it in place of a list.
func (j *Judge) busyCause(s *Step) string {
	if i := slices.IndexFunc(s.News, saysBusy); i >= 0 {
		return j.ViewOf(s.After) + s.News[i].Where + s.News[i].Text
	}
	if view := j.ViewOf(s.After); len(MainList(s.After).Rows) == 0 && slices.ContainsFunc(j.steps, func(o *Step) bool { return len(MainList(o.After).Rows) > 0 && j.ViewOf(o.After) == view }) {
		return view
	}
	if s.Control.Row > 0 { // one list may serve several views
		return s.Control.Place + j.KeyOf(s.Before, *s.Control)
	}
	return j.causeOf(s)
}

func saysBusy(l facts.Line) bool {
	trails := elision.MatchString(l.Text) || vocab.Busy.Is(l.Text)
	return len(l.Text) < 40 && trails && vocab.Busy.Begins(l.Text) && l.List == 0
}

// isState reports whether a word of waiting is a value, as "Processing" is for an order: it stands under a caption
// among others, the control that set it names it, or a fresh page has it too.
func isState(s *Step) bool {
	i, later := slices.IndexFunc(s.News, saysBusy), s.settled().next
	if i < 0 || s.After.Spinners > s.Before.Spinners || elision.MatchString(s.News[i].Text) {
		return false
	}
	word := s.News[i]
	if !s.Kept() && s.Control.Field == nil { // it has only been opened
		return i > 0 && len(s.News) > 3 && s.News[i-1].Heading == 0 && isCaption(s.News[i-1], word, s.After)
	}
	chosen := s.Sent != nil && slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool { return letters(e.Field.Value) == letters(word.Text) })
	lasts := s.Loaded() || later != nil && later.reloads() && hasLine(later.After, word.Text, word.Where)
	return chosen || lasts || strings.Contains(letters(s.Control.Name+s.Action.Value), letters(word.Text))
}

// isBusy reports whether a step has put up a sign that the page is at work.
func isBusy(s *Step) bool {
	first := s.prev == nil
	return s.After.Spinners > s.Before.Spinners || slices.ContainsFunc(s.News, saysBusy) || first && (s.After.Spinners > 0 || slices.ContainsFunc(s.After.Lines, saysBusy))
}

// hasReasonToSpin reports whether a failure that is a signal by itself explains the sign, a poll may
// still end it, or it came with a whole view, where it may be the status of a job.
func hasReasonToSpin(s *Step) bool {
	told := s.Sent != nil && isAlarmed(s) && !slices.ContainsFunc(s.Requests, isServerError)
	return slices.ContainsFunc(s.Requests, (*facts.Request).Failed) && !told || len(s.Exceptions) > 0 || s.After.Live && s.Write() != nil || len(s.News) > 6
}

// checkButtonReturns looks for a button that a refusal has disabled, and that correcting the form does not bring back.
func (j *Judge) checkButtonReturns(s *Step) {
	if len(j.sent) == 0 || s.Control.Form == 0 {
		return
	}
	last := j.sent[len(j.sent)-1]
	if last.Step.Control.Place != s.Control.Place || last.Step.After.Document != s.Before.Document || s.After.Pending() {
		return
	}
	if last.Outcome != Refused {
		j.checkSendsAgain(last, s)
		return
	}
	corrected := false
	for _, e := range last.Entries {
		now, ok := Twin(s.Before, e.Control)
		if !ok || now.Field.Unfit || now.IsText() && now.Field.Value == "" && !j.wasAcceptedEmpty(e) {
			return
		}
		corrected = corrected || now.Field.Value != e.Field.Value
	}
	if corrected && slices.ContainsFunc(j.sent, func(o *Submission) bool { return o.Outcome == Accepted && o.Step.Control.Place == s.Control.Place }) {
		f := j.report(labs.SignalStuck, j.causeOf(s), s, s.Before, "after the form was refused, %s stays disabled although the form has been corrected", s.did())
		j.compares(j.about(f, s.Before, s.Control), last.first, "an enabled button", "a disabled button")
	}
}

// checkSendsAgain looks for a button that has sent its form, and stays disabled when all is filled with plain new values.
func (j *Judge) checkSendsAgain(last *Submission, s *Step) {
	next := &Submission{first: s}
	for _, e := range last.Entries {
		now, ok := Twin(s.Before, e.Control)
		if !ok || now.Field.Unfit || now.Field.Invalid || now.Field.Value == "" && (e.Field.Value != "" || now.IsText()) || e.isFreeText() && now.Field.Value == e.Field.Value {
			return
		}
		next.Entries = append(next.Entries, Entry{Control: now, Edited: true})
	}
	if last.Outcome == Accepted && last.Step.Wrote() && len(last.Tags()) > 0 && oddityOf(next) == "" {
		f := j.report(labs.SignalStuck, j.causeOf(s), s, s.Before, "once the form has been sent, %s stays disabled although the form is filled anew", s.did())
		j.compares(j.about(f, s.Before, s.Control), last.first, "an enabled button", "a disabled button")
	}
}

func (j *Judge) wasAcceptedEmpty(field Entry) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Outcome == Accepted && slices.ContainsFunc(o.Entries, func(e Entry) bool { return fieldID(e.Control) == fieldID(field.Control) && e.Field.Value == "" })
	})
}
