package tuning

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// anglers is a fishing club's forum as its moderator sees it: tables, plain forms and one script for quotes.
var anglers = defects.App{Name: "anglers", New: anglersNew, Defects: []defects.Defect{
	{
		Switch: "countedTwice", Report: "https://github.com/NodeBB/NodeBB/issues/923",
		What:  "Moving a deleted topic takes it off its board's count a second time, and adds it to the other's.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalWrongEffect, labs.SignalStaleView}, Names: "topics|count|move",
		Steps: steps{
			labs.Click(labs.Link("Rivers")), labs.Click(labs.Link("Weir pool closed")), labs.Click(labs.Button("Delete topic")), labs.WaitFor(labs.Button("Restore topic")),
			labs.Select(labs.Field("Move to"), "Tackle"), labs.Click(labs.Button("Move topic")), labs.WaitFor(labs.Link("Tackle")), labs.Click(labs.Link("Board index")),
		},
		Wrong: labs.TextMatches(`Rivers\s+1 topic\b`),
	},
	{
		Switch: "latestStays", Report: "https://github.com/grandnode/grandnode/issues/1025",
		What:  "A moved topic is still the latest of the board that it left, and not of the one that it joined.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "latest|move|board",
		Steps: steps{
			labs.Click(labs.Link("Barbel after rain")), labs.Select(labs.Field("Move to"), "Swap shop"), labs.Click(labs.Button("Move topic")),
			labs.WaitFor(labs.Link("Swap shop")), labs.Click(labs.Link("Board index")),
		},
		Wrong: labs.TextMatches("(?s)Barbel after rain.*Tackle"),
	},
	{
		Switch: "previewDropsTitle", Report: "https://github.com/BOINC/boinc/issues/486",
		What:  "Previewing an edit of a topic empties its title. A new topic's preview keeps it.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect}, Names: "title|preview",
		Steps: steps{labs.Click(labs.Link("Barbel after rain")), labs.Click(labs.Link("Edit topic")), labs.Click(labs.Button("Preview")), labs.WaitUntil(labs.TextIncludes("Not posted yet"))},
		Wrong: labs.Not(labs.HasValue(labs.Field("Title"), "Barbel after rain")),
	},
	{
		Switch: "quotesErrorPage", Report: "https://github.com/flaskbb/flaskbb/issues/631",
		What:  "Quote asks for an address that does not exist, and puts the error page's source into the reply.",
		Kinds: kinds{labs.SignalSilentFailure, labs.SignalBrokenText, labs.SignalWrongEffect, labs.SignalLostInput, labs.SignalBrokenLink}, Names: "quote|reply|doctype|404|/raw",
		Steps: steps{labs.Click(labs.Link("Spare landing net")), labs.Click(labs.Button("Quote post 1")), labs.WaitUntil(labs.TextIncludes("Quoted below"))},
		Wrong: labs.HasValue(labs.Field("Your reply"), anglersMissing),
	},
}}

const anglersMissing = `<!doctype html><html lang="en"><title>Not found</title><h1>Not found</h1><a href="/">Board index</a></html>`

type anglersTopic struct {
	ID           int
	Board, Title string
	Posts        []string
	Deleted      bool
	latestOf     string
}

func anglersNew(on defects.Switches) http.Handler {
	s, boards, skew := defects.NewSite(files, "anglers.html", on), []string{"Rivers", "Tackle", "Swap shop"}, map[string]int{}
	var topics []*anglersTopic // The most recently active comes first.
	add := func(board, title string, posts ...string) *anglersTopic {
		topics = slices.Insert(topics, 0, &anglersTopic{ID: len(topics) + 1, Board: board, Title: title, Posts: posts, latestOf: board})
		return topics[0]
	}
	add("Tackle", "Braid or mono", "Which lasts longer on gravel?", "Mono, by a whole season.")
	add("Rivers", "Weir pool closed", "The bank is being repaired until spring.")
	add("Swap shop", "Spare landing net", "Free to whoever collects it.")
	add("Rivers", "Grayling on the upper beat", "Three on a trotted maggot.", "They like the tail of the glide.")
	add("Tackle", "Oiling a centrepin", "One drop on the spindle is plenty.")
	add("Rivers", "Barbel after rain", "Is coloured water worth the trip?", "Yes, once the level starts to fall.")
	open := func(w http.ResponseWriter, r *http.Request, t *anglersTopic) {
		http.Redirect(w, r, "/topic/"+strconv.Itoa(t.ID), http.StatusSeeOther)
	}
	missing := func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, anglersMissing)
	}
	withTopic := func(pattern string, serve func(http.ResponseWriter, *http.Request, *anglersTopic)) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if i := slices.IndexFunc(topics, func(t *anglersTopic) bool { return strconv.Itoa(t.ID) == r.PathValue("id") }); i >= 0 {
				serve(w, r, topics[i])
				return
			}
			missing(w, r)
		})
	}
	compose := func(w http.ResponseWriter, r *http.Request, t *anglersTopic) {
		title, text := strings.TrimSpace(r.FormValue("title")), strings.TrimSpace(r.FormValue("text"))
		data := defects.Row{"T": t, "Title": title, "Text": text}
		switch {
		case r.Method == http.MethodGet:
			data["Title"], data["Text"] = t.Title, t.Posts[0]
		case title == "" || text == "":
			data["Refused"] = true
		case r.FormValue("preview") != "":
			data["Preview"] = true
			if t.ID != 0 && on["previewDropsTitle"] {
				data["Title"] = ""
			}
		case t.ID == 0:
			open(w, r, add(t.Board, title, text))
			return
		default:
			t.Title, t.Posts[0] = title, text
			open(w, r, t)
			return
		}
		s.Render(w, http.StatusOK, "compose", data)
	}
	s.HandleFunc("/", missing)
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		var rows []defects.Row
		for _, b := range boards {
			n, row := skew[b], defects.Row{"Name": b}
			for _, t := range slices.Backward(topics) {
				if !t.Deleted && t.Board == b {
					n++
				}
				if !t.Deleted && t.latestOf == b {
					row["Latest"] = t
				}
			}
			row["Count"] = n
			rows = append(rows, row)
		}
		s.Render(w, http.StatusOK, "index", rows)
	})
	s.HandleFunc("GET /board/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		s.Render(w, http.StatusOK, "board", defects.Row{"Name": name, "Topics": slices.DeleteFunc(slices.Clone(topics), func(t *anglersTopic) bool { return t.Board != name })})
	})
	s.HandleFunc("/board/{name}/new", func(w http.ResponseWriter, r *http.Request) {
		compose(w, r, &anglersTopic{Board: r.PathValue("name"), Posts: []string{""}})
	})
	withTopic("/topic/{id}/edit", compose)
	withTopic("GET /topic/{id}/raw/{n}", func(w http.ResponseWriter, r *http.Request, t *anglersTopic) {
		if n, _ := strconv.Atoi(r.PathValue("n")); n >= 0 && n < len(t.Posts) {
			_, _ = io.WriteString(w, "> "+strings.ReplaceAll(t.Posts[n], "\n", "\n> ")+"\n")
		}
	})
	withTopic("/topic/{id}", func(w http.ResponseWriter, r *http.Request, t *anglersTopic) {
		reply, to := strings.TrimSpace(r.PostFormValue("reply")), r.PostFormValue("to")
		switch {
		case slices.Contains(boards, to):
			if t.Deleted && on["countedTwice"] {
				skew[t.Board]--
				skew[to]++
			}
			if t.Board = to; !on["latestStays"] {
				t.latestOf = to
			}
		case r.PostFormValue("state") != "":
			t.Deleted = r.PostFormValue("state") == "deleted"
		case reply != "":
			t.Posts, t.latestOf = append(t.Posts, reply), t.Board
			topics = slices.Insert(slices.DeleteFunc(topics, func(o *anglersTopic) bool { return o == t }), 0, t)
		default:
			s.Render(w, http.StatusOK, "topic", defects.Row{"T": t, "Boards": boards, "Refused": r.Method == http.MethodPost, "Number": func(i int) int { return i + 1 }})
			return
		}
		open(w, r, t)
	})
	return s
}
