package observer_test

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/internal/report/serve"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestMain(m *testing.M) {
	status := m.Run()
	if err := engine.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func sees(text string) labs.Action { return labs.WaitUntil(labs.TextIncludes(text)) }

// use serves the project of the run in dir, and has participants take steps there.
func use(t *testing.T, dir string, participants []labs.Participant, steps ...labs.Action) {
	t.Helper()
	testenv.Browser(t)
	server, err := serve.Start(t.Context(), serve.Options{Project: project.Project{Store: filepath.Join(dir, "..", "..")}})
	assert.NilError(t, err)
	defer server.Close()
	for i := range steps {
		steps[i].Wait = time.Minute
	}
	result, err := engine.Run(t.Context(), labs.Lab{
		ID: "observer", Subject: labs.URL(server.URL), Participants: participants, Actor: labs.Script(steps...),
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	for _, p := range result.Participants {
		pageFault := slices.ContainsFunc(p.Events, func(e labs.PageEvent) bool { return e.Kind != labs.EventHarness })
		assert.Check(t, p.Completed() && !pageFault, strings.Join(explain.Session(p, 20), "\n"))
	}
}

func TestEverythingIsReachedByKeyboardAlone(t *testing.T) {
	keyboard := labs.Limits{KeyboardOnly: true}
	b := observer.Study(t, false)
	use(t, b.Dir,
		[]labs.Participant{{ID: "wide", Limits: keyboard}, {ID: "narrow", Limits: keyboard, Viewport: labs.Viewport{Width: 390, Height: 844}}},
		labs.Click(labs.Link("1 run")), labs.Click(labs.Link("checkout, "+b.CreatedAt.Local().Format("2 Jan 2006, 15:04:05 MST"))), sees("Task funnel"),
		labs.Click(labs.Link("They finished, but the check of their goal never passed")), sees("After 2 steps"),
		labs.Click(labs.Button("Previous step")), sees("Step 2 of 2"),
		labs.Click(labs.Button("Zoom in")), sees("Zoom 150%"),
		labs.Click(labs.Button("Save this moment")),
		labs.Press("End"), sees("After 2 steps"),
		labs.Type("?"), labs.Click(labs.Button("Close")),
		labs.Click(labs.Link("Compare")), sees("Side by side"),
		labs.Select(labs.Role("combobox", "Right participant"), "late"), sees("No steps were recorded"),
		labs.Click(labs.Link("Overview")),
		labs.Click(labs.Link("fooled, step 2")), sees("Step 2 of 2"),
	)
}
