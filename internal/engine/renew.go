package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/world/subject"
)

const (
	// mostRenewals is how often an explorer gets a fresh world after its app has crashed.
	mostRenewals = 5
	// dying is how long after it has dropped a connection a program may be seen to end.
	dying = time.Second
)

// noteCrash marks the record in which an explorer's app crashed, and returns the
// function that gives the explorer a fresh world, once the old one has been asked why.
func (r *run) noteCrash(ctx context.Context, s *session, record *facts.Record) (renew func()) {
	awaitEnd(ctx, s.world, record)
	crash := r.crashOf(s)
	if record.Crashed = crash != nil && record.Action.Do != ""; !record.Crashed {
		return func() {}
	}
	return func() { r.renew(ctx, s, crash) }
}

// awaitEnd waits for a program that has dropped a request of the record to end, if
// it is going to, so that its last output is there.
func awaitEnd(ctx context.Context, w *subject.World, record *facts.Record) {
	dropped := func(q *facts.Request) bool {
		u, err := url.Parse(q.URL)
		return q.Failed() && q.Status == 0 && err == nil && isOf(w, u)
	}
	if w.Ended != nil && slices.ContainsFunc(record.Requests, dropped) {
		select {
		case <-w.Ended:
		case <-time.After(dying):
		case <-ctx.Done():
		}
	}
}

// crashOf returns how the app of an explorer has crashed, if it has and can be given a fresh world.
func (r *run) crashOf(s *session) error {
	if !s.actor.Explores || s.rehearsal != nil || s.renewals >= mostRenewals || !r.hasFreshWorlds() {
		return nil
	}
	if err := s.world.Health(); err != nil && words.AppFault(err.Error()) {
		return err
	}
	return nil
}

// renew replaces a world whose app has crashed. The new one has the address that the browser knows.
func (r *run) renew(ctx context.Context, s *session, crash error) {
	w := s.world
	if s.renewals++; s.renewals == 1 {
		r.fail(crash)
	}
	s.log.Notice(bundle.Warn, "the app crashed", "The explorer goes on in a fresh world.")
	s.renewing.Lock()
	defer s.renewing.Unlock()
	r.closeAll(ctx, "the world of "+w.ID, w.World)
	w.Port, _ = strconv.Atoi(w.Vars["PORT"])
	if err := r.openWorld(ctx, w, []*session{s}); err != nil {
		w.Health = func() error { return fmt.Errorf("the subject did not start again: %w", err) }
	}
}

// healthOf is the loop's check of a session's world. An explorer's crash waits for its next record.
func (r *run) healthOf(s *session) error {
	if r.crashOf(s) != nil {
		return nil
	}
	return s.world.Health()
}
