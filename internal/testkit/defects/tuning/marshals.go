package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// marshals is a road race's table of volunteers in jQuery and Bootstrap, with pages and a bulk delete.
var marshals = defects.App{
	Name: "marshals",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "marshals.html", on).Page()
		crew := s.Table("/api/marshals", `[
			{"name": "Odette", "post": "Start", "radio": 11}, {"name": "Barnaby", "post": "Bridge", "radio": 12}, {"name": "Imogen", "post": "Finish", "radio": 13},
			{"name": "Caspar", "post": "Water stop", "radio": 14}, {"name": "Thea", "post": "Bridge", "radio": 15}, {"name": "Lorcan", "post": "Start", "radio": 16},
			{"name": "Maeve", "post": "Finish", "radio": 17}, {"name": "Ravi", "post": "Water stop", "radio": 18}, {"name": "Sunniva", "post": "Start", "radio": 19},
			{"name": "Piers", "post": "Finish", "radio": 20}, {"name": "Yara", "post": "Water stop", "radio": 21}, {"name": "Edwin", "post": "Start", "radio": 22}]`)
		crew.Check = func(m defects.Row) (int, string) {
			if slices.ContainsFunc(crew.Rows, func(other defects.Row) bool { return other["radio"] == m["radio"] && other["id"] != m["id"] }) {
				return http.StatusConflict, "Another marshal already has that radio."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "searchKeepsPage", Report: "https://github.com/pkp/pkp-lib/issues/12784",
			What:  "A search made on a later page counts its matches and shows none of them.",
			Kinds: kinds{labs.SignalWrongList}, Names: "search|found|page",
			Steps: steps{labs.WaitFor(labs.Text("Odette")), labs.Click(labs.Button("Next")), labs.Fill(labs.Field("Search"), "Maeve"), labs.WaitUntil(labs.TextIncludes("1 found"))},
			Wrong: labs.Gone(labs.Button("Edit Maeve")),
		},
		{
			Switch: "selectsHiddenRows", Report: "https://github.com/twentyhq/twenty/issues/13660",
			What:  "During a search, Select all also selects every marshal that the search hides.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "select|delete",
			Steps: steps{labs.WaitFor(labs.Text("Odette")), labs.Fill(labs.Field("Search"), "Bridge"), labs.Check(labs.Field("Select all on this page"))},
			Wrong: labs.TextIncludes("12 selected"),
		},
		{
			Switch: "headingKeepsCount", Report: "https://github.com/getsentry/sentry/issues/9150",
			What:  "The count in the heading stays as it was after a delete, until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: `marshals \(|delete|count|heading`,
			Steps: steps{labs.Check(labs.Field("Select Thea")), labs.Click(labs.Button("Delete selected")), labs.Click(labs.Button("Delete")), labs.WaitUntil(labs.TextIncludes("11 found"))},
			Wrong: labs.TextIncludes("Marshals (12)"),
		},
		{
			Switch: "questionCountGrows", Report: "https://github.com/DakuTree/manga-tracker/issues/405",
			What:  "The question before a delete also counts the marshals that were deleted earlier.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: `delete \d+ marshal|delete selected`,
			Steps: steps{
				labs.Check(labs.Field("Select Thea")), labs.Click(labs.Button("Delete selected")), labs.Click(labs.Button("Delete")), labs.WaitUntil(labs.TextIncludes("11 found")),
				labs.Check(labs.Field("Select Caspar")), labs.Click(labs.Button("Delete selected")), labs.WaitFor(labs.Button("Delete")),
			},
			Wrong: labs.TextIncludes("Delete 2 marshals?"),
		},
		{
			Switch: "takenRadioUnsaid", Report: "https://github.com/third-culture-software/bhima/issues/926",
			What:  "When a radio number is taken, the server refuses the marshal and the dialog closes with no word of it.",
			Kinds: kinds{labs.SignalSilentFailure, labs.SignalNotSaved, labs.SignalLostInput}, Names: "save|radio|/api/marshals",
			Steps: steps{
				labs.Click(labs.Button("Edit Imogen")), labs.Fill(labs.Field("Radio number"), "11"), labs.Click(labs.Button("Save")),
				labs.WaitUntil(labs.AnyOf(labs.Gone(labs.Field("Radio number")), labs.TextIncludes("already has"))),
			},
			Wrong: labs.Not(labs.TextIncludes("already has")),
		},
	},
}
