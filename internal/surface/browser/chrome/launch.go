package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/humanishtest/humanish/internal/base/proc"
)

// Config is what can be chosen only for a whole browser.
type Config struct {
	// Program is the browser to start, unless Remote is the DevTools address
	// of one that is running.
	Program, Remote string
	Visible         bool
	// Camera is "", "synthetic" or the absolute path of a .y4m file.
	Camera string
}

func (c Config) flags(profile string) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--remote-debugging-pipe",
		"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--enable-automation",
		"--password-store=basic", "--use-mock-keychain", "--disable-dev-shm-usage", "--mute-audio",
		"--edge-skip-compat-layer-relaunch", // or Edge may start itself again, without our pipes
		"--force-color-profile=srgb", "--disable-smooth-scrolling",

		// Every participant's tab is in the foreground.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-hang-monitor", "--disable-ipc-flooding-protection",
		// What the browser's own interface would ask or offer, no participant can see.
		"--disable-prompt-on-repost", "--disable-search-engine-choice-screen", "--disable-back-forward-cache",

		// A cross-site frame in a process of its own would not get the emulated
		// pixel ratio, and pages come only from declared origins.
		"--disable-site-isolation-trials",

		// Nothing leaves except through a context's proxy. The two WebRTC flags
		// are one setting, under the names of the full browser and of the shell.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings",
		"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-default-apps",
		"--disable-breakpad", "--disable-client-side-phishing-detection", "--disable-field-trial-config",
		"--disable-features=" + strings.Join([]string{
			"AutofillServerCommunication", "OptimizationHints", "Translate", "MediaRouter", "HttpsUpgrades",
			"PaintHolding", "SpareRendererForSitePerProcess", "LocalNetworkAccessChecks",
		}, ","),

		// A page never gets this machine's real camera or microphone.
		"--use-fake-device-for-media-stream",
	}
	if !c.Visible {
		flags = append(flags, "--headless", "--disable-gpu", "--enable-unsafe-swiftshader",
			// With no screen the browser would tell pages that there is no mouse.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if c.Camera != "" {
		flags = append(flags, "--use-fake-ui-for-media-stream")
	}
	if filepath.IsAbs(c.Camera) {
		flags = append(flags, "--use-file-for-fake-video-capture="+c.Camera)
	}
	if os.Getuid() == 0 || os.Getenv("HUMANISH_BROWSER_SANDBOX") == "off" {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

var errNoScreen = errors.New("a visible browser needs a screen, but neither DISPLAY nor WAYLAND_DISPLAY is set")

// environment keeps all that the browser writes in dir, and gives it no key.
func (c Config) environment(dir string) ([]string, error) {
	set := map[string]string{"TMPDIR": dir, "XDG_CONFIG_HOME": dir, "XDG_CACHE_HOME": dir}
	if tooLongForSocket(dir) {
		set["TMPDIR"] = "." // the same directory, since the browser starts in it
	}
	if c.Visible {
		for _, name := range []string{"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"} {
			if value := os.Getenv(name); value != "" {
				set[name] = value
			}
		}
		if runtime.GOOS == "linux" && set["DISPLAY"]+set["WAYLAND_DISPLAY"] == "" {
			return nil, errNoScreen
		}
	}
	return proc.Env(set), nil
}

// launch starts the browser in dir, which is removed when the browser stops.
func (c Config) launch(dir string) (*proc.Process, chromedp.Transport, error) {
	env, err := c.environment(dir)
	if err != nil {
		return nil, nil, err
	}
	commandsIn, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer commandsIn.Close()
	replies, repliesOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, commands.Close())
	}
	defer repliesOut.Close()
	transport := chromedp.NewPipeConn(replies, commands)

	cmd := exec.Command(c.Program, c.flags(filepath.Join(dir, "profile"))...)
	cmd.Env = env
	if tooLongForSocket(dir) {
		cmd.Dir = dir
	}
	passPipes(cmd, commandsIn, repliesOut)
	process, err := proc.Start(cmd, dir)
	if err != nil {
		return nil, nil, errors.Join(err, transport.Close())
	}
	return process, transport, nil
}

// dial connects to a running browser. Its errors name only the host, since the
// address of a hosted browser holds a token.
func dial(ctx context.Context, address string) (chromedp.Transport, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the remote browser's address is not a URL")
	}
	if strings.HasPrefix(u.Scheme, "http") {
		address, err = socketAddress(ctx, u)
	}
	var transport chromedp.Transport
	if err == nil {
		transport, err = remote.DialContext(ctx, address)
	}
	if withURL := new(url.Error); errors.As(err, &withURL) {
		err = withURL.Err
	}
	if err != nil {
		return nil, fmt.Errorf("connect to the remote browser at %s: %w", u.Host, err)
	}
	return transport, nil
}

func socketAddress(ctx context.Context, u *url.URL) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(resp.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("it answered %s and named no DevTools socket", resp.Status)
	}
	return version.WebSocketDebuggerURL, nil
}
