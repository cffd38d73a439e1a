// Package feedback drafts an issue from a run that is safe to share. It posts nothing.
package feedback

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/labs"
)

// The files of a draft, inside its run's bundle.
const (
	DraftFile = "feedback/draft.json"
	IssueFile = "feedback/issue.md"
)

const schema = "humanish.feedback.v1"

// Draft is a humanish.feedback.v1 document.
type Draft struct {
	Schema            string            `json:"schema"`
	RunID             string            `json:"run_id"`
	AdapterID         string            `json:"adapter_id"`
	ScenarioID        string            `json:"scenario_id"`
	PersonaID         string            `json:"persona_id"`
	Actor             string            `json:"actor"`
	Substrate         string            `json:"substrate"`
	FailureOwner      string            `json:"failure_owner"`
	Summary           string            `json:"summary"`
	Expected          string            `json:"expected"`
	Actual            string            `json:"actual"`
	CandidateID       string            `json:"source_candidate_id,omitempty"`
	SourceBundle      string            `json:"source_bundle"`
	Evidence          []bundle.Evidence `json:"evidence"`
	Redaction         bundle.Redaction  `json:"redaction"`
	IdempotencyKey    string            `json:"idempotency_key"`
	ProposedNextState string            `json:"proposed_next_state"`
	AcceptanceProof   []string          `json:"acceptance_proof"`
	// Outcomes is ours: the run's summary, derived when the draft is made.
	Outcomes string `json:"outcomes,omitempty"`
	// IssueDigest is that of the issue as it was written, by which edits show.
	IssueDigest string `json:"issue_sha256,omitempty"`

	stored bool
	edited string // the issue's text, if someone has changed it
}

// refusal is an error with one of the format's codes.
type refusal struct{ code, message string }

func (r refusal) Error() string { return r.message }
func (r refusal) Code() string  { return "HUMANISH_FEEDBACK_" + r.code }

// New drafts feedback on a verified run: from the candidate with that id or,
// given none, from the first candidate, else from the run as a whole.
func New(report *verify.Report, candidate string) (*Draft, error) {
	if report.Grade() != labs.ShareReady {
		return nil, refusal{"SHARE_SAFETY_BLOCKED", fmt.Sprintf("feedback needs a share_ready run, and %s is %s. %s", report.Run, report.Grade(), strings.Join(report.Reasons(), " "))}
	}
	r := report.Bundle.Run
	sessions := review.Sessions(r)
	c := summaryOf(r, sessions)
	if i := slices.IndexFunc(r.Candidates, func(c bundle.Candidate) bool {
		return c.Redaction.Status == "passed" && (candidate == "" || c.ID == candidate)
	}); i >= 0 {
		c = r.Candidates[i]
	} else if candidate != "" {
		return nil, refusal{"CANDIDATE_NOT_FOUND", fmt.Sprintf("run %s has no candidate %q; humanish feedback list names those it has", r.RunID, candidate)}
	}
	root := ".humanish/runs/" + r.RunID
	d := &Draft{
		Schema: schema, RunID: r.RunID, AdapterID: c.AdapterID, ScenarioID: c.ScenarioID, PersonaID: c.PersonaID, Actor: c.Actor,
		Substrate: c.Substrate, FailureOwner: c.FailureOwner, Summary: c.Summary, Expected: c.Expected, Actual: c.Actual, CandidateID: c.ID,
		SourceBundle: path.Join(root, bundle.RunFile), Redaction: c.Redaction, IdempotencyKey: c.IdempotencyKey,
		ProposedNextState: c.ProposedNextState, AcceptanceProof: c.AcceptanceProof, Outcomes: review.Summary(r, sessions),
	}
	d.Evidence = []bundle.Evidence{{Path: d.SourceBundle, Kind: "state", Note: "The run's record."}}
	for _, e := range c.Evidence {
		d.Evidence = append(d.Evidence, bundle.Evidence{Path: path.Join(root, e.Path), Kind: e.Kind, Note: e.Note})
	}
	return d.scanned()
}

func (d *Draft) scanned() (*Draft, error) {
	if found := redact.Scan(append(bundle.Indented(d), d.Markdown()...)); len(found) > 0 {
		return nil, refusal{"SHARE_SAFETY_BLOCKED", "the draft would hold " + found[0].Kind}
	}
	return d, nil
}

// Current is New, unless the run has a stored draft, which may have been
// edited, and candidate names no other.
func Current(report *verify.Report, candidate string) (*Draft, error) {
	if _, stored := report.Files[DraftFile]; stored {
		if d, err := Check(report); err != nil || candidate == "" || candidate == d.CandidateID {
			return d, err
		}
	}
	return New(report, candidate)
}

// summaryOf stands in for a candidate where no participant has a complaint.
func summaryOf(r *bundle.Run, sessions []review.Session) bundle.Candidate {
	owner := "unknown"
	if r.HarnessError != "" {
		owner = "harness"
	}
	return bundle.Candidate{
		AdapterID: r.LabID(), ScenarioID: r.Scenario.ID, PersonaID: r.Persona.ID, Actor: bundle.LaneLoop, Substrate: review.Substrate(r),
		FailureOwner: owner, Summary: r.LabID() + ": " + review.Summary(r, sessions), Expected: r.Scenario.Goal,
		Actual:    cmp.Or(strings.Join(review.Gaps(r, sessions), "\n"), review.Summary(r, sessions)),
		Evidence:  []bundle.Evidence{{Path: bundle.ReviewMarkdown, Kind: "review", Note: "The run's review."}},
		Redaction: bundle.Redaction{Status: "passed", Notes: "Drafted from a bundle that passed the public-safety scan."},

		IdempotencyKey: "humanish:" + r.RunID + ":run-summary", ProposedNextState: "study-quality-review",
		AcceptanceProof: []string{"humanish verify --run " + r.RunID},
	}
}

// Check returns the stored draft of a run if the run can be shared, and the
// draft is its own and cites only files that it has. Its words may have been edited.
func Check(report *verify.Report) (*Draft, error) {
	if _, err := New(report, ""); err != nil {
		return nil, err
	}
	var d Draft
	if err := bundle.ReadJSON(report.Bundle.Dir, DraftFile, &d); errors.Is(err, fs.ErrNotExist) {
		return nil, refusal{"DRAFT_NOT_FOUND", "the run has no draft; humanish feedback draft makes one"}
	} else if err != nil {
		return nil, refusal{"INVALID_DRAFT", DraftFile + " cannot be read: " + err.Error()}
	}
	want, err := New(report, d.CandidateID)
	if err != nil {
		return nil, err
	}
	identity := func(d *Draft) []string {
		return []string{d.Schema, d.RunID, d.SourceBundle, d.IdempotencyKey, d.Redaction.Status}
	}
	if !slices.Equal(identity(&d), identity(want)) || d.Summary == "" || len(d.Evidence) == 0 {
		return nil, refusal{"INVALID_DRAFT", DraftFile + " is incomplete, or is not this run's"}
	}
	for _, e := range d.Evidence {
		if name, inRun := strings.CutPrefix(e.Path, path.Dir(want.SourceBundle)+"/"); !inRun || report.Files[name] == "" {
			return nil, refusal{"INVALID_DRAFT", fmt.Sprintf("the draft cites %q, which the run does not have", e.Path)}
		}
	}
	d.stored = true
	if err := d.readIssue(report.Bundle.Dir, want); err != nil {
		return nil, err
	}
	return d.scanned()
}
