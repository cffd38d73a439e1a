package facts

import (
	"slices"
	"strings"
)

// View is a page at one moment, with the frames in it.
type View struct {
	// Document tells one load of a page from another.
	Document float64 `json:"document"`
	URL      string  `json:"url"`
	Title    string  `json:"title,omitempty"`
	Status   int     `json:"status,omitempty"`
	// Foreign is set for another site, and for the browser's own error page.
	Foreign bool `json:"foreign,omitempty"`
	// Looks is a digest of all that a person could notice but for texts and messages.
	Looks    string    `json:"looks"`
	Lines    []Line    `json:"lines,omitempty"`
	Controls []Control `json:"controls,omitempty"`
	Forms    []Form    `json:"forms,omitempty"`
	Lists    []List    `json:"lists,omitempty"`

	// Dialog describes the dialog or panel that lies over the page, if one does.
	// Modal is set if that says that it is a dialog.
	Dialog string `json:"dialog,omitempty"`
	Modal  bool   `json:"modal,omitempty"`
	// Spinners counts the signs that the page is busy.
	Spinners int `json:"spinners,omitempty"`
	// Due is in how many milliseconds a timer will fire that the last action began.
	Due int `json:"due,omitempty"`
	// Awaiting is set while a request or a socket could still answer the last
	// action, and Live if the page polls or listens by itself.
	Awaiting bool `json:"awaiting,omitempty"`
	Live     bool `json:"live,omitempty"`
	// Storage is a digest of what the browser's local storage holds.
	Storage string `json:"storage,omitempty"`
	// Popup is set in a window that a page has opened, and can still talk to.
	Popup bool `json:"popup,omitempty"`
	// Anchored is set if the address's fragment names an element.
	Anchored bool `json:"anchored,omitempty"`
	// Focused is set if something has the focus, and FocusInDialog if that is in Dialog.
	Focused       bool `json:"focused,omitempty"`
	FocusInDialog bool `json:"focusInDialog,omitempty"`

	// Width is that of the screen, and Layout what does not fit on it.
	Width  int    `json:"width,omitempty"`
	Layout []Flaw `json:"layout,omitempty"`
	// Images are the addresses of those that did not load.
	Images []string `json:"images,omitempty"`
}

// Zone is a part of a page. The main part has none.
type Zone string

// The zones. Site is a header, a footer or a navigation.
const (
	Site    Zone = "site"
	Panel   Zone = "dialog"
	Message Zone = "message"
)

// Line is the text of one box.
type Line struct {
	Text string `json:"text"`
	// Where is a selector by which a developer can find it, or its column.
	Where string `json:"where,omitempty"`
	Zone  Zone   `json:"zone,omitempty"`
	// Heading is the level of a heading.
	Heading int `json:"heading,omitempty"`
	// List counts from 1, and is set within a row.
	List int `json:"list,omitempty"`
	// Bad and Good are set if it is styled as an error, or as a success.
	Bad  bool `json:"bad,omitempty"`
	Good bool `json:"good,omitempty"`
	// Quoted has its parts that are marked up as code, a quotation or a term.
	Quoted []string `json:"quoted,omitempty"`
	// Ticking is set if it changes by itself.
	Ticking bool `json:"ticking,omitempty"`
}

// Control is something that a person can use.
type Control struct {
	// Frame and Handle name its element while that lasts.
	Frame  int `json:"frame,omitempty"`
	Handle int `json:"handle"`

	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Reads is what else can be read on it or its label, with its title.
	Reads string `json:"reads,omitempty"`
	// Hint is a selector for it, and Place stands for its position in the markup.
	Hint  string `json:"hint,omitempty"`
	Place string `json:"place,omitempty"`
	Href  string `json:"href,omitempty"`
	Zone  Zone   `json:"zone,omitempty"`

	// Form, List, Row and Column count from 1. With a List and no Row, it is in the header.
	Form   int `json:"form,omitempty"`
	List   int `json:"list,omitempty"`
	Row    int `json:"row,omitempty"`
	Column int `json:"column,omitempty"`

	Disabled bool `json:"disabled,omitempty"`
	// Behind is set if a dialog or a backdrop is in its way, and OnHover if it
	// shows only while the pointer is over its row.
	Behind  bool `json:"behind,omitempty"`
	OnHover bool `json:"onHover,omitempty"`
	// Chosen is set if it is marked as the present choice, and StandsOut if it is
	// styled unlike the rest of its group.
	Chosen    bool `json:"chosen,omitempty"`
	StandsOut bool `json:"standsOut,omitempty"`
	// PointedAt is set if the pointer has opened its menu or its tip.
	PointedAt bool `json:"pointedAt,omitempty"`
	// Submits is set for a form's own submit button, and Primary for one that is styled as the main one.
	Submits bool `json:"submits,omitempty"`
	Primary bool `json:"primary,omitempty"`
	// Opens is set if it says that it hides a menu or a section.
	Opens bool `json:"opens,omitempty"`
	// Unfolds is the form of which it hides some fields, as a closed section does.
	Unfolds int `json:"unfolds,omitempty"`
	// Wraps is set if it holds other controls, or is known only by a listener or a cursor.
	Wraps bool `json:"wraps,omitempty"`
	// Nameless is set if the browser's accessibility tree has no name for it.
	Nameless bool `json:"nameless,omitempty"`

	Field *Field `json:"field,omitempty"`
}

// Field is what a control that holds a value has besides.
type Field struct {
	// Key is its name or id in the markup, or else its label.
	Key string `json:"key"`
	// Nth counts the fields before it in its form whose keys differ from its own in
	// digits alone. Positional is set if Key says no more than where it stands.
	Nth        int  `json:"nth,omitempty"`
	Positional bool `json:"positional,omitempty"`
	// Type is that of an input, or textarea, select, multiple, editor or picker. A
	// picker is a list that the page draws itself.
	Type string `json:"type"`
	// Value is "on" or "" for a box. A password gives a dot for each character.
	Value   string   `json:"value,omitempty"`
	Options []string `json:"options,omitempty"`
	// Purpose is its autocomplete token and its input mode, and Note the help or the complaint beside it.
	Purpose     string `json:"purpose,omitempty"`
	Note        string `json:"note,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Pattern     string `json:"pattern,omitempty"`
	Accept      string `json:"accept,omitempty"`
	Min         string `json:"min,omitempty"`
	Max         string `json:"max,omitempty"`
	Step        string `json:"step,omitempty"`
	MinLength   int    `json:"minLength,omitempty"`
	MaxLength   int    `json:"maxLength,omitempty"`
	Required    bool   `json:"required,omitempty"`
	ReadOnly    bool   `json:"readOnly,omitempty"`
	// Invalid is set if the page marks it so, and Unfit if the browser would refuse it.
	Invalid bool `json:"invalid,omitempty"`
	Unfit   bool `json:"unfit,omitempty"`
}

// Form is a group of fields and the buttons that may send it, with or without a form element.
type Form struct {
	// Method is that of a form element which declares one, or an action.
	Method string `json:"method,omitempty"`
}

// List is a table or a run of rows.
type List struct {
	// Key is the same for the list whatever rows it has.
	Key     string   `json:"key"`
	Columns []Column `json:"columns,omitempty"`
	// Rows has each row's cells, or its pieces of text, without its buttons.
	Rows [][]string `json:"rows"`
	// Split is set if the rows stand in several groups.
	Split bool `json:"split,omitempty"`
	// Stored is set if the browser's local storage has its rows.
	Stored bool `json:"stored,omitempty"`
}

// Column is the header of a column. Sort is its aria-sort.
type Column struct {
	Name string `json:"name"`
	Sort string `json:"sort,omitempty"`
}

// Flaw is a measurement of the layout or of the focus that is out of the ordinary.
type Flaw struct {
	// How names the measurement. What describes the thing, and By what is in its way.
	How  string `json:"how"`
	What string `json:"what"`
	By   string `json:"by,omitempty"`
	// Place is the same for the same flaw in another row.
	Place string `json:"place"`
	// Text is a text of the page by which the thing can be found.
	Text    string `json:"text,omitempty"`
	Control bool   `json:"control,omitempty"`
}

// Called describes the control for a sentence.
func (c Control) Called() string {
	const longest = 80 // a name is quoted whole or not at all, since half a secret would escape redaction
	role := c.Role
	if c.IsText() {
		role = "field"
	} else if role == "" {
		role = "element"
	}
	if c.Name == "" && c.Row > 0 && !c.Nameless && c.Field == nil && !strings.Contains(c.Reads, "\n") { // its name is too long to give
		c.Name = c.Reads
	}
	if c.Name == "" || len(c.Name) > longest {
		return role + " (" + c.Hint + ")"
	}
	return role + ` "` + c.Name + `"`
}

// ID is the same for a field whenever its form is drawn, whatever numbers are made up for it.
func (f *Field) ID() string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, f.Key) + strings.Repeat("'", f.Nth)
}

// Is reports whether c is a field of one of those types.
func (c Control) Is(types ...string) bool {
	return c.Field != nil && slices.Contains(types, c.Field.Type)
}

// IsText reports whether c is a field into which one types.
func (c Control) IsText() bool {
	return c.Is("text", "textarea", "editor", "search", "email", "url", "tel", "password", "number")
}

// Usable reports whether nothing is in the control's way.
func (c Control) Usable() bool { return !c.Disabled && !c.Behind }

// Pending reports whether something that the last action began is still under way.
func (v *View) Pending() bool { return v.Due > 0 || v.Awaiting }

// Frozen reports whether there are controls, and something is in the way of them all.
func (v *View) Frozen() bool {
	return len(v.Controls) > 0 && !slices.ContainsFunc(v.Controls, func(c Control) bool { return !c.Behind })
}

// Where returns the controls of which match is true.
func (v *View) Where(match func(Control) bool) (found []Control) {
	for _, c := range v.Controls {
		if match(c) {
			found = append(found, c)
		}
	}
	return found
}

// Fields returns those of a form.
func (v *View) Fields(form int) []Control {
	return v.Where(func(c Control) bool { return form != 0 && c.Form == form && c.Field != nil })
}

// Buttons returns the controls that may send a form, or give it up.
func (v *View) Buttons(form int) []Control {
	return v.Where(func(c Control) bool { return form != 0 && c.Form == form && c.Field == nil })
}

// List returns the list with that key. It has no rows if the view lacks it.
func (v *View) List(key string) List {
	for _, l := range v.Lists {
		if l.Key == key {
			return l
		}
	}
	return List{Key: key}
}

// ListOf returns the list in which a control stands, or an empty one.
func (v *View) ListOf(c Control) List {
	if c.List == 0 || c.List > len(v.Lists) {
		return List{}
	}
	return v.Lists[c.List-1]
}

// RowOf returns the cells of the row in which a control stands, if it does.
func (v *View) RowOf(c Control) []string {
	if rows := v.ListOf(c).Rows; c.Row > 0 && c.Row <= len(rows) {
		return rows[c.Row-1]
	}
	return nil
}

// Heading returns the first of the highest headings outside the site's own frame.
func (v *View) Heading() string {
	best := Line{Heading: 7}
	for _, l := range v.Lines {
		if l.Heading > 0 && l.Heading < best.Heading && l.Zone == "" && l.List == 0 {
			best = l
		}
	}
	return best.Text
}

// Shows reports whether a line has that text in it, in any case.
func (v *View) Shows(text string) bool {
	text = strings.ToLower(text)
	return text != "" && slices.ContainsFunc(v.Lines, func(l Line) bool { return strings.Contains(strings.ToLower(l.Text), text) })
}

// Add takes in the view of a frame.
func (v *View) Add(frame int, inner *View) {
	shift := func(n *int, by int) {
		if *n > 0 {
			*n += by
		}
	}
	for _, c := range inner.Controls {
		c.Frame = frame
		shift(&c.Form, len(v.Forms))
		shift(&c.Unfolds, len(v.Forms))
		shift(&c.List, len(v.Lists))
		v.Controls = append(v.Controls, c)
	}
	for _, l := range inner.Lines {
		shift(&l.List, len(v.Lists))
		v.Lines = append(v.Lines, l)
	}
	v.Forms, v.Lists, v.Images = append(v.Forms, inner.Forms...), append(v.Lists, inner.Lists...), append(v.Images, inner.Images...)
	v.Looks += " " + inner.Looks
	v.Spinners += inner.Spinners
	v.Due, v.Awaiting, v.Live = max(v.Due, inner.Due), v.Awaiting || inner.Awaiting, v.Live || inner.Live
}
