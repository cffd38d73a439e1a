// Package words is the one place that words outcomes and costs, for reviews,
// pages, the command and failure messages alike.
package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Tone says whether something is good news.
type Tone string

// The tones.
const (
	Good  Tone = "good"
	Warn  Tone = "warn"
	Bad   Tone = "bad"
	Quiet Tone = "quiet"
)

// Label is a short name, and a sentence that explains it.
type Label struct {
	Text string
	Tone Tone
	Note string
}

// Of turns a code such as timed_out into words.
func Of[T ~string](code T) string {
	return strings.NewReplacer("_", " ", "-", " ").Replace(string(code))
}

// Capital starts text with a capital letter.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Count returns "1 turn" or "2 turns".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Cost says how much of a cost is known, and from which rates.
func Cost(c labs.Cost) string {
	text := c.Estimate.String()
	if IsNothing(c) {
		return "none"
	} else if !c.Complete && c.Estimate.Micros() == 0 {
		return "unknown"
	} else if !c.Complete {
		text = "at least " + text
	}
	if c.RatesAsOf != "" {
		text += " (rates as of " + c.RatesAsOf + ")"
	}
	return text
}

// WithAnalyses adds to the cost of a run's sessions that of its analyses, if it had any.
func WithAnalyses(sessions labs.Cost, analyses *labs.Cost) labs.Cost {
	if analyses == nil {
		return sessions
	}
	return budget.Total(sessions, *analyses)
}

// Spent puts WithAnalyses into words.
func Spent(sessions labs.Cost, analyses *labs.Cost) string {
	if analyses == nil || IsNothing(*analyses) {
		return Cost(sessions)
	}
	return Cost(WithAnalyses(sessions, analyses)) + ", of which analysis " + Cost(labs.Cost{Estimate: analyses.Estimate, Complete: analyses.Complete})
}

// Task says how many sessions completed a task, as far as that was measured.
func Task(t bundle.TaskCount) string {
	switch {
	case !t.Observable:
		return "no hidden criterion"
	case t.HeldAtStart > 0:
		return fmt.Sprintf("%d/%d (%d held from the start)", t.Completed, t.Sessions, t.HeldAtStart)
	case t.Unmeasured > 0:
		return fmt.Sprintf("%d/%d (%d never measured)", t.Completed, t.Sessions, t.Unmeasured)
	}
	return fmt.Sprintf("%d/%d", t.Completed, t.Sessions)
}
