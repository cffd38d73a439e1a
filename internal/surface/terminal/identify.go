package terminal

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// screenRole is the role of a target that describes a whole screen. Its Name is
// the line that holds the cursor, its Text other lines that must be shown, and
// its Within what must be highlighted, one to a line. In each, wildcard stands
// for anything.
const (
	screenRole = "screen"
	wildcard   = "…"
)

// Of a screen that scrolls, a target holds at most scrolledLandmarks new lines.
// If no line is new, it holds the last oldLandmarks.
const (
	scrolledLandmarks = 12
	oldLandmarks      = 3
)

// Identify gives typing and key presses a target that describes the screen they
// are meant for, by what has appeared on it since the previous input. Executed
// in another run, they wait for that screen, which the previous one is not.
func (s *Session) Identify(ctx context.Context, action labs.Action) (labs.Action, error) {
	if action.Kind != labs.ActionType && action.Kind != labs.ActionKeypress || action.Target.Role == screenRole {
		return action, nil
	}
	if err := s.await(ctx, action); err != nil {
		return action, err
	}
	if err := s.settle(ctx, 0, midFrame); err != nil {
		return action, err
	}
	now, err := s.display.capture(0, s.redact)
	if err != nil {
		return action, err
	}
	action.Target = s.marks.describe(now.redacted(s.redact), s.previous.redacted(s.redact))
	return action, nil
}

// landmarks describes screens in terms that hold from one run to the next.
type landmarks struct {
	// version finds the number that follows the program's name.
	version *regexp.Regexp
}

func newLandmarks(program string) landmarks {
	return landmarks{regexp.MustCompile(`(?i)\b((?:version|` + regexp.QuoteMeta(program) + `) )v?\d+(?:\.\d+)+`)}
}

// describe takes redacted screens.
func (l landmarks) describe(now, previous screen) labs.Target {
	fresh := without(now.lines, previous.lines)
	if len(fresh) == 0 {
		fresh = last(now.lines, oldLandmarks)
	}
	if !now.fullScreen && now.line >= 0 {
		fresh = last(fresh, scrolledLandmarks)
	}
	return labs.Target{
		Role:   screenRole,
		Name:   l.generalise(now.cursorLine),
		Text:   l.generaliseAll(without(fresh, []string{now.cursorLine})),
		Within: l.generaliseAll(last(without(now.highlights, previous.highlights), maxHighlights)),
	}
}

const month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`

// volatile finds what differs between two runs of one journey. Short numbers do
// not: a count or a price is often what a step was taken on.
var volatile = regexp.MustCompile(strings.Join([]string{
	`\[REDACTED\w*\]|\{\{\w+\}\}`,
	`(?:/private)?/(?:tmp|var/folders)/[^\s'"]+`,
	`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`,
	`\b\d{4}-\d\d-\d\d(?:T[\d:.\-]+Z?)?(?:\+\d\d:\d\d)?`,
	`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:` + month + ` \d\d?|\d\d? ` + month + `)\b(?:,? \d{4}\b)?`,
	`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?(?: [A-Z]{3,4})?(?: \d{4}\b)?)?\b`,
	`\b(?:\d+(?:\.\d+)?(?:[nµum]?s|m|h))+\b`,
	`\b\d+(?:\.\d+)? (?:second|minute)s?\b`,
	`\b(?:localhost|127\.0\.0\.1):\d+`,
	`\b(?:[0-9a-f]{7,}|(?i:pid):? ?\d+)\b`,
	`[\x{2801}-\x{28ff}]`, // a spinner
}, "|"))

var wildcards = regexp.MustCompile(wildcard + `(?:[ .]*` + wildcard + `)+`)

func (l landmarks) generalise(line string) string {
	line = l.version.ReplaceAllString(line, "${1}"+wildcard)
	return wildcards.ReplaceAllString(volatile.ReplaceAllString(line, wildcard), wildcard)
}

func (l landmarks) generaliseAll(lines []string) string {
	var kept []string
	for _, line := range lines {
		if line = l.generalise(line); line != wildcard {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// squeezeAll squeezes lines and drops the empty ones.
func squeezeAll(lines []string) []string {
	var kept []string
	for _, line := range lines {
		if line = squeeze(line); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// without returns lines less one occurrence of each of old.
func without(lines, old []string) []string {
	lines = slices.Clone(lines)
	for _, line := range old {
		if at := slices.Index(lines, line); at >= 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return lines
}

func last(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
