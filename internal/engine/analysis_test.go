package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model/analyst"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// analysing serves a participant who counts to one, and an analyst.
func analysing(t *testing.T, analyse mock.Script) *mock.Server {
	participant := mock.Sequence(typing("+"), mock.Done())
	return mock.Start(t, func(r mock.Request) mock.Reply {
		if r.Analysis() {
			return analyse(r)
		}
		return participant(r)
	})
}

func oneFinding(r mock.Request) mock.Reply { return mock.Reading(r, mock.WithFinding) }

func jobOf(t *testing.T, r *labs.Result) (job analysis.Job) {
	t.Helper()
	assert.NilError(t, bundle.ReadJSON(r.Dir, analysis.JobFile, &job))
	return job
}

func TestAPaidRunIsAnalysedOnce(t *testing.T) {
	const secret = "read-off-a-frame"
	server := analysing(t, func(r mock.Request) mock.Reply {
		return mock.Reading(r, func(in analysis.Input, result *analysis.Result) {
			mock.WithFinding(in, result)
			result.Summary = "The screen showed " + secret
		})
	})
	lab, dir := seenCounter(labs.OpenAI{Model: "gpt-5.6-sol", BaseURL: server.URL}), t.TempDir()
	lab.Analysis.Model = "gpt-6-astra"
	lab.Secrets = []labs.Secret{{Name: "CODE", Value: secret}}
	elsewhere := mock.Start(t, nil)
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true})
	assert.NilError(t, err)
	assert.Equal(t, elsewhere.Count(), 0)

	assert.Equal(t, result.Verdict, labs.VerdictPass)
	assert.Equal(t, result.Grade, labs.LocalOnly)
	assert.Equal(t, result.Analysis.Summary, "The screen showed [REDACTED_SECRET]")
	assert.DeepEqual(t, result.Analysis.Findings, []labs.Finding{{
		ID: "F1", Title: "The button is hard to find", Summary: "It took several tries.",
		Impact: labs.ImpactFriction, Affected: []string{"lane-01"}, NextStep: "Make it larger.",
	}})
	assert.Equal(t, result.Cost.Estimate, labs.USD(0.016))
	assert.Equal(t, result.Analysis.Cost.Estimate, labs.USD(0.015))
	standing, err := budget.OpenProject(filepath.Join(dir, ".humanish")).Standing()
	assert.NilError(t, err)
	assert.Equal(t, standing.Left, labs.USD(20-0.031))

	sent := server.Requests()[2]
	assert.Assert(t, sent.Model == "gpt-6-astra" && sent.Params.Reasoning.Effort == "high" && !sent.Params.Store.Or(true) && sent.Tools == nil)
	assert.Equal(t, sent.Images, 2)
	assert.ErrorContains(t, analyst.Automatic(t.Context(), result.Dir, result.RunID, analyst.Options{}), "has had its automatic analysis")
	assert.Equal(t, server.Count(), 3)

	// The record is not sealed, so reading it checks it again.
	file := filepath.Join(result.Dir, analysis.RecordFile(jobOf(t, result).AnalysisID))
	data, err := os.ReadFile(file)
	assert.NilError(t, err)
	assert.NilError(t, os.WriteFile(file, bytes.Replace(data, []byte("Everything worked"), []byte("Nothing worked"), 1), 0o600))
	b, err := bundle.Open(result.Dir)
	assert.NilError(t, err)
	assert.Assert(t, is.Contains(analysis.Of(b).Unavailable, "is not in the trace"))
}

func TestRunsThatAreNotAnalysed(t *testing.T) {
	server := analysing(t, oneFinding)
	paid := seenCounter(labs.OpenAI{})
	paid.StopWhen, paid.Recording = labs.StateEquals("n", 1), filepath.Join(t.TempDir(), "recording.json")
	off := paid
	off.Analysis.Off = true
	for _, c := range []struct {
		lab  labs.Lab
		mode labs.Mode
	}{{off, labs.ModeLive}, {paid, labs.ModeReplay}, {paid, labs.ModeDryRun}, {countToOne(), labs.ModeLive}} {
		result, err := engine.Run(t.Context(), c.lab, engine.Options{Dir: t.TempDir(), Armed: true, Mode: c.mode})
		assert.NilError(t, err)
		assert.Assert(t, result.Analysis == nil)
		if c.mode != labs.ModeLive {
			_, err = analyst.Prepare(result.Dir, analyst.Options{})
			assert.ErrorContains(t, err, "only a live run is analysed")
		}
	}
	assert.Equal(t, server.Count(), 2) // the first lab's turn and closing report
}

func TestAnalysisWithoutAKey(t *testing.T) {
	server := analysing(t, oneFinding)
	t.Setenv("OPENAI_API_KEY", "")
	lab := labtest.Counter(labtest.Paid(labtest.Turns(labs.Turn{Done: true, Message: "Done.", Usage: &labs.Usage{}})))
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
	assert.NilError(t, err)
	assert.Equal(t, jobOf(t, result).Reason, "AUTOMATIC_ANALYSIS_KEY_MISSING")
	assert.Equal(t, result.Analysis.Unavailable, "it was skipped: analysis needs OPENAI_API_KEY, which is not set")

	lab.Analysis.Question = "Why?"
	result, err = engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
	assert.ErrorContains(t, err, "cannot start: analysis needs OPENAI_API_KEY")
	assert.Equal(t, result.RunID, "")
	assert.Equal(t, server.Count(), 0)
}

func TestAnalysisThatGivesNoResultLeavesTheVerdict(t *testing.T) {
	always := func(reply mock.Reply) mock.Script { return func(mock.Request) mock.Reply { return reply } }
	for want, c := range map[string]struct {
		analyse  mock.Script
		asked    labs.Analysis
		budget   string
		requests int
	}{
		"answered 500":                   {analyse: always(mock.Fail(500, "server_error", "oops")), requests: 6},
		"answered 429":                   {analyse: always(mock.Reply{Status: 429, RetryAfter: "7200"}), requests: 3},
		"no room for another try":        {analyse: always(mock.Fail(503, "", "")), asked: labs.Analysis{MaxCost: labs.USD(0.9)}, requests: 4},
		"not complete":                   {analyse: always(mock.Reply{Incomplete: "max_output_tokens"}), requests: 3},
		"not JSON":                       {analyse: always(mock.Done()), asked: labs.Analysis{Question: "Why?"}, requests: 3},
		"no answer within 1s":            {analyse: always(mock.Reply{Hang: true}), asked: labs.Analysis{Timeout: time.Second}, requests: 3},
		"above its limit of $0.05":       {asked: labs.Analysis{MaxCost: labs.USD(0.05)}, requests: 2},
		"the project budget has no room": {budget: "0.2", requests: 2},
	} {
		t.Setenv(budget.EnvBudget, c.budget)
		server, lab := analysing(t, c.analyse), seenCounter(labs.OpenAI{})
		lab.Analysis = c.asked
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient})
		server.Close()
		assert.Equal(t, err != nil, c.asked != labs.Analysis{}, "%s: %v", want, err)
		assert.Assert(t, is.Contains(result.Analysis.Unavailable, want))
		assert.Assert(t, is.Contains(strings.Join(result.Warnings, "\n"), want))
		assert.Assert(t, result.Verdict == labs.VerdictPass && result.Grade == labs.LocalOnly, want)
		assert.Equal(t, server.Count(), c.requests, want)
	}
}

func TestAnalysisThatOverspendsOrMissesFramesIsPartial(t *testing.T) {
	for _, blurred := range []bool{false, true} {
		server := analysing(t, func(r mock.Request) mock.Reply {
			if blurred {
				return oneFinding(r)
			}
			return oneFinding(r).Using(250_000, 0)
		})
		lab := seenCounter(labs.OpenAI{})
		lab.RedactScreenshots = blurred
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
		assert.NilError(t, err)
		assert.Assert(t, result.Analysis.Partial && len(result.Analysis.Findings) == 1)
		assert.Equal(t, server.Requests()[2].Images == 0, blurred)
		assert.Equal(t, result.Grade == labs.ShareReady, blurred)
	}
}
