package browser_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/format"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

var _ interface {
	surface.Surface
	surface.Peeker
	surface.Identifier
	surface.Locator
} = (*browser.Session)(nil)

const (
	// patience bounds what should happen, on however busy a machine.
	patience = time.Minute
	// briefly is the wait of an action that is expected to fail.
	briefly = time.Millisecond
)

func TestBrowser(t *testing.T) {
	testenv.Slow(t, "a browser")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	format.TruncatedDiff = false
	suite, _ := GinkgoConfiguration()
	suite.LabelFilter = cmp.Or(suite.LabelFilter, os.Getenv("HUMANISH_TEST_BROWSER_LABELS")) // go test ./... cannot give one package a flag
	RunSpecs(t, "Browser", suite)
}

var _ = AfterSuite(func(ctx SpecContext) { Expect(browser.Shutdown(ctx)).To(Succeed()) })

var (
	headlessShell = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullBrowser   = []string{"chromium", "chromium-browser", "google-chrome"}
)

func use(programs []string) {
	GinkgoT().Setenv("HUMANISH_BROWSER", testenv.Program(GinkgoT(), programs...))
}

// inShell declares specs of logic that is the same in every browser.
func inShell(text string, body func()) bool { //nolint:unparam // the result lets it stand in a var declaration
	return Describe(text+" (headless shell)", Label("shell"), func() {
		BeforeEach(func() { use(headlessShell) })
		body()
	})
}

// inBoth declares specs once for the headless shell and once for the full browser.
func inBoth(text string, body func()) bool { //nolint:unparam // the result lets it stand in a var declaration
	inShell(text, body)
	return Describe(text+" (full browser)", Label("full"), func() {
		BeforeEach(func() { use(fullBrowser) })
		body()
	})
}

// site maps a path to a page's body or to a handler.
type site map[string]any

// prelude gives each page say(), which adds a line to its text.
const prelude = `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width"><link rel=icon href="data:,">
<script>function say(...words) { document.body.append(Object.assign(document.createElement('output'),
  {textContent: words.join(' '), style: 'display:block;pointer-events:none'})) }</script><body>`

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch page := s[r.URL.Path].(type) {
	case string:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, prelude+page)
	case func(http.ResponseWriter, *http.Request):
		page(w, r)
	default:
		http.NotFound(w, r)
	}
}

func serve(h http.Handler) string {
	server := httptest.NewServer(h)
	DeferCleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// elsewhere returns the address of a loopback server as another site.
func elsewhere(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }

// visitor is a session under test.
type visitor struct {
	*browser.Session
	ctx  context.Context
	url  string
	body *atomic.Pointer[string]

	mu       sync.Mutex
	reported []string
}

type option func(*browser.Options)

func withFrames(o *browser.Options)   { o.Frames = true }
func withOutline(o *browser.Options)  { o.Outline = true }
func keyboardOnly(o *browser.Options) { o.Limits.KeyboardOnly = true }

func onAPhone(o *browser.Options) { o.Viewport = labs.Participant{Device: labs.Mobile}.Screen() }

func allowing(origins ...string) option {
	return func(o *browser.Options) { o.Settings.Origins = origins }
}

func openPage(body string, options ...option) *visitor {
	GinkgoHelper()
	current := new(atomic.Pointer[string])
	current.Store(&body)
	v := openSite(site{"/": func(w http.ResponseWriter, r *http.Request) { site{"/": *current.Load()}.ServeHTTP(w, r) }}, options...)
	v.body = current
	return v
}

// show loads another body in place of the one given to openPage.
func (v *visitor) show(body string) {
	GinkgoHelper()
	v.body.Store(&body)
	v.do(labs.Visit("/"))
}

func openSite(s site, options ...option) *visitor {
	GinkgoHelper()
	v, err := tryOpen(serve(s), options...)
	Expect(err).NotTo(HaveOccurred())
	return v
}

func tryOpen(address string, options ...option) (*visitor, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	DeferCleanup(cancel)
	v := &visitor{ctx: ctx, url: address}
	opts := browser.Options{URL: address, Viewport: labs.Viewport{Width: 800, Height: 600}, Report: func(kind labs.PageEventKind, text string) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.reported = append(v.reported, fmt.Sprintf("%s: %s", kind, text))
	}}
	for _, apply := range options {
		apply(&opts)
	}
	var err error
	if v.Session, err = browser.Open(ctx, opts); err == nil {
		DeferCleanup(func(ctx SpecContext) { Expect(v.Close(ctx)).To(Succeed()) })
	}
	return v, err
}

func (v *visitor) do(actions ...labs.Action) {
	GinkgoHelper()
	for _, a := range actions {
		if a.Wait == 0 && a.Kind != labs.ActionWait {
			a.Wait = patience
		}
		Expect(v.Execute(v.ctx, a)).To(Succeed(), "%s", a)
	}
}

// refusal returns why an action was refused.
func (v *visitor) refusal(a labs.Action) string {
	GinkgoHelper()
	return v.refused(a).Reason
}

// blame returns who caused a refusal, and the reason.
func (v *visitor) blame(a labs.Action) string {
	GinkgoHelper()
	refusal := v.refused(a)
	return fmt.Sprintf("%s: %s", refusal.Blame, refusal.Reason)
}

func (v *visitor) refused(a labs.Action) *labs.ActionError {
	GinkgoHelper()
	a.Wait = briefly
	err := v.Execute(v.ctx, a)
	var refusal *labs.ActionError
	Expect(errors.As(err, &refusal)).To(BeTrue(), "%s was not refused: %v", a, err)
	return refusal
}

func (v *visitor) observe() labs.Observation {
	GinkgoHelper()
	o, err := v.Observe(v.ctx)
	Expect(err).NotTo(HaveOccurred())
	return o
}

func (v *visitor) peek() labs.Observation {
	GinkgoHelper()
	o, err := v.Peek(v.ctx)
	Expect(err).NotTo(HaveOccurred())
	return o
}

func (v *visitor) text() string { return v.peek().Text }

func (v *visitor) sees(texts ...string) {
	GinkgoHelper()
	for _, text := range texts {
		Eventually(v.text).Should(ContainSubstring(text))
	}
}

func (v *visitor) notices() string { return strings.Join(v.observe().Notices, "\n") }

func (v *visitor) events() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return append([]string(nil), v.reported...)
}

func (v *visitor) identify(a labs.Action) labs.Action {
	GinkgoHelper()
	named, err := v.Identify(v.ctx, a)
	Expect(err).NotTo(HaveOccurred())
	return named
}

// pixelOf returns a click at the place where the pointer reaches t.
func (v *visitor) pixelOf(t labs.Target) labs.Action {
	GinkgoHelper()
	v.do(labs.Hover(t))
	p, ok := v.LastPoint()
	Expect(ok).To(BeTrue())
	return clickAt(p.X, p.Y)
}

// ref returns the reference on the nth line of the outline that starts with prefix.
func (v *visitor) ref(prefix string, n int) labs.Target {
	GinkgoHelper()
	outline := v.observe().Outline
	found := regexp.MustCompile(`(?m)^ *`+regexp.QuoteMeta(prefix)+` \[(e\d+)\]`).FindAllStringSubmatch(outline, -1)
	Expect(len(found)).To(BeNumerically(">", n), outline)
	return labs.Target{Ref: found[n][1]}
}

func (v *visitor) picture() image.Image {
	GinkgoHelper()
	picture, err := png.Decode(bytes.NewReader(v.observe().Screenshot))
	Expect(err).NotTo(HaveOccurred())
	return picture
}

func clickAt(x, y int) labs.Action { return labs.Action{Kind: labs.ActionClick, X: x, Y: y} }

func click(name string) labs.Action { return labs.Click(labs.Button(name)) }

func follow(name string) labs.Action { return labs.Click(labs.Link(name)) }

// rgb returns a pixel's colour as in CSS.
func rgb(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
