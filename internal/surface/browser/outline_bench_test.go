//go:build linux

package browser_test

import (
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/surface/browser"
)

// BenchmarkOutlineOfAFeed observes a long feed, in several kinds of markup, with its text and
// outline, and reports the CPU time of the browser's processes.
func BenchmarkOutlineOfAFeed(b *testing.B) {
	dir := ownBrowser(b)
	const most = 10_000
	for _, page := range []struct{ name, body string }{
		{"2500 posts", feed(most / 4)}, {"5000 posts", feed(most / 2)}, {"10000 posts", feed(most)},
		{"10000 lines", strings.NewReplacer("<div>", "", "</div>", "<br>").Replace(feed(most))},
		{"10000 rows", "<table>" + strings.NewReplacer("<div>Post", "<tr><td>Post", "<div>", "", "</div>", "", "<button", "<td><button").Replace(feed(most))},
		{"10000 captions", `<style>p {color:#fff} img {position:absolute;z-index:-1;width:99px;height:30px;background:#000}</style>` +
			strings.NewReplacer("<div>Post", "<img alt=''><p>Post", "<div>", "", "</div>", "</p>").Replace(feed(most))},
	} {
		b.Run(page.name, func(b *testing.B) {
			server := httptest.NewServer(site{"/": page.body})
			b.Cleanup(server.Close)
			session := openForBench(b, browser.Options{URL: server.URL, Outline: true})
			before := ticksOf(processesIn(dir))
			for b.Loop() {
				o, err := session.Observe(b.Context())
				assert.NilError(b, err)
				assert.Assert(b, strings.Contains(o.Outline, `"Post 0"`))
			}
			b.ReportMetric(float64(ticksOf(processesIn(dir))-before)*10/float64(b.N), "browser-CPU-ms/op")
		})
	}
}

// ticksOf sums the CPU time of processes, in hundredths of a second.
func ticksOf(pids []int) (total int) {
	for _, pid := range pids {
		_, stat, _ := strings.Cut(string(procFile(pid, "stat")), ") ")
		if fields := strings.Fields(stat); len(fields) > 12 {
			user, _ := strconv.Atoi(fields[11])
			system, _ := strconv.Atoi(fields[12])
			total += user + system
		}
	}
	return total
}
