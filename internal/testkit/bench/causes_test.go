package bench

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/labs"
)

// The harness records the requests of an app in its own process, and not those
// of a running one. The two journeys take turns, so that load weighs on both alike.
func BenchmarkRecordedRequests(b *testing.B) {
	lab, _ := journeys(b)
	lab.Count, lab.Repeat, lab.KeepFrames = 1, 0, labs.FramesLastAndFailed
	dir := b.TempDir()
	journey := func(subject labs.Subject) float64 {
		start := time.Now()
		lab.Subject = subject
		run(b, lab, dir)
		return time.Since(start).Seconds()
	}
	journey(lab.Subject) // starts the browser
	var plain, recorded float64
	for b.Loop() {
		for range 10 {
			server := httptest.NewServer(shop.New())
			plain += journey(labs.URL(server.URL))
			server.Close()
			recorded += journey(labs.Handler(func() http.Handler { return shop.New() }))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(recorded/plain-1), "percent-added")
}
