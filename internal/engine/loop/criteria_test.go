package loop_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

func TestTasksCompleteOnceAndEndNothing(t *testing.T) {
	lab := labtest.Counter(labtest.Turns(raise, raise, raise, done))
	lab.Tasks = []labs.Task{
		{ID: "two", Goal: "Reach two.", Success: labs.StateEquals("n", 2)},
		{ID: "one", Goal: "Reach one.", Success: labs.WorldSatisfies("one", func(_ context.Context, w *labs.World) (bool, error) {
			return labtest.Count(w) == 1, nil
		})},
		{ID: "enjoy", Goal: "Enjoy it."},
		{ID: "leave", Goal: "Leave.", Success: labs.URLIncludes("/bye")},
	}
	p := mustPlay(t, lab)
	for i := range p.Tasks {
		p.Tasks[i].Description = ""
	}
	assert.Equal(t, p.Turns, 4)
	assert.DeepEqual(t, p.Tasks[:2], []labs.CriterionResult{
		{ID: "two", Observable: true, Measured: true, Held: true, Turn: 2},
		{ID: "one", Observable: true, Measured: true, Held: true, Turn: 1},
	})
	assert.Assert(t, !p.Tasks[2].Observable && !p.Tasks[2].Held)
	assert.DeepEqual(t, p.Tasks[3], labs.CriterionResult{ID: "leave", Observable: true})
	assert.Assert(t, !p.ReachedGoal())
}

func TestCriteriaAreCheckedAgainWhenTheParticipantIsDone(t *testing.T) {
	var stored atomic.Bool
	lab := labtest.Counter(labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		if req.Turn == 1 {
			return raise, nil
		}
		stored.Store(true) // the app's write lands while the participant is thinking
		return done, nil
	}))
	lab.StopWhen = labs.WorldSatisfies("stored", func(context.Context, *labs.World) (bool, error) { return stored.Load(), nil })
	p := mustPlay(t, lab)
	assert.Equal(t, p.Source, labs.ConditionMatched)
	assert.Assert(t, p.ReachedGoal())
}

func TestAClaimWithoutTheCriterionDoesNotReachTheGoal(t *testing.T) {
	lab := labtest.Counter(labtest.Turns(raise, labs.Turn{Message: "REACHED THE GOAL."}))
	lab.StopWhen = labs.StateEquals("n", 2)
	p := mustPlay(t, lab)
	assert.Equal(t, p.Source, labs.ParticipantReported)
	assert.Assert(t, p.Completed() && !p.ReachedGoal())
}

func TestDwellWatchesWithoutAsking(t *testing.T) {
	for stop, source := range map[bool]labs.CompletionSource{true: labs.ConditionMatched, false: labs.ParticipantReported} {
		t.Run(fmt.Sprint("stop ", stop), func(t *testing.T) {
			t.Parallel()
			var looks atomic.Int32
			lab := labtest.Counter(labtest.Turns(raise, done))
			lab.Dwell = labs.Dwell{For: 2 * time.Second, Every: time.Second, When: labs.StateEquals("n", 1), Stop: stop}
			lab.Tasks = []labs.Task{{ID: "late", Goal: "See it.", Success: labs.WorldSatisfies("seen", func(context.Context, *labs.World) (bool, error) {
				return looks.Add(1) == 4, nil // the start, turn 1, and two looks of the window
			})}}
			p := mustPlay(t, lab)
			assert.Equal(t, p.Source, source)
			assert.Assert(t, p.Tasks[0].Held && p.Tasks[0].Turn == 1)
		})
	}
}

func TestDwellIsSkippedWhenTimeIsShort(t *testing.T) {
	lab := labtest.Counter(labtest.Turns(raise, done))
	lab.Dwell, lab.SessionTimeout = labs.Dwell{For: time.Hour, Every: time.Minute, Stop: true}, 90*time.Second
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	assert.Equal(t, result.Participants[0].Source, labs.ParticipantReported)
	assert.Assert(t, cmp.Contains(strings.Join(result.Warnings, "\n"), "dwell window was skipped"))
}

// reporter is a provider with a closing report.
type reporter struct {
	labtest.Provider
	report labs.Turn
	asked  *atomic.Int32
}

func (r reporter) Debrief(context.Context, labs.Request) (labs.Turn, error) {
	r.asked.Add(1)
	return r.report, nil
}

func TestTheClosingReportNeverChangesTheOutcome(t *testing.T) {
	good := &labs.ClosingReport{Summary: "It went up.", Friction: []string{"The plus was hard to find."}}
	for name, c := range map[string]struct {
		report   labs.Turn
		stopAt   int
		asked    int32
		friction []string
	}{
		"valid":                   {labs.Turn{Report: good}, 1, 1, good.Friction},
		"with actions":            {labs.Turn{Report: good, Actions: raise.Actions}, 1, 1, nil},
		"too long":                {labs.Turn{Report: &labs.ClosingReport{Summary: strings.Repeat("x", 4001)}}, 1, 1, nil},
		"not asked of a finisher": {labs.Turn{Report: good}, 9, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var asked atomic.Int32
			lab := labtest.Counter(labs.Custom{Free: true, New: func(context.Context, labs.Participant) (labs.Provider, error) {
				return reporter{labtest.Provider(labtest.Turns(raise, done)), c.report, &asked}, nil
			}})
			lab.StopWhen = labs.StateEquals("n", c.stopAt)
			p := mustPlay(t, lab)
			assert.Equal(t, asked.Load(), c.asked)
			assert.Assert(t, p.Completed() && len(p.Steps) == 1)
			assert.DeepEqual(t, p.Friction, c.friction)
		})
	}
}

func TestAProviderSeesItsPersonaButNoCriterionOrSecret(t *testing.T) {
	const password = "correct horse <battery>"
	var shown strings.Builder
	var typed string
	lab := labtest.Counter(labs.Custom{Free: true, New: func(_ context.Context, p labs.Participant) (labs.Provider, error) {
		fmt.Fprintf(&shown, "%+v", p)
		return labtest.Provider(func(_ context.Context, req labs.Request) (labs.Turn, error) {
			fmt.Fprintf(&shown, "%+v", req)
			return labtest.Turns(do(labs.Type("{{PASSWORD}} {{OTHER}}")), done)(t.Context(), req)
		}), nil
	}})
	lab.Persona = labs.Persona{ID: "marked", Summary: "PERSONA-MARKER"}
	lab.StopWhen = labs.TextIncludes("CRITERION-MARKER")
	lab.Tasks = []labs.Task{{ID: "t", Goal: "GOAL-MARKER", Success: labs.URLIncludes("CRITERION-MARKER")}}
	lab.Secrets = []labs.Secret{{Name: "PASSWORD", Value: password}}
	withExecutor(&lab, func(e *labtest.Executor) {
		e.OnExecute = func(_ context.Context, a labs.Action) error {
			typed = a.Text
			return &labs.ActionError{Reason: "rejected " + a.Text}
		}
		e.OnObserve = func(context.Context) (labs.Observation, error) {
			return labs.Observation{Text: typed, Notices: []string{typed}, AppState: map[string]any{"form": []string{typed}}}, nil
		}
	})
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)

	assert.Equal(t, typed, password+" {{OTHER}}")
	for _, marker := range []string{"PERSONA-MARKER", "GOAL-MARKER", "rejected {{PASSWORD}}"} {
		assert.Check(t, cmp.Contains(shown.String(), marker))
	}
	assert.Check(t, !strings.Contains(shown.String(), "CRITERION-MARKER"))
	assert.Check(t, !strings.Contains(shown.String(), "horse"))
	assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			assert.Check(t, len(data) > 0 && !strings.Contains(string(data), "horse"), path)
		}
		return err
	}))
}
