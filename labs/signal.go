package labs

import "strings"

// Signal is an obstacle that the harness measured in a browser session. It
// never changes a verdict.
type Signal struct {
	Kind SignalKind `json:"kind"`
	// Text says in a sentence what is wrong.
	Text string `json:"text"`
	// Page is the path of the page on which it was first met.
	Page string `json:"page"`
	// Control describes the control concerned, if there is one.
	Control string `json:"control,omitempty"`
	// Step is the number of actions that the first of Participants had
	// attempted when it was met.
	Step int `json:"step"`
	// Participants has the ids of the sessions that met it.
	Participants []string `json:"participants,omitempty"`
	// Accepted is set if Lab.AcceptedSignals names it.
	Accepted bool `json:"accepted,omitempty"`
	// Reproduce has the steps that lead an [Explorer] to it from the start of a
	// session, each a Go expression for [Script].
	Reproduce []string `json:"reproduce,omitempty"`
	// Confirmed is set if those steps met it again in a fresh world.
	Confirmed bool `json:"confirmed,omitempty"`
}

// String gives the kind, the page and the text on one line.
func (s Signal) String() string { return string(s.Kind) + " on " + s.Page + ": " + s.Text }

// SignalKind says what a [Signal] is.
type SignalKind string

// The kinds of signal.
const (
	// SignalDeadControl is an enabled control whose use had no effect that a person could notice.
	SignalDeadControl SignalKind = "dead_control"
	// SignalLostInput is text that came back cut or garbled, or a form that came back wiped.
	SignalLostInput SignalKind = "lost_input"
	// SignalBrokenText is a program's debris on the page, such as "undefined".
	SignalBrokenText SignalKind = "broken_text"
	// SignalSilentFailure is a failed request of which the page said nothing, or said that it worked.
	SignalSilentFailure SignalKind = "silent_failure"
	// SignalBrokenLink is a link or an image that leads to an error.
	SignalBrokenLink SignalKind = "broken_link"
	// SignalPageError is an uncaught exception that followed an action.
	SignalPageError SignalKind = "page_error"
	// SignalCutOff is content that needs sideways scrolling of the page, or cannot be reached.
	SignalCutOff SignalKind = "cut_off"
	// SignalUnnamedControl is a control without an accessible name.
	SignalUnnamedControl SignalKind = "unnamed_control"
	// SignalFocusProblem is a keyboard's focus that is lost, invisible or trapped, or leaves a modal dialog.
	SignalFocusProblem SignalKind = "focus_problem"
)

// SignalKinds returns every kind of signal.
func SignalKinds() []SignalKind {
	return []SignalKind{
		SignalDeadControl, SignalLostInput, SignalBrokenText, SignalSilentFailure, SignalBrokenLink,
		SignalPageError, SignalCutOff, SignalUnnamedControl, SignalFocusProblem,
	}
}

// SignalPattern names signals: those of a kind, those with a part, or both.
type SignalPattern struct {
	Kind SignalKind
	// Part is looked for in a signal's text, control and page.
	Part string
}

// Matches reports whether p names s.
func (p SignalPattern) Matches(s Signal) bool {
	return (p.Kind == "" || p.Kind == s.Kind) &&
		(strings.Contains(s.Text, p.Part) || strings.Contains(s.Control, p.Part) || strings.Contains(s.Page, p.Part))
}

// Coverage says how far an [Explorer] got.
type Coverage struct {
	// Pages has the path of one page of each kind that it saw.
	Pages []string `json:"pages"`
	// Controls counts the distinct controls that it found, and Tried those that it used.
	Controls int `json:"controls"`
	Tried    int `json:"tried"`
	// Untried lists the others, each with the reason.
	Untried []string `json:"untried,omitempty"`
	// Complete is false if its budget ended while there was more to try.
	Complete bool `json:"complete"`
}
