package labs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/labfile"
	"github.com/humanishtest/humanish/internal/base/suggest"
)

// scenario is a script, with what its file says of the lab.
type scenario struct {
	steps                Steps
	entry, goal, persona string
}

// script returns steps that are written in place, or those of the scenario that ref names.
func (b *builder) script(stepsKey string, steps []labfile.Step, refKey, ref string) scenario {
	if ref == "" {
		return scenario{steps: b.steps(stepsKey, steps, "/")}
	}
	b.refuseIf(len(steps) > 0, stepsKey, "cannot be used with %s; keep one", refKey)
	path := b.find(refKey, "scenarios", ref)
	if path == "" {
		advice := "write humanish/scenarios/" + ref + ".yaml"
		if ids := b.available("scenarios"); len(ids) > 0 {
			advice = suggest.Advice(ref, ids)
		}
		b.refuse(refKey, "names the scenario %q, which has no file; %s", ref, advice)
		return scenario{}
	}
	var doc labfile.Scenario
	file := b.read(refKey, path, &doc)
	if file == nil {
		return scenario{}
	}
	in, start := b.in(file), doc.Browser.StartPath
	in.refuseIf(len(doc.Browser.Steps) == 0, "browser.steps", "is missing; a script performs these, and not the steps that only describe it")
	in.refuseIf(start != "" && !isPath(start), "browser.startPath", "%q must start with one slash, such as /sign-in", start)
	in.unusedIf(doc.Mode == "dry-run" && !b.lab.DryRun, "here; the lab's scenario.mode decides", "mode")
	s := scenario{steps: in.steps("browser.steps", doc.Browser.Steps, cmp.Or(start, "/")), goal: doc.Goal, persona: doc.Persona}
	if start != "/" {
		s.entry = start
	}
	return s
}

func (b *builder) steps(key string, steps []labfile.Step, start string) Steps {
	var script Steps
	for i, step := range steps {
		if i == 0 && step.Action == "goto" {
			step.Expect.StateChanged = false // the entry page has already loaded, and may be the same
		}
		script = append(script, b.step(item(key, i), step, start)...)
	}
	return script
}

// stepForm says what an action becomes, and which keys it reads. One in capitals is required.
type stepForm struct {
	kind  ActionKind
	reads string
}

var stepForms = map[string]stepForm{
	"goto":            {ActionNavigate, "path"},
	"click":           {ActionClick, "TARGET"},
	"doubleClick":     {ActionDoubleClick, "TARGET"},
	"hover":           {ActionMove, "TARGET"},
	"drag":            {ActionDrag, "TARGET TO"},
	"fill":            {ActionFill, "TARGET VALUE"},
	"select":          {ActionSelect, "TARGET VALUE"},
	"check":           {ActionCheck, "TARGET"},
	"uncheck":         {ActionUncheck, "TARGET"},
	"upload":          {ActionUpload, "TARGET FILES"},
	"type":            {ActionType, "VALUE"},
	"press":           {ActionKeypress, "KEYS"},
	"back":            {ActionBack, ""},
	"forward":         {ActionForward, ""},
	"acceptDialog":    {ActionAcceptDialog, "value"},
	"dismissDialog":   {ActionDismissDialog, ""},
	"wait":            {ActionWait, ""},
	"waitFor":         {ActionWaitFor, "TARGET"},
	"inspect":         {ActionInspect, ""},
	"pause":           {ActionPause, ""},
	"waitUntil":       {"", ""},
	"waitForSelector": {ActionWaitFor, "TARGET"},
	"waitForText":     {ActionWaitUntil, "value text"},
	"assertText":      {ActionWaitUntil, "value text"},
}

// step returns a step's action, followed by one for each thing that it expects.
func (b *builder) step(key string, in labfile.Step, start string) []Action {
	form := stepForms[in.Action]
	if form.kind == ActionWaitFor && targetOf(in.Target).IsZero() {
		in.Selector, in.Expect.SelectorVisible = in.Expect.SelectorVisible, ""
	}
	b.checkStep(key, in, strings.Fields(form.reads))
	action := Action{Kind: form.kind, MustChange: in.Expect.StateChanged}
	switch reads := strings.ToLower(form.reads); form.kind {
	case ActionNavigate:
		action.Text = cmp.Or(in.Path, start)
	case ActionWaitUntil:
		text := cmp.Or(strings.TrimSpace(in.Value), in.Text)
		if text == "" {
			text, in.Expect.Text = in.Expect.Text, ""
		}
		b.refuseIf(text == "", key, "waits for no text; give it expect.text")
		action.Until = TextIncludes(text)
	default:
		if strings.Contains(reads, "target") {
			action.Target, action.To, action.Files = targetOf(in.Target), targetOf(in.To), in.Files
		}
		action.Text, action.Keys = in.Value, in.Keys
	}
	actions := append([]Action{action}, expectations(in.Expect)...)
	for _, c := range append(b.pageClauses(key+".expect", in.Expect.PageClauses), b.negated(key+".expect", in.Expect.Not)...) {
		actions = append(actions, WaitUntil(c))
	}
	if in.Action == "waitUntil" { // it has only its expectations
		actions = actions[1:]
		b.refuseIf(len(actions) == 0, key, "waits for nothing; give it an expect, such as gone or textMatches")
		b.unusedIf(true, "on a step that does nothing", key+".expect.stateChanged")
	}
	for i := range actions {
		actions[i].Label, actions[i].Wait = cmp.Or(in.Label, in.ID), in.Timeout.Duration()
	}
	return actions
}

func (b *builder) checkStep(key string, in labfile.Step, reads []string) {
	b.refuseIf(slices.Contains(reads, "TARGET") && targetOf(in.Target).IsZero(), key, "names no control; give it role and name, field, text or selector")
	why := "on a step that does " + in.Action
	for _, name := range []string{"role", "name", "field", "text", "selector", "within", "section", "nth", "of", "exact"} {
		b.unusedIf(!slices.Contains(reads, "TARGET") && !slices.Contains(reads, name), why, key+"."+name)
	}
	for _, name := range []string{"path", "value", "keys", "files", "to"} {
		required := slices.Contains(reads, strings.ToUpper(name))
		b.refuseIf(required && !b.file.Has(key+"."+name), key+"."+name, "is missing; a step that does %s needs it", in.Action)
		b.unusedIf(!required && !slices.Contains(reads, name), why, key+"."+name)
	}
}

func targetOf(t labfile.Target) Target {
	return Target{Role: t.Role, Name: t.Name, Label: t.Field, Text: t.Text, CSS: t.Selector, Within: t.Within, Column: t.Column, Section: t.Section, Nth: t.Nth, Of: t.Of, Exact: t.Exact}
}

func expectations(e labfile.Expect) []Action {
	var actions []Action
	if e.URLIncludes != "" {
		actions = append(actions, WaitUntil(URLIncludes(e.URLIncludes)))
	}
	if e.SelectorVisible != "" {
		actions = append(actions, WaitFor(CSS(e.SelectorVisible)))
	}
	if e.Text != "" {
		actions = append(actions, WaitUntil(TextIncludes(e.Text)))
	}
	return actions
}

// persona returns the persona in ref's file, else the built-in one of that id, else the id alone.
func (b *builder) persona(key, ref string) Persona {
	if ref == "" {
		return Persona{}
	}
	if _, read := b.personas[ref]; !read {
		b.personas[ref] = b.readPersona(key, ref)
	}
	return b.personas[ref]
}

func (b *builder) readPersona(key, ref string) Persona {
	path := b.find(key, "personas", ref)
	if path == "" {
		return b.builtInPersona(key, ref)
	}
	var doc labfile.Persona
	file := b.read(key, path, &doc)
	if file == nil {
		return Persona{}
	}
	id := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	b.in(file).unusedIf(doc.ID != id, "here; the file's name makes this the persona "+id, "id")
	return Persona{
		ID: id, Name: doc.Name, Summary: doc.Summary, Constraints: doc.Constraints,
		Patience: Level(doc.Traits.Patience), Confidence: Level(doc.Traits.Confidence), AccessibilityNeeds: doc.Traits.AccessibilityNeeds,
	}
}

func (b *builder) builtInPersona(key, id string) Persona {
	ids := b.available("personas")
	for _, p := range []Persona{Newcomer(), PowerUser(), InAHurry(), KeyboardUser()} {
		if p.ID == id {
			return p
		}
		ids = append(ids, p.ID)
	}
	advice := "write humanish/personas/" + id + ".yaml to give it some"
	if suggest.Nearest(id, ids) != "" {
		advice = suggest.Advice(id, ids)
	}
	b.warn(key, "names the persona %q, which has no file and so no traits; %s", id, advice)
	return Persona{ID: id}
}
