package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/world/locate"
	"github.com/humanishtest/humanish/labs"
)

// Sources is what the page has that leads to the app's source. None of it is redacted.
type Sources struct {
	HTML string
	// Control and Holder, the element that shows a text, have no Tag if the page lacks them.
	Control, Holder locate.Element
	// Listeners are where the functions begin that answer the control.
	Listeners []locate.Frame
	// Stack has a frame without Source for a script that the page no longer holds.
	Stack []locate.Frame
}

// Sources reads what it can of a control, a text and the stack of an exception,
// any of which may be empty. It changes nothing on the page.
func (s *Session) Sources(ctx context.Context, control labs.Target, text string, stack []facts.Call) (found Sources) {
	const mostCalls = 30
	for _, call := range stack[:min(len(stack), mostCalls)] {
		found.Stack = append(found.Stack, locate.Frame{URL: call.URL, Line: call.Line, Column: call.Column})
	}
	ctx, done := s.begin(ctx)
	defer done()
	frames, err := s.frames(ctx)
	if err != nil {
		return found
	}
	defer chrome.Send(frames[0].session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	found.HTML = read[string](ctx, frames[0], "document.documentElement.outerHTML")
	if holder := s.findSubject(ctx, frames, control, text); holder.text != "" {
		found.Holder = markupOf(ctx, holder.element)
	}
	var listeners []debugger.Location
	in := frames[0]
	if el, err := s.resolve(ctx, frames, control); err == nil {
		found.Control, listeners, in = markupOf(ctx, el), s.listenersOf(ctx, el), el.frame
	}
	if len(listeners)+len(stack) > 0 {
		s.readScripts(ctx, in.session, listeners, &found)
	}
	return found
}

// read is the zero value if the page cannot be read.
func read[T any](ctx context.Context, f *frame, expression string) (value T) {
	if result, err := f.evaluate(ctx, expression, true); err == nil {
		_ = json.Unmarshal(result.Value, &value)
	}
	return value
}

func markupOf(ctx context.Context, el element) locate.Element {
	return read[locate.Element](ctx, el.frame, fmt.Sprintf("humanish('markup', %d)", el.handle))
}

func (s *Session) listenersOf(ctx context.Context, el element) (found []debugger.Location) {
	session, own := el.frame.session, locked(s, func() string { return s.ownWorlds[el.frame.frameID] })
	node, err := el.frame.node(ctx, fmt.Sprintf("humanish('element', %d)", el.handle))
	if err != nil || own == "" {
		return nil
	}
	object, err := chrome.Call(ctx, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.BackendNodeID, ObjectGroup: objectGroup})
	if err != nil {
		return nil
	}
	finder, err := chrome.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: agent.Handlers, UniqueContextID: own, IncludeCommandLineAPI: new(true), Silent: new(true), ObjectGroup: objectGroup,
	})
	if err != nil {
		return nil
	}
	list, err := chrome.Call(ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: object.Object.ObjectID, FunctionDeclaration: "function (find) { return find.call(this) }",
		Arguments: []*runtime.CallArgument{{ObjectID: finder.Result.ObjectID}}, Silent: new(true),
	})
	if err != nil || list.ExceptionDetails != nil {
		return nil
	}
	for _, item := range propertiesOf(ctx, session, list.Result).Result {
		if item.Value != nil && item.Value.Type == runtime.RemoteObjectTypeFunction {
			found = append(found, beginningOf(ctx, session, item.Value)...)
		}
	}
	return found
}

func propertiesOf(ctx context.Context, session chrome.Session, object *runtime.RemoteObject) runtime.GetPropertiesResult {
	properties, _ := chrome.Call(ctx, session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: object.ObjectID, OwnProperties: new(true)})
	return properties
}

// beginningOf looks through bind, and has nothing for a function of the browser's.
func beginningOf(ctx context.Context, session chrome.Session, function *runtime.RemoteObject) []debugger.Location {
	for _, p := range propertiesOf(ctx, session, function).InternalProperties {
		var at debugger.Location
		if p.Name == "[[TargetFunction]]" {
			return beginningOf(ctx, session, p.Value)
		} else if p.Name == "[[FunctionLocation]]" && json.Unmarshal(p.Value.Value, &at) == nil {
			return []debugger.Location{at}
		}
	}
	return nil
}

// followScripts hears of a page's scripts while readScripts has the debugger on. The caller holds mu.
func (s *Session) followScripts(e chrome.Event) {
	chrome.On(e, debugger.ScriptParsed, func(e debugger.EventScriptParsed) {
		if e.URL != "" {
			s.scripts = append(s.scripts, e)
		}
	})
}

// readScripts gives found its listeners, and its stack the sources.
func (s *Session) readScripts(ctx context.Context, session chrome.Session, listeners []debugger.Location, found *Sources) {
	defer chrome.Send(session, debugger.Disable, cdp.Empty{})
	_ = chrome.Wait(ctx, chrome.Send(session, debugger.Enable, debugger.EnableParams{}),
		chrome.Send(session, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true}))
	scripts := locked(s, func() (scripts []debugger.EventScriptParsed) {
		scripts, s.scripts = s.scripts, nil
		return scripts
	})
	slices.Reverse(scripts) // the newest first
	sources := map[cdp.ScriptID]string{}
	frameIn := func(script debugger.EventScriptParsed, line, column int) locate.Frame {
		if _, known := sources[script.ScriptID]; !known {
			result, _ := chrome.Call(ctx, session, debugger.GetScriptSource, debugger.GetScriptSourceParams{ScriptID: script.ScriptID})
			sources[script.ScriptID] = result.ScriptSource
		}
		if line -= int(script.StartLine); line == 0 {
			column -= int(script.StartColumn)
		}
		return locate.Frame{URL: script.URL, Source: sources[script.ScriptID], MapURL: script.SourceMapURL, Line: line, Column: column}
	}
	for _, at := range listeners {
		if i := slices.IndexFunc(scripts, func(e debugger.EventScriptParsed) bool { return e.ScriptID == at.ScriptID }); i >= 0 {
			found.Listeners = append(found.Listeners, frameIn(scripts[i], int(at.LineNumber), int(*cmp.Or(at.ColumnNumber, new(int64)))))
		}
	}
	for n, f := range found.Stack {
		if i := slices.IndexFunc(scripts, func(e debugger.EventScriptParsed) bool { return holds(e, f) }); i >= 0 {
			found.Stack[n] = frameIn(scripts[i], f.Line, f.Column)
		}
	}
}

// holds tells the inline scripts of one page apart.
func holds(script debugger.EventScriptParsed, f locate.Frame) bool {
	at := []int64{int64(f.Line), int64(f.Column)}
	return script.URL == f.URL &&
		slices.Compare([]int64{script.StartLine, script.StartColumn}, at) <= 0 && slices.Compare(at, []int64{script.EndLine, script.EndColumn}) <= 0
}

// sentAt is when a request left, which is before we hear of it. A browser on another machine has another clock.
func sentAt(e network.EventRequestWillBeSent) time.Time {
	now := time.Now()
	if since := now.Sub(time.UnixMicro(int64(float64(e.WallTime) * 1e6))); since > 0 && since < 5*time.Second {
		return now.Add(-since)
	}
	return now
}
