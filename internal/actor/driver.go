package actor

import (
	"context"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// Driver is all that the harness knows of a declared actor.
type Driver interface {
	Describe() Description
	// Check refuses an actor that lacks a key or a program, and returns the keys
	// that it will use beyond the vendors' usual variables. It starts nothing.
	Check() (keys []string, err error)
	// Open returns the provider of one session.
	Open(context.Context, Session) (labs.Provider, error)
}

// Session is what a driver is told of the session that it opens.
type Session struct {
	// Participant has no hidden criteria.
	Participant labs.Participant
	// Executor is the open surface.
	Executor labs.Executor
}

// Description says what an actor is, costs and needs. Its zero value is paid.
type Description struct {
	// Kind names it in evidence and previews, and Origin in a recording's header.
	Kind, Origin string
	budget.Payer
	Needs labs.Needs

	// Script holds the steps of an actor that only performs them.
	Script labs.Steps
	// Finite is set if it ends by itself and may repeat an action, so that no
	// backstop applies and its session has a short default timeout.
	Finite bool
	// Explores is set if it needs no mission, and uses whatever it finds but for what
	// Avoid names. It makes up all that it types, and its signals are confirmed.
	Explores bool
	Avoid    []string
	// Autonomous is set for an agent that is its own surface. It ends with labs.TurnCompleted.
	Autonomous bool
	// Declares is set for a model that must give an outcome when it stops acting.
	Declares bool
	// Slow is set if a turn can take minutes, as that of a model on a CPU does.
	Slow bool
	// Acknowledge lists the safety checks that may be acknowledged, by code.
	Acknowledge []string
	// Settings are recorded in the evidence.
	Settings *bundle.ModelSettings
	// Service is the server that the actor pays, to which the analysis goes too.
	Service *model.Service
}

// Plain returns the driver of an actor that needs no key or program.
func Plain(d Description, open func(context.Context, Session) (labs.Provider, error)) Driver {
	return plain{d, open}
}

type plain struct {
	description Description
	open        func(context.Context, Session) (labs.Provider, error)
}

func (p plain) Describe() Description  { return p.description }
func (plain) Check() ([]string, error) { return nil, nil }

func (p plain) Open(ctx context.Context, s Session) (labs.Provider, error) { return p.open(ctx, s) }
