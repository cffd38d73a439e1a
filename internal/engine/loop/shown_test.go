package loop_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func count(n int) labs.Condition { return labs.StateEquals("n", n) }

func task(id string, success labs.Condition) labs.Task {
	return labs.Task{ID: id, Goal: "Do it.", Success: success}
}

// strictCounter raises the count for a "+!", and then says that it failed.
func strictCounter(lab *labs.Lab) {
	withExecutor(lab, func(e *labtest.Executor) {
		raise := e.OnExecute
		e.OnExecute = func(ctx context.Context, a labs.Action) error {
			if a.Text != "+!" {
				return raise(ctx, a)
			}
			_ = raise(ctx, labs.Type("+"))
			return &labs.ActionError{Reason: "it is covered"}
		}
	})
}

func TestWhatASessionShows(t *testing.T) {
	plus, never := labs.Type("+"), labs.WaitUntil(labs.TextIncludes("never"))
	for name, c := range map[string]struct {
		script   labs.Steps
		stopWhen labs.Condition
		tasks    []labs.Task
		steps    int
		// summary is that of the run, and warning part of its warnings.
		summary, warning string
	}{
		"StopWhen at the start":     {labs.Script(plus), count(0), nil, 0, "0/1 recorded completions, 1 showed nothing", "StopWhen held before"},
		"every task at the start":   {labs.Script(plus), labs.Condition{}, []labs.Task{task("a", count(0))}, 1, "0/1 recorded completions, 1 showed nothing", "the task a held before"},
		"one task at the start":     {labs.Script(plus), labs.Condition{}, []labs.Task{task("a", count(0)), task("b", count(1))}, 1, "1/1 met every hidden task", "the task a held before"},
		"StopWhen after a visit":    {labs.Script(labs.Visit("+"), plus), count(1), nil, 1, "0/1 recorded completions, 1 showed nothing", "StopWhen held before"},
		"a script that looks":       {labs.Script(labs.Visit("/"), labs.WaitUntil(count(0))), count(0), nil, 2, "1/1 met a recorded completion condition", ""},
		"and finds a fault":         {labs.Script(labs.Visit("/"), never), count(0), nil, 2, "0/1 recorded completions, 1 failed a step", ""},
		"an expectation that holds": {labs.Script(plus, labs.WaitUntil(count(1)), plus, never), count(1), nil, 2, "1/1 met a recorded completion condition", ""},
		"one that does not":         {labs.Script(plus, labs.WaitUntil(count(1)), never, plus), count(1), nil, 3, "0/1 recorded completions, 1 failed a step", ""},
		"a step that fails":         {labs.Script(plus, labs.Type("+!")), count(2), nil, 2, "0/1 recorded completions, 1 failed a step", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := labtest.Counter(c.script)
			lab.StopWhen, lab.Tasks, lab.Recording = c.stopWhen, c.tasks, filepath.Join(t.TempDir(), "r.json")
			strictCounter(&lab)
			opts := engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Wait: time.Millisecond}}
			result, err := engine.Run(t.Context(), lab, opts)
			assert.NilError(t, err)
			p, passes := result.Participants[0], strings.HasPrefix(c.summary, "1/1")
			assert.Check(t, cmp.Equal(result.Summary, c.summary))
			assert.Check(t, cmp.Equal(p.ReachedGoal(), passes))
			assert.Check(t, cmp.Len(p.Steps, c.steps))
			warnings := strings.Join(result.Warnings, "\n")
			assert.Check(t, strings.Contains(warnings, c.warning) && strings.Contains(warnings, "held before") == (c.warning != ""), warnings)
			for _, task := range p.Tasks {
				assert.Check(t, cmp.Equal(task.HeldAtStart, task.ID == "a"))
			}

			_, err = os.Stat(lab.Recording)
			assert.Equal(t, err == nil, passes, "only a pass is recorded")
			if opts.Mode = labs.ModeReplay; passes {
				result, err = engine.Run(t.Context(), lab, opts)
				assert.NilError(t, err)
				assert.Equal(t, result.Summary, "replay: "+c.summary)
			}
		})
	}
}

func TestAReplayJudgesWhatAStepExpects(t *testing.T) {
	var broken atomic.Bool
	total := labs.WorldSatisfies("the total is right", func(context.Context, *labs.World) (bool, error) { return !broken.Load(), nil })
	lab := labtest.Counter(labs.Script(labs.Type("+"), labs.WaitUntil(total)))
	lab.StopWhen, lab.Recording = count(1), filepath.Join(t.TempDir(), "r.json")
	assert.Assert(t, mustPlay(t, lab).ReachedGoal())

	broken.Store(true)
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Mode: labs.ModeReplay, Bounds: loop.Bounds{Wait: time.Millisecond}})
	assert.NilError(t, err)
	assert.Equal(t, result.Participants[0].Reason, labs.StepFailed)
}

func TestADwellMayFindItsCriteriaMet(t *testing.T) {
	t.Parallel()
	lab := labtest.Counter(labtest.Turns(done))
	lab.Dwell, lab.Tasks = labs.Dwell{For: time.Second, Every: time.Second, Stop: true}, []labs.Task{task("a", count(0))}
	assert.Assert(t, mustPlay(t, lab).ReachedGoal())
}

func TestAModelThatOnlyTalksIsAskedOnceForAnOutcome(t *testing.T) {
	question := mock.Say("Shall I click Subscribe?")
	for ending, replies := range map[string][]mock.Reply{
		"showed nothing in 2 turns":                                  {question, question},
		"blocked after 2 turns":                                      {question, mock.Say("BLOCKED.")},
		"completed, on its own word, after 2 turns (goal_satisfied)": {question, mock.Done()},
		"completed, on its own word, after 4 turns (goal_satisfied)": {question, mock.Use("type", "text", "+"), question, mock.Done()},
	} {
		var asked atomic.Int32
		server := mock.Start(t, func(mock.Request) mock.Reply { return replies[asked.Add(1)-1] })
		p := mustPlay(t, labtest.Counter(labs.OpenAI{Mode: labs.OpenAITools}))
		assert.Equal(t, words.Ending(p), ending)
		assert.Assert(t, cmp.Contains(server.Requests()[1].Body, "no action and no outcome"))
		server.Close()
	}
}

func TestAnExecutorThatIgnoresItsContextGetsNoSecondCall(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	var calls atomic.Int32
	lab := labtest.Counter(labtest.Turns(done))
	withExecutor(&lab, func(e *labtest.Executor) {
		e.OnObserve = func(context.Context) (labs.Observation, error) {
			calls.Add(1)
			<-never
			return labs.Observation{}, nil
		}
	})
	_, err := play(t.Context(), t, lab, loop.Bounds{Observe: 20 * time.Millisecond})
	assert.ErrorContains(t, err, "gave no answer")
	assert.Assert(t, calls.Load() <= 1)
}
