package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// spicerack is a shop: React, with a shelf, a basket, a checkout and past orders.
var spicerack = defects.App{Name: "spicerack", New: spicerackNew, Defects: []defects.Defect{
	{
		Switch: "sharedQuantity", Report: "https://github.com/sivadass/react-shopping-cart/issues/24",
		What:  "A product goes into the basket with the quantity that was last chosen for any product.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "quantity|add|basket|jar",
		Steps: steps{labs.Select(labs.Field("Quantity of Sumac"), "4"), labs.Click(labs.Button("Add Star anise")), labs.WaitUntil(labs.TextIncludes("Added"))},
		Wrong: labs.TextIncludes("Added 4 × Star anise"),
	},
	{
		Switch: "countsLines", Report: "https://github.com/lightspeedretail/webstore/issues/664",
		What:  "After a quantity is changed in the basket, the number of jars in the header is the number of lines.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalWrongEffect}, Names: "basket|jar|more|fewer",
		Steps: steps{labs.Visit("/basket"), labs.Click(labs.Button("More Cumin seed")), labs.WaitUntil(labs.TextIncludes("Quantity changed"))},
		Wrong: labs.TextIncludes("Basket (3 jars)"),
	},
	{
		Switch: "quantityInherited", Report: "https://github.com/ita-social-projects/horondi_client_fe/issues/936",
		What:  "When a line is removed from the basket, the line below takes its quantity.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalWrongList}, Names: "remove|quantity|total|paprika|cardamom",
		Steps: steps{labs.Visit("/basket"), labs.Click(labs.Button("Remove Cumin seed")), labs.WaitUntil(labs.TextIncludes("Removed"))},
		Wrong: labs.TextIncludes("£10.20"),
	},
	{
		Switch: "placingForever", Report: "https://github.com/medic/cht-core/issues/2993",
		What:  "After the checkout refuses a field, its button stays disabled and says that the order is being placed.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "plac|order|checkout",
		Steps: steps{labs.Visit("/checkout"), labs.Click(labs.Button("Place order")), labs.WaitUntil(labs.TextIncludes("Enter the town"))},
		Wrong: labs.TextIncludes("Placing order"),
	},
}}

func spicerackNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "spicerack.html", on).Page("/basket", "/checkout", "/orders")
	s.Table("/api/products", `[
		{"name":"Cumin seed","pence":280,"note":"Earthy, whole"},{"name":"Smoked paprika","pence":340,"note":"Sweet, dried over oak"},
		{"name":"Green cardamom","pence":520,"note":"Whole pods"},{"name":"Sumac","pence":310,"note":"Sharp and coarse"},
		{"name":"Star anise","pence":390,"note":"Unbroken stars"},{"name":"Nigella","pence":250,"note":"For flatbreads"}]`)
	basket := s.Table("/api/basket", `[
		{"name":"Cumin seed","pence":280,"jars":3},{"name":"Smoked paprika","pence":340,"jars":1},{"name":"Green cardamom","pence":520,"jars":2}]`)
	orders := s.Table("/api/orders", `[{"street":"4 Mill Lane","town":"Ludlow","lines":[{"name":"Nigella","pence":250,"jars":2}]}]`)
	orders.Check = func(row defects.Row) (int, string) {
		if len(basket.Rows) == 0 {
			return http.StatusConflict, "The basket is empty."
		}
		row["lines"], basket.Rows = basket.Rows, []defects.Row{}
		return 0, ""
	}
	return s
}
