package counted

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// appB is a board of cards in Preact.
var appB = defects.App{
	Name: "b",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "b.html", on).Page("/inbox", "/preferences")
		s.Table("/rest/cards", `[
			{"title": "Book the venue", "lane": 0}, {"title": "Print the posters", "lane": 0},
			{"title": "Hire a van", "lane": 1}, {"title": "Choose a date", "lane": 2}]`)
		s.Table("/rest/requests", `[
			{"text": "Is there parking?", "answered": false}, {"text": "Can we bring a stall?", "answered": false},
			{"text": "Are dogs welcome?", "answered": true}, {"text": "When do the doors open?", "answered": false}]`)
		s.Table("/rest/preferences", `[{"board": "Spring fair", "digest": false}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "movedTwice", Report: "https://github.com/frappe/frappe/issues/2587",
			What:  "After a reload, a card that was moved is in both columns.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalNotSaved}, Page: "^/$",
			Steps: steps{labs.Click(labs.Button("Move on").In("Hire a van")), labs.Visit("/"), labs.WaitFor(labs.Text("Choose a date"))},
			Wrong: labs.HasCount(labs.Text("Hire a van"), 2),
		},
		{
			Switch: "viewStays", Report: "https://github.com/wekan/wekan/issues/6660",
			What:  "Choosing another view changes only the menu.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStaleView}, Page: "^/$", Names: `"view"|table|layout`,
			Steps: steps{labs.Select(labs.Field("Layout"), "Table")},
			Wrong: labs.Not(labs.TextIncludes("Stage")),
		},
		{
			Switch: "secondDelete", Report: "https://github.com/atk4/ui/issues/183",
			What:  "Once a deletion has been cancelled, Delete does nothing.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Names: "delete",
			Steps: steps{labs.Click(labs.Button("Delete").In("Hire a van")), labs.Click(labs.Button("Cancel")), labs.Click(labs.Button("Delete").In("Hire a van"))},
			Wrong: labs.Not(labs.TextIncludes("for good")),
		},
		{
			Switch: "staysInFilter", Report: "https://github.com/metasfresh/metasfresh-webui-frontend-legacy/issues/2230",
			What:  "A row that no longer passes the filter stays in the list until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Page: "^/inbox",
			Steps: steps{labs.Visit("/inbox"), labs.Click(labs.Button("Mark answered").In("Is there parking?"))},
			Wrong: labs.TextIncludes("Is there parking?"),
		},
		{
			Switch: "boxForgotten", Report: "https://github.com/mwood77/ws4kp-international/issues/54",
			What:  "A setting's checkbox is unchecked again after a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Page: "^/preferences", Names: "digest",
			Steps: steps{labs.Visit("/preferences"), labs.Check(labs.Field("Send a weekly digest")), labs.Visit("/preferences")},
			Wrong: labs.HasState(labs.Field("Send a weekly digest"), "unchecked"),
		},
	},
}
