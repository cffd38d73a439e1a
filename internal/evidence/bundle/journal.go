package bundle

import (
	"bytes"
	"cmp"

	"github.com/humanishtest/humanish/labs"
)

// entry is a line of the journal: one change to the stream with that index.
type entry struct {
	Stream int `json:"stream"`
	// State replaces all of the stream but its items.
	State *Stream     `json:"state,omitempty"`
	Item  *Item       `json:"item,omitempty"`
	Spent *labs.Money `json:"spentUsd,omitempty"`
}

func (w *Writer) journal(e entry) { w.disk.append(JournalFile, w.disk.encode(e)) }

func (s *Session) journalState() {
	state := *s.stream()
	if state.Actor != nil {
		trace := *state.Actor
		trace.Items, trace.Account, state.Actor = nil, nil, &trace
	}
	s.w.journal(entry{Stream: s.index, State: &state})
}

// replay brings the record of an unfinished run up to date.
func (r *Run) replay(journal []byte) {
	for _, e := range Lines[entry](journal) {
		if e.Stream < 0 || e.Stream >= min(len(r.Streams), len(r.Simulations)) {
			continue
		}
		stream := &r.Streams[e.Stream]
		switch {
		case e.State != nil:
			if e.State.Actor != nil && stream.Actor != nil {
				e.State.Actor.Items = stream.Actor.Items
			}
			*stream = *e.State
			r.setStatus(e.Stream, stream.Status, cmp.Or(stream.UI, &UI{}).State, stream.UpdatedAt)
		case stream.Actor == nil:
		case e.Item != nil:
			stream.Actor.append(*e.Item)
			stream.UpdatedAt = e.Item.At
			r.Healed = r.Healed || e.Item.Replayed && !r.Replay
		case e.Spent != nil:
			stream.Actor.EstimatedCost = &EstimatedCost{USD: *e.Spent, Reason: "session_unfinished"}
		}
	}
	if r.Mode == labs.ModeLive {
		r.Cost = Summarize(r, nil)
		r.Cost.FullyEstimated = false
	}
}

// Lines decodes a log, and passes over any line that is torn.
func Lines[T any](log []byte) (values []T) {
	for line := range bytes.Lines(log) {
		var v T
		if len(values) == MaxEntries {
			break
		} else if Decode(line, &v) == nil {
			values = append(values, v)
		}
	}
	return values
}
