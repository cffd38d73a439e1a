package applog

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	mostRequests = 2000
	mostPanics   = 20
)

// Request is one request to the app. Nothing in it is redacted.
type Request struct {
	Method string
	// URI is the path and the query.
	URI string
	// Ended is zero while the request is being served.
	Began, Ended time.Time
	// Panic is the value of a panic that the app did not recover from.
	Panic string
	// Panicked, Wrote and Read are where the app panicked, began its answer and
	// began to read the body. Any of them may be empty.
	Panicked, Wrote, Read Stack

	id int
	// goroutine is how a dump of all stacks heads the one that serves it.
	goroutine string
}

// String gives the method and the path.
func (r Request) String() string {
	path, _, _ := strings.Cut(r.URI, "?")
	return r.Method + " " + path
}

// Waiting returns the present stack of a request that is still being served, as a panic would print it.
func (r Request) Waiting() string {
	if r.goroutine == "" || !r.Ended.IsZero() {
		return ""
	}
	all := make([]byte, 8<<20)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if strings.HasPrefix(stack, r.goroutine) {
			calls, _, _ := strings.Cut(stack, "applog.(*Log).Serve")
			return calls
		}
	}
	return ""
}

// Stack is a goroutine's calls, the innermost first.
type Stack []uintptr

func callers() Stack {
	var calls [96]uintptr
	return slices.Clone(calls[:runtime.Callers(3, calls[:])])
}

// Frames leaves out the frames of this package, and the server's below them.
func (s Stack) Frames() (frames []runtime.Frame) {
	own := reflect.TypeFor[Log]().PkgPath() + "."
	for calls, more := runtime.CallersFrames(s), len(s) > 0; more; {
		var f runtime.Frame
		switch f, more = calls.Next(); {
		case f.Function == own+"(*Log).Serve":
			return frames
		case !strings.HasPrefix(f.Function, own):
			frames = append(frames, f)
		}
	}
	return frames
}

type requestKey struct{}

// Serve has app answer a request, and records it. A panic is answered with 500,
// since a browser sends a request again if its connection is dropped. If the
// answer has begun, the connection is dropped.
func (l *Log) Serve(app http.Handler, w http.ResponseWriter, r *http.Request) {
	record := l.begin(r)
	answer := &writer{ResponseWriter: w, log: l, record: record}
	r = r.WithContext(context.WithValue(r.Context(), requestKey{}, record.id))
	if r.Body != http.NoBody {
		r.Body = &body{ReadCloser: r.Body, log: l, record: record}
	}
	defer func() {
		p := recover()
		if r.MultipartForm != nil { // the server knows only the original request
			_ = r.MultipartForm.RemoveAll()
		}
		aborted := p == http.ErrAbortHandler //nolint:errorlint // net/http compares it in the same way
		if p != nil && !aborted {
			l.panicked(record, fmt.Sprint(p), callers())
		}
		l.end(record)
		switch {
		case p == nil:
		case aborted || answer.begun.Load():
			panic(http.ErrAbortHandler)
		default:
			clear(w.Header())
			http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
		}
	}()
	app.ServeHTTP(answer, r)
}

func (l *Log) begin(r *http.Request) *Request {
	var head [40]byte
	goroutine, _, _ := strings.Cut(string(head[:runtime.Stack(head[:], false)]), "[")
	l.mu.Lock()
	defer l.mu.Unlock()
	record := &Request{Method: r.Method, URI: r.URL.RequestURI(), Began: time.Now(), id: 1, goroutine: goroutine}
	if n := len(l.requests); n > 0 {
		record.id += l.requests[n-1].id
	} else {
		l.running = map[*Request]bool{}
	}
	l.requests, l.running[record] = append(l.requests[max(0, len(l.requests)+1-mostRequests):], record), true
	return record
}

func (l *Log) end(record *Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record.Ended = time.Now()
	delete(l.running, record)
}

func (l *Log) panicked(record *Request, value string, at Stack) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record.Panic, record.Panicked = value, at
	if len(l.panics) < mostPanics && !slices.ContainsFunc(l.panics, func(r Request) bool { return slices.Equal(r.Panicked, at) }) {
		l.panics = append(l.panics, *record)
	}
}

// Panics returns the first request that panicked in each place.
func (l *Log) Panics() []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.panics)
}

// Running returns the requests that are being served, the oldest first.
func (l *Log) Running() (running []Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for record := range maps.Keys(l.running) {
		running = append(running, *record)
	}
	slices.SortFunc(running, func(a, b Request) int { return a.id - b.id })
	return running
}

// Find returns the request for an address that began nearest to a time.
func (l *Log) Find(method string, address *url.URL, near time.Time) (found Request, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	uri := address.RequestURI()
	for _, r := range l.requests {
		if r.Method == method && r.URI == uri && (!ok || r.Began.Sub(near).Abs() < found.Began.Sub(near).Abs()) {
			found, ok = *r, true
		}
	}
	return found, ok
}
