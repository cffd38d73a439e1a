package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Complete is the bundle.Reviewer: it fills in a finished run's review and
// feedback candidates, and returns review.md.
func Complete(r *bundle.Run) string {
	sessions := Sessions(r)
	r.Review, r.Candidates, r.Gist = Of(r, sessions), Candidates(r, sessions), Gist(r, sessions)
	return Markdown(r, sessions)
}

// Of returns the review that follows from a run's sessions.
func Of(r *bundle.Run, sessions []Session) bundle.Review {
	review := bundle.Review{Schema: bundle.ReviewSchema, Verdict: Verdict(r, sessions), Summary: Summary(r, sessions), Gaps: Gaps(r, sessions)}
	missed := len(sessions) == 0 || slices.ContainsFunc(sessions, func(s Session) bool { return !s.ReachedGoal })
	review.Outcome = words.Goal(r.Mode, words.FaultOf(r.HarnessError), !missed && review.Verdict == labs.VerdictPass)
	if r.Mode == labs.ModeLive {
		review.Participants, review.Tasks = new(Tally(sessions)), Funnel(sessions)
		review.HarnessFailures = HarnessFailures(sessions)
	}
	return review
}

// Tally counts the sessions that have ended, skipped ones included.
func Tally(sessions []Session) (t bundle.Tally) {
	for _, s := range sessions {
		switch s.Status {
		case labs.StatusPassed:
			t.Completed++
		case labs.StatusAbandoned:
			t.Abandoned++
		case labs.StatusIncomplete, labs.StatusTimedOut:
			t.RanOut++
		case labs.StatusBlocked:
			t.Blocked++
		case labs.StatusFailed:
			t.HarnessFailed++
		default:
			continue
		}
		t.Total++
		if len(s.Friction) > 0 && s.Facts.Reason == labs.GoalSatisfied {
			t.ReportedFriction++
		}
	}
	return t
}

// Verdict returns the run gate.
func Verdict(r *bundle.Run, sessions []Session) labs.Verdict {
	some := func(statuses ...labs.Status) bool {
		return slices.ContainsFunc(sessions, func(s Session) bool { return slices.Contains(statuses, s.Status) })
	}
	switch {
	case r.Mode != labs.ModeLive || some(labs.StatusRunning):
		return labs.VerdictPlanned
	case r.HarnessError != "" || len(sessions) == 0:
		return labs.VerdictFail
	case Tally(sessions).Completed == len(sessions):
		if r.SharedWorld != nil && r.SharedWorld.Unproven() != "" || r.AdapterScore != nil && r.AdapterScore.Status == "fail" {
			return labs.VerdictFail
		}
		return labs.VerdictPass
	case r.SharedWorld != nil:
		lowered := slices.ContainsFunc(sessions, func(s Session) bool { return s.Lowered != "" })
		if r.SharedWorld.Mode != bundle.ModeSequential || lowered || some(labs.StatusFailed, labs.StatusBlocked) {
			return labs.VerdictFail
		}
	case len(sessions) == 1 && some(labs.StatusBlocked):
		return labs.VerdictBlocked
	}
	if some(labs.StatusTimedOut) {
		return labs.VerdictTimedOut
	}
	return labs.VerdictFail
}

// Funnel sums the tasks of the sessions that began. It is nil if there are none.
func Funnel(sessions []Session) *bundle.StudyFunnel {
	funnel := &bundle.StudyFunnel{}
	index := map[string]int{}
	for _, s := range sessions {
		if s.Stream.Actor == nil || s.Stream.Actor.TaskFunnel == nil {
			continue
		}
		funnel.Sessions++
		for _, task := range s.Stream.Actor.TaskFunnel.Tasks {
			if _, seen := index[task.ID]; !seen {
				index[task.ID] = len(funnel.Tasks)
				funnel.Tasks = append(funnel.Tasks, bundle.TaskCount{ID: task.ID, Observable: task.Observable})
			}
			count := &funnel.Tasks[index[task.ID]]
			count.Sessions++
			if task.HeldAtStart {
				count.HeldAtStart++
			}
			if task.Completed {
				count.Completed++
			} else if task.Observable && !task.Measured() {
				count.Unmeasured++
			}
		}
	}
	if len(funnel.Tasks) == 0 {
		return nil
	}
	return funnel
}

// Label gives the completions over their denominator, and what they rest on.
func Label(r *bundle.Run, sessions []Session) string {
	bases := map[words.Basis]int{}
	for _, s := range sessions {
		if s.Status == labs.StatusPassed {
			bases[s.basis(r)]++
		}
	}
	return words.Completions(bases, len(sessions))
}

func (s Session) basis(r *bundle.Run) words.Basis {
	p := labs.ParticipantResult{Mode: r.RunMode(), Actor: s.actor(), Status: s.Status, Source: s.Source, StopWhen: s.Facts.StopWhen, Tasks: s.Facts.Tasks}
	if trace := s.Stream.Actor; trace != nil {
		addSignals(&p, trace.Signals)
	}
	return words.BasisOf(p)
}

// Summary is the Label, followed by what became of the others.
func Summary(r *bundle.Run, sessions []Session) string {
	if r.Mode == labs.ModeDryRun {
		return fmt.Sprintf("dry run: %d planned, none started", len(sessions))
	}
	counts := map[string]int{words.ReportedFriction: Tally(sessions).ReportedFriction}
	for _, s := range sessions {
		skipped := s.Status == labs.StatusBlocked && s.Stream.Actor == nil
		t := cmp.Or(s.Stream.Actor, &bundle.Trace{})
		coverage := cmp.Or(t.Signals, &bundle.Signals{}).Coverage
		counts[words.Counted(labs.ParticipantResult{Status: s.Status, Reason: s.Facts.Reason, Cause: t.StopCause, Detail: t.Reason, Skipped: skipped, Coverage: coverage})]++
		if s.Status == labs.StatusPassed && !s.ReachedGoal {
			counts[words.MissedCriterion]++
		}
	}
	parts := append([]string{Label(r, sessions)}, words.Counts(counts)...)
	if r.Replay {
		parts[0] = "replay: " + parts[0]
	}
	if r.Rerun != nil {
		parts[0] = "rerun: " + parts[0]
	}
	return strings.Join(parts, ", ")
}

// Gaps lists what the run does not show.
func Gaps(r *bundle.Run, sessions []Session) []string {
	gaps := []string{}
	add := func(applies bool, text string) {
		if applies {
			gaps = append(gaps, text)
		}
	}
	if words.RunStopped(&labs.Result{Fault: r.HarnessError}) || words.AppFault(r.HarnessError) {
		gaps = append(gaps, words.Capital(r.HarnessError))
	} else {
		add(r.HarnessError != "", "The harness failed: "+r.HarnessError)
	}
	if r.Mode == labs.ModeDryRun {
		return append(gaps, "A dry run checks the plan. It shows nothing about the subject.")
	}
	add(r.Replay, "A replay repeats recorded steps. It is not a fresh sample of how participants behave.")
	add(r.Healed, "Some steps came from a recording, so those sessions are not fresh samples.")
	if n := HarnessFailures(sessions); n > 0 {
		gaps = append(gaps, harnessGap(n))
	}
	if r.Rerun != nil {
		gaps = append(gaps, "These participants were chosen from run "+r.Rerun.SourceRunID+" for another try, so this is no fair sample of the lab.")
	}
	for _, s := range sessions {
		if gap := gapOf(s); gap != "" {
			gaps = append(gaps, s.ID+": "+gap)
		} else if s.basis(r) == words.CutShort {
			gaps = append(gaps, s.ID+": "+signals.Covered(*s.Stream.Actor.Signals.Coverage))
		}
	}
	if w := r.SharedWorld; w != nil && Tally(sessions).Completed == len(sessions) {
		add(w.Unproven() != "", "Every role completed, but "+w.Unproven()+".")
		add(!w.Checkpointed(), "No checkpoint read the shared world, so nothing shows that its state changed.")
	}
	add(slices.ContainsFunc(sessions, func(s Session) bool {
		return s.Status == labs.StatusPassed && s.Source != "" && s.speaks() && s.basis(r) != words.Explored && s.basis(r) != words.CutShort
	}),
		"A participant's report is only its word, and a matched condition shows only that condition. Neither proves the whole mission.")
	return gaps
}

func gapOf(s Session) string {
	t := s.Stream.Actor
	switch {
	case s.Status == labs.StatusPassed && t != nil && t.StopWhen != nil && !t.StopWhen.Held:
		if !s.speaks() {
			return "ran to its end, but its criterion never held: " + t.StopWhen.Description
		}
		return "said that it was done, but its hidden criterion never held: " + t.StopWhen.Description
	case s.Status == labs.StatusPassed:
		return ""
	}
	return cmp.Or(detailOf(s), string(s.Status))
}

// detailOf says in words why a session ended, or never began.
func detailOf(s Session) string {
	t := s.Stream.Actor
	switch {
	case s.Lowered == judge.Hollow:
		return "finished without acting, speaking or meeting a condition"
	case s.Lowered == judge.NothingShown:
		return "its hidden criteria held before its first action, so the session shows nothing; make them stricter"
	case s.Lowered == judge.NoOutcome:
		return "stopped acting and gave no outcome, even when asked for one"
	case s.Lowered == judge.SaidBlocked:
		return strings.TrimSuffix("said that it was blocked: "+s.Facts.Message, ": ")
	case t != nil && t.Reason != "":
		return t.Reason
	case s.Stream.Skipped != nil:
		return s.Stream.Skipped.Detail
	case s.Status == labs.StatusRunning:
		return "has not ended"
	case s.Stream.UI != nil:
		return s.Stream.UI.State
	}
	return ""
}
