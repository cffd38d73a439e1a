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
	// Current also takes an autonomous agent's word that it was blocked.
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
	}
	a.Friction = a.Lowered == SaidBlocked || finished && describesFriction(f.Message)
	a.ReachedGoal = labs.ParticipantResult{Status: a.Status, StopWhen: f.StopWhen, Tasks: f.Tasks}.ReachedGoal()
	return a
}
