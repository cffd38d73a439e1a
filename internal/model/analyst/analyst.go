// Package analyst has a model read a finished run, in one request, and keeps
// the answer only if the evidence bears it out.
package analyst

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

const defaultTimeout = 10 * time.Minute

// Options say how a run is analysed.
type Options struct {
	labs.Analysis
	// Rates prices a model that the built-in table lacks.
	Rates map[string]labs.Rates
	// Service is where the model is asked, by default its vendor's,
	// and DefaultModel is the one to ask there if Model is empty.
	Service      *model.Service
	DefaultModel string
	// Budget is charged for the request.
	Budget *budget.Project
	// Redactor knows the run's secrets, if they are still known.
	Redactor *redact.Redactor
	// Rerun asks again even if the same question has been answered.
	Rerun bool
	// Patience replaces model.Patience.
	Patience time.Duration

	unreachable error
}

// Refusal is why no request was made.
type Refusal struct {
	reason, detail string
}

func (r *Refusal) Error() string { return r.detail }

// Code labels the refusal in the command's JSON.
func (r *Refusal) Code() string {
	if r.reason == admissionRefused {
		return "analysis_budget_exceeded"
	}
	return "analysis_" + strings.ToLower(r.reason)
}

// The reasons for a Refusal, as humanish names them.
const (
	dryRun            = "DRY_RUN"
	sourceUnavailable = "SOURCE_UNAVAILABLE"
	keyMissing        = "KEY_MISSING"
	noEvidence        = "NO_PARTICIPANT_EVIDENCE"
	actorCancelled    = "ACTOR_CANCELLED"
	alreadyRequested  = "ALREADY_REQUESTED"
	busy              = "BUSY"
	admissionRefused  = "ADMISSION_REFUSED"
)

func refuse(reason, format string, args ...any) error {
	return &Refusal{reason: reason, detail: fmt.Sprintf(format, args...)}
}

// Check refuses options under which no run could be analysed: a model without
// rates, a question that holds a secret, or no key.
func Check(o Options) error {
	if _, err := o.price(); err != nil {
		return err
	}
	_, err := o.client()
	return err
}

func (o Options) price() (budget.Price, error) {
	price, err := budget.AnalysisPrice(o.model(), o.Rates)
	if err != nil {
		return price, refuse(admissionRefused, "%v", err)
	}
	if o.Redactor.Text(o.Question) != o.Question {
		return price, refuse(sourceUnavailable, "the analysis question holds something that looks like a secret or a local path; reword it")
	}
	return price, nil
}

// Request is an analysis that is ready to be sent.
type Request struct {
	// Source is the verified run.
	Source *verify.Report
	// Draft is the record so far: the settings, the input and the worst case.
	Draft analysis.Record
	// Earlier, if set, already answers this very request.
	Earlier *analysis.Record

	options Options
	worst   labs.Usage
	text    string
	frames  map[string][]byte
}

// Prepare verifies the run in dir and gathers its evidence. It needs no key,
// sends nothing and writes nothing.
func Prepare(dir string, o Options) (*Request, error) {
	r := &Request{Source: verify.Run(dir)}
	if err := usable(r.Source); err != nil {
		return nil, err
	}
	b := r.Source.Bundle
	o = o.forRun(b)
	r.options = o
	price, err := o.price()
	if err != nil {
		return nil, err
	}
	if err := r.fit(price); err != nil {
		return nil, err
	}
	if o.Redactor.Holds(r.text) {
		return nil, refuse(sourceUnavailable, "the evidence holds a secret, so it is not sent")
	}

	config := analysis.Config{
		Model: o.model(), MaxCost: budget.AnalysisLimit(o.Analysis), Question: o.Question,
		TimeoutMs: cmp.Or(o.Timeout, defaultTimeout).Milliseconds(), MaxOutputTokens: int(r.worst.Output),
	}
	r.Draft = analysis.Record{
		Schema: analysis.Schema, RunID: b.RunID, SourceRunSHA256: r.Source.Files[bundle.RunFile],
		InputDigest: bundle.Digest([]byte(r.text)), ConfigDigest: bundle.Digest(bundle.Indented(config)), Config: config,
		PromptVersion: promptVersion, Provider: strings.ToLower(o.service().Vendor), Input: r.Draft.Input, Usage: analysis.Usage{Admitted: price.Worst(r.worst)},
	}
	r.Earlier = r.answered()
	return r, nil
}

func usable(source *verify.Report) error {
	if err := source.Err(); err != nil {
		return refuse(sourceUnavailable, "only a run that verifies is analysed: %v", err)
	}
	b := source.Bundle
	if mode := b.RunMode(); mode != labs.ModeLive {
		return refuse(dryRun, "only a live run is analysed, and %s is a %s", b.RunID, strings.ReplaceAll(string(mode), "-", " "))
	}
	if !slices.ContainsFunc(b.Streams, func(s bundle.Stream) bool {
		return s.Actor != nil && slices.ContainsFunc(s.Actor.Items, func(item bundle.Item) bool {
			return item.Kind != bundle.KindNotice && item.Kind != bundle.KindScreenshot
		})
	}) {
		return refuse(noEvidence, "no participant did or said anything, so there is nothing to analyse")
	}
	return nil
}

// answered finds an earlier answer. Limits of money and time matter only if they
// changed what was shown.
func (r *Request) answered() *analysis.Record {
	if r.options.Rerun {
		return nil
	}
	for _, e := range analysis.Records(r.Source.Bundle) {
		if e.Result != nil && e.InputDigest == r.Draft.InputDigest && e.PromptVersion == promptVersion && e.Config.Model == r.Draft.Config.Model {
			return e
		}
	}
	return nil
}
