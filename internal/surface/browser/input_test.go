package browser_test

import (
	"fmt"
	"image"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

var _ = inBoth("The keyboard", func() {
	It("submits any Unicode byte for byte", func() {
		submitted := make(chan string, 1)
		v := openSite(site{
			"/": `<form method=post action=/save><label>Note <textarea name=note>old</textarea></label><button>Save</button></form>`,
			"/save": func(w http.ResponseWriter, r *http.Request) {
				submitted <- r.FormValue("note")
				fmt.Fprint(w, "saved")
			},
		})
		text := "ąč\u3000漢字 👩\u200d👩\u200d👧 e\u0301 <b>&\"'\\ ~!Az" + fmt.Sprintf("%0300d", 7)
		v.do(labs.Fill(labs.Field("Note"), text), labs.Type("\nend"), click("Save"))
		Expect(submitted).To(Receive(Equal(text + "\r\nend")))
		Expect(v.text()).To(Equal("saved"))
	})

	It("presses chords together, and knows keys by all their names", func() {
		v := openPage(`<input aria-label=Word value=prefilled oninput="say('value', this.value + '.')">
			<input aria-label=Log onkeydown="log.textContent = [event.key, event.code, event.keyCode, event.ctrlKey || event.metaKey, event.shiftKey]"><p id=log>`)
		v.do(labs.Click(labs.Field("Word")), labs.Press("CTRL", "A"), labs.Type("x"))
		Expect(v.text()).To(Equal("value x."))
		v.do(labs.Press("cmd+a"), labs.Type("y"), labs.Fill(labs.Field("Word"), ""))
		Expect(v.text()).To(Equal("value x.\nvalue y.\nvalue ."))

		v.do(labs.Click(labs.Field("Log")))
		for _, c := range [][2]string{
			{"Return", "Enter,Enter,13,false,false"}, {"BackSpace", "Backspace,Backspace,8,false,false"},
			{"ENTER", "Enter,Enter,13,false,false"}, {"ControlOrMeta+k", "k,KeyK,75,true,false"},
			{"shift+1", "!,Digit1,49,false,true"}, {"Page_Down", "PageDown,PageDown,34,false,false"},
			{"ESC", "Escape,Escape,27,false,false"}, {"Control++", "+,Equal,187,true,true"},
		} {
			v.do(labs.Press(c[0]))
			Expect(v.text()).To(HavePrefix(c[1]), c[0])
		}
		Expect(v.refusal(labs.Press("Control", "Flurb"))).To(HavePrefix(`there is no key called "Flurb"`))
	})

	It("writes in a rich-text editor and in date fields", func() {
		v := openPage(`<div contenteditable aria-label=Body oninput="html.textContent = this.innerHTML"><p>old</p></div><p id=html></p>
			<label>Day <input type=date onchange="say('day', this.value)"></label>
			<label>Code <input readonly value=A></label>`, withFrames, func(o *browser.Options) { o.Settings.Locale = "en-US" })
		v.do(labs.Fill(labs.Field("Body"), "one\ntwo "), labs.Press("Control", "b"), labs.Type("bold"))
		Expect(v.text()).To(MatchRegexp(`<p>one</p><p>two.*<b>bold</b></p>`))

		v.do(labs.Press("Tab"), labs.Type("02022027"))
		v.sees("day 2027-02-02")
		Expect(v.notices()).To(ContainSubstring("type the digits"))
		v.do(labs.Fill(labs.Field("Day"), "2026-03-31"))
		v.sees("day 2026-03-31")
		Expect(v.events()).To(ContainElement(`harness: field "Day" was set as its date picker would set it`))
		Expect(v.refusal(labs.Fill(labs.Field("Day"), "31/3"))).To(ContainSubstring("a date such as 2026-03-31"))
		Expect(v.refusal(labs.Fill(labs.Field("Code"), "B"))).To(Equal(`field "Code" is read-only`))
	})
})

var _ = inBoth("The pointer", func() {
	const corners = `<style>i{position:fixed;width:12px;height:12px;background:#f00} body{height:3000px;margin:0} html{scrollbar-width:none}</style>
		<i style="left:0;top:0"></i><i style="right:0;top:0"></i><i style="left:0;bottom:0"></i><i style="right:0;bottom:0"></i>
		<script>document.querySelectorAll('i').forEach((i, n) => i.onclick = () => say('corner', n)); scrollTo(0, 500)</script>`

	DescribeTable("lands where the screenshot shows", func(screen labs.Viewport, zoom float64) {
		v := openPage(corners, withFrames, func(o *browser.Options) { o.Viewport, o.Limits.Zoom = screen, zoom })
		picture := v.picture()
		Expect(picture.Bounds()).To(Equal(image.Rect(0, 0, screen.Width, screen.Height)))
		for n, p := range []labs.Point{{X: 6, Y: 6}, {X: screen.Width - 6, Y: 6}, {X: 6, Y: screen.Height - 6}, {X: screen.Width - 6, Y: screen.Height - 6}} {
			Expect(rgb(picture, p.X, p.Y)).To(Equal("#ff0000"))
			v.do(clickAt(p.X, p.Y))
			v.sees(fmt.Sprint("corner ", n))
			landed, _ := v.LastPoint()
			Expect(landed).To(Equal(p))
		}
		g := v.Geometry()
		Expect([]float64{float64(g.Width), g.Scale, g.FrameScale}).To(Equal([]float64{float64(screen.Width) / zoom, screen.Scale * zoom, zoom}))
		Expect(v.refusal(clickAt(screen.Width, 1))).To(ContainSubstring("outside the screen"))
	},
		Entry("at 1920x1080", labs.Viewport{Width: 1920, Height: 1080, Scale: 1}, 1.0),
		Entry("at ratio 2", labs.Viewport{Width: 800, Height: 600, Scale: 2}, 1.0),
		Entry("on a phone at ratio 3", labs.Participant{Device: labs.Mobile}.Screen(), 1.0),
		Entry("at 200% zoom", labs.Viewport{Width: 800, Height: 600, Scale: 1}, 2.0),
	)

	It("lands on a page that a phone shrinks to fit", func() {
		v := openSite(site{"/": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><button onclick="this.textContent = 'Hit ' + ++n" style="position:absolute;left:900px;top:1000px;width:60px;height:60px;background:#f00;border:0;padding:0 0 44px">Far</button><script>n = 0</script>`)
		}}, withFrames, onAPhone)
		Expect(v.Geometry().Width).To(Equal(980))
		Expect(v.Geometry().FrameScale).To(BeNumerically("~", 414.0/980, 0.001))
		v.do(click("Far"))
		v.sees("Hit 1")
		p, _ := v.LastPoint()
		picture := v.picture()
		Expect(picture.Bounds()).To(Equal(image.Rect(0, 0, 414, 896)))
		Expect(rgb(picture, p.X, p.Y)).To(Equal("#ff0000"))
		v.do(clickAt(p.X, p.Y))
		v.sees("Hit 2")
	})

	It("clicks only what a person could", func() {
		v := openPage(`<body onclick="say('clicked', event.target.textContent, event.isTrusted)">
			<button disabled>Off</button> <button aria-disabled=true>Greyed</button> <button style="opacity:0">Ghost</button>
			<button style="position:absolute;left:-500px">Away</button> <button hidden>Hidden</button>
			<div style="height:30px;overflow:hidden"><div style="height:100px"></div><button>Clipped</button></div>
			<div style="position:relative"><button>Under</button>
				<div role=dialog aria-label=Cookies style="position:absolute;inset:0;background:#eee">We use cookies</div></div>
			<header style="position:sticky;top:0;height:400px;background:#eee"></header>
			<div style="height:2000px"></div><button>Below</button><div style="height:2000px"></div>`)
		for name, why := range map[string]string{
			"Off": "is disabled", "Greyed": "is disabled", "Ghost": "is transparent", "Away": "is off the screen",
			"Clipped": "is off the screen", "Under": `is covered by dialog "Cookies"`, "Hidden": "is not on the page, or is hidden",
		} {
			Expect(v.refusal(click(name))).To(HavePrefix(`button %q %s`, name, why))
		}
		Expect(v.text()).NotTo(ContainSubstring("clicked"))
		v.do(click("Below"))
		v.sees("clicked Below true")
	})

	It("opens hover menus, and clicks twice or with another button", func() {
		v := openPage(`<style>nav a {display:none} nav:hover a {display:block} li button {opacity:0} li:hover button {opacity:1}
			@media (hover: none) { nav {display:none} }</style>
			<nav><span>Account</span><a href="#out" onclick="say('out')">Sign out</a></nav>
			<ul><li>Milk <button onclick="say('deleted')">Delete</button></ul>
			<p ondblclick="say('twice')" oncontextmenu="say('menu'); return false">Word</p>`)
		v.do(labs.Hover(labs.Text("Account")), follow("Sign out"), click("Delete"),
			labs.Action{Kind: labs.ActionDoubleClick, Target: labs.Text("Word")},
			labs.Action{Kind: labs.ActionClick, Target: labs.Text("Word"), Button: "right"})
		v.sees("out\ndeleted\ntwice\nmenu")
	})

	It("scrolls the panel under it, which counts as progress", func() {
		v := openPage(`<body style="margin:0;height:100vh;overflow:hidden"><div style="height:300px;width:300px;overflow:auto">
			<div style="height:900px"></div><button style="height:100px;width:100%" onclick="say('reached')">Foot</button></div>`)
		before := v.observe().StateSignature
		v.do(labs.Action{Kind: labs.ActionScroll, X: 100, Y: 100, DY: 2000})
		Expect(v.observe().StateSignature).NotTo(Equal(before))
		v.do(clickAt(100, 250))
		v.sees("reached")
	})

	const board = `<style>div{width:100px;height:60px;margin:10px;background:#eee;touch-action:none}</style>
		<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
		<div ondragover="event.preventDefault()" ondrop="say('dropped', event.dataTransfer.getData('text/plain'))">Done</div>
		<div onpointerdown="held = true; this.releasePointerCapture(event.pointerId)">Knob</div><div onpointerup="held && say('slid')">End</div>`

	It("drags, with the browser's drag and drop or the page's own", func() {
		v := openPage(board)
		v.do(labs.Drag(labs.Text("Card"), labs.Text("Done")), labs.Drag(labs.Text("Knob"), labs.Text("End")))
		v.sees("dropped card\nslid")
		byPixels := labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{{X: 50, Y: 30}, {X: 50, Y: 100}}}
		named := v.identify(byPixels)
		Expect(named.String()).To(Equal(`drag text "Card" to text "Done"`))
		v.do(byPixels, named)
		v.sees("slid\ndropped card\ndropped card")
	})

	It("holds an action's keys down", func() {
		v := openPage(board + `<script>let last; for (const type of ['click', 'mousemove', 'wheel', 'drop', 'pointerup'])
			addEventListener(type, e => e.shiftKey && type != last && say('shift', last = type))</script>`)
		for event, a := range map[string]labs.Action{
			"click": labs.Click(labs.Text("Done")), "mousemove": labs.Hover(labs.Text("End")),
			"wheel": {Kind: labs.ActionScroll, Target: labs.Text("Done"), DY: 50},
			"drop":  labs.Drag(labs.Text("Card"), labs.Text("Done")), "pointerup": labs.Drag(labs.Text("Knob"), labs.Text("End")),
		} {
			a.Keys = []string{"SHIFT"}
			v.do(labs.Press("F5"), a)
			v.sees("shift " + event)
		}
	})

	It("is a finger on a touch screen", func() {
		v := openPage(board+`<button onclick="say('by', event.pointerType)">Tap</button><label>Name <input oninput="say(this.value)"></label>
			<label>Size <select onchange="say(this.value)"><option>S<option>M</select></label>`, onAPhone)
		v.do(click("Tap"), labs.Drag(labs.Text("Knob"), labs.Text("End")), labs.Fill(labs.Field("Name"), "x"), labs.Select(labs.Field("Size"), "M"))
		v.sees("by touch\nslid\nx\nM")
		Expect(v.refusal(labs.Hover(labs.Button("Tap")))).To(ContainSubstring("touch screen"))
	})

	It("stops a click at a place that its own typing has changed", func() {
		v := openPage(`<input aria-label=City oninput="hints.innerHTML = '<button style=height:60px onclick=say(1)>Paris</button>'"><div id=hints></div>
			<button onclick="say('submitted')">Submit</button>`, withFrames)
		submit := v.pixelOf(labs.Button("Submit"))
		v.do(labs.Click(labs.Field("City")), labs.Type("P"))
		Expect(v.refusal(submit)).To(ContainSubstring(`button "Submit" is no longer at`))
		v.observe()
		v.do(submit)
		v.sees("\n1")
	})
})

var _ = inBoth("Lists and checkboxes", func() {
	const sizes = `<label>Size <select style="position:absolute;left:100px;top:10px;width:120px;height:30px;appearance:none"
		onchange="say('chose', this.value, event.isTrusted)"><option>Small<option>Medium<option value=l style="background:#f00">Large<option disabled>Huge</select></label>`

	It("shows an opened select in the screenshot, and records that it restyled it", func() {
		v := openPage(sizes, withFrames)
		v.do(clickAt(150, 25))
		Expect(v.text()).To(ContainSubstring("Small\nMedium\nLarge"))
		picture, y := v.picture(), 40
		for ; y < 200 && rgb(picture, 205, y) != "#ff0000"; y++ {
		}
		Expect(y).To(BeNumerically("<", 200), "the red option is not in the screenshot")
		Expect(v.identify(clickAt(205, y+4)).String()).To(Equal(`select combobox "Size" "Large"`))
		v.do(clickAt(205, y+4))
		Expect(v.text()).To(Equal("Size\nLarge\nchose l true"))
		Expect(v.events()).To(ConsistOf(HavePrefix(`harness: combobox "Size" was restyled`)))
		Expect(v.refusal(labs.Click(labs.CSS("[data-humanish-list]")))).To(ContainSubstring("not on the page"))
	})

	It("selects and checks by name", func() {
		v := openPage(sizes + `<p style="margin-top:50px"><label>Year <select onchange="say(this.value)" id=year></select></label>
			<script>for (let y = 1900; y < 2030; y++) year.add(new Option(y))</script>
			<label>Tags <select multiple onchange="say([...this.selectedOptions].map(o => o.text))"><option>a<option>b<option>c</select></label>
			<button role=combobox aria-label=Colour aria-controls=colours onclick="colours.hidden = false">…</button>
			<ul role=listbox id=colours hidden onclick="say(event.target.textContent); this.hidden = true"><li role=option>Red<li role=option>Teal</ul>
			<label><input type=checkbox hidden onchange="say('terms', this.checked)"> Terms</label>
			<label><input type=checkbox onclick="return false"> Stuck</label>`)
		v.do(labs.Select(labs.Field("Size"), "Medium"), labs.Select(labs.Field("Year"), "2020"),
			labs.Select(labs.Field("Tags"), "a"), labs.Select(labs.Field("Tags"), "c"), labs.Select(labs.Field("Colour"), "Teal"),
			labs.Check(labs.Field("Terms")), labs.Check(labs.Field("Terms")), labs.Uncheck(labs.Field("Terms")))
		Expect(v.text()).To(HaveSuffix("chose Medium true\n2020\na\na,c\nTeal\nterms true\nterms false"))
		Expect(v.refusal(labs.Select(labs.Field("Size"), "Tiny"))).To(Equal(`field "Size" has no option "Tiny"; it offers: "Small", "Medium", "Large", "Huge"`))
		Expect(v.refusal(labs.Check(labs.Field("Stuck")))).To(Equal(`field "Stuck" did not change when it was pressed`))
		Expect(v.refusal(labs.Select(labs.Field("Size"), "Huge"))).To(Equal(`option "Huge" is disabled`))
	})
})
