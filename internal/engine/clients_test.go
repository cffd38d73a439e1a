package engine_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// impatient shortens every wait for a failing service a thousandfold.
var impatient = loop.Bounds{Late: time.Millisecond, Patience: 120 * time.Millisecond}

func eachAPI(t *testing.T, test func(*testing.T, mock.API)) {
	for _, api := range mock.APIs() {
		t.Run(api.Name(), func(t *testing.T) { test(t, api) })
	}
}

func TestEveryClientEndsFailsAndCountsAlike(t *testing.T) {
	raise, done := mock.Use("type", "text", "+"), mock.Use("finish", "outcome", "reached", "message", "Done.")
	with := func(r mock.Reply, edit func(*mock.Reply)) mock.Reply { edit(&r); return r }
	cut := with(raise, func(r *mock.Reply) { r.Incomplete = "max_output_tokens" })
	cached := with(done, func(r *mock.Reply) {
		r.Usage = &labs.Usage{Input: 10_000, CachedInput: 3000, CacheWriteInput: 2000, Output: 100}
	})
	busy, oops := mock.Fail(503, "server_is_overloaded", "too busy"), mock.Fail(500, "server_error", "oops")
	capped, reserving := labs.Caps{Total: labs.USD(5)}, labs.Caps{Total: labs.USD(5), Reserve: true}
	type replies = []mock.Reply

	cases := map[string]struct {
		replies   replies
		caps      labs.Caps
		maxOutput int
		// want is the status, reason, cause, actions, requests and cost; "+" marks a lower bound.
		want, detail string
	}{
		"finishes":         {replies: replies{raise, done}, want: "passed goal_satisfied 1 2 $0.016"},
		"criterion":        {replies: replies{raise}, caps: reserving, want: "passed goal_satisfied 3 4 $0.032"},
		"gives up":         {replies: replies{mock.Use("finish", "outcome", "not_reached", "message", "No.")}, want: "abandoned gave_up 0 1 $0.008"},
		"tools cannot":     {replies: replies{mock.Use("finish", "outcome", "tools_cannot", "message", "I cannot pinch.")}, want: "failed harness_error 0 1 $0.008", detail: "I cannot pinch."},
		"refuses":          {replies: replies{{Refusal: "I will not."}}, want: "failed harness_error provider_incomplete 0 1 $0.008", detail: "I will not."},
		"malformed":        {replies: replies{mock.Use("tap")}, want: "failed actor_error 4 4 $0.032"},
		"cap":              {replies: replies{raise}, caps: labs.Caps{PerParticipant: labs.USD(0.01)}, want: "incomplete budget_reached spend_limit 1 2 $0.016"},
		"no room":          {replies: replies{raise}, caps: labs.Caps{Total: labs.USD(0.1), Reserve: true}, want: "incomplete budget_reached study_spend_limit 0 0 $0.00"},
		"cached":           {replies: replies{cached}, want: "passed goal_satisfied 0 1 $0.042"},
		"no usage":         {replies: replies{with(raise, func(r *mock.Reply) { r.NoUsage = true })}, caps: capped, want: "failed harness_error usage_unreported 0 1 unknown+"},
		"zero usage":       {replies: replies{raise.Using(0, 0)}, caps: capped, want: "failed harness_error usage_unreported 0 1 unknown+"},
		"cut once":         {replies: replies{cut, done}, caps: reserving, want: "passed goal_satisfied 0 2 $0.016"},
		"cut twice":        {replies: replies{cut}, want: "incomplete budget_reached provider_output_limit 0 2 $0.016"},
		"cut by the lab":   {replies: replies{cut}, maxOutput: 500, want: "incomplete budget_reached provider_output_limit 0 1 $0.008"},
		"cut in silence":   {replies: replies{mock.Say("I think th")}, maxOutput: 100, want: "incomplete budget_reached provider_output_limit 0 1 $0.008"},
		"too long":         {replies: replies{mock.Fail(400, "context_length_exceeded", "")}, caps: capped, want: "incomplete budget_reached provider_token_limit 0 1 $0.00"},
		"failed status":    {replies: replies{{State: "failed"}}, want: "failed harness_error provider_status 0 1 $0.008"},
		"bad key":          {replies: replies{mock.Fail(401, "invalid_api_key", mock.Key)}, caps: capped, want: "failed actor_error 0 1 $0.00", detail: "_API_KEY to a valid key"},
		"no such model":    {replies: replies{mock.Fail(404, "model_not_found", "no")}, want: "failed actor_error 0 1 $0.00", detail: "was not found"},
		"spend limit":      {replies: replies{mock.Fail(429, "", "project_spend_limit_exceeded")}, want: "failed actor_error 0 1 $0.00", detail: "add credit"},
		"rate limit":       {replies: replies{mock.Fail(429, "slow_down", ""), done}, caps: capped, want: "passed goal_satisfied 0 2 $0.008"},
		"a long wait":      {replies: replies{{Status: 429, RetryAfter: "7200"}}, want: "failed actor_error 0 1 $0.00", detail: "asks to wait 2h0m0s"},
		"overload":         {replies: replies{busy, busy, busy, busy, mock.Fail(529, "", ""), done}, caps: capped, want: "passed goal_satisfied 0 6 $0.008+"},
		"overload, held":   {replies: replies{busy, done}, caps: reserving, want: "passed goal_satisfied 0 2 $0.008+"},
		"overload, no cap": {replies: replies{{Drop: true}, done}, want: "passed goal_satisfied 0 2 $0.008+"},
		"fails for good":   {replies: replies{oops}, caps: capped, want: "failed actor_error 0 4 unknown+", detail: "answered 500: oops"},
		"lost past a cap": {
			replies: replies{busy}, caps: labs.Caps{PerParticipant: labs.USD(0.25)},
			want: "incomplete budget_reached spend_limit 0 2 unknown+", detail: "set aside for failed requests",
		},
		"lost, reserving": {
			replies: replies{busy}, caps: labs.Caps{Total: labs.USD(0.25), Reserve: true},
			want: "incomplete budget_reached study_spend_limit 0 1 unknown+", detail: "too busy",
		},
	}
	eachAPI(t, func(t *testing.T, api mock.API) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				server := mock.Start(t, mock.Sequence(c.replies...))
				lab := labtest.Counter(api.Actor(c.maxOutput))
				lab.StopWhen, lab.Caps, lab.Rates, lab.Analysis.Off = labs.StateEquals("n", 3), c.caps, mock.Rates(), true
				result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient})
				p := result.Participants[0]
				got := fmt.Sprint(p.Status, " ", p.Reason, " ", p.Cause, " ", len(p.Steps), " ", server.Count(), " ", p.Cost.Estimate)
				if !p.Cost.Complete {
					got += "+"
				}
				assert.Equal(t, strings.Join(strings.Fields(got), " "), c.want, p.Detail)
				assert.Assert(t, is.Contains(p.Detail, c.detail))
				assert.Equal(t, err != nil, p.Status == labs.StatusFailed, "%v", err)
				assert.Assert(t, !strings.Contains(fmt.Sprint(err), mock.Key))
				assert.Equal(t, result.Grade, labs.ShareReady)
				for _, r := range server.Requests() {
					assert.Equal(t, r.API, api)
				}
			})
		}
	})
}

func TestEveryClientHealsARecording(t *testing.T) {
	eachAPI(t, func(t *testing.T, api mock.API) {
		server := mock.Start(t, mock.Sequence(mock.Use("type", "text", "+")))
		lab, options := labtest.Counter(api.Actor(0)), engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient}
		lab.Recording, lab.Heal, lab.Analysis.Off, options.Bounds.Wait = filepath.Join(options.Dir, "count.json"), true, true, time.Millisecond
		for n := 1; n <= 2; n++ {
			lab.StopWhen = labs.StateEquals("n", n)
			result, err := engine.Run(t.Context(), lab, options)
			assert.NilError(t, err)
			assert.Assert(t, result.Participants[0].ReachedGoal())
			assert.Equal(t, server.Count(), 2*n, "each run asks for one turn and a closing report")
		}
		options.Armed, options.Mode = false, labs.ModeReplay
		result, err := engine.Run(t.Context(), lab, options)
		assert.NilError(t, err)
		assert.Assert(t, result.Mode == labs.ModeReplay && result.Participants[0].ReachedGoal() && server.Count() == 4)
	})
}

func TestARetryAsksTheProjectBudgetToo(t *testing.T) {
	t.Setenv(budget.EnvBudget, "0.05")
	server := mock.Start(t, mock.Sequence(mock.Fail(500, "server_error", "oops")))
	lab, dir := labtest.Counter(mock.Responses.Actor(0)), t.TempDir()
	lab.Analysis.Off = true
	result, _ := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true, Bounds: impatient})
	assert.Equal(t, result.Participants[0].Cause, labs.CauseStudySpendLimit)
	assert.Equal(t, server.Count(), 1)
}

func TestAClosingReportWaitsForAnOverloadedServiceWhileTheCapHasRoom(t *testing.T) {
	for limit, want := range map[float64]string{1: "4 [It was slow.]", 0.05: "2 []"} {
		server := mock.Start(t, func(r mock.Request) mock.Reply {
			busy := mock.Fail(503, "server_is_overloaded", "")
			return []mock.Reply{mock.Use("type", "text", "+"), busy, busy, mock.Report("I counted.", "It was slow.")}[r.Turn-1]
		})
		lab := labtest.Counter(mock.Responses.Actor(0))
		lab.StopWhen, lab.Caps.PerParticipant, lab.Analysis.Off = labs.StateEquals("n", 1), labs.USD(limit), true
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient})
		assert.NilError(t, err)
		assert.Equal(t, fmt.Sprint(server.Count(), result.Participants[0].Friction), want)
		assert.Assert(t, result.Participants[0].ReachedGoal())
		assert.Equal(t, result.Grade, labs.ShareReady)
	}
}

func TestAClosingReportThatFailsStopsNobodyElse(t *testing.T) {
	mock.Start(t, func(r mock.Request) mock.Reply {
		if r.Closing() {
			return mock.Fail(500, "server_error", "")
		}
		return mock.Use("type", "text", "+")
	})
	lab := labtest.Counter(mock.Responses.Actor(0))
	lab.StopWhen, lab.Caps.Total, lab.Repeat, lab.Concurrency, lab.Analysis.Off = labs.StateEquals("n", 1), labs.USD(5), 2, 1, true
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient})
	assert.NilError(t, err)
	assert.DeepEqual(t, fates(result), []string{"lane-01.r1 passed", "lane-01.r2 passed"})
}

// The query and the header are those of Azure, which answers under a dated name.
func TestAServerIsReachedByConfigurationAndAnalysesItsOwnRun(t *testing.T) {
	const key, team = "0123456789abcdef-azure", "team-secret-value"
	eachAPI(t, func(t *testing.T, api mock.API) {
		server := mock.Start(t, func(r mock.Request) mock.Reply {
			reply := mock.Sequence(mock.Use("type", "text", "+", "say", "My key is "+key+" and "+team))(r)
			if r.Closing() {
				reply = mock.Say(`{"summary":"I counted.","frictionReports":[],"tasks":[{"expected":"One more, ` + key + `.","ease":6}]}`)
			}
			reply.Model = "vendor/" + r.Model + "-20261201"
			return reply
		})
		for _, name := range []string{"OPENAI", "ANTHROPIC"} {
			t.Setenv(name+"_API_KEY", "")
			t.Setenv(name+"_BASE_URL", server.URL+"/elsewhere")
		}
		t.Setenv("AZURE_KEY", key)
		base, headers := server.URL+"?api-version=2025-04-01-preview", map[string]string{"api-key": "{{AZURE_KEY}}", "X-Team": "t={{TEAM}}"}
		actor, analyst := labs.Actor(labs.OpenAI{Mode: labs.OpenAITools, BaseURL: base, Headers: headers}), budget.DefaultModel
		switch api {
		case mock.Messages:
			actor, analyst = labs.Anthropic{Model: "claude-haiku-5-5", BaseURL: base, Headers: headers}, budget.DefaultClaude
		case mock.Chat:
			actor, analyst = labs.Chat{Model: "gemini-3.8-flash", BaseURL: base, Headers: headers}, "gemini-3.8-flash"
		}
		lab := labtest.Counter(actor)
		lab.Secrets, lab.Caps.Total = []labs.Secret{{Name: "TEAM", Value: team}}, labs.USD(1)
		lab.StopWhen, lab.Tasks = labs.StateEquals("n", 1), []labs.Task{{ID: "one", Goal: "Reach one."}}
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
		assert.NilError(t, err)
		assert.Equal(t, result.Analysis.Unavailable, "")
		assert.DeepEqual(t, result.Participants[0].Opinions, []labs.TaskOpinion{{Task: "one", Expected: "One more, [REDACTED_SECRET].", Ease: 6}})

		requests := server.Requests()
		assert.Equal(t, len(requests), 3)
		assert.Equal(t, requests[2].Model, analyst)
		for _, r := range requests {
			assert.Equal(t, fmt.Sprint(r.API, " ", r.Query), fmt.Sprint(api, " api-version=2025-04-01-preview"))
			assert.DeepEqual(t, []string{r.Header.Get("Api-Key"), r.Header.Get("X-Team"), r.Authorization}, []string{key, "t=" + team, ""})
		}
		assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, _ os.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			assert.Check(t, !strings.Contains(string(data), key) && !strings.Contains(string(data), team), path)
			return err
		}))

		t.Setenv("AZURE_KEY", "")
		_, err = conduct(t, lab)
		assert.ErrorContains(t, err, "AZURE_KEY is not set; the model's api-key header needs it")
	})
}

func TestAMissingRouteIsNotBlamedOnTheModel(t *testing.T) {
	server := mock.Start(t, nil)
	_, err := conduct(t, labtest.Counter(labs.OpenAI{Mode: labs.OpenAITools, Model: "m", Free: true, BaseURL: server.URL + "/openai"}))
	assert.ErrorContains(t, err, fmt.Sprintf("has no Responses API at /v1/openai/responses; check the path and the query of BaseURL or OPENAI_BASE_URL, "+
		"and use labs.Chat (chat-tools) if it has only Chat Completions (%s answered %d", strings.Split(server.URL, "/")[2], http.StatusNotFound))
}
