// Package serve shows a project's runs, or one run as it goes, over HTTP. It
// listens on loopback only, changes nothing, and serves no file of a bundle but
// its frames: every page is rebuilt from the evidence.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/project"
)

// Options describe a server.
type Options struct {
	Project project.Project
	// Port is on 127.0.0.1. Zero takes a free one.
	Port int
	// RunID is the one run that a watch shows. It need not have begun. Without
	// it, a watch follows the runs that are going and those that begin later.
	RunID string
	Exposure
	Use
}

// Server is a running server.
type Server struct {
	// URL is its loopback origin, and PublicURL the exposed one, if any.
	URL, PublicURL string
	// Warnings say what has become reachable from elsewhere.
	Warnings []string

	runs   *runs
	http   *http.Server
	tunnel *tunnel
	ended  chan error
}

// Start checks the exposure rules, listens, and opens the tunnel if one is
// asked for. The caller must call Close.
func Start(ctx context.Context, o Options) (*Server, error) {
	if err := o.Check(o.Use); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), PublicURL: o.PublicURL, runs: newRuns(o), ended: make(chan error, 1)}
	if o.Tunnel != "" {
		if s.tunnel, err = openTunnel(ctx, o.Exposure, listener.Addr().String()); err != nil {
			return nil, errors.Join(err, listener.Close())
		}
		s.PublicURL = s.tunnel.origin
	}
	s.PublicURL = strings.TrimSuffix(s.PublicURL, "/")
	s.Warnings = o.warnings(o.Use, s.PublicURL)
	s.http = &http.Server{
		Handler:           guard(s.PublicURL, s.runs.routes()),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { s.ended <- s.http.Serve(listener) }()
	return s, nil
}

// RunID returns the run that a watch shows now, or "" while it waits.
func (s *Server) RunID() string {
	if s.runs.watcher == nil {
		return ""
	}
	_, current := s.runs.watcher.look()
	return current
}

// Wait returns nil when ctx ends, or why the server or its tunnel ended first.
func (s *Server) Wait(ctx context.Context) error {
	var tunnelEnded <-chan struct{}
	if s.tunnel != nil {
		tunnelEnded = s.tunnel.process.Done()
	}
	select {
	case <-ctx.Done():
		return nil
	case <-tunnelEnded:
		return s.tunnel.failure()
	case err := <-s.ended:
		return err
	}
}

// Close ends the tunnel first, so that it never leads to a port that another
// program could take.
func (s *Server) Close() error {
	var err error
	if s.tunnel != nil {
		err = s.tunnel.process.Stop(context.Background())
	}
	return errors.Join(err, s.http.Close())
}

// guard answers what must never reach a run, and sets the headers of every reply.
func guard(publicURL string, next http.Handler) http.Handler {
	public, _ := bareOrigin(publicURL)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Robots-Tag", "noindex, nofollow")
		switch {
		case !knownHost(r.Host, public):
			http.Error(w, "This server does not answer to that name.", http.StatusMisdirectedRequest)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "This server only shows evidence.", http.StatusMethodNotAllowed)
		case strings.HasPrefix(r.URL.Path, "/_humanish/api/"):
			http.Error(w, "This server has no control API.", http.StatusNotImplemented)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knownHost keeps out a web page whose own name has been pointed at loopback.
// A loopback name may have any port, as it does behind ssh -L.
func knownHost(host string, public *url.URL) bool {
	asked := url.URL{Host: strings.ToLower(host)}
	switch asked.Hostname() {
	case "127.0.0.1", "localhost", "::1":
		return true
	}
	return public != nil && strings.EqualFold(asked.Hostname(), public.Hostname())
}
