package tuning

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// faldoni is an Italian file manager: server-rendered, with jQuery and the browser's prompts for each row's actions.
var faldoni = defects.App{Name: "faldoni", New: faldoniNew, Defects: []defects.Defect{
	{
		Switch: "cancelCopies", Report: "https://github.com/pterodactyl/panel/issues/1124",
		What:  "Cancelling the prompt of Copy still makes a copy, which is called false.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalBrokenText}, Names: "copia|false",
		Steps: steps{labs.Click(labs.Button("Copia avvisi.txt")), labs.DismissDialog()},
		Wrong: labs.Visible(labs.Link("false")),
	},
	{
		Switch: "renameOverwrites", Report: "https://github.com/Jemt/SitemagicCMS/issues/143",
		What:  "Renaming a file to the name of another destroys that one without a word.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList, labs.SignalLostInput}, Names: `\.txt|\.jpg|\.pdf|name of another`,
		Steps: steps{labs.Click(labs.Button("Rinomina avvisi.txt")), labs.AcceptDialog("turni.txt"), labs.WaitUntil(labs.TextMatches("Nome cambiato|già in uso"))},
		Wrong: labs.Gone(labs.Link("avvisi.txt")),
	},
	{
		Switch: "unitsIgnored", Report: "https://github.com/prasathmani/tinyfilemanager/issues/485",
		What:  "Sizes are sorted by the text shown, so that 2 MB comes before 340 kB.",
		Kinds: kinds{labs.SignalWrongList}, Names: `dimension[ei]|\b[km]?b\b`,
		Steps: steps{labs.Click(labs.Link("Dimensione")), labs.WaitUntil(labs.URLIncludes("peso"))},
		Wrong: labs.TextMatches("(?s)facciata.jpg.*statuto.pdf"),
	},
	{
		Switch: "folderBecomesFile", Report: "https://github.com/Otto-AA/solid-filemanager/issues/6",
		What:  "A renamed folder turns into an empty file, and what it held is out of reach.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList}, Names: "rinomina|cartella|tipo",
		Steps: steps{labs.Click(labs.Button("Rinomina Verbali")), labs.AcceptDialog("Riunioni"), labs.WaitUntil(labs.TextIncludes("Nome cambiato"))},
		Wrong: labs.TextMatches(`Riunioni\s+File`),
	},
}}

type faldoniItem struct {
	ID, Parent, Bytes int
	Name, Text        string
	Folder            bool
}

func (f *faldoniItem) Size() string {
	switch n := f.Bytes + len(f.Text); {
	case f.Folder:
		return "–"
	case n >= 1e6:
		return fmt.Sprintf("%d MB", n/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%d kB", n/1e3)
	default:
		return fmt.Sprintf("%d B", n)
	}
}

func faldoniNew(on defects.Switches) http.Handler {
	s, items, last, notice := defects.NewSite(files, "faldoni.html", on), map[int]*faldoniItem{}, 0, ""
	add := func(f faldoniItem) {
		last++
		f.ID = last
		items[last] = &f
	}
	for _, f := range []faldoniItem{
		{Name: "Archivio", Folder: true}, {Parent: 1, Name: "Verbali", Folder: true}, {Parent: 1, Name: "Bilanci", Folder: true},
		{Parent: 1, Name: "avvisi.txt", Text: "La sede resta chiusa in agosto."}, {Parent: 1, Name: "turni.txt", Text: "Lunedì: biblioteca. Giovedì: sportello. Sabato: pulizie."},
		{Parent: 1, Name: "facciata.jpg", Bytes: 2e6}, {Parent: 1, Name: "statuto.pdf", Bytes: 340e3}, {Parent: 1, Name: "tessera.pdf", Bytes: 18e3},
		{Parent: 2, Name: "marzo.txt", Text: "Approvato il nuovo orario."}, {Parent: 2, Name: "giugno.pdf", Bytes: 120e3}, {Parent: 3, Name: "consuntivo.pdf", Bytes: 1e6},
	} {
		add(f)
	}
	inside := func(id int) (list []*faldoniItem) {
		for _, f := range items {
			if f.Parent == id {
				list = append(list, f)
			}
		}
		return list
	}
	find := func(id string) *faldoniItem {
		n, _ := strconv.Atoi(id)
		return items[n]
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		here, order := find(cmp.Or(r.FormValue("id"), "1")), r.FormValue("ordine")
		if here == nil {
			here, notice = items[1], "L'elemento è stato rimosso."
		}
		list := inside(here.ID)
		slices.SortFunc(list, func(a, b *faldoniItem) int {
			by := cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), a.ID-b.ID)
			switch {
			case order != "peso":
				return by
			case on["unitsIgnored"] && !a.Folder && !b.Folder:
				return cmp.Or(cmp.Compare(a.Size(), b.Size()), by)
			case a.Folder && !b.Folder:
				return -1
			case b.Folder && !a.Folder:
				return 1
			}
			return cmp.Or(a.Bytes+len(a.Text)-b.Bytes-len(b.Text), by)
		})
		s.Render(w, http.StatusOK, "page", defects.Row{"Here": here, "Up": items[here.Parent], "List": list, "BySize": order == "peso", "Notice": notice})
		notice = ""
	})
	s.HandleFunc("POST /azione", func(w http.ResponseWriter, r *http.Request) {
		f, do, name := find(r.FormValue("id")), r.FormValue("azione"), strings.TrimSpace(r.FormValue("nome"))
		if f == nil {
			defects.JSON(w, http.StatusOK, defects.Row{"errore": "L'elemento non esiste più."})
			return
		}
		siblings := inside(f.Parent)
		if do == "cartella" || do == "file" {
			siblings = inside(f.ID)
		}
		taken := slices.IndexFunc(siblings, func(o *faldoniItem) bool { return o.Name == name && (do != "rinomina" || o != f) })
		if taken >= 0 && do == "rinomina" && on["renameOverwrites"] && !f.Folder && !siblings[taken].Folder {
			delete(items, siblings[taken].ID)
			taken = -1
		}
		problem := ""
		switch {
		case do == "salva":
			f.Text, notice = r.FormValue("testo"), "Testo salvato."
		case do == "elimina" && f.Folder && len(inside(f.ID)) > 0:
			problem = "Svuota la cartella prima di eliminarla."
		case do == "elimina":
			delete(items, f.ID)
			notice = "Elemento rimosso."
		case name == "":
			problem = "Scrivi un nome."
		case taken >= 0:
			problem = "Il nome «" + name + "» è già in uso in questa cartella."
		case do == "rinomina":
			f.Name, f.Folder, notice = name, f.Folder && !on["folderBecomesFile"], "Nome cambiato."
		case do == "copia":
			add(faldoniItem{Parent: f.Parent, Name: name, Bytes: f.Bytes, Text: f.Text})
			notice = "Copia creata."
		default:
			add(faldoniItem{Parent: f.ID, Name: name, Folder: do == "cartella"})
			notice = "Elemento creato."
		}
		defects.JSON(w, http.StatusOK, defects.Row{"errore": problem})
	})
	return s
}
