package judge

import (
	"regexp"
	"strings"
	"sync"
)

// phrases reads a participant's last message, in English. It decides only
// where the participant declared no outcome.
type phrases struct {
	quotation, clause, negation, blocker, friction, resolution *regexp.Regexp
}

var english = sync.OnceValue(func() phrases {
	const (
		unable  = `(?:could ?not|couldn't|can ?not|can't|unable to|(?:was|am|were|are)(?: not|n't) able to|failed to|did(?: not|n't) manage to)`
		trouble = `(?:errors?|problems?|issues?|blockers?|blocked|stuck|fail(?:ures?|ed|ing)?|confus\w+|unclear|difficult\w*|trouble|friction|broken|crash\w*)`
	)
	return phrases{
		quotation: regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|\"[^\"\n]*\"|“[^”]*”|(?m:^\\s*>[^\n]*)|\\B'[^'\n]*'\\B"),
		clause:    regexp.MustCompile(`[.!;\n]+|\b(?:but|however|though|although)\b`),
		negation: regexp.MustCompile(`\b(?:no|not|never|nothing|without|zero|0|\w+n't|` + unable + `)(?: (?:\w+ly|a|an|any|real|major|other|further|more|longer|` +
			`visible|obvious|was|is|been|get|got|see|saw|find|hit|have|had|encounter\w*|run into|ran into|at all))* ` + trouble +
			`(?:(?:,| or| and|, or) ` + trouble + `)*\b|\berror[- ](?:free|handling|logs?)\b`),
		blocker: regexp.MustCompile(`\b(?:` + unable + `|blocked|stuck|gave up|giving up|no way to|impossible to|(?:does|did)(?: not|n't) (?:work|load|respond)|` +
			`(?:an?|server|same) (?:\w+ )?error|error (?:occurred|message|page)|failed|access denied|permission denied|` +
			`(?:please|could you|can you) (?:provide|tell|give|confirm|clarify)|what (?:would you like|should i|do you want)|` +
			`should i \w+|how (?:should|would you like)|need (?:more|further|your) (?:instructions?|information|input|help))\b`),
		friction: regexp.MustCompile(`\b(?:errors?|confus\w+|unclear|difficult\w*|trouble|struggl\w+|hard to|frustrat\w+|misleading|broken|crash\w*|` +
			`not obvious|had to (?:guess|retry|try again|reload)|took (?:several|a few|two|three) (?:tries|attempts))\b`),
		resolution: regexp.MustCompile(`\b(?:(?:then|eventually|finally|later|now|still|retry|retrying|attempt|try|reloading) (?:\w+ ){0,2}` +
			`(?:worked|works|succeeded|completed|finished|went through)|managed to|resolved|recovered|worked around|successfully)\b`),
	}
})

// maxScanned is how much of a message is read.
const maxScanned = 8 << 10

// clauses returns what a message says in its own voice, without what it
// quotes and without trouble that it denies.
func clauses(message string) []string {
	p := english()
	text := strings.ToLower(strings.ReplaceAll(message[:min(len(message), maxScanned)], "’", "'"))
	text = p.negation.ReplaceAllString(p.quotation.ReplaceAllString(text, " "), " ")
	return p.clause.Split(text, -1)
}

var denial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:not|never|nothing|un\w+ to|\w+n't|cannot)\b`) })

// reportsBlocker reports whether a message tells of inability, an error or a
// need for instructions, and of no later way past it.
func reportsBlocker(message string) bool {
	if message == "" {
		return false
	}
	p, blocked := english(), false
	for _, clause := range clauses(message) {
		end := 0
		if found := p.blocker.FindAllStringIndex(clause, -1); found != nil {
			blocked, end = true, found[len(found)-1][0]
		}
		// "I could not pay successfully" resolves nothing.
		if at := p.resolution.FindStringIndex(clause[end:]); at != nil && !denial().MatchString(clause[end:end+at[1]]) {
			blocked = false
		}
	}
	return blocked
}

// describesFriction reports whether a message tells of a problem, even a resolved one.
func describesFriction(message string) bool {
	if message == "" {
		return false
	}
	p, text := english(), strings.Join(clauses(message), ". ")
	return p.blocker.MatchString(text) || p.friction.MatchString(text)
}
