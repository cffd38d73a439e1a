package explorer

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// titlesIn has all that the rows of a list have been called.
func (e *Explorer) titlesIn(list string) map[string]bool {
	titles := map[string]bool{}
	for _, s := range e.judge.Steps() {
		if l := s.After.List(list); s.Loaded() || s.Before.URL != s.After.URL || s.Step == 0 {
			for i := range l.Rows {
				titles[rules.Title(l, i)] = true
			}
		}
	}
	delete(titles, "")
	return titles
}

// formOffering returns a form in which the items of a list can be chosen, or nil.
func (e *Explorer) formOffering(list string) *node {
	titles := e.titlesIn(list)
	return e.firstNode(func(o *node) bool {
		return o.form != nil && o.writes && slices.ContainsFunc(o.form.first, func(c facts.Control) bool {
			return c.Is("select") && slices.ContainsFunc(c.Field.Options, func(option string) bool { return titles[option] })
		})
	})
}

// renameUsed renames an item that rows of another list have, such as their category.
func (e *Explorer) renameUsed(n *node) {
	if row := n.rowAbove(); n.form.editor && n.writes && row != nil {
		e.changeUsed(row, func(title string) bool { return e.edit(n, title) != nil })
		e.renameGroup(n, row)
	}
}

// renameGroup renames an item that heads a group of rows on another view, between two looks at that.
func (e *Explorer) renameGroup(n, row *node) {
	titles := e.titlesIn(row.list)
	group := func(v *facts.View) string {
		for i, l := range v.Lines[:max(len(v.Lines)-1, 0)] {
			if l.Heading > 1 && titles[l.Text] && v.Lines[i+1].List > 0 {
				return l.Text
			}
		}
		return ""
	}
	steps := e.judge.Steps()
	at := slices.IndexFunc(steps, func(s *rules.Step) bool { return group(s.After) != "" && e.viewOf(s.After) != row.view })
	if at < 0 {
		return
	}
	address := e.addressOf(steps[at].After)
	if title := group(e.loadAfresh(address)); title != "" {
		if e.goTo(row.address); e.edit(n, title) != nil {
			e.settle()
			e.loadAfresh(address)
		}
	}
}

// deleteUsed deletes such an item.
func (e *Explorer) deleteUsed(n *node) {
	if n.writes {
		e.changeUsed(n, func(title string) bool { e.item = []string{title}; return e.deleteItem(n) })
	}
}

// changeUsed changes such an item of a row's list, and then opens one of the rows that have it, in the ways that it knows.
func (e *Explorer) changeUsed(row *node, change func(title string) bool) {
	const mostWays = 2
	titles := e.titlesIn(row.list)
	user := func(l facts.List, fits func(cell string) bool) (title, cell string) {
		for i, cells := range l.Rows {
			if at := slices.IndexFunc(cells, func(cell string) bool { return fits(cell) && cell != rules.Title(l, i) }); at >= 0 {
				return rules.Title(l, i), cells[at]
			}
		}
		return "", ""
	}
	other := e.firstNode(func(o *node) bool {
		if o.seenIn == nil || o.list == row.list {
			return false
		}
		title, _ := user(o.seenIn.List(o.list), func(cell string) bool { return titles[cell] })
		return title != ""
	})
	if other == nil {
		return
	}
	e.load(row.address)
	present := e.view().List(row.list)
	e.load(other.address)
	title, used := user(e.view().List(other.list), func(cell string) bool {
		return titles[cell] && !e.isOwnAccount(e.view(), cell) && slices.ContainsFunc(present.Rows, func(cells []string) bool { return slices.Contains(cells, cell) })
	})
	if title == "" {
		return
	}
	if e.load(row.address); !change(used) {
		return
	}
	ways := slices.DeleteFunc(slices.Clone(e.all), func(o *node) bool {
		return o.list != other.list || o.view != other.view || o.control.Row == 0 || o.seenIn != nil || o.form != nil || !o.used || o.writes || rules.Deletes(o.control)
	})
	e.load(other.address)
	for _, way := range ways[:min(len(ways), mostWays)] {
		e.item = []string{title}
		if e.load(other.address); e.showsItem() {
			e.pressNode(way)
		}
	}
}

// addUnder adds two entries on an item's own page, looks at the pages of other items, and then edits the item.
func (e *Explorer) addUnder(n *node) {
	if n.form.editor || !n.writes || !n.ofItem {
		return
	}
	if _, ok := e.reachForm(n); !ok {
		return
	}
	page := e.view().URL
	for range 2 {
		if !e.isHere(n) || e.view().URL != page || e.sendBriefly(n) == nil || e.view().URL != page {
			return
		}
		e.settle()
		e.reload()
	}
	for _, other := range e.fellowsOf(page) {
		e.load(other)
	}
	e.loadAfresh(page)
	isEditor := func(o *node) bool {
		return o.form != nil && o.form.editor && o.writes && o.control.Row == 0 && e.isHere(o)
	}
	if e.firstNode(isEditor) == nil {
		e.pressAny(e.view(), func(c facts.Control) bool { return c.Row == 0 && !c.Opens && leadsOn(c) })
	}
	if editor := e.firstNode(isEditor); editor != nil && !e.editsOwnAccount(e.view(), e.fieldsOf(editor)) && e.sendBriefly(editor) != nil {
		e.settle()
		e.goTo(page)
		e.compareWithLoad()
	}
}

// fellowsOf returns the addresses of the first and the last other item in the latest list that had some.
func (e *Explorer) fellowsOf(page string) []string {
	for _, s := range slices.Backward(e.judge.Steps()) {
		var others []string
		for _, c := range s.After.Controls {
			if c.Row > 0 && c.Href != "" && c.Href != page && sameSite(c.Href, page) && !e.avoids(c) && !rules.Deletes(c) && e.judge.ShapeOf(c.Href) == e.judge.ShapeOf(page) {
				others = append(others, c.Href)
			}
		}
		if len(others) > 0 {
			return slices.Compact([]string{others[0], others[len(others)-1]})
		}
	}
	return nil
}
