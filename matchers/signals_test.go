package matchers_test

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

func explored(c *labs.Coverage, found ...labs.Signal) *labs.Result {
	return &labs.Result{LabID: "explore", RunID: "run-1", Mode: labs.ModeLive, Verdict: labs.VerdictPass, Participants: []labs.ParticipantResult{
		{ID: "a", Mode: labs.ModeLive, Status: labs.StatusPassed, SignalsMeasured: true, Coverage: c, Signals: found},
	}}
}

func TestFinishExploring(t *testing.T) {
	m := matchers.FinishExploring()
	whole := explored(&labs.Coverage{Pages: []string{"/"}, Controls: 2, Tried: 2, Complete: true})
	part := explored(&labs.Coverage{Pages: []string{"/"}, Controls: 9, Tried: 2, Limit: "5 minutes", Left: 7})
	none := explored(&labs.Coverage{Failure: "the sign-in did not hold", Complete: true})
	for run, want := range map[*labs.Result]bool{whole: true, part: false, none: false} {
		holds, err := m.Match(run)
		assert.Check(t, err == nil && holds == want, m.FailureMessage(run))
	}
	assert.Check(t, is.Contains(m.FailureMessage(part), "is unfinished: its budget of 5 minutes ran out with 7 more to try"))
	assert.Check(t, is.Contains(m.NegatedFailureMessage(whole), "not to finish exploring, but it did"))
	_, err := m.Match(explored(nil))
	assert.Check(t, is.ErrorContains(err, "no participant is an explorer"))
	_, err = matchers.HaveNoSignals().Match(none)
	assert.Check(t, is.ErrorContains(err, "did not explore the app: the sign-in did not hold"))
}

func TestANewSignalFailsWithTheCommandThatAcceptsIt(t *testing.T) {
	var found []labs.Signal
	for _, key := range "abcdefghijklmnopqrstuvwxyz" {
		found = append(found, labs.Signal{Kind: labs.SignalDeadControl, View: "/", Key: string(key)})
	}
	run := explored(nil, found...)
	run.Baseline = "testdata/known.json"
	assert.Check(t, is.Contains(matchers.HaveNoSignals().FailureMessage(run), "humanish accept --run run-1"))
}
