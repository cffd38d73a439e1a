package humanishtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// The names of our report entries.
const (
	runEntry     = "humanish run"
	summaryEntry = "humanish summary"
	planEntry    = "humanish plan"
)

// entry is the value of a run's report entry, as JSON reports show it.
type entry struct {
	// Outcome is a words.Goal. Verdict is humanish's, and ignores hidden criteria.
	Outcome  string       `json:"outcome"`
	Lab      string       `json:"lab"`
	RunID    string       `json:"runId,omitempty"`
	Mode     labs.Mode    `json:"mode"`
	Verdict  labs.Verdict `json:"verdict,omitempty"`
	Grade    labs.Grade   `json:"grade,omitempty"`
	Summary  string       `json:"summary,omitempty"`
	Reached  int          `json:"reachedGoal"`
	Sessions int          `json:"sessions"`
	Cost     labs.Cost    `json:"cost"`
	Analysis *labs.Cost   `json:"analysisCost,omitempty"`
	Dir      string       `json:"dir,omitempty"`
	Observer string       `json:"observer,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
	Fault    bool         `json:"fault,omitempty"`
	// Signals are those that the lab does not accept.
	Signals []labs.Signal `json:"signals,omitempty"`
	// Explored says how far explorers got, in a run that had no other goal.
	Explored string `json:"explored,omitempty"`
	// Annotations are for GitHub Actions.
	Annotations []string `json:"annotations,omitempty"`
	// Unfinished counts the explorers that a limit stopped with more to try.
	Unfinished int `json:"unfinished,omitempty"`
}

func entryOf(r *labs.Result, fault error) entry {
	e := entry{
		Lab: r.LabID, RunID: r.RunID, Mode: r.Mode, Verdict: r.Verdict, Grade: r.Grade, Summary: r.Summary,
		Sessions: len(r.Participants), Cost: r.Cost, Dir: r.Dir, Observer: r.Observer, Warnings: r.Warnings,
		Fault: fault != nil, Signals: signals.Open(r.Signals), Explored: explored(r), Unfinished: len(words.Unfinished(r)),
	}
	if r.Analysis != nil {
		e.Analysis = &r.Analysis.Cost
	}
	for _, p := range r.Participants {
		if p.ReachedGoal() {
			e.Reached++
		}
	}
	if words.AllFree(r.Participants) {
		e.Warnings = slices.Clone(e.Warnings)
		for i, warning := range e.Warnings {
			e.Warnings[i] = words.Numbered(warning)
		}
	}
	if proj, err := project.Find(""); err == nil {
		e.Annotations = explain.Annotations(e.Signals, proj.Root)
	}
	var blamed string
	if e.Fault {
		blamed = cmp.Or(words.FaultOf(r.Fault), words.OutcomeHarnessFault)
	}
	e.Outcome = words.Goal(r.Mode, blamed, e.Reached == e.Sessions && r.Verdict == labs.VerdictPass)
	return e
}

// explored is "" unless everyone is an explorer that had no criterion, and ended by itself or could not explore.
func explored(r *labs.Result) string {
	var covered []string
	for _, p := range r.Participants {
		if p.Coverage == nil || p.StopWhen != nil || len(p.Tasks) > 0 || !p.ReachedGoal() && p.Coverage.Failure == "" {
			return ""
		}
		covered = append(covered, signals.Covered(*p.Coverage))
	}
	return explain.Line(strings.Join(slices.Compact(covered), "; "))
}

func (e entry) String() string {
	if e.RunID == "" {
		return "lab " + e.Lab + " did not start"
	}
	summary := cmp.Or(e.Explored, strings.TrimPrefix(e.Summary, string(e.Mode)+": "))
	lines := []string{fmt.Sprintf("lab %s (%s): %s", e.Lab, e.Mode, summary), "evidence " + string(e.Grade), e.Observer}
	if cost := spent(e); cost != "" {
		lines[1] += ", estimated cost " + cost
	}
	lines = append(lines, e.signalLines("signal: ")...)
	for _, warning := range e.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return strings.Join(lines, "\n")
}

func (e entry) signalLines(prefix string) (lines []string) {
	const most = 12
	others, _ := signals.Group(e.Signals)
	for i, line := range signals.Lines(e.Signals) {
		if lines = append(lines, explain.Line(prefix+line)); i < len(others) {
			lines[i] += explain.Likeliest(others[i])
		}
	}
	return explain.Shorten(lines, most)
}

func (e entry) outcome() string {
	switch {
	case e.RunID == "":
		return "did not start"
	case e.Fault && e.Explored != "":
		return e.Explored + ", " + words.Of(e.Outcome)
	case e.Fault:
		return fmt.Sprintf("%d/%d reached the goal, %s", e.Reached, e.Sessions, words.Of(e.Outcome))
	case e.Mode == labs.ModeDryRun:
		return fmt.Sprintf("%d planned", e.Sessions)
	case e.Explored != "":
		return e.Explored
	case e.Unfinished > 0:
		return e.Summary
	}
	return fmt.Sprintf("%d/%d reached the goal", e.Reached, e.Sessions)
}

// Under ginkgo -p this runs once, with the entries of every process.
var _ = ginkgo.ReportAfterSuite("humanish", func(ctx ginkgo.SpecContext, report ginkgo.Report) {
	declared := takeDeclarations()
	if len(declared) > 0 {
		keepOutOfTestCache(ginkgo.GinkgoT()) // a lab's file is read before go test watches
	}
	if plan := planOf(declared, report); plan != "" {
		ginkgo.AddReportEntry(planEntry, plan)
	}
	if summary := summaryOf(entriesOf(report)); summary != "" {
		ginkgo.AddReportEntry(summaryEntry, summary)
	}
	if err := errors.Join(engine.Shutdown(context.WithoutCancel(ctx)), unreported(declared, report)); err != nil {
		ginkgo.Fail(err.Error())
	}
})

// entriesOf includes the attempts that a retry replaced: they were paid for too.
func entriesOf(report ginkgo.Report) []entry {
	var entries []entry
	for _, spec := range report.SpecReports {
		for _, raw := range spec.ReportEntries {
			if raw.Name != runEntry {
				continue
			}
			// From another process the value arrives as a map.
			var e entry
			if data, err := json.Marshal(raw.GetRawValue()); err == nil && json.Unmarshal(data, &e) == nil {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func summaryOf(entries []entry) string {
	if len(entries) == 0 {
		return ""
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.Lab, b.Lab) })
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	var notes []string
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.Lab, e.Mode, e.outcome(), e.Grade, e.Observer)
		for _, line := range e.signalLines("signal: lab " + e.Lab + ": ") {
			notes = append(notes, line+"\n")
		}
		for _, line := range e.Annotations {
			notes = append(notes, line+"\n")
		}
		for _, warning := range e.Warnings {
			notes = append(notes, fmt.Sprintf("warning: lab %s: %s\n", e.Lab, warning))
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	if cost := spent(entries...); cost != "" {
		notes = append(notes, "Estimated spend: "+cost)
	}
	return strings.TrimSuffix(out.String()+strings.Join(slices.Compact(notes), ""), "\n")
}

// spent says what runs cost, with their analyses, or is "" if that is nothing.
func spent(entries ...entry) string {
	var runs, analyses []labs.Cost
	for _, e := range entries {
		if e.RunID != "" && e.Mode != labs.ModeDryRun {
			runs = append(runs, e.Cost)
		}
		if e.Analysis != nil {
			analyses = append(analyses, *e.Analysis)
		}
	}
	total := budget.Total(slices.Concat(runs, analyses)...)
	if words.IsNothing(total) {
		return ""
	}
	text := words.Cost(total)
	if part := budget.Total(analyses...); part.Estimate.Micros() > 0 {
		text += ", of which " + part.Estimate.String() + " for analysis"
	}
	return text
}

// unreported returns what is wrong with labs that no spec has failed for: an
// invalid lab that was not selected or only previewed, and a body with no spec.
func unreported(declared []*declaration, report ginkgo.Report) error {
	specs := report.SpecReports.WithLeafNodeType(types.NodeTypeIt)
	var errs []error
	for _, d := range declared {
		failed := slices.ContainsFunc(specs, func(s types.SpecReport) bool { return d.holds(s) && s.Failed() })
		err := d.invalid
		if err == nil && len(specs) == report.PreRunStats.TotalSpecs && !slices.ContainsFunc(specs, d.holds) {
			err = fmt.Errorf("the body of lab %s declares no spec, so the lab never ran; add an It, or pass nil", d.lab.ID)
		}
		if err != nil && !failed && !slices.ContainsFunc(errs, func(e error) bool { return e.Error() == err.Error() }) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
