package gauge

import "github.com/humanishtest/humanish/internal/surface"

// Sight is a page at one moment.
type Sight struct {
	// Document tells one load of a page from another.
	Document          float64
	URL, Route, Shape string
	// Looks is a digest of all that a person could notice, and Rest one of all but
	// the passing messages, whose text is Flash.
	Looks, Rest, Flash, Text string
	Fields                   []Entry
	// Invalid counts the fields that are marked so.
	Invalid int
	// Alarm is the text of the messages that are styled as errors.
	Alarm string
	// Modal describes the open modal dialog, and InModal says that the focus is in it.
	Modal            string
	Focused, InModal bool
}

// Entry is a text field and what it holds.
type Entry struct {
	Key, Called, Value string
	// Secret marks a password, whose Value is withheld.
	Secret, Empty, Search bool
	// Typed is set if it holds what the participant put there.
	Typed bool
}

// Page is the page after an action.
type Page struct {
	Sight
	// Noticed is set if the last use had an effect that Looks does not show.
	Noticed bool
	// Pending is set if a timer, a worker or the like could still change the page.
	Pending bool
	// Repeated is the message, if all that it did was to write one, new or not.
	Repeated string
	// UsedRemains is set if the control that was used is still there.
	UsedRemains bool
	// Anchored is set if the address's fragment names an element.
	Anchored bool
	// Redrawn is set if the last use added or removed anything, and Said has the
	// new words that it has put up since the last Page, however briefly.
	Redrawn bool
	Said    []string
	// Bare is set if there is no control.
	Bare bool
	// Notice is the text of all messages, and Labels that of controls and headings.
	Notice, Heading string
	Labels          []string

	Debris          []Debris
	CutOff, Unnamed []Flaw
	// Images are the addresses of those that did not load.
	Images []string
}

// Debris is text that a program may have left behind.
type Debris struct {
	// Where names its column or its element, for a sentence.
	Token, Line, Where, Place string
	// Alone is set if the token is a whole text node, and Term if it is also
	// marked up as a word that is being discussed.
	Alone, Term bool
}

// Flaw is something that the page's script has judged by itself.
type Flaw struct {
	Key, Text, Control string
	Handle             int
}

// use is a click or a key on a control, with the page as it then was.
type use struct {
	surface.Control
	Before Sight
	// Judged is set if the input should have operated the control.
	Judged bool
	// StandsOut is set if it is styled unlike the rest of its group.
	StandsOut bool
	// InFlash is set if it stands in a passing message.
	InFlash bool
	// Submits is set if it sends a form with those Entries, and Edited if the
	// participant changed any of its fields.
	Submits, Edited bool
	Entries         []Entry
	// AnyChecked is set if something on the page is ticked or struck through.
	AnyChecked bool
	// Lists is set if the page has a list of three rows or more.
	Lists bool
}
