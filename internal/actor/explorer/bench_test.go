package explorer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// spelt is a number in letters, so that nothing takes it for an id.
func spelt(n int) string {
	return strings.Map(func(digit rune) rune { return rune("aebidofugy"[digit-'0']) }, fmt.Sprintf("%04d", n))
}

// BenchmarkScale explores a site of linked views, each with a button of its own, and a table, at two sizes each.
func BenchmarkScale(b *testing.B) {
	testenv.Browser(b)
	views := func(n int, path string) string {
		at := 0
		for at < n && path != "/"+spelt(at) {
			at++
		}
		at %= n
		return fmt.Sprintf(`<h1>%s</h1><a href=/%s>%[2]s</a> <a href=/%s>%[3]s</a> <button onclick="this.after('.')">Ring %[1]s</button>`, spelt(at), spelt((2*at+1)%n), spelt((2*at+2)%n))
	}
	rows := func(n int, _ string) string {
		var page strings.Builder
		page.WriteString(`<h1>Stock</h1><table><tr><th>Name<th>Count<th>`)
		for i := range n {
			fmt.Fprintf(&page, `<tr><td>Part %s<td>%d<td><button onclick="parentNode.previousSibling.textContent++">Restock</button>`, spelt(i), i)
		}
		return page.String()
	}
	for _, size := range []struct {
		of   string
		n    int
		page func(int, string) string
	}{{"views", 15, views}, {"views", 150, views}, {"rows", 200, rows}, {"rows", 2000, rows}} {
		b.Run(fmt.Sprintf("%s=%d", size.of, size.n), func(b *testing.B) {
			b.ReportAllocs()
			lab := new(site).lab(labs.Explorer{}, func(_ http.ResponseWriter, r *http.Request) string { return size.page(size.n, r.URL.Path) })
			for b.Loop() {
				run, err := engine.Run(b.Context(), lab, engine.Options{Dir: b.TempDir()})
				assert.NilError(b, err)
				assert.Assert(b, run.Participants[0].Coverage.Complete)
				b.ReportMetric(float64(len(run.Participants[0].Steps)), "actions")
			}
		})
	}
}
