// Package defects holds four small apps with planted usability defects, each
// with a clean twin that is full of look-alikes. Its benchmark measures how many
// of the defects the explorer finds, and how many signals it invents.
package defects

import (
	"bytes"
	"embed"
	"net/http"
	"text/template"

	"github.com/humanishtest/humanish/labs"
)

// App is an app and its twin.
type App struct {
	Name string
	// New returns the app with its defects or, if clean is set, without them.
	New func(clean bool) http.Handler
	// User is the participant for whom the app was made.
	User    labs.Participant
	Defects []labs.SignalPattern
}

// Lab returns a lab in which an explorer with its defaults uses the app or its twin.
func (a App) Lab(clean bool) labs.Lab {
	return labs.Lab{
		ID: a.Name, Subject: labs.Handler(func() http.Handler { return a.New(clean) }),
		Actor: labs.Explorer{}, Participants: []labs.Participant{a.User},
	}
}

//go:embed apps
var files embed.FS

// page serves a file of apps, in which [[if .]] selects the clean twin's version.
func page(name string, clean bool) http.HandlerFunc {
	var html bytes.Buffer
	t := template.Must(template.New(name).Delims("[[", "]]").ParseFS(files, "apps/"+name))
	if err := t.Execute(&html, clean); err != nil {
		panic(err)
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(html.Bytes())
	}
}

// status answers every request with that status and an empty object.
func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = w.Write([]byte("{}"))
	}
}

func picture(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "image/svg+xml")
	_, _ = w.Write([]byte(`<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><rect width="60" height="60" fill="#ac8"/></svg>`))
}

// Todo is a single page that draws its whole list anew at every change.
func Todo() App {
	return App{
		Name: "todo",
		New: func(clean bool) http.Handler {
			mux := http.NewServeMux()
			mux.Handle("GET /{$}", page("todo.html", clean))
			mux.Handle("POST /api/star", status(http.StatusInternalServerError))
			mux.Handle("POST /api/backup", status(http.StatusServiceUnavailable))
			mux.Handle("POST /api/analytics", status(http.StatusInternalServerError))
			return mux
		},
		Defects: []labs.SignalPattern{
			{Kind: labs.SignalDeadControl, Part: "Clear completed"},
			{Kind: labs.SignalDeadControl, Part: "Active"},
			{Kind: labs.SignalLostInput, Part: "New task"},
			{Kind: labs.SignalLostInput, Part: "Note"},
			{Kind: labs.SignalBrokenText, Part: "undefined"},
			{Kind: labs.SignalBrokenText, Part: "[object Object]"},
			{Kind: labs.SignalBrokenText, Part: "NaN"},
			{Kind: labs.SignalSilentFailure, Part: "/api/star"},
			{Kind: labs.SignalSilentFailure, Part: "/api/backup"},
			{Kind: labs.SignalPageError, Part: "Duplicate"},
			{Kind: labs.SignalUnnamedControl, Part: "checkbox"},
		},
	}
}

// Transit is a phone layout with a drawer, a carousel and a sheet.
func Transit() App {
	return App{
		Name: "transit", User: labs.Participant{Device: labs.SmallMobile},
		New: func(clean bool) http.Handler {
			mux := http.NewServeMux()
			for _, path := range []string{"/{$}", "/timetable", "/tickets", "/account", "/lost-property"} {
				mux.Handle("GET "+path, page("transit.html", clean))
			}
			mux.HandleFunc("GET /map.svg", picture)
			mux.Handle("POST /api/top-up", status(http.StatusBadGateway))
			mux.Handle("GET /api/session", status(http.StatusUnauthorized))
			return mux
		},
		Defects: []labs.SignalPattern{
			{Kind: labs.SignalCutOff, Part: "/timetable"},
			{Kind: labs.SignalCutOff, Part: "Annual"},
			{Kind: labs.SignalCutOff, Part: "Agree"},
			{Kind: labs.SignalUnnamedControl, Part: "button"},
			{Kind: labs.SignalDeadControl, Part: "Service alerts"},
			{Kind: labs.SignalBrokenLink, Part: "Lost property"},
			{Kind: labs.SignalBrokenText, Part: "{{"},
			{Kind: labs.SignalSilentFailure, Part: "/api/top-up"},
			{Kind: labs.SignalPageError, Part: "Swap"},
		},
	}
}

// Admin is a table of users made of Bootstrap's components, for a keyboard. dist
// is that directory of the npm package.
func Admin(dist string) App {
	return App{
		Name: "admin", User: labs.Participant{Limits: labs.Limits{KeyboardOnly: true}},
		New: func(clean bool) http.Handler {
			mux := http.NewServeMux()
			mux.Handle("GET /{$}", page("admin.html", clean))
			mux.Handle("GET /bootstrap/", http.StripPrefix("/bootstrap", http.FileServer(http.Dir(dist))))
			mux.Handle("POST /api/suspend", status(http.StatusForbidden))
			return mux
		},
		Defects: []labs.SignalPattern{
			{Kind: labs.SignalUnnamedControl, Part: "checkbox"},
			{Kind: labs.SignalFocusProblem, Part: "Invite"},
			{Kind: labs.SignalFocusProblem, Part: "Audit log"},
			{Kind: labs.SignalFocusProblem, Part: "Shortcuts"},
			{Kind: labs.SignalFocusProblem, Part: "Tags"},
			{Kind: labs.SignalDeadControl, Part: "Export"},
			{Kind: labs.SignalSilentFailure, Part: "/api/suspend"},
			{Kind: labs.SignalBrokenText, Part: "Invalid Date"},
		},
	}
}
