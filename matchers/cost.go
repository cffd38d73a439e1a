package matchers

import (
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// CostAtMost holds when the estimated cost of a run, or of one participant, is
// fully known and no more than limit. Analysis has its own limit, and is not counted.
func CostAtMost(limit labs.Money) types.GomegaMatcher {
	m := &matcher{name: "CostAtMost", claim: "cost at most " + limit.String(), takes: takesParticipant}
	if !limit.Known() || limit.Micros() < 0 {
		m.misuse = errors.New("its limit is no amount; give one such as labs.USD(0.50)")
	}
	m.judge = func(e evidence) (finding, error) {
		cost, err := knownCost(e)
		f := finding{holds: cost.Estimate.Micros() <= limit.Micros(), but: "it cost an estimated " + cost.Estimate.String()}
		if cost.RatesAsOf != "" {
			f.but += " at the rates of " + cost.RatesAsOf
		}
		if e.run != nil {
			for _, p := range e.sessions {
				f.details = append(f.details, explain.Line(fmt.Sprintf("%s: %s in %s", p.ID, p.Cost.Estimate, words.Count(p.Turns, "turn"))))
			}
		}
		return f, err
	}
	return m
}

func knownCost(e evidence) (labs.Cost, error) {
	var cost labs.Cost
	var unknown []labs.ParticipantResult
	for _, p := range e.sessions {
		if !ended(p) {
			return cost, e.unfinished()
		}
		if cost = p.Cost; !cost.Complete && !p.Skipped {
			unknown = append(unknown, p)
		}
	}
	if e.run != nil {
		cost = e.run.Cost
	}
	if cost.Complete && cost.Estimate.Known() {
		return cost, nil
	}
	problem := "the cost is not fully known"
	if len(unknown) > 0 {
		problem += ", for want of usage or rates for " + explain.IDs(unknown)
	}
	if cost.Estimate.Known() {
		problem += "; the known part is an estimated " + cost.Estimate.String()
	}
	return cost, errors.New(problem)
}
