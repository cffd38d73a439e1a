package words

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// Explorer names one of a run's sessions that is an explorer.
func Explorer(p labs.ParticipantResult, sessions int) string {
	if sessions == 1 {
		return "the explorer"
	}
	return "the explorer (" + Numbered(p.ID) + ")"
}

// Unfinished has a line for each explorer of a run that a limit stopped with more to try.
func Unfinished(r *labs.Result) (lines []string) {
	for _, p := range r.Participants {
		if BasisOf(p) == CutShort {
			lines = append(lines, Explorer(p, len(r.Participants))+" is unfinished: "+signals.Unfinished(*p.Coverage))
		}
	}
	return lines
}

// Unexplored has a line for each explorer of a run that never got to the app, or lost it.
func Unexplored(r *labs.Result) (lines []string) {
	for _, p := range r.Participants {
		if failureOf(p) != "" {
			lines = append(lines, Explorer(p, len(r.Participants))+" "+signals.Covered(*p.Coverage))
		}
	}
	return lines
}

// Exploration is the word that stands for the count of those who reached the
// goal, where explorers would make that count mislead. Otherwise it is empty.
func Exploration(r *labs.Result) string {
	switch {
	case len(Unexplored(r)) > 0:
		return "not explored"
	case len(Unfinished(r)) > 0:
		return "unfinished"
	case len(r.Participants) > 0 && !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return BasisOf(p) != Explored }):
		return "explored"
	}
	return ""
}

func failureOf(p labs.ParticipantResult) string {
	if p.Coverage == nil {
		return ""
	}
	return p.Coverage.Failure
}

func sentences(lines []string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = Capital(line) + "."
	}
	return all
}
