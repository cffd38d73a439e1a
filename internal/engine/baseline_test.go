package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// till has a balance that Refund takes below zero, and a second page that shows total.
func till(total string) labs.Subject {
	return labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
		balance, mux := new(atomic.Int64), http.NewServeMux()
		w.Value = balance
		mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><h1>Till</h1><p>Balance: %d</p><form method=post><button>Refund</button></form><a href=/report>Report</a>`, balance.Load())
		})
		mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
			balance.Add(-5)
			http.Redirect(w, r, "/", http.StatusSeeOther)
		})
		mux.HandleFunc("GET /report", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><script>var owner = "nobody"</script><h1>Report</h1><p>Total: %s</p><a href=/>Till</a>`, total)
		})
		return mux, nil
	})
}

func TestAMendedSignalThatReturnsEndsTheExploration(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "known.json")
	explore := func(total string) (*labs.Result, string) {
		result, err := conduct(t, labs.Lab{
			ID: "till", Subject: till(total), Actor: labs.Explorer{}, Baseline: path, AcceptedSignals: []labs.SignalPattern{{Part: "page"}},
		})
		assert.NilError(t, err)
		return result, strings.Join(result.Warnings, "\n")
	}
	first, warnings := explore("NaN")
	assert.Assert(t, is.Len(signals.Open(first.Signals), 1))
	assert.Check(t, is.Contains(warnings, `the accepted signal "page" matched nothing`))
	var known baseline.File
	known.Accept(first, first.Signals[0], "")
	assert.NilError(t, baseline.Write(path, known))

	_, warnings = explore("12")
	assert.Check(t, is.Contains(warnings, "a known signal is gone: broken_text on /report"))
	known.Mend(first.Signals[0])
	assert.NilError(t, baseline.Write(path, known))

	back, warnings := explore("NaN")
	assert.Check(t, is.Contains(warnings, "a signal that was mended has returned: broken_text on /report"))
	assert.Assert(t, is.Len(signals.Breaches(back), 1))
	assert.Check(t, back.Signals[0].Confirmed)
	assert.Check(t, is.Len(back.Participants[0].Steps, len(first.Signals[0].Steps)))

	other, _ := explore("undefined")
	assert.Check(t, other.Participants[0].Coverage.Complete && len(signals.Breaches(other)) == 1, other.Signals)
}

func TestADefectOnTwoViewsIsKnownWhicheverComesFirst(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "known.json")
	visit := func(first, second string) *labs.Result {
		result, err := conduct(t, labs.Lab{ID: "both", Baseline: path, Actor: labs.Script(labs.Visit(first), labs.Visit(second)), Subject: servingHTML(
			`<h1>Sums</h1><script>if (location.pathname !== "/") document.write("<p>Total: NaN</p>")</script>`)})
		assert.NilError(t, err)
		assert.Assert(t, is.Len(result.Signals, 1))
		return result
	}
	var known baseline.File
	first := visit("/north", "/south")
	known.Accept(first, first.Signals[0], "")
	assert.NilError(t, baseline.Write(path, known))
	assert.Check(t, visit("/south", "/north").Signals[0].Accepted)
	assert.Check(t, !visit("/south", "/east").Signals[0].Accepted)
}

func TestWhatIsLeftOfOneCauseStaysKnown(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "known.json")
	var added []string
	explore := func(mended ...string) *labs.Result {
		result, err := conduct(t, labs.Lab{ID: "menu", Baseline: path, Actor: labs.Explorer{}, Subject: labs.Handler(func() http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch name := filepath.Base(r.URL.Path); {
				case name == "/":
					links, images := "", ""
					for _, crop := range slices.Concat(added, []string{"oats", "rye", "flax", "hops"}) {
						links, images = links+fmt.Sprintf(`<a href=/%s>%[1]s</a> `, crop), images+fmt.Sprintf(`<img alt=%s src=/art/%[1]s>`, crop)
					}
					fmt.Fprint(w, `<!doctype html><h1>Farm</h1><nav>`+links+`</nav>`+images)
				case !slices.Contains(mended, name):
					http.NotFound(w, r)
				case strings.HasPrefix(r.URL.Path, "/art/"):
					w.Header().Set("Content-Type", "image/svg+xml")
					fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`)
				default:
					fmt.Fprintf(w, `<!doctype html><h1>%s</h1><p>In stock`, name)
				}
			})
		})})
		assert.NilError(t, err)
		return result
	}
	var known baseline.File
	first := explore()
	assert.Assert(t, is.Len(first.Signals, 2))
	for _, s := range first.Signals {
		known.Accept(first, s, "")
	}
	assert.NilError(t, baseline.Write(path, known))
	for _, mended := range [][]string{{"oats"}, {"oats", "rye", "hops"}} {
		run := explore(mended...)
		assert.Check(t, is.Len(signals.Breaches(run), 0), mended)
		assert.Check(t, is.Len(known.Gone(run), 0), mended)
	}
	for _, added = range [][]string{{"kale"}, {"kale", "leek", "corn"}} {
		run := explore()
		assert.Assert(t, is.Len(signals.Breaches(run), 2), added)
		for _, s := range signals.Breaches(run) {
			assert.Check(t, is.Contains(s.Text, "/kale"))
		}
		assert.Check(t, is.Len(known.Gone(run), 0), added)
	}
	assert.Check(t, is.Len(known.Gone(explore("oats", "rye", "flax", "hops")), 2))
}

func TestInvariants(t *testing.T) {
	testenv.Browser(t)
	library := filepath.Join(t.TempDir(), "library.js")
	assert.NilError(t, os.WriteFile(library, []byte(`function isOwned() { return window.owner !== "nobody" } // no line's end`), 0o600))
	solvent := labs.WorldSatisfies("the balance is not negative", func(_ context.Context, w *labs.World) (bool, error) {
		return w.Value.(*atomic.Int64).Load() >= 0, nil
	})
	invariants := []labs.Invariant{
		{Name: "solvent", Always: solvent},
		{Name: "no drafts", Always: labs.Not(labs.TextIncludes("DRAFT"))},
		{Name: "a way home", Always: labs.Visible(labs.Text("Till"))},
		{Name: "owned", Include: []string{library}, Script: `return await isOwned() ? [] : [{key: "owner", text: "nobody owns it at " + Date.now()}]`},
		{Name: "idle", Always: labs.StateEquals("open", true)},
	}
	for name, actor := range map[string]labs.Actor{
		"explorer": labs.Explorer{},
		"script":   labs.Script(labs.Click(labs.Button("Refund")), labs.Click(labs.Link("Report")), labs.Click(labs.Link("Till")), labs.Click(labs.Link("Report"))),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := labs.Lab{ID: "till", Subject: till("DRAFT"), Actor: actor, Invariants: invariants}
			result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: 200 * time.Millisecond}})
			assert.NilError(t, err)
			found := map[string]string{}
			for _, s := range signals.Breaches(result) {
				found[s.Key] += s.View
				assert.Check(t, s.After != "" && (name == "script" || s.Confirmed && len(s.Steps) > 0), "%+v", s)
			}
			assert.Check(t, is.DeepEqual(found, map[string]string{"solvent": "*", "no drafts": "/report", "owned: owner": "/report"}))
			assert.Check(t, is.Contains(strings.Join(result.Warnings, "\n"), `the invariant "idle" was never checked`))
		})
	}
	for script, fault := range map[string]string{"[]": "returned null", "return nope()": "nope is not defined", "return [7]": "neither a text", "return [": "SyntaxError"} {
		_, err := conduct(t, labs.Lab{ID: "till", Subject: till("0"), Actor: labs.Script(labs.Click(labs.Link("Report"))), Invariants: []labs.Invariant{{Name: "mine", Script: script}}})
		assert.Check(t, is.ErrorContains(err, fault))
	}
}
