package humanishtest

import (
	"slices"
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

// DescribeLab declares a container that runs lab once, also under ginkgo -p,
// and then runs the specs that body declares. The result is filled in before
// the first of them, so read it only inside specs. Every spec reports even if an
// earlier one fails, unless an Ordered container around the lab says otherwise.
//
// A nil body asserts matchers.ReachGoal; of a labs.Explorer or a lab with a
// Baseline or Invariants, matchers.HaveNoSignals; and of a dry run, that it verifies. A
// lab that cannot start, a harness fault, a failed cleanup and a bundle that
// does not verify fail by themselves. Lab.Timeout bounds the run.
//
// The container is labelled "humanish", the lab's id, and "free", "dry-run" or
// "live". A paid lab with a Recording, or one with Replay, gets a second container,
// labelled "replay", from which specs labelled "live" are left out. Decorators apply to both.
func DescribeLab(lab labs.Lab, body func(run *labs.Result), decorators ...any) bool {
	ginkgo.GinkgoHelper()
	switch {
	case engine.Choose(lab, labs.ModeLive).Mode == labs.ModeDryRun:
		return describe(lab, labelDryRun, body, decorators)
	case !needsArming(lab):
		return describe(lab, labelFree, body, decorators)
	case lab.Recording != "":
		describe(lab, labelReplay, body, withoutLive(decorators))
	}
	return describe(lab, labelLive, body, decorators)
}

// slowRun is when Ginkgo starts to say what a run is doing, unless the user
// has set --poll-progress-after.
const slowRun = 2 * time.Minute

// gracePeriod gives an interrupted run time to clean up. Ginkgo's default of 30
// seconds is less than a hosted sandbox that is being created may take to answer.
func gracePeriod() []any {
	const ginkgosDefault = 30 * time.Second
	if config, _ := ginkgo.GinkgoConfiguration(); config.GracePeriod != ginkgosDefault {
		return nil
	}
	return []any{ginkgo.GracePeriod(3 * time.Minute)}
}

func describe(lab labs.Lab, kind string, body func(*labs.Result), decorators []any) bool {
	ginkgo.GinkgoHelper()
	here := callSite()
	// Whether a container is ordered can be asked only inside another, hence two.
	outer := func() {
		inner := []any{here, ginkgo.Ordered, func() {
			if invalid := declare(lab, kind).invalid; invalid != nil {
				ginkgo.It("is valid", here, func(ctx ginkgo.SpecContext) { failAt(ctx, here, refuse(ginkgo.GinkgoT(), lab, invalid).Error()) })
				return
			}
			specs(lab, kind, body, here)
		}}
		if !ginkgo.CurrentTreeConstructionNodeReport().IsInOrderedContainer {
			inner = append(inner, ginkgo.ContinueOnFailure)
		}
		ginkgo.Describe("("+kind+")", inner...)
	}
	return ginkgo.Describe("lab "+lab.ID, append(slices.Clip(decorators), here, labelsOf(lab, kind), outer)...)
}

func specs(lab labs.Lab, kind string, body func(*labs.Result), here location) {
	run := new(labs.Result)
	var started *Handle
	paid, fresh := kind == labelLive && lab.Paid(), false
	conduct := func(ctx ginkgo.SpecContext) {
		if started == nil || !paid {
			started = start(ctx, ginkgo.GinkgoT(), lab, engine.Options{Mode: modeOf(kind), Armed: specIsArmed(), Renewal: liveCommand(lab)})
		}
		result, err := started.finish()
		if err != nil {
			failAt(ctx, here, err.Error())
		}
		*run = *result
	}
	options := append([]any{here}, gracePeriod()...)
	if config, _ := ginkgo.GinkgoConfiguration(); config.PollProgressAfter == 0 {
		options = append(options, ginkgo.PollProgressAfter(slowRun), ginkgo.PollProgressInterval(slowRun))
	}
	ginkgo.BeforeAll(append(slices.Clip(options), func(ctx ginkgo.SpecContext) {
		conduct(ctx)
		fresh = true
	})...)
	// On a retry Ginkgo repeats BeforeAll only if that failed. A paid lab keeps its first result.
	ginkgo.BeforeEach(append(slices.Clip(options), func(ctx ginkgo.SpecContext) {
		stale := !fresh && !paid && ginkgo.CurrentSpecReport().NumAttempts > 1
		if fresh = false; stale {
			conduct(ctx)
		}
	})...)

	assert := func(text string, matcher gomega.OmegaMatcher) {
		ginkgo.It(text, here, func(ctx ginkgo.SpecContext) {
			gomega.NewGomega(func(message string, _ ...int) { failAt(ctx, here, message) }).Expect(run).To(matcher)
		})
	}
	switch {
	case body != nil:
		body(run)
	case kind == labelDryRun:
		assert("leaves a plan that verifies", matchers.VerifyAtLeast(labs.LocalOnly))
	case engine.HeldToSignals(lab):
		assert("has no signals", matchers.HaveNoSignals())
		if engine.HasGoal(lab) {
			assert("reaches its goal", matchers.ReachGoal())
		}
	default:
		assert("reaches its goal", matchers.ReachGoal())
	}
}

func modeOf(kind string) labs.Mode {
	switch kind {
	case labelReplay:
		return labs.ModeReplay
	case labelDryRun:
		return labs.ModeDryRun
	}
	return labs.ModeLive
}

// labelsOf leaves out an id that would be mistaken for a kind, or that Ginkgo
// would refuse before the lab's own error could be shown.
func labelsOf(lab labs.Lab, kind string) ginkgo.Labels {
	labels := ginkgo.Label(labelAll, kind)
	taken := []string{"", labelAll, labelLive, labelReplay, labelFree, labelDryRun}
	if id := strings.TrimSpace(lab.ID); !slices.Contains(taken, strings.ToLower(id)) && !strings.ContainsAny(id, "&|!,()/:") {
		labels = append(labels, id)
	}
	return labels
}

func withoutLive(decorators []any) []any {
	kept := slices.Clone(decorators)
	for i, decorator := range kept {
		if labels, ok := decorator.(ginkgo.Labels); ok {
			kept[i] = slices.DeleteFunc(slices.Clone(labels), isLive)
		}
	}
	return kept
}

// The gate is a top-level node so that it comes before the user's own set-up.
var _ = ginkgo.BeforeEach(func() {
	suiteBegan()
	spec := ginkgo.CurrentSpecReport()
	declared := declarationOf(spec)
	switch {
	case declared == nil || declared.invalid != nil:
	case declared.kind == labelLive && !specIsArmed():
		ginkgo.Skip(whyNotRun(declared.lab, liveCommand(declared.lab)))
	case declared.kind == labelReplay:
		inside := slices.Concat(append(slices.Clone(spec.ContainerHierarchyLabels[len(declared.path):]), spec.LeafNodeLabels)...)
		if slices.ContainsFunc(inside, isLive) {
			ginkgo.Skip("this spec is labelled live, so a replay leaves it out")
		}
		if err := engine.Choose(declared.lab, "").Held; err != nil {
			ginkgo.Skip(err.Error() + "; to record it: " + liveCommand(declared.lab))
		}
	}
})
