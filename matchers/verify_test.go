package matchers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onsi/gomega/types"
	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

// sealedPlan writes the bundle of a dry run.
func sealedPlan(t *testing.T) *labs.Result {
	t.Helper()
	p, err := project.Find(t.TempDir())
	assert.NilError(t, err)
	lab := labs.Lab{ID: "checkout", Subject: labs.Synthetic{}, DryRun: true}
	w, err := bundle.Create(p, bundle.Plan{Lab: lab, Mode: labs.ModeDryRun, Seats: []bundle.Seat{bundle.SeatOf(lab, lab.Roster()[0])}}, redact.New())
	assert.NilError(t, err)
	assert.NilError(t, w.Seal(review.Complete))
	return &labs.Result{LabID: lab.ID, Mode: labs.ModeDryRun, Grade: labs.ShareReady, Dir: w.Dir(), Observer: "runs/r1/observer/index.html"}
}

func TestGradesAreReadFromTheDiskAfresh(t *testing.T) {
	run := sealedPlan(t)
	assertMatch(t, VerifyAs(labs.ShareReady), run, true)
	assertMatch(t, VerifyAs(labs.LocalOnly), run, false)
	assertMatch(t, VerifyAtLeast(labs.LocalOnly), run.Dir, true)
	assertMatch(t, HaveVerdict(labs.VerdictPlanned), &labs.Result{Mode: labs.ModeDryRun, Verdict: labs.VerdictPlanned}, true)
	assert.Equal(t, VerifyAs(labs.LocalOnly).FailureMessage(run), "Expected the dry run of lab checkout to verify as local_only, but it is share_ready"+observerLine)
	assert.Equal(t, VerifyAs(labs.ShareReady).NegatedFailureMessage(run.Dir), "Expected the bundle not to verify as share_ready, but it is share_ready\nEvidence: "+run.Dir)
	assert.Equal(t, VerifyAtLeast(labs.LocalOnly).NegatedFailureMessage(run),
		"Expected the dry run of lab checkout not to verify as at least local_only, but it is share_ready"+observerLine)

	assert.NilError(t, os.WriteFile(filepath.Join(run.Dir, "review.md"), []byte("All is well."), 0o600))
	assertMatch(t, VerifyAs(labs.Blocked), run, true)
	assertMatch(t, VerifyAtLeast(labs.LocalOnly), run, false)
	first, reasons, _ := strings.Cut(VerifyAtLeast(labs.LocalOnly).FailureMessage(run), "\n")
	assert.Equal(t, first, "Expected the dry run of lab checkout to verify as at least local_only, but it is blocked:")
	assert.Assert(t, strings.Contains(reasons, "review.md") && strings.HasSuffix(reasons, observerLine), reasons)
}

func TestWhatIsNoBundleHasNoGrade(t *testing.T) {
	for _, m := range []func(labs.Grade) types.GomegaMatcher{VerifyAs, VerifyAtLeast} {
		assertUnjudged(t, m(labs.Blocked), t.TempDir(), "no bundle")
		assertUnjudged(t, m(labs.Blocked), filepath.Join(t.TempDir(), "gone"), "gone")
		assertUnjudged(t, m(labs.Blocked), &labs.Result{Mode: labs.ModeLive}, "no bundle directory")
		assertUnjudged(t, m(labs.Blocked), nil, "given nil")
		assertUnjudged(t, m(labs.Blocked), &progressing{soFar: sealedPlan(t), pollsLeft: 1}, "has not ended")
		assertUnjudged(t, m("good"), sealedPlan(t), "not a grade")
	}
}
