package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// parcels is a post room's table of parcels, in Vue.
var parcels = defects.App{
	Name: "parcels",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "parcels.html", on).Page()
		s.Table("/api/parcels", `[
			{"recipient": "Nadia", "size": "Small", "due": "2027-03-12"}, {"recipient": "Owen", "size": "Large", "due": null},
			{"recipient": "Harriet", "size": "Small", "due": "2027-02-26"}, {"recipient": "Tomas", "size": "Medium", "due": "2027-04-02"},
			{"recipient": "Imogen", "size": "Large", "due": "2027-03-05"}, {"recipient": "Callum", "size": "Small", "due": null},
			{"recipient": "Priya", "size": "Medium", "due": "2027-03-19"}, {"recipient": "Wesley", "size": "Small", "due": "2027-02-15"},
			{"recipient": "Greta", "size": "Medium", "due": "2027-03-30"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "emptyBreaksSort", Report: "https://github.com/bihealth/sodar-server/issues/2544",
			What:  "Sorting by a column of dates, some of them empty, throws an exception and sorts nothing.",
			Kinds: kinds{labs.SignalPageError, labs.SignalWrongList, labs.SignalDeadControl}, Names: "collect by|localeCompare",
			Steps: steps{labs.WaitFor(labs.Text("Nadia")), labs.Click(labs.Button("Collect by"))},
			Wrong: labs.Not(labs.TextIncludes("Wesley")),
		},
		{
			Switch: "totalIgnoresFilter", Report: "https://github.com/ICIJ/datashare/issues/735",
			What:  "Under a search or a filter, the total and the pages are still those of all parcels, and the later pages are empty.",
			Kinds: kinds{labs.SignalWrongList}, Names: `search|size|\d+ parcels|page \d|next`,
			Steps: steps{labs.WaitFor(labs.Text("Nadia")), labs.Fill(labs.Field("Search recipients"), "Owen"), labs.WaitUntil(labs.Gone(labs.Text("Nadia")))},
			Wrong: labs.TextIncludes("9 parcels"),
		},
		{
			Switch: "strandedOnEmptyPage", Report: "https://github.com/keystonejs/keystone/issues/6306",
			What:  "Deleting all that is on the last page leaves an empty table with no pager, though other pages have rows.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalStuck}, Names: "delete|no parcels",
			Steps: steps{
				labs.Click(labs.Button("Next")), labs.Click(labs.Button("Next")), labs.Click(labs.Button("Delete Greta")), labs.WaitUntil(labs.TextIncludes("Deleted 1 parcel")),
			},
			Wrong: labs.TextIncludes("No parcels to show"),
		},
		{
			Switch: "selectsHiddenRows", Report: "https://github.com/backdrop/backdrop-issues/issues/5409",
			What:  "Select all also selects rows that the filter hides, so a bulk deletion takes them too.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "select all|selected",
			Steps: steps{
				labs.WaitFor(labs.Text("Nadia")), labs.Select(labs.Field("Show size"), "Large"), labs.Check(labs.Field("Select all")),
				labs.Click(labs.Button("Delete selected")), labs.WaitUntil(labs.TextIncludes("Deleted")), labs.Select(labs.Field("Show size"), "All"),
			},
			Wrong: labs.Not(labs.TextIncludes("Nadia")),
		},
	},
}
