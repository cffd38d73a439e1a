package labs

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (c *checker) participants() {
	l := c.lab
	c.between("Count", l.Count, 1, MaxParticipants)
	c.refuseIf(l.Count != 0 && len(l.Participants) > 0, "Count", "cannot be used with {Participants}; keep one")
	c.notNegative("Concurrency", int64(l.Concurrency))
	c.between("Repeat", l.Repeat, 1, MaxSessions)
	c.persona("Persona", l.Persona)
	c.device("Device", l.Device)
	if l.Actor != nil {
		c.actor("Actor", l.Actor)
	}
	if len(l.Participants) > MaxParticipants {
		c.refuse("Participants", "has %d entries, and a lab may have %d; split the lab", len(l.Participants), MaxParticipants)
		return
	}
	for i, p := range l.Participants {
		c.participant(item("Participants", i), p)
	}
	c.roster()
	c.seats()
}

func (c *checker) roster() {
	l, roster := c.lab, c.lab.Roster()
	if len(roster) > MaxParticipants {
		c.refuseIf(len(l.Participants) > 0, "Participants", "adds up to more than the %d that a lab may have; split the lab, or use {Repeat}", MaxParticipants)
		return
	}
	c.refuseIf(l.Repeat <= MaxSessions && l.Repeat*len(roster) > MaxSessions, "Repeat",
		"makes %d sessions, and a run may have %d; lower it", l.Repeat*len(roster), MaxSessions)
	ids := map[string]bool{}
	for _, p := range roster {
		c.unique("Participants", p.ID, ids)
	}
	_, running := l.Subject.(URL)
	c.warnIf(running && l.Repeat > 1, "Repeat", "cannot give a running app a fresh world, so each session sees what the earlier ones left")
}

func (c *checker) participant(at string, p Participant) {
	l := c.lab
	if p.ID != "" && p.Count > 0 {
		c.token(at+".ID", p.ID, 37)
	} else if p.ID != "" {
		c.token(at+".ID", p.ID, 40)
	}
	c.between(at+".Count", p.Count, 1, MaxParticipants)
	c.persona(at+".Persona", p.Persona)
	if p.Actor != nil {
		c.actor(at+".Actor", p.Actor)
	}
	c.device(at+".Device", p.Device)
	c.viewport(at+".Viewport", p.Viewport)
	c.limits(at+".Limits", p.Limits)
	c.condition(at+".StopWhen", p.StopWhen)
	c.dwell(at+".Dwell", p.Dwell)
	c.signIn(at+".SignIn", p.SignIn)
	c.path(at+".Entry", p.Entry)
	c.warnIf(p.Entry != "" && !l.usesBrowser() && l.Desktop == nil, at+".Entry", "has no effect without a browser")
	if p.Target != "" {
		c.target(at+".Target", p.Target, "http", "https")
		_, running := l.Subject.(URL)
		c.refuseIf(!running, at+".Target", "needs a subject that is a URL, since the lab would start its own subject for nobody; remove it")
		c.refuseIf(l.SharedWorld != nil, at+".Target", "would take the role out of the shared world; give it an entry path instead")
	}
}

func (c *checker) persona(at string, p Persona) {
	levels := []string{string(LevelLow), string(LevelMedium), string(LevelHigh)}
	c.oneOf(at+".Patience", string(p.Patience), levels...)
	c.oneOf(at+".Confidence", string(p.Confidence), levels...)
}

func deviceNames() []string {
	return []string{string(Desktop), string(Wide), string(Tablet), string(Mobile), string(SmallMobile), string(NarrowMobile)}
}

func (c *checker) device(at string, d Device) {
	c.oneOf(at, string(d), deviceNames()...)
	c.warnIf(d != "" && !c.lab.usesBrowser() && c.lab.Desktop == nil, at, "has no effect without a browser")
}

func (c *checker) viewport(at string, v Viewport) {
	c.between(at+".Width", v.Width, 100, 7680)
	c.between(at+".Height", v.Height, 100, 7680)
	c.refuseIf(!(v.Scale >= 0 && v.Scale <= 4), at+".Scale", "is %v; it must be above 0 and at most 4", v.Scale)
	c.refuseIf(v.Mobile && v.NoMobile || v.Touch && v.NoTouch, at, "turns the same thing on and off; keep one")
	c.refuseIf(strings.ContainsAny(v.UserAgent, "\r\n\x00"), at+".UserAgent", "must be one line")
	c.warnIf(v != Viewport{} && !c.lab.usesBrowser() && c.lab.Desktop == nil, at, "has no effect without a browser")
}

func (c *checker) limits(at string, limits Limits) {
	c.refuseIf(limits != Limits{} && !c.lab.usesBrowser(), at, "can be enforced by this machine's browser only; remove it")
	c.refuseIf(limits.Zoom != 0 && !(limits.Zoom >= 0.25 && limits.Zoom <= 5), at+".Zoom", "is %v; it must be from 0.25 to 5, where 2 is 200%%", limits.Zoom)
	c.oneOf(at+".Vision", limits.Vision, "protanopia", "deuteranopia", "tritanopia", "achromatopsia")
	c.oneOf(at+".Network", limits.Network, "slow-3g", "fast-3g", "slow-4g")
}

// seats checks each participant together with what it takes from the lab.
func (c *checker) seats() {
	l := c.lab
	_, planned := l.Subject.(Synthetic)
	for i, p := range l.declared() {
		at := "Actor"
		if len(l.Participants) > 0 && l.Participants[i].Actor != nil {
			at = item("Participants", i) + ".Actor"
		}
		switch {
		case planned:
		case p.Actor == nil:
			c.needFromGo("Actor", "is missing; say what decides for participants, such as labs.Script(...) or labs.OpenAI{}")
		default:
			c.seat(at, p)
			c.explorerSeat(at, p)
		}
		if _, script := p.Actor.(Steps); script {
			c.warnIf(p.Instruction != "", item("Participants", i)+".Instruction", "has no effect, because a script reads nothing")
		}
	}
}

func (c *checker) seat(at string, p Participant) {
	l := c.lab
	_, product := l.Subject.(Product)
	_, agent := p.Actor.(CodexExec)
	c.refuseIf(product && !agent, at, "cannot try out a product, which takes a codex-exec agent; use a terminal subject instead")
	c.refuseIf(agent && !product && l.Subject != nil, at, "is an agent that tries out a product, and the subject is none; use another actor")

	_, terminal := l.Subject.(Terminal)
	frameless := terminal && l.Desktop == nil && l.Executor == nil
	switch a := p.Actor.(type) {
	case Steps:
		c.refuseIf(len(a) == 0 && p.StopWhen.IsZero() && p.Dwell.For == 0 && len(l.Tasks) == 0, at, "is a script with no steps and nothing to check; add a step, or set {StopWhen}")
	case Custom:
		c.refuseIf(a.Needs.Frame && (frameless || p.Limits.ScreenReader), at, "needs screenshots, which a terminal or a screen reader does not give")
		c.refuseIf(a.Needs.Outline && l.Desktop != nil, at, "needs an outline, which a desktop does not give")
	case OpenAI, Anthropic, Chat:
		m, _ := modelOf(a)
		c.refuseIf(m.pixels && (frameless || p.Limits.ScreenReader), at, "looks at screenshots, which a terminal or a screen reader does not give; use the %s mode", m.toolsMode)
		c.refuseIf(!m.pixels && l.Desktop != nil, at, "reads an outline, which a desktop does not give; use the %s mode", m.pixelMode)
	}
	switch p.Actor.(type) {
	case OpenAI, Anthropic, Chat, LocalAgent, CodexExec:
		c.warnIf(blank(l.Mission+p.Instruction) && len(l.Tasks) == 0, "Mission", "is empty, so the model is not told what to achieve")
	}
}

func (c *checker) onlyScripts() bool {
	return !slices.ContainsFunc(c.lab.declared(), func(p Participant) bool {
		_, script := p.Actor.(Steps)
		return !script
	})
}

var (
	versionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	hostPattern    = regexp.MustCompile(`^(\*\.)?[A-Za-z0-9][A-Za-z0-9.-]*(:\d+)?$`)
)

func (c *checker) actor(at string, actor Actor) {
	switch a := actor.(type) {
	case Steps:
		c.steps(at, a)
	case Explorer:
		c.explorer(at, a)
	case Rule:
		c.refuseIf(a == nil, at, "is a nil function; give one that decides each turn")
	case Custom:
		c.refuseIf(a.New == nil, at+".New", "is missing; give a function that makes each participant's provider")
	case OpenAI:
		c.openAI(at, a)
	case Anthropic:
		c.anthropic(at, a)
	case Chat:
		c.chat(at, a)
	case LocalAgent:
		c.oneOf(at+".Program", a.Program, "codex", "claude")
		c.refuseIf(c.lab.Caps.Reserve, "Caps.Reserve", "needs a bound on each request, which a local agent does not give; remove it")
		c.refuseIf(strings.HasPrefix(a.Model, "-"), at+".Model", "%q is not the name of a model", a.Model)
	case CodexExec:
		c.refuseIf(strings.HasPrefix(a.Model, "-"), at+".Model", "%q is not the name of a model", a.Model)
		c.refuseIf(a.Version != "" && !versionPattern.MatchString(a.Version), at+".Version", "%q is not an exact version; write one such as 0.130.0", a.Version)
		for i, host := range a.Egress {
			c.refuseIf(!hostPattern.MatchString(host), item(at+".Egress", i), "%q is not a host; write one such as registry.example.com", host)
		}
		_, onHost := c.lab.Sandbox.(Host)
		c.refuseIf(onHost, "Sandbox", "is this machine, where neither the key nor the network can be kept from an agent; use a sandbox")
	default:
		c.notAValue(at, a)
	}
}

func (c *checker) steps(at string, steps []Action) {
	for i, step := range steps {
		c.step(item(at, i), step)
	}
}

func (c *checker) step(at string, a Action) {
	c.duration(at+".Wait", a.Wait)
	c.oneOf(at+".Button", a.Button, "left", "right", "middle")
	untargeted := a.Target.IsZero()
	switch a.Kind {
	case ActionFill, ActionSelect, ActionCheck, ActionUncheck, ActionWaitFor:
		c.refuseIf(untargeted, at, "names no control; give it a target")
	case ActionDrag:
		c.refuseIf(len(a.Path) < 2 && (untargeted || a.To.IsZero()), at, "goes nowhere; give it two targets, or a path of two points or more")
	case ActionKeypress:
		c.refuseIf(len(a.Keys) == 0, at, "presses no key; name one, such as Enter")
	case ActionNavigate:
		c.refuseIf(blank(a.Text), at, "goes nowhere; give it a path, such as /")
	case ActionWaitUntil:
		c.refuseIf(a.Until.IsZero(), at, "waits for nothing; give it a condition")
		c.condition(at, a.Until)
	case ActionInspect, ActionPause:
		c.debuggingStep(at, a)
	case ActionUpload:
		for _, name := range a.Files {
			declared := slices.ContainsFunc(c.lab.Browser.Files, func(file string) bool { return filepath.Base(file) == name })
			c.refuseIf(!declared && c.lab.usesBrowser(), at, "uploads %q, which is not the base name of one of {Browser.Files}; add it there", name)
		}
	case ActionClick, ActionDoubleClick, ActionMove, ActionScroll, ActionType, ActionWait, ActionScreenshot,
		ActionBack, ActionForward, ActionAcceptDialog, ActionDismissDialog:
	default:
		c.refuseIf(a.Kind == "" || c.lab.Executor == nil, at+".Kind", "cannot be %q; use a step such as labs.Click or labs.Fill", a.Kind)
	}
}
