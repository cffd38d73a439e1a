package observer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// analysisOf returns what an analysis says of the whole run, or why there is
// none, and its findings. Both are nil for a run that nobody tried to analyse.
func analysisOf(b *bundle.Bundle, participants []participant) (data *analysisData, findings []obstacle) {
	record := analysis.Latest(b)
	if record == nil || record.Result == nil {
		if tried := analysis.Of(b); tried != nil {
			return &analysisData{Summary: "There is no analysis: " + tried.Unavailable}, nil
		}
		return nil, nil
	}
	data = &analysisData{
		Summary: record.Result.Summary,
		Note: fmt.Sprintf("Written by %s (estimated cost: %s). Its citations were checked, but not its judgement, and it never changes the verdict.",
			record.Config.Model, strings.ToLower(costText(record.Summary().Cost))),
		Limitations: slices.Concat(record.Result.Limitations, record.Coverage.Omissions),
	}
	if record.Status == analysis.Partial {
		data.Note += " It is partial."
	}
	if note := record.Coverage.Note(); note != "" {
		data.Unread = words.Capital(note) + "."
	}
	cited, standing := citations(b, record, participants), record.Findings()
	for _, f := range record.Result.Findings {
		corrections := correctionsOf(record, f)
		if i := slices.IndexFunc(standing, func(s analysis.Finding) bool { return s.ID == f.ID }); i >= 0 {
			o := findingOf(b, f, cited, participants)
			o.Corrections = corrections
			if standing[i].Summary != f.Summary { // a person's words are not shown as the model's
				o.Detail = ""
				o.Claims = slices.Insert(o.Claims, 0, claim{Text: f.Summary, Basis: "the model's summary, before it was amended"})
			}
			findings = append(findings, o)
		} else {
			data.Dismissed = append(data.Dismissed, label{f.Title, quiet, corrections[len(corrections)-1].Note})
		}
	}
	return data, findings
}

// correctionsOf returns what people made of a finding, the oldest first.
func correctionsOf(record *analysis.Record, f analysis.Finding) (labels []label) {
	for _, c := range record.Corrections {
		if c.FindingID == f.ID {
			tone := cmp.Or(map[string]words.Tone{"confirmed": good, "amended": warn}[c.Status], quiet)
			labels = append(labels, label{words.Capital(c.Status) + " by a person", tone, c.Note})
		}
	}
	return labels
}

func analystSawFrames(b *bundle.Bundle) bool {
	record := analysis.Latest(b)
	return record != nil && record.Result != nil && slices.ContainsFunc(record.Evidence, func(e analysis.Evidence) bool { return e.Capture != "" })
}

// analysing reports whether the run's automatic analysis has begun and not ended.
func analysing(b *bundle.Bundle) bool {
	var job analysis.Job
	return bundle.ReadJSON(b.Dir, analysis.JobFile, &job) == nil && job.State == "running"
}

// citation is a piece of evidence, and the step that shows it.
type citation struct {
	moment
	text string
}

func citations(b *bundle.Bundle, record *analysis.Record, participants []participant) map[string]citation {
	cited := map[string]citation{}
	for i, p := range participants {
		stream := &b.Streams[i]
		if stream.Actor == nil {
			continue
		}
		steps := map[string]int{}
		for j := range stream.Actor.Items {
			steps[stream.Actor.Items[j].ID] = p.itemSteps[j] + 1
		}
		for _, e := range record.Evidence {
			if e.StreamID == stream.ID {
				cited[e.ID] = citation{p.at(cmp.Or(steps[e.EventID], len(p.Steps))), e.Text}
			}
		}
	}
	return cited
}

func findingOf(b *bundle.Bundle, f analysis.Finding, cited map[string]citation, participants []participant) obstacle {
	impact := cmp.Or(map[labs.Impact]string{labs.ImpactBlockedTask: "blocked a task"}[f.Impact], words.Of(f.Impact))
	o := obstacle{
		Basis: opinion, Kind: fmt.Sprintf("analysis: %s, %s confidence", impact, f.Confidence), Title: f.Title, Detail: f.Summary, NextStep: f.NextStep,
		Exposure: fmt.Sprintf("By the model's count, %s had the chance to meet it.", words.Count(len(f.Exposed), "session")),
	}
	var cites []moment
	for _, observed := range f.Observations {
		c := claim{Text: observed.Claim, Basis: words.Of(observed.Basis)}
		for _, id := range observed.EvidenceIDs {
			at, ok := cited[id]
			if o.cited = append(o.cited, at.text); ok && !slices.Contains(c.Cites, at.moment) {
				c.Cites = append(c.Cites, at.moment)
			}
		}
		o.Claims, cites = append(o.Claims, c), append(cites, c.Cites...)
	}
	for i, p := range participants {
		if !slices.Contains(f.Affected, b.Streams[i].ID) {
			continue
		}
		at := p.at(p.Opening)
		if j := slices.IndexFunc(cites, func(m moment) bool { return m.ID == p.ID }); j >= 0 {
			at = cites[j]
		}
		o.Met = append(o.Met, at)
	}
	return o
}
