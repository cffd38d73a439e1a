package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/model/analyst"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/labs"
)

// analyzed is what analyze prints as JSON.
type analyzed struct {
	OK    bool   `json:"ok"`
	RunID string `json:"runId"`
	// Sent is set if this invocation made a request.
	Sent     bool             `json:"sent"`
	Worst    labs.Money       `json:"admissionEstimateUsd"`
	Limit    labs.Money       `json:"maxCostUsd"`
	Analysis *analysis.Record `json:"analysis,omitempty"`
	Error    *problem         `json:"error,omitempty"`
}

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze",
		Short: "Have a model read a live run and list findings",
		Long: `Have a model read a finished live run and list findings, whose citations and quotes
are checked against the evidence. The verdict never changes.

It sends one paid request, with the run's text and frames, and only with --live or
--max-cost. Without them it shows an earlier analysis, or what one might cost.`,
		Example: "  humanish analyze --live\n  humanish analyze --max-cost 1.50 --question \"Why did people leave the cart?\"",
		Args:    arguments(),
	}
	var options analyst.Options
	run, flags := runFlag(cmd), cmd.Flags()
	live := flags.Bool("live", false, "send the request, and spend money")
	maxCost := flags.Float64("max-cost", 3, "send the request if its worst case is within so many `dollars`")
	flags.StringVar(&options.Model, "model", "", "the model that reads the run (default "+budget.DefaultModel+", "+budget.DefaultClaude+" for a run of Claude, or a chat-tools run's own)")
	labName := flags.String("lab", "", "ask the server of this `lab`, with its headers and rates")
	flags.StringVar(&options.Question, "question", "", "something to find out")
	flags.IntVar(&options.MaxOutputTokens, "max-output-tokens", 0, "limit the reply (default 32768, or 16384 if that is too dear)")
	flags.DurationVar(&options.Timeout, "timeout", 0, "limit the wait for the reply (default 10m)")
	flags.BoolVar(&options.Rerun, "rerun", false, "ask again, even if the same question has been answered")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.MaxCost = labs.USD(*maxCost)
		if err := checkAnalysisFlags(options.Analysis); err != nil {
			return err
		}
		if *labName != "" {
			if err := a.useServerOf(*labName, &options); err != nil {
				return err
			}
		}
		return a.analyze(cmd, *run, options, *live || flags.Changed("max-cost"))
	}
	cmd.AddCommand(a.correctCommand())
	return cmd
}

func (a *app) useServerOf(name string, options *analyst.Options) error {
	_, lab, err := a.openLab(name)
	if err != nil {
		return err
	}
	own, err := engine.AnalysisOptions(lab)
	options.Service, options.DefaultModel, options.Rates = own.Service, cmp.Or(own.Model, own.DefaultModel), own.Rates
	return err
}

// checkAnalysisFlags holds the flags to the rules of a lab, and words a refusal in their names.
func checkAnalysisFlags(settings labs.Analysis) error {
	probe := labs.Lab{ID: "analyze", Subject: labs.URL("http://127.0.0.1"), Actor: labs.Script(labs.Back()), Analysis: settings}
	err := probe.Validate()
	if err == nil {
		return nil
	}
	return usageError("%s", strings.NewReplacer(
		"lab analyze is not valid:\n  ", "", "; to have no analysis, set Analysis.Off", "",
		"Analysis.MaxCost", "--max-cost", "Analysis.Timeout", "--timeout",
		"Analysis.MaxOutputTokens", "--max-output-tokens", "Analysis.Question", "--question",
	).Replace(err.Error()))
}

func (a *app) analyze(cmd *cobra.Command, run string, options analyst.Options, armed bool) error {
	proj, err := a.project()
	if err != nil {
		return err
	}
	dir, err := bundle.Resolve(proj.Runs(), run)
	if err != nil {
		return err
	}
	options.Budget = budget.OpenProject(proj.Store)
	request, err := analyst.Prepare(dir, options)
	if err != nil {
		return err
	}
	draft := request.Draft
	out := analyzed{OK: true, RunID: draft.RunID, Worst: draft.Usage.Admitted, Limit: draft.Config.MaxCost, Analysis: request.Earlier}
	if latest := analysis.Latest(request.Source.Bundle); !armed && out.Analysis == nil && options.Model+options.Question == "" && latest != nil && latest.Result != nil {
		out.Analysis = latest // perhaps another model's, or an earlier release's
	}
	if !armed && out.Analysis == nil {
		return a.print(out, func(w io.Writer) {
			fmt.Fprintf(w, "Nothing was sent. %s would read %s and %s of run %s.\n", explain.Line(draft.Config.Model),
				words.Count(draft.Coverage.EvidenceCount, "item"), words.Count(draft.Coverage.CaptureCount, "frame"), draft.RunID)
			if c := draft.Coverage; len(c.Omitted) > 0 {
				fmt.Fprintf(w, "That is %d of its %d sessions; raise --max-cost for more.\n", len(c.Included), len(c.Included)+len(c.Omitted))
			}
			fmt.Fprintf(w, "It might cost an estimated %s; the limit is %s. Add --live to go ahead.\n", out.Worst, out.Limit)
		})
	}
	if out.Analysis == nil {
		if out.Analysis, err = request.Send(cmd.Context()); err != nil {
			return err
		}
		out.Sent = true
		a.refreshObserver(request.Source)
	}
	if record := out.Analysis; record.Result == nil {
		out.OK, out.Error = false, problemOf(withCode(*record.Error, fmt.Errorf("%s", record.Detail)))
	}
	return a.conclude(out.OK, out, func(w io.Writer) { printLines(w, describeAnalysis(out.Analysis, out.Sent)) })
}

func (a *app) refreshObserver(source *verify.Report) {
	if err := observer.Write(source.Bundle, observer.Options{Grade: source.Grade(), Reasons: source.Reasons()}); err != nil {
		a.warn("the Observer page could not be renewed: " + err.Error())
	}
}

func describeAnalysis(record *analysis.Record, fresh bool) []string {
	a := record.Summary()
	cost := fmt.Sprintf("an estimated %s at the rates of %s", a.Cost.Estimate, a.Cost.RatesAsOf)
	if !a.Cost.Complete {
		cost = "cost unknown"
	}
	lines := []string{fmt.Sprintf("Analysis of run %s: %s (%s, %s)", record.RunID, record.Status, record.Config.Model, cost)}
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if !fresh {
		add("It was made on %s; --live --rerun asks again.", record.CreatedAt.Format("2006-01-02"))
	}
	if record.Detail != "" {
		add("Note: %s", record.Detail)
	}
	if record.Result != nil {
		lines = append(lines, "", a.Summary, "")
		if len(a.Findings) == 0 {
			add("No findings.")
		}
		for _, f := range a.Findings {
			add("%s  %s  %s (%s)", f.ID, f.Impact, f.Title, strings.TrimSuffix(strings.Join(f.Affected, ", ")+"; "+record.Coverage.Note(), "; "))
			add("    %s", f.Summary)
			add("    Next: %s", f.NextStep)
		}
		for _, limit := range append(record.Coverage.Omissions, record.Result.Limitations...) {
			add("Limit: %s", limit)
		}
	}
	for i, line := range lines {
		lines[i] = explain.Plain(line) // a model's words must not steer the terminal
	}
	return lines
}

func (a *app) correctCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "correct FINDING confirmed|dismissed|amended",
		Short:   "Record your own judgement of a finding",
		Example: `  humanish analyze correct F2 dismissed --note "The participant misread the price."`,
		Args:    arguments("FINDING", "the judgement"),
	}
	run := runFlag(cmd)
	note := cmd.Flags().String("note", "", "why; for an amendment, the finding's new summary")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if _, err := choice("the judgement", args[1], "confirmed", "dismissed", "amended"); err != nil {
			return err
		}
		source, err := a.verifiedRun(*run)
		if err != nil {
			return err
		}
		if err := source.Err(); err != nil {
			return err
		}
		record := analysis.Latest(source.Bundle)
		if record == nil {
			return fmt.Errorf("run %s has no analysis", source.Bundle.RunID)
		}
		if err := record.Correct(source.Bundle.Dir, analysis.Correction{FindingID: args[0], Status: args[1], Note: redact.New().Text(*note)}); err != nil {
			return err
		}
		a.refreshObserver(source)
		return a.print(map[string]any{"ok": true, "runId": record.RunID, "analysisId": record.ID, "corrections": record.Corrections},
			func(w io.Writer) { fmt.Fprintf(w, "%s is %s.\n", explain.Line(args[0]), args[1]) })
	}
	return cmd
}
