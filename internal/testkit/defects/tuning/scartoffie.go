package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// scartoffie is an Italian list of paperwork: Mithril, with a list to tick, and a page with tabs for each task.
var scartoffie = defects.App{Name: "scartoffie", New: scartoffieNew, Defects: []defects.Defect{
	{
		Switch: "selectsHidden", Report: "https://github.com/predixdesignsystem/px-data-table/issues/86",
		What:  "Select all also selects the tasks that the filter hides, so they are deleted with the others.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "selezion|elimina|filtra",
		Steps: steps{labs.Fill(labs.Field("Filtra"), "rinnovare"), labs.WaitUntil(labs.Gone(labs.Link("Pagare il bollo"))), labs.Check(labs.Field("Seleziona tutte")), labs.WaitFor(labs.Button("Elimina le selezionate"))},
		Wrong: labs.TextIncludes("Selezionate: 5"),
	},
	{
		Switch: "dateWipesSteps", Report: "https://github.com/chrisvel/tududi/issues/1110",
		What:  "Changing a task's due date deletes its subtasks, unless their tab has been opened first.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: "scadenza|passi|rimanda",
		Steps: steps{
			labs.Click(labs.Link("Rinnovare il passaporto")), labs.Click(labs.Button("Rimanda di una settimana")), labs.WaitUntil(labs.TextIncludes("Scadenza salvata")),
			labs.Click(labs.Link("Passi")), labs.WaitFor(labs.Field("Nuovo passo")),
		},
		Wrong: labs.TextIncludes("Nessun passo"),
	},
	{
		Switch: "deletedStepStays", Report: "https://github.com/linnovate/root/issues/1218",
		What:  "A subtask that is deleted stays on the page until that is loaded again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalWrongList}, Names: "togli|pass[oi]",
		Steps: steps{labs.Click(labs.Link("Rinnovare il passaporto")), labs.Click(labs.Link("Passi")), labs.Click(labs.Button("Togli Fare le foto")), labs.WaitUntil(labs.TextIncludes("Passo tolto"))},
		Wrong: labs.TextIncludes("Fare le foto"),
	},
	{
		Switch: "entityInEditor", Report: "https://github.com/FordLabs/retroquest/issues/38",
		What:  "An ampersand in a note is an entity when the note is edited, and is saved as that.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalBrokenText, labs.SignalNotSaved}, Names: "nota|&|modifica",
		Steps: steps{
			labs.Click(labs.Link("Pagare il bollo")), labs.Click(labs.Link("Note")), labs.Fill(labs.Field("Nuova nota"), "Targa & libretto"), labs.Click(labs.Button("Aggiungi")),
			labs.Click(labs.Button("Modifica")), labs.Click(labs.Button("Salva")), labs.WaitUntil(labs.TextIncludes("Nota modificata")),
		},
		Wrong: labs.TextIncludes("&amp;"),
	},
}}

func scartoffieNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "scartoffie.html", on).Page()
	s.Table("/api/pratiche", `[
		{"titolo":"Rinnovare il passaporto","scadenza":"2031-03-14","passi":[{"testo":"Fare le foto","fatto":true},{"testo":"Prenotare in questura","fatto":false}],"note":["Portare il vecchio documento"]},
		{"titolo":"Pagare il bollo","scadenza":"2031-01-31","passi":[{"testo":"Calcolare l’importo","fatto":false}],"note":[]},
		{"titolo":"Rinnovare la patente","scadenza":"2031-06-02","passi":[{"testo":"Visita medica","fatto":false},{"testo":"Versare i diritti","fatto":false}],"note":[]},
		{"titolo":"Disdire la palestra","scadenza":"2031-02-10","passi":[{"testo":"Scrivere la lettera","fatto":true}],"note":["Serve un mese di preavviso"]},
		{"titolo":"Cambiare residenza","scadenza":"2031-04-22","passi":[{"testo":"Firmare il modulo","fatto":false}],"note":["Sportello aperto solo la mattina"]}]`)
	return s
}
