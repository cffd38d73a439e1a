package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"sync"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// topologyOf returns the kind of shared world that a lab has, if any.
func topologyOf(lab labs.Lab) bundle.Topology {
	_, hosted := lab.Sandbox.(labs.E2B)
	_, running := lab.Subject.(labs.URL)
	switch {
	case lab.SharedWorld == nil:
		return ""
	case lab.Concurrency == 1:
		return bundle.Sequential
	case running && lab.SharedWorld.Owner != "":
		return bundle.ConcurrentPublic
	case hosted && !running:
		return bundle.ConcurrentProvisioned
	}
	return bundle.ConcurrentLocal
}

// concurrencyOf returns how many sessions run at once. For isolated worlds the
// environment can lower it, as a small CI machine may need.
func concurrencyOf(lab labs.Lab) int {
	n := cmp.Or(lab.Concurrency, len(lab.Roster()))
	if most, err := strconv.Atoi(os.Getenv("HUMANISH_CUA_MAX_CONCURRENCY")); err == nil && most > 0 && lab.SharedWorld == nil {
		return min(n, most)
	}
	return n
}

func (r *run) schedule(ctx context.Context) {
	switch topologyOf(r.lab) {
	case "":
		r.fanOut(ctx)
	case bundle.Sequential:
		r.inWorld(ctx, "shared", r.sessions, func(w *subject.World) { r.takeTurns(ctx, w) })
	default:
		r.inWorld(ctx, "shared", r.sessions, func(w *subject.World) { r.actAtOnce(ctx, w) })
	}
	r.compareScreens()
	if stop := r.study.Halt(); stop != nil && stop.Reason == labs.HarnessError && stop.Cause == "" {
		r.fail(errors.New(stop.Detail))
	}
}

// fanOut gives each session a world. The first must open before the rest try, so
// that a subject which cannot start fails once.
func (r *run) fanOut(ctx context.Context) {
	first := make(chan struct{})
	opened := sync.OnceFunc(func() { close(first) })
	r.each(r.sessions, func(s *session) {
		if s == r.sessions[0] {
			defer opened()
		} else {
			<-first
		}
		if stop := r.study.UsedUp(); stop != nil { // a world, which may be rented, would go unused
			r.halt(halt{stop.Cause, stop.Detail})
		}
		if r.mayStart(ctx, s) {
			r.replayMended(ctx, s)
			r.inWorld(ctx, s.id, []*session{s}, func(w *subject.World) {
				opened()
				r.runSession(ctx, s, w, nil)
			})
			r.confirmSignals(ctx, s)
		}
	})
}

// each calls f for the sessions in order, as many at once as the lab allows.
func (r *run) each(sessions []*session, f func(*session)) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, concurrencyOf(r.lab))
	for _, s := range sessions {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			f(s)
		})
	}
	wg.Wait()
}

// halt is why no further session starts.
type halt struct {
	cause  labs.StopCause
	detail string
}

func haltAfter(s *session) halt {
	if s.outcome.Cause == labs.CauseUsageUnreported {
		return halt{labs.CauseUsageUnreported, "the usage of " + s.id + " is unknown, so the caps cannot be kept"}
	}
	if s.outcome.Cause == labs.CauseHarnessAborted {
		return halt{labs.CauseHarnessError, "the run was stopped"}
	}
	if words.AppFault(s.outcome.Detail) {
		return halt{labs.CauseHarnessError, "the app crashed under " + s.id}
	}
	return halt{labs.CauseHarnessError, s.id + " ended with a harness error"}
}

// halt keeps further sessions from starting. The first reason stands.
func (r *run) halt(why halt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.halted = cmp.Or(r.halted, &why)
}

// mayStart reports whether a session may start, and records it as skipped if not.
func (r *run) mayStart(ctx context.Context, s *session) bool {
	if stop := r.study.Halt(); stop != nil {
		r.halt(halt{cmp.Or(stop.Cause, labs.CauseSessionError), stop.Detail})
	}
	r.mu.Lock()
	why := r.halted
	r.mu.Unlock()
	if why == nil && ctx.Err() != nil {
		why = new(r.cutShort(ctx))
	}
	if why != nil {
		skip([]*session{s}, *why)
	}
	return why == nil
}

func skip(sessions []*session, why halt) {
	for _, s := range sessions {
		s.log.Skip(why.cause, "not started: "+why.detail)
	}
}
