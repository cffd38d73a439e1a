package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// sauna is the Finnish settings of a shared sauna: web components with shadow roots, and a sticky bar that saves.
var sauna = defects.App{
	Name: "sauna",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "sauna.html", on).Page("/tiedote")
		s.Table("/api/asetukset", `[{"nimi": "Rantasauna", "hinta": "4,50", "kesto": "60 minuuttia", "muistutus": true, "vieraat": false,
			"otsikko": "Kiuas huolletaan", "teksti": "Sauna on suljettu tiistaina 17.11.2026.", "nakyy": false}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "defaultBeatsOff", Report: "https://github.com/wpninjas/ninja-forms/issues/1253",
			What:  "A switch that is on by default is on again when the page is loaded, though it was saved as off.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "muistutus",
			Steps: steps{
				labs.Click(labs.Role("switch", "Lähetä muistutus")), labs.Click(labs.Button("Tallenna")), labs.WaitUntil(labs.TextIncludes("tallennettu")),
				labs.Visit("/"), labs.WaitFor(labs.Role("switch", "Lähetä muistutus")),
			},
			Wrong: labs.HasState(labs.Role("switch", "Lähetä muistutus"), "checked"),
		},
		{
			Switch: "dropdownNotSaved", Report: "https://github.com/zesty-io/manager-ui/issues/179",
			What:  "A choice in the dropdown is said to be saved, and has its old value after a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "kesto|minuuttia",
			Steps: steps{
				labs.Click(labs.Role("combobox", "Vuoron kesto")), labs.Click(labs.Role("option", "90 minuuttia")), labs.Click(labs.Button("Tallenna")),
				labs.WaitUntil(labs.TextIncludes("tallennettu")), labs.Visit("/"), labs.WaitUntil(labs.TextIncludes("minuuttia")),
			},
			Wrong: labs.TextIncludes("60 minuuttia"),
		},
		{
			Switch: "saveStaysDisabled", Report: "https://github.com/getgrav/grav-plugin-admin/issues/802",
			What:  "After a save with a required field left empty, Save is still disabled when the field is filled.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "tallenna",
			Steps: steps{
				labs.Fill(labs.Field("Saunan nimi"), ""), labs.Click(labs.Button("Tallenna")), labs.WaitUntil(labs.TextIncludes("Täytä tämä kenttä")),
				labs.Fill(labs.Field("Saunan nimi"), "Kattosauna"),
			},
			Wrong: labs.HasState(labs.Button("Tallenna"), "disabled"),
		},
		{
			Switch: "toastShowsKey", Report: "https://github.com/DIGI-UW/OpenELIS-Global-2/issues/2863",
			What:  "The toast that confirms a saved notice shows a translation key.",
			Kinds: kinds{labs.SignalBrokenText}, Names: `message\.notice`,
			Steps: steps{
				labs.Click(labs.Link("Tiedote")), labs.Fill(labs.Role("textbox", "Tiedotteen teksti"), "Sauna on taas auki."), labs.Click(labs.Button("Tallenna")),
				labs.WaitUntil(labs.TextMatches(`tallennettu|success`)),
			},
			Wrong: labs.TextIncludes("message.notice.success"),
		},
	},
}
