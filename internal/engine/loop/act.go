package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// act performs a batch, up to the first action that fails.
func (s *session) act(ctx context.Context, actions []labs.Action, replayed bool) *Ending {
	s.results = make([]labs.ActionResult, len(actions))
	skip := ""
	for i, action := range actions {
		s.results[i] = labs.ActionResult{Action: action, Failure: skip}
		if skip != "" {
			s.Log.Notice(bundle.Warn, "skipped "+action.String(), skip)
			continue
		}
		if ctx.Err() != nil {
			return s.interrupted(ctx)
		}
		if end := s.stopped(ctx, s.Meter.Check()); end != nil {
			return end
		}

		err := s.attempt(ctx, action, replayed)
		s.results[i].Control = s.takeControl()
		if s.checkInvariants(ctx); s.checking.fault != nil {
			return s.invariantFault()
		}
		refusal, refused := errors.AsType[*labs.ActionError](err)
		switch {
		case err == nil:
			if !isIdle(action) {
				s.material++
			}
		case ctx.Err() != nil:
			return s.interrupted(ctx)
		case refused:
			s.results[i].Failure = s.Redactor.Placeholders(failureOf(refusal))
			if s.results[i].Blame = blameOf(err); s.results[i].Blame == labs.BlameHarness && action.Kind != actor.KindInvalid {
				s.results[i].Failure += harnessNote
			}
			skip = "skipped, because an earlier action of this turn failed"
		case isIdle(action) && errors.Is(err, bounded.ErrStalled):
			s.results[i].Failure, s.results[i].Blame = "the executor "+err.Error(), labs.BlameHarness
		default:
			return s.failed(ctx, labs.ActorError, "the executor", fmt.Errorf("%s: %w", action, err))
		}
	}
	return nil
}

// attempt performs one action of the participant's, and logs it.
func (s *session) attempt(ctx context.Context, action labs.Action, replayed bool) (err error) {
	s.noteAction(action)
	s.Log.Acting()
	s.concealed.last = nil
	defer s.countEffort(action)()
	defer func() { s.logAction(ctx, s.asTyping(action), replayed, err) }()
	if action.Kind == actor.KindInvalid {
		return surface.Cannot("%s", action.Text)
	}
	expanded, err := s.expand(ctx, action)
	if err != nil {
		return err
	}
	if s.Identify && !isAid(action) {
		return s.performRecorded(ctx, action, expanded, replayed)
	}
	return s.perform(ctx, expanded)
}

// expand substitutes secrets and variables. One whose value comes later, as a
// mailed link does, has as long as the action's target would.
func (s *session) expand(ctx context.Context, a labs.Action) (labs.Action, error) {
	late := func(name string) (string, bool, error) {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.Wait, s.Bounds.Wait))
		defer cancel()
		return s.Vars(ctx, name)
	}
	texts := []*string{&a.Text}
	for _, t := range []*labs.Target{&a.Target, &a.To} {
		texts = append(texts, &t.Name, &t.Label, &t.Text, &t.Within, &t.Column, &t.Section, &t.CSS)
	}
	for _, text := range texts {
		var err error
		if *text, err = vars.Expand(*text, late); err != nil {
			return a, err
		}
	}
	return a, nil
}

func (s *session) perform(ctx context.Context, a labs.Action) error {
	if done, err := s.assist(ctx, a); done {
		return err
	}
	if a.Kind == actor.KindSignIn {
		return s.signInAgain(ctx)
	}
	wait := cmp.Or(a.Wait, s.Bounds.Wait)
	if a.Kind == labs.ActionWaitUntil {
		if a.Until.IsZero() {
			return surface.Cannot("there is no condition to wait for")
		}
		return s.await(ctx, wait, "still not true after %s", func(o labs.Observation) (bool, error) {
			m, err := s.evaluate(ctx, a.Until, o)
			return m.Holds, err
		})
	}
	if _, replaying := s.Provider.(actor.Replayer); replaying && a.Kind == labs.ActionWait && a.Text != "" {
		return s.awaitAnswer(ctx, a)
	}
	if wait != surface.DefaultWait && !isIdle(a) {
		a.Wait = wait
	}
	if !a.MustChange {
		return s.execute(ctx, a)
	}
	before, err := s.peek(ctx)
	if err != nil {
		return err
	}
	key := progressKey(before)
	if err := s.execute(ctx, a); err != nil {
		return err
	}
	return s.await(ctx, wait, "nothing changed within %s", func(o labs.Observation) (bool, error) {
		return progressKey(o) != key, nil
	})
}

func (s *session) execute(ctx context.Context, a labs.Action) error {
	var limit time.Duration // only the session's deadline bounds real work
	if isIdle(a) {
		limit = s.Bounds.Idle + a.Wait
	}
	typed, err := drive(ctx, s, limit, func(ctx context.Context) ([]string, error) {
		err := s.Executor.Execute(ctx, a)
		return s.takeConcealed(), err
	})
	s.learnTyped(a, typed)
	return err
}

// await is watch for an action, which fails with a message about its limit.
func (s *session) await(ctx context.Context, limit time.Duration, otherwise string, ready func(labs.Observation) (bool, error)) error {
	ok, err := s.watch(ctx, limit, ready)
	if err == nil && !ok {
		return surface.Refuse(otherwise, limit)
	}
	return err
}
