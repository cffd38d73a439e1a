package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/engine"
)

const noSandboxes = "Run %s made no sandbox.\n"

func (a *app) cleanupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cleanup",
		Short: "Show whether a run's sandboxes are known to be gone",
		Long: `Show from a run's receipts whether its sandboxes are known to be gone. Nothing is
contacted or ended. The exit status is 2 if the end of one was never confirmed;
humanish reclaim mends that.`,
		Args: arguments(),
	}
	id := runFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		dir, err := a.runDir(*id)
		if err != nil {
			return err
		}
		c, err := engine.Inspect(dir)
		if err != nil {
			return err
		}
		return a.conclude(c.OK, c, func(w io.Writer) {
			if len(c.Resources) == 0 {
				fmt.Fprintf(w, noSandboxes, c.RunID)
				return
			}
			rows := [][]string{{"SANDBOX", "KIND", "FOR", "STATE"}}
			for _, r := range c.Resources {
				rows = append(rows, []string{r.ID, r.Provider, r.LaneID, r.Message})
			}
			table(w, rows...)
			if left := c.Summary.Failed + c.Summary.Skipped; left > 0 {
				fmt.Fprintf(w, "\n%d of %d may remain. To end them: %s\n", left, c.Summary.Resources, a.command("reclaim", "--run", c.RunID))
			}
		})
	}
	return cmd
}

func (a *app) reclaimCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reclaim",
		Short: "End the sandboxes that a run left or kept",
		Long: `End each sandbox that a run has a receipt for, by its exact id, and only if the
sandbox bears that run's mark. No account is ever listed. Run it with the TMPDIR,
Docker daemon and E2B_API_KEY that the run had.`,
		Args: arguments(),
	}
	id := runFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := a.runDir(*id)
		if err != nil {
			return err
		}
		result, err := engine.Reclaim(cmd.Context(), dir)
		if err != nil {
			return err
		}
		return a.conclude(result.OK, result, func(w io.Writer) {
			if len(result.Outcomes) == 0 {
				fmt.Fprintf(w, noSandboxes, result.RunID)
				return
			}
			rows := [][]string{{"SANDBOX", "KIND", "FOR", "STATE"}}
			for _, o := range result.Outcomes {
				rows = append(rows, []string{o.ID, o.Provider, o.LaneID, o.State, o.Detail})
			}
			table(w, rows...)
		})
	}
	return cmd
}
