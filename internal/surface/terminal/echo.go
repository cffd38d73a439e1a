package terminal

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// echo is input, as the screen repeats it. It is known by the prompt before it
// and not by its cells, since it scrolls and shells draw it again.
type echo struct {
	// prompt is the text from the start of a line up to the typing. If the typing
	// begins its line, it is the line above and a newline.
	prompt, typed string
	// line is its place in a program that fills the screen, or -1.
	line int
}

// echoes are a session's input. They are safe for concurrent use.
type echoes struct {
	mu  sync.Mutex
	all []echo
	// open is the last that was typed, until it is entered.
	open *echo
	// prompt is the last that stood before any of them on its line.
	prompt string
}

// sendNoted is send, and notes where the screen repeats the stroke.
func (s *Session) sendNoted(ctx context.Context, stroke string, wait patience) error {
	before, err := s.display.capture(0, s.redact)
	if err != nil {
		return err
	}
	typed, enters := strings.CutSuffix(stroke, "\r")
	if strings.ContainsFunc(typed, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) || strings.HasPrefix(before.cursorLine, before.leftOfCursor+typed) && !enters {
		typed = "" // a key, or a command that happens to be the letter under the cursor
	}
	if before.line >= 0 || strings.TrimSpace(typed) == "" {
		s.echoes.note(before, before.line, before.leftOfCursor, typed, enters)
		return s.send(ctx, stroke, wait)
	}
	// Without a cursor only the echo tells where the field is, and Enter may take it away.
	if err := s.send(ctx, typed, afterKey); err != nil {
		return err
	}
	after, err := s.display.capture(0, s.redact)
	if err != nil {
		return err
	}
	line, left := appeared(typed, before, after)
	s.echoes.note(after, line, left, typed, enters)
	if status, err := s.exitStatus(ctx); !enters || status != nil || err != nil {
		return err
	}
	return s.send(ctx, "\r", wait)
}

// appeared returns the first new line on which typed begins, or -1, and what stands before it there.
func appeared(typed string, before, after screen) (line int, left string) {
	const enough = 20 // characters, since a long line wraps
	start := []rune(strings.TrimSpace(typed))
	for i, text := range after.lines {
		// One key may be a command, and stand in any line that it brings.
		at := strings.LastIndex(text, string(start[:min(len(start), enough)]))
		if at >= 0 && !slices.Contains(before.lines, text) && (len(start) > 1 || slices.Contains(before.lines, strings.TrimRight(text[:at], " "))) {
			return i, text[:at]
		}
	}
	return -1, ""
}

// note adds typing that follows left on a line of the screen. line is -1 if it is not shown.
func (e *echoes) note(on screen, line int, left, typed string, enters bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if line >= 0 {
		next := echo{prompt: left, typed: typed, line: -1}
		if on.fullScreen {
			next.line = line
		} else if left == "" && line > 0 {
			next.prompt = on.lines[line-1] + "\n"
		}
		if open := e.open; open != nil && open.line == next.line {
			// What stands after its prompt is input, however it was edited or completed.
			if so, ok := strings.CutPrefix(left, open.prompt[strings.LastIndex(open.prompt, "\n")+1:]); ok && so != "" {
				next.prompt, next.typed = open.prompt, so+typed
			}
		}
		if strings.TrimSpace(next.typed) != "" {
			e.all, e.open = append(e.all, next), &next
			// What was typed while a command ran is drawn again after the next prompt.
			if left == "" && next.line < 0 && e.prompt != "" {
				e.all = append(e.all, echo{prompt: e.prompt, typed: next.typed, line: -1})
			} else if next.line < 0 && !strings.HasSuffix(next.prompt, "\n") {
				e.prompt = next.prompt
			}
		}
	}
	if enters {
		e.open = nil
	}
}

// WithoutEcho returns the text of a screen without what it only repeats of the input.
func (s *Session) WithoutEcho(text string) string {
	_, _, fullScreen := s.display.history()
	s.echoes.mu.Lock()
	defer s.echoes.mu.Unlock()
	echoed := make([]bool, len(text))
	for start, line := 0, 0; start < len(text); line++ {
		for _, e := range s.echoes.all {
			if fullScreen && e.line == line || !fullScreen && e.line < 0 {
				for from, to := e.in(text[start:]); from < to; from++ {
					echoed[start+from] = text[start+from] != '\n'
				}
			}
		}
		first, _, _ := strings.Cut(text[start:], "\n")
		start += len(first) + 1
	}
	left := make([]byte, 0, len(text))
	for i, is := range echoed {
		if !is {
			left = append(left, text[i])
		}
	}
	return string(left)
}

// isOnlyEcho reports whether words were typed, and stand nowhere else on a screen.
func (s *Session) isOnlyEcho(words string, on screen) bool {
	s.echoes.mu.Lock()
	typed := slices.ContainsFunc(s.echoes.all, func(e echo) bool { return strings.Contains(squeeze(e.typed), words) })
	s.echoes.mu.Unlock()
	return typed && !strings.Contains(squeeze(s.WithoutEcho(on.text())), words)
}

// in returns the place of the typing, if text begins with e. The typing may have
// wrapped, been completed, or have lost its end.
func (e echo) in(text string) (from, to int) {
	rest, ok := strings.CutPrefix(text, e.prompt)
	if !ok || strings.HasPrefix(rest, "\n") {
		return 0, 0
	}
	from = len(e.prompt)
	to = from
	for _, r := range strings.ReplaceAll(e.typed, " ", "") {
		if r == '\t' { // the shell may have completed a word
			rest = rest[strings.IndexAny(rest+" ", " \n"):]
		} else if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \n"), string(r)); !ok {
			if after := text[to:]; after != "" && after[0] != '\n' {
				return 0, 0
			}
			break
		}
		to = len(text) - len(rest)
	}
	return from, to
}
