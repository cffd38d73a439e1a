package matchers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// HaveFinding holds when the run's analysis has a finding with one of impacts,
// or with any impact if none is given. It is mostly used with NotTo. A run whose
// analysis is off, was skipped or failed is an error, and so is a replay.
func HaveFinding(impacts ...labs.Impact) types.GomegaMatcher {
	m := &matcher{name: "HaveFinding", claim: "have a finding"}
	joiner := " with the impact "
	for _, impact := range impacts {
		m.claim, joiner = m.claim+joiner+string(impact), " or "
		m.misuse = cmp.Or(m.misuse, known("an impact", impact,
			labs.ImpactBlockedTask, labs.ImpactFriction, labs.ImpactRecovery, labs.ImpactUncertain))
	}
	m.judge = func(e evidence) (finding, error) {
		a := e.run.Analysis
		switch {
		case a == nil && e.run.Mode == labs.ModeReplay:
			return finding{}, errors.New(`a replay is never analysed; label this spec "live"`)
		case a == nil:
			return finding{}, errors.New("the run was not analysed; a free lab is analysed only if Lab.Analysis asks for it")
		case a.Unavailable != "":
			return finding{}, errors.New("the analysis gave no findings: " + explain.Line(a.Unavailable))
		}
		shown := slices.DeleteFunc(slices.Clone(a.Findings), func(f labs.Finding) bool {
			return len(impacts) > 0 && !slices.Contains(impacts, f.Impact)
		})
		f := finding{holds: len(shown) > 0, but: fmt.Sprintf("the analysis has %d", len(shown))}
		if !f.holds {
			shown, f.but = a.Findings, "the analysis has none"
			if len(shown) > 0 {
				f.but = "the analysis has only others"
			}
		}
		if a.Partial {
			f.but += " (it is partial)"
		}
		for _, x := range shown {
			f.details = append(f.details, explain.Line(fmt.Sprintf("%s %s: %s (%s)", x.ID, x.Impact, x.Title, strings.Join(x.Affected, ", "))))
		}
		return f, nil
	}
	return m
}
