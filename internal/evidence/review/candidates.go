package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Candidates returns one for each participant that reported friction or gave up.
func Candidates(r *bundle.Run, sessions []Session) []bundle.Candidate {
	candidates := []bundle.Candidate{}
	for _, s := range sessions {
		if s.Stream.Actor == nil || len(s.Friction) == 0 && s.Status != labs.StatusAbandoned {
			continue
		}
		what, persona := "reported friction", s.Stream.Actor.Persona.ID
		if s.Status == labs.StatusAbandoned {
			what = "gave up"
		}
		c := bundle.Candidate{
			Schema: "humanish.feedback-candidate.v1", ID: "participant-report-" + s.ID, RunID: r.RunID, StreamID: s.Stream.ID,
			AdapterID: r.LabID(), ScenarioID: r.Scenario.ID, PersonaID: persona, Actor: bundle.LaneLoop, Substrate: Substrate(r),
			FailureOwner: failureOwner(s.Stream.Actor), Summary: fmt.Sprintf("Participant %s %s in %s", s.ID, what, r.LabID()),
			Expected: r.Scenario.Goal, Actual: cmp.Or(strings.Join(s.Friction, "\n\n"), detailOf(s)), Evidence: []bundle.Evidence{},
			Redaction:      bundle.Redaction{Status: "passed", Notes: "The participant's words were redacted before they were stored."},
			IdempotencyKey: fmt.Sprintf("humanish:%s:%s:participant-report", r.RunID, s.ID), ProposedNextState: "study-quality-review",
			AcceptanceProof: []string{"humanish verify --run " + r.RunID},
		}
		for _, a := range s.Stream.Artifacts {
			if a.Kind == "trace" {
				c.Evidence = append(c.Evidence, bundle.Evidence{Path: a.Path, Kind: "trace", Note: "What the participant did and said."})
			}
		}
		if embed := s.Stream.Embed; embed != nil && embed.URL != "" {
			c.Evidence = append(c.Evidence, bundle.Evidence{Path: embed.URL, Kind: "screenshot", Note: "The last frame."})
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// Substrate names where a run took place, as feedback does.
func Substrate(r *bundle.Run) string {
	if len(r.ProviderResources) > 0 {
		return bundle.ProviderE2B
	}
	return "local-filesystem"
}
