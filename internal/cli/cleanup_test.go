package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/e2b"
	"github.com/humanishtest/humanish/labs"
)

// startRun begins the bundle of a run called "left", in a new project.
func startRun(t *testing.T) (dir string, w *bundle.Writer) {
	t.Helper()
	p, err := project.Find(t.TempDir())
	assert.NilError(t, err)
	lab := labs.Lab{ID: "hosted", Subject: labs.URL("http://127.0.0.1:1"), Actor: labs.Script(labs.Back())}
	w, err = bundle.Create(p, bundle.Plan{Lab: lab, Mode: labs.ModeLive, RunID: "left", Seats: []bundle.Seat{bundle.SeatOf(lab, lab.Roster()[0])}}, redact.New())
	assert.NilError(t, err)
	t.Cleanup(func() { w.Close() })
	return p.Root, w
}

// leave makes a hosted sandbox with a mark, of which w gets a receipt.
func leave(t *testing.T, w *bundle.Writer, mark string) string {
	t.Helper()
	box, err := e2b.New(labs.E2B{}).Create(t.Context(), sandbox.Spec{Mark: mark})
	assert.NilError(t, err)
	_, err = box.Keep(t.Context())
	assert.NilError(t, err)
	assert.NilError(t, w.Acquired(bundle.Receipt{Provider: e2b.Provider, ID: box.ID(), LaneID: "lane-01"}))
	return box.ID()
}

func TestReclaimEndsWhatARunLeft(t *testing.T) {
	double := e2btest.New(t)
	dir, w := startRun(t)
	id := leave(t, w, "left")
	humanish(t, dir, "reclaim").exits(2, "still going")
	assert.NilError(t, w.Seal(review.Complete))

	double.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { t.Errorf("cleanup sent %s", r.URL) })
	humanish(t, dir, "cleanup").exits(2, id, "1 of 1 may remain. To end them: humanish reclaim --run left")
	double.Intercept(nil)

	var result engine.Reclaimed
	humanish(t, dir, "reclaim", "--run", "left", "--json").exits(0).decode(&result)
	assert.DeepEqual(t, result.Outcomes, []engine.ReclaimOutcome{{ID: id, LaneID: "lane-01", Provider: "e2b-desktop", State: "killed"}})
	assert.Check(t, is.Len(double.Running(), 0))
	humanish(t, dir, "reclaim").exits(0, "already-gone")

	var cleanup bundle.Cleanup
	humanish(t, dir, "cleanup", "--json").exits(0).decode(&cleanup)
	assert.Equal(t, cleanup.Summary, bundle.CleanupSummary{Resources: 1, AlreadyClean: 1})
}

func TestAReceiptAloneIsNoAuthority(t *testing.T) {
	double := e2btest.New(t)
	dir, w := startRun(t)
	foreign, own := leave(t, w, "another-run"), leave(t, w, "left")
	assert.NilError(t, w.Acquired(bundle.Receipt{Provider: "bubblewrap", ID: ".."}))
	assert.NilError(t, w.Acquired(bundle.Receipt{Provider: e2b.Provider, TimeoutMs: 3_600_000}))
	assert.NilError(t, w.Seal(review.Complete))
	path := filepath.Join(w.Dir(), bundle.ReceiptsFile)
	receipts, err := os.ReadFile(path)
	assert.NilError(t, err)
	assert.NilError(t, os.WriteFile(path, []byte(strings.Repeat(string(receipts), 2)+`{"sandboxId":"to`), 0o644))

	out := humanish(t, dir, "reclaim").exits(2, "does not bear this run's mark", `".." is not a sandbox's id`, "ends at its timeout")
	assert.Equal(t, strings.Count(out.stdout, own), 1)
	assert.DeepEqual(t, double.Running(), []string{foreign})
	humanish(t, dir, "cleanup").exits(2, "3 of 4 may remain")
}

func TestCleanupOfARunWithoutSandboxes(t *testing.T) {
	dir, w := startRun(t)
	assert.NilError(t, w.Seal(review.Complete))
	for _, verb := range []string{"cleanup", "reclaim"} {
		humanish(t, dir, verb).exits(0, "Run left made no sandbox.")
		humanish(t, dir, verb, "--run", "typo", "--json").exits(2, "HUMANISH_RUN_NOT_FOUND")
	}
}
