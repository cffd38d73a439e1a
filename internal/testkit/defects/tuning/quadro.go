package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// quadro is a Portuguese board of jobs for a house move, in plain script, with titles that are edited in place.
var quadro = defects.App{
	Name: "quadro",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "quadro.html", on).Page()
		s.Table("/api/tarefas", `[
			{"titulo": "Embalar livros", "coluna": 0}, {"titulo": "Vender o sofá \"Oslo\" usado", "coluna": 0}, {"titulo": "Pintar a cozinha", "coluna": 0},
			{"titulo": "Mudar a morada", "coluna": 1}, {"titulo": "Alugar carrinha", "coluna": 1}, {"titulo": "Assinar contrato", "coluna": 2}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "firstMoveOnly", Report: "https://github.com/satrun77/tinyissue/issues/32",
			What:  "Only a card's first move is saved. Later ones show, and are undone by a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "avançar|recuar|por fazer|em curso|concluído",
			Steps: steps{
				labs.Click(labs.Button("Avançar Embalar livros")), labs.WaitUntil(labs.TextIncludes("Em curso (3)")),
				labs.Click(labs.Button("Avançar Embalar livros")), labs.WaitUntil(labs.TextIncludes("Concluído (2)")), labs.Visit("/"), labs.WaitFor(labs.Text("Embalar livros")),
			},
			Wrong: labs.TextIncludes("Concluído (1)"),
		},
		{
			Switch: "escapeSaves", Report: "https://github.com/nitrotasks/nitro/issues/182",
			What:  "Escape, which the editor says will cancel, saves the new title.",
			Kinds: kinds{labs.SignalWrongEffect}, Names: `\besc`,
			Steps: steps{labs.Click(labs.Button("Editar Pintar a cozinha")), labs.Fill(labs.Field("Título"), "Pintar o teto"), labs.Press("Escape"), labs.WaitUntil(labs.Gone(labs.Field("Título")))},
			Wrong: labs.TextIncludes("Pintar o teto"),
		},
		{
			Switch: "refusedDeleteWaits", Report: "https://github.com/Quentara/portfolio/issues/4",
			What:  "A deletion that was answered with No is carried out along with the next one that is confirmed.",
			Kinds: kinds{labs.SignalWrongEffect}, Names: `apagar|\bsim\b|não`,
			Steps: steps{
				labs.Click(labs.Button("Apagar Embalar livros")), labs.Click(labs.Button("Não")),
				labs.Click(labs.Button("Apagar Alugar carrinha")), labs.Click(labs.Button("Sim")), labs.WaitUntil(labs.TextIncludes("Em curso (1)")),
			},
			Wrong: labs.Not(labs.TextIncludes("Embalar livros")),
		},
		{
			Switch: "cutAtQuote", Report: "https://github.com/openopps/openopps-platform/issues/612",
			What:  "The editor shows a title only up to its first quotation mark, and saves it so.",
			Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalStaleView}, Names: "título|editar|guardar|nova tarefa",
			Steps: steps{labs.Click(labs.Button(`Editar Vender o sofá "Oslo" usado`)), labs.Click(labs.Button("Guardar")), labs.WaitUntil(labs.Gone(labs.Field("Título")))},
			Wrong: labs.Not(labs.TextIncludes("Oslo")),
		},
	},
}
