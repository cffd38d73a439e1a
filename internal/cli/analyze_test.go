package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func TestAnalyze(t *testing.T) {
	dir := t.TempDir()
	server := mockmodel.Start(t, func(r mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reading(r, func(in analysis.Input, result *analysis.Result) {
			mockmodel.WithFinding(in, result)
			result.Summary += "\x1b[2J"
			if r.Model == "gpt-5.5" {
				result.Findings[0].Observations[0].EvidenceIDs = []string{"e99"}
			}
		})
	})
	humanish(t, dir, "analyze", "--live").exits(2, "no such run")
	result, err := engine.Run(t.Context(), labtest.Counter(labs.Script(labs.Type("+"))), engine.Options{Dir: dir})
	assert.NilError(t, err)

	humanish(t, dir, "analyze").exits(0, "Nothing was sent.", "the limit is $3.00. Add --live")
	humanish(t, dir, "analyze", "--max-cost", "0").exits(1, "humanish: --max-cost must be above $0 and at most $1000\n")
	humanish(t, dir, "analyze", "--max-cost", "0.02", "--json").exits(2, "analysis_budget_exceeded")
	humanish(t, dir, "analyze", "--live", "--model", "unheard-of").exits(2, "has no rates")
	humanish(t, dir, "analyze", "--live", "--question", "Is "+mockmodel.Key+" valid?").exits(2, "looks like a secret")
	assert.Equal(t, server.Count(), 0)

	humanish(t, dir, "analyze", "--max-cost", "2").exits(0,
		"complete (gpt-6.1-sol, an estimated $0.003 at the rates of 2026-12-27)", "hard to find. [2J",
		"F1  friction  The button is hard to find (lane-01)")
	humanish(t, dir, "analyze", "--live").exits(0, "--rerun asks again", "F1")
	assert.Equal(t, server.Count(), 1)
	var again analyzed
	humanish(t, dir, "analyze", "--live", "--rerun", "--json").exits(0).decode(&again)
	assert.Assert(t, again.OK && again.Sent && again.Analysis.Schema == "humanish.study-analysis.v1")
	humanish(t, dir, "analyze", "--live", "--model", "gpt-5.5", "--json").exits(2, "analysis_validation_failed", `"result": null`)
	assert.Equal(t, server.Count(), 3)

	humanish(t, dir, "analyze", "correct", "F9", "dismissed").exits(2, `no finding "F9"`)
	humanish(t, dir, "analyze", "correct", "F1", "amended", "--note", "It is too pale.").exits(0)
	humanish(t, dir, "analyze").exits(0, "It is too pale.")
	humanish(t, dir, "analyze", "correct", "F1", "dismissed").exits(0, "F1 is dismissed.")
	humanish(t, dir, "analyze").exits(0, "No findings.")

	report := verify.Run(result.Dir)
	assert.NilError(t, report.Err())
	assert.Equal(t, report.Grade(), result.Grade)
}

func TestAnalyzeAsksTheServiceThatTheRunPaid(t *testing.T) {
	dir := t.TempDir()
	server := mockmodel.Start(t, func(r mockmodel.Request) mockmodel.Reply {
		if r.Closing() {
			return mockmodel.Say(`{"summary":"Counted.","frictionReports":["The key was small."],"tasks":[{"expected":"A number.","ease":5}]}`)
		}
		return mockmodel.Sequence(mockmodel.Use("type", "text", "+"))(r)
	})
	for api, model := range map[mockmodel.API]string{mockmodel.Messages: "claude-sonnet-5-5", mockmodel.Chat: "gemini-3.8-flash"} {
		lab := labtest.Counter(api.Actor(0))
		lab.StopWhen, lab.Analysis.Off = labs.StateEquals("n", 1), true
		_, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true})
		assert.NilError(t, err)
		humanish(t, dir, "review").exits(0, "friction: The key was small.", "a model's opinion of the mission: ease 5 of 7")
		humanish(t, dir, "analyze", "--live").exits(0, "complete ("+model)
		assert.Equal(t, server.Requests()[server.Count()-1].API, api)
	}

	own := mockmodel.New(mockmodel.Sequence())
	defer own.Close()
	file := filepath.Join(dir, "own.yaml")
	assert.NilError(t, os.WriteFile(file, fmt.Appendf(nil, `schema: humanish.lab.v2
id: own
subject: {source: app-url, appUrl: %q}
actors:
  - {type: chat-tools, mission: Count., model: gemini-4-neon, baseUrl: %[1]q, keyEnv: OWN_KEY, headers: {X-Team: "{{OWN_KEY}}"}}
`, own.URL), 0o600))
	humanish(t, dir, "analyze", "--live", "--lab", file).exits(2, "analysis needs OWN_KEY")
	t.Setenv("OWN_KEY", mockmodel.Key)
	humanish(t, dir, "analyze", "--live", "--lab", file).exits(0, "complete (gemini-4-neon")
	assert.Equal(t, own.Requests()[0].Header.Get("X-Team"), mockmodel.Key)
}

func TestWhatAModelReadInRawFramesStaysOutOfABlurredExport(t *testing.T) {
	const onScreen = "the code 4417-2290"
	mockmodel.Start(t, func(r mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reading(r, func(_ analysis.Input, result *analysis.Result) { result.Summary = "The page showed " + onScreen })
	})
	p := bt.Project(t)
	dir := bt.Write(t, p, bt.Plan("buyer"), bt.Succeed)
	humanish(t, p.Root, "analyze", "--live").exits(0, onScreen)
	exported := func() []byte { return bt.Files(t, p.Store)["exports/"+filepath.Base(dir)+".html"] }

	humanish(t, p.Root, "export", "--local-only").exits(0)
	assert.Assert(t, bytes.Contains(exported(), []byte(onScreen)))
	humanish(t, p.Root, "export", "--redact-screenshots").exits(0, "share_ready", "The analysis is left out")
	assert.Assert(t, !bytes.Contains(exported(), []byte(onScreen)))
}
