package labs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/vars"
)

// World is one running copy of the subject. An [App], a Go criterion, a
// checkpoint and an executor all get the same World, so a criterion can ask the
// very database that its participant wrote to.
type World struct {
	// URL is where participants find the subject, with no trailing slash.
	URL string
	// Vars are the world's variables, which {{NAME}} stands for in typed text
	// and in commands. A recording holds their names instead of their values.
	// The harness sets URL, and UNIQUE, a word that differs in every world.
	// Add to them only while the world is being set up.
	Vars map[string]string
	// Value is the user's own, for whatever set-up wants criteria to see.
	Value any
	// Client reaches URL wherever the subject runs. The default client cannot
	// reach into a sandbox.
	Client *http.Client
	// Logger is for an [App] to log to. What it logs while it serves a request
	// that fails is shown, redacted, beside the signal or the failed step.
	Logger *slog.Logger
	// Exec runs a shell line where the subject runs and returns its output.
	Exec func(ctx context.Context, command string) (string, error)
	// Messages returns what the lab's Mail has captured in this world so far.
	Messages func() []Message

	mu       sync.Mutex
	cleanups []func(context.Context) error
}

// Cleanup registers f to run when the world ends, whether or not its set-up
// succeeded. Cleanups run last first, with a fresh, bounded context. An error
// from one fails the run.
func (w *World) Cleanup(f func(context.Context) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cleanups = append(w.cleanups, f)
}

// Close runs the cleanups that have not run yet. The harness calls it; call it
// yourself only on a World of your own making. A cleanup that panics, or that
// outlives ctx, is reported and does not keep the others from running.
func (w *World) Close(ctx context.Context) error {
	w.mu.Lock()
	cleanups := w.cleanups
	w.cleanups = nil
	w.mu.Unlock()

	var errs []error
	for i := len(cleanups) - 1; i >= 0; i-- {
		errs = append(errs, runCleanup(ctx, cleanups[i]))
	}
	return errors.Join(errs...)
}

// lateCleanup is the time given to each cleanup once an earlier one has used
// up the context.
const lateCleanup = 2 * time.Second

func runCleanup(ctx context.Context, f func(context.Context) error) error {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lateCleanup)
		defer cancel()
	}
	if err := bounded.Do(ctx, 0, f); err != nil {
		return fmt.Errorf("cleanup: %w", err)
	}
	return nil
}

func (w *World) expand(text string) string {
	if w == nil {
		return text
	}
	return vars.ExpandMap(text, w.Vars)
}
