package explorer_test

import (
	"io"
	"net/http"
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
