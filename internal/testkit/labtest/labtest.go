// Package labtest holds the small labs and ports that this project's own tests share.
package labtest

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/humanishtest/humanish/labs"
)

// Counter returns a free lab with no browser. Each world holds a number, in an
// *atomic.Int64 as its Value, that typing "+" raises; other actions do nothing.
// Observations give it as the state "n" and as the text "count: N".
func Counter(actor labs.Actor) labs.Lab {
	return labs.Lab{
		ID: "counter", Mission: "Count.", Actor: actor,
		Subject: labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
			w.Value = new(atomic.Int64)
			return http.NotFoundHandler(), nil
		}),
		Executor: func(_ context.Context, w *labs.World) (labs.Executor, error) {
			return CounterOf(w), nil
		},
	}
}

// CounterOf returns the executor of a Counter lab's world.
func CounterOf(w *labs.World) Executor {
	n := w.Value.(*atomic.Int64)
	return Executor{
		OnObserve: func(context.Context) (labs.Observation, error) {
			now := n.Load()
			return labs.Observation{AppState: map[string]any{"n": now}, Text: "count: " + strconv.FormatInt(now, 10)}, nil
		},
		OnExecute: func(_ context.Context, a labs.Action) error {
			if a.Text == "+" {
				n.Add(1)
			}
			return nil
		},
	}
}

// Filmed returns a Counter lab that takes a turn for each frame after the first,
// and shows that frame.
func Filmed(frames [][]byte) labs.Lab {
	lab := Counter(Turns(Raise()))
	lab.StopWhen = labs.StateEquals("n", len(frames)-1)
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		e := CounterOf(w)
		observe := e.OnObserve
		e.OnObserve = func(ctx context.Context) (labs.Observation, error) {
			o, err := observe(ctx)
			o.Screenshot = frames[Count(w)]
			return o, err
		}
		return e, nil
	}
	return lab
}

// Count returns a Counter world's number.
func Count(w *labs.World) int64 { return w.Value.(*atomic.Int64).Load() }

// Executor is a labs.Executor made of two functions.
type Executor struct {
	OnObserve func(context.Context) (labs.Observation, error)
	OnExecute func(context.Context, labs.Action) error
}

// Observe calls OnObserve.
func (e Executor) Observe(ctx context.Context) (labs.Observation, error) { return e.OnObserve(ctx) }

// Execute calls OnExecute.
func (e Executor) Execute(ctx context.Context, a labs.Action) error { return e.OnExecute(ctx, a) }

// Raise is the turn that adds one to a Counter.
func Raise() labs.Turn { return labs.Turn{Actions: []labs.Action{labs.Type("+")}} }

// Turns returns an actor that gives each session these turns, and the last one for ever.
func Turns(turns ...labs.Turn) labs.Rule {
	return func(_ context.Context, req labs.Request) (labs.Turn, error) {
		return turns[min(req.Turn, len(turns))-1], nil
	}
}

// Provider is a labs.Provider made of a rule.
type Provider labs.Rule

// NextTurn calls the rule.
func (p Provider) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	return p(ctx, req)
}

// Paid returns an actor that decides by a rule and is priced as the default
// model: 1,000 tokens in and 100 out cost $0.008.
func Paid(rule labs.Rule) labs.Custom {
	return labs.Custom{Model: "gpt-5.6-sol", New: func(context.Context, labs.Participant) (labs.Provider, error) {
		return Provider(rule), nil
	}}
}
