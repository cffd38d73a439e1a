package matchers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// HaveNoSignals holds when no participant met a signal, other than those of the
// kinds in except and those that the lab's Baseline or AcceptedSignals names. It
// is an error if a session's signals were not measured.
func HaveNoSignals(except ...labs.SignalKind) types.GomegaMatcher {
	m := &matcher{name: "HaveNoSignals", claim: "have no signals", takes: takesParticipant}
	for _, kind := range except {
		m.misuse = errors.Join(m.misuse, known("a kind of signal", kind, labs.SignalKinds()...))
	}
	m.judge = func(e evidence) (finding, error) {
		found := slices.DeleteFunc(signals.Open(signals.Merge(e.sessions)), func(s labs.Signal) bool { return slices.Contains(except, s.Kind) })
		if len(found) > 0 {
			return finding{but: fmt.Sprintf("it had %d", len(found)), details: signalLines(e, found, baseline.Advice(e.run)...)}, nil
		}
		return finding{holds: true, but: "it had none"}, unmeasured(e)
	}
	return m
}

// HaveSignal holds when some participant met a signal of that kind that has part
// in its text, or where a labs.SignalPattern looks. The part may be empty. An
// accepted signal counts too.
func HaveSignal(kind labs.SignalKind, part string) types.GomegaMatcher {
	claim := "have a signal of the kind " + string(kind)
	if part != "" {
		claim += fmt.Sprintf(" that mentions %q", part)
	}
	m := &matcher{name: "HaveSignal", claim: claim, takes: takesParticipant, misuse: known("a kind of signal", kind, labs.SignalKinds()...)}
	m.judge = func(e evidence) (finding, error) {
		all := signals.Merge(e.sessions)
		found := slices.DeleteFunc(slices.Clone(all), func(s labs.Signal) bool {
			return s.Kind != kind || !strings.Contains(s.Text, part) && !labs.SignalPattern{Part: part}.Matches(s)
		})
		switch {
		case len(found) > 0:
			return finding{holds: true, but: "it had " + words.Count(len(found), "such signal"), details: signalLines(e, found)}, nil
		case len(all) == 0:
			return finding{but: "it had no signals"}, unmeasured(e)
		}
		return finding{but: "it had only these", details: signalLines(e, all)}, unmeasured(e)
	}
	return m
}

// FinishExploring holds when every explorer ran out of things to try, and not
// out of its budget. It is an error if there is no explorer.
func FinishExploring() types.GomegaMatcher {
	m := &matcher{name: "FinishExploring", claim: "finish exploring", takes: takesParticipant}
	m.judge = func(e evidence) (finding, error) {
		var all, short []string
		for _, p := range e.sessions {
			if c := p.Coverage; c != nil {
				line := explain.Line(words.Explorer(p, len(e.sessions)) + " " + signals.Covered(*c))
				if all = append(all, line); !signals.Finished(*c) {
					short = append(short, line)
				}
			}
		}
		switch err := unmeasured(e); {
		case len(short) > 0:
			return finding{but: fmt.Sprintf("%d of %s did not", len(short), words.Count(len(all), "explorer")), details: short}, nil
		case err != nil:
			return finding{}, err
		case len(all) == 0:
			return finding{}, errors.New("no participant is an explorer")
		}
		return finding{holds: true, but: "it did", details: all}, nil
	}
	return m
}

// signalLines keeps room for the advice that follows the signals.
func signalLines(e evidence, found []labs.Signal, advice ...string) []string {
	room := messageLines - len(advice)
	return append(explain.Shorten(explain.Signals(found, len(e.sessions), room), room), advice...)
}

// unmeasured says why the absence of a signal proves nothing, if that is so.
func unmeasured(e evidence) error {
	if len(e.sessions) == 0 {
		return errors.New("the run has no participants")
	}
	for _, p := range e.sessions {
		switch {
		case !ended(p):
			return e.unfinished()
		case p.Coverage != nil && p.Coverage.Failure != "":
			return errors.New(explain.Line(words.Explorer(p, len(e.sessions)) + " " + signals.Covered(*p.Coverage)))
		case !p.SignalsMeasured:
			return fmt.Errorf("the signals of %s were not measured; that takes a session in this machine's browser that runs to its end", explain.Line(p.ID))
		case p.Coverage != nil && signals.Unexplored(*p.Coverage):
			return fmt.Errorf("the explorer %s met only a blank page or controls that it could not use: it %s", explain.Line(p.ID), signals.Covered(*p.Coverage))
		}
	}
	return nil
}
