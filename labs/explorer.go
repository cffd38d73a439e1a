package labs

import (
	"net/url"
	"slices"
)

// Explorer is a free actor that needs no script and no mission. It follows
// links, fills forms and tries each distinct control, so that the browser can
// measure [Signal] values. It presses Delete too, so its subject must be on loopback.
type Explorer struct {
	// Seed varies the text that it types. The same seed gives the same session.
	Seed int64
	// MaxActions ends the session early. The default is 500.
	MaxActions int
	// Avoid lists controls that it must not use: those whose name, or whose
	// link's path, contains one of these in any case.
	Avoid []string
}

func (Explorer) paid() bool { return false }

func (c *checker) explorer(at string, a Explorer) {
	l := c.lab
	c.notNegative(at+".MaxActions", int64(a.MaxActions))
	for i, part := range a.Avoid {
		c.refuseIf(blank(part), item(at+".Avoid", i), "is empty, and would match every control; name one, or remove it")
	}
	c.refuseIf(l.Subject != nil && !l.usesBrowser(), at, "is an explorer, which needs a web app in this machine's browser; use another actor")
	for _, origin := range l.Browser.Origins {
		u, err := url.Parse(origin)
		c.warnIf(err == nil && u.Host != "" && !isLoopback(u), "Browser.Origins", "lets the app reach %s while an explorer submits its forms and presses Delete", origin)
	}
	c.warnIf(l.Mission != "" && !slices.ContainsFunc(l.declared(), func(p Participant) bool { return !p.explores() }),
		"Mission", "has no effect, because an explorer reads nothing")
}

func (p Participant) explores() bool {
	_, ok := p.Actor.(Explorer)
	return ok
}

// explorerSeat refuses an explorer anywhere but on loopback, whatever AllowPublicTargets says.
func (c *checker) explorerSeat(at string, p Participant) {
	address, running := c.lab.Subject.(URL)
	if !p.explores() || !running {
		return
	}
	if p.Target != "" {
		address = URL(p.Target)
	}
	if u, err := url.Parse(string(address)); err == nil && u.Host != "" && !isLoopback(u) {
		c.refuse(at, "is an explorer, which submits forms and presses Delete, and %s is not on loopback; run a copy of the app on this machine", u.Host)
	}
}

func (c *checker) acceptedSignals() {
	var kinds []string
	for _, kind := range SignalKinds() {
		kinds = append(kinds, string(kind))
	}
	for i, p := range c.lab.AcceptedSignals {
		at := item("AcceptedSignals", i)
		c.oneOf(at+".Kind", string(p.Kind), kinds...)
		c.refuseIf(p.Kind == "" && blank(p.Part), at, "would accept every signal; give it a kind, a part or both")
	}
	c.warnIf(len(c.lab.AcceptedSignals) > 0 && !c.lab.usesBrowser(), "AcceptedSignals", "has no effect, because only this machine's browser measures signals")
}
