package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// Verdict names what came of a run. It never gives a plain pass for one that a hidden criterion contradicts.
func Verdict(r *labs.Result, phase bundle.Phase, world *bundle.SharedWorld) Label {
	unconfirmed, incomplete, reported := 0, 0, 0
	for _, p := range r.Participants {
		if !p.Completed() {
			incomplete++
		}
		if !p.ReachedGoal() {
			unconfirmed++
		} else if BasisOf(p) == OwnWord {
			reported++
		}
	}
	failing, unfinished, unexplored := signals.Failing(r), Unfinished(r), Unexplored(r)
	switch {
	case phase == bundle.Running:
		return Label{"Running", Quiet, "There is no verdict until every session has ended."}
	case phase == bundle.Interrupted:
		return Label{"Interrupted", Bad, "The run stopped before it could end."}
	case r.Mode == labs.ModeDryRun:
		return Label{"Planned", Quiet, "A dry run checks the plan and starts nothing."}
	case r.Verdict == labs.VerdictPass && r.Grade == labs.Blocked:
		return Label{"Unverified", Bad, "The bundle records a pass, but failed verification."}
	case len(unexplored) > 0:
		return Label{"Not explored", Bad, strings.Join(sentences(unexplored), " ")}
	case r.Verdict == labs.VerdictPass && incomplete > 0:
		return Label{"Pass, contradicted", Bad, fmt.Sprintf("The bundle records a pass, but by their traces %d of %d did not complete.", incomplete, len(r.Participants))}
	case r.Verdict == labs.VerdictPass && unconfirmed > 0:
		return Label{"Pass, unconfirmed", Warn, fmt.Sprintf("%d of %d finished with a hidden criterion unmet.", unconfirmed, len(r.Participants))}
	case r.Verdict == labs.VerdictPass && len(failing) > 0:
		note := "The run met " + Count(len(failing), "signal") + " that the lab does not accept."
		return Label{"Defects found", Bad, strings.Join(append([]string{note}, sentences(unfinished)...), " ")}
	case r.Verdict == labs.VerdictPass && len(unfinished) > 0:
		return Label{"Unfinished", Warn, strings.Join(sentences(unfinished), " ")}
	case r.Verdict == labs.VerdictPass && r.Mode == labs.ModeReplay:
		return Label{"Pass", Good, "Every recorded journey still works."}
	case r.Verdict == labs.VerdictPass && reported > 0:
		return Label{"Pass", Good, fmt.Sprintf("Every session completed, %d on the participant's own word.", reported)}
	case r.Verdict == labs.VerdictPass:
		return Label{"Pass", Good, "Every session completed."}
	case RunStopped(r):
		return stoppedVerdict(r)
	case AppFault(r.Fault):
		first, _, _ := strings.Cut(r.Fault, "\n")
		return Label{"App failed", Bad, Capital(first)}
	case r.Fault != "":
		return Label{"Fail", Bad, "The harness failed, so this says little about the subject."}
	case world != nil && unconfirmed == 0:
		return Label{"Fail", Bad, Capital(world.Unproven())}
	}
	return Label{Capital(Of(r.Verdict)), Bad, fmt.Sprintf("%d of %d did not reach the goal.", unconfirmed, len(r.Participants))}
}

// Goal is the one word for a run that a program should read. Unlike the
// verdict, it is "goal_reached" only if every hidden criterion held too.
// fault is what [FaultOf] returns.
func Goal(mode labs.Mode, fault string, reached bool) string {
	switch {
	case fault != "":
		return fault
	case mode == labs.ModeDryRun:
		return "dry_run"
	case reached:
		return "goal_reached"
	}
	return "goal_not_reached"
}

// Basis is what a completion rests on: its source, unless more was shown than that says.
type Basis string

// The bases, beside the other sources.
const (
	OwnWord        = Basis(labs.ParticipantReported)
	Matched        = Basis(labs.ConditionMatched)
	TasksMet Basis = "tasks_met"
	Replayed Basis = "replayed"
	Explored Basis = "explored"
	// RanToEnd is that of a script or a rule, which has no word to give.
	RanToEnd Basis = "ran_to_end"
	// CutShort is that of an explorer which a limit stopped with more to try.
	CutShort Basis = "cut_short"
)

// BasisOf returns the basis of a session that completed.
func BasisOf(p labs.ParticipantResult) Basis {
	switch {
	case p.Source != labs.ParticipantReported || !p.ReachedGoal():
	case slices.ContainsFunc(p.Tasks, func(t labs.CriterionResult) bool { return t.Held }):
		return TasksMet
	case p.Mode == labs.ModeReplay:
		return Replayed
	case p.Coverage != nil && !p.Coverage.Complete:
		return CutShort
	case p.Coverage != nil:
		return Explored
	case p.Actor == script || p.Actor == rule:
		return RanToEnd
	}
	return Basis(p.Source)
}

// Completions gives the completions, counted by basis, over all sessions, and what they rest on.
func Completions(bases map[Basis]int, sessions int) string {
	passed := 0
	for _, n := range bases {
		passed += n
	}
	text := "recorded completions"
	switch passed {
	case 0:
	case bases[""]:
		text = "reached the goal"
	case bases[OwnWord]:
		text = "reported reaching the goal"
	case bases[Matched]:
		text = "met a recorded completion condition"
	case bases[TasksMet]:
		text = "met every hidden task"
	case bases[Replayed]:
		text = "took every recorded step"
	case bases[RanToEnd]:
		text = "ran to the end"
	case bases[Explored]:
		text = "finished exploring"
	case bases[Explored] + bases[CutShort]:
		text = fmt.Sprintf("explored, %d unfinished", bases[CutShort])
	case bases[Basis(labs.SourceUnavailable)]:
		text += " (source unavailable)"
	default:
		text += " (" + mixed(bases, passed) + ")"
	}
	return fmt.Sprintf("%d/%d %s", passed, sessions, text)
}

// mixed counts completions that rest on different things.
func mixed(bases map[Basis]int, passed int) string {
	var parts []string
	add := func(basis Basis, text string) {
		if n := bases[basis]; n > 0 {
			parts, passed = append(parts, fmt.Sprintf("%d %s", n, text)), passed-n
		}
	}
	add(OwnWord, "participant-reported")
	add(Matched, "condition-matched")
	add(TasksMet, "with every hidden task met")
	add(RanToEnd, "ran to the end")
	if n := bases[CutShort]; n > 0 {
		parts, passed = append(parts, Count(n, "unfinished explorer")), passed-n
	}
	if passed > 0 {
		parts = append(parts, fmt.Sprintf("%d other", passed))
	}
	return strings.Join(parts, ", ")
}
