package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// santier is a Romanian builder's kanban board in Mithril, with a panel for a card and a list of due dates.
var santier = defects.App{
	Name: "santier",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "santier.html", on).Page("/termene")
		s.Table("/api/sarcini", `[
			{"titlu": "Montaj gresie", "coloana": 0, "termen": "2027-04-20", "nota": "", "istoric": []},
			{"titlu": "Zugrăvit holul", "coloana": 0, "termen": "2027-05-06", "nota": "Alb mat", "istoric": []},
			{"titlu": "Tras cabluri", "coloana": 1, "termen": "2027-03-12", "nota": "", "istoric": ["Mutată în „În lucru”"]},
			{"titlu": "Schimbat țevi", "coloana": 1, "termen": "2027-03-29", "nota": "", "istoric": ["Mutată în „În lucru”"]},
			{"titlu": "Demolat peretele", "coloana": 2, "termen": "2027-02-15", "nota": "", "istoric": ["Mutată în „În lucru”", "Mutată în „Gata”"]}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "dueInAnyOrder", Report: "https://github.com/wekan/wekan/issues/5956",
			What:  "The list of due dates says that the earliest come first, and is in no order of date.",
			Kinds: kinds{labs.SignalWrongList}, Page: "^/termene", Names: "termen|ordine|order|sort",
			Steps: steps{labs.Click(labs.Link("Termene")), labs.WaitUntil(labs.TextIncludes("în ordinea termenului"))},
			Wrong: labs.TextMatches(`(?s)Montaj gresie.*Tras cabluri`),
		},
		{
			Switch: "dueListLags", Report: "https://github.com/RestyaPlatform/board/issues/2864",
			What:  "The list of due dates has a card's old date until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved}, Names: `termen|\d\d\.\d\d\.\d{4}`,
			Steps: steps{
				labs.Click(labs.Button("Tras cabluri")), labs.Fill(labs.Field("Termen"), "2027-03-18"), labs.Click(labs.Button("Salvează")), labs.WaitUntil(labs.TextIncludes("Sarcină salvată")),
				labs.Click(labs.Link("Termene")), labs.WaitUntil(labs.TextIncludes("în ordinea termenului")),
			},
			Wrong: labs.TextIncludes("12.03.2027"),
		},
		{
			Switch: "totalDropsByTwo", Report: "https://github.com/cgwire/kitsu/issues/302",
			What:  "Deleting one card takes two off the total, until a reload.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "total|șterge",
			Steps: steps{labs.Click(labs.Button("Tras cabluri")), labs.Click(labs.Button("Șterge")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Sarcină ștearsă"))},
			Wrong: labs.TextIncludes("Total sarcini: 3"),
		},
		{
			Switch: "noteGoesToNextCard", Report: "https://github.com/padloc/padloc/issues/128",
			What:  "A note that is left by a click on another card is saved on that other card.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: "not[aă]",
			Steps: steps{
				labs.Click(labs.Button("Montaj gresie")), labs.Click(labs.Field("Notă")), labs.Type("Lipsește adezivul"), labs.Click(labs.Button("Schimbat țevi")),
				labs.WaitUntil(labs.AllOf(labs.TextIncludes("Notă salvată"), labs.HasValue(labs.Field("Titlu"), "Schimbat țevi"))),
			},
			Wrong: labs.HasValue(labs.Field("Notă"), "Lipsește adezivul"),
		},
		{
			Switch: "historyOpensOnce", Report: "https://github.com/Blazam-App/BLAZAM/issues/882",
			What:  "The history dialog does not open again after it was closed.",
			Kinds: kinds{labs.SignalDeadControl}, Names: "istoric",
			Steps: steps{labs.Click(labs.Button("Tras cabluri")), labs.Click(labs.Button("Istoric")), labs.Click(labs.Button("Închide istoricul")), labs.Click(labs.Button("Istoric"))},
			Wrong: labs.Gone(labs.Button("Închide istoricul")),
		},
	},
}
