package labs

import "context"

// Executor is what a participant drives. Calls come from one session, one at a
// time. A call that outlives its context is abandoned, and a panic ends the
// session as a harness fault.
type Executor interface {
	// Observe reports the subject's present state without changing it.
	Observe(context.Context) (Observation, error)
	// Execute performs one action. An *ActionError lets the session go on; any
	// other error ends it with ActorError.
	Execute(context.Context, Action) error
}

// Provider decides one participant's turns. It must give up when its context
// ends, and must not resend a request by itself if Request.Capped is set.
type Provider interface {
	NextTurn(context.Context, Request) (Turn, error)
}

// Debriefer is a Provider that can give a closing report after a hidden
// criterion has ended the session. It is asked once, and its Turn must hold a
// Report and no actions.
type Debriefer interface {
	Debrief(context.Context, Request) (Turn, error)
}

// Observation is what an executor sees. Only the screenshot, or a terminal's
// screen, is stored as evidence.
type Observation struct {
	// StateSignature changes when the subject makes progress. It is used when
	// AppState is nil; see [StableProgressKey].
	StateSignature string
	// Screenshot is a PNG, or nil.
	Screenshot []byte
	// AppState is the app's own state, as JSON would hold it.
	AppState map[string]any
	URL      string
	Title    string
	// Text is the text that a person can see on the page, scrolling if need be,
	// or the terminal's screen.
	Text string
	// Written is Text as the markup has it, if styles change its case or spacing.
	// Passed are the toasts and other messages that have come and gone since the
	// last turn. Both are for criteria: a provider is told of messages in Notices.
	Written string
	Passed  []string
	// Outline is the accessibility outline, whose references are Target.Ref values.
	Outline string
	// Notices tell the participant of what a screenshot does not show, such as
	// an open dialog or a finished download.
	Notices []string
	// ScrollY is how far the participant has scrolled, if that is known.
	ScrollY *int
	// ExitStatus is set once a terminal's program has ended.
	ExitStatus *int
}

// Request asks a provider for a turn. It holds no hidden criterion, and its
// text holds no secret.
type Request struct {
	// Turn counts from 1.
	Turn int
	// Instructions are the persona, device, mission and tasks. They are the
	// same on every turn.
	Instructions string
	Observation  Observation
	// Results say what came of each action of the previous turn.
	Results []ActionResult
	// Hint is advice for this turn alone, when the participant seems stuck.
	Hint string
	// Acknowledged are the previous turn's safety checks that the lab allows.
	Acknowledged []SafetyCheck
	// Capped is set when a cap depends on every request's cost being known.
	Capped bool
}

// ActionResult is what came of an action. Failure is empty if it was performed.
type ActionResult struct {
	Action  Action
	Failure string
	// Blame is set if the action was attempted and failed.
	Blame Blame
	// Control names what an action by pixel, reference or focus was done to, with
	// its row, if the executor knows.
	Control string
}

// Turn is a provider's decision. Done, or no actions, ends the session.
type Turn struct {
	Actions []Action
	Done    bool
	// Outcome is what the participant says of its mission. If it is empty, the
	// first line of the last Message may declare it: "REACHED THE GOAL.",
	// "DID NOT REACH THE GOAL." or "BLOCKED."
	Outcome   Outcome
	Message   string
	Reasoning string
	// Usage is nil if it is unknown, which is never taken for zero.
	Usage *Usage
	// Model is the model that answered, if the provider knows.
	Model string
	// SafetyChecks must be acknowledged before Actions are performed.
	SafetyChecks []SafetyCheck
	// Interruption is set if the reply was cut short. Actions are then discarded.
	Interruption Interruption
	// Report answers a Debrief.
	Report *ClosingReport
}

// Usage counts one request's tokens. Input includes the cached and the
// cache-write tokens; Output includes reasoning.
type Usage struct {
	Input, Output                int64
	CachedInput, CacheWriteInput int64
}

// SafetyCheck is a provider's request for approval.
type SafetyCheck struct {
	ID, Code, Message string
}

// ClosingReport is a participant's account of a session.
type ClosingReport struct {
	// Summary has at most 4,000 characters.
	Summary string
	// Friction lists at most 8 difficulties, each of at most 2,000 characters.
	Friction []string
	// Tasks has an opinion of each task, or of the mission if there are none.
	Tasks []TaskOpinion
}

// TaskOpinion is what a model said of a task afterwards. It is that model's
// opinion, and no measure of what a person would find.
type TaskOpinion struct {
	// Task is the id of a task, or "" for the mission.
	Task string `json:"task,omitempty"`
	// Expected is what the participant expected to happen, in at most 2,000 characters.
	Expected string `json:"expected"`
	// Ease is from 1, very difficult, to 7, very easy.
	Ease int `json:"ease"`
}

// Outcome is what a participant says of its mission.
type Outcome string

// The outcomes that a participant can declare.
const (
	OutcomeReached    Outcome = "reached"
	OutcomeNotReached Outcome = "not_reached"
	OutcomeBlocked    Outcome = "blocked"
)

// Interruption is why a provider's reply was cut short.
type Interruption string

// The interruptions. The limits end a session with BudgetReached, the others
// with HarnessError.
const (
	InterruptionOutputLimit Interruption = "output_limit"
	InterruptionTokenLimit  Interruption = "token_limit"
	// InterruptionAdapterLimit means that the provider refused to send the request.
	InterruptionAdapterLimit     Interruption = "adapter_limit"
	InterruptionIncomplete       Interruption = "incomplete"
	InterruptionUnexpectedStatus Interruption = "unexpected_status"
)
