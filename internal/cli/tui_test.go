//go:build unix

package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func onScreen(text string) labs.Action {
	step := labs.WaitUntil(labs.TextIncludes(text))
	step.Wait = time.Minute
	return step
}

// useTUI runs a terminal lab of our own on the view of the project in dir, and
// quits it. In place of a browser, the view finds a program that does nothing.
func useTUI(t *testing.T, dir string, env []string, steps ...labs.Action) {
	t.Helper()
	self, err := os.Executable()
	assert.NilError(t, err)
	const nothing = "#!/bin/sh\n"
	openers := fs.NewDir(t, "bin", fs.WithFile("xdg-open", nothing, fs.WithMode(0o755)), fs.WithFile("open", nothing, fs.WithMode(0o755)))
	vars := map[string]string{asCommand: "1", "PATH": openers.Path() + ":" + os.Getenv("PATH")}
	envFile := fs.NewFile(t, "env", fs.WithContent(strings.Join(env, "\n")))
	t.Cleanup(func() { // a run that the view started is detached
		Main(context.Background(), []string{"stop", "--dir", dir}, nil, &strings.Builder{}, &strings.Builder{})
	})

	result, err := engine.Run(t.Context(), labs.Lab{
		ID: "tui", Sandbox: labs.Host{}, StopWhen: labs.ExitedWith(0),
		Subject: labs.Terminal{Args: []string{self, "tui", "--dir", dir, "--env-file", envFile.Path()}, Env: vars},
		Actor:   labs.Script(append(steps, labs.Type("q"), labs.Action{Kind: labs.ActionWaitUntil, Until: labs.ExitedWith(0), Wait: time.Minute})...),
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, p.ReachedGoal(), strings.Join(explain.Session(p, 20), "\n"))
}

func TestTUIRefusesToStartWithoutATerminal(t *testing.T) {
	humanish(t, t.TempDir(), "tui").exits(1, "needs a terminal")
}

func TestTUIStartsALabAndShowsItsRun(t *testing.T) {
	dir := doorLab(t, twoVisitors)
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "humanish", "labs", "broken.yaml"), []byte("schema: humanish.lab.v2\nidd: x\n"), 0o644))
	useTUI(t, dir, nil,
		onScreen("not valid"), labs.Type("r"), onScreen("idd"),
		labs.Press("Down"), labs.Press("Enter"), onScreen("no runs yet"),
		labs.Type("r"), onScreen("share_ready"), onScreen("friend: met its criterion"), onScreen("stranger: failed"),
		labs.Type("o"), onScreen("the Observer is at"),
		labs.Type("c"), onScreen("End the sandboxes"), labs.Type("y"), onScreen("SANDBOX"),
		labs.Press("Left"), onScreen("OUTCOMES"), labs.Type("d"), onScreen("only planned"),
	)
}

func TestTUIAsksBeforeItSpendsAndCanStopARun(t *testing.T) {
	model := mockmodel.Start(t, mockmodel.Sequence(mockmodel.Reply{Hang: true}))
	requests := func(n int) labs.Action {
		return labs.Action{Kind: labs.ActionWaitUntil, Wait: time.Minute, Until: labs.WorldSatisfies("the model was asked as often as expected",
			func(context.Context, *labs.World) (bool, error) { return model.Count() == n, nil })}
	}
	useTUI(t, doorLab(t, modelVisit), model.Env(),
		onScreen("paid"), labs.Type("r"), onScreen("only planned"), onScreen("pass --live"),
		labs.Type("L"), onScreen("Its ceiling:"), labs.Press("Enter"), onScreen("Nothing was done"), requests(0),
		labs.Type("L"), onScreen("Its ceiling:"), labs.Type("y"), onScreen("had not ended"), requests(1),
		labs.Type("s"), onScreen("Stop run"), labs.Type("y"), onScreen("Stopped run"), onScreen("harness_aborted"),
	)
}
