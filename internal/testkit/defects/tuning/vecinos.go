package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

var commentOnPatio = steps{labs.Fill(labs.Field("Tu comentario"), "Yo llevo tierra"), labs.Click(labs.Button("Publicar")), labs.WaitUntil(labs.TextIncludes("4 comentarios"))}

// vecinos is a thread of comments in Spanish and Mithril, with replies and likes.
var vecinos = defects.App{
	Name: "vecinos",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "vecinos.html", on).Page()
		s.Table("/api/comentarios", `[
			{"firma": "Marta", "texto": "Propongo tomates junto al muro.", "padre": 0, "votos": 7},
			{"firma": "Iker", "texto": "Allí da poco el sol.", "padre": 1, "votos": 2},
			{"firma": "Nuria", "texto": "¿Quién riega en agosto?", "padre": 0, "votos": 4}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "replyAtRoot", Report: "https://github.com/Kunena/Kunena-Forum/issues/647",
			What:  "A reply is put at the end of the thread, and not under the comment that it answers.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalWrongList}, Names: "respuesta|responder",
			Steps: steps{
				labs.Click(labs.Button("Responder a Nuria")), labs.Fill(labs.Field("Tu respuesta"), "Yo puedo"), labs.Click(labs.Button("Enviar respuesta")),
				labs.WaitUntil(labs.TextIncludes("4 comentarios")),
			},
			Wrong: labs.HasCount(labs.CSS("li li"), 1),
		},
		{
			Switch: "likeResets", Report: "https://github.com/BamaCharanChhandogi/GitFinder/issues/109",
			What:  "Liking a comment sets its count of likes to 1, whatever it was.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList, labs.SignalNotSaved}, Names: "me gusta|voto",
			Steps: steps{labs.Click(labs.Button("Me gusta").In("¿Quién riega en agosto?")), labs.WaitFor(labs.Button("Ya no me gusta"))},
			Wrong: labs.Not(labs.TextIncludes("5 votos")),
		},
		{
			Switch: "boxKeepsText", Report: "https://github.com/opencollective/opencollective/issues/1542",
			What:  "A comment that was posted stays in the box, even after a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Names: "tu comentario|publicar",
			Steps: commentOnPatio,
			Wrong: labs.HasValue(labs.Field("Tu comentario"), "Yo llevo tierra"),
		},
		{
			Switch: "bornLiked", Report: "https://github.com/forem/forem/issues/18338",
			What:  "Until a reload, a new comment shows as liked with no likes, and taking the like back gives -1.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalWrongList, labs.SignalBrokenText, labs.SignalNotSaved}, Names: "ya no me gusta|-1 voto",
			Steps: commentOnPatio,
			Wrong: labs.Visible(labs.Button("Ya no me gusta")),
		},
	},
}
