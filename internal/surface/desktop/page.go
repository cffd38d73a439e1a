package desktop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/humanishtest/humanish/internal/world"
)

// page is what a browser tells of its tabs. Input never goes this way.
type page interface {
	// tabs returns the ids of the open tabs, and their addresses.
	tabs(context.Context) ([]tab, error)
	// frames returns ids for the frames that may be in a tab.
	frames(ctx context.Context, id string) []string
	// cookies returns those of every site, or none if the browser does not answer.
	cookies(context.Context) []cookie
	// evaluate returns the string that an expression gives in a tab or a frame, in a world that the page cannot see.
	evaluate(ctx context.Context, id, expression string) (string, error)
	// capture returns a PNG of a tab's window.
	capture(ctx context.Context, id string) ([]byte, error)
	// navigate sends the tab in front to an address.
	navigate(ctx context.Context, address string) error
	close()
}

type tab struct{ id, url string }

type cookie struct {
	Name, Value string
	HTTPOnly    bool
}

// pageState is what the tab in front shows.
type pageState struct {
	URL, Title string
	ScrollY    *int
	Viewport   Rect
	// Failed is set for a browser's own error page.
	Visible, Parsed, Painted, Failed bool

	tab string
}

const readPage = `JSON.stringify({
	url: location.href, title: document.title, scrollY: Math.round(scrollY),
	viewport: {width: innerWidth, height: innerHeight},
	visible: document.visibilityState == "visible", parsed: document.readyState != "loading" && location.href != "about:blank",
	painted: performance.getEntriesByType("paint").length > 0, failed: /^(chrome-error:|about:\w+error)/.test(document.documentURI)})`

// readTimeout is how long a tab has to answer. One with an open dialog never does.
const readTimeout = 5 * time.Second

// front reads the visible tab. What cannot be read stays empty, which makes a
// criterion on it unmeasured rather than false.
func front(ctx context.Context, p page) (state pageState) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	tabs, _ := p.tabs(ctx)
	for _, t := range tabs {
		var read pageState
		if text, err := p.evaluate(ctx, t.id, readPage); err == nil && json.Unmarshal([]byte(text), &read) == nil && read.Visible {
			read.tab = t.id
			return read
		}
	}
	if len(tabs) == 1 {
		state.URL, state.tab = tabs[0].url, tabs[0].id
	}
	return state
}

// frontTab waits for a tab to be in front, as it is not yet in a new window.
func frontTab(ctx context.Context, p page) (string, error) {
	for {
		if id := front(ctx, p).tab; id != "" {
			return id, nil
		}
		select {
		case <-ctx.Done():
			return "", fmt.Errorf("no tab is in front: %w", context.Cause(ctx))
		case <-time.After(100 * time.Millisecond):
		}
	}
}

type object = map[string]any

// socket carries commands of the DevTools protocol or of WebDriver BiDi, which
// frame them alike.
type socket struct {
	conn    *websocket.Conn
	lastID  atomic.Int64
	waiting sync.Map // of chan answer, by id
	done    chan struct{}
}

type answer struct {
	ID      int64
	Result  json.RawMessage
	Error   json.RawMessage
	Message string
}

const maxAnswer = 64 << 20

func dialSocket(ctx context.Context, dial world.Dialer, address string) (*socket, error) {
	client := &http.Client{Transport: &http.Transport{DialContext: dial}}
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the body is the connection
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxAnswer)
	s := &socket{conn: conn, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		for {
			_, data, err := conn.Read(context.Background())
			if err != nil {
				return
			}
			var a answer
			_ = json.Unmarshal(data, &a)
			if caller, ok := s.waiting.LoadAndDelete(a.ID); ok {
				caller.(chan answer) <- a
			}
		}
	}()
	return s, nil
}

func (s *socket) call(ctx context.Context, command object, result any) error {
	id, answered := s.lastID.Add(1), make(chan answer, 1)
	s.waiting.Store(id, answered)
	defer s.waiting.Delete(id)
	command["id"] = id
	data, err := json.Marshal(command)
	if err != nil {
		return err
	}
	// A write whose context ends would close the connection for good.
	go func() { _ = s.conn.Write(context.Background(), websocket.MessageText, data) }()
	select {
	case a := <-answered:
		if a.Error != nil {
			return fmt.Errorf("%s: %s %s", command["method"], a.Error, a.Message)
		}
		return json.Unmarshal(a.Result, result)
	case <-s.done:
		return errors.New("the browser closed its connection")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *socket) close() { _ = s.conn.CloseNow() }

type evaluated struct{ Result struct{ Value string } }

type captured struct{ Data []byte }

const worldName = "humanish"

// chromium speaks the DevTools protocol.
type chromium struct {
	*socket
	sessions sync.Map // by tab
}

func connectChromium(ctx context.Context, dial world.Dialer, address string, _ bool) (page, error) {
	s, err := dialSocket(ctx, dial, address)
	if err != nil {
		return nil, err
	}
	return &chromium{socket: s}, nil
}

func (c *chromium) tabs(ctx context.Context) ([]tab, error) { return c.targets(ctx, "page") }

func (c *chromium) targets(ctx context.Context, kind string) (tabs []tab, err error) {
	var listed struct {
		TargetInfos []struct{ TargetID, Type, URL string }
	}
	err = c.call(ctx, object{"method": "Target.getTargets"}, &listed)
	for _, target := range listed.TargetInfos {
		if target.Type == kind {
			tabs = append(tabs, tab{target.TargetID, target.URL})
		}
	}
	return tabs, err
}

type frameTree struct {
	Frame       struct{ ID string }
	ChildFrames []frameTree
}

// frames gives each as "TARGET/FRAME". A frame of another site is a target of its own.
func (c *chromium) frames(ctx context.Context, id string) (ids []string) {
	apart, _ := c.targets(ctx, "iframe")
	for _, target := range append(apart, tab{id: id}) {
		var top struct{ FrameTree frameTree }
		_ = c.inTab(ctx, target.id, "Page.getFrameTree", object{}, &top)
		for left := []frameTree{top.FrameTree}; len(left) > 0; left = append(left[1:], left[0].ChildFrames...) {
			ids = append(ids, target.id+"/"+left[0].Frame.ID)
		}
	}
	return ids
}

func (c *chromium) cookies(ctx context.Context) []cookie {
	var held struct{ Cookies []cookie }
	_ = c.call(ctx, object{"method": "Storage.getCookies"}, &held)
	return held.Cookies
}

func (c *chromium) inTab(ctx context.Context, id, method string, params object, result any) error {
	session, attached := c.sessions.Load(id)
	if !attached {
		var made struct{ SessionID string }
		if err := c.call(ctx, object{"method": "Target.attachToTarget", "params": object{"targetId": id, "flatten": true}}, &made); err != nil {
			return err
		}
		session, _ = c.sessions.LoadOrStore(id, made.SessionID)
	}
	return c.call(ctx, object{"sessionId": session, "method": method, "params": params}, result)
}

func (c *chromium) evaluate(ctx context.Context, id, expression string) (string, error) {
	id, frame, _ := strings.Cut(id, "/")
	var world struct{ ExecutionContextID int } // the same one for as long as the document lasts
	if err := c.inTab(ctx, id, "Page.createIsolatedWorld", object{"frameId": cmp.Or(frame, id), "worldName": worldName}, &world); err != nil {
		return "", err
	}
	var e evaluated
	err := c.inTab(ctx, id, "Runtime.evaluate", object{"expression": expression, "contextId": world.ExecutionContextID, "awaitPromise": true}, &e)
	return e.Result.Value, err
}

func (c *chromium) capture(ctx context.Context, id string) ([]byte, error) {
	var shot captured
	err := c.inTab(ctx, id, "Page.captureScreenshot", object{"optimizeForSpeed": true}, &shot)
	return shot.Data, err
}

func (c *chromium) navigate(ctx context.Context, address string) error {
	id, err := frontTab(ctx, c)
	if err != nil {
		return err
	}
	var navigated struct{ ErrorText string }
	if err := c.inTab(ctx, id, "Page.navigate", object{"url": address}, &navigated); err != nil || navigated.ErrorText == "" {
		return err
	}
	return errors.New(navigated.ErrorText)
}

// firefox speaks WebDriver BiDi.
type firefox struct{ *socket }

func connectFirefox(ctx context.Context, dial world.Dialer, address string, anyCertificate bool) (page, error) {
	s, err := dialSocket(ctx, dial, address+"/session")
	if err != nil {
		return nil, err
	}
	// Dialogs are for the participant to answer.
	wanted := object{"unhandledPromptBehavior": object{"default": "ignore"}, "acceptInsecureCerts": anyCertificate}
	if err := s.call(ctx, object{"method": "session.new", "params": object{"capabilities": object{"alwaysMatch": wanted}}}, &object{}); err != nil {
		s.close()
		return nil, err
	}
	return firefox{s}, nil
}

func (f firefox) tabs(ctx context.Context) (tabs []tab, err error) {
	var tree struct {
		Contexts []struct{ Context, URL string }
	}
	err = f.call(ctx, object{"method": "browsingContext.getTree", "params": object{"maxDepth": 0}}, &tree)
	for _, c := range tree.Contexts {
		tabs = append(tabs, tab{c.Context, c.URL})
	}
	return tabs, err
}

type contextTree struct {
	Context  string
	Children []contextTree
}

func (f firefox) frames(ctx context.Context, id string) (ids []string) {
	var tree struct{ Contexts []contextTree }
	_ = f.call(ctx, object{"method": "browsingContext.getTree", "params": object{"root": id}}, &tree)
	for left := tree.Contexts; len(left) > 0; left = append(left[1:], left[0].Children...) {
		ids = append(ids, left[0].Context)
	}
	return ids
}

func (f firefox) cookies(ctx context.Context) (cookies []cookie) {
	var held struct {
		Cookies []struct {
			Name     string
			Value    struct{ Value string }
			HTTPOnly bool
		}
	}
	_ = f.call(ctx, object{"method": "storage.getCookies", "params": object{}}, &held)
	for _, c := range held.Cookies {
		cookies = append(cookies, cookie{c.Name, c.Value.Value, c.HTTPOnly})
	}
	return cookies
}

func (f firefox) evaluate(ctx context.Context, id, expression string) (string, error) {
	var e evaluated
	params := object{"expression": expression, "target": object{"context": id, "sandbox": worldName}, "awaitPromise": true}
	err := f.call(ctx, object{"method": "script.evaluate", "params": params}, &e)
	return e.Result.Value, err
}

func (f firefox) capture(ctx context.Context, id string) ([]byte, error) {
	var shot captured
	err := f.call(ctx, object{"method": "browsingContext.captureScreenshot", "params": object{"context": id}}, &shot)
	return shot.Data, err
}

func (f firefox) navigate(ctx context.Context, address string) error {
	id, err := frontTab(ctx, f)
	if err != nil {
		return err
	}
	params := object{"context": id, "url": address, "wait": "interactive"}
	return f.call(ctx, object{"method": "browsingContext.navigate", "params": params}, &object{})
}
