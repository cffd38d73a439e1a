package tuning

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// warsztaty is a Polish community centre's list of workshops, made of server forms.
var warsztaty = defects.App{Name: "warsztaty", New: newCentre, Defects: []defects.Defect{
	{
		Switch: "firstOptionShown", Report: "https://github.com/samchen2009/ekanban/issues/42",
		What:  "The edit form's list of levels always opens at its first option, and a save stores that.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalLostInput}, Names: "poziom|podstawowy|średni|zaawansowany",
		Steps: steps{labs.Visit("/warsztaty/1"), labs.Click(labs.Link("Edytuj")), labs.Click(labs.Button("Zapisz")), labs.WaitFor(labs.Link("Edytuj"))},
		Wrong: labs.TextIncludes("Podstawowy"),
	},
	{
		Switch: "emptyNumberFails", Report: "https://github.com/fsr/course-management/issues/49",
		What:  "Saving with the optional number of places left empty gives a 500.",
		Kinds: kinds{labs.SignalServerError, labs.SignalSilentFailure}, Names: "zapisz|miejsc|500|POST /(nowy|warsztaty)",
		Steps: steps{labs.Visit("/nowy"), labs.Fill(labs.Field("Nazwa"), "Origami"), labs.Click(labs.Button("Zapisz")), labs.WaitUntil(labs.Gone(labs.Button("Zapisz")))},
		Wrong: labs.TextIncludes("Błąd serwera"),
	},
	{
		Switch: "pagerDropsOrder", Report: "https://github.com/always-open/laravel-totem/issues/185",
		What:  "The links to other pages drop the chosen order, so rows repeat and others are missed.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`, Names: "następna|poprzednia|stron|sort|nazwa|miejsca",
		Steps: steps{labs.Click(labs.Link("Nazwa")), labs.WaitFor(labs.Link("Akwarela")), labs.Click(labs.Link("Następna")), labs.WaitFor(labs.Link("Poprzednia"))},
		Wrong: labs.TextIncludes("Akwarela"),
	},
	{
		Switch: "deleteLandsOn404", Report: "https://github.com/FuzzyGrim/Yamtrack/issues/1034",
		What:  "Deleting a workshop leads back to its own page, which is now a 404.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalSilentFailure, labs.SignalServerError}, Page: "^/warsztaty/", Names: "usuń|usun|404|nie znaleziono",
		Steps: steps{labs.Visit("/warsztaty/2/usun"), labs.Click(labs.Button("Tak, usuń")), labs.WaitUntil(labs.Gone(labs.Button("Tak, usuń")))},
		Wrong: labs.TextIncludes("Nie znaleziono"),
	},
}}

type workshop struct {
	ID, Places        int
	Name, Level, Room string
}

type centre struct {
	*defects.Site
	on        defects.Switches
	workshops map[int]workshop
	last      int
	flash     string
}

func newCentre(on defects.Switches) http.Handler {
	c := &centre{Site: defects.NewSite(files, "warsztaty.html", on), on: on, last: 7, workshops: map[int]workshop{
		1: {1, 8, "Stolarstwo", "Zaawansowany", "Piwnica"}, 2: {2, 12, "Ceramika", "Średni", "Pracownia"}, 3: {3, 20, "Taniec ludowy", "Podstawowy", "Aula"},
		4: {4, 6, "Fotografia", "Średni", "Ciemnia"}, 5: {5, 15, "Akwarela", "Zaawansowany", "Poddasze"}, 6: {6, 10, "Szachy", "Średni", "Czytelnia"},
		7: {7, 9, "Haft", "Podstawowy", "Świetlica"},
	}}
	c.HandleFunc("GET /{$}", c.list)
	c.HandleFunc("/nowy", func(w http.ResponseWriter, r *http.Request) { c.edit(w, r, workshop{}) })
	for suffix, serve := range map[string]func(http.ResponseWriter, *http.Request, workshop){
		"":        func(w http.ResponseWriter, _ *http.Request, k workshop) { c.show(w, "karta", map[string]any{"W": k}) },
		"/edytuj": c.edit, "/usun": c.remove,
	} {
		c.HandleFunc("/warsztaty/{id}"+suffix, func(w http.ResponseWriter, r *http.Request) {
			id, _ := strconv.Atoi(r.PathValue("id"))
			if k, ok := c.workshops[id]; ok {
				serve(w, r, k)
				return
			}
			c.flash = ""
			c.Render(w, http.StatusNotFound, "blad", "Nie znaleziono strony")
		})
	}
	return c
}

func (c *centre) show(w http.ResponseWriter, view string, data map[string]any) {
	data["Flash"], c.flash = c.flash, ""
	c.Render(w, http.StatusOK, view, data)
}

func (c *centre) list(w http.ResponseWriter, r *http.Request) {
	order := r.FormValue("sort")
	polish := strings.NewReplacer("ą", "a~", "ć", "c~", "ę", "e~", "ł", "l~", "ń", "n~", "ó", "o~", "ś", "s~", "ź", "z}", "ż", "z~")
	all := slices.SortedFunc(maps.Values(c.workshops), func(a, b workshop) int {
		byName := strings.Compare(polish.Replace(strings.ToLower(a.Name)), polish.Replace(strings.ToLower(b.Name)))
		byPlaces := cmp.Compare(a.Places, b.Places)
		return cmp.Or(map[string]int{"nazwa": byName, "-nazwa": -byName, "miejsca": byPlaces, "-miejsca": -byPlaces}[order], a.ID-b.ID)
	})
	pages := max(1, (len(all)+3)/4)
	page, _ := strconv.Atoi(r.FormValue("strona"))
	page = min(max(page, 1), pages)
	c.show(w, "lista", map[string]any{
		"Rows": all[(page-1)*4 : min(page*4, len(all))], "Sort": order, "Total": len(all), "Page": page, "Pages": pages, "Previous": page - 1, "Next": page + 1,
	})
}

func (c *centre) edit(w http.ResponseWriter, r *http.Request, k workshop) {
	if r.Method != http.MethodPost {
		c.show(w, "formularz", map[string]any{"W": k, "Levels": []string{"Podstawowy", "Średni", "Zaawansowany"}})
		return
	}
	places, err := strconv.ParseFloat(r.FormValue("miejsca"), 64)
	if err != nil && c.on["emptyNumberFails"] {
		c.Render(w, http.StatusInternalServerError, "blad", "Błąd serwera (500)")
		return
	}
	if k.ID == 0 {
		c.last++
		k.ID = c.last
	}
	c.workshops[k.ID] = workshop{k.ID, int(places), strings.TrimSpace(r.FormValue("nazwa")), r.FormValue("poziom"), strings.TrimSpace(r.FormValue("sala"))}
	c.flash = "Warsztat został zapisany."
	http.Redirect(w, r, "/warsztaty/"+strconv.Itoa(k.ID), http.StatusSeeOther)
}

func (c *centre) remove(w http.ResponseWriter, r *http.Request, k workshop) {
	if r.Method != http.MethodPost {
		c.show(w, "usun", map[string]any{"W": k})
		return
	}
	delete(c.workshops, k.ID)
	c.flash = "Warsztat został usunięty."
	next := "/"
	if c.on["deleteLandsOn404"] {
		next = "/warsztaty/" + strconv.Itoa(k.ID)
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}
