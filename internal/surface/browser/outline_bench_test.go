//go:build linux

package browser_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// BenchmarkOutlineOfAFeed observes a feed of plain boxes with its text and
// outline, and reports the CPU time of the browser's processes.
func BenchmarkOutlineOfAFeed(b *testing.B) {
	testenv.Browser(b)
	dir, err := os.MkdirTemp("", "b")
	assert.NilError(b, err)
	b.Setenv("TMPDIR", dir)
	b.Cleanup(func() {
		assert.Check(b, browser.Shutdown(context.Background()))
		assert.Check(b, os.RemoveAll(dir))
	})
	for _, posts := range []int{100, 2500, 5000, 10_000} {
		b.Run(fmt.Sprint(posts, " posts"), func(b *testing.B) {
			server := httptest.NewServer(site{"/": feed(posts)})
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
