package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// apiary is a beekeeper's list of hives in htmx: definition lists, a segmented filter, and a dropdown of boxes.
var apiary = defects.App{Name: "apiary", New: newHiveBook, Defects: []defects.Defect{
	{
		Switch: "lastChoiceOnly", Report: "https://github.com/themeum/kirki/issues/876",
		What:  "Of several choices in the multi-select, only the last is saved.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "forage|borage|clover|heather|ivy|lime",
		Steps: steps{
			labs.Click(labs.Button("Edit Bramble")), labs.Click(labs.CSS("summary")), labs.Check(labs.Field("Borage")), labs.Click(labs.Button("Save hive")),
			labs.WaitUntil(labs.TextIncludes("Hive saved")),
		},
		Wrong: labs.Not(labs.TextIncludes("Borage, Clover")),
	},
	{
		Switch: "rawConstraint", Report: "https://github.com/iwannay/jiacrontab/issues/94",
		What:  "A name that is taken is refused in the database's own words.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalServerError}, Names: `unique|constraint|hives\.name`,
		Steps: steps{labs.Click(labs.Button("Add hive")), labs.Fill(labs.Field("Name"), "Bramble"), labs.Click(labs.Button("Save hive")), labs.WaitUntil(labs.TextMatches("UNIQUE|already"))},
		Wrong: labs.TextIncludes("UNIQUE constraint failed"),
	},
	{
		Switch: "helpWontClose", Report: "https://github.com/sul-dlss/argo/issues/779",
		What:  "The modal that a question mark opens cannot be closed or clicked out of.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl, labs.SignalFocusProblem}, Names: "close|about forage|help|dialog",
		Steps: steps{labs.Click(labs.Button("About forage")), labs.Click(labs.Button("Close"))},
		Wrong: labs.Visible(labs.Button("Close")),
	},
	{
		Switch: "removesByPlace", Report: "https://github.com/WebReflection/hypermvc/issues/1",
		What:  "In a filtered list, Remove takes the hive that has that place in the whole list.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "remove",
		Steps: steps{
			labs.Check(labs.Field("Moor")), labs.WaitUntil(labs.Gone(labs.Button("Edit Bramble"))), labs.Click(labs.Button("Remove Thistle")), labs.AcceptDialog(""),
			labs.WaitUntil(labs.TextIncludes("Hive removed")),
		},
		Wrong: labs.Visible(labs.Button("Remove Thistle")),
	},
}}

type hive struct {
	ID         int
	Name, Site string
	Forage     []string
}

func newHiveBook(on defects.Switches) http.Handler {
	s, last := defects.NewSite(files, "apiary.html", on), 6
	hives := []hive{
		{1, "Bramble", "Orchard", []string{"Clover"}}, {2, "Foxglove", "Meadow", []string{"Clover", "Lime"}}, {3, "Thistle", "Moor", []string{"Heather"}},
		{4, "Teasel", "Orchard", []string{"Ivy"}}, {5, "Campion", "Meadow", nil}, {6, "Bilberry", "Moor", []string{"Heather", "Ivy"}},
	}
	show := func(w http.ResponseWriter, r *http.Request, view string, data defects.Row) {
		at := r.FormValue("at")
		data["At"], data["Hives"] = at, slices.DeleteFunc(slices.Clone(hives), func(h hive) bool { return at != "" && h.Site != at })
		data["Sites"], data["Plants"] = []string{"Orchard", "Meadow", "Moor"}, []string{"Borage", "Clover", "Heather", "Ivy", "Lime"}
		s.Render(w, http.StatusOK, view, data)
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { show(w, r, "page", defects.Row{}) })
	s.HandleFunc("GET /hives", func(w http.ResponseWriter, r *http.Request) { show(w, r, "list", defects.Row{}) })
	s.HandleFunc("/hives/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		name, i := strings.TrimSpace(r.FormValue("name")), slices.IndexFunc(hives, func(h hive) bool { return h.ID == id })
		h := hive{id, name, r.FormValue("site"), r.Form["forage"]}
		switch {
		case r.Method == http.MethodGet:
			if h.Site = r.FormValue("at"); i >= 0 {
				h = hives[i]
			}
			show(w, r, "form", defects.Row{"Hive": h})
		case r.Method == http.MethodDelete:
			if place, err := strconv.Atoi(r.FormValue("row")); err == nil && place < len(hives) {
				i = place
			}
			if i >= 0 {
				hives = slices.Delete(hives, i, i+1)
			}
			show(w, r, "list", defects.Row{"Notice": "Hive removed."})
		case slices.ContainsFunc(hives, func(other hive) bool { return other.Name == name && other.ID != id }):
			w.Header().Set("HX-Retarget", "#problem")
			show(w, r, "taken", defects.Row{})
		default:
			if on["lastChoiceOnly"] {
				h.Forage = h.Forage[max(len(h.Forage)-1, 0):]
			}
			if i < 0 {
				last++
				h.ID, i, hives = last, len(hives), append(hives, h)
			}
			hives[i] = h
			show(w, r, "list", defects.Row{"Notice": "Hive saved at the " + h.Site + " site."})
		}
	})
	return s
}
