package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/e2b"
	"github.com/humanishtest/humanish/labs"
)

func TestE2BConforms(t *testing.T) {
	double := e2btest.New(t)
	t.Cleanup(func() { assert.Check(t, is.Len(double.Running(), 0)) })
	sandboxtest.Conform(t, e2b.New(labs.E2B{}))
}

func e2bLedger(settings labs.E2B) *sandbox.Ledger {
	return sandbox.NewLedger(e2b.New(settings), "run-1", func(sandbox.Resource) error { return nil })
}

// interceptCreates answers the nth create, counted from 1, with f.
func interceptCreates(double *e2btest.Double, f func(n int64, w http.ResponseWriter, r *http.Request, next http.Handler)) *atomic.Int64 {
	var creates atomic.Int64
	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == "/v2/sandboxes" {
			f(creates.Add(1), w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	return &creates
}

func TestE2BGetsTheSettingsAndReportsItsSize(t *testing.T) {
	double := e2btest.New(t)
	ledger := e2bLedger(labs.E2B{Template: "desktop", Timeout: 20*time.Minute + time.Millisecond})
	box := sandboxtest.NewBox(t, ledger, sandbox.Spec{Network: true})
	assert.DeepEqual(t, double.Created(), []e2btest.Request{
		{TemplateID: "desktop", Timeout: 1201, Metadata: map[string]string{"humanishRun": "run-1"}, Internet: new(true)},
	})
	assert.NilError(t, box.Offline(t.Context()))
	assert.Assert(t, !double.Online(box.ID()))
	assert.Assert(t, !strings.Contains(sandboxtest.Output(t, box, "env"), double.Key))
	assert.Equal(t, ledger.Resources()[0].Allocation, sandbox.Allocation{CPUs: e2btest.CPUs, MemoryMiB: e2btest.MemoryMiB})
}

func TestE2BWaitsOutARateLimit(t *testing.T) {
	double := e2btest.New(t)
	creates := interceptCreates(double, func(n int64, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if n == 3 {
			next.ServeHTTP(w, r)
			return
		}
		if n > 3 {
			w.Header().Set("Retry-After", "600")
		}
		w.WriteHeader(http.StatusTooManyRequests)
	})
	ledger := e2bLedger(labs.E2B{})
	sandboxtest.NewBox(t, ledger, sandbox.Spec{})
	assert.Equal(t, creates.Load(), int64(3))

	_, err := ledger.Create(t.Context(), sandbox.Spec{})
	assert.ErrorContains(t, err, "lower the lab's Concurrency")
	assert.Equal(t, creates.Load(), int64(4))
	assert.NilError(t, ledger.Close(t.Context()))
}

// tearing is a stream that breaks, in the middle of a frame, once it has carried so much.
type tearing struct {
	http.ResponseWriter
	left int
	cut  context.CancelFunc
}

func (w *tearing) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *tearing) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p[:min(len(p), w.left)])
	if w.left -= n; w.left == 0 {
		w.cut()
	}
	return n, err
}

func TestE2BLosesNoByteToBrokenStreamsAndFailedRequests(t *testing.T) {
	double := e2btest.New(t)
	var inputs, starts, connects atomic.Int64
	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		ctx, cut := context.WithCancel(r.Context())
		defer cut()
		switch path.Base(r.URL.Path) {
		case "Start":
			if starts.Add(1) == 1 {
				panic(http.ErrAbortHandler)
			}
			w = &tearing{w, 200_000, cut}
		case "Connect":
			if connects.Add(1) == 1 {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			w = &tearing{w, 900_000, cut}
		case "SendInput":
			switch inputs.Add(1) {
			case 2:
				w.WriteHeader(http.StatusBadGateway)
				return
			case 4, 6: // it is delivered, and the answer is lost
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
	box := sandboxtest.NewBox(t, e2bLedger(labs.E2B{}), sandbox.Spec{})
	want := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)
	var got bytes.Buffer
	assert.NilError(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"cat"}, Stdin: bytes.NewReader(want), Stdout: &got}))
	assert.Assert(t, bytes.Equal(got.Bytes(), want), "%d bytes of %d came back", got.Len(), len(want))
	assert.Assert(t, connects.Load() > 3 && inputs.Load() > 6, "%d connects and %d inputs", connects.Load(), inputs.Load())
}

func TestE2BDoesNotWaitForASandboxThatHasEnded(t *testing.T) {
	double := e2btest.New(t)
	box := sandboxtest.NewBox(t, e2bLedger(labs.E2B{}), sandbox.Spec{})
	sleeper, err := box.Start(t.Context(), sandbox.Cmd{Args: []string{"sleep", "600"}})
	assert.NilError(t, err)
	var connects atomic.Int64
	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path.Base(r.URL.Path) == "Connect" {
			connects.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	_, err = e2b.New(labs.E2B{}).Reclaim(t.Context(), box.ID(), "run-1")
	assert.NilError(t, err)
	status, err := sleeper.Wait(t.Context())
	assert.Assert(t, status != 0 || err != nil)
	assert.Assert(t, connects.Load() < 5)
}

func TestE2BSaysWhyItsHelperDidNotStart(t *testing.T) {
	double := e2btest.New(t)
	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/files" {
			next.ServeHTTP(w, r)
		}
	})
	_, err := e2bLedger(labs.E2B{}).Create(t.Context(), sandbox.Spec{})
	assert.ErrorContains(t, err, "No such file")
	assert.Check(t, is.Len(double.Running(), 0))
}

func TestE2BNeverResendsACreateThatMayHaveWorked(t *testing.T) {
	for name, answer := range map[string]func(http.ResponseWriter){
		"dropped":     func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"bad gateway": func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadGateway) },
		"no id":       func(w http.ResponseWriter) { fmt.Fprint(w, "{}") },
	} {
		t.Run(name, func(t *testing.T) {
			double := e2btest.New(t)
			creates := interceptCreates(double, func(_ int64, w http.ResponseWriter, r *http.Request, next http.Handler) {
				next.ServeHTTP(httptest.NewRecorder(), r)
				answer(w)
			})
			ledger := e2bLedger(labs.E2B{})
			_, err := ledger.Create(t.Context(), sandbox.Spec{})
			assert.ErrorIs(t, err, sandbox.ErrUnconfirmed)
			assert.Equal(t, creates.Load(), int64(1))
			assert.ErrorContains(t, ledger.Close(t.Context()), "may have been created")
		})
	}
}

func TestE2BReleasesWhatWasCreatedDuringAnInterrupt(t *testing.T) {
	double := e2btest.New(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interceptCreates(double, func(_ int64, w http.ResponseWriter, r *http.Request, next http.Handler) {
		interrupt()
		next.ServeHTTP(w, r)
	})
	ledger := e2bLedger(labs.E2B{})
	_, err := ledger.Create(ctx, sandbox.Spec{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Check(t, is.Len(double.Created(), 1))
	assert.Check(t, is.Len(double.Running(), 0))
	assert.Equal(t, ledger.Resources()[0].State, sandbox.Released)
}

func TestClosingALedgerWaitsForACreateUnderWay(t *testing.T) {
	double := e2btest.New(t)
	ledger, closed := e2bLedger(labs.E2B{}), make(chan error)
	interceptCreates(double, func(_ int64, w http.ResponseWriter, r *http.Request, next http.Handler) {
		go func() { closed <- ledger.Close(t.Context()) }()
		next.ServeHTTP(w, r)
	})
	_, err := ledger.Create(t.Context(), sandbox.Spec{})
	assert.NilError(t, err)
	assert.NilError(t, <-closed)
	assert.Check(t, is.Len(double.Running(), 0))
	_, err = ledger.Create(t.Context(), sandbox.Spec{})
	assert.ErrorContains(t, err, "the run has ended")
}

func TestE2BDoesNotTakeAKillOnTrust(t *testing.T) {
	double := e2btest.New(t)
	ledger := e2bLedger(labs.E2B{})
	box := sandboxtest.NewBox(t, ledger, sandbox.Spec{})
	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodDelete {
			next.ServeHTTP(w, r)
		}
	})
	assert.ErrorContains(t, box.Release(t.Context()), "still knows the sandbox")
	assert.Equal(t, ledger.Resources()[0].State, sandbox.Failed)

	double.Intercept(nil)
	assert.NilError(t, ledger.Close(t.Context()))
	assert.Equal(t, ledger.Resources()[0].State, sandbox.Released)
}

func TestE2BRefusals(t *testing.T) {
	double := e2btest.New(t)
	for _, c := range []struct{ key, template, want string }{
		{"", "", "needs E2B_API_KEY"},
		{"wrong", "", "401: invalid API key; check E2B_API_KEY"},
		{double.Key, "misspelt", "template 'misspelt' not found"},
	} {
		t.Setenv("E2B_API_KEY", c.key)
		_, err := e2b.New(labs.E2B{Template: c.template}).Create(t.Context(), sandbox.Spec{})
		assert.Check(t, is.ErrorContains(err, c.want))
		assert.Check(t, !errors.Is(err, sandbox.ErrUnconfirmed))
	}
}

// complaints stands in for a test, to see what the double would fail it for.
type complaints struct {
	*testing.T
	sandboxtest.Buffer
}

func (c *complaints) Errorf(format string, args ...any) { fmt.Fprintf(&c.Buffer, format, args...) }

func TestTheE2BDoubleFailsATestThatLists(t *testing.T) {
	test := &complaints{T: t}
	double := e2btest.New(test)
	for _, path := range []string{"/sandboxes", "/v2/sandboxes"} {
		resp, err := http.Get(double.URL + path + "?state=running")
		assert.NilError(t, err)
		assert.NilError(t, resp.Body.Close())
		assert.Check(t, is.Contains(test.String(), "GET "+path+" lists the account"))
	}
}
