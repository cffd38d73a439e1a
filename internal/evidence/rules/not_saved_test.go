package rules_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

// The session is in a TodoMVC whose Delete takes its own row off the page, and the first one out of the store.
func TestADeletedRowThatReturnsNamesTheOneThatWentInstead(t *testing.T) {
	for want, rows := range map[string][]string{
		`wrong_effect on /: button "✖" takes "Fennel wharf" off the list; after a reload that is back, and "Quince kettle" is gone instead`: {"Fennel wharf", "Osprey picnic"},
		`wrong_effect on /: button "✖" takes "Fennel wharf" off the list; after a reload that is back, and "Osprey picnic" is gone instead`: {"Quince kettle", "Fennel wharf"},
		`not_saved on /: button "✖" takes "Fennel wharf" off the list, and after a reload it is back`:                                       {"Quince kettle", "Fennel wharf", "Osprey picnic"},
	} {
		records := session(t, "testdata/deletes-another-row.jsonl.gz")
		reloaded := &records[len(records)-1].After.Lists[0]
		reloaded.Rows = nil
		for _, title := range rows {
			reloaded.Rows = append(reloaded.Rows, []string{title})
		}
		kind, text, _ := strings.Cut(want, " on /: ")
		assert.Check(t, cmp.Contains(textsOf(labs.SignalKind(kind), records...), text))
	}
}
