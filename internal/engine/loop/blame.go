package loop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

const (
	// harnessNote follows the reason of a failure that was not the app's, wherever
	// a participant or a script's author reads it.
	harnessNote = " (the harness could not do this; it is no fault of the app)"
	harnessHint = "Your last action failed in the tool that performs it, not in the product. " +
		"Do not hold it against the product or lose patience over it; try another way."
	// harnessLimit bounds the consecutive turns that fail in the harness.
	harnessLimit = 20
)

// blameOf says why an action failed. Only an ActionError can be the app's doing.
func blameOf(err error) labs.Blame {
	if refusal, ok := errors.AsType[*labs.ActionError](err); ok && refusal.Blame != labs.BlameHarness {
		return labs.BlameApp
	}
	return labs.BlameHarness
}

// failedInHarness reports whether the harness could not perform an action of the last turn.
func (s *session) failedInHarness() bool {
	return slices.ContainsFunc(s.results, func(r labs.ActionResult) bool { return r.Blame == labs.BlameHarness })
}

// excuse keeps a turn that failed in the harness out of the participant's
// streaks, so that it never leads to giving up.
func (s *session) excuse() *Ending {
	s.streaks.key = progressKey(s.seen)
	if s.streaks.excused++; s.streaks.excused < harnessLimit {
		return nil
	}
	return &Ending{Reason: labs.HarnessError, Detail: fmt.Sprintf("the harness could not do what the participant asked for %d turns in a row", harnessLimit)}
}
