package tuning

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// spizarka is a Polish kitchen helper: plain JavaScript, with recipes, preserves, shopping lists and a notepad.
var spizarka = defects.App{Name: "spizarka", New: spizarkaNew, Defects: []defects.Defect{
	{
		Switch: "twoLists", Report: "https://github.com/mealie-recipes/mealie/issues/1037",
		What:  "Making a shopping list from a recipe makes two equal lists.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "utwórz|zakup|listy|listę",
		Steps: steps{
			labs.Click(labs.Button("Utwórz listę: Żurek")), labs.WaitUntil(labs.TextIncludes("Lista jest gotowa")),
			labs.Click(labs.Link("Zakupy")), labs.WaitUntil(labs.TextIncludes("Listy zakupów")),
		},
		Wrong: labs.HasCount(labs.Button("Usuń listę: Żurek"), 2),
	},
	{
		Switch: "filterKeepsPage", Report: "https://github.com/microsoft-search/pnp-modern-search/issues/322",
		What:  "A filter that is chosen on a later page keeps that page, so the recipes that match are not shown.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "rodzaj|strona|następna|zupy|desery|dania|filter",
		Steps: steps{labs.Click(labs.Button("Następna")), labs.WaitUntil(labs.TextIncludes("Strona 2")), labs.Select(labs.Field("Rodzaj"), "Zupy")},
		Wrong: labs.TextIncludes("Strona 2 z 1"),
	},
	{
		Switch: "jarCountStale", Report: "https://github.com/HabitRPG/habitica/issues/1821",
		What:  "When a jar is used up, the number in its shelf's heading stays as it was until the view is opened again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "zużyj|słoik|przetwory|dżemy|kiszonki",
		Steps: steps{labs.Click(labs.Link("Przetwory")), labs.Click(labs.Button("Zużyj: Powidła")), labs.WaitUntil(labs.TextIncludes("Słoik zużyty"))},
		Wrong: labs.TextIncludes("Dżemy (3)"),
	},
	{
		Switch: "noteCut", Report: "https://github.com/SuiteCRM/SuiteCRM/issues/65",
		What:  "The notepad loses everything from an ampersand on.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalStaleView}, Names: "notat|&",
		Steps: steps{
			labs.Click(labs.Link("Notatnik")), labs.Fill(labs.Field("Notatka"), "sól & pieprz"), labs.Click(labs.Button("Zapisz")),
			labs.WaitUntil(labs.TextIncludes("Notatka zapisana")), labs.Visit("/notatnik"), labs.WaitFor(labs.Button("Zapisz")),
		},
		Wrong: labs.Not(labs.HasValue(labs.Field("Notatka"), "sól & pieprz")),
	},
}}

func spizarkaNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "spizarka.html", on).Page("/przetwory", "/zakupy", "/notatnik")
	s.Table("/api/przepisy", `[
		{"nazwa":"Żurek","rodzaj":"Zupy","sklad":["zakwas","jajka"]},{"nazwa":"Sernik","rodzaj":"Desery","sklad":["twaróg","cukier"]},
		{"nazwa":"Gołąbki","rodzaj":"Dania","sklad":["kapusta","ryż"]},{"nazwa":"Barszcz","rodzaj":"Zupy","sklad":["buraki","czosnek"]},
		{"nazwa":"Pierogi","rodzaj":"Dania","sklad":["mąka","ziemniaki"]},{"nazwa":"Szarlotka","rodzaj":"Desery","sklad":["jabłka","masło"]},
		{"nazwa":"Krupnik","rodzaj":"Zupy","sklad":["kasza","marchew"]},{"nazwa":"Bigos","rodzaj":"Dania","sklad":["kapusta","grzyby"]},
		{"nazwa":"Makowiec","rodzaj":"Desery","sklad":["mak","miód"]},{"nazwa":"Kopytka","rodzaj":"Dania","sklad":["ziemniaki","mąka"]},
		{"nazwa":"Chłodnik","rodzaj":"Zupy","sklad":["botwina","kefir"]}]`)
	s.Table("/api/sloiki", `[
		{"nazwa":"Powidła","polka":"Dżemy"},{"nazwa":"Morele","polka":"Dżemy"},{"nazwa":"Agrest","polka":"Dżemy"},
		{"nazwa":"Ogórki","polka":"Kiszonki"},{"nazwa":"Rzodkiewki","polka":"Kiszonki"}]`)
	s.Table("/api/listy", `[{"nazwa":"Sobotni targ","pozycje":[{"co":"koperek","mam":false},{"co":"śliwki","mam":true}]}]`)
	note := "Oddać sąsiadom formę do babki."
	s.HandleFunc("GET /api/notatka", func(w http.ResponseWriter, _ *http.Request) { defects.JSON(w, http.StatusOK, note) })
	s.HandleFunc("POST /api/notatka", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		field, _, _ := strings.Cut(strings.TrimPrefix(string(body), "tekst="), "&")
		note, _ = url.PathUnescape(field)
		w.WriteHeader(http.StatusNoContent)
	})
	return s
}
