// Package inbox captures the e-mail and SMS that a subject sends, and shows
// each participant its own. It delivers nothing onward, and keeps messages in
// memory only.
package inbox

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

// Catch is the mail of one world. It is safe for concurrent use.
//
// The subject sends to one pair of listeners and participants read from a
// third, so a browser that is allowed the inbox pages cannot send or list mail.
type Catch struct {
	mail     labs.Mail
	store    *store
	external *external // nil if the catch runs here
	// API and SMTP are the listeners' host:port, or "" for an external catch.
	API, SMTP string
	// Pages is the host:port of the inbox pages.
	Pages string
	stops []func()

	mu    sync.Mutex
	links rewriter
	boxes []*Box
}

// Open starts a catch on loopback or, if mail names an external one, makes sure
// that it can be read. The caller must call Close.
func Open(ctx context.Context, mail labs.Mail) (*Catch, error) {
	c := &Catch{mail: mail, store: newStore()}
	if err := c.start(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Catch) start(ctx context.Context) (err error) {
	pages := http.NewServeMux()
	pages.Handle("GET /inbox/{key}", inboxPage(c.viewOf))
	pages.Handle("GET /api/inbox/{key}", inboxJSON(c.viewOf))
	if c.Pages, err = c.listen(func(l net.Listener) func() { return serveHTTP(l, pages) }); err != nil {
		return err
	}
	if c.mail.ExternalURL != "" {
		return c.attach(ctx)
	}
	api := catchAPI(c.store, http.NewServeMux())
	if c.API, err = c.listen(func(l net.Listener) func() { return serveHTTP(l, api) }); err != nil {
		return err
	}
	c.SMTP, err = c.listen(func(l net.Listener) func() { return serveSMTP(l, c.store) })
	return err
}

func (c *Catch) listen(serve func(net.Listener) (stop func())) (address string, err error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("starting the mail catch: %w", err)
	}
	c.stops = append(c.stops, serve(l))
	return l.Addr().String(), nil
}

func (c *Catch) attach(ctx context.Context) (err error) {
	token := os.Getenv(c.mail.ExternalTokenEnv)
	if c.mail.ExternalTokenEnv != "" && token == "" {
		return fmt.Errorf("the external mail catch needs the variable %s, which is not set", c.mail.ExternalTokenEnv)
	}
	if c.external, err = dialExternal(ctx, c.mail.ExternalURL, token); err == nil {
		c.stops = append(c.stops, c.external.close)
	}
	return err
}

// Close stops listening. What was captured stays readable. Closing twice is harmless.
func (c *Catch) Close() {
	c.mu.Lock()
	stops := c.stops
	c.stops = nil
	c.mu.Unlock()
	for _, stop := range stops {
		stop()
	}
}

// Settings returns the world's variables that say where to send, and the
// environment that the lab asks for. api and smtp are the host:port at which
// the subject reaches the catch.
func (c *Catch) Settings(api, smtp string) (vars, env map[string]string) {
	vars = map[string]string{"MAIL_API": "http://" + api}
	if c.external != nil {
		vars["MAIL_API"] = c.external.base
	} else {
		vars["SMTP_HOST"], vars["SMTP_PORT"], _ = net.SplitHostPort(smtp)
	}
	env = map[string]string{}
	for _, setting := range [][2]string{
		{c.mail.APIEnv, vars["MAIL_API"]},
		{c.mail.HostEnv, vars["SMTP_HOST"]},
		{c.mail.PortEnv, vars["SMTP_PORT"]},
		{c.mail.UserEnv, cmp.Or(c.mail.User, "humanish")},
		{c.mail.PasswordEnv, cmp.Or(c.mail.Password, "humanish")},
	} {
		if setting[0] != "" && setting[1] != "" {
			env[setting[0]] = setting[1]
		}
	}
	return vars, env
}

// PointAt tells the catch where participants reach the world. Links to the
// lab's LinkOrigin, or to one of aliases, are then rewritten to lead there.
func (c *Catch) PointAt(worldURL string, aliases ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.links = newRewriter(worldURL, append(slices.Clip(aliases), c.mail.LinkOrigin)...)
}

// Declare names the other origins that participants may open, such as that of a
// click tracker. Call it after PointAt.
func (c *Catch) Declare(origins []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range origins {
		if u, err := url.Parse(text); err == nil {
			c.links.declared = append(c.links.declared, originKey(u))
		}
	}
}

// Messages returns what the world has sent so far, oldest first. An external
// catch may serve others too, so of its messages only participants' count.
func (c *Catch) Messages() []labs.Message {
	c.refresh(context.Background())
	return c.world().public()
}

func (c *Catch) world() view {
	all, _ := c.store.list()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.external != nil {
		var addresses []string
		for _, b := range c.boxes {
			addresses = append(addresses, b.Email, b.Phone)
		}
		all = addressedTo(all, addresses...)
	}
	return view{messages: all, links: c.links}
}

// refresh looks at an external catch. A failure is kept for Warnings.
func (c *Catch) refresh(ctx context.Context) {
	if c.external != nil {
		_ = c.external.pull(ctx, c.store)
	}
}

func (c *Catch) viewOf(r *http.Request) (view, bool) {
	c.mu.Lock()
	boxes := slices.Clip(c.boxes)
	c.mu.Unlock()
	for _, b := range boxes {
		if equalSecrets(r.PathValue("key"), b.key) {
			c.refresh(r.Context())
			return b.view(), true
		}
	}
	return view{}, false
}

// Warnings says what a reader of the run should know: that mail went to
// nobody in the lab, or that some was lost. It names no address.
// Call it when the world's sessions have ended.
func (c *Catch) Warnings(ctx context.Context) []string {
	c.refresh(ctx)
	var warnings []string
	if c.external != nil && c.external.lastFailure() != nil {
		warnings = append(warnings, fmt.Sprintf("the external mail catch could not be read, so messages may be missing: %v", c.external.lastFailure()))
	}
	unreadable, refused := c.store.losses()
	if unreadable > 0 {
		warnings = append(warnings, "the mail catch received "+count(unreadable, "request")+" with no recipient in the shape of Resend, SendGrid, Postmark or Twilio")
	}
	if refused > 0 {
		warnings = append(warnings, "the mail catch refused "+count(refused, "message")+": malformed, over 5 MiB, or past its 2,000 messages or 64 MiB")
	}

	all, _ := c.store.list()
	c.mu.Lock()
	reached := slices.ContainsFunc(c.boxes, func(b *Box) bool { return len(addressedTo(all, b.Email, b.Phone)) > 0 })
	c.mu.Unlock()
	if len(all) > 0 && !reached {
		warnings = append(warnings, "the subject sent "+count(len(all), "message")+", but none to a participant's address or number")
	}
	return warnings
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// addressedTo returns the messages for any of the addresses and numbers.
func addressedTo(messages []*message, own ...string) []*message {
	var found []*message
	for _, m := range messages {
		if slices.ContainsFunc(m.To, func(to string) bool {
			return slices.ContainsFunc(own, func(address string) bool { return reaches(to, address) })
		}) {
			found = append(found, m)
		}
	}
	return found
}

// reaches reports whether a message for to arrives at own. Case and a "+tag"
// do not matter to an address, nor punctuation to a number.
func reaches(to, own string) bool {
	local, domain, isEmail := strings.Cut(to, "@")
	if isEmail {
		untagged, _, _ := strings.Cut(local, "+")
		return strings.EqualFold(to, own) || strings.EqualFold(untagged+"@"+domain, own)
	}
	return !strings.Contains(own, "@") && fullNumber(to) != "" && fullNumber(to) == fullNumber(own)
}

// fullNumber takes ten digits without a plus for a North American number.
func fullNumber(number string) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
	if len(digits) == 10 && !strings.Contains(number, "+") {
		return "1" + digits
	}
	return digits
}
