package recording

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/jsonfile"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/labs"
)

// Variables are those that a journey holds in place of secrets that nobody declared.
type Variables struct {
	// MadeUp gives the shape of each password that a replay makes up again.
	MadeUp map[string]string `json:"madeUp,omitempty"`
	// Needs names the secrets that a replay must be given.
	Needs []string `json:"needs,omitempty"`
}

// Concealer puts variables in place of the undeclared secrets of one session.
type Concealer struct {
	// Values are the session's variables and declared secrets.
	Values []Value
	// Secrets knows the others, and learns those in addresses.
	Secrets *redact.Redactor
	// Given reports whether a password came from outside the participant.
	Given func(password string) bool
	// Suffix follows the name of a secret that may be this participant's alone.
	Suffix func(secret string) string
	// Earlier are the variables of a journey with which the session began.
	Earlier Variables

	added []Value
	all   Variables
}

// Record gives way what Steps makes of the actions, and the variables that those hold.
func (c *Concealer) Record(way *Found, actions []Performed) (err error) {
	c.all = Variables{MadeUp: map[string]string{}, Needs: slices.Clone(c.Earlier.Needs)}
	maps.Copy(c.all.MadeUp, c.Earlier.MadeUp)
	actions = joinTyping(actions)
	for i := range actions {
		c.concealTyped(&actions[i])
	}
	for i := range actions {
		c.concealShort(&actions[i])
	}
	values := slices.Concat(c.Values, c.shown(actions))
	if way.Steps, way.Warnings, err = Steps(actions, values, c.Secrets); err != nil {
		return err
	}
	text := jsonfile.Inline(way.Steps)
	unused := func(name string) bool { return !strings.Contains(text, "{{"+name+"}}") }
	maps.DeleteFunc(c.all.MadeUp, func(name, _ string) bool { return unused(name) })
	way.MadeUp = c.all.MadeUp
	way.Needs, way.Given = slices.DeleteFunc(c.all.Needs, unused), map[string]string{}
	for _, v := range c.added {
		if slices.Contains(way.Needs, v.Name) {
			way.Given[v.Name] = v.Text
		}
	}
	return nil
}

// joinTyping makes one step of a password that was typed in parts.
func joinTyping(actions []Performed) (joined []Performed) {
	for _, a := range actions {
		a.Concealed = slices.Clone(a.Concealed)
		if n := len(joined); n > 0 && continues(joined[n-1], a) {
			last := &joined[n-1]
			last.Text += a.Text
			last.Concealed[len(last.Concealed)-1] += a.Concealed[0]
			last.Concealed = append(last.Concealed, a.Concealed[1:]...)
			continue
		}
		joined = append(joined, a)
	}
	return joined
}

func continues(before, a Performed) bool {
	return len(before.Concealed) > 0 && len(a.Concealed) > 0 && before.Kind == labs.ActionType && a.Kind == labs.ActionType &&
		(a.Target == before.Target || a.Target.Role == "screen") &&
		strings.HasSuffix(before.Text, before.Concealed[len(before.Concealed)-1]) && strings.HasPrefix(a.Text, a.Concealed[0])
}

// concealTyped replaces each line of a's text that was typed unseen. The last
// come first, since a user name before it may be the same word.
func (c *Concealer) concealTyped(a *Performed) {
	toNames, end := replacer(c.Values), len(a.Text)
	for _, password := range slices.Backward(a.Concealed) {
		at, named := strings.LastIndex(a.Text[:end], password), toNames(password)
		if at < 0 || placeholder.ReplaceAllString(named, "") == "" || strings.Contains(named, "{{UNIQUE}}") {
			continue
		}
		name := c.nameOf(password, "PASSWORD", !c.Given(password))
		a.Text, end = a.Text[:at]+"{{"+name+"}}"+a.Text[at+len(password):], at
	}
}

// concealShort replaces a short secret in an address that a visits, and in its label.
func (c *Concealer) concealShort(a *Performed) {
	a.Label = c.Secrets.Short(a.Label, func(redact.Found) string { return redact.MaskSecret })
	if a.Kind == labs.ActionNavigate {
		a.Text = c.Secrets.Short(replacer(c.Values)(a.Text), func(f redact.Found) string { return "{{" + c.nameOf(f.Value, f.Name, false) + "}}" })
	}
}

// shown returns the secrets that the steps still hold: in an address, say, or in
// a control's name. A wait for a text that holds one becomes a pause.
func (c *Concealer) shown(actions []Performed) (values []Value) {
	toNames := replacer(c.Values)
	for i := range actions {
		a := &actions[i]
		step := stepOf(a.Action)
		for _, text := range step.texts() {
			left := toNames(*text)
			c.Secrets.Address(left)
			for _, f := range c.Secrets.Found() {
				switch v := (Value{Text: f.Value}); {
				case f.Common || replacer([]Value{v})(left) == left:
				case a.Kind == labs.ActionWait:
					a.Text = ""
				default:
					v.Name = c.nameOf(f.Value, f.Name, false)
					values = append(values, v)
				}
			}
		}
	}
	return values
}

// nameOf returns the variable for a secret, which it adds if there is none.
func (c *Concealer) nameOf(secret, name string, madeUp bool) string {
	if i := slices.IndexFunc(c.added, func(v Value) bool { return v.Text == secret }); i >= 0 {
		return c.added[i].Name
	}
	if madeUp {
		name = "MADE_UP_" + name
	} else {
		name += c.Suffix(secret)
	}
	taken := slices.Concat(c.Values, c.added)
	for base, n := name, 2; slices.ContainsFunc(taken, func(v Value) bool { return v.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	if c.added = append(c.added, Value{Name: name, Text: secret}); madeUp {
		c.all.MadeUp[name] = vars.ShapeOf(secret)
	} else {
		c.all.Needs = append(c.all.Needs, name)
	}
	return name
}
