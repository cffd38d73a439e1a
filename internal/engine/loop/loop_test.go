package loop_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

// play runs a lab of one participant, whose evidence must verify however it ends.
func play(ctx context.Context, t *testing.T, lab labs.Lab, bounds loop.Bounds) (labs.ParticipantResult, error) {
	t.Helper()
	lab.Analysis.Off = true
	result, err := engine.Run(ctx, lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: bounds})
	assert.Assert(t, len(result.Participants) == 1, "%v", err)
	assert.Assert(t, result.Grade == labs.ShareReady, "%v", err)
	return result.Participants[0], err
}

func mustPlay(t *testing.T, lab labs.Lab) labs.ParticipantResult {
	t.Helper()
	p, err := play(t.Context(), t, lab, loop.Bounds{})
	assert.NilError(t, err)
	return p
}

// withExecutor changes the executor of a Counter lab.
func withExecutor(lab *labs.Lab, change func(*labtest.Executor)) {
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		e := labtest.CounterOf(w)
		change(&e)
		return e, nil
	}
}

func do(actions ...labs.Action) labs.Turn { return labs.Turn{Actions: actions} }

func fails(err func() error) labs.Rule {
	return func(context.Context, labs.Request) (labs.Turn, error) { return labs.Turn{}, err() }
}

var (
	raise = labtest.Raise()
	done  = labs.Turn{Done: true, Message: "Finished."}
	wait  = labs.Action{Kind: labs.ActionWait}
)

func TestEndings(t *testing.T) {
	never := make(chan struct{}) // blocks a port that ignores its context
	t.Cleanup(func() { close(never) })
	hang := fails(func() error { <-never; return nil })
	const short = 30 * time.Millisecond
	costing := func(turn labs.Turn) labs.Turn { turn.Usage = &labs.Usage{Input: 1000, Output: 100}; return turn }
	interrupted := func(kind labs.Interruption) labs.Rule {
		return labtest.Turns(labs.Turn{Interruption: kind, Message: "Half a th", Actions: raise.Actions})
	}
	capped := func(lab *labs.Lab) { lab.Caps.PerParticipant = labs.USD(0.01) }

	for name, c := range map[string]struct {
		actor  labs.Actor
		change func(*labs.Lab)
		bounds loop.Bounds

		reason labs.CompletionReason
		status labs.Status
		cause  labs.StopCause
		source labs.CompletionSource
		steps  int
		detail string
	}{
		"done": {actor: labtest.Turns(raise, done),
			reason: labs.GoalSatisfied, status: labs.StatusPassed, source: labs.ParticipantReported, steps: 1},
		"actions beside done are not performed": {actor: labtest.Turns(labs.Turn{Done: true, Message: "Fine.", Actions: raise.Actions}),
			reason: labs.GoalSatisfied, status: labs.StatusPassed, source: labs.ParticipantReported},
		"StopWhen": {actor: labtest.Turns(raise), change: func(l *labs.Lab) { l.StopWhen = labs.StateEquals("n", 3).Named("three") },
			reason: labs.GoalSatisfied, status: labs.StatusPassed, source: labs.ConditionMatched, steps: 3, detail: "three"},
		"declared not reached": {actor: labtest.Turns(raise, labs.Turn{Message: "**Did not reach the goal!**\nNo button."}),
			reason: labs.GaveUp, status: labs.StatusAbandoned, steps: 1},
		"declared blocked": {actor: labtest.Turns(raise, labs.Turn{Outcome: labs.OutcomeBlocked, Message: "A wall."}),
			reason: labs.GoalSatisfied, status: labs.StatusBlocked, steps: 1},
		"idle": {actor: labtest.Turns(do(wait)),
			reason: labs.GaveUp, status: labs.StatusAbandoned, steps: 24, detail: "idle"},
		"no progress": {actor: labtest.Turns(do(labs.Action{Kind: labs.ActionClick, X: 5, Y: 5})),
			reason: labs.GaveUp, status: labs.StatusAbandoned, steps: 21, detail: "no progress"},
		"an empty action, over and over": {actor: labtest.Turns(do(labs.Action{})),
			reason: labs.GaveUp, status: labs.StatusAbandoned, steps: 21, detail: "no progress"},
		"safety check": {actor: labtest.Turns(labs.Turn{Actions: raise.Actions, SafetyChecks: []labs.SafetyCheck{{ID: "1", Code: "sensitive_domain"}}}),
			reason: labs.BlockedApproval, status: labs.StatusBlocked, detail: "sensitive_domain"},
		"deadline with nothing done": {actor: hang, change: func(l *labs.Lab) { l.SessionTimeout = short },
			reason: labs.TimedOut, status: labs.StatusTimedOut, cause: labs.CauseTimeLimit},
		"deadline after an action": {change: func(l *labs.Lab) { l.Timeout = 3 * time.Second },
			actor: labs.Rule(func(ctx context.Context, req labs.Request) (labs.Turn, error) {
				if req.Turn == 1 {
					return raise, nil
				}
				return hang(ctx, req)
			}),
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseTimeLimit, steps: 1, detail: "Lab.Timeout"},
		"participant's cap": {actor: labtest.Paid(labtest.Turns(costing(raise))), change: capped,
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseSpendLimit, steps: 1},
		"lab's cap of zero": {actor: labtest.Paid(labtest.Turns(costing(raise))), change: func(l *labs.Lab) { l.Caps.Total = labs.USD(0) },
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseStudySpendLimit, detail: "not yet done anything"},
		"usage missing under a cap": {actor: labtest.Paid(labtest.Turns(raise)), change: capped,
			reason: labs.HarnessError, status: labs.StatusFailed, cause: labs.CauseUsageUnreported},
		"failed request under a cap": {actor: labtest.Paid(fails(func() error { return errors.New("reset") })), change: capped,
			reason: labs.HarnessError, status: labs.StatusFailed, cause: labs.CauseUsageUnreported, detail: "reset"},
		"output limit, before missing usage": {actor: labtest.Paid(interrupted(labs.InterruptionOutputLimit)), change: capped,
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseProviderOutputLimit},
		"token limit": {actor: interrupted(labs.InterruptionTokenLimit),
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseProviderTokenLimit},
		"adapter limit": {actor: interrupted(labs.InterruptionAdapterLimit),
			reason: labs.BudgetReached, status: labs.StatusIncomplete, cause: labs.CauseAdapterLimit},
		"incomplete": {actor: interrupted(labs.InterruptionIncomplete),
			reason: labs.HarnessError, status: labs.StatusFailed, cause: labs.CauseProviderIncomplete},
		"unexpected status": {actor: interrupted(labs.InterruptionUnexpectedStatus),
			reason: labs.HarnessError, status: labs.StatusFailed, cause: labs.CauseProviderStatus},
		"provider stalls twice": {actor: hang, bounds: loop.Bounds{Turn: short},
			reason: labs.HarnessError, status: labs.StatusFailed, detail: "gave no answer"},
		"provider fails": {actor: fails(func() error { return errors.New("no idea") }),
			reason: labs.ActorError, status: labs.StatusFailed, detail: "no idea"},
		"provider panics": {actor: fails(func() error { panic("oops") }),
			reason: labs.ActorError, status: labs.StatusFailed, detail: "panic: oops"},
		"provider ends its goroutine": {actor: fails(func() error { runtime.Goexit(); return nil }),
			reason: labs.ActorError, status: labs.StatusFailed, detail: "goroutine"},
		"frame missing": {actor: labs.Custom{Free: true, Needs: labs.Needs{Frame: true}, New: labtest.Paid(hang).New},
			reason: labs.HarnessError, status: labs.StatusFailed, detail: "screenshot"},
		"observation stalls twice": {actor: hang, bounds: loop.Bounds{Observe: short},
			change: func(l *labs.Lab) {
				withExecutor(l, func(e *labtest.Executor) {
					e.OnObserve = func(context.Context) (labs.Observation, error) { <-never; return labs.Observation{}, nil }
				})
			},
			reason: labs.ActorError, status: labs.StatusFailed, detail: "gave no answer"},
		"a stalled wait is skipped": {actor: labtest.Turns(do(wait), done), bounds: loop.Bounds{Idle: short},
			change: func(l *labs.Lab) {
				withExecutor(l, func(e *labtest.Executor) {
					e.OnExecute = func(ctx context.Context, _ labs.Action) error { <-ctx.Done(); return ctx.Err() }
				})
			},
			reason: labs.GoalSatisfied, status: labs.StatusPassed, source: labs.ParticipantReported, steps: 1},
		"executor panics": {actor: labtest.Turns(raise),
			change: func(l *labs.Lab) {
				withExecutor(l, func(e *labtest.Executor) { e.OnExecute = func(context.Context, labs.Action) error { panic("oops") } })
			},
			reason: labs.ActorError, status: labs.StatusFailed, steps: 1, detail: "panic: oops"},
		"criterion fails": {actor: labtest.Turns(raise),
			change: func(l *labs.Lab) {
				l.StopWhen = labs.WorldSatisfies("it is stored", func(context.Context, *labs.World) (bool, error) { return true, errors.New("no table") })
			},
			reason: labs.HarnessError, status: labs.StatusFailed, detail: "it is stored: no table"},
		"script ends": {actor: labs.Script(labs.Type("+"), labs.WaitUntil(labs.TextIncludes("count: 1"))),
			reason: labs.GoalSatisfied, status: labs.StatusPassed, source: labs.ParticipantReported, steps: 2},
		"script's wait fails": {actor: labs.Script(labs.Action{Kind: labs.ActionWaitUntil, Until: labs.TextIncludes("count: 1"), Wait: short}, labs.Type("+")),
			reason: labs.StepFailed, status: labs.StatusFailed, steps: 1, detail: "step 1 of 2"},
		"script's step changes nothing": {actor: labs.Script(
			labs.Action{Kind: labs.ActionType, Text: "+", MustChange: true},
			labs.Action{Kind: labs.ActionType, Text: "-", MustChange: true, Wait: short}),
			reason: labs.StepFailed, status: labs.StatusFailed, steps: 2, detail: "nothing changed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := labtest.Counter(c.actor)
			if c.change != nil {
				c.change(&lab)
			}
			p, err := play(t.Context(), t, lab, c.bounds)
			assert.Check(t, cmp.DeepEqual(
				[]any{p.Reason, p.Status, p.Cause, p.Source, len(p.Steps)}, []any{c.reason, c.status, c.cause, c.source, c.steps}))
			assert.Check(t, cmp.Contains(p.Detail, c.detail))
			fault := c.reason == labs.HarnessError || c.reason == labs.ActorError
			assert.Check(t, (err != nil) == fault, "fault: %v", err)
		})
	}
}

func TestCancellationStopsABatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	lab := labtest.Counter(labtest.Turns(do(labs.Type("+"), labs.Type("+"))))
	withExecutor(&lab, func(e *labtest.Executor) {
		e.OnExecute = func(context.Context, labs.Action) error { cancel(); return nil }
	})
	p, err := play(ctx, t, lab, loop.Bounds{})
	assert.ErrorContains(t, err, "stopped")
	assert.Equal(t, p.Cause, labs.CauseHarnessAborted)
	assert.Equal(t, len(p.Steps), 1)
}

func TestAStalledProviderIsAskedOnceMoreUnlessCapped(t *testing.T) {
	for limit, want := range map[labs.Money]int32{{}: 2, labs.USD(1): 1} {
		var calls atomic.Int32
		lab := labtest.Counter(labtest.Paid(func(ctx context.Context, _ labs.Request) (labs.Turn, error) {
			calls.Add(1)
			<-ctx.Done()
			return labs.Turn{}, ctx.Err()
		}))
		lab.Caps.Total = limit
		p, err := play(t.Context(), t, lab, loop.Bounds{Turn: 20 * time.Millisecond})
		assert.ErrorContains(t, err, "gave no answer")
		assert.Equal(t, calls.Load(), want)
		assert.Assert(t, !p.Cost.Complete)
	}
}

func TestAFailedActionSkipsItsBatchAndIsReported(t *testing.T) {
	var told []labs.ActionResult
	lab := labtest.Counter(labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		if told = req.Results; req.Turn == 1 {
			return do(labs.Click(labs.Button("Gone")), labs.Type("+")), nil
		}
		return done, nil
	}))
	lab.Tasks = []labs.Task{{ID: "raised", Goal: "Raise it.", Success: labs.StateEquals("n", 1)}}
	withExecutor(&lab, func(e *labtest.Executor) {
		count := e.OnExecute
		e.OnExecute = func(ctx context.Context, a labs.Action) error {
			if a.Kind == labs.ActionClick {
				return &labs.ActionError{Reason: "there is no such button"}
			}
			return count(ctx, a)
		}
	})
	p := mustPlay(t, lab)
	assert.DeepEqual(t, p.Steps, []labs.Step{{Turn: 1, Action: `click button "Gone"`, Failure: "there is no such button", Blame: labs.BlameApp}})
	assert.Equal(t, told[0].Failure, "there is no such button")
	assert.Assert(t, cmp.Contains(told[1].Failure, "skipped"))
	assert.Assert(t, p.Completed() && !p.ReachedGoal())
}

func TestHintsComeFromTheThirdFruitlessTurn(t *testing.T) {
	var hinted []int
	p := mustPlay(t, labtest.Counter(labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		if strings.Contains(req.Hint, "waited") {
			hinted = append(hinted, req.Turn)
		}
		return labtest.Turns(do(wait), do(wait), do(wait), do(wait), raise, do(wait), done)(t.Context(), req)
	})))
	assert.Equal(t, p.Reason, labs.GoalSatisfied)
	assert.DeepEqual(t, hinted, []int{4, 5})
}

func TestWaitingOnAChangingSubjectIsExcusedTwice(t *testing.T) {
	lab := labtest.Counter(labtest.Turns(do(labs.Action{Kind: labs.ActionWait, Text: "+"})))
	assert.Equal(t, mustPlay(t, lab).Turns, 26)
}
