package judge

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestAnswers(t *testing.T) {
	unmet := []labs.CriterionResult{{Observable: true}}
	passed, reached := Answer{Status: labs.StatusPassed}, Answer{Status: labs.StatusPassed, ReachedGoal: true}
	blocked := Answer{Status: labs.StatusBlocked, Lowered: SaidBlocked, Friction: true}
	early, late := labs.CriterionResult{Observable: true, Held: true, HeldAtStart: true}, labs.CriterionResult{Observable: true, Held: true}
	unshown := Answer{Status: labs.StatusIncomplete, Lowered: NothingShown}
	for name, c := range map[string]struct {
		change         func(*Facts)
		first, current Answer
	}{
		"done":                    {func(*Facts) {}, reached, reached},
		"an unmet task":           {func(f *Facts) { f.Tasks = unmet }, passed, passed},
		"unmet StopWhen":          {func(f *Facts) { f.StopWhen = &unmet[0] }, passed, passed},
		"declared blocked":        {func(f *Facts) { f.Declared = labs.OutcomeBlocked }, blocked, blocked},
		"a blocked agent":         {func(f *Facts) { f.Reason, f.Declared = labs.TurnCompleted, labs.OutcomeBlocked }, reached, blocked},
		"StopWhen at the start":   {func(f *Facts) { f.StopWhen, f.Tasks = &early, unmet }, passed, unshown},
		"every task at the start": {func(f *Facts) { f.Tasks = []labs.CriterionResult{early, {}} }, reached, unshown},
		"one task at the start":   {func(f *Facts) { f.Tasks = []labs.CriterionResult{early, late} }, reached, reached},
		"only watching":           {func(f *Facts) { f.StopWhen, f.Watched = &early, true }, reached, reached},
		"an outcome when asked":   {func(f *Facts) { f.Asked = true }, reached, reached},
		"none when asked":         {func(f *Facts) { f.Asked, f.Declared = true, "" }, reached, Answer{Status: labs.StatusIncomplete, Lowered: NoOutcome}},
		"gave up": {
			func(f *Facts) { f.Status, f.Reason = labs.StatusAbandoned, labs.GaveUp },
			Answer{Status: labs.StatusAbandoned}, Answer{Status: labs.StatusAbandoned},
		},
		"did nothing": {
			func(f *Facts) { f.Engaged = false },
			Answer{Status: labs.StatusIncomplete, Lowered: Hollow}, Answer{Status: labs.StatusIncomplete, Lowered: Hollow},
		},
	} {
		f := Facts{Status: labs.StatusPassed, Reason: labs.GoalSatisfied, Declared: labs.OutcomeReached, Engaged: true}
		c.change(&f)
		assert.Equal(t, Session(First, f), c.first, name)
		assert.Equal(t, Session(Current, f), c.current, name)
	}
}
