// Package notes is an app with a fault behind each button. The tests know its lines by their marks.
package notes

import (
	_ "embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
)

//go:embed notes.html
var page string

type app struct{ log *slog.Logger }

// New returns the app.
func New(log *slog.Logger) http.Handler {
	a, mux := app{log}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = template.Must(template.New("").Parse(page)).Execute(w, "undefined")
	})
	mux.HandleFunc("POST /notes", a.addNote) // mark:route
	mux.HandleFunc("POST /export", a.exportNotes)
	mux.HandleFunc("DELETE /notes/{id}", a.deleteNote)
	return mux
}

// Title returns the first word of a note.
func Title(note string) string {
	return strings.Fields(note)[0] // mark:panics
}

func (a app) addNote(w http.ResponseWriter, r *http.Request) {
	_, _ = w.Write([]byte(Title(r.FormValue("note")))) // mark:adds
}

func writeArchive() error {
	return errors.New("the disk is full up") // mark:raises
}

func apologise(w http.ResponseWriter, status int) {
	w.WriteHeader(status) // mark:apologises
}

func (a app) exportNotes(w http.ResponseWriter, r *http.Request) {
	if err := writeArchive(); err != nil {
		a.log.ErrorContext(r.Context(), "export", "err", err)
		apologise(w, http.StatusInternalServerError) // mark:refuses
	}
}

func (a app) deleteNote(w http.ResponseWriter, _ *http.Request) {
	a.log.Warn("not deleted")
	http.Error(w, "the note is pinned", http.StatusBadRequest)
}
