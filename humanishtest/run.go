package humanishtest

import (
	"context"
	"errors"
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
// that label, and a retry of such a spec fails rather than spends again. In a
// spec without the label, or in a plain test, it replays its recording.
// Otherwise the test is skipped.
//
// The run is stopped when ctx ends, on Ctrl-C, before go test's -timeout, and
// when the test ends. A session that is stopped in those ways fails the test.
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
	why := "label a Ginkgo spec \"live\" and run " + goLive
	spec, choice := ginkgo.CurrentSpecReport(), engine.Choose(lab, "")
	switch wantsLive := lab.Paid() && inSpec(t) && slices.ContainsFunc(spec.Labels(), isLive); {
	case errors.Is(choice.Held, engine.ErrDeclaredDry), !wantsLive && choice.Held == nil:
		return start(ctx, t, lab, choice.Mode, false)
	case wantsLive && specIsArmed():
		// Skip would turn the first attempt's failure into a pass.
		if spec.NumAttempts > 1 {
			t.Fatalf("lab %s can cost money, so attempt %d of this spec does not run it again", lab.ID, spec.NumAttempts)
		}
		return start(ctx, t, lab, labs.ModeLive, true)
	case wantsLive:
		why = goLive
	case errors.Is(choice.Held, recording.ErrMissing):
		t.Skipf("%v", choice.Held)
	}
	keepOutOfTestCache(t)
	t.Skipf("lab %s can cost money; to run it: %s\n%s", lab.ID, why, engine.Preview(lab, labs.ModeLive, proj))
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
