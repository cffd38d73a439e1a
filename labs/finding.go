package labs

// AnalysisResult is a model's reading of a finished run. Its citations and
// quotes were checked against the evidence; its judgement is still a model's,
// and never changes the verdict.
type AnalysisResult struct {
	// Unavailable says why there is no reading: the analysis was skipped, failed
	// or was cancelled. Findings then say nothing.
	Unavailable string `json:"unavailable,omitempty"`
	// Partial is set if the model was not shown all the evidence, or cost more
	// than was estimated.
	Partial bool   `json:"partial,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Read is how many of the run's Sessions the model was shown. A finding counts
	// only among those, which are the ones that went worst.
	Read     int `json:"sessionsRead,omitempty"`
	Sessions int `json:"sessions,omitempty"`
	// Findings come with the highest priority first. Dismissed ones are left out.
	Findings []Finding `json:"findings,omitempty"`
	// Cost is the analysis's own, which Result.Cost leaves out.
	Cost Cost `json:"cost"`
}

// Finding is something that got in participants' way.
type Finding struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Impact  Impact `json:"impact"`
	// Affected has the ids of the participants to whom it happened.
	Affected []string `json:"affected"`
	NextStep string   `json:"nextStep,omitempty"`
}

// Impact is what a [Finding] did to participants.
type Impact string

// The impacts of a finding.
const (
	// ImpactBlockedTask kept someone from finishing a task.
	ImpactBlockedTask Impact = "blocked_task"
	// ImpactFriction slowed or confused someone.
	ImpactFriction Impact = "friction"
	// ImpactRecovery is a setback from which someone recovered.
	ImpactRecovery Impact = "recovery"
	// ImpactUncertain may or may not have mattered.
	ImpactUncertain Impact = "uncertain"
)
