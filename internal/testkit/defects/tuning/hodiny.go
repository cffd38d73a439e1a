package tuning

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// hodiny is a Czech log of hours worked, made of server forms.
var hodiny = defects.App{Name: "hodiny", New: newTimesheet, Defects: []defects.Defect{
	{
		Switch: "lastDayLeftOut", Report: "https://github.com/kimai/kimai1/issues/306",
		What:  "A filter by dates includes its first day and leaves out its last.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`, Names: `do dne|\bdo=`,
		Steps: steps{labs.Fill(labs.Field("Do dne"), "2026-11-10"), labs.Click(labs.Button("Filtrovat")), labs.WaitUntil(labs.URLIncludes("do=2026"))},
		Wrong: labs.Not(labs.TextIncludes("Montáž polic")),
	},
	{
		Switch: "searchMindsCase", Report: "https://github.com/Tatoeba/tatoeba2/issues/659",
		What:  "The search misses an entry unless its capitals are typed as they are.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`, Names: `hledat|\bq=[^&\s]`,
		Steps: steps{labs.Fill(labs.Field("Hledat"), "oprava"), labs.Click(labs.Button("Filtrovat")), labs.WaitUntil(labs.URLIncludes("q=oprava"))},
		Wrong: labs.Not(labs.TextIncludes("Oprava plotu")),
	},
	{
		Switch: "tagsOnlyGrow", Report: "https://github.com/ging/social_stream/issues/397",
		What:  "An edit can add tags, and those that it takes away are still there.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "štítky",
		Steps: steps{labs.Click(labs.Link("Oprava plotu")), labs.Fill(labs.Field("Štítky"), "venku"), labs.Click(labs.Button("Uložit")), labs.WaitFor(labs.Button("Filtrovat"))},
		Wrong: labs.TextIncludes("reklamace"),
	},
	{
		Switch: "boxesLagBehind", Report: "https://github.com/RaspAP/raspap-webgui/issues/536",
		What:  "The page that confirms saved settings shows its boxes as they were before the save.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved, labs.SignalLostInput}, Page: "^/nastaveni",
		Steps: steps{labs.Visit("/nastaveni"), labs.Check(labs.Field("Posílat týdenní přehled")), labs.Click(labs.Button("Uložit nastavení")), labs.WaitUntil(labs.TextIncludes("uloženo"))},
		Wrong: labs.HasState(labs.Field("Posílat týdenní přehled"), "unchecked"),
	},
}}

type stint struct {
	ID               int
	Work, Day, Hours string
	Tags             []string
}

// Date gives the day as it is written in Czech.
func (s stint) Date() string {
	day, err := time.Parse(time.DateOnly, s.Day)
	if err != nil {
		return s.Day
	}
	return day.Format("2. 1. 2006")
}

// TagText gives the tags as they are typed.
func (s stint) TagText() string { return strings.Join(s.Tags, ", ") }

type timesheet struct {
	*defects.Site
	on     defects.Switches
	stints map[int]stint
	last   int
}

func newTimesheet(on defects.Switches) http.Handler {
	t := &timesheet{Site: defects.NewSite(files, "hodiny.html", on), on: on, last: 6, stints: map[int]stint{
		1: {1, "Oprava plotu", "2026-11-02", "5", []string{"venku", "reklamace"}}, 2: {2, "Nátěr oken", "2026-11-04", "7", []string{"dílna"}},
		3: {3, "Montáž polic", "2026-11-10", "3", []string{"byt", "dřevo"}}, 4: {4, "Výměna zámku", "2026-11-13", "1", []string{"byt"}},
		5: {5, "Oprava okapu", "2026-11-19", "4", []string{"venku", "výšky"}}, 6: {6, "Broušení podlahy", "2026-11-24", "8", []string{"dřevo"}},
	}}
	t.HandleFunc("GET /{$}", t.list)
	t.HandleFunc("/zaznam/{id}", t.edit)
	name, weekly, remind := "Radek", false, true
	t.HandleFunc("/nastaveni", func(w http.ResponseWriter, r *http.Request) {
		data := map[string]any{"Weekly": weekly, "Remind": remind, "Saved": r.Method == http.MethodPost}
		if r.Method == http.MethodPost {
			name, weekly, remind = strings.TrimSpace(r.FormValue("jmeno")), r.FormValue("prehled") != "", r.FormValue("pripominka") != ""
		}
		if data["Name"] = name; !on["boxesLagBehind"] {
			data["Weekly"], data["Remind"] = weekly, remind
		}
		t.Render(w, http.StatusOK, "nastaveni", data)
	})
	return t
}

func (t *timesheet) list(w http.ResponseWriter, r *http.Request) {
	part, from, to, fold := strings.TrimSpace(r.FormValue("q")), r.FormValue("od"), r.FormValue("do"), strings.ToLower
	if t.on["searchMindsCase"] {
		fold = strings.Clone
	}
	found := slices.SortedFunc(maps.Values(t.stints), func(a, b stint) int { return cmp.Or(strings.Compare(b.Day, a.Day), b.ID-a.ID) })
	found = slices.DeleteFunc(found, func(s stint) bool {
		return !strings.Contains(fold(s.Work), fold(part)) || s.Day < from || to != "" && s.Day > to || t.on["lastDayLeftOut"] && s.Day == to
	})
	t.Render(w, http.StatusOK, "seznam", map[string]any{"Rows": found, "Q": part, "From": from, "To": to})
}

func (t *timesheet) edit(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	old, ok := t.stints[id]
	switch {
	case !ok && r.PathValue("id") != "novy":
		t.Render(w, http.StatusNotFound, "hlava", "Záznam nenalezen")
		return
	case r.Method != http.MethodPost:
		t.Render(w, http.StatusOK, "zaznam", old)
		return
	case r.FormValue("smazat") != "":
		delete(t.stints, id)
	default:
		if !ok {
			t.last++
			id = t.last
		}
		s := stint{id, strings.TrimSpace(r.FormValue("prace")), r.FormValue("den"), r.FormValue("hodiny"), nil}
		if t.on["tagsOnlyGrow"] {
			s.Tags = old.Tags
		}
		for _, tag := range strings.Split(r.FormValue("stitky"), ",") {
			if tag = strings.TrimSpace(tag); tag != "" && !slices.Contains(s.Tags, tag) {
				s.Tags = append(s.Tags, tag)
			}
		}
		t.stints[id] = s
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
