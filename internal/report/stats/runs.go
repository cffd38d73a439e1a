// Package stats reads many runs at once: to list, sum, compare and prune them.
// A replay or a rerun is labelled wherever it appears, and is never counted as a sample.
package stats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/labs"
)

// Run is the gist of one bundle, which has been read but not verified.
type Run struct {
	RunID     string       `json:"runId"`
	Lab       string       `json:"lab"`
	Mode      labs.Mode    `json:"mode"`
	State     bundle.Phase `json:"state"`
	CreatedAt time.Time    `json:"createdAt"`
	// Verdict is the recorded one.
	Verdict labs.Verdict `json:"verdict"`
	// Standing words it, and is no plain pass if a criterion or a signal contradicts it.
	Standing   string    `json:"standing"`
	Summary    string    `json:"summary"`
	DurationMs int64     `json:"durationMs"`
	Cost       labs.Cost `json:"cost"`
	// AnalysisCost is no part of Cost.
	AnalysisCost *labs.Cost `json:"analysisCost,omitempty"`
	Healed       bool       `json:"healed,omitempty"`
	RerunOf      string     `json:"rerunOf,omitempty"`
	Dir          string     `json:"path"`

	spec, commit string
	// derived is the verdict that the judge's answers give.
	derived labs.Verdict
	// passed is set if that is a pass, every criterion held, and no signal fails the lab.
	passed bool
	// fresh tallies the sessions that owe nothing to a recording, and are no second try.
	fresh bundle.Tally
	// reached counts those of them that reached their goal.
	reached int
}

// Unreadable is a directory among the runs that holds no readable run.
type Unreadable struct {
	RunID  string `json:"runId"`
	Reason string `json:"reason"`
}

// Filter selects runs. Its zero value selects all.
type Filter struct {
	Lab   string
	Since time.Time
}

// List reads the runs in a directory, newest first.
func List(runsDir string, f Filter) ([]Run, []Unreadable, error) {
	dirs, err := bundle.List(runsDir)
	runs, unreadable := []Run{}, []Unreadable{}
	for _, dir := range dirs {
		if b, err := bundle.Open(dir); err != nil {
			unreadable = append(unreadable, Unreadable{filepath.Base(dir), err.Error()})
		} else if cmp.Or(f.Lab, b.LabID()) == b.LabID() && !b.CreatedAt.Before(f.Since) {
			runs = append(runs, gist(b))
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), strings.Compare(b.RunID, a.RunID)) })
	return runs, unreadable, err
}

func gist(b *bundle.Bundle) Run {
	result, sessions := review.Result(b, ""), review.Sessions(b.Run)
	var fresh []review.Session
	reached := 0
	for i, p := range result.Participants {
		if rate.Fresh(p) && b.Rerun == nil {
			fresh = append(fresh, sessions[i])
			if sessions[i].ReachedGoal && words.BasisOf(p) != words.CutShort {
				reached++
			}
		}
	}
	r := Run{
		RunID: filepath.Base(b.Dir), Lab: result.LabID, Mode: result.Mode, State: b.Phase, CreatedAt: b.CreatedAt, Verdict: result.Verdict,
		Summary: result.Summary, DurationMs: result.Duration.Milliseconds(), Cost: result.Cost, Healed: b.Healed, Dir: b.Dir,
		AnalysisCost: review.AnalysisCost(b),
		derived:      review.Verdict(b.Run, sessions), fresh: review.Tally(fresh), reached: reached, spec: b.Origin.Spec, commit: b.Source.Git.Commit(),
	}
	r.Standing = strings.ToLower(words.Verdict(result, b.Phase, b.SharedWorld).Text)
	r.passed = r.derived == labs.VerdictPass && len(signals.Failing(result)) == 0 &&
		!slices.ContainsFunc(sessions, func(s review.Session) bool { return !s.ReachedGoal })
	if b.Rerun != nil {
		r.RerunOf = b.Rerun.SourceRunID
	}
	return r
}

// judged reports whether a run is a sample of its lab: live, whole and unhelped.
func (r Run) judged() bool {
	return r.Mode == labs.ModeLive && r.State == bundle.Finished && !r.Healed && r.RerunOf == ""
}

// median returns the middle of values, or nil if there are none.
func median[T int | int64](values []T) *float64 {
	if len(values) == 0 {
		return nil
	}
	sorted := slices.Sorted(slices.Values(values))
	return new(float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2)
}
