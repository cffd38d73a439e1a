package observer

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

func titles(list []obstacle) (all []string) {
	for _, o := range list {
		all = append(all, o.Title)
	}
	return all
}

// exploration has frames of two views and of one signal, and ran out of actions.
func exploration(t *testing.T, lab labs.Lab) *bundle.Bundle {
	t.Helper()
	w := begin(t, bundle.Plan{Lab: lab, Seats: seats("explorer")})
	s := w.Session(0)
	for i, address := range []string{"/", "/", "/cart", "/cart", "/cart"} {
		if s.Turn(i + 1); i == 0 || i == 2 {
			s.Frame(fmt.Sprint("turn-0", i), capture(t, i))
		}
		s.Action(bundle.Step{Action: labs.Click(labs.Button(fmt.Sprint("Next ", i+1))), Address: address})
	}
	s.Covered(labs.Coverage{
		Pages: []string{"/", "/cart"}, Controls: 9, Tried: 7, Limit: "5 actions", Left: 2, Untried: []string{`button "Delete": it may destroy data`},
		Forms: []labs.FormCoverage{{View: "/", Name: "Search", Accepted: true}, {View: "/cart", Name: "Coupon", Said: "No such code " + markup}},
	})
	s.End(finished)
	for _, name := range []string{"bin", "pen"} {
		s.Signal(labs.Signal{Kind: labs.SignalUnnamedControl, Text: "the " + name + " has no name", Page: "/", Key: name})
	}
	s.Signal(labs.Signal{Kind: labs.SignalBrokenText, Text: "it shows NaN", Page: "/cart", Step: 4})
	s.SignalFrames(s.Signal(labs.Signal{
		Kind: labs.SignalNotSaved, Text: "the note is not saved", Page: "/cart", Step: 4, Expected: "ring twice", Got: markup,
		Request: "POST /note", Answer: "200 ok", Source: []labs.SourceLine{{File: "shop/note.go", Line: 12}}, Log: []string{"no such column"},
		Reproduce: []string{`labs.Visit("/cart")`}, Steps: []labs.SignalStep{{Do: labs.ActionNavigate, Value: "/cart"}}, Confirmed: true,
	}), bundle.Shot{PNG: capture(t, 10)}, bundle.Shot{PNG: capture(t, 11), Box: image.Rect(100, 100, 300, 150)})
	return seal(t, w)
}

func TestSignalsAreListedByGravityUnderTheirOwnStep(t *testing.T) {
	data := shown(t, exploration(t, labs.Lab{}), Options{})
	assert.DeepEqual(t, titles(data.Obstacles), []string{"The note is not saved", "It shows NaN", "2 controls have no name"})
	p := data.Participants[0]
	assert.DeepEqual(t, outline(p)[:6], []string{
		"The first page loads|frame 1|screen 0|signal|signal", `click button "Next 1"|frame 1|screen 0`, `click button "Next 2"|frame 0|screen 0`,
		`click button "Next 3"|frame 2|screen 0`, `click button "Next 4"|frame 0|screen 0|signal|signal`, `click button "Next 5"|frame 0|screen 0`,
	})
	assert.Equal(t, p.Signals[0].Script, "labs.Script(\n\tlabs.Visit(\"/cart\"),\n)")
	assert.Check(t, is.Contains(data.Verdict.Note, "5 actions"))
}

func testSignals(t *testing.T, browser tabtest.Browser) {
	file := filepath.Join(t.TempDir(), "shop.yaml")
	assert.NilError(t, os.WriteFile(file, []byte("schema: humanish.lab.v2\nid: shop\nsubject: {source: app-url, appUrl: 'http://127.0.0.1:1'}\nactors: [{type: explorer, disposable: true}]\n"), 0o644))
	lab, err := labs.Load(file)
	assert.NilError(t, err)
	p := visit(t, browser, exploration(t, lab))
	p.Shows("7/9 controls tried", "is unfinished", "Never accepted: 1 of 2 forms", "No such code "+markup, "it may destroy data",
		"ring twice", "POST /note", "shop/note.go:12", "no such column", "confirmed")
	p.Text(`Object.defineProperty(navigator, "clipboard", {value: {writeText: async (text) => (window.copied = text)}})`)

	p.Click("The note is not saved")
	p.Shows("Step 4 of 5")
	p.Await(`$(".sheet img").src.endsWith("signal-04-after.png") && (() => {
		const b = $(".box").getBoundingClientRect(), f = $(".sheet img").getBoundingClientRect();
		return Math.abs(b.x - f.x - f.width / 8) < 1 && Math.abs(b.width - f.width / 4) < 1 && Math.abs(b.y - f.y - f.height / 5) < 1;
	})()`)
	p.Click("Before")
	p.Await(`$(".sheet img").src.endsWith("signal-04-before.png") && $(".box").hidden`)
	p.Click("Copy the steps")
	p.Await(`window.copied === 'steps:\n  - { action: goto, path: "/cart" }'`)
	p.Click("Copy the report")
	p.Await(`window.copied.includes("\n    Expected: ring twice\n") && window.copied.includes("step 4")`)

	p.Press("n")
	p.Await(`location.hash === "#/play/explorer/5?signal=2" && $(".signal-card h2").textContent === "It shows NaN"`)
	p.Press("ArrowRight")
	p.Shows("This is its page at step 3.")
	assert.Check(t, is.Equal(p.Text(`$(".address").textContent + all(".film a").length + $(".signal-card").hidden`), "/cart4true"))

	p.Resize(390, 844)
	for _, view := range []string{"#/play/explorer/5", "#/"} {
		p.GoTo(view)
		assert.Check(t, is.Equal(p.Text(`(all("details").forEach((d) => (d.open = true)), document.documentElement.scrollWidth <= innerWidth && !window.injected)`), "true"), view)
	}
}

func TestOneFaultIsOneRow(t *testing.T) {
	list := seats("a")
	list[0].Model = "gpt-5.6-sol"
	w := begin(t, bundle.Plan{Seats: list})
	s := w.Session(0)
	s.Action(click("Coupon", ""))
	s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Text: `button "Coupon" does nothing`, Control: `button "Coupon"`, Page: "/cart"})
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, Debrief: &bundle.Debrief{Status: "completed", Report: &bundle.ClosingReport{
		Summary: "Done.", Friction: []string{"The coupon button is dead.", "I got no discount.", "A coupon was hard to come by."},
	}}})
	b := seal(t, w)
	input, _, err := analysis.Gather(b)
	assert.NilError(t, err)
	cite := func(text string) string {
		return input.Evidence[slices.IndexFunc(input.Evidence, func(e analysis.Evidence) bool { return strings.Contains(e.Text, text) })].ID
	}
	analyse(t, b, "first", input, &analysis.Result{Summary: "One fault.", Findings: []analysis.Finding{{
		ID: "f", Title: "Discounts cannot be had", Impact: labs.ImpactFriction, Recovery: "unknown", Confidence: "high",
		Affected: input.Coverage.Included, Exposed: input.Coverage.Included,
		Observations: []analysis.Observation{{Claim: "It is dead.", Basis: "action", EvidenceIDs: []string{cite("does nothing"), cite("no discount")}}},
	}}}, 0)

	rows := shown(t, b, Options{}).Obstacles
	assert.DeepEqual(t, titles(rows), []string{`Button "Coupon" does nothing`, "“A coupon was hard to come by.”"})
	assert.DeepEqual(t, slices.Sorted(slices.Values(titles(rows[0].Also))), []string{"Discounts cannot be had", "“I got no discount.”", "“The coupon button is dead.”"})
}
