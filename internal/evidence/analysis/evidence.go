package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

const (
	maxItemRunes  = 4000
	shortenedMark = " [shortened]"
)

// evidenceOf words an item. Stored analyses are checked against it, so its text
// for an item of a released bundle must not change.
func evidenceOf(s *bundle.Stream, item *bundle.Item) Evidence {
	e := Evidence{StreamID: s.ID, EventID: item.ID, Kind: item.Kind, At: item.At, Screen: item.Screen}
	if !item.At.IsZero() {
		e.ElapsedMs = item.At.Sub(s.Actor.StartedAt).Milliseconds()
	}
	title := item.Title
	if item.Mark != nil {
		title = cmp.Or(item.Mark.Title, title)
	}
	switch {
	case item.StopWhenMatched():
		e.Text = "A hidden criterion held, so the harness ended the session."
	case item.Kind == bundle.KindMessage || item.Kind == bundle.KindReasoning:
		e.Text, e.QuoteEligible = item.Text, item.Kind == bundle.KindMessage
	case item.Failure != "":
		e.Text = title + "\nFailed: " + item.Failure
	default:
		e.Text = strings.TrimSpace(title + "\n" + item.Text)
	}
	e.Text = fitted(s, e.Text)
	return e
}

// fitted returns text without the session's hidden criteria, and not too long.
func fitted(s *bundle.Stream, text string) string {
	if s.Seat != nil {
		criteria := []string{s.Seat.StopWhen}
		for _, task := range s.Seat.Tasks {
			criteria = append(criteria, task.Success)
		}
		for _, criterion := range criteria {
			if criterion != "" {
				text = strings.ReplaceAll(text, criterion, "a hidden criterion")
			}
		}
	}
	if short := fmt.Sprintf("%.*s", maxItemRunes, text); short != text {
		return short + shortenedMark
	}
	return text
}

// reports returns the evidence that is no item of the trace: what the closing
// report lists, and what the harness measured. Each bears the id of the nearest item.
func reports(s *bundle.Stream) (list []Evidence) {
	add := func(event string, kind bundle.Kind, source, text string) {
		list = append(list, Evidence{StreamID: s.ID, EventID: event, Kind: kind, Source: source, Text: fitted(s, text), QuoteEligible: source == sourceFriction})
	}
	if d := s.Actor.Debrief; d != nil && d.Report != nil {
		for _, friction := range d.Report.Friction {
			add(d.MessageID, bundle.KindMessage, sourceFriction, friction)
		}
		for _, opinion := range d.Report.Opinions {
			add(d.MessageID, bundle.KindMessage, sourceOpinion, words.Opinion(opinion))
		}
	}
	if measured := s.Actor.Signals; measured != nil {
		actions := []string{""}
		for i := range s.Actor.Items {
			if item := &s.Actor.Items[i]; item.Kind == bundle.KindAction {
				actions = append(actions, item.ID)
			}
		}
		for _, signal := range measured.Found {
			if !signal.Accepted {
				add(actions[min(max(signal.Step, 0), len(actions)-1)], bundle.KindNotice, sourceSignal, signal.String())
			}
		}
	}
	return list
}

// The values of Evidence.Source.
const (
	sourceFriction = "friction_report"
	sourceOpinion  = "task_opinion"
	sourceSignal   = "measured_signal"
)

// ofTheHarness reports whether an item tells of the harness and its limits, or
// of a model's server, and so nothing of the product.
func ofTheHarness(item *bundle.Item) bool {
	switch {
	case item.Kind != bundle.KindNotice:
		return failedInHarness(item) || item.ShowsControl()
	case item.Event != "":
		return item.Event == labs.EventHarness || item.Event == labs.EventRefused
	}
	return !item.Screen && (troubled(item) || strings.HasPrefix(item.Title, "provider "))
}

func failedInHarness(item *bundle.Item) bool {
	return item.Blame == labs.BlameHarness || item.Failure != "" && item.Title == "invalid call" // bundles of the first release blame nobody
}

func troubled(item *bundle.Item) bool {
	return item.Failure != "" || item.Status == string(bundle.Warn) || item.Status == string(bundle.Error)
}

// perception says what a participant could perceive, and whether its frames
// may be shown as what it met.
func perception(s *bundle.Stream) (text string, frames bool) {
	seat, settings := cmp.Or(s.Seat, &bundle.Seat{}), cmp.Or(s.Actor.ModelSettings, &bundle.ModelSettings{})
	reads := strings.HasSuffix(seat.Actor, "-tools") || seat.Actor == "local-agent" && seat.Surface == bundle.SurfaceBrowser
	switch {
	case seat.Actor == "script" || seat.Actor == "explorer":
		return "nothing: it is a program, and its frames show what a person in its place would have seen", true
	case slices.Contains(seat.Limits, "screen-reader"):
		return "only what a screen reader announces", false
	case seat.Surface == bundle.SurfaceTerminal || seat.Agent:
		return "the text of a terminal", true
	case reads && settings.Frames:
		return "the accessibility outline of each page, and its frames", true
	case reads:
		return "only text: the accessibility outline of each page. It saw no frame, layout or colour", false
	case strings.HasSuffix(seat.Actor, "-computer-use") || seat.Actor == "local-agent":
		return "only its frames", true
	}
	return "unknown; it was offered the text of each page, and its frames", true
}

func participantOf(r *bundle.Run, s *bundle.Stream) Participant {
	t := s.Actor
	p := Participant{
		StreamID: s.ID, Label: r.ParticipantID(s), Assignment: r.Scenario.Goal, RecordedStatus: t.Status,
		RecordedReason: strings.TrimSpace(string(t.CompletionReason) + " " + string(t.StopCause)),
		Provenance:     fmt.Sprintf("actor %s, persona %s %v", t.Provider, t.Persona.ID, t.Persona.TraitsApplied),
	}
	p.Perceived, _ = perception(s)
	if s.Answer != nil {
		p.RecordedStatus, p.ReachedGoal = s.Answer.Status, &s.Answer.ReachedGoal
	}
	for i := range t.Items {
		if failedInHarness(&t.Items[i]) {
			p.HarnessFailures++
		}
	}
	if seat := s.Seat; seat != nil {
		for _, task := range seat.Tasks {
			p.Assignment += "\nTask: " + task.Goal
		}
		p.Assignment = strings.TrimSpace(p.Assignment + "\n" + seat.Instruction)
		p.Provenance += fmt.Sprintf(", %s surface, device %s, limits %v", seat.Surface, seat.Device, seat.Limits)
	}
	return p
}
