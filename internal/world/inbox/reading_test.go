package inbox_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestTheLinkThatAMailIsAbout(t *testing.T) {
	const tracker = "http://127.0.0.1:4200"
	long := world + "/confirm/" + strings.Repeat("aB3", 50)
	anchor := func(link, label string) string { return `<p><a href="` + link + `">` + label + "</a></p>" }
	for name, c := range map[string]struct{ part, body, want string }{
		"wrapped in brackets":     {"text", "Go to <" + long[:40] + "\r\n  " + long[40:] + ">.", long},
		"wrapped at 76":           {"text", long[:76] + "\n" + long[76:152] + "\n" + long[152:] + "\n\nThanks", long},
		"a word follows":          {"text", long[:70] + "\nThanks", long[:70]},
		"a code follows":          {"text", long + "\n482913", long},
		"Chinese follows":         {"text", "请点击" + world + "/confirm?token=abc完成验证。", world + "/confirm?token=abc"},
		"Japanese, after a slash": {"text", "こちら：" + world + "/reset/7/からどうぞ", world + "/reset/7/"},
		"Korean, after padding":   {"text", "링크 " + world + "/confirm?t=YQ==를 누르세요", world + "/confirm?t=YQ=="},
		"in curly quotes":         {"text", "Open “" + world + "/confirm/7”…", world + "/confirm/7"},
		"with its own letters":    {"text", "See " + world + "/wiki/第1章?q=café now", world + "/wiki/第1章?q=café"},
		"through a tracker": {"html", anchor(tracker+"/c/aaaaaaaaaaaaaaaaaaaa", "View in your browser") + anchor(tracker+"/c/bbbbbbbbbbbbbbbbbbbb", "Our blog") +
			anchor(tracker+"/c/cccccccccccccccccccc", `<img alt="Verify e-mail">`) + anchor(world+"/help", "Help") + "Sent by " + world, tracker + "/c/cccccccccccccccccccc"},
		"a tracked opt-out": {"text", "Unsubscribe: " + tracker + "/c/aaaaaaaaaaaaaaaaaaaa\nYour order:\n" + tracker + "/c/7", tracker + "/c/7"},
	} {
		catch := open(t, labs.Mail{})
		catch.Declare([]string{tracker})
		b := seat(catch, "a", 0)
		send(t, catch.API, b.Email, c.part, c.body)
		assert.Check(t, is.Equal(lookup(t, b, "MAIL_LINK", patience), c.want), name)
	}
}

func TestMixedPartsAreAllShown(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	assert.NilError(t, sendSMTP(c.SMTP, nil, []string{b.Email}, `Content-Type: multipart/mixed; boundary=b

--b

Your code is 5512 & more
--b
Content-Type: text/html

<p>List footer</p>
--b
Content-Type: application/pdf; name="terms.pdf"
Content-Disposition: inline

pdf
--b--
`))
	for _, query := range []string{"", "?part=text"} {
		for _, want := range []string{"Your code is 5512 &amp; more", "List footer", "Attached: terms.pdf"} {
			assert.Check(t, is.Contains(get(t, b.Page+query).body, want), query)
		}
	}
}

func TestANameWithACommaIsDelivered(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	for i, to := range []string{"Doe, John <" + b.Email + ">", "other@example.test; Dr. A. Doe [sales] <" + b.Email + ">"} {
		send(t, c.API, to, "subject", fmt.Sprint("Number ", i), "text", "Hello")
		assert.Check(t, is.Contains(get(t, b.Page).body, fmt.Sprint("Number ", i)), to)
	}
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/emails", `{"to":"Doe, John"}`).status, http.StatusBadRequest)
}

func TestNoPartOfAMessageIsBlank(t *testing.T) {
	var picture bytes.Buffer
	assert.NilError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	part := "Content-Type: image/png\nContent-Id: <Logo@shop>\nContent-Transfer-Encoding: base64\n\n" + encoded + "\n"
	const shown, page = `<img src="data:image/png;base64,iVBOR`, "Content-Type: text/html\n\n"
	for mail, want := range map[string]string{
		part: shown,
		"Content-Type: multipart/related; boundary=b\n\n--b\n" + page + "<p><img src=cid:logo%40shop>\n--b\n" + part + "--b--\n": "<p>" + shown,
		page + `<img src="data:image/png;base64,` + encoded + `">`:                                                               shown,
		page + `<img src="https://cdn.example/sale.png">`:                                                                        "a picture from another site",
		page + `<ol start=3><li value=5>Pay</ol>`:                                                                                `<ol start="3"><li value="5">`,
		page + `<a href="mailto:help@shop.example?subject=Hi">Write to us</a>`:                                                   "Write to us (help@shop.example)",
		page + `<meta name=color-scheme content="light dark">Hello`:                                                              "mail-html{color-scheme:light dark}",
	} {
		c := open(t, labs.Mail{})
		b := seat(c, "a", 0)
		assert.NilError(t, sendSMTP(c.SMTP, nil, []string{b.Email}, mail))
		assert.Check(t, is.Contains(get(t, b.Page).body, want), mail)
	}

	api, _, _ := standalone(t, "")
	request(t, http.MethodPost, "http://"+api+"/email", `{"To":"a@example.test","HtmlBody":"<p><img src='cid:qr'>","Attachments":[{"ContentID":"cid:qr","Content":"`+encoded+`"}]}`)
	assert.Check(t, is.Contains(get(t, "http://"+api+"/inbox?to=a@example.test").body, "<p>"+shown))
	request(t, http.MethodPost, "http://"+api+"/Messages.json", "To=%2B4712345678&MediaUrl=https://cdn.example/ticket.png")
	assert.Check(t, is.Contains(get(t, "http://"+api+"/inbox?to=%2B4712345678").body, `<a href="https://cdn.example/ticket.png">`))
}

func TestAPersonFindsTheirWayIntoACatch(t *testing.T) {
	api, _, _ := standalone(t, "")
	send(t, api, "a+shop@example.test", "text", "tagged words")
	request(t, http.MethodPost, "http://"+api+"/Messages.json", "To=%2B4712345678&Body=Hei")
	assert.Check(t, is.Contains(get(t, "http://"+api).body, ">a&#43;shop@example.test</a>"))
	assert.Check(t, is.Contains(get(t, "http://"+api+"/inbox?to=a+shop@example.test").body, "tagged words"))
	assert.Check(t, is.Contains(get(t, "http://"+api+"/inbox?to=+4712345678").body, "Hei"))
	assert.Check(t, is.Contains(get(t, "http://"+api+"/inbox?to=%2B14712345678").body, "No messages yet"))

	api, _, _ = standalone(t, "made-up")
	send(t, api, "a@example.test", "text", "own words")
	assert.Check(t, !strings.Contains(get(t, "http://"+api).body, "a@example.test"))
	for token, want := range map[string]int{"made-up": http.StatusOK, "guess": http.StatusForbidden} {
		res, err := http.PostForm("http://"+api+"/inbox", url.Values{"to": {"a@example.test"}, "token": {token}})
		assert.NilError(t, err)
		res.Body.Close()
		assert.Equal(t, res.StatusCode, want)
		assert.Equal(t, strings.Contains(get(t, res.Request.URL.String()).body, "own words"), want == http.StatusOK)
	}
}

func TestOrdinaryMailIsReadableAndLaterMailAppears(t *testing.T) {
	testenv.Browser(t)
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	send(t, c.API, b.Email, "subject", "Welcome", "text", "Plain welcome", "html", `<html dir="rtl"><style>:root{--brand:#06c}html body{color:#fff}.go{background:var(--brand);color:#fff} header,h2{display:none}</style>
		<body bgcolor="#111"><p>Welcome aboard</p><a class="go" href="`+world+`/tour">Take the tour</a><a href="`+world+`/sale"><img src="x"></a>`)
	page, err := browser.Open(t.Context(), browser.Options{URL: b.Page, Frames: true, Report: func(labs.PageEventKind, string) {}})
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, page.Close(context.Background())) })
	await := func(target labs.Target) {
		t.Helper()
		assert.NilError(t, page.Execute(t.Context(), labs.Action{Kind: labs.ActionWaitFor, Target: target, Wait: patience}))
	}
	await(labs.Link("Take the tour"))
	await(labs.Link("Linked picture"))
	await(labs.Target{Role: "heading", Name: "Welcome"}) // the message's styles stay within it

	seen, err := page.Observe(t.Context())
	assert.NilError(t, err)
	frame, err := png.Decode(bytes.NewReader(seen.Screenshot))
	assert.NilError(t, err)
	colors := map[color.Color]bool{}
	for y := range frame.Bounds().Dy() / 2 {
		for x := 0; x < frame.Bounds().Dx(); x += 8 {
			colors[color.RGBAModel.Convert(frame.At(x, y))] = true
		}
	}
	assert.Check(t, colors[color.RGBA{0x11, 0x11, 0x11, 0xff}], "the body's background")
	assert.Check(t, colors[color.RGBA{0, 0x66, 0xcc, 0xff}], "the button's colour")

	send(t, c.API, b.Email, "subject", "Confirm", "text", "Second message")
	await(labs.Text("Second message"))
	assert.NilError(t, page.Execute(t.Context(), labs.Click(labs.Link("Welcome"))))
	assert.NilError(t, page.Execute(t.Context(), labs.Click(labs.Link("Show as plain text"))))
	await(labs.Text("Plain welcome"))
}
