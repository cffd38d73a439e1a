package replay_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/labs"
)

// quickly spares a run that fails its usual waits.
var quickly = loop.Bounds{Wait: 2 * time.Second}

func TestMain(m *testing.M) {
	code := m.Run()
	if err := engine.Shutdown(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// inOrder is a participant that takes one action a turn, and gives up if one fails.
func inOrder(actions ...labs.Action) labs.Rule {
	return func(_ context.Context, req labs.Request) (labs.Turn, error) {
		if len(req.Results) > 0 && req.Results[0].Failure != "" {
			return labs.Turn{Outcome: labs.OutcomeNotReached, Message: req.Results[0].Failure}, nil
		}
		return labs.Turn{Actions: actions[min(req.Turn-1, len(actions)):min(req.Turn, len(actions))]}, nil
	}
}

func clickAt(x, y int) labs.Action { return labs.Action{Kind: labs.ActionClick, X: x, Y: y} }

func tempRecording(t *testing.T) string { return filepath.Join(t.TempDir(), "journeys.json") }

func try(t *testing.T, lab labs.Lab, mode labs.Mode) (*labs.Result, error) {
	return tryWithin(t, lab, mode, 0)
}

func tryWithin(t *testing.T, lab labs.Lab, mode labs.Mode, wait time.Duration) (*labs.Result, error) {
	options := engine.Options{Dir: t.TempDir(), Mode: mode, Armed: mode == labs.ModeLive, Bounds: loop.Bounds{Wait: wait}}
	if lab.Executor != nil { // it has nothing to wait for
		options.Bounds = loop.Bounds{Wait: time.Millisecond}
	}
	return engine.Run(t.Context(), lab, options)
}

func run(t *testing.T, lab labs.Lab, mode labs.Mode) *labs.Result {
	t.Helper()
	result, err := try(t, lab, mode)
	assert.NilError(t, err)
	return result
}

// reach runs a lab in which everyone must reach the goal.
func reach(t *testing.T, lab labs.Lab, mode labs.Mode) *labs.Result {
	t.Helper()
	result := run(t, lab, mode)
	for _, p := range result.Participants {
		assert.Assert(t, p.ReachedGoal(), "%s: %s\n%s\n%+v\n%s", p.ID, p.Detail, p.Message, p.Steps, contents(lab))
	}
	assert.Equal(t, result.Verdict, labs.VerdictPass)
	return result
}

// diverge replays a lab whose one participant must fail, and say all of want.
func diverge(t *testing.T, lab labs.Lab, want ...string) labs.ParticipantResult {
	t.Helper()
	result, err := tryWithin(t, lab, labs.ModeReplay, 2*time.Second)
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, p.Reason == labs.StepFailed && !p.Completed(), "%s: %s\n%s", p.Reason, p.Detail, contents(lab))
	assert.Equal(t, result.Verdict, labs.VerdictFail)
	assertHas(t, p.Detail, want...)
	t.Log(p.Detail)
	return p
}

func assertHas(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		assert.Check(t, strings.Contains(text, part), "%s is not in:\n%s", part, text)
	}
}

// contents returns the text of the lab's recording, or "" if there is none.
func contents(lab labs.Lab) string {
	data, _ := os.ReadFile(lab.Recording)
	return string(data)
}

func read(t *testing.T, lab labs.Lab) recording.File {
	t.Helper()
	f, err := recording.Read(lab.Recording)
	assert.NilError(t, err)
	return f
}

// together runs a subtest for each case, several at once however few processors
// there are: a replay that does not fit spends its time waiting.
func together[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, 6)
	for name, c := range cases {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) { test(t, c) })
		})
	}
	wg.Wait()
}
