package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// rezeptbuch is a German recipe book: server-rendered cards, a detail page and an edit page.
var rezeptbuch = defects.App{Name: "rezeptbuch", New: rezeptbuchNew, Defects: []defects.Defect{
	{
		Switch: "methodNotLoaded", Report: "https://github.com/harshadharoon/meal-prep-organizer/issues/34",
		What:  "The edit page comes up without the recipe's instructions, so saving it wipes them.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "zubereitung",
		Steps: steps{labs.Click(labs.Link("Linsensuppe")), labs.Click(labs.Link("Bearbeiten")), labs.WaitFor(labs.Field("Zubereitung"))},
		Wrong: labs.HasValue(labs.Field("Zubereitung"), ""),
	},
	{
		Switch: "ingredientsTwice", Report: "https://github.com/norish-recipes/norish/issues/149",
		What:  "The edit page lists each ingredient twice, and saves them so.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongList}, Names: "zutat",
		Steps: steps{labs.Click(labs.Link("Linsensuppe")), labs.Click(labs.Link("Bearbeiten")), labs.Click(labs.Button("Speichern")), labs.WaitFor(labs.Link("Bearbeiten"))},
		Wrong: labs.TextMatches(`(?s)250 g Linsen.*250 g Linsen`),
	},
	{
		Switch: "deleteTo404", Report: "https://github.com/marmelab/ng-admin/issues/641",
		What:  "Deleting a recipe leads back to its own page, which is no longer found.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalStuck, labs.SignalSilentFailure}, Names: "löschen|404|nicht gefunden",
		Steps: steps{labs.Click(labs.Link("Linsensuppe")), labs.Click(labs.Button("Löschen")), labs.AcceptDialog(""), labs.WaitUntil(labs.Gone(labs.Button("Löschen")))},
		Wrong: labs.TextIncludes("nicht gefunden"),
	},
	{
		Switch: "pagerDropsSearch", Report: "https://github.com/pterodactyl/panel/issues/2593",
		What:  "The second page of a search is the second page of all recipes.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalLostInput}, Names: "weiter|zurück|seite|such|kategorie",
		Steps: steps{labs.Fill(labs.Field("Suchbegriff"), "suppe"), labs.Click(labs.Button("Suchen")), labs.WaitUntil(labs.TextIncludes("Treffer: 5")), labs.Click(labs.Link("Weiter")), labs.WaitUntil(labs.TextIncludes("Seite 2"))},
		Wrong: labs.TextIncludes("Treffer: 11"),
	},
}}

type rezeptbuchRecipe struct {
	ID, Minutes              int
	Title, Kind, Method, Day string
	Items                    []string
}

func rezeptbuchNew(on defects.Switches) http.Handler {
	s, all, courses := defects.NewSite(files, "rezeptbuch.html", on), []rezeptbuchRecipe{}, []string{"Vorspeise", "Hauptgericht", "Nachtisch"}
	for i, seed := range strings.Split("Linsensuppe;0;250 g Linsen|Käsespätzle;1;400 g Mehl|Rote Grütze;2;0,5 kg Beeren|Kürbissuppe;0;1 Kürbis|Zwiebelkuchen;1;1,2 kg Zwiebeln|Erbsensuppe;0;300 g Erbsen|"+
		"Milchreis;2;1 l Milch|Tomatensuppe;0;8 Tomaten|Reibekuchen;1;1 kg Kartoffeln|Lauchsuppe;0;3 Stangen Lauch|Bratapfel;2;4 Äpfel", "|") {
		f := strings.Split(seed, ";")
		all = append(all, rezeptbuchRecipe{i + 1, 20 + i*35%60, f[0], courses[f[1][0]-'0'], "Alles vorbereiten, langsam garen und abschmecken.", time.Date(2025, 2, 20-6*i, 0, 0, 0, 0, time.UTC).Format("02.01.2006"), []string{f[2], "2 EL Butter"}})
	}
	last := len(all)
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		q, kind := strings.TrimSpace(r.FormValue("q")), r.FormValue("kategorie")
		rows := slices.DeleteFunc(slices.Clone(all), func(x rezeptbuchRecipe) bool {
			return !strings.Contains(strings.ToLower(x.Title), strings.ToLower(q)) || kind != "" && x.Kind != kind
		})
		page, _ := strconv.Atoi(r.FormValue("seite"))
		pages := max(1, (len(rows)+3)/4)
		page = min(max(page, 1), pages)
		s.Render(w, http.StatusOK, "list", defects.Row{
			"Rows": rows[(page-1)*4 : min(page*4, len(rows))], "Total": len(rows), "Q": q, "Kind": kind, "Courses": courses, "Page": page, "Pages": pages, "Prev": page - 1, "Next": page + 1,
		})
	})
	s.HandleFunc("/rezepte/{id}/{verb...}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		i, verb, x := slices.IndexFunc(all, func(x rezeptbuchRecipe) bool { return x.ID == id }), r.PathValue("verb"), rezeptbuchRecipe{Minutes: 30, Day: time.Now().Format("02.01.2006")}
		if i >= 0 {
			x = all[i]
		}
		switch {
		case i < 0 && r.PathValue("id") != "neu":
			s.Render(w, http.StatusNotFound, "missing", nil)
		case r.Method == http.MethodGet && verb == "" && i >= 0:
			s.Render(w, http.StatusOK, "detail", x)
		case r.Method == http.MethodGet:
			if on["methodNotLoaded"] {
				x.Method = ""
			}
			if on["ingredientsTwice"] {
				x.Items = slices.Concat(x.Items, x.Items)
			}
			s.Render(w, http.StatusOK, "form", defects.Row{"R": x, "Courses": courses})
		case verb == "loeschen" && i >= 0:
			all = slices.Delete(all, i, i+1)
			http.Redirect(w, r, map[bool]string{false: "/", true: "./"}[on["deleteTo404"]], http.StatusSeeOther)
		default:
			x.Title, x.Kind, x.Method = strings.TrimSpace(r.FormValue("titel")), r.FormValue("kategorie"), r.FormValue("zubereitung")
			x.Items = strings.FieldsFunc(r.FormValue("zutaten"), func(c rune) bool { return c == '\r' || c == '\n' })
			if x.Minutes, _ = strconv.Atoi(r.FormValue("minuten")); x.Title == "" || x.Minutes < 1 {
				s.Render(w, http.StatusOK, "form", defects.Row{"R": x, "Courses": courses, "Refused": true})
				return
			}
			if i >= 0 {
				all[i] = x
			} else {
				last++
				x.ID = last
				all = slices.Insert(all, 0, x)
			}
			http.Redirect(w, r, "/rezepte/"+strconv.Itoa(x.ID)+"/", http.StatusSeeOther)
		}
	})
	return s
}
