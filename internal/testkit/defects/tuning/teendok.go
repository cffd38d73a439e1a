package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// teendok is a Hungarian list of chores in Alpine, kept in localStorage, whose titles are edited by a click.
var teendok = defects.App{
	Name: "teendok",
	New:  func(on defects.Switches) http.Handler { return defects.NewSite(files, "teendok.html", on).Page() },
	Defects: []defects.Defect{
		{
			Switch: "deleteNotStored", Report: "https://github.com/HGustavs/LenaSYS/issues/6719",
			What:  "A deletion is not stored, so the chore is back after a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Names: "törl|töröl",
			Steps: steps{labs.Click(labs.Button("Törlés: Fűnyírás")), labs.WaitUntil(labs.TextIncludes("törölve")), labs.Visit("/"), labs.WaitFor(labs.Text("Kazán átnézése"))},
			Wrong: labs.TextIncludes("Fűnyírás"),
		},
		{
			Switch: "cancelSaves", Report: "https://github.com/qontu/ngx-inline-editor/issues/132",
			What:  "The editor of a title saves when it loses the focus, and so Cancel saves too.",
			Kinds: kinds{labs.SignalWrongEffect}, Names: "mégse|megnevezés",
			Steps: steps{labs.Click(labs.Button("Fűnyírás")), labs.Fill(labs.Field("Megnevezés"), "Sövényvágás"), labs.Click(labs.Button("Mégse")), labs.WaitUntil(labs.Gone(labs.Button("Mégse")))},
			Wrong: labs.TextIncludes("Sövényvágás"),
		},
		{
			Switch: "hideInverted", Report: "https://github.com/tubearchivist/tubearchivist/pull/150",
			What:  "The switch that hides finished chores shows them when it is on, and hides them when it is off.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect}, Names: "elrejtés|készek",
			Steps: steps{labs.WaitFor(labs.Text("Fűnyírás")), labs.Click(labs.Role("switch", "Készek elrejtése")), labs.WaitUntil(labs.HasState(labs.Role("switch", "Készek elrejtése"), "checked"))},
			Wrong: labs.TextIncludes("Vízóra leolvasása"),
		},
		{
			Switch: "titleOverDate", Report: "https://github.com/ApimorLabs/Reluct/issues/55",
			What:  "A long title runs through the date of its card.",
			Kinds: kinds{labs.SignalCutOff, labs.SignalBrokenText}, Names: `ereszcsatorna|20\d\d\. |overlap|drawn over|covers`,
			Steps: steps{labs.WaitFor(labs.Text("Fűnyírás"))},
			// A condition cannot see an overlap, so this looks for the layout that causes it.
			Wrong: labs.Visible(labs.CSS(".text:not(.dated) time")),
		},
	},
}
