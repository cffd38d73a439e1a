// Package analysis is the record of a model's reading of a run: its shape, the
// evidence that it rests on, and the checks that tie the two together. It makes
// no request; package analyst does.
package analysis

import (
	"time"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// Schema names the format of a Record.
const Schema = "humanish.study-analysis.v1"

// Status is how an analysis went.
type Status string

// The statuses. Only the first two have a Result.
const (
	Complete  Status = "complete"
	Partial   Status = "partial"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Record is analysis/<id>/analysis.json.
type Record struct {
	Schema          string    `json:"schema"`
	ID              string    `json:"id"`
	RunID           string    `json:"runId"`
	Status          Status    `json:"status"`
	CreatedAt       time.Time `json:"createdAt"`
	CompletedAt     time.Time `json:"completedAt"`
	SourceRunSHA256 string    `json:"sourceRunSha256"`
	InputDigest     string    `json:"inputDigest"`
	ConfigDigest    string    `json:"configDigest"`
	Config          Config    `json:"config"`
	PromptVersion   string    `json:"promptVersion"`
	Provider        string    `json:"provider"`
	Usage           Usage     `json:"usage"`
	Input
	Result *Result `json:"result"`
	// Error is a code, such as analysis_validation_failed, and Detail says more.
	Error  *string `json:"error"`
	Detail string  `json:"detail,omitempty"`

	// Corrections are read from a file of their own.
	Corrections []Correction `json:"-"`
}

// Config is what was asked for, with its defaults applied.
type Config struct {
	Model           string     `json:"model"`
	MaxCost         labs.Money `json:"maxCostUsd"`
	Question        string     `json:"question,omitempty"`
	TimeoutMs       int64      `json:"timeoutMs"`
	MaxOutputTokens int        `json:"maxOutputTokens"`
}

// Usage is what the request cost, by estimate.
type Usage struct {
	// Admitted is the worst case on which the request was admitted.
	Admitted labs.Money     `json:"admissionEstimateUsd"`
	Estimate labs.Money     `json:"estimatedCostUsd"`
	Account  budget.Account `json:"account"`
}

// Result is what the model wrote. Its JSON Schema is derived from these types.
type Result struct {
	Summary        string              `json:"summary"`
	Participants   []ParticipantReview `json:"participants"`
	Findings       []Finding           `json:"findings"`
	ConcernReviews []Concern           `json:"concernReviews"`
	Limitations    []string            `json:"limitations"`
}

// ParticipantReview is the model's account of one session.
type ParticipantReview struct {
	StreamID      string   `json:"streamId"`
	Summary       string   `json:"summary"`
	Intent        string   `json:"intent"`
	Outcome       string   `json:"outcome" enum:"completed blocked abandoned interrupted unknown"`
	OutcomeReason string   `json:"outcomeReason"`
	EvidenceIDs   []string `json:"evidenceIds"`
	Feedback      []Quote  `json:"feedback"`
	Limitations   []string `json:"limitations"`
}

// Quote is a participant's own words.
type Quote struct {
	EvidenceID string `json:"evidenceId"`
	Text       string `json:"text"`
}

// Finding is something that got in participants' way.
type Finding struct {
	ID             string        `json:"id"`
	Title          string        `json:"title"`
	Summary        string        `json:"summary"`
	Impact         labs.Impact   `json:"impact" enum:"blocked_task friction recovery uncertain"`
	Affected       []string      `json:"affectedStreamIds"`
	Exposed        []string      `json:"exposedStreamIds"`
	ExposureReason string        `json:"exposureReason"`
	Recovery       string        `json:"recovery" enum:"recovered not_observed unknown"`
	Confidence     string        `json:"confidence" enum:"low medium high"`
	Observations   []Observation `json:"observations"`
	NextStep       string        `json:"nextStep"`
	PriorityReason string        `json:"priorityReason"`
}

// Observation is one claim and what it rests on.
type Observation struct {
	Claim       string   `json:"claim"`
	Basis       string   `json:"basis" enum:"visual action participant_statement inference"`
	EvidenceIDs []string `json:"evidenceIds"`
	Limitation  string   `json:"limitation"`
}

// Concern is something that might have been a finding, and what became of it.
type Concern struct {
	Observation
	Disposition string  `json:"disposition" enum:"finding context unsupported"`
	FindingID   *string `json:"findingId"`
	Reason      string  `json:"reason"`
}

// Correction is a person's judgement of a finding.
type Correction struct {
	At        time.Time `json:"at"`
	FindingID string    `json:"findingId"`
	// Status is confirmed, dismissed or amended. An amendment's Note replaces
	// the finding's summary.
	Status string `json:"status"`
	Note   string `json:"note,omitempty"`
}

// Job is analysis-automatic/job.json: the one automatic attempt that a run gets.
type Job struct {
	Schema string    `json:"schema"`
	RunID  string    `json:"runId"`
	At     time.Time `json:"at"`
	// State is running, skipped, or the Status of the analysis with that id.
	State      string `json:"state"`
	AnalysisID string `json:"analysisId,omitempty"`
	// Reason is a code, such as AUTOMATIC_ANALYSIS_KEY_MISSING, and Detail says more.
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
}
