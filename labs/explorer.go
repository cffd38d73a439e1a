package labs

import (
	"net/url"
	"slices"
)

// Explorer is a free actor that needs no script and no mission. It opens an app's
// views, makes, edits and deletes its items, and checks the app against itself, so
// that the browser can measure [Signal] values. Its subject must be on loopback.
type Explorer struct {
	// Disposable says that the app's data may be lost, and that whatever its buttons
	// do may be done. It is needed wherever that data can outlive the world: for a
	// [URL], a [Command], and a [Tree] or a [Clone] on the [Host].
	Disposable bool
	// Seed varies the text that it types. The same seed gives the same session.
	Seed int64
	// MaxActions ends the session early. The default is 1000.
	MaxActions int
	// Avoid lists what it must not use, in any case: a control or an option that has
	// one of these in its name, label, text or title, and any request that has one in
	// its path or query. Such a request never leaves the browser.
	Avoid []string
	// Values are typed into the fields that cannot be guessed. A key is a part of a
	// field's label, or its name in the markup. In a value, {{NAME}} is a secret or a variable.
	Values map[string]string
}

func (Explorer) paid() bool { return false }

func (c *checker) explorer(at string, a Explorer) {
	l := c.lab
	c.notNegative(at+".MaxActions", int64(a.MaxActions))
	for i, part := range a.Avoid {
		c.refuseIf(blank(part), item(at+".Avoid", i), "is empty, and would match every control; name one, or remove it")
	}
	c.refuseIf(l.Subject != nil && !l.usesBrowser(), at, "is an explorer, which needs a web app in this machine's browser; use another actor")
	for key := range a.Values {
		c.refuseIf(blank(key), at+".Values", "has an empty key, which would match every field; name one, or remove it")
	}
	if where := l.lastingData(); where != "" && !a.Disposable {
		c.refuse(at, "is an explorer, which sends every form, presses Delete and agrees to every question, and %s; "+
			"if that data may be lost, set Explorer.Disposable (disposable: true in YAML), and otherwise give the lab a copy of the app with data of its own", where)
	}
	c.warnIf(l.Mission != "" && !slices.ContainsFunc(l.declared(), func(p Participant) bool { return !p.explores() }),
		"Mission", "has no effect, because an explorer reads nothing")
}

// lastingData says why the subject's data can outlive its world, or is "" if it cannot.
func (l Lab) lastingData() string {
	var serve Serve
	switch s := l.Subject.(type) {
	case URL:
		return "this app is already running, with whatever data it has"
	case Command:
		return "this command runs on the host, with whatever files and databases it opens"
	case Tree:
		serve = s.Serve
	case Clone:
		serve = s.Serve
	default:
		return ""
	}
	switch _, onHost := l.Sandbox.(Host); {
	case onHost:
		return "this app runs on the host, with whatever files and databases it opens"
	case serve.Network || len(serve.ExternalState) > 0:
		return "this app reaches outside its sandbox, to whatever databases it connects to"
	}
	return ""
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
