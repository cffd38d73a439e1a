package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// chartStates queues the experiments that put a list into one state, and then into another on top of it.
func (e *Explorer) chartStates(v *facts.View, list facts.List) {
	controls := v.Where(func(c facts.Control) bool { return c.Usable() && c.Zone == "" && c.Row == 0 })
	if len(controls) == 0 || len(list.Rows[0]) < 2 || v.Dialog != "" {
		return
	}
	if n := e.place("states "+list.Key, v, controls[0]); n != nil {
		n.list, n.seenIn, n.used = list.Key, v, true
		e.enqueue(lists, n, func() { e.tryChips(n) })
		e.enqueue(again+1, n, func() { e.combine(n) })
		e.enqueue(again+2, n, func() { e.useMenusOfList(n) })
	}
}

func (e *Explorer) chips(key string) []facts.Control {
	return slices.DeleteFunc(rules.Chips(e.view(), e.view().List(key)), func(c facts.Control) bool { return e.avoids(c) || rules.Deletes(c) })
}

// pressLike presses the control of the present view that is built and named as c is.
func (e *Explorer) pressLike(c facts.Control) bool {
	return e.pressAny(e.view(), func(o facts.Control) bool {
		return o.Place == c.Place && o.Column == c.Column && e.keyOf(e.view(), o) == e.keyOf(e.view(), c)
	})
}

// tryChips holds each button or link that filters against the whole list and its next page, and the last against a later page too.
func (e *Explorer) tryChips(n *node) {
	const most = 3
	chips := rules.Chips(n.seenIn, n.seenIn.List(n.list))
	for i, chip := range chips[:min(len(chips), most)] {
		if e.load(n.address); !e.pressLike(chip) || !n.isPaged() {
			continue
		}
		if e.turnPage(); i == min(len(chips), most)-1 {
			if e.load(n.address); e.turnPage() {
				e.pressLike(chip)
			}
		}
	}
	if len(chips) > 0 {
		e.load(n.address)
	}
}

func (n *node) isPaged() bool {
	return slices.ContainsFunc(n.seenIn.Controls, func(c facts.Control) bool { return rules.IsNext(n.seenIn, c) })
}

// filters returns the ways to narrow a list as it first stood: by its search, by choices that its rows show, and by a chip.
func (e *Explorer) filters(n *node) (all []func() bool) {
	const mostChoices = 2
	v, list := n.seenIn, n.seenIn.List(n.list)
	isShown := func(option string) bool { return slices.Contains(slices.Concat(e.view().List(n.list).Rows...), option) }
	for _, field := range v.Where(func(c facts.Control) bool { return c.Row == 0 && c.Zone == "" && c.Usable() && !e.avoids(c) }) {
		if form := e.formAt(v, field.Form); form == nil || !form.form.asks || form.writes {
			continue
		}
		if rules.IsSearch(field) {
			all = slices.Insert(all, 0, func() bool {
				_, paged := e.nextPage()
				return worked(e.search(field, map[bool]string{false: commonLetter(list), true: firstWords(e.knownTitle(func(rows int) int { return rows - 1 }))}[paged]))
			})
		} else if field.Is("select") && len(all) <= mostChoices && slices.ContainsFunc(e.optionsOf(field), func(o string) bool { return slices.Contains(slices.Concat(list.Rows...), o) }) {
			all = append(all, func() bool {
				i := slices.IndexFunc(e.optionsOf(field), isShown)
				return i >= 0 && worked(e.choose(field, e.optionsOf(field)[i]))
			})
		}
	}
	if len(rules.Chips(v, list)) > 0 {
		all = append(all, func() bool {
			chips := e.chips(n.list)
			if len(chips) == 0 {
				chips = rules.Chips(v, list)
			}
			return e.pressLike(chips[0])
		})
	}
	return all
}

// combine sorts, filters, sorts again and filters by something else, with each filter first in its turn.
func (e *Explorer) combine(n *node) {
	sort := func() {
		if sorters := e.sorters(n.list); len(sorters) > 0 {
			e.agree(e.press(sorters[min(1, len(sorters)-1)]))
		} else if i := slices.IndexFunc(e.view().Controls, e.choosesOrder); i >= 0 {
			options := e.optionsOf(e.view().Controls[i])
			e.choose(e.view().Controls[i], options[len(options)-1])
		}
	}
	filters := e.filters(n)
	for i, filter := range filters {
		e.load(n.address)
		if sort(); filter() {
			if sort(); len(filters) > 1 {
				filters[(i+1)%len(filters)]()
			}
		}
	}
	if len(filters) > 0 {
		e.load(n.address)
	}
	e.tickAndMove(n, sort)
}

// choosesOrder reports whether a control is a list of orders, whose use has been seen to write nothing.
func (e *Explorer) choosesOrder(c facts.Control) bool {
	if !c.Is("select") || c.Row > 0 || c.Zone != "" || !c.Usable() || !vocab.Sort.In(c.Name+" "+c.Field.Key) || e.avoids(c) || len(e.optionsOf(c)) == 0 {
		return false
	}
	form := e.formAt(e.view(), c.Form)
	return form != nil && form.form.asks && !form.writes
}

// tryMore asks a list for more rows until there are none, and then once under each of its filters.
func (e *Explorer) tryMore(n *node) {
	const most = 4
	more := func() bool {
		c, ok := e.find(n)
		return ok && e.use(n, c).Extends()
	}
	e.load(n.address)
	for i := 0; i < most && more(); i++ {
		continue
	}
	if states := e.nodes["states "+rules.MainList(e.view()).Key]; states != nil {
		for _, filter := range e.filters(states) {
			if e.load(n.address); filter() {
				more()
			}
		}
	}
	e.load(n.address)
}

// tickAndMove selects a row, and then has other rows take its place.
func (e *Explorer) tickAndMove(n *node, sort func()) {
	i := slices.IndexFunc(e.all, func(o *node) bool { return strings.HasPrefix(o.id, "boxes "+n.list) && !o.writes })
	boxes := e.rowBoxes(n.list)
	if i < 0 || len(boxes) < 2 || slices.ContainsFunc(boxes, isTicked) || len(e.sorters(n.list)) == 0 && !n.isPaged() {
		return
	}
	if s := e.agree(e.press(boxes[0])); worked(s) && s.Write() == nil && !e.turnPage() {
		sort()
	}
	e.load(n.address)
}

// useMenusOfList follows the links of a list's own menus from a later page, and those of a column's once it is sorted.
func (e *Explorer) useMenusOfList(n *node) {
	const most = 2
	opens := func(c facts.Control) bool {
		return c.Usable() && c.Row == 0 && c.Zone == "" && c.Field == nil && c.Href == "" && c.Form == 0 && !e.avoids(c) && !rules.Deletes(c)
	}
	if menus := n.seenIn.Where(func(c facts.Control) bool { return opens(c) && c.Opens && c.List == 0 }); n.isPaged() {
		for _, menu := range menus[max(0, len(menus)-most):] {
			e.useMenu(n, menu, e.turnPage)
		}
	}
	header := n.seenIn.Where(func(c facts.Control) bool { return c.Row == 0 && c.Column > 1 && n.seenIn.ListOf(c).Key == n.list })
	for i := len(header) - 1; i > 0; i-- {
		if sorter, menu := header[i-1], header[i]; sorter.Column == menu.Column && opens(menu) {
			e.useMenu(n, menu, func() bool { return e.pressLike(sorter) })
			return
		}
	}
}

// useMenu follows each link that a menu has to its own list, from the state that prepare makes.
func (e *Explorer) useMenu(n *node, menu facts.Control, prepare func() bool) {
	const most = 4
	e.blind = true
	defer func() { e.blind = false }()
	for i := range most {
		e.load(n.address)
		if !prepare() || !e.pressLike(menu) {
			break
		}
		s := e.judge.Last()
		links := s.After.Where(func(c facts.Control) bool {
			path, _, _ := strings.Cut(c.Href, "?")
			return c.Usable() && strings.HasPrefix(s.After.URL, path+"?") && cameWith(s, c) && !e.avoids(c) && !vocab.Delete.In(c.Name)
		})
		if i >= len(links) || !worked(e.agree(e.press(links[len(links)-1-i]))) || i == len(links)-1 {
			break
		}
	}
	e.load(n.address)
}
