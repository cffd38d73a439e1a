// Package explorer uses an app with no script and no model. It tries every
// distinct control that it can reach, so that the browser can measure signals.
package explorer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

const (
	defaultActions = 500
	// targetWait is short, since a control is used only when it has just been seen.
	targetWait = 600 * time.Millisecond
	// mostWaits, of a second each, are given to a blank page.
	mostWaits = 3
	// timeToEnd is kept free before the session's deadline.
	timeToEnd = 10 * time.Second
)

// Driver returns the driver of an explorer.
func Driver(a labs.Explorer) actor.Driver {
	d := actor.Description{Kind: "explorer", Origin: "labs.Explorer (no script, no model)", Payer: budget.Nobody(), Finite: true}
	return actor.Plain(d, func(_ context.Context, s actor.Session) (labs.Provider, error) {
		browser, ok := s.Executor.(surface.Explorable)
		if !ok {
			return nil, errors.New("an explorer needs this machine's browser")
		}
		limits := s.Participant.Limits
		keyboard := limits.KeyboardOnly || limits.ScreenReader
		return &Explorer{
			browser: browser, budget: cmp.Or(a.MaxActions, defaultActions), values: values{seed: a.Seed},
			keyboard: keyboard, tabbed: map[string]bool{}, atlas: newAtlas(a.Avoid, !keyboard && !s.Participant.Screen().Touch),
		}, nil
	})
}

// Explorer is the provider of one session.
type Explorer struct {
	browser  surface.Explorable
	budget   int
	keyboard bool
	values   values

	*atlas
	start    string // the address of the first page
	page     surface.Offers
	history  []*turn
	attempts int // actions, as the evidence counts them
	trip     *trip
	tabbed   map[string]bool // the pages and dialogs that Tab has gone round
	waited   int             // for the present page to show anything
	// large is set once there is more to try than the budget is likely to cover.
	large, complete bool
}

// turn is a batch of actions that was asked for.
type turn struct {
	actions []labs.Action
	// node is what it used, if anything, and parent the turn that brought that into reach.
	node   *node
	parent *turn
	// first is the number of actions attempted before it.
	first  int
	failed bool
	// visits is the address that it loads, if that is all that it does.
	visits string
	// unfinished is the form that it fills in part.
	unfinished *filling
	// pursue is set if a further step or a confirmation should follow at once.
	pursue bool
}

// NextTurn implements labs.Provider.
func (e *Explorer) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	blocked := e.learn(req.Results)
	page, err := e.browser.Offers(ctx)
	if _, restless := errors.AsType[*labs.ActionError](err); err != nil && !restless {
		return labs.Turn{}, err
	}
	e.page, e.start = page, cmp.Or(e.start, page.URL)
	if !page.Dialog && !page.Blank {
		e.waited = 0
	}
	if !page.Dialog {
		e.chart(page, e.last())
	}
	if deadline, ok := ctx.Deadline(); e.attempts >= e.budget || ok && time.Until(deadline) < timeToEnd && e.attempts > 0 {
		return e.done(), nil
	}
	next, err := e.decide(ctx, blocked)
	if err != nil {
		return labs.Turn{}, err
	}
	if next == nil {
		e.complete = true
		return e.done(), nil
	}
	next.actions, next.first = next.actions[:min(len(next.actions), e.budget-e.attempts)], e.attempts
	e.history = append(e.history, next)
	actions := slices.Clone(next.actions)
	for i := range actions {
		if !actions[i].Target.IsZero() {
			actions[i].Wait = targetWait
		}
	}
	return labs.Turn{Actions: actions}, nil
}

func (e *Explorer) last() *turn {
	if len(e.history) == 0 {
		return nil
	}
	return e.history[len(e.history)-1]
}

// learn takes the results of the last turn, and reports whether something stood in its way.
func (e *Explorer) learn(results []labs.ActionResult) (blocked bool) {
	t := e.last()
	for i, result := range results {
		e.attempts++
		if result.Failure == "" {
			continue
		}
		t.failed, t.actions = true, t.actions[:i+1]
		if n := t.node; n != nil {
			n.fail(result)
			return n.failures == 1 && strings.Contains(result.Failure, "covered")
		}
		return false
	}
	if t != nil && t.node != nil && t.unfinished == nil {
		t.node.used = true
	}
	return false
}

func (e *Explorer) done() labs.Turn {
	turn := labs.Turn{Done: true, Outcome: labs.OutcomeReached}
	c := e.Coverage()
	if turn.Message = "The explorer " + signals.Covered(c) + "."; signals.Unexplored(c) {
		turn.Outcome = labs.OutcomeNotReached
	}
	return turn
}

// after returns a turn that makes sense only after the last one.
func (e *Explorer) after(actions ...labs.Action) *turn {
	return &turn{actions: actions, parent: e.last()}
}

// decide returns the next turn, or nil if nothing is left to try.
func (e *Explorer) decide(ctx context.Context, blocked bool) (*turn, error) {
	switch {
	case e.page.Dialog:
		return e.after(labs.AcceptDialog(e.values.phrase())), nil
	case e.page.Blank && e.waited < mostWaits:
		e.waited++
		return &turn{actions: []labs.Action{{Kind: labs.ActionWait, Wait: time.Second}}}, nil
	case blocked: // by a menu or a popover, as a rule
		return e.after(labs.Press("Escape")), nil
	}
	if t, err := e.finish(ctx); t != nil || err != nil {
		return t, err
	}
	if lap := e.lap(); lap != nil {
		return lap, nil
	}
	for {
		n := e.choose(e.situation())
		if n == nil {
			return nil, nil
		}
		var t *turn
		var err error
		if n.present {
			e.trip = nil
			t, err = e.try(ctx, n)
		} else {
			t, err = e.approach(ctx, n)
		}
		if t != nil || err != nil {
			return t, err
		}
	}
}

// finish returns a turn that completes what the last one began, if any.
func (e *Explorer) finish(ctx context.Context) (t *turn, err error) {
	last := e.last()
	switch {
	case last == nil || last.failed:
	case last.unfinished != nil && last.node.present:
		return e.fill(ctx, last.unfinished, last)
	case last.pursue:
		if n := e.sequel(last.node); n != nil {
			if t, err = e.use(ctx, n, plausible); t != nil {
				t.parent, t.pursue = last, n.Onward
			}
		}
	}
	return t, err
}

// lap sends Tab round each page and each modal dialog once.
func (e *Explorer) lap() *turn {
	const longest = 40
	place := e.page.Shape + e.page.Modal
	if !e.keyboard || e.tabbed[place] || !e.isOurs(e.page.URL) {
		return nil
	}
	e.tabbed[place] = true
	stops := len(e.page.Controls) + 2
	for _, form := range e.page.Forms {
		stops += len(form.Fields) + 1
	}
	return e.after(slices.Repeat([]labs.Action{labs.Press("Tab")}, min(stops, longest))...)
}

// try returns the turn that tries n in the next way that it has not been tried.
func (e *Explorer) try(ctx context.Context, n *node) (*turn, error) {
	if n.Href == "" {
		e.spent[n.route]++
	}
	if n.form != nil {
		kind := n.variants[0]
		n.variants, n.tries, n.primed = n.variants[1:], n.tries+1, false
		return e.use(ctx, n, kind)
	}
	now := e.situation()
	primer, prepares := e.primer(n, now)
	e.noteTry(n, now)
	t, err := e.use(ctx, n, plausible)
	if t != nil && e.kinds[n.Key].removes {
		t.pursue = true
	}
	if t == nil || primer == nil {
		return t, err
	}
	// The control is used in the next turn, when the state has become new to it.
	target, err := e.browser.TargetOf(ctx, primer.Control)
	if target.IsZero() {
		return t, err
	}
	n.primed = true
	if prepares == ticked {
		return &turn{actions: []labs.Action{labs.Check(target)}, parent: e.origin(primer.Control)}, nil
	}
	return &turn{actions: []labs.Action{labs.Fill(target, e.values.of(*primer, plausible, e.page))}, parent: n.parent}, nil
}

// use returns the turn that operates n, or nil if it has gone.
func (e *Explorer) use(ctx context.Context, n *node, kind variant) (*turn, error) {
	if n.form != nil {
		return e.fill(ctx, &filling{node: n, kind: kind, entries: e.values.entries(*n.form, kind, n.tries, e.page)}, n.parent)
	}
	t := &turn{node: n, parent: n.parent}
	target, err := e.browser.TargetOf(ctx, n.Control)
	if err != nil || target.IsZero() {
		n.abandon("no target names it")
		return nil, err
	}
	switch {
	case n.hover:
		t.actions = []labs.Action{labs.Hover(target)}
	case n.Role == "checkbox" && n.Checked:
		t.actions = []labs.Action{labs.Uncheck(target)}
	case n.Role == "checkbox":
		t.actions = []labs.Action{labs.Check(target)}
	default:
		t.actions = []labs.Action{labs.Click(target)}
	}
	return t, nil
}
