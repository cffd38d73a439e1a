package humanishtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
)

// planOf previews the selected labs that did not run: all of them under
// --dry-run, and otherwise the paid ones that were not armed.
func planOf(declared []*declaration, report ginkgo.Report) string {
	proj, err := project.Find("")
	if err != nil {
		return ""
	}
	var parts []string
	var armedCeilings, allCeilings []budget.Ceiling
	for _, d := range declared {
		selected, spends := d.selection(report)
		paid := d.kind == labelLive && d.lab.Paid()
		if d.invalid != nil || !selected || !report.SuiteConfig.DryRun && (!paid || spends) {
			continue
		}
		plan := engine.Preview(d.lab, modeOf(d.kind), proj)
		text := plan.String()
		switch {
		case paid && spends:
			armedCeilings = append(armedCeilings, plan.Ceiling)
			text += "\n  This invocation arms it: without --dry-run it spends."
		case paid:
			text += "\n  Skipped, since it can cost money. To run it: " + liveCommand(d.lab)
		}
		if paid {
			allCeilings = append(allCeilings, plan.Ceiling)
		}
		parts = append(parts, text)
	}
	if len(allCeilings) > 0 {
		parts = append(parts, ceilings(armedCeilings, allCeilings, proj))
	}
	if n := undeclaredLive(declared, report); n > 0 && report.SuiteConfig.DryRun {
		parts = append(parts, fmt.Sprintf(
			"Not in this plan: %d specs labelled live outside DescribeLab. A lab that they pass to Run is known only when they run.", n))
	}
	return strings.Join(parts, "\n\n")
}

func ceilings(armed, all []budget.Ceiling, proj project.Project) string {
	lines := []string{"Suite ceiling: " + budget.Sum(all...).String()}
	switch len(armed) {
	case 0:
		lines = append(lines, "This invocation arms no lab. To arm them all: "+filteredCommand(labelLive))
	case len(all):
	default:
		lines = append(lines, "Armed by this invocation: "+budget.Sum(armed...).String())
	}
	standing, err := budget.OpenProject(proj.Store).Standing()
	if err != nil {
		return strings.Join(append(lines, "Project budget: "+err.Error()), "\n")
	}
	return strings.Join(append(lines, "Project budget: "+standing.String()), "\n")
}

// selection reports whether the invocation selects a spec of the lab, and arms
// one. A spec that the gate skipped carries that message; one that a filter
// left out has none.
func (d *declaration) selection(report ginkgo.Report) (selected, spends bool) {
	for _, spec := range report.SpecReports {
		leftOut := spec.State.Is(types.SpecStateSkipped|types.SpecStatePending) && spec.Failure.Message == ""
		if d.holds(spec) && !leftOut {
			selected = true
			spends = spends || armed(report.SuiteConfig.LabelFilter, append(spec.Labels(), report.SuiteLabels...))
		}
	}
	return selected, spends
}

func undeclaredLive(declared []*declaration, report ginkgo.Report) int {
	n := 0
	for _, spec := range report.SpecReports.WithState(types.SpecStatePassed) {
		inLab := slices.ContainsFunc(declared, func(d *declaration) bool { return d.holds(spec) })
		if !inLab && slices.ContainsFunc(spec.Labels(), isLive) {
			n++
		}
	}
	return n
}
