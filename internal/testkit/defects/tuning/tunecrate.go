package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// tunecrate is the remote control of a jukebox: plain JavaScript, with tracks in pages, albums, a queue and playlists.
var tunecrate = defects.App{Name: "tunecrate", New: tunecrateNew, Defects: []defects.Defect{
	{
		Switch: "searchKeepsPage", Report: "https://github.com/Icinga/icingadb-web/issues/431",
		What:  "A search that is made on a later page stays on that page, and so shows none of its matches.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "search|page|match|next",
		Steps: steps{labs.Click(labs.Button("Next page")), labs.Fill(labs.Field("Search tracks"), "ferry"), labs.Click(labs.Button("Search")), labs.WaitUntil(labs.TextIncludes("of 1"))},
		Wrong: labs.TextIncludes("No tracks match"),
	},
	{
		Switch: "playsTheOneBelow", Report: "https://github.com/jellyfin/jellyfin/issues/17783",
		What:  "A track that is deleted stays in the open album, and Play on a track below it starts the following one.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalDeadControl}, Names: "delete|play |album",
		Steps: steps{
			labs.Click(labs.Link("Albums")), labs.Click(labs.Link("Low Tide")), labs.Click(labs.Button("Delete Breakwater")), labs.AcceptDialog(""),
			labs.WaitUntil(labs.TextIncludes("Track deleted")), labs.Click(labs.Button("Play Night Ferry")), labs.WaitUntil(labs.TextIncludes("Playback started")),
		},
		Wrong: labs.TextIncludes("Now playing: Salt Marsh"),
	},
	{
		Switch: "skipsAfterTidying", Report: "https://github.com/devsnd/cherrymusic/issues/364",
		What:  "After Remove played, Skip jumps over as many tracks as were removed.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "skip|remove played|now playing",
		Steps: steps{
			labs.Click(labs.Link("Queue")), labs.Click(labs.Button("Remove played")), labs.WaitUntil(labs.TextIncludes("Played tracks removed")),
			labs.Click(labs.Button("Skip")), labs.WaitUntil(labs.TextIncludes("Skipped")),
		},
		Wrong: labs.TextIncludes("Now playing: Last Tram"),
	},
	{
		Switch: "deletedPlaylistStays", Report: "https://github.com/MediaBrowser/Emby/issues/1105",
		What:  "A playlist that is deleted stays in the list until the page is loaded again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl, labs.SignalWrongList}, Names: "delete|playlist|closing time|sunday",
		Steps: steps{labs.Click(labs.Link("Playlists")), labs.Click(labs.Button("Delete Closing time")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Playlist deleted"))},
		Wrong: labs.TextIncludes("Closing time"),
	},
}}

func tunecrateNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "tunecrate.html", on).Page()
	s.Table("/api/tracks", `[
		{"title":"Breakwater","album":"Low Tide","length":"3:12"},{"title":"Night Ferry","album":"Low Tide","length":"4:05"},
		{"title":"Salt Marsh","album":"Low Tide","length":"2:48"},{"title":"Slipway","album":"Low Tide","length":"5:20"},
		{"title":"Neon Arcade","album":"City Lines","length":"3:41"},{"title":"Underpass","album":"City Lines","length":"2:59"},
		{"title":"Last Tram","album":"City Lines","length":"4:33"},{"title":"Rooftops","album":"City Lines","length":"3:27"},
		{"title":"Scree","album":"High Ground","length":"6:02"},{"title":"Cairn","album":"High Ground","length":"3:55"},
		{"title":"Snowline","album":"High Ground","length":"4:18"},{"title":"Descent","album":"High Ground","length":"2:36"}]`)
	s.Table("/api/playlists", `[{"name":"Sunday morning","tracks":[3,10,11]},{"name":"Closing time","tracks":[7,2,12,8]}]`)
	s.Table("/api/players", `[{"queue":[5,9,6,7,11,12],"at":1}]`)
	return s
}
