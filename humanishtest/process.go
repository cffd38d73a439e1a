package humanishtest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/project"
)

// loaded is no later than the moment at which go test started its own clock.
var loaded = time.Now()

// suiteBegan is first called as the first spec begins.
var suiteBegan = sync.OnceValue(time.Now)

// beforeTimeout ends ctx in time to clean up. go test -timeout ends the process
// with no cleanup and no report, and Ginkgo's own timeout, an hour unless it is
// set, would not say that it is the cause.
func beforeTimeout(ctx context.Context, t T) (context.Context, context.CancelFunc) {
	before := func(began time.Time, timeout time.Duration) time.Time {
		return began.Add(timeout - min(timeout/3, 45*time.Second))
	}
	var deadline time.Time
	var cause error
	if timeout, _ := testFlag("test.timeout").(time.Duration); timeout > 0 {
		deadline = before(loaded, timeout)
		cause = fmt.Errorf("go test -timeout %s was about to end the process; raise it, or use the ginkgo command", timeout)
	}
	if config, _ := ginkgo.GinkgoConfiguration(); inSpec(t) && config.Timeout > 0 {
		if own := before(suiteBegan(), config.Timeout); cause == nil || own.Before(deadline) {
			deadline = own
			cause = fmt.Errorf("the suite's timeout of %s was about to end it; raise it with ginkgo --timeout, or go test -ginkgo.timeout", config.Timeout.Round(time.Second))
		}
	}
	if cause == nil {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, deadline, cause)
}

func testFlag(name string) any {
	if f := flag.Lookup(name); f != nil {
		if getter, ok := f.Value.(flag.Getter); ok {
			return getter.Get()
		}
	}
	return nil
}

// keepOutOfTestCache stops go test from answering the next time with this
// result, since it cannot see a subject change outside the test binary. It
// caches no test that opened a file of the module that is dated in the future.
func keepOutOfTestCache(t interface{ Logf(string, ...any) }) {
	if log, _ := testFlag("test.testlogfile").(string); log == "" {
		return // this run is not one that go test caches
	}
	if err := openFutureFile(); err != nil {
		t.Logf("warning: go test may cache this result, so pass -count=1: %v", err)
	}
}

func openFutureFile() error {
	proj, err := project.Find("")
	if err != nil {
		return err
	}
	proj.Store = filepath.Join(proj.Root, ".humanish") // files outside the module do not count
	if err := proj.Create(); err != nil {
		return err
	}
	path := filepath.Join(proj.Store, "uncached")
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	future := time.Now().AddDate(1, 0, 0)
	return os.Chtimes(path, future, future)
}

// signalWatch stops a run on Ctrl-C, which would otherwise end a plain test's
// process on the spot.
type signalWatch struct {
	signals chan os.Signal
	caught  chan os.Signal
}

func watchSignals(stop context.CancelCauseFunc) *signalWatch {
	w := &signalWatch{signals: make(chan os.Signal, 1), caught: make(chan os.Signal, 1)}
	signal.Notify(w.signals, proc.Interrupts()...)
	go func() {
		defer close(w.caught)
		if s, ok := <-w.signals; ok {
			proc.OutliveTerminal()
			signal.Stop(w.signals) // a second one has its usual effect
			stop(fmt.Errorf("the test was interrupted (%s)", s))
			w.caught <- s
		}
	}()
	return w
}

// stop ends the watch, and returns the signal that it caught or nil.
func (w *signalWatch) stop() os.Signal {
	signal.Stop(w.signals)
	close(w.signals)
	return <-w.caught
}

// activeRuns is read-locked by each run in progress.
var activeRuns sync.RWMutex

// raise lets a caught signal take its course, once every run has cleaned up.
func raise(s os.Signal) {
	activeRuns.Lock()
	defer activeRuns.Unlock()
	signal.Reset(s) // a Ginkgo suite that ran earlier in this process still listens
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // it arrives on another thread; no next test may start
		return
	}
	os.Exit(1) // Windows cannot send it
}
