package observer

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// coverage is how far one explorer got.
type coverage struct {
	ID       string `json:"id"`
	Summary  string `json:"summary"`
	Controls int    `json:"controls"`
	Tried    int    `json:"tried"`
	Views    []view `json:"views,omitempty"`
	// Forms counts those that it found, and Refused has the ones that were never accepted.
	Forms   int                 `json:"forms"`
	Refused []labs.FormCoverage `json:"refused,omitempty"`
	Untried []string            `json:"untried,omitempty"`
}

// view is a page that an explorer reached, and the first step that it took there, if any.
type view struct {
	Address string `json:"address"`
	Step    int    `json:"step,omitempty"`
}

func coverageOf(r *labs.Result, participants []participant) (all []coverage) {
	for i, p := range r.Participants {
		c := p.Coverage
		if c == nil {
			continue
		}
		shown := coverage{
			ID: p.ID, Summary: words.Capital(signals.Covered(*c)) + ".", Controls: c.Controls, Tried: c.Tried, Untried: c.Untried,
			Forms: len(c.Forms), Refused: slices.DeleteFunc(slices.Clone(c.Forms), func(f labs.FormCoverage) bool { return f.Accepted }),
		}
		for _, page := range c.Pages {
			shown.Views = append(shown.Views, view{page, 1 + slices.IndexFunc(participants[i].Steps, func(s step) bool { return s.Address == page })})
		}
		all = append(all, shown)
	}
	return all
}
