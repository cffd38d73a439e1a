package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// gudok is a Korean feed reader: three panes, a router by hash, rows that are clicked as a whole, and settings that save on change.
var gudok = defects.App{Name: "gudok", New: gudokNew, Defects: []defects.Defect{
	{
		Switch: "staleUnread", Report: "https://github.com/seazon/FeedMe/issues/142",
		What:  "Neither opening an article nor marking all as read changes the unread counts.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "읽음|읽지|안 읽은|전체 글|과학 소식|동네 부엌|주말 여행",
		Steps: steps{labs.Click(labs.Button("모두 읽음으로 표시")), labs.WaitUntil(labs.TextIncludes("모두 읽음으로 표시했습니다"))},
		Wrong: labs.TextIncludes("전체 글 (8)"),
	},
	{
		Switch: "backKeepsView", Report: "https://github.com/xy2z/dopenote/issues/5",
		What:  "Back and Forward change the hash, but not what is shown.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl}, Names: "back|#/|feed|settings|전체 글|과학 소식|동네 부엌|주말 여행|설정",
		Steps: steps{labs.Click(labs.Link("설정")), labs.WaitFor(labs.Field("한 번에 표시할 글 수")), labs.Back(), labs.WaitUntil(labs.Not(labs.URLIncludes("settings")))},
		Wrong: labs.Visible(labs.Field("한 번에 표시할 글 수")),
	},
	{
		Switch: "entitiesInTitles", Report: "https://github.com/kickscondor/fraidycat/issues/172",
		What:  "Titles of articles are escaped twice, and show HTML entities.",
		Kinds: kinds{labs.SignalBrokenText}, Names: "&amp|&#3[49]|entit",
		Steps: steps{labs.WaitUntil(labs.TextIncludes("망원경"))},
		Wrong: labs.TextIncludes("Q&amp;A"),
	},
	{
		Switch: "pageSizeReverts", Report: "https://github.com/openwebwork/webwork2/issues/446",
		What:  "The page size is said to be saved, and is 10 again after a reload.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "표시할 글|글 수|설정|settings",
		Steps: steps{
			labs.Click(labs.Link("설정")), labs.Select(labs.Field("한 번에 표시할 글 수"), "20개"), labs.WaitUntil(labs.TextIncludes("저장했습니다")),
			labs.Visit("/"), labs.Click(labs.Link("설정")), labs.WaitFor(labs.Field("한 번에 표시할 글 수")),
		},
		Wrong: labs.HasValue(labs.Field("한 번에 표시할 글 수"), "10개"),
	},
}}

func gudokNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "gudok.html", on).Page()
	s.Table("/api/articles", `[
		{"feed":1,"day":"2025-03-21","read":false,"title":"망원경 고르기 Q&A","text":"처음 사는 망원경은 배율보다 구경이 중요합니다."},
		{"feed":2,"day":"2025-03-20","read":false,"title":"봄나물 무침 세 가지","text":"냉이와 달래, 취나물은 양념을 적게 해야 향이 삽니다."},
		{"feed":3,"day":"2025-03-18","read":false,"title":"'느린 기차'로 가는 바닷가","text":"완행열차를 타면 작은 역 여섯 곳을 지납니다."},
		{"feed":1,"day":"2025-03-17","read":true,"title":"갯벌이 탄소를 품는 법","text":"갯벌의 퇴적층은 오랫동안 탄소를 가두어 둡니다."},
		{"feed":2,"day":"2025-03-15","read":false,"title":"냄비로 밥 짓기","text":"쌀을 충분히 불리고 마지막에 뜸을 들입니다."},
		{"feed":3,"day":"2025-03-14","read":false,"title":"성곽길 한 바퀴","text":"해 질 무렵에 걸으면 도시의 불빛이 한눈에 보입니다."},
		{"feed":1,"day":"2025-03-12","read":false,"title":"철새는 길을 어떻게 찾을까","text":"새들은 별과 자기장을 함께 이용합니다."},
		{"feed":2,"day":"2025-03-10","read":true,"title":"멸치 육수의 기본","text":"내장을 빼고 한 번 볶으면 비린내가 줄어듭니다."},
		{"feed":3,"day":"2025-03-08","read":false,"title":"섬에서 보낸 하루","text":"첫 배로 들어가 마지막 배로 나오는 일정입니다."},
		{"feed":1,"day":"2025-03-06","read":true,"title":"눈송이가 육각형인 까닭","text":"물 분자가 결합하는 각도에 답이 있습니다."},
		{"feed":2,"day":"2025-03-04","read":false,"title":"남은 두부 활용법","text":"얼렸다 녹인 두부는 조림에 잘 어울립니다."},
		{"feed":3,"day":"2025-03-01","read":true,"title":"오일장 구경","text":"장날에는 아침 일찍 가야 붐비지 않습니다."}]`)
	s.Table("/api/prefs", `[{"size":10,"summary":false}]`).Check = func(row defects.Row) (int, string) {
		if on["pageSizeReverts"] {
			row["size"] = 10
		}
		return 0, ""
	}
	return s
}
