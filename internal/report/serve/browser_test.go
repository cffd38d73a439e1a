package serve_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/serve"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

func watch(t *testing.T, p project.Project, runID string) *serve.Server {
	t.Helper()
	return start(t, serve.Options{Project: p, RunID: runID, Use: serve.Use{Watch: true}})
}

func verdictOf(runID, verdict string) string {
	return fmt.Sprintf(`location.pathname.includes("/%s/") && $(".verdict .figure")?.textContent === %q`, runID, verdict)
}

// frameless starts a run whose page has no picture to miss when its server is gone.
func frameless(t *testing.T, p project.Project, id string) *bundle.Writer {
	t.Helper()
	w := bt.Start(t, p, bundle.Plan{Lab: labs.Lab{ID: "checkout"}, Mode: labs.ModeLive, RunID: id, Seats: []bundle.Seat{{ID: "a"}}})
	w.Session(0).Action(bundle.Step{Action: labs.Back()})
	return w
}

// editStatus changes the status.json of a run that has no heartbeat.
func editStatus(t testing.TB, dir string, edit func(*bundle.Status)) {
	t.Helper()
	var status bundle.Status
	assert.NilError(t, bundle.ReadJSON(dir, bundle.StatusFile, &status))
	edit(&status)
	assert.NilError(t, bundle.Replace(filepath.Join(dir, bundle.StatusFile), bundle.Indented(status)))
}

func TestInABrowser(t *testing.T) {
	browser := tabtest.Start(t)

	t.Run("a watch waits, and moves on through a suite", func(t *testing.T) {
		p := newProject(t)
		finish(t, begin(t, p, "yesterday", false))
		tab := browser.Open(t, watch(t, p, "").URL)
		tab.Shows("Nothing is running")

		first := begin(t, p, "first", false)
		tab.Await(verdictOf("first", "Running"))
		first.Session(0).End(bundle.Ending{Reason: labs.GaveUp})
		bt.Seal(t, first)
		second := begin(t, p, "second", false)
		tab.Await(verdictOf("second", "Running"))
		finish(t, second)
		tab.Await(verdictOf("second", "Pass"))
		tab.Await(`all(".watched a").map((a) => a.textContent).join() === "<i>first</i>Fail,<i>second</i>Pass"`)

		tab.Click("first")
		tab.Await(verdictOf("first", "Fail"))
	})

	t.Run("an update keeps the reader's place", func(t *testing.T) {
		p := newProject(t)
		w := begin(t, p, "long", false)
		more := func(steps int) {
			for range steps {
				w.Session(0).Action(bundle.Step{Action: labs.Press("Tab")})
			}
		}
		w.Event(bundle.Info, "note", "the first event")
		more(59)
		tab := browser.Open(t, watch(t, p, "").URL)
		tab.Click("Event log")
		w.Event(bundle.Info, "note", "a later event")
		tab.Await(`$("[data-key=events][open]")?.textContent.includes("a later event")`)

		tab.GoTo("#/play/a/2")
		tab.Text(`$(".steps").scrollTop = 700`)
		more(1)
		tab.Shows("Step 2 of 61")
		assert.Equal(t, tab.Text(`$(".steps").scrollTop`), "700")

		tab.Press("End", "+")
		more(1)
		tab.Await(`!$(".held").hidden`)
		tab.Press("0")
		tab.Await(`$(".caption").textContent.includes("After 62 steps") && $(".held").hidden`)
	})

	t.Run("a run that was paused is followed to its end", func(t *testing.T) {
		// The copy has no heartbeat but what the test gives it.
		w := frameless(t, newProject(t), "paused")
		dir := bt.Copy(t, w.Dir())
		beat := func(ago time.Duration) {
			editStatus(t, dir, func(s *bundle.Status) { s.UpdatedAt = time.Now().Add(-ago) })
		}
		beat(18 * time.Second)
		tab := browser.Open(t, watch(t, project.Project{Store: filepath.Join(dir, "..", "..")}, "paused").URL)
		tab.Await(verdictOf("paused", "Interrupted"))
		beat(-time.Hour)
		tab.Await(verdictOf("paused", "Running"))
		ended := finish(t, w)
		assert.NilError(t, errors.Join(os.RemoveAll(dir), os.Rename(ended, dir)))
		tab.Await(verdictOf("paused", "Pass"))
	})

	t.Run("a deliberate stop is called that, and is seen before the server goes", func(t *testing.T) {
		p := newProject(t)
		w, s := frameless(t, p, "stopped"), watch(t, p, "stopped")
		tab := browser.Open(t, s.URL)
		tab.Await(verdictOf("stopped", "Running"))
		w.Session(0).End(bundle.Ending{Reason: labs.HarnessError, Cause: labs.CauseHarnessAborted, Detail: words.StoppedDetail + "interrupted"})
		w.Fail(errors.New(words.StoppedFault))
		bt.Seal(t, w)
		s.Linger(time.Minute)
		assert.NilError(t, s.Close())
		tab.Await(verdictOf("stopped", "Stopped"))
		assert.Check(t, is.Equal(tab.Text(`$("main").innerText.match(/fail|error|Running/i)`), "null"))
	})

	t.Run("nothing is said to be running once the server is gone", func(t *testing.T) {
		p := newProject(t)
		frameless(t, p, "killed")
		finish(t, begin(t, p, "later", false)) // the run that is going is preferred
		s := watch(t, p, "")
		tab := browser.Open(t, s.URL)
		tab.Await(verdictOf("killed", "Running"))
		assert.NilError(t, s.Close())
		tab.Await(verdictOf("killed", "Out of touch"))
		assert.Check(t, is.Equal(tab.Text(`$("main").innerText.includes("Running")`), "false"))
	})

	t.Run("library", func(t *testing.T) { testLibrary(t, browser) })
}
