package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/bubblewrap"
	"github.com/humanishtest/humanish/internal/world/sandbox/docker"
	"github.com/humanishtest/humanish/internal/world/sandbox/e2b"
	"github.com/humanishtest/humanish/internal/world/sandbox/host"
	"github.com/humanishtest/humanish/internal/world/subject/provision"
	"github.com/humanishtest/humanish/labs"
)

// sandboxOf returns a lab's sandbox with its defaults.
func sandboxOf(lab labs.Lab) labs.Sandbox {
	switch s := lab.Sandbox.(type) {
	case nil:
		return labs.Bubblewrap{}
	case labs.E2B:
		if lab.Desktop != nil {
			s.Template = cmp.Or(s.Template, "desktop")
		}
		s.Timeout = cmp.Or(s.Timeout, e2b.DefaultTimeout)
		return s
	}
	return lab.Sandbox
}

func backendOf(s labs.Sandbox) sandbox.Backend {
	switch s := s.(type) {
	case labs.Docker:
		return docker.New(s)
	case labs.E2B:
		return e2b.New(s)
	case labs.Host:
		return host.New()
	}
	settings, _ := s.(labs.Bubblewrap)
	return bubblewrap.New(settings)
}

// checkSandbox refuses a hosted run without its key, before it has a bundle.
func (r *run) checkSandbox() error {
	if _, hosted := r.lab.Sandbox.(labs.E2B); hosted {
		return e2b.Check()
	}
	return nil
}

// newLedger returns the backend of the run's sandboxes. It starts nothing. The
// run's id is the mark that each of them bears.
func (r *run) newLedger() *sandbox.Ledger {
	settings := sandboxOf(r.lab)
	hosted, _ := settings.(labs.E2B)
	if hosted.Template != "" {
		r.bundle.Desktop(hosted.Template, nil)
	}
	return sandbox.NewLedger(backendOf(settings), r.bundle.RunID(), func(made sandbox.Resource) error {
		return r.receipts().Acquired(bundle.Receipt{Provider: made.Provider, ID: made.ID, LaneID: made.Owner, TimeoutMs: hosted.Timeout.Milliseconds()})
	})
}

// provisioning returns what a source needs to put a subject into a sandbox.
func (r *run) provisioning() provision.Options {
	options := provision.Options{Backend: r.sandboxes, Project: r.project.Root, Base: r.project.Root, Worlds: len(r.sessions), Redactor: r.redactor}
	if r.opts.Dir == "" && r.lab.File() == "" {
		options.Base, _ = filepath.Abs(".") // a test's paths start at its package
	}
	if r.lab.SharedWorld != nil {
		options.Worlds = 1
	}
	switch sandboxOf(r.lab).(type) {
	case labs.Host:
		options.SharedPorts = true
	case labs.Bubblewrap:
		options.SharedPorts = serveOf(r.lab.Subject).Network
	}
	options.Phase = func(owner, name string, completed bool) {
		phase, _, _ := strings.Cut(name, " ")
		state := map[bool]string{false: "started", true: "completed"}[completed]
		r.bundle.Event(bundle.Info, "subject."+phase+"."+state, fmt.Sprintf("%s: %s %s.", owner, name, state))
	}
	return options
}

// settleSandboxes releases what is left, and records what became of each sandbox.
func (r *run) settleSandboxes(ctx context.Context) {
	r.release(ctx, "a sandbox", r.sandboxes.Close)
	for _, box := range r.sandboxes.Resources() {
		switch box.State {
		case sandbox.Released:
			r.receipts().Released(box.ID, nil)
		case sandbox.Kept:
			r.bundle.Kept(box.ID)
			r.reportKept(box)
		default:
			r.receipts().Released(box.ID, errors.New(cmp.Or(box.Note, "it was not released in time")))
		}
		if box.Provider == e2b.Provider {
			r.bundle.Cost(costOf(box))
		}
	}
}

// reportKept also adds to a fault, whose message is all that a failed spec shows.
func (r *run) reportKept(box sandbox.Resource) {
	note := fmt.Sprintf("the sandbox of %s was kept. Enter it: %s. Remove it: %s reclaim --run %s", box.Owner, box.Note, project.Command(), r.bundle.RunID())
	r.bundle.Warn(note)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.faults) > 0 {
		r.faults[0] = fmt.Errorf("%w\n%s", r.faults[0], note)
	}
}

func costOf(box sandbox.Resource) bundle.CostLine {
	line := bundle.CostLine{LaneID: box.Owner, Desktop: &bundle.DesktopCost{
		Minutes: max(0, box.Ended.Sub(box.Created).Minutes()), CPUs: box.Allocation.CPUs, MemoryMiB: box.Allocation.MemoryMiB,
	}}
	if line.USD, line.Reason = e2b.Estimate(box); line.USD.Known() {
		line.RatesAsOf, line.Source = new(e2b.RatesAsOf), e2b.RatesSource
	}
	return line
}
