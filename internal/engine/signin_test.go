package engine_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// members says who each way of signing in shows the visitor to be.
func members(elsewhere string) labs.App {
	return func(_ context.Context, world *labs.World) (http.Handler, error) {
		token := "token-" + world.Vars["UNIQUE"]
		world.Vars["TOKEN"] = token
		mux := http.NewServeMux()
		mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
			user, password, _ := r.BasicAuth()
			fmt.Fprintf(w, `<!doctype html><p>cookies %t, header %t, basic %s %t; you sent %s</p><p id=out></p>
				<div onclick="document.cookie = 'in=1'; location = '/'">Let me in</div>
				<button onclick="localStorage.clear(); location.reload()">Sign out</button>
				<script>Promise.all([fetch('/api').then((r) => r.text()), fetch('/away', {mode: 'no-cors'})])
					.then(([api]) => { out.textContent = 'storage ' + (localStorage.session === %q) + ', api ' + api })</script>`,
				r.Header.Get("Cookie") == "all="+token+"; own="+token, r.Header.Get("X-Token") == token, user, password == token, r.Header.Get("X-Token"), token)
		})
		mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.Header.Get("X-Token") == token && r.Header.Get("Cookie") != "")
		})
		mux.Handle("/away", http.RedirectHandler(elsewhere, http.StatusFound))
		mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("in"); err != nil {
				http.Redirect(w, r, "/", http.StatusFound)
				return
			}
			fmt.Fprint(w, "Your orders")
		})
		return mux, nil
	}
}

func TestEachParticipantStartsSignedIn(t *testing.T) {
	testenv.Browser(t)
	var visits, leaks atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		leaks.Add(int64(len(r.Header.Get("X-Token") + r.Header.Get("Authorization"))))
	}))
	defer elsewhere.Close()

	result, err := conduct(t, labs.Lab{
		ID: "members", Subject: members(elsewhere.URL),
		Browser: labs.Browser{Origins: []string{elsewhere.URL}, Cookies: []*http.Cookie{{Name: "all", Value: "{{TOKEN}}"}}},
		SignIn:  labs.SignIn{Steps: []labs.Action{labs.Click(labs.Text("Let me in"))}},
		Participants: []labs.Participant{{
			ID: "by-values",
			SignIn: labs.SignIn{
				Cookies: []*http.Cookie{{Name: "own", Value: "{{TOKEN}}"}}, LocalStorage: map[string]string{"session": "{{TOKEN}}"},
				Headers: map[string]string{"x-token": "{{TOKEN}}"}, Username: "admin", Password: "{{TOKEN}}",
			},
			Actor: labs.Script(
				labs.WaitUntil(labs.AllOf(labs.TextIncludes("cookies true, header true, basic admin true"), labs.TextIncludes("storage true, api true"))),
				labs.Click(labs.Button("Sign out")),
				labs.WaitUntil(labs.TextIncludes("storage false")),
				labs.Action{Kind: labs.ActionBack, Label: "there is no page before the first"}),
		}, {
			ID: "by-steps", Entry: "/orders", Limits: labs.Limits{KeyboardOnly: true},
			Actor: labs.Script(labs.WaitUntil(labs.TextIncludes("Your orders")), labs.Hover(labs.Text("Your orders"))),
		}},
	})
	assert.NilError(t, err)
	for i, want := range []string{"step 4 of 4 .* no earlier page", "step 2 of 2 .* only a keyboard"} {
		start, end, _ := strings.Cut(want, " .* ")
		p := result.Participants[i]
		assert.Check(t, strings.HasPrefix(p.Detail, start) && strings.Contains(p.Detail, end), strings.Join(explain.Session(p, 30), "\n"))
	}
	assert.Assert(t, visits.Load() > 0 && leaks.Load() == 0, "another origin got %d bytes of credentials", leaks.Load())
	assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		assert.Check(t, !strings.Contains(string(content), "token-u"), path)
		return err
	}))
}

func TestANameWithoutAValueIsNeverSent(t *testing.T) {
	testenv.Browser(t)
	for want, change := range map[string]func(*labs.Lab){
		"the cookie s: {{TOKN}} is neither": func(l *labs.Lab) { l.Browser.Cookies = []*http.Cookie{{Name: "s", Value: "{{TOKN}}"}} },
		"the header X-A: {{ TOKEN }} is":    func(l *labs.Lab) { l.SignIn.Headers = map[string]string{"X-A": "Bearer {{ TOKEN }}"} },
		"item a: {{.Token}} is":             func(l *labs.Lab) { l.SignIn.LocalStorage = map[string]string{"a": `{"t":"{{.Token}}"}`} },
		"the password: {{pw}} is":           func(l *labs.Lab) { l.SignIn.Password = "{{pw}}" },
		`"s": http: invalid byte ';'`:       func(l *labs.Lab) { l.SignIn.Cookies = []*http.Cookie{{Name: "s", Value: "{{URL}};b"}} },
		"the header X-A must be one line":   func(l *labs.Lab) { l.SignIn.Headers = map[string]string{"X-A": "a\r\nX-B: b"} },
		"failed: {{PW}} is neither":         func(l *labs.Lab) { l.Browser.SetUp = []labs.Action{labs.Type("{{PW}}")} },
		`nearest text is "Let me in"`:       func(l *labs.Lab) { l.SignIn.Steps = []labs.Action{brieflyUntil(labs.TextIncludes("Let us in"))} },
	} {
		lab := labs.Lab{ID: "members", Subject: members("/api"), Actor: labs.Script(labs.Press("Tab"))}
		change(&lab)
		_, err := conduct(t, lab)
		assert.ErrorContains(t, err, want)
	}
}
