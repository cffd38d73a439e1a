package review

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

func addSignals(p *labs.ParticipantResult, measured *bundle.Signals) {
	if measured == nil {
		return
	}
	p.SignalsMeasured, p.Coverage = true, measured.Coverage
	for _, s := range measured.Found {
		s.Participants = []string{p.ID}
		p.Signals = append(p.Signals, s)
	}
}

// mergeSignals never leaves a measured run's list nil, so that JSON shows it as empty.
func mergeSignals(r *labs.Result) {
	r.Signals = signals.Merge(r.Participants)
	r.SignalsMeasured = len(r.Participants) > 0 &&
		!slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return !p.SignalsMeasured })
	if r.SignalsMeasured && r.Signals == nil {
		r.Signals = []labs.Signal{}
	}
}

func (p *page) signals(results []labs.ParticipantResult) {
	all := signals.Merge(results)
	if len(all) > 0 {
		p.line("\n## Signals\n")
	}
	for _, s := range all {
		accepted := ""
		if s.Accepted {
			accepted = "; accepted"
		}
		p.line("- %s (%s, step %d%s)", Plain(s.String()), Plain(strings.Join(s.Participants, ", ")), s.Step, accepted)
		if len(s.Reproduce) > 0 {
			p.line("\n  To reproduce (%s):\n", signals.Confirmation(s))
			for _, step := range s.Reproduce {
				p.line("      %s,", strings.Join(strings.Fields(step), " "))
			}
			p.line("")
		}
	}
	for _, r := range results {
		if c := r.Coverage; c != nil {
			lines := []string{signals.Covered(*c), "pages: " + strings.Join(c.Pages, ", ")}
			for _, untried := range c.Untried {
				lines = append(lines, "not tried: "+untried)
			}
			p.list("What "+Plain(r.ID)+" covered", lines)
		}
	}
}
