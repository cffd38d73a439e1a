package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// chorelane is a task board: React, with cards in columns, a side panel, an archive and a page of labels.
var chorelane = defects.App{Name: "chorelane", New: chorelaneNew, Defects: []defects.Defect{
	{
		Switch: "editsPrevious", Report: "https://github.com/ever-co/ever-teams/issues/2415",
		What:  "With the panel open, Edit on another card goes on editing the card that was chosen before.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalDeadControl}, Names: "edit|title",
		Steps: steps{labs.Click(labs.Button("Edit Clear the gutters")), labs.WaitFor(labs.Field("Title")), labs.Click(labs.Button("Edit Bleed the radiators"))},
		Wrong: labs.HasValue(labs.Field("Title"), "Clear the gutters"),
	},
	{
		Switch: "cancelSaves", Report: "https://github.com/Altinn/altinn-studio/issues/724",
		What:  "The panel's cancel icon saves the changes to a card instead of discarding them.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "cancel",
		Steps: steps{labs.Click(labs.Button("Edit Clear the gutters")), labs.Fill(labs.Field("Title"), "Sweep the yard"), labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Field("Title")))},
		Wrong: labs.TextIncludes("Sweep the yard"),
	},
	{
		Switch: "zeroDueDate", Report: "https://github.com/theopenlane/openlane-ui/issues/337",
		What:  "A task that is made without a due date is shown as due in the year 1.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalNotSaved}, Names: "0001|due",
		Steps: steps{labs.Click(labs.Button("New task")), labs.Fill(labs.Field("Title"), "Sweep the yard"), labs.Click(labs.Button("Save")), labs.WaitFor(labs.Button("Edit Sweep the yard"))},
		Wrong: labs.TextIncludes("0001"),
	},
	{
		Switch: "oldLabelOnCards", Report: "https://github.com/ZenHubIO/support/issues/506",
		What:  "After a label is renamed, the cards show its old name until each is saved again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved}, Names: "label|rename|garden|indoors|paperwork",
		Steps: steps{
			labs.Click(labs.Link("Labels")), labs.Click(labs.Button("Rename Garden")), labs.AcceptDialog("Outside"), labs.WaitFor(labs.Button("Rename Outside")),
			labs.Click(labs.Link("Board")), labs.WaitFor(labs.Button("New task")),
		},
		Wrong: labs.TextIncludes("Garden"),
	},
}}

func chorelaneNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "chorelane.html", on).Page()
	labels := s.Table("/api/labels", `[{"name":"Garden"},{"name":"Indoors"},{"name":"Paperwork"}]`)
	tasks := s.Table("/api/tasks", `[
		{"title":"Clear the gutters","status":"To do","label":1,"labelName":"Garden","due":"2031-10-12"},
		{"title":"Bleed the radiators","status":"To do","label":2,"labelName":"Indoors","due":"2031-09-30"},
		{"title":"Renew the insurance","status":"Doing","label":3,"labelName":"Paperwork","due":"2031-08-15"},
		{"title":"Paint the fence","status":"Doing","label":1,"labelName":"Garden","due":"2031-07-04"},
		{"title":"Descale the kettle","status":"Done","label":2,"labelName":"Indoors","due":"2031-06-21"},
		{"title":"Read the meters","status":"Done","label":3,"labelName":"Paperwork","due":"2031-05-01","archived":true}]`)
	tasks.Check = func(row defects.Row) (int, string) {
		if row["due"] == "" && on["zeroDueDate"] {
			row["due"] = "0001-01-01"
		}
		row["labelName"] = ""
		for _, label := range labels.Rows {
			if label["id"] == row["label"] {
				row["labelName"] = label["name"]
			}
		}
		return 0, ""
	}
	return s
}
