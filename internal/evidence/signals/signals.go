// Package signals merges and words what the harness measured in sessions.
package signals

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// Same reports whether two signals, of one run or of two, are one obstacle.
func Same(a, b labs.Signal) bool { return a.Kind == b.Kind && a.Text == b.Text && a.Page == b.Page }

// Merge returns the signals of all participants, each once, in the order in
// which they were met.
func Merge(participants []labs.ParticipantResult) []labs.Signal {
	var merged []labs.Signal
	for _, p := range participants {
		for _, s := range p.Signals {
			if i := slices.IndexFunc(merged, func(m labs.Signal) bool { return Same(m, s) }); i >= 0 {
				merged[i].Participants = append(merged[i].Participants, p.ID)
				continue
			}
			s.Participants = []string{p.ID}
			merged = append(merged, s)
		}
	}
	return merged
}

// Open returns the signals that the lab does not accept.
func Open(all []labs.Signal) []labs.Signal {
	return slices.DeleteFunc(slices.Clone(all), func(s labs.Signal) bool { return s.Accepted })
}

// Covered puts an explorer's coverage in a few words.
func Covered(c labs.Coverage) string {
	pages := "pages"
	if len(c.Pages) == 1 {
		pages = "page"
	}
	text := fmt.Sprintf("tried %d of %d controls on %d %s", c.Tried, c.Controls, len(c.Pages), pages)
	if !c.Complete {
		text += ", and stopped with more to try"
	}
	return text
}

// Unexplored reports whether an explorer saw only blank pages, or could use none of the controls.
func Unexplored(c labs.Coverage) bool { return len(c.Pages) == 0 || c.Tried == 0 && c.Controls > 0 }

// Confirmation says how far a signal's steps can be trusted.
func Confirmation(s labs.Signal) string {
	if s.Confirmed {
		return "confirmed in a fresh world"
	}
	return "not confirmed"
}
