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
	"github.com/humanishtest/humanish/internal/report/observer"
)

//go:embed library.html
var librarySource string

//go:embed library.css
var libraryStyle string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(observer.BaseStyle() + libraryStyle) },
		"count": words.Count, "page": PagePath,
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
	Safe bool
	// Lab, Query and Show are the filter.
	Lab, Query, Show string
	Labs             []shelf
	Damaged          []*record
	// LabCount, RunCount and DamagedCount are of all that the filter lets through.
	LabCount, RunCount, DamagedCount int
	Newer, Older                     string
}

// shelf is a lab and its runs.
type shelf struct {
	ID, Title string
	Count     int
	Streak    *streak
	History   history
	Rows      []row

	records []*record
}

// row is a run that has been verified.
type row struct {
	*record
	observer.Headline
}

// library lists the runs by lab, on a page without a script.
func (rs *runs) library(w http.ResponseWriter, r *http.Request) {
	records, err := rs.index()
	if err != nil {
		http.Error(w, "The runs cannot be listed.", http.StatusInternalServerError)
		return
	}
	query := r.URL.Query()
	l := library{Safe: rs.Safe, Lab: query.Get("lab"), Query: strings.TrimSpace(query.Get("q")), Show: query.Get("show")}
	l.arrange(records)
	switch {
	case l.Show == "damaged":
		l.Labs, l.Damaged = nil, paged(&l, query, l.Damaged, 5*runsOnAPage)
	case l.Lab == "":
		l.Labs, l.Damaged = paged(&l, query, l.Labs, labsOnAPage), l.Damaged[:min(len(l.Damaged), 3)]
	}
	for i := range l.Labs {
		s := &l.Labs[i]
		charted := s.records[:min(len(s.records), historyWidth)]
		listed := s.records[:min(len(s.records), max(1, min(5, labsOnAPage/len(l.Labs))))]
		if l.Lab != "" {
			charted, listed = s.records[:min(len(s.records), 3*historyWidth)], paged(&l, query, l.matching(s.records), runsOnAPage)
		} else if l.Query != "" || l.Show != "" {
			matching := l.matching(s.records)
			listed = matching[:min(len(matching), len(listed))]
		}
		s.History, s.Rows = historyOf(charted), rs.rowsOf(listed)
	}
	rs.render(w, http.StatusOK, "library", l)
}

// arrange puts records on the shelves that the filter lets through, the lab
// that ran last first.
func (l *library) arrange(records []*record) {
	place := map[string]int{}
	for _, r := range records {
		switch {
		case l.Lab != "" && r.Lab != l.Lab:
		case r.Damage != "":
			if l.finds(r.ID, r.Lab) {
				l.Damaged = append(l.Damaged, r)
			}
		default:
			if _, ok := place[r.Lab]; !ok {
				place[r.Lab], l.Labs = len(l.Labs), append(l.Labs, shelf{ID: r.Lab})
			}
			s := &l.Labs[place[r.Lab]]
			s.records = append(s.records, r)
		}
	}
	shelves := l.Labs
	l.Labs, l.DamagedCount = nil, len(l.Damaged)
	for _, s := range shelves {
		s.Title, s.Count, s.Streak = cmp.Or(s.records[0].gist().Title, s.ID), len(s.records), streakOf(s.records)
		if l.Lab != "" || (l.Show != "failing" || s.Streak != nil) && slices.ContainsFunc(s.records, l.findsRun) {
			l.Labs, l.LabCount, l.RunCount = append(l.Labs, s), l.LabCount+1, l.RunCount+s.Count
		}
	}
}

func (l *library) finds(texts ...string) bool {
	return l.Query == "" || strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(l.Query))
}

func (l *library) findsRun(r *record) bool {
	if r.known == nil {
		return l.finds(r.ID, r.Lab)
	}
	return l.finds(r.ID, r.Lab, r.known.Title, r.known.Commit)
}

func (l *library) matching(records []*record) []*record {
	return slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !l.findsRun(r) || l.Show == "failing" && !r.failed() })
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

func (rs *runs) rowsOf(records []*record) (rows []row) {
	for _, r := range records {
		e := rs.remembered(r.dir)
		if !e.visible {
			r.Damage = "it cannot be read"
		}
		rows = append(rows, row{r, e.headline})
	}
	return rows
}

func (rs *runs) render(w http.ResponseWriter, status int, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Add("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, name, data) // the client has gone
}
