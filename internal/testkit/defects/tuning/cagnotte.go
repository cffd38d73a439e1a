package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

var addFuel = steps{
	labs.Visit("/nouvelle"), labs.Fill(labs.Field("Libellé"), "Essence"), labs.Fill(labs.Field("Montant (€)"), "60"), labs.Fill(labs.Field("Date"), "2026-10-09"),
	labs.Click(labs.Button("Ajouter")), labs.WaitFor(labs.Button("Supprimer Essence")),
}

// cagnotte is a French account of a group's expenses, in plain JavaScript.
var cagnotte = defects.App{
	Name: "cagnotte",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "cagnotte.html", on).Page("/nouvelle", "/groupe")
		s.Table("/api/depenses", `[
			{"libelle": "Location du gîte", "date": "2026-08-15", "centimes": 24000, "payeur": "Camille"}, {"libelle": "Courses au marché", "date": "2026-08-16", "centimes": 4650, "payeur": "Hugo"},
			{"libelle": "Péage", "date": "2026-08-17", "centimes": 1820, "payeur": "Inès"}, {"libelle": "Crêperie", "date": "2026-08-18", "centimes": 5400, "payeur": "Hugo"}]`)
		s.Table("/api/groupes", `[{"nom": "Vacances en Bretagne", "description": "Une semaine à trois, près de Morlaix."}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "totalHasDeleted", Report: "https://github.com/oss-apps/split-pro/issues/143",
			What:  "The total still includes expenses that were deleted, even after a reload.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalWrongEffect}, Page: `^/($|\?)`, Names: "total|montant|supprimer",
			Steps: steps{labs.Click(labs.Button("Supprimer Péage")), labs.WaitUntil(labs.TextIncludes("Dépense supprimée."))},
			Wrong: labs.TextIncludes("358,70"),
		},
		{
			Switch: "monthEarly", Report: "https://github.com/arnecls/raidplaner/issues/83",
			What:  "The list shows each date with the month before the one that was entered.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalBrokenText, labs.SignalWrongEffect}, Page: `^/($|\?|nouvelle)`, Names: `\bdate\b`,
			Steps: addFuel,
			Wrong: labs.TextIncludes("9 septembre 2026"),
		},
		{
			Switch: "placeholderShown", Report: "https://github.com/Jensen-Technologies/component-creator-issues/issues/163",
			What:  "The message after saving has %s in place of the group's name.",
			Kinds: kinds{labs.SignalBrokenText}, Page: "^/groupe", Names: "%s",
			Steps: steps{labs.Visit("/groupe"), labs.Click(labs.Button("Enregistrer")), labs.WaitUntil(labs.TextIncludes("a été enregistré"))},
			Wrong: labs.TextIncludes("%s"),
		},
		{
			Switch: "formKeepsLast", Report: "https://github.com/sebastienbarbier/seven23/issues/46",
			What:  "After an expense is added, the form for a new one opens with its values.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Page: "^/nouvelle", Names: "nouvelle dépense|libellé|montant|ajouter",
			Steps: slices.Concat(addFuel, steps{labs.Click(labs.Link("Nouvelle dépense")), labs.WaitFor(labs.Field("Libellé"))}),
			Wrong: labs.HasValue(labs.Field("Libellé"), "Essence"),
		},
	},
}
