package replay_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func framesOf(t *testing.T, result *labs.Result) (names []string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(result.Dir, "screenshots", "*.png"))
	assert.NilError(t, err)
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".png"))
	}
	return names
}

func TestOnlyTheLastFrameAndThoseOfFailedStepsAreKept(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	more, missing := labs.Click(labs.Button("More")), labs.Click(labs.Button("Less"))
	missing.Wait = time.Millisecond
	lab := pageLab(t, home(`<button onclick="count.textContent++">More</button><p>Has <b id=count>0</b>`), labs.TextIncludes("Has 3"))
	lab.KeepFrames, lab.SkipReplayCheck = labs.FramesLastAndFailed, true
	lab.Actor = labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		assert.Check(t, len(req.Observation.Screenshot) > 0, "the actor sees every frame")
		if req.Turn == 2 {
			return labs.Turn{Actions: []labs.Action{missing}}, nil
		}
		return labs.Turn{Actions: []labs.Action{more}}, nil
	})
	assert.DeepEqual(t, framesOf(t, reach(t, lab, labs.ModeLive)), []string{"turn-02", "turn-04"})
	assert.DeepEqual(t, framesOf(t, reach(t, lab, labs.ModeReplay)), []string{"turn-03"})

	lab.Actor, lab.Recording = labs.Script(more, missing, more), ""
	assert.DeepEqual(t, framesOf(t, run(t, lab, labs.ModeLive)), []string{"turn-02"})

	lab.KeepFrames = "some"
	assert.ErrorContains(t, lab.Validate(), `it must be "all" or "last-and-failed"`)
}
