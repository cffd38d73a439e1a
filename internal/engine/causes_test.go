package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/engine/testdata/notes"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// inThisModule runs a lab whose project is this module.
func inThisModule(t *testing.T, lab labs.Lab) (*labs.Result, error) {
	t.Helper()
	testenv.Browser(t)
	t.Setenv("HUMANISH_DIR", t.TempDir())
	lab.ID, lab.KeepFrames = "notes", labs.FramesLastAndFailed
	return engine.Run(t.Context(), lab, engine.Options{Bounds: loop.Bounds{Late: 50 * time.Millisecond}})
}

// marks gives the words after "mark:" on each line, or the place itself if it has none.
func marks(t *testing.T, places []labs.SourceLine) string {
	var all []string
	for _, place := range places {
		source, err := os.ReadFile(filepath.Join(testenv.Root(), place.File))
		assert.NilError(t, err)
		_, mark, found := strings.Cut(strings.Split(string(source), "\n")[place.Line-1], "mark:")
		if !found {
			mark = place.String()
		}
		all = append(all, strings.Fields(mark)[0])
	}
	return strings.Join(all, " ")
}

var notesApp = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
	return notes.New(w.Logger.With("world", w.URL)), nil
})

func TestSignalsNameTheirLines(t *testing.T) {
	press := func(name string) labs.Action { return labs.Click(labs.Button(name)) }
	result, err := inThisModule(t, labs.Lab{Subject: notesApp, Count: 2,
		Actor: labs.Script(press("Sort the notes"), press("Pin the note"), press("Export the notes"), press("Add a note"))})
	assert.ErrorContains(t, err, "the app panicked serving POST /notes: runtime error: index out of range [0] with length 0\n  at internal/engine/testdata/notes/notes.go:")
	for _, p := range result.Participants {
		var got []string
		for _, s := range p.Signals {
			got = append(got, fmt.Sprint(s.Kind, ": ", marks(t, s.Source)))
			if s.Request == "POST /export" && s.Kind == labs.SignalServerError {
				assert.Check(t, len(s.Log) == 1 && strings.Contains(s.Log[0], "the disk is full"), s.Log)
			}
		}
		for _, want := range []string{
			"page_error: throws sorts sort", "dead_control: pins pin", "broken_text: total",
			"server_error: raises refuses apologises", "server_error: panics adds route",
		} {
			assert.Check(t, cmp.Contains(got, want))
		}
	}
}

func TestAFailedScriptShowsItsRequestAlertAndLog(t *testing.T) {
	result, err := inThisModule(t, labs.Lab{Subject: notesApp, Count: 2, Actor: labs.Script(labs.Click(labs.Button("Delete the note"))),
		StopWhen: labs.WorldPasses("the note is gone", func(context.Context, *labs.World) error { return io.ErrNoProgress })})
	assert.NilError(t, err)
	for _, p := range result.Participants {
		world := strings.TrimSuffix(strings.TrimPrefix(p.Seen[0], "ended at "), "/")
		assert.Check(t, cmp.Contains(p.Seen, `log: level=WARN msg="not deleted" world=`+world))
	}
	text := strings.Join(explain.Sessions(result.Participants, 24), "\n")
	for _, once := range []string{
		"participant 1 and participant 2: each ran its 1 step", "no:  the note is gone; " + io.ErrNoProgress.Error(),
		"failed request at step 1: DELETE /notes/1 got 400 Bad Request: the note is pinned", `alert: "Not deleted: the note is pinned"`, "\n  at ", "log: ",
	} {
		assert.Check(t, strings.Count(text, once) == 1, once)
	}
}

// TestServeAndCrash is the program of the next test.
func TestServeAndCrash(t *testing.T) {
	if os.Getenv("SERVE_AND_CRASH") == "" {
		t.Skip("this runs only as the subject of another test")
	}
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		log.Print("serving ", r.URL.Path)
		if c, err := r.Cookie("world"); err != nil || c.Value != os.Getenv("SERVE_AND_CRASH") || r.Header.Get("World") != c.Value {
			http.Error(w, "That is the sign-in of another world.", http.StatusForbidden)
			return
		}
		switch r.URL.Path {
		case "/":
			_, _ = io.WriteString(w, `<!doctype html><title>Home</title><h1>Home</h1><a href="/report">Report</a> <a href="/help">Help</a>`)
		case "/report":
			go notes.Title("")
			select {}
		default:
			http.NotFound(w, r)
		}
	})))
}

func TestAnExplorerGoesOnAfterItsAppHasCrashed(t *testing.T) {
	program, err := os.Executable()
	assert.NilError(t, err)
	result, err := inThisModule(t, labs.Lab{Actor: labs.Explorer{Disposable: true},
		Subject: labs.Command{Args: []string{program, "-test.run=^TestServeAndCrash$"}, Env: map[string]string{"SERVE_AND_CRASH": "{{DIR}}"}},
		SignIn:  labs.SignIn{Cookies: []*http.Cookie{{Name: "world", Value: "{{DIR}}"}}, Headers: map[string]string{"World": "{{DIR}}"}}})
	assert.ErrorContains(t, err, "the app crashed: ")
	assert.Assert(t, cmp.Len(result.Signals, 2))
	assert.Check(t, cmp.Equal(result.Participants[0].Coverage.Tried, 2))
	crash := result.Signals[0]
	assert.Check(t, crash.Kind == labs.SignalServerError && crash.Confirmed && result.Signals[1].Kind == labs.SignalBrokenLink, result.Signals)
	assert.Check(t, strings.HasPrefix(marks(t, crash.Source), "panics"), crash.Source)
	assert.Check(t, slices.ContainsFunc(crash.Log, func(line string) bool { return strings.HasSuffix(line, "serving /report") }), crash.Log)
}

func TestARequestThatHangsIsNamedWhereItWaits(t *testing.T) {
	const hangs = `button "Tidy" sends POST /tidy, which gets no answer (timed out after 5s)`
	testenv.Browser(t)
	t.Setenv("HUMANISH_DIR", t.TempDir())
	for forGood, want := range map[bool][]string{
		false: {hangs, `button "Pin" does nothing: the page is the same after it is used`},
		true:  {hangs + "; nor is the next page answered"},
	} {
		app := labs.App(func(context.Context, *labs.World) (http.Handler, error) { return notes.Locked(forGood), nil })
		result, err := engine.Run(t.Context(), labs.Lab{ID: "locked", Actor: labs.Explorer{}, Subject: app}, engine.Options{Bounds: loop.Bounds{Late: 50 * time.Millisecond, Answer: 5 * time.Second}})
		assert.NilError(t, err)
		var got []string
		for _, s := range result.Signals {
			got = append(got, s.Text)
		}
		assert.Assert(t, cmp.DeepEqual(got, want))
		assert.Check(t, cmp.Equal(marks(t, result.Signals[0].Source), "waits tidies"))
		assert.Check(t, cmp.Equal(result.Participants[0].Coverage.Failure, map[bool]string{true: "it has stopped answering, since POST /tidy"}[forGood]))
	}
}

func TestNoSecretLeavesInAnAnswerALogOrAPanic(t *testing.T) {
	testenv.Browser(t)
	random := rand.New(rand.NewPCG(3, 0))
	lab, secrets := secretLab(random, 12)
	shown := make([]string, len(secrets))
	page := `<!doctype html><meta charset=utf-8><p role=alert id=said></p><script>
		async function send(n) { said.textContent = await (await fetch('/send/' + n + 'x'.repeat(n), {method: 'POST'})).text(); throw new Error(said.textContent) }</script>`
	var steps []labs.Action
	for i, secret := range secrets {
		shown[i] = secret.Disguise(random)
		page += fmt.Sprintf("<button onclick=send(%d)>Send %[1]d</button>", i)
		steps = append(steps, labs.Click(labs.Button(fmt.Sprint("Send ", i))))
	}
	lab.Subject = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
		return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				_, _ = io.WriteString(out, page)
				return
			}
			i := strings.Count(r.URL.Path, "x")
			padded := strings.Repeat("ab ", 92+i/3) + shown[i] // across the end of a quotation
			w.Logger.ErrorContext(r.Context(), "logged "+padded, "key", shown[i])
			switch i % 3 {
			case 0:
				panic("panicked " + padded)
			case 1:
				http.Error(out, "answered "+shown[i], http.StatusBadGateway)
			default: // across the end of what is read of an answer
				out.Header().Set("Content-Type", "text/html")
				out.WriteHeader(http.StatusInternalServerError)
				_, _ = fmt.Fprintf(out, "<style>%s</style>%s", strings.Repeat(" ", 4066), html.EscapeString(shown[i]))
			}
		}), nil
	})
	lab.Actor, lab.StopWhen, lab.KeepFrames = labs.Script(steps...), labs.TextIncludes("never"), labs.FramesLastAndFailed
	dir := t.TempDir()
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Bounds: loop.Bounds{Late: 50 * time.Millisecond}})
	assert.Assert(t, result.Grade.AtLeast(labs.LocalOnly), "%v", err)
	encoded, _ := json.Marshal(result)
	for _, word := range []string{"logged", "panicked", "answered"} {
		assert.Check(t, cmp.Contains(string(encoded), word))
	}
	assertNowhere(t, secrets, dir, map[string]string{"the result": string(encoded), "the error": fmt.Sprint(err), "the failure": fmt.Sprint(result.Participants[0].Seen)})
}
