package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/browser/gauge"
	"github.com/humanishtest/humanish/labs"
)

// gaugeBinding is the function through which agent/gauge.js speaks.
const gaugeBinding = "humanishGauge"

// gauging is what the participant's own calls remember for Options.Gauge.
type gauging struct {
	started bool
	// failure is why a page could not be measured.
	failure error
	// nameless has the browser's word on each control that the agent found no name for.
	nameless map[string]bool
}

// Execute performs an action with real input, and waits until the page has settled.
func (s *Session) Execute(ctx context.Context, a labs.Action) error {
	g := s.opts.Gauge
	if g == nil {
		return s.execute(ctx, a)
	}
	if g.Suspects() {
		s.lookAgain(ctx)
	}
	g.Begin(a, s.openDialog() != nil)
	err := s.execute(ctx, a)
	if !s.gauging.started {
		return err
	}
	start := time.Now()
	for gap := 10 * time.Millisecond; ; gap = min(2*gap, 150*time.Millisecond) {
		p, ok := s.gaugePage(ctx)
		if !ok {
			return err
		}
		if err != nil || time.Since(start) >= g.Patience(p) || pause(ctx, gap) != nil {
			g.End(p, err == nil)
			return err
		}
	}
}

// StartGauge begins the measuring of signals, with the page as it stands. It
// does nothing the second time.
func (s *Session) StartGauge(ctx context.Context) {
	if s.gauging.started || s.opts.Gauge == nil {
		return
	}
	p, _ := s.gaugePage(ctx)
	s.gauging.started = true
	s.opts.Gauge.Start(p)
}

// Findings takes a last look, and returns the signals that the session has met.
// With an error they are incomplete.
func (s *Session) Findings(ctx context.Context) ([]gauge.Finding, error) {
	if !s.gauging.started {
		return nil, errors.New("no page was seen")
	}
	s.lookAgain(ctx)
	return s.opts.Gauge.Findings(), s.gauging.failure
}

// lookAgain shows the gauge the page as it stands between two actions.
func (s *Session) lookAgain(ctx context.Context) {
	if !s.gauging.started {
		return
	}
	if p, ok := s.gaugePage(ctx); ok {
		s.opts.Gauge.End(p, false)
	}
}

// gaugePage reads the page, unless a dialog blocks it or the session is over.
func (s *Session) gaugePage(ctx context.Context) (p gauge.Page, ok bool) {
	err := s.onTop(ctx, func(ctx context.Context, top *frame) (err error) {
		if p, err = ask[gauge.Page](ctx, top, "gauge"); err != nil {
			return err
		}
		p.Unnamed = slices.DeleteFunc(p.Unnamed, func(f gauge.Flaw) bool { return !s.isNameless(ctx, top, f) })
		return nil
	})
	if _, restless := errors.AsType[*labs.ActionError](err); err != nil && !restless && !errors.Is(err, errDialog) && ctx.Err() == nil {
		s.gauging.failure = err
	}
	if u, err := url.Parse(p.URL); err != nil || u.Host != s.entry.Host { // an inbox, a sign-in provider or the browser's error page
		p.Debris, p.CutOff, p.Unnamed, p.Images = nil, nil, nil, nil
	}
	return p, err == nil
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

// isNameless asks the browser's own accessibility tree, once for each kind of control.
func (s *Session) isNameless(ctx context.Context, top *frame, f gauge.Flaw) bool {
	if nameless, known := s.gauging.nameless[f.Key]; known {
		return nameless
	}
	object, err := top.evaluate(ctx, fmt.Sprintf("humanish('element', %d)", f.Handle), false)
	if err != nil {
		return false
	}
	defer chrome.Send(top.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
	tree, err := chrome.Call(ctx, top.session, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{ObjectID: object.ObjectID, FetchRelatives: new(false)})
	if err != nil || len(tree.Nodes) == 0 || tree.Nodes[0].Ignored {
		return false
	}
	var name string
	if value := tree.Nodes[0].Name; value != nil {
		_ = json.Unmarshal(value.Value, &name)
	}
	if s.gauging.nameless == nil {
		s.gauging.nameless = map[string]bool{}
	}
	// An icon font's glyph is a name to the browser, and nothing to a listener.
	nameless := !strings.ContainsFunc(name, func(r rune) bool { return r > ' ' && (r < 0xE000 || r > 0xF8FF) })
	s.gauging.nameless[f.Key] = nameless
	return nameless
}

// bindGauge lets the agent of a new tab speak to the gauge.
func (s *Session) bindGauge(session chrome.Session) {
	if s.opts.Gauge != nil {
		chrome.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: gaugeBinding, ExecutionContextName: worldName})
		chrome.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: agent.Outside + agent.Pending, RunImmediately: new(true)})
	}
}

// followSignals passes the browser's events to the gauge. The caller holds mu.
func (s *Session) followSignals(t *tab, e chrome.Event) {
	g := s.opts.Gauge
	if g == nil {
		return
	}
	chrome.On(e, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		if e.Name == gaugeBinding {
			g.Heard(e.Payload)
		}
	})
	chrome.On(e, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) { g.Threw(exceptionText(e.ExceptionDetails)) })
	chrome.On(e, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if u, err := url.Parse(e.Request.URL); err == nil && strings.HasPrefix(u.Scheme, "http") {
			g.Requested(string(e.RequestID), e.Request.Method, e.Request.URL, resourceOf(e.Type, e.FrameID, t), !s.origins.Allows(u))
		}
	})
	chrome.On(e, network.ResponseReceived, func(e network.EventResponseReceived) {
		g.Answered(string(e.RequestID), int(e.Response.Status), e.Response.MimeType, "")
	})
	chrome.On(e, network.LoadingFailed, func(e network.EventLoadingFailed) { g.Answered(string(e.RequestID), 0, "", failureOf(e)) })
	switch e.Method {
	case page.JavascriptDialogOpening.Method:
		g.Noticed(true)
	case page.FileChooserOpened.Method, page.WindowOpen.Method:
		g.Noticed(false)
	}
}

// noticed tells the gauge of an effect outside the page.
func (s *Session) noticed() {
	if s.opts.Gauge != nil {
		s.opts.Gauge.Noticed(false)
	}
}

// noticeDownload passes over the downloads of other sessions. The caller holds mu.
func (s *Session) noticeDownload(e browser.EventDownloadWillBegin) {
	if _, ours := s.saving[e.GUID]; ours {
		s.noticed()
	}
}

func resourceOf(kind network.ResourceType, frame cdp.FrameID, t *tab) gauge.Resource {
	if kind == network.ResourceTypeDocument && frame == t.id {
		return gauge.Document
	}
	return map[network.ResourceType]gauge.Resource{
		network.ResourceTypeDocument: gauge.Frame, network.ResourceTypeXHR: gauge.Data, network.ResourceTypeFetch: gauge.Data,
		network.ResourceTypeImage: gauge.Image, network.ResourceTypeScript: gauge.Script, network.ResourceTypeStylesheet: gauge.Style,
	}[kind]
}

// Offers implements surface.Explorable.
func (s *Session) Offers(ctx context.Context) (offers surface.Offers, err error) {
	err = s.onTop(ctx, func(ctx context.Context, top *frame) (err error) {
		offers, err = ask[surface.Offers](ctx, top, "offers")
		return err
	})
	if errors.Is(err, errDialog) {
		return surface.Offers{Dialog: true}, nil
	}
	for i, c := range offers.Controls {
		offers.Controls[i].Idle = s.opts.Gauge != nil && s.opts.Gauge.Idle(c.Key)
	}
	return offers, err
}

// TargetOf implements surface.Explorable.
func (s *Session) TargetOf(ctx context.Context, c surface.Control) (labs.Target, error) {
	ctx, done := s.begin(ctx)
	defer done()
	frames, err := s.frames(ctx)
	var id identity
	if err == nil {
		id, err = s.name(ctx, frames, element{frames[0], handle(c.Handle)}, nil, false)
	}
	// The row is left out where the control is the only one of its name.
	if bare := (labs.Target{Role: id.target.Role, Name: id.target.Name}); err == nil && bare.Name != "" && bare != id.target {
		var found []element
		if found, err = find(ctx, frames, s.query(bare)); len(found) == 1 && found[0].is(id.element) {
			id.target = bare
		}
	}
	if isStale(err) || errors.Is(err, errDialog) {
		return labs.Target{}, nil
	}
	return id.target, err
}
