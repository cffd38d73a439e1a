package explorer

import (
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

	nodes map[string]*node
	all   []*node
	// kin counts the nodes of each family of look-alikes.
	kin      map[string]int
	families map[string]*family
	// via is the node in use, which is the parent of whatever now comes into reach.
	via *node
	// blind is set while what comes into reach belongs to the task, and not on the map.
	blind bool
	// inPage is set once a link has changed the address without a load.
	inPage bool
	// met has, for each view, the keys of what was used there.
	met   map[string][]string
	queue []*task
	// spent counts the actions of each tier.
	spent map[tier]int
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
	// key finds it again, and name is what a signal would call it.
	key, name string
	// view and address say where it was last seen, and parent what brought it into reach there.
	view, address string
	parent        *node
	depth         int

	form *form
	list string // the key of its list, if it is one or stands in one

	used, writes bool
	// lost counts the times in a row that it could not be reached.
	lost int
	// untried says why it was not used.
	untried string
	// idleIn has the looks of the pages on which it did nothing.
	idleIn []string
}

func newAtlas() atlas {
	return atlas{templates: map[string]string{}, builds: map[string]string{}, buildOf: map[string]string{}, nodes: map[string]*node{}, kin: map[string]int{}, families: map[string]*family{}, met: map[string][]string{}, spent: map[tier]int{}}
}

// templateOf names the view whose controls stand for those of v.
func (e *Explorer) templateOf(v *facts.View) string {
	view := e.judge.ViewOf(v)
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
		return c.Place + strings.Map(dropDigit, c.Field.Key)
	}
	return c.Place + e.judge.KeyOf(v, c) + strconv.Itoa(c.Column)
}

func dropDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

// chart puts on the map what a step has brought into reach.
func (e *Explorer) chart(s *rules.Step) {
	v := e.view()
	if s.Control != nil && s.Control.Href != "" && !s.Loaded() && s.Before.URL != s.After.URL && !v.Anchored {
		e.inPage = true
	}
	if e.blind || v.Foreign || v.Status >= 400 && s.Write() == nil {
		return
	}
	template := e.templateOf(v)
	crowd := map[string]int{}
	for _, c := range v.Controls {
		crowd[c.Place]++
	}
	for i := range v.Forms {
		e.chartForm(v, template, i+1)
	}
	e.chartList(v)
	for _, c := range v.Controls {
		if c.Usable() && (c.Field == nil || c.Form == 0) && !e.sends(v, c) {
			e.chartControl(v, template, c, crowd[c.Place])
		}
	}
	e.chartFocus(v, template)
}

// place notes where a node is, and returns it if it is new.
func (e *Explorer) place(id string, v *facts.View, c facts.Control) *node {
	const deepest = 10
	if n := e.nodes[id]; n != nil {
		if n.view == e.judge.ViewOf(v) && strings.Contains(n.view, ":id") {
			n.address = v.URL // the item on which it was first seen may go
		}
		// What was found through a seeded row is from now on reached through the explorer's own.
		if via := e.via; via != nil && strings.HasPrefix(via.id, "row ") && n.parent != nil && strings.HasPrefix(n.parent.id, "link ") && n.parent.key == via.key && n != via {
			n.parent, n.view, n.address = via, e.judge.ViewOf(v), v.URL
		}
		return nil
	}
	n := &node{id: id, control: c, key: e.keyOf(v, c), name: e.judge.KeyOf(v, c), view: e.judge.ViewOf(v), address: v.URL, parent: e.via}
	if c.List > 0 {
		n.list = v.ListOf(c).Key
	}
	if n.parent != nil {
		n.depth = n.parent.depth + 1
	}
	if n.depth > deepest && c.Href == "" {
		return nil
	}
	e.nodes[id], e.all = n, append(e.all, n)
	return n
}

// scopeOf is where a control counts as the same: on its template, or everywhere.
func scopeOf(template string, c facts.Control) string {
	if c.Zone == facts.Site {
		return ""
	}
	return template
}

// isCovered reports whether a control needs no node: it leaves the site or leads nowhere new, or a list's experiments use it.
func (e *Explorer) isCovered(v *facts.View, c facts.Control) bool {
	if c.List > 0 && c.Row == 0 && c.Field == nil {
		return len(v.ListOf(c).Rows) > 2 || c.Href != "" || c.Wraps
	}
	if rules.IsNext(c) && e.nodes["pages "+rules.MainList(v).Key] != nil {
		return true
	}
	stays := !strings.Contains(c.Href, "#") && e.judge.ShapeOf(c.Href) == e.judge.ShapeOf(v.URL) && (c.Zone == facts.Site || c.Chosen || c.Href == v.URL && c.Row == 0 && len(e.pages) > 12)
	return c.Href != "" && (stays || !sameSite(c.Href, v.URL))
}

func (e *Explorer) chartControl(v *facts.View, template string, c facts.Control, crowd int) {
	if e.isCovered(v, c) {
		return
	}
	if c.Href != "" && e.judge.ShapeOf(c.Href) != e.judge.ShapeOf(v.URL) && !rules.Deletes(c) {
		e.chartLink(v, template, c)
		return
	}
	n := e.place(scopeOf(template, c)+" "+e.keyOf(v, c), v, c)
	if n == nil || e.setAside(n) {
		return
	}
	// The cells of a picker, or the tools of an editor.
	const few, many, most = 2, 12, 40
	family := template + c.Place
	e.kin[family]++
	if n.list != "" {
		e.kin[n.list+n.key]++
	}
	switch crowded := crowd > many && c.Row == 0; {
	case c.Row > 0 && e.kin[n.list+n.key] > few: // the same list, on yet another view
		n.untried = lookAlike
	case rules.Deletes(c):
		e.enqueueDeletion(n)
	case crowded && e.kin[family] > few && (crowd > most || len(c.Name) < 3), c.Row > 0 && e.kin[family] > many:
		n.untried = lookAlike
	case crowded && e.kin[family] > few, c.Href != "" && e.kin[family] > few:
		e.enqueue(samples, n, func() { e.tryControl(n) })
	case c.Href != "":
		e.enqueue(buttons, n, func() { e.tryControl(n) })
	default:
		e.enqueue(tierOf(c), n, func() { e.tryControl(n) })
		e.enqueueOtherRows(n)
		e.enqueueNarrowed(samples, n)
	}
}

func sameSite(address, here string) bool {
	to, err := facts.ParseURL(address)
	at, _ := facts.ParseURL(here)
	return err == nil && at != nil && to.Host == at.Host && to.Scheme == at.Scheme
}

// find returns a node's control in the present view. Of several rows it takes that of
// e.item, or else one of the explorer's own making, or else the second.
func (e *Explorer) find(n *node) (facts.Control, bool) {
	v := e.view()
	isLink := strings.HasPrefix(n.id, "link ")
	if n.control.Zone != facts.Site && !isLink && e.templates[e.judge.ViewOf(v)] != e.templates[n.view] || v.Foreign {
		return facts.Control{}, false
	}
	fits := v.Where(func(c facts.Control) bool {
		if isLink {
			return c.Usable() && c.Href != "" && (c.Href == n.control.Href || c.Row == 0 && c.Name == n.control.Name && "link "+e.judge.ShapeOf(c.Href) == n.id)
		}
		return c.Place == n.control.Place && !c.Behind && (c.Field != nil || !c.Disabled) && e.keyOf(v, c) == n.key
	})
	fits = slices.DeleteFunc(fits, func(c facts.Control) bool {
		return e.avoids(c) || c.Row > 0 && len(fits) > 1 && e.isOwnAccount(v, e.titleOf(c))
	})
	return e.preferred(v, fits)
}

func (e *Explorer) preferred(v *facts.View, fits []facts.Control) (facts.Control, bool) {
	for _, suits := range []func(c facts.Control) bool{
		func(c facts.Control) bool { return e.isItem(v.RowOf(c)...) },
		func(c facts.Control) bool { return slices.ContainsFunc(v.RowOf(c), e.isMade) },
		func(facts.Control) bool { return true },
	} {
		some := slices.DeleteFunc(slices.Clone(fits), func(c facts.Control) bool { return !suits(c) })
		// An app that always acts on its first row is right by chance there.
		if i := slices.IndexFunc(some, func(c facts.Control) bool { return c.Row != 1 }); len(some) > 0 {
			return some[max(i, 0)], true
		}
	}
	return facts.Control{}, false
}

// isItem reports whether one of the texts is that of the item that the task is about.
func (e *Explorer) isItem(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(e.item, func(tag string) bool { return tag != "" && strings.Contains(text, tag) })
	})
}

// isMade reports whether a text holds what the explorer made up for an item.
func (e *Explorer) isMade(text string) bool { return e.values.isMade(text) }

// rowAbove returns the nearest node at or above n that stands in a row.
func (n *node) rowAbove() *node {
	for at := n; at != nil; at = at.parent {
		if at.control.Row > 0 && at.form == nil && !strings.HasPrefix(at.id, "link ") {
			return at
		}
		if at.parent != nil && at.parent.view != at.view && !strings.Contains(at.view, ":id") && at.parent.control.Row == 0 {
			break
		}
	}
	return nil
}
