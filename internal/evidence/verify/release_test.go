package verify_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/observer"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// The engine of the first release wrote these bundles: two scripts in a real
// browser on the example shop, and a capped shared world whose actor was a rule
// with made-up usage. Never renew them: every later release must open them.
func TestBundlesOfTheFirstRelease(t *testing.T) {
	open := func(name string, frames int) *labs.Result {
		report := verify.Run(bt.Copy(t, "testdata/first-release/"+name))
		assert.Equal(t, report.Grade(), labs.ShareReady, "%v", report.Err())
		page, err := observer.Render(report.Bundle, observer.Options{Grade: report.Grade()})
		assert.NilError(t, err)
		assert.Assert(t, len(page.Frames) >= frames)
		return review.Result(report.Bundle, report.Grade())
	}
	r := open("browser", 5)
	buyer, lost := r.Participants[0], r.Participants[1]
	assert.Assert(t, buyer.ReachedGoal() && buyer.Source == labs.ConditionMatched && len(buyer.Steps) == 5)
	assert.Assert(t, lost.Reason == labs.StepFailed && lost.Tasks[0].Held && lost.Steps[1].Failure != "")
	assert.Equal(t, r.Cost, labs.Cost{Estimate: labs.USD(0), Complete: true})

	r = open("shared-world", 0)
	first, third := r.Participants[0], r.Participants[2]
	assert.Assert(t, first.Source == labs.ParticipantReported && *first.ChangedWorld && len(first.Friction) == 1)
	assert.Assert(t, third.Skipped && third.Cause == labs.CauseStudySpendLimit)
	assert.Equal(t, r.Cost.Estimate, labs.USD(0.0213))
}

func TestABundleIsVerifiedByItsOwnRules(t *testing.T) {
	plan := bt.Plan("agent")
	dir := bt.Write(t, bt.Project(t), plan, func(s *bundle.Session) {
		s.Message("BLOCKED.")
		s.End(bundle.Ending{Reason: labs.TurnCompleted, Outcome: labs.OutcomeBlocked})
	})
	forged := func(edit func(*bundle.Run)) *verify.Report {
		copied := bt.Copy(t, dir)
		bt.Forge(t, copied, edit)
		bt.Reseal(t, copied)
		return verify.Run(copied)
	}
	status := func(report *verify.Report) labs.Status {
		assert.NilError(t, report.Err())
		return review.Result(report.Bundle, report.Grade()).Participants[0].Status
	}
	assert.Equal(t, status(verify.Run(dir)), labs.StatusBlocked)
	assert.Equal(t, status(forged(func(r *bundle.Run) { // as the first release wrote it
		r.Rules, r.Streams[0].Answer = 0, nil
		review.Complete(r)
	})), labs.StatusPassed)

	assert.ErrorContains(t, forged(func(r *bundle.Run) { r.Streams[0].Answer.ReachedGoal = true }).Err(), "judgement of agent does not follow")
	assert.ErrorContains(t, forged(func(r *bundle.Run) { r.Streams[0].Answer = nil }).Err(), "never judged")
	assert.ErrorContains(t, forged(func(r *bundle.Run) { r.Rules = judge.Current + 1 }).Err(), "a later release")
}
