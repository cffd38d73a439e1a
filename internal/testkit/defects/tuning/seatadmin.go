package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// seatadmin is an admin panel: Alpine, with a paged table of accounts that is edited in place, a profile and preferences.
var seatadmin = defects.App{Name: "seatadmin", New: seatadminNew, Defects: []defects.Defect{
	{
		Switch: "searchesOnePage", Report: "https://github.com/codenvy/codenvy/issues/2083",
		What:  "The search finds only the accounts of the page that is shown.",
		Kinds: kinds{labs.SignalWrongList}, Names: "search|no accounts",
		Steps: steps{labs.WaitUntil(labs.TextIncludes("frontdesk")), labs.Fill(labs.Field("Search by login"), "warehouse"), labs.WaitUntil(labs.Not(labs.TextIncludes("frontdesk")))},
		Wrong: labs.TextIncludes("No accounts match"),
	},
	{
		Switch: "saveStaysDisabled", Report: "https://github.com/jariwbh/Membroz-QA/issues/68",
		What:  "Once the form for a new account has failed validation, its button stays disabled, even when all is put right.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "create account|disabled|new account",
		Steps: steps{
			labs.Click(labs.Link("New account")), labs.Fill(labs.Field("Login"), "studio"), labs.Click(labs.Button("Create account")),
			labs.WaitUntil(labs.TextIncludes("Enter an email address")), labs.Fill(labs.Field("Email"), "studio@example.org"),
		},
		Wrong: labs.HasState(labs.Button("Create account"), "disabled"),
	},
	{
		Switch: "editResetsPreferences", Report: "https://github.com/SuiteCRM/SuiteCRM/issues/6869",
		What:  "Editing an account in the list switches the preferences off, so the header shows the login for the full name.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "full name|signed in|preferences|sign-ins|duty admin",
		Steps: steps{labs.Click(labs.Button("Edit").In("frontdesk")), labs.Fill(labs.Field("Email of frontdesk"), "desk@example.org"), labs.Click(labs.Button("Save")), labs.WaitUntil(labs.TextIncludes("Account updated"))},
		Wrong: labs.TextIncludes("Signed in as root"),
	},
	{
		Switch: "cancelKeepsEdits", Report: "https://github.com/shoonyatech/frontend.social/issues/128",
		What:  "After Cancel, the profile shows the discarded changes until the page is reloaded.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Names: "cancel|profile|job title",
		Steps: steps{labs.Click(labs.Link("Profile")), labs.Click(labs.Button("Edit profile")), labs.Fill(labs.Field("Job title"), "Night porter"), labs.Click(labs.Button("Cancel")), labs.WaitFor(labs.Button("Edit profile"))},
		Wrong: labs.TextIncludes("Night porter"),
	},
}}

func seatadminNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "seatadmin.html", on).Page()
	me := s.Table("/api/profiles", `[{"login":"root","name":"Duty Admin","job":"Office manager","fullName":true,"alerts":true}]`)
	accounts := s.Table("/api/accounts", `[
		{"login":"accounting","email":"books@example.org","role":"Editor"},{"login":"canteen","email":"lunch@example.org","role":"Viewer"},
		{"login":"dispatch","email":"vans@example.org","role":"Editor"},{"login":"frontdesk","email":"hello@example.org","role":"Viewer"},
		{"login":"legal","email":"contracts@example.org","role":"Viewer"},{"login":"marketing","email":"news@example.org","role":"Editor"},
		{"login":"support","email":"help@example.org","role":"Manager"},{"login":"warehouse","email":"stock@example.org","role":"Viewer"}]`)
	accounts.Check = func(row defects.Row) (int, string) {
		for _, old := range accounts.Rows {
			if old["id"] == row["id"] && on["editResetsPreferences"] && len(me.Rows) > 0 {
				me.Rows[0]["fullName"], me.Rows[0]["alerts"] = false, false
			}
		}
		return 0, ""
	}
	return s
}
