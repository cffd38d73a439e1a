package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// contacts is a list of customers with notes, in Vue.
var contacts = defects.App{
	Name: "contacts",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "contacts.html", on).Page("/customers/{id}", "/account")
		s.Table("/crm/customers", `[
			{"name": "Ashby Farm", "town": "Ludlow", "notes": ["Prefers a call before noon."]}, {"name": "Brook Dairy", "town": "Buxton", "notes": []},
			{"name": "Coppice Nursery", "town": "Hexham", "notes": ["Pays by cheque."]}, {"name": "Dunmore Mill", "town": "Alnwick", "notes": []},
			{"name": "Elm Stables", "town": "Totnes", "notes": []}, {"name": "Fell Brewery", "town": "Kendal", "notes": []},
			{"name": "Glebe Orchard", "town": "Ledbury", "notes": []}]`)
		s.Table("/crm/account", `[{"name": "Sales desk"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "editAdds", Report: "https://github.com/freescout-help-desk/freescout/issues/1624",
			What:  "Editing a note adds a second one, and leaves the first.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Page: "^/customers/", Names: "note",
			Steps: steps{labs.Visit("/customers/3"), labs.Click(labs.Button("Edit note")), labs.Fill(labs.Field("Note"), "Pays by card."), labs.Click(labs.Button("Update note"))},
			Wrong: labs.TextIncludes("Pays by cheque."),
		},
		{
			Switch: "cellsOfPageOne", Report: "https://github.com/l3p-cv/lost/issues/20",
			What:  "On the second page the names are right, and the other column is that of the first page.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Page: `^/($|\?)`,
			Steps: steps{labs.Click(labs.Button("Next page")), labs.WaitFor(labs.Link("Elm Stables"))},
			Wrong: labs.TextIncludes("Ludlow"),
		},
		{
			Switch: "entityInName", Report: "https://github.com/gt-scheduler/website/issues/115",
			What:  "The header shows an apostrophe in the user's name as &#39;.",
			Kinds: kinds{labs.SignalBrokenText, labs.SignalLostInput, labs.SignalNotSaved}, Names: "&#39;|display name",
			Steps: steps{labs.Visit("/account"), labs.Fill(labs.Field("Display name"), "Farmers' desk"), labs.Click(labs.Button("Save account"))},
			Wrong: labs.TextIncludes("&#39;"),
		},
		{
			Switch: "saveOffAfterAdding", Report: "https://github.com/partkeepr/PartKeepr/issues/546",
			What:  "After one customer is added, the form's button stays disabled for the next.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "create customer",
			Steps: steps{labs.Fill(labs.Field("Customer name"), "Heath Kennels"), labs.Click(labs.Button("Create customer")), labs.WaitFor(labs.Link("Heath Kennels"))},
			Wrong: labs.HasState(labs.Button("Create customer"), "disabled"),
		},
	},
}
