package explorer

import (
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// workOn does to the rows of an editor what a person does in one sitting. The other experiments load the page after
// each write, and so never meet what a page remembers wrongly.
func (e *Explorer) workOn(n *node) {
	row := n.rowAbove()
	if !n.form.editor || row == nil || !n.writes {
		return
	}
	e.load(row.address)
	titles := e.seededRows(row.list)
	if len(titles) == 0 {
		return
	}
	first := e.edit(n, titles[0])
	if first == nil || first.Step.Loaded() {
		if len(titles) > 1 && first != nil && e.showsItem() {
			e.edit(n, titles[len(titles)-1])
		}
		return
	}
	e.edit(n, first.Tags()[0])
	if len(titles) > 1 {
		e.edit(n, titles[len(titles)-1])
	}
	if maker := e.counterpart(n); maker != nil && maker.form.inPage {
		e.workOnNewRow(maker, n, row.list)
	}
	e.compareWithLoad()
}

// edit changes the name of the row with that title. It returns nil unless that was taken.
func (e *Explorer) edit(n *node, title string) *rules.Submission {
	e.item, e.via = []string{title}, nil
	if _, ok := e.reach(n); !ok || e.editsOwnAccount(e.view(), e.fieldsOf(n)) {
		return nil
	}
	return e.sendBriefly(n)
}

// sendBriefly sends a form that is in reach, and makes what it saved the item of the task. It returns nil unless that was taken.
func (e *Explorer) sendBriefly(n *node) *rules.Submission {
	sent := e.send(n, briefly)
	if sent == nil || sent.Outcome != rules.Accepted || len(sent.Tags()) == 0 {
		return nil
	}
	if e.item = sent.Tags(); !sent.Step.Loaded() && e.view().Dialog != "" && e.view().Dialog == sent.Step.Before.Dialog {
		e.closeDialog()
	}
	return sent
}

// workOnNewRow makes an item, edits it and deletes it.
func (e *Explorer) workOnNewRow(maker, editor *node, list string) {
	e.item, e.via = nil, nil
	if _, ok := e.reach(maker); !ok || e.sendBriefly(maker) == nil || !e.showsItem() || e.edit(editor, e.item[0]) == nil {
		return
	}
	for _, o := range e.all {
		if c, ok := e.find(o); ok && o.list == list && o.writes && rules.Deletes(c) && e.isItem(e.view().RowOf(c)...) {
			e.remove(o, c, true)
			return
		}
	}
}

// pressTwice uses a row's button, and then that or its successor in the same row, before it loads the page afresh.
// One that feeds another list is used in the next row too.
func (e *Explorer) pressTwice(n *node) {
	if !e.judge.Last().Loaded() && !n.popup { // an editor that was left open would count as a change
		e.load(e.wayTo(n)[0].address)
	}
	c, ok := e.reach(n)
	if !ok {
		return
	}
	e.item = []string{e.titleOf(c)}
	if titles := e.seededRows(n.list); len(titles) > 0 {
		e.item = []string{titles[e.doing.tries%len(titles)]}
	}
	s := e.pressNode(n)
	if !worked(s) || !s.Wrote() {
		return
	}
	inRow := func(o facts.Control) bool { return e.isItem(e.view().RowOf(o)...) }
	isSuccessor := func(o facts.Control) bool {
		return inRow(o) && o.Place == c.Place && !rules.Deletes(o) && !slices.ContainsFunc(s.Before.Controls, func(was facts.Control) bool { return was.Name == o.Name && was.Row == s.Control.Row })
	}
	if again, ok := e.find(n); ok && inRow(again) && worked(e.use(n, again)) || e.pressAny(e.view(), isSuccessor) {
		if last := e.judge.Last(); last.Feeds() != "" {
			e.useInNextRow(n, last)
		}
	}
	e.compareWithLoad()
}

// sendAllButName edits an item so that another view can still be seen to list it. It returns nil unless that was taken.
func (e *Explorer) sendAllButName(n *node) *rules.Submission {
	sent := e.send(n, style{once: true, keepsName: true})
	if sent == nil || sent.Outcome != rules.Accepted {
		return nil
	}
	if !sent.Step.Loaded() && e.view().Dialog != "" {
		e.closeDialog()
	}
	return sent
}

// seededRows returns the titles of the rows that the explorer has not made, first those that have most to lose.
func (e *Explorer) seededRows(key string) (titles []string) {
	v, worth := e.view(), map[string]int{}
	list := v.List(key)
	made := slices.Concat(slices.DeleteFunc(slices.Clone(list.Rows), func(row []string) bool { return !slices.ContainsFunc(row, e.isMade) })...)
	for i, row := range list.Rows {
		if title := rules.Title(list, i); title != "" && !slices.ContainsFunc(row, e.isMade) && !e.isOwnAccount(v, title) {
			titles = append(titles, title)
			worth[title] = len(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" || slices.Contains(made, cell) })) +
				len(v.Where(func(c facts.Control) bool {
					return c.Row == i+1 && v.ListOf(c).Key == key && (c.Chosen || c.Is("checkbox") && isTicked(c))
				}))
		}
	}
	slices.SortStableFunc(titles, func(a, b string) int { return worth[b] - worth[a] })
	return titles
}

// lookElsewhere sends a form in an app whose links load nothing, and then looks at a view that was seen before, and at its own again.
func (e *Explorer) lookElsewhere(n *node) {
	const most = 2
	if !n.writes || !e.inPage() {
		return
	}
	e.load(e.wayTo(n)[0].address)
	others := min(len(e.otherViews()), most)
	for i := range others {
		if !e.sendBetweenVisits(n, i, e.values.made, e.sendBriefly) {
			return
		}
		e.compareWithLoad()
		if row := n.rowAbove(); row != nil && n.form.editor && len(n.form.fields) > 1 {
			e.load(row.address)
			if titles := e.seededRows(row.list); len(titles) > 0 && e.sendBetweenVisits(n, i, titles[:1], e.sendAllButName) {
				e.compareWithLoad()
			}
		}
	}
	if others > 0 && e.sendBetweenVisits(n, most, e.values.made, e.sendBriefly) {
		e.goTo(e.wayTo(n)[0].address)
		e.compareWithLoad()
	}
}

// sendBetweenVisits sends a form for an item, with a look at one of the other views before and after. It reports whether all that went without a load.
func (e *Explorer) sendBetweenVisits(n *node, view int, item []string, send func(*node) *rules.Submission) bool {
	if start := e.wayTo(n)[0].address; !e.hasJustLoaded(start) {
		e.load(start)
	}
	here, others := e.view().URL, e.otherViews()
	if len(others) == 0 {
		return false
	}
	link := others[min(view, len(others)-1)]
	if !e.pressLike(link) || e.judge.Last().Loaded() {
		return false
	}
	e.goTo(here)
	e.item = item
	if _, ok := e.reach(n); !ok {
		return false
	}
	sent := send(n)
	return sent != nil && !sent.Step.Loaded() && e.pressLike(link)
}

// addAnother makes two items in a row, with no load between.
func (e *Explorer) addAnother(n *node) {
	if n.form.editor || !n.form.inPage || !n.writes {
		return
	}
	e.load(e.wayTo(n)[0].address)
	for range 2 {
		if _, ok := e.reach(n); !ok || e.sendBriefly(n) == nil {
			return
		}
		e.via = nil
	}
	e.compareWithLoad()
}

// sendThenArrange sends a form that changes its list in the page, and then sorts or searches that.
func (e *Explorer) sendThenArrange(n *node) {
	key := "arranged " + n.view + strconv.FormatBool(n.form.editor)
	if !n.form.inPage || !n.writes || e.kin[key] > 0 && e.doing.tries == 0 || !e.canArrange(e.wayTo(n)[0]) {
		return
	}
	e.kin[key]++
	e.load(e.wayTo(n)[0].address)
	if _, ok := e.reachForm(n); ok && e.sendBriefly(n) != nil {
		e.arrange()
	}
}

// sendInOtherRows sends a form that each row has in the first row and in the last.
func (e *Explorer) sendInOtherRows(n *node) {
	for _, last := range []bool{false, true} {
		e.load(n.address)
		c, ok := e.reach(n)
		if !ok {
			return
		}
		if e.row = 1; last {
			e.row = len(e.view().ListOf(c).Rows)
		}
		if c, _ = e.find(n); c.Row == e.row && !e.concernsAccount(c) {
			e.roundTrip(n, plainly)
		}
	}
}
