package explorer_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

const (
	menu      = `<nav><a href=/a>Alpha</a> <a href=/b>Beta</a> <a href=/c>Gamma</a></nav>`
	signInBox = `<form method=post action=/enter><input aria-label=User name=user><input type=password aria-label=Password name=word><button>Enter</button></form>`
)

// served returns an explorer's lab for an app that answers with a status and a page. It is told how many pages it has served.
func served(answer func(w http.ResponseWriter, r *http.Request, pages int32) (int, string)) labs.Lab {
	return labs.Lab{ID: "app", Actor: labs.Explorer{}, Subject: labs.Handler(func() http.Handler {
		var pages atomic.Int32
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/favicon.ico" {
				return
			}
			status, page := answer(w, r, pages.Add(1))
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.WriteHeader(status)
			fmt.Fprint(w, page)
		})
	})}
}

// always answers the first page in one way, and all else in another.
func always(status int, page string, otherwise int) labs.Lab {
	return served(func(_ http.ResponseWriter, r *http.Request, _ int32) (int, string) {
		if r.URL.Path == "/" {
			return status, page
		}
		return otherwise, ""
	})
}

func toWall(w http.ResponseWriter, r *http.Request) (int, string) {
	if r.URL.Path == "/wall" {
		return http.StatusOK, signInBox
	}
	w.Header().Set("Location", "/wall")
	return http.StatusSeeOther, ""
}

func TestAnExplorerThatDidNotExploreFails(t *testing.T) {
	wall := func(after int32) labs.Lab {
		return served(func(w http.ResponseWriter, r *http.Request, pages int32) (int, string) {
			if pages > after {
				return toWall(w, r)
			}
			return http.StatusOK, menu + r.URL.Path
		})
	}
	expired := wall(0)
	expired.Participants = []labs.Participant{{SignIn: labs.SignIn{Cookies: []*http.Cookie{{Name: "sid", Value: "long-since-expired"}}}}}
	for why, lab := range map[string]labs.Lab{
		"GET /app.js answers 404":         always(200, menu+`<script src=/app.js></script>`, 404),
		"it throws ReferenceError":        always(200, `<h1>Shop</h1><script>start()</script>`, 404),
		"GET /data answers 502":           always(200, `<h1>Shop</h1><script>fetch('/data')</script>`, 502),
		"has nothing to use":              always(200, `<h1>Shop</h1>`, 404),
		"answers 403 Forbidden; give":     always(403, menu, 403),
		"declared sign-in did not hold":   expired,
		"never got past that":             wall(0),
		`was shut out after link "Gamma"`: wall(3),
		"turn its rate limit off": served(func(w http.ResponseWriter, r *http.Request, pages int32) (int, string) {
			w.Header().Set("Retry-After", "3600")
			return map[bool]int{false: 200, true: 429}[pages > 2], menu + r.URL.Path
		}),
	} {
		t.Run(why, func(t *testing.T) {
			run := runBriskly(t, lab)
			assert.Check(t, cmp.Contains(run.Participants[0].Coverage.Failure, why))
			assert.Check(t, !run.Participants[0].ReachedGoal())
			none, _ := matchers.HaveNoSignals().Match(run)
			assert.Check(t, !none)
		})
	}
}

func TestAnExplorerGetsIn(t *testing.T) {
	page := func(r *http.Request) string {
		return menu + r.URL.Path + map[string]string{"/c": "<p>Sum: NaN"}[r.URL.Path]
	}
	var signIns atomic.Int32
	expiring := served(func(w http.ResponseWriter, r *http.Request, pages int32) (int, string) {
		cookie, err := r.Cookie("since")
		switch {
		case r.URL.Path == "/enter":
			signIns.Add(1)
			http.SetCookie(w, &http.Cookie{Name: "since", Value: fmt.Sprint(pages > 4)})
			w.Header().Set("Location", "/")
			return http.StatusSeeOther, ""
		case err != nil || cookie.Value == "false" && pages > 5:
			return toWall(w, r)
		}
		return http.StatusOK, page(r)
	})
	expiring.Participants = []labs.Participant{{SignIn: labs.SignIn{Steps: []labs.Action{labs.Click(labs.Button("Enter"))}}}}
	for name, lab := range map[string]labs.Lab{
		"once it has loaded": always(200, `<p>Loading…</p><script>setTimeout(() => document.body.innerHTML = '<p>Sum: NaN</p><a href=/>Home</a>', 1500)</script>`, 404),
		"after Retry-After": served(func(w http.ResponseWriter, r *http.Request, pages int32) (int, string) {
			if w.Header().Set("Retry-After", "1"); pages == 3 {
				return http.StatusTooManyRequests, "Slow down"
			}
			return http.StatusOK, page(r)
		}),
		"by signing in again": expiring,
	} {
		t.Run(name, func(t *testing.T) {
			run := runBriskly(t, lab)
			assert.Check(t, run.Participants[0].Coverage.Complete, run.Participants[0].Coverage.Failure)
			assert.Assert(t, cmp.Len(run.Signals, 1))
			assert.Equal(t, run.Signals[0].Kind, labs.SignalBrokenText)
		})
	}
}

func TestAPageThatIsDownIsASignal(t *testing.T) {
	run := runBriskly(t, served(func(w http.ResponseWriter, r *http.Request, _ int32) (int, string) {
		switch r.URL.Path {
		case "/a":
			conn, _, _ := http.NewResponseController(w).Hijack()
			_ = conn.Close()
		case "/b":
			w.Header().Set("Location", "/b")
			return http.StatusFound, ""
		}
		return http.StatusOK, menu + r.URL.Path
	}))
	assert.Assert(t, cmp.Len(run.Signals, 2))
	assert.Check(t, run.Signals[0].Kind == labs.SignalServerError && run.Signals[0].Request == "GET /a", run.Signals[0])
	assert.Check(t, run.Signals[1].Kind == labs.SignalBrokenLink && run.Signals[1].Request == "GET /b", run.Signals[1])
}

func TestWhatIsAvoidedIsNeverUsed(t *testing.T) {
	const wipe = `fetch('/wipe', {method: 'POST'})`
	lab, wipes := onPage(`<p><button aria-label=Hook onclick="` + wipe + `">Page&nbsp;the <b>on-call</b></button> <button title="Page the on-call" onclick="` + wipe + `">Bell</button>
		<form onsubmit="return false"><input aria-label=Title><button onclick="` + wipe + `">Don’t ask</button></form>
		<form onsubmit="this.after('Kept.'); return false"><label><input type=checkbox onchange="` + wipe + `"> Tell all members <i style="cursor: pointer" onclick="0">?</i></label>
		<select aria-label=Then onchange="if (value == 'Shred files') ` + wipe + `"><option>Keep files<option>Shred files</select><button>Keep</button></form>
		<form method=post action="/wipe?mode=live%20run"><button>Go on</button></form><button onclick="fetch('/wipe?mode=live+run')">Ask</button>
		<button onclick="new WebSocket('ws://' + location.host + '/wipe?socket')">Connect</button>`)
	lab.Actor = labs.Explorer{Avoid: []string{"page the on-call", "Don't ask", "tell all", "SHRED", "mode=live run", "?socket", "/nowhere"}}
	run := runBriskly(t, lab)
	assert.Equal(t, wipes.Load(), int32(0))
	assert.Check(t, cmp.Len(run.Signals, 0))
	assert.Check(t, cmp.Contains(strings.Join(run.Participants[0].Coverage.Untried, "\n"), `button "Hook" on /: the lab avoids it`))
	warnings := strings.Join(run.Warnings, "\n")
	assert.Check(t, strings.Contains(warnings, `"/nowhere" in Explorer.Avoid matched no`) && strings.Count(warnings, "Explorer.Avoid") == 1, warnings)
}

func TestAnExplorerIsRefusedWhereItCouldDoHarm(t *testing.T) {
	tree := labs.Tree{Serve: labs.Serve{Start: "./app", URL: "http://127.0.0.1:3000"}}
	for _, lab := range []labs.Lab{
		{Subject: labs.URL("http://127.0.0.1:3000")}, {Subject: labs.Command{Args: []string{"./app"}}}, {Subject: tree, Sandbox: labs.Host{}},
		{Subject: labs.Tree{Serve: labs.Serve{Start: "./app", URL: "http://127.0.0.1:{{PORT}}", Network: true}}},
	} {
		lab.ID, lab.Actor = "lasting", labs.Explorer{}
		assert.ErrorContains(t, lab.Validate(), "set Explorer.Disposable")
		lab.Actor = labs.Explorer{Disposable: true}
		assert.Check(t, !strings.Contains(fmt.Sprint(lab.Validate()), "explorer"))
	}
	assert.NilError(t, labs.Lab{ID: "copy", Subject: tree, Sandbox: labs.Bubblewrap{}, Actor: labs.Explorer{}}.Validate())
	far := labs.Lab{ID: "far", Actor: labs.Explorer{Disposable: true}, Subject: labs.URL("https://example.test"), AllowPublicTargets: true}
	assert.ErrorContains(t, far.Validate(), "not on loopback")
}
