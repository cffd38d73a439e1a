package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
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
		Long: `Set a run beside a baseline: outcomes, turns, task funnel and cost.

Each is a run's id, latest, or the path of a bundle's directory. RUN defaults to
latest, and BASELINE to the run of the same lab and mode before it. Both must
verify. Two runs are no controlled experiment.`,
		Args: atMost(2),
	}
	run := runFlag(cmd)
	baseline := cmd.Flags().String("baseline", "", "the baseline's `id` or directory")
	strict := cmd.Flags().Bool("fail-on-regression", false, "exit with status 2 if a participant or a task is completed less often")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && *baseline != "" || len(args) > 1 && cmd.Flags().Changed("run") {
			return usageError("name each run once, by an argument or by a flag")
		}
		args = append(args, "", "")
		c, err := a.compare(cmp.Or(args[0], *baseline), cmp.Or(args[1], *run))
		if err != nil {
			return err
		}
		a.warn(c.Warnings...)
		ok := !*strict || len(c.Regressions) == 0
		return a.conclude(ok, struct {
			OK bool `json:"ok"`
			stats.Comparison
		}{ok, c}, func(w io.Writer) { printComparison(w, c) })
	}
	return cmd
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
	add("duration", func(s stats.Side) string { return milliseconds(s.DurationMs) })
	add("cost", func(s stats.Side) string { return words.Cost(s.Cost) })
	for _, p := range c.Participants {
		rows = append(rows, []string{"participant " + p.ID, sessionsInWords(p.Baseline), sessionsInWords(p.Run)})
	}
	for _, task := range c.Tasks {
		rows = append(rows, []string{"task " + task.ID, task.Baseline.String(), task.Run.String()})
	}
	table(w, rows...)
	if len(c.Regressions) > 0 {
		fmt.Fprintln(w, "\nWorse than the baseline:")
	}
	for _, regression := range c.Regressions {
		fmt.Fprintln(w, " ", explain.Line(regression))
	}
}

func sessionsInWords(s stats.Sessions) string {
	if s.MedianTurns == nil {
		return s.Reached.String()
	}
	return fmt.Sprintf("%s, median turns %g", s.Reached, *s.MedianTurns)
}
