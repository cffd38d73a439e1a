package labs

import "time"

// Result is what came of a lab. It is read from the evidence bundle, so all of
// its text is redacted.
type Result struct {
	LabID string `json:"labId"`
	RunID string `json:"runId"`
	// Dir is the bundle's directory, and Observer the page in it to open.
	Dir      string  `json:"dir"`
	Observer string  `json:"observer"`
	Mode     Mode    `json:"mode"`
	Verdict  Verdict `json:"verdict"`
	// Grade is the bundle's grade when the result was made.
	Grade Grade `json:"grade"`
	// Summary gives the outcomes over their denominator, with their source.
	Summary string `json:"summary"`
	// Participants has one entry for each session, also one that never started.
	Participants []ParticipantResult `json:"participants"`
	Cost         Cost                `json:"cost"`
	Duration     time.Duration       `json:"durationNs"`
	Warnings     []string            `json:"warnings,omitempty"`
	// Fault is what went wrong with the run as a whole, if anything did.
	Fault string `json:"fault,omitempty"`

	// Signals are the obstacles that the harness measured, each once. They are
	// the whole list only if SignalsMeasured is set: every session ran in a browser.
	Signals         []Signal `json:"signals,omitzero"`
	SignalsMeasured bool     `json:"signalsMeasured,omitempty"`
	// Baseline is the lab's, as a path from the project's root.
	Baseline string `json:"baseline,omitempty"`

	// World is nil unless the participants shared one.
	World *SharedWorldResult `json:"world,omitempty"`
	// Resources are the sandboxes that the run created.
	Resources []Resource `json:"resources,omitempty"`
	// Messages is nil unless the lab captured mail.
	Messages *MessageCounts `json:"messages,omitempty"`
	// Analysis is nil if the run was not analysed.
	Analysis *AnalysisResult `json:"analysis,omitempty"`
}

// SharedWorldResult is what the evidence shows of a shared world.
type SharedWorldResult struct {
	// Concurrent is false if the roles took turns.
	Concurrent bool `json:"concurrent"`
	// Checkpointed is false if nothing read the world's state; Changed then says nothing.
	Checkpointed bool `json:"checkpointed"`
	Changed      bool `json:"changed"`
	// Limits name what this kind of world cannot prove.
	Limits []string `json:"limits"`
}

// Resource is a sandbox that a run created.
type Resource struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
	// Released is set if it is known to be gone, and Kept if it was left on purpose.
	Released bool `json:"released"`
	Kept     bool `json:"kept,omitempty"`
}

// MessageCounts counts captured messages. Evidence holds no more than their digests.
type MessageCounts struct {
	Email int `json:"email"`
	SMS   int `json:"sms"`
}

// Cost is an estimate of what a run, or one session, spent.
type Cost struct {
	// Estimate sums the parts that are known.
	Estimate Money `json:"estimateUsd"`
	// Complete is false if some part is unknown; Estimate is then a lower bound.
	Complete bool `json:"complete"`
	// RatesAsOf is the date of the oldest rate used, as 2006-01-02.
	RatesAsOf string `json:"ratesAsOf,omitempty"`
}

// ParticipantResult is what came of one session.
type ParticipantResult struct {
	// ID is the participant's id. Under Lab.Repeat it ends in ".r1", ".r2" and
	// so on, and Declared is the id without that.
	ID       string `json:"id"`
	Declared string `json:"declared"`
	Persona  string `json:"persona,omitempty"`
	Mode     Mode   `json:"mode"`
	// Actor is the kind of actor, such as "script" or "explorer", if the bundle names it.
	Actor string `json:"-"`

	// Status is the session's, lowered if the participant did nothing at all, said
	// that it was blocked or gave no outcome, or if its criteria held from the start.
	Status Status           `json:"status"`
	Reason CompletionReason `json:"reason,omitempty"`
	Cause  StopCause        `json:"cause,omitempty"`
	Source CompletionSource `json:"source,omitempty"`
	// Outcome is what the participant declared, if anything.
	Outcome Outcome `json:"outcome,omitempty"`
	// Detail says in words why the session ended, or never started.
	Detail string `json:"detail,omitempty"`
	// Skipped is set if the session never started.
	Skipped bool `json:"skipped,omitempty"`

	// StopWhen is nil if the participant had no such criterion.
	StopWhen *CriterionResult  `json:"stopWhen,omitempty"`
	Tasks    []CriterionResult `json:"tasks,omitempty"`
	// Seen says where a session that failed ended, what the subject showed for
	// each clause of a condition that it did not meet, the last request that
	// failed, the page's alerts and the app's log. It quotes the page, redacted,
	// so it is in no bundle and in no JSON.
	Seen []string `json:"-"`

	Turns int    `json:"turns"`
	Steps []Step `json:"steps,omitempty"`
	// Effort is nil if the bundle did not count it. TaskEffort has, for each task
	// that was completed, the effort since the one before.
	Effort     *Effort           `json:"effort,omitempty"`
	TaskEffort map[string]Effort `json:"taskEffort,omitempty"`
	// Message is the participant's last word, and Friction what it found hard.
	Message  string   `json:"message,omitempty"`
	Friction []string `json:"friction,omitempty"`
	// Opinions are what a model said of each task in its closing report.
	Opinions []TaskOpinion `json:"modelOpinions,omitempty"`
	// Browser is the name and version of the browser that watched the
	// participant's pages, or "" if none did.
	Browser string `json:"browser,omitempty"`
	// Events are what the subject did that a person might not see.
	Events []PageEvent `json:"events,omitempty"`
	// Messages counts those captured for the participant. It is nil without Lab.Mail.
	Messages *MessageCounts `json:"messages,omitempty"`

	// Signals are the obstacles that this session met, if SignalsMeasured is set.
	Signals         []Signal `json:"signals,omitempty"`
	SignalsMeasured bool     `json:"signalsMeasured,omitempty"`
	// Coverage is nil unless the actor was an [Explorer].
	Coverage *Coverage `json:"coverage,omitempty"`

	// ChangedWorld says whether a checkpoint changed over the role's turn. It is
	// nil unless roles took turns and the state was read before and after.
	ChangedWorld *bool `json:"changedWorld,omitempty"`
	// Overlapped lists the roles that were in a concurrent world at the same time.
	Overlapped []string `json:"overlapped,omitempty"`

	Cost      Cost      `json:"cost"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// CriterionResult is what came of a StopWhen condition or a task.
type CriterionResult struct {
	// ID is the task's id.
	ID          string `json:"id,omitempty"`
	Description string `json:"description,omitempty"`
	// Observable is false for a task without a hidden criterion.
	Observable bool `json:"observable"`
	// Measured is false if what the criterion reads was never observed.
	Measured bool `json:"measured"`
	Held     bool `json:"held"`
	// Turn is the turn after which it first held.
	Turn int `json:"turn,omitempty"`
	// HeldAtStart is set if it held before the participant's first action, and so
	// shows nothing of what the participant did.
	HeldAtStart bool `json:"heldAtStart,omitempty"`
}

// Step is one action that a participant attempted.
type Step struct {
	Turn   int    `json:"turn"`
	Action string `json:"action"`
	// Failure is empty if the action was performed.
	Failure string `json:"failure,omitempty"`
	// Blame says whether the app or the harness caused the Failure. It is empty
	// in bundles that did not record it.
	Blame Blame `json:"blame,omitempty"`
	// Replayed is set if the step came from a recording.
	Replayed bool `json:"replayed,omitempty"`
}

// PageEvent is something that the subject did during a session.
type PageEvent struct {
	Kind PageEventKind `json:"kind"`
	Text string        `json:"text"`
	// Step is the number of actions attempted when it happened.
	Step int `json:"step"`
}

// PageEventKind says what a [PageEvent] is.
type PageEventKind string

// The kinds of page event.
const (
	EventConsoleError  PageEventKind = "console_error"
	EventException     PageEventKind = "exception"
	EventRequestFailed PageEventKind = "request_failed"
	// EventServerError is a response with a 5xx status.
	EventServerError PageEventKind = "server_error"
	// EventRefused is a request to an origin that the lab does not declare.
	EventRefused  PageEventKind = "refused"
	EventDialog   PageEventKind = "dialog"
	EventDownload PageEventKind = "download"
	// EventHarness is something the harness did to the page, or noticed of it.
	EventHarness PageEventKind = "harness"
)

// Completed reports whether the session passed, on whoever's word.
func (p ParticipantResult) Completed() bool { return p.Status == StatusPassed }

// ReachedGoal reports whether the session passed and every hidden criterion
// that it was given held.
func (p ParticipantResult) ReachedGoal() bool {
	if !p.Completed() || p.StopWhen != nil && !p.StopWhen.Held {
		return false
	}
	for _, task := range p.Tasks {
		if task.Observable && !task.Held {
			return false
		}
	}
	return true
}
