// Package signals identifies, orders and words what the harness measured in sessions.
package signals

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Same reports whether two signals, of one run or of two, are one defect. A
// signal stored by an earlier release has no view, and is known by its words.
func Same(a, b labs.Signal) bool {
	if a.View == "" || b.View == "" {
		return a.Kind == b.Kind && a.Page == b.Page && a.Text == b.Text
	}
	return a.Kind == b.Kind && a.View == b.View && a.Key == b.Key
}

// Among reports whether list has the same defect as s.
func Among(list []labs.Signal, s labs.Signal) bool {
	return slices.ContainsFunc(list, func(other labs.Signal) bool { return Same(other, s) })
}

// ID is a short name for a defect, which stays the same from run to run.
func ID(s labs.Signal) string {
	if s.View == "" {
		s.View, s.Key = s.Page, s.Text
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.Kind, s.View, s.Key))
	return fmt.Sprintf("%x", sum[:4])
}

// Merge returns the signals of all participants, each once, in the order of [Sort].
func Merge(participants []labs.ParticipantResult) []labs.Signal {
	var merged []labs.Signal
	for _, p := range participants {
		for _, s := range p.Signals {
			i := slices.IndexFunc(merged, func(m labs.Signal) bool { return Same(m, s) })
			if i < 0 {
				s.Participants = nil
				i, merged = len(merged), append(merged, s)
			}
			m := &merged[i]
			if m.Accepted = m.Accepted && s.Accepted; !slices.Contains(m.Participants, p.ID) {
				m.Participants = append(m.Participants, p.ID)
			}
		}
	}
	Sort(merged)
	return merged
}

// Sort puts the gravest kinds first, and keeps the order within a kind.
func Sort(list []labs.Signal) {
	kinds := labs.SignalKinds()
	slices.SortStableFunc(list, func(a, b labs.Signal) int {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	})
}

// Open returns the signals that the lab does not accept.
func Open(all []labs.Signal) []labs.Signal {
	return slices.DeleteFunc(slices.Clone(all), func(s labs.Signal) bool { return s.Accepted })
}

// Breaches returns the signals that a lab has declared to be failures: all open
// ones if it has a baseline, and otherwise those of its invariants.
func Breaches(r *labs.Result) []labs.Signal {
	return slices.DeleteFunc(Open(Merge(r.Participants)), func(s labs.Signal) bool { return r.Baseline == "" && s.Kind != labs.SignalCustom })
}

// Failing returns the signals that fail a lab's default spec: its [Breaches],
// and all open ones if it has an explorer.
func Failing(r *labs.Result) []labs.Signal {
	if Explores(r) {
		return Open(Merge(r.Participants))
	}
	return Breaches(r)
}

// Group sets unnamed controls apart if there are several, since they come by
// the dozen and would bury the rest. Both lists are sorted.
func Group(list []labs.Signal) (others, unnamed []labs.Signal) {
	others = slices.Clone(list)
	Sort(others)
	first := slices.IndexFunc(others, func(s labs.Signal) bool { return s.Kind == labs.SignalUnnamedControl })
	if first < 0 || first == len(others)-1 {
		return others, nil
	}
	return others[:first:first], others[first:]
}

// Unnamed puts the second list of [Group] on one line.
func Unnamed(unnamed []labs.Signal) string {
	const mostPages = 5
	var pages []string
	for _, s := range unnamed {
		if !slices.Contains(pages, s.Page) {
			pages = append(pages, s.Page)
		}
	}
	where := strings.Join(pages[:min(len(pages), mostPages)], ", ")
	if rest := len(pages) - mostPages; rest > 0 {
		where += fmt.Sprintf(" and %d more", rest)
	}
	return fmt.Sprintf("%s on %s: %d controls have no accessible name", labs.SignalUnnamedControl, where, len(unnamed))
}

// Lines gives each signal a line, the gravest first, and unnamed controls one together.
func Lines(list []labs.Signal) (lines []string) {
	others, unnamed := Group(list)
	for _, s := range others {
		lines = append(lines, s.String())
	}
	if len(unnamed) > 0 {
		lines = append(lines, Unnamed(unnamed))
	}
	return lines
}

// Confirmation says how far a signal's steps can be trusted.
func Confirmation(s labs.Signal) string {
	if s.Confirmed {
		return "confirmed"
	}
	return "not confirmed"
}
