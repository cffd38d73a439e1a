package explorer_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// hanging serves a page that loads its notes. A write is not answered while the server runs, and may hold the lock that reading needs.
func hanging(page string, locks bool) labs.Subject {
	return labs.Handler(func() http.Handler {
		var mu sync.Mutex
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/notes" && locks {
				mu.Lock()
				defer mu.Unlock()
			}
			if r.Method == http.MethodPost {
				<-r.Context().Value(http.ServerContextKey).(*http.Server).BaseContext(nil).Done()
			}
			_, _ = io.WriteString(w, `<!doctype html><h1>Notes</h1><script>fetch('/notes')</script>`+page+`<p><button>Pin</button>`)
		})
	})
}

func TestWhatNeverEndsIsASignal(t *testing.T) {
	const (
		writes     = `<button onclick="fetch('/notes', {method: 'POST'})">Tidy</button>`
		unanswered = `button "Tidy" sends POST /notes, which gets no answer (timed out after 5s)`
		frozen     = `after button "Tidy" a script keeps the page from responding, until it is stopped after 5s`
		goesOn     = "\n" + `button "Pin" does nothing: the page is the same after it is used`
	)
	for name, c := range map[string]struct {
		app           labs.Subject
		want, failure string
	}{
		"a write":                   {hanging(writes, false), unanswered + goesOn, ""},
		"a write that holds a lock": {hanging(writes, true), unanswered + "; nor is the next page answered", "it has stopped answering, since POST /notes"},
		"a loop":                    {hanging(`<button onclick="for (;;);">Tidy</button>`, false), frozen + goesOn, ""},
		"a loop of loads": {hanging(`<a href="/?again">Tidy</a><script>if (location.search) location.reload()</script>`, false),
			`after link "Tidy" the page loads again and again, until it is stopped` + goesOn, ""},
		"a loop in a timer": {hanging(`<button onclick="setTimeout(() => { for (;;); }, 20)">Tidy</button>`, false), frozen + goesOn, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Browser(t)
			run, err := engine.Run(t.Context(), labs.Lab{ID: "hangs", Actor: labs.Explorer{}, Subject: c.app},
				engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: 300 * time.Millisecond, Answer: 5 * time.Second}})
			assert.NilError(t, err)
			assert.Check(t, cmp.Equal(textsOf(run), c.want))
			assert.Check(t, cmp.Equal(run.Participants[0].Coverage.Failure, c.failure))
		})
	}
}

func briefly(t *testing.T, app http.HandlerFunc) (*labs.Result, error) {
	t.Helper()
	testenv.Browser(t)
	return engine.Run(t.Context(), labs.Lab{ID: "hangs", Actor: labs.Explorer{}, Subject: labs.Handler(func() http.Handler { return app })},
		engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: 300 * time.Millisecond, Answer: 4 * time.Second}})
}

func TestHalfAnAnswerIsASignal(t *testing.T) {
	const broken = `link "Report" sends GET /report, which answers 200 OK with a broken or unfinished body (`
	begin := func(w http.ResponseWriter) {
		_, _ = io.WriteString(w, `<!doctype html><h1>Report</h1><a href=/>Home</a>`+strings.Repeat("<p>Some words", 200))
		_ = http.NewResponseController(w).Flush()
	}
	with := func(markup string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, markup+`<h1>Report</h1><a href=/>Home</a>`)
		}
	}
	for name, c := range map[string]struct {
		report http.HandlerFunc
		want   string
	}{
		"a page stops": {func(w http.ResponseWriter, r *http.Request) { begin(w); <-r.Context().Done() }, broken + "timed out after 4s)"},
		"a page is aborted": {func(w http.ResponseWriter, _ *http.Request) { begin(w); panic(http.ErrAbortHandler) },
			broken + "net::ERR_INCOMPLETE_CHUNKED_ENCODING)"},
		"a page is shorter than it says": {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000"); begin(w) },
			broken + "net::ERR_CONTENT_LENGTH_MISMATCH)"},
		"a page is not packed as it says": {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "gzip"); begin(w) },
			"net::ERR_CONTENT_DECODING_FAILED)"},
		"a script never comes":      {with(`<script src=/never></script>`), `link "Report" sends GET /never, which gets no answer (timed out after 4s)`},
		"a style sheet never comes": {with(`<link rel=stylesheet href=/never>`), `link "Report" sends GET /never, which gets no answer (timed out after 4s)`},
		"data breaks off":           {with(`<script>fetch('/cut?application/json').then(r => r.text()).catch(() => {})</script>`), "GET /cut, which answers 200 OK with a broken"},
		"a stream breaks off":       {with(`<script>new EventSource('/cut?text/event-stream')</script>`), ""},
		"a script polls at length":  {with(`<script async src=/never></script>`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run, err := briefly(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				switch r.URL.Path {
				case "/report":
					c.report(w, r)
				case "/never":
					<-r.Context().Done()
				case "/cut":
					w.Header().Set("Content-Type", r.URL.RawQuery)
					begin(w)
					panic(http.ErrAbortHandler)
				default:
					_, _ = io.WriteString(w, `<!doctype html><h1>Home</h1><a href=/report>Report</a>`)
				}
			})
			assert.NilError(t, err)
			got := textsOf(run)
			assert.Check(t, cmp.Contains(got, c.want))
			assert.Check(t, (got == "") == (c.want == "") && !strings.Contains(got, "\n"), got)
		})
	}
}

func TestAWriteMayTakeLongerWhileThePageSaysThatItIsAtWork(t *testing.T) {
	for name, sign := range map[string]string{"words": `out.textContent = 'Processing…'`, "a disabled button": `this.disabled = true`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run, err := briefly(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost { // a job that outlasts the limit
					job, done := context.WithTimeout(r.Context(), 6*time.Second)
					defer done()
					<-job.Done()
				}
				_, _ = io.WriteString(w, `<!doctype html><meta charset=utf-8><h1>Archive</h1><p id=out></p>
					<button onclick="`+sign+`; fetch('/', {method: 'POST'}).then(() => { out.textContent = 'All read in'; this.remove() })">Import</button>`)
			})
			assert.NilError(t, err)
			assert.Check(t, cmp.Equal(textsOf(run), ""))
		})
	}
}

func TestATabThatCrashesFailsTheRunAndLosesNoSignal(t *testing.T) {
	t.Parallel()
	run, err := briefly(t, func(w http.ResponseWriter, _ *http.Request) { // no array can be that long
		_, _ = io.WriteString(w, `<!doctype html><h1>Tree</h1><p>Owner: undefined</p><button onclick="'a'.repeat(2 ** 28).split('')">Expand</button>`)
	})
	assert.Check(t, cmp.ErrorContains(err, "the browser tab crashed"))
	assert.Check(t, cmp.Len(run.Signals, 1))
	assert.Check(t, cmp.Contains(textsOf(run), "undefined"))
	assert.Check(t, cmp.Regexp(`"Expand".*the browser tab crashed`, run.Participants[0].Coverage.Failure))
}

func TestOnlyWhatTurnsRoundIsASpinner(t *testing.T) {
	shelves := func(frames string) habit {
		return func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			const row = `<td><button onclick="this.className='on'; out.textContent += '*'"><i>+</i> Count</button>`
			return `<style>i {display: inline-block} .on i {animation: a 1s infinite} @keyframes a {` + frames + `}</style><nav><a href=/tools>Tools</a> <a href=/paint>Paint</a></nav><h1>Shelf ` + r.URL.Path +
				`</h1><table><tr><th>Name<th><tr><td>Upper box` + row + `<tr><td>Lower box` + row + `</table><p id=out>`
		}
	}
	exploreTwins(t, 30, map[string]twin{
		"it shakes":     {shelves(`25% {transform: rotate(-10deg)} 75% {transform: rotate(10deg)}`), ""},
		"it swings":     {shelves(`50% {rotate: 0.05turn}`), ""},
		"it goes round": {shelves(`to {transform: translateY(1px) rotate(1turn)}`), "busy for good"},
	})
}
