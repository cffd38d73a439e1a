package recording

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// Step is one action as the file holds it.
type Step struct {
	Do labs.ActionKind `json:"do"`
	labs.Target
	// At is a place on the screen, for a pointer action that has no target.
	At     *labs.Point  `json:"at,omitempty"`
	Offset *labs.Point  `json:"offset,omitempty"`
	Button string       `json:"button,omitempty"`
	By     labs.Point   `json:"by,omitzero"`
	Path   []labs.Point `json:"path,omitempty"`
	To     labs.Target  `json:"to,omitzero"`
	// ToOffset is the place within To at which a drag ends.
	ToOffset *labs.Point `json:"toOffset,omitempty"`
	// Value is Action.Text or, for a wait_until, the condition's description. For a
	// wait it is a text whose showing ends the wait early.
	Value      string   `json:"value,omitempty"`
	Keys       []string `json:"keys,omitempty"`
	Files      []string `json:"files,omitempty"`
	Wait       duration `json:"wait,omitzero"`
	MustChange bool     `json:"mustChange,omitempty"`
	// MayFail is set on a step that failed when it was recorded, but had an effect.
	MayFail bool   `json:"mayFail,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Performed is an action of a session in its identified form.
type Performed struct {
	labs.Action
	surface.Remarks
	Failed bool
	// Concealed holds the lines that it typed where the screen does not show them.
	Concealed []string
}

// failingWait bounds the wait of a step that is expected to fail.
const failingWait = 3 * time.Second

// Steps turns the actions that a session performed into a journey's steps. Values
// gives what each variable and secret stood for in that session; the steps hold
// their names instead. A step that would still hold something that secrets knows,
// or that looks sensitive, is an error. Each warning follows "the journey of ID".
func Steps(actions []Performed, values []Value, secrets *redact.Redactor) (steps []Step, warnings []string, err error) {
	steps, toNames := []Step{}, replacer(values)
	for _, a := range actions {
		last := len(steps) - 1
		if a.Kind == labs.ActionWait && a.Text != "" && publishable(toNames(a.Text), secrets) != nil {
			a.Text = "" // the pause will do
		}
		switch {
		case a.Kind == labs.ActionScreenshot:
		case a.Kind == labs.ActionWait && a.Wait > 0 && a.Text == "" && last >= 0 && steps[last].Do == labs.ActionWait && steps[last].Value == "":
			steps[last].Wait += duration(a.Wait)
		default:
			step := stepOf(a.Action)
			if a.Target.Ref != "" && step.IsZero() || a.To.Ref != "" && step.To.IsZero() {
				return nil, nil, fmt.Errorf("step %d (%s) names its control only by a reference that ends with the session", len(steps)+1, a.Kind)
			}
			for _, text := range step.texts() {
				*text = toNames(*text)
				if err := publishable(*text, secrets); err != nil {
					return nil, nil, fmt.Errorf("step %d (%s) %w", len(steps)+1, a.Kind, err)
				}
			}
			if a.Failed {
				step.MayFail, step.Wait = true, min(cmp.Or(step.Wait, duration(failingWait)), duration(failingWait))
			}
			steps = append(steps, step)
			if a.Doubtful {
				warnings = append(warnings, fmt.Sprintf("may act on another item at step %d (%s): only a position, or a text that can change, "+
					"tells it from its look-alikes; show a name or an id in each", len(steps), step.Action()))
			}
		}
	}
	if len(steps) > MaxSteps {
		return nil, nil, fmt.Errorf("it took %d steps, and a journey holds at most %d", len(steps), MaxSteps)
	}
	return steps, warnings, nil
}

func publishable(text string, secrets *redact.Redactor) error {
	const remedy = "declare the value in Lab.Secrets or World.Vars, and have it typed as {{NAME}}"
	if found := redact.Scan([]byte(text)); len(found) > 0 {
		return fmt.Errorf("holds what looks like %s; %s", found[0].Kind, remedy)
	}
	for _, literal := range placeholder.Split(text, -1) {
		if secrets.Holds(literal) {
			return fmt.Errorf("holds a secret in a form that no placeholder stands for; %s", remedy)
		}
	}
	return nil
}

func stepOf(a labs.Action) Step {
	a.Target.Ref, a.To.Ref = "", ""
	s := Step{
		Do: a.Kind, Target: a.Target, Offset: a.Offset, Button: a.Button, By: labs.Point{X: a.DX, Y: a.DY},
		Path: a.Path, To: a.To, ToOffset: a.ToOffset, Value: a.Text, Keys: a.Keys, Files: a.Files,
		Wait: duration(a.Wait), MustChange: a.MustChange, Note: a.Label,
	}
	if s.Button == "left" {
		s.Button = ""
	}
	if s.IsZero() && (s.points() || a.X != 0 || a.Y != 0) {
		s.At = &labs.Point{X: a.X, Y: a.Y}
	}
	if a.Kind == labs.ActionWaitUntil {
		s.Value = a.Until.String()
	}
	return s
}

// Action returns the step as an action. A wait_until lacks its condition, which
// a file cannot hold.
func (s Step) Action() labs.Action {
	a := labs.Action{
		Kind: s.Do, Target: s.Target, Offset: s.Offset, Button: s.Button, DX: s.By.X, DY: s.By.Y,
		Path: s.Path, To: s.To, ToOffset: s.ToOffset, Text: s.Value, Keys: s.Keys, Files: s.Files,
		Wait: time.Duration(s.Wait), MustChange: s.MustChange, Label: s.Note,
	}
	if s.At != nil {
		a.X, a.Y = s.At.X, s.At.Y
	}
	return a
}

// Blind reports whether the step presses on a place of the screen, whatever is there.
func (s Step) Blind() bool {
	return s.IsZero() && (s.Do == labs.ActionClick || s.Do == labs.ActionDoubleClick || s.Do == labs.ActionDrag)
}

func (s Step) points() bool {
	return s.Do == labs.ActionClick || s.Do == labs.ActionDoubleClick || s.Do == labs.ActionMove
}

// texts returns the fields in which a variable can stand.
func (s *Step) texts() []*string {
	texts := []*string{&s.Value, &s.Note}
	for _, t := range []*labs.Target{&s.Target, &s.To} {
		texts = append(texts, &t.Name, &t.Label, &t.Text, &t.Within, &t.Column, &t.Section, &t.CSS)
	}
	return texts
}

// check refuses a step that an edit has left without its meaning.
func (s Step) check() error {
	switch {
	case s.Do == "":
		return errors.New(`it has no "do"`)
	case s.points() && s.IsZero() && s.At == nil:
		return errors.New("it names neither a control nor a place")
	}
	return nil
}

// duration is written as Go writes it, as in "1.5s".
type duration time.Duration

func (d duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf(`the wait %q is not a length of time such as "30s"`, text)
	}
	*d = duration(parsed)
	return nil
}
