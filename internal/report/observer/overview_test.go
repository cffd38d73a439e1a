package observer

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

// texts is an expression for the text of each element that selector finds.
func texts(selector string) string {
	return fmt.Sprintf(`all(%q).map((e) => e.textContent).join("|")`, selector)
}

func click(name, failure string) bundle.Step {
	step := bundle.Step{Action: labs.Click(labs.Button(name)), Failure: failure}
	if failure != "" {
		step.Blame = labs.BlameApp
	}
	return step
}

// crowd is 12 participants with 3 repeats. Those from p7 on meet a dead button,
// which p10 to p12 do not get past, and p1 reports friction.
func crowd(t *testing.T) *bundle.Bundle {
	t.Helper()
	var list []bundle.Seat
	for i := range 36 {
		name := fmt.Sprint("p", i/3+1)
		list = append(list, bundle.Seat{ID: fmt.Sprint(name, "-", i%3+1), Declared: name, Model: "gpt-5.6-sol", StopWhen: "it is ordered"})
	}
	w := begin(t, bundle.Plan{Seats: list})
	for i := range list {
		s, end := w.Session(i), bundle.Ending{Reason: labs.GoalSatisfied, Account: bt.Paid(1)}
		s.Measuring()
		clickThrough(t, s, 1)
		s.Effort(labs.Effort{Actions: 1, Clicks: 1 + i/18*3})
		if i >= 18 {
			s.Action(click("Coupon", ""))
			s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Text: `button "Coupon" does nothing`, Page: "/cart"})
		}
		if i < 3 {
			end.Debrief = &bundle.Debrief{Status: "completed", Report: &bundle.ClosingReport{Summary: "Done.", Friction: []string{"The total came late."}}}
		}
		if i < 27 {
			s.Action(click("Order", ""))
			s.Matched("it is ordered")
		} else {
			end.Reason = labs.GaveUp
		}
		s.End(end)
	}
	return seal(t, w)
}

func testOverview(t *testing.T, browser tabtest.Browser) {
	t.Run("a study's first screen says what got in whose way", func(t *testing.T) {
		p := visit(t, browser, crowd(t))
		assert.Check(t, is.Equal(p.Text(texts(".obstacles h3")), `Button "Coupon" does nothing|“The total came late.”`))
		assert.Check(t, is.Equal(p.Text(texts(".reach")), "18of 36|3of 36"))
		assert.Check(t, is.Equal(p.Text(texts(".basis")), "Measured|Model's opinion"))
		assert.Check(t, is.Equal(p.Text(texts(".obstacles span.whom a")), "p7 ×3|p8 ×3|p9 ×3|p10 ×3|p11 ×3|p12 ×3|p1 ×3"))
		assert.Check(t, is.Equal(p.Text(`$(".found").getBoundingClientRect().bottom < innerHeight`), "true"))
		assert.Check(t, is.Equal(p.Text(`[all(".card").length, all(".repeats li").length, all(".repeats .effort").length]`), "12,36,36"))
		assert.Check(t, is.Equal(p.Text(`Math.round($(".card:last-child .clicks").offsetWidth / $(".card .clicks").offsetWidth)`), "4"))

		p.Resize(390, 844)
		assert.Check(t, is.Equal(p.Text(`$(".obstacles h3").getBoundingClientRect().bottom < innerHeight`), "true"), "on a phone")
		p.Click("does nothing")
		p.Await(`location.hash === "#/play/p10-1/2" && $(".caption").textContent.includes("Dead control")`)

		p.Resize(1440, 500)
		p.Press("Escape")
		p.Click("9 did not reach the goal")
		p.Await(texts(".card h3") + ` === "p10|p11|p12"`)
		p.GoTo("#/play/p10-1/1")
		p.Press("Escape")
		p.Await(`location.hash === "#/?failed" && all(".card").length === 3`)
		p.Text(`(scrollTo(0, 300), $(".card:last-child .repeats a").focus({preventScroll: true}), document.activeElement.click())`)
		p.Shows("After 2 steps")
		p.Text(`history.back()`)
		p.Await(`all(".card").length === 3 && scrollY === 300 && document.activeElement.hash === "#/play/p12-1/3"`)
	})

	t.Run("a finding leads to its step, and a person's words are not the model's", func(t *testing.T) {
		b := analysed(t)
		p := visit(t, browser, b)
		p.Shows("The page thanks the buyer", "Model's opinion")
		p.Click("The order is lost " + markup)
		p.Shows("Step 2 of 2", "POST /orders: 500")

		correct := func(status, note string) tabtest.Tab {
			assert.NilError(t, analysis.Latest(b).Correct(b.Dir, analysis.Correction{FindingID: "lost", Status: status, Note: note}))
			return visit(t, browser, b)
		}
		correct("confirmed", "Seen in production.")
		p = correct("amended", "Only with an empty coupon.")
		assert.Check(t, is.Equal(p.Text(texts(".obstacles .checklist li")), "Confirmed by a person Seen in production.|Amended by a person Only with an empty coupon."))
		assert.Check(t, is.Equal(p.Text(`$("main").textContent.split("empty coupon").length`), "2"), "it stands once")
		p = correct("dismissed", "It was the fixture.")
		p.Shows("Dismissed by a person", "It was the fixture.")
		assert.Check(t, !strings.Contains(p.Text(texts(".obstacles")), "The order is lost"))
	})

	t.Run("a card opens at the ending, under the number that it gives", func(t *testing.T) {
		list := seats("overcame", "stuck")
		list[0].StopWhen = `text includes "Order confirmed"`
		w := begin(t, bundle.Plan{Seats: list})
		for i, end := range []bundle.Ending{finished, {Reason: labs.StepFailed, Detail: `step 3 of 3 (click button "Pay") failed`}} {
			s := w.Session(i)
			s.Frame("turn-00-start", capture(t, 0))
			s.Action(click("Cart", "it is covered"))
			s.Action(click("Cart", ""))
			s.Action(click("Pay", []string{"", "it is disabled"}[i]))
			if i == 0 {
				s.Matched("rule-01")
			}
			s.End(end)
		}
		p := visit(t, browser, seal(t, w))
		p.Text(`$(".card h3 a").click()`)
		p.Shows("After 3 steps")
		assert.Check(t, is.Equal(p.Text(texts(".steps .met")), `Met text includes "Order confirmed"`))
		p.Press("Escape")
		p.Shows("Step 3 of 3 (click")
		p.Text(`$(".card:last-child h3 a").click()`)
		p.Await(`/^Step 3 of 3.*Pay.*it is disabled/.test($(".caption")?.textContent)`)
	})

	t.Run("blurred frames are said to be, and the text not", func(t *testing.T) {
		visit(t, browser, study(t, true)).Shows("Frames are blurred.", "may hold personal data")
	})
}
