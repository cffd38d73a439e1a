// Package review sums up a run from the judge's answers: the tally, the verdict,
// and the result that matchers read. It is the same for a run being sealed,
// verified or read.
package review

import (
	"cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Session is what one stream amounts to.
type Session struct {
	ID     string
	Stream *bundle.Stream
	judge.Answer
	Facts judge.Facts
	// Friction is what the participant found hard.
	Friction []string
	// Opinions are those of its closing report.
	Opinions []labs.TaskOpinion
}

// actor is the kind of actor, or "" in a bundle that does not name it.
func (s Session) actor() string {
	if s.Stream.Seat == nil {
		return ""
	}
	return s.Stream.Seat.Actor
}

func (s Session) speaks() bool { return words.Speaks(labs.ParticipantResult{Actor: s.actor()}) }

// Sessions returns each stream with its stored answer. One that has none, in an
// older bundle or because it has not ended, is judged by the run's rules.
func Sessions(r *bundle.Run) []Session {
	return sessionsOf(r, func(stream *bundle.Stream) judge.Answer {
		if stream.Answer != nil {
			return *stream.Answer
		}
		return r.Judge(stream)
	})
}

// Rejudge is Sessions for a verifier: it takes no stored answer on trust.
func Rejudge(r *bundle.Run) []Session { return sessionsOf(r, r.Judge) }

func sessionsOf(r *bundle.Run, answer func(*bundle.Stream) judge.Answer) []Session {
	sessions := make([]Session, len(r.Streams))
	for i := range r.Streams {
		stream := &r.Streams[i]
		s := Session{ID: r.ParticipantID(stream), Stream: stream, Answer: answer(stream), Facts: stream.Facts()}
		if t := stream.Actor; t != nil && t.Debrief != nil && t.Debrief.Report != nil {
			s.Friction, s.Opinions = t.Debrief.Report.Friction, t.Debrief.Report.Opinions
		}
		if len(s.Friction) == 0 && s.Answer.Friction {
			s.Friction = []string{cmp.Or(s.Facts.Message, "The participant said that it was blocked.")}
		}
		sessions[i] = s
	}
	return sessions
}
