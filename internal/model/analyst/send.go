package analyst

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// Send makes the request, unless it was answered before, and stores what
// came of it. The error is a *Refusal if nothing was sent; a request that
// failed gives a record without a result.
func (r *Request) Send(ctx context.Context) (*analysis.Record, error) {
	if r.Earlier != nil {
		return r.Earlier, nil
	}
	client, err := r.options.client()
	if err != nil {
		return nil, err
	}
	record, dir := r.Draft, r.Source.Bundle.Dir
	if worst, limit := record.Usage.Admitted, record.Config.MaxCost; worst.Micros() > limit.Micros() {
		return nil, refuse(admissionRefused, "the analysis might cost an estimated %s, above its limit of %s; raise Analysis.MaxCost or --max-cost", worst, limit)
	}
	unlock, err := lock(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if earlier := r.answered(); earlier != nil {
		return earlier, nil // another process was quicker
	}

	lab := labs.Lab{ID: r.Source.Bundle.LabID(), Caps: labs.Caps{Reserve: true, PerParticipant: record.Config.MaxCost}, Rates: r.options.Rates}
	meter := r.options.Budget.Study(lab, record.RunID).Meter("analysis", budget.Payer{Model: record.Config.Model})
	if stop := meter.Admit(ctx, 1, &r.worst); stop != nil {
		return nil, refuse(admissionRefused, "%s", stop.Detail)
	}
	record.CreatedAt = time.Now().UTC()
	record.ID = "analysis-" + record.CreatedAt.Format("2006-01-02T15-04-05.000Z") + "-" + strings.ToLower(rand.Text()[:8])
	if err := writeReceipt(dir, &record); err != nil {
		meter.Release()
		return nil, err
	}
	r.ask(ctx, client, meter, &record)
	record.CompletedAt = time.Now().UTC()
	return &record, errors.Join(writeReceipt(dir, &record), analysis.Write(dir, analysis.RecordFile(record.ID), bundle.Indented(record), os.O_EXCL))
}

const attemptsDir = "analysis-attempts"

// lock keeps two processes from paying for the same analysis.
func lock(dir string) (unlock func(), err error) {
	name := path.Join(attemptsDir, "lock")
	if err := analysis.Write(dir, name, nil, os.O_APPEND); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(dir, name))
	if locked, err := file.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, refuse(busy, "another analysis of this run is under way")
	}
	return func() { _ = file.Close() }, nil
}

// writeReceipt accounts for a request. It is first written before the request
// is sent, so that one whose process was killed still shows, with an unknown cost.
func writeReceipt(dir string, r *analysis.Record) error {
	return analysis.Write(dir, path.Join(attemptsDir, r.ID, "receipt.json"), bundle.Indented(map[string]any{
		"schema": "humanish.analysis-receipt.v1", "id": r.ID, "runId": r.RunID, "createdAt": r.CreatedAt,
		"status": cmp.Or(r.Status, "unknown"), "model": r.Config.Model, "usage": r.Usage,
	}), os.O_TRUNC)
}

func (r *Request) ask(ctx context.Context, client model.Client, meter *budget.Meter, record *analysis.Record) {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(r.options.Timeout, defaultTimeout))
	defer cancel()
	reply, err := r.try(limited, client, meter)
	usage := &record.Usage
	usage.Account = meter.Account()
	usage.Estimate = usage.Account.Estimate().Total

	note := func(status analysis.Status, code, format string, args ...any) {
		record.Status, record.Error, record.Detail = status, &code, r.options.Redactor.Text(fmt.Sprintf(format, args...))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		note(analysis.Cancelled, "analysis_cancelled", "it was cancelled: %v", context.Cause(ctx))
	case err != nil && limited.Err() != nil:
		note(analysis.Failed, "analysis_timeout", "the model gave no answer within %s", cmp.Or(r.options.Timeout, defaultTimeout))
	case err != nil:
		note(analysis.Failed, "analysis_provider_failed", "%v", err)
	case reply.Interruption != "":
		note(analysis.Failed, "analysis_incomplete", "the model's reply was not complete (%.400s)", reply.Reason)
	default:
		record.Status = analysis.Complete
		if record.Result, err = r.result(reply.Text); err != nil {
			note(analysis.Failed, "analysis_validation_failed", "the model's reply was discarded, because %v", err)
		} else if usage.Estimate.Micros() > usage.Admitted.Micros() {
			note(analysis.Partial, "analysis_admission_estimate_exceeded", "it cost an estimated %s, more than the %s on which it was admitted", usage.Estimate, usage.Admitted)
		} else if !record.Coverage.Complete {
			record.Status = analysis.Partial
		}
	}
}

// try sends a request that has been admitted, and again while the service is
// overloaded and the limit has room for another.
func (r *Request) try(ctx context.Context, client model.Client, meter *budget.Meter) (*model.Reply, error) {
	question, backoff := r.question(), model.Backoff{Patience: r.options.Patience}
	for {
		reply, err := model.Send(ctx, client, question)
		if err == nil {
			meter.Charge(reply.Usage, reply.Model)
			return reply, nil
		}
		if f, _ := errors.AsType[*model.Failure](err); f.Unbilled {
			meter.Release()
		} else {
			meter.Lose(r.worst)
		}
		if wait, again := backoff.Next(err); !again || !model.Pause(ctx, wait) {
			return nil, err
		}
		if meter.Admit(ctx, 1, &r.worst) != nil {
			return nil, fmt.Errorf("%w; the limits have no room for another try", err)
		}
	}
}

func (r *Request) question() model.Request {
	parts := []model.Part{model.Text(r.text)}
	shown := map[string]bool{"": true}
	for _, e := range r.Draft.Evidence {
		if !shown[e.Capture] {
			shown[e.Capture] = true
			parts = append(parts, model.Text(e.ID+" "+e.Capture), model.Image(r.frames[e.Capture], model.DetailHigh))
		}
	}
	return model.Request{
		Model: r.Draft.Config.Model, System: instructions, Messages: []model.Message{model.User(parts...)},
		Format: &model.Format{Name: "study_analysis", Schema: analysis.ResultSchema()}, Effort: r.options.effort(), MaxOutput: r.worst.Output,
	}
}

func (r *Request) result(text string) (*analysis.Result, error) {
	var result analysis.Result
	// A server that does not enforce the format lets a model put a code fence around it.
	text = text[max(0, strings.Index(text, "{")) : max(strings.Index(text, "{"), strings.LastIndex(text, "}"))+1]
	if err := bundle.Decode([]byte(text), &result); err != nil {
		return nil, errors.New("it is not JSON of the form that was asked for")
	}
	// A model can read a secret off a frame.
	result.Rewrite(r.options.Redactor.Text)
	if err := result.Check(r.Draft.Input); err != nil {
		return nil, err
	}
	return &result, nil
}
