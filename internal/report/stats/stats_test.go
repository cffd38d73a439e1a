package stats

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func TestOnlyFreshSessionsAreSamples(t *testing.T) {
	p := bt.Project(t)
	bt.Write(t, p, bt.Plan("buyer", "claimant", "quitter"), bt.Succeed, bt.Claim, bt.GiveUp)
	other := bt.Plan("buyer")
	other.Mode = labs.ModeReplay
	bt.Write(t, p, other, bt.Succeed)
	other.Mode = labs.ModeDryRun
	bt.Write(t, p, other)

	runs, unreadable, err := List(p.Runs(), Filter{})
	assert.NilError(t, err)
	s := Of(runs, unreadable)
	assert.Equal(t, s.Totals.Counts, Counts{Runs: 3, Live: 1, Replay: 1, DryRun: 1, Spend: labs.USD(0.04), Reached: 1})
	assert.Equal(t, s.Totals.Participants, bundle.Tally{Total: 3, Completed: 2, Abandoned: 1})
	assert.Assert(t, s.Labs[0].Judged == 1 && s.Labs[0].Passed == 0 && s.Labs[0].MedianCost == labs.USD(0.032))

	runs, _, err = List(p.Runs(), Filter{Lab: "another"})
	assert.Assert(t, err == nil && len(runs) == 0)
}

func TestAPassWithACriterionUnmetIsNoPass(t *testing.T) {
	p := bt.Project(t)
	bt.Write(t, p, bt.Plan("buyer"), bt.Succeed)
	bt.Write(t, p, bt.Plan("claimant"), bt.Claim)
	runs, _, err := List(p.Runs(), Filter{})
	assert.NilError(t, err)
	assert.DeepEqual(t, slices.Sorted(slices.Values([]string{runs[0].Standing, runs[1].Standing})), []string{"pass", "pass, unconfirmed"})
	assert.Equal(t, *Of(runs, nil).Labs[0].PassRate, 0.5)
}
