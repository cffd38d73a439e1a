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

// analysisOf returns the findings, or why there are none. It is nil for a run
// that nobody tried to analyse.
func analysisOf(b *bundle.Bundle, participants []participant) *analysisData {
	record := analysis.Latest(b)
	if record == nil || record.Result == nil {
		if tried := analysis.Of(b); tried != nil {
			return &analysisData{Summary: "There is no analysis: " + tried.Unavailable}
		}
		return nil
	}
	data := &analysisData{
		Summary: record.Result.Summary,
		Note: fmt.Sprintf("Written by %s (estimated cost: %s). Its citations were checked, but not its judgement, and it never changes the verdict.",
			record.Config.Model, strings.ToLower(costText(record.Summary().Cost))),
		Limitations: slices.Concat(record.Result.Limitations, record.Coverage.Omissions),
	}
	if record.Status == analysis.Partial {
		data.Note += " It is partial."
	}
	cited := citations(b, record, participants)
	for _, f := range record.Findings() {
		data.Findings = append(data.Findings, findingOf(b, f, cited))
	}
	return data
}

func analystSawFrames(b *bundle.Bundle) bool {
	record := analysis.Latest(b)
	return record != nil && record.Result != nil && slices.ContainsFunc(record.Evidence, func(e analysis.Evidence) bool { return e.Capture != "" })
}

// citations gives the step at which each piece of evidence is shown.
func citations(b *bundle.Bundle, record *analysis.Record, participants []participant) map[string]moment {
	cited := map[string]moment{}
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
				cited[e.ID] = moment{p.ID, cmp.Or(steps[e.EventID], len(p.Steps))}
			}
		}
	}
	return cited
}

func findingOf(b *bundle.Bundle, f analysis.Finding, cited map[string]moment) finding {
	var affected []string
	for _, id := range f.Affected {
		if stream := b.Stream(id); stream != nil {
			affected = append(affected, b.ParticipantID(stream))
		}
	}
	tones := map[labs.Impact]words.Tone{labs.ImpactBlockedTask: bad, labs.ImpactFriction: warn}
	out := finding{
		Title: f.Title, Summary: f.Summary, NextStep: f.NextStep,
		Impact: label{Text: words.Capital(words.Of(f.Impact)), Tone: cmp.Or(tones[f.Impact], quiet)},
		Reach:  fmt.Sprintf("Affected %d of %d exposed: %s · %s confidence", len(affected), len(f.Exposed), strings.Join(affected, ", "), f.Confidence),
	}
	for _, o := range f.Observations {
		c := claim{Text: o.Claim, Basis: words.Of(o.Basis)}
		for _, id := range o.EvidenceIDs {
			if at, ok := cited[id]; ok && !slices.Contains(c.Cites, at) {
				c.Cites = append(c.Cites, at)
			}
		}
		out.Claims = append(out.Claims, c)
	}
	return out
}
