package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// homeport is the start page of a shared house: panels that can be switched off, a heading that htmx saves, and a noticeboard.
var homeport = defects.App{Name: "homeport", New: homeportNew, Defects: []defects.Defect{
	{
		Switch: "alwaysTicked", Report: "https://github.com/mescon/Muximux/issues/127",
		What:  "The settings show every panel as ticked, whatever was saved, so the next save brings the hidden ones back.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Names: "panels|bin days|cleaning rota|quiet hours|meter readings|checkbox",
		Steps: steps{
			labs.Click(labs.Link("Settings")), labs.Uncheck(labs.Field("Bin days")), labs.Click(labs.Button("Save panels")), labs.WaitUntil(labs.URLPathEquals("/")),
			labs.Click(labs.Link("Settings")), labs.WaitFor(labs.Field("Bin days")),
		},
		Wrong: labs.HasState(labs.Field("Bin days"), "checked"),
	},
	{
		Switch: "resetNotShown", Report: "https://github.com/metabase/metabase/issues/10464",
		What:  "Resetting the greeting stores the default, but its field keeps the old text until the page is loaded again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalNotSaved}, Names: "greeting|reset|default",
		Steps: steps{labs.Click(labs.Link("Settings")), labs.Click(labs.Button("Reset to default")), labs.WaitUntil(labs.TextIncludes("default is back"))},
		Wrong: labs.HasValue(labs.Field("Greeting"), "Hello from number nine"),
	},
	{
		Switch: "removedStays", Report: "https://github.com/jsolly/awesome-django-blog/pull/356",
		What:  "Removing a notice is answered with 204, which swaps nothing: it stays on the board until the page is loaded again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalWrongList}, Names: "remov|delete",
		Steps: steps{labs.Click(labs.Link("Noticeboard")), labs.Click(labs.Button("Remove Boiler service")), labs.AcceptDialog("")},
		Wrong: labs.TextIncludes("Boiler service"),
	},
	{
		Switch: "previewResets", Report: "https://github.com/s9y/Serendipity/issues/487",
		What:  "A preview shows the notice as typed, but empties the form and puts its prefilled signature back.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "preview|subject|details|signed",
		Steps: steps{
			labs.Click(labs.Link("Noticeboard")), labs.Click(labs.Link("Write a notice")), labs.Fill(labs.Field("Subject"), "Spare key"), labs.Fill(labs.Field("Details"), "It hangs by the door."),
			labs.Click(labs.Button("Preview")), labs.WaitUntil(labs.TextIncludes("How it will look")),
		},
		Wrong: labs.HasValue(labs.Field("Details"), ""),
	},
}}

type homeportNotice struct{ ID, Subject, Details, Signed string }

func homeportNew(on defects.Switches) http.Handler {
	s, greeting, last := defects.NewSite(files, "homeport.html", on), "Hello from number nine", 3
	panels := []defects.Row{
		{"Name": "Bin days", "Text": "Recycling goes out on Monday, the rest on Thursday.", "On": true},
		{"Name": "Cleaning rota", "Text": "The top floor has the kitchen this month.", "On": true},
		{"Name": "Quiet hours", "Text": "From ten at night until seven.", "On": true},
		{"Name": "Meter readings", "Text": "They are due on the first of the month.", "On": true},
	}
	notices := []homeportNotice{
		{"3", "Boiler service", "Someone has to be in on Friday morning.", "Attic room"},
		{"2", "Bikes in the hall", "Please use the shed.", "Garden room"},
		{"1", "Shared dinner", "Sunday at six. Bring a dish.", "Front room"},
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.Render(w, http.StatusOK, "start", defects.Row{"Greeting": greeting, "Panels": slices.DeleteFunc(slices.Clone(panels), func(p defects.Row) bool { return p["On"] == false })})
	})
	s.HandleFunc("GET /settings", func(w http.ResponseWriter, _ *http.Request) {
		s.Render(w, http.StatusOK, "settings", defects.Row{"Greeting": greeting, "Panels": panels})
	})
	s.HandleFunc("POST /settings/panels", func(w http.ResponseWriter, r *http.Request) {
		for i, p := range panels {
			p["On"] = r.FormValue("show"+strconv.Itoa(i)) != ""
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.HandleFunc("POST /settings/greeting", func(w http.ResponseWriter, r *http.Request) {
		says := "Enter a greeting first."
		if typed := strings.TrimSpace(r.FormValue("greeting")); typed != "" {
			greeting, says = typed, "The greeting was saved."
		}
		s.Render(w, http.StatusOK, "says", says)
	})
	s.HandleFunc("POST /settings/reset", func(w http.ResponseWriter, _ *http.Request) {
		greeting = "Welcome home"
		s.Render(w, http.StatusOK, "reset", greeting)
	})
	s.HandleFunc("GET /board", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "board", notices) })
	s.HandleFunc("DELETE /board/{id}", func(w http.ResponseWriter, r *http.Request) {
		notices = slices.DeleteFunc(notices, func(n homeportNotice) bool { return n.ID == r.PathValue("id") })
		if on["removedStays"] {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		s.Render(w, http.StatusOK, "notices", notices)
	})
	s.HandleFunc("/write", func(w http.ResponseWriter, r *http.Request) {
		field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
		typed, blank := homeportNotice{"", field("subject"), field("details"), field("signed")}, homeportNotice{Signed: "Front room"}
		data := defects.Row{"Form": typed}
		switch {
		case r.Method == http.MethodGet:
			data["Form"] = blank
		case typed.Subject == "" || typed.Details == "" || typed.Signed == "":
			data["Refused"] = true
		case field("preview") != "":
			if data["Preview"] = typed; on["previewResets"] {
				data["Form"] = blank
			}
		default:
			last++
			typed.ID = strconv.Itoa(last)
			notices = slices.Insert(notices, 0, typed)
			http.Redirect(w, r, "/board", http.StatusSeeOther)
			return
		}
		s.Render(w, http.StatusOK, "write", data)
	})
	return s
}
