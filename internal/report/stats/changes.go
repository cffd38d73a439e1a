package stats

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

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
			c.Run.Lab, change(c.Baseline.Share(), c.Run.Share()),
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
func (p Projects) Markdown(findings Findings) string {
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
	if len(findings.Breaches()) > 0 {
		out.WriteString("### humanish: worse than the baseline\n")
	} else {
		out.WriteString("### humanish: compared with the baseline\n")
	}
	for _, section := range findings.Sections() {
		list(section.Title, section.Lines)
	}
	out.WriteString("\n")
	for i, row := range p.Table() {
		for _, cell := range row {
			fmt.Fprintf(&out, "| %s ", text(cell))
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	return out.String() + "\n"
}
