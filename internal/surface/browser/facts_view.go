package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// viewReader is what reading a view remembers.
type viewReader struct {
	// last is the latest view, frames are its documents, and state changes when the first does.
	last    *facts.View
	frames  []*frame
	state   string
	noticed bool
	// lists has the keys of the lists met, and wanted the latest texts typed.
	lists, wanted []string
	// nameless has the browser's word on each kind of control that the agent found no name for.
	nameless map[string]bool
}

type readOptions struct {
	// begin says that an action is about to, layout asks for View.Layout, and
	// listeners for the controls that only a listener gives away.
	begin, layout, listeners bool
}

// frameView is the answer of agent/view.js.
type frameView struct {
	facts.View
	State  string
	Same   bool
	Frames int
	Traces facts.Traces
}

// want has the rows that show a typed text given in full, wherever they stand in a long list.
func (v *viewReader) want(text string) {
	const most, start = 12, 16
	if runes := []rune(text); len(runes) > 3 {
		v.wanted = append(v.wanted[max(0, len(v.wanted)-most+1):], string(runes[:min(len(runes), start)]))
	}
}

// read brings f.last up to date, unless a dialog blocks the page.
func (f *factReader) read(ctx context.Context, how readOptions) (traces facts.Traces, err error) {
	err = f.session.onTop(ctx, func(ctx context.Context, top *frame) error {
		got, err := f.readFrame(ctx, top, f.state, how)
		if err != nil {
			return err
		}
		view := &got.View
		if traces = got.Traces; got.Same {
			view = new(*f.last)
			view.Due, view.Awaiting, view.Live = got.Due, got.Awaiting, got.Live
			f.last = view
			return nil
		}
		view.Foreign = f.isForeign(view.URL)
		frames := []*frame{top}
		if got.Frames > 0 {
			got.State = "" // it says nothing of the frames
			if frames, err = f.addFrames(ctx, view, &traces, how); err != nil {
				return err
			}
		}
		if !how.layout && view.Document == f.last.Document {
			view.Layout = f.last.Layout
		}
		f.last, f.frames, f.state = view, frames, got.State
		return nil
	})
	return traces, err
}

func (f *factReader) isForeign(address string) bool {
	u, err := facts.ParseURL(address)
	return err != nil || u.Host != f.session.entry.Host
}

func (f *factReader) addFrames(ctx context.Context, view *facts.View, traces *facts.Traces, how readOptions) ([]*frame, error) {
	frames, err := f.session.frames(ctx)
	how.layout = false
	for i := 1; i < len(frames); i++ {
		inner, err := f.readFrame(ctx, frames[i], "", how)
		if err != nil || strings.HasPrefix(inner.URL, "chrome-error:") || strings.HasPrefix(inner.URL, "http") && f.isForeign(inner.URL) {
			continue
		}
		view.Add(i, &inner.View)
		traces.Noticed, traces.Rejected = traces.Noticed || inner.Traces.Noticed, traces.Rejected || inner.Traces.Rejected
		traces.Redrawn, traces.Said = traces.Redrawn || inner.Traces.Redrawn, append(traces.Said, inner.Traces.Said...)
	}
	return frames, err
}

func (f *factReader) readFrame(ctx context.Context, in *frame, state string, how readOptions) (got frameView, err error) {
	s := f.session
	if own := locked(s, func() string { return s.ownWorlds[in.frameID] }); own != "" && how.listeners && s.opts.Listeners {
		chrome.Send(in.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: agent.Listeners, UniqueContextID: own, IncludeCommandLineAPI: new(true), Silent: new(true), ReturnByValue: new(true),
		})
	}
	answer, err := ask[string](ctx, in, "view", map[string]any{"state": state, "begin": how.begin, "layout": how.layout, "lists": f.lists, "wanted": f.wanted})
	if err != nil {
		return got, err
	}
	if err := json.Unmarshal([]byte(answer), &got); err != nil {
		return got, err
	}
	const mostLists = 200
	for _, l := range got.Lists {
		if len(l.Rows) > 1 && len(f.lists) < mostLists && !slices.Contains(f.lists, l.Key) {
			f.lists = append(f.lists, l.Key)
		}
	}
	for i, c := range got.Controls {
		got.Controls[i].Nameless = c.Nameless && f.isNameless(ctx, in, c)
	}
	return got, nil
}

// isNameless asks the browser's own accessibility tree, once for each kind of control.
func (f *factReader) isNameless(ctx context.Context, in *frame, c facts.Control) bool {
	key := c.Place + c.Hint
	if nameless, known := f.nameless[key]; known {
		return nameless
	}
	object, err := in.evaluate(ctx, fmt.Sprintf("humanish('element', %d)", c.Handle), false)
	if err != nil {
		return false
	}
	defer chrome.Send(in.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
	tree, err := chrome.Call(ctx, in.session, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{ObjectID: object.ObjectID, FetchRelatives: new(false)})
	if err != nil || len(tree.Nodes) == 0 || tree.Nodes[0].Ignored {
		return false
	}
	var name string
	if value := tree.Nodes[0].Name; value != nil {
		_ = json.Unmarshal(value.Value, &name)
	}
	// An icon font's glyph is a name to the browser, and nothing to a listener.
	f.nameless[key] = !strings.ContainsFunc(name, func(r rune) bool { return r > ' ' && (r < 0xE000 || r > 0xF8FF) })
	return f.nameless[key]
}

// onTop calls read with the main frame, again if the page is replaced meanwhile.
func (s *Session) onTop(ctx context.Context, read func(context.Context, *frame) error) error {
	ctx, done := s.begin(ctx)
	defer done()
	return s.patiently(ctx, time.Nanosecond, func() error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		top, err := s.top(ctx)
		if err != nil {
			return err
		}
		return read(ctx, top)
	})
}

// TargetOf implements surface.Explorable.
func (s *Session) TargetOf(ctx context.Context, c facts.Control, title string) (labs.Target, error) {
	ctx, done := s.begin(ctx)
	defer done()
	if c.Frame >= len(s.facts.frames) {
		return labs.Target{}, nil
	}
	el := element{s.facts.frames[c.Frame], handle(c.Handle)}
	target, err := s.nameControl(ctx, el, title)
	if _, restless := errors.AsType[*labs.ActionError](err); restless || isStale(err) || errors.Is(err, errDialog) {
		return labs.Target{}, nil
	}
	return target, err
}

func (s *Session) nameControl(ctx context.Context, el element, title string) (labs.Target, error) {
	if len(s.facts.frames) == 1 {
		plain, err := ask[labs.Target](ctx, el.frame, "plainTarget", el.handle, title)
		if err != nil || !plain.IsZero() {
			return plain, err
		}
	}
	id, err := s.name(ctx, s.facts.frames, el, nil, false)
	return id.target, err
}
