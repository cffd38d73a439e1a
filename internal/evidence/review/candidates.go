package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Candidates returns one for each participant that reported friction or gave up,
// and then one for each signal.
func Candidates(r *bundle.Run, sessions []Session) []bundle.Candidate {
	candidates := []bundle.Candidate{}
	for _, s := range sessions {
		if s.Stream.Actor == nil || len(s.Friction) == 0 && s.Status != labs.StatusAbandoned {
			continue
		}
		what := "reported friction"
		if s.Status == labs.StatusAbandoned {
			what = "gave up"
		}
		c := candidateOf(r, s.Stream, "participant-report-"+s.ID)
		c.FailureOwner, c.Summary = failureOwner(s.Stream.Actor), fmt.Sprintf("Participant %s %s in %s", s.ID, what, r.LabID())
		c.Expected, c.Actual = r.Scenario.Goal, cmp.Or(strings.Join(s.Friction, "\n\n"), detailOf(s))
		c.IdempotencyKey = fmt.Sprintf("humanish:%s:%s:participant-report", r.RunID, s.ID)
		if embed := s.Stream.Embed; embed != nil && embed.URL != "" {
			c.Evidence = append(c.Evidence, bundle.Evidence{Path: embed.URL, Kind: "screenshot", Note: "The last frame."})
		}
		candidates = append(candidates, c)
	}
	return append(candidates, signalCandidates(r, sessions)...)
}

// candidateOf starts a candidate that rests on the trace of a stream.
func candidateOf(r *bundle.Run, stream *bundle.Stream, id string) bundle.Candidate {
	c := bundle.Candidate{
		Schema: "humanish.feedback-candidate.v1", ID: id, RunID: r.RunID, StreamID: stream.ID,
		AdapterID: r.LabID(), ScenarioID: r.Scenario.ID, PersonaID: stream.Actor.Persona.ID, Actor: bundle.LaneLoop, Substrate: Substrate(r),
		Evidence: []bundle.Evidence{}, Redaction: bundle.Redaction{Status: "passed", Notes: "Its words were redacted before they were stored."},
		ProposedNextState: "study-quality-review", AcceptanceProof: []string{"humanish verify --run " + r.RunID},
	}
	for _, a := range stream.Artifacts {
		if a.Kind == "trace" {
			c.Evidence = append(c.Evidence, bundle.Evidence{Path: a.Path, Kind: "trace", Note: "What the participant did and said."})
		}
	}
	return c
}

// Substrate names where a run took place, as feedback does.
func Substrate(r *bundle.Run) string {
	if len(r.ProviderResources) > 0 {
		return bundle.ProviderE2B
	}
	return "local-filesystem"
}
