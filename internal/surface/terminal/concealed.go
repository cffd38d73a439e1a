package terminal

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Concealed implements surface.Concealer.
func (s *Session) Concealed() (typed []string) {
	typed, s.concealed = s.concealed, nil
	return typed
}

var (
	asksForSecret = regexp.MustCompile(`(?i)pass(word|phrase|code)|secret|token|\bpin\b`)
	endsAsPrompt  = regexp.MustCompile(`[:?>›»] ?\**$`)
)

// sendWatched is sendNoted, and notes a line that a prompt takes without showing it.
// Only the screen can tell that, since the terminal may be on another machine.
func (s *Session) sendWatched(ctx context.Context, stroke string, wait patience) error {
	before, err := s.display.capture(0, s.redact)
	if err != nil {
		return err
	}
	if err := s.sendNoted(ctx, stroke, wait); err != nil {
		return err
	}
	after, err := s.display.capture(0, s.redact)
	if typed := strings.TrimSuffix(stroke, "\r"); err == nil && isConcealed(typed, before, after) {
		s.concealed = append(s.concealed, typed)
	}
	return err
}

func isConcealed(typed string, before, after screen) bool {
	packed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	prompt, was, shown := strings.TrimSpace(before.cursorLine), packed(before.text()), packed(after.text())
	if typed = packed(typed); len(typed) < 2 || strings.Contains(shown, packed(prompt)+typed) {
		return false
	}
	// A program may repeat below a prompt what the prompt did not show.
	passed := !before.fullScreen && strings.ContainsFunc(prompt, unicode.IsLetter) && strings.TrimSpace(after.cursorLine) != prompt &&
		slices.ContainsFunc(after.lines, func(line string) bool { return strings.TrimSpace(line) == prompt })
	if !passed && strings.Count(shown, typed) > strings.Count(was, typed) {
		return false
	}
	if before.fullScreen {
		return asksForSecret.MatchString(before.text()) && strings.Count(shown, "*")+strings.Count(shown, "•") > strings.Count(was, "*")+strings.Count(was, "•")
	}
	// A prompt that has been cleared away may have shown it.
	return asksForSecret.MatchString(prompt) || endsAsPrompt.MatchString(prompt) && strings.Contains(shown, packed(prompt))
}
