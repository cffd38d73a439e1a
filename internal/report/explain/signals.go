package explain

import (
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Signals gives every signal a line, and spends the rest of limit on their
// steps. It names who met one unless each of the sessions did.
func Signals(found []labs.Signal, sessions, limit int) (lines []string) {
	room := limit - len(found)
	for _, s := range found {
		line := s.String()
		if len(s.Participants) < sessions {
			line += " (" + strings.Join(s.Participants, ", ") + ")"
		}
		if s.Accepted {
			line = "accepted: " + line
		}
		lines = append(lines, Line(line))
		if len(s.Reproduce) <= room {
			room -= len(s.Reproduce)
			for _, step := range s.Reproduce {
				lines = append(lines, "  "+Line(step)+",")
			}
		}
	}
	return lines
}
