package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// setlist plans a band's evenings, in plain JavaScript with template elements.
var setlist = defects.App{
	Name: "setlist",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "setlist.html", on).Page("/gig/{id}", "/songs")
		s.Table("/data/gigs", `[
			{"venue": "The Old Forge", "songs": ["Low Tide", "Paper Moon Road", "Last Bus"]},
			{"venue": "Corn Exchange", "songs": ["Last Bus", "Slow Thaw"]}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "orderLost", Report: "https://github.com/jeffvli/feishin/issues/1863",
			What:  "A new order of songs is said to be saved, and is not.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Page: "^/gig/", Names: "order|move|earlier",
			Steps: steps{labs.Visit("/gig/2"), labs.Click(labs.Button("Play Slow Thaw earlier")), labs.Click(labs.Button("Save order")), labs.Visit("/gig/2"), labs.WaitFor(labs.Text("Slow Thaw"))},
			Wrong: labs.TextMatches("(?s)Last Bus.*Slow Thaw"),
		},
		{
			Switch: "copyIsOriginal", Report: "https://github.com/processing/p5.js-web-editor/issues/285",
			What:  "Renaming a duplicate renames the original too.",
			Kinds: kinds{labs.SignalWrongEffect}, Names: "venue|rename|duplicate",
			Steps: steps{
				labs.Visit("/gig/1"), labs.Click(labs.Button("Duplicate")), labs.WaitUntil(labs.URLPathEquals("/gig/3")), labs.Fill(labs.Field("Venue"), "Barn"),
				labs.Click(labs.Button("Rename")), labs.Visit("/"), labs.WaitFor(labs.Link("Corn Exchange")),
			},
			Wrong: labs.Not(labs.TextIncludes("The Old Forge")),
		},
		{
			Switch: "ageAsText", Report: "https://github.com/lensapp/lens/issues/101",
			What:  "Ages such as 2h and 12d are sorted as text.",
			Kinds: kinds{labs.SignalWrongList}, Names: "rehearsed",
			Steps: steps{labs.Visit("/songs"), labs.Click(labs.Button("Last rehearsed"))},
			Wrong: labs.TextMatches("(?s)12d.*45m"),
		},
		{
			Switch: "dialogCloses", Report: "https://github.com/langfuse/langfuse/issues/16937",
			What:  "The dialog that a button opens closes again at once.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalStuck}, Names: "add a song",
			Steps: steps{labs.Visit("/gig/1"), labs.Click(labs.Button("Add a song"))},
			Wrong: labs.Not(labs.Visible(labs.Field("Song title"))),
		},
	},
}
