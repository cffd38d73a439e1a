package browser_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

var _ = inBoth("Dialogs", func() {
	It("are told of and answered, by name, by key and by pixel", func() {
		v := openPage(`<body style="background:#0f0"><button onclick="alert('Saved'); say('alerted')">Alert</button>
			<button onclick="say('sure', confirm('Delete it?'))">Confirm</button>
			<button onclick="say('name', prompt('Name?', 'Untitled'))">Prompt</button>
			<button onclick="alert('One'); alert('Two'); say('both')">Twice</button>`, withFrames, withOutline)
		v.observe()
		v.do(click("Alert"))
		Expect(v.notices()).To(HavePrefix(`A dialog is open: alert "Saved".`))
		Expect(v.refusal(click("Confirm"))).To(ContainSubstring(`blocked by a dialog, alert "Saved"`))
		v.do(labs.Press("Enter"), click("Confirm"), labs.DismissDialog(), click("Confirm"))

		picture := v.picture()
		Expect(rgb(picture, 10, 500)).To(Equal("#009f00"), "the page is dimmed behind the dialog")
		ok := clickAt(535, 75)
		Expect(rgb(picture, ok.X, ok.Y)).To(Equal("#0b57d0"))
		named := v.identify(ok)
		Expect(named.String()).To(Equal(`accept dialog dialog "Delete it?"`))
		v.do(ok, click("Prompt"))
		Expect(v.refusal(named)).To(ContainSubstring(`the dialog that is open is prompt "Name?"`))
		v.do(labs.Type("Plan"), labs.Press("Enter"), click("Prompt"), labs.AcceptDialog(""),
			click("Twice"), labs.AcceptDialog(""), labs.AcceptDialog(""))

		v.sees("alerted\nsure false\nsure true\nname Plan\nname Untitled\nboth")
		Expect(v.events()).To(ContainElements(`dialog: confirm "Delete it?" was dismissed`, `dialog: prompt "Name?" was answered "Plan"`))
		Expect(v.refusal(labs.AcceptDialog(""))).To(Equal("no dialog is open"))
	})

	It("do not hold up a page that raises one while loading, or on leaving", func() {
		v := openSite(site{
			"/":     `<script>alert('Welcome'); onbeforeunload = e => e.preventDefault()</script><a href=/next>Leave</a>`,
			"/next": `Gone`,
		}, withFrames)
		Expect(v.notices()).To(ContainSubstring(`alert "Welcome"`))
		v.do(labs.AcceptDialog(""), follow("Leave"))
		Eventually(v.notices).Should(ContainSubstring("Leave this page?"))
		v.do(labs.DismissDialog())
		Expect(v.text()).To(Equal("Leave"))
		v.do(labs.Visit("/next"), labs.AcceptDialog(""))
		v.sees("Gone")
	})
})

var _ = inBoth("Tabs", func() {
	It("take the participant along, and bring it back", func() {
		v := openSite(site{
			"/": `<a href=/form target=_blank rel=opener>Sign in</a> <a href=/terms target=_blank>Terms</a>
				<script>onmessage = e => say('hello', e.data)</script>`,
			"/form":  `<label>User <input id=user></label><button onclick="opener.postMessage(user.value + innerWidth); window.close()">Done</button>`,
			"/terms": `Small print`,
		}, withFrames)
		v.do(follow("Sign in"), labs.Fill(labs.Field("User"), "buyer"))
		Expect(v.notices()).To(ContainSubstring("A new tab opened"))
		v.do(click("Done"))
		v.sees("hello buyer800")
		Expect(v.notices()).To(ContainSubstring("back in the previous one"))

		v.do(follow("Terms"))
		v.sees("Small print")
		Expect(v.picture().Bounds().Dx()).To(Equal(800))
		v.do(labs.Press("Control", "Tab"))
		Expect(v.observe().Text).To(HavePrefix("Sign in"))
		v.do(labs.Press("Control", "Tab"), labs.Back())
		Expect(v.observe().Text).To(HavePrefix("Sign in"))
		Expect(v.refusal(labs.Press("Control", "w"))).To(ContainSubstring("only tab"))
	})

	It("are followed only once they are no longer blank", func() {
		v := openSite(site{
			"/": `<button onclick="const w = window.open(); setTimeout(() => w.location = '/late', 300)">Late</button>
				<button onclick="window.open('', '', 'width=300,height=200').document.write('<button onclick=window.close()>Written</button>')">Write</button>`,
			"/late": `Arrived`,
		})
		v.do(click("Late"))
		Expect(v.peek().URL).NotTo(Equal("about:blank"))
		v.sees("Arrived")
		v.do(labs.Press("Control+w"))
		Expect(v.peek().URL).To(Equal(v.url + "/"))
		v.do(click("Write"), click("Written"))
		v.sees("Late")
	})

	It("have a history and an address bar", func() {
		v := openSite(site{"/": `<a href=/two>Two</a>`, "/two": `<button onclick="history.pushState(0, '', '/three')">Push</button>`})
		path := func() string { return v.peek().URL[len(v.url):] }
		Expect(v.refusal(labs.Back())).To(ContainSubstring("no earlier page"))
		v.do(follow("Two"), click("Push"), labs.Back())
		Eventually(path).Should(Equal("/two"))
		v.do(labs.Press("Alt", "Left"))
		Eventually(path).Should(Equal("/"))
		v.do(labs.Action{Kind: labs.ActionForward}, labs.Press("F5"))
		Eventually(path).Should(Equal("/two"))
		v.do(labs.Press("CTRL", "L"), labs.Type(v.url[len("http://"):]+"/?typed"))
		Expect(v.notices()).To(ContainSubstring("The address bar has the focus"))
		v.do(labs.Press("ENTER"))
		Expect(path()).To(Equal("/?typed"))
	})
})

func useFrames(options ...option) {
	const form = `<label>Card <input id=card></label><button onclick="say('paid', card.value)">Pay</button>
			<label>Month <select onchange="say(this.value)"><option>May<option>June</select></label>
			<button onclick="say(confirm('Sure?')); console.error('in a frame')">Ask</button>`
	other := elsewhere(serve(site{"/": form}))
	v := openSite(site{
		"/form": form,
		"/": `<iframe title=Own src=/form style="border:9px solid;padding:7px"></iframe><div style="height:900px">Between</div>
				<iframe title=Bank src=` + other + `></iframe><iframe sandbox srcdoc="No scripts"></iframe>`,
	}, append(options, allowing(other), withOutline)...)
	Expect(v.refusal(click("Pay"))).To(ContainSubstring("is ambiguous, since 2 controls match"))
	for _, frame := range []string{"Own", "Bank"} {
		v.do(labs.Fill(labs.Field("Card").In(frame), frame), labs.Select(labs.Field("Month").In(frame), "June"))
		named := v.identify(v.pixelOf(labs.Button("Pay").In(frame)))
		Expect(named.Target).To(Equal(labs.Target{Role: "button", Name: "Pay", Section: frame}))
		v.do(named)
		v.sees("June\npaid " + frame)
	}
	Expect(v.text()).To(MatchRegexp(`(?s)paid Own\nBetween\n.*paid Bank\nNo scripts$`))
	v.do(labs.Click(v.ref(`button "Ask"`, 1)), labs.AcceptDialog(""))
	v.sees("paid Bank\ntrue")
	Eventually(v.events).Should(ContainElement("console_error: in a frame"))
}

var _ = inBoth("Frames and shadow roots", func() {
	It("are read, filled and named, from this site or another", func() { useFrames() })

	It("are seen into, open or closed", func() {
		v := openPage(`<div id=a></div><div id=b><b>slotted</b><i slot=none>unslotted</i></div><input aria-label=Plain oninput="say(this.value)">
			<div><template shadowrootmode=closed><button onclick="say('declared')">Declared</button></template></div>
			<script>
			a.attachShadow({mode: 'open'}).innerHTML = '<p>Open text</p><button onclick="say(1)">Open</button>';
			b.attachShadow({mode: 'closed'}).innerHTML = '<p>Closed <slot></slot></p><button onclick="say(2)">Closed</button><input aria-label=Inner oninput=say(this.value)>';
			</script>`)
		Expect(v.text()).To(Equal("Open text\nOpen\nClosed slotted\nClosed\nDeclared"))
		v.do(click("Open"), v.identify(v.pixelOf(labs.Button("Closed"))), click("Declared"),
			labs.Fill(labs.Field("Plain"), "p"), labs.Fill(labs.Field("Inner"), "i"))
		v.sees("1\n2\ndeclared\np\ni")
	})
})

var _ = inBoth("Files", func() {
	It("are uploaded only if declared", func() {
		dir := GinkgoT().TempDir()
		for _, name := range []string{"cv.txt", "private.txt"} {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte("in "+name), 0o600)).To(Succeed())
		}
		v := openPage(`<input type=file id=file hidden onchange="const [f] = this.files; f.text().then(t => { this.value = ''; say(f.name, t) })">
			<button onclick="file.click()">Attach</button><label for=file>Browse</label>`,
			func(o *browser.Options) { o.Settings.Files = []string{filepath.Join(dir, "cv.txt")} })
		v.do(click("Attach"))
		Eventually(v.notices).Should(ContainSubstring("A file picker is open, and the files to choose from are cv.txt"))
		Expect(v.refusal(labs.Type(filepath.Join(dir, "private.txt")))).To(ContainSubstring("is not in Browser.Files"))
		v.do(labs.Type("cv.txt"), labs.Press("Enter"))
		v.sees("cv.txt in cv.txt")
		Expect(v.notices()).To(BeEmpty())
		Expect(v.refusal(labs.Upload(labs.Button("Attach"), "private.txt"))).To(ContainSubstring("is not in Browser.Files"))
		v.do(labs.Upload(labs.Field("Browse"), "cv.txt"))
		v.sees("cv.txt in cv.txt\ncv.txt in cv.txt")
	})

	It("are downloaded, and a broken download is noticed", func() {
		attachment := func(name string, length int) func(http.ResponseWriter, *http.Request) {
			return func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Disposition", "attachment; filename="+name)
				w.Header().Set("Content-Type", "text/csv")
				w.Header().Set("Content-Length", fmt.Sprint(length))
				_, _ = io.WriteString(w, "a,b\n")
			}
		}
		v := openSite(site{
			"/":      `<a href=/whole>Whole</a> <a href=/cut>Cut</a> <a href=/other target=_blank>Tab</a>`,
			"/whole": attachment("orders.csv", 4), "/cut": attachment("cut.csv", 4000), "/other": attachment("other.csv", 4),
		})
		whole := fmt.Sprintf(`download: "orders.csv", 4 bytes, SHA-256 %x`, sha256.Sum256([]byte("a,b\n")))
		v.do(follow("Whole"), follow("Cut"), follow("Tab"), labs.Visit("/whole"))
		Eventually(v.events).Should(ConsistOf(whole, whole, `download: "cut.csv" failed before it was complete`, HavePrefix(`download: "other.csv", 4 bytes`)))
		Expect(v.notices()).To(And(ContainSubstring(`"orders.csv" was downloaded`), ContainSubstring(`"cut.csv" failed`)))
		Expect(v.text()).To(Equal("Whole Cut Tab"))
	})

	It("are not downloaded past a limit, and one that never ends is noticed", func() {
		stalling := func(name string, length int) func(http.ResponseWriter, *http.Request) {
			return func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Disposition", "attachment; filename="+name)
				w.Header().Set("Content-Type", "application/zip")
				w.Header().Set("Content-Length", fmt.Sprint(length))
				_, _ = w.Write(make([]byte, 64<<10))
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			}
		}
		v := openSite(site{"/": `<a href=/slow>Slow</a> <a href=/huge>Huge</a>`, "/slow": stalling("slow.zip", 1<<20), "/huge": stalling("huge.zip", 1<<30)})
		v.do(follow("Slow"), follow("Huge"))
		Eventually(v.events).Should(ContainElement(`download: "huge.zip" was cancelled by the harness, which saves at most 256 MiB at a time`))
		v.Flush()
		Expect(v.events()).To(ContainElement(HavePrefix(`download: "slow.zip" had not finished when the session ended`)))
	})
})
