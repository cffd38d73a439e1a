package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// stopLimit is how long stop waits for a run to clean up.
const stopLimit = 3 * time.Minute

// A permit is a file that a run of this command keeps going by. Removing it
// stops the run, so no signal goes to a process id that may since be another's.
type permit string

func permitOf(p project.Project, runID string) permit {
	return permit(filepath.Join(p.Store, "running", runID))
}

func takePermit(p project.Project, runID string) (permit, error) {
	own := permitOf(p, runID)
	if err := p.Create(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(string(own)), 0o755); err != nil {
		return "", err
	}
	f, err := os.OpenFile(string(own), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("there already is a run %s", runID)
	} else if err != nil {
		return "", err
	}
	return own, f.Close()
}

func (p permit) withdrawn() bool {
	_, err := os.Lstat(string(p))
	return errors.Is(err, fs.ErrNotExist)
}

func (p permit) release() { _ = os.Remove(string(p)) } // stop may have been first

func (a *app) stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stop",
		Short: "End a run early, and keep its evidence",
		Long: `End a run that humanish run started, as Ctrl-C would, and wait until it has
cleaned up. Its evidence so far is kept. A run that has ended is left as it is.
Without --run it stops the newest run that is going.`,
	}
	id := runFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := a.project()
		if err != nil {
			return err
		}
		if going := runsGoing(p); len(going) > 0 && !cmd.Flags().Changed("run") {
			*id = going[0]
			for _, other := range going[1:] {
				a.warn("run " + other + " is going too; to end it: " + a.command("stop", "--run", other))
			}
		}
		return a.stop(cmd.Context(), p, *id)
	}
	return cmd
}

// runsGoing lists the runs that have not ended: those that stop can end first, and then the newest.
func runsGoing(p project.Project) []string {
	var own, others []string
	began := map[string]time.Time{}
	dirs, _ := bundle.List(p.Runs()) // Resolve reports what cannot be read
	for _, dir := range dirs {
		id, status := filepath.Base(dir), bundle.ReadStatus(dir)
		if status == nil || !status.Alive(dir) {
			continue
		}
		if began[id] = status.StartedAt; permitOf(p, id).withdrawn() {
			others = append(others, id)
		} else {
			own = append(own, id)
		}
	}
	slices.SortFunc(own, func(a, b string) int { return began[b].Compare(began[a]) })
	return append(own, others...)
}

func (a *app) stop(ctx context.Context, p project.Project, id string) error {
	dir, err := bundle.Resolve(p.Runs(), id)
	if err != nil {
		return err
	}
	b, err := bundle.Open(dir)
	if err != nil {
		return err
	}
	id, running := filepath.Base(dir), b.Phase == bundle.Running
	own := permitOf(p, id)
	if running && own.withdrawn() {
		return fmt.Errorf("run %s is already stopping, or belongs to a test; interrupt the test, which says it is process %d", id, b.Status.PID)
	}
	own.release()
	if b, err = awaitEnd(ctx, b); err != nil {
		return err
	}
	return a.print(map[string]any{"ok": true, "runId": id, "stopped": running, "state": b.Phase}, func(w io.Writer) {
		switch {
		case b.Phase == bundle.Interrupted:
			fmt.Fprintf(w, "Run %s was killed before it ended. To release what it left: %s\n", id, a.command("reclaim", "--run", id))
		case running:
			fmt.Fprintf(w, "Stopped run %s.\n", id)
		default:
			fmt.Fprintf(w, "Run %s had already ended.\n", id)
		}
	})
}

func awaitEnd(ctx context.Context, b *bundle.Bundle) (_ *bundle.Bundle, err error) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	for tick := time.Tick(100 * time.Millisecond); err == nil && b.Phase == bundle.Running; {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("run %s was asked to stop, and is still cleaning up", b.RunID)
		case <-tick:
			b, err = bundle.Open(b.Dir)
		}
	}
	return b, err
}
