package labs

import (
	"fmt"
	"strings"
)

// Effort counts what a participant had to do. It is the same each time for a
// script or a replay.
type Effort struct {
	// Actions counts those attempted, other than waits.
	Actions int `json:"actions"`
	// Clicks counts clicks, taps and drags.
	Clicks int `json:"clicks"`
	// Keys counts presses other than typed text. For a keyboard participant it
	// includes every Tab and arrow on the way to a control.
	Keys int `json:"keys"`
	// Fields counts each time that one was typed into or chosen from.
	Fields int `json:"fields"`
	// Scrolls counts those asked for, and the turns that moved the page.
	Scrolls int `json:"scrolls"`
	// Pages counts the first address, and each change of it.
	Pages int `json:"pages"`
}

// String lists the counts that are not zero, as in "3 actions, 1 click".
func (e Effort) String() string {
	var parts []string
	add := func(n int, noun string) {
		if n == 1 {
			parts = append(parts, "1 "+noun)
		} else if n != 0 {
			parts = append(parts, fmt.Sprintf("%d %ss", n, noun))
		}
	}
	add(e.Actions, "action")
	add(e.Clicks, "click")
	add(e.Keys, "key")
	add(e.Fields, "field")
	add(e.Scrolls, "scroll")
	add(e.Pages, "page")
	if parts == nil {
		return "no effort"
	}
	return strings.Join(parts, ", ")
}
