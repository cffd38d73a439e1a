package surface

import (
	"context"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Explorable is an executor that can list what its page offers.
type Explorable interface {
	Offers(context.Context) (Offers, error)
	// TargetOf names a control of the latest Offers, in a form that finds it in
	// another run. It is zero if the control is gone.
	TargetOf(context.Context, Control) (labs.Target, error)
}

// Offers is what a person could use on a page as it stands.
type Offers struct {
	// Route is the path, with a fragment that is one too. Shape is Route with
	// ":id" for each part that holds a digit.
	URL, Route, Shape string
	// Dialog is set while an alert, a confirm or a prompt blocks the page.
	// Nothing else is then known.
	Dialog bool
	// Modal describes the page's own modal dialog, if one is open.
	Modal string
	// Blank is set if there is no control and nothing to read.
	Blank bool
	// Rows counts the rows that have controls.
	Rows int
	// Controls leaves out the fields and the submit buttons of Forms.
	Controls []Control
	// Hovers are rows with hidden controls, which the pointer may reveal.
	Hovers []Control
	Forms  []Form
}

// Control is a control.
type Control struct {
	Handle     int
	Role, Name string
	// Called describes it in a sentence.
	Called string
	Href   string
	// Key is the same for the same control of any row, and Member tells those apart.
	Key, Member string
	// Family is shared by the controls that have one place in the rows of a list, and Group by those of one toolbar.
	Family, Group string
	// Form is the key of the form that it stands in.
	Form string

	InRow, Disabled, Checked, Upload bool
	// Onward and Back are set if it is named like the way through a form of several
	// steps, and Navigates if it leads to one of the app's main views.
	Onward, Back, Navigates bool
	// Chosen is set if it is marked as the present choice.
	Chosen bool
	// Idle is set if it has been used, and never to any effect.
	Idle bool
}

// IsListed reports whether it stands in a row of a list, be that only one of controls.
func (c Control) IsListed() bool { return strings.HasPrefix(c.Family, "row ") }

// Form is a group of fields, with or without a form element.
type Form struct {
	Key    string
	Fields []Field
	// Submit is nil if there is no button.
	Submit *Control
}

// Field is a field of a form.
type Field struct {
	Control
	// Type is the element's, and Hints are its names and its autocomplete token.
	Type, Hints                    string
	Placeholder, Pattern, Min, Max string
	Required, Empty                bool
	// Formatted is set if it holds a number, a date or the like.
	Formatted bool
	Options   []string
}
