package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// lostfound is a leisure centre's lost property in jQuery: cards, a search, and a drawer with the form.
var lostfound = defects.App{
	Name: "lostfound",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "lostfound.html", on).Page()
		s.Table("/api/things", `[
			{"name": "Reading glasses", "place": "Café", "marks": "Tortoiseshell"}, {"name": "Bike lock", "place": "Car park", "marks": null},
			{"name": "Wool scarf", "place": "Foyer", "marks": "Green stripes"}, {"name": "Door keys", "place": "Sauna", "marks": "Three on a ring"},
			{"name": "Swimming cap", "place": "Pool", "marks": null}, {"name": "Steel flask", "place": "Gym", "marks": "Dented lid"},
			{"name": "Umbrella", "place": "Foyer", "marks": null}, {"name": "Toy rabbit", "place": "Crèche", "marks": "One ear mended"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "emptySearchSpins", Report: "https://github.com/Calciumdibromid/CaBr2/issues/206",
			What:  "A search that finds nothing shows its spinner for ever.",
			Kinds: kinds{labs.SignalStuck}, Names: "search|loading|spinner",
			Steps: steps{labs.WaitFor(labs.Text("Umbrella")), labs.Fill(labs.Field("Search by name"), "piano"), labs.Click(labs.Button("Search")), labs.WaitUntil(labs.Gone(labs.Text("Umbrella")))},
			Wrong: labs.TextIncludes("Loading"),
		},
		{
			Switch: "moreRepeats", Report: "https://github.com/RestyaPlatform/board/issues/828",
			What:  "Load more adds the first cards again each time, and never the rest.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect}, Names: "load more",
			Steps: steps{labs.Click(labs.Button("Load more")), labs.WaitUntil(labs.Not(labs.HasCount(labs.CSS("article"), 6)))},
			Wrong: labs.HasCount(labs.Button("Edit Umbrella"), 2),
		},
		{
			Switch: "oldErrorStays", Report: "https://github.com/oaeproject/3akai-ux/issues/2831",
			What:  "The message of a refused form is still there when the drawer is opened again, even for another item.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalStuck}, Names: "say what was found|cancel|add an item",
			Steps: steps{
				labs.Click(labs.Button("Add an item")), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Say what was found")),
				labs.Click(labs.Button("Cancel")), labs.Click(labs.Button("Edit Toy rabbit")), labs.WaitFor(labs.Button("Save")),
			},
			Wrong: labs.TextIncludes("Say what was found"),
		},
		{
			Switch: "nullInForm", Report: "https://github.com/origo-map/origo/issues/614",
			What:  "The edit form shows \"null\" in a field that was left empty, and saves it so.",
			Kinds: kinds{labs.SignalBrokenText, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "null|marks",
			Steps: steps{labs.Click(labs.Button("Edit Umbrella")), labs.WaitFor(labs.Button("Save"))},
			Wrong: labs.HasValue(labs.Field("Distinguishing marks"), "null"),
		},
	},
}
