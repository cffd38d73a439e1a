//go:build unix

package provision_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

const greeter = `<!doctype html><input autofocus onchange="document.body.append('Hello, ' + this.value)">`

func desktopLab(t *testing.T, subject labs.Subject) labs.Lab {
	sandboxtest.NeedBubblewrap(t)
	for _, program := range []string{"Xvfb", "xdotool", "chromium"} {
		testenv.Program(t, program)
	}
	await := func(text string) labs.Action {
		return labs.Action{Kind: labs.ActionWaitUntil, Until: labs.TextIncludes(text), Wait: 2 * time.Minute}
	}
	return labs.Lab{
		ID: "desktop", Subject: subject, Desktop: &labs.XDesktop{Browser: "chromium"}, Analysis: labs.Analysis{Off: true},
		Participants: []labs.Participant{{ID: "small", Viewport: labs.Viewport{Width: 800, Height: 600}}},
		Actor:        labs.Script(labs.Type("reader\n"), await("Hello")),
		StopWhen:     labs.TextIncludes("Hello, reader"),
	}
}

func TestATreeOnAnE2BDesktop(t *testing.T) {
	double, dir := e2btest.New(t, self()), t.TempDir()
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte(greeter), 0o644))
	lab := desktopLab(t, labs.Tree{Dir: dir, Serve: fileServer()})
	lab.Sandbox = labs.E2B{}

	b := mustRun(t, lab)
	assert.Check(t, b.Streams[0].Actor.Counts.Screenshots > 0)
	assert.Check(t, double.Created()[0].TemplateID == "desktop" && b.DesktopTemplate == "desktop")
	assert.DeepEqual(t, b.DesktopBrowser, &bundle.DesktopBrowser{Requested: "chromium", Resolved: "chromium"})
	measured := b.Streams[0].Geometry
	assert.Check(t, measured.FrameHeight == 600 && measured.Height > 400 && measured.Height < 600, measured)
	assert.Check(t, is.Len(double.Running(), 0))
}

func TestAHandlerOnADesktopOfItsOwn(t *testing.T) {
	lab := desktopLab(t, labs.Handler(func() http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, greeter) })
	}))
	lab.Participants[0].Viewport.Touch = true
	result, err := run(t, lab)
	assert.NilError(t, err)
	assert.Check(t, result.Participants[0].ReachedGoal(), result.Participants[0].Detail)
	assert.Check(t, len(result.Resources) == 1 && result.Resources[0].Released)
	assert.Check(t, is.Contains(strings.Join(result.Warnings, "\n"), "not its pixel ratio, touch or user agent"))
}

func TestATerminalOnADesktop(t *testing.T) {
	testenv.Program(t, "xterm")
	lab := desktopLab(t, labs.Terminal{Args: []string{"sh", "-c", `read status; exit $((status + MORE))`}, Env: map[string]string{"MORE": "2"}})
	lab.Desktop, lab.StopWhen = &labs.XDesktop{}, labs.ExitedWith(7)
	lab.Actor = labs.Script(labs.Type("5\n"), labs.Action{Kind: labs.ActionWaitUntil, Until: lab.StopWhen, Wait: 2 * time.Minute})
	mustRun(t, lab)
}
