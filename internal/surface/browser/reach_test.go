package browser_test

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

var _ = inShell("A slider", func() {
	heat := labs.Field("Heat")
	const built = `<div style="position:relative;margin:40px;width:300px;height:20px;background:#ccc;touch-action:none"><div id=thumb role=slider
		tabindex=0 aria-label=Heat aria-valuemin=100 aria-valuemax=250 style="position:absolute;margin-left:-10px;width:20px;height:20px;background:#333"></div></div><script>
		function set(n) { n = Math.min(250, Math.max(100, Math.round(n / 5) * 5)); thumb.ariaValueNow = n; thumb.style.left = 2 * (n - 100) + 'px'; now.textContent = n }
		thumb.onpointerdown = (e) => thumb.setPointerCapture(e.pointerId);
		thumb.onpointermove = (e) => e.buttons && set(100 + (e.clientX - 48) / 2);
		thumb.onkeydown = ({key}) => set(+thumb.ariaValueNow + 5 * ((key == 'ArrowRight') - (key == 'ArrowLeft')));
		onload = () => set(200)</script><p id=now></p>`

	DescribeTable("that the page built is moved until it has the value", func(how ...option) {
		v := openPage(built, how...)
		v.do(labs.Fill(heat, "135"))
		Expect(v.text()).To(Equal("135"))
		Expect(v.blame(labs.Fill(heat, "900"))).To(Equal(`harness: field "Heat" does not take that value; it wants a number from 100 to 250`))
		Expect(v.blame(labs.Fill(heat, "142"))).To(HavePrefix(`app: field "Heat" does not stop at 142; it stands at 14`))
	}, Entry("by pointer"), Entry("by keyboard", option(keyboardOnly)), Entry("on a phone", option(onAPhone)))

	It("is set through the thumb that hides its input", func() {
		v := openPage(`<div style="width:200px;height:8px;background:#ccc"><div style="position:relative;width:16px;height:16px;background:#333">
			<input type=range aria-label=Heat onchange="say(value)" style="position:absolute;inset:0;width:100%;margin:0;clip-path:inset(50%)"></div></div>`)
		v.do(labs.Fill(heat, "72"))
		v.sees("72")
	})

	It("is not blamed if the harness cannot read its value", func() {
		v := openPage(`<div role=slider tabindex=0 aria-label=Heat aria-valuetext=warm>warm</div>`)
		Expect(v.blame(labs.Fill(heat, "50"))).To(HavePrefix(`harness: field "Heat" does not say where it stands`))
	})
})

var _ = inShell("The pointer", func() {
	It("finds the gap between sticky rows and columns", func() {
		v := openPage(`<div style="width:500px;height:400px;overflow:auto"><div style="width:3000px;height:3000px;position:relative">
			<div style="position:sticky;top:0;height:40px;background:#ddd;z-index:1"></div>
			<div style="position:sticky;left:0;width:290px;height:2700px;background:#ddd;z-index:1"></div>
			<div style="position:sticky;left:420px;width:80px;margin-top:-2700px;height:2700px;background:#ddd;z-index:1"></div>
			<div style="position:sticky;bottom:0;height:230px;background:#ddd;z-index:1"></div>
			<button style="position:absolute;left:1500px;top:1500px" onclick="say('hit')">Cell</button></div></div>`)
		v.do(click("Cell"))
		v.sees("hit")
	})

	DescribeTable("holds a thing before it drags it", func(how ...option) {
		v := openPage(`<p style="touch-action:none;user-select:none" onpointerdown="this.releasePointerCapture(event.pointerId); timer = setTimeout(() => lifted = true, 400)">Task</p>
			<p style="margin-top:150px" onpointerup="say('lifted', lifted)">Done</p><script>let timer, lifted = false; onpointermove = () => clearTimeout(timer)</script>`, how...)
		v.do(labs.Drag(labs.Text("Task"), labs.Text("Done")))
		v.sees("lifted true")
	}, Entry("with a mouse"), Entry("with a finger", option(onAPhone)))
})

var _ = inShell("A keyboard user", func() {
	const grid = `<a href=#>Before</a><div role=grid id=grid style="display:grid;grid-template-columns:repeat(5, 40px)"></div><a href=#>After</a><script>
		for (let n = 0; n < 25; n++) grid.insertAdjacentHTML('beforeend', '<button tabindex=' + (n == 12 ? 0 : -1) + ' onclick="say(\'took\', ' + n + ')">' + n + '</button>');
		grid.onkeydown = ({key, target}) => {
			const next = grid.children[+target.textContent + moves[key]];
			if (next) { target.tabIndex = -1; next.tabIndex = 0; next.focus() }
		};
		const moves = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -5, ArrowDown: 5}</script>`

	It("crosses a grid with the arrows, and is told of one that has none", func() {
		v := openPage(grid, keyboardOnly)
		v.do(click("4"), click("20"))
		v.sees("took 4\ntook 20")
		v.show(grid + `<script>grid.onkeydown = null</script>`)
		Expect(v.blame(click("4"))).To(HavePrefix(`app: button "4" cannot be reached by keyboard`))
	})

	It("leaves an editor that keeps Tab, with its text as it was", func() {
		v := openPage(`<textarea id=code aria-label=Code onkeydown="if (event.key == 'Tab' && last != 'Escape') { document.execCommand('insertText', false, '\t'); return false } last = event.key">x</textarea>
			<button onclick="say(JSON.stringify(code.value))">Run</button><script>let last</script>`, keyboardOnly)
		v.do(click("Run"))
		v.sees(`"x"`)
	})

	It("does not blame the page for having more stops than the harness will press", func() {
		DeferCleanup(browser.LimitPresses(5))
		v := openPage(strings.Repeat(`<a href=#>Link</a> `, 10)+`<button>Last</button>`, keyboardOnly)
		Expect(v.blame(click("Last"))).To(Equal(`harness: button "Last" needs more than 5 key presses, which is the harness's limit`))
	})
})

var _ = inShell("A failed action", func() {
	It("says whether the app stood in the way", func() {
		v := openPage(`<button disabled>Pay</button><button>Add</button><button>Add</button><p>Terms</p>`)
		Expect(v.blame(click("Pay"))).To(HavePrefix("app: "))
		Expect(v.blame(click("Refund"))).To(HavePrefix("app: "))
		for _, a := range []labs.Action{click("Add"), labs.Fill(labs.Text("Terms"), "x"), labs.Check(labs.Text("Terms")), labs.Press("Flurb"), clickAt(-1, 0)} {
			Expect(v.blame(a)).To(HavePrefix("harness: "), "%s", a)
		}
	})

	It("is not the app's on a page that the harness refused to load", func() {
		other := serve(site{"/": `<button>Pay</button>`})
		v := openSite(site{"/": `<a href=/pay>Checkout</a>`, "/pay": http.RedirectHandler(other, http.StatusFound).ServeHTTP,
			"/secure": http.RedirectHandler(strings.Replace(other, "http:", "https:", 1), http.StatusFound).ServeHTTP})
		v.do(follow("Checkout"))
		Expect(v.blame(click("Pay"))).To(And(HavePrefix("harness: "), ContainSubstring(other)))
		v.do(labs.Visit("/"))
		Expect(v.blame(click("Pay"))).To(HavePrefix("app: "))
		Expect(v.blame(labs.Visit("/secure"))).To(HavePrefix("harness: "))
	})
})

var _ = inShell("A name under localhost", func() {
	It("is this machine, in a lab too", func() {
		lab := labOf(nil, labs.Script(click("Go")))
		lab.Subject = labs.URL(strings.Replace(serve(site{"/": `<button onclick="say('at', location.hostname)">Go</button>`}), "127.0.0.1", "shop.localhost", 1))
		lab.StopWhen = labs.TextIncludes("at shop.localhost")
		Expect(runLab(lab)).To(matchers.ReachGoal())
	})
})
