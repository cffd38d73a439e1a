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
	Summary string `json:"summary"`
	Grade   label  `json:"grade"`
	Cost    label  `json:"cost"`
}

// runData is all that the page shows. Every judgement is made, and worded, here.
type runData struct {
	Schema string `json:"schema"`
	RunID  string `json:"runId"`
	LabID  string `json:"labId"`
	Headline
	Mission      string        `json:"mission,omitempty"`
	CreatedAt    string        `json:"createdAt"`
	DurationMS   int64         `json:"durationMs"`
	Banners      []label       `json:"banners,omitempty"`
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
	ID      string `json:"id"`
	Persona string `json:"persona,omitempty"`
	Device  string `json:"device,omitempty"`
	Outcome label  `json:"outcome"`
	// Mode is "replay" or "healed" for a session that is no fresh sample.
	Mode       string   `json:"mode,omitempty"`
	Message    string   `json:"message,omitempty"`
	Friction   []string `json:"friction,omitempty"`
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

	// itemSteps holds, for each item of the trace, the index of the step that shows it.
	itemSteps []int
}

// step is an action on the frame that the participant saw when choosing it, or
// a frame on which it did nothing.
type step struct {
	Title string `json:"title"`
	Turn  int    `json:"turn,omitempty"`
	// MS is the time since the session began.
	MS int64 `json:"ms,omitempty"`
	// Frame and Screen count from 1 in runData.Frames and participant.Screens.
	Frame  int         `json:"frame,omitempty"`
	Screen int         `json:"screen,omitempty"`
	Point  *labs.Point `json:"point,omitempty"`
	// Focus is set if the control at Point had the keyboard's focus.
	Focus   bool   `json:"focus,omitempty"`
	Failure string `json:"failure,omitempty"`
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

type analysisData struct {
	Summary     string    `json:"summary"`
	Note        string    `json:"note"`
	Findings    []finding `json:"findings,omitempty"`
	Limitations []string  `json:"limitations,omitempty"`
}

type finding struct {
	Title    string  `json:"title"`
	Summary  string  `json:"summary"`
	Impact   label   `json:"impact"`
	Reach    string  `json:"reach"`
	NextStep string  `json:"nextStep,omitempty"`
	Claims   []claim `json:"claims,omitempty"`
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
}
