package stats

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// Changes words what differs between the runs, a line each.
func (c Comparison) Changes() []string {
	lines := slices.Clone(c.Regressions)
	for _, g := range c.Growth {
		lines = append(lines, g.String())
	}
	for _, s := range c.NewSignals {
		lines = append(lines, "new signal: "+s.String())
	}
	return lines
}

// Gone words the signals that only the baseline had.
func (c Comparison) Gone() (lines []string) {
	for _, s := range c.GoneSignals {
		lines = append(lines, "signal gone: "+s.String())
	}
	return lines
}

// Table returns a heading, then a row for each lab.
func (p Projects) Table() [][]string {
	change := func(was, now string) string {
		if was == now {
			return now
		}
		return was + " → " + now
	}
	count := func(s Side, of func(labs.Effort) int) string {
		if s.Effort == nil {
			return "-"
		}
		return strconv.Itoa(of(*s.Effort))
	}
	actions, keys := func(e labs.Effort) int { return e.Actions }, func(e labs.Effort) int { return e.Keys }
	rows := [][]string{{"Lab", "Reached goal", "Actions", "Keys", "Signals"}}
	for _, c := range p.Labs {
		found := fmt.Sprintf("%d new, %d gone", len(c.NewSignals), len(c.GoneSignals))
		if c.unmeasured {
			found = "not compared"
		}
		rows = append(rows, []string{
			c.Run.Lab, change(c.Baseline.Reached.String(), c.Run.Reached.String()),
			change(count(c.Baseline, actions), count(c.Run, actions)), change(count(c.Baseline, keys), count(c.Run, keys)), found,
		})
	}
	for _, lab := range p.Added {
		rows = append(rows, []string{lab, "not in the baseline", "-", "-", "-"})
	}
	for _, lab := range p.Missing {
		rows = append(rows, []string{lab, "only in the baseline", "-", "-", "-"})
	}
	return rows
}

// Markdown returns the comparison for a pull request or a CI job's summary page.
func (p Projects) Markdown(breaches []string) string {
	const mostLines = 30
	var out strings.Builder
	text := func(s string) string { // an @ would mention someone
		return strings.ReplaceAll(review.Plain(explain.Line(s)), "@", "@\u2060")
	}
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n#### %s\n\n", text(title))
		}
		for _, line := range explain.Shorten(lines, mostLines) {
			fmt.Fprintf(&out, "- %s\n", text(line))
		}
	}
	if len(breaches) > 0 {
		out.WriteString("### humanish: worse than the baseline\n\n")
	} else {
		out.WriteString("### humanish: compared with the baseline\n\n")
	}
	for i, row := range p.Table() {
		for _, cell := range row {
			fmt.Fprintf(&out, "| %s ", text(cell))
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	list("Past the limits", breaches)
	for _, c := range p.Labs {
		list("Changes in "+c.Run.Lab, append(c.Changes(), c.Gone()...))
	}
	return out.String() + "\n"
}
