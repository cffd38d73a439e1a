// Package e2btest is a stand-in for E2B on loopback. Its sandboxes are bubblewrap
// boxes without a network, so the commands that it is sent really run.
package e2btest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/bubblewrap"
	"github.com/humanishtest/humanish/labs"
)

// T is the part of testing.TB that the double needs.
type T interface {
	testenv.T
	Errorf(format string, args ...any)
	Cleanup(func())
	Setenv(name, value string)
}

// The size that every sandbox reports.
const (
	CPUs      = 2
	MemoryMiB = 2048
)

// Request is what a create asked for.
type Request struct {
	TemplateID string            `json:"templateID"`
	Timeout    int               `json:"timeout"`
	Metadata   map[string]string `json:"metadata"`
	Internet   *bool             `json:"allow_internet_access"`
}

// Double is the control API and every sandbox's envd, at one address.
type Double struct {
	URL, Key string

	t       T
	backend sandbox.Backend

	mu        sync.Mutex
	intercept func(http.ResponseWriter, *http.Request, http.Handler)
	created   []Request
	running   map[string]*machine
}

type machine struct {
	Request
	box     sandbox.Box
	token   string
	started time.Time
	expiry  *time.Timer
	procs   map[int]*command
}

// New starts a double, and points E2B's variables at it for the rest of the test.
// The test fails if anything lists the account or creates a sandbox without a timeout.
// Its templates hold this machine's system, and the paths in readOnly.
func New(t T, readOnly ...string) *Double {
	t.Helper()
	sandboxtest.NeedBubblewrap(t)
	d := &Double{t: t, Key: "e2b" + "_" + strings.Repeat("0f", 20), backend: bubblewrap.New(labs.Bubblewrap{ReadOnly: readOnly}), running: map[string]*machine{}}
	routes := d.routes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		intercept := d.intercept
		d.mu.Unlock()
		if intercept == nil {
			routes.ServeHTTP(w, r)
		} else {
			intercept(w, r, routes)
		}
	}))
	t.Cleanup(func() {
		for _, id := range d.Running() {
			d.end(id)
		}
		server.Close()
	})
	d.URL = server.URL
	t.Setenv("E2B_API_KEY", d.Key)
	t.Setenv("E2B_API_URL", d.URL)
	t.Setenv("E2B_SANDBOX_URL", d.URL)
	return d
}

func (d *Double) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"POST /v2/sandboxes": d.create, "GET /sandboxes/{id}": d.byID(d.describe),
		"DELETE /sandboxes/{id}": d.byID(d.kill), "PUT /sandboxes/{id}/network": d.byID(d.setNetwork),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-API-Key") != d.Key {
				fail(w, http.StatusUnauthorized, "invalid API key")
				return
			}
			handle(w, r)
		})
	}
	mux.HandleFunc("POST /process.Process/Start", d.envd(d.start))
	mux.HandleFunc("POST /process.Process/Connect", d.envd(d.connect))
	mux.HandleFunc("POST /process.Process/SendInput", d.envd(d.sendInput))
	mux.HandleFunc("POST /files", d.envd(upload))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(strings.TrimRight(r.URL.Path, "/"), "/sandboxes") {
			d.t.Errorf("%s %s lists the account", r.Method, r.URL.Path)
		} else {
			d.t.Errorf("the E2B double does not know %s %s", r.Method, r.URL.Path)
		}
		fail(w, http.StatusForbidden, "not part of the double")
	})
	return mux
}

// Intercept sends every request to f, which may pass it on to next.
func (d *Double) Intercept(f func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.intercept = f
}

// Created returns every create that made a sandbox.
func (d *Double) Created() []Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.created)
}

// Running returns the ids of the sandboxes that have not ended.
func (d *Double) Running() (ids []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id := range d.running {
		ids = append(ids, id)
	}
	return ids
}

// Online reports whether a running sandbox is set to reach the internet.
func (d *Double) Online(id string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.running[id].Internet == nil || *d.running[id].Internet
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]any{"code": status, "message": message})
}

func (d *Double) create(w http.ResponseWriter, r *http.Request) {
	m := &machine{token: rand.Text(), started: time.Now(), procs: map[int]*command{}}
	if err := json.NewDecoder(r.Body).Decode(&m.Request); err != nil || m.Timeout <= 0 {
		d.t.Errorf("a create without a timeout (%v)", err)
	}
	if m.TemplateID != "base" && m.TemplateID != "desktop" {
		fail(w, http.StatusNotFound, "template '"+m.TemplateID+"' not found")
		return
	}
	var err error
	if m.box, err = d.backend.Create(context.Background(), sandbox.Spec{}); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	id := "i" + strings.ToLower(rand.Text()[:20])
	d.mu.Lock()
	d.created, d.running[id] = append(d.created, m.Request), m
	m.expiry = time.AfterFunc(time.Duration(m.Timeout)*time.Second, func() { d.end(id) })
	d.mu.Unlock()
	reply(w, http.StatusCreated, map[string]any{
		"sandboxID": id, "templateID": m.TemplateID, "domain": "e2b.invalid", "envdVersion": "0.6.13", "envdAccessToken": m.token,
	})
}

type handler func(http.ResponseWriter, *http.Request, *machine)

func (d *Double) find(id string) *machine {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.running[id]
}

func (d *Double) byID(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if m := d.find(r.PathValue("id")); m != nil {
			handle(w, r, m)
		} else {
			fail(w, http.StatusNotFound, "sandbox not found")
		}
	}
}

func (*Double) describe(w http.ResponseWriter, r *http.Request, m *machine) {
	reply(w, http.StatusOK, map[string]any{
		"sandboxID": r.PathValue("id"), "templateID": m.TemplateID, "state": "running", "metadata": m.Metadata, "envdVersion": "0.6.13",
		"startedAt": m.started, "endAt": m.started.Add(time.Duration(m.Timeout) * time.Second), "cpuCount": CPUs, "memoryMB": MemoryMiB,
	})
}

func (d *Double) kill(w http.ResponseWriter, r *http.Request, _ *machine) {
	d.end(r.PathValue("id"))
	w.WriteHeader(http.StatusNoContent)
}

func (d *Double) setNetwork(w http.ResponseWriter, r *http.Request, m *machine) {
	var update Request
	_ = json.NewDecoder(r.Body).Decode(&update)
	d.mu.Lock()
	defer d.mu.Unlock()
	m.Internet = update.Internet
	w.WriteHeader(http.StatusNoContent)
}

func (d *Double) end(id string) {
	m := d.find(id)
	if m == nil {
		return
	}
	m.expiry.Stop()
	if err := m.box.Release(context.Background()); err != nil {
		d.t.Errorf("the E2B double could not end %s: %v", id, err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.running, id)
}
