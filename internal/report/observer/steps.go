package observer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// timeline turns a trace's items into steps. Each action is a step, so that the
// player's numbers are those of a failure message, and the ending is the last.
// Only a frame on which nothing was done, as in a dwell, and a page that had a
// signal as it loaded, add another.
type timeline struct {
	*participant
	trace  *bundle.Trace
	seat   *bundle.Seat
	frames *frameSet

	seen    step         // the frame or screen that the participant has before it
	unused  *bundle.Item // the item that gave it, until a step shows it
	waiting []note       // for the next step
}

func (p *participant) readTrace(trace *bundle.Trace, seat *bundle.Seat, frames *frameSet) {
	t := timeline{participant: p, trace: trace, seat: seat, frames: frames}
	p.Steps, p.itemSteps = make([]step, 0, p.Actions+1), make([]int, len(trace.Items))
	if trace.Signals != nil && slices.ContainsFunc(trace.Signals.Found, func(s labs.Signal) bool { return s.Step <= 0 }) {
		p.Steps = append(p.Steps, step{Title: "The first page loads", Start: true})
	}
	for i := range trace.Items {
		p.itemSteps[i] = t.read(&trace.Items[i])
	}
	t.end()
	for i := range trace.Items {
		if item := &trace.Items[i]; item.Event != "" {
			p.itemSteps[i] = t.placeEvent(item)
		}
	}
}

// read returns the index of the step that shows the item, which may be the next.
func (t *timeline) read(item *bundle.Item) int {
	switch {
	case item.Kind == bundle.KindAction || item.Kind == bundle.KindCommand:
		t.act(item)
		return len(t.Steps) - 1
	case item.ShowsControl(): // the action's mark names it
	case item.Frame != nil || item.Screen:
		t.observe(item)
	case item.Event != "": // placed once every step is known
	case item.Kind == bundle.KindMessage:
		t.waiting = append(t.waiting, note{Kind: noteSaid, Text: item.Text})
	case item.Kind == bundle.KindReasoning || item.Kind == bundle.KindPlan:
		t.waiting = append(t.waiting, note{Kind: noteThought, Text: item.Text})
	case len(t.Steps) == 0 || len(t.waiting) > 0:
		t.waiting = append(t.waiting, t.noticeOf(item))
	default:
		last := len(t.Steps) - 1
		t.Steps[last].Notes = append(t.Steps[last].Notes, t.noticeOf(item))
		return last
	}
	return len(t.Steps)
}

// unnamedRule is the id that a YAML rule gets when it has none.
var unnamedRule = regexp.MustCompile(`^rule-\d+$`)

func (t *timeline) noticeOf(item *bundle.Item) note {
	if item.Status == "matched" {
		title := strings.TrimPrefix(strings.TrimPrefix(item.Title, "stopWhen matched: "), "task completed: ")
		if unnamedRule.MatchString(title) {
			title = cmp.Or(t.seat.StopWhen, "the rule for stopping")
		}
		return note{Kind: noteMet, Title: title}
	}
	return note{Kind: noteNotice, Title: item.Title, Text: item.Text}
}

func (t *timeline) observe(item *bundle.Item) {
	// A terminal on a desktop gives a frame and a screen of the same moment.
	if t.unused != nil && (t.unused.Screen == item.Screen || t.unused.Title != item.Title) {
		t.add(t.unused, step{Title: "Watching (" + t.unused.Title + ")"})
	}
	if t.see(item); len(t.Steps) == 1 && t.Steps[0].Start && t.Steps[0].Frame == 0 {
		t.Steps[0].Frame = t.seen.Frame
	}
	// A lab that keeps few frames has a failed step's only from after it.
	if last := len(t.Steps) - 1; t.unused == nil && last >= 0 && t.Steps[last].Failure != "" && t.Steps[last].Frame == 0 {
		t.Steps[last].Frame = t.seen.Frame
	}
	t.unused = item
}

func (t *timeline) see(item *bundle.Item) {
	if item.Screen {
		t.Screens = append(t.Screens, item.Text)
		t.seen.Screen = len(t.Screens)
	}
	if ref := item.Frame; ref != nil {
		t.seen.Frame = t.frames.number(ref.Path)
		if ref.Width > 0 {
			t.Width, t.Height = ref.Width, ref.Height
		}
	}
}

// namedReference is a model's reference to a control, after the control's name.
var namedReference = regexp.MustCompile(`" \[e\d+\]`)

func (t *timeline) act(item *bundle.Item) {
	if last := len(t.Steps) - 1; t.unused == nil && last >= 0 && t.Steps[last].Turn != item.Turn {
		t.seen.Frame = 0 // it is from before an earlier turn's actions
	}
	t.see(item) // a script of humanish's keeps each frame on its action
	s := step{Title: item.Title, Number: len(t.actionSteps) + 1, Failure: namedReference.ReplaceAllString(item.Failure, `"`), Ours: item.Blame == labs.BlameHarness}
	s.Address, s.Typed = item.Address, item.Typed
	t.mark(&s, item)
	failed := item.Status == "blocked" || item.Status == "failed"
	switch {
	case item.Kind == bundle.KindCommand && item.Text != "":
		s.Notes = []note{{Kind: noteOutput, Text: item.Text}}
	case failed:
		s.Failure = cmp.Or(s.Failure, item.Text)
	case item.Text != "":
		s.Notes = []note{{Kind: noteNotice, Text: item.Text}}
	}
	if failed {
		s.Failure = cmp.Or(s.Failure, item.Status)
	}
	if t.Mode == originHealed && !item.Replayed {
		s.Origin = originHealed
	} else if t.Mode == originHealed {
		s.Origin = originReplayed
	}
	t.actionSteps = append(t.actionSteps, len(t.Steps))
	t.add(item, s)
}

// mark gives a step a point only on a frame in which that is known to be right.
// Without a mark from the surface, that is the pixel which the participant chose
// on the frame just before: an older bundle's point for a named control was
// taken after scrolling.
func (t *timeline) mark(s *step, item *bundle.Item) {
	m, at := item.Mark, item.Coord
	if m != nil {
		s.Title = cmp.Or(m.Title, s.Title)
	}
	switch {
	case at == nil:
	case m != nil:
		if m.Frame != "" {
			s.Frame, s.Point, s.Focus = t.frames.number(m.Frame), at, m.Focus
			t.seen.Frame = s.Frame
		}
	case item.Frame != nil, t.unused != nil && strings.Contains(item.Title, fmt.Sprintf("(%d, %d)", at.X, at.Y)):
		s.Point = at
	}
}

func (t *timeline) add(item *bundle.Item, s step) {
	s.Turn, s.Frame, s.Screen = item.Turn, t.seen.Frame, t.seen.Screen
	if !item.At.IsZero() {
		s.MS = max(0, item.At.Sub(t.trace.StartedAt).Milliseconds())
	}
	s.Notes = append(t.waiting, s.Notes...)
	t.waiting, t.unused = nil, nil
	t.Steps = append(t.Steps, s)
}

func (t *timeline) end() {
	last := step{Title: "End: " + strings.ToLower(t.Outcome.Text)}
	if bundle.Pending(t.trace.Status) {
		last.Title = "The latest that was recorded"
	} else if t.Outcome.Note != "" && t.Outcome.Note != t.Message {
		last.Notes = []note{{Kind: noteNotice, Text: t.Outcome.Note}}
	}
	t.add(&bundle.Item{At: t.trace.CompletedAt}, last)
}

// placeEvent ties a page event to the action that it followed, wherever it
// stands among the items, and returns that step's index.
func (t *timeline) placeEvent(event *bundle.Item) int {
	n := note{Kind: noteError, Title: event.Title, Text: event.Text}
	switch event.Event {
	case labs.EventDialog, labs.EventDownload, labs.EventHarness:
		n.Kind = noteNotice
	default:
		t.Errors++
	}
	at := t.stepOfAction(event.Step) - 1
	if event.Step <= 0 {
		n.Title += " on loading"
	}
	t.Steps[at].Notes = append(t.Steps[at].Notes, n)
	return at
}

// stepOfAction returns the step of the nth action. Both count from 1, and the
// page's loading, which is action 0, is shown at the first step.
func (p *participant) stepOfAction(n int) int {
	switch {
	case n <= 0:
		return 1
	case n > len(p.actionSteps):
		return len(p.Steps)
	}
	return p.actionSteps[n-1] + 1
}

// markMet notes a task at the last step of the turn after which it first held.
func (p *participant) markMet(goal string, turn int) {
	at := 0
	for i, s := range p.Steps {
		if s.Turn > 0 && s.Turn <= turn {
			at = i
		}
	}
	p.Steps[at].Notes = append(p.Steps[at].Notes, note{Kind: noteMet, Title: goal})
}
