// Package script performs a fixed list of steps.
package script

import (
	"context"
	"fmt"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// Provider takes one step a turn, so that there is a frame for each.
type Provider struct {
	steps []labs.Action
	taken int
}

// Driver returns the driver of a script.
func Driver(steps labs.Steps) actor.Driver {
	d := actor.Description{Kind: "script", Origin: "labs.Script (fixed steps, no model)", Payer: budget.Nobody(), Script: steps, Finite: true}
	return actor.Plain(d, func(context.Context, actor.Session) (labs.Provider, error) { return &Provider{steps: steps}, nil })
}

// NextTurn implements labs.Provider.
func (p *Provider) NextTurn(_ context.Context, req labs.Request) (labs.Turn, error) {
	for _, result := range req.Results {
		if result.Failure != "" {
			return labs.Turn{}, &actor.StepError{Reason: fmt.Sprintf("step %d of %d (%s) failed: %s",
				p.taken, len(p.steps), describe(result.Action), result.Failure)}
		}
	}
	if p.taken == len(p.steps) {
		return labs.Turn{Done: true, Outcome: labs.OutcomeReached, Message: "The script ran to its end."}, nil
	}
	p.taken++
	return labs.Turn{Actions: []labs.Action{p.steps[p.taken-1]}}, nil
}

func describe(step labs.Action) string {
	if step.Label != "" {
		return step.Label + ": " + step.String()
	}
	return step.String()
}
