package tuning

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// equipment is a register of a firm's devices, made of server forms.
var equipment = defects.App{Name: "equipment", New: newRegister, Defects: []defects.Defect{
	{
		Switch: "blankOrder", Report: "https://github.com/grokability/snipe-it/issues/2959",
		What:  "The edit form opens with the order number blank, so saving it erases the number.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: `order number|PO-\d`,
		Steps: steps{labs.Visit("/devices/1/edit"), labs.Click(labs.Button("Save device"))},
		Wrong: labs.Not(labs.TextIncludes("PO-7100")),
	},
	{
		Switch: "serialWiped", Report: "https://github.com/grokability/snipe-it/issues/9972",
		What:  "A refused form comes back without the serial number.",
		Kinds: kinds{labs.SignalLostInput}, Page: "^/devices", Names: "serial|save device",
		Steps: steps{labs.Visit("/devices/new"), labs.Fill(labs.Field("Serial"), "X1"), labs.Click(labs.Button("Save device"))},
		Wrong: labs.HasValue(labs.Field("Serial"), ""),
	},
	{
		Switch: "staysChecked", Report: "https://github.com/getkirby-v2/panel/issues/141",
		What:  "Once it is saved as checked, a box cannot be unchecked.",
		Kinds: kinds{labs.SignalNotSaved}, Names: "borrow",
		Steps: steps{labs.Visit("/devices/1/edit"), labs.Uncheck(labs.Field("Staff may borrow it")), labs.Click(labs.Button("Save device"))},
		Wrong: labs.TextIncludes("Staff may borrow it"),
	},
	{
		Switch: "searchLost", Report: "https://github.com/browsermedia/browsercms/issues/194",
		What:  "The second page of a search shows the second page of everything.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`, Names: `next|search|find|page (2|two)`,
		Steps: steps{labs.Visit("/?q=laptop"), labs.Click(labs.Link("Next"))},
		Wrong: labs.TextIncludes("Projector"),
	},
	{
		Switch: "costUnsorted", Report: "https://github.com/kimai/kimai/issues/3566",
		What:  "The Cost column shows a sort arrow, and sorts nothing.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalDeadControl}, Names: "cost",
		Steps: steps{labs.Click(labs.Link("Cost"))},
		Wrong: labs.TextMatches(`(?s)\$1240.*\$310`),
	},
	{
		Switch: "duplicateCrash", Report: "https://github.com/shyamsitaula/samarium/issues/26",
		What:  "A second site of the same name gives a 500, and no message about the name.",
		Kinds: kinds{labs.SignalServerError, labs.SignalSilentFailure, labs.SignalStuck}, Names: "/sites",
		Steps: steps{labs.Visit("/sites"), labs.Fill(labs.Field("Site name"), "Depot"), labs.Click(labs.Button("Add site"))},
		Wrong: labs.TextIncludes("Internal Server Error"),
	},
}}

type device struct {
	ID, Cost                  int
	Name, Serial, Order, Site string
	Borrow                    bool
}

type register struct {
	*defects.Site
	on      defects.Switches
	devices []*device
	sites   []string
	last    int
}

func newRegister(on defects.Switches) http.Handler {
	g := &register{Site: defects.NewSite(files, "equipment.html", on), on: on, sites: []string{"Head office", "Depot", "Showroom"}}
	names := []string{
		"Laptop 14 inch", "Monitor 27 inch", "Laptop 16 inch", "Label printer", "Laptop for loan", "Laptop, rugged",
		"Projector", "Laptop, reception", "Laptop, workshop", "Desk phone", "Laptop, spare", "Scanner",
	}
	for i, cost := range []int{1240, 310, 1890, 95, 640, 2100, 720, 580, 830, 60, 450, 205} {
		g.last++
		g.devices = append(g.devices, &device{g.last, cost, names[i], fmt.Sprint("SN", 48213+i*977), fmt.Sprint("PO-", 7100+i*3), g.sites[i%3], i%2 == 0})
	}
	g.HandleFunc("GET /{$}", g.list)
	g.HandleFunc("GET /devices/new", func(w http.ResponseWriter, _ *http.Request) { g.form(w, http.StatusOK, device{}, "", "") })
	g.HandleFunc("POST /devices/new", func(w http.ResponseWriter, r *http.Request) { g.save(w, r, &device{}) })
	g.route("GET /devices/{id}", func(w http.ResponseWriter, _ *http.Request, d *device) { g.Render(w, http.StatusOK, "device", d) })
	g.route("GET /devices/{id}/edit", func(w http.ResponseWriter, _ *http.Request, d *device) {
		shown := *d
		if on["blankOrder"] {
			shown.Order = ""
		}
		g.form(w, http.StatusOK, shown, strconv.Itoa(d.Cost), "")
	})
	g.route("POST /devices/{id}/edit", g.save)
	g.route("POST /devices/{id}/delete", func(w http.ResponseWriter, r *http.Request, d *device) {
		g.devices = slices.DeleteFunc(g.devices, func(other *device) bool { return other == d })
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	g.HandleFunc("GET /sites", func(w http.ResponseWriter, _ *http.Request) {
		g.Render(w, http.StatusOK, "sites", map[string]any{"Sites": g.sites})
	})
	g.HandleFunc("POST /sites", g.addSite)
	return g
}

func (g *register) route(pattern string, serve func(http.ResponseWriter, *http.Request, *device)) {
	g.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(g.devices, func(d *device) bool { return strconv.Itoa(d.ID) == r.PathValue("id") }); i >= 0 {
			serve(w, r, g.devices[i])
			return
		}
		g.Render(w, http.StatusNotFound, "gone", nil)
	})
}

func (g *register) list(w http.ResponseWriter, r *http.Request) {
	const size = 5
	q, by := r.FormValue("q"), r.FormValue("sort")
	rows := slices.DeleteFunc(slices.Clone(g.devices), func(d *device) bool {
		return !strings.Contains(strings.ToLower(d.Name), strings.ToLower(strings.TrimSpace(q)))
	})
	slices.SortStableFunc(rows, func(a, b *device) int {
		if strings.HasPrefix(by, "-") {
			a, b = b, a
		}
		switch column := strings.TrimPrefix(by, "-"); {
		case column == "name":
			return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		case column == "cost" && !g.on["costUnsorted"]:
			return a.Cost - b.Cost
		}
		return 0
	})
	pages := max(1, (len(rows)+size-1)/size)
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = min(max(page, 1), pages)
	g.Render(w, http.StatusOK, "list", map[string]any{
		"Rows": rows[(page-1)*size : min(page*size, len(rows))], "Total": len(rows),
		"Q": q, "Sort": by, "Page": page, "Pages": pages, "Previous": page - 1, "Next": page + 1,
	})
}

func (g *register) form(w http.ResponseWriter, code int, d device, cost, problem string) {
	g.Render(w, code, "form", map[string]any{"D": d, "Cost": cost, "Sites": g.sites, "Problem": problem})
}

func (g *register) save(w http.ResponseWriter, r *http.Request, stored *device) {
	cost, err := strconv.Atoi(cmp.Or(r.FormValue("cost"), "0"))
	d := device{stored.ID, cost, r.FormValue("name"), r.FormValue("serial"), r.FormValue("order"), r.FormValue("site"), r.FormValue("borrow") != ""}
	if strings.TrimSpace(d.Name) == "" || err != nil {
		if g.on["serialWiped"] {
			d.Serial = ""
		}
		g.form(w, http.StatusUnprocessableEntity, d, r.FormValue("cost"), "A device needs a name, and its cost must be in whole dollars.")
		return
	}
	d.Borrow = d.Borrow || g.on["staysChecked"] && stored.Borrow
	if d.ID == 0 {
		g.last++
		d.ID, g.devices = g.last, append(g.devices, stored)
	}
	*stored = d
	http.Redirect(w, r, fmt.Sprint("/devices/", d.ID), http.StatusSeeOther)
}

func (g *register) addSite(w http.ResponseWriter, r *http.Request) {
	name := strings.Join(strings.Fields(r.FormValue("name")), " ")
	switch taken := slices.Contains(g.sites, name); {
	case taken && g.on["duplicateCrash"]:
		http.Error(w, "Internal Server Error", http.StatusInternalServerError)
	case taken || name == "":
		g.Render(w, http.StatusUnprocessableEntity, "sites", map[string]any{"Sites": g.sites, "Name": name, "Problem": "Give the site a name that no other site has."})
	default:
		g.sites = append(g.sites, name)
		http.Redirect(w, r, "/sites", http.StatusSeeOther)
	}
}
