package analysis

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// The most that a model is shown.
const (
	maxParticipants = 16
	maxItems        = 800
	maxCaptures     = 40
	maxTextBytes    = 160 << 10
	maxImageBytes   = 20 << 20
	maxItemRunes    = 4000
)

// Input is what the model is shown of a run. It holds no hidden criterion.
type Input struct {
	Participants []Participant `json:"participants"`
	Coverage     Coverage      `json:"coverage"`
	Evidence     []Evidence    `json:"evidence"`
}

// Participant is one session as it was recorded. Label is the participant's id.
type Participant struct {
	StreamID       string      `json:"streamId"`
	Label          string      `json:"label"`
	Assignment     string      `json:"assignment"`
	RecordedStatus labs.Status `json:"recordedStatus"`
	RecordedReason string      `json:"recordedReason"`
	Provenance     string      `json:"provenance"`
}

// Evidence is one item of a trace. EventID is its id there.
type Evidence struct {
	ID            string      `json:"id"`
	StreamID      string      `json:"streamId"`
	EventID       string      `json:"eventId"`
	Kind          bundle.Kind `json:"kind"`
	Text          string      `json:"text"`
	QuoteEligible bool        `json:"quoteEligible"`
	At            time.Time   `json:"at,omitzero"`
	ElapsedMs     int64       `json:"elapsedMs"`
	// Capture is the path of a frame that the model is shown.
	Capture string `json:"capture,omitempty"`
	// Screen is set if Text is a terminal's screen.
	Screen bool `json:"screen,omitempty"`
}

// Coverage says what the model was not shown.
type Coverage struct {
	Included      []string `json:"includedStreamIds"`
	Omitted       []string `json:"omittedStreamIds"`
	EvidenceCount int      `json:"evidenceCount"`
	CaptureCount  int      `json:"captureCount"`
	Complete      bool     `json:"complete"`
	Omissions     []string `json:"omissions"`
}

// Gather chooses what to show of a run, and returns the frames by their paths.
// Participants take turns at choosing, each its ending first, then its
// beginning, then what surrounds its failures, then the rest spread evenly.
func Gather(b *bundle.Bundle) (Input, map[string][]byte, error) {
	g := gathering{dir: b.Dir, frames: map[string][]byte{}}
	g.Coverage = Coverage{Included: []string{}, Omitted: []string{}, Omissions: []string{}}
	var queues [][]candidate
	for i := range b.Streams {
		s := &b.Streams[i]
		if s.Actor == nil {
			continue
		}
		if len(queues) == maxParticipants {
			g.Coverage.Omitted = append(g.Coverage.Omitted, s.ID)
			continue
		}
		g.Coverage.Included = append(g.Coverage.Included, s.ID)
		g.Participants = append(g.Participants, participantOf(b.Run, s))
		queues = append(queues, ranked(s, i))
	}
	for round := 0; len(queues) > 0; round++ {
		queues = slices.DeleteFunc(queues, func(q []candidate) bool { return round >= len(q) })
		for _, q := range queues {
			if err := g.offer(q[round]); err != nil {
				return Input{}, nil, err
			}
		}
	}
	g.finish()
	return g.Input, g.frames, nil
}

type gathering struct {
	Input
	dir                   string
	frames                map[string][]byte
	chosen                []candidate
	textBytes, imageBytes int
	// What was left out.
	items, captures, blurred, shortened int
}

type candidate struct {
	Evidence
	item          *bundle.Item
	stream, index int
	rank          int
}

func (g *gathering) offer(c candidate) error {
	if len(g.chosen) == maxItems || g.textBytes+len(c.Text) > maxTextBytes {
		g.items++
		return nil
	}
	if frame := c.item.Frame; frame != nil {
		shown, err := g.capture(frame)
		if shown {
			c.Capture = frame.Path
		} else if err != nil || c.Kind == bundle.KindScreenshot {
			return err
		}
	}
	if strings.HasSuffix(c.Text, shortenedMark) {
		g.shortened++
	}
	g.textBytes += len(c.Text)
	g.chosen = append(g.chosen, c)
	return nil
}

func (g *gathering) capture(frame *bundle.FrameRef) (shown bool, err error) {
	switch {
	case frame.Redaction == bundle.Blurred:
		g.blurred++
		return false, nil
	case g.frames[frame.Path] != nil:
		return true, nil
	case len(g.frames) < maxCaptures:
		data, err := bundle.ReadFile(g.dir, frame.Path)
		if err != nil {
			return false, err
		}
		if g.imageBytes+len(data) <= maxImageBytes {
			g.frames[frame.Path], g.imageBytes = data, g.imageBytes+len(data)
			return true, nil
		}
	}
	g.captures++
	return false, nil
}

func (g *gathering) finish() {
	slices.SortFunc(g.chosen, func(a, b candidate) int { return cmp.Or(a.stream-b.stream, a.index-b.index) })
	for i, c := range g.chosen {
		c.ID = fmt.Sprintf("e%d", i+1)
		g.Evidence = append(g.Evidence, c.Evidence)
	}
	c := &g.Coverage
	omit := func(n int, what string) {
		if n > 0 {
			c.Omissions = append(c.Omissions, fmt.Sprintf("%s: %d", what, n))
		}
	}
	omit(len(c.Omitted), "participants left out")
	omit(g.items, "items left out")
	omit(g.captures, "frames left out")
	omit(g.blurred, "frames too blurred to read")
	omit(g.shortened, "texts shortened")
	c.EvidenceCount, c.CaptureCount, c.Complete = len(g.Evidence), len(g.frames), len(c.Omissions) == 0
}

func ranked(s *bundle.Stream, stream int) []candidate {
	const edge = 4
	items := s.Actor.Items
	list := make([]candidate, len(items))
	for i := range items {
		c := candidate{Evidence: evidenceOf(s, &items[i]), item: &items[i], stream: stream, index: i}
		switch fromEnd := len(items) - 1 - i; {
		case fromEnd < edge:
			c.rank = fromEnd
		case i < edge:
			c.rank = edge + i
		case slices.ContainsFunc(items[i-2:i+2], troubled):
			c.rank = 2 * edge
		default: // every 64th item comes before every 32nd, and so on
			c.rank = 100 - bits.TrailingZeros(uint(cmp.Or(items[i].Turn, i)))
		}
		list[i] = c
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return a.rank - b.rank })
	return list
}

func troubled(item bundle.Item) bool {
	return item.Failure != "" || item.Status == string(bundle.Warn) || item.Status == string(bundle.Error)
}

const shortenedMark = " [shortened]"

func evidenceOf(s *bundle.Stream, item *bundle.Item) Evidence {
	e := Evidence{StreamID: s.ID, EventID: item.ID, Kind: item.Kind, At: item.At, Screen: item.Screen}
	if !item.At.IsZero() {
		e.ElapsedMs = item.At.Sub(s.Actor.StartedAt).Milliseconds()
	}
	switch {
	case item.StopWhenMatched():
		e.Text = "A hidden criterion held, so the harness ended the session."
	case item.Kind == bundle.KindMessage || item.Kind == bundle.KindReasoning:
		e.Text, e.QuoteEligible = item.Text, item.Kind == bundle.KindMessage
	case item.Failure != "":
		e.Text = item.Title + "\nFailed: " + item.Failure
	default:
		e.Text = strings.TrimSpace(item.Title + "\n" + item.Text)
	}
	e.Text = withoutCriteria(s, e.Text)
	if short := fmt.Sprintf("%.*s", maxItemRunes, e.Text); short != e.Text {
		e.Text = short + shortenedMark
	}
	return e
}

func withoutCriteria(s *bundle.Stream, text string) string {
	if s.Seat == nil {
		return text
	}
	criteria := []string{s.Seat.StopWhen}
	for _, task := range s.Seat.Tasks {
		criteria = append(criteria, task.Success)
	}
	for _, criterion := range criteria {
		if criterion != "" {
			text = strings.ReplaceAll(text, criterion, "a hidden criterion")
		}
	}
	return text
}

func participantOf(r *bundle.Run, s *bundle.Stream) Participant {
	t := s.Actor
	p := Participant{
		StreamID: s.ID, Label: r.ParticipantID(s), Assignment: r.Scenario.Goal, RecordedStatus: t.Status,
		RecordedReason: strings.TrimSpace(string(t.CompletionReason) + " " + string(t.StopCause)),
		Provenance:     fmt.Sprintf("actor %s, persona %s %v", t.Provider, t.Persona.ID, t.Persona.TraitsApplied),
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
