package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// vorrat is a German pantry in Vue, with cards, a hash router and a modal dialog.
var vorrat = defects.App{
	Name: "vorrat",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "vorrat.html", on).Page()
		s.Table("/daten/artikel", `[
			{"name": "Haferflocken", "menge": 3, "gewicht": 0.5, "ort": "Küche", "notiz": "Zart"},
			{"name": "Apfelmus", "menge": 6, "gewicht": 0.7, "ort": "Keller", "notiz": "Selbst gekocht"},
			{"name": "Erbsen", "menge": 2, "gewicht": 1, "ort": "Gefrierfach", "notiz": ""},
			{"name": "Kartoffeln", "menge": 1, "gewicht": 2.5, "ort": "Keller", "notiz": "Festkochend"},
			{"name": "Linsen", "menge": 4, "gewicht": 0.25, "ort": "Küche", "notiz": ""}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "staleCount", Report: "https://github.com/sysadminsmedia/homebox/issues/1209",
			What:  "The plus and minus buttons change the stock, which the page shows only after a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl}, Names: "eins mehr|eins weniger|bestand|packungen",
			Steps: steps{labs.Click(labs.Link("Apfelmus")), labs.Click(labs.Button("Eins mehr"))},
			Wrong: labs.TextIncludes("Packungen: 6"),
		},
		{
			Switch: "decimalsDropped", Report: "https://github.com/grocy/grocy/issues/459",
			What:  "A weight of 0.7 is saved as 0.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: `gewicht|\bkg\b`,
			Steps: steps{labs.Click(labs.Link("Apfelmus")), labs.Click(labs.Button("Bearbeiten")), labs.Click(labs.Button("Speichern"))},
			Wrong: labs.TextIncludes(": 0 kg"),
		},
		{
			Switch: "wrongRow", Report: "https://github.com/OptimistikSAS/OIBus/issues/1380",
			What:  "In a filtered list, removing an item removes another.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalDeadControl}, Names: "entfernen",
			Steps: steps{labs.Select(labs.Field("Nur Lagerort"), "Gefrierfach"), labs.Click(labs.Button("Entfernen")), labs.Visit("/"), labs.WaitFor(labs.Link("Linsen"))},
			Wrong: labs.AllOf(labs.TextIncludes("Erbsen"), labs.Not(labs.TextIncludes("Haferflocken"))),
		},
		{
			Switch: "translationKey", Report: "https://github.com/medic/cht-core/issues/4325",
			What:  "A heading is a translation key.",
			Kinds: kinds{labs.SignalBrokenText}, Names: `artikel\.details`,
			Steps: steps{labs.Click(labs.Link("Apfelmus"))},
			Wrong: labs.TextIncludes("artikel.details.notiz"),
		},
		{
			Switch: "cancelledStays", Report: "https://github.com/leihs/leihs/issues/1746",
			What:  "The edit dialog opens again with the changes that were cancelled.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalStaleView}, Names: "abbrechen|bearbeiten",
			Steps: steps{
				labs.Click(labs.Link("Apfelmus")), labs.Click(labs.Button("Bearbeiten")), labs.Fill(labs.Field("Bezeichnung"), "Mus"),
				labs.Click(labs.Button("Abbrechen")), labs.Click(labs.Button("Bearbeiten")),
			},
			Wrong: labs.HasValue(labs.Field("Bezeichnung"), "Mus"),
		},
	},
}
