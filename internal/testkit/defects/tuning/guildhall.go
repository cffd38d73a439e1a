package tuning

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// guildhall is a directory of craft workshops: cards that htmx loads in batches, districts and keywords.
var guildhall = defects.App{Name: "guildhall", New: guildhallNew, Defects: []defects.Defect{
	{
		Switch: "pageStays", Report: "https://github.com/rockthejvm/scalatags-htmx-demo/pull/3",
		What:  "Load more is outside what it swaps and keeps its page number, so only its first use brings new cards and the last never show.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalDeadControl, labs.SignalStuck, labs.SignalStaleView}, Page: "^/$", Names: "load more|showing|/batch",
		Steps: steps{labs.Click(labs.Button("Load more")), labs.WaitUntil(labs.TextIncludes("Showing 10 of 12")), labs.Click(labs.Button("Load more"))},
		Wrong: labs.TextIncludes("Showing 10 of 12"),
	},
	{
		Switch: "listedTwice", Report: "https://github.com/reidab/citizenry/issues/65",
		What:  "A workshop that has a keyword both as a craft and as a course is listed twice under it.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect}, Names: "keyword|twice|duplicate|repeat",
		Steps: steps{labs.Click(labs.Link("Keywords")), labs.Click(labs.Link("pottery")), labs.WaitFor(labs.Link("Slipware Studio"))},
		Wrong: labs.HasCount(labs.Link("Blue Kiln"), 2),
	},
	{
		Switch: "countsArchived", Report: "https://github.com/tbar0970/jethro-pmm/issues/105",
		What:  "The number beside a district includes archived workshops, which its page does not list.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "/districts|district.*(count|number)|archiv",
		Steps: steps{labs.Click(labs.Link("Districts")), labs.WaitFor(labs.Link("Old Town"))},
		Wrong: labs.TextMatches(`Old Town\s+5 workshops`),
	},
	{
		Switch: "blankIgnored", Report: "https://github.com/hedyorg/hedy/issues/1555",
		What:  "An optional field that is emptied keeps its old value.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalSilentFailure, labs.SignalLostInput}, Names: "opening hours|about|emptied|cleared|save changes",
		Steps: steps{
			labs.Click(labs.Link("Blue Kiln")), labs.Click(labs.Link("Edit details")), labs.Fill(labs.Field("Opening hours"), ""), labs.Click(labs.Button("Save changes")),
			labs.WaitFor(labs.Link("Edit details")),
		},
		Wrong: labs.TextIncludes("Weekdays 9 to 5"),
	},
}}

type guildhallShop struct {
	ID, Name, District, Craft, Course, Hours, About string
	Archived                                        bool
}

func guildhallNew(on defects.Switches) http.Handler {
	s, districts := defects.NewSite(files, "guildhall.html", on), []string{"Old Town", "Riverside", "Canal Side"}
	crafts := []string{"pottery", "weaving", "joinery", "printing"}
	var shops []*guildhallShop
	for i, name := range strings.Split("Blue Kiln,Loom Room,Dovetail Yard,Inky Press,Slipware Studio,Warp and Weft,Oak Bench,Type Case,Clay Barn,Flax House,Mortise Works,Paper Moon,Ember Pots", ",") {
		shops = append(shops, &guildhallShop{
			strconv.Itoa(i + 1), name, districts[i%3], crafts[i%4], []string{"pottery", "weaving", "", "joinery", ""}[i%5],
			[]string{"Weekdays 9 to 5", "Saturdays only"}[i%2], "Visitors are welcome to watch.", i == 12,
		})
	}
	where := func(keep func(*guildhallShop) bool) []*guildhallShop {
		return slices.DeleteFunc(slices.Clone(shops), func(p *guildhallShop) bool { return p.Archived || !keep(p) })
	}
	for pattern, view := range map[string]string{"GET /{$}": "home", "GET /batch": "batch"} {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			all := where(func(*guildhallShop) bool { return true })
			page, _ := strconv.Atoi(r.FormValue("page"))
			page = min(max(page, 1), len(all))
			shown := all[:min(5*page, len(all))]
			s.Render(w, http.StatusOK, view, defects.Row{"Shops": shown, "Total": len(all), "More": len(shown) < len(all), "Next": page + 1})
		})
	}
	s.HandleFunc("GET /districts", func(w http.ResponseWriter, _ *http.Request) {
		counts := map[string]int{}
		for _, d := range districts {
			counts[d] = 0
		}
		for _, p := range shops {
			if !p.Archived || on["countsArchived"] {
				counts[p.District]++
			}
		}
		s.Render(w, http.StatusOK, "districts", counts)
	})
	s.HandleFunc("GET /districts/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		s.Render(w, http.StatusOK, "list", defects.Row{"Title": name, "Shops": where(func(p *guildhallShop) bool { return p.District == name })})
	})
	s.HandleFunc("GET /keywords", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "keywords", crafts) })
	s.HandleFunc("GET /keywords/{word}", func(w http.ResponseWriter, r *http.Request) {
		word := r.PathValue("word")
		makers := where(func(p *guildhallShop) bool { return p.Craft == word })
		teachers := where(func(p *guildhallShop) bool { return p.Course == word && (p.Craft != word || on["listedTwice"]) })
		s.Render(w, http.StatusOK, "list", defects.Row{"Title": "Keyword: " + word, "Shops": slices.Concat(makers, teachers)})
	})
	s.HandleFunc("GET /archive", func(w http.ResponseWriter, _ *http.Request) {
		s.Render(w, http.StatusOK, "list", defects.Row{"Title": "Archived workshops", "Shops": slices.DeleteFunc(slices.Clone(shops), func(p *guildhallShop) bool { return !p.Archived })})
	})
	withShop := func(pattern string, serve func(http.ResponseWriter, *http.Request, *guildhallShop)) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if i := slices.IndexFunc(shops, func(p *guildhallShop) bool { return p.ID == r.PathValue("id") }); i >= 0 {
				serve(w, r, shops[i])
				return
			}
			http.NotFound(w, r)
		})
	}
	withShop("GET /shops/{id}", func(w http.ResponseWriter, _ *http.Request, p *guildhallShop) { s.Render(w, http.StatusOK, "shop", p) })
	withShop("POST /shops/{id}/state", func(w http.ResponseWriter, r *http.Request, p *guildhallShop) {
		p.Archived = r.FormValue("state") == "archived"
		s.Render(w, http.StatusOK, "state", p)
	})
	withShop("/shops/{id}/edit", func(w http.ResponseWriter, r *http.Request, p *guildhallShop) {
		field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
		next := guildhallShop{p.ID, field("name"), field("district"), field("craft"), field("course"), field("hours"), field("about"), p.Archived}
		if r.Method == http.MethodGet {
			next = *p
		} else if next.Name != "" {
			if on["blankIgnored"] {
				next.Hours, next.About = cmp.Or(next.Hours, p.Hours), cmp.Or(next.About, p.About)
			}
			*p = next
			http.Redirect(w, r, "/shops/"+p.ID, http.StatusSeeOther)
			return
		}
		s.Render(w, http.StatusOK, "edit", defects.Row{"P": next, "Districts": districts, "Crafts": crafts})
	})
	return s
}
