package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// roadtrip is a planner in plain JavaScript, with a router of its own and three lists.
var roadtrip = defects.App{
	Name: "roadtrip",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "roadtrip.html", on).Page("/packing", "/costs")
		s.Table("/data/stops", `[
			{"place": "Inverness", "nights": 1, "arrive": "2027-07-03"},
			{"place": "Ullapool", "nights": 2, "arrive": "2027-07-04"},
			{"place": "Durness", "nights": 3, "arrive": "2027-07-06"}]`)
		s.Table("/data/packing", `[{"thing": "Tent", "packed": true}, {"thing": "Stove", "packed": false}, {"thing": "Midge net", "packed": false}]`)
		s.Table("/data/costs", `[{"what": "Van hire", "pounds": 420}, {"what": "Ferry", "pounds": 65}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "blankIsToday", Report: "https://github.com/statamic/v2-hub/issues/2533",
			What:  "A stop whose optional date was left empty shows today's date.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalBrokenText}, Page: "^/$", Names: "arrive on",
			Steps: steps{labs.Fill(labs.Field("Place"), "Wick"), labs.Click(labs.Button("Add stop")), labs.WaitFor(labs.Text("Wick"))},
			Wrong: labs.Not(labs.TextIncludes("No date yet")),
		},
		{
			Switch: "comesBack", Report: "https://github.com/RestyaPlatform/board/issues/1058",
			What:  "A removed stop is there again after a reload.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Page: "^/$", Names: "remove",
			Steps: steps{
				labs.Click(labs.Button("Remove Durness")), labs.WaitUntil(labs.Not(labs.TextIncludes("Durness"))), labs.Visit("/"), labs.WaitFor(labs.Text("Ullapool")),
			},
			Wrong: labs.TextIncludes("Durness"),
		},
		{
			Switch: "newRowDead", Report: "https://github.com/nottinghamtec/PyRIGS/issues/48",
			What:  "The remove button of a thing that was just added does nothing until the list is loaded again.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalNotSaved}, Page: "^/packing", Names: "remove",
			Steps: steps{labs.Visit("/packing"), labs.Fill(labs.Field("Thing to pack"), "Torch"), labs.Click(labs.Button("Add")), labs.Click(labs.Button("Remove Torch"))},
			Wrong: labs.TextIncludes("Torch"),
		},
		{
			Switch: "addedTwice", Report: "https://github.com/toconnell/kdm-manager/issues/20",
			What:  "A cost that is entered once is added twice.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Page: "^/costs", Names: "add cost|twice|what for",
			Steps: steps{
				labs.Visit("/costs"), labs.Fill(labs.Field("What for"), "Fuel"), labs.Fill(labs.Field("Pounds"), "100"),
				labs.Click(labs.Button("Add cost")), labs.WaitUntil(labs.TextIncludes("Fuel")),
			},
			Wrong: labs.TextIncludes("Total: £685"),
		},
	},
}
