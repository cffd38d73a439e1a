package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// kenkyu is a Japanese notebook of research topics in React: a list at the side, and the chosen topic with its comments.
var kenkyu = defects.App{
	Name: "kenkyu",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "kenkyu.html", on).Page("/themes/{id}")
		s.Table("/api/comments", `[{"theme": 1, "text": "採水は毎週月曜日に行います。"}, {"theme": 3, "text": "巣箱を二つ追加しました。"}]`)
		themes := s.Table("/api/themes", `[
			{"name": "河川の水質", "summary": "上流と下流の三地点で比べる。"}, {"name": "土壌の微生物", "summary": "畑と林の土を培養する。"},
			{"name": "野鳥の分布", "summary": "公園で朝に数える。"}, {"name": "風力発電", "summary": "羽根の形を変えて試す。"}, {"name": "発酵食品", "summary": "温度と酸味の関係を調べる。"}]`)
		themes.Check = func(theme defects.Row) (int, string) {
			for _, old := range themes.Rows {
				if on["emptyIgnored"] && old["id"] == theme["id"] && theme["summary"] == "" {
					theme["summary"] = old["summary"]
				}
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "sidebarKeepsName", Report: "https://github.com/TracksApp/tracks/issues/1797",
			What:  "After a topic is renamed, the list at the side has its old name until a reload.",
			Kinds: kinds{labs.SignalStaleView}, Names: "テーマ名|保存|テーマ一覧",
			Steps: steps{labs.Visit("/themes/4"), labs.Click(labs.Button("編集")), labs.Fill(labs.Field("テーマ名"), "Solar"), labs.Click(labs.Button("保存")), labs.WaitFor(labs.Button("編集"))},
			Wrong: labs.Visible(labs.Link("風力発電")),
		},
		{
			Switch: "backKeepsView", Report: "https://github.com/bugy/script-server/issues/50",
			What:  "Back changes the address, and the page goes on showing the same topic.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl}, Names: `\bback\b`,
			Steps: steps{
				labs.Visit("/themes/2"), labs.Click(labs.Link("野鳥の分布")), labs.WaitUntil(labs.TextIncludes("公園で朝に数える")),
				labs.Back(), labs.WaitUntil(labs.URLPathEquals("/themes/2")),
			},
			Wrong: labs.TextIncludes("公園で朝に数える"),
		},
		{
			Switch: "emptyIgnored", Report: "https://github.com/kittendevv/Invio/issues/64",
			What:  "A summary cannot be emptied: the save succeeds, and the old text is back.",
			Kinds: kinds{labs.SignalNotSaved}, Names: "概要",
			Steps: steps{labs.Visit("/themes/2"), labs.Click(labs.Button("編集")), labs.Fill(labs.Field("概要"), ""), labs.Click(labs.Button("保存")), labs.WaitFor(labs.Button("編集"))},
			Wrong: labs.TextIncludes("畑と林の土"),
		},
		{
			Switch: "firstCommentRepeats", Report: "https://github.com/SecurityBrewery/catalyst/issues/92",
			What:  "A comment that is added under others shows with the text of the first, until it is loaded again.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalLostInput, labs.SignalNotSaved}, Names: "コメント|投稿",
			Steps: steps{labs.Visit("/themes/1"), labs.Fill(labs.Field("新しいコメント"), "pH 6.8"), labs.Click(labs.Button("投稿")), labs.WaitUntil(labs.TextIncludes("2件"))},
			Wrong: labs.Not(labs.TextIncludes("pH 6.8")),
		},
	},
}
