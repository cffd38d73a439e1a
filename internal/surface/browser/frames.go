package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

const (
	worldName   = "humanish"
	objectGroup = "humanish"
)

// world is where the agent runs in one document.
type world struct {
	session chrome.Session
	id      runtime.ExecutionContextID
	unique  string
	frameID cdp.FrameID
}

// frame is a document of the tab in front, as it stood at one moment.
type frame struct {
	world
	parent   *frame
	children map[handle]*frame
	owner    handle // its element in parent
	// stopped, if set, is called when it was the agent's own script that ran too long.
	stopped func()
}

// handle is the agent's name for an element of its document.
type handle int

// element is an element of a frame.
type element struct {
	frame  *frame
	handle handle
}

func (e element) is(other element) bool {
	return e.handle == other.handle && e.frame.unique == other.frame.unique
}

// errReplaced means that a document or an element went away in mid-call.
var errReplaced = errors.New("the page changed while it was being read")

// isStale reports whether a call may work if it is made again on the page as it now is.
func isStale(err error) bool { return errors.Is(err, errReplaced) || chrome.Refused(err) }

func (s *Session) followWorlds(session chrome.Session, e chrome.Event) {
	chrome.On(e, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		var aux struct {
			FrameID   cdp.FrameID
			IsDefault bool
		}
		switch err := json.Unmarshal(e.Context.AuxData, &aux); {
		case err != nil:
		case e.Context.Name == worldName:
			s.worlds[aux.FrameID] = world{session: session, id: e.Context.ID, unique: e.Context.UniqueID, frameID: aux.FrameID}
		case aux.IsDefault:
			s.ownWorlds[aux.FrameID] = e.Context.UniqueID
		}
	})
	chrome.On(e, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		maps.DeleteFunc(s.ownWorlds, func(_ cdp.FrameID, unique string) bool { return unique == e.ExecutionContextUniqueID })
		maps.DeleteFunc(s.worlds, func(_ cdp.FrameID, w world) bool { return w.unique == e.ExecutionContextUniqueID })
	})
	chrome.On(e, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		maps.DeleteFunc(s.worlds, func(_ cdp.FrameID, w world) bool { return w.session == session })
	})
}

func (s *Session) frame(id cdp.FrameID) (*frame, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w, ok := s.worlds[id]
	return &frame{world: w, stopped: func() { s.update(func() { s.facts.heard.froze = 0 }) }}, ok
}

// tab returns the tab in front, and has the browser draw it.
func (s *Session) tab() *tab {
	if t := locked(s, s.front); t != nil && t != s.fronted {
		s.fronted = t
		chrome.Send(t.session, page.BringToFront, cdp.Empty{})
	}
	return s.fronted
}

// top returns the main frame of the tab in front, without the frames in it.
func (s *Session) top(ctx context.Context) (*frame, error) {
	t := s.tab()
	if f, ok := s.frame(t.id); ok {
		return f, nil
	}
	// Either a document is on its way, or this is one in which scripts are not run for us.
	made, err := chrome.Call(ctx, t.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.id, WorldName: worldName})
	if err != nil {
		return nil, err
	}
	if err := chrome.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: agent.Source, ContextID: made.ExecutionContextID}); err != nil {
		return nil, err
	}
	if f, ok := s.frame(t.id); ok {
		return f, nil
	}
	return nil, errReplaced
}

// frames returns the visible frames of the tab in front, each after its parent.
func (s *Session) frames(ctx context.Context) ([]*frame, error) {
	const mostFrames = 100
	top, err := s.top(ctx)
	if err != nil {
		return nil, err
	}
	var found []*frame
	for queue := []*frame{top}; len(queue) > 0 && len(found) < mostFrames; queue = queue[1:] {
		f := queue[0]
		children, err := s.survey(ctx, f)
		if isStale(err) && f != top {
			delete(f.parent.children, f.owner)
			continue
		}
		if err != nil {
			return nil, err
		}
		found, queue = append(found, f), append(queue, children...)
	}
	return found, nil
}

// survey shows the agent any new closed shadow roots, and finds f's children.
func (s *Session) survey(ctx context.Context, f *frame) (children []*frame, err error) {
	type survey struct {
		Rescan bool
		Closed int
		Frames []handle
		Custom []handle
	}
	seen, err := ask[survey](ctx, f, "survey")
	if err != nil || !seen.Rescan && len(seen.Frames)+len(seen.Custom) == 0 {
		return nil, err
	}
	defer func() {
		if len(seen.Frames)+len(seen.Custom)+seen.Closed > 0 { // a handle on the document alone keeps nothing alive
			chrome.Send(f.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
		}
	}()
	if err := f.disclose(ctx, seen.Custom); err != nil {
		return nil, err
	}
	if seen.Rescan {
		opened, err := f.openRoots(ctx, seen.Closed)
		if err == nil && opened {
			seen, err = ask[survey](ctx, f, "survey")
			err = cmp.Or(err, f.disclose(ctx, seen.Custom))
		}
		if err != nil {
			return nil, err
		}
	}
	f.children = map[handle]*frame{}
	for _, owner := range seen.Frames {
		node, err := f.node(ctx, fmt.Sprintf("humanish('element', %d)", owner))
		if isStale(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if child, ok := s.frame(node.FrameID); ok {
			child.parent, child.owner = f, owner
			f.children[owner] = child
			children = append(children, child)
		}
	}
	return children, nil
}

// openRoots hands the agent the closed shadow roots, which only the browser can
// see, if there are more than it knows. The markup tells that far more cheaply
// than the node tree does.
func (f *frame) openRoots(ctx context.Context, known int) (opened bool, err error) {
	document, err := f.evaluate(ctx, "document", false)
	if err != nil {
		return false, err
	}
	markup, err := chrome.Call(ctx, f.session, dom.GetOuterHTML, dom.GetOuterHTMLParams{ObjectID: document.ObjectID, IncludeShadowDOM: new(true)})
	if err != nil || strings.Count(markup.OuterHTML, `<template shadowrootmode="closed"`) <= known {
		return false, err
	}
	tree, err := chrome.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: document.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
	if chrome.Refused(err) { // the tree is too deep to be sent
		return false, nil
	}
	if err != nil {
		return false, err
	}
	for nodes := []*cdp.Node{tree.Node}; len(nodes) > 0; nodes = nodes[1:] {
		node := nodes[0]
		nodes = append(append(nodes, node.Children...), node.ShadowRoots...)
		if node.ShadowRootType != cdp.ShadowRootTypeClosed {
			continue
		}
		root, err := chrome.Call(ctx, f.session, dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: node.BackendNodeID, ExecutionContextID: f.id, ObjectGroup: objectGroup,
		})
		if err != nil {
			return false, err
		}
		chrome.Send(f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: root.Object.ObjectID, FunctionDeclaration: "function () { humanish('adopt', this) }",
		})
	}
	return true, nil
}

func (f *frame) node(ctx context.Context, expression string) (*cdp.Node, error) {
	object, err := f.evaluate(ctx, expression, false)
	if err != nil {
		return nil, err
	}
	described, err := chrome.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object.ObjectID})
	return described.Node, err
}

func (f *frame) evaluate(ctx context.Context, expression string, byValue bool) (*runtime.RemoteObject, error) {
	result, err := chrome.Call(ctx, f.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: f.unique, ObjectGroup: objectGroup,
		ReturnByValue: &byValue, AwaitPromise: new(true), Silent: new(true),
	})
	if err != nil {
		if f.stopped != nil && strings.Contains(err.Error(), "Execution was terminated") {
			f.stopped()
		}
		return nil, err
	}
	if thrown := result.ExceptionDetails; thrown != nil && thrown.Exception != nil && thrown.Exception.ClassName == "TooLarge" {
		message, _, _ := strings.Cut(thrown.Exception.Description, "\n")
		return nil, surface.Cannot("%s", message[strings.Index(message, " ")+1:])
	}
	if result.ExceptionDetails != nil {
		return nil, fmt.Errorf("the harness could not read the page: %s", exceptionText(result.ExceptionDetails))
	}
	return result.Result, nil
}

// ask calls a method of the agent in f.
func ask[T any](ctx context.Context, f *frame, method string, args ...any) (T, error) {
	var answer T
	list, err := json.Marshal(append([]any{method}, args...))
	if err != nil {
		return answer, err
	}
	result, err := f.evaluate(ctx, "humanish(..."+string(list)+")", true)
	if err == nil && len(result.Value) > 0 {
		err = json.Unmarshal(result.Value, &answer)
	}
	return answer, err
}

// descend asks "at" or "focus" of the top frame, and of each frame to which the
// answer leads. It returns the element, and the point in that element's frame.
func descend(ctx context.Context, f *frame, method string, at point) (element, point, error) {
	for {
		answer, err := ask[struct {
			Handle, Frame handle
			Point         point
		}](ctx, f, method, at)
		child := f.children[answer.Frame]
		if err != nil || child == nil {
			return element{f, max(answer.Handle, answer.Frame)}, at, err
		}
		f, at = child, answer.Point
	}
}
