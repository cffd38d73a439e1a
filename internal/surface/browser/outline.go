package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

const (
	// outlineSize is the most bytes of lines in one outline. A longer page is
	// given around the window.
	outlineSize = 24_000
	// landmarkRoom is the part of that for the controls and headings further off.
	landmarkRoom = 4_000
	// pieceSize is about the most bytes of a long text on one line.
	pieceSize = 1_000
	// piecesInWindow is the most pieces of one text that count as in the window, whatever its size on the page.
	piecesInWindow = 8
)

type outlineLine struct {
	Depth int
	Text  string
	// Away is how many pixels it lies below the window, or above it if negative.
	Away int
	// InPanel is set if Away is measured from a panel or a frame that is in the window.
	InPanel bool
	// Opens is set if the lines that follow are its content.
	Opens bool
	// Landmark is set for a control or heading that no other is like.
	Landmark bool
	// Skipped, if set, is the number of lines in whose place it stands.
	Skipped int
	Frame   handle
	// Extent is given for a long text, in pixels from the top of the window.
	Extent *struct{ Top, Bottom, Window float64 }
}

func (l outlineLine) size() int { return l.Depth + len(l.Text) + 1 }

// prepareOutline has the page's own world tell the agent of its listeners, and
// returns the number of the next reference. References are numbered through the
// whole session, so that one from an earlier page can never name a control of this one.
func (s *Session) prepareOutline(f *frame) (nextRef int) {
	if own := locked(s, func() string { return s.ownWorlds[f.frameID] }); own != "" && !s.opts.Limits.ScreenReader {
		// If this fails, the outline goes by cursors and attributes alone.
		chrome.Send(f.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: agent.Listeners, UniqueContextID: own, IncludeCommandLineAPI: new(true), Silent: new(true), ReturnByValue: new(true),
		})
	}
	return s.lastRef + 1
}

// joinOutlines puts the lines of each frame under the frame's own, and cuts up long lines.
func (s *Session) joinOutlines(own []outlineLine, frames map[handle][]outlineLine) (lines []outlineLine) {
	for _, line := range own {
		lines = append(lines, s.inPieces(line)...)
		for _, l := range frames[line.Frame] {
			l.Depth, l.Away, l.InPanel = line.Depth+1+l.Depth, cmp.Or(line.Away, l.Away), line.Away == 0 || line.InPanel
			lines = append(lines, l)
		}
	}
	return lines
}

// inPieces cuts a long line, and places each piece by its share of the text.
func (s *Session) inPieces(line outlineLine) []outlineLine {
	if line.Extent == nil || len(line.Text) <= 2*pieceSize {
		return []outlineLine{line}
	}
	text, extent := line.Text, *line.Extent
	if s.opts.Redact != nil {
		text = s.opts.Redact(text) // a secret that was cut in two would not be found
	}
	at := func(offset int) float64 {
		return extent.Top + (extent.Bottom-extent.Top)*float64(offset)/float64(len(text))
	}
	var pieces []outlineLine
	inWindow := 0
	for from, to := 0, 0; from < len(text); from = to {
		if to = min(from+pieceSize, len(text)); to < len(text) {
			to = from + cmp.Or(strings.LastIndexByte(text[from:to], ' ')+1, pieceSize)
			for !utf8.RuneStart(text[to]) {
				to--
			}
		}
		piece := outlineLine{Depth: line.Depth, InPanel: line.InPanel, Text: strings.TrimSpace(text[from:to]), Landmark: to == len(text) && line.Landmark}
		if from > 0 {
			piece.Text = `"` + piece.Text
		}
		if to < len(text) {
			piece.Text += `"`
		}
		if top, bottom := at(from), at(to); top > extent.Window {
			piece.Away = int(top-extent.Window) + 1
		} else if bottom < 0 {
			piece.Away = int(bottom) - 1
		} else if inWindow++; inWindow > piecesInWindow {
			piece.Away = inWindow * pieceSize
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// abridge keeps the lines nearest to the window, and then the nearest landmarks.
func abridge(lines []outlineLine) []outlineLine {
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	distance := func(i int) int { return max(lines[i].Away, -lines[i].Away) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })

	kept, room := make([]bool, len(lines)), outlineSize
	take := func(leave int, wanted func(outlineLine) bool) {
		for _, i := range order {
			if kept[i] || lines[i].Skipped > 0 || !wanted(lines[i]) {
				continue
			}
			if room-lines[i].size() < leave {
				return
			}
			kept[i], room = true, room-lines[i].size()
		}
	}
	every := func(outlineLine) bool { return true }
	take(landmarkRoom, every)
	take(0, func(l outlineLine) bool { return l.Landmark })
	take(0, every)

	var short []outlineLine
	for i, line := range lines {
		switch n := len(short); {
		case kept[i]:
			short = append(short, line)
		case n > 0 && short[n-1].Skipped > 0 && short[n-1].Away < 0 == (line.Away < 0):
			short[n-1].Skipped += max(line.Skipped, 1)
		default:
			short = append(short, outlineLine{Away: line.Away, Skipped: max(line.Skipped, 1)})
		}
	}
	return short
}

// writeOutline says, if the participant has eyes for that, where the window begins and ends.
func writeOutline(lines []outlineLine, sighted bool) string {
	// A group that spans the window's edge is where its first line is.
	for i := len(lines) - 2; i >= 0; i-- {
		if lines[i].Opens && lines[i].InPanel == lines[i+1].InPanel {
			lines[i].Away = lines[i+1].Away
		}
	}
	marked := sighted && slices.ContainsFunc(lines, func(l outlineLine) bool { return l.Away != 0 })
	up, down := "scroll up or press PageUp", "scroll down or press PageDown"
	if !sighted {
		up, down = "press PageUp", "press PageDown"
	}
	var text strings.Builder
	last := ""
	for _, line := range lines {
		places := [...]string{"above the window", "in the window", "below the window"}
		if line.InPanel {
			places[0], places[2] = "further up in its panel", "further down in its panel"
		}
		where := places[cmp.Compare(line.Away, 0)+1]
		switch {
		case line.Skipped > 0 && line.Away < 0:
			fmt.Fprintf(&text, "(%d lines above; %s to read them)\n", line.Skipped, up)
			continue
		case line.Skipped > 0:
			fmt.Fprintf(&text, "(%d lines below; %s to read them)\n", line.Skipped, down)
			continue
		case marked && where != last:
			fmt.Fprintf(&text, "(%s:)\n", where)
		}
		last = where
		text.WriteString(strings.Repeat(" ", line.Depth) + line.Text + "\n")
	}
	return text.String()
}
