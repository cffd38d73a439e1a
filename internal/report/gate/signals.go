package gate

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// judgeSignals passes over a lab without a browser, which can have none, but not
// one whose browser sessions were not all measured.
func (rule Rule) judgeSignals(row *Row, r *labs.Result) {
	const mostShown = 10
	row.Signals = signals.Open(signals.Merge(r.Participants))
	measured := func(p labs.ParticipantResult) bool { return p.SignalsMeasured }
	browserless := !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool {
		return measured(p) || p.Browser != "" || p.Skipped || p.Status == labs.StatusFailed
	})
	switch {
	case !rule.NoSignals:
	case len(row.Signals) > 0:
		row.fail("it has %s:", words.Count(len(row.Signals), "signal"))
		var lines []string
		for _, s := range row.Signals {
			lines = append(lines, explain.Line(s.String()))
		}
		row.Reasons = append(row.Reasons, explain.Shorten(lines, mostShown)...)
	case browserless:
		row.Warnings = append(row.Warnings, "it used no browser, so it measured no signals")
	case slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return !measured(p) }):
		row.fail("not every session measured signals")
	}
}
