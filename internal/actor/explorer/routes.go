package explorer

import (
	"reflect"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// Routes returns lists of steps that may lead from the start of a session to a finding, the shortest first.
// If the page could still have caught up when that was met, they wait for it.
func (e *Explorer) Routes(f rules.Finding) [][]labs.SignalStep {
	const mostWithWaits = 2
	routes := e.routesTo(f)
	if !f.Early {
		return routes
	}
	var patient []labs.SignalStep
	for number := f.From; number <= f.Step; number++ {
		s := e.stepAt(number)
		if s.Obstacle != "" && number < f.Step {
			continue
		}
		patient = append(patient, e.steps(number, number)...)
		if s.Step == number && number < f.Step && (s.Kept() || s.Before.URL != s.After.URL && !s.Loaded()) {
			patient = append(patient, slices.Repeat([]labs.SignalStep{{Do: labs.ActionWait}}, secondsFor(s.After))...)
		}
	}
	routes = routes[:min(len(routes), mostWithWaits)]
	for i, route := range routes {
		routes[i] = slices.Concat(route[:max(0, len(route)-len(e.steps(f.From, f.Step)))], patient)
	}
	return routes
}

func (e *Explorer) routesTo(f rules.Finding) (routes [][]labs.SignalStep) {
	const longestWalk, mostEarlier = 250, 3
	longest := 60
	add := func(parts ...[]labs.SignalStep) {
		route := slices.Concat(parts...)
		if len(route) > 0 && len(route) <= longest && !e.needsEarlierItem(route) && !slices.ContainsFunc(routes, func(known []labs.SignalStep) bool { return reflect.DeepEqual(known, route) }) {
			routes = append(routes, route)
		}
	}
	if f.Step == 0 {
		return [][]labs.SignalStep{{{Do: labs.ActionNavigate, Value: pathOf(e.entry)}}}
	}
	at := slices.IndexFunc(e.runs, func(r run) bool { return r.from <= f.Step && (f.Step <= r.to || r.to == 0) })
	shortest := e.leadUpTo(f.From, f.Step)
	defer func() {
		if len(routes) == 0 && len(shortest) > 0 && len(shortest) <= longest { // it still tells a reader what was done
			routes = append(routes, shortest)
		}
	}()
	if add(shortest); at < 0 {
		return routes
	}
	from := min(e.runs[at].from, f.From)
	add(e.stretch(from, f.Step))
	// It may need what earlier tasks have left: first the latest that made something, then the very first, then the task before.
	makers := slices.DeleteFunc(slices.Clone(e.runs[:at]), func(r run) bool { return r.to >= from || !e.changedData(r) })
	for _, earlier := range [][]run{e.makersOf(makers, from, f.Step), makers[:min(len(makers), 1)], e.runs[max(0, at-1):at], makers[max(0, len(makers)-mostEarlier):]} {
		var parts [][]labs.SignalStep
		for _, r := range earlier {
			parts = append(parts, e.stretch(r.from, min(e.lastChange(r), from-1)))
		}
		add(append(parts, e.continuation(from, f.Step))...)
	}
	if f.Inferred && f.Times < 2 { // it would go unreported
		longest = longestWalk
	}
	add(e.steps(1, f.Step))
	return routes
}

// needsEarlierItem reports whether a route aims at something that the explorer made, and that a fresh world will not have.
func (e *Explorer) needsEarlierItem(route []labs.SignalStep) bool {
	typed := ""
	for _, s := range route {
		if made := e.values.wholeIn(s.Name + " " + s.Within + " " + s.Text); made != "" && !strings.Contains(typed, made) {
			return true
		}
		typed += s.Value + "\n"
	}
	return false
}

// steps are the actions of those numbers that worked. The last may have failed by the very defect.
func (e *Explorer) steps(from, to int) (steps []labs.SignalStep) {
	for _, s := range e.judge.Steps() {
		if s.Step >= from && s.Step <= to && s.Action.Do != "" && s.Action.Do != actor.KindSignIn && (s.Obstacle == "" || s.Step == to) {
			steps = append(steps, s.Action)
		}
	}
	return steps
}

func (e *Explorer) stepAt(number int) *rules.Step {
	all := e.judge.Steps()
	i := slices.IndexFunc(all, func(s *rules.Step) bool { return s.Step >= number && s.Action.Do != "" })
	if i < 0 {
		return e.judge.Last()
	}
	return all[i]
}

// leadUpTo is a stretch of actions, after a visit to its page and the presses that opened its dialog or menu.
func (e *Explorer) leadUpTo(from, to int) []labs.SignalStep {
	first := e.stepAt(from)
	if first.Answered != nil && from > 1 {
		return e.leadUpTo(from-1, to)
	}
	route := e.steps(from, to)
	if first.Action.Do == labs.ActionNavigate {
		return route
	}
	for ; first.Parent != nil && first.Parent.Step < first.Step && (first.Parent.Before.URL == first.Parent.After.URL || e.judge.ShapeOf(first.Before.URL) != rules.PageOf(first.Before.URL)); first = first.Parent {
		if sent := first.Parent.Sent; sent != nil {
			return slices.Concat(e.leadUpTo(sent.From(), first.Parent.Step), route)
		}
		route = slices.Insert(route, 0, first.Parent.Action)
	}
	if first.Before.URL == e.entry {
		return route
	}
	return slices.Insert(route, 0, labs.SignalStep{Do: labs.ActionNavigate, Value: pathOf(first.Before.URL)})
}

// stretch is a task's actions, from wherever the session stands.
func (e *Explorer) stretch(from, to int) []labs.SignalStep {
	if to < from {
		return nil
	}
	return e.leadUpTo(from, to)
}

// continuation is a stretch that follows others. It loads its page anew, unless the app would forget by that.
func (e *Explorer) continuation(from, to int) []labs.SignalStep {
	route := e.leadUpTo(from, to)
	if len(route) > 0 && route[0].Do != labs.ActionNavigate && slices.ContainsFunc(e.judge.Steps(), (*rules.Step).Wrote) {
		return slices.Insert(route, 0, labs.SignalStep{Do: labs.ActionNavigate, Value: pathOf(e.entry)})
	}
	return route
}

func changes(s *rules.Step) bool {
	return s.Wrote() || s.Sent != nil && s.Sent.Outcome == rules.Accepted && len(s.Sent.Tags()) > 0
}

func (e *Explorer) changedData(r run) bool {
	return slices.ContainsFunc(e.judge.Steps(), func(s *rules.Step) bool { return s.Step >= r.from && s.Step <= r.to && changes(s) })
}

// lastChange is the number of a run's last action that changed data, or else of its last.
func (e *Explorer) lastChange(r run) int {
	for _, s := range slices.Backward(e.judge.Steps()) {
		if s.Step >= r.from && s.Step <= r.to && changes(s) {
			return s.Step
		}
	}
	return r.to
}

// makersOf returns the runs that typed what a stretch's targets name, and those that they in turn need.
func (e *Explorer) makersOf(makers []run, from, to int) (needed []run) {
	wanted := e.leadUpTo(from, to)
	for _, r := range slices.Backward(makers) {
		steps := e.steps(r.from, r.to)
		if slices.ContainsFunc(steps, func(typed labs.SignalStep) bool {
			made := e.values.wholeIn(typed.Value)
			return made != "" && slices.ContainsFunc(wanted, func(s labs.SignalStep) bool { return e.values.wholeIn(s.Name+" "+s.Within+" "+s.Text) == made })
		}) {
			needed, wanted = slices.Insert(needed, 0, r), append(wanted, steps...)
		}
	}
	return needed
}
