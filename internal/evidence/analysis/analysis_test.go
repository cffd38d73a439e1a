package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

func TestOnlyWhatTheEvidenceBearsOutIsKept(t *testing.T) {
	input := Input{Coverage: Coverage{Included: []string{"a", "b"}}, Evidence: []Evidence{
		{ID: "frame", StreamID: "a", Kind: bundle.KindScreenshot, Capture: "a.png"},
		{ID: "click", StreamID: "a", Kind: bundle.KindAction, Text: "click"},
		{ID: "said", StreamID: "a", Kind: bundle.KindMessage, Text: "Where is the cart? Ah.", QuoteEligible: true},
		{ID: "other", StreamID: "b", Kind: bundle.KindAction},
	}}
	sound := func() *Result {
		return &Result{
			Summary: "The cart hides.",
			Participants: []ParticipantReview{
				{StreamID: "a", Outcome: "completed", EvidenceIDs: []string{"click"}, Feedback: []Quote{{"said", "Where is the cart?"}}},
				{StreamID: "b", Outcome: "unknown"},
			},
			Findings: []Finding{{
				ID: "F1", Title: "Hidden cart", Impact: "friction", Recovery: "recovered", Confidence: "low",
				Affected: []string{"a"}, Exposed: []string{"a", "b"},
				Observations: []Observation{{Basis: "visual", EvidenceIDs: []string{"frame"}}},
			}},
			ConcernReviews: []Concern{{Observation{Basis: "inference", EvidenceIDs: []string{"other"}}, "finding", new("F1"), ""}},
		}
	}
	assert.NilError(t, sound().Check(input))

	for _, c := range []struct {
		want   string
		damage func(*Result, *Finding)
	}{
		{"no summary", func(r *Result, _ *Finding) { r.Summary = " " }},
		{`"severe" is no impact`, func(_ *Result, f *Finding) { f.Impact = "severe" }},
		{`cites "e9", which is not`, func(_ *Result, f *Finding) { f.Observations[0].EvidenceIDs = []string{"frame", "e9"} }},
		{`basis "visual" without`, func(_ *Result, f *Finding) { f.Observations[0].EvidenceIDs = []string{"click"} }},
		{`basis "action" without`, func(_ *Result, f *Finding) { f.Observations[0].Basis = "action" }},
		{`basis "participant_statement" without`, func(_ *Result, f *Finding) { f.Observations[0].Basis = "participant_statement" }},
		{`basis "inference" without`, func(r *Result, _ *Finding) { r.ConcernReviews[0].EvidenceIDs = nil }},
		{"has no observation", func(_ *Result, f *Finding) { f.Observations = nil }},
		{`cites nothing of "b"`, func(_ *Result, f *Finding) { f.Affected = f.Exposed }},
		{"without being exposed", func(_ *Result, f *Finding) { f.Exposed = nil }},
		{"did not take part", func(_ *Result, f *Finding) { f.Exposed = []string{"a", "c"} }},
		{"an id of its own", func(r *Result, f *Finding) { r.Findings = append(r.Findings, *f) }},
		{"did not say", func(r *Result, _ *Finding) { r.Participants[0].Feedback[0].Text = "where is the cart?" }},
		{"did not say", func(r *Result, _ *Finding) { r.Participants[0].Feedback[0] = Quote{"click", "click"} }},
		{"another participant's", func(r *Result, _ *Finding) { r.Participants[1].Feedback = r.Participants[0].Feedback }},
		{"exactly one account", func(r *Result, _ *Finding) { r.Participants = r.Participants[:1] }},
		{"names no finding", func(r *Result, _ *Finding) { r.ConcernReviews[0].FindingID = new("F2") }},
	} {
		r := sound()
		c.damage(r, &r.Findings[0])
		assert.ErrorContains(t, r.Check(input), c.want)
	}
}

func TestEvidenceIsBoundedAndSharedFairly(t *testing.T) {
	b := &bundle.Bundle{Run: &bundle.Run{}, Dir: t.TempDir()}
	for s := range 17 {
		trace := &bundle.Trace{}
		for i := range 200 {
			item := bundle.Item{ID: fmt.Sprint(i), Kind: bundle.KindMessage, Text: strings.Repeat("word ", 30), Turn: i / 2}
			if i%2 == 1 && (i < 20 || i > 180) {
				item.Kind, item.Frame = bundle.KindScreenshot, &bundle.FrameRef{Path: fmt.Sprintf("%d-%d.png", s, i)}
				assert.NilError(t, os.WriteFile(filepath.Join(b.Dir, item.Frame.Path), []byte("frame"), 0o600))
			} else if i == 77 {
				item.Kind, item.Failure = bundle.KindAction, "covered"
			}
			trace.Items = append(trace.Items, item)
		}
		b.Streams = append(b.Streams, bundle.Stream{ID: fmt.Sprint("stream-", s), Actor: trace})
	}
	input, frames, err := Gather(b)
	assert.NilError(t, err)
	assert.Assert(t, len(input.Evidence) == maxItems && len(frames) == maxCaptures && !input.Coverage.Complete)
	assert.Equal(t, len(input.Coverage.Included), 17)

	shown, counts := map[string]bool{}, map[string]int{}
	for _, e := range input.Evidence {
		shown[e.StreamID+" "+e.EventID] = true
		counts[e.StreamID]++
	}
	for _, stream := range input.Coverage.Included {
		assert.Assert(t, shown[stream+" 199"] && shown[stream+" 0"] && shown[stream+" 77"], "%s lacks its end, beginning or failure", stream)
		assert.Assert(t, counts[stream] >= 46, "%s has %d items", stream, counts[stream])
	}
}
