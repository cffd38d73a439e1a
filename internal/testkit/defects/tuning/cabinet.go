package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// cabinet is a French vet's diary in jQuery, with no form elements.
var cabinet = defects.App{
	Name: "cabinet",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "cabinet.html", on).Page("/soins", "/salles")
		s.Table("/ajax/rdv", `[
			{"animal": "Biscotte", "jour": "2027-03-08", "debut": "09:00", "fin": "09:30"},
			{"animal": "Réglisse", "jour": "2027-03-08", "debut": "14:15", "fin": "15:00"},
			{"animal": "Pistache", "jour": "2027-03-11", "debut": "10:30", "fin": "11:45"}]`)
		s.Table("/ajax/soins", `[{"libelle": "Vaccination", "tarif": 55}, {"libelle": "Détartrage", "tarif": 120}, {"libelle": "Bilan sanguin", "tarif": 78}]`)
		rooms := s.Table("/ajax/salles", `[{"nom": "Consultation"}, {"nom": "Radiologie"}]`)
		rooms.Check = func(room defects.Row) (int, string) {
			if slices.ContainsFunc(rooms.Rows, func(other defects.Row) bool { return other["nom"] == room["nom"] }) {
				return http.StatusConflict, "Une salle porte déjà ce nom."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "firstRow", Report: "https://github.com/charaf113/OneRakTa3ref/issues/26",
			What:  "Editing any treatment changes the first one.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Page: "^/soins",
			Steps: steps{labs.Visit("/soins"), labs.Click(labs.Button("Modifier").In("Bilan sanguin")), labs.Click(labs.Button("Valider"))},
			Wrong: labs.Not(labs.TextIncludes("Vaccination")),
		},
		{
			Switch: "endIgnored", Report: "https://github.com/clowdfish/ttg-frontend/issues/88",
			What:  "A new appointment keeps the default end, whatever is entered.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: `\bfin\b`,
			Steps: steps{
				labs.Click(labs.Button("Nouveau rendez-vous")), labs.Fill(labs.Field("Animal"), "Rex"), labs.Fill(labs.Field("Fin"), "16:20"),
				labs.Click(labs.Button("Valider")), labs.WaitFor(labs.Text("Rex")),
			},
			Wrong: labs.Not(labs.TextIncludes("16:20")),
		},
		{
			Switch: "deletesAnyway", Report: "https://github.com/modoboa/modoboa/issues/179",
			What:  "An appointment is deleted although the question is answered with No.",
			Kinds: kinds{labs.SignalWrongEffect}, Page: "^/$", Names: `supprimer|\bnon\b`,
			Steps: steps{labs.Click(labs.Button("Supprimer").In("Pistache")), labs.Click(labs.Button("Non")), labs.Visit("/"), labs.WaitFor(labs.Text("Biscotte"))},
			Wrong: labs.Not(labs.TextIncludes("Pistache")),
		},
		{
			Switch: "staleRooms", Report: "https://github.com/PnX-SI/TaxHub/issues/115",
			What:  "A new room is listed only after a reload.",
			Kinds: kinds{labs.SignalStaleView}, Page: "^/salles",
			Steps: steps{labs.Visit("/salles"), labs.Click(labs.Button("Nouvelle salle")), labs.Fill(labs.Field("Nom"), "Bloc"), labs.Click(labs.Button("Valider"))},
			Wrong: labs.Not(labs.TextIncludes("Bloc")),
		},
		{
			Switch: "silentConflict", Report: "https://github.com/jvelo/mayocat-shop/issues/34",
			What:  "A room whose name is taken is refused with a 409, and the form says nothing.",
			Kinds: kinds{labs.SignalSilentFailure, labs.SignalDeadControl}, Page: "^/salles", Names: "valider|/ajax/salles",
			Steps: steps{labs.Visit("/salles"), labs.Click(labs.Button("Nouvelle salle")), labs.Fill(labs.Field("Nom"), "Radiologie"), labs.Click(labs.Button("Valider"))},
			Wrong: labs.Not(labs.TextIncludes("déjà ce nom")),
		},
	},
}
