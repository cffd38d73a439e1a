// Package tools defines the function tools through which a model acts, turns
// its calls into actions, and words what it is shown. It knows no model API.
package tools

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/labs"
)

// Tool is one function that a model may call.
type Tool struct {
	Name, Description string
	params            []parameter
	act               func(arguments) labs.Action
}

type parameter struct {
	name, kind, description string
	enum                    []string
	optional                bool
}

// Set is the tools of one surface.
type Set []Tool

const (
	scrollPixels = 600
	scrollName   = "direction"
	holdName     = "hold"
	finishName   = "finish"
)

func text(name, description string) parameter {
	return parameter{name: name, kind: "string", description: description}
}

func optional(p parameter) parameter {
	p.optional = true
	return p
}

func ref() parameter { return text("ref", "such as e12") }

// Browser returns the tools for a page with an outline.
func Browser() Set {
	on := func(build func(labs.Target) labs.Action) func(arguments) labs.Action {
		return func(a arguments) labs.Action { return build(a.target()) }
	}
	return slices.Concat(Set{
		{"click", "Click a link, button, checkbox or other control.", []parameter{ref(), hold()}, on(labs.Click)},
		{"double_click", "Click a control twice.", []parameter{ref(), hold()}, on(doubleClick)},
		{"right_click", "Click a control with the right button.", []parameter{ref()}, on(rightClick)},
		{"click_text", "Click text that has no ref.",
			[]parameter{text("text", "the whole text, as shown"), optional(text("within", "other text of its row, if it is there twice")), hold()},
			func(a arguments) labs.Action {
				if strings.TrimSpace(a["text"]) == "" {
					return actor.Invalid("click_text needs the text to click")
				}
				return labs.Click(labs.Text(a["text"]).In(a["within"]))
			}},
		{"fill", "Replace the text in a field.", []parameter{ref(), text("text", "")},
			func(a arguments) labs.Action { return labs.Fill(a.target(), a["text"]) }},
		{"select", "Choose an option of a list.", []parameter{ref(), text("option", "")},
			func(a arguments) labs.Action { return labs.Select(a.target(), a["option"]) }},
		{"hover", "Rest the pointer on a control.", []parameter{ref()}, on(labs.Hover)},
		{"drag", "Drag one control onto another.", []parameter{ref(), text("to", "a ref"), hold()},
			func(a arguments) labs.Action { return labs.Drag(a.target(), reference(a["to"])) }},
		{"upload", "Choose a file with a control.", []parameter{ref(), text("file", "")},
			func(a arguments) labs.Action { return labs.Upload(a.target(), a["file"]) }},
		{"answer_dialog", "Answer the open dialog.",
			[]parameter{{name: "answer", kind: "string", enum: []string{"accept", "dismiss"}}, optional(text("text", "for a prompt"))},
			func(a arguments) labs.Action {
				if a["answer"] == "dismiss" {
					return labs.DismissDialog()
				}
				return labs.AcceptDialog(a["text"])
			}},
	}, Navigation(), Terminal().with(scroll(optional(text("ref", "a panel; else the page")), "up", "down", "left", "right")))
}

// Grounded refuses a click on text that the outline does not have. That is the
// model's mistake, and on the page it would look like a control that the app lacks.
func Grounded(a labs.Action, outline string) labs.Action {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.L, unicode.N) {
				return unicode.ToLower(r)
			}
			return -1
		}, fold.Text(text))
	}
	for _, text := range []string{a.Target.Text, a.Target.Within} {
		if text != "" && !strings.Contains(letters(outline), letters(text)) {
			return actor.Invalid(fmt.Sprintf("the outline has no text %q", text))
		}
	}
	return a
}

func doubleClick(t labs.Target) labs.Action {
	return labs.Action{Kind: labs.ActionDoubleClick, Target: t}
}

func rightClick(t labs.Target) labs.Action {
	return labs.Action{Kind: labs.ActionClick, Target: t, Button: "right"}
}

func hold() parameter { return optional(text(holdName, "keys to hold down, such as Shift or Control")) }

// scroll returns the tool that scrolls in those directions, at the place that a parameter names.
func scroll(place parameter, directions ...string) Tool {
	params := []parameter{{name: scrollName, kind: "string", enum: directions}, place, {name: "pixels", kind: "integer", optional: true}}
	return Tool{"scroll", "Scroll the screen, or the panel with that ref.", params, func(a arguments) labs.Action {
		pixels, ok := a.number("pixels")
		if a["pixels"] == "" {
			pixels = scrollPixels
		} else if !ok || pixels <= 0 {
			return actor.Invalid("pixels must be a number above zero")
		}
		way := map[string]labs.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}[a[scrollName]]
		return labs.Action{Kind: labs.ActionScroll, Target: a.target(), DX: way.X * pixels, DY: way.Y * pixels}
	}}
}

// Navigation returns the tools that stand in for a browser's address bar.
func Navigation() Set {
	return Set{
		{"visit", "Open an address that you were given.", []parameter{text("url", "")},
			func(a arguments) labs.Action { return labs.Visit(strings.TrimSpace(a["url"])) }},
		{"go_back", "Go back a page.", nil, func(arguments) labs.Action { return labs.Back() }},
	}
}

// Terminal returns the tools that need no outline.
func Terminal() Set {
	return Set{
		{"type", `Type at the cursor. "\n" is Enter.`, []parameter{text("text", "")},
			func(a arguments) labs.Action { return labs.Type(a["text"]) }},
		{"press", "Press one key or chord.", []parameter{text("keys", "such as Enter or Control+c")},
			func(a arguments) labs.Action { return labs.Press(chord(a["keys"])...) }},
		scroll(optional(text("ref", "")), "up", "down"),
		{"wait", "Wait two seconds.", nil,
			func(arguments) labs.Action { return labs.Action{Kind: labs.ActionWait, Wait: 2 * time.Second} }},
		{finishName, "Stop, when the mission is done or you cannot go on.", []parameter{
			{name: "outcome", kind: "string", enum: []string{string(labs.OutcomeReached), string(labs.OutcomeNotReached), string(labs.OutcomeBlocked), string(prompt.OutcomeUnable)}},
			text("message", "what you did, and what got in your way"),
		}, nil},
	}
}

// Without returns s less the tools with those names.
func (s Set) Without(names ...string) Set {
	return slices.DeleteFunc(slices.Clone(s), func(t Tool) bool { return slices.Contains(names, t.Name) })
}

// with returns s with t in place of the tool that has its name.
func (s Set) with(t Tool) Set {
	s = slices.Clone(s)
	s[slices.IndexFunc(s, func(other Tool) bool { return other.Name == t.Name })] = t
	return s
}

// Schema returns the JSON Schema of the tool's arguments.
func (t Tool) Schema() map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range t.params {
		property := map[string]any{"type": p.kind}
		if p.description != "" {
			property["description"] = p.description
		}
		if p.enum != nil {
			property["enum"] = p.enum
		}
		if properties[p.name] = property; !p.optional {
			required = append(required, p.name)
		}
	}
	if t.act != nil {
		properties["say"] = map[string]any{"type": "string"}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// Call is what a model meant by calling a tool.
type Call struct {
	// Action is zero if the call finishes the session with Outcome.
	Action  labs.Action
	Outcome labs.Outcome
	// Say is what the participant said with it.
	Say string
}

// Parse reads a call. Its error is worded for the model, to be sent back.
func (s Set) Parse(name, argumentsJSON string) (Call, error) {
	i := slices.IndexFunc(s, func(t Tool) bool { return t.Name == name })
	if i < 0 {
		names := make([]string, len(s))
		for i, t := range s {
			names[i] = t.Name
		}
		return Call{}, fmt.Errorf("there is no tool %.40q; the tools are %s", name, strings.Join(names, ", "))
	}
	tool := s[i]
	args, err := readArguments(argumentsJSON)
	if err != nil {
		return Call{}, fmt.Errorf("the arguments of %s %w", name, err)
	}
	for _, p := range tool.params {
		if err := p.check(args); err != nil {
			return Call{}, fmt.Errorf("%s needs %w", name, err)
		}
	}
	if tool.act == nil {
		return Call{Outcome: labs.Outcome(args["outcome"]), Say: args["message"]}, nil
	}
	action := tool.act(args)
	if args[holdName] != "" && slices.ContainsFunc(tool.params, func(p parameter) bool { return p.name == holdName }) {
		action.Keys = chord(args[holdName])
	}
	return Call{Action: action, Say: args["say"]}, nil
}

func (p parameter) check(args arguments) error {
	value, given := args[p.name]
	switch {
	case p.optional && value == "":
	case p.enum != nil && !slices.Contains(p.enum, value):
		return fmt.Errorf("%q to be one of %s", p.name, strings.Join(p.enum, ", "))
	case !given || value == "" && p.name != "text" && p.name != "message":
		return fmt.Errorf("the argument %q", p.name)
	case (p.name == "ref" || p.name == "to") && reference(value).IsZero():
		return fmt.Errorf("%q to be a reference from the outline, such as e12", p.name)
	}
	return nil
}

type arguments map[string]string

func readArguments(text string) (arguments, error) {
	var raw map[string]json.RawMessage
	if strings.TrimSpace(text) != "" && json.Unmarshal([]byte(text), &raw) != nil {
		return nil, fmt.Errorf("must be one JSON object")
	}
	args := arguments{}
	for name, value := range raw {
		var s string
		switch {
		case string(value) == "null":
		case json.Unmarshal(value, &s) == nil:
			args[name] = s
		case value[0] == '{' || value[0] == '[':
			return nil, fmt.Errorf("must be strings, and %.40q is not", name)
		default: // a postcode that comes as a number is still what the model meant
			args[name] = string(value)
		}
	}
	return args, nil
}

// number reads a count of pixels.
func (a arguments) number(name string) (int, bool) {
	n, err := strconv.ParseFloat(a[name], 32)
	if err != nil || !(math.Abs(n) < 1e6) {
		return 0, false
	}
	return int(n), true
}

func (a arguments) target() labs.Target { return reference(a["ref"]) }

// reference accepts e12, [e12] and 12.
func reference(text string) labs.Target {
	digits := strings.TrimPrefix(strings.Trim(text, "[] "), "e")
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return labs.Target{}
	}
	return labs.Target{Ref: "e" + digits}
}

// chord splits Control+c into its keys. The plus key itself comes last, if at all.
func chord(text string) []string {
	if text == " " {
		return []string{"Space"}
	}
	text, plus := strings.CutSuffix(strings.TrimSpace(text), "+")
	keys := strings.FieldsFunc(text, func(r rune) bool { return r == '+' })
	for i := range keys {
		keys[i] = strings.TrimSpace(keys[i])
	}
	if plus {
		keys = append(keys, "+")
	}
	return keys
}
