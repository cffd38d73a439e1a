package review

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/labs"
)

// Result returns what came of a bundle, ours or humanish's, finished or not.
// The verdict is the recorded one; each session's status is the judge's.
func Result(b *bundle.Bundle, grade labs.Grade) *labs.Result {
	sessions := Sessions(b.Run)
	r := &labs.Result{
		LabID: b.LabID(), RunID: b.RunID, Dir: b.Dir, Observer: filepath.Join(b.Dir, filepath.FromSlash(bundle.ObserverPage)),
		Mode: b.RunMode(), Verdict: b.Review.Verdict, Grade: grade, Summary: Summary(b.Run, sessions),
		Cost: b.Cost.Cost(), Duration: b.Duration(), Warnings: slices.Clone(b.Warnings), Fault: b.HarnessError,
		Messages: messagesOf(b.Run, ""), Analysis: analysis.Of(b), Baseline: b.Baseline,
	}
	if b.Phase != bundle.Finished {
		r.Verdict, r.Summary = labs.VerdictPlanned, string(b.Phase)+": "+r.Summary
	} else if derived := Verdict(b.Run, sessions); derived != r.Verdict {
		r.Warnings = append(r.Warnings, "the bundle records the verdict "+string(r.Verdict)+", but its traces now read as "+string(derived))
	}
	if w := b.SharedWorld; w != nil {
		r.World = &labs.SharedWorldResult{Concurrent: w.Mode == bundle.ModeConcurrent, Checkpointed: w.Checkpointed(), Changed: w.Changed(), Limits: w.Limits}
	}
	resources := b.Resources
	if !b.Ours() {
		for _, hosted := range b.ProviderResources {
			resources = append(resources, hosted.Resource)
		}
	}
	for _, x := range resources {
		r.Resources = append(r.Resources, labs.Resource{Provider: x.Provider, ID: x.ID, Released: x.Status == bundle.ResourceReleased, Kept: x.Status == bundle.ResourceKept})
	}
	for _, s := range sessions {
		r.Participants = append(r.Participants, participant(b.Run, s))
	}
	mergeSignals(r)
	if spent := b.ModelCost().Estimate; spent.Micros() > 0 && !r.Cost.Estimate.Known() {
		r.Cost = labs.Cost{Estimate: spent} // a lower bound for a run without a total
	}
	return r
}

func participant(r *bundle.Run, s Session) labs.ParticipantResult {
	stream := s.Stream
	p := labs.ParticipantResult{
		ID: s.ID, Declared: s.ID, Mode: r.RunMode(), Actor: s.actor(), Status: s.Status, Detail: detailOf(s),
		StopWhen: s.Facts.StopWhen, Tasks: s.Facts.Tasks,
		Message: s.Facts.Message, Friction: s.Friction, Opinions: s.Opinions, Messages: messagesOf(r, stream.ID),
	}
	if s.Status == labs.StatusPassed {
		p.Source = s.Source
	}
	if seat := stream.Seat; seat != nil {
		p.Declared, p.Persona = seat.Declared, seat.Persona
	} else if sim := r.Simulation(stream.SimID); sim != nil {
		p.Persona = sim.PersonaID
	}
	if r.SharedWorld != nil {
		p.ChangedWorld, p.Overlapped = inWorld(r.SharedWorld, stream.ID)
	}
	if stream.Geometry != nil {
		p.Browser = stream.Geometry.Browser
	}
	if t := stream.Actor; t != nil {
		addSignals(&p, t.Signals)
		p.Reason, p.Cause, p.Outcome, p.Turns = t.CompletionReason, t.StopCause, t.DeclaredOutcome, t.Counts.Turns
		p.Cost, p.StartedAt, p.EndedAt = t.EstimatedCost.Cost(), t.StartedAt, t.CompletedAt
		p.Steps, p.Events = steps(t)
		if t.Effort != nil {
			p.Effort, p.TaskEffort = new(effort.Sum(t.Effort...)), effort.ByTask(t.Effort, p.Tasks)
		}
	} else if s.Status == labs.StatusBlocked {
		p.Skipped, p.Cost = true, labs.Cost{Estimate: labs.USD(0), Complete: true}
		if stream.Skipped != nil {
			p.Cause = stream.Skipped.Cause
		} else if r.SharedWorld != nil && r.SharedWorld.SkippedTail != nil {
			p.Cause = r.SharedWorld.SkippedTail.Cause
		}
	}
	return p
}

func steps(t *bundle.Trace) (steps []labs.Step, events []labs.PageEvent) {
	steps = slices.Grow(steps, max(0, min(t.Counts.Actions, len(t.Items)))) // the count is only what the file says
	for i := range t.Items {
		item := &t.Items[i]
		switch {
		case item.Kind == bundle.KindAction || item.Kind == bundle.KindCommand:
			// humanish's items have no turn, and its scripts mark a failure by status.
			step := labs.Step{Turn: cmp.Or(item.Turn, len(steps)+1), Action: item.Title, Failure: item.Failure, Blame: item.Blame, Replayed: item.Replayed}
			if item.Status == "blocked" || item.Status == "failed" {
				step.Failure = cmp.Or(step.Failure, item.Text, item.Status)
			}
			steps = append(steps, step)
		case item.Event != "":
			events = append(events, labs.PageEvent{Kind: item.Event, Text: item.Text, Step: item.Step})
		}
	}
	return steps, events
}

func inWorld(w *bundle.SharedWorld, streamID string) (changed *bool, overlapped []string) {
	i := slices.IndexFunc(w.Timeline, func(m bundle.Mark) bool { return m.StreamID == streamID })
	if i > 0 && i+1 < len(w.Timeline) && !w.Timeline[i-1].Unread && !w.Timeline[i+1].Unread {
		changed = new(w.Timeline[i+1].Changed())
	}
	if i := slices.IndexFunc(w.Windows, func(x bundle.Window) bool { return x.StreamID == streamID }); i >= 0 {
		for _, other := range w.Windows {
			if w.Windows[i].Overlaps(other) {
				overlapped = append(overlapped, other.RoleID)
			}
		}
	}
	return changed, overlapped
}

// messagesOf counts a stream's messages or, given no stream, the run's.
func messagesOf(r *bundle.Run, streamID string) *labs.MessageCounts {
	var sum labs.MessageCounts
	for _, c := range r.Comms {
		if c.StreamID == streamID {
			return &c.Counts
		}
		sum.Email, sum.SMS = sum.Email+c.Counts.Email, sum.SMS+c.Counts.SMS
	}
	if streamID != "" || len(r.Comms) == 0 {
		return nil
	}
	return &sum
}
