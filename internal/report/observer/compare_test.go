package observer

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

func testCompare(t *testing.T, browser tabtest.Browser) {
	w := begin(t, bundle.Plan{Seats: seats("detour", "direct", "stuck")})
	for i, names := range [][]string{{"Help", "Add", "Cart", "Pay"}, {"Add", "Cart", "Pay", "Yes", "Close"}, {"Add", "Cart", "Back"}} {
		for _, name := range names {
			w.Session(i).Action(click(name, ""))
		}
		w.Session(i).End(bundle.Ending{Reason: []labs.CompletionReason{labs.GoalSatisfied, labs.GoalSatisfied, labs.GaveUp}[i]})
	}
	p := visit(t, browser, seal(t, w))
	at := func(state string) {
		t.Helper()
		p.Await(`location.hash === "#/compare/` + state + `"`)
	}
	const nextOnTheRight = `$("[aria-label=Right] [aria-label='Next step']").click()`

	p.Click("Compare")
	at("direct/3/stuck/3")
	p.Shows("They part here, at step 3.")

	p.Press("End")
	at("direct/6/stuck/4")
	p.Press("ArrowLeft")
	at("direct/5/stuck/4")
	p.Text(nextOnTheRight)
	at("direct/6/stuck/4") // the shorter side does not rewind the other
	p.Click("They part at step 3")
	at("direct/3/stuck/3")

	p.Text(`$("[type=checkbox]").click()`)
	p.Text(nextOnTheRight)
	at("direct/3/stuck/4?apart")
	p.Reload()
	assert.Equal(t, p.Text(`$("[type=checkbox]").checked + " " + `+texts(".caption h2")), `false click button "Pay"|End: gave up`)

	p.Text(`(window.menu = $("[aria-label='Right participant']"), menu.focus(), menu.value = "detour", menu.dispatchEvent(new Event("change")))`)
	p.Await(`$("[aria-label='Right participant']") !== menu && document.activeElement.ariaLabel === "Right participant"`)
	at("direct/3/detour/4?apart")
	p.Press("ArrowRight")
	at("direct/3/detour/5?apart")

	p.Text(`Object.defineProperty(navigator, "clipboard", {value: {writeText: async (text) => (window.copied = text)}})`)
	p.Click("Copy a link")
	p.Await(`window.copied?.endsWith("#/compare/direct/3/detour/5?apart")`)
}

func testParting(t *testing.T, browser tabtest.Browser) {
	w := begin(t, bundle.Plan{Seats: seats("lost", "passed", "crashed", "typo", "patient")})
	for i, reason := range []labs.CompletionReason{labs.ActorError, labs.GoalSatisfied, labs.GaveUp, labs.GoalSatisfied, labs.GoalSatisfied} {
		s := w.Session(i)
		if s.Frame("turn-00-start", capture(t, 0)); i == 4 {
			s.Frame("dwell-01", capture(t, 1))
		}
		s.Action(click("Cart", ""))
		s.Action(bundle.Step{Action: labs.Fill(labs.Field("Code"), map[bool]string{false: "ABC", true: "ACB"}[i == 3])})
		if i == 2 {
			s.PageEvent(labs.EventServerError, "POST /code: 500")
		}
		s.Action(click("Pay", ""))
		s.End(bundle.Ending{Reason: reason})
	}
	p := visit(t, browser, seal(t, w))
	p.Click("Compare")
	p.Await(`location.hash === "#/compare/passed/2/crashed/2"`)
	p.Shows("They part here, at step 2. The app answers differently.")
	p.GoTo("#/compare/patient/3/typo/2")
	p.Shows("They part here, at step 2. They type different text.")
	p.GoTo("#/compare/passed/1/patient/1")
	p.Shows("They took the same steps.")
	assert.Equal(t, p.Text(`(all("[aria-label=Play]").forEach((button) => button.click()), all("[aria-label=Pause]").length)`), "1")
}
