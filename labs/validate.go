package labs

import (
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/suggest"
)

// Validate reports everything that keeps the lab from running, one problem to
// a line. It judges the declaration alone: keys, rates and programs are checked
// when the lab is run.
func (l Lab) Validate() error { return l.invalid(l.check().problems) }

// Warnings lists what the lab declares but does not use, and what is likely
// to mislead. A lab runs despite them.
func (l Lab) Warnings() []string {
	var warnings []string
	if l.yaml != nil {
		warnings = slices.Clone(l.yaml.unused)
	}
	for _, finding := range l.check().warnings {
		if w := l.describe(finding); !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

func (l Lab) check() *checker {
	c := &checker{lab: l}
	c.identity()
	c.subject()
	c.sandbox()
	c.surface()
	c.browser()
	c.debugging()
	c.signIn("SignIn", l.SignIn)
	c.participants()
	c.sharedWorld()
	c.criteria()
	c.acceptedSignals()
	c.invariants()
	c.recording()
	c.frames()
	c.secrets()
	c.mail()
	c.caps()
	c.rates()
	c.analysis()
	return c
}

func (c *checker) identity() {
	l := c.lab
	c.token("ID", l.ID, 100)
	c.duration("Timeout", l.Timeout)
	c.duration("SessionTimeout", l.SessionTimeout)
	c.warnIf(l.Timeout > 0 && l.SessionTimeout > l.Timeout, "SessionTimeout", "is never reached, because {Timeout} ends the run after %s", l.Timeout)
}

func (c *checker) criteria() {
	c.condition("StopWhen", c.lab.StopWhen)
	c.dwell("Dwell", c.lab.Dwell)
	ids := map[string]bool{}
	for i, task := range c.lab.Tasks {
		at := item("Tasks", i)
		c.token(at+".ID", task.ID, 80)
		c.refuseIf(strings.Contains(task.ID, "."), at+".ID", "%q cannot hold a dot; use - or _", task.ID)
		c.unique(at+".ID", task.ID, ids)
		c.required(at+".Goal", task.Goal, "say what participants are to do")
		c.condition(at+".Success", task.Success)
	}
}

func (c *checker) condition(at string, condition Condition) {
	c.refuseIf(condition.problem != "", at, "cannot be checked: %s", condition.problem)
	c.refuseIf(condition.needsPage && !c.lab.usesBrowser(), at, "looks for a target, which takes this machine's browser; check the text or the state instead")
	for _, secret := range c.lab.Secrets {
		c.warnIf(strings.Contains(condition.text, "{{"+secret.Name+"}}"), at, "looks for the text {{%s}} as it is written, since a condition is given no secret", secret.Name)
	}
}

func (c *checker) dwell(at string, d Dwell) {
	c.condition(at+".When", d.When)
	if d.For == 0 {
		c.refuseIf(d.Every != 0 || d.Stop || !d.When.IsZero(), at+".For", "is missing; say how long to watch, from a second to an hour")
		return
	}
	c.refuseIf(d.For < time.Second || d.For > time.Hour, at+".For", "is %s; it must be from a second to an hour", d.For)
	c.refuseIf(d.Every != 0 && (d.Every < time.Second || d.Every > d.For), at+".Every", "is %s; it must be from a second to the window's length", d.Every)
}

func (c *checker) recording() {
	l := c.lab
	if l.Recording == "" {
		c.refuseIf(l.Heal, "Heal", "has nothing to heal; set {Recording}")
		c.refuseIf(l.Replay, "Replay", "has nothing to replay; set {Recording}")
		c.warnIf(l.SkipReplayCheck, "SkipReplayCheck", "has no effect without {Recording}")
		return
	}
	if _, agent := l.Subject.(Product); agent {
		c.refuse("Recording", "cannot hold an agent's run, which has no steps to replay; remove it")
		return
	}
	if slices.ContainsFunc(l.Tasks, func(t Task) bool { return !t.Success.IsZero() }) {
		return
	}
	var unjudged []string
	for _, p := range l.Roster() {
		if p.StopWhen.IsZero() {
			unjudged = append(unjudged, p.ID)
		}
	}
	if len(unjudged) > 0 {
		c.needFromGo("Recording", "needs a hidden criterion, or a replay would prove nothing, and there is none for %s; set {StopWhen}, or a success criterion in {Tasks}",
			strings.Join(unjudged, ", "))
	}
}

func (c *checker) sharedWorld() {
	l, shared := c.lab, c.lab.SharedWorld
	roster := l.Roster()
	hosts := len(slices.DeleteFunc(slices.Clone(roster), func(p Participant) bool { return !p.Host }))
	if shared == nil {
		c.warnIf(hosts > 0, "Participants", "has a host, which has no effect without {SharedWorld}")
		return
	}
	c.refuseIf(len(roster) < 2, "SharedWorld", "needs at least two participants; add a role to {Participants}")
	c.refuseIf(l.Repeat > 1, "Repeat", "cannot be used with {SharedWorld}, since a run has one such world; run the lab again instead")
	c.refuseIf(hosts > 1, "Participants", "has %d hosts; only one role can open the world for the others", hosts)
	c.refuseIf(hosts > 0 && l.Concurrency > 0 && l.Concurrency < len(roster), "Concurrency",
		"is %d, but a host waits for all the other roles; remove it", l.Concurrency)
	if _, err := regexp.Compile(shared.HandOff); err != nil {
		c.refuse("SharedWorld.HandOff", "is not a regular expression: %v", err)
	}
	c.refuseIf(shared.HandOff != "" && hosts == 0, "SharedWorld.HandOff", "needs a role to hand off from; mark one of {Participants} as the host")
	c.checkpoints(shared.Checkpoints)

	if address, ok := l.Subject.(URL); ok && isPublic(string(address)) {
		c.required("SharedWorld.Owner", shared.Owner, "a public shared world must name who operates it and allows the study")
		c.refuseIf(l.Concurrency == 1, "Concurrency", "is 1, but others can change a public site, so no change can be attributed to a turn; remove it")
		c.warnIf(len(shared.Checkpoints) > 0, "SharedWorld.Checkpoints", "has no effect on a public site, whose state the lab does not control")
		return
	}
	c.warnIf(shared.Owner != "", "SharedWorld.Owner", "has no effect unless the subject is a public URL")
	c.warnIf(len(shared.Checkpoints) == 0, "SharedWorld.Checkpoints", "is empty, so the evidence cannot show that a role changed the world")
}

func (c *checker) checkpoints(checkpoints []Checkpoint) {
	names := map[string]bool{}
	for i, checkpoint := range checkpoints {
		at := item("SharedWorld.Checkpoints", i)
		c.slug(at+".Name", checkpoint.Name)
		c.unique(at+".Name", checkpoint.Name, names)
		c.refuseIf(blank(checkpoint.Command) && checkpoint.Read == nil, at+".Command", "is missing; give a shell line that prints some of the world's state")
		c.refuseIf(checkpoint.Command != "" && checkpoint.Read != nil, at, "has both Command and Read; keep one")
	}
}

func (c *checker) secrets() {
	names := map[string]bool{}
	for i, secret := range c.lab.Secrets {
		at := item("Secrets", i) + ".Name"
		c.envName(at, secret.Name)
		c.unique(at, secret.Name, names)
		c.refuseIf(secret.Value == "" && isServiceKey(secret.Name), at, "would let a participant type %s into the subject; give the subject a key of its own, under another name", secret.Name)
	}
}

func (c *checker) mail() {
	m := c.lab.Mail
	if m == nil {
		return
	}
	for _, f := range [][2]string{
		{"APIEnv", m.APIEnv}, {"HostEnv", m.HostEnv}, {"PortEnv", m.PortEnv},
		{"UserEnv", m.UserEnv}, {"PasswordEnv", m.PasswordEnv}, {"ExternalTokenEnv", m.ExternalTokenEnv},
	} {
		if f[1] != "" {
			c.envName("Mail."+f[0], f[1])
		}
	}
	for _, f := range [][2]string{{"LinkOrigin", m.LinkOrigin}, {"ExternalURL", m.ExternalURL}, {"ExternalInboxURL", m.ExternalInboxURL}} {
		if f[1] != "" {
			c.address("Mail."+f[0], f[1], "http", "https")
		}
	}
	c.between("Mail.Port", m.Port, 1, 65534)
	c.between("Mail.SMTPPort", m.SMTPPort, 1, 65535)
	c.refuseIf(m.Port != 0 && m.Port == m.SMTPPort, "Mail.SMTPPort", "is the same as {Mail.Port}; choose another port")
	c.refuseIf(m.ExternalURL == "" && m.ExternalInboxURL+m.ExternalTokenEnv != "", "Mail.ExternalURL", "is missing; say where the external catch runs")
	_, running := c.lab.Subject.(URL)
	c.warnIf(running && m.ExternalURL == "", "Mail", "cannot tell an app that is already running where to send; set {Mail.ExternalURL}")
	c.warnIf(m.ExternalURL != "" && m.HostEnv+m.PortEnv != "", "Mail.HostEnv", "is left unset, as is {Mail.PortEnv}: the SMTP address of an external catch is not known")
	c.warnIf(m.Port+m.SMTPPort != 0 && (m.ExternalURL != "" || onThisMachine(c.lab.Subject)), "Mail", "fixes a port, which only a catch inside a sandbox can have; a free one is used")
	c.warnIf(m.User != "" && m.UserEnv == "" || m.Password != "" && m.PasswordEnv == "", "Mail", "has a user or password that no variable hands over; set {Mail.UserEnv} and {Mail.PasswordEnv}")

	var ids []string
	for _, p := range c.lab.Roster() {
		ids = append(ids, p.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(m.Addresses)) {
		c.refuseIf(!slices.Contains(ids, id), "Mail.Addresses", "names %q, who is not a participant; %s", id, suggest.Advice(id, ids))
		parsed, err := mail.ParseAddress(m.Addresses[id])
		c.refuseIf(err != nil || parsed.Address != m.Addresses[id], "Mail.Addresses", "gives %s the address %q; write one such as name@example.test", id, m.Addresses[id])
	}
}

func onThisMachine(s Subject) bool {
	switch s.(type) {
	case App, Handler, Command, URL:
		return true
	}
	return false
}

func (c *checker) caps() {
	l, caps := c.lab, c.lab.Caps
	c.money("Caps.PerParticipant", caps.PerParticipant)
	c.money("Caps.Total", caps.Total)
	c.notNegative("Caps.Turns", int64(caps.Turns))
	c.notNegative("Caps.Tokens", caps.Tokens)
	capped := caps.PerParticipant.Known() || caps.Total.Known()
	c.warnIf(caps.Reserve && !capped, "Caps.Reserve", "has no cap of the lab's to keep; set {Caps.PerParticipant} or {Caps.Total}")
	c.warnIf((capped || caps.Tokens > 0) && c.onlyScripts(), "Caps", "limits money or tokens, and a script uses neither")
	_, agent := l.Subject.(Product)
	if caps.Jobs != nil {
		c.notNegative("Caps.Jobs", int64(*caps.Jobs))
		c.warnIf(!agent, "Caps.Jobs", "has no effect unless an agent tries out a product")
	}
	c.refuseIf(agent && !capped && !l.DryRun, "Caps.PerParticipant", "is missing; an agent that holds a key runs only under a cap")
}

func (c *checker) rates() {
	seen := map[string]bool{}
	for _, model := range slices.Sorted(maps.Keys(c.lab.Rates)) {
		rates, at := c.lab.Rates[model], "Rates."+model
		c.refuseIf(blank(model), "Rates", "has an entry without a model's name")
		c.unique("Rates", strings.TrimSpace(model), seen)
		c.refuseIf(!rates.Input.Known(), at+".Input", "is missing; give the price of a million input tokens")
		c.refuseIf(!rates.Output.Known(), at+".Output", "is missing; give the price of a million output tokens")
		c.money(at+".Input", rates.Input)
		c.money(at+".Output", rates.Output)
		c.money(at+".Cached", rates.Cached)
		c.money(at+".CacheWrite", rates.CacheWrite)
		c.money(at+".LongInput", rates.LongInput)
		c.money(at+".LongOutput", rates.LongOutput)
		c.refuseIf(rates.LongContextAbove == 0 && (rates.LongInput.Known() || rates.LongOutput.Known()), at+".LongContextAbove", "is missing; say above how many input tokens the long-context rates apply")
		c.refuseIf(rates.LongInput.Known() && rates.LongInput.Micros() < rates.Input.Micros() || rates.LongOutput.Known() && rates.LongOutput.Micros() < rates.Output.Micros(),
			at, "makes a long context cheaper than a short one, so that no request's cost could be bounded")
		c.notNegative(at+".LongContextAbove", rates.LongContextAbove)
		c.refuseIf(rates.AsOf.IsZero(), at+".AsOf", "is missing; every estimate states the day on which its prices were read")
		c.refuseIf(!rates.ValidUntil.IsZero() && rates.ValidUntil.Before(rates.AsOf), at+".ValidUntil", "is before the day on which the prices were read")
	}
	c.warnIf(len(c.lab.Rates) > 0 && !c.lab.Paid(), "Rates", "has no effect, because nothing in the lab costs money")
}

func (c *checker) analysis() {
	a := c.lab.Analysis
	c.refuseIf(a.MaxCost.Known() && (a.MaxCost.Micros() <= 0 || a.MaxCost.Micros() > USD(1000).Micros()),
		"Analysis.MaxCost", "must be above $0 and at most $1000; to have no analysis, set {Analysis.Off}")
	c.refuseIf(a.Timeout < 0 || a.Timeout > 10*time.Minute, "Analysis.Timeout", "is %s; it must be positive, and at most ten minutes", a.Timeout)
	c.between("Analysis.MaxOutputTokens", a.MaxOutputTokens, 256, 32768)
	c.refuseIf(utf8.RuneCountInString(a.Question) > 4000, "Analysis.Question", "is too long; shorten it to 4000 characters")
	c.warnIf(a.Off && a != Analysis{Off: true}, "Analysis", "is off, so its other settings have no effect")
	_, planned := c.lab.Subject.(Synthetic)
	c.refuseIf(planned && a.requested(), "Analysis", "has nothing to read, because the subject allows dry runs only; remove it")
}

// item names an element of a list field.
func item(field string, i int) string { return fmt.Sprintf("%s[%d]", field, i) }
