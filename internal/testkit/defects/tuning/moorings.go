package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// moorings is a harbour's register in jQuery: rows of plain divs, icon buttons, and a drawer with no form element.
var moorings = defects.App{
	Name: "moorings",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "moorings.html", on).Page()
		s.Table("/api/boats", `[
			{"name": "Curlew", "length": 7.5, "paid": "2027-03-31", "waiting": false}, {"name": "Slow Tide", "length": 11, "paid": "2026-12-15", "waiting": false},
			{"name": "Halcyon", "length": 9.2, "paid": "2027-06-30", "waiting": false}, {"name": "Sandpiper", "length": 6, "paid": "2027-01-20", "waiting": false},
			{"name": "North Wind", "length": 12.4, "paid": "2026-11-08", "waiting": false}, {"name": "Periwinkle", "length": 5.5, "paid": "", "waiting": true},
			{"name": "Second Reef", "length": 8.8, "paid": "", "waiting": true}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "dayBefore", Report: "https://github.com/kthornbloom/Monthly/issues/99",
			What:  "A date that is picked is turned from local midnight into UTC, and so saved as the day before.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "paid until",
			Steps: steps{labs.Click(labs.Button("Edit").In("Curlew")), labs.Fill(labs.Field("Paid until"), "2027-05-14"), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("May 2027"))},
			Wrong: labs.TextIncludes("13 May 2027"),
		},
		{
			Switch: "cancelDeletes", Report: "https://github.com/Simon-Initiative/oli-torus/issues/842",
			What:  "Cancel on the question whether to delete a boat deletes it.",
			Kinds: kinds{labs.SignalWrongEffect}, Names: "cancel|delete",
			Steps: steps{labs.Click(labs.Button("Delete").In("Halcyon")), labs.Click(labs.Button("Cancel")), labs.Visit("/"), labs.WaitFor(labs.Text("Curlew"))},
			Wrong: labs.Not(labs.TextIncludes("Halcyon")),
		},
		{
			Switch: "addHasOldValues", Report: "https://github.com/VAYUZ-Beaver/Beaver_issue_tracker/issues/203",
			What:  "After a boat was opened for editing, the drawer for a new boat opens with its values.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Names: "add boat|new boat|boat name|length",
			Steps: steps{labs.Click(labs.Button("Edit").In("Curlew")), labs.Click(labs.Button("Close")), labs.Click(labs.Button("Add boat")), labs.WaitFor(labs.Field("Boat name"))},
			Wrong: labs.HasValue(labs.Field("Boat name"), "Curlew"),
		},
		{
			Switch: "tabCountStale", Report: "https://github.com/systopia/de.systopia.donrec/issues/14",
			What:  "A deletion redraws the rows of a tab, and leaves the count in its header as it was.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "moored|waiting list|count",
			Steps: steps{labs.Click(labs.Button("Delete").In("Sandpiper")), labs.Click(labs.Button("Yes, delete")), labs.WaitUntil(labs.TextIncludes("Boat deleted"))},
			Wrong: labs.TextMatches(`Moored\s*5`),
		},
	},
}
