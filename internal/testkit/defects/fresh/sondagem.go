package fresh

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// sondagem is a canteen's survey in React, in Portuguese: its questions, a form to answer them, and the results.
var sondagem = defects.App{
	Name: "sondagem",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "sondagem.html", on).Page()
		questions := s.Table("/api/perguntas", `[
			{"texto": "Que nota você dá ao almoço?", "tipo": "escala", "notas": 5, "opcoes": []},
			{"texto": "Qual sobremesa você prefere?", "tipo": "escolha", "notas": 5, "opcoes": ["Pudim", "Fruta", "Gelatina"]},
			{"texto": "Quando você costuma almoçar?", "tipo": "escolha", "notas": 5, "opcoes": ["Antes do meio-dia", "Ao meio-dia", "Mais tarde"]}]`)
		answers := s.Table("/api/respostas", `[{"valores": {"1": "4", "2": "Pudim"}}, {"valores": {"1": "5", "2": "Fruta"}}, {"valores": {"1": "4", "2": "Pudim"}}]`)
		s.HandleFunc("DELETE /api/perguntas/{id}", func(w http.ResponseWriter, r *http.Request) {
			key := r.PathValue("id")
			for _, answer := range answers.Rows {
				values, _ := answer["valores"].(map[string]any)
				if values[key] != nil && on["answeredUndeletable"] {
					defects.JSON(w, http.StatusInternalServerError, defects.Row{"error": "Internal Server Error"})
					return
				}
				delete(values, key)
			}
			id, _ := strconv.ParseFloat(key, 64)
			questions.Rows = slices.DeleteFunc(questions.Rows, func(q defects.Row) bool { return q["id"] == id })
			w.WriteHeader(http.StatusNoContent)
		})
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "editMakesAnother", Report: "https://github.com/learning-unlimited/ESP-Website/issues/3062",
			What:  "Saving an edited rating question adds another question and leaves the old one as it was.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "salvar|editar|notas|que nota|enunciado",
			Steps: steps{
				labs.Click(labs.Button("Editar: Que nota você dá ao almoço?")), labs.Fill(labs.Field("Número de notas"), "10"),
				labs.Click(labs.Button("Salvar")), labs.WaitUntil(labs.TextIncludes("Notas de 1 a 10")),
			},
			Wrong: labs.TextIncludes("Notas de 1 a 5"),
		},
		{
			Switch: "onlyFirstOption", Report: "https://github.com/csmith1188/Formbar.js/issues/701",
			What:  "The editor of a saved choice question shows only its first option.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongList}, Names: "opç|fruta|gelatina|meio-dia|mais tarde",
			Steps: steps{labs.Click(labs.Button("Editar: Qual sobremesa você prefere?")), labs.WaitFor(labs.Field("Opção 1"))},
			Wrong: labs.Gone(labs.Field("Opção 2")),
		},
		{
			Switch: "answeredUndeletable", Report: "https://github.com/liqd/a4-opin/issues/749",
			What:  "Deleting a question that someone has answered ends in error 500.",
			Kinds: kinds{labs.SignalServerError}, Names: "excluir|DELETE|perguntas",
			Steps: steps{
				labs.Click(labs.Button("Excluir: Qual sobremesa você prefere?")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextMatches("Pergunta excluída|Não foi possível")),
			},
			Wrong: labs.TextIncludes("erro 500"),
		},
		{
			Switch: "noWayToFirst", Report: "https://github.com/kendriya/QuizMvc5/issues/37",
			What:  "In the results the second question has no Previous button, so one cannot step back to the first.",
			Kinds: kinds{labs.SignalStuck, labs.SignalWrongList, labs.SignalCutOff}, Names: "anterior|pergunta [12] de",
			Steps: steps{labs.Click(labs.Link("Resultados")), labs.Click(labs.Button("Próxima")), labs.WaitUntil(labs.TextIncludes("Pergunta 2 de 3"))},
			Wrong: labs.Gone(labs.Button("Anterior")),
		},
	},
}
