package serve

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
)

const dateFormat = "2 Jan 2006, 15:04"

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

func historyOf(records []*record) (h history) {
	records = slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return r.dry })
	slices.Reverse(records)
	mostEffort, mostSignals := 1, 1
	for _, r := range records {
		mostEffort, mostSignals = max(mostEffort, orZero(r.gist().Effort)), max(mostSignals, orZero(r.gist().Signals))
	}
	for _, r := range records {
		g := r.gist()
		c := column{Link: PagePath(r.ID), Tone: words.Quiet, Text: r.Created.Format(dateFormat) + ": "}
		switch {
		case r.Damage != "":
			c.Text += "damaged"
		case r.phase != bundle.Finished:
			c.Text += string(r.phase)
		case g.Stopped:
			c.Text += "stopped"
		default:
			c.Tone, c.Reached = words.Good, 100*g.Reached/max(1, g.Sessions)
			did := "reached the goal"
			if g.Explored {
				did = "finished exploring"
			}
			if c.Text += fmt.Sprintf("%d/%d %s", g.Reached, g.Sessions, did); r.failed() {
				c.Tone, c.Reached = words.Bad, min(c.Reached, 75) // one failure in a hundred must show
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

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

// streak is the failures with which a lab's history ends.
type streak struct {
	Text, Link string
}

// streakOf returns nil unless the latest judged run failed.
func streakOf(records []*record) *streak {
	var first *record
	runs, passedBefore := 0, false
	for _, r := range records {
		if r.failed() {
			first, runs = r, runs+1
		} else if passedBefore = r.judged(); passedBefore {
			break
		}
	}
	if first == nil {
		return nil
	}
	text := "Failing since "
	if !passedBefore {
		text = "Failing since its first run, "
	}
	text += first.Created.Format(dateFormat)
	if commit := first.gist().Commit; commit != "" {
		text += ", at commit " + commit
	}
	return &streak{text + " (" + words.Count(runs, "run") + ")", PagePath(first.ID)}
}
