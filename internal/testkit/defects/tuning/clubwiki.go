package tuning

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// clubwiki is a sailing club's wiki: server-rendered, with a small form in each row of its categories.
var clubwiki = defects.App{Name: "clubwiki", New: clubwikiNew, Defects: []defects.Defect{
	{
		Switch: "slashInTitle", Report: "https://github.com/gogs/gogs/issues/3177",
		What:  "Saving a page with a slash in its title ends on a bare 404, and so does its link.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalStuck, labs.SignalNotSaved}, Names: "404|not found|/wiki/.*/",
		Steps: steps{labs.Click(labs.Link("New page")), labs.Fill(labs.Field("Title"), "Launch/recovery"), labs.Click(labs.Button("Save page")), labs.WaitUntil(labs.URLIncludes("/wiki/"))},
		Wrong: labs.TextIncludes("404 page not found"),
	},
	{
		Switch: "cancelSaves", Report: "https://github.com/IATI/iatipublisher/issues/198",
		What:  "Cancel in the editor saves the changes.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "cancel",
		Steps: steps{
			labs.Click(labs.Link("Reefing")), labs.Click(labs.Link("Edit this page")), labs.Fill(labs.Field("Text"), "Half a thought"), labs.Click(labs.Button("Cancel")),
			labs.WaitFor(labs.Link("Edit this page")),
		},
		Wrong: labs.TextIncludes("Half a thought"),
	},
	{
		Switch: "rawException", Report: "https://github.com/partkeepr/PartKeepr/issues/621",
		What:  "Deleting a category that has pages shows the database's exception.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalServerError}, Names: "sqlstate|exception|constraint|delete",
		Steps: steps{labs.Click(labs.Link("Categories")), labs.Click(labs.Button("Delete Boats")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextMatches("SQLSTATE|still has pages"))},
		Wrong: labs.TextIncludes("SQLSTATE"),
	},
	{
		Switch: "radioNotKept", Report: "https://github.com/lindegroup/autopkgr/issues/399",
		What:  "The chosen radio button is stored and takes effect, but the form shows the default again.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "text size|normal|large|preferences",
		Steps: steps{labs.Click(labs.Link("Preferences")), labs.Check(labs.Field("Large")), labs.Click(labs.Button("Save preferences")), labs.WaitUntil(labs.TextIncludes("Preferences saved"))},
		Wrong: labs.HasState(labs.Field("Normal"), "checked"),
	},
}}

type clubwikiPage struct{ Title, Category, Text string }

func clubwikiNew(on defects.Switches) http.Handler {
	s, size, categories := defects.NewSite(files, "clubwiki.html", on), "Normal", []string{"Boats", "Clubhouse", "Racing", "Seamanship"}
	pages := map[string]clubwikiPage{
		"Club dinghies": {"Club dinghies", "Boats", "Rinse the hull and hang the sails to dry."}, "Galley rota": {"Galley rota", "Clubhouse", "Two members cook after each race."},
		"Reefing": {"Reefing", "Seamanship", "Reef when you first think of it."}, "Safety boat": {"Safety boat", "Boats", "The key hangs beside the radio."},
	}
	link := func(title string) string {
		if on["slashInTitle"] {
			return "/wiki/" + strings.ReplaceAll(url.PathEscape(title), "%2F", "/")
		}
		return "/wiki/" + url.PathEscape(title)
	}
	show := func(w http.ResponseWriter, code int, view string, data defects.Row) {
		data["Size"], data["Categories"], data["Pages"], data["Link"] = size, categories, pages, link
		s.Render(w, code, view, data)
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, http.StatusOK, "index", defects.Row{}) })
	s.HandleFunc("GET /wiki/{title}", func(w http.ResponseWriter, r *http.Request) {
		show(w, http.StatusOK, "page", defects.Row{"P": pages[r.PathValue("title")]})
	})
	s.HandleFunc("/edit", func(w http.ResponseWriter, r *http.Request) {
		old, p := pages[r.FormValue("page")], clubwikiPage{strings.TrimSpace(r.FormValue("title")), r.FormValue("category"), r.FormValue("text")}
		bad := !strings.ContainsFunc(p.Title, unicode.IsLetter) || p.Title != old.Title && pages[p.Title].Title != ""
		switch {
		case r.Method == http.MethodGet:
			show(w, http.StatusOK, "edit", defects.Row{"P": old, "Old": old.Title})
		case r.FormValue("cancel") != "" && (bad || !on["cancelSaves"]):
			back := "/"
			if old.Title != "" {
				back = link(old.Title)
			}
			http.Redirect(w, r, back, http.StatusSeeOther)
		case bad:
			show(w, http.StatusOK, "edit", defects.Row{"P": p, "Old": old.Title, "Refused": true})
		default:
			delete(pages, old.Title)
			pages[p.Title] = p
			http.Redirect(w, r, link(p.Title), http.StatusSeeOther)
		}
	})
	s.HandleFunc("/categories", func(w http.ResponseWriter, r *http.Request) {
		name, gone, problem := strings.TrimSpace(r.PostFormValue("name")), r.PostFormValue("delete"), ""
		switch {
		case r.Method == http.MethodGet:
		case gone != "" && slices.ContainsFunc(slices.Collect(maps.Values(pages)), func(p clubwikiPage) bool { return p.Category == gone }):
			problem = "used"
		case gone != "":
			categories = slices.DeleteFunc(categories, func(c string) bool { return c == gone })
		case name == "" || slices.Contains(categories, name):
			problem = "name"
		default:
			categories = append(categories, name)
		}
		if r.Method == http.MethodPost && problem == "" {
			http.Redirect(w, r, "/categories", http.StatusSeeOther)
			return
		}
		show(w, http.StatusOK, "categories", defects.Row{"Problem": problem, "Name": name})
	})
	s.HandleFunc("/preferences", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			size = r.FormValue("size")
		}
		show(w, http.StatusOK, "preferences", defects.Row{"Saved": r.Method == http.MethodPost})
	})
	return s
}
