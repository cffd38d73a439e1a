package llm

import (
	"cmp"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/internal/model/responses"
	"github.com/humanishtest/humanish/labs"
)

// OpenAI returns the driver of a model behind the Responses API.
func OpenAI(a labs.OpenAI, lab labs.Lab) actor.Driver {
	kind, asked := string(cmp.Or(a.Mode, labs.OpenAIComputerUse)), cmp.Or(a.Model, "the default model")
	if !responses.Hosted(a.BaseURL) {
		// The address is left out: it may be private, and its port may change.
		asked = "a server that is not OpenAI's, asked for " + asked
	}
	return driver{
		kind: kind, origin: kind + " (" + asked + ")", free: a.Free, acknowledge: a.Acknowledge, lab: lab,
		config: config{
			Model: cmp.Or(strings.TrimSpace(a.Model), budget.DefaultModel), Pixels: a.Mode != labs.OpenAITools, Frames: a.Frames,
			Stateless: a.Stateless, Effort: a.ReasoningEffort, MaxOutputTokens: a.MaxOutputTokens,
		},
		connect: func() (model.Client, error) { return responses.New(a.BaseURL, a.Free) },
	}
}
