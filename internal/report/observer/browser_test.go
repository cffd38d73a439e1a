package observer

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// visit renders a bundle, leaving it as it is, and opens the page from file://.
func visit(t *testing.T, browser tabtest.Browser, b *bundle.Bundle) tabtest.Tab {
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
	return browser.Open(t, address(file))
}

// markerAt is true when the marker's middle is a quarter across and down the frame.
const markerAt = `(() => {
	const m = $(".marker").getBoundingClientRect(), f = $(".sheet img").getBoundingClientRect();
	return m.width && Math.hypot(m.x + m.width/2 - f.x - f.width/4, m.y + m.height/2 - f.y - f.height/4) < 2;
})()`

const isDark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128`

func TestInABrowser(t *testing.T) {
	browser := tabtest.Start(t)
	t.Run("overview", func(t *testing.T) { testOverview(t, browser) })
	t.Run("compare", func(t *testing.T) { testCompare(t, browser) })
	t.Run("signals", func(t *testing.T) { testSignals(t, browser) })
	t.Run("where sessions part", func(t *testing.T) { testParting(t, browser) })
	t.Run("every number is the review's", func(t *testing.T) { testNumbers(t, browser) })

	t.Run("markup stays text", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		for _, view := range []string{"#/", "#/play/fooled/2", "#/compare/newcomer/1/fooled/2"} {
			p.GoTo(view)
			p.Shows(markup)
			assert.Equal(t, p.Text(`[window.injected, all("[onerror]").length]`), ",0")
		}
		p.Shows("Ordering now. " + markup)
	})

	t.Run("the action is marked, also zoomed and on a blurred frame", func(t *testing.T) {
		for _, blurred := range []bool{false, true} {
			p := visit(t, browser, study(t, blurred))
			p.GoTo("#/play/newcomer/2")
			p.Await(markerAt)
			fitted := p.Text(`$(".sheet").offsetWidth`)
			p.Press("+", "+")
			p.Await(`$(".sheet").offsetWidth > 1.9 * ` + fitted + ` && ` + markerAt)
			p.Press("0", "End")
			p.Await(`$(".marker").hidden && $(".sheet").offsetWidth === ` + fitted)
		}
	})

	t.Run("keys move, play and save, and the address follows", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.GoTo("#/play/newcomer/1")
		p.Press("ArrowRight", "ArrowRight", "ArrowLeft", "s")
		p.Await(`location.hash === "#/play/newcomer/2" && $(".sheet img").src.endsWith("/turn-01.png")`)
		p.Reload()
		p.Shows("Step 2 of 3")
		p.Text(`$(".who select").focus()`)
		p.Press("Home")
		p.Await(`location.hash === "#/play/newcomer/1"`)
		p.Press("p")
		p.Shows("After 3 steps")
		p.Press("Escape")
		p.Await(`$(".moments a")?.hash === "#/play/newcomer/2"`)

		p.GoTo("#/play/newcomer/999")
		p.Shows("After 3 steps")
		p.GoTo("#/play/late/1")
		p.Shows("No steps were recorded")
		p.GoTo("#/play/nobody/%")
		p.Shows("Verdict", `This run has no participant "nobody".`)
	})

	t.Run("it fits a phone, and switches between light and dark", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.Resize(390, 844)
		for _, view := range []string{"#/", "#/play/fooled/2", "#/compare/newcomer/1/fooled/2"} {
			p.GoTo(view)
			assert.Equal(t, p.Text(`document.documentElement.scrollWidth <= innerWidth`), "true", view)
		}
		p.Await(`!(` + isDark + `)`)
		p.Click("Switch between")
		p.Await(isDark)
		p.Click("Switch between")
		p.Await(`!(` + isDark + `)`)
	})

	t.Run("it follows or overrides the system's dark scheme", func(t *testing.T) {
		p := visit(t, browser, study(t, false))
		p.PreferDark()
		p.Await(isDark)
		p.Click("Switch between")
		p.Await(`!(` + isDark + `)`)
	})

	t.Run("a long session opens without loading its frames", func(t *testing.T) {
		w := begin(t, bundle.Plan{Seats: seats("a")})
		clickThrough(t, w.Session(0), 210)
		w.Session(0).End(finished)
		p := visit(t, browser, seal(t, w))
		p.GoTo("#/play/a/1")
		p.Await(`$(".film img").naturalWidth && ` + markerAt)
		assert.Equal(t, p.Text(`all(".film img").filter((img) => img.naturalWidth).length < 100`), "true")
		p.Press("End")
		p.Shows("After 210 steps", "Earlier steps")
	})

	t.Run("every view of humanish's bundles draws", func(t *testing.T) {
		files, err := filepath.Glob(filepath.Join(testenv.Peer(t), "bundles", "*", ".humanish", "runs", "*", bundle.RunFile))
		assert.NilError(t, err)
		assert.Assert(t, len(files) > 0)
		for _, file := range files {
			b := open(t, filepath.Dir(file))
			t.Run(b.LabID(), func(t *testing.T) {
				p := visit(t, browser, b)
				assert.Equal(t, p.Text(`[all(".card:not(.repeated), .repeats li").length, Boolean($("[aria-label='Shared world']"))]`), fmt.Sprintf("%d,%t", len(b.Streams), b.SharedWorld != nil))
				for link := range strings.FieldsSeq(p.Text(`[...new Set(all("a").map((a) => a.hash))].filter((h) => h !== "#/").join(" ")`)) {
					p.GoTo(link)
					p.Await(`$(".pane, .empty") && all(".sheet img").every((img) => img.naturalWidth)`)
				}
			})
		}
	})
}
