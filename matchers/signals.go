package matchers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// HaveNoSignals holds when no participant met a signal, other than those of the
// kinds in except and those that Lab.AcceptedSignals names. It is an error if a
// session's signals were not measured.
func HaveNoSignals(except ...labs.SignalKind) types.GomegaMatcher {
	m := &matcher{name: "HaveNoSignals", claim: "have no signals", takes: takesParticipant}
	for _, kind := range except {
		m.misuse = errors.Join(m.misuse, known("a kind of signal", kind, labs.SignalKinds()...))
	}
	m.judge = func(e evidence) (finding, error) {
		found := slices.DeleteFunc(signals.Open(signals.Merge(e.sessions)), func(s labs.Signal) bool { return slices.Contains(except, s.Kind) })
		if len(found) > 0 {
			return finding{but: fmt.Sprintf("it had %d", len(found)), details: signalLines(e, found)}, nil
		}
		return finding{holds: true, but: "it had none"}, unmeasured(e)
	}
	return m
}

// HaveSignal holds when some participant met a signal of that kind whose text,
// control or page contains part, which may be empty. An accepted one counts too.
func HaveSignal(kind labs.SignalKind, part string) types.GomegaMatcher {
	claim := "have a signal of the kind " + string(kind)
	if part != "" {
		claim += fmt.Sprintf(" that mentions %q", part)
	}
	m := &matcher{name: "HaveSignal", claim: claim, takes: takesParticipant, misuse: known("a kind of signal", kind, labs.SignalKinds()...)}
	m.judge = func(e evidence) (finding, error) {
		all := signals.Merge(e.sessions)
		found := slices.DeleteFunc(slices.Clone(all), func(s labs.Signal) bool { return !labs.SignalPattern{Kind: kind, Part: part}.Matches(s) })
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

func signalLines(e evidence, found []labs.Signal) []string {
	return explain.Signals(found, len(e.sessions), messageLines)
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
		case !p.SignalsMeasured:
			return fmt.Errorf("the signals of %s were not measured; that takes a session in this machine's browser that runs to its end", explain.Line(p.ID))
		case p.Coverage != nil && signals.Unexplored(*p.Coverage):
			return fmt.Errorf("the explorer %s met only a blank page or controls that it could not use: it %s", explain.Line(p.ID), signals.Covered(*p.Coverage))
		}
	}
	return nil
}
