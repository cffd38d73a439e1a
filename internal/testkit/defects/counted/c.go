package counted

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// appC is a cookbook in Mithril.
var appC = defects.App{
	Name: "c",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "c.html", on).Page()
		s.Table("/v2/recipes", `[
			{"name": "Leek soup", "serves": 4, "main": "Leeks", "method": "Sweat, simmer and blend."},
			{"name": "Toast", "serves": 2, "main": "", "method": "Use what is in the house."},
			{"name": "Dal", "serves": 6, "main": "Lentils", "method": "Boil, then temper."},
			{"name": "Frittata", "serves": 3, "main": "Eggs", "method": "Fry, then grill."},
			{"name": "Risotto", "serves": 4, "main": "Rice", "method": "Stir for twenty minutes."},
			{"name": "Crumble", "serves": 8, "main": "Apples", "method": "Bake until brown."}]`)
		s.Table("/v2/shopping", `[{"food": "Onions", "count": 3, "unit": "kg"}, {"food": "Milk", "count": 2, "unit": "l"}]`).Check = func(row defects.Row) (int, string) {
			if on["unitNeeded"] && row["unit"] == "" {
				return http.StatusInternalServerError, "unit: no such record"
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "endlessSpinner", Report: "https://github.com/TandoorRecipes/recipes/issues/2330",
			What:  "For a recipe with an empty ingredient, the shopping panel loads for ever.",
			Kinds: kinds{labs.SignalStuck, labs.SignalPageError}, Names: "shop for this|loading|touppercase",
			Steps: steps{labs.Click(labs.Link("Toast")), labs.Click(labs.Button("Shop for this"))},
			Wrong: labs.TextIncludes("Loading"),
		},
		{
			Switch: "servesReset", Report: "https://github.com/SolidInvoice/SolidInvoice/issues/1248",
			What:  "The edit form resets a quantity to 1.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "serves",
			Steps: steps{labs.Click(labs.Link("Dal")), labs.Click(labs.Link("Edit recipe"))},
			Wrong: labs.HasValue(labs.Field("Serves"), "1"),
		},
		{
			Switch: "removeAdds", Report: "https://github.com/givanz/Vvveb/issues/106",
			What:  "Remove says that it removed a line, and raises its quantity by one.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList}, Names: "remove",
			Steps: steps{labs.Click(labs.Link("Shopping")), labs.Click(labs.Button("Remove").In("Onions"))},
			Wrong: labs.TextIncludes("4 kg"),
		},
		{
			Switch: "unitNeeded", Report: "https://github.com/TandoorRecipes/recipes/issues/1858",
			What:  "A line without the optional unit cannot be saved: the server fails.",
			Kinds: kinds{labs.SignalServerError}, Names: "/v2/shopping",
			Steps: steps{labs.Click(labs.Link("Shopping")), labs.Fill(labs.Field("Food"), "Shallots"), labs.Click(labs.Button("Add"))},
			Wrong: labs.TextIncludes("went wrong"),
		},
		{
			Switch: "emptyLastPage", Report: "https://github.com/lightdash/lightdash/issues/11496",
			What:  "The list offers a last page that is empty.",
			Kinds: kinds{labs.SignalWrongList}, Names: `page|"3"|recipes`,
			Steps: steps{labs.WaitFor(labs.Link("Dal"))},
			Wrong: labs.Visible(labs.Link("Page 3")),
		},
	},
}
