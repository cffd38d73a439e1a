package serve

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/gate"
)

const dateFormat = "2 Jan 2006, 15:04 MST"

// history is some runs of a lab as columns, the oldest first.
type history struct {
	Columns []column
	// Effort and Signals are the latest figures, or nil if no run has one.
	Effort, Signals *int
}

// column has the heights of a run's bars, in per cent.
type column struct {
	Link, Text               string
	Tone                     words.Tone
	Reached, Effort, Signals int
}

func historyOf(tries []*gate.Try, fails func(*gate.Try) bool) (h history) {
	tries = slices.DeleteFunc(slices.Clone(tries), func(t *gate.Try) bool { return t.Dry || t.Refusal != nil })
	slices.Reverse(tries)
	mostEffort, mostSignals := 1, 1
	for _, t := range tries {
		mostEffort, mostSignals = max(mostEffort, orZero(t.Gist.Effort)), max(mostSignals, orZero(t.Gist.Signals))
	}
	for _, t := range tries {
		g := t.Gist
		c := column{Link: PagePath(t.ID), Tone: words.Quiet, Text: t.Created.Local().Format(dateFormat) + ": " + outcomeOf(t)}
		if t.Judged() {
			if c.Tone, c.Reached = words.Good, 100*g.Reached/max(1, g.Sessions); fails(t) {
				c.Tone, c.Reached = words.Bad, min(c.Reached, 75) // one failure in a hundred must show
			} else if g.Unfinished > 0 {
				c.Tone = words.Warn
			}
			if g.Effort != nil {
				h.Effort, c.Effort, c.Text = g.Effort, 100**g.Effort/mostEffort, c.Text+", "+words.Count(*g.Effort, "input")
			}
			if g.Signals != nil {
				h.Signals, c.Signals, c.Text = g.Signals, 100**g.Signals/mostSignals, c.Text+", "+words.Count(*g.Signals, "signal")
			}
		}
		h.Columns = append(h.Columns, c)
	}
	return h
}

func outcomeOf(t *gate.Try) string {
	g := t.Gist
	switch {
	case t.Phase != bundle.Finished:
		return string(t.Phase)
	case g.Stopped:
		return "stopped"
	case g.Unfinished > 0:
		return fmt.Sprintf("%d/%d completed, %s", g.Reached-g.Unfinished, g.Sessions, words.Count(g.Unfinished, "unfinished explorer"))
	case g.Explored:
		return fmt.Sprintf("%d/%d finished exploring", g.Reached, g.Sessions)
	}
	return fmt.Sprintf("%d/%d reached the goal", g.Reached, g.Sessions)
}

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

// streak is the failures with which a lab's history ends.
type streak struct {
	Text, Link, Why string
}

func (rs *runs) streakOf(f *gate.Failure) *streak {
	if f == nil {
		return nil
	}
	s := &streak{Text: "Failing since " + f.Since.Created.Local().Format(dateFormat), Why: rs.why(f.Why)}
	if f.Always {
		s.Text = "Failing in every run that is kept"
	} else if f.Commit != "" {
		s.Text += ", at commit " + f.Commit
	}
	if s.Text += " (" + words.Count(f.Tries, "run") + ")"; f.Since.Refusal == nil {
		s.Link = PagePath(f.Since.ID)
	}
	return s
}
