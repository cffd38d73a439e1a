// Package judge is the one judge of a session. A bundle stores its answer and
// the version of the rules, and every reader takes that answer.
package judge

import "github.com/humanishtest/humanish/labs"

// Rules is a version of the rules. Released rules never change, since bundles
// are verified by the rules that they were written under: a correction, also to
// the phrases, is a new version.
type Rules int

// The versions of the rules.
const (
	// First judges the bundles that name no version: humanish's, and those of
	// this library's first release.
	First Rules = 1
	// Current also takes an autonomous agent's word that it was blocked, and
	// lowers a pass for NothingShown and NoOutcome.
	Current Rules = 2
)

// Facts are what the evidence of a session shows.
type Facts struct {
	// Status is the one that follows from Reason, or that of a session without a trace.
	Status   labs.Status
	Reason   labs.CompletionReason
	Source   labs.CompletionSource
	Declared labs.Outcome
	// Engaged is set if the participant acted or spoke, and Matched if StopWhen
	// or a dwell ended the session.
	Engaged, Matched bool
	// Watched is set for a session that held a dwell, or whose script only
	// visits and waits. Its criteria may hold from the start.
	Watched bool
	// Asked is set if the participant had to be asked for an outcome.
	Asked bool
	// Message is the participant's last word.
	Message  string
	StopWhen *labs.CriterionResult
	Tasks    []labs.CriterionResult
}

// Answer is what a session amounts to.
type Answer struct {
	// Status is that of the Facts, unless the judge Lowered a pass.
	Status  labs.Status `json:"status"`
	Lowered Why         `json:"lowered,omitempty"`
	// Source is that of the recorded completion, even if that was lowered.
	Source labs.CompletionSource `json:"source,omitempty"`
	// ReachedGoal is set if the session passed and every hidden criterion held.
	ReachedGoal bool `json:"reachedGoal"`
	// Friction is set if the participant's last word tells of a difficulty.
	Friction bool `json:"friction,omitempty"`
}

// Why is the reason for which a pass was lowered.
type Why string

// The reasons to lower a pass.
const (
	// Hollow: the session had no action, no message and no matched condition.
	Hollow Why = "hollow"
	// SaidBlocked: the participant said that it was blocked.
	SaidBlocked Why = "said_blocked"
	// NothingShown: the hidden criteria held before the first action.
	NothingShown Why = "nothing_shown"
	// NoOutcome: a model stopped acting and gave no outcome, even when asked.
	NoOutcome Why = "no_outcome"
)

// Session judges a session. It is pure.
func Session(rules Rules, f Facts) Answer {
	a := Answer{Status: f.Status, Source: f.Source}
	if f.Status != labs.StatusPassed {
		return a
	}
	finished := f.Reason == labs.GoalSatisfied
	switch {
	case finished && !f.Matched && !f.Engaged:
		a.Status, a.Lowered = labs.StatusIncomplete, Hollow
	case f.Declared == labs.OutcomeBlocked && (finished || rules > First),
		finished && f.Declared == "" && !f.Matched && reportsBlocker(f.Message):
		a.Status, a.Lowered = labs.StatusBlocked, SaidBlocked
	case rules == First:
	case !f.Watched && heldFromTheStart(f):
		a.Status, a.Lowered = labs.StatusIncomplete, NothingShown
	case f.Asked && f.Declared == "" && !f.Matched:
		a.Status, a.Lowered = labs.StatusIncomplete, NoOutcome
	}
	a.Friction = a.Lowered == SaidBlocked || finished && describesFriction(f.Message)
	a.ReachedGoal = labs.ParticipantResult{Status: a.Status, StopWhen: f.StopWhen, Tasks: f.Tasks}.ReachedGoal()
	return a
}

// heldFromTheStart reports whether no criterion can owe anything to the
// participant. A StopWhen that holds at the start leaves no time for the tasks.
func heldFromTheStart(f Facts) bool {
	if f.StopWhen != nil {
		return f.StopWhen.HeldAtStart
	}
	early := false
	for _, task := range f.Tasks {
		if task.Observable && !task.HeldAtStart {
			return false
		}
		early = early || task.HeldAtStart
	}
	return early
}
