package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// seenCounter is a counter lab with frames. It echoes what is typed, and refuses "gone".
func seenCounter(actor labs.Actor) labs.Lab {
	lab := labtest.Counter(actor)
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		counter, typed := labtest.CounterOf(w), ""
		return labtest.Executor{
			OnObserve: func(ctx context.Context) (labs.Observation, error) {
				o, _ := counter.Observe(ctx)
				var frame bytes.Buffer
				err := png.Encode(&frame, image.NewGray(image.Rect(0, 0, 32+int(labtest.Count(w)), 32)))
				o.Screenshot, o.Notices = frame.Bytes(), []string{"You typed " + typed}
				return o, err
			},
			OnExecute: func(ctx context.Context, a labs.Action) error {
				if typed = a.Text; typed == "gone" {
					return &labs.ActionError{Reason: "the control is gone"}
				}
				return counter.Execute(ctx, a)
			},
		}, nil
	}
	return lab
}

func typing(texts ...string) mock.Reply {
	var reply mock.Reply
	for _, text := range texts {
		reply.Actions = append(reply.Actions, labs.Type(text))
	}
	return reply
}

func traceOf(t *testing.T, r *labs.Result) *bundle.Trace {
	t.Helper()
	b, err := bundle.Open(r.Dir)
	assert.NilError(t, err)
	return b.Streams[0].Actor
}

func TestEveryEndingOfComputerUse(t *testing.T) {
	raise, hang := typing("+"), mock.Reply{Hang: true}
	with := func(r mock.Reply, edit func(*mock.Reply)) mock.Reply { edit(&r); return r }
	checked := with(raise, func(r *mock.Reply) { r.Checks = []labs.SafetyCheck{{ID: "c1", Code: "sensitive_domain"}} })
	unmetered := with(raise, func(r *mock.Reply) { r.NoUsage = true })
	capped := labs.Caps{PerParticipant: labs.USD(1)}
	type replies = []mock.Reply

	for name, c := range map[string]struct {
		replies replies
		caps    labs.Caps
		actor   labs.OpenAI
		// want is the status, reason, cause, actions, requests and cost; "+" marks a lower bound.
		want string
	}{
		"finishes":           {replies: replies{raise, mock.Done()}, want: "passed goal_satisfied 1 2 $0.016"},
		"criterion":          {replies: replies{raise}, want: "passed goal_satisfied 3 4 $0.032"},
		"declares blocked":   {replies: replies{raise, mock.Say("BLOCKED.")}, want: "blocked goal_satisfied 1 2 $0.016"},
		"gives up":           {replies: replies{mock.Say("DID NOT REACH THE GOAL.")}, want: "abandoned gave_up 0 1 $0.008"},
		"dead click":         {replies: replies{mock.Act(mock.ClickAt(1, 1))}, want: "abandoned gave_up 21 21 $0.168"},
		"empty call":         {replies: replies{mock.Act()}, want: "abandoned gave_up 24 24 $0.192"},
		"safety check":       {replies: replies{checked}, want: "blocked blocked_approval 0 1 $0.008"},
		"acknowledged check": {replies: replies{checked}, actor: labs.OpenAI{Acknowledge: []string{"sensitive_domain"}}, want: "passed goal_satisfied 3 4 $0.032"},
		"participant cap":    {replies: replies{raise}, caps: labs.Caps{PerParticipant: labs.USD(0.01)}, want: "incomplete budget_reached spend_limit 1 2 $0.016"},
		"zero cap":           {replies: replies{raise}, caps: labs.Caps{Total: labs.USD(0)}, want: "incomplete budget_reached study_spend_limit 0 1 $0.008"},
		"reserving cap":      {replies: replies{raise}, caps: labs.Caps{Total: labs.USD(0.03), Reserve: true}, want: "incomplete budget_reached study_spend_limit 0 0 $0.00"},
		"turns":              {replies: replies{raise}, caps: labs.Caps{Turns: 2}, want: "incomplete budget_reached adapter_limit 2 2 $0.016"},
		"tokens":             {replies: replies{raise}, caps: labs.Caps{Tokens: 2000}, want: "incomplete budget_reached adapter_limit 1 2 $0.016"},
		"incomplete":         {replies: replies{{Incomplete: "content_filter", NoUsage: true}}, caps: capped, want: "failed harness_error provider_incomplete 0 1 unknown+"},
		"unexpected status":  {replies: replies{{State: "cancelled"}}, want: "failed harness_error provider_status 0 1 $0.008"},
		"no usage, capped":   {replies: replies{raise, unmetered}, caps: capped, want: "failed harness_error usage_unreported 1 2 $0.008+"},
		"no usage, uncapped": {replies: replies{unmetered, mock.Done()}, want: "passed goal_satisfied 1 2 $0.008+"},
		"stalls twice":       {replies: replies{hang}, want: "failed harness_error 0 2 unknown+"},
	} {
		t.Run(name, func(t *testing.T) {
			server := mock.Start(t, mock.Sequence(c.replies...))
			c.actor.Model = "gpt-5.6-sol"
			lab := seenCounter(c.actor)
			lab.StopWhen, lab.Caps, lab.Analysis.Off = labs.StateEquals("n", 3), c.caps, true
			bounds := loop.Bounds{Late: time.Millisecond}
			if c.replies[0].Hang {
				bounds.Turn = time.Second
			}
			result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: bounds})
			p := result.Participants[0]
			server.Close() // a request that was given up has now been counted
			got := fmt.Sprint(p.Status, " ", p.Reason, " ", p.Cause, " ", len(p.Steps), " ", server.Count(), " ", p.Cost.Estimate)
			if !p.Cost.Complete {
				got += "+"
			}
			assert.Equal(t, strings.Join(strings.Fields(got), " "), c.want, p.Detail)
			assert.Equal(t, err != nil, p.Status == labs.StatusFailed, "%v", err)
			assert.Assert(t, !strings.Contains(fmt.Sprint(err), mock.Key))
			assert.Equal(t, result.Grade, labs.LocalOnly)
		})
	}
}

func TestTimeAndInterruptionEndAModelsRequest(t *testing.T) {
	for want, c := range map[string]struct {
		actions int
		cause   error
	}{
		"timed_out time_limit":          {0, loop.ErrTimeLimit},
		"budget_reached time_limit":     {1, loop.ErrTimeLimit},
		"harness_error harness_aborted": {1, context.Canceled},
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		server := mock.Start(t, func(r mock.Request) mock.Reply {
			if r.Turn <= c.actions {
				return typing("+")
			}
			cancel(c.cause)
			return mock.Reply{Hang: true}
		})
		result, _ := engine.Run(ctx, seenCounter(labs.OpenAI{}), engine.Options{Dir: t.TempDir(), Armed: true})
		cancel(nil)
		p := result.Participants[0]
		assert.Equal(t, fmt.Sprint(p.Reason, " ", p.Cause), want)
		assert.Assert(t, !result.Cost.Complete, "the request under way may have been billed")
		assert.Equal(t, server.Count(), c.actions+1)
		assert.Assert(t, is.Contains(result.Analysis.Unavailable, "the run was stopped"))
	}
}

func TestWhatAModelIsAndIsNotTold(t *testing.T) {
	const secret = "hunter2-correct-horse"
	for _, actor := range []labs.OpenAI{{}, {Stateless: true}, {Mode: labs.OpenAITools}} {
		server := mock.Start(t, func(r mock.Request) mock.Reply {
			texts := []string{"+"}
			switch {
			case r.Format != "":
				return mock.Sequence()(r)
			case r.Turn == 1:
				texts = []string{"{{PASSWORD}}"}
			case r.Turn == 2:
				texts = []string{"gone", "+"}
			}
			if actor.Mode == "" {
				return typing(texts...)
			}
			var reply mock.Reply
			for _, text := range texts {
				reply.Calls = append(reply.Calls, mock.Use("type", "text", text).Calls...)
			}
			return reply
		})
		lab := seenCounter(actor)
		lab.Persona = labs.Persona{ID: "marked", Summary: "persona-marker", Patience: labs.LevelLow}
		lab.Secrets = []labs.Secret{{Name: "PASSWORD", Value: secret}}
		lab.StopWhen = labs.AnyOf(labs.TextIncludes("criterion-marker"), labs.StateEquals("n", 10)).Named("rule-marker")
		lab.Tasks = []labs.Task{{ID: "one", Goal: "Reach one.", Success: labs.AnyOf(labs.TextIncludes("task-marker"), labs.StateEquals("n", 1))}}
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
		assert.NilError(t, err)
		assert.Assert(t, result.Participants[0].ReachedGoal())

		requests := server.Requests()
		assert.Equal(t, len(requests), 14) // twelve turns, the closing report and the analysis
		for _, r := range requests {
			assert.Assert(t, r.Analysis() || strings.Contains(r.Instructions, "persona-marker"))
			for _, hidden := range []string{secret, "criterion-marker", "rule-marker", "task-marker"} {
				assert.Assert(t, !strings.Contains(r.Body, hidden), "%s in %s", hidden, r.Text)
			}
		}
		assert.Assert(t, is.Contains(requests[1].Text, "You typed {{PASSWORD}}"))
		assert.Assert(t, is.Contains(requests[2].Text, "FAILED: the control is gone"))
		assert.Assert(t, is.Contains(requests[2].Text, "was skipped (1 more)"))
		assert.Assert(t, is.Contains(requests[10].Last, "Stay in character."))
		trace := traceOf(t, result)
		assert.DeepEqual(t, trace.Persona.TraitsApplied, []string{"patience:low", "skill:medium"})
		assert.Equal(t, trace.AffordanceUse.Counts["keyboard"], 12)
		assert.Equal(t, trace.Debrief.Status, "completed")
	}
}

func TestCachedTokensArePricedOnceInTheBundle(t *testing.T) {
	done := mock.Done()
	done.Usage = &labs.Usage{Input: 100_000, CachedInput: 30_000, CacheWriteInput: 20_000, Output: 1000}
	mock.Start(t, mock.Sequence(done))
	result, err := conduct(t, seenCounter(labs.OpenAI{Model: "gpt-5.6-sol"}))
	assert.NilError(t, err)
	assert.Equal(t, result.Cost, labs.Cost{Estimate: labs.USD(0.42), Complete: true, RatesAsOf: "2026-08-18"})

	lab, day := seenCounter(labs.OpenAI{Model: "own"}), time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	lab.Rates = map[string]labs.Rates{"own": {Input: labs.USD(1), Output: labs.USD(2), AsOf: day, ValidUntil: day}}
	result, err = conduct(t, lab)
	assert.NilError(t, err)
	assert.Equal(t, result.Cost, labs.Cost{Estimate: labs.USD(0.102), Complete: true, RatesAsOf: "2020-01-02"})
	assert.Assert(t, is.Contains(strings.Join(result.Warnings, "\n"), "valid only until 2020-01-02"))
}

func TestTheProjectBudgetHoldsAcrossRuns(t *testing.T) {
	t.Setenv("HUMANISH_BUDGET_USD", "0.03")
	server := mock.Start(t, mock.Sequence(typing("+"), mock.Done()))
	lab, options := seenCounter(labs.OpenAI{Model: "gpt-5.6-sol"}), engine.Options{Dir: t.TempDir(), Armed: true}
	lab.Analysis.Off = true
	for _, want := range []string{"lane-01 passed", "lane-01 incomplete study_spend_limit"} {
		result, err := engine.Run(t.Context(), lab, options)
		assert.NilError(t, err)
		assert.DeepEqual(t, fates(result), []string{want})
	}
	_, err := engine.Run(t.Context(), lab, options)
	assert.ErrorContains(t, err, "the project budget is used up")
	assert.Equal(t, server.Count(), 4)
}
