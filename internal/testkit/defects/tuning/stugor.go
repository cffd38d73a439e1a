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

// stugor is a Swedish camp site's booking of cabins in three steps, made of server forms.
var stugor = defects.App{Name: "stugor", New: newStugor, Defects: []defects.Defect{
	{
		Switch: "leavesBeforeArriving", Report: "https://github.com/developeregrem/fewohbee/issues/208",
		What:  "A departure before the arrival is accepted, and gives negative nights and a negative price.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalWrongEffect}, Names: `avresa|nätter|(^|\s)-\d`,
		Steps: slices.Concat(stugaDates("2027-07-02"), steps{labs.WaitUntil(labs.TextMatches("Välj stuga|måste vara efter"))}),
		Wrong: labs.URLPathEquals("/steg/2"),
	},
	{
		Switch: "totalOfFirstChoice", Report: "https://github.com/bagisto/bagisto/issues/949",
		What:  "After going back and choosing another cabin, the summary has the total of the first.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved, labs.SignalWrongList}, Page: "^/steg/[23]", Names: `totalt|\bkr\b|stuga`,
		Steps: stugaSummary(labs.Click(labs.Link("2. Stuga")), labs.Select(labs.Field("Stuga"), "Sjöstugan, 900 kr per natt"), labs.Click(labs.Button("Nästa: granska")), labs.WaitFor(labs.Button("Bekräfta bokning"))),
		Wrong: labs.Not(labs.TextIncludes("1800 kr")),
	},
	{
		Switch: "backLeavesSteps", Report: "https://github.com/openfoodfoundation/openfoodnetwork/issues/8853",
		What:  "The summary's link back to the choice of cabin leads to the list of bookings.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalWrongEffect}, Names: "tillbaka till stugval",
		Steps: stugaSummary(labs.Click(labs.Link("Tillbaka till stugval")), labs.WaitUntil(labs.Not(labs.URLPathEquals("/steg/3")))),
		Wrong: labs.URLPathEquals("/"),
	},
	{
		Switch: "nextSkipsStep", Report: "https://github.com/openfoodfoundation/openfoodnetwork/issues/8889",
		What:  "Once the summary has been seen, the button that names the second step skips it.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalBrokenLink}, Page: "^/steg/", Names: "nästa: välj stuga",
		Steps: stugaSummary(labs.Click(labs.Link("1. Gäst")), labs.Click(labs.Button("Nästa: välj stuga")), labs.WaitUntil(labs.Not(labs.URLPathEquals("/steg/1")))),
		Wrong: labs.URLPathEquals("/steg/3"),
	},
	{
		Switch: "cancelNotAllowed", Report: "https://github.com/gugoan/economizzer/issues/79",
		What:  "Cancelling a booking in the list ends on a page that says Method Not Allowed.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalServerError, labs.SignalStuck, labs.SignalSilentFailure, labs.SignalBrokenText}, Names: "avboka|405|not allowed",
		Steps: steps{labs.Click(labs.Button("Avboka Kanotklubben")), labs.AcceptDialog(""), labs.WaitUntil(labs.Not(labs.TextIncludes("Kanotklubben")))},
		Wrong: labs.TextIncludes("Method Not Allowed"),
	},
}}

func stugaDates(departure string) steps {
	return steps{
		labs.Click(labs.Link("Ny bokning")), labs.Fill(labs.Field("Gästens namn"), "Fågelskådarna"),
		labs.Fill(labs.Field("Ankomst"), "2027-07-05"), labs.Fill(labs.Field("Avresa"), departure), labs.Click(labs.Button("Nästa: välj stuga")),
	}
}

func stugaSummary(then ...labs.Action) steps {
	return slices.Concat(stugaDates("2027-07-07"), steps{labs.Click(labs.Button("Nästa: granska")), labs.WaitFor(labs.Button("Bekräfta bokning"))}, then)
}

var stugaRates = map[string]int{"Björkstugan": 500, "Sjöstugan": 900, "Storstugan": 1200}

// stugaStay is a booking, or the draft of one of which Done steps are done.
type stugaStay struct {
	ID, Done, Total        int
	Guest, From, To, Cabin string
}

// Nights counts the nights, and is 0 if a date is missing.
func (s stugaStay) Nights() int {
	from, err1 := time.Parse(time.DateOnly, s.From)
	to, err2 := time.Parse(time.DateOnly, s.To)
	if err1 != nil || err2 != nil {
		return 0
	}
	return int((to.Unix() - from.Unix()) / (24 * 60 * 60))
}

func newStugor(on defects.Switches) http.Handler {
	s, draft, last := defects.NewSite(files, "stugor.html", on), stugaStay{}, 2
	stays := []stugaStay{{1, 2, 2400, "Kanotklubben", "2027-06-11", "2027-06-13", "Storstugan"}, {2, 2, 1500, "Bokcirkeln", "2027-06-18", "2027-06-21", "Björkstugan"}}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "lista", stays) })
	s.HandleFunc("POST /avboka/{id}", func(w http.ResponseWriter, r *http.Request) {
		stays = slices.DeleteFunc(stays, func(stay stugaStay) bool { return strconv.Itoa(stay.ID) == r.PathValue("id") })
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.HandleFunc("/steg/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		next, show := "/steg/3", func(code int, stay stugaStay, problem string) {
			s.Render(w, code, "steg", map[string]any{"N": n, "S": stay, "Rates": stugaRates, "Problem": problem})
		}
		switch {
		case n < 1 || n > draft.Done+1:
			next = "/steg/" + strconv.Itoa(draft.Done+1)
		case r.Method != http.MethodPost:
			show(http.StatusOK, draft, "")
			return
		case n == 1:
			d := draft
			d.Guest, d.From, d.To = strings.TrimSpace(r.FormValue("gast")), r.FormValue("ankomst"), r.FormValue("avresa")
			if d.Nights() == 0 || d.Nights() < 0 && !on["leavesBeforeArriving"] {
				show(http.StatusUnprocessableEntity, d, "Avresan måste vara efter ankomsten.")
				return
			}
			d.Done, d.Total = max(d.Done, 1), d.Nights()*stugaRates[d.Cabin]
			if draft = d; d.Done < 2 || !on["nextSkipsStep"] {
				next = "/steg/2"
			}
		case n == 2:
			if draft.Cabin = r.FormValue("stuga"); draft.Done < 2 || !on["totalOfFirstChoice"] {
				draft.Done, draft.Total = 2, draft.Nights()*stugaRates[draft.Cabin]
			}
		default:
			last++
			draft.ID = last
			stays, draft, next = append(stays, draft), stugaStay{}, "/"
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
	return s
}
