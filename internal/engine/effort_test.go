package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestEffortIsCountedForSessionsAndTasks(t *testing.T) {
	testenv.Browser(t)
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/" {
			fmt.Fprint(w, strings.Repeat(`<a href="#x">Elsewhere</a> `, 4), `<a href="/form">Start</a>`)
			return
		}
		fmt.Fprint(w, `<input aria-label="Name"><div style="height:3000px"></div><button onclick="this.after('Saved')">Save</button>`)
	})
	result, err := engine.Run(t.Context(), labs.Lab{
		ID: "effort", Subject: labs.Handler(func() http.Handler { return site }),
		Actor:        labs.Script(labs.Click(labs.Link("Start")), labs.WaitFor(labs.Field("Name")), labs.Fill(labs.Field("Name"), "Ada"), labs.Click(labs.Button("Save"))),
		Participants: []labs.Participant{{ID: "mouse"}, {ID: "keys", Limits: labs.Limits{KeyboardOnly: true}}},
		Tasks: []labs.Task{
			{ID: "open", Goal: "Open the form.", Success: labs.URLIncludes("/form")}, {ID: "save", Goal: "Save.", Success: labs.TextIncludes("Saved")},
		},
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	mouse, keys := result.Participants[0], result.Participants[1]
	assert.Equal(t, *mouse.Effort, labs.Effort{Actions: 3, Clicks: 2, Fields: 1, Scrolls: 1, Pages: 2})
	assert.DeepEqual(t, mouse.TaskEffort, map[string]labs.Effort{
		"open": {Actions: 1, Clicks: 1, Pages: 2}, "save": {Actions: 2, Clicks: 1, Fields: 1, Scrolls: 1},
	})
	assert.Equal(t, keys.TaskEffort["open"], labs.Effort{Actions: 1, Keys: 6, Pages: 2}) // five Tabs and Enter
	assert.Equal(t, keys.Effort.Clicks, 0)
}
