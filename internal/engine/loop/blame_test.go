package loop_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

func TestTheHarnessOwnFailuresAreNotTheApps(t *testing.T) {
	var last labs.Request
	lab := labtest.Counter(labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		last = req
		return do(labs.Click(labs.Button("Far"))), nil
	}))
	withExecutor(&lab, func(e *labtest.Executor) {
		e.OnExecute = func(context.Context, labs.Action) error { return surface.Cannot("too many stops") }
	})
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
	assert.Equal(t, result.Grade, labs.ShareReady, "%v", err)

	p := result.Participants[0]
	assert.Equal(t, p.Reason, labs.HarnessError, "the participant must not be said to have given up")
	assert.Equal(t, p.Steps[0].Blame, labs.BlameHarness)
	assert.Equal(t, last.Results[0].Blame, labs.BlameHarness)
	assert.Check(t, cmp.Contains(last.Results[0].Failure, "no fault of the app"))
	assert.Check(t, cmp.Contains(last.Hint, "Do not hold it against the product"))

	for file, want := range map[string]string{"review.md": "The harness could not perform 20 actions", "review.json": `"harnessFailures": 20`} {
		text, err := os.ReadFile(filepath.Join(result.Dir, file))
		assert.NilError(t, err)
		assert.Check(t, cmp.Contains(string(text), want))
	}
}
