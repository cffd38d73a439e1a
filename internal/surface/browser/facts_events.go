package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// factsBinding is the function through which agent/traces.js speaks.
const factsBinding = "humanishFacts"

// mostHeard bounds the requests, and the exceptions, of one record.
const mostHeard = 500

// heard is what the browser's events have told since the last record.
type heard struct {
	requests         []*heardRequest
	exceptions       []facts.Exception
	focus            []facts.Flaw
	used             usedControl
	noticed, circled bool
	froze            time.Duration
}

type heardRequest struct {
	facts.Request
	id network.RequestID
	// told is set once a record has had it as unfinished.
	told bool
}

type usedControl struct {
	frame  cdp.FrameID
	handle handle
}

func (h *heard) reset() { *h = heard{} }

// endAction keeps the requests that are under way, whose end the next record may tell of.
func (h *heard) endAction() {
	*h = heard{requests: slices.DeleteFunc(h.requests, func(r *heardRequest) bool { r.told = true; return r.Done })}
}

// keepLastPage forgets the requests of the pages before the present one.
func (h *heard) keepLastPage() {
	for i, r := range slices.Backward(h.requests) {
		if r.Resource == facts.Page && (i == 0 || h.requests[i-1].id != r.id) {
			h.requests = h.requests[i:]
			break
		}
	}
	h.used, h.focus, h.noticed = usedControl{}, nil, false
}

func (h *heard) copyTo(r *facts.Record) {
	r.Requests = nil
	for _, q := range h.requests {
		if q.Done || !q.told {
			r.Requests = append(r.Requests, new(q.Request))
		}
	}
	r.Exceptions, r.Focus, r.Noticed = slices.Clone(h.exceptions), slices.Clone(h.focus), r.Noticed || h.noticed
	r.Froze, r.Circled = h.froze, h.circled
}

// last returns a request's latest hop.
func (h *heard) last(id network.RequestID) *heardRequest {
	for _, r := range slices.Backward(h.requests) {
		if r.id == id {
			return r
		}
	}
	return &heardRequest{}
}

func (h *heard) open(id network.RequestID) *heardRequest {
	if r := h.last(id); !r.Done {
		return r
	}
	return &heardRequest{}
}

// bindFacts lets the agent of a new tab, or of a cross-site frame, tell of what it hears.
func (s *Session) bindFacts(session chrome.Session) {
	if s.opts.Follower != nil {
		chrome.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: factsBinding, ExecutionContextName: worldName})
		chrome.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: agent.Outside + agent.Pending + s.avoid.socketGuard(), RunImmediately: new(true),
		})
	}
}

// followFacts takes the browser's events. The caller holds mu.
func (s *Session) followFacts(t *tab, session chrome.Session, e chrome.Event) {
	if s.opts.Follower == nil {
		return
	}
	h := &s.facts.heard
	chrome.On(e, runtime.BindingCalled, func(e runtime.EventBindingCalled) { s.hearAgent(session, e) })
	chrome.On(e, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		if len(h.exceptions) < mostHeard {
			h.exceptions = append(h.exceptions, exceptionFacts(e.ExceptionDetails))
		}
	})
	chrome.On(e, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if e.RedirectResponse != nil {
			h.open(e.RequestID).answer(e.RedirectResponse)
		}
		if u, err := facts.ParseURL(e.Request.URL); err == nil && strings.HasPrefix(u.Scheme, "http") && len(h.requests) < mostHeard {
			h.requests = append(h.requests, &heardRequest{id: e.RequestID, Request: facts.Request{
				Method: e.Request.Method, URL: e.Request.URL, Resource: resourceOf(e.Type, e.FrameID, t), Began: sentAt(e), Operation: operationOf(e),
				Blocked: !s.origins.Allows(u) || s.avoid.blocks(e.Request.Method, u, e.Type),
			}})
		}
	})
	chrome.On(e, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		if u, err := facts.ParseURL(e.URL); err == nil && (s.avoid.blocks(http.MethodGet, u, network.ResourceTypeWebSocket) || !s.origins.Allows(u)) && len(h.requests) < mostHeard {
			h.requests = append(h.requests, &heardRequest{Request: facts.Request{Method: http.MethodGet, URL: e.URL, Resource: facts.Data, Blocked: true, Done: true}})
		}
	})
	chrome.On(e, network.ResponseReceived, func(e network.EventResponseReceived) { h.open(e.RequestID).answer(e.Response) })
	chrome.On(e, network.LoadingFailed, func(e network.EventLoadingFailed) {
		if r := h.last(e.RequestID); !r.Done || r.Failure == "" && isSpoilt(r.Request, e) {
			r.Done, r.Failure = true, failureOf(e)
		}
	})
	if e.Method == page.FileChooserOpened.Method || e.Method == page.WindowOpen.Method {
		h.noticed = true
	}
}

// isSpoilt reports whether an answer that began well has broken off, or cannot be unpacked. A stream may end as it likes.
func isSpoilt(q facts.Request, e network.EventLoadingFailed) bool {
	whole := q.Resource == facts.Script || q.Resource == facts.Style || q.MediaType == "text/html" || q.MediaType == "application/json"
	return whole && q.Status < http.StatusMultipleChoices && facts.IsServersFault(e.ErrorText)
}

func operationOf(e network.EventRequestWillBeSent) string {
	if e.Request.Method != http.MethodPost || e.Type == network.ResourceTypeDocument || len(e.Request.PostDataEntries) != 1 {
		return ""
	}
	return facts.OperationOf(e.Request.PostDataEntries[0].Bytes)
}

func (s *Session) hearAgent(session chrome.Session, e runtime.EventBindingCalled) {
	var message struct {
		Used  handle
		Focus *facts.Flaw
	}
	if e.Name != factsBinding || json.Unmarshal([]byte(e.Payload), &message) != nil {
		return
	}
	h := &s.facts.heard
	if message.Focus != nil && len(h.focus) < mostHeard {
		h.focus = append(h.focus, *message.Focus)
	}
	for id, w := range s.worlds {
		if w.session == session && w.id == e.ExecutionContextID && h.used.handle == 0 {
			h.used = usedControl{id, message.Used}
		}
	}
}

func (r *heardRequest) answer(response *network.Response) {
	r.Done, r.Status, r.MediaType = true, int(response.Status), response.MimeType
	if t := response.Timing; t != nil {
		r.Took = time.Duration((t.ReceiveHeadersEnd - t.SendEnd) * float64(time.Millisecond))
	}
	for name, value := range response.Headers {
		if !strings.EqualFold(name, "Retry-After") {
			continue
		}
		if seconds, err := strconv.Atoi(fmt.Sprint(value)); err == nil {
			r.RetryAfter = time.Duration(seconds) * time.Second
		} else if at, err := http.ParseTime(fmt.Sprint(value)); err == nil {
			r.RetryAfter = time.Until(at)
		}
	}
	if r.Status >= http.StatusBadRequest && r.Resource != facts.Image {
		r.Body = unread(r.id)
	}
}

// unread stands in Request.Body until readAnswers has fetched that.
func unread(id network.RequestID) string { return "\x00" + string(id) }

// readAnswers fetches the start of each answer that is an error.
func (f *factReader) readAnswers(ctx context.Context, r *facts.Record) {
	const longest = 4096
	for _, q := range r.Requests {
		id, isUnread := strings.CutPrefix(q.Body, "\x00")
		if !isUnread {
			continue
		}
		q.Body = ""
		if f.session.openDialog() != nil || q.Resource != facts.Data && q.Resource != facts.Page && q.Resource != facts.Frame {
			continue
		}
		reading, cancel := context.WithTimeout(ctx, time.Second)
		got, _ := chrome.Call(reading, f.session.tab().session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: network.RequestID(id)})
		cancel()
		if redact := f.session.opts.Redact; redact != nil { // half a secret would escape it later
			got.Body = []byte(redact(string(got.Body[:min(len(got.Body), 8*longest)])))
		}
		q.Body = strings.ToValidUTF8(string(got.Body[:min(len(got.Body), longest)]), "")
	}
}

func exceptionFacts(details *runtime.ExceptionDetails) facts.Exception {
	e := facts.Exception{Message: details.Text}
	if details.Exception != nil {
		e.Message, _, _ = strings.Cut(valueText(details.Exception), "\n")
	}
	if details.StackTrace == nil || len(details.StackTrace.CallFrames) == 0 {
		e.Stack = []facts.Call{{URL: details.URL, Line: int(details.LineNumber), Column: int(details.ColumnNumber)}}
		return e
	}
	for _, call := range details.StackTrace.CallFrames {
		e.Stack = append(e.Stack, facts.Call{URL: call.URL, Line: int(call.LineNumber), Column: int(call.ColumnNumber)})
	}
	return e
}

// noticed notes an effect outside the page. The caller holds mu.
func (s *Session) noticed() { s.facts.heard.noticed = true }

// noticeDownload passes over the downloads of other sessions. The caller holds mu.
func (s *Session) noticeDownload(e browser.EventDownloadWillBegin) {
	if _, ours := s.saving[e.GUID]; ours {
		s.noticed()
	}
}

func resourceOf(kind network.ResourceType, frame cdp.FrameID, t *tab) facts.Resource {
	if kind == network.ResourceTypeDocument && frame == t.id {
		return facts.Page
	}
	return map[network.ResourceType]facts.Resource{
		network.ResourceTypeDocument: facts.Frame, network.ResourceTypeXHR: facts.Data, network.ResourceTypeFetch: facts.Data,
		network.ResourceTypeImage: facts.Image, network.ResourceTypeScript: facts.Script, network.ResourceTypeStylesheet: facts.Style,
	}[kind]
}
