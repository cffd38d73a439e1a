package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// hireshop is a hire shop's counter in Vue: a list of tools that are edited in place, and a quote beside it.
var hireshop = defects.App{
	Name: "hireshop",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "hireshop.html", on).Page()
		s.Table("/api/tools", `[
			{"name": "Hammer drill", "rate": 14}, {"name": "Floor sander", "rate": 32}, {"name": "Pillar drill", "rate": 21}, {"name": "Tile cutter", "rate": 18},
			{"name": "Belt sander", "rate": 11}, {"name": "Hedge trimmer", "rate": 16}, {"name": "Wallpaper steamer", "rate": 9}]`)
		s.Table("/api/quote", `[{"tool": 4, "days": 2}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "emptyDaysNaN", Report: "https://github.com/learning-unlimited/ESP-Website/issues/4743",
			What:  "Emptying a number of days turns the quote's total into £NaN.",
			Kinds: kinds{labs.SignalBrokenText}, Names: "NaN",
			Steps: steps{labs.Fill(labs.Field("Days for Tile cutter"), "")},
			Wrong: labs.TextIncludes("NaN"),
		},
		{
			Switch: "cancelNeedsChange", Report: "https://github.com/CenterForOpenScience/osf.io/issues/1252",
			What:  "Cancel does not close the editor unless something was changed in it.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Names: "cancel",
			Steps: steps{labs.Click(labs.Button("Edit Floor sander")), labs.Click(labs.Button("Cancel"))},
			Wrong: labs.Visible(labs.Button("Cancel")),
		},
		{
			Switch: "addsFirstAgain", Report: "https://github.com/ynput/ayon-frontend/issues/1581",
			What:  "After one tool is added to the quote, adding any other adds the first again, until a reload.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "add to quote",
			Steps: steps{
				labs.Click(labs.Button("Add to quote: Hammer drill")), labs.WaitUntil(labs.TextIncludes("Total: £50.00")),
				labs.Click(labs.Button("Add to quote: Belt sander")), labs.WaitUntil(labs.Not(labs.TextIncludes("Total: £50.00"))),
			},
			Wrong: labs.Gone(labs.Field("Days for Belt sander")),
		},
		{
			Switch: "saveDropsSearch", Report: "https://github.com/DumbWareio/DumbAssets/issues/133",
			What:  "After an edit is saved the list shows every tool, though the search still has its text.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "search|save",
			Steps: steps{
				labs.Fill(labs.Field("Search tools"), "drill"), labs.Click(labs.Button("Edit Pillar drill")), labs.Fill(labs.Field("Daily rate (£)"), "23"),
				labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Saved Pillar drill")),
			},
			Wrong: labs.TextIncludes("Hedge trimmer"),
		},
	},
}
