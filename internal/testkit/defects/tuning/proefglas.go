package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// proefglas is a Dutch home-brewing contest: Mithril, with entries, a form and supplies.
var proefglas = defects.App{Name: "proefglas", New: proefglasNew, Defects: []defects.Defect{
	{
		Switch: "sortsOnePage", Report: "https://github.com/geoffhumphrey/brewcompetitiononlineentry/issues/214",
		What:  "A column of the entries sorts only the rows of the page that is shown.",
		Kinds: kinds{labs.SignalWrongList}, Names: `\bbier\b|stijl|punten|volgende|vorige`,
		Steps: steps{labs.Click(labs.Button("Bier")), labs.WaitUntil(labs.TextIncludes("oplopend"))},
		Wrong: labs.Not(labs.TextIncludes("Avondrood")),
	},
	{
		Switch: "resetKeepsResults", Report: "https://github.com/medic/cht-core/issues/636",
		What:  "Clearing the filters empties the search field, but the list stays narrowed to the search.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalDeadControl}, Names: "wissen|zoek|filter|search",
		Steps: steps{
			labs.Fill(labs.Field("Zoekterm"), "nacht"), labs.Click(labs.Button("Zoeken")), labs.WaitUntil(labs.TextIncludes("Gevonden: 2")),
			labs.Click(labs.Button("Filters wissen")), labs.WaitUntil(labs.HasValue(labs.Field("Zoekterm"), "")),
		},
		Wrong: labs.TextIncludes("Gevonden: 2"),
	},
	{
		Switch: "descriptionStays", Report: "https://github.com/teableio/teable/issues/1588",
		What:  "A description that is emptied and saved comes back.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalSilentFailure, labs.SignalLostInput}, Names: "omschrijving",
		Steps: steps{
			labs.Click(labs.Link("Molenwiek")), labs.Fill(labs.Field("Omschrijving"), ""), labs.Click(labs.Button("Opslaan")),
			labs.WaitUntil(labs.TextIncludes("is opgeslagen")), labs.Click(labs.Link("Molenwiek")), labs.WaitFor(labs.Button("Opslaan")),
		},
		Wrong: labs.HasValue(labs.Field("Omschrijving"), "Licht en kruidig."),
	},
	{
		Switch: "deletedReturns", Report: "https://github.com/mi6/ic-ui-kit/issues/3018",
		What:  "A deleted row of the supplies is shown again when a column is sorted.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "verwijder|artikel|aantal|spullen",
		Steps: steps{
			labs.Click(labs.Link("Spullen")), labs.Click(labs.Button("Verwijder Openers")), labs.WaitUntil(labs.TextIncludes("is verwijderd")),
			labs.Click(labs.Button("Aantal")), labs.WaitUntil(labs.TextIncludes("oplopend")),
		},
		Wrong: labs.Visible(labs.Button("Verwijder Openers")),
	},
}}

func proefglasNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "proefglas.html", on).Page()
	s.Table("/api/spullen", `[{"naam":"Glazen","aantal":120},{"naam":"Openers","aantal":8},{"naam":"Waterkannen","aantal":14},{"naam":"Potloden","aantal":30}]`)
	beers := s.Table("/api/bieren", `[
		{"naam":"Molenwiek","stijl":"Blond","punten":34,"tekst":"Licht en kruidig."},{"naam":"Nachtvorst","stijl":"Stout","punten":41,"tekst":"Koffie en drop."},
		{"naam":"Zeebries","stijl":"Wit","punten":28,"tekst":"Met koriander."},{"naam":"Klokkentoren","stijl":"Tripel","punten":39,"tekst":"Droge afdronk."},
		{"naam":"Polderlicht","stijl":"Blond","punten":22,"tekst":"Zacht van smaak."},{"naam":"Turfschip","stijl":"Stout","punten":36,"tekst":"Gerookte mout."},
		{"naam":"Avondrood","stijl":"Tripel","punten":45,"tekst":"Honing en peer."},{"naam":"Duinpan","stijl":"Wit","punten":9,"tekst":"Wat zuur."},
		{"naam":"Middernacht","stijl":"Stout","punten":31,"tekst":"Pure cacao."},{"naam":"Hooiberg","stijl":"Blond","punten":38,"tekst":"Grassige hop."},
		{"naam":"Boezemwater","stijl":"Wit","punten":26,"tekst":"Troebel en fris."},{"naam":"Sluisdeur","stijl":"Tripel","punten":33,"tekst":"Stevig bitter."},
		{"naam":"Eb en vloed","stijl":"Blond","punten":43,"tekst":"Een tikje zilt."}]`)
	beers.Check = func(row defects.Row) (int, string) {
		for _, old := range beers.Rows {
			if on["descriptionStays"] && old["id"] == row["id"] && row["tekst"] == "" {
				row["tekst"] = old["tekst"]
			}
		}
		return 0, ""
	}
	return s
}
