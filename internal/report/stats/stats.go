package stats

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Stats is a humanish.stats.v1 document.
type Stats struct {
	Schema     string       `json:"schema"`
	OK         bool         `json:"ok"`
	Totals     Totals       `json:"totals"`
	Labs       []Lab        `json:"labs"`
	Days       []Day        `json:"days"`
	Unreadable []Unreadable `json:"unreadable"`
	Note       string       `json:"note"`
}

// Counts is what every row has. Live leaves out replays.
type Counts struct {
	Runs   int `json:"runs"`
	Live   int `json:"live"`
	Replay int `json:"replay"`
	DryRun int `json:"dryRun"`
	// Spend sums what is known. Unpriced counts the runs of which some cost is not.
	Spend    labs.Money `json:"estimatedSpendUsd"`
	Unpriced int        `json:"unpricedRuns"`
	// Reached counts the fresh sessions that reached their goal, hidden criteria included.
	Reached int `json:"sessionsReachedGoal"`
}

// Totals sums all runs. Participants and Verdicts count fresh samples only.
type Totals struct {
	Counts
	Running      int                  `json:"running"`
	Interrupted  int                  `json:"interrupted"`
	Participants bundle.Tally         `json:"participants"`
	Verdicts     map[labs.Verdict]int `json:"verdicts"`
}

// Lab sums the runs of one lab. Judged counts those that were live, finished,
// and neither healed nor reruns; the rate and the medians are of those.
type Lab struct {
	Lab string `json:"lab"`
	Counts
	Judged           int          `json:"judged"`
	Passed           int          `json:"passed"`
	PassRate         *float64     `json:"passRate,omitempty"`
	MedianDurationMs *float64     `json:"medianDurationMs,omitempty"`
	DurationSamples  int          `json:"durationSamples"`
	MedianCost       labs.Money   `json:"medianCostUsd,omitzero"`
	CostSamples      int          `json:"costSamples"`
	Participants     bundle.Tally `json:"participants"`
}

// Day sums the runs that began on a UTC day.
type Day struct {
	Day string `json:"day"`
	Counts
}

// Of sums runs.
func Of(runs []Run, unreadable []Unreadable) Stats {
	s := Stats{
		Schema: "humanish.stats.v1", OK: true, Labs: []Lab{}, Days: []Day{}, Unreadable: unreadable,
		Totals: Totals{Counts: count(runs), Participants: participants(runs), Verdicts: map[labs.Verdict]int{}},
		Note: "Replays, reruns, healed sessions and dry runs are no samples. Costs are estimates, with analyses. " +
			"Bundles were read, not verified.",
	}
	byLab, byDay := map[string][]Run{}, map[string][]Run{}
	for _, r := range runs {
		day := r.CreatedAt.UTC().Format(time.DateOnly)
		byLab[r.Lab], byDay[day] = append(byLab[r.Lab], r), append(byDay[day], r)
		switch {
		case r.State == bundle.Running:
			s.Totals.Running++
		case r.State == bundle.Interrupted:
			s.Totals.Interrupted++
		case r.judged():
			s.Totals.Verdicts[r.derived]++
		}
	}
	for _, lab := range slices.Sorted(maps.Keys(byLab)) {
		s.Labs = append(s.Labs, labOf(lab, byLab[lab]))
	}
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		s.Days = append(s.Days, Day{day, count(byDay[day])})
	}
	return s
}

func count(runs []Run) Counts {
	c := Counts{Runs: len(runs), Spend: labs.USD(0)}
	for _, r := range runs {
		switch r.Mode {
		case labs.ModeDryRun:
			c.DryRun++
			continue
		case labs.ModeReplay:
			c.Replay++
		default:
			c.Live++
		}
		c.Reached += r.reached
		spent := words.WithAnalyses(r.Cost, r.AnalysisCost)
		c.Spend = budget.Total(budget.Exactly(c.Spend), spent).Estimate
		if !spent.Complete {
			c.Unpriced++
		}
	}
	return c
}

func participants(runs []Run) (t bundle.Tally) {
	for _, r := range runs {
		t.Total += r.fresh.Total
		t.Completed += r.fresh.Completed
		t.Abandoned += r.fresh.Abandoned
		t.RanOut += r.fresh.RanOut
		t.Blocked += r.fresh.Blocked
		t.HarnessFailed += r.fresh.HarnessFailed
		t.ReportedFriction += r.fresh.ReportedFriction
	}
	return t
}

func labOf(id string, runs []Run) Lab {
	lab := Lab{Lab: id, Counts: count(runs), Participants: participants(runs)}
	var durations, costs []int64
	for _, r := range runs {
		if !r.judged() {
			continue
		}
		if lab.Judged++; r.passed {
			lab.Passed++
		}
		if r.DurationMs > 0 {
			durations = append(durations, r.DurationMs)
		}
		if spent := words.WithAnalyses(r.Cost, r.AnalysisCost); spent.Complete {
			costs = append(costs, spent.Estimate.Micros())
		}
	}
	if lab.Judged > 0 {
		lab.PassRate = new(float64(lab.Passed) / float64(lab.Judged))
	}
	if micros := median(costs); micros != nil {
		lab.MedianCost = labs.MicroUSD(int64(math.Round(*micros)))
	}
	lab.MedianDurationMs, lab.DurationSamples, lab.CostSamples = median(durations), len(durations), len(costs)
	return lab
}
