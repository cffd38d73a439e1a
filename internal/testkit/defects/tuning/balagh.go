package tuning

import (
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// balagh is an Arabic board of faults in a neighbourhood, right to left, with forms that post and redirect.
var balagh = defects.App{Name: "balagh", New: newFaultBoard, Defects: []defects.Defect{
	{
		Switch: "refusalWipes", Report: "https://github.com/faveosuite/faveo-helpdesk/issues/9",
		What:  "When the description is refused as too short, the form comes back empty.",
		Kinds: kinds{labs.SignalLostInput}, Page: "^/new",
		Steps: steps{labs.Visit("/new"), labs.Fill(labs.Field("العنوان"), "باب مكسور"), labs.Fill(labs.Field("الوصف"), "مكسور"), labs.Click(labs.Button("إرسال البلاغ")), labs.WaitUntil(labs.TextIncludes("قصير جدًا"))},
		Wrong: labs.HasValue(labs.Field("العنوان"), ""),
	},
	{
		Switch: "slashBreaksTag", Report: "https://github.com/silverstripe/silverstripe-blog/issues/141",
		What:  "The link of a tag that has a slash in its name leads to a 404.",
		Kinds: kinds{labs.SignalBrokenLink}, Names: "مياه|/tag/",
		Steps: steps{labs.Click(labs.Link("مياه/صرف")), labs.WaitUntil(labs.URLIncludes("/tag/"))},
		Wrong: labs.TextIncludes("الصفحة غير موجودة"),
	},
	{
		Switch: "searchKeepsPage", Report: "https://github.com/City-of-Bloomington/uReport/issues/310",
		What:  "A search from a later page stays on that page, which counts the results and shows none.",
		Kinds: kinds{labs.SignalWrongList}, Names: `بحث|عدد البلاغات|\bq=|page=`,
		Steps: steps{labs.Click(labs.Link("التالي")), labs.Fill(labs.Field("كلمة البحث"), "حفرة"), labs.Click(labs.Button("بحث")), labs.WaitUntil(labs.TextIncludes("عدد البلاغات: ٢"))},
		Wrong: labs.Not(labs.TextIncludes("حفرة أمام المخبز")),
	},
	{
		Switch: "nameEscaped", Report: "https://github.com/CDLUC3/dmptool/issues/350",
		What:  "An ampersand in the association's name is saved, and then shown, as an entity.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalLostInput, labs.SignalNotSaved}, Names: `اسم الجمعية|&(amp|lt|gt|#\d+);`,
		Steps: steps{labs.Visit("/settings"), labs.Fill(labs.Field("اسم الجمعية"), "النخيل & الواحة"), labs.Click(labs.Button("حفظ")), labs.WaitUntil(labs.TextIncludes("تم الحفظ"))},
		Wrong: labs.TextIncludes("&amp;"),
	},
}}

type fault struct{ Title, Text, Tag string }

// TagPath gives the tag as one segment of a path.
func (f fault) TagPath() string { return url.PathEscape(f.Tag) }

func newFaultBoard(on defects.Switches) http.Handler {
	s, name, tags := defects.NewSite(files, "balagh.html", on), "جمعية حي النخيل", []string{"طرق", "إنارة", "مياه/صرف", "حدائق"}
	faults := []fault{
		{"حفرة أمام المخبز", "تتسع مع كل مطر وتعيق السيارات", tags[0]}, {"مصباح مطفأ", "العمود الثالث بعد المدرسة لا يعمل", tags[1]},
		{"تسرب عند الخزان", "الماء يسيل على الرصيف منذ أسبوع", tags[2]}, {"أرجوحة مكسورة", "السلسلة مقطوعة في ساحة الألعاب", tags[3]},
		{"حفرة قرب الدوار", "عميقة ولا توجد حولها علامة تحذير", tags[0]}, {"مصرف مسدود", "تتجمع المياه عند مدخل السوق", tags[2]},
		{"سلك مكشوف", "غطاء العمود مفقود بجانب الموقف", tags[1]}, {"شجرة مائلة", "تكاد تسقط على سور الحديقة", tags[3]},
		{"رصيف متهالك", "البلاط مخلوع أمام المكتبة العامة", tags[0]}, {"ممر مظلم", "لا توجد إضاءة خلف المستوصف", tags[1]},
	}
	digits := strings.NewReplacer(strings.Split("0 ٠ 1 ١ 2 ٢ 3 ٣ 4 ٤ 5 ٥ 6 ٦ 7 ٧ 8 ٨ 9 ٩", " ")...)
	show := func(w http.ResponseWriter, r *http.Request, code int, view string, data defects.Row) {
		data["Name"], data["Tags"], data["Done"] = name, tags, r.URL.Query().Has("done")
		s.Render(w, code, view, data)
	}
	list := func(w http.ResponseWriter, r *http.Request) {
		q, tag := strings.TrimSpace(r.FormValue("q")), r.PathValue("tag")
		found := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool {
			return tag != "" && f.Tag != tag || !strings.Contains(strings.ToLower(f.Title+"\n"+f.Text), strings.ToLower(q))
		})
		page, _ := strconv.Atoi(r.FormValue("page"))
		page = min(max(page, 1), len(faults))
		show(w, r, http.StatusOK, "list", defects.Row{
			"Rows": found[min(page*4-4, len(found)):min(page*4, len(found))], "Count": digits.Replace(strconv.Itoa(len(found))), "Q": q, "Tag": tag,
			"Page": page, "PageText": digits.Replace(strconv.Itoa(page)), "Prev": page - 1, "Next": page + 1, "More": page*4 < len(found),
		})
	}
	s.HandleFunc("GET /{$}", list)
	s.HandleFunc("GET /tag/{tag}", list)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		show(w, r, http.StatusNotFound, "missing", defects.Row{})
	})
	s.HandleFunc("/new", func(w http.ResponseWriter, r *http.Request) {
		f := fault{strings.TrimSpace(r.FormValue("title")), strings.TrimSpace(r.FormValue("text")), r.FormValue("tag")}
		switch {
		case r.Method != http.MethodPost:
			show(w, r, http.StatusOK, "new", defects.Row{"Form": f})
		case len([]rune(f.Text)) < 20:
			show(w, r, http.StatusUnprocessableEntity, "new", defects.Row{"Form": f, "Short": true})
		default:
			faults = slices.Insert(faults, 0, f)
			http.Redirect(w, r, "/?done", http.StatusSeeOther)
		}
	})
	s.HandleFunc("GET /settings", func(w http.ResponseWriter, r *http.Request) { show(w, r, http.StatusOK, "settings", defects.Row{}) })
	s.HandleFunc("POST /settings", func(w http.ResponseWriter, r *http.Request) {
		if name = strings.TrimSpace(r.FormValue("name")); on["nameEscaped"] {
			name = html.EscapeString(name)
		}
		http.Redirect(w, r, "/settings?done", http.StatusSeeOther)
	})
	return s
}
