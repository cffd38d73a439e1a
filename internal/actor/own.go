package actor

import (
	"cmp"
	"context"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// Func is a provider made of a function.
type Func labs.Rule

// NextTurn calls f.
func (f Func) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) { return f(ctx, req) }

// Rule returns the driver of a rule. It is shown the outline, since it cannot
// say what it needs.
func Rule(a labs.Rule) Driver {
	d := Description{Kind: "rule", Origin: "labs.Rule (a Go function, no model)", Payer: budget.Nobody(), Needs: labs.Needs{Outline: true}}
	return Plain(d, func(context.Context, Session) (labs.Provider, error) { return Func(a), nil })
}

// Custom returns the driver of a user's own provider.
func Custom(a labs.Custom) Driver {
	d := Description{
		Kind: "custom", Origin: "labs.Custom (" + cmp.Or(a.Model, "no model named") + ")",
		Payer: budget.Payer{Model: a.Model, Free: a.Free}, Needs: a.Needs,
	}
	return Plain(d, func(ctx context.Context, s Session) (labs.Provider, error) { return a.New(ctx, s.Participant) })
}
