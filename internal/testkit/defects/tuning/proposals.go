package tuning

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// proposals is a housing co-op's forum in htmx: each proposal has a title that is edited in place, and comments.
var proposals = defects.App{Name: "proposals", New: newProposals, Defects: []defects.Defect{
	{
		Switch: "editorHasOldText", Report: "https://github.com/PHPfox-Official/phpfox-v4-issues/issues/1788",
		What:  "A second edit of a comment starts from the text that it had before the first.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalNotSaved, labs.SignalLostInput}, Page: "^/proposals/", Names: "edit|comment text|update",
		Steps: steps{
			labs.Visit("/proposals/1"), labs.Click(labs.Button("Edit comment 1")), labs.Fill(labs.Field("Comment text"), "Ten racks will do."), labs.Click(labs.Button("Update")),
			labs.Click(labs.Button("Edit comment 1")), labs.WaitFor(labs.Field("Comment text")),
		},
		Wrong: labs.Not(labs.HasValue(labs.Field("Comment text"), "Ten racks will do.")),
	},
	{
		Switch: "boxKeepsComment", Report: "https://github.com/CCSDForge/episciences/issues/56",
		What:  "A posted comment also stays in the box, as if it had not been sent.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Page: "^/proposals/", Names: "your comment|post comment",
		Steps: steps{labs.Visit("/proposals/1"), labs.Fill(labs.Field("Your comment"), "Count me in."), labs.Click(labs.Button("Post comment")), labs.WaitFor(labs.Button("Edit comment 3"))},
		Wrong: labs.HasValue(labs.Field("Your comment"), "Count me in."),
	},
	{
		Switch: "linesRunTogether", Report: "https://github.com/cyclestreets/cyclescape/issues/764",
		What:  "The lines of a comment are shown as one paragraph.",
		Kinds: kinds{labs.SignalLostInput}, Page: "^/proposals/", Names: `line|\\n`,
		Steps: steps{labs.Visit("/proposals/1"), labs.Fill(labs.Field("Your comment"), "- roof\n- lights"), labs.Click(labs.Button("Post comment")), labs.WaitFor(labs.Button("Edit comment 3"))},
		Wrong: labs.Not(labs.TextMatches(`- roof\n- lights`)),
	},
	{
		Switch: "slashBeforeApostrophe", Report: "https://github.com/neonelephantstudio/nemex/issues/18",
		What:  "A new comment gets a backslash before each apostrophe.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalBrokenText, labs.SignalNotSaved}, Page: "^/proposals/", Names: `\\'|apostrophe|backslash|your comment`,
		Steps: steps{labs.Visit("/proposals/1"), labs.Fill(labs.Field("Your comment"), "It's overdue."), labs.Click(labs.Button("Post comment")), labs.WaitFor(labs.Button("Edit comment 3"))},
		Wrong: labs.TextIncludes(`It\'s overdue.`),
	},
	{
		Switch: "enterReloads", Report: "https://github.com/akvo/akvo-flow/issues/1929",
		What:  "Enter in the title field reloads the page and drops the new title, which the button would have saved.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Page: "^/proposals/", Names: "title|rename",
		Steps: steps{labs.Visit("/proposals/1"), labs.Click(labs.Button("Rename")), labs.Fill(labs.Field("Title"), "Covered cycle store"), labs.Press("Enter"), labs.WaitFor(labs.Button("Rename"))},
		Wrong: labs.Not(labs.TextIncludes("Covered cycle store")),
	},
}}

type proposal struct {
	ID           int
	Title, About string
	Comments     []*proposalComment
}

// proposalComment has in Loaded its text as of the last whole page.
type proposalComment struct {
	N                    int
	Author, Text, Loaded string
}

func newProposals(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "proposals.html", on)
	all := []*proposal{
		{1, "Bike shed by the bins", "The stairwell is full of bicycles. A shed would clear it.", []*proposalComment{{1, "Flat 4", "We need at least twelve racks.", ""}, {2, "Flat 9", "Will it have a lock?", ""}}},
		{2, "Quiet hours in the laundry", "No spin cycles after ten at night.", []*proposalComment{{1, "Flat 1", "Shift workers need some other slot.", ""}}},
		{3, "Herb beds on the roof", "Four raised beds, watered by rota.", nil},
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { s.Render(w, http.StatusOK, "list", all) })
	handle := func(pattern string, serve func(p *proposal, c *proposalComment, text string) (view string)) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			id, _ := strconv.Atoi(r.PathValue("id"))
			n, _ := strconv.Atoi(r.PathValue("n"))
			text := strings.TrimSpace(r.PostFormValue("text"))
			switch {
			case id < 1 || id > len(all) || r.PathValue("n") != "" && (n < 1 || n > len(all[id-1].Comments)):
				s.Render(w, http.StatusNotFound, "top", "Not found")
			case r.Method == http.MethodPost && text == "":
				http.Error(w, "Please write something first.", http.StatusUnprocessableEntity)
			default:
				p, c := all[id-1], (*proposalComment)(nil)
				if n > 0 {
					c = p.Comments[n-1]
				}
				s.Render(w, http.StatusOK, serve(p, c, text), map[string]any{"P": p, "C": c, "Swap": r.Header.Get("HX-Request") != ""})
			}
		})
	}
	show := func(view string) func(*proposal, *proposalComment, string) string {
		return func(*proposal, *proposalComment, string) string { return view }
	}
	handle("GET /proposals/{id}", func(p *proposal, _ *proposalComment, _ string) string {
		for _, c := range p.Comments {
			c.Loaded = c.Text
		}
		return "page"
	})
	handle("GET /proposals/{id}/title", show("title"))
	handle("GET /proposals/{id}/rename", show("rename"))
	handle("POST /proposals/{id}/title", func(p *proposal, _ *proposalComment, text string) string { p.Title = text; return "title" })
	handle("GET /proposals/{id}/comments/{n}", show("comment"))
	handle("GET /proposals/{id}/comments/{n}/edit", show("edit"))
	handle("POST /proposals/{id}/comments/{n}", func(_ *proposal, c *proposalComment, text string) string { c.Text = text; return "comment" })
	handle("POST /proposals/{id}/comments", func(p *proposal, _ *proposalComment, text string) string {
		if on["slashBeforeApostrophe"] {
			text = strings.ReplaceAll(text, "'", `\'`)
		}
		p.Comments = append(p.Comments, &proposalComment{len(p.Comments) + 1, "You", text, text})
		return "comments"
	})
	return s
}
