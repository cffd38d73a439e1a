package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// enqueueNarrowed has a row's control used in a list that is filtered or sorted,
// where a row's place is not its place in the data.
func (e *Explorer) enqueueNarrowed(t tier, n *node) {
	if n.control.Row == 0 || e.kin[n.list+n.key] > 1 {
		return
	}
	e.enqueue(t, n, func() {
		c, ok := e.reach(n)
		if !ok || !n.used || !n.writes && !e.hasChildren(n) || len(e.view().ListOf(c).Rows) < 2 {
			return
		}
		list := e.view().ListOf(c)
		if p := n.parent; p != nil && p.control.Row > 0 && p.list == n.list { // it is in a row's menu
			e.load(n.address)
		}
		restore, narrowed := e.narrow(list)
		if c, ok = e.follow(e.wayTo(n)); !ok || !narrowed && !rules.Deletes(c) {
			return
		}
		var s *rules.Step
		if rules.Deletes(c) {
			s, _ = e.remove(n, c, true)
		} else if s = e.use(n, c); worked(s) {
			e.finishWith(n)
		}
		if restore(); worked(s) && s.Wrote() && !s.Loaded() && rules.Deletes(c) {
			e.leaveAndReturn()
			e.compareWithLoad()
		}
	})
}

// finishWith sends the editor that a node has opened, or else closes its dialog.
func (e *Explorer) finishWith(n *node) {
	i := slices.IndexFunc(e.all, func(o *node) bool { return o.parent == n && o.form != nil && o.form.editor && o.writes && e.isHere(o) })
	if i >= 0 && !e.editsOwnAccount(e.view(), e.fieldsOf(e.all[i])) {
		e.sendBriefly(e.all[i])
	}
	if e.view().Dialog != "" {
		e.closeDialog()
	}
}

// narrow moves a list's last row up, by a search, a filter or a sort, and makes it the item of the task.
func (e *Explorer) narrow(list facts.List) (restore func(), narrowed bool) {
	last := len(list.Rows) - 1
	e.item = []string{rules.Title(list, last)}
	if field, ok := e.searchField(); ok && field.Field.Value == "" {
		e.search(field, firstWords(e.item[0]))
		return func() { e.search(field, "") }, true
	}
	for _, field := range e.view().Where(func(c facts.Control) bool { return c.Is("select") && c.Row == 0 && c.Usable() && !e.avoids(c) }) {
		for row := last; row > 0; row-- {
			options := e.optionsOf(field)
			i := slices.IndexFunc(options, func(option string) bool {
				return slices.Contains(list.Rows[row], option) && !slices.Contains(list.Rows[0], option)
			})
			if senders := e.senders(e.view(), field.Form); i < 0 || len(e.view().Fields(field.Form)) > 1 && len(senders) > 0 && e.formAt(e.view(), field.Form) != nil && e.formAt(e.view(), field.Form).writes {
				continue
			}
			e.item = []string{rules.Title(list, row)}
			e.choose(field, options[i])
			return func() { e.choose(field, field.Field.Value) }, true
		}
	}
	for _, chip := range slices.Backward(e.chips(list.Key)) {
		if row := slices.IndexFunc(list.Rows, func(row []string) bool { return rules.IsMarkedBy(row, chip) }); row > 0 && e.pressLike(chip) {
			e.item = []string{rules.Title(list, row)}
			address := e.judge.Last().Before.URL
			return func() { e.load(address) }, true
		}
	}
	sorters := e.sorters(list.Key)
	if len(sorters) == 0 {
		return func() {}, false
	}
	e.item = nil
	e.press(sorters[len(sorters)-1])
	return func() {}, true
}

// choose takes an option of a filter and, unless the list follows by itself, sends it.
func (e *Explorer) choose(field facts.Control, option string) *rules.Step {
	now, ok := rules.Twin(e.view(), field)
	if !ok || now.Field.Value == option || e.avoidsText(option) {
		return nil
	}
	s := e.agree(e.act(now, labs.Action{Kind: labs.ActionSelect, Text: option}))
	if worked(s) && s.Sent == nil && !listsDiffer(s) && !s.Loaded() {
		e.apply(field)
	}
	return s
}

// canArrange reports whether a node's view has been sorted or searched, and has no pages.
func (e *Explorer) canArrange(n *node) bool {
	has := func(fits func(*node) bool) bool {
		return e.firstNode(func(o *node) bool { return o.view == n.view && o.used && fits(o) }) != nil
	}
	return !has(func(o *node) bool { return strings.HasPrefix(o.id, "pages ") }) && has(func(o *node) bool {
		return strings.HasPrefix(o.id, "sort ") && o.control.Href == "" || o.form != nil && o.form.asks && rules.IsSearch(o.control) && o.control.Zone != facts.Site
	})
}

// arrange has the page draw its list anew from what it remembers: by a sort, or by a search that is cleared again. Then it loads that afresh.
func (e *Explorer) arrange() {
	e.settle()
	list := rules.MainList(e.view())
	if sorters := e.sorters(list.Key); len(sorters) > 0 {
		e.press(sorters[len(sorters)-1])
	} else if field, ok := e.searchField(); ok && worked(e.search(field, commonLetter(list))) {
		e.search(field, "")
	}
	e.via = nil
	e.reload()
}

// deleteThenArrange deletes a row in the page, and then sorts or searches its list.
func (e *Explorer) deleteThenArrange(n *node) {
	if !n.writes || !e.canArrange(n) {
		return
	}
	e.load(n.address)
	e.item = e.values.made
	if c, ok := e.reach(n); ok && len(e.view().ListOf(c).Rows) > 2 && !e.concernsAccount(c) {
		if s, _ := e.remove(n, c, true); worked(s) && !s.Loaded() {
			e.arrange()
		}
	}
}
