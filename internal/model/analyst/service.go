package analyst

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/internal/model/chat"
	"github.com/humanishtest/humanish/internal/model/messages"
	"github.com/humanishtest/humanish/internal/model/responses"
)

func (o Options) model() string { return cmp.Or(o.Model, o.DefaultModel, budget.DefaultModel) }

// service defaults to the vendor of the model.
func (o Options) service() model.Service {
	switch {
	case o.Service != nil:
		return *o.Service
	case strings.HasPrefix(o.model(), "claude-"):
		return messages.Service(model.Access{})
	}
	return responses.Service(model.Access{})
}

// effort is left to a model that may have no such setting.
func (o Options) effort() string {
	switch {
	case o.Model == "" && (o.model() == budget.DefaultModel || o.model() == budget.DefaultClaude):
		return "medium"
	case o.Model != "" && o.service().Name == responses.Service(model.Access{}).Name:
		return "high"
	}
	return ""
}

func (o Options) client() (model.Client, error) {
	if o.unreachable != nil {
		return nil, o.unreachable
	}
	client, err := o.service().Connect()
	if variable, _, _ := strings.Cut(fmt.Sprint(err), " "); errors.Is(err, model.ErrNoKey) {
		err = refuse(keyMissing, "analysis needs %s, which is not set", variable)
	}
	return client, err
}

// forRun returns options that name no service with the API that the run paid.
// A bundle holds no address, so the server is the one that the environment names.
func (o Options) forRun(b *bundle.Bundle) Options {
	for _, s := range b.Streams {
		if o.Service != nil || s.Seat == nil || s.Actor == nil || s.Actor.Account == nil || s.Actor.Account.Free {
			continue
		}
		switch {
		case strings.HasPrefix(s.Seat.Actor, "openai-"):
			return o
		case strings.HasPrefix(s.Seat.Actor, "anthropic-"):
			o.DefaultModel = budget.DefaultClaude
			return o
		case s.Seat.Actor == "chat-tools":
			o.Service, o.DefaultModel = new(chat.Service(model.Access{})), s.Seat.Model
			if variable := o.Service.BaseURLEnv; os.Getenv(variable) == "" {
				o.unreachable = refuse(keyMissing, "the run's model was at a Chat Completions server; name its lab with --lab, or set %s and its key", variable)
			}
		}
	}
	return o
}
