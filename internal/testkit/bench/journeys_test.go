package bench

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func journeys(b *testing.B) (labs.Lab, string) {
	program, err := browser.Find()
	if err != nil {
		testenv.Lack(b, "a browser")
	}
	server := httptest.NewServer(shop.New())
	b.Cleanup(server.Close)
	add := func(product string) labs.Action { return labs.Click(labs.Button("Add to cart").In(product)) }
	back := labs.Click(labs.Link("Continue shopping"))
	return labs.Lab{
		ID: "journeys", Subject: labs.URL(server.URL), Count: 2, Repeat: 10,
		Actor: labs.Script(
			add("Red mug"), back, add("Blue mug"), labs.Click(labs.Button("Remove").In("Red mug")), back, add("Green mug"),
			labs.Click(labs.Link("Check out")),
			labs.Fill(labs.Field("Name"), "Buyer"), labs.Fill(labs.Field("Address"), "1 Example Road"),
			labs.Click(labs.Button("Place order")),
		),
		StopWhen: labs.TextIncludes("Order confirmed"),
	}, program
}

// Both sides start the same browser, and take two journeys at a time. For
// Playwright the time is the one it reports, which leaves out Node's start.
func BenchmarkTwentyJourneys(b *testing.B) {
	for _, frames := range []labs.FramePolicy{labs.FramesAll, labs.FramesLastAndFailed} {
		b.Run(string(frames), func(b *testing.B) { raceWithPlaywright(b, frames) })
	}
}

// raceWithPlaywright has Playwright take a screenshot at each step, or none at all.
func raceWithPlaywright(b *testing.B, frames labs.FramePolicy) {
	playwright := os.Getenv("HUMANISH_BENCH_PLAYWRIGHT")
	if playwright == "" {
		b.Skip("HUMANISH_BENCH_PLAYWRIGHT must name a node_modules with @playwright/test, as make bench does")
	}
	lab, program := journeys(b)
	lab.KeepFrames = frames
	spec := fs.NewDir(b, "playwright", fs.FromDir("testdata"))
	env := append(os.Environ(), "NODE_PATH="+playwright, "SHOP_URL="+string(lab.Subject.(labs.URL)), "SHOP_BROWSER="+program, "SHOP_FRAMES="+string(frames))

	var ours, theirs float64
	for b.Loop() {
		start := time.Now()
		run(b, lab, b.TempDir())
		assert.NilError(b, engine.Shutdown(b.Context()))
		ours += time.Since(start).Seconds()

		ran := icmd.RunCmd(icmd.Cmd{
			Command: []string{filepath.Join(playwright, ".bin", "playwright"), "test", "--workers=2", "--reporter=json"},
			Dir:     spec.Path(), Env: env,
		}).Assert(b, icmd.Success)
		var report struct {
			Stats struct {
				Duration float64
				Expected int
			}
		}
		assert.NilError(b, json.Unmarshal([]byte(ran.Stdout()), &report))
		assert.Equal(b, report.Stats.Expected, 20)
		theirs += report.Stats.Duration / 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "s-ours")
	b.ReportMetric(theirs/float64(b.N), "s-playwright")
	b.ReportMetric(theirs/ours, "times-as-fast")
}

func BenchmarkJourneyFrames(b *testing.B) {
	lab, _ := journeys(b)
	lab.Count, lab.Repeat = 1, 0
	run(b, lab, b.TempDir()) // starts the browser
	b.Run("raw", func(b *testing.B) { timeLab(b, lab) })
	lab.RedactScreenshots = true
	b.Run("blurred", func(b *testing.B) { timeLab(b, lab) })
}
