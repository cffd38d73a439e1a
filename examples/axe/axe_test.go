//go:build axe

package axe

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestAxe(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Axe")
}

var accessible = labs.Invariant{
	Name:    "axe",
	Include: []string{"node_modules/axe-core/axe.min.js"},
	Script: `
		const {violations} = await axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21aa"], resultTypes: ["violations"], preload: false});
		return violations.map((v) => ({key: v.id, text: v.help + ": " + v.nodes.map((n) => n.target).join(", ")}));`,
}

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:         "accessible",
	Subject:    labs.Handler(newApp),
	Actor:      labs.Explorer{},
	Invariants: []labs.Invariant{accessible},
}, func(run *labs.Result) {
	It("finds the faint text on the second page, the picture that is folded away, and nothing else", func() {
		Expect(run).To(HaveSignal(labs.SignalCustom, "color-contrast"))
		Expect(run).To(HaveSignal(labs.SignalCustom, "image-alt"))
		Expect(run.Signals).To(HaveLen(2))
		Expect(run.Signals).To(HaveEach(And(HaveField("Page", "/prices"), HaveField("Confirmed", true))))
	})
})

// newApp has a content security policy that lets in no script of another's.
func newApp() http.Handler {
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/{$}": `<h1>Ferries</h1><a href="/prices">Prices</a>`,
		"/prices": `<h1>Prices</h1><p style="color: #ccc">Bicycles travel free.</p>
			<details><summary>Show the route</summary>
			<img width="80" height="40" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"> <a href="/">All ferries</a></details>`,
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Security-Policy", "script-src 'self'")
			fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Ferries</title><main>%s</main>`, body)
		})
	}
	return mux
}
