package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// readBaseline returns a lab's baseline, and its name in evidence, which holds no local path.
func readBaseline(lab labs.Lab, proj project.Project) (f baseline.File, name string, err error) {
	if lab.Baseline == "" {
		return f, "", nil
	}
	path, err := filepath.Abs(lab.Baseline)
	if err != nil {
		return f, "", err
	}
	if name, err = filepath.Rel(proj.Root, path); err != nil || !filepath.IsLocal(name) {
		name = baseline.Outside + filepath.Base(path)
	}
	f, err = baseline.Read(path)
	return f, filepath.ToSlash(name), err
}

// asKnown files a finding under the view by which the baseline has it, if its
// cause shows on several: which of them a walk comes to first can change.
func (r *run) asKnown(f rules.Finding) labs.Signal {
	for _, view := range append([]string{f.View}, f.Views...) {
		there := f.Signal
		if there.View = view; r.baseline.StateOf(there) != "" {
			return there
		}
	}
	return f.Signal
}

// review is the bundle's reviewer. It first holds the run's signals against
// those that the lab knows of.
func (r *run) review(record *bundle.Run) string {
	result := review.Result(&bundle.Bundle{Run: record, Dir: r.bundle.Dir()}, "")
	var warnings []string
	for _, s := range result.Signals {
		switch r.baseline.StateOf(s) {
		case baseline.Known:
			record.Known = append(record.Known, signals.ID(s))
		case baseline.Mended:
			warnings = append(warnings, "a signal that was mended has returned: "+s.String())
		}
	}
	if result.SignalsMeasured && r.opts.Rerun == nil {
		warnings = slices.Concat(warnings, goneWarnings(r.baseline.Gone(result), result), idlePatterns(r.lab, result))
	}
	for _, warning := range warnings {
		record.Warnings = append(record.Warnings, r.redactor.Text(warning))
	}
	return review.Complete(record)
}

func goneWarnings(gone []labs.Signal, r *labs.Result) (warnings []string) {
	for _, line := range signals.Lines(gone) {
		warnings = append(warnings, "a known signal is gone: "+line)
	}
	if len(gone) > 0 {
		warnings = append(warnings, fmt.Sprintf("to mark what is gone as mended in %s, so that it fails if it returns: %s", r.Baseline, baseline.Command(r)))
	}
	return warnings
}

// idlePatterns warns of each of AcceptedSignals that named no signal of the run.
func idlePatterns(lab labs.Lab, r *labs.Result) (warnings []string) {
	for _, pattern := range lab.AcceptedSignals {
		if slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return slices.ContainsFunc(p.Signals, pattern.Matches) }) {
			continue
		}
		name := string(pattern.Kind)
		if pattern.Part != "" {
			name = strings.TrimSpace(fmt.Sprintf("%s %q", name, pattern.Part))
		}
		warnings = append(warnings, "the accepted signal "+name+" matched nothing in this run; remove it if the app is mended, or name a part of the app's own page, control or text")
	}
	return warnings
}

// HeldToSignals reports whether a lab is there to find signals, so that one fails it by default.
func HeldToSignals(lab labs.Lab) bool {
	return Explores(lab) || lab.Baseline != "" || len(lab.Invariants) > 0
}
