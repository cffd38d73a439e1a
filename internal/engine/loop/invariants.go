package loop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// everyView is the view of a breach in the world itself, which shows on no page.
const everyView = "*"

// checking is what a session remembers of the lab's own invariants.
type checking struct {
	// done has each invariant's name, alone once it has been checked at all, and with
	// each place at which it need not be checked again.
	done  map[[2]string]bool
	fault error
}

// checkInvariants holds the place that the last action led to to every invariant. One
// that cannot be checked ends the session.
func (s *session) checkInvariants(ctx context.Context) {
	page, ok := s.Executor.(surface.Checked)
	if !ok || len(s.Invariants) == 0 || s.checking.fault != nil {
		return
	}
	if s.checking.done == nil {
		s.checking.done = map[[2]string]bool{}
	}
	for _, c := range s.Invariants {
		check := s.checkScript
		if !c.Always.IsZero() {
			check = s.checkCondition
		}
		if err := check(ctx, page, c); err != nil && ctx.Err() == nil {
			s.checking.fault = fmt.Errorf("the invariant %q could not be checked: %w", c.Name, err)
			return
		}
	}
}

func (s *session) checkScript(ctx context.Context, page surface.Checked, c labs.Invariant) error {
	place := page.Place()
	here := [2]string{c.Name, place.View + "\n" + place.State}
	if !place.Shown || s.checking.done[here] {
		return nil
	}
	found, err := drive(ctx, s, s.Bounds.Observe, func(ctx context.Context) ([]surface.Finding, error) { return page.RunScript(ctx, c.Script) })
	if errors.Is(err, surface.ErrPageLeft) {
		return nil // the view is checked when it is next seen
	}
	s.checking.done[here], s.checking.done[[2]string{c.Name}] = true, true
	for _, f := range found {
		page.Breach(ctx, labs.Signal{
			View: place.View, Key: c.Name + ": " + f.Key, Got: f.Text,
			Text: fmt.Sprintf("the invariant %q found: %s", c.Name, f.Text),
		})
	}
	return err
}

// checkCondition reports a breach in the world once, at the action that caused
// it, and one on the page once for each view.
func (s *session) checkCondition(ctx context.Context, page surface.Checked, c labs.Invariant) error {
	place := page.Place()
	if s.checking.done[[2]string{c.Name, everyView}] || s.checking.done[[2]string{c.Name, place.View}] && place.View != "" {
		return nil
	}
	broken, err := s.staysBroken(ctx, c, place.Shown)
	if !broken || err != nil {
		return err
	}
	if m, _ := c.Always.Evaluate(ctx, s.World, labs.Observation{}); m.Measured && !m.Holds {
		place.View = everyView
	} else if !place.Shown {
		return nil
	}
	s.checking.done[[2]string{c.Name, place.View}] = true
	page.Breach(ctx, labs.Signal{
		View: place.View, Key: c.Name, Expected: c.Always.String(),
		Text: fmt.Sprintf("the invariant %q does not hold", c.Name),
	})
	return nil
}

// staysBroken gives a page that is still loading, or a write that is under way, time to end.
func (s *session) staysBroken(ctx context.Context, c labs.Invariant, onPage bool) (bool, error) {
	deadline := time.Now().Add(s.Bounds.Late)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		last := !time.Now().Before(deadline)
		m, err := s.evaluateInvariant(ctx, c.Always, onPage)
		if m.Measured {
			s.checking.done[[2]string{c.Name}] = true
		}
		if err != nil || m.Holds || !m.Measured {
			return false, err
		}
		if last || !sleep(ctx, pause) {
			return last, nil
		}
	}
}

// evaluateInvariant reads the page only for a condition that the world alone does not decide.
func (s *session) evaluateInvariant(ctx context.Context, c labs.Condition, onPage bool) (labs.Match, error) {
	m, err := bounded.Call(ctx, s.Bounds.Observe, func(ctx context.Context) (labs.Match, error) {
		return c.Evaluate(ctx, s.World, labs.Observation{})
	})
	if err != nil || m.Measured && m.Holds || !onPage {
		return m, err
	}
	seen, err := s.peek(ctx)
	if err != nil {
		return m, err
	}
	return s.evaluateProbed(s.probing(ctx, false), c, seen) // its function may compare one observation with the next
}

// invariantFault ends a session in which an invariant could not be checked.
func (s *session) invariantFault() *Ending {
	if s.checking.fault == nil {
		return nil
	}
	return &Ending{Reason: labs.HarnessError, Detail: s.checking.fault.Error()}
}

func (s *session) warnOfIdleInvariants() {
	for _, c := range s.Invariants {
		if !s.checking.done[[2]string{c.Name}] && s.checking.fault == nil {
			s.out.Warnings = append(s.out.Warnings, fmt.Sprintf("the invariant %q was never checked, since what it reads was never observed", c.Name))
		}
	}
}
