package bundle

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Bounds on what a broken page can add to a session.
const (
	maxSignals    = 200
	maxSignalText = 500
)

// Signals is what the harness measured in a session. A trace without it was not measured.
type Signals struct {
	// Found leaves out each signal's Participants.
	Found []labs.Signal `json:"found"`
	// Coverage is an explorer's.
	Coverage *labs.Coverage `json:"coverage,omitempty"`
}

// Measuring records that the session's signals are being measured.
func (s *Session) Measuring() { s.open(func(*Trace) { s.changeSignals(func(*Signals) {}) }) }

// changeSignals changes a copy, since the journal may still hold the last one.
// The caller holds the writer's lock.
func (s *Session) changeSignals(change func(*Signals)) {
	t := s.stream().Actor
	next := Signals{Found: []labs.Signal{}}
	if t.Signals != nil {
		next = Signals{slices.Clone(t.Signals.Found), t.Signals.Coverage}
	}
	change(&next)
	t.Signals = &next
	s.journalState()
}

// Signal records a signal at the present step, and returns its index, or -1 if
// the session has it already or has too many.
func (s *Session) Signal(found labs.Signal) (index int) {
	for _, text := range []*string{&found.Text, &found.Page, &found.Control} {
		*text = s.w.redactor.Clip(strings.ToValidUTF8(*text, "\uFFFD"), maxSignalText)
	}
	found.Accepted = slices.ContainsFunc(s.w.plan.Lab.AcceptedSignals, func(p labs.SignalPattern) bool { return p.Matches(found) })
	index = -1
	s.open(func(t *Trace) {
		if found.Step = t.Counts.Actions; s.acting {
			found.Step++
		}
		s.changeSignals(func(all *Signals) {
			same := func(o labs.Signal) bool { return o.Kind == found.Kind && o.Text == found.Text && o.Page == found.Page }
			if len(all.Found) < maxSignals && !slices.ContainsFunc(all.Found, same) {
				index, all.Found = len(all.Found), append(all.Found, found)
			}
		})
	})
	return index
}

// Reproduced gives the signal with that index its steps. The session may have ended.
func (s *Session) Reproduced(index int, steps []string, confirmed bool) {
	steps = s.w.texts(steps)
	s.w.change(func() {
		s.changeSignals(func(all *Signals) { all.Found[index].Reproduce, all.Found[index].Confirmed = steps, confirmed })
	})
}

// Covered records how far an explorer got. The session may have ended.
func (s *Session) Covered(c labs.Coverage) {
	c.Pages, c.Untried = s.w.texts(c.Pages), s.w.texts(c.Untried)
	s.w.change(func() {
		if s.stream().Actor != nil {
			s.changeSignals(func(all *Signals) { all.Coverage = &c })
		}
	})
}
