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
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/world/applog"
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
	s := newServer(handler, &w.Log)
	s.answered = w.Answered
	w.Cleanup(s.close) // registered last, so requests end before the app's own cleanups
	go func() { _ = s.http.Serve(listener) }()
	return nil
}

// server tracks what http.Server forgets: handlers still running, and
// connections taken over for a WebSocket.
type server struct {
	http     *http.Server
	handler  http.Handler
	cancel   context.CancelFunc
	requests sync.RWMutex // read-locked by each running handler
	hijacked sync.Map
	log      *applog.Log
	answered func(http.Header) // may be nil
}

func newServer(handler http.Handler, served *applog.Log) *server {
	base, cancel := context.WithCancel(context.Background())
	s := &server{handler: handler, cancel: cancel, log: served}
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
	s.log.Serve(s.handler, w, r)
	if s.answered != nil {
		s.answered(w.Header())
	}
}

// close returns once no handler is running, or else names the requests that are.
func (s *server) close(ctx context.Context) error {
	s.cancel()
	_ = s.http.Close()
	for conn := range s.hijacked.Range {
		_ = conn.(net.Conn).Close()
	}
	idle := make(chan struct{})
	go func() {
		s.requests.Lock()
		defer s.requests.Unlock()
		close(idle)
	}()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return stuck(s.log.Running())
	}
}

func stuck(running []applog.Request) error {
	const most = 3
	var names []string
	for _, r := range running[:min(most, len(running))] {
		names = append(names, fmt.Sprintf("%s (for %s)", r, time.Since(r.Began).Round(time.Second)))
	}
	if len(running) > most {
		names = append(names, fmt.Sprintf("%d more", len(running)-most))
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("the app is still serving %s; a handler must return once its request's context has ended", strings.Join(names, ", "))
}
