package applog_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/internal/world/applog"
)

func serve(t *testing.T, log *applog.Log, app http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { log.Serve(app, w, r) }))
	t.Cleanup(server.Close)
	return server.URL
}

func get(address string) (status int, err error) {
	answer, err := http.Get(address)
	if err != nil {
		return 0, err
	}
	defer answer.Body.Close()
	_, err = io.ReadAll(answer.Body)
	return answer.StatusCode, err
}

func find(t *testing.T, log *applog.Log, path string) applog.Request {
	t.Helper()
	r, ok := log.Find(http.MethodGet, &url.URL{Path: path}, time.Now())
	assert.Assert(t, ok)
	return r
}

func asIs(text string) string { return text }

func TestAPanicIsAnsweredOrCutsTheAnswerOff(t *testing.T) {
	var log applog.Log
	address := serve(t, &log, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		switch r.URL.Path {
		case "/late":
			w.(http.Flusher).Flush()
			panic("after the header")
		case "/aborted":
			panic(http.ErrAbortHandler)
		}
		panic("no cart")
	})
	for range 2 {
		status, err := get(address + "/early?q=1")
		assert.Assert(t, err == nil && status == http.StatusInternalServerError, "%d, %v", status, err)
	}
	for _, path := range []string{"/late", "/aborted"} {
		_, err := get(address + path)
		assert.Assert(t, err != nil, path)
	}
	var panics []string
	for _, r := range log.Panics() {
		panics = append(panics, r.String()+": "+r.Panic)
	}
	assert.DeepEqual(t, panics, []string{"GET /early: no cart", "GET /late: after the header"})
}

func TestRequestsAtOnceKeepTheirOwnLines(t *testing.T) {
	var log applog.Log
	logger := log.Logger().With("app", "shop").WithGroup("cart")
	begun, release := make(chan struct{}), make(chan struct{})
	address := serve(t, &log, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(begun)
			<-release
		}
		logger.DebugContext(r.Context(), "served", "path", r.URL.Path)
	})
	logger.Info("before")
	done := make(chan struct{})
	go func() { _, _ = get(address + "/slow"); close(done) }()
	<-begun
	assert.Equal(t, fmt.Sprint(log.Running()), "[GET /slow]")
	_, _ = get(address + "/quick")
	logger.WarnContext(context.Background(), "meanwhile")
	close(release)
	<-done
	logger.Info("after")
	assert.Equal(t, log.During(find(t, &log, "/quick"), asIs), "level=DEBUG msg=served app=shop cart.path=/quick\n")
	assert.Equal(t, log.During(find(t, &log, "/slow"), asIs), "level=WARN msg=meanwhile app=shop\nlevel=DEBUG msg=served app=shop cart.path=/slow\n")
}

// later returns a time that is after all earlier readings of the clock and before all later ones, however coarse it is.
func later() (at time.Time) {
	for range 2 {
		for at = time.Now(); !time.Now().After(at); {
		}
	}
	return at
}

func TestNoSecretIsCutByTheEdgeOfARequest(t *testing.T) {
	random := rand.New(rand.NewPCG(26, 1))
	for range 300 {
		secret := labtest.NewSecret(random)
		redactor := redact.New()
		redactor.Add("KEY", secret.Value)
		var log applog.Log
		var r applog.Request
		output := "one\ntwo " + secret.Disguise(random) + " three\nfour\n"
		begin := random.IntN(len(output))
		end := begin + random.IntN(len(output)-begin)
		_, _ = io.WriteString(&log, output[:begin])
		r.Began = later()
		_, _ = io.WriteString(&log, output[begin:end])
		r.Ended = later()
		_, _ = io.WriteString(&log, output[end:])
		assert.Equal(t, secret.Leak(log.During(r, redactor.Text)), "", "%q from %d to %d", output, begin, end)
	}
}

func TestALogKeepsOnlyItsEnd(t *testing.T) {
	var log applog.Log
	for i := range 20_000 {
		fmt.Fprintf(&log, "line %d %s\n", i, strings.Repeat("x", 50))
	}
	kept := log.During(applog.Request{}, asIs)
	assert.Assert(t, len(kept) < 300<<10 && strings.Contains(kept, "line 19999 "), len(kept))
}

func BenchmarkServe(b *testing.B) {
	var log applog.Log
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	for b.Loop() {
		log.Serve(http.NotFoundHandler(), httptest.NewRecorder(), request)
	}
}
