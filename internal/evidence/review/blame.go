package review

import (
	"fmt"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// HarnessFailures counts the actions that the harness could not perform.
func HarnessFailures(sessions []Session) (n int) {
	for _, s := range sessions {
		if t := s.Stream.Actor; t != nil {
			for i := range t.Items {
				if t.Items[i].Blame == labs.BlameHarness {
					n++
				}
			}
		}
	}
	return n
}

func harnessGap(n int) string {
	if n == 1 {
		return "The harness could not perform 1 action. That is no finding against the app."
	}
	return fmt.Sprintf("The harness could not perform %d actions. They are no findings against the app.", n)
}

// failureOwner is "harness" for a session whose last action the harness could
// not perform, since its closing words may be about that.
func failureOwner(t *bundle.Trace) string {
	for i := len(t.Items) - 1; i >= 0; i-- {
		if item := &t.Items[i]; item.Blame == labs.BlameHarness {
			return "harness"
		} else if item.Kind == bundle.KindAction {
			break
		}
	}
	return "target-app"
}

// stepLine describes a step and, if it failed, who is to blame.
func stepLine(step labs.Step) string {
	line := fmt.Sprintf("turn %d: %s", step.Turn, step.Action)
	switch {
	case step.Blame == labs.BlameHarness:
		return line + "; the harness could not do it: " + step.Failure
	case step.Failure != "":
		return line + "; failed: " + step.Failure
	}
	return line
}
