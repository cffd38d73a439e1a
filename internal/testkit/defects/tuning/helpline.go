package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// helpline is the back office of an advice line in Alpine, with two tabs and a drawer.
var helpline = defects.App{
	Name: "helpline",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "helpline.html", on).Page()
		s.Table("/admin/leaflets", `[
			{"title": "Rent arrears", "shelf": "Front desk"}, {"title": "Energy bills", "shelf": "Waiting room"},
			{"title": "Sick pay", "shelf": "Back office"}, {"title": "Faulty goods", "shelf": "Front desk"},
			{"title": "Making a will", "shelf": "Interview room"}, {"title": "Noisy neighbours", "shelf": "Waiting room"},
			{"title": "School appeals", "shelf": "Back office"}, {"title": "Parking fines", "shelf": "Front desk"},
			{"title": "Damp and mould", "shelf": "Interview room"}, {"title": "Bus passes", "shelf": "Waiting room"}]`)
		s.Table("/admin/settings", `[{"name": "Eastside advice line", "phone": "01632 960118", "topics": ["Housing", "Debt"]}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "fieldsSwap", Report: "https://github.com/mozilla/science.mozilla.org/issues/21",
			What:  "Each edit of a leaflet swaps its title and its place.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "title|kept at|save leaflet",
			Steps: steps{labs.Click(labs.Button("Edit").In("Sick pay")), labs.Click(labs.Button("Save leaflet")), labs.WaitUntil(labs.TextIncludes("Leaflet saved"))},
			Wrong: labs.TextMatches(`Back office\s+Sick pay`),
		},
		{
			Switch: "lastPageWraps", Report: "https://github.com/molgenis/molgenis/issues/1184",
			What:  "A last page that is not full shows the rows of the first.",
			Kinds: kinds{labs.SignalWrongList}, Names: "next|page",
			Steps: steps{labs.WaitFor(labs.Text("Sick pay")), labs.Click(labs.Button("Next")), labs.Click(labs.Button("Next")), labs.WaitUntil(labs.TextIncludes("Page 3 of 3"))},
			Wrong: labs.TextIncludes("Rent arrears"),
		},
		{
			Switch: "zeroDropped", Report: "https://github.com/osTicket/osTicket/issues/294",
			What:  "A saved phone number has lost its leading zero when the settings are loaded again.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect, labs.SignalStaleView}, Names: "phone",
			Steps: steps{
				labs.Click(labs.Link("Settings")), labs.Click(labs.Button("Save changes")), labs.WaitUntil(labs.TextIncludes("Settings saved")),
				labs.Visit("/"), labs.Click(labs.Link("Settings")), labs.WaitFor(labs.Field("Topic 1")),
			},
			Wrong: labs.HasValue(labs.Field("Phone number"), "1632 960118"),
		},
		{
			Switch: "oneLetter", Report: "https://github.com/opendp/dp-wizard/issues/572",
			What:  "A topic's field loses the focus after each letter that is typed.",
			Kinds: kinds{labs.SignalFocusProblem, labs.SignalLostInput, labs.SignalNotSaved}, Names: "topic",
			Steps: steps{labs.Click(labs.Link("Settings")), labs.Click(labs.Field("Topic 2")), labs.Press("o"), labs.Press("r")},
			Wrong: labs.HasValue(labs.Field("Topic 2"), "Debto"),
		},
	},
}
