package paste

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Steps returns a signal's steps as Go expressions.
func Steps(steps []labs.SignalStep) (lines []string) {
	for _, s := range steps {
		lines = append(lines, "labs."+stepCall(s))
	}
	return lines
}

func stepCall(s labs.SignalStep) string {
	target, text := Target(s.Target), compactly(s.Value)
	switch s.Do {
	case labs.ActionWait:
		return "Action{Kind: labs.ActionWait}"
	case labs.ActionDoubleClick:
		return "Action{Kind: labs.ActionDoubleClick, Target: " + target + "}"
	case labs.ActionKeypress:
		keys := strconv.Quote(strings.Join(s.Keys, "+"))
		if !s.IsZero() {
			return "Action{Kind: labs.ActionKeypress, Target: " + target + ", Keys: []string{" + keys + "}}"
		}
		return "Press(" + keys + ")"
	}
	return map[labs.ActionKind]string{
		labs.ActionNavigate: "Visit(" + text + ")", labs.ActionBack: "Back()",
		labs.ActionAcceptDialog: "AcceptDialog(" + text + ")", labs.ActionDismissDialog: "DismissDialog()",
		labs.ActionClick: "Click(" + target + ")", labs.ActionMove: "Hover(" + target + ")",
		labs.ActionCheck: "Check(" + target + ")", labs.ActionUncheck: "Uncheck(" + target + ")",
		labs.ActionFill: "Fill(" + target + ", " + text + ")", labs.ActionSelect: "Select(" + target + ", " + text + ")",
		labs.ActionUpload: "Upload(" + target + ", " + strconv.Quote(strings.Join(s.Files, "")) + ")",
	}[s.Do]
}

// compactly quotes a text, and writes one that ends in many repeats as a call of strings.Repeat.
func compactly(text string) string {
	const fewest, longestPart = 4, 40
	for size := 8; size <= longestPart && size*fewest <= len(text); size++ {
		part, start := text[len(text)-size:], text
		for strings.HasSuffix(start, part) {
			start = start[:len(start)-size]
		}
		if times := (len(text) - len(start)) / size; times >= fewest {
			return fmt.Sprintf("%q+strings.Repeat(%q, %d)", start, part, times)
		}
	}
	return strconv.Quote(text)
}
