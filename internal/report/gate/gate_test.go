package gate

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func TestRules(t *testing.T) {
	sound := Rule{Grade: labs.LocalOnly}
	for name, c := range map[string]struct {
		play   func(*bundle.Session)
		rule   Rule
		reason string
	}{
		"a goal":                {bt.Succeed, Rule{Grade: labs.LocalOnly, Goal: true, Source: labs.ConditionMatched}, ""},
		"only sound evidence":   {bt.GiveUp, sound, ""},
		"raw frames":            {bt.Succeed, Rule{Grade: labs.ShareReady}, "below share_ready"},
		"a claim is no goal":    {bt.Claim, Rule{Grade: labs.LocalOnly, Goal: true}, "did not reach the goal: buyer"},
		"nor is it a criterion": {bt.Claim, Rule{Grade: labs.LocalOnly, Source: labs.ConditionMatched}, "did not complete by"},
	} {
		p := bt.Project(t)
		bt.Write(t, p, bt.Plan("buyer"), c.play)
		report, err := Judge(p.Runs(), Selection{}, c.rule)
		assert.NilError(t, err)
		details := strings.Join(report.Details(), "\n")
		assert.Assert(t, report.OK == (c.reason == "") && strings.Contains(details, c.reason), "%s: %s", name, details)
	}
}

func TestNothingToJudgeFails(t *testing.T) {
	p := bt.Project(t)
	report, err := Judge(p.Runs(), Selection{}, Rule{Grade: labs.LocalOnly})
	assert.NilError(t, err)
	assert.Assert(t, !report.OK)

	bt.Write(t, p, bt.Plan("buyer"), bt.Succeed)
	report, err = Judge(p.Runs(), Selection{Labs: []string{"checkout", "sign-up"}}, Rule{Grade: labs.LocalOnly})
	assert.NilError(t, err)
	assert.Equal(t, report.Summary, "1 of 2 runs passed")
}

func TestSignalsFailTheGateOnlyOnRequest(t *testing.T) {
	browse := func(s *bundle.Session) {
		s.Geometry(bundle.Geometry{Width: 80, Height: 60, Scale: 1, Browser: "Chromium"})
	}
	dead := labs.Signal{Kind: labs.SignalDeadControl, Page: "/", Text: "Export does nothing."}
	for name, c := range map[string]struct {
		play   func(*bundle.Session)
		reason string
	}{
		"none":         {func(s *bundle.Session) { browse(s); s.Measuring() }, ""},
		"no browser":   {func(*bundle.Session) {}, ""},
		"one":          {func(s *bundle.Session) { browse(s); s.Signal(dead) }, "dead_control on /: Export does nothing."},
		"not measured": {browse, "not every session measured"},
	} {
		p := bt.Project(t)
		bt.Write(t, p, bt.Plan("buyer"), func(s *bundle.Session) { c.play(s); bt.Succeed(s) })
		report, err := Judge(p.Runs(), Selection{}, Rule{Grade: labs.LocalOnly, Goal: true})
		assert.Assert(t, err == nil && report.OK, name)
		report, err = Judge(p.Runs(), Selection{}, Rule{Grade: labs.LocalOnly, NoSignals: true})
		details := strings.Join(report.Details(), "\n")
		assert.Assert(t, err == nil && report.OK == (c.reason == "") && strings.Contains(details, c.reason), "%s: %s", name, details)
	}
}
