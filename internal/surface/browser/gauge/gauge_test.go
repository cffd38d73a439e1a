package gauge_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/surface/browser/gauge"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestMain(m *testing.M) {
	code := m.Run()
	_ = browser.Shutdown(context.Background())
	os.Exit(code)
}

// frame goes around every page. /NNN/… answers with that status, unless a Status header names another.
const frame = `<!DOCTYPE html><meta charset=utf-8><meta name=viewport content="width=device-width"><title>Page</title>
<script>
const say = (text, kind = '') => Object.assign(out, { textContent: text, className: kind });
const post = (path) => fetch(path, { method: 'POST' });
</script><body><p id=out></p>`

// visit is a session on one page.
type visit struct {
	page  string
	steps []labs.Action
	user  labs.Participant
	// others are further pages, by path.
	others map[string]string
	// patience replaces a tenth of a second.
	patience time.Duration
}

// meets fails unless the session's signals are one of that kind for each part, and no others.
func (v visit) meets(t *testing.T, kind labs.SignalKind, parts ...string) {
	t.Helper()
	found := v.signals(t)
	for _, part := range parts {
		i := slices.IndexFunc(found, labs.SignalPattern{Kind: kind, Part: part}.Matches)
		if i < 0 {
			t.Errorf("no %s mentions %s", kind, part)
			continue
		}
		found = slices.Delete(found, i, i+1)
	}
	for _, s := range found {
		t.Errorf("invented %s", s)
	}
}

func (v visit) signals(t *testing.T) (found []labs.Signal) {
	t.Helper()
	testenv.Browser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		page, other := v.others[r.URL.Path]
		if status, err := strconv.Atoi(cmp.Or(r.Header.Get("Status"), strings.Split(r.URL.Path, "/")[1])); err == nil {
			w.WriteHeader(status)
		} else if !other {
			page = v.page
		}
		fmt.Fprint(w, frame+page)
	}))
	defer server.Close()
	g := gauge.New(gauge.Options{Step: func() int { return 0 }, Patience: cmp.Or(v.patience, 100*time.Millisecond), Keyboard: v.user.Limits.KeyboardOnly})
	session, err := browser.Open(t.Context(), browser.Options{URL: server.URL, Gauge: g, Viewport: v.user.Screen(), Limits: v.user.Limits})
	assert.NilError(t, err)
	defer func() { assert.Check(t, session.Close(context.Background())) }()
	_, err = session.Observe(t.Context())
	assert.NilError(t, err)
	session.StartGauge(t.Context())
	for _, step := range v.steps {
		assert.NilError(t, session.Execute(t.Context(), step))
	}
	met, err := session.Findings(t.Context())
	assert.NilError(t, err)
	for _, f := range met {
		if !f.Doubtful {
			found = append(found, f.Signal)
		}
	}
	return found
}

func press(buttons ...string) (steps []labs.Action) {
	for _, name := range buttons {
		steps = append(steps, labs.Click(labs.Button(name)))
	}
	return steps
}

func fill(field, text string) []labs.Action { return []labs.Action{labs.Fill(labs.Field(field), text)} }

func TestDeadControls(t *testing.T) {
	dead := []string{"Share", "Copy link", "Print", "Refresh", "Top up", "View details", "Add to cart", "Redraw", "Next", "Cancel"}
	visit{
		page: `<div><button>Share</button></div><button>Copy link</button><button>Print</button><button>Refresh</button><button>Top up</button>
			<button onclick="this.classList.add('focused')">View details</button>
			<div style="position:relative"><span style="position:absolute;right:0">New</span><button>Add to cart</button></div>
			<ul id=list><li>One</li><li>Two</li></ul><button onclick="list.innerHTML = list.innerHTML">Redraw</button>
			<table><tr><td><input aria-label=Title><td><button>Cancel</button></table><p>Page 1 of 3 <button>Next</button></p>
			<form onsubmit="return false"><input aria-label=Coupon><button>Apply</button></form>`,
		steps: slices.Concat(press(dead...), fill("Coupon", "SPRING"), press("Apply")),
	}.meets(t, labs.SignalDeadControl, append(dead, "Apply")...)
}

func TestControlsThatWorkUnseen(t *testing.T) {
	visit{
		page: `<style>[data-layout=grid] li { display: inline }</style><ul id=list><li>One</li><li>Two</li></ul>
			<button onclick="navigator.clipboard.writeText('x').catch(() => {})">Kopieren</button>
			<button onclick="navigator.share?.({ title: 'x' })">Teilen</button>
			<button onclick="new Audio().play().catch(() => {})">Klang</button>
			<button onclick="location = 'mailto:help@example.test'">Schreiben</button>
			<button onclick="fetch('/200/list')">Refresh</button>
			<button onclick="list.dataset.layout = 'grid'">Raster</button>
			<button onclick="say('Noted.'); requestAnimationFrame(() => say(''))">Flash</button>
			<button aria-pressed=true>Newest first</button>
			<button onclick="if (window.armed) say('Gone.')">Purge</button><button onclick="armed = true; say('Ready.')">Arm</button>
			<form><input aria-label=Name required><button>Send</button></form>
			<form onsubmit="return false"><input aria-label=Find oninput="say('Matches for ' + value)"><button>Go</button></form>`,
		steps: slices.Concat(
			press("Kopieren", "Teilen", "Klang", "Schreiben", "Refresh", "Raster", "Flash", "Newest first", "Purge", "Arm", "Purge", "Send"),
			fill("Find", "one"), press("Go"), fill("Find", "two"), press("Go"),
		),
	}.meets(t, "")
}

func TestAMessageThatTellsItsTimeIsNoClock(t *testing.T) {
	visit{
		page: `<script>let n = 10; const stamp = (text) => say(text + ' at 10:42:' + n++)</script>
			<button onclick="setTimeout(stamp, 1100, 'Tested')">Test</button><button onclick="post('/200/a').then(() => stamp('Saved'))">Save</button>
			<button onclick="post('/200/b').then(() => stamp('Saved'))">Store</button>`,
		steps: slices.Concat(press("Test"), []labs.Action{labs.WaitFor(labs.Text("Tested"))}, press("Save", "Store")),
	}.meets(t, "")
}

func TestTheColumnThatATableIsSortedByIsChosen(t *testing.T) {
	visit{page: `<table><tr><th><button>Title</button> ▲<th><button>Year</button></table>`, steps: press("Title", "Year")}.meets(t, labs.SignalDeadControl, "Year")
}

func TestASearchOfNothing(t *testing.T) {
	steps := slices.Concat(fill("Search", "one"), press("Go"), fill("Search", "two"), press("Go"))
	const field, menu = `<input name=q aria-label=Search><button>Go</button></form><p>No issues</p>`, `<ul><li>Help<li>Terms<li>About</ul>`
	visit{page: `<form>` + field + menu + `<script>document.forms[0].q.value = new URLSearchParams(location.search).get('q')</script>`, steps: steps}.meets(t, "")
	visit{page: `<form onsubmit="return false">` + field, steps: steps}.meets(t, "")
	visit{page: `<form onsubmit="return false">` + field + menu, steps: steps}.meets(t, labs.SignalDeadControl, "Go")
}

func TestALateAnswerClearsAControl(t *testing.T) {
	visit{
		page: `<button onclick="setTimeout(say, 600, 'The report is ready.')">Report</button>
			<button onclick="post('/500/save').then(() => setTimeout(say, 600, 'That failed.'))">Save</button>`,
		steps: slices.Concat(
			press("Report"), []labs.Action{labs.WaitFor(labs.Text("The report is ready."))},
			press("Save"), []labs.Action{labs.WaitFor(labs.Text("That failed."))},
		),
	}.meets(t, "")
}

func TestAPageIsWaitedForWhileItHasSomethingUnderWay(t *testing.T) {
	for name, start := range map[string]string{
		"timers":    `setTimeout(() => setTimeout(done, 300), 200)`,
		"interval":  `asked = performance.now()`,
		"frames":    `const end = performance.now() + 500, frame = () => performance.now() > end ? done() : requestAnimationFrame(frame); frame()`,
		"worker":    `new Worker(window.URL.createObjectURL(new Blob(['setTimeout(postMessage, 500, 1)']))).onmessage = done`,
		"animation": `out.animate({}, 1100).finished.then(done)`,
	} {
		t.Run(name, func(t *testing.T) {
			poll := map[string]string{"interval": `setInterval(() => performance.now() > window.asked + 500 && done(), 50)`}[name]
			visit{
				page:  `<script>const done = () => say('Ready.');` + poll + `</script><button onclick="` + start + `">Report</button>`,
				steps: press("Report"), patience: 2 * time.Second,
			}.meets(t, "")
		})
	}
}

func TestAPageWithNothingUnderWayIsHardlyWaitedFor(t *testing.T) {
	g := gauge.New(gauge.Options{Step: func() int { return 0 }, Patience: 8 * time.Second})
	g.Start(gauge.Page{})
	g.Begin(labs.Click(labs.Button("Export")), false)
	g.Heard(`{"use": {"name": "Export", "judged": true}}`)
	assert.Equal(t, g.Patience(gauge.Page{Pending: true}), 8*time.Second)
	assert.Equal(t, g.Patience(gauge.Page{}), time.Second)
}

func TestAnEarlierMessageGoingAwayIsNoEffect(t *testing.T) {
	const buttons = `<form action=/saved><button>Save</button></form><form action=/plain><button>Watch</button></form>`
	visit{
		page:   buttons,
		others: map[string]string{"/saved": `<p class=flash>Saved.</p><button onclick="document.querySelector('.flash').remove()">Hide</button>` + buttons},
		steps:  press("Save", "Hide"),
	}.meets(t, "")
	visit{
		page:  `<button onclick="toast.textContent = 'Saved.'">Save</button><button onclick="toast.textContent = ''">Watch</button><p id=toast role=status></p>`,
		steps: press("Save", "Watch"),
	}.meets(t, labs.SignalDeadControl, "Watch")
}

func TestARedrawThatOnlyAStyleSheetShows(t *testing.T) {
	visit{
		page: `<style>[data-urgent=true] { color: red }</style><div id=list><p data-urgent=false>Rent</p></div><div id=card></div>
			<script>card.attachShadow({ mode: 'open' }).innerHTML = '<style>p { color: blue }</style><p>Bills</p>'</script>
			<button onclick="list.innerHTML = '<p data-urgent=true>Rent</p>'">Flag</button>
			<button onclick="card.shadowRoot.innerHTML = '<style>p { color: red }</style><p>Bills</p>'">Tint</button>`,
		steps: press("Flag", "Tint"),
	}.meets(t, "")
}

func TestAFalseClaimInOtherWords(t *testing.T) {
	visit{
		page: `<script>const flash = (text) => { toast.textContent = text }; let calls = 0;
			const answer = () => fetch('/200/seat', { method: 'POST', headers: calls++ ? { Status: 409 } : {} })</script><p id=toast role=status></p>
			<button onclick="post('/405/pin').then(() => flash('Pinned to the top'))">Pin to top</button>
			<button onclick="answer().then(() => flash('Paikka on varattu sinulle'))">Varaa</button>
			<button onclick="post('/500/de').then(() => flash('Vielen Dank, bis bald!'))">Zusagen</button>
			<button onclick="post('/500/nein').then(() => flash('Die Daten wurden nicht gespeichert'))">Speichern</button>`,
		steps: press("Varaa", "Pin to top", "Varaa", "Zusagen", "Speichern"),
	}.meets(t, labs.SignalSilentFailure, "/405/pin", "/200/seat", "/500/de")
}

func TestSilentFailures(t *testing.T) {
	visit{
		page: `<p>Please do not feed the ducks.</p><p>The cat is out again, as we failed to keep her in.</p><p class=message>Open until five</p>
			<button onclick="post('/500/book').then(() => say('Your table is booked.'))">Book</button>
			<button onclick="post('/403/follow'); this.textContent = 'Stop following'">Follow</button>
			<button onclick="say('Loading…'); fetch('/503/orders')">Orders</button>
			<button onclick="fetch('/500/bills').then(() => { out.innerHTML = '<h2>Your bills</h2>No bills yet' })">Bills</button>
			<a href=/news>News</a>`,
		others: map[string]string{"/news": `<h1>The latest news</h1><p>Loading…</p><script>fetch('/502/news')</script>`},
		steps:  append(press("Book", "Follow", "Orders", "Bills"), labs.Click(labs.Link("News"))),
	}.meets(t, labs.SignalSilentFailure, "says that it worked", "/403/follow", "/503/orders", "/500/bills", "/502/news")
}

func TestFailuresThatAreToldOrDoNotMatter(t *testing.T) {
	visit{
		page: `<button onclick="post('/500/a').then(() => say('It will be sent when you are back.'))">Queue</button>
			<button onclick="fetch('/404/b').then(() => say('No results'))">Look up</button>
			<button onclick="post('/500/c').then(() => { say('That failed.'); requestAnimationFrame(() => say('')) })">Brief</button>
			<button onclick="post('/500/track'); this.style.color = 'red'">Colour</button>
			<button onclick="post('/409/e').then(() => say('No seats'))">Seat</button>
			<p onclick="fetch('/500/unread'); event.target.style.color = 'red'"><button>A</button><button>B</button><button>C</button></p>
			<button onclick="post('/500/d').then(() => say('Fehler', 'error'))">Senden</button><a href=/about>About</a>`,
		others: map[string]string{"/about": `<h1>About</h1><script>post('/401/visits')</script>`},
		steps:  append(press("Queue", "Look up", "Brief", "Colour", "Seat", "A", "B", "C", "Senden"), labs.Click(labs.Link("About"))),
	}.meets(t, "")
}

func TestLostInput(t *testing.T) {
	const text = "Maple Zoë 東京 Мир🙂 & d'Or inn and a garden"
	for name, c := range map[string]struct{ returns, want string }{
		"cut":         {`v.slice(0, 35)`, "comes back cut"},
		"stripped":    {`v.replace(/[^\w ]/g, '')`, "garbled"},
		"four bytes":  {`v.replace('🙂', '????')`, "garbled"},
		"escaped":     {`v.replace('&', '&amp;amp;')`, "garbled"},
		"ellipsis":    {`v.slice(0, 35) + '…'`, ""},
		"typographic": {`v.replace('\'', '’').toUpperCase()`, ""},
		"slug":        {`v.toLowerCase().replace(/\W+/g, '-')`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			visit{
				page:  `<form onsubmit="const v = this.title.value; say(` + c.returns + `); this.reset(); return false"><input name=title aria-label=Title><button>Add</button></form>`,
				steps: slices.Concat(fill("Title", text), press("Add")),
			}.meets(t, labs.SignalLostInput, strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })...)
		})
	}
}

func TestAFormThatComesBackWiped(t *testing.T) {
	form := func(name, answer string) string {
		return fmt.Sprintf(`<form onsubmit="say(%s); this.reset(); return false"><input name=%[2]sa aria-label="%[2]s name"><input name=%[2]sb aria-label="%[2]s town"><button>%[2]s</button></form>`, answer, name)
	}
	send := func(name string) []labs.Action {
		return slices.Concat(fill(name+" name", "Maple garden"), fill(name+" town", "Harbour walk"), press(name))
	}
	visit{
		page:  form("Join", `'Thank you, we will write soon.'`) + form("Anmelden", `'Der Ort ist unbekannt.', 'error'`),
		steps: slices.Concat(send("Join"), send("Anmelden")),
	}.meets(t, labs.SignalLostInput, "Anmelden")
}

func TestARefusalThatOnlyItsColourOrItsRoleTells(t *testing.T) {
	for _, message := range []string{`<p role=alert style=color:#b00>Tarkista osoite</p>`, `<p role=alert>That town doesn’t look right.</p>`, `<p role=status>Enter a town in Finland.</p>`} {
		visit{
			page:  `<form onsubmit="out.innerHTML = '` + message + `'; this.reset(); return false"><input aria-label=Name><input aria-label=Town><button>Join</button></form>`,
			steps: slices.Concat(fill("Name", "Maple garden"), fill("Town", "Harbour walk"), press("Join")),
		}.meets(t, labs.SignalLostInput, "Join")
	}
}

func TestAnEntryThatSavingDrops(t *testing.T) {
	form := func(dropped string) visit {
		return visit{
			page:  `<form onsubmit="say('Saved.'); this.last.value = ''; return false"><input aria-label=Name><input name=last aria-label="` + dropped + `"><button>Save</button></form>`,
			steps: slices.Concat(fill("Name", "Maple garden"), fill(dropped, "Harbour walk"), press("Save")),
		}
	}
	form("Street").meets(t, labs.SignalLostInput, `field "Street" is empty again`)
	form("Reason for the change").meets(t, "")
}

func TestSendingWhatAFormHeldAlreadyNeedNotShow(t *testing.T) {
	form := func(entry string) visit {
		return visit{
			page:  `<form onsubmit="post('/200/cart'); return false"><input aria-label=Quantity value=3><button>Update</button></form>`,
			steps: append(fill("Quantity", entry), press("Update")...),
		}
	}
	form("3").meets(t, "")
	form("2").meets(t, labs.SignalDeadControl, "Update")
}

func TestTheWayBackThroughSteps(t *testing.T) {
	wizard := func(onBack string) string {
		return `<form id=one onsubmit="one.hidden = true; two.hidden = false; return false"><input aria-label=Name><button>Next</button></form>
			<p id=two hidden><button onclick="one.hidden = false; two.hidden = true; ` + onBack + `">Back</button><button onclick="say('Sent.')">Finish</button></p>`
	}
	name := fill("Name", "Maple garden")
	visit{page: wizard("one.reset()"), steps: append(name, press("Next", "Back")...)}.meets(t, labs.SignalLostInput, `"Back" leads back to a form without`)
	visit{page: wizard("one.reset()"), steps: append(name, press("Next", "Finish", "Back")...)}.meets(t, "")
	visit{page: wizard(""), steps: append(name, press("Next", "Back")...)}.meets(t, "")
}

func TestTwoEntriesOnOneLineAreNotOneThatIsGarbled(t *testing.T) {
	visit{
		page: `<form onsubmit="say(this.job.value.slice(0, 15) + ' at ' + this.firm.value); this.reset(); return false">
			<p>Jobs have at most 15 characters.</p><input name=job aria-label=Job><input name=firm aria-label=Firm><button>Add</button></form>`,
		steps: slices.Concat(fill("Job", "Maple Zoë & d'Or inn"), fill("Firm", "River Zoë & d'Or inn"), press("Add")),
	}.meets(t, "")
}

func TestDebrisWithinALine(t *testing.T) {
	for line, want := range map[string]string{
		`Paid Maple garden 3 USD undefined <button>Duplicate</button>`:                                           "undefined",
		`Version undefined: members can now be removed in bulk, and we fixed an error in the counting of seats.`: `"undefined" in p`,
		`Mail: office@example.org<br>Address: private, [object Object]`:                                          "[object Object]",
		`No tickets match %(query)s.`:                   "%(query)s",
		`Due 0001-01-01`:                                "0001-01-01",
		`From JoÃ£o ConceiÃ§Ã£o`:                        "mis-decoded",
		`Thank you, {{ name }}. We will write soon.`:    "{{ name }}",
		`<table><tr><th>Seats<tr><td>undefined</table>`: `in the column "Seats"`,
		`Remove undefined selected member(s)?`:          "undefined",
		`NaN Bread Bakery`:                              "",
		`The order of the keys is deliberately left undefined: Go shuffles it on purpose.`: "",
		`If you leave the date undefined (or empty), today is used.`:                       "",
	} {
		t.Run(line, func(t *testing.T) {
			visit{page: "<p>" + line}.meets(t, labs.SignalBrokenText, slices.DeleteFunc([]string{want}, func(s string) bool { return s == "" })...)
		})
	}
}

func TestBrokenText(t *testing.T) {
	visit{page: `<h1>Hello, {name}!</h1><div>Total: $NaN</div><p>Tea &amp;amp; cake</p><section>Used: Infinity%</section><footer>By &lt;no value></footer>
		<aside>%!s(int=3) left</aside><header>CafÃ© hours</header><main>{% if user %}</main><ul><li>Team lunch 42 USD undefined</ul>`,
	}.meets(t, labs.SignalBrokenText, "{name}", "NaN", "&amp;", "Infinity", "<no value>", "%!s(int=3)", "Ã©", "USD undefined", "{% if user %}")

	visit{
		page: `<p>Division by zero is considered undefined</p><p>The result is undefined when the list is empty.</p><pre>undefined</pre><p>Call <code>{{ name }}</code>.</p><p>GET /users/{id}</p>
			<p>Use {{name}} to insert a name.</p><p>In HTML, write &amp;amp; for an ampersand.</p><p>SÃO PAULO</p><p hidden>NaN</p><p>NaNoWriMo starts soon</p>
			<input aria-label=Note oninput="say(this.value)">`,
		steps: fill("Note", "[object Object]"),
	}.meets(t, "")
}

func TestBrokenLinks(t *testing.T) {
	follow := func(name string) []labs.Action { return []labs.Action{labs.Click(labs.Link(name)), labs.Visit("/")} }
	visit{
		page: `<a href=/404/a>Terms</a> <a href=/403/b>Staff</a> <a href=/gone>Offers</a> <a href=/help>Help</a> <img src=/logo.png alt=Logo>
			<a href=/500/c target=_blank>Manual</a>`,
		others: map[string]string{"/gone": "<h2>Page not found</h2>", "/help": "<h1>Parcel not found? What to do</h1>"},
		steps:  slices.Concat(follow("Terms"), follow("Staff"), follow("Offers"), follow("Help"), follow("Manual")),
	}.meets(t, labs.SignalBrokenLink, "Terms", "Offers", "/logo.png answers with a web page", "Manual")
}

func TestPageErrors(t *testing.T) {
	visit{
		page: `<script>const a = () => null.x;
			const b = async () => null.x;
			undefined.atLoad</script><button onclick="a()">One</button><button onclick="b()">Two</button>
			<button onclick="try { a() } catch (e) { console.error(e); say('No luck.') }">Caught</button>`,
		steps: press("One", "One", "Two", "Caught"),
	}.meets(t, labs.SignalPageError, "One", "Two")
}

func TestCutOff(t *testing.T) {
	const (
		tall = `<div style="height:1500px"></div>`
		bar  = `style="position:fixed;inset:auto 0 0;height:70px;background:#eee"`
	)
	phone := labs.Participant{Device: labs.SmallMobile}
	for dir, away := range map[string]string{"ltr": "100%", "rtl": "-100%"} {
		html := `<html dir=` + dir + `>`
		for want, page := range map[string]string{
			"sideways":          `<p style="width:700px;text-align:end">Prices</p>`,
			"needs sideways":    `<p style="width:700px;text-align:end">Prices</p><nav style="position:fixed;inset:0 0 auto;text-align:end"><a href=/>Home</a></nav>`,
			"no scrolling":      `<div style="overflow:hidden;white-space:nowrap"><button style="width:400px">Home</button><button>Pay</button></div>`,
			"under the fixed":   tall + `<button>Pay</button><nav ` + bar + `><a href=/>Home</a></nav>`,
			"page that does no": `<style>body { overflow: hidden }</style>` + tall + `<button>Pay</button>`,
			"lower edge":        `<div style="height:200px;overflow:hidden">` + tall + `<button>Pay</button></div>`,
			"beside the screen": `<header style="position:fixed;inset:0 0 auto;white-space:nowrap"><button style="width:400px">Home</button><button>Pay</button></header>`,
		} {
			t.Run(dir+" "+want, func(t *testing.T) { visit{page: html + page, user: phone}.meets(t, labs.SignalCutOff, want) })
		}
		t.Run(dir+" look-alikes", func(t *testing.T) {
			visit{user: phone, page: html + `<div style="overflow-x:auto"><p style="width:700px;text-align:end">Prices</p></div>
				<section><div style="height:200px;overflow:hidden">` + tall + `<a href=/>Source</a></div><button>Read more</button></section>
				<aside style="position:fixed;inset-block:0;inset-inline-end:0;width:200px;transform:translateX(` + away + `)"><button>Close</button></aside>
				<div style="height:200px;overflow:auto">` + tall + `<button>Last</button></div>` + tall + `
				<button style="margin-bottom:80px">Pay</button><nav ` + bar + `><div style="overflow-x:auto;white-space:nowrap"><button style="width:400px">Home</button><button>Me</button></div></nav>`,
			}.meets(t, "")
		})
	}
}

func TestUnnamedControls(t *testing.T) {
	visit{page: `<button id=bin><svg width=9 height=9></svg></button><ul><li><a href=/a/one><img width=9 height=9></a><li><a href=/a/two><img width=9 height=9></a></ul>
		<button title=Edit></button><input type=checkbox tabindex=-1 style="pointer-events:none"><a href=/c><span title=Calendar style="padding:9px"></span></a><button><svg width=9 height=9><title>Add</title></svg></button><label><input type=checkbox> Agree</label><button hidden></button>`,
	}.meets(t, labs.SignalUnnamedControl, "#bin", "/a/one")
}

func TestFocusProblems(t *testing.T) {
	tabs := func(n int) []labs.Action { return slices.Repeat([]labs.Action{labs.Press("Tab")}, n) }
	v := visit{
		user: labs.Participant{Limits: labs.Limits{KeyboardOnly: true}},
		page: `<style>.own:focus { outline: none; background: gold }</style><button class=own>Styled</button><button style="outline:none">Plain</button>
			<button onclick="this.remove()">Dismiss</button><button onclick="native.showModal()">Native</button>
			<button onclick="box.hidden = false; box.firstChild.focus()">Home-made</button>
			<dialog id=native><button onclick="native.close()">Done</button></dialog>
			<div id=box hidden role=dialog aria-modal=true aria-label=Leaky><button>Inside</button></div>`,
		steps: slices.Concat(press("Dismiss", "Native"), tabs(3), press("Done", "Home-made"), tabs(3)),
	}
	v.meets(t, labs.SignalFocusProblem, "Plain", "Dismiss", "Leaky")

	v.user, v.steps = labs.Participant{}, press("Dismiss")
	v.meets(t, "")
}

func TestASignalDoesNotQuoteWhatWasTyped(t *testing.T) {
	found := visit{
		page:  `<input aria-label=Name oninput="b.textContent = 'Greet ' + this.value"><button id=b>Greet</button>`,
		steps: slices.Concat(fill("Name", "nothing"), press("Greet nothing")),
	}.signals(t)
	assert.Equal(t, len(found), 1)
	assert.Equal(t, found[0].Text, `button "Greet …" does nothing: the page is the same after it is used`)
}

func TestTheSameButtonOnTwoPagesOfOneDocument(t *testing.T) {
	visit{
		page: `<a href=#/a>Profile</a> <a href=#/b>Billing</a><h1 id=h></h1><button onclick="location.hash === '#/a' && say('Stored.')">Store</button>
			<script>onhashchange = () => { h.textContent = location.hash; document.createDocumentFragment().append(h.appendChild(document.createElement('b'))) }</script>`,
		steps: []labs.Action{labs.Click(labs.Link("Profile")), labs.Click(labs.Button("Store")), labs.Click(labs.Link("Billing")), labs.Click(labs.Button("Store"))},
	}.meets(t, labs.SignalDeadControl, "/#/b")
}
