// Package prompt writes what a model participant is told, and reads the
// outcome that it declares. It never reads a hidden criterion.
package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Brief is everything that a participant may know.
type Brief struct {
	Persona labs.Persona
	// Screen is zero if the participant has no browser or desktop.
	Screen labs.Viewport
	Limits labs.Limits
	// Terminal is set if the subject is a command-line program.
	Terminal    *labs.Terminal
	Mission     string
	Goals       []string
	Instruction string
	// Placeholders are the names that may be typed as {{NAME}}.
	Placeholders []string
	// Notes are further paragraphs, such as where to find the inbox.
	Notes []string
}

// For returns the brief of a participant from Lab.Roster. Add Notes to it as needed.
func For(lab labs.Lab, p labs.Participant) Brief {
	b := Brief{Persona: p.Persona, Limits: p.Limits, Mission: lab.Mission, Instruction: p.Instruction}
	if terminal, ok := lab.Subject.(labs.Terminal); ok {
		b.Terminal = &terminal
	} else if _, agent := lab.Subject.(labs.Product); !agent && lab.Executor == nil {
		b.Screen = p.Screen()
	}
	for _, task := range lab.Tasks {
		b.Goals = append(b.Goals, task.Goal)
	}
	for _, secret := range lab.Secrets {
		b.Placeholders = append(b.Placeholders, secret.Name)
	}
	return b
}

// Instructions returns the text for labs.Request.Instructions.
func (b Brief) Instructions() string {
	parts := []string{persona(b.Persona), b.device(), limits(b.Limits), b.terminal()}
	if mission := strings.TrimSpace(b.Mission); mission != "" {
		parts = append(parts, missionLabel+mission)
	} else if len(b.Goals) == 0 {
		parts = append(parts, missionLabel+"find out what this product is for, and try its main use.")
	}
	parts = append(parts, b.goals(), strings.TrimSpace(b.Instruction), b.placeholders())
	parts = append(append(parts, b.Notes...), closingLine)
	return join("\n\n", parts...)
}

const missionLabel, tasksLabel = "Your mission: ", "Your tasks:"

// GoalsOf returns the paragraphs of instructions that open the mission and the tasks.
func GoalsOf(instructions string) string {
	return join("\n", slices.DeleteFunc(strings.Split(instructions, "\n\n"), func(paragraph string) bool {
		return !strings.HasPrefix(paragraph, missionLabel) && !strings.HasPrefix(paragraph, tasksLabel)
	})...)
}

// A participant is told of one way to end: by a line, or else by a tool.
const (
	givesUp     = " (you give up), "
	isBlocked   = " (the product will not let you go on) or "
	isUnable    = " (the product offers someone in your place a way, but no tool of yours can take it). "
	honestly    = "Say what you did and what, if anything, got in your way. Giving up is a useful result; never claim a success that you did not see."
	closingLine = `When you stop, begin your last message with exactly one of these lines: "` + Reached + `", "` + NotReached + `"` + givesUp +
		`"` + Blocked + `"` + isBlocked + `"` + Unable + `"` + isUnable + honestly
	finishLine = "To stop, call finish by itself, with the outcome reached, not_reached" + givesUp + "blocked" + isBlocked + string(OutcomeUnable) + isUnable + honestly
)

// ForTools returns instructions for a participant that ends by calling finish.
func ForTools(instructions string) string { return WithoutEnding(instructions) + "\n\n" + finishLine }

// WithoutEnding returns instructions less the paragraph on how to stop.
func WithoutEnding(instructions string) string {
	return strings.TrimSuffix(instructions, "\n\n"+closingLine)
}

func (b Brief) device() string {
	switch s := b.Screen; {
	case s.Width == 0 || b.Limits.ScreenReader:
		return ""
	case s.Touch:
		return fmt.Sprintf("You are on a handheld device with a %d by %d touch screen. A click is a tap, and nothing can be hovered over.", s.Width, s.Height)
	default:
		return fmt.Sprintf("You are at a computer with a %d by %d window.", s.Width, s.Height)
	}
}

func limits(l labs.Limits) string {
	var parts []string
	if l.ScreenReader {
		parts = append(parts, "You use a screen reader: you cannot see the page, and know only what it announces.")
	}
	if l.KeyboardOnly || l.ScreenReader {
		parts = append(parts, "You have a keyboard and no pointer. Move with Tab and the arrow keys, act with Enter or Space, and report any control that you cannot reach.")
	}
	if l.Zoom != 0 && l.Zoom != 1 {
		parts = append(parts, fmt.Sprintf("Pages are zoomed to %.0f%%; leave that as it is.", l.Zoom*100))
	}
	if l.Vision != "" {
		parts = append(parts, fmt.Sprintf("You have %s, and screens look as they do to you. Report anything that only colour tells apart.", l.Vision))
	}
	if l.Network != "" {
		parts = append(parts, fmt.Sprintf("Your connection is slow (%s), so pages take a while.", l.Network))
	}
	return join(" ", parts...)
}

func (b Brief) terminal() string {
	if b.Terminal == nil {
		return ""
	}
	text := fmt.Sprintf("You are at a terminal, trying %s. Type, press keys and read the screen; there is no pointer.",
		cmp.Or(b.Terminal.Name, "a command-line program"))
	if len(b.Terminal.Docs) > 0 {
		text += " Its public documentation is at " + strings.Join(b.Terminal.Docs, " and ") + "."
	}
	return text
}

func (b Brief) goals() string {
	if len(b.Goals) == 0 {
		return ""
	}
	text := tasksLabel
	for i, goal := range b.Goals {
		text += fmt.Sprintf("\n%d. %s", i+1, strings.TrimSpace(goal))
	}
	return text
}

func (b Brief) placeholders() string {
	if len(b.Placeholders) == 0 {
		return ""
	}
	return "You have private values that you cannot see: {{" + strings.Join(b.Placeholders, "}}, {{") + "}}. " +
		"To enter one, type its name with the braces, and it is filled in for you."
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}
