package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/suggest"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

type gateFlags struct {
	gate.Rule
	gate.Selection
	grade, source, summary string
}

func (a *app) gateCommand() *cobra.Command {
	var f gateFlags
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Pass or fail a project's runs, for CI",
		Long: `Verify the newest run of each test and lab file, and judge it. The exit status is
2 if a run falls short, is of another commit, a lab was refused, or there is
nothing to judge. Dry runs are listed but not counted. In CI, start from a fresh
HUMANISH_DIR; runs that several jobs copy into one are all judged.

By default every participant must reach its goal, and an explorer must meet no
signal that its lab does not accept. Any of --min-grade, --require-goal,
--require-source, --require-no-signals and --min-rate replaces that default. A
lab's baseline and invariants always hold, and an app that was not explored fails.

A Markdown summary is added to the file that GITHUB_STEP_SUMMARY names.`,
		Example: `  humanish gate
  humanish gate --min-rate 80% --confidence 95% --per-persona`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("min-rate") || f.Rate.Confidence != 0 || f.Rate.PerPersona {
				if err := f.Rate.Validate(); err != nil {
					return usageError("--min-rate: %w", err)
				}
			}
			if !slices.ContainsFunc([]string{"min-grade", "require-goal", "require-source", "require-no-signals", "min-rate"}, cmd.Flags().Changed) {
				standard := gate.Standard()
				f.Goal, f.Defects = standard.Goal, standard.Defects
			}
			return a.gate(f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.grade, "min-grade", string(gate.Standard().Grade), "the lowest `grade` that passes: local_only or share_ready")
	flags.BoolVar(&f.Goal, "require-goal", false, "require every participant to complete, with every hidden criterion met")
	flags.StringVar(&f.source, "require-source", "", "require every participant to complete by this `source`: condition_matched or participant_report")
	flags.BoolVar(&f.NoSignals, "require-no-signals", false, "require that no browser session met a signal which its lab does not accept")
	flags.BoolVar(&f.Complete, "require-complete", false, "require that every explorer ran out of things to try, and not out of its budget")
	flags.Var((*share)(&f.Rate.Floor), "min-rate", "require this `share` of a run's sessions to reach the goal, as 0.8 or 80%")
	flags.Var((*share)(&f.Rate.Confidence), "confidence", "judge the rate's Wilson lower bound at this `level`, such as 95%")
	flags.BoolVar(&f.Rate.PerPersona, "per-persona", false, "require the rate of each persona too")
	flags.BoolVar(&f.AllowDryRun, "allow-dry-run", false, "count dry runs, by their grade alone")
	flags.BoolVar(&f.AllowOtherCommit, "allow-other-commit", false, "only warn of a run of another commit than the checkout's")
	flags.BoolVar(&f.All, "all", false, "judge every run, also those that a later one replaced")
	flags.StringVar(&f.Run, "run", "", "judge only the run with this `id`, or latest")
	flags.StringSliceVar(&f.Labs, "lab", nil, "judge only the labs with these `ids`, each of which must have a run")
	flags.StringVar(&f.summary, "summary", "", "add the Markdown summary to this `file` instead")
	return cmd
}

// share is a flag's value from 0 to 1, which may be written as a percentage.
type share float64

func (s *share) String() string { return strconv.FormatFloat(float64(*s), 'g', -1, 64) }
func (s *share) Type() string   { return "share" }

func (s *share) Set(text string) error {
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		text = strings.TrimSpace(digits) + "e-2"
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value > 0 && value <= 1) {
		return errors.New("write a share above 0 and up to 1, as 0.8 or 80%")
	}
	*s = share(value)
	return nil
}

// choice returns the word that a flag was given, with "-" taken for "_".
func choice(flag, value string, words ...string) (string, error) {
	for _, word := range words {
		if word == strings.ReplaceAll(value, "-", "_") {
			return word, nil
		}
	}
	if value == "" {
		return "", usageError("%s is missing; %s", flag, suggest.Advice(value, words))
	}
	return "", usageError("%s cannot be %q; %s", flag, value, suggest.Advice(value, words))
}

func (f *gateFlags) check() (err error) {
	if f.Run != "" && (f.All || len(f.Labs) > 0) {
		return usageError("--run cannot be used with --all or --lab")
	}
	if f.source != "" {
		if f.source, err = choice("--require-source", f.source, string(labs.ConditionMatched), string(labs.ParticipantReported)); err != nil {
			return err
		}
	}
	f.grade, err = choice("--min-grade", f.grade, string(labs.LocalOnly), string(labs.ShareReady))
	f.Grade, f.Source = labs.Grade(f.grade), labs.CompletionSource(f.source)
	return err
}

func (a *app) gate(f gateFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	f.Commit = bundle.Head(p.Root)
	report, err := gate.Judge(p.Runs(), f.Selection, f.Rule)
	if err != nil {
		return err
	}
	verdict := a.conclude(report.OK, report, func(w io.Writer) {
		if len(report.Rows) > 0 {
			table(w, report.Table()...)
			fmt.Fprintln(w)
		}
		printLines(w, report.Details())
		fmt.Fprintf(w, "%s  %s\n", passOrFail(report.OK), report.Summary)
	})
	return cmp.Or(appendSummary(cmp.Or(f.summary, os.Getenv("GITHUB_STEP_SUMMARY")), report.Markdown()), verdict)
}

func appendSummary(path, markdown string) error {
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_, err = f.WriteString(markdown)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the summary: %w", err)
	}
	return nil
}
