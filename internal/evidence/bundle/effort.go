package bundle

import (
	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/labs"
)

// Effort adds to the effort of the present turn. A turn counts one scroll for
// having moved the page only if it asked for none.
func (s *Session) Effort(e labs.Effort) {
	s.open(func(t *Trace) {
		for len(t.Effort) <= s.turn {
			t.Effort = append(t.Effort, labs.Effort{})
		}
		turn := &t.Effort[s.turn]
		if e.Actions == 0 && turn.Scrolls > 0 {
			e.Scrolls = 0
		}
		*turn = effort.Sum(*turn, e)
	})
}
