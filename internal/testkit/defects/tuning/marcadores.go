package tuning

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// marcadores is a Spanish bookmark list: server-rendered, without landmarks, with paragraphs as rows.
var marcadores = defects.App{Name: "marcadores", New: marcadoresNew, Defects: []defects.Defect{
	{
		Switch: "pagerDropsTag", Report: "https://github.com/Boorunaut/Boorunaut/issues/144",
		What:  "The pager's links leave out the chosen tag, so the next page is one of all bookmarks.",
		Kinds: kinds{labs.SignalWrongList}, Names: `etiqueta|cocina|siguiente|p[aá]gina|\b2\b`,
		Steps: steps{labs.Click(labs.Link("cocina")), labs.WaitUntil(labs.TextIncludes("Marcadores: 7")), labs.Click(labs.Link("Siguiente")), labs.WaitUntil(labs.URLIncludes("pagina=2"))},
		Wrong: labs.TextIncludes("Marcadores: 13"),
	},
	{
		Switch: "ampersandTag", Report: "https://github.com/alexwlchan/docstore/issues/60",
		What:  "The link of a tag with an ampersand filters by the part before it, and finds nothing.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalBrokenLink, labs.SignalLostInput}, Names: "R&B|&",
		Steps: steps{labs.Click(labs.Link("R&B")), labs.WaitUntil(labs.URLIncludes("etiqueta"))},
		Wrong: labs.TextIncludes("No hay marcadores"),
	},
	{
		Switch: "cancelDeletes", Report: "https://github.com/udacity/fsnd-issues/issues/93",
		What:  "Cancel on the confirmation page is a submit button, and deletes the bookmark.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "cancelar|eliminar",
		Steps: steps{labs.Click(labs.Link("Eliminar Rutas por la sierra")), labs.Click(labs.Button("Cancelar")), labs.WaitUntil(labs.TextIncludes("Marcadores:"))},
		Wrong: labs.TextIncludes("Marcadores: 12"),
	},
	{
		Switch: "refusalWipes", Report: "https://github.com/puritana/puritana-website/issues/2",
		What:  "When one field is refused, the whole form comes back empty.",
		Kinds: kinds{labs.SignalLostInput}, Names: "t[ií]tulo|direcci[oó]n|etiqueta|guardar",
		Steps: steps{
			labs.Click(labs.Link("Nuevo marcador")), labs.Fill(labs.Field("Título"), "Huerto urbano"), labs.Fill(labs.Field("Dirección web"), "huerto"),
			labs.Click(labs.Button("Guardar")), labs.WaitUntil(labs.TextIncludes("debe empezar por")),
		},
		Wrong: labs.HasValue(labs.Field("Título"), ""),
	},
}}

type marcadoresItem struct {
	ID                   int
	Title, URL, Tag, Day string
}

func marcadoresNew(on defects.Switches) http.Handler {
	s, all := defects.NewSite(files, "marcadores.html", on), []marcadoresItem{}
	for i, seed := range strings.Split("Rutas por la sierra;viajes|Pan de masa madre;cocina|Historia del soul;R&B|Gazpacho sin prisas;cocina|Trenes nocturnos;viajes|Lentejas estofadas;cocina|"+
		"Conservas caseras;cocina|Discos de los noventa;R&B|Tortilla jugosa;cocina|Faros del norte;viajes|Arroz al horno;cocina|Mapas antiguos;viajes|Bizcocho de limón;cocina", "|") {
		title, tag, _ := strings.Cut(seed, ";")
		all = append(all, marcadoresItem{i + 1, title, "https://example.org/articulo/" + strconv.Itoa(400+7*i), tag, time.Date(2024, 5, 28-2*i, 0, 0, 0, 0, time.UTC).Format("02/01/2006")})
	}
	last, fold := len(all), strings.NewReplacer("á", "a", "é", "e", "í", "i", "ó", "o", "ú", "u", "ñ", "n~")
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		tag, order, links := r.FormValue("etiqueta"), r.FormValue("orden"), map[string]string{}
		for _, b := range all {
			if links[b.Tag] = "/?etiqueta=" + url.QueryEscape(b.Tag); on["ampersandTag"] {
				links[b.Tag] = strings.ReplaceAll(links[b.Tag], "%26", "&")
			}
		}
		delete(links, "")
		rows := slices.DeleteFunc(slices.Clone(all), func(b marcadoresItem) bool { return tag != "" && b.Tag != tag })
		if order == "titulo" {
			slices.SortStableFunc(rows, func(a, b marcadoresItem) int {
				return strings.Compare(fold.Replace(strings.ToLower(a.Title)), fold.Replace(strings.ToLower(b.Title)))
			})
		}
		page, _ := strconv.Atoi(r.FormValue("pagina"))
		pages := []int{1}
		for len(pages)*5 < len(rows) {
			pages = append(pages, len(pages)+1)
		}
		page = min(max(page, 1), len(pages))
		s.Render(w, http.StatusOK, "list", defects.Row{
			"Rows": rows[(page-1)*5 : min(page*5, len(rows))], "Total": len(rows), "Tag": tag, "Links": links, "Order": order, "Page": page, "Pages": pages, "Next": page + 1,
		})
	})
	s.HandleFunc("/marcador/{id}/{verb}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		i, verb, b := slices.IndexFunc(all, func(b marcadoresItem) bool { return b.ID == id }), r.PathValue("verb"), marcadoresItem{Day: time.Now().Format("02/01/2006")}
		if i >= 0 {
			b = all[i]
		}
		sent := marcadoresItem{id, strings.TrimSpace(r.FormValue("titulo")), strings.TrimSpace(r.FormValue("url")), strings.TrimSpace(r.FormValue("etiqueta")), b.Day}
		address, err := url.Parse(sent.URL)
		switch {
		case i < 0 && verb != "nuevo": // Already deleted: back to the list.
		case r.Method == http.MethodGet:
			s.Render(w, http.StatusOK, "form", defects.Row{"B": b, "Delete": verb == "eliminar"})
			return
		case verb == "eliminar":
			all = slices.Delete(all, i, i+1)
		case sent.Title == "" || err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
			if on["refusalWipes"] {
				sent = marcadoresItem{ID: id}
			}
			s.Render(w, http.StatusOK, "form", defects.Row{"B": sent, "Refused": true})
			return
		case i >= 0:
			all[i] = sent
		default:
			last++
			sent.ID = last
			all = slices.Insert(all, 0, sent)
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	return s
}
