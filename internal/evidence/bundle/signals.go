package bundle

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/signals"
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
	// Frames has those that Found names as Before and After.
	Frames []SignalFrame `json:"frames,omitempty"`
	// Coverage is an explorer's.
	Coverage *labs.Coverage `json:"coverage,omitempty"`
}

// Measuring records that the session's signals were measured. Like the other
// methods about signals, it may be called after End.
func (s *Session) Measuring() { s.changeSignals(func(*Signals) {}) }

// Step returns the number of actions attempted, with one that is under way.
func (s *Session) Step() int {
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	n := 0
	if t := s.stream().Actor; t != nil {
		n = t.Counts.Actions
	}
	if s.acting {
		n++
	}
	return n
}

func (s *Session) changeSignals(change func(*Signals)) {
	s.open(func(*Trace) {})
	s.w.change(func() {
		if t := s.stream().Actor; t != nil {
			t.Signals = cmp.Or(t.Signals, &Signals{Found: []labs.Signal{}})
			change(t.Signals)
		}
	})
}

// Signal records a signal and returns its index, or -1 if the session has it
// already or has too many. In a session under way, Step defaults to the present one.
func (s *Session) Signal(found labs.Signal) (index int) {
	for _, text := range []*string{&found.Text, &found.Page, &found.Control, &found.View, &found.Key, &found.Expected, &found.Got, &found.Request, &found.Answer} {
		*text = s.w.clip(*text, maxSignalText)
	}
	found.Covers, found.Reproduce, found.Log, found.Steps = s.w.texts(found.Covers), s.w.texts(found.Reproduce), s.w.texts(found.Log), slices.Clone(found.Steps)
	for i := range found.Steps {
		step := &found.Steps[i]
		for _, text := range []*string{&step.Value, &step.Name, &step.Label, &step.Text, &step.Within, &step.Column, &step.Section, &step.CSS} {
			*text = s.w.text(*text)
		}
	}
	found.Accepted = s.w.plan.accepts(found)
	index, step := -1, s.Step()
	s.changeSignals(func(all *Signals) {
		if Pending(s.stream().Status) {
			found.Step = cmp.Or(found.Step, step)
		}
		// Accepted signals must not crowd out the first that is not.
		room := len(all.Found) < maxSignals || !found.Accepted && !slices.ContainsFunc(all.Found, func(o labs.Signal) bool { return !o.Accepted })
		if room && !signals.Among(all.Found, found) {
			index, all.Found = len(all.Found), append(all.Found, found)
		}
	})
	return index
}

// Covered records how far an explorer got.
func (s *Session) Covered(c labs.Coverage) {
	c.Pages, c.Untried = s.w.texts(c.Pages), s.w.texts(c.Untried)
	c.Failure, c.Forms = s.w.text(c.Failure), slices.Clone(c.Forms)
	for i, f := range c.Forms {
		c.Forms[i].View, c.Forms[i].Name, c.Forms[i].Said = s.w.text(f.View), s.w.text(f.Name), s.w.clip(f.Said, maxSignalText)
	}
	met := map[string][]string{}
	for view, keys := range c.Met {
		met[s.w.text(view)] = s.w.texts(keys)
	}
	c.Met = met
	s.changeSignals(func(all *Signals) { all.Coverage = &c })
}
