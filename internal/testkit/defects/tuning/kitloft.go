package tuning

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// kitloft is a scout group's store of camping kit: a table that jQuery filters and edits, and a dialog for new items.
var kitloft = defects.App{Name: "kitloft", New: kitloftNew, Defects: []defects.Defect{
	{
		Switch: "quoteEndsValue", Report: "https://github.com/CORE-POS/IS4C/issues/1016",
		What:  "Editing a row in place cuts its description at the first double quote, and saving keeps the stump.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalBrokenText}, Names: `description|\bedit|quot(e|ation)`,
		Steps: steps{labs.Click(labs.Button("Edit").In("Kitchen crate")), labs.WaitFor(labs.Field("Description"))},
		Wrong: labs.HasValue(labs.Field("Description"), "Frying pan 12"),
	},
	{
		Switch: "ticksHiddenRows", Report: "https://github.com/nextcloud/tables/issues/775",
		What:  "The box at the head of a filtered table also ticks the hidden rows, so they are lent out too.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList}, Names: "select all|selected|hidden|filter|mark as",
		Steps: steps{
			labs.Fill(labs.Field("Filter"), "lantern"), labs.Check(labs.Field("Select all")), labs.Click(labs.Button("Mark as lent out")),
			labs.WaitUntil(labs.TextIncludes("was updated")), labs.Click(labs.Link("On loan")), labs.WaitUntil(labs.TextIncludes("Kit on loan")),
		},
		Wrong: labs.TextIncludes("Bow saw"),
	},
	{
		Switch: "totalStays", Report: "https://github.com/Sarveshgithub/sfdc-lwc-lightning-datatable/issues/206",
		What:  "Deleting a row leaves the total above the table as it was, until the page is loaded again.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: `delete|total|\bcount|register`,
		Steps: steps{labs.Click(labs.Button("Delete").In("Bow saw")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("was deleted"))},
		Wrong: labs.TextIncludes("Total on the register: 7"),
	},
	{
		Switch: "deadAfterRefusal", Report: "https://github.com/wet-boew/wet-boew/issues/7105",
		What:  "Once the dialog has shown a validation error, its button does nothing, even with the error put right, until the page is loaded again.",
		Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl, labs.SignalNotSaved, labs.SignalSilentFailure}, Names: "add item|new item|dialog|what is it|where is it",
		Steps: steps{
			labs.Click(labs.Button("New item")), labs.Click(labs.Button("Add item")), labs.WaitUntil(labs.TextIncludes("Fill in both")),
			labs.Fill(labs.Field("What is it?"), "Mallet"), labs.Fill(labs.Field("Where is it kept?"), "Tool chest"), labs.Click(labs.Button("Add item")),
			labs.Visit("/"), labs.WaitUntil(labs.TextIncludes("Bow saw")),
		},
		Wrong: labs.Not(labs.TextIncludes("Mallet")),
	},
}}

type kitloftItem struct {
	ID, Text, Place string
	Lent            bool
}

func kitloftNew(on defects.Switches) http.Handler {
	s, last, notice := defects.NewSite(files, "kitloft.html", on), 0, ""
	var items []*kitloftItem
	add := func(text, place string, lent bool) {
		last++
		items = append(items, &kitloftItem{strconv.Itoa(last), text, place, lent})
	}
	add("Patrol tent", "Top rack", true)
	add(`Frying pan 12" cast iron`, "Kitchen crate", false)
	add("Storm lantern", "Cupboard", false)
	add("Bow saw", "Tool chest", false)
	add(`Tent pegs 9" steel`, "Top rack", false)
	add("Gas lantern", "Cupboard", false)
	add("Water carrier", "Under the stairs", true)
	back := func(w http.ResponseWriter, r *http.Request, says string) {
		notice = says
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.Render(w, http.StatusOK, "store", defects.Row{"Items": items, "Notice": notice})
		notice = ""
	})
	s.HandleFunc("GET /loans", func(w http.ResponseWriter, _ *http.Request) {
		s.Render(w, http.StatusOK, "loans", slices.DeleteFunc(slices.Clone(items), func(it *kitloftItem) bool { return !it.Lent }))
	})
	s.HandleFunc("POST /items", func(w http.ResponseWriter, r *http.Request) {
		text, place := strings.TrimSpace(r.FormValue("text")), strings.TrimSpace(r.FormValue("place"))
		if text == "" || place == "" {
			back(w, r, "Nothing was added: both answers are needed.")
			return
		}
		add(text, place, false)
		back(w, r, "The item was added.")
	})
	s.HandleFunc("POST /status", func(w http.ResponseWriter, r *http.Request) {
		lent := r.FormValue("to") == "lent"
		for _, it := range items {
			if slices.Contains(r.PostForm["id"], it.ID) {
				it.Lent = lent
			}
		}
		back(w, r, "The status was updated.")
	})
	s.HandleFunc("DELETE /items/{id}", func(w http.ResponseWriter, r *http.Request) {
		items = slices.DeleteFunc(items, func(it *kitloftItem) bool { return it.ID == r.PathValue("id") })
		w.WriteHeader(http.StatusNoContent)
	})
	s.HandleFunc("POST /items/{id}", func(w http.ResponseWriter, r *http.Request) {
		i, text := slices.IndexFunc(items, func(it *kitloftItem) bool { return it.ID == r.PathValue("id") }), strings.TrimSpace(r.FormValue("text"))
		if i < 0 || text == "" {
			http.Error(w, "not saved", http.StatusUnprocessableEntity)
			return
		}
		items[i].Text = text
		s.Render(w, http.StatusOK, "row", items[i])
	})
	return s
}
