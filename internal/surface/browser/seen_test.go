package browser_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

func screenReader(o *browser.Options) { o.Limits.ScreenReader = true }

const forReaders = `position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden;clip:rect(0,0,0,0);white-space:nowrap`

const (
	farBelow = `<div style="margin-top:900px;position:relative">`
	lid      = `position:absolute;inset:0;background:white`
	picture  = `src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='200' height='90'>`
)

// hidings are ways to hide the text WORD, and look-alikes that leave it to be
// seen. Which are which is for the browser's pixels to say.
var hidings = []string{
	`<p>WORD`,
	`<p style="margin-top:900px">WORD`,
	`<p style="margin-left:900px">WORD`,
	`<p style="visibility:hidden">WORD`,
	`<p style="visibility:hidden"><b style="visibility:visible">WORD`,
	`<p style="content-visibility:hidden">WORD`,
	`<p style="margin-top:3000px;content-visibility:auto;contain-intrinsic-size:0 30px">WORD`,
	`<details><summary>More</summary>WORD</details>`,
	// Clipped.
	`<div style="max-height:0;overflow:hidden"><p>WORD`,
	`<div style="height:0"><p>WORD`,
	`<div style="height:0;overflow:auto"><p>WORD`,
	`<div style="height:0;overflow-x:clip"><p>WORD`,
	`<div style="height:0;contain:paint"><p>WORD`,
	`<div style="width:0;overflow:hidden">WORD`,
	`<div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden">WORD`,
	`<div style="height:0;overflow:hidden"><p style="position:absolute">WORD`,
	`<div style="height:0;overflow:hidden;position:relative"><p style="position:absolute">WORD`,
	`<div style="height:0;overflow:hidden;position:relative"><p style="position:fixed">WORD`,
	`<div style="height:0;overflow:hidden;transform:scale(1)"><p style="position:fixed">WORD`,
	`<div style="height:0;overflow:hidden;opacity:0;transform:scale(1)"><p popover id=p>WORD</p><script>p.showPopover()</script>`,
	`<span style="overflow:hidden;height:0">WORD`,
	`<div style="height:40px;overflow:auto"><p style="margin-top:200px">WORD`,
	`<div style="height:40px;overflow:hidden"><p style="margin-top:200px">WORD`,
	`<div style="height:40px;overflow:auto;display:flex;flex-direction:column-reverse"><p style="margin-bottom:200px">WORD`,
	`<div style="height:0;overflow:hidden"><div style="height:40px;overflow:auto"><p>WORD`,
	`<p style="width:60px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A long line and WORD`,
	`<p style="width:60px;display:-webkit-box;-webkit-line-clamp:2;-webkit-box-orient:vertical;overflow:hidden">Several lines, more lines and WORD`,
	`<p style="width:60px;height:40px;overflow:hidden">WORD and then several more lines`,
	`<p style="` + forReaders + `">WORD`,
	`<p style="position:absolute;clip:rect(1px,1px,1px,1px)">WORD`,
	`<p style="clip:rect(0,0,0,0)">WORD`,
	`<p style="clip-path:inset(50%)">WORD`,
	`<p style="clip-path:inset(0 calc(100% - 90px) 0 0 round 2px)">WORD`,
	`<p style="clip-path:inset(0 0 0 90px)">WORD`,
	`<p style="clip-path:circle(0 at 5px 5px)">WORD`,
	`<p style="clip-path:circle(40px at 0 0)">WORD`,
	`<div style="clip-path:polygon(0 0,100% 0,100% 0,0 0)"><p style="position:fixed">WORD`,
	`<p style="clip-path:xywh(0 0 0 0)">WORD`,
	`<p style="clip-path:rect(0 90px 30px 0)">WORD`,
	`<p style="clip-path:ellipse(0 9px)">WORD`,
	`<p style="clip-path:circle(20px at right top)">WORD`,
	`<p style="clip-path:circle(20px at right 380px top 5px)">WORD`,
	`<p style="clip-path:circle(10%)">WORD`,
	`<p style="clip-path:circle(75%)">WORD`,
	`<p style="clip-path:circle(farthest-side)">WORD`,
	`<p style="clip-path:ellipse(10% 50% at 90% 50%)">WORD`,
	`<p style="clip-path:path('M0 0')">WORD`,
	`<p style="clip-path:path('M90 0h90v30h-90z')">WORD`,
	`<p style="clip-path:path(evenodd,'M0 0h90v30H0z')">WORD`,
	`<div style="width:90px;overflow:hidden"><p style="translate:-100%">WORD`,
	`<div style="width:90px;overflow:hidden;display:flex"><p style="flex:0 0 90px">One<p style="flex:0 0 90px">WORD`,
	`<div style="width:90px;overflow:auto;display:flex"><p style="flex:0 0 90px">One<p style="flex:0 0 90px">WORD`,
	`<table><tr style="visibility:collapse"><td>WORD`,
	// Scaled.
	`<div style="transform:scaleX(0)"><p style="position:fixed">WORD`,
	`<p style="transform:scale(0)">WORD`,
	`<p style="scale:1 0">WORD`,
	`<p style="scale:.6">WORD`,
	`<p style="transform:rotateX(90deg)">WORD`,
	`<p style="font-size:0">WORD`,
	`<p style="font-size:0"><b style="font-size:9px">WORD`,
	`<p style="line-height:0">WORD`,
	`<p style="transform:rotateY(180deg);backface-visibility:hidden">WORD`,
	`<div style="transform:rotateY(180deg);transform-style:preserve-3d"><p style="transform:rotateY(180deg);backface-visibility:hidden">WORD`,
	// Transparent.
	`<div style="opacity:0"><p>WORD`,
	`<p style="opacity:.3">WORD`,
	`<p style="opacity:0;display:contents">WORD`,
	`<p style="filter:opacity(0)">WORD`,
	`<p style="mask-image:linear-gradient(transparent,transparent)">WORD`,
	`<p style="mask-image:linear-gradient(black,transparent)">WORD`,
	`<p style="color:transparent">WORD`,
	`<p style="color:oklch(.5 .1 20 / 0)">WORD`,
	`<p style="color:transparent;text-shadow:0 0 0 red">WORD`,
	`<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">WORD`,
	`<p style="color:white">WORD`,
	`<div style="background:navy"><p style="color:navy">WORD`,
	`<div style="position:absolute;inset:0;background:navy"></div><p style="position:relative;color:white">WORD`,
	`<p style="color:white;background:linear-gradient(red,blue)">WORD`,
	`<svg><text y=20>WORD</text></svg>`,
	`<svg><text y=20 fill=none>WORD</text></svg>`,
	`<svg width=90 height=30><text y=90>WORD</text></svg>`,
	// Parked.
	`<p style="position:fixed;bottom:0;margin:0;transform:translateY(200%)">WORD`,
	`<p style="position:fixed;top:100%">WORD</p><p style="height:900px">`,
	`<p style="position:absolute;top:100%">WORD`,
	`<p style="position:absolute;left:-9999px">WORD`,
	`<p style="position:absolute;top:-90px">WORD`,
	`<p style="text-indent:-999px">WORD`,
	`<body style="overflow-x:hidden"><p style="position:absolute;left:100%">WORD`,
	`<html dir=rtl><p style="position:absolute;left:-300px">WORD`,
	`<html dir=rtl><p style="position:absolute;right:-300px">WORD`,
	`<body style="overflow:hidden"><p style="margin-top:900px">WORD`,
	`<body style="overflow:hidden;height:0"><p>WORD`,
	// Covered.
	`<p>WORD</p><div style="position:fixed;inset:0;background:white"></div>`,
	`<p>WORD</p><div style="position:fixed;inset:0;background:#fff8"></div>`,
	`<p style="position:absolute;z-index:-1;top:0">WORD</p><div style="height:90px;background:white"></div>`,
	`<div style="position:absolute;inset:0;background:white"></div><p style="position:relative">WORD`,
	`<p style="margin:260px 0 900px">WORD</p><div style="position:fixed;inset:220px 0 0;background:white"></div>`,
	`<p>WORD</p><div style="position:fixed;inset:0;background:white;pointer-events:none"></div>`,
	`<p style="pointer-events:none">WORD</p><div style="position:fixed;inset:0;background:white"></div>`,
	`<p>WORD</p><div style="position:fixed;inset:0;background:linear-gradient(silver,white)"></div>`,
	`<p>WORD</p><div style="position:fixed;inset:0;background:linear-gradient(transparent,white)"></div>`,
	`<p>WORD</p><div style="position:fixed;inset:0;background:linear-gradient(silver,white) 0 0/9px 9px no-repeat"></div>`,
	`<p>WORD</p><img style="position:absolute;inset:0" ` + picture + `<rect width='100%25' height='100%25'/></svg>">`,
	`<p>WORD</p><img style="position:absolute;inset:0" ` + picture + `<rect x='50%25' width='50%25' height='100%25'/></svg>">`,
	`<p style="margin-top:900px">WORD</p><div style="position:fixed;inset:0;background:white"></div>`,
	`<p style="margin-top:900px;position:relative;z-index:1">WORD</p><div style="position:fixed;inset:0;background:white"></div>`,
	`<p>WORD</p><div><template shadowrootmode=open><div style="` + lid + `"></div></template></div>`,
	farBelow + `<p>WORD</p><div style="` + lid + `"></div>`,
	farBelow + `<div style="` + lid + `"></div><p>WORD`,
	farBelow + `<div style="` + lid + `"></div><p style="position:relative">WORD`,
	farBelow + `<div style="` + lid + `"></div><p style="opacity:.9">WORD`,
	farBelow + `<p style="position:relative">WORD</p><div style="` + lid + `"></div>`,
	farBelow + `<p>WORD</p><div style="` + lid + `;z-index:-1"></div>`,
	farBelow + `<p style="z-index:1">WORD</p><div style="` + lid + `"></div>`,
	farBelow + `<div style="position:relative"><p style="position:relative;z-index:1">WORD</div><div style="` + lid + `"></div>`,
	farBelow + `<div style="isolation:isolate"><p style="position:relative;z-index:1">WORD</div><div style="` + lid + `"></div>`,
	farBelow + `<div style="display:grid"><p style="z-index:1">WORD</div><div style="` + lid + `"></div>`,
	farBelow + `<p>WORD</p><div style="` + lid + `;rotate:20deg"></div>`,
	farBelow + `<p style="margin:0;height:300px">WORD</p><div style="` + lid + `;border-radius:50%"></div>`,
	farBelow + `<p style="margin:0;height:300px">WORD</p><div style="` + lid + `;border-radius:999px"></div>`,
	farBelow + `<p style="padding:20px">WORD</p><div style="` + lid + `;border-radius:8px"></div>`,
	farBelow + `<p>WORD</p><div style="` + lid + `;clip:rect(0 0 0 0)"></div>`,
	farBelow + `<p>WORD</p><div style="` + lid + `;padding-left:90px;background-clip:content-box"></div>`,
	farBelow + `<p>WORD</p><input type=range style="` + lid + `;margin:0;height:30px">`,
	farBelow + `WORD <span style="position:relative;background:white">and then a text that is long enough to run on into a second line of the page</span>`,
	farBelow + `WORD<div style="` + lid + `;left:90px"></div>`,
	`<div style="margin-top:3000px;content-visibility:auto;contain-intrinsic-size:0 9px"><p>WORD</div><div style="position:relative;height:90px;background:white"></div>`,
	// Elsewhere.
	`<p contenteditable>WORD`,
	`<p hidden=until-found>WORD`,
	`<p inert aria-hidden=true>WORD`,
	`<dialog>WORD`,
	`<canvas>WORD`,
	`<p style="-webkit-text-security:disc">WORD`,
	`<svg><symbol><text y=20>WORD</text></symbol></svg>`,
	`<svg><mask><text y=20>WORD</text></mask></svg>`,
	`<h2>Now <span style="font-size:0">WORD`,
	`<style>p::after{content:"WORD"}</style><p>Now:`,
	`<style>p::after{content:"WORD";opacity:0}</style><p>Now:`,
	`<div style="height:0;overflow:hidden"><iframe srcdoc="WORD"></iframe>`,
	`<div><template shadowrootmode=open><div style="height:0;overflow:hidden"><slot></slot></div></template>WORD</div>`,
}

// scrollAsAPerson brings the word as far into view as the boxes allow that a person can
// scroll. It reports whether anything moved.
const scrollAsAPerson = `(async () => {
	const at = [...document.querySelectorAll('body *:not(style)')].findLast(el => el.textContent.includes('1111')) ?? document.body;
	const locked = [...document.querySelectorAll('*')].map(el => [getComputedStyle(el), el === document.body ? document.documentElement : el]);
	const place = () => JSON.stringify(at.getBoundingClientRect()), start = place();
	at.scrollIntoView({block: 'center', inline: 'start'});
	if (place() !== start) {
		await new Promise(requestAnimationFrame);
		at.scrollIntoView({block: 'center', inline: 'start'});
	}
	for (const [style, el] of locked) {
		if (style.overflowX === 'hidden') el.scrollLeft = 0;
		if (style.overflowY === 'hidden') el.scrollTop = 0;
	}
	return place() !== start;
})()`

const swapTheWord = `{
	const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace('1111', '8888');
	frames[0]?.document.body.replaceChildren('8888');
}`

var _ = inShell("Text is seen", func() {
	It("exactly when changing it changes the pixels that can be scrolled to", func() {
		v := openPage("", withOutline, withFrames, func(o *browser.Options) { o.Viewport = labs.Viewport{Width: 400, Height: 300} })
		var wrong []string
		hidden := 0
		for _, hiding := range hidings {
			v.show(strings.Replace(hiding, "WORD", "1111", 1))
			o := v.observe()
			before, met := o.Screenshot, v.holds(labs.TextIncludes("1111"), o)
			if v.evaluate(scrollAsAPerson) == "true" {
				before = v.observe().Screenshot
			}
			v.evaluate(swapTheWord)
			drawn := !bytes.Equal(before, v.observe().Screenshot)
			if !drawn {
				hidden++
			}
			if text, outline := strings.Contains(o.Text, "1111"), strings.Contains(o.Outline, "1111"); text != drawn || outline != drawn || met != drawn {
				wrong = append(wrong, fmt.Sprintf("%s: drawn %t, in the text %t, in the outline %t, for a criterion %t", hiding, drawn, text, outline, met))
			}
		}
		Expect(strings.Join(wrong, "\n")).To(BeEmpty())
		Expect(hidden).To(BeNumerically("~", len(hidings)/2, len(hidings)/4), "the pixels must tell the two apart")
	})

	It("below the fold as it is in the window, where the browser says what lies on top", func() {
		random := rand.New(rand.NewPCG(1, 2))
		styles := []string{
			"", "", "position:relative", "position:relative;z-index:1", "position:relative;z-index:2", "position:relative;z-index:0", "z-index:3",
			"display:grid", "opacity:.9", "scale:1", "isolation:isolate", "will-change:opacity", "filter:grayscale(1)",
		}
		wrap := func(html string) string {
			for range random.IntN(4) {
				html = `<div style="` + styles[random.IntN(len(styles))] + `">` + html + `</div>`
			}
			return html
		}
		const cells = 300
		grid := `<div style="display:grid;grid-template-columns:repeat(15,60px);grid-auto-rows:24px">`
		for i := range cells {
			parts := []string{wrap(fmt.Sprintf("<div>w%d</div>", i)), wrap(`<div style="position:absolute;background:white;width:60px;height:24px;z-index:` + []string{"auto", "1", "2"}[random.IntN(3)] + `"></div>`)}
			random.Shuffle(2, func(a, b int) { parts[a], parts[b] = parts[b], parts[a] })
			grid += `<div><div style="height:0">` + parts[0] + `</div><div style="height:0">` + parts[1] + `</div></div>`
		}
		v := openPage(grid, func(o *browser.Options) { o.Viewport = labs.Viewport{Width: 1000, Height: 600} })
		inWindow := strings.Fields(v.text())
		Expect(len(inWindow)).To(BeNumerically("~", cells/2, cells/4))
		v.show(`<body style="margin-top:2000px">` + grid)
		Expect(strings.Fields(v.text())).To(Equal(inWindow))
	})

	It("where it has only been scrolled under a sticky header", func() {
		v := openPage(`<header style="position:sticky;top:0"><div style="height:90px;background:white;position:relative"></div></header><p style="height:3000px">Paid`)
		v.evaluate("scrollTo(0, 80)")
		Expect(v.text()).To(Equal("Paid"))
	})

	It("by a screen reader also where it is meant for one, and nowhere else", func() {
		const page = `<p>Cart <span style="` + forReaders + `">3 items</span><p style="position:absolute;left:-9999px">Far
			<p style="position:fixed;bottom:0;transform:translateY(300%)">Parked</p><p style="opacity:0">Faded</p>
			<div style="height:0;overflow:hidden"><span style="` + forReaders + `">Folded</span></div>`
		Expect(openPage(page).text()).To(Equal("Cart"))
		Expect(openPage(page, screenReader).text()).To(Equal("Cart\n3 items\nFar"))
	})

	It("unless it was only typed, and by waits and targets as by criteria", func() {
		v := openPage(`<div contenteditable role=textbox aria-label=Comment><p>Draft</p></div>
			<nav style="position:fixed;left:0;top:0;transform:translateX(-100%)"><a href=#>Pricing</a><a href=#>Sign out</a></nav>
			<a href=# onclick="say('priced')">Pricing</a><p style="color:#fff">Paid</p>`)
		v.do(labs.WaitFor(labs.Text("Draft")), follow("Pricing"), labs.Fill(labs.Field("Comment"), "Hello there"))
		Expect(v.text()).To(Equal("Pricing\npriced"))
		Expect(v.refusal(labs.WaitFor(labs.Text("Hello")))).To(HavePrefix(`text "Hello" was only typed into an editor`))
		Expect(v.refusal(labs.WaitFor(labs.Link("Sign out")))).To(ContainSubstring("is clipped away or lies where scrolling does not reach"))
		Expect(v.refusal(labs.WaitFor(labs.Text("Paid")))).To(ContainSubstring("nobody can see it"))

		before := v.peek().StateSignature
		v.do(labs.Type("!"))
		Expect(v.peek().StateSignature).NotTo(Equal(before), "writing is progress all the same")

		v.show(`<div onclick=keys.focus()><textarea id=keys oninput="copy.textContent = 'Draft' + value" style="position:absolute;width:1px;height:1px;padding:0"></textarea>
			<b>1</b><pre id=copy>Draft</pre></div><button onclick="say(copy.textContent)">Post</button>`)
		v.do(labs.Click(labs.Text("Draft")), labs.Type(" two"))
		Expect(v.text()).To(Equal("1\nPost"), "in an editor that draws a copy of a hidden field")
		v.do(click("Post"))
		Expect(v.text()).To(HaveSuffix("Post\nDraft two"))
	})
})

func (v *visitor) holds(c labs.Condition, o labs.Observation) bool {
	GinkgoHelper()
	m, err := c.Evaluate(probe.With(v.ctx, probe.Probe[labs.Target]{Find: v.Search, Shows: v.Shows}), nil, o)
	Expect(err).NotTo(HaveOccurred())
	return m.Holds
}

var _ = inShell("Text matches", func() {
	It("as it is written or displayed, whatever its spaces and marks", func() {
		v := openPage(`<p>Total&nbsp;: 12,50&#x202f;€<p>Hello, &#x2068;Robin&#x2069;!<p>Be&shy;stätigt
			<div style="display:flex;gap:4px"><span>Balance:</span><b>40</b></div><div style="display:flex"><span>$</span><span>19</span></div>
			<p><span style="margin-right:9px">Seats:</span><span>2</span><h2 style="text-transform:uppercase">All <i>done</i></h2>
			<button style="text-transform:uppercase" onclick="say('in')">I’m in</button><label>Owner’s&nbsp;name <input></label>`)
		o := v.peek()
		for _, text := range []string{
			"Total\u00a0: 12,50\u00a0€", "Total : 12,50 €", "Hello, Robin!", "Besta\u0308tigt", "Balance: 40", "$19", "Seats: 2", "All done", "ALL DONE", "I'm in",
		} {
			Expect(v.holds(labs.TextIncludes(text), o)).To(BeTrue(), "%q in %q", text, o.Text)
		}
		for _, text := range []string{"all done", "Balance:40", "Total: 12"} {
			Expect(v.holds(labs.TextIncludes(text), o)).To(BeFalse(), text)
		}
		v.do(click("I'm in"), click("I’M IN"), labs.Fill(labs.Field("Owner's name"), "x"),
			labs.WaitFor(labs.Text("Balance: 40")), labs.WaitFor(labs.Text("Hello, Robin")), labs.WaitFor(labs.Role("heading", "ALL DONE")))
		v.sees("in\nin")
	})
})

var _ = inShell("A message that comes and goes", func() {
	// The page's timers are chained to its frames, so that a busy machine cannot skip the message.
	const page = `<p id=live role=status></p><p id=parked role=alert style="position:fixed;top:200%"></p><script>
		const frames = async n => { while (n--) await new Promise(requestAnimationFrame) };
		async function flash(show, hide) { await frames(6); show(); await frames(20); hide(); await frames(12); document.title += '.' }
		const box = Object.assign(document.createElement('div'), {style: 'position:fixed;bottom:0', textContent: 'Copied'});</script>
		<button onclick="flash(() => live.textContent = parked.textContent = 'Saved', () => live.textContent = parked.textContent = '')">Save</button>
		<button onclick="flash(() => parked.textContent = 'Unseen', () => parked.textContent = '')">Dead</button>
		<button onclick="flash(() => document.body.append(box), () => box.remove())">Copy</button>`
	after := func(v *visitor, button string) labs.Observation {
		GinkgoHelper()
		title := v.peek().Title
		v.do(click(button))
		Eventually(func() string { return v.peek().Title }).ShouldNot(Equal(title))
		return v.observe()
	}

	It("is kept for one observation, if it could be seen", func() {
		v := openPage(page)
		v.observe()
		o := after(v, "Save")
		Expect(o.Notices).To(ConsistOf("A message was shown, and has gone: Saved"))
		Expect(v.holds(labs.TextIncludes("Saved"), o)).To(BeTrue())
		Expect(v.holds(labs.Not(labs.TextIncludes("Saved")), o)).To(BeTrue(), "a wait for it to go must end")
		Expect(after(v, "Dead").Passed).To(BeEmpty())
		Expect(after(v, "Copy").Passed).To(ConsistOf("Copied"))
	})

	It("is announced by a screen reader only if it is in a live region", func() {
		v := openPage(page, screenReader)
		v.observe()
		Expect(after(v, "Save").Notices).To(ConsistOf("The screen reader announced: Saved"))
		Expect(after(v, "Copy").Notices).To(BeEmpty())
	})
})
