package cli

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

// sessionLines bounds the account of one participant in a review.
const sessionLines = 8

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Say what came of a run",
		Long: `Say what came of a run: outcomes with their source, each participant, the task
funnel, the cost, and what the run does not show.

It reads humanish's bundles and unfinished runs too, and rewrites nothing. It is
no gate: the exit status is 0 whenever the run can be read.`,
	}
	id := runFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return a.review(*id) }
	return cmd
}

// verifiedRun checks the run that --run names. The report may be of a blocked one.
func (a *app) verifiedRun(id string) (*verify.Report, error) {
	dir, err := a.runDir(id)
	if err != nil {
		return nil, err
	}
	return verify.Run(dir), nil
}

// runDir returns the directory of the run that --run names.
func (a *app) runDir(id string) (string, error) {
	p, err := a.project()
	if err != nil {
		return "", err
	}
	return bundle.Resolve(p.Runs(), id)
}

// runReview is a review.v1 document with labels derived afresh, and the result behind it.
type runReview struct {
	bundle.Review
	// OK says that the run could be read, as the exit status does.
	OK       bool         `json:"ok"`
	RunID    string       `json:"runId"`
	Grade    labs.Grade   `json:"grade"`
	Warnings []string     `json:"warnings"`
	Result   *labs.Result `json:"result"`
	// State is "interrupted" for a run that was killed, for which the format has no verdict.
	State bundle.Phase `json:"state"`
	// AnalysisCost is that of every analysis of the run, and no part of the result's cost.
	AnalysisCost *labs.Cost `json:"analysisCost,omitempty"`
	// Gate is what a gate without flags says of the run, whatever its commit.
	// It is nil for a dry run, and for one that is still going.
	Gate *gateWord `json:"gate,omitempty"`
}

type gateWord struct {
	OK      bool     `json:"ok"`
	Reasons []string `json:"reasons"`
	why     string
}

func (g gateWord) String() string {
	if g.OK {
		return "passes"
	}
	return explain.Line("fails: " + g.why)
}

func (a *app) review(id string) error {
	report, err := a.verifiedRun(id)
	if err != nil {
		return err
	}
	b := report.Bundle
	if b == nil {
		return report.Err()
	}
	result := review.Result(b, report.Grade())
	r := runReview{review.Of(b.Run, review.Sessions(b.Run)), true, b.RunID, result.Grade, append([]string{}, result.Warnings...), result, b.Phase, review.AnalysisCost(b), nil}
	if row := gate.Of(report); row.Counted && b.Phase != bundle.Running {
		r.Gate = &gateWord{row.OK, row.Reasons, row.Why()}
	}
	r.Verdict, r.Summary = result.Verdict, result.Summary
	if err := report.Err(); err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
	a.warn(r.Warnings...)
	return a.print(r, r.write)
}

// verdict says what the format's verdicts cannot.
func (r runReview) verdict() string {
	switch {
	case r.State != bundle.Finished:
		return string(r.State)
	case words.RunStopped(r.Result):
		return "stopped"
	}
	return string(r.Verdict)
}

func (r runReview) write(w io.Writer) {
	rows := [][]string{{"run", r.RunID}, {"mode", string(r.Result.Mode)}, {"verdict", r.verdict()}, {"outcomes", r.Summary}, {"grade", string(r.Grade)}}
	if r.Gate != nil {
		rows = append(rows, []string{"gate", r.Gate.String()})
	}
	if r.Result.Mode != labs.ModeDryRun {
		rows = append(rows, []string{"cost", words.Cost(r.Result.Cost)})
	}
	if c := r.AnalysisCost; c != nil {
		rows = append(rows, []string{"analysis cost", words.Cost(*c)}, []string{"total cost", words.Cost(budget.Total(r.Result.Cost, *c))})
	}
	table(w, rows...)
	if found := r.Result.Signals; len(found) > 0 {
		fmt.Fprintln(w, "\nSignals:")
		printLines(w, explain.Indent(explain.Signals(found, len(r.Result.Participants), math.MaxInt)))
	}
	fmt.Fprintln(w)
	for _, p := range r.Result.Participants {
		if p.ReachedGoal() && len(p.Friction)+len(p.Events) == 0 {
			fmt.Fprintln(w, explain.Headline(p))
		} else {
			printLines(w, explain.Session(p, sessionLines))
		}
		for _, friction := range p.Friction {
			if friction != p.Message {
				fmt.Fprintln(w, " ", explain.Line("friction: "+friction))
			}
		}
		for _, opinion := range p.Opinions {
			fmt.Fprintln(w, " ", explain.Line(words.Opinion(opinion)))
		}
	}
	if r.Tasks != nil {
		rows = [][]string{{"TASK", "COMPLETED"}}
		for _, task := range r.Tasks.Tasks {
			rows = append(rows, []string{task.ID, words.Task(task)})
		}
		fmt.Fprintln(w)
		table(w, rows...)
	}
	if len(r.Gaps) > 0 {
		fmt.Fprintln(w, "\nGaps:")
	}
	for _, gap := range r.Gaps {
		fmt.Fprintln(w, " ", explain.Line(gap))
	}
	fmt.Fprintln(w)
	if _, err := os.Stat(r.Result.Observer); err == nil {
		printLines(w, explain.Evidence(r.Result))
	} else {
		fmt.Fprintf(w, "Evidence: %s (humanish serve or export shows it)\n", r.Result.Dir)
	}
}
