package browser_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/labs"
)

const (
	// skeletons cover an element by means that its styles do not give away.
	skeletons = `<style>.s{position:relative}.s::after{content:'';position:absolute;inset:0;background:#ddd}
		.shimmer::after{background:linear-gradient(90deg,#ccc,#fff,#ccc) 0/200%;animation:slide .3s linear infinite}
		.stripes::after{background:repeating-linear-gradient(45deg,#000 0 5px,#fff 5px 11px) 0/200%;animation:slide 1.7s linear infinite}
		.behind{isolation:isolate;color:red}.behind::after{z-index:-1}.half::after{left:45px}.thin::after{opacity:.8}
		@keyframes slide{to{background-position:200%}}</style>`
	bleached = `color:#fff;background:linear-gradient(#fff,#fff)`
)

var _ = inBoth("A criterion's words must leave pixels", func() {
	paid := labs.TextIncludes("Paid in full")

	It("whatever hides them, and however they are drawn", func() {
		v := openPage("")
		var wrong []string
		for page, want := range map[string]bool{
			`<p class=s>WORDS`:                                             false,
			`<p class="s shimmer">WORDS`:                                   false,
			`<p class="s stripes">WORDS`:                                   false,
			`<span class="s stripes">WORDS`:                                false,
			`<html dir=rtl><p>WORDS<p style="width:3000px">.`:              true,
			`<html style="filter:grayscale(1)"><p>WORDS`:                   true,
			`<p class="s half">WORDS`:                                      false,
			`<p class=s style="margin-top:2000px">WORDS`:                   false,
			`<p style="color:#fefefe">WORDS`:                               false,
			`<p style="` + bleached + `">WORDS`:                            false,
			`<p class=s><input type=button value="WORDS">`:                 false,
			`<iframe srcdoc="<p style='` + bleached + `'>WORDS"></iframe>`: false,
			`<div style="display:grid"><p style="grid-area:1/1">WORDS</p><b style="grid-area:1/1;background:#ddd;scale:1">Loading, loading</b>`: false,

			`<p class="s thin">WORDS`:                                                              true,
			`<p class="s stripes behind">WORDS`:                                                    true,
			`<p class=s>WORDS<p style="margin-top:2000px">WORDS`:                                   true,
			`<p>Paid <i>in</i><p style="margin-top:2000px">fu<b>ll`:                                true,
			`<p style="filter:blur(1px) invert(1);color:#fff!important;text-shadow:0 0 9px">WORDS`: true,
			`<p style="text-transform:uppercase">WORDS`:                                            true,
			`<p id=p>WORDS</p><script>getSelection().selectAllChildren(p)</script>`:                true,
			`<input type=button value="WORDS">`:                                                    true,
			`<select><option>WORDS</select>`:                                                       true,
			`<select size=2><option>WORDS</select>`:                                                true,
			`<p>WORDS</p><p class=s style="position:fixed;inset:0 0 auto;height:200px;margin:0"></p><p style="height:2000px">`: false,
			`<p style="margin:400px 0 2000px">WORDS</p><p class=s style="position:fixed;inset:200px 0 0;margin:0">`:            true,
			`<div><template shadowrootmode=closed><p>WORDS</template></div>`:                                                   true,
			`<iframe style="margin-top:2000px" srcdoc="<p style=margin-top:900px>WORDS"></iframe>`:                             true,
		} {
			v.show(skeletons + strings.ReplaceAll(page, "WORDS", "Paid in full"))
			if v.holds(paid, v.peek()) != want {
				wrong = append(wrong, fmt.Sprintf("%s: want %t", page, want))
			}
		}
		Expect(strings.Join(wrong, "\n")).To(BeEmpty())
	})

	It("on a phone, for every kind of criterion and wait", func() {
		v := openPage(skeletons+`<h1 class=s>Paid in full</h1><p>Mug<p class=s>Mug<p style="margin:2000px 0 0 900px">Mug`, onAPhone)
		o := v.peek()
		for _, c := range []labs.Condition{paid, labs.TextMatches(`Paid \w+`), labs.Visible(labs.Text("Paid")), labs.Visible(labs.Role("heading", "Paid in full"))} {
			Expect(v.holds(c, o)).To(BeFalse(), "%s", c)
			Expect(v.holds(labs.Not(c), o)).To(BeTrue(), "not %s", c)
		}
		Expect(v.holds(labs.HasCount(labs.Text("Mug"), 2), o)).To(BeTrue())
		Expect(v.refusal(labs.WaitFor(labs.Text("Paid")))).To(ContainSubstring("does not show: something covers it"))
	})

	It("and the page learns nothing of the check", func() {
		v := openPage(`<p style="margin:3000px 0">Paid in full</p><script>scrollTo(0, 70); requestAnimationFrame(() => requestAnimationFrame(() => {
			onscroll = onresize = () => document.title += '!'; document.title = 'ready';
			new MutationObserver(onscroll).observe(document.body, {subtree: true, childList: true, attributes: true}) }))</script>`, withFrames)
		Eventually(func() string { return v.peek().Title }).Should(Equal("ready"))
		before := v.observe()
		Expect(v.holds(paid, before)).To(BeTrue())
		Expect(v.observe()).To(Equal(before))
	})

	It("unless they have gone since they were read, and were not found hidden before", func() {
		v := openPage(skeletons + `<p id=toast>Saved<p id=hid class=s>Paid in full`)
		o := v.peek()
		Expect(v.holds(paid, o)).To(BeFalse())
		v.evaluate("toast.remove(), hid.remove()")
		Expect(v.holds(labs.TextIncludes("Saved"), o)).To(BeTrue())
		Expect(v.holds(paid, o)).To(BeFalse())
	})
})
