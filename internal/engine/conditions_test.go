//nolint:misspell // the page has a typo, for a failure to quote
package engine_test

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func servingHTML(html string) labs.Subject {
	return labs.Handler(func() http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8>"+html)
		})
	})
}

func brieflyUntil(c labs.Condition) labs.Action {
	step := labs.WaitUntil(c)
	step.Wait = 10 * time.Millisecond
	return step
}

const stockPage = `<h1>Stock</h1><table>
<tr><td>Blue mug<td><button onclick="setTimeout(() => this.closest('tr').remove(), 200)">Delete</button>
<tr><td>Red mug<td><button>Delete</button><tr hidden><td>Old mug<td><button>Delete</button></table>
<label>Note <input value="fragile goods"></label><label>Size <select><option value=s>Small<option value=l selected>Large</select></label>
<label><input type=checkbox checked> Gift</label><button disabled>Ship</button><button style="opacity:0">Ghost</button>
<p>Order 1234 was recieved today</p><p>Key: hunter2-hunter2</p><iframe srcdoc="<button>Framed</button>"></iframe>`

func TestConditionsOnTargets(t *testing.T) {
	testenv.Browser(t)
	remove := labs.Button("Delete")
	result, err := conduct(t, labs.Lab{ID: "stock", Subject: servingHTML(stockPage), Actor: labs.Script(
		labs.WaitUntil(labs.AllOf(
			labs.HasCount(remove, 2), labs.Visible(labs.Text("Blue mug")), labs.Visible(labs.Button("Framed")),
			labs.Gone(labs.Text("Old mug")), labs.Gone(labs.Button("Ghost")), labs.TextMatches(`Order \d+`),
			labs.HasValue(labs.Field("Note"), "fragile goods"), labs.HasValue(labs.Field("Size"), "Large"),
			labs.HasState(labs.Field("Gift"), "checked"), labs.HasState(labs.Button("Ship"), "disabled"),
			labs.Not(labs.HasState(labs.Button("Ship"), "enabled")), labs.Not(labs.Gone(remove.In("Blue mug"))))),
		labs.Click(remove.In("Blue mug")),
	), StopWhen: labs.AllOf(labs.Gone(labs.Text("Blue mug")), labs.HasCount(remove, 1))})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, p.ReachedGoal() && p.Seen == nil, strings.Join(explain.Session(p, 40), "\n"))
}

func TestAFailureSaysWhatWasSeenAndTheBundleDoesNot(t *testing.T) {
	testenv.Browser(t)
	result, err := conduct(t, labs.Lab{
		ID: "stock", Subject: servingHTML(stockPage), Secrets: []labs.Secret{{Name: "KEY", Value: "hunter2-hunter2"}},
		Actor: labs.Script(brieflyUntil(labs.AllOf(
			labs.TextIncludes("Stock"), labs.TextIncludes("Order 1234 was received"), labs.TextIncludes("Key: none"),
			labs.HasValue(labs.Field("Note"), "sturdy"), labs.HasCount(labs.Button("Delete"), 3),
			labs.Not(labs.HasState(labs.Button("Delete"), "disabled")), labs.HasState(labs.Button("Ship"), "enabled"),
			labs.Gone(labs.Text("Order 1234")),
		))),
	})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, is.Contains(p.Seen[0], "ended at http://127.0.0.1:"))
	assert.DeepEqual(t, p.Seen[1:], []string{
		`yes: text includes "Stock"`,
		`no:  text includes "Order 1234 was received"; the nearest text is "Order 1234 was recieved today"`,
		`no:  text includes "Key: none"; the nearest text is "Key: [REDACTED_SECRET]"`,
		`no:  field "Note" has value "sturdy"; its value is "fragile goods"`,
		`no:  button "Delete" has count 3; the page shows 2`,
		`no:  not button "Delete" is disabled; 2 controls match, and it must be one`,
		`no:  button "Ship" is enabled; it is disabled`,
		`no:  text "Order 1234" is gone; the page shows 1; the nearest text is "Order 1234 was recieved today"`,
	})
	assert.Assert(t, is.Contains(strings.Join(explain.Session(p, 26), "\n"), "recieved today"))

	assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		assert.Check(t, !strings.Contains(string(content), "recieved") && !strings.Contains(string(content), "fragile goods"), path)
		return err
	}))
}

func TestNoCriterionIsMetByATerminalsEcho(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("labs.Host needs Linux or macOS")
	}
	says := labs.ObservationSatisfies("it says Deployed", func(o labs.Observation) bool { return strings.Contains(o.Text, "Deployed") })
	for command, held := range map[string]bool{"false": false, "true": true} {
		r, err := conduct(t, labs.Lab{
			ID: "deploy", Subject: labs.Terminal{}, Sandbox: labs.Host{}, StopWhen: labs.AnyOf(labs.TextIncludes("Deployed"), says),
			Actor: labs.Script(labs.WaitFor(labs.Text("$")), labs.Type(command+" && echo Deployed; echo $((6*7))\n"), labs.WaitFor(labs.Text("42"))),
		})
		assert.NilError(t, err)
		assert.Equal(t, r.Participants[0].StopWhen.Held, held, r)
		assert.Equal(t, strings.Contains(strings.Join(r.Participants[0].Seen, "\n"), "only where it was typed"), !held)
	}
}
