package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// despesas is a Brazilian household budget in Bootstrap: a sortable table, a dropdown in each row, and a modal.
var despesas = defects.App{Name: "despesas", New: despesasNew, Defects: []defects.Defect{
	{
		Switch: "dayBefore", Report: "https://github.com/teelur/budget-board/issues/710",
		What:  "A new expense gets the day before the one that was entered. Editing one keeps the day.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: `\bdata\b|\d\d/\d\d/\d{4}|\d{4}-\d\d-\d\d`,
		Steps: despesasAdd("40"),
		Wrong: labs.TextIncludes("28/01/2025"),
	},
	{
		Switch: "centsDropped", Report: "https://github.com/moneymanagerex/moneymanagerex/issues/7123",
		What:  "What follows the comma of a new expense's amount is dropped. Editing it keeps the cents.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: `valor|,00`,
		Steps: despesasAdd("275,50"),
		Wrong: labs.TextIncludes("275,00"),
	},
	{
		Switch: "amountsAsText", Report: "https://github.com/softwaresaved/lowfat/issues/774",
		What:  "Amounts are sorted as text, so that 1.450,00 comes before 9,50.",
		Kinds: kinds{labs.SignalWrongList}, Names: "valor",
		Steps: steps{labs.Click(labs.Button("Valor"))},
		Wrong: labs.TextMatches("(?s)Aluguel.*Padaria"),
	},
	{
		Switch: "modalWontClose", Report: "https://github.com/n2cms/n2cms/issues/586",
		What:  "Neither the cross nor Cancel closes the modal; a click outside it does.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Names: "fechar|cancelar|nova despesa|editar despesa",
		Steps: steps{labs.Click(labs.Button("Nova despesa")), labs.Click(labs.Button("Cancelar"))},
		Wrong: labs.Visible(labs.Button("Salvar")),
	},
}}

func despesasAdd(amount string) steps {
	return steps{
		labs.Click(labs.Button("Nova despesa")), labs.Fill(labs.Field("Descrição"), "Dentista"), labs.Fill(labs.Field("Data"), "2025-01-29"),
		labs.Fill(labs.Field("Valor (R$)"), amount), labs.Click(labs.Button("Salvar")), labs.WaitUntil(labs.TextIncludes("Despesa salva")),
	}
}

func despesasNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "despesas.html", on).Page()
	s.Table("/api/despesas", `[
		{"name":"Aluguel","day":"2025-02-05","kind":"Moradia","cents":145000},
		{"name":"Padaria","day":"2025-02-03","kind":"Alimentação","cents":950},
		{"name":"Conta de luz","day":"2025-02-14","kind":"Moradia","cents":23540},
		{"name":"Passagem de ônibus","day":"2025-01-22","kind":"Transporte","cents":7500},
		{"name":"Feira livre","day":"2025-02-16","kind":"Alimentação","cents":11280},
		{"name":"Cinema","day":"2025-01-18","kind":"Lazer","cents":6400}]`)
	return s
}
