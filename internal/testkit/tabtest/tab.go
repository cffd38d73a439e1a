// Package tabtest opens this project's own pages in a real browser, for tests
// that need what a lab's participant cannot do: open a file, or run a script.
//
// The browser is Chromium, or the Firefox that HUMANISH_TEST_FIREFOX names.
package tabtest

import (
	"fmt"
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

// preload keeps what went wrong on a page in window.faults, and gives
// expressions $ and all for querySelector and querySelectorAll.
const preload = `window.faults = [];
addEventListener("error", (e) => faults.push(e.message ?? "cannot load " + e.target.src), true);
addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => faults.push("refused " + e.blockedURI));
window.$ = (selector) => document.querySelector(selector);
window.all = (selector) => [...document.querySelectorAll(selector)];`

// driver is one tab of one make of browser.
type driver interface {
	navigate(address string) error
	// evaluate takes an expression whose value is a string.
	evaluate(expression string) (string, error)
	press(key string) error
	resize(width, height int) error
	preferDark() error
}

// Browser is a running browser.
type Browser struct {
	newTab func(*testing.T) driver
}

// Start runs a browser until the test ends.
func Start(t *testing.T) Browser {
	t.Helper()
	if program := os.Getenv("HUMANISH_TEST_FIREFOX"); program != "" {
		return startFirefox(t, program)
	}
	return startChromium(t)
}

// Tab is an open page. Its methods fail the test that opened it.
type Tab struct {
	t *testing.T
	driver
}

// Open shows address at 1440×900. The test fails if the page that the tab shows
// last has had an error.
func (b Browser) Open(t *testing.T, address string) Tab {
	t.Helper()
	p := Tab{t, b.newTab(t)}
	p.Resize(1440, 900)
	assert.NilError(t, p.navigate(address))
	p.Await(`$("h1")`)
	t.Cleanup(func() {
		faults := p.Text(`faults.join("; ")`)
		assert.Check(t, faults == "", faults)
	})
	return p
}

// Text returns the value of a JavaScript expression.
func (p Tab) Text(expression string) string {
	p.t.Helper()
	value, err := p.evaluate("String(" + expression + ")")
	assert.NilError(p.t, err, expression)
	return value
}

// Await waits until a JavaScript expression is true, also while the tab moves to another page.
func (p Tab) Await(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; <-time.After(20 * time.Millisecond) {
		value, err := p.evaluate("String(Boolean(" + expression + "))")
		if value == "true" {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s (%v)\n%s", expression, err, p.Text(`[location, faults, document.body.innerText].join("\n")`))
		}
	}
}

// Shows waits until the page holds each of texts.
func (p Tab) Shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.Await(fmt.Sprintf(`$("main").textContent.includes(%q)`, text))
	}
}

// Click focuses and clicks the first link, button or summary whose name holds text.
func (p Tab) Click(text string) {
	p.t.Helper()
	// It is found and clicked in one go, since a page that follows a run can be drawn again at any time.
	p.Await(fmt.Sprintf(`all("a, button, summary").some((e) => (e.ariaLabel ?? e.textContent).includes(%q) && (e.focus(), e.click(), true))`, text))
}

// GoTo changes the address after "#", and waits until the page has been drawn again.
func (p Tab) GoTo(hash string) {
	p.t.Helper()
	p.Text(fmt.Sprintf(`(window.arrived = false, addEventListener("hashchange", () => arrived = true, {once: true}), location.hash = %q)`, hash))
	p.Await(`arrived`)
}

// Reload loads the page again.
func (p Tab) Reload() {
	p.t.Helper()
	p.Text(`(window.stale = true, location.reload())`)
	p.Await(`!window.stale && $("h1")`)
}

// Press presses each key: a character, or ArrowLeft, ArrowRight, ArrowDown, Home, End or Escape.
func (p Tab) Press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		assert.NilError(p.t, p.press(key))
	}
}

// Resize sets the size of the viewport.
func (p Tab) Resize(width, height int) {
	p.t.Helper()
	assert.NilError(p.t, p.resize(width, height))
}

// PreferDark makes the system's colour scheme dark.
func (p Tab) PreferDark() {
	p.t.Helper()
	assert.NilError(p.t, p.preferDark())
}
