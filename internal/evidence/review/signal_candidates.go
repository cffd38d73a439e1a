package review

import (
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// signalCandidates returns one for each signal that the lab does not accept.
func signalCandidates(r *bundle.Run, sessions []Session) (candidates []bundle.Candidate) {
	results, streams := make([]labs.ParticipantResult, len(sessions)), map[string]*bundle.Stream{}
	for i, s := range sessions {
		results[i], streams[s.ID] = participant(r, s), s.Stream
	}
	for i, signal := range signals.Open(signals.Merge(results)) {
		first := streams[signal.Participants[0]]
		c := candidateOf(r, first, fmt.Sprintf("signal-%d", i+1))
		c.FailureOwner, c.IdempotencyKey = "target-app", "humanish:"+r.RunID+":"+c.ID
		c.Summary = fmt.Sprintf("%s on %s in %s", words.Capital(words.Of(signal.Kind)), signal.Page, r.LabID())
		c.Expected = "The page has no such obstacle."
		c.Actual = fmt.Sprintf("%s\n\nMeasured by the harness on %s, at step %d. Met by: %s.", signal.Text, signal.Page, signal.Step, strings.Join(signal.Participants, ", "))
		if len(signal.Reproduce) > 0 {
			c.Actual += fmt.Sprintf("\n\nTo reproduce (%s):\n%s", signals.Confirmation(signal), strings.Join(signal.Reproduce, ",\n"))
		}
		candidates = append(candidates, c)
	}
	return candidates
}
