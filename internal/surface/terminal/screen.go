package terminal

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// screen is what the terminal shows at one moment.
type screen struct {
	// lines are the rows, without trailing spaces.
	lines []string
	// line and column place the cursor, from 0. line is -1 if it is not shown.
	line, column int
	// cursorLine is the line that holds the cursor, if that is shown, and leftOfCursor its start.
	cursorLine, leftOfCursor string
	// highlights are the stretches in reverse video or on a colour.
	highlights []string
	title      string
	fullScreen bool
	// back is how many rows the view is scrolled up.
	back int
}

// row is one row of the emulator.
type row struct {
	text       string
	highlights []string
	// full is set if the row reaches the right margin, so that it may have wrapped.
	full bool
	// wide is set if it starts with a character of two columns.
	wide bool
}

// overhang is how many rows above the view are searched for the start of a
// wrapped secret.
const overhang = 40

// capture reads the screen, scrolled up by back rows.
func (d *display) capture(back int, redact func(string) string) (screen, error) {
	rows, top, seen, err := d.rows(back)
	cursor := seen.line
	seen.line = -1
	joined := joins(rows, redact)
	for from := 0; from < len(rows); {
		to := from + slices.Index(joined[from:], false) + 1
		if to > top {
			var line strings.Builder
			for _, r := range rows[from:to] {
				line.WriteString(r.text)
				if to-from == 1 { // a highlight must not hold a piece of a secret
					seen.highlights = append(seen.highlights, r.highlights...)
				}
			}
			if cursor >= from && cursor < to {
				seen.line, seen.cursorLine = len(seen.lines), line.String()
				seen.leftOfCursor = ansi.Truncate(seen.cursorLine, (cursor-from)*ansi.StringWidth(rows[from].text)+seen.column, "")
			}
			seen.lines = append(seen.lines, strings.TrimRight(line.String(), " "))
		}
		from = to
	}
	seen.highlights = withoutPieces(seen.highlights, seen.text(), redact)
	return seen, err
}

// withoutPieces drops the parts of text that hold a piece of something that
// redact removes from the whole, but would not know by itself.
func withoutPieces(parts []string, text string, redact func(string) string) []string {
	if len(parts) == 0 {
		return nil
	}
	left := squeeze(redact(text))
	return slices.DeleteFunc(parts, func(part string) bool { return !strings.Contains(left, squeeze(redact(part))) })
}

// joins reports, for each row, whether something that must be redacted wraps
// from it into the next, and would be missed in pieces.
func joins(rows []row, redact func(string) string) []bool {
	var text string
	ends := make([]int, len(rows))
	for i, r := range rows {
		if r.full {
			text += r.text
		} else {
			text += strings.TrimRight(r.text, " ") + "\n"
		}
		ends[i] = len(text)
	}
	joined, whole := make([]bool, len(rows)), redact(text)
	for i := 0; i < len(rows)-1 && whole != text; i++ {
		joined[i] = rows[i].full && redact(text[:ends[i]])+redact(text[ends[i]:]) != whole
	}
	return joined
}

// rows returns the rows of the view, which start at index top: before them come
// any that wrap into it. The screen's line is an index into the rows.
func (d *display) rows(back int) (rows []row, top int, seen screen, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.broken != nil {
		return nil, 0, screen{}, d.broken
	}
	e := d.emulator
	history := e.ScrollbackLen()
	if e.IsAltScreen() {
		history = 0
	}
	back = min(back, history)
	for y := -back - 1; y >= -history && top < overhang; y-- {
		above := d.row(y)
		if !above.full {
			break
		}
		rows, top = append(rows, above), top+1
	}
	slices.Reverse(rows)
	for y := range e.Height() {
		rows = append(rows, d.row(y-back))
	}
	for i := 1; i < len(rows); i++ {
		if rows[i].wide { // it may have wrapped for want of a second column
			rows[i-1].text = strings.TrimSuffix(rows[i-1].text, " ")
		}
	}
	seen = screen{line: -1, title: d.title, fullScreen: e.IsAltScreen(), back: back}
	if cursor := e.CursorPosition(); !e.CursorHidden() {
		seen.line, seen.column = top+back+cursor.Y, cursor.X
	}
	return rows, top, seen, nil
}

// row reads row y. Negative rows are those that have scrolled away.
func (d *display) row(y int) row {
	var r row
	var text, highlight strings.Builder
	endHighlight := func() {
		if stretch := squeeze(highlight.String()); stretch != "" {
			r.highlights = append(r.highlights, stretch)
		}
		highlight.Reset()
	}
	for x := 0; x < d.emulator.Width(); {
		cell := d.emulator.CellAt(x, y)
		if y < 0 {
			cell = d.emulator.ScrollbackCellAt(x, d.emulator.ScrollbackLen()+y)
		}
		if cell == nil {
			cell = &uv.EmptyCell
		}
		content := cell.Content
		if content == "" || cell.Style.Attrs&uv.AttrConceal != 0 {
			content = strings.Repeat(" ", max(1, cell.Width))
		}
		text.WriteString(content)
		r.wide = r.wide || x == 0 && cell.Width > 1
		if cell.Style.Attrs&uv.AttrReverse != 0 || cell.Style.Bg != nil {
			highlight.WriteString(content)
		} else {
			endHighlight()
		}
		x += max(1, cell.Width)
	}
	endHighlight()
	// One blank at the margin may be a space that was printed there.
	r.text = text.String()
	r.full = !strings.HasSuffix(r.text, "  ")
	return r
}

// squeeze leaves one space between words, and none around them.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s screen) text() string { return strings.TrimRight(strings.Join(s.lines, "\n"), "\n") }

// redacted returns the screen in a form that may be quoted line by line. A
// secret can span lines, so they are redacted together.
func (s screen) redacted(redact func(string) string) screen {
	together := func(lines []string) []string {
		return squeezeAll(strings.Split(redact(strings.Join(lines, "\n")), "\n"))
	}
	if len(withoutPieces([]string{s.cursorLine}, s.text(), redact)) == 0 {
		s.cursorLine = wildcard
	}
	s.lines, s.highlights, s.cursorLine = together(s.lines), together(s.highlights), squeeze(redact(s.cursorLine))
	return s
}

func (s screen) signature(status *int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %d %d %t", s.lines, s.highlights, s.line, s.column, s.back, status != nil))
	return fmt.Sprintf("%x", sum[:8])
}

// maxHighlights is the most highlights that tell anything: more are a theme.
const maxHighlights = 12

// outline is the screen as a participant who cannot see it needs it told.
func (s screen) outline(status *int) string {
	var notes []string
	switch {
	case status != nil:
		notes = append(notes, fmt.Sprintf("The program has ended with status %d.", *status))
	case s.back > 0:
		notes = append(notes, fmt.Sprintf("Scrolled up by %d lines.", s.back))
	case s.line >= 0:
		notes = append(notes, fmt.Sprintf("The cursor is on line %d, column %d.", s.line+1, s.column+1))
	}
	if len(s.highlights) <= maxHighlights {
		for _, stretch := range s.highlights {
			notes = append(notes, "Highlighted: "+stretch)
		}
	}
	text := s.text()
	if text == "" {
		text = "(The screen is empty.)"
	}
	if len(notes) == 0 {
		return text
	}
	return text + "\n\n[" + strings.Join(notes, "]\n[") + "]"
}
