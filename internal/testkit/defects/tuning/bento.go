package tuning

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// bento is a Japanese lunch shop's menu in Vue: cards, hash routes, and one POST endpoint for all calls.
var bento = defects.App{Name: "bento", New: newLunchMenu, Defects: []defects.Defect{
	{
		Switch: "newNeedsReload", Report: "https://github.com/open-sauced/open-sauced/issues/17",
		What:  "A new lunch is missing from the list to which the form returns, until a reload.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved, labs.SignalWrongList}, Names: "登録|商品名|お品書き",
		Steps: steps{
			labs.Click(labs.Link("新規登録")), labs.Fill(labs.Field("商品名"), "天むす弁当"), labs.Fill(labs.Field("価格（円）"), "720"),
			labs.Click(labs.Button("登録する")), labs.WaitUntil(labs.TextIncludes("のり弁当")),
		},
		Wrong: labs.Gone(labs.Link("天むす弁当を編集")),
	},
	{
		Switch: "pricesAsText", Report: "https://github.com/OpenBazaar/openbazaar-desktop/issues/1910",
		What:  "The orders by price compare prices as text, so that 1,280 yen comes before 480.",
		Kinds: kinds{labs.SignalWrongList}, Names: "並び順|価格|安い順|高い順",
		Steps: steps{labs.WaitFor(labs.Text("のり弁当")), labs.Select(labs.Field("並び順"), "価格の安い順")},
		Wrong: labs.TextMatches(`(?s)うなぎ弁当.*のり弁当`),
	},
	{
		Switch: "emptiedNoteReturns", Report: "https://github.com/TechnitiumSoftware/DnsServer/issues/1901",
		What:  "A description can be changed, but if it is emptied the old one comes back.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "説明",
		Steps: steps{labs.Click(labs.Link("のり弁当を編集")), labs.Fill(labs.Field("説明"), ""), labs.Click(labs.Button("保存する")), labs.WaitFor(labs.Field("並び順"))},
		Wrong: labs.TextIncludes("ちくわ天"),
	},
	{
		Switch: "firstRadioSaved", Report: "https://github.com/wp-shortcake/shortcake/issues/216",
		What:  "The kind of rice shows the choice that is made, and the first one is always saved.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: "ご飯|白米|玄米|五穀米",
		Steps: steps{labs.Click(labs.Link("のり弁当を編集")), labs.Check(labs.Field("五穀米")), labs.Click(labs.Button("保存する")), labs.WaitFor(labs.Field("並び順"))},
		Wrong: labs.Not(labs.TextIncludes("五穀米")),
	},
}}

type lunch struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Price int    `json:"price"`
	Rice  string `json:"rice"`
	Note  string `json:"note"`
}

func newLunchMenu(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "bento.html", on).Page()
	last, menu := 6, []lunch{
		{1, "のり弁当", 480, "白米", "ちくわ天と白身フライ入り"}, {2, "うなぎ弁当", 2400, "白米", "前日までの予約制"},
		{3, "唐揚げ弁当", 650, "白米", "醤油だれの唐揚げ五個"}, {4, "幕の内弁当", 1280, "白米", "季節のおかず八品"},
		{5, "焼き鮭弁当", 590, "玄米", "甘塩の切り身を使用"}, {6, "野菜弁当", 980, "玄米", "肉と魚は不使用"},
	}
	s.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			OperationName string
			Variables     lunch
		}
		err := json.NewDecoder(r.Body).Decode(&call)
		l, answer := call.Variables, defects.Row{}
		i := slices.IndexFunc(menu, func(other lunch) bool { return other.ID == l.ID })
		switch {
		case err == nil && call.OperationName == "Lunches":
			answer["data"] = defects.Row{"lunches": menu}
		case err == nil && call.OperationName == "AddLunch":
			last++
			l.ID = last
			menu = append(menu, l)
			answer["data"] = defects.Row{"lunch": l}
		case i >= 0 && call.OperationName == "UpdateLunch":
			if on["emptiedNoteReturns"] {
				l.Note = cmp.Or(l.Note, menu[i].Note)
			}
			menu[i] = l
			answer["data"] = defects.Row{"lunch": l}
		case i >= 0 && call.OperationName == "DeleteLunch":
			menu = slices.Delete(menu, i, i+1)
			answer["data"] = defects.Row{"id": l.ID}
		default:
			answer["errors"] = []defects.Row{{"message": "invalid operation"}}
		}
		defects.JSON(w, http.StatusOK, answer)
	})
	return s
}
