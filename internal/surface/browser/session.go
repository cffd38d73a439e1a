// Package browser seats a participant in an isolated context of a shared
// Chromium, where it can do what a person can do, on declared origins only.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/labs"
)

// pool holds this process's browsers, which outlive any one lab because a
// start costs more than most labs do.
var pool chrome.Pool

// Find returns the path of the browser that Open starts, or says what to install.
func Find() (string, error) { return chrome.Find(false) }

// Shutdown ends the shared browsers and removes their profiles; a later Open
// starts afresh. If it is never called, they go when this process does.
func Shutdown(ctx context.Context) error { return pool.Close(ctx) }

// Options configure a Session.
type Options struct {
	// URL is the first page. Its origin, Origins and Settings.Origins can be reached.
	URL     string
	Origins []string
	// Dial connects to those origins. The default is this host's network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Viewport defaults to that of labs.Desktop.
	Viewport labs.Viewport
	Limits   labs.Limits
	// Settings apply in full except for SetUp, which is the caller's to perform.
	Settings labs.Browser
	// Storage is put into the local storage of URL's origin, and Headers, by
	// their canonical names, are sent to it.
	Storage, Headers map[string]string
	// Frames and Outline ask Observe for a screenshot and for the outline.
	Frames, Outline bool
	// Follower, if set, is given the facts of each action from StartFacts on.
	// Listeners has them include the controls that only a listener gives away.
	Follower  Follower
	Listeners bool
	// Avoid has parts of addresses that no request may have. WritesStayLocal
	// keeps in every request but a read that would leave loopback.
	Avoid           []string
	WritesStayLocal bool
	// Pastes lets the middle of a line go in at once, where a field has taken its first key as it came.
	Pastes bool
	// Patient makes Observe wait for the timers of up to a second that an action set.
	// With it or a Follower, an action waits for a page that draws in stages. To know of
	// both, the page's requestAnimationFrame and setTimeout are wrapped.
	Patient bool
	// AnswerLimit, if set, replaces the 30 s that a server has to answer, and a script to end.
	AnswerLimit time.Duration
	// Redact, if set, takes secrets out of a long text before the outline cuts it up.
	Redact func(string) string
	Report surface.Reporter
	// Secrets, if set, learns the cookies, and the credentials in requests' addresses.
	Secrets *redact.Redactor
}

// Session is one participant's browser context. Its methods must be called one
// at a time, except for Close and Geometry.
type Session struct {
	opts    Options
	entry   *url.URL
	origins confine.Origins
	files   map[string]string // the path of each declared file, by base name

	browser   *chrome.Browser
	context   cdp.BrowserContextID
	proxy     *confine.Proxy
	downloads string // a directory, unless the browser is remote

	life     context.Context // ends, with the reason, at a crash or at Close
	end      context.CancelCauseFunc
	workers  sync.WaitGroup
	closing  sync.Once
	closeErr error

	// Its parts, which each keep their own state.
	input    operator
	marker   marker
	recorder recorder
	facts    factReader

	// What the participant's own calls remember.
	avoid     avoidance
	fronted   *tab
	lastRef   int
	changing  bool // the page changed while it was last read
	lastSeen  labs.Observation
	hidden    pixels.Hidden // since the last action
	timersDue time.Time
	observed  bool // there has been a full observation

	renewed atomic.Pointer[Options] // see RenewSignIn

	// What the browser's events change, under mu.
	mu        sync.Mutex
	changed   chan struct{} // closed and replaced at every change
	tabs      []*tab        // the last one that is shown is in front
	worlds    map[cdp.FrameID]world
	ownWorlds map[cdp.FrameID]string // the unique id of each page's own world
	pending   map[activity]time.Time
	begun     int // counts activities
	requests  map[network.RequestID]request
	saving    map[string]*download // by id
	dialog    *dialog
	interrupt context.CancelCauseFunc // ends the call in progress
	chooser   *chooser
	dragged   *input.DragData
	clipboard clip
	notices   []string
	messages  []message
	scripts   []debugger.EventScriptParsed
	refused   []string
	reported  map[labs.PageEventKind]int
	geometry  Geometry
}

// Open makes a context, in a browser that it starts if need be, and loads the
// first page. ctx bounds only that. The caller must call Close.
func Open(ctx context.Context, opts Options) (*Session, error) {
	s, err := newSession(opts)
	if err != nil {
		return nil, err
	}
	if !opts.Settings.Visible { // a person may hold a script at a breakpoint
		s.spawn(s.stopEndlessScripts)
	}
	if err := s.start(ctx); err != nil {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		return nil, errors.Join(err, s.Close(closing))
	}
	return s, nil
}

func newSession(opts Options) (*Session, error) {
	if opts.Viewport.Width == 0 || opts.Viewport.Height == 0 || opts.Viewport.Scale == 0 {
		opts.Viewport = labs.Participant{Viewport: opts.Viewport}.Screen()
	}
	if opts.Limits.Zoom == 0 {
		opts.Limits.Zoom = 1
	}
	if opts.Limits.ScreenReader {
		opts.Limits.KeyboardOnly, opts.Frames, opts.Outline = true, false, true
	}
	origins, err := confine.Declare(append(append([]string{opts.URL}, opts.Origins...), opts.Settings.Origins...)...)
	if err != nil {
		return nil, err
	}
	s := &Session{
		opts: opts, origins: origins, files: map[string]string{},
		changed: make(chan struct{}), worlds: map[cdp.FrameID]world{}, ownWorlds: map[cdp.FrameID]string{},
		pending:  map[activity]time.Time{},
		requests: map[network.RequestID]request{}, saving: map[string]*download{}, reported: map[labs.PageEventKind]int{},
	}
	s.facts = factReader{session: s, follower: opts.Follower, viewReader: viewReader{last: &facts.View{}, nameless: map[string]bool{}}}
	s.avoid.parts, s.avoid.remote = opts.Avoid, opts.WritesStayLocal
	s.input.session, s.marker.session, s.recorder.session = s, s, s
	s.entry, _ = url.Parse(opts.URL) // Declare has parsed it
	for _, file := range opts.Settings.Files {
		if s.files[filepath.Base(file)], err = regularFile(file); err != nil {
			return nil, fmt.Errorf("a file of Browser.Files cannot be used: %w", err)
		}
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s, nil
}

// regularFile returns the absolute path of a file that exists.
func regularFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	return filepath.Abs(path)
}

func (s *Session) start(ctx context.Context) error {
	config, err := browserConfig(s.opts.Settings)
	if err != nil {
		return err
	}
	if s.browser, err = pool.Get(ctx, config); err != nil {
		return err
	}
	s.spawn(func() {
		select {
		case <-s.browser.Lost():
			s.end(chrome.ErrLost)
		case <-s.life.Done():
		}
	})
	proxy, bypass, err := s.confine()
	if err != nil {
		return err
	}
	if s.context, err = s.browser.NewContext(ctx, proxy, bypass, s.onBrowserEvent); err != nil {
		return err
	}
	if err := errors.Join(s.setCookies(ctx), s.allowDownloads(ctx)); err != nil {
		return err
	}
	if err := s.openFirstTab(ctx); err != nil {
		return err
	}
	if err := s.setStorage(ctx); err != nil {
		return err
	}
	if err := s.Execute(ctx, labs.Visit(s.opts.URL)); err != nil {
		// Not wrapped: an ActionError would say that the session can go on.
		return errors.Join(errors.New(err.Error()), context.Cause(ctx))
	}
	_, err = s.Peek(ctx) // measures the viewport
	return err
}

func browserConfig(settings labs.Browser) (config chrome.Config, err error) {
	if settings.Remote != "" {
		if settings.Camera != "" {
			return config, errors.New("a remote browser cannot be given Browser.Camera, which is set when a browser starts")
		}
		return chrome.Config{Remote: settings.Remote}, nil
	}
	config = chrome.Config{Visible: settings.Visible, Camera: settings.Camera}
	if config.Camera != "" && config.Camera != "synthetic" {
		if config.Camera, err = regularFile(config.Camera); err != nil {
			return config, fmt.Errorf("the file of Browser.Camera cannot be used: %w", err)
		}
	}
	config.Program, err = chrome.Find(settings.Visible)
	return config, err
}

// confine returns the context's proxy and the list of what bypasses it. A
// remote browser may be unable to reach a proxy here, so unless ours is needed
// it gets one that does not exist, which only the declared origins bypass.
func (s *Session) confine() (proxy, bypass string, err error) {
	const evenLoopback = "<-loopback>"
	link, err := slowLink(s.opts.Limits.Network)
	if err != nil {
		return "", "", err
	}
	if s.opts.Settings.Remote != "" && s.opts.Dial == nil && link == (confine.Link{}) {
		return "socks5://undeclared-origin.invalid:1", evenLoopback + ";" + strings.Join(s.origins.Endpoints(), ";"), nil
	}
	s.proxy, err = confine.Start(confine.Options{Origins: s.origins, Dial: s.opts.Dial, Link: link, Refused: func(origin string) {
		s.update(func() { s.refuse(origin) })
	}})
	if err != nil {
		return "", "", err
	}
	return s.proxy.URL(), evenLoopback, nil
}

func (s *Session) openFirstTab(ctx context.Context) error {
	tab := target.CreateTargetParams{URL: "about:blank", BrowserContextID: s.context}
	if s.opts.Settings.Visible { // the usual window would cut the page off
		const sides, toolbar = 20, 140
		tab.NewWindow, tab.Width, tab.Height = new(true), int64(s.opts.Viewport.Width+sides), int64(s.opts.Viewport.Height+toolbar)
	}
	err := chrome.Do(ctx, s.browser.Session, target.CreateTarget, tab)
	if err != nil {
		return err
	}
	ctx, done := s.begin(ctx)
	defer done()
	return s.until(ctx, time.Minute, func() bool { return s.front() != nil })
}

// Close closes the context and its proxy. The shared browser stays.
func (s *Session) Close(ctx context.Context) error {
	s.closing.Do(func() {
		s.update(func() { s.end(errors.New("the browser session is closed")) })
		if s.context != "" {
			s.closeErr = s.browser.CloseContext(ctx, s.context)
		}
		if s.proxy != nil {
			s.proxy.Close()
		}
		s.workers.Wait()
		if s.downloads != "" {
			s.closeErr = errors.Join(s.closeErr, os.RemoveAll(s.downloads))
		}
	})
	return s.closeErr
}

// spawn runs work that must not hold up the browser's events, unless the session has ended.
func (s *Session) spawn(work func()) {
	if s.life.Err() == nil {
		s.workers.Go(work)
	}
}

// update changes the state under mu and wakes whoever waits on it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// locked reads the state under mu.
func locked[T any](s *Session, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

var errTimeout = errors.New("the browser did not respond in time")

// until waits for a condition on the state under mu.
func (s *Session) until(ctx context.Context, limit time.Duration, holds func() bool) error {
	timeout := time.After(limit)
	for {
		s.mu.Lock()
		done, changed := holds(), s.changed
		s.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-timeout:
			return errTimeout
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// begin returns the context for one call. It ends when the session does, and
// with errDialog when a dialog opens, since the page then answers nothing.
func (s *Session) begin(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupt = cancel
	switch {
	case s.life.Err() != nil:
		cancel(context.Cause(s.life))
	case s.dialog != nil:
		cancel(errDialog)
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// pause waits between two looks at something that announces no change.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
