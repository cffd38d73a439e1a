// Package gate judges a project's runs from their bundles, for CI.
package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/labs"
)

// Rule is what each counted run must meet. Only Grade is required.
type Rule struct {
	Grade  labs.Grade
	Goal   bool
	Source labs.CompletionSource
	// Rate applies if it has a Floor.
	Rate rate.Rule
	// NoSignals fails a run with a signal that its lab does not accept.
	NoSignals bool
	// Defects does so only for a lab with an explorer. A lab's baseline and its
	// invariants hold under any rule.
	Defects bool
	// Complete fails a run with an explorer that is unfinished.
	Complete bool
	// AllowDryRun counts dry runs, which can meet no more than Grade.
	AllowDryRun bool
	// Commit is the checkout's. Without one, the runs must agree with the newest.
	Commit string
	// AllowOtherCommit makes a run of another commit a warning.
	AllowOtherCommit bool
}

// Report is what came of a gate.
type Report struct {
	Schema  string `json:"schema"`
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	Rows    []Row  `json:"rows"`
}

// Row is the judgement of one run. One that is not counted is not OK.
type Row struct {
	Lab      string       `json:"lab"`
	RunID    string       `json:"runId"`
	Mode     labs.Mode    `json:"mode"`
	RerunOf  string       `json:"rerunOf,omitempty"`
	Grade    labs.Grade   `json:"grade"`
	Verdict  labs.Verdict `json:"verdict"`
	Reached  int          `json:"reachedGoal"`
	Sessions int          `json:"sessions"`
	Outcome  string       `json:"outcome"`
	Cost     labs.Cost    `json:"cost"`
	// AnalysisCost is no part of Cost.
	AnalysisCost *labs.Cost   `json:"analysisCost,omitempty"`
	Rate         *rate.Report `json:"rate,omitempty"`
	// Signals are those that the lab does not accept.
	Signals []labs.Signal `json:"signals,omitempty"`
	Counted bool          `json:"counted"`
	OK      bool          `json:"ok"`
	Reasons []string      `json:"reasons"`
	// Spec is the test or file that asked for the run, and Commit what it ran on.
	Spec   string `json:"spec,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Refused is set, with no RunID, for a lab that never started.
	Refused  bool     `json:"refused,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Unfinished has a line for each explorer that a limit stopped.
	Unfinished []string `json:"unfinished,omitempty"`

	explored string // see words.Exploration
}

// Judge verifies the selected runs among those in runs, and holds them to rule.
func Judge(runs string, selection Selection, rule Rule) (Report, error) {
	tries, err := selection.Tries(runs)
	if err != nil {
		return Report{}, err
	}
	report := Report{Schema: "humanish.gate-result.v1", Rows: []Row{}}
	commit := CommitOf(rule.Commit, tries)
	for _, t := range tries {
		if t.Refusal != nil {
			report.Rows = append(report.Rows, refused(*t.Refusal))
			continue
		}
		row := rule.judge(verify.Run(t.Dir))
		row.RunID, row.Spec, row.Commit = t.ID, t.origin.Spec, t.Gist.Commit
		rule.judgeCommit(&row, commit)
		report.Rows = append(report.Rows, row)
	}
	for _, lab := range selection.Labs {
		if !slices.ContainsFunc(report.Rows, func(r Row) bool { return r.Lab == lab && r.Counted }) {
			report.Rows = append(report.Rows, Row{Lab: lab, Counted: true, Reasons: []string{"it has no run to judge"}})
		}
	}
	report.conclude(rule)
	return report, nil
}

func refused(r bundle.Refusal) Row {
	row := Row{Lab: r.Lab, Spec: r.Origin.Spec, Mode: r.Mode, Refused: true, Outcome: "refused", Counted: true}
	row.Reasons = append([]string{"it was refused, and never ran (runs/" + r.File + ")"}, explain.Shorten(strings.Split(r.Reason, "\n"), 5)...)
	return row
}

func (rule Rule) judgeCommit(row *Row, commit Commit) {
	switch other := commit.Differs(row.Commit); {
	case !row.Counted || commit.ID == "" || row.Grade == labs.Blocked:
	case row.Commit == "":
		row.Warnings = append(row.Warnings, "it names no commit, so it may not be a run of "+commit.ID)
	case other == "":
	case rule.AllowOtherCommit:
		row.Warnings = append(row.Warnings, other)
	default:
		row.fail("%s; run it again, or pass --allow-other-commit", other)
	}
}

func (rule Rule) judge(verified *verify.Report) Row {
	row := Row{Grade: verified.Grade(), Counted: true, OK: true, Reasons: []string{}}
	if !row.Grade.AtLeast(rule.Grade) {
		row.fail("it is %s, below %s", row.Grade, rule.Grade)
		row.Reasons = append(row.Reasons, explain.Shorten(verified.Reasons(), 5)...)
	}
	if verified.Bundle == nil {
		return row
	}
	r := review.Result(verified.Bundle, row.Grade)
	row.Lab, row.Mode, row.Verdict, row.Outcome, row.Cost = r.LabID, r.Mode, r.Verdict, r.Summary, r.Cost
	row.AnalysisCost = review.AnalysisCost(verified.Bundle)
	row.RunID, row.Warnings = r.RunID, r.Warnings
	if rerun := verified.Bundle.Rerun; rerun != nil && verified.OK && r.Mode != labs.ModeDryRun {
		row.RerunOf = rerun.SourceRunID
		if err := addThoseNotRerun(r, verified.Bundle); err != nil && (rule.readsOutcomes() || rule.NoSignals || rule.Complete || r.Baseline != "") {
			row.fail("it reruns part of a run that cannot be judged: %v", err)
		}
	}
	row.Sessions, row.Reached = len(r.Participants), len(r.Participants)-len(explain.Missed(r))
	switch {
	case row.Grade == labs.Blocked: // nothing that it says can be believed, not even that it is dry
	case r.Mode == labs.ModeDryRun:
		row.Counted, row.OK = rule.AllowDryRun, row.OK && rule.AllowDryRun
	default:
		rule.judgeExplorers(&row, r)
		rule.judgeOutcomes(&row, r)
		rule.judgeSignals(&row, r)
	}
	return row
}

// addThoseNotRerun gives the result of a rerun everyone else's last session, so
// that rerunning some participants cannot hide how the others did.
func addThoseNotRerun(r *labs.Result, b *bundle.Bundle) error {
	for seen := []string{b.RunID}; b.Rerun != nil; seen = append(seen, b.RunID) {
		if slices.Contains(seen, b.Rerun.SourceRunID) {
			return errors.New("the reruns name each other as their source")
		}
		dir, err := bundle.Resolve(filepath.Dir(b.Dir), b.Rerun.SourceRunID)
		if err != nil {
			return err
		}
		source := verify.Run(dir)
		if !source.OK {
			return source.Err()
		}
		b = source.Bundle
		for _, earlier := range review.Result(b, source.Grade()).Participants {
			if !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return p.ID == earlier.ID }) {
				r.Participants = append(r.Participants, earlier)
			}
		}
	}
	return nil
}

func (rule Rule) readsOutcomes() bool { return rule.Goal || rule.Source != "" || rule.Rate.Floor > 0 }

func (rule Rule) judgeOutcomes(row *Row, r *labs.Result) {
	if !rule.readsOutcomes() {
		return
	}
	goal := rule.Goal
	if rule.Rate.Floor > 0 {
		switch judged, err := rate.Judge(rule.Rate, r); {
		case errors.Is(err, rate.ErrNoSamples), row.RerunOf != "":
			goal = true // neither a replay nor a second try is a fair sample, but it must still hold
		case err != nil:
			row.fail("%v", err)
		default:
			if row.Rate = &judged; !judged.Holds {
				row.fail("it lacks %s", rule.Rate)
				row.Reasons = append(row.Reasons, judged.Lines()...)
			}
		}
	}
	if r.Fault != "" {
		row.fail("the run had a fault: %s", r.Fault)
	}
	if len(r.Participants) == 0 {
		row.fail("it has no participants")
	}
	if goal {
		row.blame(slices.DeleteFunc(explain.Missed(r), unexplored), "did not reach the goal")
	}
	if rule.Source != "" {
		row.blame(slices.DeleteFunc(slices.Clone(r.Participants), func(p labs.ParticipantResult) bool {
			return p.Completed() && p.Source == rule.Source
		}), "did not complete by "+string(rule.Source))
	}
}

// unexplored holds for a session that judgeExplorers has failed already.
func unexplored(p labs.ParticipantResult) bool { return p.Coverage != nil && p.Coverage.Failure != "" }

func (r *Row) fail(format string, args ...any) {
	r.OK, r.Reasons = false, append(r.Reasons, explain.Line(fmt.Sprintf(format, args...)))
}

func (r *Row) blame(offenders []labs.ParticipantResult, what string) {
	if len(offenders) == 0 {
		return
	}
	r.fail("%d of %s %s: %s", len(offenders), words.Count(r.Sessions, "participant"), what, explain.IDs(offenders))
	for _, p := range offenders[:min(3, len(offenders))] {
		why, _, _ := strings.Cut(p.Detail, "\n")
		parts := slices.DeleteFunc(append([]string{explain.Headline(p), why}, explain.Unmet(p)...), func(part string) bool { return part == "" })
		if line := explain.Line(strings.Join(parts, "; ")); !slices.Contains(r.Reasons, line) {
			r.Reasons = append(r.Reasons, line)
		}
	}
}

func (r *Report) conclude(rule Rule) {
	var counted, passed, sampled int
	for _, row := range r.Rows {
		if row.Counted {
			counted++
		}
		if row.OK {
			passed++
		}
		if row.Rate != nil {
			sampled++
		}
	}
	switch {
	case len(r.Rows) == 0:
		r.Summary = "nothing to judge: there are no runs"
	case counted == 0:
		r.Summary = "nothing to judge: there are only dry runs, which --allow-dry-run counts"
	case passed == counted && rule.Rate.Floor > 0 && sampled == 0:
		r.Summary = "nothing to judge: a rate needs a live run, and replays, reruns and dry runs are no samples"
	default:
		r.OK, r.Summary = passed == counted, fmt.Sprintf("%d of %s passed", passed, words.Count(counted, "run"))
		if dry := len(r.Rows) - counted; dry > 0 {
			r.Summary += fmt.Sprintf(", with %s not counted", words.Count(dry, "dry run"))
		}
	}
}
