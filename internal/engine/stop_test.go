package engine_test

import (
	"context"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

func TestADeliberateStopIsCalledThat(t *testing.T) {
	for when, summary := range map[string]string{
		"subject": "2 never started", "executor": "2 never started", "turn": "1 stopped, 1 never started",
	} {
		ctx, stop := context.WithCancel(t.Context())
		stopIn := func(ctx context.Context) error {
			stop()
			<-ctx.Done()
			return ctx.Err()
		}
		lab := labtest.Counter(labs.Rule(func(ctx context.Context, _ labs.Request) (labs.Turn, error) { return labs.Turn{}, stopIn(ctx) }))
		lab.Repeat, lab.Concurrency = 2, 1
		switch when {
		case "subject":
			lab.Subject = labs.App(func(ctx context.Context, _ *labs.World) (http.Handler, error) { return nil, stopIn(ctx) })
		case "executor":
			lab.Executor = func(ctx context.Context, _ *labs.World) (labs.Executor, error) { return nil, stopIn(ctx) }
		}
		run, err := engine.Run(ctx, lab, engine.Options{Dir: t.TempDir()})
		assert.ErrorContains(t, err, "was stopped", when)
		assert.Equal(t, run.Summary, "0/2 recorded completions, "+summary, when)
		assert.Equal(t, words.Verdict(run, bundle.Finished, nil), words.Label{Text: "Stopped", Tone: words.Warn, Note: "The run was stopped before 2 of 2 sessions could end."}, when)
		stop()
	}
}

func TestAStopAfterTheSessionsFailsTheRun(t *testing.T) {
	for when, world := range map[string]int64{"the world closes": 1, "the journey is checked": 2} {
		ctx, stop := context.WithCancel(t.Context())
		lab := labtest.Counter(labtest.Turns(labtest.Raise()))
		lab.StopWhen, lab.Recording = labs.StateEquals("n", 1), filepath.Join(t.TempDir(), "journeys.json")
		open, opened := lab.Executor, new(atomic.Int64)
		lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
			if opened.Add(1) == world {
				w.Cleanup(func(context.Context) error { stop(); return nil })
			}
			return open(ctx, w)
		}
		run, err := engine.Run(ctx, lab, engine.Options{Dir: t.TempDir()})
		assert.ErrorContains(t, err, "was stopped before it had finished", when)
		assert.Assert(t, run.Verdict != labs.VerdictPass && run.Grade.AtLeast(labs.LocalOnly) && words.RunStopped(run), when)
		assert.NilError(t, engine.CheckRecording(lab), when)
		stop()
	}
}
