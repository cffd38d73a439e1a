package matchers_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestEffortAtMost(t *testing.T) {
	p := labs.ParticipantResult{
		ID: "buyer", Status: labs.StatusPassed, Effort: &labs.Effort{Actions: 6, Clicks: 5, Pages: 1},
		TaskEffort: map[string]labs.Effort{"cart": {Actions: 2, Clicks: 2}},
	}
	run := &labs.Result{LabID: "shop", Mode: labs.ModeLive, Participants: []labs.ParticipantResult{p}}
	holds := func(ceiling labs.Effort, tasks ...string) bool {
		t.Helper()
		ok, err := EffortAtMost(ceiling, tasks...).Match(run)
		assert.NilError(t, err)
		return ok
	}
	assert.Assert(t, holds(labs.Effort{Clicks: 5}) && !holds(labs.Effort{Actions: 9, Clicks: 4}))
	assert.Assert(t, holds(labs.Effort{Clicks: 2}, "cart") && !holds(labs.Effort{Clicks: 1}, "cart"))
	assert.Equal(t, EffortAtMost(labs.Effort{Clicks: 4}).FailureMessage(run),
		"Expected lab shop to need at most 4 clicks, but 1 of 1 participant needed more:\n  buyer: 6 actions, 5 clicks, 1 page")
	assert.Equal(t, EffortAtMost(labs.Effort{Clicks: 5}).NegatedFailureMessage(p),
		"Expected participant buyer not to need at most 5 clicks, but it did:\n  buyer: 6 actions, 5 clicks, 1 page")

	unjudged := func(want string, ceiling labs.Effort, tasks ...string) {
		t.Helper()
		_, err := EffortAtMost(ceiling, tasks...).Match(run)
		assert.ErrorContains(t, err, want)
	}
	unjudged("limits nothing", labs.Effort{})
	unjudged(`no task "pay"`, labs.Effort{Clicks: 9}, "pay")
	run.Participants[0].Status = labs.StatusAbandoned
	unjudged("did not reach the goal", labs.Effort{Clicks: 9})
	run.Participants[0].Effort = nil
	unjudged("was not counted", labs.Effort{Clicks: 9})
}
