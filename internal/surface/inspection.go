package surface

import "github.com/humanishtest/humanish/labs"

// Inspection is what a page offers to the author of a script.
type Inspection struct {
	URL, Title string
	// Status is that of the page's response, or 0 if it had none.
	Status int
	Offers []Offer
	// More counts the controls that were left out.
	More int
}

// Offer is a step that uses one control.
type Offer struct {
	Step labs.Action
	// Options are those of a list beside the one that Step selects.
	Options []string
	States  []string
}
