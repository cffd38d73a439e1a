package prompt

import (
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/labs"
)

// The lines with which a participant declares its outcome.
const (
	Reached    = "REACHED THE GOAL."
	NotReached = "DID NOT REACH THE GOAL."
	Blocked    = "BLOCKED."
	Unable     = "MY TOOLS CANNOT DO THIS."
)

// OutcomeUnable says that the harness, and not the product, stood in the way.
// The loop makes it a fault of the harness, so it never reaches the evidence.
const OutcomeUnable labs.Outcome = "tools_cannot"

// Outcome returns what a message's first nonblank line declares, or "". Case,
// Markdown and closing punctuation do not matter, and an explanation may follow
// the phrase after a full stop, a colon or a dash.
func Outcome(message string) labs.Outcome {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if end := strings.IndexAny(line, ".!:—–"); end >= 0 {
		line = line[:end]
	}
	line, _, _ = strings.Cut(line, " - ")
	words := strings.FieldsFunc(line, func(r rune) bool { return r != '?' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch strings.ToUpper(strings.Join(words, " ")) + "." {
	case Reached:
		return labs.OutcomeReached
	case NotReached:
		return labs.OutcomeNotReached
	case Blocked:
		return labs.OutcomeBlocked
	case Unable:
		return OutcomeUnable
	}
	return ""
}
