package explorer

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// chartBoxes queues the experiments on a list whose rows can be ticked, and then deleted together.
func (e *Explorer) chartBoxes(v *facts.View, list facts.List) {
	boxes := e.rowBoxes(list.Key)
	if len(boxes) == 0 {
		return
	}
	if n := e.place("boxes "+list.Key+boxes[0].Place, v, boxes[0]); n != nil {
		e.enqueue(ownDeletions, n, func() { e.deleteTicked(n, 1) })
		e.enqueue(buttons, n, func() { e.actOnAllFound(n) })
		e.enqueue(buttons, n, func() { e.actOnAll(n) })
		e.enqueue(deletions, n, func() { e.deleteTicked(n, 2) })
		e.enqueue(bulk, n, func() { e.deleteAllFound(n) })
	}
}

func (e *Explorer) rowBoxes(key string) []facts.Control {
	v := e.view()
	return v.Where(func(c facts.Control) bool {
		return c.Row > 0 && c.Is("checkbox") && c.Form == 0 && c.Usable() && v.ListOf(c).Key == key && !e.avoids(c)
	})
}

// deleteTicked ticks one row of the explorer's own making, or several of any, and deletes them.
func (e *Explorer) deleteTicked(n *node, rows int) {
	if n.writes { // its boxes mark rows, and select none
		return
	}
	if e.item = e.values.made; rows > 1 || !e.isHere(n) || slices.ContainsFunc(e.rowBoxes(n.list), isTicked) {
		e.goTo(n.address)
	}
	c, ok := e.reach(n)
	if !ok || rows == 1 && !e.concernsOwn(c) || len(e.rowBoxes(n.list)) <= rows || e.concernsAccount(c) {
		return
	}
	titles := []string{e.titleOf(c)}
	for _, other := range slices.Backward(e.rowBoxes(n.list)) {
		if title := e.titleOf(other); len(titles) < rows && title != titles[0] && !e.isOwnRow(e.view(), other) {
			titles = append(titles, title)
		}
	}
	for _, title := range titles {
		e.item = []string{title}
		if c, ok = e.find(n); !ok || isTicked(c) || !worked(e.use(n, c)) || n.writes {
			return
		}
	}
	e.checkWrite(e.deleteSelection(n))
}

func isTicked(c facts.Control) bool { return c.Field.Value != "" }

func (e *Explorer) isHeaderBoxOf(n *node) func(facts.Control) bool {
	return func(c facts.Control) bool { return c.Is("checkbox") && c.Row == 0 && e.view().ListOf(c).Key == n.list }
}

// hasHeaderBox reaches a list, and reports whether one box selects all of its rows.
func (e *Explorer) hasHeaderBox(n *node) bool {
	_, ok := e.reach(n)
	return ok && !n.writes && slices.ContainsFunc(e.view().Controls, e.isHeaderBoxOf(n))
}

// loadForAll loads a list, and reports whether all of it may be acted on. Such an action can reach rows that a
// search hides or a later page has, so the explorer's own account must be on no page.
func (e *Explorer) loadForAll(n *node) bool {
	const mostPages = 6
	key := "without the account " + n.view + n.list
	tooLong := fmt.Sprintf("an action on all rows on %s: the list has more than %d pages, and one may have the explorer's own account", n.view, mostPages)
	if slices.Contains(e.passedOver, tooLong) {
		return false
	}
	e.load(n.address)
	for page := 1; ; page++ {
		if slices.ContainsFunc(e.rowBoxes(n.list), func(c facts.Control) bool { return e.isOwnRow(e.view(), c) }) {
			return false
		}
		_, more := e.nextPage()
		if more = more && e.signsIn && e.kin[key] == 0; more && page == mostPages {
			e.passedOver = append(e.passedOver, tooLong)
			return false
		}
		if !more || !e.turnPage() {
			if e.kin[key]++; page > 1 {
				e.load(n.address)
			}
			return true
		}
	}
}

func (e *Explorer) actOnAll(n *node) {
	if e.hasHeaderBox(n) && e.loadForAll(n) {
		e.pressForAll(n)
	}
}

// actOnAllFound narrows the list first.
func (e *Explorer) actOnAllFound(n *node) {
	if !e.hasHeaderBox(n) {
		return
	}
	if _, ok := e.findOne(n); ok {
		e.pressForAll(n)
	} else {
		e.load(n.address)
	}
}

// pressForAll ticks all rows by the box in the header, and presses the first button that this brings up and that does not delete.
func (e *Explorer) pressForAll(n *node) {
	before := e.view()
	if e.pressAny(before, e.isHeaderBoxOf(n)) && e.pressAny(e.view(), func(c facts.Control) bool {
		isNew := !slices.ContainsFunc(before.Controls, func(o facts.Control) bool { return o.Name == c.Name && o.Usable() })
		return isNew && c.Role == "button" && c.Row == 0 && !rules.Deletes(c) && !vocab.Reset.Begins(c.Name) && !rules.IsCancel(c.Name)
	}) {
		e.sayYes(e.judge.Last())
	}
	e.load(n.address)
}

// findOne loads a list with a box in its header, and narrows it.
func (e *Explorer) findOne(n *node) (restore func(), ok bool) {
	if n.writes || !e.loadForAll(n) {
		return nil, false
	}
	list := e.view().List(n.list)
	if len(list.Rows) < 3 || !slices.ContainsFunc(e.view().Controls, e.isHeaderBoxOf(n)) {
		return nil, false
	}
	upToMiddle := list // an action on all rows is most apt to miss the first or the last, so those are left as they are
	upToMiddle.Rows = list.Rows[:len(list.Rows)/2+1]
	restore, narrowed := e.narrow(upToMiddle)
	found := e.view().List(n.list).Rows
	return restore, narrowed && len(found) < len(list.Rows) && !slices.ContainsFunc(slices.Concat(found...), func(cell string) bool { return e.isOwnAccount(e.view(), cell) })
}

// deleteAllFound searches for one row, ticks all by the box in the header, deletes them and looks at the whole list again.
func (e *Explorer) deleteAllFound(n *node) {
	if restore, ok := e.findOne(n); ok && e.pressAny(e.view(), e.isHeaderBoxOf(n)) && worked(e.deleteSelection(n)) {
		restore()
		e.load(n.address)
	}
}

// deleteSelection presses what deletes the ticked rows: a button, or an action from a list of them.
func (e *Explorer) deleteSelection(n *node) (s *rules.Step) {
	v, by := e.view(), &node{parent: n, view: n.view}
	inItem := func(c facts.Control) bool {
		return c.Row > 0 && slices.ContainsFunc(v.Controls, func(o facts.Control) bool { return o.List == c.List && o.Row == c.Row && o.Is("checkbox") })
	}
	for _, c := range v.Where(func(c facts.Control) bool { return c.Usable() && c.Zone != facts.Site && !inItem(c) && !e.avoids(c) }) {
		if rules.Deletes(c) && !vocab.Account.In(c.Name) {
			s, _ = e.remove(by, c, true)
			return s
		}
		if !c.Is("select") {
			continue
		}
		if i := slices.IndexFunc(c.Field.Options, vocab.Delete.In); i >= 0 && !e.avoidsText(c.Field.Options[i]) {
			s = e.agree(e.act(c, labs.Action{Kind: labs.ActionSelect, Text: c.Field.Options[i]}))
			if now, ok := rules.Twin(e.view(), c); ok && worked(s) && s.Write() == nil {
				if button, ok := e.buttonAfter(now); ok {
					s, _ = e.remove(by, button, true)
				}
			}
			return s
		}
	}
	return nil
}

// buttonAfter is the first button of a field's form that follows it.
func (e *Explorer) buttonAfter(field facts.Control) (facts.Control, bool) {
	all := e.view().Controls
	after := all[slices.IndexFunc(all, func(c facts.Control) bool { return c.Handle == field.Handle && c.Frame == field.Frame })+1:]
	i := slices.IndexFunc(after, func(c facts.Control) bool {
		return c.Form == field.Form && c.Field == nil && c.Href == "" && c.Usable()
	})
	if i < 0 || e.avoids(after[i]) {
		return facts.Control{}, false
	}
	return after[i], true
}
