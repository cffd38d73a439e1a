package humanishtest

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestTheSummaryListsSignalsThatAreNotAccepted(t *testing.T) {
	e := entryOf(&labs.Result{LabID: "todo", RunID: "run", Mode: labs.ModeLive, Signals: []labs.Signal{
		{Kind: labs.SignalDeadControl, Page: "/", Text: "Export does nothing."},
		{Kind: labs.SignalBrokenText, Page: "/", Text: "Known debris.", Accepted: true},
	}}, nil)
	for _, text := range []string{e.String(), summaryOf([]entry{e})} {
		assert.Assert(t, strings.Contains(text, "dead_control on /: Export does nothing.") && !strings.Contains(text, "debris"), text)
	}
}
