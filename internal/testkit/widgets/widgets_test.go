//go:build widgets

package widgets_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestMain(m *testing.M) {
	code := m.Run()
	if err := engine.Shutdown(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// widget is a task on one widget of one library.
type widget struct {
	name  string // library/widget
	want  string // what the widget's callback must be given
	steps []labs.Action
	// keys replace steps for a participant who has only a keyboard.
	keys []labs.Action
	// clicks replace steps in the recording, which has only what a model can do
	// from a screenshot. Each target is turned into coordinates.
	clicks []labs.Action
	// clicked replaces want in the recording.
	clicked string
}

func TestWidgets(t *testing.T) {
	testenv.Browser(t)
	dir := os.Getenv("HUMANISH_TEST_WIDGETS")
	if dir == "" {
		testenv.Lack(t, "the pages that make test-widgets builds")
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)

	for _, w := range widgets() {
		library, query, _ := strings.Cut(w.name, "/")
		address := server.URL + "/" + library + ".html?" + query
		lab := func(actor labs.Actor, who labs.Participant, want string) labs.Lab {
			who.ID = "user"
			return labs.Lab{
				ID: "widget", Mission: "Use the widget.", Subject: labs.URL(address), Actor: actor, Participants: []labs.Participant{who},
				StopWhen: labs.TextIncludes("Result: " + want + "."), Analysis: labs.Analysis{Off: true}, KeepFrames: labs.FramesLastAndFailed,
			}
		}
		run := func(name string, test func(*testing.T)) {
			t.Run(w.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
		for name, who := range map[string]labs.Participant{"pointer": {}, "keyboard": {Limits: labs.Limits{KeyboardOnly: true}}, "phone": {Device: labs.Mobile}} {
			steps := w.steps
			if who.Limits.KeyboardOnly {
				steps = or(w.keys, steps)
			}
			run(name, func(t *testing.T) { reach(t, lab(labs.Script(steps...), who, w.want), labs.ModeLive) })
		}
		run("replay", func(t *testing.T) {
			recorded := lab(inOrder(coordinates(t, address, or(w.clicks, w.steps))), labs.Participant{}, cmp.Or(w.clicked, w.want))
			recorded.Recording = filepath.Join(t.TempDir(), "journey.json")
			reach(t, recorded, labs.ModeLive)
			reach(t, recorded, labs.ModeReplay)
		})
	}
}

func or(these, otherwise []labs.Action) []labs.Action {
	if these != nil {
		return these
	}
	return otherwise
}

func reach(t *testing.T, lab labs.Lab, mode labs.Mode) {
	t.Helper()
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Mode: mode, Armed: mode == labs.ModeLive})
	assert.NilError(t, err)
	p := result.Participants[0]
	for _, step := range p.Steps {
		t.Log(mode, step.Action, step.Failure)
		assert.Check(t, step.Failure == "")
	}
	assert.Assert(t, p.ReachedGoal(), "%s: %s", mode, cmp.Or(p.Detail, p.Message))
}

// inOrder takes one action a turn.
func inOrder(actions []labs.Action) labs.Rule {
	return func(_ context.Context, req labs.Request) (labs.Turn, error) {
		return labs.Turn{Actions: actions[min(req.Turn-1, len(actions)):min(req.Turn, len(actions))]}, nil
	}
}

// coordinates performs actions once, and returns them with the places at which
// they landed instead of their targets. A drag with DX goes that far to the right.
func coordinates(t *testing.T, address string, actions []labs.Action) (placed []labs.Action) {
	t.Helper()
	s, err := browser.Open(t.Context(), browser.Options{URL: address, Report: func(labs.PageEventKind, string) {}})
	assert.NilError(t, err)
	defer func() { assert.Check(t, s.Close(t.Context())) }()
	land := func(a labs.Action) labs.Point {
		assert.NilError(t, s.Execute(t.Context(), a), "%s", a)
		at, _ := s.LastPoint()
		return at
	}
	for _, a := range actions {
		switch {
		case a.Kind == labs.ActionDrag:
			from := land(labs.Hover(a.Target))
			to := labs.Point{X: from.X + a.DX, Y: from.Y}
			if !a.To.IsZero() {
				to = land(labs.Hover(a.To))
			}
			a = labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{from, to}}
			land(a)
		case !a.Target.IsZero():
			at := land(a)
			a.Target, a.X, a.Y = labs.Target{}, at.X, at.Y
		default:
			land(a)
		}
		placed = append(placed, a)
	}
	return placed
}
