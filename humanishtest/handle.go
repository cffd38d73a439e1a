package humanishtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// Handle is a run in progress. Poll is safe for concurrent use.
type Handle struct {
	t        T
	run      *engine.Handle
	watch    *signalWatch
	detach   func()
	reported sync.Once
}

func start(ctx context.Context, t T, lab labs.Lab, opts engine.Options) *Handle {
	t.Helper()
	keepOutOfTestCache(t)
	ctx, stop := context.WithCancelCause(ctx)
	ctx, release := beforeTimeout(ctx, t)
	h := &Handle{t: t, watch: watchSignals(stop), detach: func() {}}
	activeRuns.RLock()
	opts.Origin = originOf(t, lab)
	h.run = engine.Start(ctx, lab, opts)
	go func() {
		defer activeRuns.RUnlock()
		_, _ = h.run.Wait()
	}()
	if inSpec(t) {
		h.detach = ginkgo.AttachProgressReporter(h.run.Status)
	}
	t.Cleanup(func() {
		t.Helper()
		defer release()
		stop(errors.New("the test ended first; call Wait, or use Eventually"))
		if _, first, err := h.conclude(); first && err != nil {
			t.Fatalf("%v", err)
		}
	})
	return h
}

// Poll returns the result so far, and whether the run has ended. Sessions that
// have not ended have labs.StatusRunning.
func (h *Handle) Poll() (result *labs.Result, ended bool) { return h.run.Poll() }

// Wait returns the result once the run has ended and cleaned up. It fails the
// test if the lab could not start, the app panicked, the harness or a cleanup failed, or the
// bundle does not verify. Call it from the test's own goroutine.
func (h *Handle) Wait() *labs.Result {
	h.t.Helper()
	ginkgo.GinkgoHelper()
	result, err := h.finish()
	if err != nil {
		h.t.Fatalf("%v", err)
	}
	return result
}

// GomegaString keeps Gomega from printing the handle's insides.
func (h *Handle) GomegaString() string { return h.run.Status() }

func (h *Handle) finish() (*labs.Result, error) {
	h.t.Helper()
	result, _, err := h.conclude()
	return result, err
}

// conclude waits for the run and, the first time, reports it.
func (h *Handle) conclude() (result *labs.Result, first bool, err error) {
	h.t.Helper()
	result, err = h.run.Wait()
	if err != nil && words.AppFault(result.Fault) {
		err = withFindings(err, result)
	}
	h.reported.Do(func() {
		first = true
		h.detach()
		caught := h.watch.stop()
		if inSpec(h.t) {
			ginkgo.AddReportEntry(runEntry, entryOf(result, err), ginkgo.ReportEntryVisibilityFailureOrVerbose)
			return // Ginkgo has seen any signal too
		}
		e := entryOf(result, err)
		h.t.Logf("%s", strings.Join(append([]string{e.String()}, e.Annotations...), "\n"))
		if caught != nil {
			fmt.Fprintln(os.Stderr, e)
			raise(caught)
		}
	})
	return result, first, err
}

// withFindings adds to a fault of the app what the matchers, which will not run, would have shown.
func withFindings(fault error, r *labs.Result) error {
	const most = 24
	lines := explain.Sessions(explain.Missed(r), most)
	if open := signals.Open(r.Signals); len(open) > 0 {
		lines = append(lines, explain.Shorten(explain.Signals(open, len(r.Participants), most), most)...)
	}
	if len(lines) == 0 {
		return fault
	}
	return fmt.Errorf("%w\n%s", fault, strings.Join(explain.Indent(lines), "\n"))
}
