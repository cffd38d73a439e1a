package loop_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/script"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine/loop"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

// configure returns a session with a counter, and no engine around it.
func configure(t *testing.T, driver actor.Driver) loop.Config {
	provider, err := driver.Open(t.Context(), actor.Session{})
	assert.NilError(t, err)
	project, world := bt.Project(t), &labs.World{Value: new(atomic.Int64)}
	return loop.Config{
		Timeout: time.Hour, World: world, Executor: labtest.CounterOf(world), Provider: provider, Actor: driver.Describe(),
		Health: func() error { return nil }, Redactor: redact.New(),
		Meter: budget.OpenProject(project.Store).Study(labs.Lab{}, "run").Meter("a", driver.Describe().Payer),
		Log:   bt.Start(t, project, bt.Plan("a")).Session(0),
	}
}

func TestTheLoopGoesByTheActorsDescription(t *testing.T) {
	idle := append(slices.Repeat([]labs.Turn{do(labs.Type("nothing"))}, 30), labs.Turn{Done: true, Outcome: labs.OutcomeReached})
	for want, change := range map[labs.CompletionReason]func(*actor.Description){
		labs.GaveUp:        func(*actor.Description) {},
		labs.GoalSatisfied: func(d *actor.Description) { d.Finite = true },
		labs.TurnCompleted: func(d *actor.Description) { d.Finite, d.Autonomous = true, true },
		labs.HarnessError:  func(d *actor.Description) { d.Needs.Frame = true },
	} {
		config := configure(t, actor.Rule(labtest.Turns(idle...)))
		change(&config.Actor)
		assert.Equal(t, loop.Run(t.Context(), config).Reason, want)
	}
}

func TestTheDefaultWaitCanBeReplaced(t *testing.T) {
	config := configure(t, script.Driver(labs.Script(labs.Type("+"), labs.WaitUntil(labs.TextIncludes("never")))))
	config.Bounds.Wait = 3 * time.Millisecond
	var given time.Duration
	counter := labtest.CounterOf(config.World)
	counter.OnExecute = func(_ context.Context, a labs.Action) error { given = a.Wait; return nil }
	config.Executor = counter

	out := loop.Run(t.Context(), config)
	assert.Equal(t, out.Reason, labs.StepFailed)
	assert.Assert(t, strings.Contains(out.Detail, "after 3ms"), out.Detail)
	assert.Equal(t, given, 3*time.Millisecond)
	assert.Equal(t, config.Log.Answer().Status, labs.StatusFailed)
}
