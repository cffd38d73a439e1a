package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor/explorer"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/surface/browser/gauge"
	"github.com/humanishtest/humanish/labs"
)

const (
	// patience is how long a page has to answer an action before it has done nothing.
	patience = 2 * time.Second
	// confirmLimit bounds the confirming of one session's signals, and
	// longestRoute the steps that are worth giving.
	confirmLimit = 2 * time.Minute
	longestRoute = 40
)

func (r *run) newGauge(s *session) *gauge.Gauge {
	wait := min(cmp.Or(r.opts.Bounds.Late, patience), cmp.Or(r.opts.Bounds.Wait, patience))
	if s.hasty {
		wait /= 16
	}
	_, explores := s.Actor.(labs.Explorer)
	return gauge.New(gauge.Options{Step: s.log.Step, Patience: wait, Thorough: explores, Keyboard: s.Limits.KeyboardOnly || s.Limits.ScreenReader})
}

// recordSignals records what a session met. For an explorer it adds the
// coverage, and leaves in s.unconfirmed what must wait until the world has closed.
func (r *run) recordSignals(ctx context.Context, s *session, config loop.Config) {
	b, ok := config.Executor.(*measuredBrowser)
	if !ok {
		return
	}
	looking, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	found, err := b.Findings(looking)
	faulted := s.outcome.Reason == labs.HarnessError || s.outcome.Reason == labs.ActorError
	if err != nil && !faulted {
		r.bundle.Warn(fmt.Sprintf("%s: signals were not measured: %v", s.id, err))
	}
	if err != nil || faulted {
		return
	}
	s.log.Measuring()
	e, explores := config.Provider.(*explorer.Explorer)
	if explores {
		s.log.Covered(e.Coverage())
	}
	for _, f := range found {
		if f.Doubtful {
			continue
		}
		if index := s.log.Signal(f.Signal); index >= 0 && explores {
			routes := e.Routes(f.Step)
			s.log.Reproduced(index, explorer.Source(routes[0]), false)
			s.unconfirmed = append(s.unconfirmed, unconfirmed{index, f, routes})
		}
	}
}

// unconfirmed is a recorded signal, and the routes that may lead to it.
type unconfirmed struct {
	index int
	gauge.Finding
	routes [][]labs.Action
}

// confirmSignals gives each signal the first of its routes that meets it again
// in a fresh world. A running app has no such world, one with mail would mix the
// messages of the two, and a hosted one would cost money.
func (r *run) confirmSignals(ctx context.Context, s *session) {
	_, hosted := r.lab.Sandbox.(labs.E2B)
	if _, running := r.lab.Subject.(labs.URL); running || hosted || r.lab.Mail != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, confirmLimit)
	defer cancel()
	type rehearsal struct {
		route []labs.Action
		hasty bool
		met   []gauge.Finding
	}
	var done []rehearsal
	// Every signal gets its shortest route tried before any gets a longer one.
	for round, left := 0, s.unconfirmed; len(left) > 0; round++ {
		left = slices.DeleteFunc(left, func(u unconfirmed) bool {
			if round >= len(u.routes) || len(u.routes[round]) > longestRoute || ctx.Err() != nil {
				return true
			}
			route, hasty := u.routes[round], !u.Late || u.Kind == labs.SignalDeadControl || u.Kind == labs.SignalSilentFailure
			i := slices.IndexFunc(done, func(d rehearsal) bool { return (hasty || !d.hasty) && reflect.DeepEqual(d.route, route) })
			if i < 0 {
				i, done = len(done), append(done, rehearsal{route, hasty, r.rehearse(ctx, s, len(done)+1, route, hasty)})
			}
			met := slices.ContainsFunc(done[i].met, func(f gauge.Finding) bool { return f.Key == u.Key })
			if met {
				s.log.Reproduced(u.index, explorer.Source(route), true)
			}
			return met
		})
	}
}

// rehearse performs steps as s would in a world of their own, and returns what
// they met. It leaves no evidence, and a failure only means that they met nothing.
func (r *run) rehearse(ctx context.Context, s *session, n int, steps []labs.Action, hasty bool) []gauge.Finding {
	w := newWorld(fmt.Sprintf("%s-confirm-%d", s.id, n), func() bool { return false })
	defer r.closeAll(ctx, "the world of "+w.ID, w.World)
	again := &session{Participant: s.Participant, id: s.id, log: s.log, world: w, vars: s.vars, hasty: hasty}
	var err error
	if err = r.openWorld(ctx, w, []*session{again}); err == nil {
		again.entry, err = entryOf(again)
	}
	if err != nil {
		return nil
	}
	executor, err := openPort(ctx, w.World, func(ctx context.Context) (labs.Executor, error) { return r.openBrowser(ctx, again) })
	if err != nil {
		return nil
	}
	b := executor.(*measuredBrowser)
	config := loop.Config{
		World: w.World, Executor: b, Vars: r.variables(again), SignIn: again.signInSteps(), SetUp: r.lab.Browser.SetUp,
		Health: w.Health, Log: s.log, Redactor: r.redactor, Bounds: r.opts.Bounds,
	}
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Wait = time.Second
	}
	if err := loop.Rehearse(ctx, config, func() { b.StartGauge(ctx) }, steps); err != nil {
		return nil
	}
	met, _ := b.Findings(ctx)
	return met
}

// Explores reports whether any of a lab's participants is an explorer.
func Explores(lab labs.Lab) bool {
	return slices.ContainsFunc(lab.Roster(), func(p labs.Participant) bool {
		_, explorer := p.Actor.(labs.Explorer)
		return explorer
	})
}

// HasGoal reports whether a lab has a criterion, or a participant that is no explorer.
func HasGoal(lab labs.Lab) bool {
	return len(lab.Tasks) > 0 || slices.ContainsFunc(lab.Roster(), func(p labs.Participant) bool {
		_, explorer := p.Actor.(labs.Explorer)
		return !explorer || !p.StopWhen.IsZero()
	})
}
