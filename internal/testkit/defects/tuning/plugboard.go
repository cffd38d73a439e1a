package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// plugboard is the admin area of a community site: Alpine, with an overview, add-ons, reports, a log and settings.
var plugboard = defects.App{Name: "plugboard", New: plugboardNew, Defects: []defects.Defect{
	{
		Switch: "bulkIgnoresFilter", Report: "https://github.com/Elgg/Elgg/issues/9150",
		What:  "Activating or deactivating the add-ons that are shown also changes those that the filter hides.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "activate|add-?on|category",
		Steps: steps{
			labs.Click(labs.Link("Add-ons")), labs.Select(labs.Field("Category"), "Media"), labs.Click(labs.Button("Deactivate all shown")),
			labs.WaitUntil(labs.TextIncludes("Add-ons deactivated")), labs.Select(labs.Field("Category"), "All"),
		},
		Wrong: labs.Visible(labs.Button("Activate Spam guard")),
	},
	{
		Switch: "hiddenTabsReturn", Report: "https://github.com/anapnoe/stable-diffusion-webui-ux/issues/30",
		What:  "A tab that the settings hide is back after a reload, although its box is still ticked.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved}, Names: `hid(e|den)|reports|journal|menu`,
		Steps: steps{
			labs.Click(labs.Link("Settings")), labs.Click(labs.Button("Menu")), labs.Check(labs.Field("Hide Reports")), labs.Click(labs.Button("Save all settings")),
			labs.WaitUntil(labs.TextIncludes("All settings saved")), labs.Visit("/"), labs.WaitUntil(labs.TextIncludes("Welcome to")),
		},
		Wrong: labs.Visible(labs.Link("Reports")),
	},
	{
		Switch: "onlyOpenSection", Report: "https://github.com/ourresearch/total-impact-webapp/issues/99",
		What:  "Saving all settings stores only the section that is open; changes in the other sections are lost.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalStaleView}, Names: "tagline|site name|who can join|posts per day|section",
		Steps: steps{
			labs.Click(labs.Link("Settings")), labs.Fill(labs.Field("Tagline"), "Seeds to swap"), labs.Click(labs.Button("Members")),
			labs.Fill(labs.Field("Posts per day"), "7"), labs.Click(labs.Button("Save all settings")),
			labs.WaitUntil(labs.TextIncludes("All settings saved")), labs.Visit("/"), labs.WaitUntil(labs.TextIncludes("Welcome to")),
		},
		Wrong: labs.Not(labs.TextIncludes("Seeds to swap")),
	},
	{
		Switch: "nameEscaped", Report: "https://github.com/udplabs/zartan/issues/397",
		What:  "An ampersand in the site's name is shown as an HTML entity in the welcome box.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalLostInput}, Names: "&amp|ampersand|entity|escap|welcome",
		Steps: steps{
			labs.Click(labs.Link("Settings")), labs.Fill(labs.Field("Site name"), "Plots & Pots"), labs.Click(labs.Button("Save all settings")),
			labs.WaitUntil(labs.TextIncludes("All settings saved")), labs.Click(labs.Link("Overview")), labs.WaitUntil(labs.TextIncludes("Welcome to")),
		},
		Wrong: labs.TextIncludes("Plots &amp; Pots"),
	},
}}

func plugboardNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "plugboard.html", on).Page()
	s.Table("/api/settings", `[{"name":"Allotment Circle","tagline":"Grow it and share it","join":"Anyone","posts":20,"hideReports":false,"hideJournal":false}]`)
	s.Table("/api/reports", `[{"text":"Advert in the compost thread"},{"text":"Same photo posted five times"},{"text":"Rude reply about slugs"}]`)
	s.Table("/api/addons", `[
		{"name":"Photo albums","category":"Media","active":true},{"name":"Spam guard","category":"Safety","active":true},
		{"name":"Polls","category":"Social","active":false},{"name":"Video clips","category":"Media","active":true},
		{"name":"Word list","category":"Safety","active":false},{"name":"Groups","category":"Social","active":true},
		{"name":"Audio notes","category":"Media","active":false},{"name":"Events","category":"Social","active":true}]`)
	return s
}
