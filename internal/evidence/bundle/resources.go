package bundle

import (
	"slices"
	"time"
)

// ProviderE2B is the one provider that humanish knows.
const ProviderE2B = "e2b-desktop"

// What can become of a resource.
const (
	ResourceHeld     = "running"
	ResourceReleased = "killed"
	ResourceKept     = "kept"
	ResourceLeaked   = "failed"
)

// Receipt is a line of sandbox-receipts.ndjson: all that is needed to reclaim
// a resource after its run was killed.
type Receipt struct {
	At     time.Time `json:"at"`
	LaneID string    `json:"laneId"`
	// ID is the exact id. Like all evidence, it cannot hold a local path.
	ID        string `json:"sandboxId"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
	// Provider is ours. Without it, a receipt is for ProviderE2B.
	Provider string `json:"provider,omitempty"`
}

// Resource is something that the run created and must release.
type Resource struct {
	Provider string `json:"provider"`
	Kind     string `json:"kind"`
	ID       string `json:"id"`
	LaneID   string `json:"laneId,omitempty"`
	Status   string `json:"status"`
	Message  string `json:"message,omitempty"`
}

// ProviderResource is a hosted Resource as humanish records it.
type ProviderResource struct {
	Schema string `json:"schema"`
	Resource
	Owner string `json:"owner"`
}

// Cleanup is cleanup.json, the receipt for a run's resources.
type Cleanup struct {
	Schema         string         `json:"schema"`
	OK             bool           `json:"ok"`
	Cwd            string         `json:"cwd"`
	Run            string         `json:"run"`
	RunID          string         `json:"runId,omitempty"`
	CheckedAt      time.Time      `json:"checkedAt"`
	Summary        CleanupSummary `json:"summary"`
	Resources      []Resource     `json:"resources"`
	AdapterResults []any          `json:"adapterResults"`
	Warnings       []string       `json:"warnings"`
}

// CleanupSummary counts resources. Skipped ones were kept on purpose.
type CleanupSummary struct {
	Resources    int `json:"resources"`
	Killed       int `json:"killed"`
	AlreadyClean int `json:"alreadyClean"`
	Failed       int `json:"failed"`
	Skipped      int `json:"skipped"`
}

// CleanupOf returns the receipt that follows from a run's Resources.
func CleanupOf(r *Run, at time.Time) Cleanup {
	c := Cleanup{Schema: CleanupSchema, Cwd: r.Cwd, Run: r.RunID, RunID: r.RunID, CheckedAt: at, AdapterResults: []any{}, Warnings: []string{}}
	for _, resource := range r.Resources {
		switch c.Summary.Resources++; resource.Status {
		case ResourceReleased:
			c.Summary.Killed++
		case ResourceKept:
			c.Summary.Skipped++
			resource.Status = "skipped"
		default:
			c.Summary.Failed++
			resource.Status = ResourceLeaked
		}
		c.Resources = append(c.Resources, resource)
	}
	c.OK = c.Summary.Failed == 0
	return c
}

// Acquired writes the receipt of a sandbox at once. Unless Released or Kept
// follows, the bundle does not verify. If the receipt cannot be written, the
// caller should release the sandbox and stop.
func (w *Writer) Acquired(r Receipt) error {
	w.change(func() {
		r.At = w.now()
		w.run.Resources = append(w.run.Resources, Resource{Provider: r.Provider, Kind: "sandbox", ID: r.ID, LaneID: r.LaneID, Status: ResourceHeld, Message: "never released"})
		w.disk.append(ReceiptsFile, w.disk.encode(r))
	})
	return w.Err()
}

// Released records that a sandbox is gone or, given an error, that it may not be.
func (w *Writer) Released(id string, err error) {
	if err != nil {
		w.settle(id, ResourceLeaked, w.text(err.Error()))
	} else {
		w.settle(id, ResourceReleased, "released")
	}
}

// Kept records that a sandbox was left for inspection, as the lab asked.
func (w *Writer) Kept(id string) { w.settle(id, ResourceKept, "kept for inspection") }

func (w *Writer) settle(id, status, message string) {
	w.change(func() {
		if i := slices.IndexFunc(w.run.Resources, func(r Resource) bool { return r.ID == id }); i >= 0 {
			w.run.Resources[i].Status, w.run.Resources[i].Message = status, message
		}
	})
}

func (w *Writer) concludeResources() {
	r := w.run
	for _, resource := range r.Resources {
		if resource.Provider == ProviderE2B {
			if resource.Status != ResourceReleased {
				resource.Status = ResourceHeld
			}
			r.ProviderResources = append(r.ProviderResources, ProviderResource{"humanish.provider-resource.v1", resource, "humanish"})
		}
	}
	if len(r.Resources) > 0 {
		w.disk.create(CleanupFile, Indented(CleanupOf(r, w.now())))
	}
}
