package loop

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

const (
	idleLimit       = 24 // consecutive turns that only wait or look
	noProgressLimit = 20 // consecutive turns that repeat an action to no effect
	hintFrom        = 3
	idleResets      = 2 // how often a change may excuse waiting, between actions
	memory          = 3 // the turns within which an action counts as repeated
)

// streaks notices a participant that is getting nowhere.
type streaks struct {
	key    string
	recent []string
	resets int
	// reminder replaces the next hint.
	reminder string
	// excused counts the consecutive turns that failed in the harness.
	excused int

	idle, noProgress           int
	idleTurns, noProgressTurns int
}

func isIdle(a labs.Action) bool {
	switch a.Kind {
	case labs.ActionWait, labs.ActionScreenshot, labs.ActionWaitFor, labs.ActionWaitUntil, labs.ActionInspect, labs.ActionPause:
		return true
	}
	return false
}

// update takes a turn's actions and the progress key after them.
func (s *streaks) update(actions []labs.Action, key string) {
	changed := key != s.key
	s.key = key

	if !slices.ContainsFunc(actions, func(a labs.Action) bool { return !isIdle(a) }) {
		s.idleTurns++
		s.idle++
		if changed {
			s.noProgress = 0
			if s.resets < idleResets {
				s.idle = 0
				s.resets++
			}
		}
		return
	}

	s.idle, s.resets = 0, 0
	mark := fingerprint(actions)
	if !changed && slices.Contains(s.recent, mark) {
		s.noProgress++
		s.noProgressTurns++
	} else {
		s.noProgress = 0
	}
	s.recent = append(s.recent[max(0, len(s.recent)-memory+1):], mark)
}

// verdict returns why the session should end, or "".
func (s *streaks) verdict() string {
	switch {
	case s.idle >= idleLimit:
		return fmt.Sprintf("idle: the participant only waited or looked for %d turns in a row", s.idle)
	case s.noProgress >= noProgressLimit:
		return fmt.Sprintf("no progress: the participant repeated itself for %d turns in a row and nothing changed", s.noProgress)
	}
	return ""
}

func (s *streaks) hint() string {
	switch {
	case s.excused > 0:
		return harnessHint
	case s.reminder != "":
		return s.reminder
	case s.idle >= hintFrom:
		return fmt.Sprintf("You have only waited or looked for %d turns. If you are waiting for something in particular, "+
			"carry on; otherwise act, or finish and say what stopped you.", s.idle)
	case s.noProgress >= hintFrom:
		return fmt.Sprintf("Your last %d turns repeated an action and nothing changed. Unless you are waiting for something, "+
			"try another way, or finish and say what stopped you.", s.noProgress)
	}
	return ""
}

// fingerprint is equal for actions that a person would call the same attempt.
func fingerprint(actions []labs.Action) string {
	const grid = 24
	near := func(n int) int { return int(math.Round(float64(n) / grid)) }
	sign := func(n int) int { return min(max(n, -1), 1) }
	var b strings.Builder
	for _, a := range actions {
		fmt.Fprint(&b, a.Kind, a.Target, near(a.X), near(a.Y), sign(a.DX), sign(a.DY), len(a.Text), a.Keys, len(a.Path), ";")
	}
	return b.String()
}

// progressKey changes when the subject does, or when the participant scrolls on.
func progressKey(o labs.Observation) string {
	const page = 200
	key := o.StateSignature
	if o.AppState != nil {
		key = labs.StableProgressKey(o.AppState)
	}
	if o.ScrollY != nil {
		key += "#s" + strconv.Itoa(int(math.Round(float64(*o.ScrollY)/page)))
	}
	return key
}
