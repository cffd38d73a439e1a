package defects

import (
	"bytes"
	"embed"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"text/template"

	"github.com/humanishtest/humanish/labs"
)

// Planted returns the apps whose defects were made up to fit the kinds of
// signal. Their twins are full of look-alikes.
func Planted() []App {
	return append([]App{Library(), Todo(), Transit(), Admin(), errands(), kiln()}, slices.Concat(pantries(), depots())...)
}

// planted describes defects by kind and by a part of their signal. They share one switch.
func planted(patterns []labs.SignalPattern) (all []Defect) {
	kin := map[labs.SignalKind][]labs.SignalKind{
		labs.SignalLostInput:     {labs.SignalNotSaved},
		labs.SignalSilentFailure: {labs.SignalServerError},
	}
	for _, p := range patterns {
		all = append(all, Defect{
			Switch: "all", What: p.Part, Kinds: append([]labs.SignalKind{p.Kind}, kin[p.Kind]...), Names: regexp.QuoteMeta(p.Part),
		})
	}
	return all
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

// failure returns the status of a server's fault. A twin has none, and refuses instead.
func failure(on Switches, code int) int {
	if on["all"] {
		return code
	}
	return http.StatusConflict
}

func picture(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "image/svg+xml")
	_, _ = w.Write([]byte(`<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><rect width="60" height="60" fill="#ac8"/></svg>`))
}

// Todo is a single page that draws its whole list anew at every change.
func Todo() App {
	return App{
		Name: "todo",
		New: func(on Switches) http.Handler {
			mux := http.NewServeMux()
			mux.Handle("GET /{$}", page("todo.html", !on["all"]))
			mux.Handle("POST /api/star", status(failure(on, http.StatusInternalServerError)))
			mux.Handle("POST /api/backup", status(failure(on, http.StatusServiceUnavailable)))
			mux.Handle("POST /api/analytics", status(http.StatusTooManyRequests))
			return mux
		},
		Defects: planted([]labs.SignalPattern{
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
		}),
	}
}

// Transit is a phone layout with a drawer, a carousel and a sheet.
func Transit() App {
	return App{
		Name: "transit", User: labs.Participant{Device: labs.SmallMobile},
		New: func(on Switches) http.Handler {
			mux := http.NewServeMux()
			for _, path := range []string{"/{$}", "/timetable", "/tickets", "/account", "/lost-property"} {
				mux.Handle("GET "+path, page("transit.html", !on["all"]))
			}
			mux.HandleFunc("GET /map.svg", picture)
			mux.Handle("POST /api/top-up", status(failure(on, http.StatusBadGateway)))
			mux.Handle("GET /api/session", status(http.StatusUnauthorized))
			return mux
		},
		Defects: planted([]labs.SignalPattern{
			{Kind: labs.SignalCutOff, Part: "/timetable"},
			{Kind: labs.SignalCutOff, Part: "Annual"},
			{Kind: labs.SignalCutOff, Part: "Agree"},
			{Kind: labs.SignalUnnamedControl, Part: "button"},
			{Kind: labs.SignalDeadControl, Part: "Service alerts"},
			{Kind: labs.SignalBrokenLink, Part: "Lost property"},
			{Kind: labs.SignalBrokenText, Part: "{{"},
			{Kind: labs.SignalSilentFailure, Part: "/api/top-up"},
			{Kind: labs.SignalPageError, Part: "Swap"},
		}),
	}
}

// Admin is a table of users made of Bootstrap's components, for a keyboard.
func Admin() App {
	return App{
		Name: "admin", User: labs.Participant{Limits: labs.Limits{KeyboardOnly: true}},
		New: func(on Switches) http.Handler {
			mux := http.NewServeMux()
			mux.Handle("GET /{$}", page("admin.html", !on["all"]))
			mux.Handle("GET /bootstrap/", http.StripPrefix("/bootstrap", http.FileServer(http.Dir(filepath.Join(Modules(), "bootstrap", "dist")))))
			mux.Handle("POST /api/suspend", status(http.StatusForbidden))
			return mux
		},
		Defects: planted([]labs.SignalPattern{
			{Kind: labs.SignalUnnamedControl, Part: "checkbox"},
			{Kind: labs.SignalFocusProblem, Part: "Invite"},
			{Kind: labs.SignalFocusProblem, Part: "Audit log"},
			{Kind: labs.SignalFocusProblem, Part: "Shortcuts"},
			{Kind: labs.SignalFocusProblem, Part: "Tags"},
			{Kind: labs.SignalDeadControl, Part: "Export"},
			{Kind: labs.SignalSilentFailure, Part: "/api/suspend"},
			{Kind: labs.SignalBrokenText, Part: "Invalid Date"},
		}),
	}
}
