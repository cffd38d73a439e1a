package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/labs"
)

// Shows reports whether one of phrases, which the last observation's text had, leaves pixels.
func (s *Session) Shows(ctx context.Context, phrases []string) (bool, error) {
	ctx, done := s.begin(ctx)
	defer done()
	frames, err := s.frames(ctx)
	var total pixels.Count
	for i := 0; err == nil && i < len(frames) && total.Shown == 0; i++ {
		var c pixels.Count
		c, err = pixels.Check(ctx, document{s, frames[i]}, pixels.Query{Phrases: phrases, Spoken: s.opts.Limits.ScreenReader}, 1)
		total = pixels.Count{Shown: c.Shown, Hidden: total.Hidden + c.Hidden, Passed: total.Passed + c.Passed}
	}
	if err != nil && !isStale(err) && !errors.Is(err, errDialog) {
		return false, err
	}
	return s.hidden.Shows(phrases, total), nil
}

// countShown counts the elements that t matched whose words leave pixels, and may stop at enough.
func (s *Session) countShown(ctx context.Context, found []element, t labs.Target, spoken bool, enough int) (shown int, err error) {
	phrases := []string{strings.TrimSpace(fold.Text(cmp.Or(t.Text, t.Name)))}
	if phrases[0] == "" {
		return len(found), nil
	}
	for len(found) > 0 && shown < enough {
		f, q := found[0].frame, pixels.Query{Phrases: phrases, Spoken: spoken}
		for ; len(found) > 0 && found[0].frame == f; found = found[1:] {
			q.Elements = append(q.Elements, int(found[0].handle))
		}
		c, err := pixels.Check(ctx, document{s, f}, q, enough-shown)
		if err != nil {
			return 0, err
		}
		if s.hidden.Shows(phrases, c) {
			shown += c.Shown + c.Passed
		}
	}
	return shown, nil
}

// document is a frame as a pixels.Document.
type document struct {
	s *Session
	f *frame
}

func (d document) Call(ctx context.Context, answer any, method string, args ...any) error {
	raw, err := ask[json.RawMessage](ctx, d.f, method, args...)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(raw, answer)
}

func (d document) Reveal(ctx context.Context, area pixels.Area, share float64) error {
	_, _, err := d.inTop(ctx, area, share)
	return err
}

// inTop carries an area out to the top frame, which it returns too.
func (d document) inTop(ctx context.Context, area pixels.Area, share float64) (_ pixels.Area, f *frame, err error) {
	for f = d.f; err == nil && f.parent != nil; f = f.parent {
		area, err = askOf[pixels.Area](ctx, element{f.parent, f.owner}, "throughFrame", area, share)
	}
	return area, f, err
}

func (d document) Capture(ctx context.Context, area pixels.Area) (image.Image, error) {
	area, top, err := d.inTop(ctx, area, 0)
	if err == nil && d.f.session != top.session { // a capture waits only for the top frame's process
		_, err = ask[any](ctx, d.f, "nextFrame")
	}
	if err != nil {
		return nil, err
	}
	scroll, err := ask[point](ctx, top, "windowOrigin")
	if err != nil {
		return nil, err
	}
	shot, err := d.s.capture(ctx, &page.Viewport{
		X: scroll.X + area.Left, Y: scroll.Y + area.Top, Width: max(1, area.Right-area.Left), Height: max(1, area.Bottom-area.Top), Scale: 1,
	})
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(shot))
}

func (d document) Restore(ctx context.Context) (err error) {
	for f := d.f; f != nil; f = f.parent {
		// Under a dialog the page takes the call later, and nobody waits for that.
		limit := AnswerLimit
		if ctx.Err() != nil {
			limit = 50 * time.Millisecond
		}
		call, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
		_, failed := ask[any](call, f, "restoreWords")
		cancel()
		err = cmp.Or(err, context.Cause(ctx), failed)
	}
	return err
}
