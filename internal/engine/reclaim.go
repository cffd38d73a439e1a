package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// The states in which Reclaim leaves a sandbox.
const (
	ReclaimKilled      = "killed"
	ReclaimAlreadyGone = "already-gone"
	ReclaimFailed      = "kill-failed"
)

// Reclaimed is reclaim-receipt.json.
type Reclaimed struct {
	Schema       string           `json:"schema"`
	OK           bool             `json:"ok"`
	RunID        string           `json:"runId"`
	At           time.Time        `json:"at"`
	ReceiptCount int              `json:"receiptCount"`
	Outcomes     []ReclaimOutcome `json:"outcomes"`
}

// ReclaimOutcome is what came of one receipt.
type ReclaimOutcome struct {
	ID       string `json:"sandboxId"`
	LaneID   string `json:"laneId"`
	Provider string `json:"provider"`
	State    string `json:"state"`
	Detail   string `json:"detail,omitempty"`
}

// receiptsOf returns a run's distinct receipts, oldest first. It ignores torn lines.
func receiptsOf(dir string) ([]bundle.Receipt, error) {
	data, err := bundle.ReadFile(dir, bundle.ReceiptsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var receipts []bundle.Receipt
	for _, r := range bundle.Lines[bundle.Receipt](data) {
		r.Provider = cmp.Or(r.Provider, bundle.ProviderE2B)
		if !slices.ContainsFunc(receipts, func(seen bundle.Receipt) bool { return seen.ID == r.ID && seen.Provider == r.Provider }) {
			receipts = append(receipts, r)
		}
	}
	return receipts, nil
}

// Reclaim ends the sandboxes that the run in dir has receipts for, each by its id
// and only if it bears that run's mark. It needs nothing of the bundle but those
// receipts, and refuses a run that is still going.
func Reclaim(ctx context.Context, dir string) (Reclaimed, error) {
	result := Reclaimed{Schema: "humanish.reclaim-result.v1", OK: true, RunID: filepath.Base(dir), Outcomes: []ReclaimOutcome{}}
	if b, err := bundle.Open(dir); err == nil && b.Phase == bundle.Running && mayBeAlive(b.Status.PID) {
		return result, fmt.Errorf("run %s is still going, in process %d; stop it first", result.RunID, b.Status.PID)
	}
	receipts, err := receiptsOf(dir)
	if err != nil || len(receipts) == 0 {
		return result, err
	}
	redactor := redact.New()
	redactor.Add("", os.Getenv("E2B_API_KEY"))
	for _, receipt := range slices.Backward(receipts) { // a world before the build that it rests on
		outcome := ReclaimOutcome{ID: receipt.ID, LaneID: receipt.LaneID, Provider: receipt.Provider, State: ReclaimAlreadyGone}
		if found, err := reclaim(ctx, receipt, result.RunID); err != nil {
			result.OK, outcome.State, outcome.Detail = false, ReclaimFailed, redactor.Text(err.Error())
		} else if found {
			outcome.State = ReclaimKilled
		}
		result.Outcomes = append(result.Outcomes, outcome)
	}
	result.ReceiptCount, result.At = len(receipts), time.Now().UTC().Truncate(time.Millisecond)
	return result, bundle.Replace(filepath.Join(dir, bundle.ReclaimFile), bundle.Indented(result))
}

func reclaim(ctx context.Context, receipt bundle.Receipt, mark string) (found bool, err error) {
	if receipt.ID == "" {
		if end := receipt.At.Add(time.Duration(receipt.TimeoutMs) * time.Millisecond); time.Now().Before(end) {
			return false, fmt.Errorf("%w, by %s", sandbox.ErrUnconfirmed, end.Format(time.RFC3339))
		}
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for _, kind := range []labs.Sandbox{labs.Bubblewrap{}, labs.Docker{}, labs.E2B{}, labs.Host{}} {
		if backend := backendOf(kind); backend.Provider() == receipt.Provider {
			return backend.Reclaim(ctx, receipt.ID, mark)
		}
	}
	return false, fmt.Errorf("there is no sandbox of the kind %q", receipt.Provider)
}

// mayBeAlive is false only for a process that is known to have ended.
func mayBeAlive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// Inspect says which of a run's sandboxes are known to be gone, by its own record
// and by what Reclaim has confirmed since. It contacts nothing and ends nothing.
func Inspect(dir string) (bundle.Cleanup, error) {
	b, err := bundle.Open(dir)
	if err != nil {
		return bundle.Cleanup{}, err
	}
	receipts, err := receiptsOf(dir)
	if err != nil {
		return bundle.Cleanup{}, err
	}
	var reclaimed Reclaimed
	_ = bundle.ReadJSON(dir, bundle.ReclaimFile, &reclaimed) // most runs have none

	resources := slices.Clone(b.Resources)
	for _, hosted := range b.ProviderResources {
		resources = append(resources, hosted.Resource)
	}
	for _, r := range receipts {
		resources = append(resources, bundle.Resource{Provider: r.Provider, Kind: "sandbox", ID: r.ID, LaneID: r.LaneID})
	}
	c := bundle.CleanupOf(&bundle.Run{RunID: b.RunID, Cwd: b.Cwd}, time.Now().UTC().Truncate(time.Millisecond))
	c.Resources = []bundle.Resource{}
	for _, r := range resources {
		if slices.ContainsFunc(c.Resources, func(seen bundle.Resource) bool { return seen.ID == r.ID }) {
			continue
		}
		switch c.Summary.Resources++; {
		case r.Status == bundle.ResourceReleased:
			r.Status = "already_clean"
			c.Summary.AlreadyClean++
		case slices.ContainsFunc(reclaimed.Outcomes, func(o ReclaimOutcome) bool { return o.ID == r.ID && o.State != ReclaimFailed }):
			r.Status, r.Message = "already_clean", "confirmed by reclaim"
			c.Summary.AlreadyClean++
		case r.Status == bundle.ResourceKept:
			r.Status = "skipped"
			c.Summary.Skipped++
		default:
			r.Status, r.Message = bundle.ResourceLeaked, cmp.Or(r.Message, "no release was recorded")
			c.Summary.Failed++
		}
		c.Resources = append(c.Resources, r)
	}
	c.OK = c.Summary.Failed == 0
	return c, nil
}
