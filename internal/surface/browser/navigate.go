package browser

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
)

// navigate checks the address itself, since file: and the like pass no proxy.
func (s *Session) navigate(ctx context.Context, address string) error {
	u, err := s.destination(strings.TrimSpace(address))
	if err != nil {
		return err
	}
	result, err := chrome.Call(ctx, s.tab().session, page.Navigate, page.NavigateParams{URL: u.String(), TransitionType: page.TransitionTypeTyped})
	switch {
	case err != nil:
		return unlessDialog(err)
	case result.IsDownload:
		s.update(func() { s.expect(activity{navigating, string(s.fronted.id)}, hintCeiling) })
	case result.ErrorText != "" && result.ErrorText != errStatusOnly:
		_ = s.settle(ctx, 1) // the error page says where a redirect led
		return s.obstacle(u.Redacted() + " did not load: " + netError(result.ErrorText))
	}
	return nil
}

func (s *Session) destination(address string) (*url.URL, error) {
	// People leave the scheme out.
	if bare, err := url.Parse(s.entry.Scheme + "://" + address); err == nil && bare.User == nil && s.origins.Allows(bare) {
		return bare, nil
	}
	u, err := s.entry.Parse(address)
	switch {
	case err != nil || address == "":
		return nil, surface.Cannot("%q is not an address", address)
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, surface.Cannot("%s", locked(s, func() string { return s.refuseScheme(u.Scheme) }))
	case !s.origins.Allows(u):
		s.update(func() { s.refuse(confine.Origin(u)) })
		return nil, surface.Cannot("%s was refused, since it is not declared in Browser.Origins", confine.Origin(u))
	}
	return u, nil
}

// travel goes through the history. Going back from a tab's first page closes
// the tab, as on a phone.
func (s *Session) travel(ctx context.Context, step int) error {
	t := s.tab()
	history, err := chrome.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	to := int(history.CurrentIndex) + step
	switch {
	case to >= len(history.Entries):
		return surface.Cannot("there is no later page to go forward to")
	case to >= 0 && history.Entries[to].URL != "about:blank":
		s.update(func() { s.expect(activity{navigating, string(t.id)}, hintCeiling) })
		return unlessDialog(chrome.Do(ctx, t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID}))
	case len(s.shownTabs()) > 1:
		return s.closeTab(ctx)
	}
	return surface.Cannot("there is no earlier page to go back to")
}

func (s *Session) reload(ctx context.Context) error {
	t := s.tab()
	s.update(func() { s.expect(activity{navigating, string(t.id)}, hintCeiling) })
	return unlessDialog(chrome.Do(ctx, t.session, page.Reload, page.ReloadParams{}))
}

func (s *Session) shownTabs() []*tab {
	return locked(s, func() []*tab { return slices.DeleteFunc(slices.Clone(s.tabs), func(t *tab) bool { return !t.shown }) })
}

func (s *Session) closeTab(ctx context.Context) error {
	if len(s.shownTabs()) < 2 {
		return surface.Cannot("this is the only tab, so it stays open")
	}
	t := s.tab()
	if err := chrome.Do(ctx, s.browser.Session, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.id)}); err != nil {
		return err
	}
	return s.until(ctx, time.Minute, func() bool { return s.front() != t })
}

// nextTab brings up the tab that has been behind the longest.
func (s *Session) nextTab(context.Context) error {
	tabs := s.shownTabs()
	if len(tabs) < 2 {
		return surface.Cannot("there is no other tab")
	}
	s.update(func() { s.raise(tabs[0]) })
	return nil
}
