package chrome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/humanishtest/humanish/internal/base/proc"
)

// Browser is a connection to one browser, which many contexts share.
type Browser struct {
	Session
	// Product is its name and version, and UserAgent what it sends by default.
	Product, UserAgent string
	// Program is the one that started, and PassedOver says why those before it did not.
	Program    string
	PassedOver []error
	// Dir is a directory that goes when the browser does. A remote one has none.
	Dir     string
	process *proc.Process

	mu       sync.Mutex
	contexts map[cdp.BrowserContextID]func(Event)
}

func start(ctx context.Context, config Config) (*Browser, error) {
	b := &Browser{contexts: map[cdp.BrowserContextID]func(Event){}}
	transport, err := b.connect(ctx, config)
	if err != nil {
		return nil, err
	}
	b.conn = newConn(transport, b.route)
	go b.conn.read()

	version, err := Call(ctx, b.Session, browser.GetVersion, cdp.Empty{})
	if err == nil {
		err = Do(ctx, b.Session, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
		})
	}
	if err != nil {
		stopped := b.Close(context.WithoutCancel(ctx))
		return nil, errors.Join(fmt.Errorf("the browser did not start: %w%s", err, b.lastWords()), stopped)
	}
	if err := checkVersion(version.Product); err != nil {
		return nil, errors.Join(err, b.Close(context.WithoutCancel(ctx)))
	}
	b.Product, b.UserAgent = version.Product, version.UserAgent
	return b, nil
}

func (b *Browser) connect(ctx context.Context, config Config) (transport chromedp.Transport, err error) {
	if config.Remote != "" {
		return dial(ctx, config.Remote)
	}
	root, err := tempRoot(config.Program)
	if err == nil {
		b.Dir, err = os.MkdirTemp(root, "humanish-browser-")
	}
	if err == nil {
		b.Dir, err = filepath.Abs(b.Dir)
	}
	if err != nil {
		return nil, fmt.Errorf("make the browser's profile: %w", err)
	}
	if b.process, transport, err = config.launch(b.Dir); err != nil {
		return nil, errors.Join(fmt.Errorf("start the browser: %w", err), os.RemoveAll(b.Dir))
	}
	return transport, nil
}

func (b *Browser) lastWords() string {
	if b.process == nil {
		return ""
	}
	output := b.process.Tail()
	if strings.Contains(output, "No usable sandbox") {
		return "\nThis system does not let Chromium use its sandbox. If you trust the subject, set HUMANISH_BROWSER_SANDBOX=off."
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[max(0, len(lines)-8):], "\n"), "\n")
}

// Lost is closed once the browser can no longer be reached.
func (b *Browser) Lost() <-chan struct{} { return b.conn.lost }

// Close ends a browser that Start started and removes its profile. A remote
// browser is left running. Closing twice is harmless.
func (b *Browser) Close(ctx context.Context) error {
	b.conn.transport.Close()
	if b.process == nil {
		return nil
	}
	// A browser whose pipe closes exits by itself and reaps its children, where
	// a signal would leave them to whatever is process 1.
	select {
	case <-b.process.Done():
	case <-ctx.Done():
	case <-time.After(2 * time.Second):
	}
	return b.process.Stop(ctx)
}

// NewContext makes an isolated context. Its listener, under the rules of
// Session.Listen, gets the browser's events, and must resume each new page.
func (b *Browser) NewContext(ctx context.Context, proxy, bypass string, listener func(Event)) (cdp.BrowserContextID, error) {
	made, err := Call(ctx, b.Session, target.CreateBrowserContext, target.CreateBrowserContextParams{
		DisposeOnDetach: new(true), ProxyServer: proxy, ProxyBypassList: bypass,
	})
	if err != nil {
		return "", err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts[made.BrowserContextID] = listener
	return made.BrowserContextID, nil
}

// CloseContext closes a context's pages and drops its data.
func (b *Browser) CloseContext(ctx context.Context, id cdp.BrowserContextID) error {
	b.mu.Lock()
	delete(b.contexts, id)
	b.mu.Unlock()
	err := Do(ctx, b.Session, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: id})
	if errors.Is(err, ErrLost) {
		return nil
	}
	return err
}

// route gives a new page to the context that owns it. Other events do not say
// whose they are, so every context hears them.
func (b *Browser) route(e Event) {
	b.mu.Lock()
	listeners := slices.Collect(maps.Values(b.contexts))
	On(e, target.AttachedToTarget, func(page target.EventAttachedToTarget) {
		listeners = nil
		if owner := b.contexts[page.TargetInfo.BrowserContextID]; owner != nil {
			listeners = append(listeners, owner)
		} else {
			go b.release(page.SessionID)
		}
	})
	b.mu.Unlock()
	for _, listener := range listeners {
		listener(e)
	}
}

// release lets go of a page that is not ours.
func (b *Browser) release(id target.SessionID) {
	_ = Do(context.Background(), b.Attached(id), runtime.RunIfWaitingForDebugger, cdp.Empty{})
	Send(b.Session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}
