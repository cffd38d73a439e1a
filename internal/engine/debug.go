package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/paste"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// inspectable is an executor that has the debugging aids.
type inspectable interface {
	Inspect(context.Context) (surface.Inspection, error)
	Hold(ctx context.Context, message, button string) error
}

// InspectPage opens the page of a lab whose subject is a URL, as its first
// participant would, and returns what it offers and the requests that were refused.
func InspectPage(ctx context.Context, lab labs.Lab) (page surface.Inspection, refused []string, err error) {
	events := make(chan string, 10)
	opened, err := browser.Open(ctx, browser.Options{
		URL: fmt.Sprint(lab.Subject), Viewport: lab.Roster()[0].Screen(), Settings: lab.Browser,
		Report: func(kind labs.PageEventKind, text string) {
			if kind == labs.EventRefused && len(events) < cap(events) {
				events <- text
			}
		},
	})
	if err == nil {
		page, err = inspectWhenDrawn(ctx, opened)
		err = errors.Join(err, opened.Close(context.WithoutCancel(ctx)))
	}
	for len(events) > 0 {
		refused = append(refused, <-events)
	}
	return page, refused, errors.Join(err, browser.Shutdown(context.WithoutCancel(ctx)))
}

// inspectWhenDrawn gives an app that draws itself late a few seconds.
func inspectWhenDrawn(ctx context.Context, opened *browser.Session) (surface.Inspection, error) {
	for waits := 3; ; waits-- {
		page, err := opened.Inspect(ctx)
		if err != nil || len(page.Offers) > 0 || waits == 0 {
			return page, err
		}
		if err := opened.Execute(ctx, labs.Action{Kind: labs.ActionWait}); err != nil {
			return page, err
		}
	}
}

// tell prints for the person who is debugging, whether or not the test passes.
func (r *run) tell(s *session, text string) {
	var out io.Writer = os.Stderr
	if r.opts.Debug != nil {
		out = r.opts.Debug
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(out, "lab %s, %s: %s\n", r.lab.ID, r.numbered(s.id), text)
}

// aid returns what performs a session's Inspect and Pause steps.
func (r *run) aid(s *session, executor labs.Executor) func(context.Context, labs.Action) error {
	return func(ctx context.Context, a labs.Action) error {
		window, ok := executor.(inspectable)
		switch {
		case !ok:
			return surface.Cannot("%s needs a browser", a.Kind)
		case a.Kind == labs.ActionPause && !r.lab.Browser.Visible:
			return nil
		case a.Kind == labs.ActionPause:
			r.tell(s, "paused; press Resume in the browser's window")
			return window.Hold(ctx, strings.TrimSpace(s.id+" is paused. "+a.Label), "Resume")
		}
		page, err := window.Inspect(ctx)
		if err != nil {
			return err
		}
		syntax := paste.Go
		if r.lab.File() != "" {
			syntax = paste.YAML
		}
		r.tell(s, "the page offers\n"+syntax.Page(page, func(text string) string { return r.redactor.Secrets(r.redactor.Placeholders(text)) }))
		return nil
	}
}

// holdIfFailed keeps the window of a session that missed its goal open, if the lab asks for that.
func (r *run) holdIfFailed(ctx context.Context, s *session, executor labs.Executor) {
	window, ok := executor.(inspectable)
	if !ok || !r.lab.Browser.Visible || !r.lab.Browser.HoldOnFailure || s.reachedGoal() || ctx.Err() != nil {
		return
	}
	why := r.redactor.Secrets(strings.Join(append([]string{explain.Plain(s.outcome.Detail)}, explain.Quoted(s.outcome.Seen)...), "\n"))
	r.tell(s, "missed the goal; press Close in the browser's window to go on\n"+why)
	_ = window.Hold(ctx, s.id+" missed the goal: "+why, "Close") // closing the window or Ctrl-C ends it as well
}
