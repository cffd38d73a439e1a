package observer

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// recordFaults keeps what went wrong on a page in window.faults.
const recordFaults = `window.faults = [];
addEventListener("error", (e) => faults.push(e.message ?? "cannot load " + e.target.src), true);
addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => faults.push("refused " + e.blockedURI));
window.$ = (selector) => document.querySelector(selector);
window.all = (selector) => [...document.querySelectorAll(selector)];`

// tab is a page in a real browser. Unlike a lab's participant, it can open a file.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	program := testenv.Browser(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program))
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	assert.NilError(t, chromedp.Do(ctx))
	return ctx
}

// visit renders a bundle, leaving it as it is, and opens the page from file://.
func visit(t *testing.T, browser context.Context, b *bundle.Bundle) tab {
	t.Helper()
	address := func(path string) string { return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() }
	o, file := Options{Grade: labs.LocalOnly}, filepath.Join(b.Dir, bundle.ObserverPage)
	if b.Ours() {
		assert.NilError(t, Write(b, o))
	} else {
		o.Frame = func(name string) (string, error) { return address(filepath.Join(b.Dir, name)), nil }
		rendered, err := Render(b, o)
		assert.NilError(t, err)
		file = filepath.Join(t.TempDir(), "index.html")
		assert.NilError(t, os.WriteFile(file, rendered.HTML(), 0o644))
	}
	ctx, cancel := chromedp.NewContext(browser)
	t.Cleanup(cancel)
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: recordFaults})
	assert.NilError(t, err)
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(address(file)))
	p.await(`$("h1")`)
	t.Cleanup(func() { assert.Check(t, p.text(`faults.join("; ")`) == "", p.text(`faults.join("; ")`)) })
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	assert.NilError(p.t, chromedp.Do(p.ctx, actions...))
}

func (p tab) text(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	assert.NilError(p.t, err)
	return value
}

// await waits until a JavaScript expression is true.
func (p tab) await(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); p.text("Boolean("+expression+")") != "true"; <-time.After(10 * time.Millisecond) {
		assert.Assert(p.t, time.Now().Before(deadline), "never true: %s\n%s", expression, p.text("faults + document.body.innerText"))
	}
}

func (p tab) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.await(fmt.Sprintf(`$("#root").textContent.includes(%q)`, text))
	}
}

// goTo changes the address, and waits until the page has been drawn again.
func (p tab) goTo(hash string) {
	p.t.Helper()
	p.text(fmt.Sprintf(`(window.before = $("main"), location.hash = %q)`, hash))
	p.await(`$("main") !== before`)
}

func (p tab) press(keys string) { p.do(chromedp.KeyEvent(keys)) }

// markerAt is true when the marker's middle is a quarter across and down the frame.
const markerAt = `(() => {
	const m = $(".marker").getBoundingClientRect(), f = $(".sheet img").getBoundingClientRect();
	return m.width && Math.hypot(m.x + m.width/2 - f.x - f.width/4, m.y + m.height/2 - f.y - f.height/4) < 2;
})()`

func TestInABrowser(t *testing.T) {
	browser := startBrowser(t)

	t.Run("the first screen holds the result", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.shows("Fail", "1/3 condition matched", "1/3 criterion unmet", "Fill the cart1/3", "Local only", "$0.00", "2 page errors")
		p.await(`all(".card, .funnel, .headline").filter((e) => e.getBoundingClientRect().bottom <= innerHeight).length === 5`)
	})

	t.Run("markup stays text", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		for _, view := range []string{"#/", "#/play/fooled/2", "#/compare/newcomer/1/fooled/2"} {
			p.goTo(view)
			p.shows(markup)
			assert.Equal(t, p.text(`[window.injected, all("[onerror]").length]`), ",0")
		}
		p.shows("Ordering now. " + markup)
	})

	t.Run("the action is marked, also zoomed and on a blurred frame", func(t *testing.T) {
		for _, blurred := range []bool{false, true} {
			p := visit(t, browser, study(t, blurred))
			p.goTo("#/play/newcomer/2")
			p.await(markerAt)
			fitted := p.text(`$(".sheet").offsetWidth`)
			p.press("++")
			p.await(`$(".sheet").offsetWidth > 1.9 * ` + fitted + ` && ` + markerAt)
			p.press("0" + kb.End)
			p.await(`$(".marker").hidden && $(".sheet").offsetWidth === ` + fitted)
		}
	})

	t.Run("keys move, play and save, and the address follows", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.goTo("#/play/newcomer/1")
		p.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft + "s")
		p.await(`location.hash === "#/play/newcomer/2" && $(".sheet img").src.endsWith("/turn-01.png")`)
		p.do(chromedp.Reload())
		p.shows("Step 2 of 4")
		p.press("p")
		p.shows("Step 4 of 4")
		p.press(kb.Escape)
		p.await(`$(".moments a")?.hash === "#/play/newcomer/2"`)

		p.goTo("#/play/newcomer/999")
		p.shows("Step 4 of 4")
		p.goTo("#/play/late/1")
		p.shows("No steps were recorded")
		p.goTo("#/play/nobody/%")
		p.shows("Verdict")
	})

	t.Run("two participants step together or apart", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.goTo("#/compare/newcomer/1/fooled/1")
		p.press(kb.End)
		p.await(`location.hash === "#/compare/newcomer/4/fooled/3"`)
		p.text(`$("[type=checkbox]").click()`)
		p.press(kb.Home)
		p.await(`location.hash === "#/compare/newcomer/1/fooled/3"`)
	})

	t.Run("it fits a phone, and follows or overrides the dark scheme", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.do(chromedp.EmulateViewport(390, 844))
		for _, view := range []string{"#/", "#/play/fooled/2", "#/compare/newcomer/1/fooled/2"} {
			p.goTo(view)
			assert.Equal(t, p.text(`document.documentElement.scrollWidth <= innerWidth`), "true", view)
		}
		const isDark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128`
		p.await(`!(` + isDark + `)`)
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
		})
		assert.NilError(t, err)
		p.await(isDark)
		p.text(`$("[aria-label^=Switch]").click()`)
		p.await(`!(` + isDark + `)`)
	})

	t.Run("a long session opens without loading its frames", func(t *testing.T) {
		w := begin(t, bundle.Plan{Seats: seats("a")})
		clickThrough(t, w.Session(0), 210)
		w.Session(0).End(finished)
		p := visit(t, browser, seal(t, w))
		p.goTo("#/play/a/1")
		p.await(`$(".film img").naturalWidth && ` + markerAt)
		assert.Equal(t, p.text(`all(".film img").filter((img) => img.naturalWidth).length < 100`), "true")
		p.press(kb.End)
		p.shows("Step 211 of 211", "Earlier steps")
	})

	t.Run("findings link to their steps", func(t *testing.T) {
		p := visit(t, browser, analysed(t))
		p.shows("The order is lost " + markup)
		p.text(`$(".cite").click()`)
		p.shows("Step 2 of 3", "POST /orders: 500")
	})

	t.Run("every view of humanish's bundles draws", func(t *testing.T) {
		files, err := filepath.Glob(filepath.Join(testenv.Peer(t), "bundles", "*", ".humanish", "runs", "*", bundle.RunFile))
		assert.NilError(t, err)
		assert.Assert(t, len(files) > 0)
		for _, file := range files {
			b := open(t, filepath.Dir(file))
			t.Run(b.LabID(), func(t *testing.T) {
				p := visit(t, browser, b)
				assert.Equal(t, p.text(`[all(".card").length, Boolean($("[aria-label='Shared world']"))]`), fmt.Sprintf("%d,%t", len(b.Streams), b.SharedWorld != nil))
				for link := range strings.FieldsSeq(p.text(`[...new Set(all("a").map((a) => a.hash))].filter((h) => h !== "#/").join(" ")`)) {
					p.goTo(link)
					p.await(`$(".pane, .empty") && all(".sheet img").every((img) => img.naturalWidth)`)
				}
			})
		}
	})
}
