// Package mockmodel is a model's server on loopback, for this project's tests. It
// has the Responses, Messages and Chat Completions APIs, and rejects what each
// service is documented to reject. The first is written on openai-go's types;
// the module in ../vendorsdk holds the other two to the vendors' SDKs.
package mockmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Key is the only key that the server accepts.
const Key = "sk-" + "mock-" + "0123456789abcdefghijklmnopqrstuvwxyz"

// API names a wire format by its route.
type API string

// The APIs.
const (
	Responses API = "/v1/responses"
	Messages  API = "/v1/messages"
	Chat      API = "/v1/chat/completions"
)

// Script decides the reply to each valid request. It may be called concurrently.
type Script func(Request) Reply

// Sequence gives every session the same replies, one for each request, and the
// last one for ever after. A closing request gets a report without friction,
// and an analysis request a reading without findings.
func Sequence(replies ...Reply) Script {
	return func(r Request) Reply {
		switch {
		case r.Closing():
			return Report("I did what I came for.")
		case r.Analysis():
			return Reading(r, nil)
		}
		return replies[min(r.Turn, len(replies))-1]
	}
}

// Server is a running mock.
type Server struct {
	// URL is the base URL, ending in /v1.
	URL string

	http   *httptest.Server
	script Script
	closed chan struct{}
	stop   sync.Once

	mu       sync.Mutex
	requests []Request
	turns    map[string]int
	stored   map[string]thread
	cached   map[[32]byte]bool
	ids      int
}

// thread is what the server keeps of a stored response.
type thread struct {
	open   map[string][]string // unanswered calls, with their pending checks
	images int
}

// New starts a server, which the caller must close.
func New(script Script) *Server {
	s := &Server{script: script, closed: make(chan struct{}), turns: map[string]int{}, stored: map[string]thread{}, cached: map[[32]byte]bool{}}
	mux := http.NewServeMux()
	for _, api := range []API{Responses, Messages, Chat} {
		mux.HandleFunc("POST "+string(api), s.serve)
	}
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL + "/v1"
	return s
}

// T is the part of testing.TB, and of Ginkgo's GinkgoT, that Start needs.
type T interface {
	Cleanup(func())
	Setenv(key, value string)
	Errorf(format string, args ...any)
}

// Start runs a server until the test ends, and points OpenAI's and
// Anthropic's variables at it. A request that it rejects as invalid fails the test.
func Start(t T, script Script) *Server {
	s := New(script)
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Cleanup(func() {
		s.Close()
		for _, r := range s.Requests() {
			if r.Rejected != "" {
				t.Errorf("the model server rejected a request: %s", r.Rejected)
			}
		}
	})
	return s
}

// Env returns the variables that point a child process at the server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL, "OPENAI_API_KEY=" + Key, "ANTHROPIC_BASE_URL=" + s.http.URL, "ANTHROPIC_API_KEY=" + Key}
}

// Close stops the server. Closing twice is harmless.
func (s *Server) Close() {
	s.stop.Do(func() {
		close(s.closed)
		s.http.Close()
	})
}

// Requests returns every request so far, also those that were rejected.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Count returns the number of requests so far.
func (s *Server) Count() int { return len(s.Requests()) }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	req, reply := s.receive(body, r)
	if reply.Status == 0 {
		reply = s.script(req)
	}
	switch {
	case reply.Hang:
		select {
		case <-r.Context().Done():
		case <-s.closed:
		}
		panic(http.ErrAbortHandler)
	case reply.Drop:
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	if reply.Status != 0 {
		if reply.RetryAfter != "" {
			w.Header().Set("Retry-After", reply.RetryAfter)
		}
		w.WriteHeader(reply.Status)
		_ = json.NewEncoder(w).Encode(reply.failure(req.API))
		return
	}
	_ = json.NewEncoder(w).Encode(s.respond(req, reply))
}

// receive records a request, and returns a reply with a status if it is refused.
func (s *Server) receive(body []byte, r *http.Request) (Request, Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	req := Request{API: API(r.URL.Path), Query: r.URL.RawQuery, Header: r.Header, Body: string(body), Authorization: r.Header.Get("Authorization")}
	want, decode := "Bearer "+Key, func() error { return req.decode(s.stored) }
	switch req.API {
	case Messages:
		want, decode, req.Authorization = Key, req.decodeMessages, cmp.Or(req.Authorization, r.Header.Get("X-Api-Key"))
	case Chat:
		decode = req.decodeChat
	}
	var refusal Reply
	// A request without credentials is taken as a local server would take it.
	if req.Authorization != "" && req.Authorization != want {
		refusal = Fail(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+req.Authorization)
	} else if err := decode(); err != nil {
		req.Rejected = err.Error()
		refusal = Fail(http.StatusBadRequest, "invalid_request", err.Error())
		refusal.Relayed = req.gateway()
	} else {
		s.turns[req.Session]++
		req.Turn = s.turns[req.Session]
	}
	s.requests = append(s.requests, req)
	return req, refusal
}

func (s *Server) id(prefix string) string {
	s.ids++
	return fmt.Sprintf("%s_%d", prefix, s.ids)
}
