package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/stats"
)

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove old runs",
		Long: `Remove old runs. Nothing else ever does.

Give --older-than, --keep or both; a run goes only if both allow it. A run that
is still running, cannot be read, or may have left a sandbox behind is spared.`,
	}
	var policy stats.Policy
	flags := cmd.Flags()
	olderThan := flags.String("older-than", "", "remove runs older than this `age`, such as 30d, or from before a UTC day such as 2026-12-01")
	keep := flags.Uint16("keep", 0, "keep this `number` of each lab's newest live runs, and as many replays and dry runs")
	flags.StringVar(&policy.Lab, "lab", "", "only the runs of the lab with this `id`")
	flags.BoolVar(&policy.DryRun, "dry-run", false, "say what would go, and remove nothing")
	cmd.RunE = func(*cobra.Command, []string) (err error) {
		if flags.Changed("keep") {
			policy.Keep = new(int(*keep))
		}
		if flags.Changed("older-than") {
			if policy.Before, err = pastTime(*olderThan); err != nil {
				return usageError("--older-than: %w", err)
			}
		} else if policy.Keep == nil {
			return usageError("say which runs are old, with --older-than or --keep")
		}
		return a.prune(policy)
	}
	return cmd
}

func (a *app) prune(policy stats.Policy) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	pruned, err := stats.Prune(p.Runs(), policy)
	if err != nil {
		return err
	}
	return a.conclude(pruned.OK, pruned, func(w io.Writer) {
		verb := "Removed"
		if policy.DryRun {
			verb = "Would remove"
		}
		fmt.Fprintf(w, "%s %s, leaving %d.\n", verb, words.Count(len(pruned.Removed), "run"), pruned.Remaining)
		printLines(w, explain.Indent(pruned.Removed))
		for _, s := range pruned.Spared {
			fmt.Fprintf(w, "Spared %s: %s\n", s.RunID, explain.Line(s.Reason))
		}
	})
}
