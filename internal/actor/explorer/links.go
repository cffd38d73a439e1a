package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// family is links that stand alike: in the rows of one list, at one place of several pages, or with the same parts
// of a query changed. Whether they are a menu or look-alikes shows when the first have been opened.
type family struct {
	members []*node
	// asks is set if they stay at their page's path.
	asks bool
	// landings says what the view is like to which each has led and, if they ask, the one that they are on.
	landings []string
}

// longestMenu is the most links that are taken for a menu. More are a table of contents.
const longestMenu = 16

func (f *family) isMenu() bool { return len(slices.Compact(slices.Clone(f.landings))) > 1 }

// chartLink opens each kind of address once, and of look-alikes at first only few.
func (e *Explorer) chartLink(v *facts.View, template string, c facts.Control) {
	const mostMembers = 40
	shape, kin, asks := e.judge.ShapeOf(c.Href), c.Place+c.Name, false
	if changed := changedParts(e.judge.ShapeOf(v.URL), shape); changed != "" && c.Zone != facts.Site && len(v.RowOf(c)) < 3 && !e.judge.IsOfItem(c.Href) {
		kin, asks = changed+c.Place, true
	} else if c.Row > 0 {
		kin = template + e.keyOf(v, c)
	}
	e.chartSibling(v, template, c)
	id := "link " + shape
	if c.Row > 0 && (e.judge.IsOfItem(c.Href) && !e.isOfItemsMenu(v, c) || e.judge.IsOwn(e.titleOf(c))) {
		id = "row " + kin // the way to an item is through its row
	}
	n := e.place(id, v, c)
	if n == nil || e.setAside(n) {
		return
	}
	defer e.hastenOwn(n, c)
	if strings.HasPrefix(id, "row ") {
		e.enqueueRowLink(n, shape)
		return
	}
	if e.families[kin] == nil {
		e.families[kin] = &family{asks: asks}
		if asks {
			e.families[kin].landings = []string{gist(v)}
		}
	}
	f := e.families[kin]
	if f.members = append(f.members, n); len(f.members) > mostMembers && !f.isMenu() {
		n.untried = lookAlike
		return
	}
	e.enqueue(e.tierOfMember(f, v, c), n, func() { e.tryMember(f, n) })
}

func (e *Explorer) tierOfMember(f *family, v *facts.View, c facts.Control) tier {
	path, _, hasQuery := strings.Cut(e.judge.ShapeOf(c.Href), "?")
	if key := "menu " + path + c.Place + c.Name; hasQuery && c.Name != "" {
		// A menu that carries its page along in the query leads to the same places from every page.
		if e.kin[key]++; e.kin[key] > 1 {
			return samples
		}
	}
	switch {
	case len(f.members) > longestMenu:
		return samples
	case c.Zone != facts.Site && len(v.Fields(c.Form)) < 2 && vocab.Create.Begins(c.Name) && (len(f.members) == 1 || vocab.Create.Is(c.Name)):
		return making
	case c.Row > 0 && len(f.members) > 2 && !f.isMenu() && !isBare(v, c), f.asks && len(f.members) > 1 && !f.isMenu():
		return samples
	case c.Row == 0 && !f.asks && (len(f.members) > 2 || len(f.members) > 1 && strings.Contains(path, ":id")) && !vocab.Edit.Begins(c.Name): // it stands on other views too
		return samples
	}
	return tierOf(v, c)
}

// changedParts names the parts of a query or a fragment in which two shapes of the same path differ.
func changedParts(from, to string) string {
	parts := func(shape string) []string {
		return strings.FieldsFunc(strings.Replace(shape, "#", "?#=", 1), func(r rune) bool { return r == '?' || r == '&' })
	}
	here, there := parts(from), parts(to)
	if len(there) < 2 || here[0] != there[0] {
		return ""
	}
	changed := here[0]
	for _, part := range there[1:] {
		if name, _, _ := strings.Cut(part, "="); !slices.Contains(here, part) {
			changed += " " + name
		}
	}
	return changed
}

// gist is what a view is about. A filter or a sort leaves it as it is.
func gist(v *facts.View) string {
	about := v.Title + "\n" + v.Heading()
	for _, c := range v.Controls {
		if c.Field != nil && c.Row == 0 && c.Form > 0 {
			about += "\n" + c.Field.ID()
		}
	}
	return about
}

// isBare reports whether a link is all of its row, in a list that is short enough to be a menu.
func isBare(v *facts.View, c facts.Control) bool {
	return len(v.RowOf(c)) == 1 && len(v.ListOf(c).Rows) <= longestMenu
}

// isOfItemsMenu reports whether a link is one of a menu on an item's page, each of which leads to another kind of page.
func (e *Explorer) isOfItemsMenu(v *facts.View, c facts.Control) bool {
	shape := e.judge.ShapeOf(c.Href)
	return isBare(v, c) && e.judge.IsOfItem(v.URL) && len(v.ListOf(c).Rows) > 1 && !slices.ContainsFunc(v.Controls, func(o facts.Control) bool {
		return o.List == c.List && o.Row != c.Row && o.Href != "" && e.judge.ShapeOf(o.Href) == shape
	})
}

func (e *Explorer) enqueueRowLink(n *node, shape string) {
	const few = 2
	e.kin[n.list+n.key]++
	e.kin["rows to "+shape]++
	switch {
	case e.kin[n.list+n.key] > few: // the same list, on yet another view
		e.enqueue(samples, n, func() { e.tryControl(n) })
		return
	case e.kin["rows to "+shape] > 1 && !leadsOn(n.control):
		e.enqueue(buttons, n, func() { e.tryControl(n) })
	default:
		e.enqueue(views, n, func() { e.tryControl(n) })
		e.enqueue(again, n, func() { e.visitInTurn(n) })
	}
	e.enqueueOtherRows(n)
}

// openEveryItem follows the titles of a list that are still unopened, and those of the same list within an item, such as a folder.
// What one item lacks may break its page alone.
func (e *Explorer) openEveryItem(n *node) {
	const most = 12
	if !n.used || n.writes || len(n.idleIn) > 0 {
		return
	}
	var addresses []string
	keeps := slices.ContainsFunc(e.all, func(o *node) bool { return o.writes }) // or else a load forgets what was made
	collect := func(v *facts.View) {
		for _, c := range v.Controls {
			isTitle := c.Row > 0 && c.Place == n.control.Place && c.Column == n.control.Column && c.Name == e.titleOf(c)
			if isTitle && sameSite(c.Href, v.URL) && !e.avoids(c) && !rules.Deletes(c) && lateTier(c) == views && (keeps || !e.isMade(c.Name)) && !slices.Contains(addresses, c.Href) {
				addresses = append(addresses, c.Href)
			}
		}
	}
	if _, ok := e.reach(n); !ok {
		return
	}
	collect(e.view())
	for i, opened := 0, 0; i < len(addresses) && opened < most; i++ {
		at := slices.IndexFunc(e.judge.Steps(), func(s *rules.Step) bool { return s.After.URL == addresses[i] })
		if at >= 0 && !slices.ContainsFunc(e.judge.Steps()[at].After.Controls, func(c facts.Control) bool { return c.Place == n.control.Place && c.Row > 0 }) {
			continue
		}
		opened++
		if e.load(addresses[i]); e.view().Anchored { // it is a table of contents
			return
		}
		collect(e.view())
	}
}

func (e *Explorer) tryMember(f *family, n *node) {
	const mostSampled = 5
	if !f.isMenu() && len(f.landings) >= mostSampled && e.doing.tier == samples {
		n.untried = lookAlike
		return
	}
	e.tryLink(n)
	wasMenu := f.isMenu()
	if f.asks {
		f.landings = append(f.landings, gist(e.view()))
		defer e.turnPage()
	} else {
		f.landings = append(f.landings, e.buildOf[e.viewOf(e.view())])
	}
	if wasMenu || !f.isMenu() || !f.asks && n.control.Row == 0 {
		return
	}
	for _, member := range f.members[:min(len(f.members), longestMenu)] {
		e.hasten(member, e.doing.tier)
	}
}

// tryLink opens a link's address. In an app of many pages it goes there at once, and returns to click only if that fails.
func (e *Explorer) tryLink(n *node) {
	if !e.isHere(n) && !e.inPage() && len(e.pages) > 12 && n.control.Form == 0 && !n.popup { // within a form, a link may open a popup
		e.leavePopup()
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
	if !e.inPage() || folder(c.Href) != folder(v.URL) || len(folder(v.URL)) < 3 || c.Zone == facts.Site {
		return
	}
	if n := e.place("sibling "+template+c.Place, v, c); n != nil && !e.setAside(n) {
		e.enqueue(again, n, func() { e.tryControl(n) })
	}
}
