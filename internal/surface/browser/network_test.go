package browser_test

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// undeclared is a second server, which counts connections and datagrams.
func undeclared() (address string, contacts *atomic.Int32) {
	contacts = new(atomic.Int32)
	server := httptest.NewUnstartedServer(site{"/": "reached"})
	server.Config.ConnState = func(net.Conn, http.ConnState) { contacts.Add(1) }
	server.Start()
	DeferCleanup(server.Close)
	return server.URL, contacts
}

func countDatagrams(contacts *atomic.Int32) string {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(socket.Close)
	go func() {
		if _, _, err := socket.ReadFrom(make([]byte, 1500)); err == nil {
			contacts.Add(1)
		}
	}()
	return socket.LocalAddr().String()
}

func script(source string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, source)
	}
}

// greetBySocket accepts a WebSocket, sends one message and waits for the other side to leave.
func greetBySocket(w http.ResponseWriter, r *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n\x81\x06socket",
		base64.StdEncoding.EncodeToString(accept[:]))
	_, _ = io.Copy(io.Discard, conn)
}

func stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, "data: stream\n\n")
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

// everyRoute is a site whose first page tries each way out to other, and says "tried" when all have ended.
func everyRoute(other, stun string) site {
	return site{
		"/away":      func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) },
		"/worker.js": script(`fetch('` + other + `', {mode: 'no-cors'}).finally(() => postMessage(0))`),
		"/sw.js":     script(`oninstall = e => e.waitUntil(fetch('` + other + `', {mode: 'no-cors'}).catch(() => {}))`),
		"/": `<a href=` + other + `>Link</a> <a href=/away>Redirect</a> <button onclick="window.open(other)">Popup</button>
			<link rel=preconnect href=` + other + `><script>
			const other = '` + other + `', ended = target => new Promise(done => target.onload = target.onerror = target.onmessage = done);
			const load = (tag, src) => ended(document.body.appendChild(Object.assign(document.createElement(tag), {src})));
			navigator.sendBeacon(other);
			const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:` + stun + `'}]});
			peer.createDataChannel('');
			peer.setLocalDescription();
			Promise.allSettled([
				load('img', other), load('img', '/away'), load('iframe', other), fetch(other), ended(new Worker('/worker.js')),
				ended(new WebSocket(other.replace('http', 'ws'))), navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready),
				new Promise(done => peer.onicecandidate = done),
			]).then(() => say('tried'))</script>`,
	}
}

var _ = inBoth("Confinement", func() {
	It("lets nothing reach an undeclared server, and records each attempt", func() {
		other, contacts := undeclared()
		v := openSite(everyRoute(other, countDatagrams(contacts)))
		v.sees("tried")
		refused := "refused: " + other + " is not declared in Browser.Origins"
		attempts := func() int { return len(v.events()) }
		Eventually(attempts).Should(BeNumerically(">=", 8))

		v.do(labs.Visit("/away"))
		v.sees(other + " is outside this study")
		for _, leave := range []labs.Action{follow("Link"), follow("Redirect"), click("Popup")} {
			v.do(labs.Back())
			v.sees("tried")
			before := attempts()
			v.do(leave)
			Eventually(func() string { return v.peek().URL }).Should(HavePrefix(other))
			Expect(attempts()).To(BeNumerically(">", before))
		}
		Expect(v.refusal(labs.Visit(other))).To(Equal(other + " was refused, since it is not declared in Browser.Origins"))
		Expect(v.refusal(click("Pay"))).To(HaveSuffix("The browser refused requests to " + other + "; if the page needs that, declare it in Browser.Origins"))
		Expect(v.events()).To(HaveEach(Or(Equal(refused), HavePrefix("harness: a new tab"))))
		Expect(contacts.Load()).To(BeZero())
	})

	It("refuses addresses that pass no proxy, and lets a declared origin through", func() {
		other, contacts := undeclared()
		v := openPage(`<a href=`+other+`>Partner</a> <a href="file:///absent">File</a> <button onclick="location = 'absent-app:x'">App</button>`, allowing(other))
		for _, address := range []string{"file://" + GinkgoT().TempDir(), "chrome://version", " JavaScript:say(1)", "data:text/html,x", "view-source:" + v.url} {
			Expect(v.refusal(labs.Visit(address))).To(ContainSubstring("only http and https"))
		}
		v.do(follow("File"), click("App"))
		Expect(v.notices()).To(MatchRegexp(`^a file: address was refused.*\na absent-app: address was refused`))
		Expect(v.events()).To(And(HaveLen(7), HaveEach(HavePrefix("refused: "))))
		v.do(follow("Partner"))
		v.sees("reached")
		Expect(contacts.Load()).NotTo(BeZero())
	})

	It("keeps worlds with one address apart, cookies and all", func() {
		const address = "http://shop.test:3000"
		world := func(name string) *visitor {
			real := serve(site{"/": name + `<script>say('cookies:' + document.cookie + '.'); document.cookie = 'from=` + name + `'</script>`})
			v, err := tryOpen(address, func(o *browser.Options) {
				o.Dial = func(ctx context.Context, network, to string) (net.Conn, error) {
					if to != "shop.test:3000" {
						return nil, fmt.Errorf("dialled %s", to)
					}
					return new(net.Dialer).DialContext(ctx, network, strings.TrimPrefix(real, "http://"))
				}
			})
			Expect(err).NotTo(HaveOccurred())
			return v
		}
		first, second := world("first"), world("second")
		Expect([]string{first.text(), second.text()}).To(Equal([]string{"first\ncookies:.", "second\ncookies:."}))
	})
})

var _ = inBoth("A page's traffic", func() {
	It("is not waited for if it is a shared worker's script, whose end is never told", func() {
		v := openSite(site{
			"/shared.js": script(`onconnect = e => e.ports[0].postMessage('shared')`),
			"/plain.js":  script(`out.append('plain')`),
			"/": `<p id=out></p>
				<button onclick="new SharedWorker('/shared.js').port.onmessage = e => out.append(e.data)">Share</button>
				<button onclick="out.append(Object.assign(document.createElement('script'), {src: '/plain.js'}))">Load</button>`,
		})
		before := v.Awaited()
		v.do(click("Share"))
		v.sees("shared")
		Expect(v.Awaited()).To(Equal(before))
		v.do(click("Load"))
		Expect(v.Awaited()).To(Equal(before + 1))
	})

	It("may be TLS, a socket, a stream and a poll that never ends", func() {
		server := httptest.NewUnstartedServer(site{
			"/socket": greetBySocket, "/stream": stream, "/poll": "",
			"/": `<button onclick="say('clicked'); fetch('/stream')">Go</button><script>
				new WebSocket('wss://' + location.host + '/socket').onmessage = new EventSource('/stream').onmessage = e => say(e.data);
				setInterval(() => fetch('/poll'), 100)</script>`,
		})
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		DeferCleanup(server.Close)
		v, err := tryOpen(server.URL)
		Expect(err).NotTo(HaveOccurred())
		v.do(click("Go"))
		v.sees("socket", "stream", "clicked")
	})

	It("has its certificate checked unless it is on loopback", func() {
		server := httptest.NewUnstartedServer(site{"/x": "x", "/": `<script>
			for (const host of [location.host, 'api.example.test', 'cdn.example.test:8443'])
				fetch('https://' + host + '/x', {mode: 'no-cors'}).then(() => say('got ' + host.split(':')[0]), () => say('refused ' + host))</script>`})
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		DeferCleanup(server.Close)
		v, err := tryOpen(server.URL, func(o *browser.Options) {
			o.Origins = []string{"https://api.example.test", "https://cdn.example.test:8443"}
			o.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
			}
		})
		Expect(err).NotTo(HaveOccurred())
		v.sees("got 127.0.0.1", "refused api.example.test", "refused cdn.example.test:8443")
	})

	It("is waited for, so that the next observation has its result", func() {
		slowly := func(w http.ResponseWriter, _ *http.Request) {
			<-time.After(150 * time.Millisecond)
			_, _ = io.WriteString(w, "answer")
		}
		v := openSite(site{"/slow": slowly, "/": `<form action=/slow><button>Submit</button></form>
			<button onclick="fetch('/slow').then(() => fetch('/slow')).then(r => r.text()).then(say)">Fetch</button>`})
		v.do(click("Fetch"))
		Expect(v.text()).To(HaveSuffix("answer"))
		v.do(click("Submit"))
		Expect(v.text()).To(Equal("answer"))
	})

	It("is reported when it goes wrong, as are the page's own errors", func() {
		v := openSite(site{
			"/500":       func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
			"/drop":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			"/worker.js": script(`console.error('in a worker')`),
			"/": `<button onclick="go()">Go</button><script>function go() {
				console.log('fine'); console.error('%cbad %s', 'color:red', 'thing', {code: 7}); new Worker('/worker.js');
				fetch('/500', {method: 'POST'}); fetch('/404'); fetch('/drop').catch(() => {}); Promise.reject('unhandled'); null.x }</script>`,
		})
		v.do(click("Go"))
		Eventually(v.events).Should(ConsistOf(
			"console_error: bad thing {code: 7}", "console_error: in a worker", "exception: unhandled",
			MatchRegexp(`^exception: TypeError: Cannot read .* at go \(http://.*:\d+:\d+\)$`),
			"server_error: POST "+v.url+"/500 answered 500 Internal Server Error",
			"request_failed: GET "+v.url+"/drop failed: net::ERR_EMPTY_RESPONSE",
		))
	})

	It("cannot begin if the subject does not answer", func() {
		_, err := tryOpen("http://shop.test", func(o *browser.Options) {
			o.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }
		})
		Expect(err).To(MatchError("http://shop.test did not load: no connection could be made"))
	})
})

var _ = inBoth("The state's signature", func() {
	It("follows progress, and not a clock", func() {
		v := openPage(`<p>It is <span id=clock></span></p><p id=ticks></p><button>Dead</button>
			<button onclick="count.textContent++">More</button><b id=count>0</b><input aria-label=Name>
			<div style="width:50px;height:50px" onclick="this.className = 'on'" id=tile></div>
			<canvas onclick="this.getContext('2d').fillRect(0, 0, 40, 40)"></canvas>
			<script>let n = 0; setInterval(() => { clock.textContent = new Date().toISOString(); ticks.textContent = 'Tick ' + ++n }, 40)</script>`)
		Eventually(v.text).Should(MatchRegexp(`Tick \d\d`))
		start := v.observe()
		Eventually(func() string {
			v.do(click("Dead"))
			now := v.observe()
			Expect(now.StateSignature).To(Equal(start.StateSignature))
			return now.Text
		}).MustPassRepeatedly(4).ShouldNot(Equal(start.Text))

		seen := []string{start.StateSignature}
		for _, a := range []labs.Action{
			click("More"), click("More"), click("More"), click("More"), labs.Press("Tab"), labs.Type("a"),
			labs.Click(labs.CSS("#tile")), labs.Click(labs.CSS("canvas")),
		} {
			v.do(a)
			now := v.observe().StateSignature
			Expect(seen).NotTo(ContainElement(now), "after %s", a)
			seen = append(seen, now)
		}
		before := v.peek().StateSignature
		v.do(labs.Press("Shift", "Tab"))
		Expect(v.peek().StateSignature).To(Equal(before), "a peek leaves the focus out")
	})
})
