package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/paste"
	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// replayMended performs the steps of an explorer's mended signals, each list in
// a world of its own, before the session begins. It stops at the first that has returned.
func (r *run) replayMended(ctx context.Context, s *session) {
	entries := r.mendedOf(s)
	if _, running := r.lab.Subject.(labs.URL); len(entries) > 0 && !r.hasFreshWorlds() && (!running || r.lab.Mail != nil) {
		r.bundle.Warn("the steps of mended signals were not replayed first, since this lab can have no second world")
		return
	}
	limited, cancel := context.WithTimeout(ctx, confirmLimit)
	defer cancel()
	for i, e := range entries {
		done := r.rehearse(limited, s, fmt.Sprintf("mended-%d", i+1), e.Steps)
		if at := slices.IndexFunc(done.met, r.hasReturned); at >= 0 {
			s.returned = &done.met[at]
			s.returned.Steps = e.Steps
			return
		}
		if limited.Err() != nil && ctx.Err() == nil {
			r.bundle.Warn(fmt.Sprintf("%s: the steps of %d mended signals were not replayed within %s", s.id, len(entries)-i, confirmLimit))
		}
		if limited.Err() != nil || done.step == 0 { // the session will say why nothing starts
			return
		}
	}
}

// mendedOf returns the entries that s met or, for the first explorer, that a participant
// which is gone did. It leaves out those whose steps use what must now be avoided.
func (r *run) mendedOf(s *session) []baseline.Entry {
	explorers := slices.DeleteFunc(slices.Clone(r.sessions), func(other *session) bool { return !other.actor.Explores })
	return slices.DeleteFunc(slices.Clone(r.baseline.Signals), func(e baseline.Entry) bool {
		if !s.actor.Explores || e.State != baseline.Mended || e.Lab != r.lab.ID || len(e.Steps) == 0 {
			return true
		}
		owner := max(0, slices.IndexFunc(explorers, func(other *session) bool { return other.ID == e.Participant }))
		return explorers[owner] != s || slices.ContainsFunc(e.Steps, func(step labs.SignalStep) bool { return avoids(s.actor.Avoid, step) })
	})
}

func avoids(parts []string, step labs.SignalStep) bool {
	reads := strings.ToLower(strings.Join([]string{step.Name, step.Label, step.Text, step.Value}, "\n"))
	return slices.ContainsFunc(parts, func(part string) bool { return fold.Contains(reads, strings.ToLower(part)) })
}

func (r *run) hasReturned(f rules.Finding) bool {
	f.View, f.Key = r.redactor.Text(f.View), r.redactor.Text(f.Key)
	return !f.Early && r.baseline.StateOf(r.asKnown(f)) == baseline.Mended &&
		!slices.ContainsFunc(r.lab.AcceptedSignals, func(p labs.SignalPattern) bool { return p.Matches(f.Signal) })
}

// retracer takes an explorer's place once a mended signal has returned, as a
// fuzzer stops at a kept input that fails. It performs the steps again, for the evidence.
type retracer struct{ steps []labs.SignalStep }

// NextTurn implements labs.Provider.
func (p *retracer) NextTurn(context.Context, labs.Request) (labs.Turn, error) {
	if len(p.steps) == 0 {
		return labs.Turn{Done: true, Outcome: labs.OutcomeReached, Message: "A mended signal has returned, so the explorer went no further."}, nil
	}
	action := p.steps[0].Action()
	action.Wait, p.steps = rehearsalWait, p.steps[1:]
	return labs.Turn{Actions: []labs.Action{action}}, nil
}

// recordReturned records the mended signal that has returned, as the session met it if it did.
func (r *run) recordReturned(s *session, b *measuredBrowser) {
	f, met := *s.returned, b.Judge().Findings()
	if i := slices.IndexFunc(met, func(m rules.Finding) bool { return signals.Same(m.Signal, f.Signal) }); i >= 0 {
		f = met[i]
		f.Steps, f.Confirmed = s.returned.Steps, true
	}
	f.Reproduce = paste.Steps(f.Steps)
	s.log.Covered(labs.Coverage{Pages: []string{f.Page}})
	r.recordSignal(s, f)
	r.bundle.Warn("the app was explored no further, since the steps of a mended signal met it again")
}
