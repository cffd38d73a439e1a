package humanishtest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

// T is what Run and Start need of a test: pass GinkgoT(), or a *testing.T.
type T interface {
	Helper()
	Cleanup(func())
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Run runs a lab and returns its result, once everything that it started has
// ended. It is [Start] followed by [Handle.Wait].
func Run(ctx context.Context, t T, lab labs.Lab) *labs.Result {
	t.Helper()
	ginkgo.GinkgoHelper()
	return Start(ctx, t, lab).Wait()
}

// Start starts a lab and returns at once. Matchers take the handle, so that
// Eventually can poll it; the polling stops when the run has ended.
//
// A paid lab runs only in a Ginkgo spec that is labelled "live" and selected by
// that label, and a retry of such a spec fails rather than spends again. A plain
// test opts in with [Live]. In a spec without the label, or in a plain test that
// is not armed, it replays its recording. Otherwise the test is skipped.
//
// The run is stopped when ctx ends, on Ctrl-C, before go test's or Ginkgo's
// timeout, and when the test ends. A session that is stopped in those ways fails the test.
func Start(ctx context.Context, t T, lab labs.Lab) *Handle {
	t.Helper()
	ginkgo.GinkgoHelper()
	proj, err := project.Find("")
	if err == nil {
		_, err = engine.Check(lab, proj)
	}
	if err != nil {
		t.Fatalf("%v", refuse(t, lab, err))
	}
	var labelled, isArmed bool
	spec, how := ginkgo.CurrentSpecReport(), liveCommand(lab)
	switch live, optedIn := t.(liveT); {
	case !needsArming(lab):
	case optedIn:
		t, isArmed = live.T, testIsArmed(lab)
	case !inSpec(t):
		how = "pass humanishtest.Live(t) in place of t, and run " + how
	case slices.ContainsFunc(spec.Labels(), isLive):
		labelled, isArmed = true, specIsArmed()
		how = filteredCommand(labelLive) + " " + project.Quote("-ginkgo.focus="+regexp.QuoteMeta(spec.FullText()))
	default:
		how = fmt.Sprintf(`label a Ginkgo spec "live" and %q, and run %s`, lab.ID, how)
	}

	choice := engine.Choose(lab, "")
	switch {
	case errors.Is(choice.Held, engine.ErrDeclaredDry), !isArmed && !labelled && choice.Held == nil:
		return start(ctx, t, lab, engine.Options{Mode: choice.Mode, Renewal: how})
	case isArmed:
		// Skip would turn the first attempt's failure into a pass.
		if labelled && spec.NumAttempts > 1 && lab.Paid() {
			t.Fatalf("lab %s can cost money, so attempt %d of this spec does not run it again", lab.ID, spec.NumAttempts)
		}
		return start(ctx, t, lab, engine.Options{Mode: labs.ModeLive, Armed: true, Renewal: how})
	}
	keepOutOfTestCache(t)
	if !labelled && errors.Is(choice.Held, recording.ErrMissing) {
		t.Skipf("%v; to record it: %s", choice.Held, how)
	}
	t.Skipf("%s\n%s", whyNotRun(lab, how), engine.Preview(lab, labs.ModeLive, proj))
	return nil
}

// inSpec reports whether t stands for the Ginkgo spec that is running.
func inSpec(t T) bool {
	switch t.(type) {
	case ginkgo.FullGinkgoTInterface, *ginkgo.GinkgoTBWrapper:
		return true
	}
	return false
}
