package browser

import (
	"cmp"
	"context"
	"encoding/json"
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
)

type outlineLine struct {
	Depth int
	Text  string
	// Away is how many pixels it lies below the window, or above it if negative.
	Away int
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

func (s *Session) outline(ctx context.Context, top *frame) (string, error) {
	lines, err := s.outlineOf(ctx, top)
	if err != nil {
		return "", err
	}
	return writeOutline(abridge(lines), !s.opts.Limits.ScreenReader), nil
}

// outlineOf numbers references through the whole session, so that one from an
// earlier page can never name a control of this one.
func (s *Session) outlineOf(ctx context.Context, f *frame) ([]outlineLine, error) {
	if own := locked(s, func() string { return s.ownWorlds[f.frameID] }); own != "" && !s.opts.Limits.ScreenReader {
		// If this fails, the outline goes by cursors and attributes alone.
		chrome.Send(f.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: agent.Listeners, UniqueContextID: own, IncludeCommandLineAPI: new(true), Silent: new(true), ReturnByValue: new(true),
		})
	}
	answer, err := ask[string](ctx, f, "outline", s.lastRef+1, s.opts.Limits.ScreenReader)
	if err != nil {
		return nil, err
	}
	var own struct {
		Lines   []outlineLine
		NextRef int
	}
	if err := json.Unmarshal([]byte(answer), &own); err != nil {
		return nil, err
	}
	s.lastRef = max(s.lastRef, own.NextRef-1)
	var lines []outlineLine
	for _, line := range own.Lines {
		lines = append(lines, s.inPieces(line)...)
		child := f.children[line.Frame]
		if child == nil {
			continue
		}
		inner, err := s.outlineOf(ctx, child)
		if err != nil && !isStale(err) {
			return nil, err
		}
		for _, l := range inner {
			l.Depth, l.Away = line.Depth+1+l.Depth, cmp.Or(line.Away, l.Away)
			lines = append(lines, l)
		}
	}
	return lines, nil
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
	for from, to := 0, 0; from < len(text); from = to {
		if to = min(from+pieceSize, len(text)); to < len(text) {
			to = from + cmp.Or(strings.LastIndexByte(text[from:to], ' ')+1, pieceSize)
			for !utf8.RuneStart(text[to]) {
				to--
			}
		}
		piece := outlineLine{Depth: line.Depth, Text: strings.TrimSpace(text[from:to]), Landmark: to == len(text) && line.Landmark}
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
		if lines[i].Opens && lines[i+1].Skipped == 0 {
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
		where := [...]string{"above", "in", "below"}[cmp.Compare(line.Away, 0)+1]
		switch {
		case line.Skipped > 0 && line.Away < 0:
			fmt.Fprintf(&text, "(%d lines above; %s to read them)\n", line.Skipped, up)
			continue
		case line.Skipped > 0:
			fmt.Fprintf(&text, "(%d lines below; %s to read them)\n", line.Skipped, down)
			continue
		case marked && where != last:
			fmt.Fprintf(&text, "(%s the window:)\n", where)
		}
		last = where
		text.WriteString(strings.Repeat(" ", line.Depth) + line.Text + "\n")
	}
	return text.String()
}
