package bundle

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/labs"
)

// Judge applies the run's own rules to a stream afresh.
func (r *Run) Judge(stream *Stream) judge.Answer {
	return judge.Session(cmp.Or(r.Rules, judge.First), stream.Facts())
}

// Facts returns what the stream shows of its session.
func (s *Stream) Facts() judge.Facts {
	f := judge.Facts{Status: s.Status}
	if f.Status == StatusComplete {
		f.Status = labs.StatusPassed
	} else if Pending(f.Status) {
		f.Status = labs.StatusRunning
	}
	f.StopWhen, f.Tasks = criteria(s)
	if t := s.Actor; t != nil {
		if f.Status == labs.StatusPassed {
			f.Status = t.Status
		}
		f.Reason, f.Declared, f.Source = t.CompletionReason, t.DeclaredOutcome, sourceOf(s)
		f.Engaged, f.Matched, f.Message = engaged(t), conditionMatched(t), lastMessage(t)
		f.Watched, f.Asked = s.Seat != nil && s.Seat.OnlyLooks || noticed(t, titleDwell), noticed(t, titleAsked)
	}
	return f
}

// criteria gives every declared criterion a result, also if its session never ended.
func criteria(stream *Stream) (stopWhen *labs.CriterionResult, tasks []labs.CriterionResult) {
	seat, t := cmp.Or(stream.Seat, &Seat{}), cmp.Or(stream.Actor, &Trace{})
	if t.StopWhen != nil {
		stopWhen = new(*t.StopWhen)
	} else if seat.StopWhen != "" {
		stopWhen = &labs.CriterionResult{Description: seat.StopWhen, Observable: true}
	}
	for _, task := range seat.Tasks {
		tasks = append(tasks, labs.CriterionResult{ID: task.ID, Description: task.Success, Observable: task.Success != ""})
	}
	for _, task := range cmp.Or(t.TaskFunnel, &TaskFunnel{}).Tasks {
		i := slices.IndexFunc(tasks, func(c labs.CriterionResult) bool { return c.ID == task.ID })
		if i < 0 {
			i, tasks = len(tasks), append(tasks, labs.CriterionResult{ID: task.ID, Observable: task.Observable})
		}
		tasks[i].Held, tasks[i].Measured, tasks[i].Turn = task.Completed, task.Measured(), *cmp.Or(task.Turn, new(int))
		tasks[i].HeldAtStart = task.HeldAtStart
	}
	return stopWhen, tasks
}

// engaged reports whether a participant acted or spoke.
func engaged(t *Trace) bool {
	return slices.ContainsFunc(t.Items, func(item Item) bool {
		return item.Kind == KindAction || item.Kind == KindMessage || item.Kind == KindCommand
	})
}

func noticed(t *Trace, title string) bool {
	return slices.ContainsFunc(t.Items, func(item Item) bool { return item.Kind == KindNotice && item.Title == title })
}

func conditionMatched(t *Trace) bool {
	for i := len(t.Items) - 1; i >= 0; i-- {
		if t.Items[i].StopWhenMatched() || t.Items[i].DwellStopped() {
			return true
		}
	}
	return false
}

// lastMessage returns the last word of a session that ended by itself or, of
// any other, the last thing it said.
func lastMessage(t *Trace) string {
	for i := len(t.Items) - 1; i >= 0; i-- {
		item := &t.Items[i]
		if item.Kind == KindMessage {
			return item.Text
		}
		// What was said on the way to a later turn's silent finish is no final word.
		if t.CompletionReason == labs.GoalSatisfied && item.Turn > 0 && item.Turn < t.Counts.Turns {
			break
		}
	}
	return ""
}

// sourceOf derives a completion's source.
func sourceOf(stream *Stream) labs.CompletionSource {
	t := stream.Actor
	inLoop := t.Lane == LaneLoop && t.Protocol == ProtocolLoop && t.CompletionReason == labs.GoalSatisfied
	isAgent := stream.Seat != nil && stream.Seat.Agent
	switch {
	case !isAgent && t.Lane != LaneLoop && t.Protocol != ProtocolLoop:
		return ""
	case t.Status != labs.StatusPassed:
		if stream.Status == labs.StatusPassed || stream.Status == StatusComplete {
			return labs.SourceUnavailable
		}
		return ""
	case !inLoop && !isAgent || len(t.Items) == 0 || slices.ContainsFunc(t.Items, malformed):
		return labs.SourceUnavailable
	case conditionMatched(t):
		return labs.ConditionMatched
	}
	return labs.ParticipantReported
}

func malformed(item Item) bool {
	return item.ID == "" || item.Kind == "" || item.Title == "" || item.Lifecycle != "started" && item.Lifecycle != "completed"
}
