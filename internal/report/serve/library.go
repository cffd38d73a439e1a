package serve

import (
	"cmp"
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/internal/report/observer"
)

//go:embed library.html
var librarySource string

//go:embed library.css
var libraryStyle string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(observer.BaseStyle() + libraryStyle) },
		"count": words.Count,
	}).Parse(librarySource))
})

// A page verifies the runs that it gives a line to, so it has few of them.
const (
	labsOnAPage  = 12
	runsOnAPage  = 20
	historyWidth = 30
)

// libraryPath is where a watch has the library too.
const libraryPath = "/runs/"

// library is one page of labs, or of one lab's runs.
type library struct {
	Safe, Watch bool
	// Lab, Query and Show are the filter.
	Lab, Query, Show string
	Labs             []shelf
	Damaged          []*gate.Try
	// LabCount, RunCount and DamagedCount are of all that the filter lets through.
	LabCount, RunCount, DamagedCount int
	Newer, Older                     string
}

// shelf is a lab and its runs.
type shelf struct {
	*gate.Lab
	Title   string
	Streak  *streak
	History history
	Rows    []row

	// matching are the tries that the filter lets through.
	matching []*gate.Try
}

// row is a run that has been verified, or a refusal.
type row struct {
	*gate.Try
	observer.Headline
	Link string
	// Problem and Detail stand in for a headline.
	Problem, Detail string
}

// library lists the runs by lab, on a page without a script.
func (rs *runs) library(w http.ResponseWriter, r *http.Request) {
	all, damaged, err := rs.board.Read()
	if err != nil {
		http.Error(w, "The runs cannot be listed.", http.StatusInternalServerError)
		return
	}
	query := r.URL.Query()
	l := library{Safe: rs.Safe, Watch: rs.Watch, Lab: query.Get("lab"), Query: strings.TrimSpace(query.Get("q")), Show: query.Get("show")}
	l.Damaged = slices.DeleteFunc(damaged, func(t *gate.Try) bool { return l.Lab != "" && t.Lab != l.Lab || !l.finds(t) })
	l.DamagedCount = len(l.Damaged)
	if l.Show == "damaged" {
		l.Damaged = paged(&l, query, l.Damaged, 5*runsOnAPage)
	} else if rs.shelve(&l, all); l.Lab == "" {
		l.Labs, l.Damaged = paged(&l, query, l.Labs, labsOnAPage), l.Damaged[:min(len(l.Damaged), 3)]
	}
	for i := range l.Labs {
		s := &l.Labs[i]
		width, listed := historyWidth, s.matching[:min(len(s.matching), max(1, min(5, labsOnAPage/len(l.Labs))))]
		if l.Lab != "" {
			width, listed = 3*historyWidth, paged(&l, query, s.matching, runsOnAPage)
		}
		s.Streak, s.Rows = rs.streakOf(s.Failure()), rs.rowsOf(listed)
		s.History = historyOf(s.Tries[:min(len(s.Tries), width)], func(t *gate.Try) bool { return rs.fails(t, slices.Contains(listed, t)) })
	}
	rs.render(w, http.StatusOK, "library", l)
}

// fails takes a pass at its word unless it is to be verified, or is a rerun's,
// which cannot speak for those whom it left out.
func (rs *runs) fails(t *gate.Try, verified bool) bool {
	return t.RecordsFailure() || (verified || t.RerunOf != "") && rs.board.Fails(t)
}

// shelve adds the labs that the filter lets through.
func (rs *runs) shelve(l *library, all []*gate.Lab) {
	for _, lab := range all {
		var failure *gate.Failure
		if l.Lab != "" && lab.ID != l.Lab {
			continue
		} else if l.Show == "failing" {
			if failure = lab.Failure(); failure == nil && l.Lab == "" {
				continue
			}
		}
		s := shelf{Lab: lab}
		for i, t := range lab.Tries {
			s.Title = cmp.Or(s.Title, t.Gist.Title)
			if l.finds(t, lab.ID) && (l.Show != "failing" || rs.fails(t, i < runsOnAPage || failure != nil && t == failure.Try)) {
				s.matching = append(s.matching, t)
			}
		}
		if s.Title = cmp.Or(s.Title, s.ID); l.Lab != "" || len(s.matching) > 0 {
			l.Labs, l.LabCount, l.RunCount = append(l.Labs, s), l.LabCount+1, l.RunCount+len(s.matching)
		}
	}
}

// finds also takes a whole commit id, of which a run keeps only the start.
func (l *library) finds(t *gate.Try, more ...string) bool {
	if l.Query == "" {
		return true
	}
	query, commit := strings.ToLower(l.Query), t.Gist.Commit
	texts := strings.Join(append(more, t.ID, t.Lab, t.Gist.Title, commit), "\n")
	return strings.Contains(strings.ToLower(texts), query) || commit != "" && strings.HasPrefix(query, commit)
}

// paged returns the page of items that query asks for, and links l to its neighbours.
func paged[T any](l *library, query url.Values, items []T, size int) []T {
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(1, min(page, (len(items)+size-1)/size))
	link := func(page int) string {
		query.Set("page", strconv.Itoa(page))
		return "?" + query.Encode()
	}
	if page > 1 {
		l.Newer = link(page - 1)
	}
	if page*size < len(items) {
		l.Older = link(page + 1)
	}
	return items[(page-1)*size : min(len(items), page*size)]
}

func (rs *runs) rowsOf(tries []*gate.Try) (rows []row) {
	for _, t := range tries {
		r := row{Try: t, Link: PagePath(t.ID)}
		if t.Refusal != nil {
			r.Problem, r.Detail = "Refused", explain.Line(t.Refusal.Reason)
		} else if e := rs.remembered(t.Dir); !e.visible {
			r.Problem, r.Detail = "Damaged", t.ID+" cannot be read"
		} else if r.Headline = rs.headline(t, e); rs.Watch && e.running {
			r.Link += "?follow"
		}
		rows = append(rows, r)
	}
	return rows
}

func (rs *runs) render(w http.ResponseWriter, status int, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Add("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, name, data) // the client has gone
}
