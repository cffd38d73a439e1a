package labs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/labfile"
)

// onDesktop reports whether participants sit at an X desktop in the sandbox.
func (b *builder) onDesktop() bool {
	if b.planned() || b.Execution.Surface != "" {
		return !b.planned() && b.Execution.Surface == "desktop"
	}
	switch source := b.Subject.Source; b.Actors[0].Type {
	case string(OpenAIComputerUse):
		return source == "desktop-cli" || b.Execution.Target == "e2b-desktop" && source != "local-app"
	case "local-agent":
		return b.Execution.Target == "e2b-desktop" && source != "local-app"
	}
	return false
}

func (b *builder) sandbox() {
	e := b.Execution
	_, command := b.lab.Subject.(Command)
	_, running := b.lab.Subject.(URL)
	switch {
	case b.planned():
		b.unusedIf(e.Target != "local", "in a lab that only plans", "execution.target")
	case (command || running) && !b.onDesktop():
		b.unusedIf(e.Target != "local" && e.Target != "host", "because the app is already running and the browser is this machine's", "execution.target")
	case e.Target == "host":
		b.lab.Sandbox = Host{}
	case e.Target == "docker":
		b.lab.Sandbox = Docker{Image: e.Image}
	case e.Target == "e2b-desktop", e.Target == "e2b-terminal":
		b.lab.Sandbox = E2B{Template: e.Desktop.Template, Timeout: e.Desktop.SandboxTimeout.Duration()}
	default:
		b.lab.Sandbox = Bubblewrap{ReadOnly: b.resolveAll(e.ReadOnly)}
	}
	_, bubblewrap := b.lab.Sandbox.(Bubblewrap)
	_, docker := b.lab.Sandbox.(Docker)
	_, e2b := b.lab.Sandbox.(E2B)
	b.unusedIf(!bubblewrap, "unless the subject runs in bubblewrap", "execution.readOnly")
	b.unusedIf(!docker, "unless the subject runs in Docker", "execution.image")
	b.unusedIf(!e2b, "unless the subject runs on E2B", "execution.desktop.template", "execution.desktop.sandboxTimeoutMs")
}

func (b *builder) desktop() {
	const key = "execution.desktop.browser"
	browser := b.Execution.Desktop.Browser
	if browser == "default" {
		browser = ""
	}
	b.unusedIf(b.planned(), "in a lab that only plans", "execution.surface")
	if b.onDesktop() {
		b.lab.Desktop = &XDesktop{Browser: browser}
		return
	}
	b.refuseIf(browser == "firefox" && b.lab.usesBrowser() && !b.planned(), key, "can be firefox only on an X desktop; set execution.surface: desktop, or remove it")
	b.unusedIf(browser != "", "without an X desktop; HUMANISH_BROWSER chooses this machine's browser", key)
}

func (b *builder) browser() {
	in := b.Browser
	out := Browser{
		Origins: in.Origins, Files: b.resolveAll(in.Files), SetUp: b.steps("browser.setUp", in.SetUp, "/"),
		Locale: in.Locale, TimeZone: in.TimeZone, ColorScheme: in.ColorScheme, Visible: in.Visible, Remote: in.Remote,
		Camera: b.Execution.Desktop.Media.Camera.Source, GrantMedia: b.Policies.MediaPermission == "granted",
		Cookies: cookiesOf(in.Cookies), SlowMotion: in.SlowMotion.Duration(), HoldOnFailure: in.HoldOnFailure,
	}
	if out.Camera != "synthetic" {
		out.Camera = b.resolve(out.Camera)
	}
	if !b.file.Has("browser") {
		b.keys["Browser"] = "execution.desktop.media"
	}
	const microphone = "execution.desktop.media.microphone"
	b.refuseIf(b.file.Has(microphone), microphone, "is not supported: participants cannot speak, so a study that needs one would mislead; remove it")
	b.lab.Browser = out
}

// caps applies both blocks to every lab, so that no declared limit is passed over.
func (b *builder) caps() {
	caps := &b.lab.Caps
	for key, in := range map[string]labfile.Caps{"execution.caps": b.Execution.Caps, "scenario.caps": b.Scenario.Caps} {
		caps.PerParticipant = lowerAmount(caps.PerParticipant, in.MaxUSD)
		caps.Total = lowerAmount(caps.Total, in.MaxTotalUSD)
		caps.Turns, caps.Tokens = lower(caps.Turns, in.MaxTurns), lower(caps.Tokens, in.MaxTokens)
		caps.Reserve = caps.Reserve || in.Reserve
		if in.MaxJobs != nil && (caps.Jobs == nil || *in.MaxJobs < *caps.Jobs) {
			caps.Jobs = in.MaxJobs
		}
		if in.MaxMinutes != nil {
			limit := time.Duration(*in.MaxMinutes * float64(time.Minute))
			b.refuseIf(limit < time.Millisecond && !b.lab.DryRun, key+".maxMinutes", "leaves a live session no time; give it some")
			b.lab.SessionTimeout = lower(b.lab.SessionTimeout, limit.Truncate(time.Millisecond))
		}
	}
	if b.file.Has("scenario.caps") && !b.file.Has("execution.caps") {
		b.keys["Caps"], b.keys["Caps.Jobs"] = "scenario.caps", "scenario.caps.maxJobs"
	}
	if b.Subject.Source == "terminal-product" && !b.lab.DryRun {
		b.refuseIf(!caps.PerParticipant.Known() && !caps.Total.Known(), "scenario.caps.maxUsd", "is missing; an agent that holds a key runs only under a cap")
		b.refuseIf(cmp.Or(b.Scenario.Caps.MaxMinutes, b.Execution.Caps.MaxMinutes) == nil, "scenario.caps.maxMinutes", "is missing; say when a live agent is to be ended")
	}
}

func lowerAmount(have Money, dollars *float64) Money {
	if dollars == nil || have.Known() && have.Micros() < USD(*dollars).Micros() {
		return have
	}
	return USD(*dollars)
}

func (b *builder) rates() {
	for _, model := range slices.Sorted(maps.Keys(b.Rates)) {
		if b.lab.Rates == nil {
			b.lab.Rates = map[string]Rates{}
		}
		in := b.Rates[model]
		b.keys["Rates."+model] = "rates." + model
		b.lab.Rates[model] = Rates{
			Input: USD(in.Input), Output: USD(in.Output), Cached: lowerAmount(Money{}, in.Cached), CacheWrite: lowerAmount(Money{}, in.CacheWrite),
			LongContextAbove: in.LongContextAbove, AsOf: in.AsOf, ValidUntil: in.ValidUntil,
			LongInput: lowerAmount(Money{}, in.LongInput), LongOutput: lowerAmount(Money{}, in.LongOutput),
		}
	}
}

func (b *builder) acceptedSignals() {
	for _, p := range b.Review.AcceptedSignals {
		b.lab.AcceptedSignals = append(b.lab.AcceptedSignals, SignalPattern{Kind: SignalKind(p.Kind), Part: p.Part})
	}
}

func (b *builder) analysis() {
	switch in := b.Review.Analysis; {
	case in == nil:
	case in.On != nil && *in.On:
		b.lab.Analysis = Analysis{MaxCost: USD(3)}
	case in.On != nil:
		b.lab.Analysis = Analysis{Off: true}
	default:
		b.lab.Analysis = Analysis{MaxCost: USD(in.MaxCostUSD), Model: in.Model, Question: in.Question, Timeout: in.Timeout.Duration(), MaxOutputTokens: in.MaxOutputTokens}
	}
}

func (b *builder) mail() {
	in := b.Comms.Email
	if in == nil {
		return
	}
	mail := &Mail{
		APIEnv: in.InjectEnv, Port: in.Port, LinkOrigin: in.LinkOrigin,
		HostEnv: in.SMTP.HostEnv, PortEnv: in.SMTP.PortEnv, SMTPPort: in.SMTP.Port,
		UserEnv: in.SMTP.UserEnv, PasswordEnv: in.SMTP.PasswordEnv, User: in.SMTP.User, Password: in.SMTP.Password,
		ExternalURL: in.External.CatchBaseURL, ExternalInboxURL: in.External.InboxBaseURL, ExternalTokenEnv: in.External.AuthTokenEnv,
	}
	for i, recipient := range in.Recipients {
		if mail.Addresses == nil {
			mail.Addresses = map[string]string{}
		}
		b.refuseIf(mail.Addresses[recipient.Lane] != "", item("comms.email.recipients", i), "names %q a second time; keep one", recipient.Lane)
		mail.Addresses[recipient.Lane] = cmp.Or(recipient.Address, strings.ToLower(recipient.Lane)+"@example.test")
	}
	b.lab.Mail = mail
}

// inert warns of keys that humanish knows and that change nothing here.
func (b *builder) inert() {
	p := b.Policies
	b.unusedIf(true, "here; personas are read from humanish/personas/ID.yaml", "personas")
	b.unusedIf(true, "here; write the steps under actors[0].steps", "scenario.inline")
	b.unusedIf(true, "here; judge a run with matchers, or with humanish gate", "review.scorer", "review.scoring", "review.milestones", "review.vocabulary")
	b.unusedIf(true, "here; execution.timeoutMs bounds a session", "execution.completionTimeoutMs")
	b.unusedIf(true, "here, where no world is exposed to the internet", "subject.exposure")
	b.unusedIf(true, "here", "execution.desktop.codexAppServer", "actors[0].laneFocus.id", "actors[0].laneFocus.label")
	b.unusedIf(b.Defaults.Open, "here; a run prints the path of its Observer page", "defaults.open")
	b.unusedIf(b.Execution.Terminal.Stdin == "planned", "here; nothing is sent to an agent's input", "execution.terminal.stdin")
	const grantsNothing = "here; a subject gets only the variables that the lab names"
	b.unusedIf(p.AllowPrivateRepoAccess, grantsNothing, "policies.allowPrivateRepoAccess")
	b.unusedIf(p.AllowProviderCredentials, grantsNothing, "policies.allowProviderCredentials")
	b.unusedIf(p.AllowPaymentCredentials, grantsNothing, "policies.allowPaymentCredentials")
	b.unusedIf(p.AllowGitHubMutation, grantsNothing, "policies.allowGitHubMutation")
}
