package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Bounds on what a noisy page can add to a session.
const (
	maxPageEvents    = 500
	maxPageEventText = 2 << 10
)

// Session records one participant's session. It is safe for concurrent use.
// Recording anything begins it; after End or Skip it does nothing.
type Session struct {
	w     *Writer
	index int
	muted bool

	// Guarded by w.mu.
	turn, pageEvents int
	acting           bool
	began, ended     time.Time
	origin           string
	frames           map[string]string // the file of each capture, by its digest
	frameFiles       map[string]bool
	lastScreen       string
	instructions     string
}

// Opening is how a session began.
type Opening struct {
	// URL is where the participant starts.
	URL string
	// Instructions are stored as a digest only.
	Instructions string
	Settings     *ModelSettings
}

func (s *Session) stream() *Stream { return &s.w.run.Streams[s.index] }

// Muted returns a recorder that behaves as s does once it has ended.
func (s *Session) Muted() *Session { return &Session{w: s.w, index: s.index, muted: true} }

// open runs f under the lock on the trace of a session that has not ended.
func (s *Session) open(f func(*Trace)) {
	s.w.change(func() {
		stream := s.stream()
		if s.muted || !Pending(stream.Status) {
			return
		}
		if stream.Actor == nil {
			s.begin()
		}
		f(stream.Actor)
	})
}

// Begin starts the session's clock, and in a shared world its turn or window.
func (s *Session) Begin(o Opening) {
	route, digest := s.w.text(o.URL), Digest16(s.w.redactor.Text(o.Instructions))
	s.open(func(t *Trace) {
		s.stream().UI.Route, t.Persona.PromptDigest, t.ModelSettings = route, digest, o.Settings
		s.instructions = o.Instructions
		s.journalState()
	})
}

func (s *Session) begin() {
	w, stream, seat := s.w, s.stream(), s.stream().Seat
	s.began = w.clock()
	at := s.began.Truncate(time.Millisecond)
	protocol, lane := ProtocolLoop, LaneLoop
	if seat.Agent {
		protocol, lane = ProtocolAgent, LaneAgent
	}
	stream.Actor = &Trace{
		Schema: TraceSchema, Provider: seat.Actor, Protocol: protocol, Lane: lane,
		Persona:   TracePersona{cmp.Or(seat.Persona, defaultPersona), seat.Traits, Digest16("")},
		Redaction: Redaction{Status: "passed", Screenshots: ScreenshotsNone, Notes: "Text was redacted. What the participant observed is stored only as frames or screens."},
		StartedAt: at, Status: labs.StatusRunning, IDs: TraceIDs{seat.Model}, Items: []Item{},
		Capabilities: Capabilities{
			Headless: true, StructuredTrace: true, Lanes: []string{lane}, ByoModel: true, License: "open",
			ProducesScreenshots: seat.Surface == SurfaceBrowser || seat.Surface == SurfaceDesktop,
		},
	}
	w.run.Simulations[s.index].StartedAt = at
	w.run.setStatus(s.index, labs.StatusRunning, "Running.", at)
	w.shared.steps = append(w.shared.steps, sharedStep{session: s})
	w.event(Info, "session.running", seat.ID+" began.", stream)
	s.journalState()
}

// Turn says that the items that follow belong to turn n, counted from 1.
func (s *Session) Turn(n int) {
	s.open(func(t *Trace) { s.turn, t.Counts.Turns = n, max(t.Counts.Turns, n) })
}

// Add records an item of any kind and returns its id. Kind, Title, Status and
// Text are the caller's to give.
func (s *Session) Add(item Item) (id string) {
	item.Title, item.Text, item.Failure = s.w.text(item.Title), s.w.text(item.Text), s.w.text(item.Failure)
	s.open(func(t *Trace) { id = s.add(t, item) })
	return id
}

func (s *Session) add(t *Trace, item Item) string {
	item.ID = fmt.Sprintf("%s-%03d", item.Kind, len(t.Items)+1)
	item.Lifecycle, item.At, item.Turn = "completed", s.w.now(), s.turn
	if item.Title == "" {
		item.Title = fmt.Sprintf("%s turn %d", item.Kind, s.turn)
	}
	if item.Kind == KindAction {
		s.acting = false
		item.Replayed = item.Replayed || s.w.run.Replay
		s.w.run.Healed = s.w.run.Healed || item.Replayed && !s.w.run.Replay
	}
	t.append(item)
	s.w.journal(entry{Stream: s.index, Item: &item})
	return item.ID
}

func (t *Trace) append(item Item) {
	t.Items = append(t.Items, item)
	t.Counts.Add(&item)
	if item.Frame != nil {
		t.label(item.Frame)
	}
}

// label makes the trace say whether its frames are blurred.
func (t *Trace) label(ref *FrameRef) {
	t.Redaction.Screenshots = ScreenshotsRaw
	if ref.Redaction == Blurred {
		t.Redaction.Screenshots = Blurred
	}
}

// Message records what the participant said, unless that is nothing.
func (s *Session) Message(text string) { s.narrate(KindMessage, text) }

// Reasoning records what the participant thought, unless that is nothing.
func (s *Session) Reasoning(text string) { s.narrate(KindReasoning, text) }

func (s *Session) narrate(kind Kind, text string) {
	if strings.TrimSpace(text) != "" {
		s.Add(Item{Kind: kind, Text: text})
	}
}

// Notice records something that the harness did or saw.
func (s *Session) Notice(level Level, title, text string) {
	s.Add(Item{Kind: KindNotice, Status: string(level), Title: title, Text: text})
}

// Matched records that StopWhen held, by that rule.
func (s *Session) Matched(rule string) { s.addVerbatim(matchedNotice(s.w.text(rule))) }

// addVerbatim adds a notice whose fixed title must survive a secret that is one of its words.
func (s *Session) addVerbatim(item Item) { s.open(func(t *Trace) { s.add(t, item) }) }

func matchedNotice(rule string) Item {
	return Item{Kind: KindNotice, Status: statusMatched, Title: titleStopWhen + " " + rule}
}

// DwellComplete records the end of a dwell, and whether it stops the session.
func (s *Session) DwellComplete(stops bool) {
	item := Item{Kind: KindNotice, Status: "ok", Title: titleDwell}
	if stops {
		item.Status = statusMatched
	}
	s.addVerbatim(item)
}

// AskedForOutcome records that a reply had neither an action nor an outcome.
func (s *Session) AskedForOutcome() {
	s.addVerbatim(Item{Kind: KindNotice, Status: string(Warn), Title: titleAsked, Text: "The reply had no action and no outcome."})
}

// Step is an action that was attempted.
type Step struct {
	// Action is as the participant gave it, before secrets were substituted.
	Action labs.Action
	// Point is where it landed, in pixels of the last frame. It defaults to the
	// action's own coordinates.
	Point *labs.Point
	// Mark, if the surface has one, takes Point's place.
	Mark *Marking
	// Failure is empty if it was performed.
	Failure  string
	Blame    labs.Blame
	Replayed bool
	// Address is that of the page, if it is to be recorded.
	Address string
}

// Acting says that an action is about to be performed, so that the page events
// it causes are tied to it. Action must follow.
func (s *Session) Acting() { s.open(func(*Trace) { s.acting = true }) }

// Action records a step once it has been attempted.
func (s *Session) Action(step Step) {
	a := step.Action
	item := Item{Kind: KindAction, Title: a.String(), Coord: step.Point, Failure: step.Failure, Replayed: step.Replayed, Affordance: affordanceOf(a)}
	if a.Label != "" && s.w.plan.Seats[s.index].Agent {
		item.Title = "$ " + a.Label
	} else if a.Label != "" {
		item.Title = a.Label + ": " + item.Title
	}
	if step.Failure != "" {
		item.Status, item.Blame = "failed", cmp.Or(step.Blame, labs.BlameApp)
	}
	switch a.Kind {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionMove, labs.ActionScroll:
		if item.Coord == nil && a.Target.IsZero() {
			item.Coord = &labs.Point{X: a.X, Y: a.Y}
		}
	}
	// Such a participant reaches a named control with Tab and Enter.
	if item.Affordance == AffordancePointer && !a.Target.IsZero() && slices.Contains(s.w.plan.Seats[s.index].Limits, limitKeyboard) {
		item.Affordance = AffordanceKeyboard
	}
	if a.Kind == labs.ActionFill || a.Kind == labs.ActionType {
		item.Typed = s.w.numberOf(a.Text)
	}
	item.Address = s.w.text(step.Address)
	s.mark(&item, a, step.Mark)
	s.Add(item)
}

// numberOf numbers the distinct texts that are typed in a run, from 1.
func (w *Writer) numberOf(text string) (n int) {
	w.change(func() {
		if w.typed == nil {
			w.typed = map[string]int{}
		}
		n = cmp.Or(w.typed[text], len(w.typed)+1)
		w.typed[text] = n
	})
	return n
}

// PageEvent records what the subject did. It is a surface.Reporter.
func (s *Session) PageEvent(kind labs.PageEventKind, text string) {
	text = s.w.clip(text, maxPageEventText)
	s.open(func(t *Trace) {
		if s.pageEvents++; s.pageEvents > maxPageEvents+1 {
			return
		} else if s.pageEvents > maxPageEvents {
			kind, text = labs.EventHarness, fmt.Sprintf("Page events after the first %d were not recorded.", maxPageEvents)
		}
		item := Item{Kind: KindNotice, Status: string(Warn), Title: strings.ReplaceAll(string(kind), "_", " "), Text: text, Event: kind, Step: t.Counts.Actions}
		if s.acting {
			item.Step++
		}
		s.add(t, item)
	})
}

// Screen records a terminal's screen under a name such as "turn-01", unless it
// is the same as the last one.
func (s *Session) Screen(name, text string) {
	text = s.w.text(text)
	s.open(func(t *Trace) {
		if text != s.lastScreen {
			s.lastScreen = text
			s.add(t, Item{Kind: KindNotice, Title: name, Text: text, Screen: true})
		}
	})
}

// Geometry records the screen as it was measured.
func (s *Session) Geometry(g Geometry) {
	g.UserAgent, g.Browser = s.w.text(g.UserAgent), s.w.text(g.Browser)
	s.open(func(*Trace) {
		s.stream().Geometry, s.stream().Viewport = &g, &Viewport{g.Width, g.Height, g.Scale, g.Touch}
		s.journalState()
	})
}

// Spent records the estimate so far, for watchers and in case the run is killed.
func (s *Session) Spent(estimate labs.Money) {
	s.open(func(*Trace) { s.w.journal(entry{Stream: s.index, Spent: &estimate}) })
}

// Event logs something that happened to the session's seat, without beginning it.
func (s *Session) Event(level Level, kind, message string) {
	message = s.w.text(message)
	s.w.change(func() { s.w.event(level, kind, message, s.stream()) })
}
