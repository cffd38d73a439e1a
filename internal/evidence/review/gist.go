package review

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Gist returns the figures by which one run of a lab is set beside the others.
func Gist(r *bundle.Run, sessions []Session) *bundle.Gist {
	g := &bundle.Gist{Title: r.Scenario.Title, Commit: *cmp.Or(r.Source.Git.Head.ShortSHA, new("")), Sessions: len(sessions)}
	result := &labs.Result{Fault: r.HarnessError, Baseline: r.Baseline}
	var efforts []int
	measured := false
	for _, s := range sessions {
		p := participant(r, s)
		result.Participants, measured = append(result.Participants, p), measured || p.SignalsMeasured
		if !s.ReachedGoal {
			continue
		}
		if g.Reached++; p.Effort != nil && p.Coverage == nil {
			efforts = append(efforts, Inputs(*p.Effort))
		}
	}
	if len(efforts) > 0 {
		slices.Sort(efforts)
		g.Effort = &efforts[len(efforts)/2]
	}
	if measured {
		g.Signals = new(len(signals.Open(signals.Merge(result.Participants))))
	}
	g.Explored = len(sessions) > 0 && !slices.ContainsFunc(result.Participants, func(p labs.ParticipantResult) bool { return p.Coverage == nil })
	g.Stopped, g.Unfinished, g.Failing = words.RunStopped(result), len(words.Unfinished(result)), len(signals.Failing(result))
	return g
}

// Inputs puts an effort in one number: its clicks, keys, fields and scrolls.
func Inputs(e labs.Effort) int { return e.Clicks + e.Keys + e.Fields + e.Scrolls }

// AnalysisCost sums every analysis of a run, which Result.Cost leaves out. It is
// nil if none was asked of a model.
func AnalysisCost(b *bundle.Bundle) *labs.Cost {
	var parts []labs.Cost
	for _, record := range analysis.Records(b) {
		parts = append(parts, record.Summary().Cost)
	}
	if parts == nil {
		return nil
	}
	return new(budget.Total(parts...))
}
