// Package recipes_test runs the recipes of docs/recipes.md that need a mock or the command.
package recipes_test

import (
	"context"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/recipes"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

var seeded = labs.Handler(func() http.Handler {
	app := recipes.NewApp()
	app.AddItems("Blue mug", "Red mug", "Teapot")
	return app
})

var models = map[string]labs.Actor{
	"openai": labs.OpenAI{Mode: labs.OpenAITools}, // reads OPENAI_API_KEY
	"claude": labs.Anthropic{},                    // reads ANTHROPIC_API_KEY
	"gemini": labs.Chat{
		Model:   "gemini-3.8-flash",
		BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
		KeyEnv:  "GEMINI_API_KEY",
	},
	"local": labs.Chat{Model: "my-model", BaseURL: "http://127.0.0.1:8080/v1", Free: true},
}

func tidyUp(model string) labs.Lab {
	return labs.Lab{
		ID:       "tidy-up-" + model,
		Subject:  seeded,
		Actor:    models[model],
		Mission:  "We no longer sell teapots. Take them off the list.",
		StopWhen: labs.AllOf(labs.Gone(labs.Text("Teapot")), labs.HasCount(labs.CSS("tbody tr"), 2)),
		Caps:     labs.Caps{Total: labs.USD(0.50)},
	}
}

// Every server is a mock here, so the test may arm the labs without a label filter.
func TestEachModelTidiesUp(t *testing.T) {
	testenv.Browser(t)
	t.Cleanup(func() { NewWithT(t).Expect(engine.Shutdown(context.Background())).To(Succeed()) })
	for name := range models {
		t.Run(name, func(t *testing.T) {
			server := mockmodel.Start(t, func(r mockmodel.Request) mockmodel.Reply {
				if r.Closing() || r.Analysis() {
					return mockmodel.Sequence()(r)
				}
				return mockmodel.Use("click", "ref", r.Ref(`Teapot`))
			})
			t.Setenv("GEMINI_API_KEY", mockmodel.Key)
			lab := tidyUp(name)
			if chat, ok := lab.Actor.(labs.Chat); ok {
				chat.BaseURL = server.URL
				lab.Actor = chat
			}
			run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
			g := NewWithT(t)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(run).To(ReachGoal())
			g.Expect(run).To(CostAtMost(labs.USD(0.50)))
		})
	}
}
