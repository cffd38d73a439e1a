package tuning

import (
	"net/http"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// retsepty is a Ukrainian recipe book in Vue: an accordion, a filter form with an Apply button, and slow writes.
var retsepty = defects.App{Name: "retsepty", New: retseptyNew, Defects: []defects.Defect{
	{
		Switch: "newNeedsReload", Report: "https://github.com/open-eats/OpenEats/issues/39",
		What:  "The list is cached, so a new recipe is missing from it until a reload.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved, labs.SignalWrongList}, Names: "зберегти|додати|новий рецепт|назва|рецептів",
		Steps: steps{
			labs.Click(labs.Button("Додати рецепт")), labs.Fill(labs.Field("Назва"), "Кутя"), labs.Fill(labs.Field("Інгредієнти"), "Пшениця, мак, мед"),
			labs.Click(labs.Button("Зберегти")), labs.WaitUntil(labs.TextIncludes("Рецепт збережено")),
		},
		Wrong: labs.Not(labs.TextIncludes("Кутя")),
	},
	{
		Switch: "endlessSpinner", Report: "https://github.com/aaroncox/chainbb-frontend/issues/13",
		What:  "When nothing is found, the spinner never stops.",
		Kinds: kinds{labs.SignalStuck}, Names: "завантаження|застосувати|пошук|spinner|loading",
		Steps: steps{labs.Fill(labs.Field("Пошук за назвою"), "піца"), labs.Click(labs.Button("Застосувати")), {Kind: labs.ActionWait, Wait: time.Second}},
		Wrong: labs.TextIncludes("Завантаження"),
	},
	{
		Switch: "resetKeepsFilter", Report: "https://github.com/andersonopt/app-user-docs/issues/324",
		What:  "The button that clears the filter empties its fields, and leaves the list filtered.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalDeadControl}, Names: "скинути|фільтр",
		Steps: steps{
			labs.Select(labs.Field("Розділ"), "Супи"), labs.Click(labs.Button("Застосувати")), labs.WaitUntil(labs.TextIncludes("Рецептів: 2")),
			labs.Click(labs.Button("Скинути фільтр")), {Kind: labs.ActionWait, Wait: time.Second},
		},
		Wrong: labs.TextIncludes("Рецептів: 2"),
	},
	{
		Switch: "saveStaysDisabled", Report: "https://github.com/SparkDevNetwork/Rock/issues/130",
		What:  "After a validation error, Save stays disabled although the field is corrected.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "зберегти",
		Steps: steps{
			labs.Click(labs.Button("Додати рецепт")), labs.Fill(labs.Field("Назва"), "Кутя"), labs.Click(labs.Button("Зберегти")),
			labs.WaitUntil(labs.TextIncludes("Вкажіть інгредієнти")), labs.Fill(labs.Field("Інгредієнти"), "Пшениця, мак, мед"),
		},
		Wrong: labs.HasState(labs.Button("Зберегти"), "disabled"),
	},
}}

func retseptyNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "retsepty.html", on).Page()
	s.Table("/api/recipes", `[
		{"name":"Борщ","part":"Супи","minutes":120,"items":"Буряк, капуста, картопля, 2,5 л бульйону"},
		{"name":"Вареники з вишнями","part":"Солодке","minutes":60,"items":"Борошно, кефір, 0,5 кг вишень"},
		{"name":"Голубці","part":"Другі страви","minutes":90,"items":"Капуста, рис, фарш, томатний сік"},
		{"name":"Деруни","part":"Другі страви","minutes":35,"items":"Картопля, цибуля, яйце, сметана"},
		{"name":"Сирники","part":"Солодке","minutes":25,"items":"Сир, яйце, борошно, родзинки"},
		{"name":"Юшка грибна","part":"Супи","minutes":50,"items":"Білі гриби, морква, пшоно"}]`).Check = func(defects.Row) (int, string) {
		time.Sleep(350 * time.Millisecond)
		return 0, ""
	}
	return s
}
