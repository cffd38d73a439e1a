package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// detach starts this command again in a session of its own, and returns once
// the run has begun or has been refused.
func (a *app) detach(ctx context.Context, p project.Project, lab labs.Lab, opts engine.Options, f runFlags, note string) error {
	refused := func(err error) error { return a.reportRun(&labs.Result{LabID: lab.ID}, err) }
	dir := filepath.Join(p.Runs(), opts.RunID)
	if _, err := os.Lstat(dir); err == nil {
		return refused(fmt.Errorf("there already is a run %s", opts.RunID))
	}
	log := filepath.Join(p.Store, "detached", opts.RunID+".json")
	child, err := startDetached(p, log, a.detachedArgs(lab, opts, f))
	if err != nil {
		return refused(fmt.Errorf("cannot start the run: %w", err))
	}
	if !awaitBundle(ctx, child, dir) {
		return refused(refusalIn(log))
	}

	out := runOutcome{OK: true, RunID: opts.RunID, Verdict: labs.VerdictPlanned, Warnings: []string{}, LabID: lab.ID, Mode: opts.Mode, Dir: dir, Log: log}
	if out.Warnings = append(out.Warnings, engine.Preview(lab, opts.Mode, p).Warnings...); note != "" {
		out.Warnings = append(out.Warnings, note)
	}
	a.warn(out.Warnings...)
	return a.print(out, func(w io.Writer) {
		fmt.Fprintf(w, "Started run %s.\n", out.RunID)
		table(w, []string{"Follow it:", a.command("watch", "--run", out.RunID)}, []string{"End it:", a.command("stop", "--run", out.RunID)}, []string{"Outcome:", shortPath(log)})
	})
}

// detachedArgs names the mode outright, so that the child does what was previewed.
func (a *app) detachedArgs(lab labs.Lab, opts engine.Options, f runFlags) []string {
	path, _ := filepath.Abs(lab.File()) // it has been read, so it has a path
	args := []string{"run", path, "--json", "--dir=" + a.dir, "--run-id=" + opts.RunID}
	switch {
	case opts.Mode == labs.ModeDryRun:
		args = append(args, "--dry-run")
	case opts.Mode == labs.ModeReplay:
		args = append(args, "--replay")
	case f.live:
		args = append(args, "--live")
	}
	if opts.Rerun != nil {
		args = append(args, "--rerun-failed-from="+opts.Rerun.SourceRunID, "--lanes="+strings.Join(opts.Rerun.SelectedLaneIDs, ","))
	}
	return args
}

func startDetached(p project.Project, log string, args []string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err = errors.Join(err, p.Create(), os.MkdirAll(filepath.Dir(log), 0o755)); err != nil {
		return nil, err
	}
	out, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	child := exec.Command(self, args...)
	child.Stdout, child.SysProcAttr = out, ownSession()
	return child, child.Start()
}

// awaitBundle reports whether child came to write a bundle in dir.
func awaitBundle(ctx context.Context, child *exec.Cmd, dir string) bool {
	exited := make(chan error, 1)
	go func() { exited <- child.Wait() }()
	begun := func() bool {
		_, err := bundle.Open(dir)
		return err == nil
	}
	for tick := time.Tick(20 * time.Millisecond); !begun(); {
		select {
		case <-exited:
			return begun()
		case <-ctx.Done():
			if child.Process.Signal(os.Interrupt) != nil {
				_ = child.Process.Kill() // Windows has no gentler way
			}
			<-exited
			return false
		case <-tick:
		}
	}
	return true
}

// refusalIn returns the error that a detached run printed instead of beginning.
func refusalIn(log string) error {
	var out runOutcome
	data, err := os.ReadFile(log)
	if err != nil || json.Unmarshal(data, &out) != nil || out.Error == nil {
		return errors.New("the run ended before it began; run it without --detach to see why")
	}
	return withCode(out.Error.Code, errors.Join(errors.New(out.Error.Message), os.Remove(log)))
}
