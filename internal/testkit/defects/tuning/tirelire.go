package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// tirelire is a French budget: Vue with hash routes, a sortable table, and categories on a page of their own.
var tirelire = defects.App{Name: "tirelire", New: tirelireNew, Defects: []defects.Defect{
	{
		Switch: "commaLost", Report: "https://github.com/firefly-iii/firefly-iii/issues/828",
		What:  "An amount with a decimal comma is accepted, and saved without the comma.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "montant|€",
		Steps: steps{labs.Fill(labs.Field("Libellé"), "Fromager"), labs.Fill(labs.Field("Montant (€)"), "7,45"), labs.Click(labs.Button("Ajouter la dépense")), labs.WaitUntil(labs.TextIncludes("Dépense ajoutée"))},
		Wrong: labs.TextIncludes("745,00"),
	},
	{
		Switch: "debitedAgain", Report: "https://github.com/otherworld-dev/Budget/issues/3",
		What:  "Changing the category of an expense takes its amount from the balance once more.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "solde|total|catégorie de",
		Steps: steps{labs.Select(labs.Field("Catégorie de Cinéma"), "Maison"), labs.WaitUntil(labs.TextIncludes("Catégorie modifiée"))},
		Wrong: labs.TextIncludes("Solde : 680,00"),
	},
	{
		Switch: "datesAsText", Report: "https://github.com/pegros/PEG_LIST/issues/80",
		What:  "The date column sorts by its text, so by the day of the month.",
		Kinds: kinds{labs.SignalWrongList}, Names: `date|\d\d/\d\d/20`,
		Steps: steps{labs.Click(labs.Button("Date")), labs.WaitUntil(labs.TextIncludes("▲"))},
		Wrong: labs.TextMatches(`(?s)03/03/2025.*28/01/2025`),
	},
	{
		Switch: "newCategoryMissing", Report: "https://github.com/modxcms/fred/issues/196",
		What:  "A new category is not offered on the expenses' page until that is reloaded.",
		Kinds: kinds{labs.SignalStaleView}, Names: "catégorie|dépenses",
		Steps: steps{
			labs.Click(labs.Link("Catégories")), labs.Fill(labs.Field("Nouvelle catégorie"), "Santé"), labs.Click(labs.Button("Créer")),
			labs.WaitUntil(labs.TextIncludes("Catégorie créée")), labs.Click(labs.Link("Dépenses")), labs.WaitFor(labs.Field("Libellé")),
		},
		Wrong: labs.HasCount(labs.CSS("#categorie:has(option:nth-child(5))"), 0),
	},
}}

func tirelireNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "tirelire.html", on).Page()
	s.Table("/api/categories", `[{"nom":"Courses"},{"nom":"Loisirs"},{"nom":"Maison"},{"nom":"Transports"}]`)
	spent := s.Table("/api/depenses", `[
		{"libelle":"Marché","date":"2025-02-15","centimes":3240,"categorie":1},{"libelle":"Cinéma","date":"2025-03-03","centimes":2000,"categorie":2},
		{"libelle":"Électricité","date":"2025-01-28","centimes":11860,"categorie":3},{"libelle":"Billet de train","date":"2025-02-07","centimes":6400,"categorie":4},
		{"libelle":"Boulangerie","date":"2025-03-21","centimes":950,"categorie":1},{"libelle":"Peinture","date":"2024-12-19","centimes":5550,"categorie":3}]`)
	extra := 0.0
	spent.Check = func(row defects.Row) (int, string) {
		cents, _ := row["centimes"].(float64)
		if cents <= 0 {
			return http.StatusUnprocessableEntity, "Le montant doit être positif."
		}
		for _, old := range spent.Rows {
			if old["id"] == row["id"] && on["debitedAgain"] {
				extra += cents
			}
		}
		return 0, ""
	}
	s.HandleFunc("GET /api/compte", func(w http.ResponseWriter, _ *http.Request) {
		balance := 100000 - extra
		for _, row := range spent.Rows {
			balance -= row["centimes"].(float64)
		}
		defects.JSON(w, http.StatusOK, defects.Row{"budget": 100000, "solde": balance})
	})
	return s
}
