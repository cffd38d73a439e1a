//go:build linux

package browser_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// BenchmarkRows clicks the button of a table's last row by that row's name, and
// names it for a recording from its coordinates. The largest table is refused.
func BenchmarkRows(b *testing.B) {
	dir := ownBrowser(b)
	measure := func(b *testing.B, name string, work func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			before := ticksOf(processesIn(dir))
			for b.Loop() {
				work(b)
			}
			b.ReportMetric(float64(ticksOf(processesIn(dir))-before)*10/float64(b.N), "browser-CPU-ms/op")
		})
	}
	for _, rows := range []int{2500, 5000, 10_000, 25_001} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			var page strings.Builder
			for i := range rows {
				fmt.Fprintf(&page, "<tr><td>Order %d<td>Customer %[1]d<td><button>Open</button>", i+1)
			}
			server := httptest.NewServer(site{"/": "<table>" + page.String()})
			b.Cleanup(server.Close)
			session := openForBench(b, browser.Options{URL: server.URL})
			last := labs.Click(labs.Button("Open").In(fmt.Sprint("Order ", rows)))
			if rows > 25_000 {
				measure(b, "refuse", func(b *testing.B) { assert.ErrorContains(b, session.Execute(b.Context(), last), "at most 25000") })
				return
			}
			assert.NilError(b, session.Execute(b.Context(), last)) // scrolls to it
			at, _ := session.LastPoint()
			measure(b, "click", func(b *testing.B) { assert.NilError(b, session.Execute(b.Context(), last)) })
			measure(b, "record", func(b *testing.B) {
				recorded, err := session.Identify(b.Context(), clickAt(at.X, at.Y))
				assert.NilError(b, err)
				assert.Equal(b, recorded.Target.Within, last.Target.Within)
			})
		})
	}
}
