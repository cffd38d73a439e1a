package explain

import (
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Signals gives every signal a line, and spends the rest of limit on their
// causes and steps. It names who met one unless each of the sessions did.
func Signals(found []labs.Signal, sessions, limit int) (lines []string) {
	found, unnamed := signals.Group(found)
	room := limit - len(found) - min(1, len(unnamed))
	for _, s := range found {
		line := s.String()
		if len(s.Participants) < sessions {
			line += " (" + words.Numbered(strings.Join(s.Participants, ", ")) + ")"
		}
		if s.Accepted {
			line = "accepted: " + line
		}
		if line = Line(line); room <= 0 {
			line += Likeliest(s)
		}
		lines = append(lines, line)
		if cause := Cause(s); room > 0 {
			cause = cause[:min(len(cause), max(1, room/len(found)))]
			lines, room = append(lines, Indent(cause)...), room-len(cause)
		}
		if len(s.Reproduce) <= room {
			room -= len(s.Reproduce)
			for _, step := range s.Reproduce {
				lines = append(lines, "  "+Line(step)+",")
			}
		}
	}
	if len(unnamed) > 0 {
		lines = append(lines, Line(signals.Unnamed(unnamed)))
	}
	return lines
}

// Cause gives a signal's places, its request with the answer, and the app's log.
func Cause(s labs.Signal) (lines []string) {
	if len(s.Source) > 0 {
		lines = append(lines, Places(s.Source))
	}
	if s.Answer != "" && !strings.Contains(s.Text, s.Answer) {
		lines = append(lines, Line(s.Request+" got "+strings.Replace(s.Answer, "\n", ": ", 1)))
	}
	for _, line := range s.Log {
		lines = append(lines, Line(LogPrefix+line))
	}
	return lines
}

// Places lists places as editors link them, or is "" if there are none.
func Places(places []labs.SourceLine) string {
	if len(places) == 0 {
		return ""
	}
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = place.String()
	}
	return Line("at " + strings.Join(names, ", "))
}

// Likeliest is what follows a signal that has only one line.
func Likeliest(s labs.Signal) string {
	if len(s.Source) == 0 {
		return ""
	}
	return " (" + Places(s.Source[:1]) + ")"
}
