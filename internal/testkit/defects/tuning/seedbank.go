package tuning

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// seedbank is the seed stock of a community garden, made of server forms.
var seedbank = defects.App{Name: "seedbank", New: newStock, Defects: []defects.Defect{
	{
		Switch: "notesLostAtFirst", Report: "https://github.com/Symbiota/Symbiota/issues/1445",
		What:  "The notes of a new seed are not saved. A later edit saves them.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Page: "^/seeds/", Names: "notes",
		Steps: steps{
			labs.Visit("/seeds/new"), labs.Fill(labs.Field("Variety"), "Borage"), labs.Fill(labs.Field("Growing notes"), "Bees like it."),
			labs.Click(labs.Button("Save seed")), labs.WaitFor(labs.Link("Edit")),
		},
		Wrong: labs.Not(labs.TextIncludes("Bees like it.")),
	},
	{
		Switch: "copyLacksFields", Report: "https://github.com/LifetimeLabsDev/PrivacyNotes.app/issues/89",
		What:  "A duplicate has the original's name and notes, and the defaults for its category and packets.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "duplicate|category|packets",
		Steps: steps{labs.Visit("/seeds/1"), labs.Click(labs.Button("Duplicate")), labs.WaitUntil(labs.URLPathEquals("/seeds/6"))},
		Wrong: labs.TextIncludes("Unsorted"),
	},
	{
		Switch: "usedCategoryFails", Report: "https://github.com/Part-DB/Part-DB-server/issues/43",
		What:  "Removing a category that has seeds gives a 500, and no hint of why.",
		Kinds: kinds{labs.SignalServerError, labs.SignalSilentFailure}, Page: "^/categories", Names: "remove|500|POST /categories",
		Steps: steps{labs.Visit("/categories"), labs.Click(labs.Button("Remove Herbs"))},
		Wrong: labs.TextIncludes("Internal Server Error"),
	},
	{
		Switch: "oneFilterOnly", Report: "https://github.com/quarkusio/quarkusio.github.io/issues/1629",
		What:  "With both a search and a category, only the search is applied, though both stay shown.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`, Names: "search|category",
		Steps: steps{
			labs.Select(labs.Field("In category"), "Pulses"), labs.Fill(labs.Field("Search varieties"), "be"), labs.Click(labs.Button("Search")),
			labs.WaitUntil(labs.URLIncludes("q=be")),
		},
		Wrong: labs.TextIncludes("Beetroot"),
	},
}}

type seed struct {
	ID                                int
	Variety, Category, Packets, Notes string
}

type stock struct {
	*defects.Site
	on         defects.Switches
	seeds      map[int]seed
	categories []string
	last       int
}

func newStock(on defects.Switches) http.Handler {
	s := &stock{Site: defects.NewSite(files, "seedbank.html", on), on: on, last: 5, categories: []string{"Flowers", "Herbs", "Pulses", "Roots"}, seeds: map[int]seed{
		1: {1, "Genovese Basil", "Herbs", "12", "Sow indoors in April."}, 2: {2, "Scarlet Emperor Bean", "Pulses", "30", "Needs tall canes."},
		3: {3, "Boltardy Beetroot", "Roots", "8", ""}, 4: {4, "Mammoth Dill", "Herbs", "5", "Saved from plot nine."}, 5: {5, "Kelvedon Wonder Pea", "Pulses", "17", ""},
	}}
	s.HandleFunc("GET /{$}", s.list)
	create := func(w http.ResponseWriter, r *http.Request) { s.edit(w, r, seed{Packets: "1"}) }
	s.HandleFunc("GET /seeds/new", create)
	s.HandleFunc("POST /seeds/new", create)
	s.route("GET /seeds/{id}", func(w http.ResponseWriter, _ *http.Request, d seed) { s.Render(w, http.StatusOK, "seed", d) })
	s.route("/seeds/{id}/edit", s.edit)
	s.route("POST /seeds/{id}/delete", s.discard)
	s.route("POST /seeds/{id}/duplicate", s.duplicate)
	s.HandleFunc("GET /categories", func(w http.ResponseWriter, _ *http.Request) { s.showCategories(w, http.StatusOK, "", "") })
	s.HandleFunc("POST /categories", func(w http.ResponseWriter, r *http.Request) {
		if name := r.FormValue("remove"); name != "" {
			s.removeCategory(w, r, name)
			return
		}
		s.addCategory(w, r)
	})
	return s
}

func (s *stock) route(pattern string, serve func(http.ResponseWriter, *http.Request, seed)) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		if d, ok := s.seeds[id]; ok {
			serve(w, r, d)
			return
		}
		s.Render(w, http.StatusNotFound, "error", "Page not found")
	})
}

func (s *stock) list(w http.ResponseWriter, r *http.Request) {
	part, category := strings.ToLower(strings.TrimSpace(r.FormValue("q"))), r.FormValue("category")
	if s.on["oneFilterOnly"] && part != "" {
		category = ""
	}
	found := maps.Clone(s.seeds)
	maps.DeleteFunc(found, func(_ int, d seed) bool {
		return !strings.Contains(strings.ToLower(d.Variety), part) || category != "" && d.Category != category
	})
	s.Render(w, http.StatusOK, "list", map[string]any{"Seeds": found, "Q": r.FormValue("q"), "Category": r.FormValue("category"), "Categories": s.categories})
}

func (s *stock) edit(w http.ResponseWriter, r *http.Request, d seed) {
	form := func(code int, problem string) {
		s.Render(w, code, "form", map[string]any{"Seed": d, "Categories": s.categories, "Problem": problem})
	}
	if r.Method != http.MethodPost {
		form(http.StatusOK, "")
		return
	}
	d = seed{d.ID, r.FormValue("variety"), r.FormValue("category"), r.FormValue("packets"), r.FormValue("notes")}
	if strings.TrimSpace(d.Variety) == "" {
		form(http.StatusUnprocessableEntity, "Enter the name of the variety.")
		return
	}
	if d.ID == 0 {
		s.last++
		d.ID = s.last
		if s.on["notesLostAtFirst"] {
			d.Notes = ""
		}
	}
	s.seeds[d.ID] = d
	http.Redirect(w, r, "/seeds/"+strconv.Itoa(d.ID), http.StatusSeeOther)
}

func (s *stock) discard(w http.ResponseWriter, r *http.Request, d seed) {
	delete(s.seeds, d.ID)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *stock) duplicate(w http.ResponseWriter, r *http.Request, d seed) {
	s.last++
	d.ID, d.Variety = s.last, d.Variety+" (copy)"
	if s.on["copyLacksFields"] {
		d.Category, d.Packets = "", "1"
	}
	s.seeds[d.ID] = d
	http.Redirect(w, r, "/seeds/"+strconv.Itoa(d.ID), http.StatusSeeOther)
}

func (s *stock) showCategories(w http.ResponseWriter, code int, typed, problem string) {
	s.Render(w, code, "categories", map[string]any{"Categories": s.categories, "Typed": typed, "Problem": problem})
}

func (s *stock) addCategory(w http.ResponseWriter, r *http.Request) {
	typed := r.FormValue("name")
	switch name := strings.Join(strings.Fields(typed), " "); {
	case name == "":
		s.showCategories(w, http.StatusUnprocessableEntity, typed, "Enter a name for the category.")
	case name == "Unsorted" || slices.Contains(s.categories, name):
		s.showCategories(w, http.StatusUnprocessableEntity, typed, "There is already a category of that name.")
	default:
		s.categories = append(s.categories, name)
		http.Redirect(w, r, "/categories", http.StatusSeeOther)
	}
}

func (s *stock) removeCategory(w http.ResponseWriter, r *http.Request, name string) {
	switch used := slices.ContainsFunc(slices.Collect(maps.Values(s.seeds)), func(d seed) bool { return d.Category == name }); {
	case used && s.on["usedCategoryFails"]:
		s.Render(w, http.StatusInternalServerError, "error", "Internal Server Error")
	case used:
		s.showCategories(w, http.StatusConflict, "", name+" cannot be removed while it has seeds. Move them to another category first.")
	default:
		s.categories = slices.DeleteFunc(s.categories, func(c string) bool { return c == name })
		http.Redirect(w, r, "/categories", http.StatusSeeOther)
	}
}
