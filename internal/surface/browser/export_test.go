package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// Awaited counts what settling has been told to wait for.
func (s *Session) Awaited() int { return locked(s, func() int { return s.begun }) }

// AskBrowser sends a command to the tab in front, for a test that wants the browser's own answer.
func AskBrowser[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (R, error) {
	return chrome.Call(ctx, s.tab().session, command, params)
}

// LimitPresses lowers the most keys that are pressed to reach a control, until restore is called.
func LimitPresses(n int) (restore func()) {
	before := mostPresses
	mostPresses = n
	return func() { mostPresses = before }
}
