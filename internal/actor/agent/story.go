package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/labs"
)

const replyForm = `Reply with one JSON object and nothing else, such as ` +
	`{"thought": "what you notice and intend", "actions": [{"name": "wait", "arguments": {}}]}. ` +
	"The actions are performed in order, one that fails skips the rest, and you are then shown the screen again. These are the actions:"

// instructions returns what a local agent is told on every turn.
func instructions(brief string, set tools.Set) string {
	text := "You take part in a study of a product, as its user.\n\n" + prompt.ForTools(brief) + "\n\n" + tools.Untrusted + "\n\n" + replyForm
	for _, tool := range set {
		schema, _ := json.Marshal(tool.Schema())
		text += fmt.Sprintf("\n- %s: %s %s", tool.Name, tool.Description, schema)
	}
	return text
}

const (
	// rememberedTurns and rememberedBytes bound the story, and each part of a turn in it.
	rememberedTurns = 30
	rememberedBytes = 1000
	// maxUnreadable is how many replies in a row may be no decision.
	maxUnreadable = 3
)

// story is what a program that remembers nothing is told of its earlier turns.
type story struct {
	turns []string
	// last is the number of the last turn, until its results have been added.
	last       int
	unreadable int
}

// tell returns the question for a turn.
func (s *story) tell(req labs.Request) string {
	if s.last > 0 && s.last == req.Turn-1 {
		for i, result := range req.Results {
			if result.Failure != "" && !strings.HasPrefix(result.Failure, "skipped") {
				s.turns[len(s.turns)-1] += fmt.Sprintf("\nAction %d did not work: %s", i+1, tools.Fence(shorten(result.Failure)))
			}
		}
	}
	s.last = 0
	parts := []string{"This is your first turn."}
	if len(s.turns) > 0 {
		parts = append([]string{"Your latest turns:"}, s.turns...)
	}
	parts = append(parts, "What you see now:", tools.Screen(req.Observation), req.Hint)
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

func shorten(text string) string {
	if len(text) <= rememberedBytes {
		return text
	}
	return strings.ToValidUTF8(text[:rememberedBytes], "") + "…"
}

// decide reads a reply. One that is no decision becomes an action that fails, so
// that the agent is told what was wrong with it.
func (s *story) decide(number int, reply string, set tools.Set) (labs.Turn, error) {
	s.turns = append(s.turns[max(0, len(s.turns)+1-rememberedTurns):], fmt.Sprintf("Turn %d: %s", number, shorten(reply)))
	s.last = number
	turn, err := readDecision(reply, set)
	if err == nil {
		s.unreadable = 0
		return turn, nil
	}
	if s.unreadable++; s.unreadable == maxUnreadable {
		return labs.Turn{}, fmt.Errorf("%d replies in a row were no decision; the last: %w", maxUnreadable, err)
	}
	return labs.Turn{Actions: []labs.Action{actor.Invalid(err.Error())}}, nil
}

func readDecision(reply string, set tools.Set) (labs.Turn, error) {
	var decision struct {
		Thought string
		Actions []struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	// Models like to fence their JSON, or to say a word before it.
	start := max(0, strings.IndexByte(reply, '{'))
	if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&decision) != nil || len(decision.Actions) == 0 {
		return labs.Turn{}, errors.New(`the reply must be one JSON object with at least one of "actions"`)
	}
	turn := labs.Turn{Reasoning: decision.Thought}
	for _, action := range decision.Actions {
		call, err := set.Parse(action.Name, string(action.Arguments))
		switch {
		case err != nil:
			return labs.Turn{}, err
		case call.Outcome == "":
			turn.Actions = append(turn.Actions, call.Action)
		case len(turn.Actions) == 0:
			return labs.Turn{Done: true, Outcome: call.Outcome, Message: call.Say, Reasoning: decision.Thought}, nil
		default: // it may finish once it has seen what came of its actions
			return turn, nil
		}
		turn.Message = strings.TrimSpace(turn.Message + "\n" + call.Say)
	}
	return turn, nil
}
