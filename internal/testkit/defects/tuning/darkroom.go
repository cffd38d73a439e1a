package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// darkroom is a photo library: server-rendered, with a tree of albums, figures, favourites and forms that fold out.
var darkroom = defects.App{Name: "darkroom", New: darkroomNew, Defects: []defects.Defect{
	{
		Switch: "renameLeavesGroup", Report: "https://github.com/deckerst/aves/issues/1754",
		What:  "Renaming an album takes it out of its group.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalLostInput}, Names: "group|holidays|home life|album name",
		Steps: steps{labs.Click(labs.Link("Coast")), labs.Click(labs.Text("Edit album")), labs.Fill(labs.Field("Album name"), "Seaside"), labs.Click(labs.Button("Save album")), labs.WaitUntil(labs.TextIncludes("Album saved"))},
		Wrong: labs.TextIncludes("Group: Ungrouped"),
	},
	{
		Switch: "nameAndPlaceFail", Report: "https://github.com/pulsejet/memories/issues/1276",
		What:  "Changing an album's name and its location at once fails, although each works alone.",
		Kinds: kinds{labs.SignalServerError, labs.SignalNotSaved}, Names: "location|save album|failed to update|500",
		Steps: steps{
			labs.Click(labs.Link("Coast")), labs.Click(labs.Text("Edit album")), labs.Fill(labs.Field("Album name"), "Seaside"), labs.Fill(labs.Field("Location"), "Dorset"),
			labs.Click(labs.Button("Save album")), labs.WaitUntil(labs.TextMatches("Album saved|Failed to update")),
		},
		Wrong: labs.TextIncludes("Failed to update"),
	},
	{
		Switch: "crumbSlash", Report: "https://github.com/k9mail/k9mail.app/issues/117",
		What:  "The breadcrumb's link to the albums has a trailing slash, and is not found.",
		Kinds: kinds{labs.SignalBrokenLink}, Names: "albums|404",
		Steps: steps{labs.Click(labs.Link("Coast")), labs.Click(labs.Link("All albums")), labs.WaitUntil(labs.Not(labs.TextIncludes("Edit album")))},
		Wrong: labs.TextIncludes("404"),
	},
	{
		Switch: "cannotUnfavourite", Report: "https://github.com/standardnotes/forum/issues/2241",
		What:  "A photo can be made a favourite, but that cannot be undone.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalNotSaved}, Names: "favourite",
		Steps: steps{labs.Click(labs.Link("Coast")), labs.Click(labs.Button("Unfavourite").In("Low tide")), labs.WaitUntil(labs.URLIncludes("#photo"))},
		Wrong: labs.TextIncludes("Favourites (2)"),
	},
}}

type (
	darkroomAlbum struct {
		ID                 int
		Name, Group, Place string
	}
	darkroomPhoto struct {
		ID, Album, Hue int
		Caption        string
		Liked          bool
	}
)

func darkroomNew(on defects.Switches) http.Handler {
	s, photos := defects.NewSite(files, "darkroom.html", on), []*darkroomPhoto{}
	albums := []darkroomAlbum{{1, "Coast", "Holidays", "Cornwall"}, {2, "Mountains", "Holidays", "Tyrol"}, {3, "Garden", "Home life", "Back yard"}}
	for i, caption := range strings.Split("Low tide|First snow|Tulips|Harbour wall|The ridge|Apple harvest|Lighthouse|Cable car", "|") {
		photos = append(photos, &darkroomPhoto{i, i%3 + 1, 200 + 43*i, caption, i == 0 || i == 4})
	}
	show := func(w http.ResponseWriter, r *http.Request, code int, view string, data defects.Row) {
		counts, liked := map[int]int{}, 0
		for _, p := range photos {
			if counts[p.Album]++; p.Liked {
				liked++
			}
		}
		data["Albums"], data["Photos"], data["Counts"], data["Liked"], data["Groups"] = albums, photos, counts, liked, []string{"Holidays", "Home life", "Ungrouped"}
		data["Path"], data["Saved"] = r.URL.Path, r.Method == http.MethodGet && r.FormValue("saved") != ""
		w.Header().Set("Cache-Control", "no-store")
		s.Render(w, code, view, data)
	}
	for path, view := range map[string]string{"/{$}": "tree", "/albums": "tree", "/favourites": "favourites"} {
		s.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			show(w, r, http.StatusOK, view, defects.Row{"Draft": darkroomAlbum{}})
		})
	}
	s.HandleFunc("/albums/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		a := darkroomAlbum{id, strings.TrimSpace(r.FormValue("name")), r.FormValue("group"), strings.TrimSpace(r.FormValue("place"))}
		switch {
		case id < 0 || id > len(albums):
			http.NotFound(w, r)
		case id == 0 && (r.Method == http.MethodGet || a.Name == ""):
			show(w, r, http.StatusOK, "tree", defects.Row{"Draft": a, "Error": "Give the album a name."})
		case r.Method == http.MethodGet:
			show(w, r, http.StatusOK, "album", defects.Row{"A": albums[id-1], "Draft": albums[id-1]})
		case a.Name == "":
			show(w, r, http.StatusOK, "album", defects.Row{"A": albums[id-1], "Draft": a, "Error": "Give the album a name."})
		case id == 0:
			a.ID = len(albums) + 1
			albums = append(albums, a)
			http.Redirect(w, r, "/albums/"+strconv.Itoa(a.ID)+"?saved=1", http.StatusSeeOther)
		case on["nameAndPlaceFail"] && a.Name != albums[id-1].Name && a.Place != albums[id-1].Place:
			show(w, r, http.StatusInternalServerError, "album", defects.Row{"A": albums[id-1], "Draft": a, "Error": "Failed to update the album's location."})
		default:
			if on["renameLeavesGroup"] && a.Name != albums[id-1].Name {
				a.Group = "Ungrouped"
			}
			albums[id-1] = a
			http.Redirect(w, r, r.URL.Path+"?saved=1", http.StatusSeeOther)
		}
	})
	s.HandleFunc("POST /photos/{id}", func(w http.ResponseWriter, r *http.Request) {
		back := "/favourites"
		if i := slices.IndexFunc(photos, func(p *darkroomPhoto) bool { return strconv.Itoa(p.ID) == r.PathValue("id") }); i >= 0 {
			p := photos[i]
			if r.FormValue("from") != back {
				back = "/albums/" + strconv.Itoa(p.Album) + "#photo" + r.PathValue("id")
			}
			if to, _ := strconv.Atoi(r.FormValue("album")); to > 0 && to <= len(albums) {
				p.Album = to
			} else {
				p.Liked = r.FormValue("liked") == "1" || p.Liked && on["cannotUnfavourite"]
			}
		}
		http.Redirect(w, r, back, http.StatusSeeOther)
	})
	return s
}
