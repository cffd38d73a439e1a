package stats

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// noteSignals calls a signal new, or gone, only if the other run looked where it is.
func (c *Comparison) noteSignals(baseline, run *labs.Result) {
	c.unexplored = words.Unexplored(run)
	c.Warnings = append(c.Warnings, words.Unfinished(run)...)
	if !baseline.SignalsMeasured || !run.SignalsMeasured || len(words.Unexplored(baseline)) > 0 {
		if c.unmeasured = baseline.SignalsMeasured || run.SignalsMeasured || usedBrowser(run); c.unmeasured {
			c.Warnings = append(c.Warnings, "signals are not compared, since "+baseline.RunID+" and "+run.RunID+" did not both measure them")
		}
		return
	}
	c.NewSignals, c.UnsureSignals = onlyIn(run, baseline)
	c.GoneSignals, _ = onlyIn(baseline, run)
}

// onlyIn returns the signals of r that the other run lacks: those that it would
// have met, and those that it never got to.
func onlyIn(r, other *labs.Result) (sure, unsure []labs.Signal) {
	sure, unsure = []labs.Signal{}, []labs.Signal{}
	for _, s := range r.Signals {
		switch examined := func(p labs.ParticipantResult) bool { return signals.Examined(p, s) }; {
		case signals.Among(other.Signals, s):
		case slices.ContainsFunc(counterparts(r, other, s), examined):
			sure = append(sure, s)
		default:
			unsure = append(unsure, s)
		}
	}
	return sure, unsure
}

// counterparts returns the other run's sessions of those who met s, or all if it has none of them.
func counterparts(r, other *labs.Result, s labs.Signal) []labs.ParticipantResult {
	same := slices.DeleteFunc(slices.Clone(other.Participants), func(o labs.ParticipantResult) bool {
		return !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool {
			return p.Declared == o.Declared && slices.Contains(s.Participants, p.ID)
		})
	})
	if len(same) == 0 {
		return other.Participants
	}
	return same
}

func usedBrowser(r *labs.Result) bool {
	return slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return p.Browser != "" })
}
