package prompt

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/labs"
)

func TestInstructions(t *testing.T) {
	persona := labs.KeyboardUser()
	persona.Constraints = []string{"Never gives a phone number."}
	lab := labs.Lab{
		Mission: "Buy the blue mug.", StopWhen: labs.TextIncludes("hidden-1"),
		Tasks:   []labs.Task{{Goal: "Find the mug.", Success: labs.URLIncludes("hidden-2")}, {Goal: "Pay."}},
		Secrets: []labs.Secret{{Name: "CARD", Value: "hidden-3"}, {Name: "PIN"}},
		Participants: []labs.Participant{{
			Persona: persona, Device: labs.Mobile, Instruction: "Choose express delivery.",
			Limits: labs.Limits{KeyboardOnly: true, Zoom: 2, Vision: "protanopia", Network: "slow-3g"},
		}},
	}
	brief := For(lab, lab.Roster()[0])
	brief.Notes = []string{"Your inbox is at /inbox."}
	assert.Assert(t, !strings.Contains(brief.Instructions(), "hidden"))
	assert.Equal(t, GoalsOf(brief.Instructions()), "Your mission: Buy the blue mug.\nYour tasks:\n1. Find the mug.\n2. Pay.")
	golden.Assert(t, brief.Instructions()+"\n", "instructions.golden")
	assert.DeepEqual(t, Traits(persona), []string{"patience:medium", "skill:high", "accessibility:keyboard_first", "constraints:1"})
}

func TestATerminalHasNoWindow(t *testing.T) {
	lab := labs.Lab{Subject: labs.Terminal{Name: "notes", Docs: []string{"https://example.test/docs"}}}
	text := For(lab, lab.Roster()[0]).Instructions()
	assert.Assert(t, is.Contains(text, "at a terminal, trying notes"))
	assert.Assert(t, is.Contains(text, "https://example.test/docs"))
	assert.Assert(t, !strings.Contains(text, "window"))
}

func TestEveryTraitChangesTheDirectives(t *testing.T) {
	seen := map[string]bool{}
	levels := []labs.Level{labs.LevelLow, labs.LevelMedium, labs.LevelHigh}
	for _, patience := range levels {
		for _, confidence := range levels {
			for _, need := range []string{"", "Keyboard only", "clear terminal output", "large print"} {
				seen[persona(labs.Persona{Patience: patience, Confidence: confidence, AccessibilityNeeds: need})] = true
			}
		}
	}
	assert.Equal(t, len(seen), 36)
	assert.Assert(t, seen[persona(labs.Persona{Patience: "odd"})], "an unknown level is medium")
}

func TestReminder(t *testing.T) {
	var turns []int
	for turn := 1; turn <= 31; turn++ {
		if text := Reminder(labs.InAHurry(), turn); text != "" {
			assert.Assert(t, is.Contains(text, "little patience"))
			turns = append(turns, turn)
		}
	}
	assert.DeepEqual(t, turns, []int{11, 21, 31})
}

func TestOutcome(t *testing.T) {
	for message, want := range map[string]labs.Outcome{
		"REACHED THE GOAL.":                      labs.OutcomeReached,
		"\r\n\r\n## **Reached the goal!**\r\nOK": labs.OutcomeReached,
		"DID NOT REACH THE GOAL. It was hard.":   labs.OutcomeNotReached,
		"> _did not reach the goal_":             labs.OutcomeNotReached,
		"`BLOCKED`: the form has no button":      labs.OutcomeBlocked,
		"Blocked - no button":                    labs.OutcomeBlocked,
		"Blocked pop-ups were no trouble.":       "",
		"Reached the goal? No.":                  "",
		"I have not reached the goal.":           "",
		"Well.\nREACHED THE GOAL.":               "",
		"":                                       "",
	} {
		assert.Equal(t, Outcome(message), want, message)
	}
}
