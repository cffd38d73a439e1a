package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// rooster is a Dutch rota for volunteers, made of server forms.
var rooster = defects.App{Name: "rooster", New: newRota, Defects: []defects.Defect{
	{
		Switch: "timeZeroed", Report: "https://github.com/bagisto/bagisto/issues/2716",
		What:  "The time of a saved date and time becomes 00:00.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "aanvang",
		Steps: steps{labs.Click(labs.Link("Bardienst")), labs.Click(labs.Button("Opslaan"))},
		Wrong: labs.TextIncludes("00:00"),
	},
	{
		Switch: "pagerGoesHome", Report: "https://github.com/thorsten/phpMyFAQ/issues/1735",
		What:  "The link to the list's second page leads to the home page.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalBrokenLink}, Names: "vrijwilligers|volgende|blz",
		Steps: steps{labs.Visit("/vrijwilligers"), labs.Click(labs.Link("Volgende"))},
		Wrong: labs.TextIncludes("Bardienst"),
	},
	{
		Switch: "defaultsShown", Report: "https://github.com/modoboa/modoboa/issues/835",
		What:  "The settings page always opens with its defaults, and not with what was saved.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Page: "^/instellingen",
		Steps: steps{labs.Visit("/instellingen"), labs.Fill(labs.Field("Afzender"), "Bestuur"), labs.Click(labs.Button("Bewaren")), labs.Visit("/instellingen")},
		Wrong: labs.HasValue(labs.Field("Afzender"), "Buurthuis"),
	},
	{
		Switch: "linesJoined", Report: "https://github.com/dbgate/dbgate/issues/359",
		What:  "Saving a text of several lines loses its line breaks.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "taken",
		Steps: steps{labs.Click(labs.Link("Bardienst")), labs.Click(labs.Button("Opslaan"))},
		Wrong: labs.TextIncludes("zettenKassa"),
	},
}}

type shift struct{ Name, Start, Tasks string }

// When gives the start as the list shows it.
func (s shift) When() string { return strings.Replace(s.Start, "T", " om ", 1) }

func newRota(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "rooster.html", on)
	shifts := []shift{
		{"Bardienst", "2027-05-07T19:30", "Koffie zetten\nKassa tellen"}, {"Schoonmaak", "2027-05-08T09:15", "Zaal vegen\nRamen lappen"},
		{"Taalcafé", "2027-05-11T14:00", "Tafels klaarzetten"},
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "diensten", shifts) })
	s.HandleFunc("/dienst/{n}", func(w http.ResponseWriter, r *http.Request) {
		n := len(shifts)
		if _, err := fmt.Sscan(r.PathValue("n"), &n); err != nil || n < 0 || n > len(shifts) {
			n = len(shifts)
		}
		if r.Method != http.MethodPost {
			s.Render(w, http.StatusOK, "dienst", append(slices.Clone(shifts), shift{})[n])
			return
		}
		shifts = slices.Replace(shifts, n, min(n+1, len(shifts)), readShift(r, on))
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.HandleFunc("GET /vrijwilligers", func(w http.ResponseWriter, r *http.Request) {
		pages := map[bool][]string{false: {"Anouk", "Bram", "Daan", "Femke", "Joris"}, true: {"Lotte", "Sanne", "Thijs"}}
		second := r.FormValue("blz") == "2"
		s.Render(w, http.StatusOK, "vrijwilligers", map[string]any{"Names": pages[second], "Second": second})
	})
	sender, days := "Buurthuis", "2"
	s.HandleFunc("/instellingen", func(w http.ResponseWriter, r *http.Request) {
		saved := r.Method == http.MethodPost
		if saved {
			sender, days = r.FormValue("afzender"), r.FormValue("dagen")
		}
		data := map[string]any{"Sender": sender, "Days": days, "Saved": saved}
		if on["defaultsShown"] && !saved {
			data["Sender"], data["Days"] = "Buurthuis", "2"
		}
		s.Render(w, http.StatusOK, "instellingen", data)
	})
	return s
}

func readShift(r *http.Request, on defects.Switches) shift {
	s := shift{r.FormValue("naam"), r.FormValue("aanvang"), r.FormValue("taken")}
	if day, _, _ := strings.Cut(s.Start, "T"); on["timeZeroed"] {
		s.Start = day + "T00:00"
	}
	if on["linesJoined"] {
		s.Tasks = strings.ReplaceAll(s.Tasks, "\r\n", "")
	}
	return s
}
