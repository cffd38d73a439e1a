package words

import (
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// The kinds of actor that have no model.
const (
	script   = "script"
	replay   = "replay"
	explorer = "explorer"
	rule     = "rule"
)

// Speaks reports whether a session's last message is its actor's own, and no formula of ours.
func Speaks(p labs.ParticipantResult) bool {
	return !slices.Contains([]string{script, replay, explorer}, p.Actor)
}

// Free reports whether a session is of a free actor. It is told of without the
// format's codes, which those who pay for a model also meet in its reports.
func Free(p labs.ParticipantResult) bool {
	return !Speaks(p) || p.Actor == rule || p.Actor != "" && p.Turns > 0 && IsNothing(p.Cost)
}

// AllFree reports whether there are sessions, and all are [Free].
func AllFree(sessions []labs.ParticipantResult) bool {
	return len(sessions) > 0 && !slices.ContainsFunc(sessions, func(p labs.ParticipantResult) bool { return !Free(p) })
}

// IsNothing reports whether a cost is known to be zero.
func IsNothing(c labs.Cost) bool { return c.Complete && c.Estimate.Micros() == 0 }

var unnamed = regexp.MustCompile(`(^|[\s(])lane-0?(\d+)(\.r\d+)?\b`)

// Numbered calls the participants in text that the lab did not name by their numbers.
func Numbered(text string) string {
	return unnamed.ReplaceAllStringFunc(text, func(id string) string {
		parts := unnamed.FindStringSubmatch(id)
		return parts[1] + "participant " + parts[2] + strings.Replace(parts[3], ".r", " in round ", 1)
	})
}

// freeEnding is [Ending] for a free session that ran and ended by itself. It is
// "" where there is nothing to say that a model's session would not.
func freeEnding(p labs.ParticipantResult) string {
	steps := Count(len(p.Steps), "step")
	done := map[string]string{script: "ran its " + steps, replay: "took its " + steps, rule: "finished after " + steps}[p.Actor]
	switch {
	case p.Reason == labs.StepFailed:
		return "failed after " + steps
	case done == "" || !p.Completed():
		return ""
	case !p.ReachedGoal():
		return done + ", but a criterion never held"
	case p.Source == labs.ConditionMatched:
		return "met its criterion after " + steps
	case BasisOf(p) == TasksMet:
		return done + ", and met every task"
	}
	return done
}
