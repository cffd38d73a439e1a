package analyst

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// Automatic makes the one automatic attempt that a run gets, and records what
// came of it, a skip too. It returns why there is no result, or nil.
func Automatic(ctx context.Context, dir, runID string, o Options) error {
	job := analysis.Job{Schema: "humanish.analysis-job.v1", RunID: runID, At: time.Now().UTC(), State: "running"}
	if err := analysis.Write(dir, analysis.JobFile, bundle.Indented(job), os.O_EXCL); errors.Is(err, fs.ErrExist) {
		return refuse(alreadyRequested, "the run has had its automatic analysis")
	} else if err != nil {
		return err
	}

	record, err := attempt(ctx, dir, o)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		job.State, job.Reason = "skipped", "AUTOMATIC_ANALYSIS_"+refusal.reason
	} else if err != nil {
		job.State = string(analysis.Failed)
	} else if job.State, job.AnalysisID = string(record.Status), record.ID; record.Result == nil {
		err = errors.New(record.Detail)
	}
	if err != nil {
		job.Detail = o.Redactor.Text(err.Error())
	}
	return errors.Join(err, analysis.Write(dir, analysis.JobFile, bundle.Indented(job), os.O_TRUNC))
}

func attempt(ctx context.Context, dir string, o Options) (*analysis.Record, error) {
	if ctx.Err() != nil {
		return nil, refuse(actorCancelled, "the run was stopped: %v", context.Cause(ctx))
	}
	if err := Check(o); err != nil {
		return nil, err
	}
	request, err := Prepare(dir, o)
	if err != nil {
		return nil, err
	}
	return request.Send(ctx)
}
