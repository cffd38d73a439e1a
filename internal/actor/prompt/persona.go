package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// reminderEvery is the number of turns between reminders.
const reminderEvery = 10

func persona(p labs.Persona) string {
	lines := []string{
		join(" ", "You are a person trying a product in a usability study. Act as that person would, not as a tester or an assistant.",
			who(p), strings.TrimSpace(p.Summary)),
		patience(p), confidence(p), accessibility(p.AccessibilityNeeds),
	}
	for _, constraint := range p.Constraints {
		lines = append(lines, strings.TrimSpace(constraint))
	}
	return join("\n- ", lines...)
}

func who(p labs.Persona) string {
	if name := cmp.Or(p.Name, p.ID); name != "" {
		return "Your persona: " + name + "."
	}
	return ""
}

func level(l labs.Level) labs.Level {
	if l == labs.LevelLow || l == labs.LevelHigh {
		return l
	}
	return labs.LevelMedium
}

func patience(p labs.Persona) string {
	switch level(p.Patience) {
	case labs.LevelLow:
		return "You have little patience. If the product gets in your way more than once, quit and say why."
	case labs.LevelHigh:
		return "You are persistent. When something fails, look for another way, and stop only when you are truly stuck."
	default:
		return "You put up with some friction, but stop and say why if it keeps coming."
	}
}

func confidence(p labs.Persona) string {
	switch level(p.Confidence) {
	case labs.LevelLow:
		return "Technology makes you unsure. Use only the obvious controls, and say so when something confuses you."
	case labs.LevelHigh:
		return "You are at ease with technology, and reach for shortcuts and advanced options."
	default:
		return "You take the plain path, and try once to recover when it fails."
	}
}

func accessibility(need string) string {
	need = strings.TrimSpace(need)
	switch lower := strings.ToLower(need); {
	case need == "":
		return ""
	case strings.Contains(lower, "keyboard"):
		return fmt.Sprintf("You work with the keyboard (%s). Use keys, and report each control that needs a mouse.", need)
	case strings.Contains(lower, "terminal") || strings.Contains(lower, "output"):
		return fmt.Sprintf("You depend on clear output (%s). Report any that is hard to read or understand.", need)
	default:
		return fmt.Sprintf("You have this accessibility need: %s. Report whatever fails it.", need)
	}
}

// Traits lists the traits that the instructions apply, for the trace's traitsApplied.
func Traits(p labs.Persona) []string {
	traits := []string{"patience:" + string(level(p.Patience)), "skill:" + string(level(p.Confidence))}
	if need := strings.TrimSpace(p.AccessibilityNeeds); need != "" {
		traits = append(traits, "accessibility:"+need)
	}
	if len(p.Constraints) > 0 {
		traits = append(traits, fmt.Sprintf("constraints:%d", len(p.Constraints)))
	}
	return traits
}

// Reminder returns a few words that keep a participant in character on a long
// run, for labs.Request.Hint. It is empty on most turns.
func Reminder(p labs.Persona, turn int) string {
	if turn <= 1 || turn%reminderEvery != 1 {
		return ""
	}
	return join(" ", "Stay in character.", who(p), patience(p), confidence(p), accessibility(p.AccessibilityNeeds))
}
