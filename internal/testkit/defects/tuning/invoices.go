package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// invoices is a React app with a router of its own.
var invoices = defects.App{
	Name: "invoices",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "invoices.html", on).Page("/invoices/{id}", "/company")
		s.Table("/api/v1/invoices", `[
			{"client": "Harbour Dental", "due": "2027-03-15", "amount": 950, "status": "Sent"},
			{"client": "Alder Joinery", "due": "2027-02-02", "amount": 12400, "status": "Draft"},
			{"client": "Moss Lane Cafe", "due": "2027-04-28", "amount": 80.5, "status": "Paid"},
			{"client": "Kestrel Couriers", "due": "2027-01-19", "amount": 2300, "status": "Sent"}]`)
		s.Table("/api/v1/company", `[{"name": "Northlight Studio", "footer": "Payable within 30 days."}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "dayEarlier", Report: "https://github.com/crater-invoice-inc/crater/issues/799",
			What:  "The edit form shows the due date a day early, and saves it so.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect}, Names: `\bdue\b`,
			Steps: steps{labs.Click(labs.Link("Harbour Dental")), labs.Click(labs.Button("Save invoice"))},
			Wrong: labs.TextIncludes("Mar 14, 2027"),
		},
		{
			Switch: "amountZeroed", Report: "https://github.com/YetiForceCompany/YetiForceCRM/issues/1963",
			What:  "Changing the status in the list sets the invoice's amount to zero.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: `status|amount|\$0\.00`,
			Steps: steps{labs.Select(labs.Field("Status of Harbour Dental"), "Paid")},
			Wrong: labs.TextIncludes("$0.00"),
		},
		{
			Switch: "textSort", Report: "https://github.com/google/caliper/issues/247",
			What:  "Amounts are sorted as text.",
			Kinds: kinds{labs.SignalWrongList}, Names: "amount",
			Steps: steps{labs.Click(labs.Button("Amount"))},
			Wrong: labs.TextMatches(`(?s)12,400.*80\.50`),
		},
		{
			Switch: "saveDisabled", Report: "https://github.com/xibosignage/xibo/issues/1589",
			What:  "After a failed validation the Save button stays disabled, though the form is put right.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Page: "^/invoices/",
			Steps: steps{labs.Click(labs.Link("New invoice")), labs.Click(labs.Button("Save invoice")), labs.Fill(labs.Field("Client"), "Oak")},
			Wrong: labs.HasCount(labs.CSS("button:disabled"), 1),
		},
		{
			Switch: "oldValueReturns", Report: "https://github.com/DefGuard/defguard/issues/698",
			What:  "Saved settings show their old values until the page is reloaded.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalLostInput}, Page: "^/company",
			Steps: steps{labs.Visit("/company"), labs.Fill(labs.Field("Trading name"), "Oak"), labs.Click(labs.Button("Update")), labs.WaitFor(labs.Text("Company updated"))},
			Wrong: labs.HasValue(labs.Field("Trading name"), "Northlight Studio"),
		},
	},
}
