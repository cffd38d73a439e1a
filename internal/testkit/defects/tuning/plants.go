package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// plants is a catalogue of house plants in Vue, with pages of cards and a side panel.
var plants = defects.App{
	Name: "plants",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "plants.html", on).Page()
		s.Table("/api/plants", `[
			{"name": "Monstera", "light": "Bright", "days": 7, "care": "Wipe the leaves monthly."},
			{"name": "Snake plant", "light": "Shade", "days": 21, "care": "Let the soil dry out."},
			{"name": "Aloe", "light": "Full sun", "days": 14, "care": "Keep away from frost."},
			{"name": "Boston fern", "light": "Shade", "days": 3, "care": "Mist often."},
			{"name": "Rubber fig", "light": "Bright", "days": 10, "care": "Turn the pot now and then."},
			{"name": "Jade tree", "light": "Full sun", "days": 18, "care": "Prune in spring."},
			{"name": "Peace lily", "light": "Shade", "days": 5, "care": "Droops when thirsty."}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "panelStays", Report: "https://github.com/fabric8-ui/fabric8-planner/issues/876",
			What:  "While the side panel is open, choosing another card marks it, and the panel keeps the first plant.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalWrongEffect}, Names: "details",
			Steps: steps{labs.Click(labs.Button("Details").In("Monstera")), labs.WaitFor(labs.Button("Edit")), labs.Click(labs.Button("Details").In("Aloe"))},
			Wrong: labs.TextIncludes("Wipe the leaves"),
		},
		{
			Switch: "enterCancels", Report: "https://github.com/vereinfacht/vereinfacht/issues/60",
			What:  "Enter in a field of the form cancels it, and what was typed is lost.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: `\benter\b|\bname\b|water every`,
			Steps: steps{
				labs.Click(labs.Button("Add plant")), labs.Fill(labs.Field("Name"), "Ivy"), labs.Press("Enter"),
				labs.WaitUntil(labs.Gone(labs.Button("Save plant"))), labs.Visit("/"), labs.WaitFor(labs.Text("Monstera")),
			},
			Wrong: labs.Not(labs.TextIncludes("Ivy")),
		},
		{
			Switch: "clearKeepsRows", Report: "https://github.com/stakwork/sphinx-nav-fiber/issues/2370",
			What:  "Clear resets the filter's field, and the cards stay filtered.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalDeadControl}, Names: "clear",
			Steps: steps{labs.Select(labs.Field("Filter by light"), "Shade"), labs.Click(labs.Button("Show results")), labs.WaitFor(labs.Text("Peace lily")), labs.Click(labs.Button("Clear"))},
			Wrong: labs.Not(labs.TextIncludes("Monstera")),
		},
		{
			Switch: "panelOutlives", Report: "https://github.com/materials-commons/materialscommons.org/issues/1215",
			What:  "The side panel still shows a plant, and offers to edit it, after the plant is removed.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalSilentFailure}, Names: "remove|404",
			Steps: steps{labs.Click(labs.Button("Details").In("Aloe")), labs.Click(labs.Button("Remove").In("Aloe")), labs.WaitFor(labs.Text("Boston fern"))},
			Wrong: labs.TextIncludes("Keep away from frost"),
		},
	},
}
