package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/internal/world/locate"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// releaseLimit bounds the release of a surface, a world or a source.
const releaseLimit = 30 * time.Second

// run is the state of one lab's run.
type run struct {
	lab  labs.Lab
	opts Options
	mode labs.Mode
	// began is when Lab.Timeout started to run.
	began time.Time
	// checks is set in a replay that only checks another run's new journeys.
	checks *run

	// Admission sets these.
	project  project.Project
	budget   *budget.Project
	redactor *redact.Redactor
	secrets  map[string]string
	warnings []string
	actors   []actor.Description // as declared, one for each participant
	sessions []*session
	recorded recording.File
	// baseline is the content of the file baselineFile.
	baseline     baseline.File
	baselineFile string
	invariants   []labs.Invariant

	bundle *bundle.Writer
	study  *budget.Study
	source subject.Source
	// sandboxes makes every sandbox of the run.
	sandboxes *sandbox.Ledger

	// module is the user's source, and panics has the places at which the app has panicked.
	module func() *locate.Module
	panics sync.Map

	mu     sync.Mutex
	faults []error
	halted *halt
}

func newRun(lab labs.Lab, opts Options) *run {
	r := &run{lab: lab, opts: opts, mode: Choose(lab, cmp.Or(opts.Mode, labs.ModeLive)).Mode, redactor: redact.New()}
	r.module = sync.OnceValue(func() *locate.Module { return locate.New(r.project.Root) })
	return r
}

func (r *run) execute(ctx context.Context, created func(dir string)) (*labs.Result, error) {
	if err := r.admit(); err != nil {
		return nil, r.refuse(err)
	}
	if err := r.createBundle(); err != nil {
		return nil, r.refuse(fmt.Errorf("lab %s: %w", r.lab.ID, err))
	}
	defer r.bundle.Close()
	created(r.bundle.Dir())

	r.runSessions(ctx)
	writeRecording := r.reviseRecording(ctx)
	r.failIfStopped(ctx, r.fail)
	result := r.conclude()
	writeRecording()
	result = r.analyse(ctx, result)
	r.failIfStopped(ctx, r.fault)
	r.addSeen(result)
	return result, r.err()
}

func (r *run) createBundle() (err error) {
	plan := bundle.Plan{
		Lab: r.lab, Mode: r.mode, RunID: r.opts.RunID, Warnings: r.warnings, Shared: topologyOf(r.lab), Rerun: r.opts.Rerun,
		Origin: r.opts.Origin, Baseline: r.baseline, BaselineFile: r.baselineFile,
	}
	for _, s := range r.sessions {
		plan.Seats = append(plan.Seats, r.describeSession(s))
	}
	if r.bundle, err = bundle.Create(r.project, plan, r.redactor); err != nil {
		return err
	}
	for i, s := range r.sessions {
		s.log = r.bundle.Session(i)
	}
	r.study = r.budget.Study(r.lab, r.bundle.RunID())
	return nil
}

// runSessions runs every session. When it returns, nothing of the run is left running.
func (r *run) runSessions(ctx context.Context) {
	r.began = time.Now()
	if limit := r.lab.Timeout; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w: Lab.Timeout is %s", loop.ErrTimeLimit, limit))
		defer cancel()
	}
	r.sandboxes = r.newLedger()
	r.source = r.newSource()
	r.recordSubject()
	if r.mode == labs.ModeDryRun {
		return
	}
	r.schedule(ctx)
	if closer, ok := r.source.(interface{ Close(context.Context) error }); ok {
		r.release(ctx, "the subject", closer.Close)
	}
	r.settleSandboxes(ctx)
	r.recordSubject()
	for _, warning := range r.study.Warnings() {
		r.bundle.Warn(warning)
	}
}

// conclude seals the evidence, and reads the result back from it.
func (r *run) conclude() *labs.Result {
	if err := r.bundle.Seal(r.review); err != nil {
		r.fail(fmt.Errorf("the evidence could not be written: %w", err))
		return nil
	}
	return r.readBack()
}

// readBack verifies the sealed evidence, and derives the Observer and the result
// from it. It returns nil if the evidence cannot be read.
func (r *run) readBack() *labs.Result {
	report := verify.Run(r.bundle.Dir())
	if err := report.Err(); err != nil {
		r.fault(err)
	}
	if report.Bundle == nil {
		return nil
	}
	if err := observer.Write(report.Bundle, observer.Options{Grade: report.Grade(), Reasons: report.Reasons()}); err != nil {
		r.fault(err)
	}
	return review.Result(report.Bundle, report.Grade())
}

// release runs f with a fresh, bounded context, since the run's may have ended.
func (r *run) release(ctx context.Context, what string, f func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	if err := bounded.Do(ctx, 0, f); err != nil {
		r.fail(fmt.Errorf("%s could not be cleaned up: %w", what, err))
	}
}

// fail records a fault of the run as a whole, which rules out a pass.
func (r *run) fail(err error) {
	r.bundle.Fail(err)
	r.fault(err)
}

// fault notes a reason to fail the spec that the bundle already shows.
func (r *run) fault(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.faults, func(e error) bool { return strings.Contains(e.Error(), err.Error()) }) {
		r.faults = append(r.faults, err)
	}
}

// err returns the first few faults, redacted.
func (r *run) err() error {
	const most = 3
	if len(r.faults) == 0 {
		return nil
	}
	shown := r.faults
	if len(shown) > most {
		shown = append(shown[:most:most], fmt.Errorf("and %d more faults", len(shown)-most))
	}
	all := r.redactor.Error(errors.Join(shown...))
	return r.redactor.Error(fmt.Errorf("lab %s: %w\nEvidence: %s", r.lab.ID, reworded{all, r.numbered(all.Error())}, r.bundle.Dir()))
}

// numbered is words.Numbered in a free lab.
func (r *run) numbered(text string) string {
	if r.lab.Paid() {
		return text
	}
	return words.Numbered(text)
}

// reworded is an error with another message.
type reworded struct {
	error
	message string
}

func (e reworded) Error() string { return e.message }
func (e reworded) Unwrap() error { return e.error }
