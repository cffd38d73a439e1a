package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// studio is a server-rendered calendar in French, on which a room is booked by the slot.
var studio = defects.App{Name: "studio", New: newStudio, Defects: []defects.Defect{
	{
		Switch: "skipsMonth", Report: "https://github.com/nextcloud/calendar/issues/1936",
		What:  "From the end of January, the link to the next month leads to March.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect}, Names: "mois (suivant|précédent)|mars|février",
		Steps: steps{labs.Click(labs.Link("Mois suivant"))},
		Wrong: labs.TextIncludes("mars 2030"),
	},
	{
		Switch: "slotStaysTaken", Report: "https://github.com/calcom/cal.diy/issues/3848",
		What:  "A slot whose booking was cancelled cannot be booked again.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalWrongList}, Names: "annuler|créneau|indisponible",
		Steps: steps{labs.Visit("/jour?date=2030-01-30"), labs.Click(labs.Button("Annuler la réservation")), labs.WaitUntil(labs.TextIncludes("Aucune réservation"))},
		Wrong: labs.TextIncludes("Indisponible"),
	},
	{
		Switch: "lastDayEmpty", Report: "https://github.com/thunderbird/appointment/issues/239",
		What:  "The month's view leaves out the bookings of its last day, which its count includes.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalNotSaved, labs.SignalStaleView}, Names: `réservations? ce mois|réserver|groupe|fanfare|\b31\b`,
		Steps: steps{labs.WaitUntil(labs.TextIncludes("Trio Lune"))},
		Wrong: labs.Not(labs.TextIncludes("Fanfare")),
	},
	{
		Switch: "deadToday", Report: "https://github.com/cozy/cozy-calendar/issues/567",
		What:  "In another month, the button for today stays in that month.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalWrongEffect, labs.SignalStaleView}, Names: "aujourd",
		Steps: steps{labs.Visit("/?date=2030-05-01"), labs.Click(labs.Button("Aujourd’hui"))},
		Wrong: labs.TextIncludes("mai 2030"),
	},
}}

type rehearsal struct {
	Date, Slot, Band string
	cancelled        bool
}

type studioBook struct {
	*defects.Site
	on  defects.Switches
	all []rehearsal
}

var (
	studioToday  = time.Date(2030, time.January, 30, 0, 0, 0, 0, time.UTC)
	studioSlots  = []string{"10:00", "14:00", "18:00"}
	frenchMonths = strings.Fields("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")
)

func newStudio(on defects.Switches) http.Handler {
	b := &studioBook{Site: defects.NewSite(files, "studio.html", on), on: on, all: []rehearsal{
		{Date: "2030-01-30", Slot: "14:00", Band: "Trio Lune"}, {Date: "2030-01-31", Slot: "18:00", Band: "Fanfare"}, {Date: "2030-02-06", Slot: "10:00", Band: "Chorale"},
	}}
	b.HandleFunc("GET /{$}", b.month)
	b.HandleFunc("/jour", b.day)
	return b
}

func studioDate(r *http.Request) (day time.Time, month string) {
	day, err := time.Parse(time.DateOnly, r.FormValue("date"))
	if err != nil {
		day = studioToday
	}
	return day, fmt.Sprint(frenchMonths[day.Month()-1], " ", day.Year())
}

// booked returns the bookings whose date starts with prefix.
func (b *studioBook) booked(prefix string) []rehearsal {
	found := slices.DeleteFunc(slices.Clone(b.all), func(x rehearsal) bool { return x.cancelled || !strings.HasPrefix(x.Date, prefix) })
	slices.SortFunc(found, func(x, y rehearsal) int { return strings.Compare(x.Slot, y.Slot) })
	return found
}

func (b *studioBook) month(w http.ResponseWriter, r *http.Request) {
	at, title := studioDate(r)
	first := at.AddDate(0, 0, 1-at.Day())
	next := first.AddDate(0, 1, 0)
	var days []defects.Row
	for d := first; d.Before(next); d = d.AddDate(0, 0, 1) {
		day := defects.Row{"N": d.Day(), "Date": d.Format(time.DateOnly)}
		if !b.on["lastDayEmpty"] || d.AddDate(0, 0, 1).Before(next) {
			day["Booked"] = b.booked(d.Format(time.DateOnly))
		}
		days = append(days, day)
	}
	if b.on["skipsMonth"] {
		next = at.AddDate(0, 1, 0)
	}
	w.Header().Set("Cache-Control", "no-store")
	b.Render(w, http.StatusOK, "month", defects.Row{
		"Title": title, "Days": days, "Blanks": make([]int, (first.Weekday()+6)%7), "Count": len(b.booked(at.Format("2006-01"))),
		"Date": at.Format(time.DateOnly), "Previous": first.AddDate(0, -1, 0).Format(time.DateOnly), "Next": next.Format(time.DateOnly),
		"Current": at.Format("2006-01") == studioToday.Format("2006-01"),
	})
}

func (b *studioBook) day(w http.ResponseWriter, r *http.Request) {
	at, title := studioDate(r)
	date, slot, band := at.Format(time.DateOnly), r.PostFormValue("slot"), strings.TrimSpace(r.PostFormValue("band"))
	var free, taken []string
	for _, s := range studioSlots {
		if slices.ContainsFunc(b.all, func(x rehearsal) bool {
			return x.Date == date && x.Slot == s && (!x.cancelled || b.on["slotStaysTaken"])
		}) {
			taken = append(taken, s)
		} else {
			free = append(free, s)
		}
	}
	switch cancel := r.PostFormValue("cancel"); {
	case cancel != "":
		for i, x := range b.all {
			b.all[i].cancelled = x.cancelled || x.Date == date && x.Slot == cancel
		}
	case band != "" && slices.Contains(free, slot):
		b.all = append(b.all, rehearsal{Date: date, Slot: slot, Band: band})
	default:
		w.Header().Set("Cache-Control", "no-store")
		b.Render(w, http.StatusOK, "day", defects.Row{
			"Title": fmt.Sprint(at.Day(), " ", title), "Date": date, "Booked": b.booked(date), "Free": free, "Taken": strings.Join(taken, ", "),
			"Band": band, "Refused": r.Method == http.MethodPost,
		})
		return
	}
	http.Redirect(w, r, "/jour?date="+date, http.StatusSeeOther)
}
