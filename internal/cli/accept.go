package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

type acceptFlags struct {
	gate.Selection
	file, reason string
	dryRun       bool
	// ids choose signals. Without any, all are chosen.
	ids []string
}

// acceptance is what one run changes in a baseline.
type acceptance struct {
	Lab      string         `json:"lab"`
	RunID    string         `json:"runId"`
	Baseline string         `json:"baseline"`
	Changes  []signalChange `json:"changes"`
}

// signalChange gives a signal's new state.
type signalChange struct {
	ID     string         `json:"id"`
	State  baseline.State `json:"state"`
	Signal labs.Signal    `json:"signal"`
}

func (a *app) acceptCommand() *cobra.Command {
	var f acceptFlags
	cmd := &cobra.Command{
		Use:   "accept [ID...]",
		Short: "Write a run's signals to its lab's baseline",
		Long: `Bring each lab's baseline up to date with its newest run. New signals become
known, and fail nothing from the next run on. Known ones that are gone become
mended, and fail if they return. Commit the file.

With ids, which --dry-run lists, only those signals are changed.`,
		Example: `  humanish accept
  humanish accept --dry-run
  humanish accept 3fa91c07 --reason "export is being rewritten"`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, ids []string) error {
			if f.ids = ids; f.Run != "" && len(f.Labs) > 0 {
				return usageError("--run cannot be used with --lab")
			}
			return a.accept(f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Run, "run", "", "take only the run with this `id`, or latest")
	flags.StringSliceVar(&f.Labs, "lab", nil, "take only the labs with these `ids`")
	flags.StringVar(&f.reason, "reason", "", "keep this `text` with each signal that becomes known")
	flags.StringVar(&f.file, "baseline", "", "write to this `file`, instead of the one that the lab names")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the changes with their ids, and write nothing")
	return cmd
}

// accept writes nothing unless every run, file and id is sound.
func (a *app) accept(f acceptFlags) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	runs, err := f.runs(p)
	if err != nil {
		return err
	}
	files, changed, done := map[string]*baseline.File{}, map[string]bool{}, []acceptance{}
	for _, run := range runs {
		path, err := f.pathFor(p, run.Bundle)
		if err == nil && files[path] == nil {
			files[path] = new(baseline.File)
			*files[path], err = baseline.Read(path)
		}
		if err != nil {
			return err
		}
		changes := f.apply(files[path], run)
		changed[path] = changed[path] || len(changes) > 0
		done = append(done, acceptance{run.Bundle.LabID(), run.Bundle.RunID, cmp.Or(f.file, run.Bundle.Baseline), changes})
	}
	if err := f.checkIDs(done); err != nil {
		return err
	}
	for path, file := range files {
		if changed[path] && !f.dryRun {
			if err := baseline.Write(path, *file); err != nil {
				return err
			}
		}
	}
	return a.print(map[string]any{"schema": "humanish.accept-result.v1", "ok": true, "dryRun": f.dryRun, "runs": done}, func(w io.Writer) { f.print(w, done) })
}

// runs returns the newest run of each lab that has a baseline. With --baseline
// and no other choice, that is the latest run of all.
func (f acceptFlags) runs(p project.Project) (runs []*verify.Report, err error) {
	if f.file != "" && len(f.Labs) == 0 {
		f.Run = cmp.Or(f.Run, bundle.Latest)
	}
	tries, err := f.Tries(p.Runs())
	if err != nil {
		return nil, err
	}
	seen := map[[2]string]bool{}
	for _, t := range tries {
		if t.Refusal != nil && (f.Run != "" || len(f.Labs) > 0) {
			return nil, errors.New("the lab was refused, and met no signals: " + t.Refusal.Reason)
		} else if t.Refusal != nil || t.Dry && f.Run == "" {
			continue
		}
		run := verify.Run(t.Dir)
		if run.Bundle == nil {
			return nil, run.Err()
		}
		which := [2]string{t.Lab, run.Bundle.Baseline}
		if seen[which] || run.Bundle.Baseline == "" && f.file == "" {
			continue
		}
		if err := acceptable(run); err != nil {
			return nil, err
		}
		seen[which], runs = true, append(runs, run)
	}
	if len(runs) == 0 {
		return nil, withCode("HUMANISH_NO_BASELINE", errors.New("there is no run of a lab with a baseline; name a file in the lab's Baseline (in YAML, baseline), and run it again"))
	}
	return runs, nil
}

// acceptable refuses a run whose silence would be taken for the absence of signals.
func acceptable(run *verify.Report) error {
	if err := run.Err(); err != nil {
		return err
	}
	r := review.Result(run.Bundle, run.Grade())
	if lines := words.Unexplored(r); len(lines) > 0 {
		return fmt.Errorf("run %s cannot be accepted: %s", r.RunID, lines[0])
	}
	if !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return p.SignalsMeasured }) {
		return fmt.Errorf("run %s measured no signals; run lab %s again, to its end", r.RunID, r.LabID)
	}
	return nil
}

// pathFor lets a run name only a file inside the project, since a run may come from anywhere.
func (f acceptFlags) pathFor(p project.Project, b *bundle.Bundle) (string, error) {
	if f.file != "" {
		return filepath.Abs(f.file)
	}
	name := filepath.FromSlash(b.Baseline)
	if strings.HasPrefix(b.Baseline, baseline.Outside) || !filepath.IsLocal(name) {
		return "", fmt.Errorf("the baseline of lab %s lies outside the project; pass --run %s and --baseline with its path", b.LabID(), b.RunID)
	}
	return filepath.Join(p.Root, name), nil
}

// apply leaves out what only AcceptedSignals accepts.
func (f acceptFlags) apply(file *baseline.File, run *verify.Report) []signalChange {
	r, changes := review.Result(run.Bundle, run.Grade()), []signalChange{}
	chosen := func(s labs.Signal) bool { return len(f.ids) == 0 || slices.Contains(f.ids, signals.ID(s)) }
	for _, s := range r.Signals {
		byPattern := s.Accepted && !slices.Contains(run.Bundle.Known, signals.ID(s))
		if isNew := file.StateOf(s) != baseline.Known && !byPattern; chosen(s) && (isNew || len(f.ids) > 0) {
			file.Accept(r, s, f.reason)
			changes = append(changes, signalChange{signals.ID(s), baseline.Known, s})
		}
	}
	if run.Bundle.Rerun != nil {
		return changes
	}
	for _, s := range file.Gone(r) {
		if chosen(s) {
			file.Mend(s)
			changes = append(changes, signalChange{signals.ID(s), baseline.Mended, s})
		}
	}
	return changes
}

func (f acceptFlags) checkIDs(done []acceptance) error {
	for _, id := range f.ids {
		if !slices.ContainsFunc(done, func(a acceptance) bool {
			return slices.ContainsFunc(a.Changes, func(c signalChange) bool { return c.ID == id })
		}) {
			return usageError("no signal that was met, or is gone, has the id %q; accept --dry-run lists them", id)
		}
	}
	return nil
}

func (f acceptFlags) print(w io.Writer, done []acceptance) {
	total := 0
	for _, a := range done {
		fmt.Fprintln(w, explain.Line(fmt.Sprintf("%s: %s from run %s", a.Baseline, words.Count(len(a.Changes), "change"), a.RunID)))
		for _, c := range a.Changes {
			fmt.Fprintf(w, "  %s  %-6s  %s\n", c.ID, c.State, explain.Line(c.Signal.String()))
		}
		total += len(a.Changes)
	}
	switch {
	case total == 0:
	case f.dryRun:
		fmt.Fprintln(w, "\nNothing was written. To choose among these, pass their ids.")
	default:
		fmt.Fprintln(w, "\nCommit what was written. It holds from the next run on.")
	}
}
