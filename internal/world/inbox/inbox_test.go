package inbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/world/inbox"
	"github.com/humanishtest/humanish/labs"
)

const (
	world    = "http://127.0.0.1:4100"
	patience = time.Minute
	moment   = 20 * time.Millisecond
)

func open(t *testing.T, mail labs.Mail) *inbox.Catch {
	t.Helper()
	c, err := inbox.Open(t.Context(), mail)
	assert.NilError(t, err)
	t.Cleanup(c.Close)
	c.PointAt(world)
	return c
}

func seat(c *inbox.Catch, id string, index int) *inbox.Box {
	return c.Box(inbox.Seat{ID: id, Declared: id, Index: index})
}

type answer struct {
	status int
	header http.Header
	body   string
}

func request(t *testing.T, method, address, body string) answer {
	t.Helper()
	req, err := http.NewRequest(method, address, strings.NewReader(body))
	assert.NilError(t, err)
	req.Close = true
	res, err := http.DefaultClient.Do(req)
	assert.NilError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	assert.NilError(t, err)
	return answer{res.StatusCode, res.Header, string(text)}
}

func get(t *testing.T, address string) answer { return request(t, http.MethodGet, address, "") }

// send posts an e-mail in Resend's shape; fields are pairs of name and value.
func send(t *testing.T, api, to string, fields ...string) {
	t.Helper()
	email := map[string]string{"from": "shop@example.test", "to": to}
	for i := 0; i < len(fields); i += 2 {
		email[fields[i]] = fields[i+1]
	}
	body, err := json.Marshal(email)
	assert.NilError(t, err)
	assert.Equal(t, request(t, http.MethodPost, "http://"+api+"/emails", string(body)).status, http.StatusOK)
}

func sendSMTP(address string, auth sasl.Client, to []string, raw string) error {
	client, err := smtp.Dial(address)
	if err != nil {
		return err
	}
	defer client.Close()
	if auth != nil {
		if err := client.Auth(auth); err != nil {
			return err
		}
	}
	return client.SendMail("bounce@example.test", to, strings.NewReader(strings.ReplaceAll(raw, "\n", "\r\n")))
}

func lookup(t *testing.T, b *inbox.Box, name string, wait time.Duration) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), wait)
	defer cancel()
	value, ok, err := b.Await(ctx, name)
	assert.NilError(t, err)
	assert.Assert(t, ok)
	return value
}

const multipart = `From: =?UTF-8?B?Q2Fmw6k=?= <cafe@example.test>
To: someone-else@example.test
Subject: =?ISO-8859-1?Q?Best=E4tigen_Sie?=
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

5 =80: http://localhost:4100/confirm?token=3Dabc&use=
r=3D1.
--inner
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: base64

PHA+WW91ciBjb2RlIGlzIDxiPjQ4MjkxMzwvYj48L3A+
--inner--
--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename="receipt.pdf"

pdf
--outer--
`

func TestSMTPReadsEncodedMultipartMailForTheEnvelopesRecipient(t *testing.T) {
	for name, auth := range map[string]sasl.Client{
		"no password": nil,
		"PLAIN":       sasl.NewPlainClient("", "any", "thing"),
		"LOGIN":       sasl.NewLoginClient("any", "thing"),
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, labs.Mail{})
			b := seat(c, "Newcomer", 0)
			assert.NilError(t, sendSMTP(c.SMTP, auth, []string{"NEWCOMER+shop@example.test"}, multipart))

			got := b.Messages(t.Context())
			assert.Assert(t, is.Len(got, 1))
			got[0].At = time.Time{}
			assert.DeepEqual(t, got[0], labs.Message{
				Channel: "email", From: "Café <cafe@example.test>", To: []string{"NEWCOMER+shop@example.test"},
				Subject: "Bestätigen Sie", Text: "5 €: http://localhost:4100/confirm?token=abc&user=1.",
				Links: []string{world + "/confirm?token=abc&user=1"}, Codes: []string{"482913"},
			})
			assert.Check(t, is.Contains(get(t, b.Page).body, "receipt.pdf"))
		})
	}
}

func TestSMTPTakesBareMailWithOneLongLine(t *testing.T) {
	c := open(t, labs.Mail{})
	line := strings.Repeat("word ", 4000)
	assert.NilError(t, sendSMTP(c.SMTP, nil, []string{"a@example.test"}, "Subject: Hello\n\n"+line+"\n"))
	got := c.Messages()[0]
	assert.Equal(t, got.From, "bounce@example.test")
	assert.Equal(t, got.Text, line+"\n")
}

func TestHTTPShapes(t *testing.T) {
	for _, tc := range []struct {
		name, path, body string
		status           int
		reply, want      string
	}{
		{"Resend", "//emails", `{"to":["A <a@example.test>"],"bcc":"b@example.test","subject":"Hi","html":"<p>One</p><p>two</p>"}`,
			200, `"id":"00000000-0000-4000-8000-000000000001"`, "email [a@example.test b@example.test] Hi One\ntwo [];"},
		{"Resend batch", "/emails/batch", `[{"to":"a@example.test","text":"x"},{"to":"b@example.test","text":"y"}]`,
			200, `{"id":"00000000-0000-4000-8000-000000000002"}]`, "email [a@example.test]  x [];email [b@example.test]  y [];"},
		{"SendGrid", "/v3/mail/send", `{"personalizations":[{"to":[{"email":"a@example.test"}],"substitutions":{"-n-":"A"}},
			{"to":[{"email":"b@example.test"}],"subject":"Own"}],"subject":"For -n-","content":[{"type":"text/plain","value":"Hi -n-"}]}`,
			202, "", "email [a@example.test] For A Hi A [];email [b@example.test] Own Hi -n- [];"},
		{"SendGrid template", "/v3/mail/send", `{"personalizations":[{"to":[{"email":"a@example.test"}],"dynamic_template_data":{"login_code":48291377}}]}`,
			202, "", "email [a@example.test]  login_code: 48291377\n [48291377];"},
		{"SendGrid legacy template", "/v3/mail/send", `{"template_id":"t","personalizations":[{"to":[{"email":"a@example.test"}],"substitutions":{"-code-":"5521"}}]}`,
			202, "", "email [a@example.test]  code: 5521\n [5521];"},
		{"Postmark", "/email", `{"To":"a@example.test, b@example.test","Subject":"Hi","HtmlBody":"<section>Your code</section><footer>7731</footer>2026"}`,
			200, `"ErrorCode":0`, "email [a@example.test b@example.test] Hi Your code\n7731\n2026 [7731];"},
		{"Twilio template", "/Messages.json", `To=%2B12025550100&ContentSid=HX1&ContentVariables={"1":"4410"}`,
			200, `"sid":"SM0`, "sms [+12025550100]  1: 4410\n [4410];"},
		{"broken JSON", "/emails", `{"to":`, 400, "not the JSON of a message", ""},
		{"Mailgun", "/v3/example.test/messages", "to=a%40example.test", 400, "send by SMTP", ""},
		{"Twilio without To", "/Messages.json", "Body=x", 400, "a To number", ""},
		{"Twilio Verify", "/v2/Services/VA1/Verifications", "To=%2B12025550100&Channel=sms", 400, "Twilio Verify", ""},
		{"Twilio", "/2010-04-01/Accounts/AC1/Messages.json", "To=%2B12025550100&From=%2B12025550199&Body=Use+7731+to+sign+in",
			200, `"sid":"SM0`, "sms [+12025550100]  Use 7731 to sign in [7731];"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := open(t, labs.Mail{})
			res := request(t, http.MethodPost, "http://"+c.API+tc.path, tc.body)
			assert.Equal(t, res.status, tc.status)
			assert.Check(t, is.Contains(res.body, tc.reply))
			var got strings.Builder
			for _, m := range c.Messages() {
				fmt.Fprintf(&got, "%s %v %s %s %v;", m.Channel, m.To, m.Subject, m.Text, m.Codes)
			}
			assert.Equal(t, got.String(), tc.want)
		})
	}
}

func TestCodes(t *testing.T) {
	for text, want := range map[string]string{
		"Your verification code is 482913. Order 55512.":                "482913",
		"482913 is your Shop sign-in code. It is good for 1440 minutes": "482913",
		"Enter this code on the page that asked for it:\n\n  482 913":   "482913",
		"Your code: AB12-CD34":                        "AB12-CD34",
		"Your PIN is 2026":                            "2026",
		"Code (valid 10min): x7k9qp":                  "x7k9qp",
		"Type 7731, or else 88421.":                   "7731 88421",
		"Scan the code below. © 2026 Shop":            "",
		"Paid $1200.50 on 2026-12-25 at 10:30, #4471": "",
		"Call +12025550100 or 202-555-0100":           "",
		"See http://127.0.0.1:4100/orders/48291":      "",
		"Zip code 94107. Your code is 1188":           "1188",
	} {
		c := open(t, labs.Mail{})
		send(t, c.API, "a@example.test", "text", text)
		assert.Check(t, is.Equal(strings.Join(c.Messages()[0].Codes, " "), want), text)
	}
}

func TestLinksAreRewrittenOnlyForTheWorldsOrigins(t *testing.T) {
	c := open(t, labs.Mail{LinkOrigin: "https://shop.example"})
	c.PointAt(world, "http://127.0.0.1:3000")
	send(t, c.API, "a@example.test", "text", `(https://SHOP.example:443/a?x=%2F#top). <http://0.0.0.0:3000>
		https://shop.example.test/b http://localhost:3001/c_(d)`)
	assert.DeepEqual(t, c.Messages()[0].Links,
		[]string{world + "/a?x=%2F#top", world, "https://shop.example.test/b", "http://localhost:3001/c_(d)"})
}

func TestLinksAndCodesAreBounded(t *testing.T) {
	c := open(t, labs.Mail{})
	var text strings.Builder
	for i := range 80 {
		fmt.Fprintf(&text, "%s/%d and %d\n", world, i, 50000+i)
	}
	send(t, c.API, "a@example.test", "text", text.String())
	assert.Check(t, is.Len(c.Messages()[0].Links, 50))
	assert.Check(t, is.Len(c.Messages()[0].Codes, 10))
}

func TestAPageShowsOnlyItsOwnMessages(t *testing.T) {
	c := open(t, labs.Mail{Addresses: map[string]string{"reviewer": "desk@example.org"}})
	author, reviewer := seat(c, "author", 0), seat(c, "reviewer", 1)
	assert.Check(t, is.Contains(get(t, author.Page).body, "No messages yet"))

	send(t, c.API, "author@example.test", "subject", "First", "text", "older words")
	send(t, c.API, "author@example.test", "subject", "Second", "text", "newer words")
	send(t, c.API, "desk@example.org", "subject", "For the desk", "text", "desk words")
	request(t, http.MethodPost, "http://"+c.API+"/Messages.json", url.Values{"To": {"(202) 555-0101"}, "Body": {"texted words"}}.Encode())

	page := get(t, author.Page).body
	assert.Check(t, is.Contains(page, "newer words"))
	assert.Check(t, is.Contains(page, `<a href="?message=1">First</a>`))
	assert.Check(t, is.Contains(get(t, author.Page+"?message=1").body, "older words"))
	for _, query := range []string{"", "?message=3", "?message=4", "?to=desk@example.org"} {
		page := get(t, author.Page+query).body
		assert.Check(t, !strings.Contains(page, "desk words") && !strings.Contains(page, "texted"), query)
	}
	assert.Check(t, is.Contains(get(t, reviewer.Page).body, "texted words"))
	listed := get(t, strings.Replace(reviewer.Page, "/inbox/", "/api/inbox/", 1)).body
	assert.Check(t, strings.Contains(listed, "desk words") && !strings.Contains(listed, "newer"), listed)

	for _, path := range []string{"/inbox", "/inbox/reviewer", "/deliveries"} {
		assert.Check(t, is.Equal(get(t, author.Origin()+path).status, http.StatusNotFound), path)
	}
	assert.Equal(t, request(t, http.MethodPost, author.Page, "{}").status, http.StatusMethodNotAllowed)
}

func TestATaggedAddressThatIsSomeonesOwnIsTheirsAlone(t *testing.T) {
	c := open(t, labs.Mail{Addresses: map[string]string{"admin": "qa+admin@example.test"}})
	qa, admin := seat(c, "qa", 0), seat(c, "admin", 1)
	for _, to := range []string{"qa+admin@example.test", "qa+shop@example.test"} {
		send(t, c.API, to, "subject", to)
	}
	for want, box := range map[string]*inbox.Box{"qa+shop@example.test": qa, "qa+admin@example.test": admin} {
		messages := box.Messages(t.Context())
		assert.Assert(t, is.Len(messages, 1))
		assert.Equal(t, messages[0].Subject, want)
	}
}

func TestAPageRunsAndLoadsNothing(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	send(t, c.API, b.Email, "subject", "<i>Sale</i>", "html", `<head><style>p{}</style></head><script>run()</script>
		<meta http-equiv=refresh content="0;url=/x"><img src="/pixel" alt="Logo" onerror="run()"><form action="/x"><p onclick="run()">Hello &lt;b&gt;</p></form>
		<a href="javascript:run()">Odd</a><a style="color:red" target=_blank href="http://localhost:4100/ok?a=1&amp;b=2">Confirm</a>`)
	res := get(t, b.Page)
	assert.Check(t, is.Contains(res.header.Get("Content-Security-Policy"), "default-src 'none'"))
	for _, gone := range []string{"run()", "<img", "<form", "<i>", "url=/x"} {
		assert.Check(t, !strings.Contains(res.body, gone), gone)
	}
	assert.Check(t, is.Equal(strings.Count(res.body, "<script"), 1), "only the page's own")
	for _, kept := range []string{"Logo", "<p>Hello &lt;b&gt;</p>", `<a style="color:red" href="` + world + `/ok?a=1&amp;b=2">Confirm</a>`} {
		assert.Check(t, is.Contains(res.body, kept))
	}
}

func TestVariablesPickTheMessageThatMatters(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	confirm := world + "/confirm?t=1"
	send(t, c.API, b.Email, "text", "https://help.example/login "+world+"/ "+confirm+" "+world+"/unsubscribe?token=0123456789abcdef0123 Your code is 111222")
	send(t, c.API, b.Email, "text", "Welcome! "+world+"/tour 94107")

	assert.Equal(t, lookup(t, b, "MAIL_LINK", patience), confirm)
	assert.Equal(t, lookup(t, b, "MAIL_CODE", patience), "111222")
	values := b.Values()
	assert.Equal(t, values[confirm]+values["111222"]+values[b.Email]+values[b.Page], "MAIL_LINKMAIL_CODEEMAILINBOX")

	_, ok, err := b.Await(t.Context(), "OTHER")
	assert.Check(t, !ok && err == nil)
}

func TestASecondFlowWaitsForItsOwnMessage(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	send(t, c.API, b.Email, "text", "Your code is 111222")
	assert.Equal(t, lookup(t, b, "MAIL_CODE", patience), "111222")
	assert.Equal(t, lookup(t, b, "MAIL_CODE", moment), "111222", "with no newer message, the last is given again")

	second := make(chan string)
	go func() {
		value, _, _ := b.Await(t.Context(), "MAIL_CODE")
		second <- value
	}()
	send(t, c.API, b.Email, "text", "Your code is 333444")
	assert.Equal(t, <-second, "333444")
}

func TestAWaitThatFailsSaysWhy(t *testing.T) {
	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	refusal := func() string {
		ctx, cancel := context.WithTimeout(t.Context(), moment)
		defer cancel()
		_, _, err := b.Await(ctx, "MAIL_LINK")
		refused, ok := errors.AsType[*labs.ActionError](err)
		assert.Assert(t, ok, "%v", err)
		return refused.Reason
	}
	assert.Check(t, is.Contains(refusal(), "has sent none at all"))

	send(t, c.API, "b@example.test", "text", world+"/confirm")
	assert.Check(t, is.Contains(refusal(), "1 message to other addresses"))
	assert.Check(t, is.Contains(c.Warnings(t.Context())[0], "none to a participant"))

	send(t, c.API, b.Email, "text", "Hello")
	assert.Check(t, is.Contains(refusal(), "holds 1 message without one"))
	assert.Check(t, is.Len(c.Warnings(t.Context()), 0))
}

func TestWhatIsLostIsReported(t *testing.T) {
	c := open(t, labs.Mail{})
	big := strings.Repeat("0123456789 abcde\n", 5<<20/17+1)
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/emails", big).status, http.StatusRequestEntityTooLarge)
	assert.ErrorContains(t, sendSMTP(c.SMTP, nil, []string{"a@example.test"}, "Subject: Big\n\n"+big), "552")
	assert.ErrorContains(t, sendSMTP(c.SMTP, nil, []string{"a@example.test"}, "no header here\n\nbody"), "not valid MIME")
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/send", `{"recipient":"a"}`).status, http.StatusBadRequest)
	everyone := `{"personalizations":[` + strings.Repeat(`{"to":[{"email":"a@example.test"}]},`, 999) + `{}],"content":[{"type":"text/plain","value":"` + strings.Repeat("a", 1<<20) + `"}]}`
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/v3/mail/send", everyone).status, http.StatusInsufficientStorage)
	batch := "[" + strings.Repeat(`{"to":"a@example.test"},`, 2000) + "{}]"
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/emails/batch", batch).status, http.StatusOK)
	assert.Equal(t, request(t, http.MethodPost, "http://"+c.API+"/emails", `{"to":"a@example.test"}`).status, http.StatusInsufficientStorage)

	warnings := strings.Join(c.Warnings(t.Context()), "\n")
	assert.Check(t, is.Contains(warnings, "1 request with no recipient"))
	assert.Check(t, is.Contains(warnings, "refused 5 messages"))
}

func TestSettings(t *testing.T) {
	c := open(t, labs.Mail{APIEnv: "RESEND_BASE_URL", HostEnv: "H", PortEnv: "P", UserEnv: "U", User: "shop"})
	vars, env := c.Settings("127.0.0.1:8025", "127.0.0.1:2525")
	assert.DeepEqual(t, vars, map[string]string{"MAIL_API": "http://127.0.0.1:8025", "SMTP_HOST": "127.0.0.1", "SMTP_PORT": "2525"})
	assert.DeepEqual(t, env, map[string]string{"RESEND_BASE_URL": "http://127.0.0.1:8025", "H": "127.0.0.1", "P": "2525", "U": "shop"})
}

func TestEverySessionHasItsOwnNumber(t *testing.T) {
	c := open(t, labs.Mail{})
	numbers := map[string]bool{}
	for i := range labs.MaxSessions {
		numbers[seat(c, "a", i).Phone] = true
	}
	assert.Check(t, is.Len(numbers, labs.MaxSessions))
}

// standalone runs a catch by itself, and returns its two addresses.
func standalone(t *testing.T, token string) (api, mail string, stop func()) {
	t.Helper()
	apiListener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	mailListener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		inbox.Serve(ctx, apiListener, mailListener, token)
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return apiListener.Addr().String(), mailListener.Addr().String(), stop
}

func TestExternalCatch(t *testing.T) {
	t.Setenv("CATCH_TOKEN", "made-up")
	api, mail, stop := standalone(t, "made-up")
	send(t, api, "a@example.test", "text", "An earlier run's code is 999999")

	c := open(t, labs.Mail{ExternalURL: "http://" + api + "/", ExternalTokenEnv: "CATCH_TOKEN"})
	b := seat(c, "a", 0)
	assert.Check(t, is.Len(c.Messages(), 0))
	send(t, api, "stranger@example.test", "text", "Not of this lab")
	assert.NilError(t, sendSMTP(mail, nil, []string{b.Email}, multipart))

	assert.Equal(t, lookup(t, b, "MAIL_CODE", patience), "482913")
	assert.Check(t, is.Len(c.Messages(), 1))
	assert.Check(t, is.Contains(get(t, b.Page).body, "Bestätigen Sie"))
	assert.Equal(t, get(t, "http://"+api+"/deliveries").status, http.StatusUnauthorized)

	stop()
	assert.Check(t, is.Contains(c.Warnings(t.Context())[0], "could not be read"))
}

func TestExternalInboxPageNeedsItsKey(t *testing.T) {
	t.Setenv("CATCH_TOKEN", "made-up")
	api, _, _ := standalone(t, "made-up")
	base := "http://" + api
	b := seat(open(t, labs.Mail{ExternalURL: base, ExternalInboxURL: base, ExternalTokenEnv: "CATCH_TOKEN"}), "a", 0)
	send(t, api, b.Email, "text", "own words")

	assert.Equal(t, b.Origin(), base)
	assert.Check(t, !strings.Contains(b.Page, "made-up"))
	assert.Check(t, is.Contains(get(t, b.Page).body, "own words"))
	assert.Equal(t, get(t, base+"/inbox?to=a@example.test").status, http.StatusNotFound)
	assert.Equal(t, get(t, b.Page+"&to=b@example.test").status, http.StatusNotFound)
}

func TestAnUnusableExternalCatchIsRefusedAtOnce(t *testing.T) {
	api, _, _ := standalone(t, "made-up")
	other := seat(open(t, labs.Mail{}), "a", 0).Origin()
	for want, mail := range map[string]labs.Mail{
		"refuses our token":                {ExternalURL: "http://" + api},
		"HUMANISH_UNSET, which is not set": {ExternalURL: "http://" + api, ExternalTokenEnv: "HUMANISH_UNSET"},
		"GET /health answered 404":         {ExternalURL: other},
	} {
		_, err := inbox.Open(t.Context(), mail)
		assert.Check(t, is.ErrorContains(err, want))
	}
}
