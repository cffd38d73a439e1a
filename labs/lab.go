package labs

import (
	"context"
	"time"
)

// Lab declares one study. ID, Subject and Actor are required; every other zero
// value is a safe default, and none of them spends money.
type Lab struct {
	// ID names the lab in labels, reports and run directories: letters, digits,
	// "_", "." and "-", starting with a letter or digit.
	ID          string
	Title       string
	Description string

	// Subject is what is studied.
	Subject Subject
	// Sandbox is where a Tree, Clone, Terminal or Product subject runs. The
	// default is Bubblewrap.
	Sandbox Sandbox
	// Executor replaces the browser with the app's own state contract. It is
	// called once for each participant. If the executor is an io.Closer, it is
	// closed when the session ends.
	Executor func(context.Context, *World) (Executor, error)
	// Browser adjusts the browser that participants use.
	Browser Browser
	// Desktop, if set, seats participants at an X desktop inside the sandbox
	// instead of in this machine's browser.
	Desktop *XDesktop

	// Actor decides what participants do.
	Actor Actor
	// Mission is what participants are asked to achieve.
	Mission string
	// Participants lists who takes part. The default is one participant, or
	// Count identical ones.
	Participants []Participant
	Count        int
	// Persona and Device apply to participants that name none.
	Persona Persona
	Device  Device
	// SignIn is how participants that have none of their own start signed in.
	SignIn SignIn
	// Repeat runs each participant this many times, each time in a fresh world,
	// under the same Caps.
	Repeat int
	// Concurrency bounds how many sessions run at once. The default is the
	// number of participants. In a shared world, 1 means that roles take turns.
	Concurrency int
	// SharedWorld, if set, puts every participant into one world.
	SharedWorld *SharedWorld

	// StopWhen is a hidden criterion that ends a session as soon as it holds.
	StopWhen Condition
	// Tasks are goals whose hidden criteria are tracked but end nothing.
	Tasks []Task
	// Dwell holds a session still for a while and watches the subject.
	Dwell Dwell

	// Baseline is the file of the signals that the app is known to have, which
	// humanish accept writes. They fail nothing, and any other does. A missing
	// file is an empty one.
	Baseline string
	// AcceptedSignals accepts whole kinds of signal, or areas of the app. They are
	// still reported, and fail neither HaveNoSignals nor the gate.
	AcceptedSignals []SignalPattern
	// Invariants are rules of your own, whose breaches are signals.
	Invariants []Invariant

	// Secrets are values that participants may type as {{NAME}} without seeing them.
	Secrets []Secret
	// Mail, if set, captures the messages that the subject sends.
	Mail *Mail

	// Caps limits what models may spend.
	Caps Caps
	// Rates prices models by name, and overrides the built-in rate table.
	Rates map[string]Rates
	// Analysis configures the model's review of a finished live run.
	Analysis Analysis

	// Recording is the file to which a live run writes its journeys, and from
	// which other runs replay them for free.
	Recording string
	// Replay treats a lab with a free actor, such as a local model, like a paid
	// one: runs replay Recording, and only a live invocation asks the actor.
	Replay bool
	// Heal makes a live run replay Recording while its steps fit, and ask the
	// actor only from there on.
	Heal bool
	// SkipReplayCheck writes new journeys without first replaying each on a
	// fresh world, which is free but opens one more world for each.
	SkipReplayCheck bool

	// Timeout bounds the whole run, set-up included. By default only the test's
	// own deadline does.
	Timeout time.Duration
	// SessionTimeout bounds each participant's session. The default is 30
	// minutes, or 5 for a script or a replay, or 60 in a visible browser.
	SessionTimeout time.Duration

	// RedactScreenshots blurs frames before they are stored, which lets a
	// bundle be ShareReady. Actors always see the raw frame.
	RedactScreenshots bool
	// KeepFrames says which frames a bundle keeps. The default is FramesAll,
	// or for an Explorer one for each view and each signal.
	KeepFrames FramePolicy
	// AllowPublicTargets permits subjects and origins that are not on loopback.
	AllowPublicTargets bool
	// DryRun writes a bundle that describes the plan, and starts nothing.
	DryRun bool

	yaml *yamlOrigin // set if the lab was loaded from a file
}

// File returns the path from which the lab was loaded, or "" for a lab
// declared in Go.
func (l Lab) File() string {
	if l.yaml == nil {
		return ""
	}
	return l.yaml.file.Path
}

// Paid reports whether running the lab can cost money, through an actor, the
// sandbox or an analysis that it asks for.
func (l Lab) Paid() bool {
	if _, hosted := l.Sandbox.(E2B); hosted || l.Analysis.requested() {
		return true
	}
	for _, p := range l.declared() {
		if p.Actor != nil && p.Actor.paid() {
			return true
		}
	}
	return false
}

// Task is one goal within a mission. Participants read Goal and never Success.
type Task struct {
	ID   string
	Goal string
	// Success is the hidden criterion. A task without one is unobservable.
	Success Condition
}

// Dwell is a window in which the participant does nothing while frames are
// saved and criteria are checked. It happens at most once in a session. The
// zero value declares none.
type Dwell struct {
	// For is the window's length, from one second to one hour.
	For time.Duration
	// Every is the time between frames: at least one second, by default ten.
	Every time.Duration
	// When opens the window. The default is the start of the session.
	When Condition
	// Stop ends the session, as ConditionMatched, when the window closes.
	Stop bool
}

// Secret is a value that is substituted for {{Name}} in typed text at the last
// moment, and removed from prompts, evidence and messages.
type Secret struct {
	Name string
	// Value defaults to the environment variable called Name.
	Value string
}

// Analysis configures one model request that reads a finished live run and
// writes findings. It is on by default for paid labs; setting any field but Off
// asks for it, which makes a lab paid. Its limit is separate from Caps.
type Analysis struct {
	Off bool
	// MaxCost refuses a request whose worst case is higher. The default is $3.
	MaxCost Money
	// Model is asked at the server of the lab's first paid model. It defaults to
	// gpt-6.1-sol, to claude-sonnet-5-5 for [Anthropic], and to the actor's own
	// model for [Chat].
	Model           string
	Question        string
	Timeout         time.Duration
	MaxOutputTokens int
}

func (a Analysis) requested() bool { return !a.Off && a != Analysis{} }
