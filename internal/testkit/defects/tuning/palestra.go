package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// palestra is an Italian gym's list of courses in Bootstrap, with three modal dialogs, on a laptop's screen.
var palestra = defects.App{
	Name: "palestra",
	User: labs.Participant{Viewport: labs.Viewport{Width: 1280, Height: 720}},
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "palestra.html", on).Page()
		s.Table("/rest/orari", `[{"giorni": ["7-22", "7-22", "7-22", "7-22", "7-21", "9-18", "9-13"]}]`)
		courses := s.Table("/rest/corsi", `[
			{"nome": "Pilates", "sala": "Sala blu", "posti": 14}, {"nome": "Zumba", "sala": "Sala grande", "posti": 30},
			{"nome": "Karate", "sala": "Sala grande", "posti": 18}, {"nome": "Spinning", "sala": "Sala blu", "posti": 22},
			{"nome": "Acquagym", "sala": "Piscina", "posti": 12}, {"nome": "Yoga", "sala": "Sala blu", "posti": 16},
			{"nome": "Boxe", "sala": "Sala grande", "posti": 8}]`)
		courses.Check = func(course defects.Row) (int, string) {
			if slices.ContainsFunc(courses.Rows, func(other defects.Row) bool {
				return other["nome"] == course["nome"] && (on["ownNameTaken"] || other["id"] != course["id"])
			}) {
				return http.StatusUnprocessableEntity, "Esiste già un corso con questo nome."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "ownNameTaken", Report: "https://github.com/iomad/iomad/issues/2299",
			What:  "An edit that keeps the course's name is refused, because that name exists.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStuck, labs.SignalWrongEffect}, Names: "esiste già|salva corso|/rest/corsi",
			Steps: steps{
				labs.Click(labs.Button("Modifica").In("Zumba")), labs.Fill(labs.Field("Posti disponibili"), "25"), labs.Click(labs.Button("Salva corso")),
				labs.WaitUntil(labs.TextMatches("Esiste già|Corso salvato")),
			},
			Wrong: labs.TextIncludes("Esiste già"),
		},
		{
			Switch: "sortsOnePage", Report: "https://github.com/bcgov/entity/issues/25308",
			What:  "Sorting orders the rows of the current page only.",
			Kinds: kinds{labs.SignalWrongList}, Names: `\bcorso\b|posti`,
			Steps: steps{labs.WaitFor(labs.Text("Zumba")), labs.Click(labs.Button("Corso"))},
			Wrong: labs.Not(labs.TextIncludes("Acquagym")),
		},
		{
			Switch: "backdropStays", Report: "https://github.com/hharnisc/meteor-accounts-admin-ui-bootstrap-3/issues/36",
			What:  "After a deletion the dialog's backdrop stays, and nothing can be clicked until a reload.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "elimina|backdrop|cover",
			Steps: steps{labs.Click(labs.Button("Elimina").In("Zumba")), labs.Click(labs.Button("Sì, elimina")), labs.WaitUntil(labs.TextIncludes("Corso rimosso"))},
			Wrong: labs.Visible(labs.CSS(".modal-backdrop")),
		},
		{
			Switch: "tallDialog", Report: "https://github.com/tilemill-project/tilemill/issues/1784",
			What:  "The dialog of opening hours is taller than the screen and does not scroll, so its Save button is out of reach.",
			Kinds: kinds{labs.SignalCutOff, labs.SignalStuck}, Names: "orari|sabato|domenica",
			Steps: steps{
				labs.Click(labs.Button("Orari di apertura")), labs.WaitFor(labs.Field("Lunedì")),
				{Kind: labs.ActionScroll, X: 640, Y: 400, DY: 2000}, {Kind: labs.ActionClick, X: 640, Y: 655},
			},
			Wrong: labs.Not(labs.TextIncludes("Orari salvati")),
		},
	},
}
