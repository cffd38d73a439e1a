package rules_test

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

// The session renames an author in Django's admin, and follows the old name among its recent actions.
func TestAnOldNameMayOpenTheRenamedItem(t *testing.T) {
	records := session(t, "testdata/renames-then-opens.jsonl.gz")
	assert.Check(t, cmp.Len(textsOf(labs.SignalWrongEffect, records...), 0))
	assert.Check(t, cmp.Len(textsOf(labs.SignalWrongEffect, records[len(records)-2:]...), 1), "without the renaming")
}

// The session is in a TodoMVC whose Delete, a sign that shows only under the pointer, takes the first row.
func TestARowsDeleteSignIsNoPartOfItsState(t *testing.T) {
	found := textsOf(labs.SignalWrongEffect, session(t, "testdata/deletes-under-the-pointer.jsonl.gz")...)
	assert.DeepEqual(t, found, []string{`button "✖" in the row "Fennel wharf" removes "Quince kettle", and leaves its own row as it was`})
}
