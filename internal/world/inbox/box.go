package inbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// The variables of a participant.
const (
	varEmail = "EMAIL"
	varPhone = "PHONE"
	varInbox = "INBOX"
	varLink  = "MAIL_LINK"
	varCode  = "MAIL_CODE"
)

// Box is one session's address, number and inbox page.
type Box struct {
	Email, Phone string
	// Page is the URL of the inbox page, which nobody else is told.
	Page string

	catch *Catch
	key   string

	mu   sync.Mutex
	used map[string]int // for a link or code variable, the last message that gave it
}

// Seat is who a box is for.
type Seat struct {
	// ID is the session's, and Declared the participant's. They differ under Repeat.
	ID, Declared string
	// Index is the session's place in the run, which makes its number unique.
	Index int
}

// areaCodes each have the hundred numbers 555-01xx, which are kept for fiction.
// Together they cover labs.MaxSessions.
var areaCodes = [...]int{202, 212, 312, 415}

// Box gives a session its inbox.
func (c *Catch) Box(seat Seat) *Box {
	b := &Box{
		Email: strings.ToLower(seat.ID) + "@example.test",
		Phone: fmt.Sprintf("+1%d55501%02d", areaCodes[seat.Index/100%len(areaCodes)], seat.Index%100),
		catch: c,
		key:   strings.ToLower(rand.Text()[:12]),
		used:  map[string]int{},
	}
	if address, ok := c.mail.Addresses[seat.Declared]; ok {
		b.Email = address
	}
	b.Page = "http://" + c.Pages + "/inbox/" + b.key
	if c.external != nil && c.mail.ExternalInboxURL != "" {
		b.Page = externalPage(c.mail.ExternalInboxURL, c.external.token, b.Email, b.Phone)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.boxes = append(c.boxes, b)
	return b
}

// Origin is what the participant's browser must be allowed, to show Page.
func (b *Box) Origin() string {
	u, err := url.Parse(b.Page)
	if err != nil {
		return ""
	}
	return origin(u)
}

// Note is what the participant is told about its mail. One without a browser
// cannot open the page, and uses the variables instead.
func (b *Box) Note(hasBrowser bool) string {
	reading := fmt.Sprintf("Messages sent to either arrive in your inbox: visit %s to read them, and go back afterwards.", b.Page)
	if !hasBrowser {
		reading = fmt.Sprintf("To enter a code or a link that was sent to you, type {{%s}} or {{%s}}, which stand for it.", varCode, varLink)
	}
	return fmt.Sprintf("Your e-mail address is %s and your mobile number is %s; give these whenever you are asked for one. %s "+
		"A message can take a little while to arrive, so waiting for one is normal.", b.Email, b.Phone, reading)
}

func (b *Box) view() view {
	v := b.catch.world()
	v.addresses = []string{b.Email, b.Phone}
	v.messages = slices.DeleteFunc(slices.Clone(v.messages), func(m *message) bool { return !slices.ContainsFunc(m.To, b.receives) })
	return v
}

// receives takes a tagged form of the box's address, unless that is another box's own.
func (b *Box) receives(to string) bool {
	owns := func(box *Box) bool { return strings.EqualFold(to, box.Email) }
	b.catch.mu.Lock()
	defer b.catch.mu.Unlock()
	return owns(b) || reaches(to, b.Phone) || reaches(to, b.Email) && !slices.ContainsFunc(b.catch.boxes, owns)
}

// Messages returns the participant's own messages, oldest first.
func (b *Box) Messages(ctx context.Context) []labs.Message {
	b.catch.refresh(ctx)
	return b.view().public()
}

// Vars returns the participant's variables that are known from the start.
func (b *Box) Vars() map[string]string {
	return map[string]string{varEmail: b.Email, varPhone: b.Phone, varInbox: b.Page}
}

// Await gives MAIL_LINK or MAIL_CODE, and reports false for any other name.
//
// It waits until ctx's deadline for a message that has not given one before,
// since a second flow must not get the first one's link. If none comes it gives
// the last one again, and if there never was one the error is a *labs.ActionError.
func (b *Box) Await(ctx context.Context, name string) (value string, ok bool, err error) {
	if name != varLink && name != varCode {
		return "", false, nil
	}
	var poll <-chan time.Time
	if b.catch.external != nil {
		poll = time.Tick(externalPoll)
	}
	for ctx.Err() == nil {
		b.catch.refresh(ctx)
		_, arrival := b.catch.store.list()
		if value := b.take(name, false); value != "" {
			return value, true, nil
		}
		select {
		case <-arrival:
		case <-poll:
		case <-ctx.Done():
		}
	}
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "", false, ctx.Err()
	}
	if value := b.take(name, true); value != "" {
		return value, true, nil
	}
	return "", false, b.nothingArrived(name)
}

// take returns the link or code of the message that fits best, the newest of
// equals, so that a welcome message does not hide the confirmation before it.
// Messages up to the last one taken count only if again is set.
func (b *Box) take(name string, again bool) string {
	v := b.view()
	b.mu.Lock()
	defer b.mu.Unlock()
	var best string
	bestFit, bestNumber := 0, b.used[name]
	for _, m := range slices.Backward(v.messages) {
		if m.number < b.used[name] || m.number == b.used[name] && !again {
			break
		}
		if value, fit := m.offer(name, v.links); fit > bestFit {
			best, bestFit, bestNumber = value, fit, m.number
		}
	}
	b.used[name] = bestNumber
	return best
}

// offer returns the message's value for a variable, and how sure that is.
func (m *message) offer(name string, links rewriter) (value string, fit int) {
	switch {
	case name == varLink:
		return m.mainLink(links)
	case len(m.Codes) == 0:
		return "", 0
	case m.labelled:
		return m.Codes[0], 2
	}
	return m.Codes[0], 1
}

func (b *Box) nothingArrived(name string) error {
	what := map[string]string{varLink: "link", varCode: "code"}[name]
	all, _ := b.catch.store.list()
	reason := fmt.Sprintf("no message arrived for %s in time; the subject has sent none at all", b.Email)
	if own := len(b.view().messages); own > 0 {
		reason = fmt.Sprintf("no message with a %s arrived in time; the inbox holds %s without one", what, count(own, "message"))
	} else if len(all) > 0 {
		reason = fmt.Sprintf("no message arrived for %s in time; the subject sent %s to other addresses", b.Email, count(len(all), "message"))
	}
	return &labs.ActionError{Reason: reason}
}

// Values maps what a participant may have copied from its instructions or its
// inbox to the variable that stands for it in a recording.
func (b *Box) Values() map[string]string {
	values := map[string]string{b.Email: varEmail, b.Phone: varPhone, b.Page: varInbox}
	v := b.view()
	for _, m := range v.messages {
		for _, name := range []string{varLink, varCode} {
			if value, _ := m.offer(name, v.links); value != "" {
				values[value] = name
			}
		}
	}
	return values
}
