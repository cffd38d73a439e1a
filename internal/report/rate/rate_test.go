package rate_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/labs"
)

// The first four rows are the worked examples for the score method in Newcombe,
// Statistics in Medicine 17 (1998), 857-872. The N/N rows mirror the 0/N ones.
func TestWilsonAgreesWithPublishedValues(t *testing.T) {
	for _, c := range []struct {
		k, n int
		want string
	}{
		{81, 263, "0.2553 0.3662"},
		{15, 148, "0.0624 0.1605"},
		{0, 20, "0.0000 0.1611"},
		{1, 29, "0.0061 0.1718"},
		{20, 20, "0.8389 1.0000"},
		{0, 10, "0.0000 0.2775"},
		{10, 10, "0.7225 1.0000"},
	} {
		lower, upper := rate.Wilson(c.k, c.n, 0.95)
		assert.Check(t, fmt.Sprintf("%.4f %.4f", lower, upper) == c.want, "%d/%d: %v to %v", c.k, c.n, lower, upper)
	}
}

func TestNeededIsTheFirstSizeThatCanHold(t *testing.T) {
	assert.Equal(t, rate.Needed(0.8, 0.95), 16)
	for _, confidence := range []float64{0.5, 0.9, 0.95, 0.99} {
		for floor := 0.01; floor < 0.995; floor += 0.01 {
			n := rate.Needed(floor, confidence)
			at, _ := rate.Wilson(n, n, confidence)
			before, _ := rate.Wilson(n-1, n-1, confidence)
			assert.Assert(t, at >= floor && before < floor, "floor %v at %v: %d", floor, confidence, n)
		}
	}
}

func sessions(n int, persona string, status labs.Status) []labs.ParticipantResult {
	return slices.Repeat([]labs.ParticipantResult{{Persona: persona, Status: status, Mode: labs.ModeLive}}, n)
}

func live(groups ...[]labs.ParticipantResult) *labs.Result {
	return &labs.Result{Mode: labs.ModeLive, Participants: slices.Concat(groups...)}
}

func TestJudge(t *testing.T) {
	passed := func(n int) []labs.ParticipantResult { return sessions(n, "newcomer", labs.StatusPassed) }
	var ninePersonas []labs.ParticipantResult
	for i := range 9 {
		ninePersonas = append(ninePersonas, sessions(3, fmt.Sprint("persona-", i), labs.StatusPassed)...)
	}
	oneNeverPasses := live(ninePersonas, sessions(3, "keyboard-user", labs.StatusAbandoned))

	for name, c := range map[string]struct {
		rule  rate.Rule
		run   *labs.Result
		holds bool
		text  string
	}{
		"exactly the floor": {
			rate.Rule{Floor: 0.7}, live(passed(7), sessions(3, "", labs.StatusAbandoned)),
			true, "overall: 7/10 reached the goal (70%)",
		},
		"crashed and unstarted sessions count": {
			rate.Rule{Floor: 0.6}, live(passed(2), []labs.ParticipantResult{
				{Status: labs.StatusFailed, Reason: labs.HarnessError}, {Status: labs.StatusBlocked, Skipped: true},
			}),
			false, "overall: 2/4 reached the goal (50%), below 60%",
		},
		"a participant's word is not enough": {
			rate.Rule{Floor: 1}, live([]labs.ParticipantResult{{Status: labs.StatusPassed, StopWhen: &labs.CriterionResult{}}}),
			false, "overall: 0/1 reached the goal (0%), below 100%",
		},
		"pooling hides a persona": {
			rate.Rule{Floor: 0.9}, oneNeverPasses,
			true, "overall: 27/30 reached the goal (90%)",
		},
		"judging each persona names it": {
			rate.Rule{Floor: 0.9, PerPersona: true}, oneNeverPasses,
			false, "overall: 27/30 reached the goal (90%); keyboard-user: 0/3 reached the goal (0%), below 90%",
		},
		"the bound holds": {
			rate.Rule{Floor: 0.8, Confidence: 0.95}, live(passed(16)),
			true, "overall: 16/16 reached the goal (100%, lower bound 80.6%)",
		},
		"the bound fails where the observed rate would hold": {
			rate.Rule{Floor: 0.8, Confidence: 0.95}, live(passed(19), sessions(1, "", labs.StatusFailed)),
			false, "overall: 19/20 reached the goal (95%, lower bound 76.3%), below 80%",
		},
		"too few for the bound": {
			rate.Rule{Floor: 0.8, Confidence: 0.95}, live(passed(15)),
			false, "overall: 15/15 reached the goal (100%, lower bound 79.6%), too few for that bound: it needs at least 16 sessions, so raise Repeat",
		},
		"a healed session is no sample": {
			rate.Rule{Floor: 1}, live(passed(1), []labs.ParticipantResult{{Status: labs.StatusPassed, Steps: []labs.Step{{Replayed: true}, {}}}}),
			true, "overall: 1/1 reached the goal (100%); not counted, because they replayed a recording: 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := rate.Judge(c.rule, c.run)
			assert.NilError(t, err)
			assert.Equal(t, report.String(), c.text)
			assert.Equal(t, report.Holds, c.holds)
		})
	}
}

func TestReplaysAndDryRunsAreNoSamples(t *testing.T) {
	replay := &labs.Result{Mode: labs.ModeReplay, Participants: sessions(1, "", labs.StatusPassed)}
	_, err := rate.Judge(rate.Rule{Floor: 0.5}, slices.Repeat([]*labs.Result{replay}, 10)...)
	assert.ErrorIs(t, err, rate.ErrNoSamples)
	assert.ErrorContains(t, err, "a replay repeats one journey")

	_, err = rate.Judge(rate.Rule{Floor: 0.5}, &labs.Result{Mode: labs.ModeDryRun, Participants: sessions(1, "", labs.StatusPlanned)}, nil)
	assert.ErrorIs(t, err, rate.ErrNoSamples)
}

func TestRulesOutOfRangeAreRefused(t *testing.T) {
	for _, rule := range []rate.Rule{
		{}, {Floor: 80}, {Floor: -1}, {Floor: math.NaN()},
		{Floor: 0.5, Confidence: 95}, {Floor: 0.5, Confidence: 1}, {Floor: 0.5, Confidence: math.NaN()}, {Floor: 1, Confidence: 0.9},
	} {
		assert.Check(t, rule.Validate() != nil, "%+v", rule)
	}
}
