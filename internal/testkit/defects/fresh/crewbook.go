package fresh

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// crewbook lists a festival's volunteers and their crews, in jQuery with Bootstrap's styles.
var crewbook = defects.App{
	Name: "crewbook",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "crewbook.html", on).Page()
		s.Table("/api/people", `[
			{"name": "Avrel Tonby", "email": "avrel@example.org"}, {"name": "Brisa Okkerly", "email": "brisa@example.org"},
			{"name": "Corwen Plask", "email": "corwen@example.org"}, {"name": "Delvi Marrowick", "email": "delvi@example.org"},
			{"name": "Esko Fennwold", "email": "esko@example.org"}, {"name": "Fiala Drummet", "email": "fiala@example.org"}]`)
		s.Table("/api/crews", `[{"name": "Gate", "duties": "Checks tickets and wristbands", "members": [1, 2, 5]}, {"name": "Kitchen", "duties": "Feeds the bands", "members": [3, 4]}]`)
		s.Table("/api/settings", `[{"emails": true, "crews": true}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "everyoneEmpty", Report: "https://github.com/owncloud/core/issues/15494",
			What:  "After a visit to a crew, the Everyone list is blank until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "everyone",
			Steps: steps{
				labs.Click(labs.Link("Gate (3)")), labs.WaitFor(labs.Role("heading", "Gate")), labs.Click(labs.Link("Everyone (6)")), labs.WaitFor(labs.Role("heading", "Everyone")),
			},
			Wrong: labs.Not(labs.TextIncludes("Fiala Drummet")),
		},
		{
			Switch: "cancelSeemsToRemove", Report: "https://github.com/IQSS/dataverse/issues/2413",
			What:  "A member removed in the crew's dialog stays removed after Cancel or Close, until a reload.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView}, Names: "cancel|close|remove|member",
			Steps: steps{
				labs.Click(labs.Link("Gate (3)")), labs.Click(labs.Button("Edit crew")), labs.Click(labs.Button("Remove Brisa Okkerly")),
				labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Button("Cancel"))),
			},
			Wrong: labs.TextIncludes("Gate (2)"),
		},
		{
			Switch: "newHoldsLast", Report: "https://github.com/open-webui/open-webui/issues/30279",
			What:  "After a crew is created, New crew opens filled in with that crew.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Names: "new crew|crew name|duties",
			Steps: steps{
				labs.Click(labs.Button("New crew")), labs.Fill(labs.Field("Crew name"), "Parking"), labs.Click(labs.Button("Save")),
				labs.WaitUntil(labs.TextIncludes("Parking (0)")), labs.Click(labs.Button("New crew")), labs.WaitFor(labs.Field("Crew name")),
			},
			Wrong: labs.HasValue(labs.Field("Crew name"), "Parking"),
		},
		{
			Switch: "settingsOpenOnce", Report: "https://github.com/molgenis/molgenis/issues/3587",
			What:  "Once the settings are closed with Cancel or Close, their button does nothing.",
			Kinds: kinds{labs.SignalDeadControl}, Names: "settings",
			Steps: steps{
				labs.Click(labs.Button("Settings")), labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Button("Cancel"))), labs.Click(labs.Button("Settings")),
			},
			Wrong: labs.Gone(labs.Field("Show email addresses")),
		},
	},
}
