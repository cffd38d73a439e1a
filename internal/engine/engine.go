// Package engine runs one lab: admit, provision, run the sessions, release, seal, verify.
//
// Topology, subject, surface and actor are independent choices. Each has one
// switch, in schedule.go and the wire files; everything else is common to all.
package engine

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

// Options say how a lab is to be run.
type Options struct {
	// Facts, if set, is given each record of a browser with the id of its world, for the rules' test data.
	Facts func(world string, r *facts.Record)
	// Dir is the project's directory; see project.Find.
	Dir string
	// Mode defaults to labs.ModeLive. Lab.DryRun overrides it.
	Mode labs.Mode
	// Armed allows a paid lab to run live. Only an explicit live invocation sets it.
	Armed bool
	// RunID names the run. The default is a new id.
	RunID string
	// Renewal tells a user how to record the lab again. The default suits the command.
	Renewal string
	// Rerun limits the run to the sessions that it selects from an earlier one.
	Rerun *bundle.Rerun
	// Origin says what asks for the run, for the gate.
	Origin bundle.Origin
	// Bounds shorten the limits on single calls.
	Bounds loop.Bounds
	// Debug takes what Inspect and Pause steps print. The default is standard error.
	Debug io.Writer
}

// Run runs a lab to its end, and releases everything that it started.
//
// The result is never nil, though it has no RunID if the lab was refused. The
// error is a fault: the lab could not start, the harness, an actor or a cleanup
// failed, or the bundle does not verify. It holds no secret. What happened to a
// participant is in the result alone.
func Run(ctx context.Context, lab labs.Lab, opts Options) (*labs.Result, error) {
	return Start(ctx, lab, opts).Wait()
}

// Handle is a run in progress. It is safe for concurrent use.
type Handle struct {
	blank  labs.Result
	dir    atomic.Pointer[string]
	done   chan struct{}
	result *labs.Result
	err    error
}

// Start is Run in the background.
func Start(ctx context.Context, lab labs.Lab, opts Options) *Handle {
	r := newRun(lab, opts)
	h := &Handle{blank: labs.Result{LabID: lab.ID, Mode: r.mode}, done: make(chan struct{})}
	go func() {
		defer close(h.done)
		h.result, h.err = r.execute(ctx, func(dir string) { h.dir.Store(&dir) })
		if h.result == nil {
			h.result = new(h.blank)
		}
	}()
	return h
}

// Done is closed when the run has ended.
func (h *Handle) Done() <-chan struct{} { return h.done }

// Wait returns what Run does.
func (h *Handle) Wait() (*labs.Result, error) {
	<-h.done
	return h.result, h.err
}

// Poll returns the result so far, and whether the run has ended.
func (h *Handle) Poll() (*labs.Result, bool) {
	select {
	case <-h.done:
		return h.result, true
	default:
	}
	if dir := h.dir.Load(); dir != nil {
		if b, err := bundle.Open(*dir); err == nil {
			return review.Result(b, labs.Blocked), false
		}
	}
	return new(h.blank), false
}

// Status says in a few lines what the run is doing.
func (h *Handle) Status() string {
	result, _ := h.Poll()
	lines := []string{fmt.Sprintf("lab %s (%s) %s", result.LabID, result.Mode, result.Dir)}
	for i, p := range result.Participants {
		if i == labs.MaxParticipants {
			lines = append(lines, fmt.Sprintf("  and %d more", len(result.Participants)-i))
			break
		}
		line := fmt.Sprintf("  %s: %s, turn %d", p.ID, p.Status, p.Turns)
		if len(p.Steps) > 0 {
			line += ", last step: " + p.Steps[len(p.Steps)-1].Action
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
