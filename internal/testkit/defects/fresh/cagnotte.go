package fresh

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// cagnotte is a French account of a group's expenses, in plain JavaScript.
var cagnotte = defects.App{
	Name: "cagnotte",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "cagnotte.html", on).Page("/nouvelle", "/groupe")
		s.Table("/api/depenses", `[
			{"libelle": "Location du gîte", "centimes": 24000, "payeur": "Camille"}, {"libelle": "Courses au marché", "centimes": 4650, "payeur": "Hugo"},
			{"libelle": "Péage", "centimes": 1820, "payeur": "Inès"}, {"libelle": "Crêperie", "centimes": 5400, "payeur": "Hugo"}]`)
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
			Switch: "enterCancels", Report: "https://github.com/vereinfacht/vereinfacht/issues/60",
			What:  "Enter in a field of the form cancels it, and what was typed is lost.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Page: `^/($|\?|nouvelle)`, Names: `\benter\b|libellé|montant|annuler`,
			Steps: steps{
				labs.Visit("/nouvelle"), labs.Fill(labs.Field("Libellé"), "Essence"), labs.Fill(labs.Field("Montant (€)"), "60"), labs.Press("Enter"),
				labs.WaitFor(labs.Button("Supprimer Péage")),
			},
			Wrong: labs.Not(labs.TextIncludes("Essence")),
		},
		{
			Switch: "placeholderShown", Report: "https://github.com/Jensen-Technologies/component-creator-issues/issues/163",
			What:  "The message after saving has %s in place of the group's name.",
			Kinds: kinds{labs.SignalBrokenText}, Page: "^/groupe", Names: "%s",
			Steps: steps{labs.Visit("/groupe"), labs.Click(labs.Button("Enregistrer")), labs.WaitUntil(labs.TextIncludes("a été enregistré"))},
			Wrong: labs.TextIncludes("%s"),
		},
		{
			Switch: "backStays", Report: "https://github.com/seven1m/onebody/issues/552",
			What:  "The browser's Back button changes the address, and the page stays as it was.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalStuck, labs.SignalBrokenLink}, Names: `\bback\b|réglages|nouvelle dépense|dépenses`,
			Steps: steps{labs.Click(labs.Link("Réglages")), labs.WaitFor(labs.Field("Nom du groupe")), labs.Back(), labs.WaitUntil(labs.URLPathEquals("/"))},
			Wrong: labs.Visible(labs.Field("Nom du groupe")),
		},
	},
}
