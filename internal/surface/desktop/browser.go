package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// browsers are the kinds in order of preference, each with its programs.
var browsers = []struct {
	kind     string
	programs []string
}{
	{"chrome", []string{"google-chrome", "google-chrome-stable"}},
	{"chromium", []string{"chromium", "chromium-browser"}},
	{"firefox", []string{"firefox", "firefox-esr"}},
}

// narrowestWindow is the least width of a window with an address bar.
const narrowestWindow = 500

var listening = regexp.MustCompile(`(?:DevTools|WebDriver BiDi) listening on (ws://\S+)\s`)

func (s *Session) findBrowser(ctx context.Context) (program string, err error) {
	var wanted []string
	for _, b := range browsers {
		if s.options.Browser != "" && s.options.Browser != b.kind {
			continue
		}
		wanted = append(wanted, b.programs...)
		if program, err = s.firstInstalled(ctx, b.programs...); program != "" || err != nil {
			s.Browser = b.kind
			return program, err
		}
	}
	return "", fmt.Errorf("the sandbox has none of the browsers %s, and no other is used in their place", strings.Join(wanted, ", "))
}

func (s *Session) openBrowser(ctx context.Context) error {
	program, err := s.findBrowser(ctx)
	if err != nil {
		return err
	}
	routes, err := s.confine(ctx)
	if err != nil {
		return err
	}
	configure, connect := s.chromiumArgs, connectChromium
	if s.Browser == "firefox" {
		configure, connect = s.firefoxArgs, connectFirefox
	}
	args, err := configure(ctx, routes)
	if err != nil {
		return err
	}
	cmd := sandbox.Cmd{Args: append([]string{program}, args...), Env: []string{"HOME=" + s.dir, "XDG_CONFIG_HOME=" + s.dir, "XDG_CACHE_HOME=" + s.dir}}
	if s.window, err = s.start(ctx, program, cmd); err != nil {
		return err
	}
	var address []string
	if err := s.window.await(ctx, func() bool {
		address = listening.FindStringSubmatch(s.window.log.String())
		return address != nil
	}); err != nil {
		return err
	}
	if s.page, err = connect(ctx, s.options.Box.Dial, address[1], s.origins.OnlyLoopbackTLS()); err != nil {
		return fmt.Errorf("connect to %s: %w", program, err)
	}
	if err := s.placeWindow(ctx); err != nil {
		return err
	}
	return s.enter(ctx)
}

// enter waits for the entry page, and checks that all of it is on the screen. The
// browser was started on it, since after a blank page the address bar has the keys.
func (s *Session) enter(ctx context.Context) error {
	state, err := s.awaitPage(ctx)
	if err == nil && state.Failed { // Firefox accepts a local certificate only now
		if err = s.page.navigate(ctx, s.options.URL); err == nil {
			state, err = s.awaitPage(ctx)
		}
	}
	if err == nil && state.Failed {
		err = errors.New("the browser shows an error page")
	}
	if err != nil {
		return fmt.Errorf("open %s: %w", s.options.URL, err)
	}
	s.Geometry.Viewport = state.Viewport
	if state.Viewport.Width > s.options.Width {
		return fmt.Errorf("%s lays the page out %d pixels wide, on a screen of %d; choose a wider device or another browser",
			s.Browser, state.Viewport.Width, s.options.Width)
	}
	return nil
}

// paintPatience is how long a page that draws nothing is waited for.
const paintPatience = 10 * time.Second

// awaitPage waits until a page is drawn, before which it takes no input.
func (s *Session) awaitPage(ctx context.Context) (state pageState, err error) {
	loading := time.Now()
	err = s.window.await(ctx, func() bool {
		if state = front(ctx, s.page); !state.Parsed {
			loading = time.Now()
		}
		return state.Parsed && (state.Painted || state.Failed || time.Since(loading) > paintPatience)
	})
	return state, err
}

// routes say how the browser reaches origins: direct, if that is not empty,
// inside the box, and every other through the proxy.
type routes struct{ proxy, direct string }

func (s *Session) confine(ctx context.Context) (r routes, err error) {
	if s.origins, err = confine.Declare(append([]string{s.options.URL}, s.options.Origins...)...); err != nil {
		return r, err
	}
	if inside, err := confine.Declare(s.options.Inside); err == nil {
		r.direct = inside.Endpoints()[0]
	}
	s.proxy, err = confine.Start(confine.Options{Origins: s.origins, Refused: func(origin string) {
		if !housekeeping(origin) {
			s.options.Report(labs.EventRefused, confine.Undeclared(origin))
		}
	}})
	if err != nil {
		return r, err
	}
	r.proxy, err = s.options.Box.Expose(ctx, 0, strings.TrimPrefix(s.proxy.URL(), "socks5://"))
	return r, err
}

var vendorHosts = regexp.MustCompile(`(^|\.)(mozilla\.(com|net|org)|firefox\.com|gvt1\.com)$|` +
	`^(accounts|android\.clients|clients\d|mtalk|www)\.google\.com$|^(update|content-autofill|safebrowsing|[a-z]+-pa)\.googleapis\.com$`)

// housekeeping tells the calls that a whole browser makes to its vendor, which
// are refused like any other, from what a page asked for.
func housekeeping(origin string) bool {
	u, err := url.Parse(origin)
	return err == nil && vendorHosts.MatchString(u.Hostname())
}

func (s *Session) chromiumArgs(ctx context.Context, r routes) ([]string, error) {
	args := []string{
		"--user-data-dir=" + s.dir + "/profile", "--remote-debugging-port=0", "--ozone-platform=x11",
		// The box is the sandbox; the test type keeps a warning about that off the screen.
		"--no-sandbox", "--test-type",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions", "--disable-breakpad",
		"--disable-features=Translate", "--disable-gpu", "--disable-dev-shm-usage", "--disable-smooth-scrolling",
		"--proxy-server=socks5://" + r.proxy, "--proxy-bypass-list=<-loopback>;" + r.direct,
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--allow-insecure-localhost",
		"--window-position=0,0", fmt.Sprintf("--window-size=%d,%d", s.options.Width, s.options.Height),
	}
	for flag, wanted := range map[string]bool{
		"--ignore-certificate-errors":        s.origins.OnlyLoopbackTLS(),
		"--use-fake-device-for-media-stream": s.options.Camera != "",
		"--use-fake-ui-for-media-stream":     s.granted(),
	} {
		if wanted {
			args = append(args, flag)
		}
	}
	if s.filmed() {
		film, err := os.ReadFile(s.options.Camera)
		if err == nil {
			err = sandbox.WriteFile(ctx, s.options.Box, s.dir+"/camera.y4m", film, 0o644)
		}
		if err != nil {
			return nil, fmt.Errorf("the camera's file: %w", err)
		}
		args = append(args, "--use-file-for-fake-video-capture="+s.dir+"/camera.y4m")
	}
	if s.options.Width < narrowestWindow {
		return append(args, "--app="+s.options.URL), nil
	}
	return append(args, s.options.URL), nil
}

// granted is false without a declared camera, since a box on the host has the real one.
func (s *Session) granted() bool { return s.options.GrantMedia && s.options.Camera != "" }

// filmed reports whether the camera is to play a file.
func (s *Session) filmed() bool { return s.options.Camera != "" && s.options.Camera != "synthetic" }

func (s *Session) firefoxArgs(ctx context.Context, r routes) ([]string, error) {
	if s.filmed() {
		return nil, errors.New(`a file cannot be Firefox's camera; use "synthetic", or another browser`)
	}
	host, portText, err := net.SplitHostPort(r.proxy)
	port, portErr := strconv.Atoi(portText)
	if err := errors.Join(err, portErr); err != nil {
		return nil, err
	}
	var prefs strings.Builder
	for name, value := range map[string]any{
		"network.proxy.type": 1, "network.proxy.socks": host, "network.proxy.socks_port": port,
		"network.proxy.socks_remote_dns": true, "network.proxy.socks5_remote_dns": true,
		"network.proxy.allow_hijacking_localhost": true, "network.proxy.no_proxies_on": r.direct, "network.proxy.failover_direct": false,
		"media.peerconnection.ice.proxy_only": true, "general.smoothScroll": false,
		"media.navigator.streams.fake": s.options.Camera != "", "media.navigator.permission.disabled": s.granted(),
	} {
		literal, _ := json.Marshal(value)
		fmt.Fprintf(&prefs, "user_pref(%q, %s);\n", name, literal)
	}
	profile := s.dir + "/profile"
	err = sandbox.WriteFile(ctx, s.options.Box, profile+"/user.js", []byte(prefs.String()), 0o644)
	return []string{"--profile", profile, "--no-remote", "--remote-debugging-port", "0", s.options.URL}, err
}
