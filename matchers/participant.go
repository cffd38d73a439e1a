package matchers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// HaveParticipant holds when the participant with that id satisfies all of
// matchers, which are given its labs.ParticipantResult. Under Lab.Repeat the
// declared id stands for all of that participant's sessions.
//
// On a run in progress it judges as soon as the participant's session has
// ended, or its tasks are met if only [CompleteTask] asks.
func HaveParticipant(id string, matchers ...types.GomegaMatcher) types.GomegaMatcher {
	m := &matcher{
		name: "HaveParticipant", claim: fmt.Sprintf("have a participant %q", id),
		takes: takesParticipant, misuse: allGiven(matchers), dry: len(matchers) == 0, early: true,
	}
	if len(matchers) > 0 {
		m.claim += " that matches"
	}
	m.judge = func(e evidence) (finding, error) {
		sessions := slices.DeleteFunc(slices.Clone(e.sessions), func(p labs.ParticipantResult) bool { return p.ID != id && p.Declared != id })
		if len(sessions) == 0 && e.running {
			return finding{}, e.unfinished()
		} else if len(sessions) == 0 {
			return finding{}, fmt.Errorf("there is no participant %q; the participants are %s", id, explain.IDs(e.sessions))
		}
		for _, p := range sessions {
			if !ended(p) && !allOurs(matchers) {
				return finding{}, e.unfinished()
			}
			if lines, err := firstMismatch(p, matchers); err != nil || lines != nil {
				return finding{but: explain.Line(p.ID) + " does not", details: lines}, err
			}
		}
		return finding{holds: true, but: "it has", details: headlines(sessions)}, nil
	}
	return m
}

// allOurs reports whether matchers know to refuse a session that has not ended.
func allOurs(matchers []types.GomegaMatcher) bool {
	return !slices.ContainsFunc(matchers, func(m types.GomegaMatcher) bool {
		_, ours := m.(*matcher)
		return !ours
	})
}

func allGiven(matchers []types.GomegaMatcher) error {
	if slices.Contains(matchers, nil) {
		return errors.New("one of its matchers is nil")
	}
	return nil
}

// firstMismatch returns the failure message of the first of matchers that actual does not satisfy.
func firstMismatch(actual any, matchers []types.GomegaMatcher) ([]string, error) {
	for _, m := range matchers {
		holds, err := m.Match(actual)
		if err != nil {
			return nil, errors.New(strings.Join(safeLines(err.Error()), "\n"))
		}
		if !holds {
			return safeLines(m.FailureMessage(actual)), nil
		}
	}
	return nil, nil
}

// safeLines bounds and redacts what another's matcher prints.
func safeLines(message string) []string {
	lines := explain.Shorten(strings.Split(message, "\n"), messageLines+1)
	for i := range lines {
		lines[i] = explain.Line(lines[i])
	}
	return lines
}
