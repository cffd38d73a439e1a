package browser

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
)

// Geometry is the screen as the page and the screenshots show it, which may
// differ from what was asked for: a phone lays a page without a viewport tag
// out 980 pixels wide.
type Geometry struct {
	// Width and Height are the page's viewport in CSS pixels, and Scale its devicePixelRatio.
	Width, Height int
	Scale         float64
	Touch         bool
	UserAgent     string
	// FrameWidth and FrameHeight are the size of a screenshot, in which actions
	// give their coordinates. FrameScale is its pixels to one CSS pixel.
	FrameWidth, FrameHeight int
	FrameScale              float64
	// Browser is the product and its version.
	Browser string
}

// Geometry returns what the last observation measured.
func (s *Session) Geometry() Geometry { return locked(s, func() Geometry { return s.geometry }) }

// zoomed is a length of the screen in CSS pixels. Zooming a page is giving it
// fewer and larger ones.
func (s *Session) zoomed(length int) int64 {
	return int64(math.Round(float64(length) / s.opts.Limits.Zoom))
}

// emulateScreen applies what belongs to a whole tab.
func (s *Session) emulateScreen(tab chrome.Session) []*chrome.Reply {
	v := s.opts.Viewport
	width, height := s.zoomed(v.Width), s.zoomed(v.Height)
	return []*chrome.Reply{
		chrome.Send(tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: width, Height: height, ScreenWidth: width, ScreenHeight: height,
			DeviceScaleFactor: v.Scale * s.opts.Limits.Zoom, Mobile: v.Mobile,
		}),
		chrome.Send(tab, emulation.SetEmulatedVisionDeficiency, emulation.SetEmulatedVisionDeficiencyParams{
			Type: emulation.SetEmulatedVisionDeficiencyType(cmp.Or(s.opts.Limits.Vision, "none")),
		}),
		chrome.Send(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	}
}

// emulateDevice applies what each process that draws part of a tab must be told.
func (s *Session) emulateDevice(session chrome.Session) []*chrome.Reply {
	settings := s.opts.Settings
	replies := []*chrome.Reply{
		chrome.Send(session, emulation.SetUserAgentOverride, s.userAgent()),
		chrome.Send(session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: cmp.Or(settings.ColorScheme, "light")}},
		}),
	}
	if s.opts.Viewport.Touch {
		replies = append(replies, chrome.Send(session, emulation.SetTouchEmulationEnabled,
			emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5}))
	}
	if settings.TimeZone != "" {
		replies = append(replies, chrome.Send(session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: settings.TimeZone}))
	}
	if settings.Locale != "" {
		replies = append(replies, chrome.Send(session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: settings.Locale}))
	}
	if settings.Camera != "" && !settings.GrantMedia {
		replies = append(replies, chrome.Send(session, page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: askForCamera, RunImmediately: new(true)}))
	}
	return replies
}

// askForCamera puts the browser's permission prompt, which no participant can
// see, into a dialog, which all can answer.
const askForCamera = `if (globalThis.MediaDevices) {
  const ask = confirm.bind(window), open = MediaDevices.prototype.getUserMedia;
  let allowed;
  MediaDevices.prototype.getUserMedia = async function (constraints) {
    allowed ??= ask(location.host + ' wants to use your camera.');
    if (!allowed) throw new DOMException('Permission denied', 'NotAllowedError');
    return open.call(this, constraints);
  };
}`

// userAgent is that of an ordinary Chrome of this version, on Android for a handheld.
func (s *Session) userAgent() emulation.SetUserAgentOverrideParams {
	v := s.opts.Viewport
	params := emulation.SetUserAgentOverrideParams{UserAgent: v.UserAgent, AcceptLanguage: s.opts.Settings.Locale}
	if v.UserAgent != "" {
		return params
	}
	params.UserAgent = strings.Replace(s.browser.UserAgent, "HeadlessChrome/", "Chrome/", 1)
	if v.Mobile {
		const widestPhone = 600
		phone := min(v.Width, v.Height) < widestPhone
		_, version, _ := strings.Cut(s.browser.Product, "/")
		major, _, _ := strings.Cut(version, ".")
		params.UserAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + major + ".0.0.0 Safari/537.36"
		if phone {
			params.UserAgent = strings.Replace(params.UserAgent, "Safari", "Mobile Safari", 1)
		}
		params.UserAgentMetadata = &emulation.UserAgentMetadata{Platform: "Android", PlatformVersion: "10", Mobile: phone}
	}
	return params
}

// slowLink has the figures of the presets in Chrome's developer tools, where
// "fast 3G" was renamed "slow 4G"; here the latter has Lighthouse's shorter round trip.
func slowLink(name string) (confine.Link, error) {
	switch name {
	case "":
		return confine.Link{}, nil
	case "slow-3g":
		return confine.Link{RoundTrip: 2 * time.Second, Down: 50_000, Up: 50_000}, nil
	case "fast-3g":
		return confine.Link{RoundTrip: 562 * time.Millisecond, Down: 180_000, Up: 84_375}, nil
	case "slow-4g":
		return confine.Link{RoundTrip: 150 * time.Millisecond, Down: 200_000, Up: 93_750}, nil
	}
	return confine.Link{}, fmt.Errorf("there is no network called %q", name)
}

// setCookies gives a cookie without a domain to the first page's host.
func (s *Session) setCookies(ctx context.Context) error {
	sameSite := map[http.SameSite]network.CookieSameSite{
		http.SameSiteLaxMode: network.CookieSameSiteLax, http.SameSiteStrictMode: network.CookieSameSiteStrict,
		http.SameSiteNoneMode: network.CookieSameSiteNone,
	}
	for _, c := range s.signIn().Settings.Cookies {
		cookie := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: cmp.Or(c.Domain, s.entry.Hostname()), Path: cmp.Or(c.Path, "/"),
			Secure: c.Secure, HTTPOnly: c.HttpOnly, SameSite: sameSite[c.SameSite],
		}
		if c.Domain != "" { // as in a Set-Cookie header, it covers subdomains
			cookie.Domain = "." + strings.TrimPrefix(c.Domain, ".")
		}
		if c.MaxAge != 0 {
			cookie.Expires = cdp.TimeSinceEpoch(time.Now().Unix() + int64(c.MaxAge))
		} else if !c.Expires.IsZero() {
			cookie.Expires = cdp.TimeSinceEpoch(c.Expires.Unix())
		}
		err := chrome.Do(ctx, s.browser.Session, storage.SetCookies, storage.SetCookiesParams{
			Cookies: []*network.CookieParam{cookie}, BrowserContextID: s.context,
		})
		if err != nil {
			return fmt.Errorf("the browser did not take the cookie %q: %w", c.Name, cmp.Or(c.Valid(), err))
		}
	}
	return nil
}
