package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// asetukset is a Finnish library account's settings in Alpine, with tabs and switches.
var asetukset = defects.App{
	Name: "asetukset",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "asetukset.html", on).Page()
		s.Table("/api/tili", `[{
			"nimi": "Lukutoukka", "osoite": "lukija@example.org", "kieli": "suomi",
			"ilmoitukset": {"erapaiva": true, "varaus": true, "uutuudet": false, "tapahtumat": false},
			"yksityisyys": {"historia": true, "arviot": false, "nakyvyys": "Vain minä"}}]`)
		s.Table("/api/laitteet", `[{"nimi": "Keittiön tabletti"}, {"nimi": "Työkannettava"}, {"nimi": "Vanha puhelin"}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "switchClearsOthers", Report: "https://github.com/riadvice/bbbeasy/issues/743",
			What:  "Turning one notification on turns the others off.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: "eräpäivä|varaus|uutuu|tapahtum|ilmoituks",
			Steps: steps{labs.Click(labs.Role("tab", "Ilmoitukset")), labs.Check(labs.Role("switch", "Uutuuskirjat")), labs.WaitUntil(labs.TextIncludes("tallennettu"))},
			Wrong: labs.HasState(labs.Role("switch", "Eräpäivä lähestyy"), "unchecked"),
		},
		{
			Switch: "privacyForgotten", Report: "https://github.com/DataBiosphere/terra-ui/issues/1401",
			What:  "Privacy settings are said to be saved, and are as before after a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "yksityisyys|lainaushistoria|arvio|lukulist",
			Steps: steps{
				labs.Click(labs.Role("tab", "Yksityisyys")), labs.Uncheck(labs.Field("Säilytä lainaushistoria")), labs.Click(labs.Button("Tallenna yksityisyys")), labs.WaitUntil(labs.TextIncludes("tallennettu")),
				labs.Visit("/"), labs.Click(labs.Role("tab", "Yksityisyys")), labs.WaitFor(labs.Field("Säilytä lainaushistoria")),
			},
			Wrong: labs.HasState(labs.Field("Säilytä lainaushistoria"), "checked"),
		},
		{
			Switch: "errorOutlivesSave", Report: "https://github.com/laravel/nova-issues/issues/512",
			What:  "A field's error stays under it after it was corrected and the profile was saved.",
			Kinds: kinds{labs.SignalStaleView}, Names: "sähköposti|nimimerkki|tallenna profiili",
			Steps: steps{
				labs.Fill(labs.Field("Sähköposti"), "lukija"), labs.Click(labs.Button("Tallenna profiili")), labs.WaitUntil(labs.TextIncludes("Anna kelvollinen")),
				labs.Fill(labs.Field("Sähköposti"), "uusi@example.org"), labs.Click(labs.Button("Tallenna profiili")), labs.WaitUntil(labs.TextIncludes("Profiili tallennettu")),
			},
			Wrong: labs.Visible(labs.Text("Anna kelvollinen sähköpostiosoite.")),
		},
		{
			Switch: "noticeIsKey", Report: "https://github.com/formbricks/formbricks/issues/4193",
			What:  "The notice after a change of language is its translation key.",
			Kinds: kinds{labs.SignalBrokenText}, Names: "language_updated|kieli",
			Steps: steps{labs.Select(labs.Field("Viestien kieli"), "ruotsi"), labs.WaitUntil(labs.TextMatches("language_updated|Kieli vaihdettu"))},
			Wrong: labs.TextIncludes("account.profile.language_updated"),
		},
		{
			Switch: "deadTab", Report: "https://github.com/Areso/1255-burgomaster/issues/766",
			What:  "The tab for devices does not respond.",
			Kinds: kinds{labs.SignalDeadControl}, Names: "laitteet",
			Steps: steps{labs.Click(labs.Role("tab", "Laitteet"))},
			Wrong: labs.Not(labs.TextIncludes("Työkannettava")),
		},
	},
}
