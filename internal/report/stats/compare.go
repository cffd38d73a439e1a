package stats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/labs"
)

// Comparison sets a run beside a baseline. It is a description, not an experiment.
type Comparison struct {
	Schema       string        `json:"schema"`
	Baseline     Side          `json:"baseline"`
	Run          Side          `json:"run"`
	Participants []SessionPair `json:"participants"`
	Tasks        []TaskPair    `json:"tasks"`
	// Regressions name each participant and task that is completed less often.
	Regressions []string `json:"regressions"`
	// Growth has each count of effort that rose.
	Growth []Growth `json:"effortGrowth"`
	// NewSignals and GoneSignals are empty unless both runs measured signals.
	NewSignals  []labs.Signal `json:"newSignals"`
	GoneSignals []labs.Signal `json:"goneSignals"`
	// UnsureSignals are those of the run that the baseline lacks, but never got to.
	UnsureSignals []labs.Signal `json:"unsureSignals"`
	Warnings      []string      `json:"warnings"`

	// uncounted and unmeasured say why growth, or new signals, cannot be ruled out.
	uncounted  []string
	unmeasured bool
	unexplored []string
	// causes has an ending for each of Regressions.
	causes []string
}

// Side is one of the two runs.
type Side struct {
	RunID   string       `json:"runId"`
	Lab     string       `json:"lab"`
	Mode    labs.Mode    `json:"mode"`
	Grade   labs.Grade   `json:"grade"`
	Verdict labs.Verdict `json:"verdict"`
	Summary string       `json:"summary"`
	Sessions
	DurationMs int64     `json:"durationMs"`
	Cost       labs.Cost `json:"cost"`
	// AnalysisCost is no part of Cost.
	AnalysisCost *labs.Cost `json:"analysisCost,omitempty"`
	// Exploration is "explored", "unfinished" or "not explored", for a run of explorers.
	Exploration string `json:"exploration,omitempty"`
}

// Share counts those who reached the goal, or says how far explorers got.
func (s Side) Share() string { return cmp.Or(s.Exploration, s.Reached.String()) }

// Fraction is a count over its denominator, which is 0 for what a run lacks.
type Fraction struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (f Fraction) String() string {
	if f.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d", f.Count, f.Of)
}

// worseThan holds also for something that the baseline completed and the run lacks.
func (f Fraction) worseThan(base Fraction) bool {
	return f.Count*base.Of < base.Count*f.Of || f.Of == 0 && base.Count > 0
}

// Sessions sums some sessions. Reached counts as the ReachGoal matcher does.
type Sessions struct {
	Reached     Fraction `json:"reachedGoal"`
	MedianTurns *float64 `json:"medianTurns,omitempty"`
	// Effort is the median of those that reached the goal.
	Effort *labs.Effort `json:"effort,omitempty"`
}

// SessionPair is one declared participant, with all of its repeats.
type SessionPair struct {
	ID       string   `json:"id"`
	Baseline Sessions `json:"baseline"`
	Run      Sessions `json:"run"`
}

// TaskPair is one observable task.
type TaskPair struct {
	ID       string   `json:"id"`
	Baseline Fraction `json:"baseline"`
	Run      Fraction `json:"run"`
}

// Compare sets two results side by side.
func Compare(baseline, run *labs.Result) (Comparison, error) {
	c := Comparison{
		Schema: "humanish.compare-result.v1", Baseline: sideOf(baseline), Run: sideOf(run),
		Participants: []SessionPair{}, Tasks: []TaskPair{}, Regressions: []string{}, Warnings: []string{},
		Growth: []Growth{}, NewSignals: []labs.Signal{}, GoneSignals: []labs.Signal{}, UnsureSignals: []labs.Signal{},
	}
	var ids, tasks []string
	for _, r := range []*labs.Result{baseline, run} {
		if r.Mode == labs.ModeDryRun {
			return c, fmt.Errorf("%s is a dry run, which has no outcomes to compare", r.RunID)
		}
		if slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return !rate.Fresh(p) }) {
			c.Warnings = append(c.Warnings, r.RunID+" replayed recorded steps, so it is no fresh sample")
		}
		for _, p := range r.Participants {
			ids = appendNew(ids, p.Declared)
			for _, task := range p.Tasks {
				if task.Observable {
					tasks = appendNew(tasks, task.ID)
				}
			}
		}
	}
	if baseline.Dir == run.Dir {
		return c, fmt.Errorf("the baseline and the run are both %s; name another one", run.RunID)
	}
	if baseline.LabID != run.LabID {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the runs are of different labs, %s and %s", baseline.LabID, run.LabID))
	}
	for _, id := range ids {
		pair := SessionPair{id, sessionsOf(baseline, id), sessionsOf(run, id)}
		c.Participants = append(c.Participants, pair)
		c.note(id+" reached the goal", pair.Baseline.Reached, pair.Run.Reached, whyMissed(run, id))
		c.noteEffort(id, baseline, run, tasks)
	}
	for _, id := range tasks {
		pair := TaskPair{id, completions(baseline, id), completions(run, id)}
		c.Tasks = append(c.Tasks, pair)
		c.note("task "+id+" was completed", pair.Baseline, pair.Run, "")
	}
	c.noteSignals(baseline, run)
	return c, nil
}

func (c *Comparison) note(what string, baseline, run Fraction, why string) {
	if run.worseThan(baseline) {
		c.Regressions = append(c.Regressions, fmt.Sprintf("%s in %s sessions, and now in %d/%d", what, baseline, run.Count, run.Of))
		c.causes = append(c.causes, why)
	}
}

// whyMissed ends a regression with what stopped the participant's first session that missed the goal.
func whyMissed(r *labs.Result, declared string) string {
	for _, p := range explain.Missed(r) {
		why, _, _ := strings.Cut(p.Detail, "\n")
		if p.Completed() {
			why = strings.Join(explain.Unmet(p), "; ")
		}
		if p.Declared == declared && why != "" {
			return ": " + why
		}
	}
	return ""
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

func sideOf(r *labs.Result) Side {
	var analysis *labs.Cost
	if r.Analysis != nil {
		analysis = &r.Analysis.Cost
	}
	return Side{r.RunID, r.LabID, r.Mode, r.Grade, r.Verdict, r.Summary, sessionsOf(r, ""), r.Duration.Milliseconds(), r.Cost, analysis, words.Exploration(r)}
}

// sessionsOf sums the sessions of one declared participant, or of all.
func sessionsOf(r *labs.Result, declared string) (s Sessions) {
	var turns []int
	for _, p := range r.Participants {
		if declared != "" && p.Declared != declared {
			continue
		}
		if s.Reached.Of++; p.ReachedGoal() {
			s.Reached.Count++
		}
		if !p.Skipped {
			turns = append(turns, p.Turns)
		}
	}
	s.MedianTurns, s.Effort = median(turns), medianEffort(r, declared, "")
	return s
}

func completions(r *labs.Result, task string) (f Fraction) {
	for _, p := range r.Participants {
		if i := slices.IndexFunc(p.Tasks, func(t labs.CriterionResult) bool { return t.ID == task }); i >= 0 {
			if f.Of++; p.Tasks[i].Held {
				f.Count++
			}
		}
	}
	return f
}

// Previous returns the directory of the last finished run of a bundle's lab,
// in the same mode and no rerun, that began before it.
func Previous(runsDir string, b *bundle.Bundle) (string, error) {
	runs, _, err := List(runsDir, Filter{Lab: b.LabID()})
	for _, r := range runs {
		if r.Mode == b.RunMode() && r.State == bundle.Finished && r.RerunOf == "" && r.RunID != b.RunID && !r.CreatedAt.After(b.CreatedAt) {
			return r.Dir, nil
		}
	}
	return "", errors.Join(err, fmt.Errorf("%w: %s has no earlier %s run to compare with; name a baseline", bundle.ErrNotFound, b.LabID(), b.RunMode()))
}
