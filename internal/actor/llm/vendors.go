package llm

import (
	"cmp"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/internal/model/chat"
	"github.com/humanishtest/humanish/internal/model/messages"
	"github.com/humanishtest/humanish/internal/model/responses"
	"github.com/humanishtest/humanish/labs"
)

// OpenAI returns the driver of a model behind the Responses API.
func OpenAI(a labs.OpenAI, lab labs.Lab) actor.Driver {
	const leastOutput = 16
	if a.MaxOutputTokens > 0 {
		a.MaxOutputTokens = max(a.MaxOutputTokens, leastOutput)
	}
	pixels := a.Mode != labs.OpenAITools
	return driver{
		kind: string(cmp.Or(a.Mode, labs.OpenAIComputerUse)), acknowledge: a.Acknowledge, lab: lab,
		service: responses.Service(model.Access{BaseURL: a.BaseURL, Free: a.Free, Headers: a.Headers, Secrets: lab.Secrets}),
		config: config{
			Pixels: pixels, Frames: a.Frames, Stateless: a.Stateless, Effort: a.ReasoningEffort, MaxOutputTokens: a.MaxOutputTokens,
			BriefStart: pixels,
		},
	}.asking(a.Model, budget.DefaultModel)
}

// Anthropic returns the driver of a model behind the Messages API.
func Anthropic(a labs.Anthropic, lab labs.Lab) actor.Driver {
	d := driver{
		kind: string(cmp.Or(a.Mode, labs.AnthropicTools)), lab: lab,
		service: messages.Service(model.Access{BaseURL: a.BaseURL, Free: a.Free, Headers: a.Headers, Secrets: lab.Secrets}),
		config: config{
			Pixels: a.Mode == labs.AnthropicComputerUse, Frames: a.Frames, Stateless: true, Effort: a.ReasoningEffort, MaxOutputTokens: a.MaxOutputTokens,
			ImageLimit: model.ClaudesImageLimit(a.Model),
		},
	}
	if d.Pixels {
		d.ToolTokens = 6144 // the descriptions of the toolset's members
		d.unable = messages.CheckComputerUse(a.Model)
	}
	return d.asking(a.Model, budget.DefaultClaude)
}

// Chat returns the driver of a model behind the Chat Completions API.
func Chat(a labs.Chat, lab labs.Lab) actor.Driver {
	d := driver{
		kind: "chat-tools", lab: lab,
		service: chat.Service(model.Access{BaseURL: a.BaseURL, KeyEnv: a.KeyEnv, Free: a.Free, Headers: a.Headers, Secrets: lab.Secrets}),
		config:  config{Frames: a.Frames, Stateless: true, Effort: a.ReasoningEffort, MaxOutputTokens: a.MaxOutputTokens},
	}
	if _, claude := model.Claude(a.Model); claude {
		d.ImageLimit = model.ClaudesImageLimit(a.Model)
	}
	return d.asking(a.Model, "")
}

// asking returns d for the model that the lab names, or else the vendor's default.
func (d driver) asking(named, byDefault string) driver {
	named = strings.TrimSpace(named)
	d.Model, d.analyst = cmp.Or(named, byDefault), cmp.Or(byDefault, named)
	if d.Free = d.service.Free; named == "" && !d.Free {
		d.Effort = cmp.Or(d.Effort, "medium")
	}
	asked := cmp.Or(named, "the default model")
	if !d.service.IsHosted() {
		// The address is left out: it may be private, and its port may change.
		asked = "a server that is not " + d.service.Vendor + "'s, asked for " + asked
		if named != "" && hasOwnNames(d.service, named) {
			d.analyst = named
		}
	}
	d.origin = d.kind + " (" + asked + ")"
	return d
}

// hasOwnNames reports whether a server names models otherwise than their vendor
// does, so that it may not know the vendor's default. Azure serves only what its
// owner has deployed.
func hasOwnNames(server model.Service, named string) bool {
	_, listed := budget.Published(named, "")
	return !listed || !strings.HasPrefix(named, budget.Family(named)) || strings.Contains(server.Host(), ".azure.")
}
