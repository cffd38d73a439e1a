package explorer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// atlas is the map of an app: the views seen, and the ways to what can be used on them.
type atlas struct {
	// pages has the first page of each view, and templates the view that stands for each: itself, or an earlier look-alike.
	pages     []page
	templates map[string]string
	// buildOf says what each view is built of, and builds has the first view of each build.
	buildOf, builds map[string]string

	// posted has, for each document that is the answer to a form, the address of that form.
	posted map[float64]string
	// shifted is a document in which nothing is where a load puts it.
	shifted float64

	nodes map[string]*node
	all   []*node
	// kin counts the nodes of each family of look-alikes.
	kin      map[string]int
	families map[string]*family
	// beside has the buttons that were taken for a form's, and open something of their own.
	beside map[string]bool
	// via is the node in use, which is the parent of whatever now comes into reach.
	via *node
	// blind is set while what comes into reach belongs to the task, and not on the map.
	blind bool
	// filling is the number of the form that is being filled, whose fields' popups are not for the map either.
	filling int
	// moves counts the links that have changed the address without a load, and loads the others.
	moves, loads int
	// opened is the node that was last pressed, and openedAt the number of that action.
	opened   *node
	openedAt int
	// met has, for each view, the keys of what was used there.
	met   map[string][]string
	queue []*task
	// spent counts the actions of each tier in this lap.
	spent map[tier]int
	// unplanned counts the actions whose number depends on timing. They are in no tier's share, or the rest of the walk would depend on that too.
	unplanned int
}

// lookAlike is why a node is left untried if others stand for it.
const lookAlike = "it is like others that were tried"

// page is the first of its view that was seen.
type page struct {
	view, address string
	// by is the link that led to it, if that was before anything was written.
	by string
}

// node is something to use: a control in any row, a form or a list.
type node struct {
	id string
	// control is the first that was seen of it: for a form or a list, one that stands in it.
	control facts.Control
	// seenIn is the view in which a list was first seen.
	seenIn *facts.View
	// key finds it again, and name is what a signal would call it.
	key, name string
	// view and address say where it was last seen, and parent what brought it into reach there.
	view, address string
	parent        *node
	depth         int
	// ofItem is set if that address is an item's own.
	ofItem bool
	// origin is the address at which it was first seen, and popup is set if only its parent can open that.
	origin string
	popup  bool

	form *form
	list string // the key of its list, if it is one or stands in one

	// usedInPassing is set if another node's experiment has used it.
	queued, used, usedInPassing, writes bool
	// opensBeside is set if it shows its row's item beside the list.
	opensBeside bool
	// lost counts the times in a row that it could not be reached.
	lost int
	// inVain counts the times that it was used or sent again, and did not bring up what it had.
	inVain int
	// answer counts the buttons of its question that have not deleted.
	answer int
	// untried says why it was not used.
	untried string
	// idleIn has the looks of the pages on which it did nothing.
	idleIn []string
}

func newAtlas() atlas {
	return atlas{posted: map[float64]string{}, templates: map[string]string{}, builds: map[string]string{}, buildOf: map[string]string{}, nodes: map[string]*node{}, kin: map[string]int{}, families: map[string]*family{}, beside: map[string]bool{}, met: map[string][]string{}, spent: map[tier]int{}}
}

// addressOf is the address that leads to a view. The answer to a form has none of its own, and belongs to the form's page.
func (a *atlas) addressOf(v *facts.View) string { return cmp.Or(a.posted[v.Document], v.URL) }

func (e *Explorer) viewOf(v *facts.View) string {
	at := *v
	at.URL = e.addressOf(v)
	return e.judge.ViewOf(&at)
}

// templateOf names the view whose controls stand for those of v.
func (e *Explorer) templateOf(v *facts.View) string {
	view := e.viewOf(v)
	if template, known := e.templates[view]; known {
		return template
	}
	var parts []string
	for _, c := range v.Controls {
		if c.Zone == "" && c.Row == 0 && c.Href == "" {
			parts = append(parts, e.keyOf(v, c)+strconv.FormatBool(c.IsText() && !rules.IsSearch(c) && c.Field.Value != ""))
		}
	}
	for _, l := range v.Lists {
		parts = append(parts, l.Key)
	}
	build := strconv.Itoa(strings.Count(view, "/")) + strings.Join(slices.Compact(slices.Sorted(slices.Values(parts))), "\n")
	e.buildOf[view] = build
	// Views that differ in their last part alone are look-alikes if they are built alike. Others need more to go by.
	if len(parts) < 12 {
		build += view[:strings.LastIndex(view, "/")+1]
	}
	if _, known := e.builds[build]; !known || len(parts) == 0 || strings.Count(view, "/") < 2 && len(parts) < 4 {
		e.builds[build] = view
	}
	e.templates[view] = e.builds[build]
	e.pages, e.newView = append(e.pages, page{view, v.URL, e.linkedBy()}), true
	return e.templates[view]
}

// linkedBy describes the link in use, unless what it leads to may be of the explorer's own making.
func (e *Explorer) linkedBy() string {
	if e.via == nil || e.via.control.Href == "" || e.via.control.Row > 0 || slices.ContainsFunc(e.all, func(n *node) bool { return n.writes }) {
		return ""
	}
	return e.via.control.Called()
}

// keyOf finds a control again on its view.
func (e *Explorer) keyOf(v *facts.View, c facts.Control) string {
	if c.Field != nil && c.Row > 0 && strings.Contains(c.Field.Key, " ") && !c.Is("checkbox", "radio") {
		return c.Place + strconv.Itoa(c.Column) // it is named for its row
	}
	if c.Field != nil && !c.Is("checkbox", "radio") {
		return c.Place + c.Field.ID()
	}
	return c.Place + e.judge.KeyOf(v, c) + strconv.Itoa(c.Column)
}

// inPage reports whether the app's links mostly work without a load.
func (a *atlas) inPage() bool { return 3*a.moves > a.loads }
