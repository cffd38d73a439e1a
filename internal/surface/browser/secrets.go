package browser

import (
	"context"
	"fmt"

	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// Concealed implements surface.Concealer.
func (s *Session) Concealed() (typed []string) {
	typed, s.input.concealed = s.input.concealed, nil
	return typed
}

// noteTyping is told that text is about to be typed at c. What follows a Tab or
// an Enter goes to another field.
func (op *operator) noteTyping(c caret, text string) {
	if end := strings.IndexAny(text, "\n\r\t"); end >= 0 {
		text = text[:end]
	}
	if c.Concealed && text != "" {
		op.concealed = append(op.concealed, text)
	}
}

// followSecrets learns the cookies that answers set, which may be gone by the session's end.
func (s *Session) followSecrets(e chrome.Event) {
	type answer struct {
		Headers map[string]any `json:"headers"`
	}
	if s.opts.Secrets == nil || e.Method != network.ResponseReceivedExtraInfo.Method {
		return
	}
	chrome.On(e, cdp.Event[answer]{Method: e.Method}, func(a answer) {
		for name, lines := range a.Headers {
			if !strings.EqualFold(name, "Set-Cookie") {
				continue
			}
			for line := range strings.SplitSeq(fmt.Sprint(lines), "\n") {
				pair, attributes, _ := strings.Cut(line, ";")
				name, value, _ := strings.Cut(pair, "=")
				s.opts.Secrets.Cookie(strings.TrimSpace(name), strings.TrimSpace(value), strings.Contains(strings.ToLower(attributes), "httponly"))
			}
		}
	})
}

// learnCookies learns all that the context holds, those that scripts set included.
func (s *Session) learnCookies() {
	if s.opts.Secrets == nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.life, 5*time.Second)
	defer cancel()
	held, _ := chrome.Call(ctx, s.browser.Session, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.context}) // a lost browser has none
	for _, c := range held.Cookies {
		s.opts.Secrets.Cookie(c.Name, c.Value, c.HTTPOnly)
	}
}
