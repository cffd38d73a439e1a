package explorer

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// node is something that can be tried: a control, a form or a row to hover over.
type node struct {
	// Control is as it was last seen. A form has that of its button, or of its first field.
	surface.Control
	form  *surface.Form
	hover bool

	// url and route are those of the page on which it was first seen, after parent.
	url, route string
	parent     *turn
	present    bool
	enabled    bool // it has been seen enabled
	inModal    bool
	own        bool // it is named after something that the explorer typed
	// depth counts the changes of page on the way to it.
	depth int

	tries, failures int
	used, primed    bool
	// skipped says why it is left alone.
	skipped string
	// seen is the number of the last page that had it. elusive is set once a trip to it has failed.
	seen    int
	elusive bool

	variants   []variant              // those that a form has yet to get
	fields     map[labs.Target]string // the keys of its fields
	unfillable map[string]bool
	openers    []string // the keys of what has opened its dialog
}

// opener returns what was used to bring n into reach.
func (n *node) opener() *node {
	for t := n.parent; t != nil; t = t.parent {
		if t.node != nil {
			return t.node
		}
	}
	return nil
}

// openedBy notes the turn that has opened a form's dialog. One dialog may serve
// to add and to edit, so each opener is worth a try.
func (n *node) openedBy(t *turn) {
	if slices.Contains(n.openers, t.node.Key) || len(n.openers) == mostRows {
		return
	}
	if n.openers = append(n.openers, t.node.Key); len(n.openers) > 1 && n.opener() != nil && t.node.Family != n.opener().Family {
		n.parent, n.primed, n.variants = t, true, slices.Insert(n.variants, 0, plausible)
	}
}

func (n *node) abandon(why string) { n.skipped = cmp.Or(n.skipped, why) }

// fail notes an action that did not work. A form is tried again without a field that took no value.
func (n *node) fail(result labs.ActionResult) {
	if key, ok := n.fields[result.Action.Target]; ok && !n.unfillable[key] {
		n.unfillable[key] = true
		if !n.used && len(n.unfillable) < 4 {
			n.variants = slices.Insert(n.variants, 0, plausible)
		}
		return
	}
	n.failures++
	switch covered := strings.Contains(result.Failure, "covered"); {
	case n.form != nil && (n.used || n.failures < 3):
	case n.failures > 1 || !covered:
		n.abandon(result.Failure)
	default:
		n.primed = true
	}
}

// kind is what the nodes with one key share.
type kind struct {
	tried, tries int
	// situations are those in which it has been tried.
	situations map[string]bool
	// view is set for the first few that lead to a main view.
	view bool
	// epoch and known are the atlas's epoch and its number of nodes at the last try.
	epoch, known, revisits int
	// removes is set while each use has taken its row away.
	removes bool
}

// atlas is all that has been seen.
type atlas struct {
	avoid  []string
	hovers bool

	home     string // the subject's host
	nodes    []*node
	byID     map[string]*node
	here     []*node
	kinds    map[string]*kind
	families map[string]int // how many keys of each have been tried
	forms    map[string]int // how many each page has with a button of one name
	pages    []string
	shapes   map[string]bool
	// translating has the groups of controls that choose a language, and spent
	// the number of tries on each route.
	translating map[string]bool
	spent       map[string]int
	// typed has the start of each phrase that was entered.
	typed []string
	// recent is the last control that was used.
	recent *node
	// charted counts the pages seen, and epoch the uses that may have changed data.
	charted, epoch int
	// emptied is set once a row has been removed.
	emptied bool
	// watched is the last control that was used outside a dialog, and rowsThen the
	// rows that its page had. rows are those of the last page without a dialog.
	watched        *node
	rowsThen, rows int
	// views counts the controls that lead to a main view.
	views int
}

func newAtlas(avoid []string, hovers bool) *atlas {
	return &atlas{
		avoid: avoid, hovers: hovers,
		byID: map[string]*node{}, kinds: map[string]*kind{}, families: map[string]int{}, shapes: map[string]bool{},
		translating: map[string]bool{}, spent: map[string]int{}, forms: map[string]int{},
	}
}

func (a *atlas) isOurs(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host == a.home && strings.HasPrefix(u.Scheme, "http")
}

func (a *atlas) avoids(c surface.Control) bool {
	text := strings.ToLower(cmp.Or(c.Name, c.Called))
	if c.Href != "" {
		text += "\n" + strings.ToLower(pathOf(c.Href))
	}
	return slices.ContainsFunc(a.avoid, func(part string) bool { return strings.Contains(text, strings.ToLower(strings.TrimSpace(part))) })
}

// chart records a page, which the turn after has led to.
func (a *atlas) chart(page surface.Offers, after *turn) {
	a.charted++
	if after != nil && after.node != nil {
		n := after.node
		if a.recent = n; n.Href == "" && !n.Navigates && !n.hover {
			a.epoch++
		}
		if n.form == nil && !n.inModal {
			a.watched, a.rowsThen = n, a.rows
		}
	}
	for _, n := range a.here {
		n.present = false
	}
	a.here = nil
	if u, err := url.Parse(page.URL); err == nil && a.home == "" {
		a.home = u.Host
	}
	if !a.isOurs(page.URL) || page.Blank {
		return
	}
	if !a.shapes[page.Shape] {
		a.shapes[page.Shape], a.pages = true, append(a.pages, page.Route)
	}
	see := func(c surface.Control, form *surface.Form, hover bool) {
		own := form == nil && slices.ContainsFunc(a.typed, func(start string) bool { return strings.Contains(c.Name, start) })
		if own && !c.IsListed() { // each entry may bring a new one into being
			c.Family = "own " + c.Role + c.Group
		}
		n := a.byID[c.Key+"\n"+c.Member]
		if n == nil {
			n = &node{Control: c, form: form, hover: hover, url: page.URL, route: page.Route, parent: after, own: own}
			a.admit(n)
		}
		if !n.present && form != nil && page.Modal != "" && after != nil && after.node != nil && after.node.form == nil {
			n.openedBy(after)
		}
		if !n.present {
			n.Control, n.form, n.present, n.inModal, n.enabled = c, form, true, page.Modal != "", n.enabled || !c.Disabled
			n.seen, a.here = a.charted, append(a.here, n)
		}
	}
	for i := range page.Forms {
		form := &page.Forms[i]
		c := *cmp.Or(form.Submit, &form.Fields[0].Control)
		c.Key, c.Member, c.Family, c.Disabled = form.Key, "", form.Key, false
		see(c, form, false)
	}
	for _, c := range page.Controls {
		see(c, nil, false)
	}
	for _, c := range page.Hovers {
		if a.hovers {
			see(c, nil, true)
		}
	}
	if page.Modal == "" {
		a.noteRows(page)
	}
}

// noteRows learns whether the last control removes its row, which its name may not say.
func (a *atlas) noteRows(page surface.Offers) {
	a.rows = page.Rows
	if n := a.watched; n != nil {
		isRow := n.IsListed() && n.Role == "button" && n.route == page.Route
		k := a.kinds[n.Key]
		refilled := !n.present && destroys.MatchString(n.Name+" "+a.recent.Name) // from the list's next page
		if k.removes = isRow && (a.rows < a.rowsThen || refilled); k.removes {
			a.emptied = true
		}
		a.watched = nil
	}
}

func (a *atlas) admit(n *node) {
	a.byID[n.Key+"\n"+n.Member], a.nodes = n, append(a.nodes, n)
	if a.kinds[n.Key] == nil {
		a.kinds[n.Key] = &kind{situations: map[string]bool{}, view: n.Navigates && a.views < mostViews}
		if n.Navigates {
			a.views++
		}
	}
	if opener := n.opener(); opener != nil {
		if n.depth = opener.depth; opener.route != n.route {
			n.depth++
		}
	}
	if languages.MatchString(n.Name) || n.form != nil && len(n.form.Fields) == 1 && slices.ContainsFunc(n.form.Fields[0].Options, languages.MatchString) {
		a.translating[n.Group] = true
	}
	switch {
	case a.avoids(n.Control):
		n.skipped = "the lab avoids it"
	case n.Href != "" && !a.isOurs(n.Href):
		n.skipped = "it leaves the app"
	case n.Upload:
		n.skipped = "it asks for a file"
	case n.form != nil:
		n.variants, n.fields, n.unfillable = variantsOf(*n.form), map[labs.Target]string{}, map[string]bool{}
		// Each entry may bring a new form into being.
		like := n.route + "\n" + n.Name
		if a.forms[like]++; a.forms[like] > mostOfFamily {
			n.skipped = "many forms like it were tried"
		} else if a.forms[like] > mostOfFamily/2 {
			n.variants = n.variants[:1]
		}
	}
}

// origin returns the turn that brought a control into reach.
func (a *atlas) origin(c surface.Control) *turn { return a.byID[c.Key+"\n"+c.Member].parent }

// presentLike returns n or, failing that, the same control of another row, if it is on the page.
func (a *atlas) presentLike(n *node) *node {
	if n.present {
		return n
	}
	like := func(o *node) bool {
		return (o.Key == n.Key || o.own && o.Family == n.Family) && o.skipped == ""
	}
	if i := slices.IndexFunc(a.here, like); i >= 0 && n.Href == "" {
		return a.here[i]
	}
	return nil
}

// Coverage says how far the explorer has got.
func (e *Explorer) Coverage() labs.Coverage {
	const mostListed = 50
	c := labs.Coverage{Pages: e.pages, Complete: e.complete}
	counted := map[string]bool{}
	for _, n := range e.nodes {
		if n.used && !n.hover && !counted[n.Key] {
			counted[n.Key] = true
			c.Tried++
		}
	}
	c.Controls = c.Tried
	for _, n := range e.nodes {
		why := n.skipped
		switch {
		case counted[n.Key] || n.hover:
			continue
		case why != "":
		case n.elusive && e.families[n.Family] == 0:
			why = "it did not appear again"
		case !n.enabled:
			why = "it was never enabled"
		case e.complete || n.elusive || e.families[n.Family] >= mostOfFamily:
			continue // others of its list stand for it
		default:
			why = "the budget ended"
		}
		counted[n.Key] = true
		if c.Controls++; len(c.Untried) < mostListed {
			c.Untried = append(c.Untried, n.Called+" on "+n.route+": "+why)
		}
	}
	return c
}
