package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// panelhub is the console of a wall display: Alpine, with a board of widgets and three pages of settings.
var panelhub = defects.App{Name: "panelhub", New: panelhubNew, Defects: []defects.Defect{
	{
		Switch: "cancelLeavesWidget", Report: "https://github.com/openhab/org.openhab.ui.habmin/issues/165",
		What:  "Add widget puts an empty widget on the board at once, which stays when the form is cancelled.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "cancel|add widget|untitled",
		Steps: steps{labs.Click(labs.Button("Add widget")), labs.Click(labs.Button("Cancel")), labs.WaitUntil(labs.Gone(labs.Field("Caption")))},
		Wrong: labs.TextIncludes("Untitled"),
	},
	{
		Switch: "emptyIgnored", Report: "https://github.com/requarks/wiki/issues/5164",
		What:  "A general setting that is emptied and applied has its old value again after a reload.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "location|footer|apply",
		Steps: steps{
			labs.Visit("/general"), labs.Fill(labs.Field("Footer text"), ""), labs.Click(labs.Button("Apply")),
			labs.WaitUntil(labs.TextIncludes("Settings saved")), labs.Visit("/general"), labs.WaitFor(labs.Field("Footer text")),
		},
		Wrong: labs.HasValue(labs.Field("Footer text"), "Report faults at the front desk"),
	},
	{
		Switch: "resetsEverything", Report: "https://github.com/levy-street/world-of-claudecraft/issues/2341",
		What:  "The button that resets the screen settings also resets the settings of the other pages.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "reset|my display|not given|welcome",
		Steps: steps{
			labs.Visit("/screen"), labs.Click(labs.Button("Reset screen settings")), labs.AcceptDialog(""),
			labs.WaitUntil(labs.TextIncludes("Defaults restored")), labs.Click(labs.Link("General")), labs.WaitFor(labs.Field("Display name")),
		},
		Wrong: labs.HasValue(labs.Field("Display name"), "My display"),
	},
	{
		Switch: "otherSectionCleared", Report: "https://github.com/Pull-Request-Club/PRC/issues/31",
		What:  "Saving one section of the alerts unticks the boxes of the other, although they are still stored.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalLostInput, labs.SignalNotSaved}, Names: "save|source|style|boiler|lifts|doors|banner|chime|flash",
		Steps: steps{labs.Visit("/alerts"), labs.Check(labs.Field("Doors")), labs.Click(labs.Button("Save sources")), labs.WaitUntil(labs.TextIncludes("Settings saved"))},
		Wrong: labs.HasState(labs.Field("Banner"), "unchecked"),
	},
}}

func panelhubNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "panelhub.html", on).Page("/general", "/screen", "/alerts")
	s.Table("/api/widgets", `[{"caption":"Hall temperature","source":"Temperature"},{"caption":"Power today","source":"Energy"},{"caption":"People inside","source":"Occupancy"}]`)
	settings := s.Table("/api/settings", `[{"name":"Lobby display","location":"Ground floor, east wall","footer":"Report faults at the front desk",
		"theme":"Dark","brightness":65,"clock":false,"sources":["Boiler","Lifts"],"styles":["Banner"]}]`)
	settings.Check = func(row defects.Row) (int, string) {
		for key, value := range row {
			if value == "" && on["emptyIgnored"] {
				row[key] = settings.Rows[0][key]
			}
		}
		return 0, ""
	}
	return s
}
