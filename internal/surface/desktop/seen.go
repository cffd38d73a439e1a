package desktop

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/pixels"
)

// document is a tab, read by the same page script as the browser surface's. It is a pixels.Document.
type document struct {
	page page
	tab  string
}

// frameMarks stand for frames in the script's text. Frames are not read here.
var frameMarks = regexp.MustCompile(`\n?\x00\d+\x00`)

// text returns what is seen, and how the markup has that if it differs. What cannot be read stays empty.
func (d document) text(ctx context.Context) (shown, written string) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var encoded string
	var read struct{ Text, Written string }
	if d.load(ctx) != nil || d.Call(ctx, &encoded, "read", false, false, 0) != nil || json.Unmarshal([]byte(encoded), &read) != nil {
		return "", ""
	}
	plain := func(text string) string { return strings.TrimSpace(frameMarks.ReplaceAllString(text, "")) }
	return plain(read.Text), plain(read.Written)
}

// load gives the tab the page script, unless it has it.
func (d document) load(ctx context.Context) error {
	kind, err := d.page.evaluate(ctx, d.tab, "typeof humanish")
	if err == nil && kind != "function" {
		_, err = d.page.evaluate(ctx, d.tab, "globalThis.humanishOnlyReads = true;\n"+agent.Source+"''")
	}
	return err
}

// Shows reports whether one of phrases, which the last observation's text had, leaves pixels.
func (s *Session) Shows(ctx context.Context, phrases []string) (bool, error) {
	if s.page == nil {
		return true, nil
	}
	state := front(ctx, s.page)
	if !state.Visible { // a dialog has opened since, or another page is loading
		return s.hidden.Shows(phrases, pixels.Count{}), ctx.Err()
	}
	d := document{s.page, state.tab}
	count, err := pixels.Check(ctx, d, pixels.Query{Phrases: phrases}, 1)
	if err != nil {
		// That is no fault if the page has gone, and its script with it.
		if kind, _ := s.page.evaluate(ctx, d.tab, "typeof humanish"); kind == "function" {
			return false, err
		}
	}
	return s.hidden.Shows(phrases, count), ctx.Err()
}

func (d document) Call(ctx context.Context, answer any, method string, args ...any) error {
	list, err := json.Marshal(append([]any{method}, args...))
	if err != nil {
		return err
	}
	result, err := d.page.evaluate(ctx, d.tab, "(async () => JSON.stringify(await humanish(..."+string(list)+") ?? null))()")
	switch {
	case err != nil:
		return err
	case result == "":
		return fmt.Errorf("the harness could not read the page: its script failed in %s", method)
	case answer == nil:
		return nil
	}
	return json.Unmarshal([]byte(result), answer)
}

func (document) Reveal(context.Context, pixels.Area, float64) error { return nil }

// Capture takes the whole window, since to capture a part would resize it on the screen.
func (d document) Capture(ctx context.Context, area pixels.Area) (image.Image, error) {
	var scale float64 // the participant may have zoomed
	if err := d.Call(ctx, &scale, "pixelRatio"); err != nil {
		return nil, err
	}
	shot, err := d.page.capture(ctx, d.tab)
	if err != nil {
		return nil, err
	}
	window, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	part := image.NewRGBA(image.Rect(int(area.Left*scale), int(area.Top*scale), int(area.Right*scale), int(area.Bottom*scale)))
	draw.Draw(part, part.Rect, window, part.Rect.Min, draw.Src)
	return part, nil
}

func (d document) Restore(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	return d.Call(ctx, nil, "restoreWords")
}
