// Package replay takes a participant's turns from a recorded journey.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/labs"
)

// Provider takes one recorded step a turn, and stops at the first that does not
// fit. It is an actor.Replayer.
type Provider struct {
	steps   []labs.Action
	mayFail []bool // for each step
	renewal string
	taken   int
}

// Options are what a journey needs from its lab.
type Options struct {
	// Script, if the actor is one, supplies the conditions for which it waited,
	// which a file cannot hold.
	Script labs.Steps
	// Wait bounds the wait for a target, where a step has no bound of its own.
	// The default is the surface's.
	Wait time.Duration
	// Renewal is the command that records the journey again.
	Renewal string
}

// New returns a provider for one session.
func New(journey recording.Journey, opts Options) *Provider {
	p := &Provider{renewal: opts.Renewal}
	for _, step := range journey.Steps {
		action := step.Action()
		if action.Kind == labs.ActionWaitUntil {
			i := slices.IndexFunc(opts.Script, func(a labs.Action) bool { return a.Kind == action.Kind && a.Until.String() == step.Value })
			if i < 0 {
				continue // the next step waits for its own target
			}
			action = opts.Script[i]
		}
		if action.Kind != labs.ActionWait {
			action.Wait = cmp.Or(action.Wait, opts.Wait)
		}
		p.steps, p.mayFail = append(p.steps, action), append(p.mayFail, step.MayFail)
	}
	return p
}

// NextTurn implements labs.Provider.
func (p *Provider) NextTurn(_ context.Context, req labs.Request) (labs.Turn, error) {
	for _, result := range req.Results {
		if result.Failure != "" && !p.mayFail[p.taken-1] {
			p.taken--
			return labs.Turn{}, &actor.StepError{Reason: fmt.Sprintf(
				"recorded step %d of %d (%s) no longer fits: %s\nIf the app was meant to change, record again: %s",
				p.taken+1, len(p.steps), result.Action, result.Failure, p.renewal)}
		}
	}
	if p.taken == len(p.steps) {
		return labs.Turn{Done: true}, nil
	}
	p.taken++
	return labs.Turn{Actions: []labs.Action{p.steps[p.taken-1]}}, nil
}

// Progress implements actor.Replayer.
func (p *Provider) Progress() (taken []labs.Action, left int) {
	return p.steps[:p.taken], len(p.steps) - p.taken
}
