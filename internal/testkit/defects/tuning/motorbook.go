package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// motorbook is a log of what vehicles cost: Vue, with expenses, vehicles and a summary.
var motorbook = defects.App{Name: "motorbook", New: motorbookNew, Defects: []defects.Defect{
	{
		Switch: "zeroIgnored", Report: "https://github.com/akhilrex/hammond/issues/38",
		What:  "When the amount of an expense is changed to 0, it is said to be saved and keeps its old amount.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalSilentFailure, labs.SignalStaleView}, Names: `amount|zero|"0"|\b0\.00`,
		Steps: steps{
			labs.Click(labs.Button("Edit Brake pads")), labs.Fill(labs.Field("Amount"), "0"), labs.Click(labs.Button("Save expense")),
			labs.WaitUntil(labs.TextIncludes("Expense saved")),
		},
		Wrong: labs.TextIncludes("$184.50"),
	},
	{
		Switch: "datesAsText", Report: "https://github.com/HubSpot/sortable/issues/8",
		What:  "Dates are sorted as they are written, month first, so the years are mixed up.",
		Kinds: kinds{labs.SignalWrongList}, Names: `\bdate|sort|order`,
		Steps: steps{labs.Click(labs.Button("Date")), labs.WaitUntil(labs.TextIncludes("Sorted by date"))},
		Wrong: labs.TextMatches(`(?s)01/27/2026.*03/23/2025`),
	},
	{
		Switch: "cancelSubmits", Report: "https://github.com/aranja/tux/issues/27",
		What:  "Cancel in a vehicle's dialog submits the form, so the changes are saved.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalStuck, labs.SignalDeadControl}, Names: "cancel",
		Steps: steps{
			labs.Click(labs.Link("Vehicles")), labs.Click(labs.Button("Edit Blue van")), labs.Fill(labs.Field("Plate"), "ZZZ 999"),
			labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Button("Cancel"))), labs.Visit("/vehicles"), labs.WaitFor(labs.Button("Edit Blue van")),
		},
		Wrong: labs.TextIncludes("ZZZ 999"),
	},
	{
		Switch: "totalNaN", Report: "https://github.com/philipmulcahy/azad/issues/85",
		What:  "The summary's totals are NaN where an expense has no amount yet.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalWrongList}, Names: `\bNaN|total|spent`,
		Steps: steps{labs.Click(labs.Link("Summary")), labs.WaitUntil(labs.TextIncludes("All vehicles"))},
		Wrong: labs.TextIncludes("NaN"),
	},
}}

func motorbookNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "motorbook.html", on).Page("/vehicles", "/summary")
	s.Table("/api/vehicles", `[{"name":"Blue van","plate":"KTR 482"},{"name":"Hatchback","plate":"MWD 117"},{"name":"Scooter","plate":"B 2260"}]`)
	expenses := s.Table("/api/expenses", `[
		{"work":"Brake pads","vehicle":1,"day":"2025-05-15","amount":184.5},{"work":"Winter tires","vehicle":2,"day":"2024-11-02","amount":512},
		{"work":"Oil change","vehicle":1,"day":"2026-01-27","amount":69.9},{"work":"Drive belt","vehicle":3,"day":"2025-03-23","amount":95},
		{"work":"Windshield repair","vehicle":2,"day":"2026-02-10","amount":null},{"work":"Battery","vehicle":3,"day":"2024-08-19","amount":48.25},
		{"work":"Clutch","vehicle":1,"day":"2025-12-04","amount":1130}]`)
	expenses.Check = func(row defects.Row) (int, string) {
		for _, old := range expenses.Rows {
			if on["zeroIgnored"] && old["id"] == row["id"] && row["amount"] == 0.0 {
				row["amount"] = old["amount"]
			}
		}
		return 0, ""
	}
	return s
}
