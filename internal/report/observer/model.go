package observer

import (
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// dataSchema names the shape below, which web/data.d.ts repeats for the page.
// It is derived from the bundle on every rendering, so it may change freely.
const dataSchema = "humanishtest.observer-data.v1"

// A label's tone is how it is coloured and signed.
const (
	good  = words.Good
	warn  = words.Warn
	bad   = words.Bad
	quiet = words.Quiet
)

// label is a judgement in a few words, and a sentence that explains it.
type label struct {
	Text string     `json:"text"`
	Tone words.Tone `json:"tone"`
	Note string     `json:"note,omitempty"`
}

type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Headline is a run in a few words, as the top of its page gives it.
type Headline struct {
	Title   string `json:"title"`
	Mode    string `json:"mode"`
	Verdict label  `json:"verdict"`
	// Share counts those who reached the goal, as in "15/36", and Of says so.
	// Summary is the review's line, which counts completions on whoever's word.
	Share   string `json:"share"`
	Of      string `json:"of"`
	Summary string `json:"summary"`
	// Found counts the signals that the lab does not accept, if there are any.
	Found string `json:"found,omitempty"`
	Grade label  `json:"grade"`
	Cost  label  `json:"cost"`
}

// runData is all that the page shows. Every judgement is made, and worded, here.
type runData struct {
	Schema string `json:"schema"`
	RunID  string `json:"runId"`
	LabID  string `json:"labId"`
	Headline
	Mission    string  `json:"mission,omitempty"`
	CreatedAt  string  `json:"createdAt"`
	DurationMS int64   `json:"durationMs"`
	Banners    []label `json:"banners,omitempty"`
	// Endings stand under the verdict.
	Endings   []label    `json:"endings,omitempty"`
	Obstacles []obstacle `json:"obstacles,omitempty"`
	// Limits says what Obstacles cannot hold.
	Limits       string        `json:"limits,omitempty"`
	Coverage     []coverage    `json:"coverage,omitempty"`
	Funnel       []task        `json:"funnel,omitempty"`
	Participants []participant `json:"participants"`
	World        *world        `json:"world,omitempty"`
	Analysis     *analysisData `json:"analysis,omitempty"`
	Gaps         []string      `json:"gaps,omitempty"`
	Facts        []fact        `json:"facts,omitempty"`
	Events       []label       `json:"events,omitempty"`
	// Frames holds each frame's address once, however many steps show it.
	Frames []string `json:"frames,omitempty"`
	// Follow makes the page ask its server for newer data.
	Follow bool `json:"follow,omitempty"`
	// Library is the address of the list of runs, if the page is served with one.
	Library string `json:"library,omitempty"`
	// Watch is the address that lists the runs of a watch, if one serves the page.
	Watch string `json:"watch,omitempty"`
}

// obstacle is something that got in participants' way.
type obstacle struct {
	// Basis says whether it was measured, or whose opinion it is.
	Basis  string `json:"basis"`
	Kind   string `json:"kind"`
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	// Met has one moment for each session that met it, of which Missed did not reach the goal.
	Met    []moment `json:"met,omitempty"`
	Missed int      `json:"missed"`

	// Also has what a model or a participant said of the same fault.
	Also []obstacle `json:"also,omitempty"`
	// Members are the signals for which one row stands.
	Members  []obstacle `json:"members,omitempty"`
	Accepted bool       `json:"accepted,omitempty"`

	signal labs.Signal
	// quote is how an analysis' evidence gives it, and ofAction is set if an action, not a page, is at fault.
	quote    string
	ofAction bool

	// These are a finding's.
	Exposure    string  `json:"exposure,omitempty"`
	NextStep    string  `json:"nextStep,omitempty"`
	Claims      []claim `json:"claims,omitempty"`
	Corrections []label `json:"corrections,omitempty"`
	cited       []string
}

type task struct {
	ID         string `json:"id"`
	Goal       string `json:"goal,omitempty"`
	Completed  int    `json:"completed"`
	Sessions   int    `json:"sessions"`
	Note       string `json:"note,omitempty"`
	Observable bool   `json:"observable"`
}

type participant struct {
	ID string `json:"id"`
	// Declared is the participant, of whom Lab.Repeat makes several sessions.
	Declared string `json:"declared"`
	Persona  string `json:"persona,omitempty"`
	Device   string `json:"device,omitempty"`
	Outcome  label  `json:"outcome"`
	// Reached is set if it reached the goal, and Missed if it began and ended by itself without.
	Reached bool `json:"reached,omitempty"`
	Missed  bool `json:"missed,omitempty"`
	// CutShort is set if a limit or an error ended the session.
	CutShort bool `json:"cutShort,omitempty"`
	// Opening is the step that tells most: the one whose failure ended the session, or else the last.
	Opening int          `json:"opening"`
	Effort  *labs.Effort `json:"effort,omitempty"`
	// Mode is "replay" or "healed" for a session that is no fresh sample.
	Mode       string   `json:"mode,omitempty"`
	Message    string   `json:"message,omitempty"`
	Friction   []string `json:"friction,omitempty"`
	Opinions   []string `json:"opinions,omitempty"`
	Criteria   []label  `json:"criteria,omitempty"`
	Facts      []fact   `json:"facts,omitempty"`
	Assignment string   `json:"assignment,omitempty"`
	Actions    int      `json:"actions"`
	Errors     int      `json:"errors"`
	DurationMS int64    `json:"durationMs"`
	Cost       string   `json:"cost"`
	// Width and Height are the size that the frames had before they were blurred.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	// Screens holds a terminal's screens.
	Screens []string `json:"screens,omitempty"`
	Steps   []step   `json:"steps,omitempty"`
	Signals []signal `json:"signals,omitempty"`

	// itemSteps holds, for each item of the trace, the index of the step that shows it.
	itemSteps []int
	// actionSteps holds the index of each action's step.
	actionSteps []int
}

// step is an action on the frame that the participant saw when choosing it, or
// a frame on which it did nothing.
type step struct {
	Title string `json:"title"`
	// Number counts actions, as failure messages do. Other steps have none.
	Number int `json:"number,omitempty"`
	Turn   int `json:"turn,omitempty"`
	// Start marks the page's loading, which is a step if a signal was met then.
	Start   bool   `json:"start,omitempty"`
	Address string `json:"address,omitempty"`
	// Typed is the same for steps that typed the same text.
	Typed int `json:"typed,omitempty"`
	// MS is the time since the session began.
	MS int64 `json:"ms,omitempty"`
	// Frame and Screen count from 1 in runData.Frames and participant.Screens.
	Frame  int         `json:"frame,omitempty"`
	Screen int         `json:"screen,omitempty"`
	Point  *labs.Point `json:"point,omitempty"`
	// Focus is set if the control at Point had the keyboard's focus.
	Focus   bool   `json:"focus,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Ours is set if the harness caused the Failure, and not the app.
	Ours bool `json:"ours,omitempty"`
	// Origin is "replayed", or "healed" for a model's step after replayed ones.
	Origin string `json:"origin,omitempty"`
	Notes  []note `json:"notes,omitempty"`
}

// note is something said before a step, or that happened after it.
type note struct {
	Kind  noteKind `json:"kind"`
	Title string   `json:"title,omitempty"`
	Text  string   `json:"text,omitempty"`
}

type noteKind string

const (
	noteSaid    noteKind = "said"
	noteThought noteKind = "thought"
	noteError   noteKind = "error"
	noteSignal  noteKind = "signal"
	noteMet     noteKind = "met"
	noteNotice  noteKind = "notice"
	noteOutput  noteKind = "output"
)

// world has Turns if roles took turns, and Windows if they acted at once.
type world struct {
	Title   string      `json:"title"`
	Limits  []string    `json:"limits,omitempty"`
	Turns   []worldTurn `json:"turns,omitempty"`
	Windows []window    `json:"windows,omitempty"`
	States  []state     `json:"states,omitempty"`
}

// worldTurn is a role's turn, or the checkpoint between two.
type worldTurn struct {
	Role       string `json:"role,omitempty"`
	Skipped    string `json:"skipped,omitempty"`
	Checkpoint string `json:"checkpoint,omitempty"`
	Changed    bool   `json:"changed,omitempty"`
}

// window and state are in milliseconds from the earliest of them.
type window struct {
	Role string `json:"role"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
}

type state struct {
	At      int64 `json:"at"`
	Changed bool  `json:"changed,omitempty"`
}

// analysisData is an analysis without its findings, which are among the obstacles.
type analysisData struct {
	Summary string `json:"summary"`
	Note    string `json:"note"`
	// Unread is set if the model was not shown every session.
	Unread      string   `json:"unread,omitempty"`
	Dismissed   []label  `json:"dismissed,omitempty"`
	Limitations []string `json:"limitations,omitempty"`
}

type claim struct {
	Text  string   `json:"text"`
	Basis string   `json:"basis"`
	Cites []moment `json:"cites,omitempty"`
}

// moment is one step of one participant. Steps count from 1.
type moment struct {
	ID   string `json:"id"`
	Step int    `json:"step"`
	// Signal counts from 1 in participant.Signals.
	Signal int `json:"signal,omitempty"`
}
