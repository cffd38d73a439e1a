package browser_test

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

func feed(posts int) string {
	var page strings.Builder
	for i := range posts {
		fmt.Fprintf(&page, `<div>Post %d <button onclick="say('liked %[1]d')">Like</button></div>`, i)
	}
	return "<div>" + page.String() + "</div>"
}

func scrollBy(t labs.Target, dx, dy int) labs.Action {
	return labs.Action{Kind: labs.ActionScroll, Target: t, DX: dx, DY: dy}
}

// inWindow returns the lines that an outline marks as in the window.
func inWindow(outline string) string {
	var lines []string
	for _, found := range regexp.MustCompile(`(?s)\(in the window:\)\n(.*?)(\n\(|$)`).FindAllStringSubmatch(outline, -1) {
		lines = append(lines, found[1])
	}
	return strings.Join(lines, "\n")
}

var _ = inShell("What a model reads", func() {
	It("is what a person would", func() {
		v := openPage(`<p>Mug <del>$20</del> <ins>$12</ins>, <span style="text-decoration:line-through">two <b>left</b></span>.
			<p><span style="`+forReaders+`">Nine dollars</span><span aria-hidden=true>$9</span>
			<table><tr><th>Plan<th>Export<th>API<th>SSO<tr><td rowspan=2>Free<td><td>Yes<td><tr><td colspan=2>None<td>Yes
			<tr><td>Team<td><td><input type=checkbox><td>Soon</table>
			<input type=range aria-label=Budget max=200 step=5 value=20 style="position:absolute;clip:rect(0 0 0 0)">
			<button aria-label=Remove>Keep</button><a href=#><s>Old plan</s></a>
			<div contenteditable role=textbox aria-label=Note><span aria-hidden=true contenteditable=false>Write here</span></div>
			<div style="height:0;overflow:hidden"><button>Folded</button></div><a href=# style="position:fixed;left:-400px">In a drawer</a>
			<button style="opacity:0">Ghost</button><style>li button {opacity:0} li {&:hover button {opacity:1}}</style><ul><li><button>Edit</button></ul>`, withOutline)
		Expect(v.observe().Outline).To(Equal(`"Mug ~~$20~~ *$12*, ~~two left~~."
"$9"
table:
 row: "Plan" | "Export" | "API" | "SSO"
 row: "Free" | "" | "Yes" | ""
 row: "" | "None" | "" | "Yes"
 row:
  "Team" under "Plan"
  checkbox [e1] (unchecked) under "API"
  "Soon" under "SSO"
slider "Budget" [e2] = "20" (min 0, max 200, step 5)
button "Remove" [e3] (shows "Keep")
link "Old plan" [e4] (struck out)
textbox "Note" [e5]
list:
 button "Edit" [e6] (shows on hover)
`))
	})

	It("marks the window, and lets no long text hide the rest or cut a secret in two", func() {
		var terms strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&terms, "Clause %d: open sesame now.\n", i)
		}
		v := openPage(`<h1>Terms</h1><pre>`+terms.String()+`</pre><button>Accept</button>`, withOutline, func(o *browser.Options) {
			o.Redact = func(text string) string { return strings.ReplaceAll(text, "open sesame now", "{{PHRASE}}") }
		})
		outline := v.observe().Outline
		Expect(inWindow(outline)).To(And(ContainSubstring("Terms"), ContainSubstring("Clause 9:"), Not(ContainSubstring("Clause 200:"))))
		Expect(outline).To(And(HaveSuffix("to read them)\nbutton \"Accept\" [e1]\n"), Not(ContainSubstring("sesame"))))
		Expect(len(outline)).To(BeNumerically("<", 25_000))

		v.do(labs.Hover(labs.Target{Ref: "e1"}))
		outline = v.observe().Outline
		Expect(inWindow(outline)).To(And(ContainSubstring("Clause 2999:"), ContainSubstring("Accept"), Not(ContainSubstring("Terms"))))
		Expect(outline).To(HavePrefix("(above the window:)\nheading \"Terms\"\n"))
	})

	It("has a field's long text, and the rest of the window beside a text of any length", func() {
		v := openPage(`<textarea aria-label=Terms>`+strings.Repeat("You agree.\n", 300)+`Last word</textarea>
			<div contenteditable aria-label=Notes><div>Milk</div><div>Eggs</div></div>
			<pre style="overflow:auto">`+strings.Repeat("data ", 20_000)+`</pre><p>The end`, withOutline)
		outline := v.observe().Outline
		Expect(outline).To(And(ContainSubstring("(further down in its panel:)"), ContainSubstring("Last word"), ContainSubstring(`= "Milk\nEggs"`)))
		Expect(inWindow(outline)).To(And(ContainSubstring("You agree."), Not(ContainSubstring("Last word")), ContainSubstring("The end")))
	})

	It("goes on, for a screen reader, where PageDown leads", func() {
		v := openPage(strings.Repeat("<p>"+strings.Repeat("Words of the terms. ", 20), 70)+"<p>The end", screenReader)
		Expect(v.observe().Outline).To(And(HaveSuffix("lines below; press PageDown to read them)\n"), Not(ContainSubstring("window"))))
		Eventually(func() string {
			v.do(labs.Press("PageDown"))
			return v.observe().Outline
		}).Should(HaveSuffix("\"The end\"\n"))
	})

	It("is never newer than the picture", func() {
		v := openPage(`<body style="background:#00f"><p id=p>Blue</p><script>
			// The harness reads an element's own properties just before the page's text.
			Object.defineProperty(p, 'trap', {enumerable: true, get() { if (window.armed) { p.textContent = 'Red'; document.body.style.background = '#f00' } }})</script>`, withOutline, withFrames)
		v.observe()
		v.evaluate("armed = true")
		o := v.observe()
		picture, err := png.Decode(bytes.NewReader(o.Screenshot))
		Expect(err).NotTo(HaveOccurred())
		Expect(o.Text + rgb(picture, 400, 300)).To(Equal("Red#ff0000"))
	})

	It("has the result that a timer brings", func() {
		v := openSite(site{"/poll": func(http.ResponseWriter, *http.Request) {}, "/": `<script>(function poll() { fetch('/poll'); setTimeout(poll, 200) })()</script>
			<button onclick="setTimeout(() => say('Found it'), 300)">Search</button>
			<button onclick="setTimeout(() => say('Never'), 60000)">Later</button>`}, func(o *browser.Options) { o.Patient = true })
		v.observe()
		v.do(click("Search"))
		Expect(v.observe().Text).To(HaveSuffix("Found it"))
		v.do(click("Later"))
		Expect(v.observe().Text).To(HaveSuffix("Found it"))
	})

	DescribeTable("has a popup that opens in stages, some frames apart", func(option func(*browser.Options)) {
		v := openPage(`<script>const frame = () => new Promise(requestAnimationFrame)</script>
			<button onclick="(async () => { for (const stage of 'abcde') { await frame(); await frame(); className = stage } say('Open') })()">Choose</button>`, option)
		v.do(click("Choose"))
		Expect(v.observe().Text).To(HaveSuffix("Open"))
	},
		Entry("for a model", func(o *browser.Options) { o.Patient = true }),
		Entry("where signals are measured", func(o *browser.Options) { o.Follower = judging{rules.New(rules.Options{})} }),
	)
})

var _ = inShell("What a model can address", func() {
	It("is whatever answers a pointer", func() {
		v := openPage(`<style>.h:hover {cursor:pointer} .m ul {display:none} .m:hover ul {display:block} i {display:inline-block;width:9px;height:9px}</style>
			<div id=a>Listener</div><div id=b>Delegated</div><div class=h>Hand on hover</div><div>Plain</div><div class=m>Menu<ul><li>Item</ul></div>
			<div style="cursor:pointer" onclick="say('opened')">From Ann <span title=Star onclick="say('starred'); event.stopPropagation()">★</span><i class="icon trash" id=c></i></div>
			<div draggable=true>Card</div><div style="cursor:grab">Grip</div><section aria-label=Done ondrop="" id=d>Drop here</section>
			<div role=grid><div role=row><div role=gridcell tabindex=-1>Cell</div></div></div>
			<div style="height:40px;overflow:auto" onscroll="this.said ||= !say('scrolled')"><p>One<p>Two<p>Three</div><canvas width=80 height=30 style="position:fixed;left:700px;top:0"></canvas>
			<script>a.addEventListener('mousedown', () => say('pressed')); b.__reactProps$x = {onDoubleClick() {}}; c.addEventListener('click', () => {});
			d.addEventListener('dragover', () => {}); document.body.addEventListener('click', () => {})</script>`, withOutline)
		Expect(v.observe().Outline).To(Equal(`(in the window:)
clickable "Listener" [e1]
clickable "Delegated" [e2]
clickable "Hand on hover" [e3]
"Plain"
hoverable "Menu" [e4]
clickable "From Ann" [e5]:
 clickable "Star" [e6]
 clickable [e7] (icon: trash)
clickable "Card" [e8] (draggable)
draggable "Grip" [e9]
region "Done" [e10] (takes drops):
 "Drop here"
grid:
 row:
  gridcell "Cell" [e11]
panel [e12] (40 px high, scrolls down):
 "One"
(further down in its panel:)
 "Two"
 "Three"
(in the window:)
canvas [e13] (80x30 at 700,0)
`))
		for _, a := range []labs.Action{labs.Click(labs.Target{Ref: "e1"}), labs.Click(labs.Target{Ref: "e6"}), scrollBy(labs.Target{Ref: "e12"}, 0, 50)} {
			v.do(v.identify(a))
		}
		v.sees("pressed\nstarred\nscrolled")
	})

	It("is each item of a list that listens for them, and no wrapper of what has a reference", func() {
		v := openPage(`<ul id=a><li>Oak<li>Elm</ul><table id=b><tr><td>Ada<td>30</table><div id=c><button>One</button><a href=#>Two</a></div>
			<table><tr><td onmouseenter="">Bo<td onmouseenter="">31</table><b class=more>More</b>
			<svg style="position:fixed;top:0;left:700px"><circle cx=9 cy=9 r=9 fill=red onclick="say('red')" /></svg>
			<script>for (const el of [a, b, c]) el.addEventListener('click', e => say(e.target.textContent));
			document.jQuery371 = {events: {click: [{type: 'click', selector: 'b:odd'}, {type: 'click', selector: '.more'}]}}</script>`, withOutline)
		Expect(v.observe().Outline).To(Equal(`list:
 listitem "Oak" [e1]
 listitem "Elm" [e2]
table:
 row "Ada | 30" [e3]
button "One" [e4]
link "Two" [e5]
table:
 row: "Bo" | "31"
clickable "More" [e6]
clickable [e7] (#ff0000 circle 18x18 at 700,0)
`))
		v.do(labs.Click(labs.Target{Ref: "e2"}), labs.Click(labs.Target{Ref: "e7"}))
		v.sees("Elm\nred")
	})

	It("has, if it is a row or a card, all of its words before its reference", func() {
		v := openPage(`<table><tr><th><th>Title<th>State<tr style="cursor:pointer"><td><input type=checkbox><td>Beta<td>Open</table>
			<div style="cursor:pointer"><small>New</small><h3>Blue mug</h3><button>Add</button><p>$12</div>`, withOutline)
		Expect(v.observe().Outline).To(And(
			MatchRegexp(`clickable " \| Beta \| Open" \[e\d\]:\n +checkbox`), MatchRegexp(`clickable "New Blue mug \$12" \[e\d\]:\n button "Add"`)))
	})

	It("keeps its reference when it is rebuilt unchanged, and never hands it to another row", func() {
		for name, l := range layouts {
			v := openPage(`<input aria-label=Tag oninput="mugs.innerHTML = window.next ?? mugs.innerHTML"><div id=mugs>`+l.page("Red mug", "Blue mug", "Green mug")+`</div>`, withOutline)
			tag, blue := v.ref(`textbox "Tag"`, 0), v.ref(`button "Add"`, 1)
			v.do(labs.Fill(tag, "a"), labs.Click(blue))
			Expect(v.text()).To(HaveSuffix("took Blue mug."), name)
			Expect(v.ref(`button "Add"`, 1)).To(Equal(blue), name)

			v.evaluate(fmt.Sprintf("window.next = %q", l.page("Red mug", "Green mug", "Tall mug")))
			v.do(labs.Fill(tag, "b"))
			Expect(v.refusal(labs.Click(blue))).To(ContainSubstring("is no longer on the page"), name)
			Expect(v.observe().Outline).NotTo(ContainSubstring("["+blue.Ref+"]"), name)
		}
	})

	It("is, with a screen reader, nothing that has neither name nor role", func() {
		v := openPage(`<div id=x tabindex=0 style="width:30px;height:30px;background:red" onkeydown="say('deleted')"></div>`, screenReader)
		Expect(v.observe().Outline).To(BeEmpty())
		Expect(v.refusal(labs.Click(labs.CSS("#x")))).To(ContainSubstring("has no name and no role, so a screen reader says nothing of it"))
	})
})
