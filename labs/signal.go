package labs

import "strconv"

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
	// View names the kind of page, with ":id" for what varies, and Key what the signal
	// is about there: a control, a field, a column or a text, without its row. Kind,
	// View and Key identify a signal from run to run.
	View string `json:"view,omitempty"`
	Key  string `json:"key,omitempty"`
	// Covers has the keys of all for which one signal stands: the dead links of a menu, or the missing images of a folder.
	Covers []string `json:"covers,omitempty"`
	// Expected and Got are the two sides of a wrong result.
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	// Request is the method and path of a request that failed, and Answer its status
	// and the start of its body.
	Request string `json:"request,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Source has up to three places in the app's code, likeliest first.
	Source []SourceLine `json:"source,omitempty"`
	// Log has what the app logged while it answered Request.
	Log []string `json:"log,omitempty"`
	// Before and After are frames of the bundle, from before the action and with the defect.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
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
	// Steps are the same steps as data.
	Steps []SignalStep `json:"steps,omitempty"`
	// Confirmed is set if those steps met it again.
	Confirmed bool `json:"confirmed,omitempty"`
}

// SourceLine is a place in the app's code. File is relative to the module's root.
type SourceLine struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// String gives the place as editors link it.
func (l SourceLine) String() string { return l.File + ":" + strconv.Itoa(l.Line) }

// SignalStep is one step towards a [Signal].
type SignalStep struct {
	Do ActionKind `json:"do"`
	Target
	// Value is the action's Text.
	Value string   `json:"value,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	Files []string `json:"files,omitempty"`
}

// Action returns the step for a [Script].
func (s SignalStep) Action() Action {
	return Action{Kind: s.Do, Target: s.Target, Text: s.Value, Keys: s.Keys, Files: s.Files}
}

// String gives the kind, the page and the text on one line.
func (s Signal) String() string { return string(s.Kind) + " on " + s.Page + ": " + s.Text }

// SignalKind says what a [Signal] is.
type SignalKind string

// The kinds of signal.
const (
	// SignalNotSaved is a value that was saved, and is missing or different when it is loaded again.
	SignalNotSaved SignalKind = "not_saved"
	// SignalWrongEffect is an action that changed another item, acted twice, or acted although it was cancelled.
	SignalWrongEffect SignalKind = "wrong_effect"
	// SignalWrongList is a list whose order, filter, pages or count disagree with its rows.
	SignalWrongList SignalKind = "wrong_list"
	// SignalStaleView is a view that differs from a fresh load of its address.
	SignalStaleView SignalKind = "stale_view"
	// SignalServerError is a 5xx, a panic or a dropped connection in answer to an action.
	SignalServerError SignalKind = "server_error"
	// SignalStuck is a page from which a person cannot go on.
	SignalStuck SignalKind = "stuck"
	// SignalCustom is a breach of one of the lab's own rules.
	SignalCustom SignalKind = "custom"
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

// SignalKinds returns every kind of signal, the gravest first.
func SignalKinds() []SignalKind {
	return []SignalKind{
		SignalNotSaved, SignalLostInput, SignalWrongEffect, SignalWrongList, SignalStaleView, SignalServerError,
		SignalSilentFailure, SignalStuck, SignalCustom, SignalPageError, SignalDeadControl, SignalBrokenLink,
		SignalBrokenText, SignalCutOff, SignalFocusProblem, SignalUnnamedControl,
	}
}
