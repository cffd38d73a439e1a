package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// A replay has no time in which it thinks, so it is given these waits for what
// the subject did while the participant thought.
const (
	// answerWait bounds the wait for a text that appeared.
	answerWait = 5 * time.Second
	// A change that brought no such text gets one of two pauses, so that a file
	// does not change with every measurement.
	shortPause, longPause = time.Second, 3 * time.Second
	// noTime is too short for a subject to have answered in.
	noTime = 50 * time.Millisecond
)

// journal is what a session remembers for its recording.
type journal struct {
	// turn and ended place the last action that was more than waiting.
	turn  int
	ended time.Time
	// after is the first text seen since then, if there has been one.
	after *string
	// asked is the turn of the last attempt.
	asked int
}

// performRecorded is perform for a session that collects its journey. written
// is the action before its variables were expanded.
func (s *session) performRecorded(ctx context.Context, written, a labs.Action, replayed bool) error {
	first := s.journal.asked != s.turn
	s.journal.asked = s.turn
	if !replayed && !s.Actor.Finite && !s.Screens && first {
		s.notePause(ctx)
	}
	durable, err := s.identify(ctx, a)
	if err != nil {
		return err
	}
	err = s.perform(ctx, a)
	if _, refused := errors.AsType[*labs.ActionError](err); err != nil && (!refused || isIdle(a)) {
		return err
	}
	if durable.Text == a.Text {
		durable.Text = written.Text
	}
	done := recording.Performed{Action: s.asTyping(durable), Failed: err != nil, Concealed: s.concealed.last}
	if !isIdle(a) {
		done.Remarks = s.remarks(ctx, done.Failed, first)
	}
	if !done.Failed || done.Reached {
		s.out.Journey = append(s.out.Journey, done)
		if !isIdle(a) {
			s.journal.turn, s.journal.ended, s.journal.after = s.turn, time.Now(), nil
		}
	}
	if done.Awaited { // a replay goes on from here, and not from the next observation
		if now, err := s.peek(ctx); err == nil {
			s.journal.after = &now.Text
		}
	}
	return err
}

// identify returns the form of an action that a recording keeps. A failure to
// name its target spoils the recording, not the session.
func (s *session) identify(ctx context.Context, a labs.Action) (labs.Action, error) {
	identifier, ok := s.Executor.(surface.Identifier)
	if !ok || a.Kind == labs.ActionWaitUntil {
		return a, nil
	}
	durable, err := drive(ctx, s, s.Bounds.Observe+a.Wait, func(ctx context.Context) (labs.Action, error) {
		return identifier.Identify(ctx, a)
	})
	if _, refused := errors.AsType[*labs.ActionError](err); refused || err == nil {
		return durable, err
	}
	s.spoilJourney(err)
	return a, nil
}

func (s *session) spoilJourney(err error) {
	s.out.JourneyErr = cmp.Or(s.out.JourneyErr, fmt.Errorf("turn %d: %w", s.turn, err))
}

// remarks asks the executor about the action just attempted. Of one that cannot
// say, a failed action had an effect if it was its turn's first and the subject changed.
func (s *session) remarks(ctx context.Context, failed, first bool) (remarks surface.Remarks) {
	var err error
	if witness, ok := s.Executor.(surface.Witness); ok {
		remarks, err = drive(ctx, s, s.Bounds.Observe, func(ctx context.Context) (surface.Remarks, error) { return witness.Remarks(ctx, failed) })
	} else if _, builtIn := s.Executor.(surface.Surface); failed && first && !builtIn {
		var now labs.Observation
		now, err = s.peek(ctx)
		remarks.Reached = progressKey(now) != progressKey(s.seen)
	}
	if err != nil {
		s.spoilJourney(err)
	}
	return remarks
}

// notePause adds a wait to the journey if the subject went on answering the last
// action after it was first observed.
func (s *session) notePause(ctx context.Context) {
	j := &s.journal
	if j.turn == 0 {
		return
	}
	now := s.seen
	if j.after == nil {
		j.after = new(now.Text)
	}
	thought := time.Since(s.lookedAt)
	if peeker, ok := s.Executor.(surface.Peeker); ok && thought > noTime {
		if peeked, err := s.observe(ctx, peeker.Peek); err == nil {
			now = peeked
		}
	}
	before := *j.after
	if slices.Equal(steadyLines(before), steadyLines(now.Text)) {
		return
	}
	j.after = &now.Text
	pause := labs.Action{Kind: labs.ActionWait, Wait: answerWait, Text: appeared(before, now.Text)}
	if pause.Text == "" {
		if pause.Wait = shortPause; time.Since(j.ended) > shortPause {
			pause.Wait = longPause
		}
	}
	s.out.Journey = append(s.out.Journey, recording.Performed{Action: pause})
}

// steadyLines leaves out those that tell the time.
func steadyLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		colon := strings.IndexByte(line, ':')
		return strings.HasSuffix(line, " ago") || colon > 0 && colon+1 < len(line) && isDigit(line[colon-1]) && isDigit(line[colon+1])
	})
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// appeared returns the first short line of now that before lacks, and that has
// no number, which may be another in the next run.
func appeared(before, now string) string {
	const longest = 100
	had := map[string]bool{}
	for line := range strings.SplitSeq(before, "\n") {
		had[line] = true
	}
	for line := range strings.SplitSeq(now, "\n") {
		if !had[line] && len(line) <= longest && !strings.ContainsFunc(line, unicode.IsDigit) && !strings.Contains(before, line) {
			return line
		}
	}
	return ""
}

// awaitAnswer performs a recorded wait for a text. Running out is no failure:
// the step after it says whether the text mattered.
func (s *session) awaitAnswer(ctx context.Context, a labs.Action) error {
	_, err := s.watch(ctx, a.Wait, func(o labs.Observation) (bool, error) { return strings.Contains(o.Text, a.Text), nil })
	return err
}
