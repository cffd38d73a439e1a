package tuning

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// hofladen is the price list of a farm shop, in German: plain forms, and products grouped by shelf.
var hofladen = defects.App{Name: "hofladen", New: hofladenNew, Defects: []defects.Defect{
	{
		Switch: "pointInForm", Report: "https://github.com/osclass/Osclass/issues/1390",
		What:  "The form shows a stored price with a point, which saving reads as a thousands mark: an untouched price grows a hundredfold.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: `preis\b|price|decimal|hundred`,
		Steps: steps{labs.Click(labs.Link("Bergkäse")), labs.Click(labs.Link("Bearbeiten")), labs.Click(labs.Button("Speichern")), labs.WaitFor(labs.Link("Bearbeiten"))},
		Wrong: labs.TextIncludes("675,00"),
	},
	{
		Switch: "copyOverwrites", Report: "https://github.com/pods-framework/pods/issues/639",
		What:  "Saving a duplicate overwrites the product from which it was made.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList}, Names: "dupli|kopie|copy|overwr",
		Steps: steps{
			labs.Click(labs.Link("Apfelsaft")), labs.Click(labs.Link("Duplizieren")), labs.Fill(labs.Field("Bezeichnung"), "Birnensaft"), labs.Click(labs.Button("Kopie anlegen")),
			labs.WaitFor(labs.Link("Bearbeiten")), labs.Click(labs.Link("Sortiment")), labs.WaitFor(labs.Link("Bergkäse")),
		},
		Wrong: labs.Gone(labs.Link("Apfelsaft")),
	},
	{
		Switch: "renameOrphans", Report: "https://github.com/Physiix/topsi-project-manager/issues/30",
		What:  "The products of a renamed shelf keep its old name, and vanish from the list.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList, labs.SignalNotSaved, labs.SignalStaleView}, Names: "umbenenn|regal|renam|shelf",
		Steps: steps{
			labs.Click(labs.Link("Regale")), labs.Click(labs.Link("Getränke umbenennen")), labs.Fill(labs.Field("Name des Regals"), "Säfte"), labs.Click(labs.Button("Umbenennen")),
			labs.WaitFor(labs.Link("Säfte umbenennen")), labs.Click(labs.Link("Sortiment")), labs.WaitFor(labs.Link("Bergkäse")),
		},
		Wrong: labs.Gone(labs.Link("Apfelsaft")),
	},
	{
		Switch: "rawPlaceholder", Report: "https://github.com/sonata-project/SonataAdminBundle/pull/1918",
		What:  "When a new product is refused, the message has %name% where its name belongs.",
		Kinds: kinds{labs.SignalBrokenText}, Names: "%name|placeholder|nicht angelegt",
		Steps: steps{
			labs.Click(labs.Link("Neues Produkt")), labs.Fill(labs.Field("Bezeichnung"), "Quark"), labs.Fill(labs.Field("Preis in Euro"), "billig"), labs.Click(labs.Button("Anlegen")),
			labs.WaitUntil(labs.TextIncludes("nicht angelegt")),
		},
		Wrong: labs.TextIncludes("%name%"),
	},
}}

type hofladenProduct struct{ ID, Name, Shelf, Unit, Price string }

var hofladenAmount = regexp.MustCompile(`^(\d{1,9})(?:,(\d\d?))?$`)

// hofladenPrice writes what was typed with a comma and two decimals, or returns nothing.
func hofladenPrice(typed string, pointGroups bool) string {
	point := ","
	if pointGroups {
		point = ""
	}
	m := hofladenAmount.FindStringSubmatch(strings.ReplaceAll(typed, ".", point))
	if m == nil {
		return ""
	}
	euros, _ := strconv.Atoi(m[1])
	return fmt.Sprintf("%d,%s", euros, (m[2] + "00")[:2])
}

func hofladenNew(on defects.Switches) http.Handler {
	s, shelves, last := defects.NewSite(files, "hofladen.html", on), []string{"Molkerei", "Getränke", "Vorrat"}, 6
	products := []*hofladenProduct{
		{"1", "Bergkäse", "Molkerei", "250 g", "6,75"}, {"2", "Naturjoghurt", "Molkerei", "500 g", "2,10"},
		{"3", "Apfelsaft", "Getränke", "1 Liter", "3,20"}, {"4", "Holundersirup", "Getränke", "Flasche", "4,90"},
		{"5", "Waldhonig", "Vorrat", "Glas", "8,50"}, {"6", "Dinkelmehl", "Vorrat", "1 kg", "2,95"},
	}
	withProduct := func(pattern string, serve func(http.ResponseWriter, *http.Request, *hofladenProduct)) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if i := slices.IndexFunc(products, func(p *hofladenProduct) bool { return p.ID == r.PathValue("id") }); i >= 0 {
				serve(w, r, products[i])
				return
			}
			s.Render(w, http.StatusOK, "fehlt", nil)
		})
	}
	form := func(mode string) func(http.ResponseWriter, *http.Request, *hofladenProduct) {
		return func(w http.ResponseWriter, r *http.Request, p *hofladenProduct) {
			field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
			next, problem := hofladenProduct{p.ID, field("name"), field("regal"), field("einheit"), field("preis")}, ""
			price := hofladenPrice(next.Price, on["pointInForm"])
			switch {
			case r.Method == http.MethodGet:
				if next = *p; on["pointInForm"] && mode == "edit" {
					next.Price = strings.ReplaceAll(p.Price, ",", ".")
				}
				if mode == "copy" {
					next.Name += " (Kopie)"
				}
			case next.Name == "":
				problem = "Die Bezeichnung fehlt."
			case price == "":
				problem = "Bitte einen Betrag wie 4,50 eingeben."
			case !slices.Contains(shelves, next.Shelf):
				problem = "Bitte ein Regal wählen."
			default:
				if next.Price = price; mode == "new" || mode == "copy" && !on["copyOverwrites"] {
					last++
					next.ID, products = strconv.Itoa(last), append(products, &next)
				} else {
					*p = next
				}
				http.Redirect(w, r, "/produkt/"+next.ID, http.StatusSeeOther)
				return
			}
			s.Render(w, http.StatusOK, "formular", defects.Row{"P": next, "Mode": mode, "Shelves": shelves, "Problem": problem})
		}
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		var groups []defects.Row
		for _, shelf := range shelves {
			groups = append(groups, defects.Row{"Name": shelf, "Products": slices.DeleteFunc(slices.Clone(products), func(p *hofladenProduct) bool { return p.Shelf != shelf })})
		}
		s.Render(w, http.StatusOK, "sortiment", groups)
	})
	s.HandleFunc("/neu", func(w http.ResponseWriter, r *http.Request) { form("new")(w, r, &hofladenProduct{}) })
	withProduct("/produkt/{id}/bearbeiten", form("edit"))
	withProduct("/produkt/{id}/kopie", form("copy"))
	withProduct("GET /produkt/{id}", func(w http.ResponseWriter, _ *http.Request, p *hofladenProduct) {
		s.Render(w, http.StatusOK, "produkt", p)
	})
	withProduct("POST /produkt/{id}/loeschen", func(w http.ResponseWriter, r *http.Request, p *hofladenProduct) {
		products = slices.DeleteFunc(products, func(o *hofladenProduct) bool { return o == p })
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.HandleFunc("GET /regale", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "regale", shelves) })
	s.HandleFunc("/regale/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.PathValue("n"))
		if err != nil || n < 0 || n >= len(shelves) {
			http.NotFound(w, r)
			return
		}
		name, problem := strings.TrimSpace(r.FormValue("name")), ""
		switch {
		case r.Method == http.MethodGet:
			name = shelves[n]
		case name == "":
			problem = "Der Name fehlt."
		case name != shelves[n] && slices.Contains(shelves, name):
			problem = "Diesen Namen gibt es schon."
		default:
			for _, p := range products {
				if p.Shelf == shelves[n] && !on["renameOrphans"] {
					p.Shelf = name
				}
			}
			shelves[n] = name
			http.Redirect(w, r, "/regale", http.StatusSeeOther)
			return
		}
		s.Render(w, http.StatusOK, "regal", defects.Row{"Name": name, "Problem": problem})
	})
	return s
}
