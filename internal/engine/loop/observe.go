package loop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// pass looks at the subject, at the start and after each batch of actions.
func (s *session) pass(ctx context.Context) *Ending {
	name := fmt.Sprintf("turn-%02d", s.turn)
	if s.turn == 0 {
		name += "-start"
	}
	s.seen.Notices = nil
	if end := s.look(ctx, name); end != nil {
		return end
	}
	if end := s.dwell(ctx); end != nil {
		return end
	}
	return s.stopWhen(ctx)
}

// look observes, saves the frame under name, and updates the tasks. Notices
// that the participant has not been shown yet are kept.
func (s *session) look(ctx context.Context, name string) *Ending {
	seen, err := s.observe(ctx, s.Executor.Observe)
	if broken := s.Health(); broken != nil && ctx.Err() == nil {
		return &Ending{Reason: labs.HarnessError, Detail: broken.Error()}
	}
	if err != nil {
		return s.failed(ctx, labs.ActorError, "the executor", fmt.Errorf("observe: %w", err))
	}
	if s.Actor.Needs.Frame && len(seen.Screenshot) == 0 {
		return &Ending{Reason: labs.HarnessError, Detail: "the actor needs a screenshot, and the executor gave none"}
	}
	if len(s.seen.Notices) > 0 {
		seen.Notices = append(s.seen.Notices, seen.Notices...)
	}
	s.Log.Effort(effort.Between(s.seen, seen))
	s.seen = seen
	s.keepFrame(ctx, name)
	return s.updateTasks(ctx, seen)
}

// observe asks the executor, and once more if it stalls.
func (s *session) observe(ctx context.Context, how func(context.Context) (labs.Observation, error)) (labs.Observation, error) {
	seen, err := drive(ctx, s, s.Bounds.Observe, how)
	if errors.Is(err, bounded.ErrStalled) {
		s.Log.Notice(bundle.Warn, "executor stalled; observing once more", err.Error())
		seen, err = drive(ctx, s, s.Bounds.Observe, how)
	}
	s.Redactor.Address(seen.URL)
	s.learnFromState("", seen.AppState, 0)
	if err == nil && s.Observed != nil {
		s.Observed(seen)
	}
	return seen, err
}

// peek observes for criteria alone.
func (s *session) peek(ctx context.Context) (labs.Observation, error) {
	if peeker, ok := s.Executor.(surface.Peeker); ok {
		return s.observe(ctx, peeker.Peek)
	}
	return s.observe(ctx, s.Executor.Observe)
}

// watch peeks until ready is true, or limit has passed. A criterion can read
// anything at all, so there is no event to wait for.
func (s *session) watch(ctx context.Context, limit time.Duration, ready func(labs.Observation) (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		last := !time.Now().Before(deadline)
		seen, err := s.peek(ctx)
		if err != nil {
			return false, err
		}
		if ok, err := ready(seen); ok || last || err != nil {
			return ok, err
		}
		if !sleep(ctx, min(pause, time.Until(deadline))) {
			return false, context.Cause(ctx)
		}
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
