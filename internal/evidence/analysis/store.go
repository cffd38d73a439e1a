package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Where analyses are kept in a bundle's directory. None of it is sealed.
const (
	recordsDir      = "analysis"
	recordFile      = "analysis.json"
	correctionsFile = "corrections.ndjson"
	JobFile         = "analysis-automatic/job.json"
)

// RecordFile returns the name in a bundle of the analysis with that id.
func RecordFile(id string) string { return path.Join(recordsDir, id, recordFile) }

// Records returns a bundle's analyses, the newest first. One that is damaged,
// or that its evidence does not bear out, comes back as Failed with no Result.
func Records(b *bundle.Bundle) []*Record {
	entries, _ := os.ReadDir(filepath.Join(b.Dir, recordsDir))
	if len(entries) == 0 {
		return nil
	}
	source, _ := bundle.ReadFile(b.Dir, bundle.RunFile)
	digest := bundle.Digest(source)
	var records []*Record
	for _, entry := range slices.Backward(entries) { // ids begin with the time
		if !entry.IsDir() {
			continue
		}
		r := &Record{}
		err := bundle.ReadJSON(b.Dir, RecordFile(entry.Name()), r)
		if err == nil {
			err = r.Check(b, digest)
		}
		if err != nil {
			r = &Record{Status: Failed, Detail: "the stored analysis cannot be trusted: " + err.Error()}
		}
		r.ID = entry.Name()
		lines, _ := bundle.ReadFile(b.Dir, path.Join(recordsDir, r.ID, correctionsFile))
		r.Corrections = bundle.Lines[Correction](lines)
		records = append(records, r)
	}
	return records
}

// Latest returns the newest analysis that has a result, else the newest, else nil.
func Latest(b *bundle.Bundle) *Record {
	records := Records(b)
	if len(records) == 0 {
		return nil
	}
	return records[max(0, slices.IndexFunc(records, func(r *Record) bool { return r.Result != nil }))]
}

// Of returns what came of analysing a bundle, or nil if that was never tried.
func Of(b *bundle.Bundle) *labs.AnalysisResult {
	if r := Latest(b); r != nil {
		return r.Summary()
	}
	var job Job
	if bundle.ReadJSON(b.Dir, JobFile, &job) != nil {
		return nil
	}
	if job.State == "skipped" {
		return &labs.AnalysisResult{Unavailable: "it was skipped: " + job.Detail, Cost: labs.Cost{Estimate: labs.USD(0), Complete: true}}
	}
	return &labs.AnalysisResult{Unavailable: cmp.Or(job.Detail, "it has not finished")}
}

// Summary returns r as results give it.
func (r *Record) Summary() *labs.AnalysisResult {
	out := &labs.AnalysisResult{Partial: r.Status == Partial}
	if r.Schema != "" {
		out.Cost = r.Usage.Account.Estimate().Cost()
	}
	if r.Result == nil {
		out.Unavailable = cmp.Or(r.Detail, string(r.Status))
		return out
	}
	out.Summary = r.Result.Summary
	out.Read, out.Sessions = len(r.Coverage.Included), len(r.Coverage.Included)+len(r.Coverage.Omitted)
	for _, f := range r.Findings() {
		finding := labs.Finding{ID: f.ID, Title: f.Title, Summary: f.Summary, Impact: f.Impact, NextStep: f.NextStep}
		for _, p := range r.Participants {
			if slices.Contains(f.Affected, p.StreamID) {
				finding.Affected = append(finding.Affected, p.Label)
			}
		}
		out.Findings = append(out.Findings, finding)
	}
	return out
}

// Findings returns the result's findings with their corrections applied.
func (r *Record) Findings() []Finding {
	if r.Result == nil {
		return nil
	}
	var findings []Finding
	for _, f := range r.Result.Findings {
		dismissed := false
		for _, c := range r.Corrections {
			if c.FindingID != f.ID {
				continue
			}
			if dismissed = c.Status == "dismissed"; c.Status == "amended" {
				f.Summary = c.Note
			}
		}
		if !dismissed {
			findings = append(findings, f)
		}
	}
	return findings
}

// Correct appends a person's judgement of one of r's findings. The record
// itself is never rewritten.
func (r *Record) Correct(dir string, c Correction) error {
	switch {
	case r.Result == nil || !slices.ContainsFunc(r.Result.Findings, func(f Finding) bool { return f.ID == c.FindingID }):
		return fmt.Errorf("the analysis has no finding %q", c.FindingID)
	case !slices.Contains([]string{"confirmed", "dismissed", "amended"}, c.Status):
		return fmt.Errorf("a finding can be confirmed, dismissed or amended, not %q", c.Status)
	case c.Status == "amended" && c.Note == "":
		return errors.New("an amendment needs a note, which replaces the finding's summary")
	}
	c.At = time.Now().UTC()
	line, err := bundle.Encode(c)
	if err != nil {
		return err
	}
	r.Corrections = append(r.Corrections, c)
	return Write(dir, path.Join(recordsDir, r.ID, correctionsFile), line, os.O_APPEND)
}

// Write writes a file inside a bundle's directory, and never outside it. The
// flag is os.O_EXCL, os.O_TRUNC or os.O_APPEND.
func Write(dir, name string, data []byte, flag int) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
