package bundle

import (
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/labs"
)

// The statuses that a stream can have beside those of labs.
const (
	StatusQueued    labs.Status = "queued"
	StatusPreparing labs.Status = "preparing"
	StatusComplete  labs.Status = "complete"
)

// Pending reports whether a session with that status has yet to end.
func Pending(s labs.Status) bool {
	return s == StatusQueued || s == StatusPreparing || s == labs.StatusRunning
}

// StatusOf returns the status of a session that ended for that reason.
func StatusOf(reason labs.CompletionReason) labs.Status {
	switch reason {
	case labs.GoalSatisfied, labs.TurnCompleted:
		return labs.StatusPassed
	case labs.GaveUp:
		return labs.StatusAbandoned
	case labs.BlockedApproval:
		return labs.StatusBlocked
	case labs.TimedOut:
		return labs.StatusTimedOut
	case labs.BudgetReached:
		return labs.StatusIncomplete
	}
	return labs.StatusFailed
}

// Simulation is the summary of a session.
type Simulation struct {
	ID          string      `json:"id"`
	Index       int         `json:"index"`
	PersonaID   string      `json:"personaId"`
	ScenarioID  string      `json:"scenarioId"`
	Status      labs.Status `json:"status"`
	StreamKind  string      `json:"streamKind"`
	Mode        string      `json:"mode"`
	Progress    float64     `json:"progress"`
	CurrentStep string      `json:"currentStep"`
	Summary     string      `json:"summary"`
	StreamIDs   []string    `json:"streamIds"`
	StartedAt   time.Time   `json:"startedAt"`
	UpdatedAt   time.Time   `json:"updatedAt"`
}

// Stream is the evidence of a session.
type Stream struct {
	ID        string      `json:"id"`
	SimID     string      `json:"simId"`
	LaneID    string      `json:"laneId,omitempty"`
	Kind      string      `json:"kind"`
	Label     string      `json:"label"`
	Status    labs.Status `json:"status"`
	Transport string      `json:"transport"`
	UpdatedAt time.Time   `json:"updatedAt"`
	Embed     *Embed      `json:"embed,omitempty"`
	Viewport  *Viewport   `json:"viewport,omitempty"`
	UI        *UI         `json:"ui,omitempty"`
	// Actor is nil until the session begins, and stays so if it never does.
	Actor     *Trace     `json:"actor,omitempty"`
	Artifacts []Artifact `json:"artifacts"`

	// The rest is ours.
	Seat     *Seat     `json:"seat,omitempty"`
	Geometry *Geometry `json:"geometry,omitempty"`
	Skipped  *Skip     `json:"skipped,omitempty"`
	// Answer is the judge's, given when the session ended or was skipped.
	Answer *judge.Answer `json:"judged,omitempty"`
}

// Embed is the picture that stands for a stream.
type Embed struct {
	Kind  string `json:"kind"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
}

// Viewport is the screen that a session had.
type Viewport struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"deviceScaleFactor"`
	Mobile bool    `json:"isMobile"`
}

// UI says where a session began and how it ended.
type UI struct {
	Route         string      `json:"route,omitempty"`
	Intent        string      `json:"intent,omitempty"`
	State         string      `json:"state,omitempty"`
	ActorStatus   labs.Status `json:"actorStatus,omitempty"`
	ScreenshotURL string      `json:"screenshotUrl,omitempty"`
}

// Surface is what a participant drives.
type Surface string

// The surfaces.
const (
	SurfaceBrowser  Surface = "browser"
	SurfaceState    Surface = "state"
	SurfaceTerminal Surface = "terminal"
	SurfaceDesktop  Surface = "desktop"
)

// Seat is what was declared of a session.
type Seat struct {
	// ID is the session's, and Declared the participant's if Repeat made them differ.
	ID       string `json:"id"`
	Declared string `json:"declared"`
	// Persona is the persona's id.
	Persona     string `json:"persona,omitempty"`
	PersonaName string `json:"personaName,omitempty"`
	// Traits are the persona's traits as the prompt applied them.
	Traits      []string    `json:"traits,omitempty"`
	Instruction string      `json:"instruction,omitempty"`
	Device      labs.Device `json:"device,omitempty"`
	// Limits are the enforced limits in words; see [LimitsOf].
	Limits  []string          `json:"limits,omitempty"`
	Tags    map[string]string `json:"tags,omitempty"`
	Surface Surface           `json:"surface"`
	// Actor is the kind of actor, such as "script" or "openai-computer-use".
	Actor string `json:"actor"`
	Model string `json:"model,omitempty"`
	// Agent marks a coding agent that runs by itself, outside the loop.
	Agent bool `json:"agent,omitempty"`
	// OnlyLooks marks a script that only visits and waits.
	OnlyLooks bool `json:"onlyLooks,omitempty"`
	// StopWhen describes that hidden criterion, if there is one.
	StopWhen string `json:"stopWhen,omitempty"`
	Tasks    []Task `json:"tasks,omitempty"`
}

// Task is a declared task. Success describes its hidden criterion, if any.
type Task struct {
	ID      string `json:"id"`
	Goal    string `json:"goal"`
	Success string `json:"success,omitempty"`
}

// Geometry is the screen as it was measured.
type Geometry struct {
	// Width and Height are in CSS pixels, and Scale is device pixels to each.
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
	Touch  bool    `json:"touch"`

	UserAgent   string `json:"userAgent,omitempty"`
	FrameWidth  int    `json:"frameWidth,omitempty"`
	FrameHeight int    `json:"frameHeight,omitempty"`
	// FrameScale is the number of a frame's pixels to a CSS pixel.
	FrameScale float64 `json:"frameScale,omitempty"`
	Browser    string  `json:"browser,omitempty"`
}

// Skip is why a session never began.
type Skip struct {
	Cause  labs.StopCause `json:"cause"`
	Detail string         `json:"detail"`
}

// The protocols and lanes of a trace.
const (
	ProtocolLoop  = "cua-loop"
	LaneLoop      = "computer-use"
	ProtocolAgent = "terminal-exec"
	LaneAgent     = "terminal"
)

// Trace is what a participant did.
type Trace struct {
	Schema           string                `json:"schema"`
	Provider         string                `json:"provider"`
	ProviderVersion  string                `json:"providerVersion,omitempty"`
	Protocol         string                `json:"protocol"`
	Lane             string                `json:"lane"`
	Persona          TracePersona          `json:"persona"`
	Redaction        Redaction             `json:"redaction"`
	StartedAt        time.Time             `json:"startedAt"`
	CompletedAt      time.Time             `json:"completedAt,omitzero"`
	DurationMs       float64               `json:"durationMs"`
	Status           labs.Status           `json:"status"`
	CompletionReason labs.CompletionReason `json:"completionReason,omitempty"`
	StopCause        labs.StopCause        `json:"stopCause,omitempty"`
	Reason           string                `json:"reason"`
	IDs              TraceIDs              `json:"ids"`
	Counts           Counts                `json:"counts"`
	Items            []Item                `json:"items"`
	Capabilities     Capabilities          `json:"capabilities"`

	TokenUsage      *TokenUsage    `json:"tokenUsage,omitempty"`
	ModelSettings   *ModelSettings `json:"modelSettings,omitempty"`
	EstimatedCost   *EstimatedCost `json:"estimatedCost,omitempty"`
	TaskFunnel      *TaskFunnel    `json:"taskFunnel,omitempty"`
	DeclaredOutcome labs.Outcome   `json:"declaredOutcome,omitempty"`
	UsageIncomplete bool           `json:"interactionUsageIncomplete,omitempty"`
	AffordanceUse   *AffordanceUse `json:"affordanceUse,omitempty"`
	Debrief         *Debrief       `json:"debrief,omitempty"`

	// The rest is ours.
	Signals  *Signals              `json:"signals,omitempty"`
	StopWhen *labs.CriterionResult `json:"stopWhen,omitempty"`
	// Effort has an entry for each turn, from turn 0.
	Effort []labs.Effort `json:"effort,omitempty"`
	// Account holds each request's usage and the rates, from which the cost follows.
	Account *budget.Account `json:"account,omitempty"`
}

// TracePersona says how the participant was instructed.
type TracePersona struct {
	ID            string   `json:"id"`
	TraitsApplied []string `json:"traitsApplied"`
	PromptDigest  string   `json:"promptDigest"`
}

// TraceIDs names the model that answered.
type TraceIDs struct {
	Model string `json:"model,omitempty"`
}

// Counts sums a trace's items.
type Counts struct {
	Turns           int `json:"turns"`
	Actions         int `json:"actions"`
	MaterialActions int `json:"materialActions"`
	Screenshots     int `json:"screenshots"`
	Reasonings      int `json:"reasonings"`
	Messages        int `json:"messages"`
	IdleTurns       int `json:"idleTurns"`
	NoProgressTurns int `json:"noProgressTurns"`
	DebriefCalls    int `json:"debriefCalls,omitempty"`
}

// Add counts an item.
func (c *Counts) Add(item *Item) {
	c.Turns = max(c.Turns, item.Turn)
	if item.Frame != nil {
		c.Screenshots++
	}
	switch item.Kind {
	case KindAction, KindCommand:
		c.Actions++
		if item.Affordance != AffordanceObservation && item.Failure == "" {
			c.MaterialActions++
		}
	case KindReasoning:
		c.Reasonings++
	case KindMessage:
		c.Messages++
	}
}

// Capabilities describes the actor to humanish's readers.
type Capabilities struct {
	Headless              bool     `json:"headless"`
	StructuredTrace       bool     `json:"structuredTrace"`
	Lanes                 []string `json:"lanes"`
	ProducesScreenshots   bool     `json:"producesScreenshots"`
	ByoModel              bool     `json:"byoModel"`
	PreGrantableApprovals bool     `json:"preGrantableApprovals"`
	InProcessTools        bool     `json:"inProcessTools"`
	License               string   `json:"license"`
}

// ModelSettings are those that the lab declared.
type ModelSettings struct {
	ReasoningEffort string `json:"reasoningEffort"`
	MaxOutputTokens int    `json:"maxOutputTokens,omitempty"`
	// Frames is set if a model that reads was shown the screenshots too.
	Frames bool `json:"frames,omitempty"`
}

// Kind says what an Item is.
type Kind string

// The kinds of item. A page event and a terminal's screen are notices.
const (
	KindMessage    Kind = "message"
	KindReasoning  Kind = "reasoning"
	KindAction     Kind = "ui_action"
	KindScreenshot Kind = "screenshot"
	KindNotice     Kind = "notice"
	KindApproval   Kind = "approval"
	KindToolCall   Kind = "tool_call"
	KindCommand    Kind = "command"
	KindFileChange Kind = "file_change"
	KindPlan       Kind = "plan"
)

// Item is one entry of a trace.
type Item struct {
	ID        string      `json:"id"`
	Kind      Kind        `json:"kind"`
	Lifecycle string      `json:"lifecycle"`
	Title     string      `json:"title"`
	At        time.Time   `json:"at,omitzero"`
	Status    string      `json:"status,omitempty"`
	Text      string      `json:"text,omitempty"`
	Coord     *labs.Point `json:"coord,omitempty"`
	Frame     *FrameRef   `json:"screenshotRef,omitempty"`

	// The rest is ours. Turn is 0 before the first request.
	Turn int `json:"turn,omitempty"`
	// Failure, Replayed and Affordance describe an action.
	Failure    string `json:"failure,omitempty"`
	Replayed   bool   `json:"replayed,omitempty"`
	Affordance string `json:"affordance,omitempty"`
	// Typed is the same for two actions of a run that typed the same text, of which it tells nothing else.
	Typed int `json:"typed,omitempty"`
	// Address is where an explorer took the action.
	Address string `json:"address,omitempty"`
	// Blame says who caused a Failure.
	Blame labs.Blame `json:"blame,omitempty"`
	// Mark is nil for an action whose surface cannot tell what it was done to.
	Mark *ActionMark `json:"mark,omitempty"`
	// Event marks a page event, and Step is the number of actions attempted by then.
	Event labs.PageEventKind `json:"event,omitempty"`
	Step  int                `json:"step,omitempty"`
	// Screen marks a notice whose Text is a terminal's screen.
	Screen bool `json:"screen,omitempty"`
}

// The notices from which a completion's source is derived.
const (
	statusMatched = "matched"
	titleStopWhen = "stopWhen matched:"
	titleDwell    = "dwell window complete"
	titleAsked    = "asked for an outcome"
)

// StopWhenMatched reports whether i is the notice of a StopWhen that held.
func (i *Item) StopWhenMatched() bool {
	return i.matched() && strings.HasPrefix(i.Title, titleStopWhen)
}

// DwellStopped reports whether i is the notice of a dwell that ended the session.
func (i *Item) DwellStopped() bool { return i.matched() && i.Title == titleDwell }

func (i *Item) matched() bool {
	return i.Kind == KindNotice && i.Lifecycle == "completed" && i.Status == statusMatched
}

// FrameRef refers to a stored frame. Identical frames of a session share a file.
type FrameRef struct {
	Path string `json:"path"`
	// Redaction is Unblurred or Blurred.
	Redaction string `json:"redaction"`

	// The rest is ours. Width and Height are those of the capture, in whose
	// pixels Item.Coord is; SHA256 is that of the file.
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

// The classes of affordance that an action can use.
const (
	AffordancePointer     = "pointer"
	AffordanceKeyboard    = "keyboard"
	AffordanceURL         = "url-navigation"
	AffordanceObservation = "observation"
	AffordanceScript      = "script-execution"
	AffordanceDevTools    = "devtools"
	AffordanceInternal    = "browser-internal"
)

// AffordanceUse counts actions by class. Shortcuts are what no ordinary user does.
type AffordanceUse struct {
	Schema        string         `json:"schema"`
	Counts        map[string]int `json:"counts"`
	Total         int            `json:"total"`
	ShortcutTotal int            `json:"shortcutTotal"`
}

// TaskFunnel is what came of a session's tasks.
type TaskFunnel struct {
	Schema       string       `json:"schema"`
	Total        int          `json:"total"`
	Completed    int          `json:"completed"`
	Unobservable int          `json:"unobservable"`
	StoppedAt    string       `json:"stoppedAt,omitempty"`
	Tasks        []TaskResult `json:"tasks"`
}

// TaskResult is one task of a TaskFunnel.
type TaskResult struct {
	ID         string `json:"id"`
	Completed  bool   `json:"completed"`
	Observable bool   `json:"observable"`
	Turn       *int   `json:"turn,omitempty"`
	// InputsObserved is false if what the criterion reads never arrived.
	InputsObserved *bool `json:"inputsObserved,omitempty"`
	// HeldAtStart is ours; see labs.CriterionResult.
	HeldAtStart bool `json:"heldAtStart,omitempty"`
}

// Measured reports whether the task's criterion could be checked.
func (t TaskResult) Measured() bool {
	return t.Observable && (t.InputsObserved == nil || *t.InputsObserved)
}

// FunnelOf sums tasks.
func FunnelOf(tasks []TaskResult) *TaskFunnel {
	f := &TaskFunnel{Schema: "humanish.task-funnel.v1", Total: len(tasks), Tasks: tasks}
	for _, t := range tasks {
		switch {
		case t.Completed:
			f.Completed++
		case !t.Observable:
			f.Unobservable++
		case f.StoppedAt == "":
			f.StoppedAt = t.ID
		}
	}
	return f
}

// Debrief is what came of the closing request.
type Debrief struct {
	// Trigger is "stop_when" or "dwell"; Status "completed", "skipped" or "failed".
	Trigger       string         `json:"trigger"`
	Status        string         `json:"status"`
	Reason        string         `json:"reason"`
	UsageReported *bool          `json:"usageReported,omitempty"`
	Report        *ClosingReport `json:"report,omitempty"`
	MessageID     string         `json:"messageId,omitempty"`
}

// ClosingReport is a participant's account of a session.
type ClosingReport struct {
	Summary  string   `json:"summary"`
	Friction []string `json:"frictionReports"`
	// Opinions are a model's, and measure nothing.
	Opinions []labs.TaskOpinion `json:"modelOpinions,omitempty"`
}
