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

// The most that a model is shown, beyond the essentials of each session.
const (
	maxItems      = 800
	maxCaptures   = 40
	maxTextBytes  = 160 << 10
	maxImageBytes = 20 << 20
	// essentials is how many items of a session are shown however little room there is.
	essentials = 6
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
	// Perceived says what the participant could see or read.
	Perceived string `json:"perceived,omitempty"`
	// ReachedGoal is the judge's answer, if the bundle stores one.
	ReachedGoal *bool `json:"reachedGoal,omitempty"`
	// HarnessFailures counts the actions that the harness could not perform, which are not in the evidence.
	HarnessFailures int `json:"harnessFailures,omitempty"`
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
	// Source is set for what is no item of the trace, and says what it is.
	Source string `json:"source,omitempty"`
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

// Note says how many sessions were read, or is "" if all were.
func (c Coverage) Note() string {
	if len(c.Omitted) == 0 {
		return ""
	}
	return fmt.Sprintf("the analysis read %d of %d sessions", len(c.Included), len(c.Included)+len(c.Omitted))
}

// Share is how much of a run is shown.
type Share struct{ sessions, percent int }

// Whole is the largest share of a run.
func Whole(b *bundle.Bundle) Share { return Share{len(b.Streams), 100} }

// Less returns the next smaller share: less of each session, and only when that
// is down to its essentials, fewer sessions.
func (s Share) Less() (Share, bool) {
	if s.percent > 0 {
		return Share{s.sessions, s.percent * 2 / 3}, true
	}
	return Share{s.sessions * 9 / 10, 0}, s.sessions > 1
}

// Gather is GatherWithin for the whole share.
func Gather(b *bundle.Bundle) (Input, map[string][]byte, error) { return GatherWithin(b, Whole(b)) }

// GatherWithin chooses what to show of a run, and returns the frames by their
// paths. Sessions take turns at choosing, those that went worst first: each its
// ending and its reports first, then its beginning, then what surrounds its
// failures, then the rest spread evenly.
func GatherWithin(b *bundle.Bundle, share Share) (Input, map[string][]byte, error) {
	g := gathering{dir: b.Dir, frames: map[string][]byte{}, percent: share.percent}
	g.Coverage = Coverage{Included: []string{}, Omitted: []string{}, Omissions: []string{}}
	var order []int
	for i := range b.Streams {
		if b.Streams[i].Actor != nil {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return urgency(&b.Streams[i]) - urgency(&b.Streams[j]) })
	read := order[:min(len(order), share.sessions)]
	for _, i := range slices.Sorted(slices.Values(order)) {
		if s := &b.Streams[i]; slices.Contains(read, i) {
			g.Coverage.Included, g.Participants = append(g.Coverage.Included, s.ID), append(g.Participants, participantOf(b.Run, s))
		} else {
			g.Coverage.Omitted = append(g.Coverage.Omitted, s.ID)
		}
	}
	var queues [][]candidate
	for _, i := range read {
		queues = append(queues, ranked(&b.Streams[i], i))
	}
	for len(queues) > 0 {
		queues = slices.DeleteFunc(queues, func(q []candidate) bool { return len(q) == 0 })
		for i, q := range queues {
			if err := g.offer(q[0]); err != nil {
				return Input{}, nil, err
			}
			queues[i] = q[1:]
		}
	}
	g.finish()
	return g.Input, g.frames, nil
}

// urgency is lowest for a session that the product stopped, and highest for one
// that went well or that the harness lost.
func urgency(s *bundle.Stream) int {
	t := s.Actor
	switch {
	case t.CompletionReason == labs.HarnessError || t.CompletionReason == labs.ActorError:
		return 3
	case t.Status != labs.StatusPassed || s.Answer != nil && !s.Answer.ReachedGoal:
		return 0
	case s.Answer != nil && s.Answer.Friction || slices.ContainsFunc(reports(s), func(e Evidence) bool { return e.Source != sourceOpinion }):
		return 1
	}
	return 2
}

type gathering struct {
	Input
	dir                   string
	percent               int
	frames                map[string][]byte
	chosen                []candidate
	textBytes, imageBytes int
	// What was left out.
	items, captures, blurred, shortened int
}

type candidate struct {
	Evidence
	frame         *bundle.FrameRef
	stream, index int
	rank          int
	essential     bool
}

func (g *gathering) offer(c candidate) error {
	if !c.essential && (len(g.chosen) >= maxItems*g.percent/100 || g.textBytes+len(c.Text) > maxTextBytes*g.percent/100) {
		g.items++
		return nil
	}
	if frame := c.frame; frame != nil {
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
	case len(g.frames) < maxCaptures*g.percent/100:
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
	omit(len(c.Omitted), "sessions left out")
	omit(g.items, "items left out")
	omit(g.captures, "frames left out")
	omit(g.blurred, "frames too blurred to read")
	omit(g.shortened, "texts shortened")
	c.EvidenceCount, c.CaptureCount, c.Complete = len(g.Evidence), len(g.frames), len(c.Omissions) == 0
}

// ranked returns what a session tells of the product, the most telling first.
func ranked(s *bundle.Stream, stream int) (list []candidate) {
	const edge = 4
	_, seen := perception(s)
	var items []*bundle.Item
	for i := range s.Actor.Items {
		if item := &s.Actor.Items[i]; !ofTheHarness(item) && (seen || item.Kind != bundle.KindScreenshot) {
			items = append(items, item)
		}
	}
	for i, item := range items {
		c := candidate{Evidence: evidenceOf(s, item), stream: stream, index: i}
		if seen {
			c.frame = item.Frame
		}
		switch fromEnd := len(items) - 1 - i; {
		case fromEnd < edge:
			c.rank = fromEnd
		case item.Kind == bundle.KindAction && troubled(item):
			c.rank = edge
		case i < edge:
			c.rank = edge + 1 + i
		case slices.ContainsFunc(items[i-2:i+2], troubled):
			c.rank = 2*edge + 1
		default: // every 64th item comes before every 32nd, and so on
			c.rank = 100 - bits.TrailingZeros(uint(cmp.Or(item.Turn, i)))
		}
		list = append(list, c)
	}
	for i, e := range reports(s) {
		// A long list must not crowd out the ending, and opinions matter least.
		rank := min(1+i, 2*edge)
		if e.Source == sourceOpinion {
			rank = 2 * edge
		}
		list = append(list, candidate{Evidence: e, stream: stream, index: len(items) + i, rank: rank})
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return a.rank - b.rank })
	for i, left := 0, essentials; i < len(list) && left > 0; i++ {
		if list[i].essential = list[i].Kind != bundle.KindScreenshot; list[i].essential {
			left--
		}
	}
	return list
}
