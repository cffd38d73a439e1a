package labs

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/humanishtest/humanish/internal/base/labfile"
	"github.com/humanishtest/humanish/internal/base/suggest"
)

const (
	actorKey = "actors[0]"
	scripted = "scripted-browser"
)

func actorTypes() []string {
	return []string{scripted, "explorer", string(OpenAIComputerUse), string(OpenAITools), string(AnthropicTools), string(AnthropicComputerUse), chatTools, "local-agent", "codex-exec", "custom"}
}

func (b *builder) participants() {
	a, l := b.Actors[0], &b.lab
	var script scenario
	if a.Type == scripted {
		script = b.script(actorKey+".steps", a.Steps, "scenario.ref", b.Scenario.Ref)
	}
	l.Actor = b.actor(a.Seat, script.steps)
	l.Mission = cmp.Or(a.Mission, script.goal)
	l.Persona = b.persona(actorKey+".persona", cmp.Or(a.Persona, script.persona))
	l.Device = Device(b.Execution.Desktop.Device)
	l.StopWhen = b.criterion(actorKey+".stopWhen", a.StopWhen)
	l.SignIn = b.signIn(actorKey+".signIn", a.SignIn)
	l.Dwell = b.dwell(actorKey+".dwell", a.Dwell)
	for i, task := range a.Tasks {
		l.Tasks = append(l.Tasks, Task{ID: task.ID, Goal: task.Goal, Success: b.criterion(item(actorKey+".tasks", i)+".success", task.Success)})
	}
	b.fanOut()
	b.enterAt(script.entry)
	b.screens()
	b.checkActorType()
	b.unusedActorKeys()
}

// actor returns the lab's kind of actor, with a seat's own model and effort.
func (b *builder) actor(seat labfile.Seat, steps Steps) Actor {
	a, e := b.Actors[0], b.Execution
	model := cmp.Or(seat.Model, a.Model)
	switch a.Type {
	case scripted:
		return steps
	case string(OpenAIComputerUse), string(OpenAITools):
		return OpenAI{
			Model: model, Mode: OpenAIMode(a.Type), ReasoningEffort: cmp.Or(seat.ReasoningEffort, a.ReasoningEffort),
			Frames: a.Frames, BaseURL: a.BaseURL, Free: a.Free, MaxOutputTokens: a.MaxOutputTokens, Stateless: a.Stateless, Acknowledge: a.Acknowledge,
			Headers: a.Headers,
		}
	case string(AnthropicTools), string(AnthropicComputerUse):
		return Anthropic{
			Model: model, Mode: AnthropicMode(a.Type), ReasoningEffort: cmp.Or(seat.ReasoningEffort, a.ReasoningEffort),
			Frames: a.Frames, BaseURL: a.BaseURL, Headers: a.Headers, Free: a.Free, MaxOutputTokens: a.MaxOutputTokens,
		}
	case chatTools:
		return Chat{
			Model: model, ReasoningEffort: cmp.Or(seat.ReasoningEffort, a.ReasoningEffort),
			Frames: a.Frames, BaseURL: a.BaseURL, KeyEnv: a.KeyEnv, Headers: a.Headers, Free: a.Free, MaxOutputTokens: a.MaxOutputTokens,
		}
	case "explorer":
		return Explorer{Seed: int64(a.Seed), MaxActions: a.MaxActions, Avoid: a.Avoid, Disposable: a.Disposable, Values: a.Values}
	case "local-agent":
		return LocalAgent{Program: a.LocalAgent, Model: model}
	case "codex-exec":
		return CodexExec{Model: model, Version: e.Runtime.Version, KeyOutside: e.RuntimeAuth == "openai-egress", Egress: e.EgressAllow}
	}
	return nil
}

func (b *builder) checkActorType() {
	a := b.Actors[0]
	b.refuseIf(!b.planned() && !slices.Contains(actorTypes(), a.Type), actorKey+".type", "cannot be %q; %s", a.Type, suggest.Advice(a.Type, actorTypes()))
	stepless := slices.ContainsFunc(b.lab.declared(), func(p Participant) bool {
		steps, script := p.Actor.(Steps)
		return script && len(steps) == 0
	})
	b.refuseIf(stepless && b.Scenario.Ref == "" && !b.planned() && len(b.problems) == 0, "scenario.ref", "is missing; name the scenario that the script performs, or write actors[0].steps")
	b.refuseIf(b.file.Has("execution.egressAllow") && len(b.Execution.EgressAllow) == 0, "execution.egressAllow", "is empty; list the hosts that the agent may reach, or remove it")
}

func (b *builder) unusedActorKeys() {
	a := b.Actors[0]
	why := "on an actor of type " + a.Type
	seats := []string{actorKey}
	for i := range b.lanes() {
		seats = append(seats, item(b.keys["Participants"], i))
	}
	_, openAI := b.lab.Actor.(OpenAI)
	_, served := modelOf(b.lab.Actor)
	for _, seat := range seats {
		b.unusedIf(!served, why, seat+".reasoningEffort")
		b.unusedIf(b.lab.Actor == nil || a.Type == scripted || a.Type == "explorer", why, seat+".model")
	}
	for _, key := range []string{"baseUrl", "free", "frames", "headers", "maxOutputTokens"} {
		b.unusedIf(!served, why, actorKey+"."+key)
	}
	b.unusedIf(!openAI, why, actorKey+".stateless", actorKey+".acknowledge")
	b.unusedIf(a.Type != chatTools, why, actorKey+".keyEnv")
	b.unusedIf(a.Type != "explorer", why, actorKey+".seed", actorKey+".maxActions", actorKey+".avoid", actorKey+".disposable", actorKey+".values")
	b.unusedIf(a.Type != "local-agent", why, actorKey+".localAgent")
	b.unusedIf(a.Type != scripted, why, actorKey+".steps", "scenario.ref")
	b.unusedIf(a.Type != "codex-exec", why, "execution.terminal", "execution.runtimeAuth", "execution.runtime", "execution.egressAllow")
	b.unusedIf(a.Type == "codex-exec" && b.Execution.RuntimeAuth == "openai-env", "as openai-env: the key never enters the sandbox", "execution.runtimeAuth")
}

func (b *builder) lanes() []labfile.Lane { return slices.Concat(b.Actors[0].Lanes, b.Actors[0].Roster) }

func (b *builder) fanOut() {
	a := b.Actors[0]
	forms := slices.DeleteFunc([]string{actorKey + ".count", actorKey + ".lanes", actorKey + ".roster"}, func(key string) bool { return !b.file.Has(key) })
	switch {
	case len(forms) > 1:
		b.refuse(forms[1], "cannot be used with %s; keep one", forms[0])
	case len(forms) == 0 || a.Count > 0:
		b.identical()
	case len(b.lanes()) == 0 || len(b.lanes()) > MaxParticipants:
		b.refuse(forms[0], "has %d entries; a lab has from 1 to %d participants", len(b.lanes()), MaxParticipants)
	default:
		b.keys["Participants"] = forms[0]
		b.refuseIf(b.file.Has(actorKey+".laneFocus"), actorKey+".laneFocus", "cannot be used with %s; give each lane its instruction", forms[0])
		for i, lane := range b.lanes() {
			key := item(forms[0], i)
			b.keys[item("Participants", i)+".Actor"] = key
			b.refuseIf(len(a.Roster) > 0 && (lane.ID == "" || lane.Count == 0), key, "needs an id and a count")
			b.lab.Participants = append(b.lab.Participants, b.lane(key, lane))
		}
	}
}

// identical seats the participants of a lab that lists none.
func (b *builder) identical() {
	a := b.Actors[0]
	switch {
	case b.planned():
		b.lab.Count = cmp.Or(a.Count, b.Subject.Clone.Fanout, min(len(b.Subject.Repos), MaxParticipants), 4)
	case a.Type == scripted && a.Count > 2:
		b.refuse(actorKey+".count", "of a script is 1, or 2 for a desktop and a phone; for more, use roster or execution.repeat")
	case a.Type == scripted && a.Count == 2:
		b.lab.Participants = []Participant{{ID: "desktop"}, {ID: "mobile", Device: Mobile}}
	default:
		b.lab.Count = a.Count
	}
	b.adjust(func(p *Participant) { p.Instruction, p.Limits = a.LaneFocus.Instruction, limitsOf(a.Limits) })
	for i := range 2 {
		at := item("Participants", i)
		b.keys[at], b.keys[at+".Instruction"], b.keys[at+".Entry"] = actorKey, actorKey+".laneFocus.instruction", "scenario.ref"
	}
}

// adjust changes every participant. A lab that only counts them gets a list if that changes anything.
func (b *builder) adjust(change func(*Participant)) {
	for i := range b.lab.Participants {
		change(&b.lab.Participants[i])
	}
	var p Participant
	if change(&p); len(b.lab.Participants) == 0 && !reflect.ValueOf(p).IsZero() {
		p.Count, b.lab.Count = b.lab.Count, 0
		b.lab.Participants = []Participant{p}
	}
}

// enterAt gives an entry path to participants that have none.
func (b *builder) enterAt(path string) {
	b.adjust(func(p *Participant) { p.Entry = cmp.Or(p.Entry, path) })
}

func (b *builder) lane(key string, lane labfile.Lane) Participant {
	p := Participant{
		ID: lane.ID, Count: lane.Count, Instruction: lane.Instruction, Device: Device(lane.Device),
		Entry: lane.Entry, Target: lane.Target, Host: lane.Host, Limits: limitsOf(cmp.Or(lane.Limits, b.Actors[0].Limits)),
		StopWhen: b.criterion(key+".stopWhen", lane.StopWhen), Dwell: b.dwell(key+".dwell", lane.Dwell),
		SignIn: b.signIn(key+".signIn", lane.SignIn),
	}
	switch {
	case len(lane.Steps) > 0 || lane.Scenario != "":
		script := b.script(key+".steps", lane.Steps, key+".scenario", lane.Scenario)
		p.Actor, p.Entry, lane.Persona = script.steps, cmp.Or(p.Entry, script.entry), cmp.Or(lane.Persona, script.persona)
		b.unusedIf(b.Actors[0].Type != scripted, "on a lane that performs a script", key+".model", key+".reasoningEffort")
	case lane.Model+lane.ReasoningEffort != "" && b.Actors[0].Type != scripted:
		p.Actor = b.actor(lane.Seat, nil)
	}
	p.Persona = b.persona(key+".persona", lane.Persona)

	tags := map[string]string{"actorType": lane.ActorType, "surface": lane.Surface, "caseGroup": lane.CaseGroup}
	maps.Copy(tags, lane.Tags)
	if maps.DeleteFunc(tags, func(_, value string) bool { return value == "" }); len(tags) > 0 {
		p.Tags = tags
	}
	b.refuseIf(lane.Device != "" && b.file.Has("execution.desktop.resolution"), key+".device", "cannot be used with execution.desktop.resolution; keep one")
	return p
}

func limitsOf(l *labfile.Limits) Limits {
	if l == nil {
		return Limits{}
	}
	return Limits{KeyboardOnly: l.KeyboardOnly, ScreenReader: l.ScreenReader, Zoom: l.Zoom, Vision: l.Vision, Network: l.Network}
}

// screens applies the resolution to everyone, and the fidelity to phones and tablets.
func (b *builder) screens() {
	d := b.Execution.Desktop
	if d.Resolution != nil && len(d.Resolution) != 2 {
		b.refuse("execution.desktop.resolution", "must be a width and a height, such as [1440, 950]")
		return
	}
	handheld := func(p Participant) bool { return Participant{Device: cmp.Or(p.Device, b.lab.Device)}.Screen().Mobile }
	b.unusedIf(!slices.ContainsFunc(b.lab.Roster(), handheld), "without a participant on a phone or a tablet", "execution.desktop.fidelity")
	b.adjust(func(p *Participant) {
		if d.Resolution != nil {
			p.Viewport.Width, p.Viewport.Height = d.Resolution[0], d.Resolution[1]
		}
		if f := d.Fidelity; f != nil && handheld(*p) {
			v := &p.Viewport
			v.Scale, v.UserAgent, v.NoMobile = f.DeviceScaleFactor, f.UserAgent, !f.MobileEmulation
			v.NoTouch = !*cmp.Or(f.Touch, &f.MobileEmulation)
			if v.NoMobile {
				v.Scale = cmp.Or(v.Scale, 1)
			}
		}
	})
	for i := range b.lab.Participants {
		at := item("Participants", i) + ".Viewport"
		b.keys[at], b.keys[at+".UserAgent"] = "execution.desktop.resolution", "execution.desktop.fidelity.userAgent"
	}
}

func (b *builder) criterion(key string, in *labfile.Criterion) Condition {
	if in == nil {
		return Condition{}
	}
	b.refuseIf(len(in.Any) == 0, key+".any", "is empty; give it a rule, such as textIncludes: Thank you")
	rules := make([]Condition, len(in.Any))
	for i, rule := range in.Any {
		at := item(key+".any", i)
		b.refuseIf(rule.ID != "" && (len(rule.ID) > 80 || !tokenPattern.MatchString(rule.ID)), at+".id", `must be at most 80 ASCII letters, digits, "_", "." and "-"`)
		rules[i] = b.rule(at, rule).Named(cmp.Or(rule.ID, fmt.Sprintf("rule-%02d", i+1)))
	}
	return AnyOf(rules...)
}

func (b *builder) rule(key string, in labfile.Rule) Condition {
	parts := append(b.clauses(key, in.Clauses), b.negated(key, in.Not)...)
	b.refuseIf(len(parts) == 0, key, "checks nothing; give it a condition, such as textIncludes: Thank you")
	return AllOf(parts...)
}

func (b *builder) dwell(key string, in *labfile.Dwell) Dwell {
	if in == nil {
		return Dwell{}
	}
	return Dwell{For: in.For.Duration(), Every: in.Every.Duration(), When: b.criterion(key+".when", in.When), Stop: in.Then == "stop"}
}
