package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// grants is a table of applications in React, with a search and bulk actions.
var grants = defects.App{
	Name: "grants",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "grants.html", on).Page()
		s.Table("/api/v1/applications", `[
			{"project": "School garden (phase 2)", "amount": 1800, "visit": "2027-04-12", "status": "Pending"},
			{"project": "Repair café", "amount": 650, "visit": "2027-04-20", "status": "Approved"},
			{"project": "Youth choir", "amount": 900, "visit": "2027-05-03", "status": "Pending"},
			{"project": "Roof garden", "amount": 4200, "visit": "2027-05-17", "status": "Pending"},
			{"project": "Tool library (north)", "amount": 1250, "visit": "2027-06-01", "status": "Declined"},
			{"project": "Night shelter kitchen", "amount": 3100, "visit": "2027-06-09", "status": "Pending"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "bulkMissesOne", Report: "https://github.com/linnovate/root/issues/1172",
			What:  "After Select all, a bulk action leaves out the last of the selected rows.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "select all|approve|decline|delete",
			Steps: steps{labs.WaitFor(labs.Text("Youth choir")), labs.Check(labs.Field("Select all")), labs.Click(labs.Button("Approve")), labs.WaitUntil(labs.TextIncludes("approved."))},
			Wrong: labs.TextIncludes("Pending"),
		},
		{
			Switch: "selectionStays", Report: "https://github.com/OpenSlides/openslides-client/issues/1973",
			What:  "After the selected rows are deleted, the bar still counts them as selected.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: `\d+ selected`,
			Steps: steps{labs.Check(labs.Field("Select Youth choir")), labs.Click(labs.Button("Delete")), labs.WaitUntil(labs.TextIncludes("deleted."))},
			Wrong: labs.TextIncludes("1 selected"),
		},
		{
			Switch: "bracketCrash", Report: "https://github.com/jhu-bids/TermHub/issues/373",
			What:  "An opening bracket in the search leaves a blank page.",
			Kinds: kinds{labs.SignalPageError, labs.SignalStuck}, Names: "regular expression|search",
			Steps: steps{labs.Click(labs.Field("Search projects")), labs.Type("(")},
			Wrong: labs.Gone(labs.Text("Tool library (north)")),
		},
		{
			Switch: "invalidDate", Report: "https://github.com/WebVella/WebVella-ERP/issues/30",
			What:  "A row whose optional date is left empty shows \"Invalid Date\".",
			Kinds: kinds{labs.SignalBrokenText}, Names: "invalid date",
			Steps: steps{
				labs.Click(labs.Button("New application")), labs.Fill(labs.Field("Project"), "Skate ramp"), labs.Fill(labs.Field("Amount (£)"), "700"),
				labs.Click(labs.Button("Save")), labs.WaitFor(labs.Text("Skate ramp")),
			},
			Wrong: labs.TextIncludes("Invalid Date"),
		},
	},
}
