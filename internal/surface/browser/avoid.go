package browser

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
)

// avoidance keeps requests in the browser, by Options.Avoid and Options.WritesStayLocal.
type avoidance struct {
	parts  []string
	remote bool // no write may go off loopback
	// settingUp is set during the lab's own steps, whose forms and pages are let through.
	settingUp atomic.Bool
	matched   sync.Map
	last      atomic.Pointer[string] // the part that matched last
}

func (a *avoidance) active() bool { return len(a.parts) > 0 || a.remote }

func (a *avoidance) blocks(method string, u *url.URL, kind network.ResourceType) bool {
	reads := method == http.MethodGet || method == http.MethodHead
	if a.settingUp.Load() && (!reads || kind == network.ResourceTypeDocument) {
		return false
	}
	blocked := a.remote && !reads && !confine.Loopback(u.Hostname())
	query, _ := url.QueryUnescape(u.RawQuery)
	for _, part := range a.parts {
		for _, address := range []string{u.RequestURI(), u.Path + "?" + query} {
			if fold.Contains(strings.ToLower(address), strings.ToLower(part)) {
				a.matched.Store(part, true)
				a.last.Store(&part)
				blocked = true
			}
		}
	}
	return blocked
}

// stop fails a paused request if it is avoided. A page that asked for another stays as it is.
func (a *avoidance) stop(session chrome.Session, e fetch.EventRequestPaused) bool {
	u, err := facts.ParseURL(e.Request.URL)
	if !a.active() || err == nil && !a.blocks(e.Request.Method, u, e.ResourceType) {
		return false
	}
	chrome.Send(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
	return true
}

// socketGuard is a script that does the same for WebSockets, which the browser does not pause.
func (a *avoidance) socketGuard() string {
	if !a.active() {
		return ""
	}
	settings, _ := json.Marshal([]any{append([]string{}, a.parts...), a.remote})
	return `;((parts, remote) => { WebSocket = new Proxy(WebSocket, { construct(type, [address, ...rest], derived) {
		const { hostname, pathname, search } = new URL(address, location.href), asked = (pathname + search).toLowerCase();
		const kept = parts.some((part) => asked.includes(part.toLowerCase())) || (remote && !/^(127\.[\d.]+|\[::1\]|(.*\.)?localhost)$/.test(hostname));
		return Reflect.construct(type, [kept ? 'wss://avoided.invalid' + pathname + search : address, ...rest], derived);
	} }); })(...` + string(settings) + `);`
}

// Avoided reports whether a part of Options.Avoid has kept a request in.
func (s *Session) Avoided(part string) bool {
	_, matched := s.avoid.matched.Load(part)
	return matched
}
