package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/labs"
)

// mostEvents bounds the events of one kind in a session.
const mostEvents = 100

// report records an event. Its text is never shortened here, since half a
// secret would escape redaction. The caller holds mu.
func (s *Session) report(kind labs.PageEventKind, format string, args ...any) {
	if s.opts.Report == nil || s.life.Err() != nil {
		return
	}
	switch s.reported[kind]++; {
	case s.reported[kind] <= mostEvents:
		s.opts.Report(kind, fmt.Sprintf(format, args...))
	case s.reported[kind] == mostEvents+1:
		s.opts.Report(labs.EventHarness, fmt.Sprintf("Events of the kind %s after the first %d were not recorded.", kind, mostEvents))
	}
}

// notify tells the participant something at its next observation. The caller holds mu.
func (s *Session) notify(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(s.notices, notice) && len(s.notices) < mostEvents {
		s.notices = append(s.notices, notice)
	}
}

// refuse records a request to an undeclared origin. The caller holds mu.
func (s *Session) refuse(origin string) {
	if !slices.Contains(s.refused, origin) && len(s.refused) < mostEvents {
		s.refused = append(s.refused, origin)
		s.reported[labs.EventRefused] = min(s.reported[labs.EventRefused], mostEvents-1) // a new origin is always told
	}
	s.report(labs.EventRefused, "%s", confine.Undeclared(origin))
}

// refuseScheme records an address that is not on the web, and returns the
// reason. The caller holds mu.
func (s *Session) refuseScheme(scheme string) string {
	reason := confine.NotWeb(scheme)
	s.noticed()
	s.report(labs.EventRefused, "%s", reason)
	return reason
}

// refusals is a sentence for a failure that may stem from them, or "".
func (s *Session) refusals() string {
	const mostNamed = 3
	origins := locked(s, func() []string { return slices.Clone(s.refused[max(0, len(s.refused)-mostNamed):]) })
	if part := s.avoid.last.Load(); part != nil && s.avoid.settingUp.Load() {
		return fmt.Sprintf(". The browser blocked a request for %q in Explorer.Avoid; if the page needs that, make the entry longer", *part)
	}
	if len(origins) == 0 {
		return ""
	}
	return fmt.Sprintf(". The browser refused requests to %s; if the page needs that, declare it in Browser.Origins", strings.Join(origins, ", "))
}

type request struct {
	tab         *tab
	loader      cdp.LoaderID
	method, url string
	kind        network.ResourceType
	// isHTML is set once a document has been answered as such.
	answered, isHTML bool
	// fed is when it was sent, or last got a part of its answer.
	fed time.Time
}

// forgetRequests drops those of a tab's documents other than current.
func (s *Session) forgetRequests(t *tab, current cdp.LoaderID) {
	maps.DeleteFunc(s.requests, func(id network.RequestID, r request) bool {
		gone := r.tab == t && (r.loader != current || current == "")
		if gone {
			delete(s.pending, activity{fetching, string(id)})
		}
		return gone
	})
}

func (s *Session) followRequests(t *tab, e chrome.Event) {
	finish := func(id network.RequestID) {
		delete(s.requests, id)
		delete(s.pending, activity{fetching, string(id)})
	}
	chrome.On(e, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if !strings.HasPrefix(e.Request.URL, "http") {
			return
		}
		s.requests[e.RequestID] = request{tab: t, loader: e.LoaderID, method: e.Request.Method, url: e.Request.URL, kind: e.Type, fed: time.Now()}
		s.opts.Secrets.Address(e.Request.URL)
		s.checkDirect(e.Request.URL)
		if e.Type == network.ResourceTypeScript && e.LoaderID == "" {
			return // a worker's script: if the worker is a shared one, no tab hears of its end
		}
		switch e.Type {
		case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeScript, network.ResourceTypeStylesheet,
			network.ResourceTypeImage, network.ResourceTypeFont:
			s.expect(activity{fetching, string(e.RequestID)}, quietCeiling)
		}
	})
	chrome.On(e, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		s.requests[e.RequestID] = request{tab: t, method: "WebSocket", url: e.URL}
		s.opts.Secrets.Address(e.URL)
		s.checkDirect(e.URL)
	})
	chrome.On(e, network.WebSocketFrameError, func(e network.EventWebSocketFrameError) { s.onFailure(e.RequestID, e.ErrorMessage) })
	chrome.On(e, network.WebSocketClosed, func(e network.EventWebSocketClosed) { finish(e.RequestID) })
	chrome.On(e, network.ResponseReceived, s.onResponse)
	chrome.On(e, network.LoadingFinished, func(e network.EventLoadingFinished) { finish(e.RequestID) })
	chrome.On(e, network.LoadingFailed, func(e network.EventLoadingFailed) {
		if e.Canceled && string(e.RequestID) == string(t.navigation) { // a download, or an answer with no page
			t.navigation = ""
			s.expect(activity{navigating, string(t.id)}, hintCeiling)
		}
		if reason := failureOf(e); reason != "" {
			s.onFailure(e.RequestID, reason)
		}
		finish(e.RequestID)
	})
}

func (s *Session) onResponse(e network.EventResponseReceived) {
	r, known := s.requests[e.RequestID]
	if !known || r.answered {
		return
	}
	r.answered, r.isHTML, r.fed = true, r.kind == network.ResourceTypeDocument && e.Response.MimeType == "text/html", time.Now()
	s.requests[e.RequestID] = r
	if status := int(e.Response.Status); status >= http.StatusInternalServerError {
		s.report(labs.EventServerError, "%s %s answered %d %s", r.method, r.url, status, http.StatusText(status))
	}
	// A stream has no end, and neither has a body that the page does not read.
	a := activity{fetching, string(e.RequestID)}
	if _, counted := s.pending[a]; counted && (e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR) {
		s.pending[a] = time.Now().Add(s.stretch(hintCeiling / 2))
	}
}

// failureOf is "" for a request that the page gave up, or that failed only in
// having an error status and no body.
func failureOf(e network.EventLoadingFailed) string {
	switch {
	case e.CorsErrorStatus != nil:
		return "blocked by CORS: " + string(e.CorsErrorStatus.CorsError)
	case e.BlockedReason != "":
		return "blocked: " + string(e.BlockedReason)
	case e.Canceled, e.ErrorText == errStatusOnly:
		return ""
	}
	return netError(e.ErrorText)
}

const errStatusOnly = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

// netError puts in plain words the errors that would blame our proxy.
func netError(text string) string {
	return strings.NewReplacer(
		"net::ERR_SOCKS_CONNECTION_FAILED", "no connection could be made",
		"net::ERR_PROXY_CONNECTION_FAILED", "the browser cannot reach the harness's proxy; a remote browser must "+
			"share this machine's loopback to use a sandbox, mail or a slow network",
	).Replace(text)
}

func (s *Session) onFailure(id network.RequestID, reason string) {
	r, known := s.requests[id]
	if u, err := url.Parse(r.url); known && err == nil && s.origins.Allows(u) { // the others are refusals
		s.report(labs.EventRequestFailed, "%s %s failed: %s", r.method, r.url, reason)
	}
}

// checkDirect records a refusal that no proxy of ours will see.
func (s *Session) checkDirect(address string) {
	if u, err := url.Parse(address); s.proxy == nil && err == nil && !s.origins.Allows(u) {
		s.refuse(confine.Origin(u))
	}
}

func (s *Session) followConsole(e chrome.Event) {
	chrome.On(e, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type == runtime.ConsoleAPICalledTypeError || e.Type == runtime.ConsoleAPICalledTypeAssert {
			s.report(labs.EventConsoleError, "%s", consoleText(e.Args))
		} else if len(e.Args) == 2 && valueText(e.Args[0]) == "humanish: refused scheme" { // from agent/schemes.js
			s.noticed()
			s.notify("%s", s.refuseScheme(valueText(e.Args[1])))
		}
	})
	chrome.On(e, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		s.report(labs.EventException, "%s", exceptionText(e.ExceptionDetails))
	})
}

// exceptionText is the message and the place where it was thrown.
func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	message, stack, _ := strings.Cut(valueText(details.Exception), "\n    at ")
	if place, _, _ := strings.Cut(stack, "\n"); place != "" {
		return message + " at " + place
	}
	return message
}

// consoleText joins arguments, the first of which may be a format.
func consoleText(args []*runtime.RemoteObject) string {
	var text strings.Builder
	for i := 0; i < len(args); i++ {
		part := valueText(args[i])
		for format := i == 0; format && i+1 < len(args); {
			at := strings.IndexByte(part, '%')
			if format = at >= 0 && at+1 < len(part) && strings.IndexByte("sdifoOc", part[at+1]) >= 0; format {
				text.WriteString(part[:at])
				if i++; part[at+1] != 'c' {
					text.WriteString(valueText(args[i]))
				}
				part = part[at+2:]
			}
		}
		text.WriteString(part + " ")
	}
	return strings.TrimSpace(text.String())
}

func valueText(value *runtime.RemoteObject) string {
	var text string
	if value.Type == runtime.RemoteObjectTypeString && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != runtime.RemoteObjectSubtypeArray {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	fields := make([]string, len(value.Preview.Properties))
	for i, p := range value.Preview.Properties {
		fields[i] = p.Name + ": " + p.Value
		if strings.Contains(p.Value, "…") { // the browser has cut it short, perhaps within a secret
			fields[i] = p.Name + ": …"
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
