//go:build realmodel

package realmodel

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// levels are the missions, from the easiest, with the turns that each is allowed.
func levels() []labs.Lab {
	inCart := func(item string) labs.Condition {
		return labs.AllOf(labs.URLPathEquals("/cart"), labs.TextIncludes(item))
	}
	return []labs.Lab{
		{ID: "open-cart", Mission: "Open your cart.", StopWhen: labs.URLPathEquals("/cart"), Caps: labs.Caps{Turns: 3}},
		{ID: "pick-one", Mission: "Put the Yellow bowl in your cart.", StopWhen: inCart("Yellow bowl"), Caps: labs.Caps{Turns: 4}},
		{
			ID:      "check-out",
			Mission: "Buy the Blue mug: add it to the cart, check out with the name Test Buyer and the address 1 Example Street, and place the order.",
			StopWhen: labs.WorldSatisfies("the shop sold one blue mug", func(_ context.Context, w *labs.World) (bool, error) {
				return w.Value.(*shop.Shop).Sold("Blue mug"), nil
			}),
			Tasks: []labs.Task{
				{ID: "cart", Goal: "Add the Blue mug to the cart.", Success: inCart("Blue mug")},
				{ID: "checkout", Goal: "Check out.", Success: labs.URLPathEquals("/checkout")},
			},
			Caps: labs.Caps{Turns: 9},
		},
	}
}

// The model's failures are results, and are logged. The test fails if the
// harness does, or if the model reaches no goal through one of the APIs.
func TestARealModelShops(t *testing.T) {
	testenv.Browser(t)
	attempts, err := strconv.Atoi(cmp.Or(os.Getenv("HUMANISH_TEST_ATTEMPTS"), "1"))
	assert.NilError(t, err)
	base := serve(t)
	t.Cleanup(func() { assert.Check(t, engine.Shutdown(context.Background())) })
	var options engine.Options
	if os.Getenv("HUMANISH_DIR") == "" {
		options.Dir = t.TempDir()
	}

	for _, api := range []struct {
		name  string
		actor labs.Actor
	}{
		{"responses", labs.OpenAI{Mode: labs.OpenAITools, Model: modelName, BaseURL: base, Free: true, MaxOutputTokens: 256}},
		{"messages", labs.Anthropic{Model: modelName, BaseURL: base, Free: true, MaxOutputTokens: 256}},
		{"chat", labs.Chat{Model: modelName, BaseURL: base, Free: true, MaxOutputTokens: 256}},
	} {
		t.Run(api.name, func(t *testing.T) { tryLevels(t, api.actor, attempts, options) })
	}
}

func tryLevels(t *testing.T, actor labs.Actor, attempts int, options engine.Options) {
	reached := 0
	for _, lab := range levels() {
		t.Run(lab.ID, func(t *testing.T) {
			lab.Actor, lab.Repeat, lab.Concurrency = actor, attempts, 1
			lab.Subject = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
				store := shop.New()
				w.Value = store
				return store, nil
			})
			result, err := engine.Run(t.Context(), lab, options)
			assert.Assert(t, result.Grade.AtLeast(labs.LocalOnly), "%v", err)
			for _, p := range result.Participants {
				assert.Check(t, p.Status != labs.StatusFailed || strings.Contains(p.Detail, "no valid call"), "%s: %s", p.ID, p.Detail)
			}
			reached += report(t, result)
		})
	}
	assert.Assert(t, reached > 0, "the model reached no goal")
}

func report(t *testing.T, result *labs.Result) (reached int) {
	claims := 0
	for _, p := range result.Participants {
		if p.ReachedGoal() {
			reached++
		} else if p.Completed() {
			claims++
		}
		t.Logf("%s: %s after %d turns: %s %.120q", p.ID, p.Reason, p.Turns, p.Detail, p.Message)
		for _, step := range p.Steps {
			t.Logf("  %d. %s  %s", step.Turn, step.Action, step.Failure)
		}
	}
	b, err := bundle.Open(result.Dir)
	assert.NilError(t, err)
	var input, output []int64
	var asked, reports int
	for _, s := range b.Streams {
		if s.Actor == nil || s.Actor.Account == nil {
			continue
		}
		for _, r := range s.Actor.Account.Requests {
			if r.Closing {
				asked++
			} else if !r.Unknown {
				input, output = append(input, r.Input), append(output, r.Output)
			}
		}
		if d := s.Actor.Debrief; d != nil && d.Report != nil {
			reports++
		}
	}
	assert.Assert(t, len(input) > 0, "the server reported no usage")
	slices.Sort(input)
	slices.Sort(output)
	t.Logf("%s: %d/%d reached the goal, %d ended as if they had; %d turns, median tokens %d in and %d out; %d/%d valid closing reports",
		result.LabID, reached, len(result.Participants), claims, len(input), input[len(input)/2], output[len(output)/2], reports, asked)
	return reached
}
