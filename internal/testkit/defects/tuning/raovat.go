package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// raovat is a Vietnamese board of small ads in Mithril, with pushState and a button that loads more.
var raovat = defects.App{Name: "raovat", New: newSmallAds, Defects: []defects.Defect{
	{
		Switch: "moreDropsFilter", Report: "https://github.com/Human-Connection/Human-Connection/issues/1231",
		What:  "Loading more keeps the offset and drops the filter, so that ads of other categories are added.",
		Kinds: kinds{labs.SignalWrongList}, Names: "xem thêm|danh mục|đồ điện|nội thất|xe cộ|loai=",
		Steps: steps{
			labs.Click(labs.Role("radio", "Nội thất")), labs.WaitFor(labs.Link("Kệ sách năm tầng")), labs.Click(labs.Button("Xem thêm")),
			labs.WaitUntil(labs.TextMatches("Giường đơn|Xe đạp trẻ em")),
		},
		Wrong: labs.TextIncludes("Xe đạp trẻ em"),
	},
	{
		Switch: "backKeepsView", Report: "https://github.com/oduwsdl/tmvis/issues/45",
		What:  "The browser's Back changes the address and leaves the ad on the page.",
		Kinds: kinds{labs.SignalStaleView}, Names: `back|/tin/|bình luận|tin mới đăng`,
		Steps: steps{labs.Click(labs.Link("Quạt đứng")), labs.WaitFor(labs.Button("Gửi")), labs.Back(), labs.WaitUntil(labs.URLPathEquals("/"))},
		Wrong: labs.Visible(labs.Button("Gửi")),
	},
	{
		Switch: "postsTwice", Report: "https://github.com/danirus/django-comments-xtd/issues/284",
		What:  "A comment that is sent again before the answer comes, as by a double click, is posted twice.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "gửi|bình luận|binhluan",
		Steps: steps{labs.Click(labs.Link("Quạt đứng")), labs.Click(labs.Field("Bình luận của bạn")), labs.Type("Bao nhiêu?\n\n"), labs.WaitUntil(labs.TextIncludes("Đã đăng"))},
		Wrong: labs.TextIncludes("Bình luận (3)"),
	},
	{
		Switch: "spinsOnNothing", Report: "https://github.com/Konline/Bibletool/issues/87",
		What:  "When a search finds nothing, its spinner never stops.",
		Kinds: kinds{labs.SignalStuck}, Names: "tìm|đang tải|spinner|progress|loading|busy",
		Steps: steps{labs.WaitFor(labs.Link("Quạt đứng")), labs.Fill(labs.Field("Từ khóa"), "piano"), labs.Click(labs.Button("Tìm")), labs.WaitUntil(labs.Gone(labs.Link("Quạt đứng")))},
		Wrong: labs.Not(labs.TextIncludes("Không có tin nào")),
	},
}}

func newSmallAds(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "raovat.html", on).Page("/tin/{id}")
	ads := s.Table("/api/tin", `[
		{"ten": "Quạt đứng", "loai": "Đồ điện", "gia": 250000, "ngay": "28/10/2026"}, {"ten": "Bàn học gỗ", "loai": "Nội thất", "gia": 600000, "ngay": "27/10/2026"},
		{"ten": "Xe máy số", "loai": "Xe cộ", "gia": 8500000, "ngay": "25/10/2026"}, {"ten": "Ghế xoay", "loai": "Nội thất", "gia": 420000, "ngay": "22/10/2026"},
		{"ten": "Nồi cơm điện", "loai": "Đồ điện", "gia": 300000, "ngay": "19/10/2026"}, {"ten": "Xe đạp trẻ em", "loai": "Xe cộ", "gia": 450000, "ngay": "16/10/2026"},
		{"ten": "Tủ lạnh nhỏ", "loai": "Đồ điện", "gia": 1700000, "ngay": "14/10/2026"}, {"ten": "Xe đạp gấp", "loai": "Xe cộ", "gia": 1900000, "ngay": "09/10/2026"},
		{"ten": "Tủ quần áo", "loai": "Nội thất", "gia": 1200000, "ngay": "05/10/2026"}, {"ten": "Kệ sách năm tầng", "loai": "Nội thất", "gia": 380000, "ngay": "02/10/2026"},
		{"ten": "Máy giặt", "loai": "Đồ điện", "gia": 2600000, "ngay": "29/09/2026"}, {"ten": "Loa để bàn", "loai": "Đồ điện", "gia": 190000, "ngay": "24/09/2026"},
		{"ten": "Giường đơn", "loai": "Nội thất", "gia": 950000, "ngay": "20/09/2026"}]`)
	s.HandleFunc("GET /api/tim", func(w http.ResponseWriter, r *http.Request) {
		part, kind := strings.ToLower(r.FormValue("q")), r.FormValue("loai")
		found := slices.DeleteFunc(slices.Clone(ads.Rows), func(ad defects.Row) bool {
			name, _ := ad["ten"].(string)
			return kind != "" && ad["loai"] != kind || !strings.Contains(strings.ToLower(name), part)
		})
		from, _ := strconv.Atoi(r.FormValue("tu"))
		found = found[min(max(from, 0), len(found)):]
		defects.JSON(w, http.StatusOK, defects.Row{"ads": found[:min(4, len(found))], "more": len(found) > 4})
	})
	comments := s.Table("/api/binhluan", `[{"tin": 1, "loi": "Quạt có điều khiển không?"}, {"tin": 3, "loi": "Xe còn đủ giấy tờ chứ?"}]`)
	// Posting takes a moment, as it does on a real server.
	comments.Check = func(defects.Row) (int, string) {
		time.Sleep(250 * time.Millisecond)
		return 0, ""
	}
	return s
}
