package humanishtest

import (
	"fmt"
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/labs"
)

// Live marks a plain test as one that may spend, as the label "live" marks a
// Ginkgo spec. Pass its result to [Run] or [Start]:
//
//	run := humanishtest.Run(t.Context(), humanishtest.Live(t), lab)
//
// The lab then has the labels "humanish", "live" and its id, and runs live only
// under a filter that names that label:
//
//	go test -ginkgo.label-filter=live
//
// Otherwise it replays its recording, or the test is skipped. In a Ginkgo spec
// Live has no effect: label the spec.
func Live(t T) T {
	if inSpec(t) {
		return t
	}
	return liveT{t}
}

type liveT struct{ T }

// testIsArmed is armed for a plain test.
func testIsArmed(lab labs.Lab) bool {
	return armed(ginkgo.GinkgoLabelFilter(), labelsOf(lab, labelLive))
}

// needsArming reports whether a lab's actor runs only under the live filter.
func needsArming(lab labs.Lab) bool { return lab.Paid() || lab.Replay }

// whyNotRun says why such a lab did not run, and how to run it.
func whyNotRun(lab labs.Lab, how string) string {
	why := "can cost money"
	if !lab.Paid() {
		why = "is set to replay"
	}
	return fmt.Sprintf("lab %s %s; to run it: %s", lab.ID, why, how)
}

// liveCommand runs a lab's own actor, where the lab's id is among the labels.
func liveCommand(lab labs.Lab) string {
	switch {
	case !needsArming(lab):
		return project.TestCommand()
	case slices.Contains(labelsOf(lab, labelLive)[2:], lab.ID):
		return filteredCommand(labelLive + " && " + lab.ID)
	}
	return filteredCommand(labelLive)
}

func filteredCommand(filter string) string {
	return project.TestCommand() + " " + project.Quote("-ginkgo.label-filter="+filter)
}
