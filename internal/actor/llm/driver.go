package llm

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// config is how a participant uses its model, whoever serves that.
type config struct {
	Model string
	// Free is set for a server that costs nothing, whose model is taken to be small.
	Free bool
	// Pixels is computer use. Otherwise the model reads an outline, and sees
	// the screenshot too if Frames is set.
	Pixels, Frames bool
	// ImageLimit is the size to which a screenshot is shrunk.
	ImageLimit model.ImageLimit
	// Stateless resends the history, and asks the server to store nothing.
	Stateless bool
	Effort    string
	// MaxOutputTokens is the lab's own limit, or zero.
	MaxOutputTokens int
	// BriefStart is set if a first reply can run on in one unfinished call.
	BriefStart bool
	// ToolTokens is what the service adds to a request for its own tools.
	ToolTokens int64
	// Tasks are the ids of the lab's tasks.
	Tasks []string
}

// The limits of a reply in a lab that sets none.
const (
	briefOutput, usualOutput, deepOutput = 1024, 4096, 16384
	// A reply that one of them cuts short is asked for again with so many times the room.
	moreRoom = 4
)

// outputLimit returns the limit of a reply, or zero for none.
func (c config) outputLimit() int64 {
	switch {
	case c.MaxOutputTokens > 0 || c.Free:
		return int64(c.MaxOutputTokens)
	case slices.Contains([]string{"high", "xhigh", "max"}, c.Effort):
		return deepOutput
	}
	return usualOutput
}

// driver is the actor.Driver of every model. Each vendor's function fills it in.
type driver struct {
	config
	kind, origin string
	// analyst is the model that analyses a run, unless the lab names one.
	analyst     string
	acknowledge []string
	lab         labs.Lab
	service     model.Service
	// unable says why the model cannot work in this mode, if that is known.
	unable error
}

func (d driver) Describe() actor.Description {
	described := actor.Description{
		Kind: d.kind, Origin: d.origin, Payer: budget.Payer{Model: d.Model, Free: d.Free},
		Needs: labs.Needs{Frame: d.Pixels, Outline: !d.Pixels}, Slow: d.Free, Acknowledge: d.acknowledge, Declares: true,
		Settings: &bundle.ModelSettings{ReasoningEffort: d.Effort, MaxOutputTokens: int(d.outputLimit()), Frames: d.Frames && !d.Pixels},
	}
	if !d.Free {
		described.Service, described.Analyst = &d.service, d.analyst
	}
	return described
}

func (d driver) Check() ([]string, error) {
	if d.unable != nil {
		return nil, d.unable
	}
	server, err := d.service.Server()
	if err != nil {
		return nil, err
	}
	return server.Secrets, nil
}

func (d driver) Open(_ context.Context, s actor.Session) (labs.Provider, error) {
	client, err := d.service.Connect()
	if err != nil {
		return nil, err
	}
	for _, task := range d.lab.Tasks {
		d.Tasks = append(d.Tasks, task.ID)
	}
	return &Provider{config: d.config, client: client, tools: toolsFor(d.Pixels, d.Frames, d.lab, s.Participant), session: rand.Text()}, nil
}
