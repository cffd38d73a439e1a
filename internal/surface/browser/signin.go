package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/labs"
)

// storagePath is a page of the subject's origin that the subject never hears of.
const storagePath = "/.humanish-local-storage"

// Unlimited gives the session a pointer and eyes, for the lab's own steps, until restore is called.
func (s *Session) Unlimited() (restore func()) {
	limits := &s.opts.Limits
	keyboard, reader := limits.KeyboardOnly, limits.ScreenReader
	limits.KeyboardOnly, limits.ScreenReader = false, false
	s.avoid.settingUp.Store(true)
	return func() {
		limits.KeyboardOnly, limits.ScreenReader = keyboard, reader
		s.avoid.settingUp.Store(false)
	}
}

// RenewSignIn takes from opts the cookies, storage and headers that Restore brings back.
func (s *Session) RenewSignIn(opts Options) { s.renewed.Store(&opts) }

// signIn returns the options whose cookies, storage and headers apply.
func (s *Session) signIn() *Options { return cmp.Or(s.renewed.Load(), &s.opts) }

// intercept has a tab, a frame or a worker pause the requests that onPaused changes.
func (s *Session) intercept(session chrome.Session) {
	pattern := "*"
	if len(s.opts.Headers) == 0 && !s.avoid.active() {
		pattern = "*" + storagePath
	}
	if len(s.opts.Headers)+len(s.opts.Storage) > 0 || s.avoid.active() {
		chrome.Send(session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: pattern}}})
	}
}

// onPaused adds the headers to a request for the subject's origin. Each hop of a
// redirect is paused by itself, so they follow it to no other origin.
func (s *Session) onPaused(session chrome.Session, e fetch.EventRequestPaused) {
	if s.avoid.stop(session, e) {
		return
	}
	u, err := url.Parse(e.Request.URL)
	ours := err == nil && confine.Origin(u) == confine.Origin(s.entry)
	if ours && u.Path == storagePath {
		chrome.Send(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
		return
	}
	params := fetch.ContinueRequestParams{RequestID: e.RequestID}
	if ours && len(s.opts.Headers) > 0 {
		headers := maps.Clone(s.signIn().Headers)
		for name, value := range e.Request.Headers {
			name = http.CanonicalHeaderKey(name)
			if _, set := headers[name]; !set || name == "Authorization" {
				headers[name] = fmt.Sprint(value)
			}
		}
		for name, value := range headers {
			params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	chrome.Send(session, fetch.ContinueRequest, params)
}

// setStorage fills local storage from a blank page, once: what the app removes
// when someone signs out stays removed.
func (s *Session) setStorage(ctx context.Context) error {
	if len(s.opts.Storage) == 0 {
		return nil
	}
	if err := s.Execute(ctx, labs.Visit(storagePath)); err != nil {
		return errors.New("set local storage: " + err.Error())
	}
	top, err := s.top(ctx)
	if err == nil {
		_, err = ask[bool](ctx, top, "store", s.signIn().Storage)
	}
	if err != nil {
		return fmt.Errorf("set local storage: %w", err)
	}
	// Going back from the first page must not lead here.
	if err := chrome.Do(ctx, s.tab().session, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
		return err
	}
	if err := s.settle(ctx, 1); err != nil {
		return err
	}
	return chrome.Do(ctx, s.tab().session, page.ResetNavigationHistory, cdp.Empty{})
}
