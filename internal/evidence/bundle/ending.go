package bundle

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/labs"
)

// Ending is how a session ended.
type Ending struct {
	Reason labs.CompletionReason
	Cause  labs.StopCause
	// Detail says why in words.
	Detail  string
	Outcome labs.Outcome

	// StopWhen and Tasks need Measured, Held, Turn and a task's ID. A criterion
	// of the seat that has no result here counts as never measured.
	StopWhen *labs.CriterionResult
	Tasks    []labs.CriterionResult

	IdleTurns, NoProgressTurns int
	// Account is the meter's. The zero value is that of a session that made no request.
	Account budget.Account
	// Debrief is nil if no closing request was due. Its summary becomes the last message.
	Debrief *Debrief
}

// End ends the session, and begins it first if nothing else did.
func (s *Session) End(e Ending) {
	w := s.w
	detail := cmp.Or(w.text(e.Detail), strings.ReplaceAll(string(e.Reason), "_", " "))
	account, debrief := w.redactAccount(e.Account), w.redactDebrief(e.Debrief)
	s.open(func(t *Trace) {
		stream := s.stream()
		t.Status, t.CompletionReason, t.StopCause, t.Reason, t.DeclaredOutcome = StatusOf(e.Reason), e.Reason, e.Cause, detail, e.Outcome
		t.Counts.IdleTurns, t.Counts.NoProgressTurns = e.IdleTurns, e.NoProgressTurns
		s.settleStopWhen(t, e.StopWhen)
		t.TaskFunnel = funnelOf(stream.Seat.Tasks, e.Tasks)
		if t.Debrief = debrief; debrief != nil && debrief.Status != "skipped" {
			t.Counts.DebriefCalls = 1
			if debrief.Report != nil {
				debrief.MessageID = s.add(t, Item{Kind: KindMessage, Title: "closing report", Text: debrief.Report.Summary})
			}
		}
		t.Account, t.IDs.Model = &account, cmp.Or(account.Model, t.IDs.Model)
		t.TokenUsage, t.EstimatedCost = Price(account, t.StartedAt)
		t.UsageIncomplete = t.EstimatedCost.Reason == budget.ReasonInteractionUnreported
		t.AffordanceUse = AffordancesOf(t.Items)

		s.ended = w.clock()
		t.CompletedAt = s.ended.Truncate(time.Millisecond)
		t.DurationMs = float64(t.CompletedAt.Sub(t.StartedAt).Milliseconds())
		stream.UI.ActorStatus = t.Status
		w.run.setStatus(s.index, t.Status, detail, t.CompletedAt)
		stream.Answer = new(w.run.Judge(stream))
		level := Warn
		if t.Status == labs.StatusPassed {
			level = Info
		}
		w.event(level, "session."+string(e.Reason), string(t.Status)+": "+detail, stream)
		s.journalState()
	})
}

// Answer returns the judge's answer, or the zero value until the session has ended.
func (s *Session) Answer() judge.Answer {
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	return *cmp.Or(s.stream().Answer, &judge.Answer{})
}

// settleStopWhen keeps the criterion's result and its notice in agreement.
func (s *Session) settleStopWhen(t *Trace, given *labs.CriterionResult) {
	description := s.stream().Seat.StopWhen
	if description == "" {
		return
	}
	result := *cmp.Or(given, &labs.CriterionResult{})
	if i := slices.IndexFunc(t.Items, func(item Item) bool { return item.StopWhenMatched() }); i >= 0 {
		result.Held, result.Turn = true, t.Items[i].Turn
	} else if result.Held {
		s.add(t, matchedNotice(description))
	}
	t.StopWhen = &labs.CriterionResult{Description: description, Observable: true, Measured: result.Measured || result.Held, Held: result.Held, Turn: result.Turn}
	t.StopWhen.HeldAtStart = result.HeldAtStart
}

func funnelOf(declared []Task, results []labs.CriterionResult) *TaskFunnel {
	if len(declared) == 0 {
		return nil
	}
	tasks := make([]TaskResult, len(declared))
	for i, task := range declared {
		var result labs.CriterionResult
		if j := slices.IndexFunc(results, func(r labs.CriterionResult) bool { return r.ID == task.ID }); j >= 0 {
			result = results[j]
		}
		tasks[i] = TaskResult{ID: task.ID, Observable: task.Success != ""}
		switch {
		case !tasks[i].Observable:
		case result.Held:
			tasks[i].Completed, tasks[i].Turn, tasks[i].HeldAtStart = true, &result.Turn, result.HeldAtStart
		default:
			tasks[i].InputsObserved = &result.Measured
		}
	}
	return FunnelOf(tasks)
}

// redactAccount covers the names of models, which a provider chooses.
func (w *Writer) redactAccount(a budget.Account) budget.Account {
	a.Model, a.Prices = w.text(a.Model), slices.Clone(a.Prices)
	for i := range a.Prices {
		a.Prices[i].Model = w.text(a.Prices[i].Model)
	}
	return a
}

func (w *Writer) redactDebrief(given *Debrief) *Debrief {
	if given == nil {
		return nil
	}
	d := *given
	d.Reason = w.text(d.Reason)
	if d.Report != nil {
		d.Report = &ClosingReport{w.text(d.Report.Summary), w.texts(d.Report.Friction), slices.Clone(d.Report.Opinions)}
		for i, o := range d.Report.Opinions {
			d.Report.Opinions[i].Task, d.Report.Opinions[i].Expected = w.text(o.Task), w.text(o.Expected)
		}
	}
	return &d
}

// Skip records that the session never began. It counts as blocked.
func (s *Session) Skip(cause labs.StopCause, detail string) {
	detail = cmp.Or(s.w.text(detail), "skipped: "+string(cause))
	s.w.change(func() {
		if stream := s.stream(); stream.Status == StatusQueued {
			stream.Skipped = &Skip{cause, detail}
			s.w.run.setStatus(s.index, labs.StatusBlocked, detail, s.w.now())
			stream.Answer = new(s.w.run.Judge(stream))
			s.w.event(Warn, "session.blocked", detail, stream)
			s.journalState()
		}
	})
}

// abandon ends a session that its run left open. What it spent is then unknown.
func (s *Session) abandon() {
	s.Skip(labs.CauseHarnessError, "The run ended before this session began.")
	s.End(Ending{
		Reason: labs.HarnessError, Cause: labs.CauseHarnessAborted, Detail: "The run ended before this session did.",
		Account: budget.Account{Requests: []budget.Request{{Unknown: true}}},
	})
}

// writeTrace gives the frames their digests, and the trace a file of its own.
func (s *Session) writeTrace() {
	stream := s.stream()
	if stream.Actor == nil {
		return
	}
	name := "actor.json"
	if len(s.w.sessions) > 1 {
		name = "actors/" + stream.ID + ".json"
	}
	stream.Artifacts = append(stream.Artifacts, Artifact{"actor trace", name, "trace"})
	titles := map[*FrameRef]string{}
	for _, item := range stream.Actor.Items {
		if ref := item.Frame; ref != nil {
			stream.Embed.Kind, stream.Embed.URL, stream.UI.ScreenshotURL = "screenshot", ref.Path, ref.Path
			titles[ref] = item.Title
		}
	}
	listed := map[string]bool{}
	for _, ref := range stream.Actor.Frames() {
		ref.SHA256 = s.w.disk.digest(ref.Path)
		if !listed[ref.Path] {
			listed[ref.Path] = true
			stream.Artifacts = append(stream.Artifacts, Artifact{cmp.Or(titles[ref], "signal"), ref.Path, "screenshot"})
		}
	}
	s.w.disk.create(name, s.w.disk.encode(stream.Actor))
}
