package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// cronpanel is an admin panel of nightly jobs in Alpine: Bootstrap tabs, a table without a head, and a numbered pager.
var cronpanel = defects.App{Name: "cronpanel", New: cronpanelNew, Defects: []defects.Defect{
	{
		Switch: "editsByPlace", Report: "https://github.com/pixlcore/xyops/issues/144",
		What:  "In a sorted or filtered table, Edit opens the job that has that place in the default order.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalStaleView}, Names: "edit|job name",
		Steps: steps{labs.Click(labs.Button("Runs at")), labs.Click(labs.Link("Edit Rotate logs")), labs.WaitFor(labs.Field("Job name"))},
		Wrong: labs.HasValue(labs.Field("Job name"), "Archive old mail"),
	},
	{
		Switch: "offNotKept", Report: "https://github.com/mozilla/fx-private-relay/issues/190",
		What:  "A job's switch that is turned off is on again after a reload.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView}, Names: "enable|switch",
		Steps: steps{
			labs.Uncheck(labs.Field("Enable Back up database")), labs.WaitUntil(labs.TextIncludes("Job paused")), labs.Visit("/"), labs.WaitFor(labs.Field("Enable Back up database")),
		},
		Wrong: labs.HasState(labs.Field("Enable Back up database"), "checked"),
	},
	{
		Switch: "selectAllDead", Report: "https://github.com/activeadmin/activeadmin/issues/2027",
		What:  "The box at the top of the table ticks itself, and none of the rows.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalWrongList, labs.SignalWrongEffect}, Names: "select all",
		Steps: steps{labs.WaitFor(labs.Field("Select Back up database")), labs.Check(labs.Field("Select all on this page"))},
		Wrong: labs.HasState(labs.Field("Select Back up database"), "unchecked"),
	},
	{
		Switch: "lastPageEmpties", Report: "https://github.com/samtecspg/articulate/issues/751",
		What:  "Deleting the only job of the last page leaves an empty table without a pager.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStuck, labs.SignalStaleView}, Names: "delete|no jobs|page",
		Steps: steps{labs.Click(labs.Link("Page 3")), labs.Click(labs.Link("Delete Warm the cache")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Deleted."))},
		Wrong: labs.TextIncludes("No jobs to show"),
	},
}}

func cronpanelNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "cronpanel.html", on).Page()
	s.Table("/api/jobs", `[
		{"name":"Archive old mail","at":"03:15","enabled":true}, {"name":"Back up database","at":"01:00","enabled":true},
		{"name":"Check disk space","at":"06:30","enabled":true}, {"name":"Clear sessions","at":"04:45","enabled":true},
		{"name":"Export invoices","at":"23:10","enabled":true}, {"name":"Index documents","at":"02:20","enabled":true},
		{"name":"Prune thumbnails","at":"05:05","enabled":true}, {"name":"Renew certificates","at":"22:40","enabled":true},
		{"name":"Rotate logs","at":"00:10","enabled":true}, {"name":"Send digests","at":"07:00","enabled":true},
		{"name":"Warm the cache","at":"05:50","enabled":true}]`).Check = func(job defects.Row) (int, string) {
		if on["offNotKept"] {
			job["enabled"] = true
		}
		return 0, ""
	}
	s.Table("/api/settings", `[{"retries":"1","history":"30 days","overlap":false}]`)
	return s
}
