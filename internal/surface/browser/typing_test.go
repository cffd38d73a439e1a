package browser_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

var _ = inShell("Typing", func() {
	It("waits for a page that passes the focus on, or that loses quick keys", func() {
		v := openPage(`<form oninput="const box = event.target; box.value.length == 2 && setTimeout(() => box.nextElementSibling.focus(), 120)">
			<input aria-label=Sort maxlength=2><input maxlength=2><input maxlength=2><button type=button
			onclick="say([...form.querySelectorAll('input')].map(box => box.value))">Check</button></form>
			<input aria-label=Slow onkeydown="if (busy && !event.ctrlKey) return false" onchange="say(value)"
			oninput="if (!once) { busy = once = true; addEventListener('keydown', e => busy &&= !e.ctrlKey) }"><script>let busy, once</script>`)
		v.do(labs.Fill(labs.Field("Sort"), "204517"), click("Check"), labs.Fill(labs.Field("Slow"), "word"), labs.Press("Tab"))
		v.sees("20,45,17\nword")
		v.do(labs.Press("F5"), labs.Fill(labs.Field("Sort"), "20"), labs.Press("4"), labs.Type("5"), labs.Type("1"), labs.Type("7"), click("Check"))
		v.sees("20,45,17")
	})

	It("sends each key once to a page that keeps up", func() {
		v := openPage(`<input aria-label=Card oninput="keys++; value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')"
			onblur="say(value, 'in', keys)"><script>let keys = 0</script>`)
		v.do(labs.Fill(labs.Field("Card"), "12345678"), labs.Press("Tab"))
		v.sees("1234 5678 in 8")
	})

	It("pastes the middle of a line for an explorer, unless the field changes what it is given", func() {
		v := openPage(`<body oninput="keys++" onchange="say(event.target.value, 'in', keys); keys = 0"><script>let keys = 0</script>
			<input aria-label=Street value=Old><input aria-label=Code oninput="value = value.toUpperCase()">`, func(o *browser.Options) { o.Pastes = true })
		v.do(labs.Fill(labs.Field("Street"), "1 Example Road"), labs.Fill(labs.Field("Code"), "abcde"), labs.Press("Tab"))
		v.sees("1 Example Road in 3\nABCDE in 5")
	})

	It("fills several lines without sending or indenting them", func() {
		v := openPage(`<textarea aria-label=Message onkeydown="if (event.key == 'Enter') { say('SENT'); return false }"
			onblur="say(JSON.stringify(value))">draft</textarea><input aria-label=Subject>`)
		v.do(labs.Fill(labs.Field("Message"), "if x:\n\ty\nz"), labs.Click(labs.Field("Subject")))
		Expect(v.text()).To(Equal(`"if x:\n\ty\nz"`))
		Expect(v.blame(labs.Fill(labs.Field("Subject"), "a\nb"))).To(Equal(`harness: field "Subject" holds one line, and the text has several`))
	})

	It("fills an editor that takes its keys in a hidden text area, by any name for it", func() {
		v := openPage(`<label for=sql>Query</label><textarea id=sql hidden></textarea><div id=box style="height:300px" onclick=keys.focus()>
			<div style="height:0;overflow:hidden;position:relative"><textarea id=keys style="position:absolute" oninput="copy.append(value, ')'); value = ''"
			onpaste="copy.textContent = event.clipboardData.getData('text/plain'); return false"></textarea></div>
			<pre id=copy style="cursor:text">old</pre></div><div id=rich><div contenteditable>Draft</div></div>`)
		for i, t := range []labs.Target{labs.Text("old"), labs.Field("Query"), labs.CSS("#box"), labs.CSS("#keys")} {
			text := "count(" + strings.Repeat("x", i+1)
			v.do(labs.Fill(t, text))
			Expect(v.holds(labs.HasValue(labs.Field("Query"), text), v.peek())).To(BeTrue(), "%s", t)
			Expect(v.text()).NotTo(ContainSubstring("count"), "it was only typed")
		}
		v.do(labs.Fill(labs.CSS("#rich"), "Done"))
		Expect(v.holds(labs.HasValue(labs.CSS("[contenteditable]"), "Done"), v.peek())).To(BeTrue())
	})

	It("sets a range field under the track that is drawn for it, and not under a dialog", func() {
		const slider = `<input type=range style="position:absolute;opacity:0;pointer-events:none" oninput="say(ariaLabel, value)" aria-label=`
		v := openPage(`<div style="position:relative;width:200px">` + slider + `From>` + slider + `To><div style="height:20px;background:gray"></div></div>
			<button onclick="veil.hidden = false">Wait</button><div id=veil hidden style="position:fixed;inset:0"></div>`)
		v.do(labs.Fill(labs.Field("From"), "20"), labs.Fill(labs.Field("To"), "70"), click("Wait"))
		v.sees("From 20\nTo 70")
		Expect(v.refusal(labs.Fill(labs.Field("To"), "80"))).To(ContainSubstring("is covered"))
	})

	It("offers first what stands beside the label, though it is no field", func() {
		v := openPage(`<div><label>Title <input></label></div><div><label>Stage</label><div><div role=button tabindex=0>Choose</div></div></div>`)
		Expect(v.refusal(labs.Select(labs.Field("Stage"), "Won"))).To(ContainSubstring(`the nearest are: button "Choose"`))
	})

	It("gives a picked field the focus, and takes it away with the next action", func() {
		v := openPage(`<input type=time aria-label=Start onfocus="say('in')" onblur="say('out', value)"><button onclick="say('saved')">Save</button>`)
		v.do(labs.Fill(labs.Field("Start"), "09:30"), click("Save"))
		v.sees("in\nout 09:30\nsaved")
	})

	DescribeTable("fills a date that is made of segments", func(how ...option) {
		v := openPage(`<div role=group aria-label=Born id=born style="border:1px solid" onkeydown="
			if (!/^\d$/.test(event.key)) return;
			const part = event.target;
			part.textContent = (part.textContent + event.key).slice(-part.textContent.length)">
			<span role=spinbutton tabindex=0 aria-label=Day aria-valuemax=31>dd</span>.<span role=spinbutton tabindex=0 aria-label=Month
			aria-valuemax=12>mm</span>.<span role=spinbutton tabindex=0 aria-label=Year aria-valuemax=9999>yyyy</span></div>`, how...)
		born := labs.Role("group", "Born")
		v.do(labs.Fill(born, "1990-07-24"))
		Expect(v.text()).To(Equal("24.07.1990"))
		v.do(labs.Fill(born, "01.02.2003"), labs.Fill(labs.Field("Month"), "11"))
		Expect(v.text()).To(Equal("01.11.2003"))
		Expect(v.blame(labs.Fill(born, "July"))).To(HavePrefix(`harness: group "Born" does not take that value; it wants 3 parts`))
	}, Entry("by pointer"), Entry("by keyboard", option(keyboardOnly)))
})

var _ = inBoth("The clipboard", func() {
	It("is each participant's own, for keys and for scripts", func() {
		const page = `<input aria-label=From value=typed><input aria-label=To oninput="say('pasted', value); value = ''">
			<button onclick="navigator.clipboard.writeText(location.port).then(() => say('copied'))">Copy</button>
			<button onclick="navigator.clipboard.readText().then(text => say('read [' + text + ']'))">Read</button>`
		paste := []labs.Action{labs.Click(labs.Field("To")), labs.Press("Control", "v"), click("Read")}
		one, other := openPage(page), openPage(page)
		one.do(labs.Click(labs.Field("From")), labs.Press("Control", "a"), labs.Press("Control", "c"))
		other.do(paste...)
		Eventually(other.text).Should(HaveSuffix("Read\nread []"))

		other.do(click("Copy"), labs.Press("F5"))
		one.do(paste...)
		one.sees("pasted typed\nread [typed]")
		other.do(paste...)
		Eventually(other.text).Should(MatchRegexp(`pasted \d+\nread \[\d+\]$`))
	})
})
