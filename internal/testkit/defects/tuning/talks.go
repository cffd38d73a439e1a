package tuning

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// talks is a society's programme of lectures, made of server forms and redirects.
var talks = defects.App{Name: "talks", New: newProgramme, Defects: []defects.Defect{
	{
		Switch: "breaksAsTags", Report: "https://github.com/Nexus-Mods/web-issues/issues/414",
		What:  "The edit form shows a summary's line breaks as <br /> tags, and saves them so.",
		Kinds: kinds{labs.SignalBrokenText, labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Page: "^/talks/", Names: "summary|<br",
		Steps: steps{labs.Visit("/talks/2/edit"), labs.Click(labs.Button("Update talk")), labs.WaitFor(labs.Link("Edit this talk"))},
		Wrong: labs.TextIncludes("<br />"),
	},
	{
		Switch: "backslashes", Report: "https://github.com/Joomla-Bible-Study/Proclaim/issues/247",
		What:  "Each save puts a backslash before the apostrophes of a title.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalBrokenText, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: `title|\\'`,
		Steps: steps{labs.Visit("/talks/1/edit"), labs.Click(labs.Button("Update talk")), labs.WaitFor(labs.Link("Edit this talk"))},
		Wrong: labs.TextIncludes(`miller\'s`),
	},
	{
		Switch: "refusedEditAdds", Report: "https://github.com/zofe/rapyd-admin/issues/82",
		What:  "An edit that was refused and then put right adds a new talk, and leaves the old one.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Page: "^/talks", Names: "update talk",
		Steps: steps{
			labs.Visit("/talks/2/edit"), labs.Fill(labs.Field("Title"), ""), labs.Click(labs.Button("Update talk")), labs.WaitUntil(labs.TextIncludes("be blank")),
			labs.Fill(labs.Field("Title"), "Owls"), labs.Click(labs.Button("Update talk")), labs.Click(labs.Link("Programme")), labs.WaitFor(labs.Link("Owls")),
		},
		Wrong: labs.TextIncludes("Bats of the old quarry"),
	},
	{
		Switch: "rowRepeated", Report: "https://github.com/openMF/community-app/issues/418",
		What:  "The last talk of each page is also the first of the next.",
		Kinds: kinds{labs.SignalWrongList}, Page: `^/($|\?)`,
		Steps: steps{labs.Click(labs.Link("2")), labs.WaitFor(labs.Link("Maps before the railway")), labs.Click(labs.Link("1")), labs.WaitFor(labs.Link("The miller's ledger"))},
		Wrong: labs.TextIncludes("Maps before the railway"),
	},
}}

type talk struct {
	ID                             int
	Title, Speaker, Venue, Summary string
}

type programme struct {
	*defects.Site
	on    defects.Switches
	talks []*talk
	last  int
}

var talkVenues = []string{"Town hall", "Reading room", "Boathouse"}

func newProgramme(on defects.Switches) http.Handler {
	p := &programme{Site: defects.NewSite(files, "talks.html", on), on: on}
	speakers := []string{"The archivist", "County museum", "Field club", "River trust"}
	for i, title := range []string{
		"The miller's ledger", "Bats of the old quarry", "A year on the salt marsh", "What's under the market square", "Maps before the railway",
		"Ferries and fords", "The winter of the great flood", "Hedges and how to date them", "A weaver's week", "Bells and their founders",
	} {
		p.last++
		p.talks = append(p.talks, &talk{p.last, title, speakers[i%4], talkVenues[i%3], "An hour with slides.\nQuestions and tea afterwards."})
	}
	p.HandleFunc("GET /{$}", p.index)
	p.HandleFunc("GET /talks/new", func(w http.ResponseWriter, _ *http.Request) { p.form(w, http.StatusOK, talk{}, "") })
	p.HandleFunc("POST /talks", func(w http.ResponseWriter, r *http.Request) { p.save(w, r, &talk{}) })
	p.HandleFunc("POST /talks/{id}", p.member(p.save))
	p.HandleFunc("POST /talks/{id}/delete", p.member(p.destroy))
	p.HandleFunc("GET /talks/{id}", p.member(func(w http.ResponseWriter, _ *http.Request, t *talk) { p.Render(w, http.StatusOK, "show", t) }))
	p.HandleFunc("GET /talks/{id}/edit", p.member(func(w http.ResponseWriter, _ *http.Request, t *talk) {
		shown := *t
		if on["breaksAsTags"] {
			shown.Summary = strings.NewReplacer("\r\n", "<br />", "\n", "<br />").Replace(t.Summary)
		}
		p.form(w, http.StatusOK, shown, "")
	}))
	return p
}

func (p *programme) member(serve func(http.ResponseWriter, *http.Request, *talk)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(p.talks, func(t *talk) bool { return strconv.Itoa(t.ID) == r.PathValue("id") })
		if i < 0 {
			p.Render(w, http.StatusNotFound, "missing", nil)
			return
		}
		serve(w, r, p.talks[i])
	}
}

func (p *programme) index(w http.ResponseWriter, r *http.Request) {
	const size = 4
	pages := []int{1}
	for len(pages)*size < len(p.talks) {
		pages = append(pages, len(pages)+1)
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = min(max(page, 1), len(pages))
	end := page * size
	if p.on["rowRepeated"] {
		end++
	}
	p.Render(w, http.StatusOK, "index", map[string]any{"Talks": p.talks[(page-1)*size : min(end, len(p.talks))], "Page": page, "Pages": pages})
}

func (p *programme) form(w http.ResponseWriter, code int, t talk, problem string) {
	p.Render(w, code, "form", map[string]any{"Talk": t, "Venues": talkVenues, "Problem": problem})
}

func (p *programme) save(w http.ResponseWriter, r *http.Request, stored *talk) {
	t := talk{stored.ID, r.FormValue("talk[title]"), r.FormValue("talk[speaker]"), r.FormValue("talk[venue]"), r.FormValue("talk[summary]")}
	if strings.TrimSpace(t.Title) == "" {
		p.form(w, http.StatusUnprocessableEntity, t, "Title can't be blank")
		return
	}
	if p.on["backslashes"] {
		t.Title = strings.NewReplacer(`'`, `\'`, `"`, `\"`).Replace(t.Title)
	}
	if t.ID == 0 {
		p.last++
		t.ID, p.talks = p.last, slices.Insert(p.talks, 0, stored)
	}
	*stored = t
	http.Redirect(w, r, fmt.Sprint("/talks/", t.ID), http.StatusSeeOther)
}

func (p *programme) destroy(w http.ResponseWriter, r *http.Request, t *talk) {
	p.talks = slices.DeleteFunc(p.talks, func(other *talk) bool { return other == t })
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
