package stats

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

// Projects sets each lab of a project beside the same lab of a baseline project.
type Projects struct {
	Schema string       `json:"schema"`
	Labs   []Comparison `json:"labs"`
	// Added are the labs that only the project ran, and Missing those that only the baseline did.
	Added   []string `json:"added"`
	Missing []string `json:"missing"`
	// Leftovers has a line for each run that is of another commit than its project.
	Leftovers []string `json:"leftovers,omitempty"`
}

// Project is a directory of runs, and the commit that is checked out there.
// Without one, its runs must agree with the newest.
type Project struct{ Runs, Commit string }

// RunsIn returns the directory of runs that dir stands for: that of a project,
// of its .humanish, or dir itself. It returns "" if dir is none of those.
func RunsIn(dir string) string {
	for _, runs := range []string{filepath.Join(dir, ".humanish", "runs"), filepath.Join(dir, "runs"), dir} {
		if info, err := os.Stat(runs); err == nil && info.IsDir() && filepath.Base(runs) == "runs" {
			return runs
		}
	}
	return ""
}

// CompareProjects pairs the newest run of each lab. Dry runs and reruns are
// passed over, and every run that is compared must verify.
func CompareProjects(baseline, own Project) (Projects, error) {
	p := Projects{Schema: "humanish.compare-projects-result.v1", Labs: []Comparison{}, Added: []string{}, Missing: []string{}}
	was, err := newest(baseline.Runs)
	if err != nil {
		return p, err
	}
	now, err := newest(own.Runs)
	if err != nil {
		return p, err
	}
	p.Leftovers = append(leftovers(baseline, was), leftovers(own, now)...)
	for _, run := range now {
		i := slices.IndexFunc(was, run.sameSpec)
		if i < 0 { // the spec may have been renamed
			i = slices.IndexFunc(was, func(old specRun) bool { return old.LabID == run.LabID && !slices.ContainsFunc(now, old.sameSpec) })
		}
		if i < 0 {
			p.Added = append(p.Added, run.LabID)
			continue
		}
		c, err := Compare(was[i].Result, run.Result)
		if err != nil {
			return p, err
		}
		p.Labs, was = append(p.Labs, c), slices.Delete(was, i, i+1)
	}
	for _, old := range was {
		p.Missing = append(p.Missing, old.LabID)
	}
	return p, nil
}

// specRun is a run with the test that asked for it, since two can share a lab's id.
type specRun struct {
	*labs.Result
	spec string
	try  *gate.Try
}

func (r specRun) sameSpec(other specRun) bool { return r.LabID == other.LabID && r.spec == other.spec }

func leftovers(p Project, runs []specRun) (lines []string) {
	tries := make([]*gate.Try, len(runs))
	for i, r := range runs {
		tries[i] = r.try
	}
	commit := gate.CommitOf(p.Commit, tries)
	for _, r := range runs {
		if other := commit.Differs(r.try.Gist.Commit); other != "" {
			lines = append(lines, r.RunID+": "+other)
		}
	}
	return lines
}

func newest(runsDir string) ([]specRun, error) {
	runs, unreadable, err := List(runsDir, Filter{})
	if err != nil {
		return nil, err
	} else if len(unreadable) > 0 {
		return nil, fmt.Errorf("the run %s in %s cannot be read, and may be any lab's newest: %s", unreadable[0].RunID, runsDir, unreadable[0].Reason)
	}
	var results []specRun
	for _, r := range runs {
		superseded := slices.ContainsFunc(results, func(newer specRun) bool { return newer.LabID == r.Lab && newer.spec == r.spec })
		if superseded || r.Mode == labs.ModeDryRun || r.RerunOf != "" {
			continue
		}
		report := verify.Run(r.Dir)
		if err := report.Err(); err != nil {
			return nil, err
		}
		results = append(results, specRun{review.Result(report.Bundle, report.Grade()), r.spec, &gate.Try{Created: r.CreatedAt, Gist: bundle.Gist{Commit: r.commit}}})
	}
	if len(results) == 0 {
		return nil, fmt.Errorf("%w: %s has no live or replayed run to compare", bundle.ErrNotFound, runsDir)
	}
	slices.SortStableFunc(results, func(a, b specRun) int { return strings.Compare(a.LabID, b.LabID) })
	return results, nil
}
