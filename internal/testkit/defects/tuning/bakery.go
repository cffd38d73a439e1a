package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// bakery is a shop in Alpine, with a basket, favourites and delivery details.
var bakery = defects.App{
	Name: "bakery",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "bakery.html", on).Page("/basket", "/favourites", "/delivery")
		s.Table("/shop/basket", `[{"sku": "rye", "qty": 1}, {"sku": "bun", "qty": 4}]`)
		s.Table("/shop/favourites", `[]`)
		s.Table("/shop/wishlist", `[]`)
		details := defects.Row{"street": "4 Mill Row", "instructions": "Ring twice"}
		s.HandleFunc("/shop/delivery", func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				details = defects.Row{"street": r.FormValue("street"), "instructions": r.FormValue("instructions")}
			}
			defects.JSON(w, http.StatusOK, details)
		})
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "staleTotal", Report: "https://github.com/innocommerce/innoshop/issues/161",
			What:  "Removing a line leaves the basket's total as it was.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Page: "^/basket",
			Steps: steps{labs.Visit("/basket"), labs.Click(labs.Button("Remove Dark rye"))},
			Wrong: labs.TextIncludes("£11.40"),
		},
		{
			Switch: "undefinedLink", Report: "https://github.com/dailydotdev/daily/issues/748",
			What:  "A product's link to its range has \"undefined\" in its address, and shows no products.",
			Kinds: kinds{labs.SignalBrokenText, labs.SignalBrokenLink, labs.SignalWrongList}, Names: "undefined|more cakes|more bread",
			Steps: steps{labs.Click(labs.Link("More bread").In("Dark rye"))},
			Wrong: labs.URLIncludes("undefined"),
		},
		{
			Switch: "addedNowhere", Report: "https://github.com/TandoorRecipes/recipes/issues/1765",
			What:  "The page says that a favourite was added, and the list of favourites stays empty.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalSilentFailure}, Names: "favourite",
			Steps: steps{labs.Click(labs.Button("Add to favourites").In("Dark rye")), labs.Visit("/favourites")},
			Wrong: labs.TextIncludes("No favourites yet"),
		},
		{
			Switch: "titleOverflows", Report: "https://github.com/influxdata/ui/issues/3860",
			What:  "A long name runs out of its card, and over the name in the next.",
			Kinds: kinds{labs.SignalCutOff, labs.SignalBrokenText}, Names: "wholemeal|cardamom",
			Wrong: labs.HasCount(labs.CSS("h2.nowrap"), 4),
		},
		{
			Switch: "cutAtAmpersand", Report: "https://github.com/Jackysi/advancedtomato/issues/371",
			What:  "Delivery instructions are cut off at an ampersand.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "instructions",
			Steps: steps{labs.Visit("/delivery"), labs.Fill(labs.Field("Instructions"), "Knock&wait"), labs.Click(labs.Button("Save details")), labs.Visit("/delivery")},
			Wrong: labs.HasValue(labs.Field("Instructions"), "Knock"),
		},
		{
			Switch: "deadCancel", Report: "https://github.com/formio/formio.js/issues/1632",
			What:  "The button that should dismiss a dialog does nothing.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Page: "^/basket", Names: "keep it|empty",
			Steps: steps{labs.Visit("/basket"), labs.Click(labs.Button("Empty basket")), labs.Click(labs.Button("Keep it"))},
			Wrong: labs.TextIncludes("Take everything out?"),
		},
	},
}
