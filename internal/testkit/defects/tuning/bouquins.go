package tuning

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// bouquins is the catalogue of a village library, in French: a paged table, a form per book and a log of loans.
var bouquins = defects.App{Name: "bouquins", New: bouquinsNew, Defects: []defects.Defect{
	{
		Switch: "enterDeletes", Report: "https://github.com/internetarchive/openlibrary/issues/6471",
		What:  "The button that deletes is the first of the form, so Enter in a field deletes the book instead of saving it.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: `\benter\b|supprim|delet|/livres/`,
		Steps: steps{labs.Click(labs.Link("Atlas des rivières")), labs.Fill(labs.Field("Cote"), "G 12"), labs.Press("Enter"), labs.WaitUntil(labs.TextIncludes("Le livre a été"))},
		Wrong: labs.TextIncludes("a été supprimé"),
	},
	{
		Switch: "searchKeepsPage", Report: "https://github.com/SDU-eScience/UCloud/issues/803",
		What:  "A search made from the second page stays on the second page of its results, which is empty.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Page: `^/($|\?)`, Names: "cherch|search|aucun livre|suivante",
		Steps: steps{
			labs.Click(labs.Link("Page suivante")), labs.WaitFor(labs.Link("Page précédente")), labs.Fill(labs.Field("Mot du titre"), "jardin"), labs.Click(labs.Button("Chercher")),
			labs.WaitUntil(labs.URLIncludes("q=jardin")),
		},
		Wrong: labs.TextIncludes("Aucun livre"),
	},
	{
		Switch: "sortsByWeekday", Report: "https://github.com/UM-USElab/gradecraft-development/issues/4211",
		What:  "The column of dates is sorted as text, and so by the name of the weekday.",
		Kinds: kinds{labs.SignalWrongList}, Page: "^/$", Names: "reçu|recu|weekday|chronolog",
		Steps: steps{labs.Click(labs.Link("Reçu le")), labs.WaitUntil(labs.URLIncludes("tri=recu"))},
		Wrong: labs.Not(labs.TextMatches(`(?s)8 janvier 2024.*31 janvier 2024.*23 février 2024`)),
	},
	{
		Switch: "lastDayLeftOut", Report: "https://github.com/internetee/registry/issues/2274",
		What:  "The log's period leaves out the loans of its last day.",
		Kinds: kinds{labs.SignalWrongList}, Page: "^/prets", Names: "jusqu|filtrer|période|prêt|prets|date",
		Steps: steps{labs.Click(labs.Link("Prêts")), labs.Fill(labs.Field("Jusqu’au"), "2025-03-05"), labs.Click(labs.Button("Filtrer")), labs.WaitUntil(labs.URLIncludes("au=2025"))},
		Wrong: labs.Not(labs.TextIncludes("Le pain maison")),
	},
}}

type bouquinsBook struct {
	ID, Title, Mark string
	Got             time.Time
}

// Day writes out the day on which the book came.
func (b bouquinsBook) Day() string {
	days := strings.Fields("dimanche lundi mardi mercredi jeudi vendredi samedi")
	months := strings.Fields("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")
	return fmt.Sprintf("%s %d %s %d", days[b.Got.Weekday()], b.Got.Day(), months[b.Got.Month()-1], b.Got.Year())
}

func bouquinsNew(on defects.Switches) http.Handler {
	const size = 8
	s, notice := defects.NewSite(files, "bouquins.html", on), ""
	var books []*bouquinsBook
	var loans []defects.Row
	for i, title := range strings.Split("Atlas des rivières,Contes du soir,Le pain maison,Un jardin sans eau,Oiseaux des haies,Histoire du village,Soupes de saison,Nuits de brume,Petit guide du jardin,Tricot facile,Marches en montagne,Fables anciennes,Voyage en train", ",") {
		books = append(books, &bouquinsBook{strconv.Itoa(i + 1), title, "A " + strconv.Itoa(21+i), time.Date(2024, 1, 8+23*(i*5%13), 0, 0, 0, 0, time.UTC)})
		if i < 8 {
			day := time.Date(2025, 3, 3+i, 0, 0, 0, 0, time.UTC)
			loans = append(loans, defects.Row{"Title": title, "Day": day.Format(time.DateOnly), "Shown": day.Format("02/01/2006"), "Card": 104 + 7*i})
		}
	}
	last, plain := len(books), strings.NewReplacer("é", "e", "è", "e", "ê", "e", "à", "a", "â", "a", "ç", "c", "î", "i", "ô", "o", "û", "u")
	fold := func(text string) string { return plain.Replace(strings.ToLower(text)) }
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		q, order := strings.TrimSpace(r.FormValue("q")), cmp.Or(r.FormValue("tri"), "titre")
		list := slices.DeleteFunc(slices.Clone(books), func(b *bouquinsBook) bool { return !strings.Contains(fold(b.Title), fold(q)) })
		slices.SortStableFunc(list, func(a, b *bouquinsBook) int {
			switch {
			case order != "recu":
				return cmp.Compare(fold(a.Title), fold(b.Title))
			case on["sortsByWeekday"]:
				return cmp.Compare(a.Day(), b.Day())
			}
			return a.Got.Compare(b.Got)
		})
		page, _ := strconv.Atoi(r.FormValue("page"))
		page = min(max(page, 1), max(1, (len(books)+size-1)/size))
		s.Render(w, http.StatusOK, "catalogue", defects.Row{
			"Books": list[min((page-1)*size, len(list)):min(page*size, len(list))], "Q": q, "Order": order,
			"Page": page, "Before": page - 1, "After": page + 1, "More": page*size < len(list), "Notice": notice,
		})
		notice = ""
	})
	s.HandleFunc("/livres/{id}", func(w http.ResponseWriter, r *http.Request) {
		i, b := slices.IndexFunc(books, func(b *bouquinsBook) bool { return b.ID == r.PathValue("id") }), &bouquinsBook{Got: time.Date(2025, 3, 12, 0, 0, 0, 0, time.UTC)}
		if i >= 0 {
			b = books[i]
		} else if r.PathValue("id") != "nouveau" {
			s.Render(w, http.StatusOK, "absent", nil)
			return
		}
		title, mark, day := strings.TrimSpace(r.FormValue("titre")), strings.TrimSpace(r.FormValue("cote")), r.FormValue("jour")
		got, err := time.Parse(time.DateOnly, day)
		switch {
		case r.Method == http.MethodGet:
			s.Render(w, http.StatusOK, "fiche", defects.Row{"ID": b.ID, "Title": b.Title, "Mark": b.Mark, "Day": b.Got.Format(time.DateOnly)})
			return
		case i >= 0 && r.FormValue("supprimer") != "":
			books, notice = slices.Delete(books, i, i+1), "Le livre a été supprimé."
		case title == "" || err != nil:
			s.Render(w, http.StatusOK, "fiche", defects.Row{"ID": b.ID, "Title": title, "Mark": mark, "Day": day, "Refused": true})
			return
		default:
			if i < 0 {
				last++
				b.ID, books = strconv.Itoa(last), append(books, b)
			}
			b.Title, b.Mark, b.Got, notice = title, mark, got, "Le livre a été enregistré."
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.HandleFunc("GET /prets", func(w http.ResponseWriter, r *http.Request) {
		from, to := r.FormValue("du"), r.FormValue("au")
		s.Render(w, http.StatusOK, "prets", defects.Row{"From": from, "To": to, "Loans": slices.DeleteFunc(slices.Clone(loans), func(l defects.Row) bool {
			day := fmt.Sprint(l["Day"])
			return day < from || to != "" && day > to || day == to && on["lastDayLeftOut"]
		})})
	})
	return s
}
