// Package explorer uses an app with no script and no model. It draws a map of the
// app's views, and runs experiments on their forms and lists, so that the rules
// have something to compare.
package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

const (
	defaultActions = 1000
	// targetWait is short, since a control is used only when it has just been seen.
	targetWait = 800 * time.Millisecond
	// timeToEnd is kept free before the session's deadline.
	timeToEnd = 10 * time.Second
)

// Browser is what an explorer drives.
type Browser interface {
	surface.Explorable
	// Judge has the session's facts.
	Judge() *rules.Judge
}

// Driver returns the driver of an explorer in a lab.
func Driver(a labs.Explorer, lab labs.Lab) actor.Driver {
	d := actor.Description{
		Kind: "explorer", Origin: "labs.Explorer (no script, no model)", Payer: budget.Nobody(), Finite: true, Explores: true, Avoid: a.Avoid,
	}
	return actor.Plain(d, func(_ context.Context, s actor.Session) (labs.Provider, error) {
		browser, ok := s.Executor.(Browser)
		if !ok {
			return nil, errors.New("an explorer needs this machine's browser")
		}
		p := s.Participant
		e := &Explorer{
			browser: browser, judge: browser.Judge(), budget: cmp.Or(a.MaxActions, defaultActions), values: values{seed: a.Seed, given: a.Values, learnt: map[string]format{}, slugs: map[string]string{}},
			keyboard: p.Limits.KeyboardOnly || p.Limits.ScreenReader, touch: p.Screen().Touch,
			signsIn: declaresSignIn(p.SignIn, lab.Browser), access: access{names: signInNames(p.SignIn, lab.Browser)}, avoidance: newAvoidance(a.Avoid), atlas: newAtlas(),
		}
		e.next, e.stop = iter.Pull(e.actions)
		return e, nil
	})
}

// Explorer is the provider of one session. Its walk is a coroutine, so that an
// experiment reads as the steps that it takes.
type Explorer struct {
	browser                  Browser
	judge                    *rules.Judge
	budget                   int
	keyboard, touch, signsIn bool
	values                   values
	avoidance
	atlas
	access

	mu    sync.Mutex // held during a turn
	next  func() (labs.Action, bool)
	stop  func()
	yield func(labs.Action) bool
	ctx   context.Context // that of the present turn

	// attempts counts actions as the evidence does.
	attempts atomic.Int64
	// runs has each task that was begun, and doing is the one under way.
	runs  []run
	doing *task
	// item has the texts by which the row is known that the task is about.
	item []string
	// row is the number of that row, if its texts do not tell it.
	row int
	// reply is what a prompt is answered with, in place of a plain phrase.
	reply string
	// seeking is set while the item that was just saved may be on another page of its list.
	seeking bool
	// patient is set while a task is done again to confirm what it found.
	patient bool
	newView bool
	// passedOver has the experiments that were left out.
	passedOver []string
	// stopped is set if the session ended before the walk did.
	stopped bool
	// limit is what ended the walk early, and failure why the app was not explored.
	limit, failure string
	ended          bool
	err            error
}

// halt ends the walk, and abandon its present task. Both are raised by panic, and never leave the coroutine.
type (
	halt    struct{}
	abandon struct{}
)

func catch[T any](f func()) (caught bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, caught = r.(T); !caught {
				panic(r)
			}
		}
	}()
	f()
	return false
}

func (e *Explorer) actions(yield func(labs.Action) bool) {
	e.yield = yield
	defer func() { // iter.Pull would raise it again without its place
		if r := recover(); r != nil {
			e.err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	catch[halt](e.walk)
	e.ended = e.err == nil && !e.stopped
}

// NextTurn implements labs.Provider.
func (e *Explorer) NextTurn(ctx context.Context, _ labs.Request) (labs.Turn, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ctx, e.newView = ctx, false
	action, more := e.next()
	switch {
	case more:
		return labs.Turn{Actions: []labs.Action{action}}, nil
	case e.err != nil:
		return labs.Turn{}, e.err
	case e.failure != "":
		return labs.Turn{}, &actor.StepError{Reason: "the app was not explored: " + e.failure}
	}
	return labs.Turn{Done: true, Outcome: labs.OutcomeReached, Message: "The explorer " + signals.Covered(e.coverage()) + "."}, nil
}

// Close ends the walk.
func (e *Explorer) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stop()
	return nil
}

// NewView implements actor.Scout.
func (e *Explorer) NewView() bool { return e.newView }

// Progress says how far it has got. It may be called at any time.
func (e *Explorer) Progress() string {
	return fmt.Sprintf("%d of at most %d actions", e.attempts.Load(), e.budget)
}

// view is the page as it stands.
func (e *Explorer) view() *facts.View { return e.judge.Last().After }

// perform takes one action, and returns its step.
func (e *Explorer) perform(a labs.Action) *rules.Step {
	if int(e.attempts.Load()) >= e.budget {
		e.limit = fmt.Sprintf("%d actions", e.budget)
		panic(halt{})
	}
	if deadline, ok := e.ctx.Deadline(); ok && time.Until(deadline) < timeToEnd && e.attempts.Load() > 0 {
		e.limit = "time (Lab.SessionTimeout, or the test's own)"
		panic(halt{})
	}
	if !a.Target.IsZero() {
		a.Wait = targetWait
	}
	number := int(e.attempts.Add(1))
	if e.stopped = !e.yield(a); e.stopped {
		panic(halt{})
	}
	steps := e.judge.Steps()
	for i := len(steps) - 1; i >= 0 && steps[i].Step == number; i-- {
		if steps[i].Action.Do != "" {
			return steps[i]
		}
	}
	return e.judge.Last()
}

// do takes one action, sees that the app still lets the explorer in, and puts what is new on the map.
func (e *Explorer) do(a labs.Action) *rules.Step {
	s := e.perform(a)
	if s.Opened != nil && (s.Opened.Kind == "alert" || s.Opened.Kind == "beforeunload") {
		s = e.answer(s, true)
	}
	if s.Opened == nil {
		e.checkAccess(s)
		e.chart(s)
	}
	return s
}

// answer closes the browser's dialog that a step has opened, and any that follow it.
func (e *Explorer) answer(s *rules.Step, yes bool) *rules.Step {
	const most = 5
	for i := 0; s.Opened != nil && i < most; i++ {
		switch {
		case !yes && s.Opened.Kind != "alert":
			s = e.perform(labs.DismissDialog())
		case s.Opened.Kind == "prompt":
			s = e.perform(labs.AcceptDialog(cmp.Or(askedName(s.Opened.Message), e.reply, e.values.phrase())))
		default:
			s = e.perform(labs.AcceptDialog(""))
		}
	}
	return s
}

// agree goes on through the dialog that a step has opened, if it has.
func (e *Explorer) agree(s *rules.Step) *rules.Step {
	if s == nil || s.Opened == nil {
		return s
	}
	s = e.answer(s, true)
	e.checkAccess(s)
	e.chart(s)
	return s
}

// act does something to a control of the present view. It returns nil if the control cannot be named.
func (e *Explorer) act(c facts.Control, a labs.Action) *rules.Step {
	title := e.titleOf(c)
	if c.OnHover {
		if e.keyboard || e.touch {
			return nil
		}
		e.do(labs.Hover(labs.Text(title)))
	}
	var err error
	if a.Target, err = e.browser.TargetOf(e.ctx, c, title); err != nil {
		e.err = err
		panic(halt{})
	}
	if a.Target.IsZero() {
		return nil
	}
	e.noteUse(c)
	return e.do(a)
}

func (e *Explorer) titleOf(c facts.Control) string {
	if v := e.view(); v.RowOf(c) != nil {
		return rules.Title(v.ListOf(c), c.Row-1)
	}
	return ""
}

// press uses a control in the way that its kind calls for.
func (e *Explorer) press(c facts.Control) *rules.Step {
	switch {
	case c.Role == "button":
	case c.Is("checkbox") && c.Field.Value != "":
		return e.act(c, labs.Action{Kind: labs.ActionUncheck})
	case c.Is("checkbox", "radio"):
		return e.act(c, labs.Action{Kind: labs.ActionCheck})
	}
	return e.act(c, labs.Action{Kind: labs.ActionClick})
}

func worked(s *rules.Step) bool { return s != nil && s.Obstacle == "" }

// reload loads the page afresh, and sends no form again by that.
func (e *Explorer) reload() *rules.Step {
	if address, posted := e.posted[e.view().Document]; posted {
		return e.do(labs.Visit(pathOf(address)))
	}
	return e.do(labs.Press("F5"))
}

func (e *Explorer) wait() *rules.Step { return e.do(labs.Action{Kind: labs.ActionWait}) }
