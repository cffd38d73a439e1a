package signals_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

func TestSignalsAreMergedByIdentityAndListedGravestFirst(t *testing.T) {
	on := func(kind labs.SignalKind, page, key, text string) labs.Signal {
		return labs.Signal{Kind: kind, Page: page, View: "/notes/:id", Key: key, Text: text}
	}
	stored := labs.Signal{Kind: labs.SignalDeadControl, Page: "/notes/1", Text: "Save is dead"}
	merged := signals.Merge([]labs.ParticipantResult{
		{ID: "a", Signals: []labs.Signal{on(labs.SignalUnnamedControl, "/notes/1", "x", ""), on(labs.SignalDeadControl, "/notes/1", "Save", "Save is dead")}},
		{ID: "b", Signals: []labs.Signal{on(labs.SignalDeadControl, "/notes/2", "Save", "reworded"), on(labs.SignalDeadControl, "/notes/2", "Save card", "Save card is dead")}},
		{ID: "c", Signals: []labs.Signal{stored, on(labs.SignalUnnamedControl, "/notes/2", "y", ""), on(labs.SignalNotSaved, "/notes/2", "Title", "Title is lost")}},
	})
	assert.DeepEqual(t, signals.Lines(merged), []string{
		"not_saved on /notes/2: Title is lost",
		"dead_control on /notes/1: Save is dead",
		"dead_control on /notes/2: Save card is dead",
		"unnamed_control on /notes/1, /notes/2: 2 controls have no accessible name",
	})
	assert.DeepEqual(t, merged[1].Participants, []string{"a", "b", "c"})
}

func TestAPatternMatchesOnlyWhatIsTheApps(t *testing.T) {
	s := labs.Signal{Kind: labs.SignalBrokenText, Page: "/cart", Request: "GET /api/sum", Text: `the page shows "Total: \"NaN\"", which is a program's debris`}
	for part, want := range map[string]bool{"/cart": true, "api/sum": true, `Total: "NaN"`: true, "page": false, "debris": false} {
		assert.Check(t, labs.SignalPattern{Part: part}.Matches(s) == want, part)
	}
}
