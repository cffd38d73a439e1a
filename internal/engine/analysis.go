package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/model/analyst"
	"github.com/humanishtest/humanish/labs"
)

// analysed reports whether the run ends with an analysis.
func (r *run) analysed() bool {
	return r.mode == labs.ModeLive && r.opts.Armed && r.lab.Paid() && !r.lab.Analysis.Off
}

// analysisAsked tells an analysis that the lab asks for from the default one.
func (r *run) analysisAsked() bool { return r.analysed() && r.lab.Analysis != labs.Analysis{} }

func (r *run) analysisOptions() analyst.Options {
	o := analystOf(r.lab, r.actors)
	o.Budget, o.Redactor, o.Patience = r.budget, r.redactor, r.opts.Bounds.Patience
	return o
}

// AnalysisOptions returns a lab's settings for an analysis, with its rates and its server.
func AnalysisOptions(lab labs.Lab) (analyst.Options, error) {
	actors, err := describeActors(lab)
	return analystOf(lab, actors), err
}

func analystOf(lab labs.Lab, actors []actor.Description) analyst.Options {
	o := analyst.Options{Analysis: lab.Analysis, Rates: lab.Rates}
	// The key and the evidence go where the lab already sends them.
	if i := slices.IndexFunc(actors, func(a actor.Description) bool { return a.Service != nil }); i >= 0 {
		o.Service, o.DefaultModel = actors[i].Service, actors[i].Analyst
	}
	return o
}

// analysisWarnings says if the analysis's limit cannot suffice for the lab.
func analysisWarnings(lab labs.Lab, actors []actor.Description) []string {
	if !lab.Paid() || lab.Analysis.Off {
		return nil
	}
	if warning := analyst.Shortfall(analystOf(lab, actors), len(actors)*max(lab.Repeat, 1)); warning != "" {
		return []string{warning}
	}
	return nil
}

// checkAnalysis refuses, before anything is spent, a lab that asks for an
// analysis that cannot be had.
func (r *run) checkAnalysis() error {
	if !r.analysisAsked() {
		return nil
	}
	return analyst.Check(r.analysisOptions())
}

// analyse has a model read the sealed run, and returns the result with its
// findings. Only an analysis that the lab asked for can fail the spec.
func (r *run) analyse(ctx context.Context, result *labs.Result) *labs.Result {
	if result == nil || !r.analysed() {
		return result
	}
	if r.lab.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.lab.Timeout-result.Duration, fmt.Errorf("Lab.Timeout is %s", r.lab.Timeout))
		defer cancel()
	}
	err := analyst.Automatic(ctx, result.Dir, result.RunID, r.analysisOptions())
	if err != nil && r.analysisAsked() {
		r.fault(fmt.Errorf("the analysis that it asks for gave no result: %w", err))
	}
	if again := r.readBack(); again != nil {
		result = again
	} else {
		result.Grade = labs.Blocked
	}
	if err != nil {
		result.Warnings = append(result.Warnings, r.redactor.Text("there is no analysis: "+err.Error()))
	} else if a := result.Analysis; a != nil && a.Read < a.Sessions {
		result.Warnings = append(result.Warnings, fmt.Sprintf("within its limit, the analysis read %d of %d sessions, those that failed first", a.Read, a.Sessions))
	}
	return result
}
