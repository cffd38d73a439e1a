package tuning

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// swimlanes is a task board in React: one endpoint for all calls, slow writes, and optimistic moves.
var swimlanes = defects.App{Name: "swimlanes", New: swimlanesNew, Defects: []defects.Defect{
	{
		Switch: "createsTwice", Report: "https://github.com/taskany-inc/issues/issues/595",
		What:  "A double click on Create makes two cards.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "create|new card|twice",
		Steps: steps{
			labs.Click(labs.Button("New card")), labs.Fill(labs.Field("Title"), "Oil the hinges"), {Kind: labs.ActionDoubleClick, Target: labs.Button("Create")},
			labs.WaitFor(labs.Text("Card saved.")), {Kind: labs.ActionWait, Wait: time.Second},
		},
		Wrong: labs.HasCount(labs.Button("Edit Oil the hinges"), 2),
	},
	{
		Switch: "deletedReturns", Report: "https://github.com/HGustavs/LenaSYS/issues/12166",
		What:  "A deleted card is only hidden for the first minute, and returns with a reload or the next new card.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect}, Names: "delete",
		Steps: steps{
			labs.Click(labs.Button("Delete Print the tickets")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Card deleted")),
			labs.Visit("/"), labs.WaitFor(labs.Button("Edit Paint the backdrop")),
		},
		Wrong: labs.TextIncludes("Print the tickets"),
	},
	{
		Switch: "keepsDraft", Report: "https://github.com/tapestry-tool/tapestry-wp/issues/136",
		What:  "The dialog opens again with the changes that were cancelled.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect}, Names: "cancel|title|notes|edit card|new card",
		Steps: steps{
			labs.Click(labs.Button("Edit Paint the backdrop")), labs.Fill(labs.Field("Title"), "Never mind"), labs.Click(labs.Button("Cancel")),
			labs.Click(labs.Button("Edit Paint the backdrop")), labs.WaitFor(labs.Field("Title")),
		},
		Wrong: labs.HasValue(labs.Field("Title"), "Never mind"),
	},
	{
		Switch: "crewNotShown", Report: "https://github.com/Ariel-Thomas/adventurers-league-log/issues/41",
		What:  "The edit dialog shows no crew for a card that has one.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "crew|unassigned|lighting|scenery|front of house|wardrobe",
		Steps: steps{labs.Click(labs.Button("Edit Paint the backdrop")), labs.WaitFor(labs.Field("Crew"))},
		Wrong: labs.HasValue(labs.Field("Crew"), "Unassigned"),
	},
}}

type swimlanesCard struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Notes string `json:"notes"`
	Crew  string `json:"crew"`
	Lane  int    `json:"lane"`
}

func swimlanesNew(on defects.Switches) http.Handler {
	s, last := defects.NewSite(files, "swimlanes.html", on).Page(), 5
	cards := []swimlanesCard{
		{1, "Print the tickets", "Matinee and evening.", "Front of house", 0}, {2, "Hem the cloaks", "", "Wardrobe", 0},
		{3, "Paint the backdrop", "The forest needs a second coat.", "Scenery", 1}, {4, "Focus the spots", "", "Lighting", 1}, {5, "Book the hall", "Deposit is paid.", "Front of house", 2},
	}
	s.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			OperationName string
			Variables     swimlanesCard
		}
		err := json.NewDecoder(r.Body).Decode(&call)
		op, card, problem := call.OperationName, call.Variables, ""
		i := slices.IndexFunc(cards, func(c swimlanesCard) bool { return c.ID == card.ID })
		if op != "Board" {
			time.Sleep(400 * time.Millisecond)
		}
		switch {
		case err != nil:
			problem = "The request could not be read."
		case op == "Board":
		case op != "CreateCard" && i < 0:
			problem = "That card no longer exists."
		case op == "DeleteCard":
			cards = slices.Delete(cards, i, i+1)
		case op == "MoveCard":
			cards[i].Lane = card.Lane
		case strings.TrimSpace(card.Title) == "":
			problem = "A card needs a title."
		case op == "CreateCard":
			last++
			card.ID = last
			cards = append(cards, card)
		default:
			cards[i] = card
		}
		answer := defects.Row{"data": defects.Row{"cards": cards}}
		if problem != "" {
			answer = defects.Row{"errors": []defects.Row{{"message": problem}}}
		}
		defects.JSON(w, http.StatusOK, answer)
	})
	return s
}
