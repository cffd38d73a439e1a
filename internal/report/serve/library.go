package serve

import (
	_ "embed"
	"html/template"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/observer"
)

//go:embed library.html
var librarySource string

var libraryTemplate = template.Must(template.New("library").Parse(librarySource))

// row is a run in the library.
type row struct {
	observer.Headline
	ID, Link string
	Created  time.Time
	running  bool
}

func rowOf(dir string, headline observer.Headline, b *bundle.Bundle) row {
	id := filepath.Base(dir)
	return row{headline, id, PagePath(id), b.CreatedAt.Local(), b.Phase == bundle.Running}
}

// library lists the runs, the newest first, on a page without a script.
func (rs *runs) library(w http.ResponseWriter) {
	dirs, err := bundle.List(rs.Project.Runs())
	if err != nil {
		http.Error(w, "The runs cannot be listed.", http.StatusInternalServerError)
		return
	}
	var rows []row
	for _, dir := range dirs {
		if e := rs.remembered(dir); e.visible {
			rows = append(rows, e.row)
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return b.Created.Compare(a.Created) })
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Add("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	_ = libraryTemplate.Execute(w, map[string]any{ // the client has gone
		"Style": template.CSS(observer.BaseStyle()), "Rows": rows, "Safe": rs.Safe,
	})
}
