package defects

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// depots are a French app of many pages, with two sets of defects. Several are the kiln's, in other markup.
func depots() []App {
	const list = labs.SignalWrongList
	return []App{
		{Name: "depot-lists", New: newDepot, Defects: []Defect{
			defect("zoneForgotten", list, "shows .Toutes. again"), defect("daysIgnored", list, "the list is as it was"), defect("namesByWeight", list, `sorted by "Nom"`),
			defect("listedPerCare", list, "twice"), defect("pollWipes", labs.SignalLostInput, "refreshes itself"),
		}},
		{Name: "depot-forms", New: newDepot, Defects: []Defect{
			defect("searchIgnored", list, "lists all"), defect("lastCareStays", labs.SignalNotSaved, "saved as off"), defect("oneSettingKept", labs.SignalWrongEffect, "has saved"),
		}},
	}
}

type parcel struct {
	ID, weight int
	Name, Zone string
	Day        time.Time
	Cares      map[string]bool
}

type depot struct {
	*Site
	on       Switches
	parcels  []*parcel
	settings map[string]string
}

var zones = []string{"Nord", "Sud"}

func newDepot(on Switches) http.Handler {
	d := &depot{Site: site("depot.html", on), on: on, settings: map[string]string{"quai": "Quai des Saules", "avis": "Passez demain"}}
	for i, name := range []string{"Lampe de bureau", "Atlas routier", "Tapis rond", "Corde en lin", "Vase bleu", "Jeu de cartes", "Bac en zinc", "Ruban vert", "Moule en fer"} {
		d.parcels = append(d.parcels, &parcel{i + 1, i * 4 % 9, name, zones[i%3%2], time.Date(2026, time.Month(1+i), 15+i, 0, 0, 0, 0, time.UTC), map[string]bool{"Fragile": i == 2, "Lourd": i == 2}})
	}
	d.HandleFunc("GET /{$}", d.list)
	d.HandleFunc("/colis/{id}", d.edit)
	d.HandleFunc("/reglages/{key}", d.configure)
	d.Handle("GET /etat", status(http.StatusOK))
	return d
}

func (d *depot) found(query url.Values) (rows []*parcel) {
	for _, p := range d.parcels {
		day := p.Day.Format(time.DateOnly)
		inDays := d.on["daysIgnored"] || day >= query.Get("du") && day <= cmp.Or(query.Get("au"), day)
		named := d.on["searchIgnored"] || strings.Contains(strings.ToLower(p.Name), strings.ToLower(query.Get("q")))
		if !inDays || !named || p.Zone != cmp.Or(query.Get("zone"), p.Zone) {
			continue
		}
		if rows = append(rows, p); d.on["listedPerCare"] && p.Cares["Fragile"] && p.Cares["Lourd"] {
			rows = append(rows, p)
		}
	}
	way, _ := strconv.Atoi(query.Get("sens"))
	slices.SortStableFunc(rows, func(a, b *parcel) int {
		if d.on["namesByWeight"] {
			return way * (a.weight - b.weight)
		}
		return way * strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return rows
}

func (d *depot) list(w http.ResponseWriter, r *http.Request) {
	const size = 7
	query := r.URL.Query()
	with := func(name string, value int) string {
		other := maps.Clone(query)
		other.Del("page")
		other.Set(name, strconv.Itoa(value))
		return "/?" + other.Encode()
	}
	page, _ := strconv.Atoi(query.Get("page"))
	rows, next := d.found(query), ""
	if rows = rows[min(max(page, 0)*size, len(rows)):]; len(rows) > size {
		rows, next = rows[:size], with("page", page+1)
	}
	sort := with("sens", map[bool]int{true: -1, false: 1}[query.Get("sens") == "1"])
	d.Render(w, http.StatusOK, "liste", Row{"Query": query, "Zones": zones, "Rows": rows, "Next": next, "Sort": sort})
}

func (d *depot) edit(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(d.parcels, func(p *parcel) bool { return strconv.Itoa(p.ID) == r.PathValue("id") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	p := d.parcels[i]
	if r.Method != http.MethodPost {
		d.Render(w, http.StatusOK, "colis", p)
		return
	}
	if p.Name = r.PostFormValue("nom"); r.PostForm.Has("soin") || !d.on["lastCareStays"] {
		for care := range p.Cares {
			p.Cares[care] = slices.Contains(r.PostForm["soin"], care)
		}
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (d *depot) configure(w http.ResponseWriter, r *http.Request) {
	key := r.PathValue("key")
	if r.Method != http.MethodPost {
		label := map[string]string{"quai": "Nom du quai", "avis": "Texte de l'avis"}[key]
		d.Render(w, http.StatusOK, "reglages", Row{"Title": "Réglages : " + key, "Label": label, "Key": key, "Value": d.settings[key]})
		return
	}
	if d.on["oneSettingKept"] && key == "avis" {
		d.settings["quai"] = ""
	}
	d.settings[key] = r.PostFormValue(key)
	http.Redirect(w, r, "/reglages/"+key, http.StatusSeeOther)
}
