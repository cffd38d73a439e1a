package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// family is links that stand alike: in the rows of one list, or at one place of several pages.
// Whether they are a menu or look-alikes shows when two have been opened.
type family struct {
	members []*node
	// landings says how the view is built to which each has led.
	landings []string
}

func (f *family) isMenu() bool { return len(slices.Compact(slices.Clone(f.landings))) > 1 }

// chartLink opens each kind of address once, and of look-alikes at first only two.
func (e *Explorer) chartLink(v *facts.View, template string, c facts.Control) {
	const mostMembers = 40
	shape, kin := e.judge.ShapeOf(c.Href), c.Place+c.Name
	if c.Row > 0 {
		kin = template + e.keyOf(v, c)
	} else if path, _, asks := strings.Cut(shape, "?"); asks {
		kin = path + c.Place
	}
	e.chartSibling(v, template, c)
	id := "link " + shape
	if c.Row > 0 && (strings.Contains(shape, ":id") || e.judge.IsOwn(e.titleOf(c))) {
		id = "row " + kin // the way to an item is through its row
	}
	n := e.place(id, v, c)
	if n == nil || e.setAside(n) {
		return
	}
	t := tierOf(c)
	if strings.HasPrefix(id, "row ") {
		e.enqueueRowLink(t, n)
		return
	}
	if e.families[kin] == nil {
		e.families[kin] = &family{}
	}
	// A menu that carries its page along in the query leads to the same places from every page.
	if path, _, asks := strings.Cut(shape, "?"); asks && c.Name != "" {
		if e.kin["menu "+path+c.Place+c.Name]++; e.kin["menu "+path+c.Place+c.Name] > 1 {
			t = max(t, samples)
		}
	}
	f := e.families[kin]
	switch f.members = append(f.members, n); {
	case len(f.members) > mostMembers:
		n.untried = lookAlike
		return
	case c.Row == 0 && len(f.members) > 1 && !f.isMenu() && e.templates[n.view] != n.view, len(f.members) > 2 && !f.isMenu() && !isBare(v, c):
		t = samples
	}
	e.enqueue(t, n, func() { e.tryMember(f, n) })
}

// isBare reports whether a link is all of its row, in a list that is short enough to be a menu.
func isBare(v *facts.View, c facts.Control) bool {
	const longest = 16
	return len(v.RowOf(c)) == 1 && len(v.ListOf(c).Rows) <= longest
}

func (e *Explorer) enqueueRowLink(t tier, n *node) {
	const few = 2
	if e.kin[n.list+n.key]++; e.kin[n.list+n.key] > few { // the same list, on yet another view
		e.enqueue(samples, n, func() { e.tryControl(n) })
		return
	}
	e.enqueue(t, n, func() { e.tryControl(n) })
	e.enqueueOtherRows(n)
}

func (e *Explorer) tryMember(f *family, n *node) {
	const mostSampled = 5
	if !f.isMenu() && len(f.landings) >= mostSampled && e.doing.tier == samples {
		n.untried = lookAlike
		return
	}
	e.tryLink(n)
	wasMenu := f.isMenu()
	if f.landings = append(f.landings, e.buildOf[e.judge.ViewOf(e.view())]); wasMenu || !f.isMenu() {
		return
	}
	for _, t := range e.queue {
		if t.tier == samples && slices.Contains(f.members, t.node) {
			t.tier = e.doing.tier
		}
	}
}

// tryLink opens a link's address. In an app of many pages it goes there at once, and returns to click only if that fails.
func (e *Explorer) tryLink(n *node) {
	if !e.isHere(n) && !e.inPage && len(e.pages) > 12 {
		e.via = n
		if s := e.do(labs.Visit(pathOf(n.control.Href))); worked(s) && s.After.Status < 400 && !s.After.Foreign {
			n.used = true
			e.addMet(n.view, n.control, n.name)
			return
		}
	}
	e.tryControl(n)
}

// chartSibling notes a link from one page to another of its kind, where a page that is not loaded anew may stay as it was.
func (e *Explorer) chartSibling(v *facts.View, template string, c facts.Control) {
	folder := func(address string) string {
		page := rules.PageOf(address)
		return page[:strings.LastIndex(page, "/")+1]
	}
	if !e.inPage || folder(c.Href) != folder(v.URL) || len(folder(v.URL)) < 3 || c.Zone == facts.Site {
		return
	}
	if n := e.place("sibling "+template+c.Place, v, c); n != nil && !e.setAside(n) {
		e.enqueue(again, n, func() { e.tryControl(n) })
	}
}
