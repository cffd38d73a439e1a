package cli

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// The command of the second release wrote these: an explorer's run with signals,
// a mock model's with its analysis, draft, recording and ledger, and a refusal.
// Never renew them: every later release must open them.
func TestWhatTheSecondReleaseStored(t *testing.T) {
	const kept = "testdata/second-release"
	root := t.TempDir()
	store := filepath.Join(root, ".humanish")
	assert.NilError(t, os.CopyFS(store, os.DirFS(kept)))
	idOf := func(lab string) string {
		dirs, _ := filepath.Glob(filepath.Join(kept, "runs", lab+"-*"))
		return filepath.Base(dirs[0])
	}
	explore, paid := idOf("explore"), idOf("paid")

	humanish(t, root, "verify", "--run", explore).exits(0, "share_ready")
	humanish(t, root, "review", "--run", explore).exits(0, `"NaN"`, `button "Archive" does nothing`)
	humanish(t, root, "verify", "--run", paid).exits(0, "share_ready")
	humanish(t, root, "review", "--run", paid, "--json").exits(0, "Delete is hard to find")
	humanish(t, root, "feedback", "issue", "--run", paid).exits(0, "The button was hard to find.")
	humanish(t, root, "gate", "--min-grade", "share_ready", "--require-no-signals").exits(2, "OPENAI_API_KEY is not set", "dead_control")
	humanish(t, root, "gate", "--min-grade", "share_ready", "--require-goal", "--run", paid).exits(0)
	for _, id := range []string{explore, paid} {
		humanish(t, root, "export", "--run", id, "--out", filepath.Join(root, id+".html")).exits(0, "share_ready")
	}

	// The sessions cost $0.006, and the analysis $0.003.
	for _, verb := range []string{"review", "runs", "stats"} {
		args := []string{verb}
		if verb == "review" {
			args = append(args, "--run", paid)
		}
		humanish(t, root, args...).exits(0, "$0.009")
	}

	lab, err := labs.Load(filepath.Join(kept, "paid.yaml"))
	assert.NilError(t, err)
	f, err := recording.Open(filepath.Join(kept, "recording.json"), lab)
	assert.NilError(t, err)
	assert.NilError(t, f.Fits(lab))
	assert.Equal(t, f.Journeys[0].Steps[0].Within, "INV-0042")

	ledgers, _ := filepath.Glob(filepath.Join(store, "budget", "*.ndjson"))
	now := time.Now().UTC()
	ledger, err := os.ReadFile(ledgers[0])
	assert.NilError(t, err)
	for _, day := range []time.Time{now, now.AddDate(0, 0, 1)} { // midnight may pass
		assert.NilError(t, os.WriteFile(filepath.Join(store, "budget", day.Format(time.DateOnly)+".ndjson"), ledger, 0o644))
	}
	standing, err := budget.OpenProject(store).Standing()
	assert.NilError(t, err)
	assert.Equal(t, standing.Spent, labs.USD(0.009))
}
