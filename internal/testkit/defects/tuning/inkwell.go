package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// inkwell is a stationery shop: plain forms, and jQuery that reloads a part of the page for colours and vouchers.
var inkwell = defects.App{Name: "inkwell", New: inkwellNew, Defects: []defects.Defect{
	{
		Switch: "countIgnoresGift", Report: "https://github.com/PrestaShop/PrestaShop/issues/24817",
		What:  "Applying or removing a voucher's gift leaves the number of items as it was until a reload.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "items|voucher|apply|gift",
		Steps: steps{labs.Click(labs.Link("Basket")), labs.Fill(labs.Field("Voucher code"), "BLOTTER"), labs.Click(labs.Button("Apply")), labs.WaitFor(labs.Button("Remove voucher"))},
		Wrong: labs.TextIncludes("Items: 3"),
	},
	{
		Switch: "colourResetsQuantity", Report: "https://github.com/PrestaShop/PrestaShop/issues/38782",
		What:  "Choosing a colour after the quantity puts the quantity back to one, and one is what reaches the basket.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "quantity|colour|add to basket",
		Steps: steps{
			labs.Click(labs.Link("Bottled ink")), labs.Fill(labs.Field("Quantity"), "3"), labs.Select(labs.Field("Colour"), "Green"), labs.WaitUntil(labs.TextIncludes("Green is in stock")),
			labs.Click(labs.Button("Add to basket")), labs.WaitFor(labs.Field("Voucher code")),
		},
		Wrong: labs.HasValue(labs.Field("Quantity of Bottled ink, Green"), "1"),
	},
	{
		Switch: "optionsBreakUpdate", Report: "https://github.com/opencart/opencart/issues/2980",
		What:  "Updating the quantity of a product that has options ends on a page with nothing but [], and changes nothing.",
		Kinds: kinds{labs.SignalStuck, labs.SignalBrokenText, labs.SignalNotSaved, labs.SignalSilentFailure}, Names: `update|quantity|\[\]|/basket`,
		Steps: steps{
			labs.Click(labs.Link("Basket")), labs.Fill(labs.Field("Quantity of Fountain pen, Blue"), "2"), labs.Click(labs.Button("Update Fountain pen, Blue")),
			labs.WaitUntil(labs.TextMatches(`\[\]|Quantity updated`)),
		},
		Wrong: labs.TextIncludes("[]"),
	},
	{
		Switch: "updatesFirstList", Report: "https://github.com/uWebshop/-INACTIVE-uWebshop-Core/issues/18",
		What:  "Changing an amount in the second wish list changes that product in the first.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: "amount|wish|office|studio",
		Steps: steps{
			labs.Click(labs.Link("Wish lists")), labs.Fill(labs.Field("Amount of Notebook for Studio"), "7"), labs.Click(labs.Button("Save Notebook for Studio")),
			labs.WaitUntil(labs.TextIncludes("Amount saved")),
		},
		Wrong: labs.HasValue(labs.Field("Amount of Notebook for Office"), "7"),
	},
}}

type inkwellProduct struct {
	Name    string
	Pence   int
	Colours []string
}

type inkwellLine struct {
	inkwellProduct
	Colour   string
	Quantity int
}

func (l inkwellLine) Label() string { return strings.TrimSuffix(l.Name+", "+l.Colour, ", ") }

func (l inkwellLine) Sum() int { return l.Pence * l.Quantity }

func inkwellNew(on defects.Switches) http.Handler {
	s, colours, gift, notice := defects.NewSite(files, "inkwell.html", on), []string{"Black", "Blue", "Green"}, false, ""
	products := []inkwellProduct{{"Fountain pen", 2400, colours}, {"Bottled ink", 650, colours}, {"Notebook", 900, nil}, {"Envelopes", 375, nil}}
	basket := []inkwellLine{{products[0], "Blue", 1}, {products[2], "", 2}}
	wishes := map[string]map[string]int{"Office": {"Notebook": 4, "Envelopes": 2}, "Studio": {"Notebook": 1, "Envelopes": 5}}
	show := func(w http.ResponseWriter, view string, data defects.Row) {
		data["Notice"], data["Money"], notice = notice, func(p int) string { return fmt.Sprintf("£%d.%02d", p/100, p%100) }, ""
		w.Header().Set("Cache-Control", "no-store")
		s.Render(w, http.StatusOK, view, data)
	}
	finish := func(w http.ResponseWriter, r *http.Request, path, text string) {
		notice = text
		http.Redirect(w, r, path, http.StatusSeeOther)
	}
	quantity := func(r *http.Request) int {
		n, _ := strconv.ParseFloat(r.FormValue("quantity"), 64)
		return int(min(max(n, 1), 9999))
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, "shop", defects.Row{"Products": products}) })
	for i, p := range products {
		s.HandleFunc("/product/"+strconv.Itoa(i), func(w http.ResponseWriter, r *http.Request) {
			line, list := inkwellLine{p, r.FormValue("colour"), quantity(r)}, r.FormValue("list")
			if p.Colours != nil && !slices.Contains(p.Colours, line.Colour) {
				line.Colour = p.Colours[0]
			}
			switch at := slices.IndexFunc(basket, func(l inkwellLine) bool { return l.Label() == line.Label() }); {
			case r.Method == http.MethodGet:
				show(w, "product", defects.Row{"L": line})
			case wishes[list] != nil:
				wishes[list][line.Label()] += line.Quantity
				finish(w, r, "/wishes", "Added to the wish list.")
			case at >= 0:
				basket[at].Quantity += line.Quantity
				finish(w, r, "/basket", "Added to your basket.")
			default:
				basket = append(basket, line)
				finish(w, r, "/basket", "Added to your basket.")
			}
		})
	}
	s.HandleFunc("/basket", func(w http.ResponseWriter, r *http.Request) {
		code := strings.TrimSpace(r.PostFormValue("code"))
		refused := r.PostForm.Has("code") && !strings.EqualFold(code, "BLOTTER")
		if r.Method == http.MethodPost && !refused {
			gift = code != ""
		}
		items, total := 0, 0
		for _, l := range basket {
			items, total = items+l.Quantity, total+l.Sum()
		}
		if gift {
			items++
		}
		show(w, "basket", defects.Row{"Lines": basket, "Gift": gift, "Items": items, "Total": total, "Code": code, "Refused": refused})
	})
	s.HandleFunc("POST /basket/line", func(w http.ResponseWriter, r *http.Request) {
		switch at := slices.IndexFunc(basket, func(l inkwellLine) bool { return l.Label() == r.FormValue("line") }); {
		case at < 0:
			finish(w, r, "/basket", "That is no longer in your basket.")
		case r.FormValue("remove") != "":
			basket = slices.Delete(basket, at, at+1)
			finish(w, r, "/basket", "Removed from your basket.")
		case basket[at].Colour != "" && on["optionsBreakUpdate"]:
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprint(w, "[]")
		default:
			basket[at].Quantity = quantity(r)
			finish(w, r, "/basket", "Quantity updated.")
		}
	})
	s.HandleFunc("/wishes", func(w http.ResponseWriter, r *http.Request) {
		switch list, name := wishes[r.FormValue("list")], r.FormValue("line"); {
		case r.Method == http.MethodGet || list[name] == 0:
			show(w, "wishes", defects.Row{"Lists": wishes})
		case r.FormValue("remove") != "":
			delete(list, name)
			finish(w, r, "/wishes", "Removed from the wish list.")
		default:
			if on["updatesFirstList"] {
				list = wishes["Office"]
			}
			list[name] = quantity(r)
			finish(w, r, "/wishes", "Amount saved.")
		}
	})
	return s
}
