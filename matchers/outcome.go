package matchers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// ReachGoal holds when every participant completed, and every hidden criterion
// that it was given held. A participant's own word is enough only where the
// lab has no such criterion.
func ReachGoal() types.GomegaMatcher {
	return everyone("ReachGoal", "reach the goal", func(p labs.ParticipantResult) (bool, error) {
		return p.ReachedGoal(), nil
	})
}

// CompleteBy holds when every participant completed with that source:
// labs.ConditionMatched or labs.ParticipantReported.
func CompleteBy(source labs.CompletionSource) types.GomegaMatcher {
	claim := "complete by a hidden criterion"
	if source == labs.ParticipantReported {
		claim = "complete on a participant's own word"
	}
	m := everyone("CompleteBy", claim, func(p labs.ParticipantResult) (bool, error) {
		if p.Completed() && p.Source != labs.ConditionMatched && p.Source != labs.ParticipantReported {
			return false, fmt.Errorf("the bundle does not say on what evidence %s completed", explain.Line(p.ID))
		}
		return p.Completed() && p.Source == source, nil
	})
	m.misuse = known("a completion source", source, labs.ConditionMatched, labs.ParticipantReported)
	return m
}

// EndWith holds when every participant's session ended for that reason, or for
// one of the others.
func EndWith(reason labs.CompletionReason, others ...labs.CompletionReason) types.GomegaMatcher {
	reasons := append([]labs.CompletionReason{reason}, others...)
	var names []string
	var misuse error
	for _, r := range reasons {
		names = append(names, string(r))
		misuse = errors.Join(misuse, known("a completion reason", r,
			labs.GoalSatisfied, labs.GaveUp, labs.StepFailed, labs.BlockedApproval, labs.TimedOut,
			labs.BudgetReached, labs.TurnCompleted, labs.ActorError, labs.HarnessError))
	}
	m := everyone("EndWith", "end with "+strings.Join(names, " or "), func(p labs.ParticipantResult) (bool, error) {
		return slices.Contains(reasons, p.Reason), nil
	})
	m.misuse = misuse
	return m
}

// CompleteTask holds when every participant met that task's hidden criterion.
// A task that has none, or whose criterion reads something that was never
// observed, is an error. For one participant it holds as soon as the task is
// met, even while the session goes on.
func CompleteTask(id string) types.GomegaMatcher {
	return &matcher{name: "CompleteTask", claim: fmt.Sprintf("complete task %q", id), takes: takesParticipant, judge: func(e evidence) (finding, error) {
		if err := knowsTask(e.sessions, id); err != nil {
			return finding{}, err
		}
		return judgeEach(e, func(p labs.ParticipantResult) (bool, error) { return metTask(p, id) })
	}}
}

func knowsTask(sessions []labs.ParticipantResult, id string) error {
	var ids []string
	for _, p := range sessions {
		for _, task := range p.Tasks {
			switch {
			case task.ID == id && !task.Observable:
				return fmt.Errorf("task %q has no hidden criterion; give it one in Task.Success", id)
			case task.ID == id:
				return nil
			case !slices.Contains(ids, task.ID):
				ids = append(ids, task.ID)
			}
		}
	}
	if len(ids) == 0 {
		return fmt.Errorf("there is no task %q; the evidence holds no tasks", id)
	}
	return fmt.Errorf("there is no task %q; the tasks are %s", id, explain.Line(strings.Join(ids, ", ")))
}

func metTask(p labs.ParticipantResult, id string) (bool, error) {
	i := slices.IndexFunc(p.Tasks, func(task labs.CriterionResult) bool { return task.ID == id })
	switch {
	case i >= 0 && p.Tasks[i].Held:
		return true, nil
	case !ended(p):
		return false, evidence{sessions: []labs.ParticipantResult{p}}.unfinished()
	case !p.Skipped && (i < 0 || !p.Tasks[i].Measured):
		return false, fmt.Errorf("what task %q reads was never observed for %s", id, explain.Headline(p))
	}
	return false, nil
}

// HaveVerdict holds when the run's gate gave that verdict. Unlike [ReachGoal],
// labs.VerdictPass takes a participant's word. A dry run can be asked only for
// labs.VerdictPlanned.
func HaveVerdict(verdict labs.Verdict) types.GomegaMatcher {
	return &matcher{
		name: "HaveVerdict", claim: "have the verdict " + string(verdict), dry: verdict == labs.VerdictPlanned,
		misuse: known("a verdict", verdict, labs.VerdictPass, labs.VerdictFail, labs.VerdictBlocked, labs.VerdictTimedOut, labs.VerdictPlanned),
		judge: func(e evidence) (finding, error) {
			if e.run.Verdict == "" || e.run.Verdict == labs.VerdictPlanned && !e.planned() {
				return finding{}, e.unfinished()
			}
			f := finding{holds: e.run.Verdict == verdict, but: "its verdict is " + string(e.run.Verdict), details: headlines(e.sessions)}
			if failed := slices.DeleteFunc(slices.Clone(e.sessions), labs.ParticipantResult.Completed); len(failed) > 0 {
				f.details = explain.Sessions(failed, messageLines)
			}
			return f, nil
		},
	}
}
