package browser

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

func (s *Session) scalesScreenshots() bool {
	return s.opts.Viewport.Scale != 1 || s.opts.Limits.Zoom != 1
}

// screenshot is as large as the device's screen in its own CSS pixels, whatever
// its pixel ratio: a model gains nothing from nine times the pixels.
func (s *Session) screenshot(ctx context.Context) ([]byte, error) {
	if !s.scalesScreenshots() {
		return s.capture(ctx, nil)
	}
	metrics, err := chrome.Call(ctx, s.tab().session, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	view, v := metrics.CSSVisualViewport, s.opts.Viewport
	scale := view.Scale * s.opts.Limits.Zoom
	return s.capture(ctx, &page.Viewport{
		X: view.PageX, Y: view.PageY, Width: float64(v.Width) / scale, Height: float64(v.Height) / scale, Scale: view.Scale / v.Scale,
	})
}

// capture returns a PNG of a part of the page, or of the window if clip is nil.
func (s *Session) capture(ctx context.Context, clip *page.Viewport) ([]byte, error) {
	tab := s.tab().session
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true), Clip: clip}
	// A capture that a navigation overtakes may never be answered.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	top, _ := s.frame(s.fronted.id)
	go func() {
		replaced := func() bool { return s.worlds[s.front().frameID()] != top.world }
		if errors.Is(s.until(ctx, hintCeiling, replaced), errTimeout) {
			if body, err := top.evaluate(ctx, "document.contentType != 'text/html' || !!document.body", true); err == nil && string(body.Value) == "false" {
				cancel(errNeverDrawn)
			}
		}
		_ = s.until(ctx, AnswerLimit, replaced)
		cancel(errReplaced)
	}()
	shot, err := chrome.Call(ctx, tab, page.CaptureScreenshot, params)
	if errors.Is(err, errNeverDrawn) {
		return blankScreen(s.opts.Viewport.Width, s.opts.Viewport.Height)
	}
	return shot.Data, err
}

var errNeverDrawn = errors.New("the page broke off before its body, and the browser does not draw it")

func blankScreen(width, height int) ([]byte, error) {
	var out bytes.Buffer
	err := png.Encode(&out, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.White}))
	return out.Bytes(), err
}

func (t *tab) frameID() cdp.FrameID {
	if t == nil {
		return ""
	}
	return t.id
}
