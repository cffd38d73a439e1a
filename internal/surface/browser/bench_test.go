//go:build linux

package browser_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// quietShop serves a page of 200 cards, in which a click changes one number.
func quietShop(b *testing.B) string {
	var page strings.Builder
	page.WriteString(`<style>ul{display:flex;flex-wrap:wrap;gap:8px} li{width:160px;list-style:none;background:linear-gradient(#fed,#def)}</style>
		<h1>Shop</h1><button id=more onclick="count.textContent++">More</button> <b id=count>0</b><ul>`)
	for i := range 200 {
		fmt.Fprintf(&page, `<li><h3><a href=#%d>Mug %[1]d</a></h3><p>Stoneware, glazed by hand.</p><button>Add to cart</button>`, i)
	}
	server := httptest.NewServer(site{"/": page.String()})
	b.Cleanup(server.Close)
	return server.URL
}

func openForBench(b *testing.B, opts browser.Options) *browser.Session {
	session, err := browser.Open(b.Context(), opts)
	assert.NilError(b, err)
	b.Cleanup(func() { assert.Check(b, session.Close(context.Background())) })
	return session
}

func turn(b *testing.B, session *browser.Session, a labs.Action) {
	assert.NilError(b, session.Execute(b.Context(), a))
	_, err := session.Observe(b.Context())
	assert.NilError(b, err)
}

// BenchmarkTurn alternates a turn (an action, settling and an observation with
// its frame) with chromedp's own click and screenshot, and reports the ratio.
func BenchmarkTurn(b *testing.B) {
	program, address := testenv.Browser(b), quietShop(b)
	b.Cleanup(func() { assert.Check(b, browser.Shutdown(context.Background())) })
	tab, stop := bare(program, b.TempDir())
	b.Cleanup(stop)
	assert.NilError(b, chromedp.Do(tab, chromedp.EmulateViewport(1440, 950), chromedp.Navigate(address)))

	for _, kind := range []string{"by name", "by pixel", "with outline", "recorded"} {
		b.Run(kind, func(b *testing.B) {
			session := openForBench(b, browser.Options{URL: address, Frames: true, Outline: kind == "with outline"})
			a := click("More")
			turn(b, session, a)
			if p, _ := session.LastPoint(); kind == "by pixel" || kind == "recorded" {
				a = clickAt(p.X, p.Y)
			}
			var theirs time.Duration
			for b.Loop() {
				if kind == "recorded" {
					_, err := session.Identify(b.Context(), a)
					assert.NilError(b, err)
				}
				turn(b, session, a)

				b.StopTimer()
				start := time.Now()
				assert.NilError(b, chromedp.Do(tab, chromedp.Click(chromedp.ID("more"))))
				_, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
				assert.NilError(b, err)
				theirs += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(theirs.Nanoseconds())/float64(b.N), "chromedp-ns/op")
			b.ReportMetric(float64(b.Elapsed())/float64(theirs), "x-chromedp")
		})
	}
}

// BenchmarkSignalsOnALargePage alternates turns with and without signals.
func BenchmarkSignalsOnALargePage(b *testing.B) {
	compareJudging(b, quietShop(b), click("More"))
}

// BenchmarkSignalsOnAJourney does so for a purchase in the example shop.
func BenchmarkSignalsOnAJourney(b *testing.B) {
	server := httptest.NewServer(shop.New())
	b.Cleanup(server.Close)
	compareJudging(b, server.URL, purchase()...)
}

func purchase() []labs.Action {
	return []labs.Action{
		labs.Visit("/"), labs.Click(labs.Button("Add to cart").In("Red mug")), labs.Click(labs.Link("Continue shopping")),
		labs.Click(labs.Button("Add to cart").In("Blue mug")), labs.Click(labs.Button("Remove").In("Red mug")), labs.Click(labs.Link("Check out")),
		labs.Fill(labs.Field("Name"), "Buyer"), labs.Fill(labs.Field("Address"), "1 Example Road"), click("Place order"),
	}
}

// judging gives a session's facts to the rules.
type judging struct{ *rules.Judge }

func (judging) Step() int                                { return 0 }
func (j judging) Add(_ context.Context, r *facts.Record) { j.Judge.Add(r) }

// compareJudging reports the time that signals add. The rules' patience is an
// hour, so it ends only if no working control is waited on.
func compareJudging(b *testing.B, address string, steps ...labs.Action) {
	testenv.Browser(b)
	b.Cleanup(func() { assert.Check(b, browser.Shutdown(context.Background())) })
	plain := openForBench(b, browser.Options{URL: address, Frames: true})
	judged := openForBench(b, browser.Options{URL: address, Frames: true, Follower: judging{rules.New(rules.Options{Limit: time.Hour})}})
	judged.StartFacts(b.Context())
	took := map[*browser.Session]time.Duration{}
	for b.Loop() {
		for _, session := range []*browser.Session{plain, judged} {
			start := time.Now()
			for _, step := range steps {
				turn(b, session, step)
			}
			took[session] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[plain].Seconds()*1000/float64(b.N), "ms-without")
	b.ReportMetric(100*(float64(took[judged])/float64(took[plain])-1), "%-added")
}

// BenchmarkOpen makes a context in a running browser, loads a page and closes it.
func BenchmarkOpen(b *testing.B) {
	testenv.Browser(b)
	opts := browser.Options{URL: quietShop(b)}
	b.Cleanup(func() { assert.Check(b, browser.Shutdown(context.Background())) })
	openForBench(b, opts)
	for b.Loop() {
		session, err := browser.Open(b.Context(), opts)
		assert.NilError(b, err)
		assert.NilError(b, session.Close(b.Context()))
	}
}

// ownBrowser gives a benchmark a browser of its own, and returns the directory
// by which processesIn finds it.
func ownBrowser(b *testing.B) string {
	testenv.Browser(b)
	dir, err := os.MkdirTemp("", "b")
	assert.NilError(b, err)
	b.Setenv("TMPDIR", dir)
	b.Cleanup(func() {
		assert.Check(b, browser.Shutdown(context.Background()))
		assert.Check(b, os.RemoveAll(dir))
	})
	return dir
}

// BenchmarkSixteenParticipants reports the peak proportional set size of the
// browser and this process, while 16 sessions each take a turn.
func BenchmarkSixteenParticipants(b *testing.B) {
	dir := ownBrowser(b)
	address := quietShop(b)
	sessions := make([]*browser.Session, labs.MaxParticipants)
	for i := range sessions {
		sessions[i] = openForBench(b, browser.Options{URL: address, Frames: true})
	}
	peak := 0
	for b.Loop() {
		for _, session := range sessions {
			turn(b, session, click("More"))
		}
		b.StopTimer()
		peak = max(peak, pssKB(append(processesIn(dir), os.Getpid())))
		b.StartTimer()
	}
	b.ReportMetric(float64(peak)/1024, "PSS-MB")
}

func pssKB(pids []int) (total int) {
	for _, pid := range pids {
		if found := regexp.MustCompile(`\nPss: +(\d+)`).FindSubmatch(procFile(pid, "smaps_rollup")); found != nil {
			kB, _ := strconv.Atoi(string(found[1]))
			total += kB
		}
	}
	return total
}
