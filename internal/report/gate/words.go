package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// Table returns a heading, then the cells of each row.
func (r Report) Table() [][]string {
	cells := [][]string{{"GATE", "LAB", "MODE", "GRADE", "REACHED GOAL", "RUN"}}
	for _, row := range r.Rows {
		state, reached := "FAIL", ""
		if row.OK {
			state = "ok"
		} else if !row.Counted {
			state = "not counted"
		}
		if row.Sessions > 0 && row.Mode != labs.ModeDryRun && row.Grade != labs.Blocked {
			reached = cmp.Or(row.explored, fmt.Sprintf("%d/%d", row.Reached, row.Sessions))
		}
		mode := string(row.Mode)
		if row.RerunOf != "" {
			mode += ", rerun"
		}
		line := []string{state, explain.Line(row.Lab), mode, string(row.Grade), reached, row.RunID}
		if row.Refused {
			line[len(line)-1] = "refused"
		}
		for i := range line {
			line[i] = cmp.Or(line[i], "-")
		}
		cells = append(cells, line)
	}
	return cells
}

// Failed reports whether the run counts, and falls short.
func (r Row) Failed() bool { return r.Counted && !r.OK }

// notes returns why a run failed, and what a reader of a counted one should know.
func (r Row) notes() (lines []string) {
	if r.Failed() {
		lines = slices.Clone(r.Reasons)
	}
	for _, warning := range r.Warnings {
		if r.Counted {
			lines = append(lines, "warning: "+warning)
		}
	}
	return lines
}

// title adds what asked for a run to its name.
func (r Row) title(name string) string {
	if name != "" && r.Spec != "" {
		name += " (" + r.Spec + ")"
	}
	return explain.Line(cmp.Or(name, r.Spec, "a lab"))
}

// Details says why each run that failed did so, and gives the runs' warnings.
func (r Report) Details() []string {
	var lines []string
	for _, row := range r.Rows {
		if notes := row.notes(); len(notes) > 0 {
			lines = append(lines, row.title(cmp.Or(row.RunID, row.Lab))+":")
			for _, note := range notes {
				lines = append(lines, "  "+explain.Line(note))
			}
			lines = append(lines, "")
		}
	}
	return lines
}

// Markdown returns the report for a CI job's summary page.
func (r Report) Markdown() string {
	var out strings.Builder
	word := "failed"
	if r.OK {
		word = "passed"
	}
	fmt.Fprintf(&out, "### humanish gate %s\n\n%s\n\n", word, review.Plain(r.Summary))
	for i, cells := range r.Table() {
		if i == 0 && len(r.Rows) > 0 {
			out.WriteString("| Gate | Lab | Mode | Grade | Reached goal | Run | Outcome | Cost |\n" + strings.Repeat("| --- ", 8) + "|\n")
		} else if i > 0 {
			row := r.Rows[i-1]
			cost := words.Spent(row.Cost, row.AnalysisCost)
			if row.Mode == labs.ModeDryRun || row.Refused {
				cost = "-"
			}
			for _, cell := range append(cells, row.Outcome, cost) {
				fmt.Fprintf(&out, "| %s ", review.Plain(explain.Line(cell)))
			}
			out.WriteString("|\n")
		}
	}
	for _, row := range r.Rows {
		if notes := row.notes(); len(notes) > 0 {
			fmt.Fprintf(&out, "\n#### %s\n\n", review.Plain(row.title(cmp.Or(row.Lab, row.RunID))))
			for _, reason := range notes {
				fmt.Fprintf(&out, "- %s\n", review.Plain(explain.Line(reason)))
			}
		}
	}
	return out.String() + "\n"
}
