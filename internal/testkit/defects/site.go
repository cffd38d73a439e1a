package defects

import (
	"encoding/json"
	htmltemplate "html/template"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
)

// Site is the server of one app. It answers one request at a time, and has the
// front-end libraries under /lib/.
type Site struct {
	http.ServeMux
	mu     sync.Mutex
	markup string
	views  func() *htmltemplate.Template
}

// NewSite reads the app's markup from a file, in which {%if .name%} asks for a
// switch. What a browser receives has no trace of the switches.
func NewSite(files fs.FS, name string, on Switches) *Site {
	var markup strings.Builder
	must(template.Must(template.New(name).Delims("{%", "%}").ParseFS(files, name)).Execute(&markup, on))
	s := &Site{markup: markup.String()}
	s.views = sync.OnceValue(func() *htmltemplate.Template { return htmltemplate.Must(htmltemplate.New("").Parse(s.markup)) })
	s.Handle("GET /lib/", http.StripPrefix("/lib", http.FileServer(http.Dir(Modules()))))
	return s
}

// Sound returns an app with no defects: the page name.html, at the root and at paths, and whatever serve adds.
func Sound(files fs.FS, name string, serve func(*Site), paths ...string) App {
	return App{Name: name, New: func(Switches) http.Handler {
		s := NewSite(files, name+".html", nil).Page(paths...)
		serve(s)
		return s
	}}
}

// ServeHTTP implements [http.Handler].
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ServeMux.ServeHTTP(w, r)
}

// Page serves the markup as it is, at the root and at paths.
func (s *Site) Page(paths ...string) *Site {
	for _, path := range append(paths, "/{$}") {
		s.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, s.markup)
		})
	}
	return s
}

// Render answers with a template that the markup defines.
func (s *Site) Render(w http.ResponseWriter, code int, view string, data any) {
	var html strings.Builder
	must(s.views().ExecuteTemplate(&html, view, data))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = io.WriteString(w, html.String())
}

// Row is a record of a [Table]. Its "id" is a float64, like every number of JSON.
type Row map[string]any

// Table is a collection behind a JSON API.
type Table struct {
	Rows []Row
	// Check, if set, may change a row before it is stored, or refuse it with a status and a reason.
	Check func(Row) (code int, reason string)
	last  float64
}

// Table serves the rows of seed, a JSON array: GET and POST at path, and GET, PUT,
// PATCH and DELETE at path/{id}. Ids count from 1.
func (s *Site) Table(path, seed string) *Table {
	t := &Table{}
	must(json.Unmarshal([]byte(seed), &t.Rows))
	for _, row := range t.Rows {
		t.last++
		row["id"] = t.last
	}
	s.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { JSON(w, http.StatusOK, t.Rows) })
	s.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		if row := t.read(w, r, t.last+1, Row{}); row != nil {
			t.last++
			t.Rows = append(t.Rows, row)
			JSON(w, http.StatusCreated, row)
		}
	})
	s.HandleFunc(path+"/{id}", t.serveRow)
	return t
}

func (t *Table) serveRow(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseFloat(r.PathValue("id"), 64)
	i := slices.IndexFunc(t.Rows, func(row Row) bool { return row["id"] == id })
	switch {
	case i < 0:
		JSON(w, http.StatusNotFound, Row{"error": "not found"})
	case r.Method == http.MethodGet:
		JSON(w, http.StatusOK, t.Rows[i])
	case r.Method == http.MethodDelete:
		t.Rows = slices.Delete(t.Rows, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	default:
		if row := t.read(w, r, id, maps.Clone(t.Rows[i])); row != nil {
			t.Rows[i] = row
			JSON(w, http.StatusOK, row)
		}
	}
}

// read lays the request's body over row. If that is refused, it answers and returns nil.
func (t *Table) read(w http.ResponseWriter, r *http.Request, id float64, row Row) Row {
	if err := json.NewDecoder(r.Body).Decode(&row); err != nil || row == nil {
		JSON(w, http.StatusBadRequest, Row{"error": "the body is not an object"})
		return nil
	}
	row["id"] = id
	if t.Check != nil {
		if code, reason := t.Check(row); code != 0 {
			JSON(w, code, Row{"error": reason})
			return nil
		}
	}
	return row
}

// JSON answers with v.
func JSON(w http.ResponseWriter, code int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(v)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
