package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// yomikake is a Japanese bookmark manager: Mithril with routes for tags, stars, the trash and an edit page.
var yomikake = defects.App{Name: "yomikake", New: yomikakeNew, Defects: []defects.Defect{
	{
		Switch: "trashCounted", Report: "https://github.com/paperless-ngx/paperless-ngx/issues/7108",
		What:  "A tag's count includes the bookmarks in the trash, which its list leaves out.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "料理|旅行|技術|タグ|ごみ箱",
		Steps: steps{labs.Click(labs.Button("ごみ箱へ").In("だしの取り方")), labs.WaitUntil(labs.TextIncludes("ごみ箱（1）"))},
		Wrong: labs.TextIncludes("料理（3）"),
	},
	{
		Switch: "searchKeepsPage", Report: "https://github.com/aliasvault/aliasvault/issues/705",
		What:  "A search from the second page stays on that page, and shows none of what it found.",
		Kinds: kinds{labs.SignalWrongList}, Names: "検索|次へ|ページ|該当",
		Steps: steps{labs.Click(labs.Button("次へ")), labs.Fill(labs.Field("タイトルを検索"), "だし"), labs.WaitUntil(labs.TextIncludes("全1件"))},
		Wrong: labs.TextIncludes("該当するブックマークはありません"),
	},
	{
		Switch: "noteNotCleared", Report: "https://github.com/participedia/api/issues/494",
		What:  "A note can be changed but not emptied: the old one is kept.",
		Kinds: kinds{labs.SignalNotSaved}, Names: "メモ",
		Steps: steps{labs.Click(labs.Link("編集").In("だしの取り方")), labs.Fill(labs.Field("メモ"), ""), labs.Click(labs.Button("保存")), labs.WaitUntil(labs.TextIncludes("全9件"))},
		Wrong: labs.TextIncludes("昆布は一晩水につける"),
	},
	{
		Switch: "tagResets", Report: "https://github.com/ecsion/eSeaGrant-Client-Bug-Tracker/issues/246",
		What:  "The edit page always shows the first tag, and saving it overwrites the bookmark's own.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "タグ|料理",
		Steps: steps{labs.Click(labs.Link("編集").In("夜行列車の旅")), labs.WaitFor(labs.Field("タグ"))},
		Wrong: labs.HasValue(labs.Field("タグ"), "料理"),
	},
}}

func yomikakeNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "yomikake.html", on).Page("/starred", "/trash", "/tags/{tag}", "/edit/{id}")
	marks := s.Table("/api/bookmarks", `[
		{"title":"梅干しを漬ける","url":"https://example.org/ume","tag":"料理","note":"塩は一割八分","day":"2024-11-02"},
		{"title":"正規表現の基礎","url":"https://example.org/regex","tag":"技術","note":"練習問題つき","day":"2024-11-19","star":true},
		{"title":"離島の歩き方","url":"https://example.org/island","tag":"旅行","note":"船は一日二便","day":"2024-12-08"},
		{"title":"バックアップ入門","url":"https://example.org/backup","tag":"技術","note":"週末に試す","day":"2024-12-27"},
		{"title":"土鍋でご飯","url":"https://example.org/donabe","tag":"料理","note":"蒸らしは十分","day":"2025-01-10"},
		{"title":"山あいの温泉","url":"https://example.org/onsen","tag":"旅行","note":"冬は通行止め","day":"2025-01-24","star":true},
		{"title":"配色の考え方","url":"https://example.org/colour","tag":"技術","note":"後半が参考になる","day":"2025-02-05"},
		{"title":"夜行列車の旅","url":"https://example.org/train","tag":"旅行","note":"予約は一か月前から","day":"2025-02-21"},
		{"title":"だしの取り方","url":"https://example.org/dashi","tag":"料理","note":"昆布は一晩水につける","day":"2025-03-09"}]`)
	marks.Check = func(row defects.Row) (int, string) {
		for _, old := range marks.Rows {
			if on["noteNotCleared"] && old["id"] == row["id"] && row["note"] == "" {
				row["note"] = old["note"]
			}
		}
		return 0, ""
	}
	return s
}
