package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

var teaAddress = steps{
	labs.Visit("/checkout/address"), labs.Fill(labs.Field("Full name"), "Ada"), labs.Fill(labs.Field("Delivery address"), "2 Quay Lane"),
	labs.Fill(labs.Field("Billing address, if different"), "9 Bank Street"), labs.Click(labs.Button("Continue to shipping")),
}

var teaReview = slices.Concat(teaAddress, steps{labs.Click(labs.Button("Continue to review")), labs.WaitFor(labs.Button("Place order"))})

// teashop is a server-rendered shop with a checkout in three steps.
var teashop = defects.App{Name: "teashop", New: newTeashop, Defects: []defects.Defect{
	{
		Switch: "alwaysOne", Report: "https://github.com/abantecart/abantecart-src/issues/263",
		What:  "One packet is put in the cart, whatever quantity is entered.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput, labs.SignalWrongList}, Names: "quantity|add to cart",
		Steps: steps{labs.Fill(labs.Field("Quantity").In("Sencha"), "3"), labs.Click(labs.Button("Add to cart").In("Sencha"))},
		Wrong: labs.TextIncludes("Cart (3)"),
	},
	{
		Switch: "backIsBlank", Report: "https://github.com/scandipwa/scandipwa/issues/3742",
		What:  "The checkout's first step is empty when it is stepped back to.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalStaleView}, Page: "^/checkout", Names: "name|address|back",
		Steps: slices.Concat(teaAddress, steps{labs.Click(labs.Link("Back")), labs.WaitFor(labs.Field("Full name"))}),
		Wrong: labs.HasValue(labs.Field("Full name"), ""),
	},
	{
		Switch: "billingNotShown", Report: "https://github.com/bcgov/entity/issues/4183",
		What:  "The review leaves out a billing address that differs, and says that it is the same.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Page: "^/checkout", Names: "billing",
		Steps: teaReview,
		Wrong: labs.Not(labs.TextIncludes("9 Bank Street")),
	},
	{
		Switch: "cartKept", Report: "https://github.com/Sylius/Sylius/issues/5721",
		What:  "The cart is still full after the order is placed.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalNotSaved, labs.SignalWrongList}, Names: `place order|cart \(|your cart`,
		Steps: slices.Concat(teaReview, steps{labs.Click(labs.Button("Place order")), labs.WaitUntil(labs.TextIncludes("Order 1001"))}),
		Wrong: labs.TextIncludes("Cart (2)"),
	},
}}

type teaPrice int

func (p teaPrice) String() string { return fmt.Sprintf("$%d.%02d", p/100, p%100) }

type teaLine struct {
	Name  string
	Price teaPrice
	Qty   int
}

func (l teaLine) Sum() teaPrice { return l.Price * teaPrice(l.Qty) }

type teaOrder struct {
	Number                  int
	Lines                   []teaLine
	Name, Delivery, Billing string
	Express                 bool
}

func (o teaOrder) Count() (n int) {
	for _, l := range o.Lines {
		n += l.Qty
	}
	return n
}

func (o teaOrder) Subtotal() (sum teaPrice) {
	for _, l := range o.Lines {
		sum += l.Sum()
	}
	return sum
}

func (o teaOrder) Total() teaPrice {
	if o.Express {
		return o.Subtotal() + 600
	}
	return o.Subtotal()
}

func newTeashop(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "teashop.html", on)
	teas := []teaLine{{Name: "Assam", Price: 650}, {Name: "Sencha", Price: 900}, {Name: "Rooibos", Price: 525}}
	cart := teaOrder{Lines: slices.Clone(teas)}
	cart.Lines[0].Qty = 2
	var orders []teaOrder
	// route serves a page, or the first step of the checkout that it still lacks.
	route := func(path, view string, needsCart, needsAddress bool, post func(*http.Request) string) {
		s.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			switch {
			case needsCart && cart.Count() == 0:
				http.Redirect(w, r, "/cart", http.StatusSeeOther)
			case needsAddress && cart.Name == "":
				http.Redirect(w, r, "/checkout/address", http.StatusSeeOther)
			case r.Method == http.MethodPost && post != nil:
				http.Redirect(w, r, post(r), http.StatusSeeOther)
			default:
				s.Render(w, http.StatusOK, view, defects.Row{"Cart": cart, "Orders": orders})
			}
		})
	}
	line := func(r *http.Request) *teaLine {
		i, _ := strconv.Atoi(r.FormValue("tea"))
		return &cart.Lines[min(max(i, 0), len(teas)-1)]
	}
	route("/{$}", "shop", false, false, func(r *http.Request) string {
		qty, _ := strconv.Atoi(r.FormValue("qty"))
		if on["alwaysOne"] {
			qty = 1
		}
		line(r).Qty += max(qty, 1)
		return "/cart"
	})
	route("/cart", "cart", false, false, func(r *http.Request) string {
		line(r).Qty = 0
		return "/cart"
	})
	route("/checkout/address", "address", true, false, func(r *http.Request) string {
		cart.Name, cart.Delivery, cart.Billing = r.FormValue("name"), r.FormValue("delivery"), r.FormValue("billing")
		return "/checkout/shipping"
	})
	route("/checkout/shipping", "shipping", true, true, func(r *http.Request) string {
		cart.Express = r.FormValue("speed") == "express"
		return "/checkout/review"
	})
	route("/checkout/review", "review", true, true, func(*http.Request) string {
		cart.Number = 1001 + len(orders)
		orders = slices.Insert(orders, 0, cart)
		next := teaOrder{Lines: slices.Clone(teas)}
		if on["cartKept"] {
			copy(next.Lines, cart.Lines)
		}
		cart = next
		return "/orders"
	})
	route("/orders", "orders", false, false, nil)
	return s
}
