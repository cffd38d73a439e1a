//go:build linux

package browser_test

import (
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/surface/browser"
)

// BenchmarkPixelsOnAJourney reports what the check of one criterion's pixels adds to
// a purchase in the example shop, in time and in the CPU time of the browser and this process.
func BenchmarkPixelsOnAJourney(b *testing.B) {
	dir := ownBrowser(b)
	server := httptest.NewServer(shop.New())
	b.Cleanup(server.Close)
	session := openForBench(b, browser.Options{URL: server.URL, Frames: true})
	var journey, check struct{ seconds, ticks float64 }
	measure := func(total *struct{ seconds, ticks float64 }, work func()) {
		before, start := ticksOf(append(processesIn(dir), os.Getpid())), time.Now()
		work()
		total.seconds += time.Since(start).Seconds()
		total.ticks += float64(ticksOf(append(processesIn(dir), os.Getpid())) - before)
	}
	for b.Loop() {
		measure(&journey, func() {
			for _, step := range purchase() {
				turn(b, session, step)
			}
		})
		measure(&check, func() {
			shows, err := session.Shows(b.Context(), []string{"Order confirmed"})
			assert.Assert(b, shows && err == nil, err)
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(journey.ticks*10/float64(b.N), "CPU-ms-without")
	b.ReportMetric(check.ticks*10/float64(b.N), "CPU-ms-added")
	b.ReportMetric(100*check.ticks/journey.ticks, "%-CPU-added")
	b.ReportMetric(100*check.seconds/journey.seconds, "%-time-added")
}
