package defects

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

// Library is made of server forms, and has no script.
func Library() App {
	return App{Name: "library", New: newLibrary, Defects: planted([]labs.SignalPattern{
		{Kind: labs.SignalBrokenLink, Part: "Opening hours"},
		{Kind: labs.SignalBrokenLink, Part: "/covers/"},
		{Kind: labs.SignalBrokenText, Part: "<nil>"},
		{Kind: labs.SignalBrokenText, Part: "%!d"},
		{Kind: labs.SignalBrokenText, Part: "Ã«"},
		{Kind: labs.SignalLostInput, Part: "Title"},
		{Kind: labs.SignalLostInput, Part: "Join"},
		{Kind: labs.SignalDeadControl, Part: "Renew"},
		{Kind: labs.SignalUnnamedControl, Part: "name="},
		{Kind: labs.SignalSilentFailure, Part: "/suggest"},
	})}
}

type book struct {
	ID            int
	Title, Author string
	Shelf         any
	Days          int
}

type library struct {
	http.ServeMux
	clean bool
	mu    sync.Mutex
	books []book
	last  int
}

var libraryPages = template.Must(template.New("").Funcs(template.FuncMap{
	"excerpt": func(s string) string {
		if r := []rune(s); len(r) > 50 {
			return string(r[:50]) + "…"
		}
		return s
	},
}).ParseFS(files, "apps/library.html"))

func newLibrary(on Switches) http.Handler {
	clean := !on["all"]
	l := &library{clean: clean, last: 3, books: []book{
		{1, "Jane Eyre", "Charlotte BrontÃ«", "A1", 14}, {2, "Undefined behaviour in C", "Anonymous", "C4", 7}, {3, "Why NaN is not a number", "Anonymous", nil, 21},
	}}
	if clean {
		l.books[0].Author, l.books[2].Shelf = "Charlotte Brontë", "SÃO PAULO annex"
		l.HandleFunc("GET /covers/", picture)
	}
	for _, name := range []string{"new", "join", "suggest", "hours", "help"} {
		l.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) { l.show(w, http.StatusOK, name, nil) })
	}
	l.HandleFunc("GET /{$}", l.list)
	l.HandleFunc("POST /new", l.add)
	l.HandleFunc("POST /join", l.join)
	l.HandleFunc("POST /suggest", func(w http.ResponseWriter, r *http.Request) {
		l.show(w, failure(on, http.StatusInternalServerError), "suggest", map[string]any{"Sent": true, "Idea": r.FormValue("idea")})
	})
	l.HandleFunc("/books/{id}", l.book)
	return l
}

func (l *library) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ServeMux.ServeHTTP(w, r)
}

func (l *library) show(w http.ResponseWriter, code int, name string, data map[string]any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_ = libraryPages.ExecuteTemplate(w, name, map[string]any{"Clean": l.clean, "D": data})
}

func (l *library) list(w http.ResponseWriter, r *http.Request) {
	q := r.FormValue("q")
	found := slices.DeleteFunc(slices.Clone(l.books), func(b book) bool { return !strings.Contains(strings.ToLower(b.Title), strings.ToLower(q)) })
	l.show(w, http.StatusOK, "list", map[string]any{"Books": found, "Q": q})
}

func (l *library) add(w http.ResponseWriter, r *http.Request) {
	title, author := []rune(strings.TrimSpace(r.FormValue("title"))), r.FormValue("author")
	if len(title) == 0 {
		l.show(w, http.StatusUnprocessableEntity, "new", map[string]any{"Problem": "Please enter a title.", "Author": author})
		return
	}
	if !l.clean {
		title = title[:min(len(title), 40)]
	}
	l.last++
	l.books = append(l.books, book{l.last, string(title), author, "New arrivals", 14})
	http.Redirect(w, r, "/books/"+strconv.Itoa(l.last), http.StatusSeeOther)
}

func (l *library) join(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	if r.FormValue("name") != "" && r.FormValue("street") != "" && len(r.FormValue("password")) >= 8 {
		first, _, _ := strings.Cut(r.FormValue("name"), " ")
		l.show(w, http.StatusOK, "joined", map[string]any{"First": first})
		return
	}
	kept := url.Values{}
	if l.clean {
		kept = r.Form
	}
	l.show(w, http.StatusOK, "join", map[string]any{
		"Problem": "Name, street and a password of 8 characters are required.",
		"Name":    kept.Get("name"), "Street": kept.Get("street"), "Email": kept.Get("email"),
	})
}

func (l *library) book(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(l.books, func(b book) bool { return strconv.Itoa(b.ID) == r.PathValue("id") })
	switch {
	case i < 0:
		http.NotFound(w, r)
	case r.Method == http.MethodGet:
		b := l.books[i]
		var days any = strconv.Itoa(b.Days)
		if l.clean {
			days = b.Days
		}
		l.show(w, http.StatusOK, "book", map[string]any{"Book": b, "Shelf": fmt.Sprint(b.Shelf), "Loan": fmt.Sprintf("%d days", days)})
	case r.FormValue("do") == "withdraw":
		l.books = slices.Delete(l.books, i, i+1)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	default:
		if l.clean {
			l.books[i].Days += 7
		}
		http.Redirect(w, r, r.URL.Path, http.StatusSeeOther)
	}
}
