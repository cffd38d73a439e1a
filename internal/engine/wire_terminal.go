package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/actor/agent"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/surface/terminal"
	"github.com/humanishtest/humanish/internal/world/subject/provision"
	"github.com/humanishtest/humanish/labs"
)

// openTerminal opens the surface of a command-line subject.
func (r *run) openTerminal(ctx context.Context, s *session) (labs.Executor, error) {
	if product, ok := r.lab.Subject.(labs.Product); ok {
		return r.openTrial(ctx, s, product)
	}
	return terminal.Open(ctx, s.world.Box, r.terminalOptions(s))
}

// terminalOptions describes a Terminal subject's program in a session's world.
func (r *run) terminalOptions(s *session) terminal.Options {
	t := r.lab.Subject.(labs.Terminal)
	opts := terminal.Options{
		Dir: vars.ExpandMap(t.Dir, s.world.Vars), Env: r.source.(provision.Program).Env(s.world),
		Columns: t.Columns, Rows: t.Rows, Redact: r.redactor.Text, Report: s.log.PageEvent,
	}
	for _, arg := range t.Args {
		opts.Args = append(opts.Args, vars.ExpandMap(arg, s.world.Vars))
	}
	return opts
}

// shareHostCodex lets a bubblewrap sandbox see this machine's codex.
func (r *run) shareHostCodex() {
	if _, paths := r.hostCodex(); len(paths) > 0 {
		box, _ := r.lab.Sandbox.(labs.Bubblewrap)
		box.ReadOnly = slices.Concat(box.ReadOnly, paths)
		r.lab.Sandbox = box
	}
}

// hostCodex returns this machine's codex, if the lab's agents can run it.
func (r *run) hostCodex() (program string, paths []string) {
	_, product := r.lab.Subject.(labs.Product)
	if _, shares := r.lab.Sandbox.(labs.Bubblewrap); product && (shares || r.lab.Sandbox == nil) {
		return agent.FindCodex()
	}
	return "", nil
}

// openTrial starts an agent, which is its session's provider as well.
func (r *run) openTrial(ctx context.Context, s *session, product labs.Product) (*agent.Trial, error) {
	opts := agent.TrialOptions{
		Actor: s.driver.(agent.TrialDriver).Actor, Product: product, Caps: r.lab.Caps,
		Env: r.source.(provision.Program).Env(s.world), Redactor: r.redactor, Report: s.log.PageEvent,
	}
	opts.Program, _ = r.hostCodex()
	opts.Price, _ = budget.Lookup(s.actor.Model, r.lab.Rates) // the caps that an agent needs are refused without one
	trial, err := agent.OpenTrial(ctx, s.world.Box, opts)
	if err != nil {
		return nil, err
	}
	s.after = append(s.after, func() {
		r.release(ctx, "the sandbox of "+s.id, func(ctx context.Context) error { return r.settleTrial(ctx, s, trial) })
	})
	return trial, nil
}

// settleTrial releases an agent's sandbox, so that its ledgers can say so.
func (r *run) settleTrial(ctx context.Context, s *session, trial *agent.Trial) error {
	cost := budget.Total()
	if s.meter != nil {
		cost = s.meter.Account().Estimate().Cost()
	}
	released := s.world.Box.Release(ctx)
	evidence, err := trial.Evidence(ctx, cost, released == nil)
	if err != nil {
		return fmt.Errorf("the agent's ledgers: %w", err)
	}
	account, _ := json.MarshalIndent(evidence.Ledgers, "", "  ")
	r.bundle.Attach(ledgers.Path(ledgers.File, s.id, len(r.sessions)), append(account, '\n'))
	r.bundle.Attach(ledgers.Path(ledgers.TranscriptFile, s.id, len(r.sessions)), evidence.Transcript)
	r.bundle.Attach(ledgers.Path(ledgers.EventsFile, s.id, len(r.sessions)), evidence.Events)
	return released
}
