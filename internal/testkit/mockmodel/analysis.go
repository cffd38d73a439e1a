package mockmodel

import (
	"encoding/json"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
)

// Analysis reports whether r asks for the analysis of a run.
func (r Request) Analysis() bool { return r.Format == "study_analysis" }

// Reading answers an analysis request with a valid result that has no
// findings, after edit, if that is not nil, has had its way with it.
func Reading(r Request, edit func(analysis.Input, *analysis.Result)) Reply {
	var input analysis.Input
	if err := json.NewDecoder(strings.NewReader(r.Text)).Decode(&input); err != nil {
		return Fail(400, "invalid_request", "the request holds no record of a run")
	}
	result := analysis.Result{Summary: "Nothing stood out."}
	for _, p := range input.Participants {
		result.Participants = append(result.Participants, analysis.ParticipantReview{StreamID: p.StreamID, Outcome: "unknown"})
	}
	if edit != nil {
		edit(input, &result)
	}
	data, _ := json.Marshal(result)
	return Say(string(data))
}

// WithFinding is an edit for Reading. It adds the finding F1, friction for the
// first participant that acted.
func WithFinding(in analysis.Input, result *analysis.Result) {
	for _, e := range in.Evidence {
		if who := []string{e.StreamID}; e.Kind == "ui_action" {
			result.Summary = "One control was hard to find."
			result.Findings = []analysis.Finding{{
				ID: "F1", Title: "The button is hard to find", Summary: "It took several tries.", NextStep: "Make it larger.",
				Impact: "friction", Affected: who, Exposed: who, Recovery: "recovered", Confidence: "medium",
				Observations: []analysis.Observation{{Claim: "The participant clicked.", Basis: "action", EvidenceIDs: []string{e.ID}}},
			}}
			return
		}
	}
}
