package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/stats"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [BASELINE [RUN]]",
		Short: "Set a run beside an earlier one",
		Long: `Set a run beside a baseline: outcomes, effort, signals, task funnel and cost.

Each is a run's id, latest, or the path of a bundle's directory. RUN defaults to
latest, and BASELINE to the run of the same lab and mode before it. Both must
verify. Two runs are no controlled experiment.

If BASELINE is the directory of another project, the newest run of each lab is
set beside that of the same lab there.

A Markdown summary is added to the file that GITHUB_STEP_SUMMARY names.`,
		Example: `  humanish compare --max-effort-growth 25%
  humanish compare ../base --fail-on-regression --fail-on-new-signals --summary pr.md`,
		Args: atMost(2),
	}
	run := runFlag(cmd)
	baseline := cmd.Flags().String("baseline", "", "the baseline's `id` or directory")
	var limits stats.Limits
	cmd.Flags().BoolVar(&limits.Regressions, "fail-on-regression", false, "exit with status 2 if a participant or a task is completed less often")
	cmd.Flags().BoolVar(&limits.NewSignals, "fail-on-new-signals", false, "exit with status 2 if there is a signal that the baseline lacks")
	cmd.Flags().Func("max-effort-growth", "exit with status 2 if a count of effort grows by more than this `share`, such as 25%", func(text string) (err error) {
		limits.Growth, err = parseGrowth(text)
		return err
	})
	summary := cmd.Flags().String("summary", "", "add the Markdown summary to this `file` instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && *baseline != "" || len(args) > 1 && cmd.Flags().Changed("run") {
			return usageError("name each run once, by an argument or by a flag")
		}
		args = append(args, "", "")
		against, file := cmp.Or(args[0], *baseline), cmp.Or(*summary, os.Getenv("GITHUB_STEP_SUMMARY"))
		if _, notARun := a.runDir(against); against != "" && notARun != nil && stats.RunsIn(against) != "" {
			if cmd.Flags().Changed("run") {
				return usageError("a baseline project is compared with a whole project, so --run cannot be used")
			}
			return a.compareProjects(stats.RunsIn(against), args[1], limits, file)
		}
		c, err := a.compare(against, cmp.Or(args[1], *run))
		if err != nil {
			return err
		}
		a.warn(c.Warnings...)
		breaches := c.Breaches(limits)
		verdict := a.conclude(len(breaches) == 0, struct {
			comparisonVerdict
			stats.Comparison
		}{comparisonVerdict{len(breaches) == 0, breaches}, c}, func(w io.Writer) {
			printComparison(w, c)
			printList(w, "FAIL  past the limits:", breaches)
		})
		return cmp.Or(appendSummary(file, stats.Projects{Labs: []stats.Comparison{c}}.Markdown(breaches)), verdict)
	}
	return cmd
}

type comparisonVerdict struct {
	OK       bool     `json:"ok"`
	Breaches []string `json:"breaches"`
}

// parseGrowth refuses a bare number above 1, which may be meant as a percentage.
func parseGrowth(text string) (*float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil || !(share >= 0 && share <= 1e6) || !percent && share > 1 {
		return nil, errors.New("write a percentage, such as 25%")
	}
	if percent {
		share /= 100
	}
	return &share, nil
}

// compareProjects compares the project in dir, by default the command's own.
func (a *app) compareProjects(baselineRuns, dir string, limits stats.Limits, summary string) error {
	own, err := a.project()
	if err != nil {
		return err
	}
	runs := own.Runs()
	if dir != "" {
		if runs = stats.RunsIn(dir); runs == "" {
			return usageError("the baseline is a project, and %s is none", dir)
		}
	}
	if baselineRuns, err = filepath.Abs(baselineRuns); err != nil {
		return err
	}
	p, err := stats.CompareProjects(baselineRuns, runs)
	if err != nil {
		return err
	}
	for _, c := range p.Labs {
		a.warn(c.Warnings...)
	}
	breaches := p.Breaches(limits)
	verdict := a.conclude(len(breaches) == 0, struct {
		comparisonVerdict
		stats.Projects
	}{comparisonVerdict{len(breaches) == 0, breaches}, p}, func(w io.Writer) {
		table(w, p.Table()...)
		for _, c := range p.Labs {
			printList(w, "Changes in "+c.Run.Lab+":", append(c.Changes(), c.Gone()...))
		}
		printList(w, "FAIL  past the limits:", breaches)
	})
	return cmp.Or(appendSummary(summary, p.Markdown(breaches)), verdict)
}

func (a *app) compare(baselineName, runName string) (none stats.Comparison, err error) {
	run, err := a.soundRun(runName)
	if err != nil {
		return none, err
	}
	if baselineName == "" {
		if baselineName, err = stats.Previous(filepath.Dir(run.Bundle.Dir), run.Bundle); err != nil {
			return none, err
		}
	}
	baseline, err := a.soundRun(baselineName)
	if err != nil {
		return none, err
	}
	return stats.Compare(review.Result(baseline.Bundle, baseline.Grade()), review.Result(run.Bundle, run.Grade()))
}

// soundRun returns the report of a run that verifies, by its id or its directory.
func (a *app) soundRun(name string) (*verify.Report, error) {
	dir, err := a.runDir(name)
	if err != nil {
		if _, absent := bundle.ReadFile(name, bundle.RunFile); absent != nil && !strings.ContainsAny(name, `/\`) {
			return nil, err
		}
		dir = name
	}
	report := verify.Run(dir)
	return report, report.Err()
}

func printComparison(w io.Writer, c stats.Comparison) {
	rows := [][]string{{"", "BASELINE", "RUN"}}
	add := func(name string, cell func(stats.Side) string) {
		rows = append(rows, []string{name, cell(c.Baseline), cell(c.Run)})
	}
	add("run", func(s stats.Side) string { return s.RunID })
	add("mode", func(s stats.Side) string { return string(s.Mode) })
	add("verdict", func(s stats.Side) string { return string(s.Verdict) })
	add("outcomes", func(s stats.Side) string { return s.Summary })
	add("goal and criteria", func(s stats.Side) string { return sessionsInWords(s.Sessions) })
	add("effort", func(s stats.Side) string {
		if s.Effort == nil {
			return "-"
		}
		return s.Effort.String()
	})
	add("duration", func(s stats.Side) string { return milliseconds(s.DurationMs) })
	add("cost", func(s stats.Side) string { return words.Cost(s.Cost) })
	for _, p := range c.Participants {
		rows = append(rows, []string{"participant " + p.ID, sessionsInWords(p.Baseline), sessionsInWords(p.Run)})
	}
	for _, task := range c.Tasks {
		rows = append(rows, []string{"task " + task.ID, task.Baseline.String(), task.Run.String()})
	}
	table(w, rows...)
	printList(w, "Worse than the baseline:", c.Changes())
	printList(w, "Better:", c.Gone())
}

func printList(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(w, "\n"+explain.Line(title))
	}
	for _, line := range lines {
		fmt.Fprintln(w, " ", explain.Line(line))
	}
}

func sessionsInWords(s stats.Sessions) string {
	if s.MedianTurns == nil {
		return s.Reached.String()
	}
	return fmt.Sprintf("%s, median turns %g", s.Reached, *s.MedianTurns)
}
