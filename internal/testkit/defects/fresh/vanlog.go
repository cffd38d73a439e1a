package fresh

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// vanlog is the service book of a delivery van, rendered on the server.
var vanlog = defects.App{Name: "vanlog", New: vanlogNew, Defects: []defects.Defect{{
	Switch: "editResetsPayer", Report: "https://github.com/spiral-project/ihatemoney/issues/33",
	What:  "The edit form does not select the record's payer, so saving it changes the payer to the first one.",
	Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "paid by|payer|insurer|leasing",
	Steps: steps{labs.Click(labs.Link("Edit Windscreen repair")), labs.WaitFor(labs.Field("Paid by"))},
	Wrong: labs.HasValue(labs.Field("Paid by"), "Depot"),
}, {
	Switch: "sharedStockKept", Report: "https://github.com/hargata/lubelog/issues/1455",
	What:  "A shared supply is charged to the record, but its stock and history do not change. The van's own supplies work.",
	Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalWrongList}, Names: "suppl|stock|engine oil|screenwash",
	Steps: vanlogAdd("Top-up", "61000", "Engine oil (€38.00)", "Supplies"),
	Wrong: labs.Not(labs.TextIncludes("Top-up")),
}, {
	Switch: "distanceByEntry", Report: "https://github.com/hargata/lubelog/issues/509",
	What:  "For a record added out of order, the Odometer page counts from the one entered before it. The log has the right distance.",
	Kinds: kinds{labs.SignalWrongList, labs.SignalBrokenText, labs.SignalWrongEffect}, Names: `distance|odometer|-\d+ km`,
	Steps: vanlogAdd("Wheel alignment", "50000", "None", "Odometer"),
	Wrong: labs.TextIncludes("-8400 km"),
}, {
	Switch: "sortClearsReport", Report: "https://github.com/usdoj/foia.gov/issues/182",
	What:  "Sorting the report by a column clears it, and asks for a new one.",
	Kinds: kinds{labs.SignalWrongList, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "sort|report",
	Steps: steps{labs.Click(labs.Link("Report")), labs.Select(labs.Field("Payer"), "Depot"), labs.Click(labs.Button("Create report")), labs.Click(labs.Link("Cost"))},
	Wrong: labs.TextIncludes("to start a new report"),
}}}

func vanlogAdd(work, km, supply, page string) steps {
	return steps{
		labs.Click(labs.Link("Add a record")), labs.Fill(labs.Field("Work done"), work), labs.Fill(labs.Field("Odometer (km)"), km), labs.Fill(labs.Field("Labour (€)"), "20"),
		labs.Select(labs.Field("Supply used"), supply), labs.Click(labs.Button("Save")), labs.Click(labs.Link(page)), labs.WaitFor(labs.Role("heading", page)),
	}
}

type vanlogRecord struct {
	ID, Km, Since, SinceEntry int
	Work, Payer, Supply       string
	Labour, Parts             float64
}

func (r vanlogRecord) Cost() float64 { return r.Labour + r.Parts }

type vanlogSupply struct {
	Name   string
	Shared bool
	Price  float64
	Stock  int
	Used   []int
}

func vanlogNew(on defects.Switches) http.Handler {
	s, payers := defects.NewSite(files, "vanlog.html", on), []string{"Depot", "Insurer", "Leasing firm"}
	supplies := []vanlogSupply{{"Engine oil", true, 38, 12, nil}, {"Screenwash", true, 6.5, 20, nil}, {"Wiper blade", false, 14, 8, nil}, {"Headlamp bulb", false, 9, 6, nil}}
	book := []vanlogRecord{
		{ID: 0, Km: 41000, Work: "Yearly service", Payer: "Leasing firm", Labour: 240}, {ID: 1, Km: 46500, Work: "Tyre change", Payer: "Depot", Labour: 180},
		{ID: 2, Km: 52300, Work: "Windscreen repair", Payer: "Insurer", Labour: 95}, {ID: 3, Km: 58400, Work: "Brake check", Payer: "Depot", Labour: 60},
	}
	s.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		view := map[string]string{"/": "log", "/odometer": "odometer", "/supplies": "supplies", "/report": "report"}[r.URL.Path]
		if view == "" {
			http.NotFound(w, r)
			return
		}
		rows, payer, order := slices.Clone(book), r.FormValue("payer"), r.FormValue("sort")
		for i := 1; i < len(rows); i++ {
			rows[i].SinceEntry = rows[i].Km - rows[i-1].Km
		}
		slices.SortStableFunc(rows, func(a, b vanlogRecord) int { return a.Km - b.Km })
		for i := 1; i < len(rows); i++ {
			rows[i].Since = rows[i].Km - rows[i-1].Km
		}
		rows = slices.DeleteFunc(rows, func(x vanlogRecord) bool { return payer != "" && x.Payer != payer })
		slices.SortStableFunc(rows, func(a, b vanlogRecord) int {
			return map[string]int{"cost": cmp.Compare(a.Cost(), b.Cost()), "work": cmp.Compare(strings.ToLower(a.Work), strings.ToLower(b.Work))}[order]
		})
		s.Render(w, http.StatusOK, view, defects.Row{"Rows": rows, "Book": book, "Supplies": supplies, "Payers": payers, "Payer": payer, "Sort": order, "Saved": r.Form.Has("saved")})
	})
	form := func(w http.ResponseWriter, r *http.Request) {
		x, isNew, code := vanlogRecord{ID: len(book)}, r.PathValue("id") == "new", http.StatusOK
		if id, err := strconv.Atoi(r.PathValue("id")); err == nil && id >= 0 && id < len(book) {
			x = book[id]
		} else if !isNew {
			http.NotFound(w, r)
			return
		}
		if r.Method == http.MethodPost {
			km, kmErr := strconv.ParseFloat(r.FormValue("km"), 64)
			labour, err := strconv.ParseFloat(r.FormValue("labour"), 64)
			x.Work, x.Payer, x.Km, x.Labour = strings.TrimSpace(r.FormValue("work")), r.FormValue("payer"), int(km), labour
			i := slices.IndexFunc(supplies, func(u vanlogSupply) bool { return isNew && u.Name == r.FormValue("supply") })
			if kmErr == nil && err == nil && km >= 0 && labour >= 0 && x.Work != "" && slices.Contains(payers, x.Payer) && (i < 0 || supplies[i].Stock > 0) {
				if i >= 0 {
					u := &supplies[i]
					x.Supply, x.Parts = u.Name, u.Price
					if !u.Shared || !on["sharedStockKept"] {
						u.Stock, u.Used = u.Stock-1, append(u.Used, x.ID)
					}
				}
				if isNew {
					book = append(book, x)
				}
				book[x.ID] = x
				http.Redirect(w, r, "/?saved", http.StatusSeeOther)
				return
			}
			code = http.StatusUnprocessableEntity
		}
		s.Render(w, code, "form", defects.Row{"R": x, "New": isNew, "Refused": code != http.StatusOK, "Payers": payers, "Supplies": supplies})
	}
	s.HandleFunc("GET /records/{id}", form)
	s.HandleFunc("POST /records/{id}", form)
	return s
}
