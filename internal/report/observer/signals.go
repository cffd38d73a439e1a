package observer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// signal is one signal of one session, with all that a report of it needs.
type signal struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Page  string `json:"page"`
	// Step is the step that shows it, from 1.
	Step int `json:"step"`
	// Facts are what was expected and got, the request and its answer, and the source lines.
	Facts  []fact   `json:"facts,omitempty"`
	Log    []string `json:"log,omitempty"`
	Before *picture `json:"before,omitempty"`
	After  *picture `json:"after,omitempty"`
	// Script has its steps in Language, and Confirmation says whether they met it again.
	Script       string `json:"script,omitempty"`
	Language     string `json:"language,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`

	measured labs.Signal
}

// picture is a frame, and what is marked on it. Frame counts from 1 in runData.Frames.
type picture struct {
	Frame int         `json:"frame"`
	Box   bundle.Box  `json:"box,omitzero"`
	Point *labs.Point `json:"point,omitempty"`
}

// readSignals puts each signal under the action that it followed, as review.md does.
func (p *participant) readSignals(all *bundle.Signals, yaml bool, frames *frameSet) {
	for _, s := range all.Found {
		shown := signal{
			Kind: words.Of(s.Kind), Title: words.Capital(s.Text), Page: s.Page, Step: p.stepOfAction(s.Step),
			Facts: signalFacts(s), Log: s.Log, measured: s,
		}
		if shown.Script, shown.Language = signals.Script(s, yaml); shown.Script != "" {
			shown.Confirmation = signals.Confirmation(s)
		}
		shown.Before, shown.After = p.picturesAround(shown.Step)
		p.Signals = append(p.Signals, shown)
		notes := &p.Steps[shown.Step-1].Notes
		*notes = append(*notes, note{Kind: noteSignal, Title: words.Capital(shown.Kind), Text: s.Text})
	}
	for _, f := range all.Frames {
		if f.Signal < 0 || f.Signal >= len(p.Signals) {
			continue
		}
		p.Width, p.Height = cmp.Or(p.Width, f.Frame.Width), cmp.Or(p.Height, f.Frame.Height)
		if own := (&picture{Frame: frames.number(f.Frame.Path), Box: f.Box}); f.Before {
			p.Signals[f.Signal].Before = own
		} else {
			p.Signals[f.Signal].After = own
		}
	}
	slices.SortStableFunc(p.Signals, func(a, b signal) int { return gravityOf(a.measured) - gravityOf(b.measured) })
}

// gravityOf is lowest for the gravest.
func gravityOf(s labs.Signal) int { return slices.Index(labs.SignalKinds(), s.Kind) }

// picturesAround gives the session's frames before and after a step, for a signal that has none of its own.
func (p *participant) picturesAround(at int) (before, after *picture) {
	s := p.Steps[at-1]
	if s.Number > 0 && s.Frame > 0 {
		before = &picture{Frame: s.Frame, Point: s.Point}
	}
	if s.Number > 0 {
		s = p.Steps[at] // the ending follows the last action
	}
	if s.Frame > 0 {
		after = &picture{Frame: s.Frame}
	}
	return before, after
}

func signalFacts(s labs.Signal) []fact {
	var f facts
	f.add("Expected", s.Expected)
	f.add("Got", s.Got)
	f.add("Request", s.Request)
	f.add("Answer", s.Answer)
	var lines []string
	for _, line := range s.Source {
		lines = append(lines, line.String())
	}
	f.add("Source", strings.Join(lines, "\nor "))
	return f
}
