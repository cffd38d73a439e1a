package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// In each list, OWN identifies an item and PASSING does not, though it could be
// taken to. A click is recorded on the second item, whose PASSING then goes to the first.
func TestWhatCanPassToAnotherRowDoesNotNameOne(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	const (
		persons, tasks, tiers = "Ann Lee,Bob Ray,Cy Young", "Buy milk,Fix roof,Pay rent", "Gold,Silver,Bronze"
		table, list           = "<table>ROWS</table>", "<ul>ROWS</ul>"
		ownFirst, ownLast     = "<tr><td>OWN<td>PASSING<td>BUTTON", "<tr><td>PASSING<td>OWN<td>BUTTON"
		pill                  = `<span style="background:#cfc">PASSING</span>`
	)
	headed := func(first, second string) string {
		return "<table><tr><th>" + first + "<th>" + second + "<th></tr>ROWS</table>"
	}
	cases := []struct {
		name, list, row, own, passing string
		// found is false where the page does not show which is which, and the replay must fail.
		found bool
	}{
		{"a status in words", table, ownLast, "7,12,31", "Awaiting payment,Ready for pickup,Needs attention", false},
		{"a status in German", headed("Zustand", "Kunde"), ownLast, persons, "Offen,Bezahlt,Entwurf", false},
		{"orders 1, 2 and 3", headed("Order", "Plan"), ownFirst, "1,2,3", tiers, true},
		{"a pill", list, "<li>" + pill + " <span>OWN</span> BUTTON", tasks, tiers, false},
		{"a pill in a line", list, "<li>OWN " + pill + " BUTTON", tasks, tiers, false},
		{"a status as a heading", "ROWS", "<div class=card><h4>PASSING</h4><p>OWN</p>BUTTON</div>", tasks, "Paid,Draft,Overdue", false},
		{"a numbered line", list, "<li>PASSING. OWN BUTTON", tasks, "1,2,3", false},
		{"a grid without rows", `<div style="display:grid;grid-template-columns:1fr 1fr 1fr">ROWS</div>`,
			"<div>OWN</div><div>PASSING</div>BUTTON", persons, "Cy Young,Di Fox,Ann Lee", false},
		{"an agent's name", headed("Task", "Agent name"), ownFirst, tasks, persons, true},
		{"a link", list, "<li><a href=#>OWN</a> " + pill + " BUTTON", tasks, tiers, true},
		{"an unknown word first", table, ownLast, persons, tiers, false},
		{"a word before an address", table, ownLast, "ann@example.org,bob@example.org,cy@example.org", tiers, false},
		{"a word after a host", table, ownFirst, "10.0.0.1,10.0.0.2,10.0.0.7", tiers, true},
		{"a name in a field", table, `<tr><td><input value="OWN"><td>PASSING<td>BUTTON`, tasks, tiers, false},
		{"a count first", table, ownLast, tasks, "120,340,560", false},
		{"a numbered heading", "ROWS", "<div class=card><h3>Guest PASSING</h3><p>OWN</p>BUTTON</div>", persons, "1,2,3", false},
	}
	var trials []trial
	for _, c := range cases {
		page := func(order ...int) string {
			var rows string
			for place, item := range order {
				rows += strings.NewReplacer("OWN", strings.Split(c.own, ",")[item], "PASSING", strings.Split(c.passing, ",")[place],
					"BUTTON", fmt.Sprintf("<button data-item=%d>Delete</button>", item)).Replace(c.row)
			}
			return strings.Replace(c.list, "ROWS", rows, 1)
		}
		trials = append(trials, trial{c.name, slide{page(0, 1, 2), 1, 0.5}, slide{HTML: page(1, 0, 2)}})
	}
	for i, hit := range replayEach(t, trials) {
		assert.Check(t, hit == cases[i].found, "%s: found is %t", cases[i].name, hit)
	}
}
