package tuning

import (
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// veckomat is a Swedish meal planner: Vue, with a day of the week at a time, dishes and a shopping list.
var veckomat = defects.App{Name: "veckomat", New: veckomatNew, Defects: []defects.Defect{
	{
		Switch: "supperBecomesLunch", Report: "https://github.com/CivicTechFredericton/mealplanner/issues/117",
		What:  "A dish that is planned for supper is gone from there when the plan is loaded again, and lunch has one more.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Names: "måltid|middag|lunch|planera",
		Steps: steps{
			labs.Select(labs.Field("Rätt"), "Raggmunk"), labs.Select(labs.Field("Måltid"), "Middag"), labs.Click(labs.Button("Planera")),
			labs.WaitUntil(labs.TextIncludes("Måltiden är planerad")), labs.Visit("/"), labs.WaitFor(labs.Button("Planera")),
		},
		Wrong: labs.Visible(labs.Button("Ta bort Raggmunk från Lunch")),
	},
	{
		Switch: "ingredientsOfOtherDay", Report: "https://github.com/COS301-SE-2023/FridgeToPlate/issues/332",
		What:  "When another day is chosen, the ingredients are still those of the day before.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "ingredienser|dag|ärtor|lax",
		Steps: steps{labs.Click(labs.Link("Tisdag")), labs.WaitUntil(labs.TextIncludes("Ingredienser för tisdag"))},
		Wrong: labs.TextIncludes("gula ärtor"),
	},
	{
		Switch: "dialogOpensOnce", Report: "https://github.com/mealie-recipes/mealie/issues/6458",
		What:  "Once a day's ingredients have been added to the shopping list, that day's button opens nothing until a reload.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Names: "handla|inköpslista",
		Steps: steps{
			labs.Click(labs.Button("Handla till dagen")), labs.Click(labs.Button("Lägg till varorna")),
			labs.WaitUntil(labs.TextIncludes("Varorna är tillagda")), labs.Click(labs.Button("Handla till dagen")),
		},
		Wrong: labs.Gone(labs.Button("Lägg till varorna")),
	},
	{
		Switch: "cutAtAmpersand", Report: "https://github.com/AppStateESS/InternshipInventory/issues/277",
		What:  "When a dish is renamed, its name is cut off at an ampersand.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved}, Names: "namn|&",
		Steps: steps{
			labs.Click(labs.Link("Rätter")), labs.Click(labs.Button("Byt namn på Raggmunk")), labs.Fill(labs.Field("Nytt namn"), "Raggmunk & sylt"),
			labs.Click(labs.Button("Spara")), labs.WaitUntil(labs.TextIncludes("Namnet är ändrat")),
		},
		Wrong: labs.Not(labs.TextIncludes("Raggmunk & sylt")),
	},
}}

func veckomatNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "veckomat.html", on).Page()
	dishes := s.Table("/api/ratter", `[
		{"namn":"Ärtsoppa","varor":["gula ärtor","senap"]},{"namn":"Ugnslax","varor":["lax","dill","citron"]},
		{"namn":"Raggmunk","varor":["potatis","ägg","lingon"]},{"namn":"Svamprisotto","varor":["ris","kantareller"]},{"namn":"Kålpudding","varor":["vitkål","färs"]}]`)
	plan := s.Table("/api/plan", `[
		{"dag":0,"mal":"Lunch","ratt":1},{"dag":0,"mal":"Middag","ratt":2},{"dag":1,"mal":"Middag","ratt":4},
		{"dag":2,"mal":"Lunch","ratt":3},{"dag":3,"mal":"Middag","ratt":5},{"dag":4,"mal":"Middag","ratt":2}]`)
	plan.Check = func(row defects.Row) (int, string) {
		if on["supperBecomesLunch"] {
			row["mal"] = "Lunch"
		}
		return 0, ""
	}
	s.Table("/api/inkop", `[{"vara":"kaffe","klar":false},{"vara":"knäckebröd","klar":true}]`)
	s.HandleFunc("POST /api/ratter/{id}/namn", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseFloat(r.PathValue("id"), 64)
		body, _ := io.ReadAll(r.Body)
		field, _, _ := strings.Cut(strings.TrimPrefix(string(body), "namn="), "&")
		name, _ := url.PathUnescape(field)
		for _, dish := range dishes.Rows {
			if dish["id"] == id && name != "" {
				dish["namn"] = strings.TrimSpace(name)
				defects.JSON(w, http.StatusOK, dish)
				return
			}
		}
		defects.JSON(w, http.StatusUnprocessableEntity, defects.Row{"error": "Namnet gick inte att spara."})
	})
	return s
}
