package tuning

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// buurthuis books the rooms of a Dutch community centre by the day: htmx beside the agenda, and plain pages for changes.
var buurthuis = defects.App{Name: "buurthuis", New: buurthuisNew, Defects: []defects.Defect{
	{
		Switch: "clashesWithItself", Report: "https://github.com/meeting-room-booking-system/mrbs-code/issues/326",
		What:  "A change to a booking is refused because it overlaps that same booking.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStuck, labs.SignalWrongEffect}, Names: "bezet|overlap|refus",
		Steps: steps{labs.Click(labs.Link("Wijzig Boekenmarkt")), labs.Fill(labs.Field("Activiteit"), "Platenmarkt"), labs.Click(labs.Button("Opslaan")), labs.WaitUntil(labs.TextMatches("al bezet|Nieuwe boeking"))},
		Wrong: labs.TextIncludes("al bezet"),
	},
	{
		Switch: "backIsBlank", Report: "https://github.com/meeting-room-booking-system/mrbs-code/issues/3826",
		What:  "Back on the page of a clash leads to a page that is blank below the banner, with a script error.",
		Kinds: kinds{labs.SignalStuck, labs.SignalPageError, labs.SignalLostInput, labs.SignalDeadControl}, Names: "terug|null|focus|wijzig|blank|empty",
		Steps: steps{
			labs.Click(labs.Link("Wijzig Boekenmarkt")), labs.Fill(labs.Field("Laatste dag"), "2031-03-30"), labs.Click(labs.Button("Opslaan")),
			labs.Click(labs.Button("Terug naar het formulier")), labs.WaitUntil(labs.Not(labs.TextIncludes("al bezet"))),
		},
		Wrong: labs.Gone(labs.Button("Opslaan")),
	},
	{
		Switch: "endsDayLater", Report: "https://github.com/pitaj/nodebb-plugin-calendar/issues/82",
		What:  "The form for a change shows the last day one day later than it was booked.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput, labs.SignalStaleView}, Names: `laatste dag|\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}`,
		Steps: steps{labs.Click(labs.Link("Wijzig Boekenmarkt")), labs.WaitFor(labs.Button("Opslaan"))},
		Wrong: labs.HasValue(labs.Field("Laatste dag"), "2031-03-10"),
	},
	{
		Switch: "secondReplacesFirst", Report: "https://github.com/julia-/room-booking-system/issues/49",
		What:  "A second booking without a reload changes the one just made instead of adding another.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList}, Names: "boek|activiteit",
		Steps: slices.Concat(buurthuisBook("Schaakclub", "2031-05-06"), buurthuisBook("Naailes", "2031-05-13")),
		Wrong: labs.Gone(labs.Link("Wijzig Schaakclub")),
	},
}}

func buurthuisBook(what, day string) steps {
	return steps{
		labs.Fill(labs.Field("Activiteit"), what), labs.Fill(labs.Field("Eerste dag"), day), labs.Fill(labs.Field("Laatste dag"), day),
		labs.Click(labs.Button("Boeken")), labs.WaitFor(labs.Link("Wijzig " + what)),
	}
}

type buurthuisBooking struct{ ID, What, Room, First, Last string }

func (b buurthuisBooking) Days() string {
	first, _ := time.Parse(time.DateOnly, b.First)
	last, _ := time.Parse(time.DateOnly, b.Last)
	return strings.Join(slices.Compact([]string{first.Format("02-01-2006"), last.Format("02-01-2006")}), " t/m ")
}

func (b buurthuisBooking) problem() string {
	_, badFirst := time.Parse(time.DateOnly, b.First)
	_, badLast := time.Parse(time.DateOnly, b.Last)
	switch {
	case b.What == "":
		return "Vul de activiteit in."
	case badFirst != nil || badLast != nil:
		return "Vul twee geldige datums in."
	case b.Last < b.First:
		return "De laatste dag mag niet voor de eerste liggen."
	}
	return ""
}

func buurthuisNew(on defects.Switches) http.Handler {
	s, rooms, last := defects.NewSite(files, "buurthuis.html", on), []string{"Grote zaal", "Keuken", "Atelier"}, 4
	bookings := []buurthuisBooking{
		{"1", "Boekenmarkt", "Grote zaal", "2031-03-08", "2031-03-09"}, {"2", "Kookcursus", "Keuken", "2031-03-12", "2031-03-12"},
		{"3", "Toneelweek", "Grote zaal", "2031-03-17", "2031-03-21"}, {"4", "Pottenbakken", "Atelier", "2031-04-02", "2031-04-03"},
	}
	index := func(id string) int {
		return slices.IndexFunc(bookings, func(b buurthuisBooking) bool { return b.ID == id })
	}
	read := func(r *http.Request, id string) buurthuisBooking {
		return buurthuisBooking{id, strings.TrimSpace(r.FormValue("wat")), r.FormValue("zaal"), r.FormValue("van"), r.FormValue("tot")}
	}
	clashes := func(b buurthuisBooking, except string) []buurthuisBooking {
		return slices.DeleteFunc(slices.Clone(bookings), func(o buurthuisBooking) bool {
			return o.ID == except || o.Room != b.Room || o.Last < b.First || b.Last < o.First
		})
	}
	show := func(w http.ResponseWriter, view string, data defects.Row) {
		slices.SortStableFunc(bookings, func(a, b buurthuisBooking) int { return cmp.Compare(a.First, b.First) })
		data["Rooms"], data["Bookings"] = rooms, bookings
		s.Render(w, http.StatusOK, view, data)
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, "home", defects.Row{"B": buurthuisBooking{}}) })
	s.HandleFunc("GET /zalen", func(w http.ResponseWriter, _ *http.Request) { show(w, "rooms", defects.Row{}) })
	s.HandleFunc("POST /boekingen", func(w http.ResponseWriter, r *http.Request) {
		b := read(r, r.FormValue("id"))
		problem := b.problem()
		if others := clashes(b, b.ID); problem == "" && len(others) > 0 {
			problem = "Deze zaal is dan al bezet door " + others[0].What + "."
		}
		if problem != "" {
			show(w, "agenda", defects.Row{"B": b, "Problem": problem})
			return
		}
		if i := index(b.ID); i >= 0 {
			bookings[i] = b
		} else {
			last++
			b.ID = strconv.Itoa(last)
			bookings = append(bookings, b)
		}
		show(w, "agenda", defects.Row{"B": buurthuisBooking{ID: b.ID}, "Done": true})
	})
	s.HandleFunc("/wijzig/{id}", func(w http.ResponseWriter, r *http.Request) {
		b, i := read(r, r.PathValue("id")), index(r.PathValue("id"))
		others := clashes(b, b.ID)
		if on["clashesWithItself"] {
			others = clashes(b, "")
		}
		switch {
		case i < 0:
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.Method == http.MethodGet:
			if b = bookings[i]; on["endsDayLater"] {
				day, _ := time.Parse(time.DateOnly, b.Last)
				b.Last = day.AddDate(0, 0, 1).Format(time.DateOnly)
			}
			show(w, "edit", defects.Row{"B": b})
		case r.FormValue("weg") != "":
			bookings = slices.Delete(bookings, i, i+1)
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.FormValue("terug") != "" || b.problem() != "":
			show(w, "edit", defects.Row{"B": b, "Problem": b.problem(), "Back": r.FormValue("terug") != ""})
		case len(others) > 0:
			show(w, "clash", defects.Row{"B": b, "Others": others})
		default:
			bookings[i] = b
			http.Redirect(w, r, "/", http.StatusSeeOther)
		}
	})
	return s
}
