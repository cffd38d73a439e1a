package gate

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// judgeExplorers fails an explorer that did not explore under any rule, and an
// unfinished one only on request.
func (rule Rule) judgeExplorers(row *Row, r *labs.Result) {
	for _, line := range words.Unexplored(r) {
		row.fail("%s", line)
	}
	row.Unfinished, row.explored = words.Unfinished(r), words.Exploration(r)
	if !rule.Complete {
		row.Warnings = append(row.Warnings, row.Unfinished...)
		return
	}
	for _, p := range r.Participants {
		if c := p.Coverage; c != nil && c.Failure == "" && !signals.Finished(*c) {
			row.fail("%s %s", words.Explorer(p, len(r.Participants)), signals.Covered(*c))
		}
	}
}

// judgeSignals passes over a lab without a browser, which can have none, but not
// one whose browser sessions were not all measured.
func (rule Rule) judgeSignals(row *Row, r *labs.Result) {
	row.Signals = signals.Open(signals.Merge(r.Participants))
	measured := func(p labs.ParticipantResult) bool { return p.SignalsMeasured }
	browserless := !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool {
		return measured(p) || p.Browser != "" || p.Skipped || p.Status == labs.StatusFailed
	})
	held := rule.NoSignals || r.Baseline != "" || rule.Defects && signals.Explores(r)
	switch failing := rule.failing(r); {
	case len(failing) > 0:
		row.failFor(failing, r)
	case !held:
	case browserless:
		row.Warnings = append(row.Warnings, "it used no browser, so it measured no signals")
	case slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return !measured(p) }):
		row.fail("not every session measured signals")
	}
}

func (rule Rule) failing(r *labs.Result) []labs.Signal {
	switch {
	case rule.NoSignals:
		return signals.Open(signals.Merge(r.Participants))
	case rule.Defects:
		return signals.Failing(r)
	}
	return signals.Breaches(r)
}

func (r *Row) failFor(failing []labs.Signal, result *labs.Result) {
	const mostShown = 10
	noun := "signal"
	if result.Baseline != "" {
		noun = "new signal"
	}
	r.fail("it has %s:", words.Count(len(failing), noun))
	for _, line := range append(explain.Shorten(signals.Lines(failing), mostShown), baseline.Advice(result)...) {
		r.fail("%s", line)
	}
}
