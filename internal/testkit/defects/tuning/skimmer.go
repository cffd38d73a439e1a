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

// skimmer is a feed reader: htmx fragments, with counts in a sidebar, a page of feeds and one of preferences.
var skimmer = defects.App{Name: "skimmer", New: skimmerNew, Defects: []defects.Defect{
	{
		Switch: "allReadStale", Report: "https://github.com/fossar/selfoss/issues/1388",
		What:  "Mark all read greys the entries out, but they stay under Unread and the counts stay as they were.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "mark all|unread|count",
		Steps: steps{labs.Click(labs.Button("Mark all read")), labs.WaitUntil(labs.Gone(labs.Button("Mark read")))},
		Wrong: labs.TextIncludes("Unread (5)"),
	},
	{
		Switch: "orphansCounted", Report: "https://github.com/fossar/selfoss/issues/291",
		What:  "The unread entries of a feed that was removed are still counted, and cannot be read.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "unread|unsubscribe|count",
		Steps: steps{labs.Click(labs.Link("Manage feeds")), labs.Click(labs.Button("Unsubscribe").In("Night Sky")), labs.AcceptDialog(""), labs.WaitUntil(labs.Not(labs.TextIncludes("Night Sky")))},
		Wrong: labs.TextIncludes("Unread (5)"),
	},
	{
		Switch: "boxesDontStick", Report: "https://github.com/TexasDigitalLibrary/Vireo/issues/1266",
		What:  "The checkboxes of the preferences are not saved.",
		Kinds: kinds{labs.SignalNotSaved}, Names: "digest|summar|preferences",
		Steps: steps{labs.Visit("/preferences"), labs.Check(labs.Field("Send me a weekly digest")), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Preferences saved")), labs.Visit("/preferences")},
		Wrong: labs.HasState(labs.Field("Send me a weekly digest"), "unchecked"),
	},
	{
		Switch: "escapedTitles", Report: "https://github.com/dadsquatch/f5oclock/issues/27",
		What:  "An ampersand in an entry's title is shown as its HTML entity.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalLostInput}, Names: "&amp|entity|leeks|escaped",
		Steps: steps{labs.Click(labs.Link("Allotment Notes (2)"))},
		Wrong: labs.TextIncludes("Leeks &amp; onions"),
	},
}}

type skimmerEntry struct {
	ID                        int
	Feed, Title, Summary, Day string
	Read, Starred             bool
}

func skimmerNew(on defects.Switches) http.Handler {
	s, all, prefs := defects.NewSite(files, "skimmer.html", on), []*skimmerEntry{}, defects.Row{"Order": "newest", "Summaries": true, "Digest": false}
	feeds := map[string]string{"Allotment Notes": "https://example.org/plot.xml", "Night Sky": "https://example.org/sky.xml", "Slow Rail": "https://example.org/rail.xml"}
	for i, seed := range strings.Split("Night Sky;A comet before dawn;Look low in the east.|Allotment Notes;Leeks & onions;What to sow this month.|Slow Rail;The sleeper returns;Three nights a week.|"+
		"Allotment Notes;Mending a water butt;An hour's work.|Night Sky;Choosing binoculars;Bigger is not better.|Slow Rail;Branch lines by the sea;Five short trips.|Night Sky;Craters at half moon;Where the shadows fall.", "|") {
		f := strings.Split(seed, ";")
		if on["escapedTitles"] {
			f[1] = strings.ReplaceAll(f[1], "&", "&amp;")
		}
		all = append(all, &skimmerEntry{i, f[0], f[1], f[2], time.Date(2025, 3, 20-3*i, 0, 0, 0, 0, time.UTC).Format("2 Jan 2006"), i > 4, i == 2 || i == 5})
	}
	listed := func(view, feed string) []*skimmerEntry {
		rows := slices.DeleteFunc(slices.Clone(all), func(e *skimmerEntry) bool {
			return feeds[e.Feed] == "" || feed != "" && e.Feed != feed || view == "" && e.Read || view == "starred" && !e.Starred
		})
		if prefs["Order"] == "oldest" {
			slices.Reverse(rows)
		}
		return rows
	}
	show := func(w http.ResponseWriter, r *http.Request, view string, data defects.Row) {
		counts, unread := map[string]int{}, 0
		for _, e := range all {
			if !e.Read {
				counts[e.Feed]++
				unread++
			}
		}
		data["Feeds"], data["Counts"], data["Unread"], data["Starred"], data["Prefs"], data["Swap"] = feeds, counts, unread, len(listed("starred", "")), prefs, r.Method == http.MethodPost
		s.Render(w, http.StatusOK, view, data)
	}
	s.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		view, feed, do := r.FormValue("view"), r.FormValue("feed"), r.PostFormValue("do")
		before, left := listed(view, feed), false
		for _, e := range before {
			if do == "all" || r.PostFormValue("entry") == strconv.Itoa(e.ID) {
				e.Read, e.Starred = do == "all" || do == "read" || e.Read && do != "unread", do == "star" || e.Starred && do != "unstar"
			}
			left = left || !e.Read
		}
		data := defects.Row{"Rows": listed(view, feed), "View": view, "Feed": feed, "Left": left}
		if do == "all" && on["allReadStale"] {
			data["Rows"], data["NoSidebar"] = before, true
		}
		show(w, r, "entries", data)
	})
	s.HandleFunc("/feeds", func(w http.ResponseWriter, r *http.Request) {
		name, data := strings.TrimSpace(r.PostFormValue("name")), defects.Row{}
		switch gone := r.PostFormValue("remove"); {
		case r.Method != http.MethodPost:
		case gone != "":
			delete(feeds, gone)
			all = slices.DeleteFunc(all, func(e *skimmerEntry) bool { return e.Feed == gone && !on["orphansCounted"] })
		case name == "" || feeds[name] != "" || !strings.HasPrefix(r.PostFormValue("url"), "http"):
			data = defects.Row{"Refused": true, "Name": name, "URL": r.PostFormValue("url")}
		default:
			feeds[name] = r.PostFormValue("url")
		}
		show(w, r, "feeds", data)
	})
	s.HandleFunc("/preferences", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			show(w, r, "preferences", defects.Row{})
			return
		}
		if prefs["Order"] = r.FormValue("order"); !on["boxesDontStick"] {
			prefs["Summaries"], prefs["Digest"] = r.Form.Has("summaries"), r.Form.Has("digest")
		}
		s.Render(w, http.StatusOK, "saved", nil)
	})
	return s
}
