package browser

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// Follower takes the facts of a session. Its methods are called one at a time.
type Follower interface {
	// Step returns the number of the action that is under way or was the last.
	Step() int
	// Patience says for how long after an action the page should be read again,
	// given the record so far.
	Patience(*facts.Record) time.Duration
	// Add takes a finished record, while the page is still as it describes.
	Add(context.Context, *facts.Record)
}

// factReader makes the records of a session.
type factReader struct {
	session  *Session
	follower Follower
	viewReader

	started bool
	// failure is why a page could not be read.
	failure error
	// aimed is what the action's target named, and obstacle what was in its way.
	aimed    element
	obstacle facts.Obstacle
	// asking is the last record, if it opened a dialog.
	asking *facts.Record
	// heard is what the browser's events change, under the session's lock.
	heard heard
}

// Execute performs an action with real input, and waits until the page has settled.
func (s *Session) Execute(ctx context.Context, a labs.Action) error {
	f := &s.facts
	if !f.started {
		return s.execute(ctx, a)
	}
	f.catchUp(ctx, true)
	f.aimed, f.obstacle = element{}, ""
	err := s.execute(ctx, a)
	f.record(ctx, a, err)
	return err
}

// StartFacts gives Options.Follower the page as it stands, and from then on a
// record for each action. It does nothing the second time.
func (s *Session) StartFacts(ctx context.Context) {
	if f := &s.facts; !f.started && f.follower != nil {
		f.started = true
		s.update(func() { f.heard.keepLastPage() })
		f.record(ctx, labs.Action{}, nil)
	}
}

// FinishFacts takes a last look. With an error, the facts are incomplete.
func (s *Session) FinishFacts(ctx context.Context) error {
	if !s.facts.started {
		return errors.New("no page was seen")
	}
	s.facts.catchUp(ctx, false)
	return s.facts.failure
}

// Restore implements surface.Restorer.
func (s *Session) Restore(ctx context.Context, setUp func() error) error {
	s.facts.started = false
	defer s.StartFacts(ctx)
	if err := errors.Join(s.setCookies(ctx), s.setStorage(ctx), s.Execute(ctx, labs.Visit(s.opts.URL))); err != nil {
		return err
	}
	return setUp()
}

// catchUp makes a record of what has happened since the last, if anything has.
func (f *factReader) catchUp(ctx context.Context, acting bool) {
	if !f.started || f.session.openDialog() != nil {
		return
	}
	r := &facts.Record{Step: f.follower.Step(), Before: f.last}
	if acting {
		r.Step--
	}
	f.complete(ctx, r, readOptions{begin: acting, layout: true})
	f.session.update(func() { f.heard.reset() })
	if r.After.Looks != r.Before.Looks || !slices.EqualFunc(r.After.Lines, r.Before.Lines, sameText) || r.Loaded() || r.After.URL != r.Before.URL ||
		len(r.Requests)+len(r.Exceptions) > 0 || r.Froze > 0 || r.Noticed && !f.noticed {
		f.add(ctx, r)
	}
}

func sameText(a, b facts.Line) bool { return a.Text == b.Text }

// record follows an action until the page has answered it, or the follower's patience has run out.
func (f *factReader) record(ctx context.Context, a labs.Action, failure error) {
	r := &facts.Record{Step: f.follower.Step(), Before: f.last}
	r.Action = labs.SignalStep{Do: a.Kind, Target: a.Target, Value: a.Text, Keys: a.Keys, Files: a.Files}
	r.Control = f.controlUsed()
	if f.asking != nil {
		r.Control, r.Answered = f.asking.Control, f.asking.Opened
	}
	if failure != nil {
		r.Obstacle = f.obstacleOf(r)
	}
	if a.Kind == labs.ActionFill || a.Kind == labs.ActionAcceptDialog {
		f.want(a.Text)
	}
	typing := a.Kind == labs.ActionFill || a.Kind == labs.ActionType
	start := time.Now()
	f.state = "" // a popover, or what a style shows under the focus, leaves the state as it was
	for gap := 10 * time.Millisecond; ; gap = min(2*gap, 100*time.Millisecond) {
		f.complete(ctx, r, readOptions{layout: !typing, listeners: !typing})
		if r.Opened != nil || time.Since(start) >= f.follower.Patience(r) || pause(ctx, gap) != nil {
			break
		}
	}
	if limit := f.follower.Patience(r); time.Since(start) >= limit && limit >= f.session.answerLimit() {
		for _, q := range r.Requests {
			if !q.Done && q.Resource == facts.Data && q.Method != http.MethodGet && time.Since(q.Began) >= limit {
				giveUp(q, limit)
			}
		}
	}
	if f.asking = nil; r.Opened != nil {
		f.asking = r
	} else {
		f.session.update(func() { f.heard.endAction() })
	}
	f.add(ctx, r)
}

func (f *factReader) add(ctx context.Context, r *facts.Record) {
	if f.session.life.Err() != nil { // the tab has crashed, and r has the page before
		return
	}
	f.noticed = r.Noticed
	f.readAnswers(ctx, r)
	f.follower.Add(ctx, r)
}

// complete puts into r the page as it stands, and what has been heard.
func (f *factReader) complete(ctx context.Context, r *facts.Record, how readOptions) {
	traces, err := f.read(ctx, how)
	if _, restless := errors.AsType[*labs.ActionError](err); err != nil && !restless && !errors.Is(err, errDialog) && ctx.Err() == nil {
		f.failure = err
	}
	if r.After, r.Traces = f.last, traces; r.Before == nil || r.Before.URL == "" {
		r.Before = r.After
	}
	if d := f.session.openDialog(); d != nil {
		r.Opened = &facts.Dialog{Kind: string(d.kind), Message: d.message}
	}
	f.session.mu.Lock()
	defer f.session.mu.Unlock()
	f.heard.copyTo(r)
}

// controlUsed finds in the last view what the action's target named, or else what its input reached.
func (f *factReader) controlUsed() *facts.Control {
	used := locked(f.session, func() usedControl { return f.heard.used })
	for _, find := range []usedControl{f.aimedControl(), used} {
		frame := slices.IndexFunc(f.frames, func(known *frame) bool { return known.frameID == find.frame })
		if i := slices.IndexFunc(f.last.Controls, func(c facts.Control) bool { return c.Frame == frame && handle(c.Handle) == find.handle }); i >= 0 {
			return &f.last.Controls[i]
		}
	}
	return nil
}

func (f *factReader) aimedControl() usedControl {
	if f.aimed.frame == nil {
		return usedControl{}
	}
	return usedControl{f.aimed.frame.frameID, f.aimed.handle}
}

func (f *factReader) obstacleOf(r *facts.Record) facts.Obstacle {
	pressed := locked(f.session, func() bool { return f.heard.used.handle != 0 })
	switch {
	case r.Control != nil && r.Control.Disabled:
		return facts.Disabled
	case pressed && (r.Action.Do == labs.ActionCheck || r.Action.Do == labs.ActionUncheck):
		return facts.Unchanged
	case f.obstacle != "":
		return f.obstacle
	}
	return facts.Other
}

// aimAt is told each element to which a target leads. The first is the action's own.
func (f *factReader) aimAt(el element) {
	if f.aimed.frame == nil {
		f.aimed = el
	}
}

// hinderedBy is told why the pointer could not reach an element.
func (f *factReader) hinderedBy(problem string) {
	if problem == "covered" || problem == "inert" {
		f.obstacle = facts.Covered
	}
}
