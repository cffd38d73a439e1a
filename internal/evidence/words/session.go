package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// Outcome names how a session ended and, for a completion, on whose word.
func Outcome(r labs.ParticipantResult) Label {
	detail := Capital(r.Detail)
	switch {
	case r.Status == labs.StatusPlanned:
		return Label{"Planned", Quiet, "A dry run starts nobody."}
	case r.Status == labs.StatusRunning:
		return Label{"Running", Quiet, "This session has not ended."}
	case r.Skipped:
		return Label{"Never started", Quiet, detail}
	case Stopped(r):
		return Label{"Stopped", Quiet, "The run was stopped before this session ended: " + strings.TrimPrefix(r.Detail, StoppedDetail) + "."}
	case failureOf(r) != "":
		return Label{"Not explored", Bad, Capital(failureOf(r))}
	case AppFault(r.Detail):
		return Label{"App crashed", Bad, detail}
	case r.Completed():
		return completionOf(r)
	case showedNothing(r):
		return Label{"Nothing shown", Bad, detail}
	case r.Status == labs.StatusAbandoned:
		return Label{"Gave up", Bad, detail}
	case r.Reason == labs.StepFailed:
		return Label{"Step failed", Bad, detail}
	case r.Status == labs.StatusIncomplete || r.Status == labs.StatusTimedOut:
		return Label{"Ran out", Warn, detail}
	case r.Status == labs.StatusFailed:
		return Label{Capital(cmp.Or(Of(r.Reason), "failed")), Bad, detail}
	}
	return Label{Capital(Of(r.Status)), Bad, detail}
}

// lowered reports whether the judge took away the pass with which a session ended.
func lowered(p labs.ParticipantResult) bool {
	return !p.Completed() && (p.Reason == labs.GoalSatisfied || p.Reason == labs.TurnCompleted)
}

func showedNothing(p labs.ParticipantResult) bool {
	return lowered(p) && p.Status == labs.StatusIncomplete
}

func completionOf(r labs.ParticipantResult) Label {
	switch {
	case !r.ReachedGoal():
		return Label{"False finish", Warn, "The session completed, but a hidden criterion never held."}
	case r.Source == labs.ConditionMatched && r.StopWhen != nil:
		return Label{"Goal confirmed", Good, "Its hidden criterion held: " + r.StopWhen.Description + "."}
	case r.Source == labs.ConditionMatched:
		return Label{"Goal confirmed", Good, "A hidden criterion held, which ended the session."}
	case BasisOf(r) == TasksMet:
		return Label{"Tasks met", Good, "The hidden criterion of every task held."}
	case BasisOf(r) == Replayed:
		return Label{"Replayed", Good, "Every recorded step still works."}
	case BasisOf(r) == CutShort:
		return Label{"Unfinished", Warn, Capital(signals.Unfinished(*r.Coverage)) + "."}
	case BasisOf(r) == RanToEnd:
		return Label{"Ran to the end", Good, "Every step worked. The lab has no criterion for the result."}
	case BasisOf(r) == Explored:
		return Label{"Explored", Good, "An explorer has no goal. What it found is in its signals."}
	case r.Source == labs.ParticipantReported:
		return Label{"Reported done", Good, "The session ended on the participant's own word."}
	case r.Source == labs.SourceUnavailable:
		return Label{"Source unavailable", Warn, "The bundle records a completion, but not what it rests on."}
	}
	return Label{"Completed", Good, Capital(r.Detail)}
}

// Ending says how a session ended, to follow the participant's name.
func Ending(p labs.ParticipantResult) string {
	switch {
	case p.Status == labs.StatusPlanned:
		return "only planned"
	case p.Skipped:
		return "never started" + codes(p, string(p.Cause))
	case Stopped(p):
		return "was stopped after " + Count(p.Turns, "turn") + codes(p, string(p.Cause))
	case p.Status == labs.StatusRunning:
		return "had not ended after " + Count(p.Turns, "turn")
	case failureOf(p) != "":
		return signals.Covered(*p.Coverage)
	case AppFault(p.Detail):
		return "lost the app after " + Count(len(p.Steps), "step")
	case Free(p) && freeEnding(p) != "":
		return freeEnding(p)
	}
	text := Of(p.Status)
	switch {
	case p.Completed() && p.Source == labs.ConditionMatched:
		text = "completed, by a hidden criterion,"
	case showedNothing(p):
		return "showed nothing in " + Count(p.Turns, "turn")
	case lowered(p):
		return text + " after " + Count(p.Turns, "turn")
	case p.Completed() && BasisOf(p) == TasksMet:
		text = "completed, with every hidden task met,"
	case p.Completed() && BasisOf(p) == Replayed:
		text = "completed every recorded step"
	case p.Completed() && BasisOf(p) == CutShort:
		return "is unfinished after " + Count(p.Turns, "turn") + ": " + signals.Unfinished(*p.Coverage)
	case p.Completed() && BasisOf(p) == Explored:
		return "finished exploring after " + Count(p.Turns, "turn")
	case p.Completed() && p.Source == labs.ParticipantReported:
		text = "completed, on its own word,"
	case p.Completed():
		text = "completed"
	}
	return text + " after " + Count(p.Turns, "turn") + codes(p, string(p.Reason), string(p.Cause))
}

func codes(p labs.ParticipantResult, list ...string) string {
	list = slices.DeleteFunc(list, func(code string) bool { return code == "" || Free(p) && code == string(labs.GoalSatisfied) })
	if len(list) == 0 {
		return ""
	} else if Free(p) {
		return " (" + Of(strings.Join(list, ", ")) + ")"
	}
	return " (" + strings.Join(list, ", ") + ")"
}

// SaidDone is the detail of a session that completed on its own word.
const SaidDone = "the participant said that it was done"

// These are counted beside the endings, among those who completed; see Counts.
const (
	MissedCriterion  = "of them missed a hidden criterion"
	ReportedFriction = "reported friction"
)

// Counted returns the words under which a summary counts a session, or "" for one that completed.
func Counted(p labs.ParticipantResult) string {
	switch {
	case p.Completed():
		return ""
	case p.Skipped:
		return "never started"
	case Stopped(p):
		return "stopped"
	case failureOf(p) != "":
		return "did not explore the app"
	case showedNothing(p):
		return "showed nothing"
	case p.Status == labs.StatusAbandoned:
		return "gave up"
	case p.Status == labs.StatusIncomplete || p.Status == labs.StatusTimedOut:
		return "ran out"
	case p.Status == labs.StatusBlocked:
		return "blocked"
	case p.Status != labs.StatusFailed:
		return "unfinished"
	case p.Reason == labs.StepFailed:
		return "failed a step"
	case AppFault(p.Detail):
		return "lost the app"
	}
	return "lost to an error"
}

// Counts puts the numbers of sessions, by what Counted calls them, in a fixed order.
func Counts(counts map[string]int) (parts []string) {
	for _, name := range []string{MissedCriterion, "did not explore the app", "gave up", "ran out", "blocked", "showed nothing", "stopped", "never started", "failed a step", "lost the app", "lost to an error", "unfinished", ReportedFriction} {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	return parts
}
