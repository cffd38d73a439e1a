package explorer

import (
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// firstNode returns the earliest that fits, or nil.
func (e *Explorer) firstNode(fits func(*node) bool) *node {
	if i := slices.IndexFunc(e.all, fits); i >= 0 {
		return e.all[i]
	}
	return nil
}

// outlive makes an item and searches for it. Then it deletes it, and asks after it in the search, among options and by its name.
func (e *Explorer) outlive(n *node) {
	if n.form.editor || !n.writes {
		return
	}
	home := n.view
	if n.parent != nil && e.firstNode(func(o *node) bool { return o.view == home && o.control.Row > 0 && o.form == nil }) == nil {
		home = n.parent.view
	}
	searcher := e.firstNode(func(o *node) bool {
		return o.form != nil && o.form.asks && o.used && rules.IsSearch(o.control) && o.control.Zone != facts.Site && o.view == home
	})
	deleter := e.firstNode(func(o *node) bool {
		return o.form == nil && o.writes && rules.Deletes(o.control) && o.rowAbove() != nil && o.rowAbove().view == home
	})
	if searcher == nil && deleter == nil {
		return
	}
	if _, ok := e.reachForm(n); !ok {
		return
	}
	name := e.values.phrase()
	named := style{once: true, brief: true, onlyFirst: true, text: func(string, facts.Control) string { return name }}
	if sent := e.send(n, named); sent == nil || sent.Outcome != rules.Accepted || len(sent.Tags()) == 0 {
		return
	}
	e.item = []string{name}
	if e.searchFor(searcher, name, true); deleter == nil || !e.deleteItem(deleter) {
		return
	}
	e.searchFor(searcher, name, false)
	if form := e.formOffering(deleter.rowAbove().list); form != nil {
		e.load(e.wayTo(form)[0].address)
		e.reach(form)
	}
	if _, ok := e.reachForm(n); ok {
		if sent := e.send(n, named); sent != nil && sent.Outcome == rules.Refused {
			e.send(n, style{once: true, brief: true, onlyFirst: true})
		}
	}
	if e.doing.tries == 0 {
		e.enqueue(deletions, n, func() { e.deleteOlder(n, deleter) })
	}
}

// searchFor searches from a fresh page. If the result is not as expected, it gives an index time to follow, and sees that older rows are found.
func (e *Explorer) searchFor(searcher *node, name string, expected bool) {
	const lag = 3 * time.Second
	for try := 0; searcher != nil && try < 2; try++ {
		e.load(searcher.address)
		listed := e.view().Shows(name)
		if field, ok := e.reach(searcher); !ok || !worked(e.search(field, name)) || listed != expected ||
			slices.ContainsFunc(e.view().Lines, func(l facts.Line) bool { return l.List > 0 && e.isItem(l.Text) }) == expected {
			return
		}
		if try == 0 {
			e.do(labs.Action{Kind: labs.ActionWait, Wait: lag})
			e.load(searcher.address)
			if seeded := e.seededRows(rules.MainList(e.view()).Key); expected && len(seeded) > 0 {
				e.search(searcher.control, firstWords(seeded[0]))
			}
		}
	}
}

// deleteItem deletes the task's item from a fresh page, and reports whether that was sent.
func (e *Explorer) deleteItem(deleter *node) bool {
	if !deleter.rowAbove().ofItem || !e.showsItem() {
		e.load(deleter.rowAbove().address)
	}
	if !e.showsItem() {
		return false
	}
	c, ok := e.reach(deleter)
	if !ok || e.concernsAccount(c) || c.Row > 0 && !e.isItem(e.view().RowOf(c)...) {
		return false
	}
	s, _ := e.remove(deleter, c, true)
	if worked(s) && !s.Loaded() {
		e.compareWithLoad()
	}
	return worked(s) && s.Wrote()
}

// putAway sends a row to the archive that its button names, looks for it there, and brings it back.
func (e *Explorer) putAway(n *node) {
	e.load(n.address)
	c, ok := e.reach(n)
	if !ok {
		return
	}
	e.item = []string{e.titleOf(c)}
	link, ok := e.use(n, c).MovedTo()
	if !ok {
		return
	}
	e.settle()
	e.goTo(link.Href)
	e.reload()
	if e.pressAny(e.view(), func(o facts.Control) bool {
		return o.Row > 0 && o.Field == nil && vocab.Restore.Begins(o.Name) && e.isItem(e.view().RowOf(o)...)
	}) {
		e.settle()
		e.goTo(n.address)
		e.reload()
	}
}
