package labs

import (
	"fmt"
	"strings"
)

// Target names a control as a person would. Every field that is set must
// match, and exactly one control must match them all: a target never resolves
// to the first of several look-alikes. Frames and shadow roots are searched too.
type Target struct {
	// Role and Name are the accessible role and the whole accessible name. In
	// Name and Text, {time} stands for any time, such as "2 minutes ago" or "10:42".
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Label is the label, or else the placeholder, of a form field.
	Label string `json:"label,omitempty"`
	// Text is the visible text of an element.
	Text string `json:"text,omitempty"`
	CSS  string `json:"css,omitempty"`
	// Within is text of the row, card or section that holds the control: a
	// whole heading, cell or line of it, or a part that punctuation sets off.
	// Several can be joined with " · ". Text elsewhere on the page does not count.
	Within string `json:"within,omitempty"`
	// Column is where the text of Within must stand: under that header of a
	// table, or in the column of that number, counted from 1. In a list or a card,
	// recordings name the element, as in "span 2 of 3". If Within has several
	// parts, so has Column. With no name, label or text, and without Exact, the
	// target is the row itself.
	Column string `json:"column,omitempty"`
	// Exact, which recordings set, makes Within name the control's own row and
	// in full: neither a part of a line nor an enclosing section will do.
	Exact bool `json:"exact,omitempty"`
	// Section is the heading or name of a section, dialog or frame around the
	// control, or the role of a landmark, such as "navigation".
	Section string `json:"section,omitempty"`
	// Nth, counted from 1, picks among controls that nothing else tells apart.
	// It holds only while there are exactly Of of them.
	Nth int `json:"nth,omitempty"`
	Of  int `json:"of,omitempty"`
	// Ref is a reference from the outline. It lasts as long as its element.
	Ref string `json:"-"`
}

// Role targets the control with that accessible role and name.
func Role(role, name string) Target { return Target{Role: role, Name: name} }

// Button targets the button with that name.
func Button(name string) Target { return Role("button", name) }

// Link targets the link with that name.
func Link(name string) Target { return Role("link", name) }

// Field targets the form field with that label.
func Field(label string) Target { return Target{Label: label} }

// Text targets the element that shows that text.
func Text(text string) Target { return Target{Text: text} }

// CSS targets the element that matches a selector.
func CSS(selector string) Target { return Target{CSS: selector} }

// In narrows t to the row, card or section that contains text.
func (t Target) In(text string) Target {
	t.Within = text
	return t
}

// IsZero reports whether t names nothing.
func (t Target) IsZero() bool { return t == Target{} }

// String describes t, as in: button "Add to cart" in "Blue mug".
func (t Target) String() string {
	var parts []string
	if t.Role != "" {
		parts = append(parts, t.Role)
	}
	for _, f := range [][2]string{
		{"", t.Name}, {"field ", t.Label}, {"text ", t.Text}, {"css ", t.CSS}, {"in ", t.Within}, {"under ", t.Section},
	} {
		if f[1] != "" {
			parts = append(parts, fmt.Sprintf("%s%q", f[0], f[1]))
		}
	}
	if t.Nth != 0 {
		parts = append(parts, fmt.Sprintf("(%d of %d)", t.Nth, t.Of))
	}
	if t.Ref != "" {
		parts = append(parts, "["+t.Ref+"]")
	}
	return strings.Join(parts, " ")
}
