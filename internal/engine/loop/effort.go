package loop

import (
	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/labs"
)

// keyCounter is an executor that presses keys on a keyboard participant's behalf.
type keyCounter interface {
	// Presses counts them so far. Typed text is not counted.
	Presses() int
}

// countEffort is called before an action, and its result afterwards.
func (s *session) countEffort(a labs.Action) func() {
	limits := s.Participant.Limits
	presses := func() int { return 0 }
	if counter, ok := s.Executor.(keyCounter); ok {
		presses = counter.Presses
	}
	before := presses()
	return func() { s.Log.Effort(effort.Of(a, limits.KeyboardOnly || limits.ScreenReader, presses()-before)) }
}
