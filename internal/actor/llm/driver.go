package llm

import (
	"context"
	"crypto/rand"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// reserveOutputTokens limits a reply under a reserving cap, if the lab does not.
const reserveOutputTokens = 4096

// config is how a participant uses its model, whoever serves that.
type config struct {
	Model string
	// Pixels is computer use. Otherwise the model reads an outline, and sees
	// the screenshot too if Frames is set.
	Pixels, Frames bool
	// Stateless resends the history, and asks the server to store nothing.
	Stateless       bool
	Effort          string
	MaxOutputTokens int
}

// driver is the actor.Driver of every model. Each vendor's file fills it in.
type driver struct {
	config
	kind, origin string
	free         bool
	acknowledge  []string
	lab          labs.Lab
	connect      func() (model.Client, error)
}

func (d driver) settings() config {
	if d.lab.Caps.Reserve && d.MaxOutputTokens == 0 {
		d.MaxOutputTokens = reserveOutputTokens
	}
	return d.config
}

func (d driver) Describe() actor.Description {
	described := actor.Description{
		Kind: d.kind, Origin: d.origin, Payer: budget.Payer{Model: d.Model, Free: d.free},
		Needs: labs.Needs{Frame: d.Pixels, Outline: !d.Pixels}, Slow: d.free, Acknowledge: d.acknowledge, Declares: true,
		Settings: &bundle.ModelSettings{ReasoningEffort: d.Effort, MaxOutputTokens: d.settings().MaxOutputTokens},
	}
	if !d.free {
		described.Analyst = d.connect
	}
	return described
}

func (d driver) Check() ([]string, error) {
	_, err := d.connect()
	return nil, err
}

func (d driver) Open(_ context.Context, s actor.Session) (labs.Provider, error) {
	client, err := d.connect()
	if err != nil {
		return nil, err
	}
	return &Provider{config: d.settings(), client: client, tools: toolsFor(d.Pixels, d.lab, s.Participant), session: rand.Text()}, nil
}
