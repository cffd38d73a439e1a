package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func peerRun(t *testing.T, name string) string {
	t.Helper()
	dir, err := bundle.Resolve(filepath.Join(testenv.Peer(t), "bundles", name, ".humanish", "runs"), bundle.Latest)
	assert.NilError(t, err)
	return dir
}

func TestPeerBundlesGetTheirGrades(t *testing.T) {
	bundles := filepath.Join(testenv.Peer(t), "bundles")
	entries, err := os.ReadDir(bundles)
	assert.NilError(t, err)
	assert.Assert(t, len(entries) > 0)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			var want verify.Report
			assert.NilError(t, bundle.ReadJSON(filepath.Join(bundles, entry.Name()), "expected.json", &want))
			got := verify.Run(peerRun(t, entry.Name()))
			if entry.Name() == "killed-sigkill" {
				assert.Equal(t, got.Grade(), labs.Blocked)
				assert.ErrorContains(t, got.Err(), "run finished: the run is interrupted")
			} else {
				assert.Equal(t, got.Grade(), want.Grade(), "%v", got.Err())
				for i, check := range want.Checks {
					assert.Equal(t, got.Checks[i].Name, check.Name)
					assert.Equal(t, got.Checks[i].OK, check.OK, got.Checks[i])
				}
			}
			assert.Assert(t, len(got.Warnings) > 0, "a bundle without a manifest is checked with a warning")
			assert.Assert(t, !slices.ContainsFunc(got.Checks, func(c verify.Check) bool { return c.Name == "manifest digests" }))
			assert.Equal(t, len(review.Result(got.Bundle, got.Grade()).Participants), got.Bundle.SimCount)
		})
	}
}

// Without a manifest, only recomputing can find these.
func TestDamagedPeerBundles(t *testing.T) {
	blocks(t, peerRun(t, "desktop-over-cap"), []damage{
		{"verdict", forge(func(r *bundle.Run) { r.Review.Verdict = labs.VerdictPass }), "the traces give fail"},
		{"tally", forge(func(r *bundle.Run) { r.Review.Participants.Completed++ }), "the tally"},
		{"verdict and status", forge(func(r *bundle.Run) { r.Review.Verdict = labs.VerdictPass; markPassed(r, 0) }), "ended by budget_reached"},
		{"verdict and the stream's status", forge(func(r *bundle.Run) {
			r.Review.Verdict, r.Streams[0].Status, r.Simulations[0].Status = labs.VerdictPass, labs.StatusPassed, labs.StatusPassed
		}), "its trace is incomplete"},
		{"zeroed costs", forge(zeroCosts), "said to have cost nothing"},
		{"relabelled blurred", forge(relabelBlurred), "labelled blurred"},
		{"edited trace", substitute("actor.json", "budget_reached", "goal_satisfied"), "is not the trace"},
		{"emptied trace", put("actor.json", "{}"), "has no trace file"},
		{"emptied event log", put("events.ndjson", ""), "is not the event log"},
		{"unparseable cleanup receipt", put("cleanup.json", "{"), "cleanup.json cannot be read"},
		{"dangling frame", remove("screenshots/turn-00-start.png"), "is missing"},
		{"run id", forge(func(r *bundle.Run) { r.RunID = "another" }), "run identity"},
	})
	blocks(t, peerRun(t, "dry-fanout-demo"), []damage{
		{"relabelled live", forge(func(r *bundle.Run) { r.Mode = labs.ModeLive }), "without a trace"},
	})
	blocks(t, peerRun(t, "shared-world-sequential"), []damage{
		{"equal digests", world(func(w *bundle.SharedWorld) { w.Timeline[2].Digest = w.Timeline[0].Digest }), "claims a change"},
	})
	blocks(t, peerRun(t, "screenshots-blurred"), []damage{
		{"a raw frame", put("screenshots/turn-01.png", string(bt.Frame(1))), "labelled blurred"},
		{"a key named .png", put("screenshots/turn-01.png", key()), "holds an OpenAI"},
	})
}
