package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// ablage is a file browser in German and plain JavaScript, with nested folders.
var ablage = defects.App{
	Name: "ablage",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "ablage.html", on).Page()
		s.Table("/api/knoten", `[
			{"name": "Verträge", "ordner": true, "in": 0}, {"name": "Fotos", "ordner": true, "in": 0}, {"name": "Wohnung", "ordner": true, "in": 1},
			{"name": "Strom.pdf", "bytes": 48200, "in": 1}, {"name": "Miete.pdf", "bytes": 310000, "in": 3}, {"name": "Hafen.jpg", "bytes": 2400000, "in": 2},
			{"name": "Liesmich.txt", "bytes": 640, "in": 0}, {"name": "Notizen.txt", "bytes": 0, "in": 3}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "folderAtRoot", Report: "https://github.com/fusioncms/fusioncms/issues/496",
			What:  "A new folder is made at the top, and not in the folder that is open.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongList}, Names: "neuer ordner|anlegen|angelegt",
			Steps: steps{
				labs.Click(labs.Link("Fotos")), labs.WaitUntil(labs.TextIncludes("Hafen.jpg")), labs.Fill(labs.Field("Neuer Ordner"), "Urlaub"), labs.Click(labs.Button("Anlegen")),
				labs.WaitUntil(labs.TextIncludes("wurde angelegt")),
			},
			Wrong: labs.Gone(labs.Link("Urlaub")),
		},
		{
			Switch: "renameEmpties", Report: "https://github.com/cozy/cozy-files/issues/416",
			What:  "A folder that is renamed in the list loses what was in it.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList, labs.SignalLostInput}, Names: "umbenennen|neuer name|element|inhalt",
			Steps: steps{
				labs.Click(labs.Button("Fotos umbenennen")), labs.Fill(labs.Field("Neuer Name"), "Bilder"), labs.Click(labs.Button("Speichern")),
				labs.Click(labs.Link("Bilder")), labs.WaitFor(labs.Button("Diesen Ordner umbenennen")),
			},
			Wrong: labs.TextIncludes("Dieser Ordner ist leer"),
		},
		{
			Switch: "staleCrumb", Report: "https://github.com/telerik/kendo-ui-core/issues/5594",
			What:  "After the open folder is renamed, the breadcrumb has its old name.",
			Kinds: kinds{labs.SignalStaleView}, Names: "umbenennen|neuer name|speichern|pfad|fotos|verträge|wohnung",
			Steps: steps{
				labs.Click(labs.Link("Fotos")), labs.Click(labs.Button("Diesen Ordner umbenennen")), labs.Fill(labs.Field("Neuer Name"), "Bilder"), labs.Click(labs.Button("Speichern")),
				labs.WaitFor(labs.Role("heading", "Bilder")),
			},
			Wrong: labs.TextIncludes("Fotos"),
		},
		{
			Switch: "emptyFileSize", Report: "https://github.com/openstax/webview/issues/2185",
			What:  "The size of an empty file, two folders down, reads \"NaN undefined\".",
			Kinds: kinds{labs.SignalBrokenText}, Names: "NaN|undefined",
			Steps: steps{labs.Click(labs.Link("Verträge")), labs.Click(labs.Link("Wohnung")), labs.WaitUntil(labs.TextIncludes("Notizen.txt"))},
			Wrong: labs.TextIncludes("NaN undefined"),
		},
	},
}
