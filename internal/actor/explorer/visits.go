package explorer

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// itemLink returns the node by whose titles the rows of a list lead to their own pages, or nil.
func (e *Explorer) itemLink(row *node) *node {
	return e.firstNode(func(o *node) bool {
		return o.list == row.list && o.view == row.view && o.form == nil && o.seenIn == nil && o.used && !o.writes && o.control.Row > 0 && o.control.Href != "" &&
			e.judge.IsOfItem(o.control.Href) && !leadsOn(o.control) && !rules.Deletes(o.control)
	})
}

// visit opens the page of the row with that title from the present view.
func (e *Explorer) visit(link *node, title string) bool {
	e.item = []string{title}
	c, ok := e.find(link)
	return ok && e.isItem(e.view().RowOf(c)...) && worked(e.use(link, c)) && e.view().Status < 400
}

// leave returns to a list, without a load if the site has a link to it.
func (e *Explorer) leave(row *node) {
	for _, c := range e.view().Where(func(c facts.Control) bool { return c.Href != "" && c.Row == 0 && c.Usable() }) {
		if (isSameAddress(c.Href, row.address) || e.templates[e.judge.ShapeOf(c.Href)] == e.templates[row.view]) && e.pressLike(c) {
			return
		}
	}
	e.goTo(row.address)
}

// compareTwice is compareWithLoad for a page on which any line may be out of date.
func (e *Explorer) compareTwice() {
	e.settle()
	if s := e.reload(); worked(s) && (s.Differs() || s.Rewords()) {
		e.reload()
		e.unplanned++
	}
}

// editBetweenVisits edits a row between two looks at its own page.
func (e *Explorer) editBetweenVisits(n *node) {
	if row := n.rowAbove(); n.form.editor && n.writes && row != nil {
		e.changeBetweenVisits(row, func(title string) string {
			if sent := e.edit(n, title); sent != nil {
				return sent.Tags()[0]
			} else if last := e.judge.Last(); last.Sent != nil && last.Sent.Outcome == rules.Accepted && last.Wrote() { // it has no words
				return title
			}
			return ""
		})
	}
}

// editBetweenTabs saves an item's form from a fresh page, between two looks at that item's other pages.
func (e *Explorer) editBetweenTabs(n *node) {
	const most = 3
	row := n.rowAbove()
	if !n.form.editor || !n.writes || !n.ofItem || row == nil || e.kin["tabs "+n.view] > 0 && e.doing.tries == 0 || len(e.tabsOf(n.form.page)) == 0 {
		return
	}
	e.kin["tabs "+n.view]++
	e.load(row.address)
	titles := e.seededRows(row.list)
	if len(titles) <= e.doing.tries {
		return
	}
	e.item = titles[e.doing.tries:][:1]
	if _, ok := e.reach(n); !ok || e.editsOwnAccount(e.view(), e.fieldsOf(n)) {
		return
	}
	page, tabs := e.view().URL, e.tabsOf(e.view())
	tabs = slices.DeleteFunc(tabs[:min(len(tabs), most)], func(tab string) bool { return len(rules.MainList(e.loadAfresh(tab)).Rows) == 0 })
	e.loadAfresh(page)
	if _, ok := e.reach(n); len(tabs) > 0 && ok && e.send(n, briefly) != nil {
		e.settle()
		for _, tab := range tabs {
			e.loadAfresh(tab)
		}
	}
}

// tabsOf returns the addresses of the other pages of a view's item.
func (e *Explorer) tabsOf(v *facts.View) (tabs []string) {
	for _, c := range v.Controls {
		if c.Row == 0 && c.Href != "" && sameSite(c.Href, v.URL) && rules.AreTabsOfItem(v.URL, c.Href) && !slices.Contains(tabs, c.Href) && !e.avoids(c) && !rules.Deletes(c) && !rules.IsCancel(c.Name) && lateTier(c) == views &&
			e.firstNode(func(o *node) bool { return o.view == e.judge.ShapeOf(c.Href) && o.control.Row > 0 }) != nil {
			tabs = append(tabs, c.Href)
		}
	}
	return tabs
}

// loadAfresh is load for an address that may differ from the present one in its fragment alone.
func (e *Explorer) loadAfresh(address string) *facts.View {
	if e.load(address); !e.judge.Last().Loaded() {
		e.reload()
	}
	return e.view()
}

// pressBetweenVisits does so for a row's button, in an app whose links load nothing.
func (e *Explorer) pressBetweenVisits(n *node) {
	if e.inPage() {
		e.changeBetweenVisits(n, func(title string) string {
			if s := e.pressNode(n); worked(s) && s.Wrote() {
				return title
			}
			return ""
		})
	}
}

// changeBetweenVisits changes the row that has most to lose. change returns what that is called afterwards, or "".
func (e *Explorer) changeBetweenVisits(row *node, change func(title string) string) {
	link := e.itemLink(row)
	if link == nil {
		return
	}
	e.load(row.address)
	titles := append(e.seededRows(row.list), rules.Title(e.view().List(row.list), 0))
	if titles[0] == "" || !e.visit(link, titles[0]) {
		return
	}
	page := e.view().URL
	if !e.judge.Last().Loaded() {
		e.reload()
	}
	e.leave(row)
	if title := change(titles[0]); title != "" && (e.view().URL == page || e.visit(link, title)) {
		e.compareTwice()
	}
}

// visitInTurn opens the pages of some rows one after another, without a load.
func (e *Explorer) visitInTurn(link *node) {
	const most = 3
	if !e.inPage() || e.itemLink(link) != link {
		return
	}
	e.load(link.address)
	list := e.view().List(link.list)
	for i := range min(len(list.Rows), most) {
		if !e.visit(link, rules.Title(list, i)) || e.judge.Last().Loaded() {
			return
		}
		if i > 0 {
			e.compareTwice()
		}
		e.leave(link)
	}
}

// takeName gives an item the name of another. It comes late, since the two can then not be told apart.
func (e *Explorer) takeName(n *node) {
	row := n.rowAbove()
	if !n.form.editor || !n.writes || row == nil {
		return
	}
	e.load(row.address)
	list, own := e.view().List(row.list), []string{}
	for i := range list.Rows {
		if title := rules.Title(list, i); slices.Contains(e.values.made, title) {
			own = append(own, title)
		}
	}
	if len(own) < 2 {
		return
	}
	e.item = own[:1]
	if _, ok := e.reach(n); ok && e.holdsOwnName(n) {
		e.send(n, style{once: true, brief: true, onlyFirst: true, text: func(string, facts.Control) string { return own[1] }})
	}
}

// deleteOlder deletes the first of two items that a form has just made, and then opens a third. That may get an id which is taken.
func (e *Explorer) deleteOlder(maker, deleter *node) {
	var first []string
	for i := range 2 {
		if _, ok := e.reachForm(maker); !ok || e.sendBriefly(maker) == nil {
			return
		}
		if i == 0 {
			first = e.item
		}
	}
	if e.item = first; e.deleteItem(deleter) {
		e.roundTrip(maker, briefly)
	}
}
