package engine

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor/explorer"
	"github.com/humanishtest/humanish/internal/actor/paste"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// confirmLimit bounds the confirming of one session's signals.
const confirmLimit = 2 * time.Minute

// rehearsalWait is how long a step that has worked before waits for its target.
const rehearsalWait = time.Second

// explored is what came of an explorer's session.
type explored struct {
	*explorer.Explorer
	complete bool
	// suspects are its findings, the gravest first, until they have been recorded.
	suspects []*suspect
}

// suspect is a finding, and the routes that may lead to it.
type suspect struct {
	rules.Finding
	routes [][]labs.SignalStep
}

// recordExploration records an explorer's coverage, and reports whether the provider is one.
func (r *run) recordExploration(s *session, b *measuredBrowser, provider labs.Provider) bool {
	e, ok := provider.(*explorer.Explorer)
	if !ok {
		return false
	}
	coverage := e.Coverage()
	if s.outcome.Reason == labs.ActorError {
		coverage.Complete, coverage.Failure = false, s.outcome.Detail
	}
	s.log.Covered(coverage)
	for _, part := range slices.DeleteFunc(e.Unmatched(), b.Avoided) {
		r.bundle.Warn(fmt.Sprintf("%s: %q in Explorer.Avoid matched no control and no request", s.id, part))
	}
	for _, key := range e.Unused() {
		r.bundle.Warn(fmt.Sprintf("%s: %q in Explorer.Values matched no field", s.id, key))
	}
	s.explored = &explored{Explorer: e, complete: coverage.Complete}
	for _, kind := range labs.SignalKinds() {
		for _, f := range b.Judge().Findings() {
			if f.Kind == kind {
				s.explored.suspects = append(s.explored.suspects, &suspect{f, e.Routes(f)})
			}
		}
	}
	if !r.hasFreshWorlds() {
		r.recordSuspects(s)
	}
	return true
}

// hasFreshWorlds reports whether steps can be performed again from the start. A running app has no
// second world, one with mail would mix the messages of the two, and a hosted one would cost money.
func (r *run) hasFreshWorlds() bool {
	_, hosted := r.lab.Sandbox.(labs.E2B)
	_, running := r.lab.Subject.(labs.URL)
	return !running && !hosted && r.lab.Mail == nil && r.lab.SharedWorld == nil
}

// recordSuspects records the findings that hold. One that rests on a comparison must have been met twice.
func (r *run) recordSuspects(s *session) {
	for _, f := range s.explored.suspects {
		if f.Steps == nil && len(f.routes) > 0 {
			f.Steps = f.routes[0]
		}
		f.Confirmed = f.Confirmed || f.Inferred && f.Times > 1
		if f.Reproduce = paste.Steps(f.Steps); !f.Inferred || f.Confirmed && !f.Early {
			r.recordSignal(s, f.Finding)
		}
	}
	s.explored.suspects = nil
}

// confirmSignals gives each of an explorer's findings the first of its routes that meets it again in a fresh world.
func (r *run) confirmSignals(ctx context.Context, s *session) {
	if s.explored == nil {
		return
	}
	defer r.recordSuspects(s)
	ctx, cancel := context.WithTimeout(ctx, confirmLimit)
	defer cancel()
	var done []*rehearsal
	// Every finding gets its shortest route tried before any gets a longer one.
	for round, left := 0, slices.Clone(s.explored.suspects); len(left) > 0; round++ {
		left = slices.DeleteFunc(left, func(f *suspect) bool {
			if round >= len(f.routes) || ctx.Err() != nil {
				return true
			}
			route := f.routes[round]
			i := slices.IndexFunc(done, func(d *rehearsal) bool { return reflect.DeepEqual(d.steps, route) })
			if i < 0 {
				i, done = len(done), append(done, r.rehearse(ctx, s, fmt.Sprintf("confirm-%d", len(done)+1), route))
			}
			if f.Confirmed = slices.ContainsFunc(done[i].met, func(m rules.Finding) bool { return m.ID == f.ID && (!f.Early || !m.Early) }); f.Confirmed {
				f.Steps, f.Early = route, false
				s.shots.adopt(f.Finding, done[i])
			}
			return f.Confirmed
		})
	}
}

// rehearsal is steps that are performed apart from any session, and what they met.
type rehearsal struct {
	steps []labs.SignalStep
	// step is the number of the one under way.
	step  int
	met   []rules.Finding
	shots album
}

// rehearse performs steps as s would in a world of their own. It leaves no
// evidence, and a failure only means that they met nothing.
func (r *run) rehearse(ctx context.Context, s *session, name string, steps []labs.SignalStep) *rehearsal {
	done := &rehearsal{steps: steps, shots: s.explored.albumFor(steps)}
	w := newWorld(s.id+"-"+name, func() bool { return false })
	defer r.closeAll(ctx, "the world of "+w.ID, w.World)
	again := &session{Participant: s.Participant, id: s.id, actor: s.actor, log: s.log.Muted(), world: w, vars: s.vars, rehearsal: done}
	var err error
	if err = r.openWorld(ctx, w, []*session{again}); err == nil {
		again.entry, err = entryOf(again)
	}
	if err != nil {
		return done
	}
	executor, err := openPort(ctx, w.World, func(ctx context.Context) (labs.Executor, error) { return r.openBrowser(ctx, again) })
	if err != nil {
		return done
	}
	b := executor.(*measuredBrowser)
	config := loop.Config{
		World: w.World, Executor: b, Vars: r.variables(again), SignIn: again.signInSteps(), SetUp: r.lab.Browser.SetUp,
		Health: w.Health, Log: again.log, Redactor: r.redactor, Invariants: r.invariants, Bounds: r.opts.Bounds,
	}
	actions := make([]labs.Action, len(steps))
	for i, step := range steps {
		actions[i] = step.Action()
		actions[i].Wait = rehearsalWait
	}
	begin := func(step int) {
		b.StartFacts(ctx)
		done.step = step
	}
	if err := loop.Rehearse(ctx, config, begin, actions); err == nil && b.FinishFacts(ctx) == nil {
		done.met = b.Judge().Findings()
	}
	return done
}

// compareScreens tells each explorer on a narrow screen of the views that only one on a wider screen reached.
func (r *run) compareScreens() {
	for _, narrow := range r.sessions {
		wide := slices.IndexFunc(r.sessions, func(s *session) bool {
			return s.explored != nil && s.Screen().Width > narrow.Screen().Width && s.Entry == narrow.Entry && s.Target == narrow.Target &&
				reflect.DeepEqual(s.SignIn, narrow.SignIn)
		})
		if wide < 0 || narrow.explored == nil || !narrow.explored.complete {
			continue
		}
		views := r.sessions[wide].explored.Beyond(narrow.explored.Explorer)
		if len(views) == 0 {
			continue
		}
		text := fmt.Sprintf("on a screen %d px wide nothing leads to %s, which %s opens on a wider one", narrow.Screen().Width, views[0].Page, views[0].Link)
		if len(views) > 1 {
			text += fmt.Sprintf("; nor to %d more of its views", len(views)-1)
		}
		r.recordSignal(narrow, rules.Finding{Signal: labs.Signal{
			Kind: labs.SignalCutOff, Text: text, Page: views[0].Page, View: views[0].View, Key: "the way to it", Control: views[0].Link,
		}})
	}
}
