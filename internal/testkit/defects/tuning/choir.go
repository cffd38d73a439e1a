package tuning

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
			Switch: "pageSizeIgnored", Report: "https://github.com/ManageIQ/manageiq/issues/818",
			What:  "Choosing another number of rows per page changes nothing.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalDeadControl}, Names: "per page",
			Steps: steps{labs.Select(labs.Field("Rows per page"), "10")},
			Wrong: labs.TextIncludes("Page 1 of 2"),
		},
		{
			Switch: "neverDescending", Report: "https://github.com/collinbarrett/FilterLists/issues/949",
			What:  "A second click on the Voice part header does not reverse the order, as it does on Name.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalDeadControl}, Names: "voice part",
			Steps: steps{labs.Click(labs.Button("Voice part")), labs.WaitFor(labs.Button("Edit Felix")), labs.Click(labs.Button("Voice part"))},
			Wrong: labs.Not(labs.TextIncludes("Dominic")),
		},
		{
			Switch: "cancelledShown", Report: "https://github.com/mlte-team/mlte/issues/762",
			What:  "Changes that were cancelled show in the table until it is loaded again.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalNotSaved}, Names: "cancel|escape",
			Steps: steps{labs.Click(labs.Button("Edit Clara")), labs.Fill(labs.Field("Name"), "Clarissa"), labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Button("Cancel")))},
			Wrong: labs.TextIncludes("Clarissa"),
		},
		{
			Switch: "addOverwrites", Report: "https://github.com/dreamans/syncd/issues/153",
			What:  "After a singer's editor has been open, the next singer who is added overwrites that one.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "add singer|new singer|save",
			Steps: steps{
				labs.Click(labs.Button("Edit Bernard")), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Saved Bernard.")),
				labs.Click(labs.Button("Add singer")), labs.Fill(labs.Field("Name"), "Beatrice"), labs.Click(labs.Button("Save")), labs.WaitFor(labs.Button("Edit Beatrice")),
			},
			Wrong: labs.Not(labs.TextIncludes("Bernard")),
		},
	},
}
