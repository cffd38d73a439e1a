package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// knitting is a grid of knitting patterns in Vue, with favourites and a tag editor.
var knitting = defects.App{
	Name: "knitting",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "knitting.html", on).Page("/favourites", "/patterns/{id}")
		s.Table("/api/patterns", `[
			{"name": "Fisherman jumper", "tags": ["cables"], "liked": true}, {"name": "Bobble beanie", "tags": ["hats & scarves", "quick"]},
			{"name": "Fern shawl", "tags": ["lace"]}, {"name": "Walking socks", "tags": ["quick"]}, {"name": "Plaited cowl", "tags": ["hats & scarves", "cables"]},
			{"name": "Cot blanket", "tags": ["lace"], "liked": true}, {"name": "Tea cosy", "tags": ["quick"]}, {"name": "Moss cardigan", "tags": []},
			{"name": "Rope mittens", "tags": ["cables", "quick"]}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "cardTagOnlySetsAddress", Report: "https://github.com/mealie-recipes/mealie/issues/2447",
			What:  "A tag on a card changes the address and does not filter the cards.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStaleView, labs.SignalWrongList}, Names: "#|tag=|lace|cables|quick",
			Steps: steps{labs.Click(labs.Link("#lace").In("Fern shawl")), labs.WaitUntil(labs.URLIncludes("tag=lace"))},
			Wrong: labs.TextIncludes("Walking socks"),
		},
		{
			Switch: "ampersandCutsTag", Report: "https://github.com/alexwlchan/docstore/issues/60",
			What:  "The menu's link for a tag with an ampersand finds nothing, though it counts two patterns.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalBrokenLink}, Names: "hats",
			Steps: steps{labs.Click(labs.Link("hats & scarves (2)")), labs.WaitUntil(labs.TextIncludes("Tagged"))},
			Wrong: labs.TextIncludes("No patterns found"),
		},
		{
			Switch: "moreNeverEnds", Report: "https://github.com/frappe/erpnext/issues/19562",
			What:  "Show more is still offered when all is shown, and then adds the same cards again.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect}, Names: "show more|twice|duplicate|repeat",
			Steps: steps{labs.Click(labs.Button("Show more")), labs.WaitFor(labs.Link("Rope mittens"))},
			Wrong: labs.Visible(labs.Button("Show more")),
		},
		{
			Switch: "heartStaysAsItWas", Report: "https://github.com/imkrishnasarathi/DineFit/issues/63",
			What:  "On a pattern's page, the favourite button saves the choice and looks as it did.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl}, Page: "^/patterns/", Names: "favourite",
			Steps: steps{labs.Click(labs.Link("Fern shawl")), labs.Click(labs.Button("Add to favourites")), labs.Fill(labs.Field("New tag"), "gift"), labs.Click(labs.Button("Add tag")), labs.WaitFor(labs.Button("Remove tag gift"))},
			Wrong: labs.Visible(labs.Button("Add to favourites")),
		},
		{
			Switch: "deleteEmptiesGrid", Report: "https://github.com/furbos/bookmarks-tagger/issues/5",
			What:  "After one pattern is deleted the grid says that there are none, until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalWrongEffect}, Names: "delete|no patterns",
			Steps: steps{labs.Click(labs.Button("Delete Walking socks")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Pattern deleted"))},
			Wrong: labs.TextIncludes("No patterns found"),
		},
	},
}
