package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// xiangce is a Chinese list of photo albums in jQuery: spans as buttons, and a side panel whose fields save on blur.
var xiangce = defects.App{Name: "xiangce", New: xiangceNew, Defects: []defects.Defect{
	{
		Switch: "emptiedComesBack", Report: "https://github.com/OsiriX-Foundation/kheops/issues/20",
		What:  "An album's description cannot be emptied: the old text is back after a reload.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "描述",
		Steps: steps{
			labs.Click(labs.Button("海边的夏天")), labs.Fill(labs.Field("描述"), ""), labs.Press("Tab"), labs.WaitUntil(labs.TextIncludes("已保存")),
			labs.Visit("/"), labs.Click(labs.Button("海边的夏天")), labs.WaitFor(labs.Field("描述")),
		},
		Wrong: labs.HasValue(labs.Field("描述"), "退潮以后捡贝壳"),
	},
	{
		Switch: "cancelDeletes", Report: "https://github.com/DMPRoadmap/roadmap/issues/933",
		What:  "Delete in a row's menu asks first, and deletes the album even on Cancel.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "删除|取消",
		Steps: steps{
			labs.Click(labs.Button("更多：海边的夏天")), labs.Click(labs.Button("删除")), labs.DismissDialog(), labs.Visit("/"), labs.WaitFor(labs.Button("老街夜景")),
		},
		Wrong: labs.Gone(labs.Button("海边的夏天")),
	},
	{
		Switch: "keyInToast", Report: "https://github.com/reactioncommerce/reaction/issues/3710",
		What:  "The toast after saving the sharing settings shows its translation key.",
		Kinds: kinds{labs.SignalBrokenText}, Names: `album\.sharing|saveSuccess`,
		Steps: steps{labs.Click(labs.Button("老街夜景")), labs.Check(labs.Field("家人")), labs.Click(labs.Button("保存更改")), labs.WaitUntil(labs.TextMatches("saveSuccess|分享设置已更新"))},
		Wrong: labs.TextIncludes("album.sharing.saveSuccess"),
	},
	{
		Switch: "menuClipped", Report: "https://github.com/kirodotdev/KiroCrew/issues/146",
		What:  "The last row's menu is cut off by the edge of the card, and its lower item cannot be seen.",
		Kinds: kinds{labs.SignalCutOff, labs.SignalDeadControl}, Names: "更多|删除|置顶",
		Steps: steps{labs.Click(labs.Button("更多：阳台花园")), labs.WaitFor(labs.Button("置顶"))},
		Wrong: labs.Not(labs.TextIncludes("删除")),
	},
}}

func xiangceNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "xiangce.html", on).Page()
	s.Table("/api/albums", `[
		{"name":"海边的夏天","about":"退潮以后捡贝壳","day":"2024-07-19","photos":86,"share":"家人","download":true},
		{"name":"老街夜景","about":"雨后的石板路","day":"2024-09-03","photos":41,"share":"仅自己","download":false},
		{"name":"秋游","about":"山顶的红叶","day":"2024-10-26","photos":132,"share":"所有成员","download":true},
		{"name":"年夜饭","about":"一桌十二道菜","day":"2025-01-28","photos":27,"share":"家人","download":false},
		{"name":"阳台花园","about":"月季第一次开花","day":"2025-04-12","photos":58,"share":"仅自己","download":false}]`)
	return s
}
