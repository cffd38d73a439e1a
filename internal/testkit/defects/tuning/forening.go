package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// forening is the settings of a Swedish housing association in Alpine: one form over two tabs, and a list of rooms on a third.
var forening = defects.App{
	Name: "forening",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "forening.html", on).Page()
		settings := s.Table("/api/installningar", `[{"namn": "Brf Linden", "epost": "styrelsen@example.org", "halsning": "Tack och hej!", "avgift": 50, "paminn": true}]`)
		settings.Check = func(row defects.Row) (int, string) {
			if on["zeroIsDefault"] && row["avgift"] == 0.0 {
				row["avgift"] = 50
			}
			if text, ok := row["halsning"].(string); ok && on["accentsAsCodes"] {
				var stored strings.Builder
				for _, r := range text {
					if r < 128 {
						stored.WriteRune(r)
					} else {
						fmt.Fprintf(&stored, "u%04x", r)
					}
				}
				row["halsning"] = stored.String()
			}
			return 0, ""
		}
		rooms := s.Table("/api/lokaler", `[{"namn": "Bastu"}, {"namn": "Tvättstuga"}, {"namn": "Gästrum"}, {"namn": "Snickarbod"}, {"namn": "Takterrass"}]`)
		rooms.Check = func(room defects.Row) (int, string) {
			if slices.ContainsFunc(rooms.Rows, func(other defects.Row) bool { return other["namn"] == room["namn"] }) {
				return http.StatusConflict, "Det finns redan en lokal med det namnet."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "tabDropsTyping", Report: "https://github.com/froscon/SaBoT/issues/9",
			What:  "A look at another tab of the form throws away what was typed, with no warning.",
			Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved}, Names: "allmänt|bokning|lokaler|föreningens namn|e-post",
			Steps: steps{
				labs.Fill(labs.Field("Föreningens namn"), "Brf Eken"), labs.Click(labs.Role("tab", "Bokning")), labs.WaitFor(labs.Field("Avgift per pass (kr)")),
				labs.Click(labs.Role("tab", "Allmänt")), labs.WaitFor(labs.Field("Föreningens namn")),
			},
			Wrong: labs.HasValue(labs.Field("Föreningens namn"), "Brf Linden"),
		},
		{
			Switch: "zeroIsDefault", Report: "https://github.com/open-nomie/nomie5/issues/112",
			What:  "A fee of 0 is saved as the default, 50.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "avgift",
			Steps: steps{
				labs.Click(labs.Role("tab", "Bokning")), labs.Fill(labs.Field("Avgift per pass (kr)"), "0"), labs.Click(labs.Button("Spara")), labs.WaitUntil(labs.TextIncludes("har sparats")),
				labs.Visit("/"), labs.Click(labs.Role("tab", "Bokning")), labs.WaitFor(labs.Field("Avgift per pass (kr)")),
			},
			Wrong: labs.HasValue(labs.Field("Avgift per pass (kr)"), "50"),
		},
		{
			Switch: "refusalCalledSaved", Report: "https://github.com/numbas/editor/issues/841",
			What:  "A room that the server refuses, since its name is taken, is said to be saved.",
			Kinds: kinds{labs.SignalSilentFailure, labs.SignalNotSaved}, Names: "lokal|lägg till|409",
			Steps: steps{
				labs.Click(labs.Role("tab", "Lokaler")), labs.Fill(labs.Field("Ny lokal"), "Bastu"), labs.Click(labs.Button("Lägg till")), labs.WaitUntil(labs.TextMatches("har sparats|finns redan")),
			},
			Wrong: labs.TextIncludes("har sparats"),
		},
		{
			Switch: "accentsAsCodes", Report: "https://github.com/EvanHerman/yikes-inc-easy-mailchimp-extender/issues/338",
			What:  "Letters with accents in the confirmation message are saved as codes such as u00e4.",
			Kinds: kinds{labs.SignalLostInput, labs.SignalBrokenText, labs.SignalNotSaved}, Names: "bekräftelse|u00[0-9a-f]{2}",
			Steps: steps{
				labs.Click(labs.Role("tab", "Bokning")), labs.Fill(labs.Field("Text i bekräftelsen"), "Välkommen"), labs.Click(labs.Button("Spara")), labs.WaitUntil(labs.TextIncludes("har sparats")),
			},
			Wrong: labs.HasValue(labs.Field("Text i bekräftelsen"), "Vu00e4lkommen"),
		},
	},
}
