// Package host runs subjects on this machine, with no sandbox.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// setUpLimit bounds a user's function that builds or prepares an app.
const setUpLimit = 10 * time.Minute

// App serves a handler from this process.
type App labs.App

// Open implements subject.Source.
func (build App) Open(ctx context.Context, w *subject.World) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	w.Cleanup(func(context.Context) error { _ = listener.Close(); return nil })
	setURL(w, "http://"+listener.Addr().String())
	w.Exec = shell("", w.Env, subject.WithLog)

	handler, err := bounded.Call(ctx, setUpLimit, func(ctx context.Context) (http.Handler, error) {
		return build(ctx, w.World)
	})
	if err != nil {
		return err
	}
	if handler == nil {
		return errors.New("the app returned no handler")
	}
	s := newServer(handler)
	w.Health = s.health
	w.Cleanup(s.close) // registered last, so requests end before the app's own cleanups
	go func() { _ = s.http.Serve(listener) }()
	return nil
}

// server tracks what http.Server forgets: handlers still running, connections
// taken over for a WebSocket, and panics.
type server struct {
	http     *http.Server
	handler  http.Handler
	cancel   context.CancelFunc
	requests sync.RWMutex // read-locked by each running handler
	hijacked sync.Map
	panicked atomic.Pointer[error]
}

func newServer(handler http.Handler) *server {
	base, cancel := context.WithCancel(context.Background())
	s := &server{handler: handler, cancel: cancel}
	s.http = &http.Server{
		Handler:     s,
		BaseContext: func(net.Listener) context.Context { return base },
		ErrorLog:    log.New(io.Discard, "", 0), // it would print unredacted
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateHijacked {
				s.hijacked.Store(conn, nil)
			}
		},
	}
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.RLock()
	defer s.requests.RUnlock()
	if r.Context().Err() != nil {
		return
	}
	defer func() {
		p := recover()
		if p == nil {
			return
		}
		if p != http.ErrAbortHandler { //nolint:errorlint // net/http compares it in the same way
			err := fmt.Errorf("the app panicked serving %s %s: %v\n%s", r.Method, r.URL.Path, p, debug.Stack())
			s.panicked.CompareAndSwap(nil, &err)
		}
		panic(http.ErrAbortHandler)
	}()
	s.handler.ServeHTTP(w, r)
}

func (s *server) health() error {
	if err := s.panicked.Load(); err != nil {
		return *err
	}
	return nil
}

// close returns once no handler is running.
func (s *server) close(context.Context) error {
	s.cancel()
	_ = s.http.Close()
	for conn := range s.hijacked.Range {
		_ = conn.(net.Conn).Close()
	}
	s.requests.Lock()
	defer s.requests.Unlock()
	return nil
}
