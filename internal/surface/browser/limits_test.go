package browser_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

var _ = inBoth("Emulation", func() {
	It("gives the page, and its frames, a device, a place and cookies", func() {
		const facts = `<script>say(devicePixelRatio, navigator.maxTouchPoints > 0, /Android.*Mobile/.test(navigator.userAgent),
			navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches)</script>`
		other := elsewhere(serve(site{"/": facts}))
		first := make(chan http.Header, 1)
		v := openSite(site{"/": func(w http.ResponseWriter, r *http.Request) {
			first <- r.Header
			site{"/": facts + `<script>say(innerWidth, matchMedia('(pointer: coarse)').matches, 'cookie:' + document.cookie)</script><iframe src=` + other + `></iframe>`}.ServeHTTP(w, r)
		}}, onAPhone, func(o *browser.Options) {
			o.Settings = labs.Browser{
				Origins: []string{other}, Locale: "de-DE", TimeZone: "Asia/Tokyo", ColorScheme: "dark",
				Cookies: []*http.Cookie{{Name: "session", Value: "s1", HttpOnly: true}, {Name: "theme", Value: "t1", MaxAge: 600, Domain: "127.0.0.1"}},
			}
		})
		const want = "3 true true de-DE 1.234,5 9 true"
		Eventually(v.text).Should(Equal(want + "\n414 true cookie:theme=t1\n" + want))
		header := <-first
		Expect(header.Get("Cookie")).To(ContainSubstring("session=s1"))
		Expect(header.Get("Accept-Language")).To(HavePrefix("de-DE"))
		Expect(v.Geometry()).To(And(HaveField("Width", 414), HaveField("Height", 896), HaveField("Touch", true), HaveField("UserAgent", header.Get("User-Agent"))))
	})

	It("has a desktop keep its mouse while a phone is open, and afterwards", func() {
		const facts = `<script>say(matchMedia('(hover: hover) and (pointer: fine)').matches, /Headless/.test(navigator.userAgent))</script>`
		desktop, phone := openPage(facts), openPage(facts, onAPhone)
		Expect([]string{desktop.text(), phone.text()}).To(Equal([]string{"true false", "false false"}))
	})

	It("refuses a time zone that does not exist", func() {
		_, err := tryOpen(serve(site{"/": ""}), func(o *browser.Options) { o.Settings.TimeZone = "Mars/Olympus" })
		Expect(err).To(MatchError(ContainSubstring("Invalid timezone")))
	})

	const camera = `<video id=video autoplay muted style="position:fixed;left:0;top:100px;width:200px"></video>
		<button onclick="navigator.mediaDevices.getUserMedia({video: true}).then(s => { video.srcObject = s; say('on') }, e => say('off', e.name))">Start</button>`

	It("has no camera unless one is declared", func() {
		v := openPage(camera)
		v.do(click("Start"))
		v.sees("off")
	})

	It("asks before a page gets the synthetic camera", func() {
		v := openPage(camera, func(o *browser.Options) { o.Settings.Camera = "synthetic" })
		v.do(click("Start"))
		Expect(v.notices()).To(ContainSubstring("wants to use your camera"))
		v.do(labs.DismissDialog())
		v.sees("off NotAllowedError")
		v.do(labs.Press("F5"), click("Start"), labs.AcceptDialog(""))
		v.sees("on")
	})

	It("plays a file as the camera", func() {
		const side = 32
		red := bytes.Join([][]byte{
			[]byte("YUV4MPEG2 W32 H32 F10:1 Ip A1:1 C420jpeg\nFRAME\n"),
			bytes.Repeat([]byte{81}, side*side), bytes.Repeat([]byte{90}, side*side/4), bytes.Repeat([]byte{240}, side*side/4),
		}, nil)
		file := filepath.Join(GinkgoT().TempDir(), "red.y4m")
		Expect(os.WriteFile(file, red, 0o600)).To(Succeed())
		v := openPage(camera, withFrames, func(o *browser.Options) { o.Settings.Camera, o.Settings.GrantMedia = file, true })
		v.do(click("Start"))
		Eventually(func() string { return rgb(v.picture(), 100, 150) }).Should(MatchRegexp(`^#f.[01].0.$`))
	})
})

var _ = inBoth("Limits", func() {
	It("work a page by keyboard alone, and find what only a mouse can work", func() {
		other := elsewhere(serve(site{"/": `<button onclick="say('framed')">Framed</button>`}))
		v := openPage(`<body onpointerdown="say('POINTER')"><label>Name <input onchange="say(this.value)"></label>
			<label><input type=checkbox onchange="say('agreed')"> Agree</label><input type=date aria-label=Day>
			<label><input type=radio name=r checked> Post</label><label><input type=radio name=r onchange="say('courier')"> Courier</label>
			<label>Size <select onchange="say(this.value)"><option>S<option>M<option>L</select></label>
			<iframe src=`+other+`></iframe>
			<div role=button tabindex=0 onkeydown="event.key == ' ' && say('custom')">Custom</div>
			<div role=button tabindex=0 onclick="say('DEAF')">Deaf</div><div role=button onclick="say('MOUSE')">Mouse only</div>
			<button onclick="say('bought')">Buy</button>`, keyboardOnly, allowing(other))
		v.do(click("Buy"), labs.Fill(labs.Field("Name"), "buyer"), labs.Check(labs.Field("Agree")), labs.Check(labs.Field("Courier")),
			labs.Select(labs.Field("Size"), "L"), click("Framed"), click("Custom"))
		Expect(v.refusal(click("Mouse only"))).To(HavePrefix(`button "Mouse only" cannot be reached by keyboard`))
		Expect(v.refusal(click("Deaf"))).To(Equal(`button "Deaf" takes the focus, but neither Enter nor Space operates it`))
		for _, a := range []labs.Action{
			clickAt(20, 20), labs.Hover(labs.Button("Buy")), labs.Drag(labs.Button("Buy"), labs.Button("Deaf")),
			{Kind: labs.ActionScroll, DY: 10}, {Kind: labs.ActionDoubleClick, Target: labs.Button("Buy")},
		} {
			Expect(v.refusal(a)).To(ContainSubstring("has only a keyboard"))
		}
		Expect(v.text()).To(And(ContainSubstring("framed"), HaveSuffix("Buy\nbought\nbuyer\nagreed\ncourier\nL\ncustom")))
	})

	It("give a screen reader no pixels, and nothing that is hidden from it", func() {
		v := openPage(`<button aria-hidden=true>Decor</button><span style="cursor:pointer" onclick="">Plain</span>
			<button onclick="say('sent')" aria-label=Send>➤</button><input aria-label=Trap onkeydown="return false"><button>Beyond</button>`,
			withFrames, func(o *browser.Options) { o.Limits.ScreenReader = true })
		o := v.observe()
		Expect(o.Screenshot).To(BeNil())
		Expect(o.Outline).To(Equal("\"Plain\"\nbutton \"Send\" [e1]\ntextbox \"Trap\" [e2]\nbutton \"Beyond\" [e3]\n"))
		v.do(labs.Click(labs.Target{Ref: "e1"}))
		v.sees("sent")
		Expect(v.refusal(click("Decor"))).To(ContainSubstring("is not on the page"))
		Expect(v.refusal(clickAt(5, 5))).To(ContainSubstring("has only a keyboard"))
		Expect(v.refusal(click("Beyond"))).To(HaveSuffix(`the focus is trapped in textbox "Trap"`))
	})

	It("keep a screen reader from a control of which it would say nothing", func() {
		v := openPage(`<div id=x tabindex=0 style="width:30px;height:30px;background:red" onkeydown="say('deleted')"></div>`, screenReader)
		Expect(v.refusal(labs.Click(labs.CSS("#x")))).To(HaveSuffix("has no name and no role, so a screen reader says nothing of it"))
	})

	It("take colour away, and slow the network", func() {
		v := openPage(`<body style="background:#f00"><script>const [n] = performance.getEntriesByType('navigation');
			say('waited', n.responseStart - n.requestStart >= 140)</script>`,
			withFrames, func(o *browser.Options) { o.Limits = labs.Limits{Vision: "achromatopsia", Network: "slow-4g"} })
		grey := rgb(v.picture(), 400, 300)
		Expect([]string{grey[3:5], grey[5:]}).To(HaveEach(grey[1:3]))
		Expect(v.text()).To(Equal("waited true"))
	})
})
