package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
cleaned up. Its evidence so far is kept. A run that has ended is left as it is.`,
	}
	id := runFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.stop(cmd.Context(), *id) }
	return cmd
}

func (a *app) stop(ctx context.Context, id string) error {
	p, err := a.project()
	if err != nil {
		return err
	}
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
