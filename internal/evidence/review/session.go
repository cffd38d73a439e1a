// Package review says what a bundle's traces amount to: each session's status
// and completion source, the tally, the verdict, and the result that matchers
// judge. It is the same for a run being sealed, verified or read.
package review

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Session is what one stream amounts to.
type Session struct {
	ID     string
	Stream *bundle.Stream
	// Status is the stream's, lowered if the pass is Hollow or the participant
	// said that it was blocked.
	Status labs.Status
	// Source is that of the recorded completion, even if Status was lowered.
	Source labs.CompletionSource
	// Hollow marks a pass without an action, a message or a matched condition.
	Hollow bool
	// Message is the participant's last word, and Friction what it found hard.
	Message  string
	Friction []string
}

// Sessions judges each of a run's streams.
func Sessions(r *bundle.Run) []Session {
	sessions := make([]Session, len(r.Streams))
	for i := range r.Streams {
		sessions[i] = judge(&r.Streams[i])
		sessions[i].ID = r.ParticipantID(&r.Streams[i])
	}
	return sessions
}

func judge(stream *bundle.Stream) Session {
	s := Session{Stream: stream, Status: stream.Status}
	if s.Status == bundle.StatusComplete {
		s.Status = labs.StatusPassed
	} else if bundle.Pending(s.Status) {
		s.Status = labs.StatusRunning
	}
	t := stream.Actor
	if t == nil {
		return s
	}
	s.Message, s.Source = lastMessage(t), sourceOf(stream)
	if s.Status == labs.StatusPassed {
		s.Status = t.Status
	}
	if t.Debrief != nil && t.Debrief.Report != nil {
		s.Friction = t.Debrief.Report.Friction
	}
	if s.Status != labs.StatusPassed || t.CompletionReason != labs.GoalSatisfied {
		return s
	}
	matched := conditionMatched(t)
	s.Hollow = !matched && !Engaged(t)
	if s.Hollow {
		s.Status = labs.StatusIncomplete
	} else if t.DeclaredOutcome == labs.OutcomeBlocked || t.DeclaredOutcome == "" && !matched && reportsBlocker(s.Message) {
		s.Status = labs.StatusBlocked
	}
	if len(s.Friction) == 0 && (s.Status == labs.StatusBlocked || describesFriction(s.Message)) {
		s.Friction = []string{cmp.Or(s.Message, "The participant said that it was blocked.")}
	}
	return s
}

// Engaged reports whether a participant acted or spoke.
func Engaged(t *bundle.Trace) bool {
	return slices.ContainsFunc(t.Items, func(item bundle.Item) bool {
		return item.Kind == bundle.KindAction || item.Kind == bundle.KindMessage || item.Kind == bundle.KindCommand
	})
}

func conditionMatched(t *bundle.Trace) bool {
	for i := len(t.Items) - 1; i >= 0; i-- {
		if t.Items[i].StopWhenMatched() || t.Items[i].DwellStopped() {
			return true
		}
	}
	return false
}

// lastMessage returns the last word of a session that ended by itself or, of
// any other, the last thing it said.
func lastMessage(t *bundle.Trace) string {
	for i := len(t.Items) - 1; i >= 0; i-- {
		item := &t.Items[i]
		if item.Kind == bundle.KindMessage {
			return item.Text
		}
		// What was said on the way to a later turn's silent finish is no final word.
		if t.CompletionReason == labs.GoalSatisfied && item.Turn > 0 && item.Turn < t.Counts.Turns {
			break
		}
	}
	return ""
}

// sourceOf derives a completion's source. Bundles never store one.
func sourceOf(stream *bundle.Stream) labs.CompletionSource {
	t := stream.Actor
	inLoop := t.Lane == bundle.LaneLoop && t.Protocol == bundle.ProtocolLoop && t.CompletionReason == labs.GoalSatisfied
	isAgent := stream.Seat != nil && stream.Seat.Agent
	switch {
	case !isAgent && t.Lane != bundle.LaneLoop && t.Protocol != bundle.ProtocolLoop:
		return ""
	case t.Status != labs.StatusPassed:
		if stream.Status == labs.StatusPassed || stream.Status == bundle.StatusComplete {
			return labs.SourceUnavailable
		}
		return ""
	case !inLoop && !isAgent || len(t.Items) == 0 || slices.ContainsFunc(t.Items, malformed):
		return labs.SourceUnavailable
	case conditionMatched(t):
		return labs.ConditionMatched
	}
	return labs.ParticipantReported
}

func malformed(item bundle.Item) bool {
	return item.ID == "" || item.Kind == "" || item.Title == "" || item.Lifecycle != "started" && item.Lifecycle != "completed"
}
