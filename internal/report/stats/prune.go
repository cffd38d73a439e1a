package stats

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Policy says which runs are old. A run goes only if every rule that is set lets it.
type Policy struct {
	Lab string
	// Before spares the runs that began at that time or later.
	Before time.Time
	// Keep spares that many of each lab's newest runs in each mode, so that free
	// replays never push out a run that was paid for.
	Keep *int
	// DryRun removes nothing.
	DryRun bool
}

// Pruned says what went, and what was old but had to stay.
type Pruned struct {
	Schema  string   `json:"schema"`
	OK      bool     `json:"ok"`
	DryRun  bool     `json:"dryRun"`
	Removed []string `json:"removed"`
	Spared  []Spared `json:"spared"`
	// Remaining counts the runs that are left.
	Remaining int `json:"remaining"`
}

// Spared is a run that was not removed, and why.
type Spared = Unreadable

// Prune removes old runs. It spares one that is running, that cannot be read,
// whose receipts are still needed to reclaim a sandbox, or without which a rerun
// that stays could not be judged.
func Prune(runsDir string, p Policy) (Pruned, error) {
	if p.Before.IsZero() && p.Keep == nil {
		return Pruned{}, errors.New("nothing says which runs are old")
	}
	runs, unreadable, err := List(runsDir, Filter{Lab: p.Lab})
	if err != nil {
		return Pruned{}, err
	}
	result := Pruned{Schema: "humanish.prune-result.v1", OK: true, DryRun: p.DryRun, Removed: []string{}, Spared: unreadable}
	latest, _ := bundle.Resolve(runsDir, bundle.Latest)
	type group struct {
		lab  string
		mode labs.Mode
	}
	newer, rerunBy := map[group]int{}, map[string]string{}
	var removed []Run
	for _, r := range runs {
		g := group{r.Lab, r.Mode}
		if newer[g]++; p.Keep != nil && newer[g] <= *p.Keep || !p.Before.IsZero() && !r.CreatedAt.Before(p.Before) {
			rerunBy[r.RerunOf] = r.RunID
			continue
		}
		reason := needed(r, rerunBy[r.RunID])
		if reason == "" && !p.DryRun {
			if err := os.RemoveAll(r.Dir); err != nil {
				reason, result.OK = err.Error(), false
			} else if r.Dir == latest {
				defer repoint(runsDir)
			}
		}
		if reason == "" {
			result.Removed, removed = append(result.Removed, r.RunID), append(removed, r)
		} else {
			result.Spared, rerunBy[r.RerunOf] = append(result.Spared, Spared{r.RunID, reason}), r.RunID
		}
	}
	if !p.DryRun {
		removeTraces(runsDir, removed)
	}
	result.Remaining = len(runs) - len(result.Removed)
	return result, nil
}

// removeTraces removes the locks of runs that are gone, and the refusals that
// came before them, which would otherwise stand again.
func removeTraces(runsDir string, gone []Run) {
	refusals, _ := bundle.Refusals(runsDir) // one that stays is only shown again
	for _, r := range gone {
		_ = os.Remove(bundle.LockPath(r.Dir))
		for _, refusal := range refusals {
			same := refusal.Origin.Spec == r.spec && (r.spec != "" || refusal.Lab == r.Lab)
			if same && r.Mode != labs.ModeDryRun && refusal.CreatedAt.Before(r.CreatedAt) {
				_ = os.Remove(filepath.Join(runsDir, refusal.File))
			}
		}
	}
}

// needed says why a run must stay, or is empty.
func needed(r Run, rerunBy string) string {
	if rerunBy != "" {
		return "its rerun " + rerunBy + " stays, and is judged together with it"
	}
	if r.State == bundle.Running {
		return "it is still running"
	}
	receipts, _ := bundle.ReadFile(r.Dir, bundle.ReceiptsFile)
	if len(receipts) == 0 {
		return ""
	}
	var record struct {
		Resources, ProviderResources []bundle.Resource
		Outcomes                     []struct{ SandboxID, State string }
	}
	// A file that cannot be read releases nothing.
	_, _ = bundle.ReadJSON(r.Dir, bundle.RunFile, &record), bundle.ReadJSON(r.Dir, bundle.ReclaimFile, &record)
	gone := map[string]bool{}
	for _, x := range append(record.Resources, record.ProviderResources...) {
		gone[x.ID] = x.Status == bundle.ResourceReleased
	}
	for _, x := range record.Outcomes {
		gone[x.SandboxID] = gone[x.SandboxID] || x.State == "killed" || x.State == "already-gone"
	}
	for _, receipt := range bundle.Lines[bundle.Receipt](receipts) {
		if !gone[receipt.ID] {
			return "one of its sandboxes may still exist; use humanish reclaim first"
		}
	}
	return ""
}

// repoint mends latest.json. Our readers manage without it; humanish's do not.
func repoint(runsDir string) {
	if dir, err := bundle.Resolve(runsDir, bundle.Latest); err == nil {
		_ = bundle.PointLatest(dir, time.Now().UTC())
	} else {
		_ = os.Remove(filepath.Join(runsDir, bundle.LatestFile))
	}
}
