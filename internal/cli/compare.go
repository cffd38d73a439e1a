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

type compareFlags struct {
	stats.Limits
	allowOtherCommit bool
	summary          string
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [BASELINE [RUN]]",
		Short: "Set a run beside an earlier one",
		Long: `Set a run beside a baseline: outcomes, effort, signals, task funnel and cost.

Each is a run's id, latest, or the path of a bundle's directory. RUN defaults to
latest, and BASELINE to the run of the same lab and mode before it. Both must
verify. Two runs are no controlled experiment.

If BASELINE is the directory of another project, the newest run of each lab is
set beside that of the same lab there. A run that is left over from another
commit is refused.

A signal is new only if the baseline tried that view and control without it, or
was complete.

A Markdown summary is added to the file that GITHUB_STEP_SUMMARY names.`,
		Example: `  humanish compare --max-effort-growth 25%
  humanish compare ../base --fail-on-regression --fail-on-new-signals --summary pr.md`,
		Args: atMost(2),
	}
	run := runFlag(cmd)
	baseline := cmd.Flags().String("baseline", "", "the baseline's `id` or directory")
	var f compareFlags
	limits := &f.Limits
	cmd.Flags().BoolVar(&limits.Regressions, "fail-on-regression", false, "exit with status 2 if a participant or a task is completed less often")
	cmd.Flags().BoolVar(&limits.NewSignals, "fail-on-new-signals", false, "exit with status 2 if there is a signal that the baseline lacks")
	cmd.Flags().Func("max-effort-growth", "exit with status 2 if a count of effort grows by more than this `share`, such as 25%", func(text string) (err error) {
		limits.Growth, err = parseGrowth(text)
		return err
	})
	cmd.Flags().BoolVar(&f.allowOtherCommit, "allow-other-commit", false, "only warn of a project's run that is of another commit")
	cmd.Flags().StringVar(&f.summary, "summary", "", "add the Markdown summary to this `file` instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && *baseline != "" || len(args) > 1 && cmd.Flags().Changed("run") {
			return usageError("name each run once, by an argument or by a flag")
		}
		args = append(args, "", "")
		against := cmp.Or(args[0], *baseline)
		f.summary = cmp.Or(f.summary, os.Getenv("GITHUB_STEP_SUMMARY"))
		if _, notARun := a.runDir(against); against != "" && notARun != nil && stats.RunsIn(against) != "" {
			if cmd.Flags().Changed("run") {
				return usageError("a baseline project is compared with a whole project, so --run cannot be used")
			}
			return a.compareProjects(against, args[1], f)
		}
		c, err := a.compare(against, cmp.Or(args[1], *run))
		if err != nil {
			return err
		}
		a.warn(c.Warnings...)
		findings := c.Findings(f.Limits)
		breaches := findings.Breaches()
		verdict := a.conclude(len(breaches) == 0, struct {
			comparisonVerdict
			stats.Comparison
		}{comparisonVerdict{len(breaches) == 0, breaches}, c}, func(w io.Writer) {
			printFindings(w, findings)
			printComparison(w, c)
		})
		return cmp.Or(appendSummary(f.summary, stats.Projects{Labs: []stats.Comparison{c}}.Markdown(findings)), verdict)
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
func (a *app) compareProjects(baselineDir, dir string, f compareFlags) error {
	own, err := a.project()
	if err != nil {
		return err
	}
	project := stats.Project{Runs: own.Runs(), Commit: bundle.Head(own.Root)}
	if dir != "" && stats.RunsIn(dir) == "" {
		return usageError("the baseline is a project, and %s is none", dir)
	} else if dir != "" {
		project = projectIn(dir)
	}
	p, err := stats.CompareProjects(projectIn(baselineDir), project)
	if err != nil {
		return err
	}
	if len(p.Leftovers) > 0 && !f.allowOtherCommit {
		return fmt.Errorf("%s; run it again, or pass --allow-other-commit", strings.Join(p.Leftovers, "; "))
	}
	a.warn(p.Leftovers...)
	for _, c := range p.Labs {
		a.warn(c.Warnings...)
	}
	findings := p.Findings(f.Limits)
	breaches := findings.Breaches()
	verdict := a.conclude(len(breaches) == 0, struct {
		comparisonVerdict
		stats.Projects
	}{comparisonVerdict{len(breaches) == 0, breaches}, p}, func(w io.Writer) {
		printFindings(w, findings)
		table(w, p.Table()...)
	})
	return cmp.Or(appendSummary(f.summary, p.Markdown(findings)), verdict)
}

// projectIn asks git only of a checkout's own root: runs may have been copied into another's tree.
func projectIn(dir string) stats.Project {
	dir, _ = filepath.Abs(dir)
	p := stats.Project{Runs: stats.RunsIn(dir)}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		p.Commit = bundle.Head(dir)
	}
	return p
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
	add("goal and criteria", func(s stats.Side) string { return cmp.Or(s.Exploration, sessionsInWords(s.Sessions)) })
	add("effort", func(s stats.Side) string {
		if s.Effort == nil {
			return "-"
		}
		return s.Effort.String()
	})
	add("duration", func(s stats.Side) string { return milliseconds(s.DurationMs) })
	add("cost", func(s stats.Side) string { return words.Spent(s.Cost, s.AnalysisCost) })
	for _, p := range c.Participants {
		rows = append(rows, []string{"participant " + p.ID, sessionsInWords(p.Baseline), sessionsInWords(p.Run)})
	}
	for _, task := range c.Tasks {
		rows = append(rows, []string{"task " + task.ID, task.Baseline.String(), task.Run.String()})
	}
	table(w, rows...)
}

func printFindings(w io.Writer, findings stats.Findings) {
	for _, section := range findings.Sections() {
		if section.Fails {
			section.Title = "FAIL  " + strings.ToLower(section.Title)
		}
		fmt.Fprintln(w, section.Title+":")
		for _, line := range section.Lines {
			fmt.Fprintln(w, " ", explain.Line(line))
		}
		fmt.Fprintln(w)
	}
}

func sessionsInWords(s stats.Sessions) string {
	if s.MedianTurns == nil {
		return s.Reached.String()
	}
	return fmt.Sprintf("%s, median turns %g", s.Reached, *s.MedianTurns)
}
