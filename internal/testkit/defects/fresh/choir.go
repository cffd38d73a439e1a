package fresh

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// choir is a choir's list of singers, in Mithril.
var choir = defects.App{
	Name: "choir",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "choir.html", on).Page()
		s.Table("/api/singers", `[
			{"name": "Abigail", "part": "Soprano", "remark": "Keeps the scores"}, {"name": "Bernard", "part": "Bass", "remark": "Away in August"},
			{"name": "Clara", "part": "Alto", "remark": "Has a hall key"}, {"name": "Dominic", "part": "Tenor", "remark": ""},
			{"name": "Esther", "part": "Alto", "remark": "Can give lifts"}, {"name": "Felix", "part": "Bass", "remark": "Plays the organ"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "allTakesHidden", Report: "https://github.com/backdrop/backdrop-issues/issues/5409",
			What:  "In a filtered list, Select all also selects the rows that the filter hides, so that they are removed too.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "select all|selected",
			Steps: steps{labs.Select(labs.Field("Show"), "Alto"), labs.Check(labs.Role("checkbox", "Select all")), labs.WaitUntil(labs.TextMatches(`\d selected`))},
			Wrong: labs.TextIncludes("5 selected"),
		},
		{
			Switch: "lastPageEmpty", Report: "https://github.com/mathesar-foundation/mathesar/issues/4610",
			What:  "Removing the last page's rows leaves a list that says it has nobody, and has no pager.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalStuck, labs.SignalWrongEffect}, Names: "remove|no singers|page",
			Steps: steps{
				labs.Click(labs.Button("Next")), labs.Check(labs.Role("checkbox", "Select Felix")), labs.Click(labs.Button("Remove selected")), labs.AcceptDialog(""),
				labs.WaitUntil(labs.TextIncludes("Removed 1 singer.")),
			},
			Wrong: labs.TextIncludes("No singers"),
		},
		{
			Switch: "cancelledShown", Report: "https://github.com/mlte-team/mlte/issues/762",
			What:  "Changes that were cancelled show in the table until it is loaded again.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalNotSaved}, Names: "cancel|escape",
			Steps: steps{labs.Click(labs.Button("Edit Clara")), labs.Fill(labs.Field("Name"), "Clarissa"), labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Button("Cancel")))},
			Wrong: labs.TextIncludes("Clarissa"),
		},
		{
			Switch: "cannotEmpty", Report: "https://github.com/opsmill/infrahub/issues/546",
			What:  "A remark that is emptied and saved keeps its old text.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "remark",
			Steps: steps{labs.Click(labs.Button("Edit Bernard")), labs.Fill(labs.Field("Remark"), ""), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Saved Bernard."))},
			Wrong: labs.TextIncludes("Away in August"),
		},
	},
}
