package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// topicshelf is a library of training topics: React, with a paged list, an editor, collections and sources.
var topicshelf = defects.App{Name: "topicshelf", New: topicshelfNew, Defects: []defects.Defect{
	{
		Switch: "pagingDropsFilter", Report: "https://github.com/rubyforgood/skillrx/issues/249",
		What:  "With topics filtered by state, the next page has topics of every state.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView, labs.SignalWrongEffect}, Names: `next|previous|\bstate\b|archived|filter|paging`,
		Steps: steps{labs.Select(labs.Field("State"), "Archived"), labs.Click(labs.Button("Next")), labs.WaitUntil(labs.TextIncludes("Page 2"))},
		Wrong: labs.TextIncludes("Cold storage checks"),
	},
	{
		Switch: "tagWipesText", Report: "https://github.com/mytourbook/mytourbook/issues/572",
		What:  "Choosing a tag in the editor throws away what was typed in the fields above it.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: `\btags?\b|title|outline|beginner|refresher|hands-on`,
		Steps: steps{labs.Click(labs.Link("Lifting safely")), labs.Fill(labs.Field("Title"), "Lifting in pairs"), labs.Check(labs.Field("Refresher"))},
		Wrong: labs.HasValue(labs.Field("Title"), "Lifting safely"),
	},
	{
		Switch: "spinsAfterRefusal", Report: "https://github.com/ClinGen/clincoded/issues/602",
		What:  "After a source's number is refused, the button spins for good, even when the number is corrected.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "source|adding|catalogue",
		Steps: steps{
			labs.Click(labs.Link("Sources")), labs.Click(labs.Button("New source")), labs.Fill(labs.Field("Publication"), "Ladder guide"),
			labs.Fill(labs.Field("Catalogue number"), "abc"), labs.Click(labs.Button("Add source")),
			labs.WaitUntil(labs.TextIncludes("digits only")), labs.Fill(labs.Field("Catalogue number"), "5512"),
		},
		Wrong: labs.TextIncludes("Adding"),
	},
	{
		Switch: "bothNames", Report: "https://github.com/apache/gravitino/issues/2068",
		What:  "After a collection is renamed, the sidebar has both its old and its new name until a reload.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalWrongEffect}, Names: "renam|collection|sidebar|warehouse|kitchen|front desk",
		Steps: steps{
			labs.Click(labs.Link("Collections")), labs.Click(labs.Button("Rename Kitchen")), labs.Fill(labs.Field("Collection name"), "Canteen"),
			labs.Click(labs.Button("Save name")), labs.WaitUntil(labs.TextIncludes("Collection renamed")),
		},
		Wrong: labs.Visible(labs.Link("Kitchen")),
	},
}}

func topicshelfNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "topicshelf.html", on).Page()
	s.Table("/api/collections", `[{"name":"Warehouse"},{"name":"Kitchen"},{"name":"Front desk"}]`)
	s.Table("/api/sources", `[{"name":"Manual handling at work","number":"20417"},{"name":"Food hygiene basics","number":"31880"}]`)
	s.Table("/api/topics", `[
		{"title":"Lifting safely","outline":"Posture and load limits.","state":"Active","group":1,"tags":["Beginner"]},
		{"title":"Paper rotas","outline":"The wall chart.","state":"Archived","group":3,"tags":[]},
		{"title":"Knife care","outline":"Honing and storing.","state":"Active","group":2,"tags":["Hands-on"]},
		{"title":"Fax orders","outline":"Cover sheets.","state":"Archived","group":3,"tags":[]},
		{"title":"Gas ranges","outline":"Lighting the pilot.","state":"Archived","group":2,"tags":["Hands-on"]},
		{"title":"Cold storage checks","outline":"Twice a shift.","state":"Active","group":2,"tags":["Refresher"]},
		{"title":"Hand trucks","outline":"Ramps and kerbs.","state":"Archived","group":1,"tags":["Beginner"]},
		{"title":"Greeting visitors","outline":"Badges and the book.","state":"Active","group":3,"tags":["Beginner"]},
		{"title":"Stock cards","outline":"Counting by hand.","state":"Archived","group":1,"tags":[]},
		{"title":"Pallet wrapping","outline":"Tension and overlap.","state":"Active","group":1,"tags":["Hands-on"]},
		{"title":"Switchboard","outline":"Holding calls.","state":"Archived","group":3,"tags":[]},
		{"title":"Allergen labels","outline":"What must be shown.","state":"Active","group":2,"tags":["Refresher"]},
		{"title":"Cheque handling","outline":"Stamps and slips.","state":"Archived","group":3,"tags":[]}]`)
	return s
}
