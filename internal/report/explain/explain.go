// Package explain words results for people: in a matcher's failure, in the
// command's output and in a suite's report.
package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

const (
	longestLine = 400
	// leastLines is the least that an account of one session may take.
	leastLines = 6
	lastSteps  = 4
)

// Line makes text one redacted line of bounded length that is safe to print on a terminal.
func Line(text string) string {
	text = Plain(text)
	if runes := []rune(text); len(runes) > longestLine {
		return string(runes[:longestLine-1]) + "…"
	}
	return text
}

// Plain is Line without the bound on length.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, redact.New().Secrets(text))
}

// Indent moves lines in by one level.
func Indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = "  " + line
	}
	return indented
}

// Quoted makes lines that quote a page fit to follow an error: few, short and indented.
func Quoted(lines []string) []string {
	lines = slices.Clone(Shorten(lines, 8))
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return Indent(lines)
}

// Shorten keeps at most limit lines, the last of which then counts the rest.
func Shorten(lines []string, limit int) []string {
	if len(lines) <= limit {
		return lines
	}
	return append(slices.Clone(lines[:limit-1]), fmt.Sprintf("… and %d more lines", len(lines)-limit+1))
}

// Run names a run, and says so if it is a replay or a dry run.
func Run(r *labs.Result) string {
	name := "lab " + r.LabID
	switch r.Mode {
	case labs.ModeReplay:
		name = "the replay of " + name
	case labs.ModeDryRun:
		name = "the dry run of " + name
	}
	return Line(name)
}

// Evidence says where to look, or returns nothing if the result does not know.
func Evidence(r *labs.Result) []string {
	switch {
	case r.Observer != "":
		return []string{"Observer: " + r.Observer}
	case r.Dir != "":
		return []string{"Evidence: " + r.Dir}
	}
	return nil
}

// Missed returns the sessions of a run that did not reach their goal.
func Missed(r *labs.Result) []labs.ParticipantResult {
	return slices.DeleteFunc(slices.Clone(r.Participants), labs.ParticipantResult.ReachedGoal)
}

// IDs lists the sessions' ids on one line.
func IDs(sessions []labs.ParticipantResult) string {
	ids := make([]string, len(sessions))
	for i, p := range sessions {
		ids[i] = p.ID
	}
	return Line(strings.Join(ids, ", "))
}

// Sessions accounts for sessions in at most limit lines: once for those that
// fared alike, for as many as fit in full, and for the others by name.
func Sessions(sessions []labs.ParticipantResult, limit int) []string {
	groups := alike(sessions)
	shown := min(len(groups), max(1, (limit-1)/leastLines))
	if shown < len(groups) {
		limit--
	}
	var lines []string
	for i, group := range groups[:shown] {
		body := account(group[0], (limit-len(lines))/(shown-i))
		lines = append(append(lines, sharedHeadline(group)), Indent(body)...)
	}
	if rest := slices.Concat(groups[shown:]...); len(rest) > 0 {
		lines = append(lines, fmt.Sprintf("and %d more: %s", len(rest), IDs(rest)))
	}
	return lines
}

// Session says in at most limit lines who the participant was, why it stopped,
// what it left unmet, what the page did and what it did last.
func Session(p labs.ParticipantResult, limit int) []string {
	return append([]string{Headline(p)}, Indent(account(p, limit))...)
}

// account is [Session] without the headline, for which it leaves room.
func account(p labs.ParticipantResult, limit int) []string {
	room := limit - 2 // the headline, and the last step
	take := func(lines []string, most int) []string {
		lines = lines[:max(0, min(len(lines), most, room))]
		room -= len(lines)
		return lines
	}
	unmet, events := Unmet(p), pageEvents(p)
	body := take(detail(p), min(3, max(1, room/3)))
	body = append(body, take(unmet, max(1, room/3))...)
	body = append(body, take(Shorten(seen(p), max(2, 2*room/3)), max(1, 2*room/3))...)
	body = append(body, take(events, max(1, room/3))...)
	body = append(body, take(lastWords(p), 1)...)
	room++
	body = append(body, steps(p, min(room, lastSteps))...)
	for i := range body {
		body[i] = Line(body[i])
	}
	return body
}

// Headline says in one line who the participant was and how its session ended.
func Headline(p labs.ParticipantResult) string { return Line(described(p) + ": " + words.Ending(p)) }

// Name is a participant's id or, if a free lab did not name it, its number.
func Name(p labs.ParticipantResult) string {
	if words.Free(p) {
		return words.Numbered(p.ID)
	}
	return p.ID
}

func described(p labs.ParticipantResult) string {
	var notes []string
	if p.Persona != "" && p.Persona != p.Declared && p.Persona != p.ID {
		notes = append(notes, p.Persona)
	}
	if p.Mode == labs.ModeReplay {
		notes = append(notes, "replayed")
	}
	who := Name(p)
	if len(notes) > 0 {
		who += " (" + strings.Join(notes, ", ") + ")"
	}
	return who
}

func detail(p labs.ParticipantResult) []string {
	if p.Detail == "" || p.Detail == p.Message || p.Completed() && p.Detail == words.SaidDone {
		return nil
	}
	return strings.Split("why: "+p.Detail, "\n")
}

// seen leaves out a clause that only repeats an unmet criterion.
func seen(p labs.ParticipantResult) []string {
	return slices.DeleteFunc(slices.Clone(p.Seen), func(line string) bool {
		repeats := func(c labs.CriterionResult) bool { return line == "no:  "+c.Description }
		return p.StopWhen != nil && repeats(*p.StopWhen) || slices.ContainsFunc(p.Tasks, repeats)
	})
}

func lastWords(p labs.ParticipantResult) []string {
	if p.Message == "" || !words.Speaks(p) {
		return nil
	}
	return []string{"said: " + strings.Join(strings.Fields(p.Message), " ")}
}

// Unmet lists the participant's hidden criteria that did not hold.
func Unmet(p labs.ParticipantResult) []string {
	if p.Skipped || p.Status == labs.StatusPlanned {
		return nil
	}
	var lines []string
	add := func(name string, c labs.CriterionResult) {
		if c.Description != "" {
			name += ": " + c.Description
		}
		if !c.Measured {
			name += " (what it reads was never observed)"
		}
		lines = append(lines, "unmet "+name)
	}
	if p.StopWhen != nil && !p.StopWhen.Held {
		add("StopWhen", *p.StopWhen)
	}
	for _, task := range p.Tasks {
		if task.Observable && !task.Held {
			add("task "+task.ID, task)
		}
	}
	return lines
}

// pageEvents gives the latest event of each kind that can explain a failure,
// the most telling kind first.
func pageEvents(p labs.ParticipantResult) []string {
	var lines []string
	for _, kind := range []labs.PageEventKind{labs.EventServerError, labs.EventRefused, labs.EventException, labs.EventRequestFailed, labs.EventConsoleError} {
		events := slices.DeleteFunc(slices.Clone(p.Events), func(e labs.PageEvent) bool { return e.Kind != kind })
		told := (kind == labs.EventServerError || kind == labs.EventRequestFailed) && len(events) == 1 &&
			slices.ContainsFunc(p.Seen, func(line string) bool {
				return strings.HasPrefix(line, fmt.Sprintf("%sat step %d:", RequestPrefix, events[0].Step))
			})
		if len(events) == 0 || told {
			continue
		}
		line := Event(events[len(events)-1])
		if len(events) > 1 {
			line += fmt.Sprintf(" (and %d more)", len(events)-1)
		}
		lines = append(lines, line)
	}
	return lines
}

// Event describes what the page did. The text of a refusal names the setting that would allow it.
func Event(e labs.PageEvent) string {
	when := "on loading"
	if e.Step > 0 {
		when = fmt.Sprintf("at step %d", e.Step)
	}
	return Line(fmt.Sprintf("%s %s: %s", strings.ReplaceAll(string(e.Kind), "_", " "), when, e.Text))
}

func steps(p labs.ParticipantResult, most int) []string {
	var lines []string
	for i := max(0, len(p.Steps)-most); i < len(p.Steps); i++ {
		step := p.Steps[i]
		line := fmt.Sprintf("step %d: %s", i+1, step.Action)
		if step.Replayed && p.Mode != labs.ModeReplay {
			line += " (replayed)"
		}
		switch {
		case step.Failure == "":
		case strings.Contains(p.Detail, step.Failure):
			line += ": failed"
		default:
			line += ": failed: " + step.Failure
		}
		lines = append(lines, line)
	}
	return lines
}
