package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

type runFlags struct {
	live, dryRun, replay, detach bool
	runID, rerunFrom             string
	lanes                        []string
}

// runOutcome is what run prints under --json.
type runOutcome struct {
	OK       bool         `json:"ok"`
	RunID    string       `json:"runId"`
	Verdict  labs.Verdict `json:"verdict"`
	Warnings []string     `json:"warnings"`
	Error    *problem     `json:"error,omitempty"`

	LabID   string     `json:"labId,omitempty"`
	Mode    labs.Mode  `json:"mode,omitempty"`
	Grade   labs.Grade `json:"grade,omitempty"`
	Summary string     `json:"summary,omitempty"`
	Cost    labs.Cost  `json:"cost,omitzero"`
	// AnalysisCost is no part of Cost.
	AnalysisCost *labs.Cost `json:"analysisCost,omitempty"`
	Dir          string     `json:"dir,omitempty"`
	Observer     string     `json:"observer,omitempty"`
	// Signals are those that the lab does not accept.
	Signals []labs.Signal `json:"signals,omitempty"`
	// Log is set for a detached run, and takes what it prints.
	Log string `json:"log,omitempty"`
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run LAB",
		Short: "Run a YAML lab",
		Long: `Run a YAML lab, given by its path or by its name in humanish/labs.

A lab without scenario.mode: live is a dry run, which starts nothing. A free lab
runs for real. A lab that can cost money spends only with --live; otherwise its
recording is replayed or, if it has none, it is a dry run.

The exit status is 2 unless the evidence verifies and the run is dry or every
participant reached the goal. A signal that the lab's baseline lacks, or a breach
of its invariants, fails it too. Ctrl-C ends a run and keeps its evidence.`,
		Example: `  humanish run checkout
  humanish run checkout --live --env-file .env
  humanish run checkout --live --rerun-failed-from latest`,
		Args: arguments("LAB"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runLab(cmd.Context(), args[0], f) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.live, "live", false, "allow the lab to spend money, under its caps")
	flags.BoolVar(&f.dryRun, "dry-run", false, "write the plan as a bundle, and start nothing")
	flags.BoolVar(&f.replay, "replay", false, "replay the lab's recording, or fail")
	flags.BoolVar(&f.detach, "detach", false, "return once the run has begun; end it early with humanish stop")
	flags.StringVar(&f.runID, "run-id", "", "name the run with an `id` that no run has yet")
	flags.StringVar(&f.rerunFrom, "rerun-failed-from", "", "run only those who missed the goal in the run with this `id`, or latest")
	flags.StringSliceVar(&f.lanes, "lanes", nil, "with --rerun-failed-from, rerun these `participants` instead")
	return cmd
}

func (f runFlags) check() error {
	switch {
	case f.live && f.dryRun, f.live && f.replay, f.dryRun && f.replay:
		return usageError("--live, --dry-run and --replay exclude each other")
	case len(f.lanes) > 0 && f.rerunFrom == "":
		return usageError("--lanes needs --rerun-failed-from")
	case f.runID != "" && !bundle.ValidRunID(f.runID):
		return usageError(`--run-id takes letters, digits, "_", "." and "-", and cannot be latest`)
	}
	return nil
}

func (a *app) runLab(ctx context.Context, arg string, f runFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	p, err := a.project()
	var path string
	if err == nil {
		path, err = a.findLab(p, arg)
	}
	if err != nil {
		return a.reportRun(&labs.Result{}, err)
	}
	opts := engine.Options{Dir: a.dir, Armed: f.live, Origin: originOf(p, path)}
	if f.dryRun {
		opts.Mode = labs.ModeDryRun
	}
	lab, err := loadLab(p, path)
	if err != nil {
		return a.reportRun(&labs.Result{}, engine.Refuse(lab, opts, err))
	}
	opts.RunID = cmp.Or(f.runID, bundle.NewRunID(lab.ID))
	var note string
	if opts.Mode, note, err = f.mode(lab); err != nil {
		err = engine.Refuse(lab, opts, err)
	} else if f.rerunFrom != "" {
		opts.Rerun, err = rerunOf(p, lab, f.rerunFrom, f.lanes)
	}
	if err != nil {
		return a.reportRun(&labs.Result{LabID: lab.ID}, err)
	}
	if !a.json {
		plan := engine.Preview(lab, opts.Mode, p)
		plan.Warnings = nil // they follow the run, with its own
		if rerun := opts.Rerun; rerun != nil {
			plan.Participants, plan.Sessions = rerun.SelectedLaneIDs, fmt.Sprintf("%d, rerun from %s", len(rerun.SelectedLaneIDs), rerun.SourceRunID)
		}
		fmt.Fprintf(a.stderr, "%s\n\n", plan)
	}
	if f.detach {
		return a.detach(ctx, p, lab, opts, f, note)
	}
	result, err := a.conduct(ctx, p, lab, opts)
	if note != "" && a.json {
		result.Warnings = append(result.Warnings, note)
	} else if note != "" && err == nil {
		defer fmt.Fprintln(a.stdout, "\n"+note)
	}
	return a.reportRun(result, err)
}

// originOf names a lab's file the same way from any working directory.
func originOf(p project.Project, path string) bundle.Origin {
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(p.Root, path)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(path)
	}
	return bundle.Origin{Spec: filepath.ToSlash(name)}
}

// mode returns how a lab is run and, if that is less than live, how to get more.
func (f runFlags) mode(lab labs.Lab) (mode labs.Mode, note string, err error) {
	var asked labs.Mode
	switch _, planned := lab.Subject.(labs.Synthetic); {
	case f.dryRun, planned && !f.live && !f.replay:
		asked = labs.ModeDryRun
	case planned:
		return "", "", withCode(codeLabInvalid, fmt.Errorf("lab %s only plans a study, and allows dry runs only", lab.ID))
	case f.replay:
		asked = labs.ModeReplay
	case f.live:
		asked = labs.ModeLive
	}
	choice := engine.Choose(lab, asked)
	switch declared := errors.Is(choice.Held, engine.ErrDeclaredDry); {
	case choice.Mode == labs.ModeReplay && lab.Recording == "":
		err = withCode(codeLabInvalid, fmt.Errorf("lab %s has nothing to replay; name a file under recording, and run it live once", lab.ID))
	case declared && lab.Paid():
		note = "This was a dry run; to run the lab and spend, set scenario.mode: live in it and pass --live."
	case declared:
		note = "This was a dry run; to run the lab, which is free, set scenario.mode: live in it."
	case errors.Is(choice.Held, engine.ErrPaid):
		note = "This was a dry run, because the lab can cost money; to run it and spend, pass --live."
	case choice.Held != nil && !lab.Paid():
		note = "This was a dry run, because the lab is set to replay and has not been recorded; to record it, pass --live."
	case choice.Held != nil:
		note = "This was a dry run, because the lab can cost money and has not been recorded; to record it and spend, pass --live."
	}
	return choice.Mode, note, err
}

// conduct runs a lab until it ends, Ctrl-C is pressed or humanish stop asks. The result is never nil.
func (a *app) conduct(ctx context.Context, p project.Project, lab labs.Lab, opts engine.Options) (*labs.Result, error) {
	permit, err := takePermit(p, opts.RunID)
	if err != nil {
		return &labs.Result{LabID: lab.ID}, err
	}
	defer permit.release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	run := engine.Start(ctx, lab, opts)
	shown := progress{}
	interrupted, tick := ctx.Done(), time.Tick(250*time.Millisecond)
	for {
		select {
		case <-run.Done():
			result, err := run.Wait()
			ctx, done := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
			defer done()
			return result, errors.Join(err, engine.Shutdown(ctx))
		case <-interrupted:
			interrupted = nil
			fmt.Fprintln(a.stderr, "Stopping, and keeping the evidence so far.")
		case <-tick:
			if permit.withdrawn() {
				cancel(errors.New("humanish stop ended the run"))
			}
			if isTerminal(a.stderr) {
				result, _ := run.Poll()
				printLines(a.stderr, shown.advance(result))
			}
		}
	}
}

// progress counts what has been shown of each session: its steps, then its ending.
type progress map[string]int

// advance returns a line for each thing that has happened since the last call.
func (shown progress) advance(r *labs.Result) []string {
	var lines []string
	for _, p := range r.Participants {
		for ; shown[p.ID] < len(p.Steps); shown[p.ID]++ {
			step := p.Steps[shown[p.ID]]
			if step.Failure != "" {
				step.Action += ": failed: " + step.Failure
			}
			lines = append(lines, explain.Line(fmt.Sprintf("  %s, step %d: %s", explain.Name(p), shown[p.ID]+1, step.Action)))
		}
		if p.Status != labs.StatusRunning && shown[p.ID] == len(p.Steps) {
			shown[p.ID]++
			lines = append(lines, "  "+explain.Headline(p))
		}
	}
	return lines
}

// reportRun prints what came of a run, which has no id if it was refused.
func (a *app) reportRun(r *labs.Result, fault error) error {
	out := runOutcome{
		RunID: r.RunID, Verdict: r.Verdict, Warnings: append([]string{}, r.Warnings...), Error: problemOf(fault),
		LabID: r.LabID, Mode: r.Mode, Grade: r.Grade, Summary: r.Summary, Cost: r.Cost, AnalysisCost: analysisCost(r), Dir: r.Dir, Observer: r.Observer,
		Signals: signals.Open(r.Signals),
	}
	missed := explain.Missed(r)
	if r.Mode == labs.ModeDryRun {
		missed = nil
	}
	if fault == nil && len(missed) > 0 {
		out.Error = &problem{"HUMANISH_GOAL_NOT_REACHED", "the goal was not reached by " + explain.IDs(missed)}
	} else if breaches := signals.Breaches(r); fault == nil && len(breaches) > 0 {
		out.Error = &problem{"HUMANISH_NEW_SIGNALS", "the run met " + words.Count(len(breaches), "signal") + " that the lab does not accept"}
	}
	out.OK = out.Error == nil && r.Grade.AtLeast(labs.LocalOnly)
	a.warn(out.Warnings...)
	err := a.conclude(out.OK, out, func(w io.Writer) {
		if r.RunID != "" {
			printRun(w, r, missed, out.OK)
		}
		if p, err := a.project(); err == nil {
			printLines(w, explain.Annotations(out.Signals, p.Root))
		}
	})
	return cmp.Or(fault, err)
}

func printRun(w io.Writer, r *labs.Result, missed []labs.ParticipantResult, ok bool) {
	fmt.Fprintf(w, "%s  %s: %s\n", passOrFail(ok), explain.Run(r), explain.Line(strings.TrimPrefix(r.Summary, "dry run: ")))
	printLines(w, explain.Indent(explain.Sessions(missed, 60)))
	printLines(w, explain.Quoted(words.Unfinished(r)))
	if open := signals.Open(r.Signals); len(open) > 0 {
		fmt.Fprintf(w, "%s, on which %s fails:\n", words.Count(len(open), "signal"), failedBy(r, len(open)))
		printLines(w, explain.Indent(explain.Signals(open, len(r.Participants), 0)))
		printLines(w, baseline.Advice(r))
	}
	rows := [][]string{{"Run:", r.RunID}, {"Grade:", string(r.Grade)}}
	if r.Mode != labs.ModeDryRun && !words.IsNothing(words.WithAnalyses(r.Cost, analysisCost(r))) {
		rows = append(rows, []string{"Cost:", words.Spent(r.Cost, analysisCost(r))})
	}
	if r.Observer != "" {
		rows = append(rows, []string{"Observer:", shortPath(r.Observer)})
	}
	table(w, rows...)
}

// failedBy names what a run's open signals fail.
func failedBy(r *labs.Result, open int) string {
	switch open {
	case len(signals.Breaches(r)):
		return "the lab"
	case len(signals.Failing(r)):
		return "the gate"
	}
	return "gate --require-no-signals"
}

// analysisCost is that of the one analysis which a run that has just ended can have.
func analysisCost(r *labs.Result) *labs.Cost {
	if r.Analysis == nil {
		return nil
	}
	return &r.Analysis.Cost
}

func passOrFail(ok bool) string {
	if ok {
		return "ok"
	}
	return "FAIL"
}
