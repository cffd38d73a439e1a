package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// tryControl uses a control, and checks what came of it.
func (e *Explorer) tryControl(n *node) {
	s := e.pressNode(n)
	if _, ok := s.Destination(); ok && e.doing.first && e.doing.tries == 0 {
		e.enqueue(again+2, n, func() { e.followItem(n) })
	}
	if _, ok := s.MovedTo(); ok && e.doing.first && e.doing.tries == 0 {
		e.enqueue(again+2, n, func() { e.putAway(n) })
	}
	if worked(s) && s.Answered != nil && s.Answered.Kind != "alert" && s.Kept() && e.doing.first && e.doing.tries == 0 {
		e.enqueue(max(again, e.doing.tier), n, func() { e.decline(n) })
		if s.Answered.Kind == "prompt" {
			e.enqueue(max(again, e.doing.tier), n, func() { e.replyAwkwardly(n) })
		}
	}
	switch {
	case !worked(s):
	case rules.StepsOn(*s.Control) && s.Write() == nil && s.Before.Heading() != s.After.Heading() && e.pressAny(e.view(), func(c facts.Control) bool { return rules.StepsBack(c) && c.Place == s.Control.Place }):
	case s.Extends():
		e.enqueue(max(again, e.doing.tier), n, func() { e.tryMore(n) })
	case s.After.Dialog != "" && s.Before.Dialog == "" && !s.Loaded() && s.Write() == nil && e.doing.first && e.doing.tries == 0:
		e.enqueue(max(again+3, e.doing.tier), n, func() { e.openTwice(n) })
		e.retryIdle(n)
	case s.OpensBeside():
		e.useInNextRow(n, s)
	case s.Before.URL != s.After.URL && !s.Loaded() && !s.Wrote() && !s.After.Anchored:
		e.checkMove(n, s)
	case s.Wrote() && !s.Loaded() && (s.Changed() || s.Sent != nil) && e.view().Dialog == "":
		e.compareWithLoad()
		e.retryIdle(n)
		if s.Control.Row > 0 && s.Control.Field == nil && e.doing.tries == 0 && e.doing.first {
			e.enqueue(again+2, n, func() { e.pressTwice(n) })
			e.enqueue(again+3, n, func() { e.pressBetweenVisits(n) })
		}
	case s.Switches():
		e.compareWithLoad()
	case e.judge.Idle(s.Before, *s.Control):
		e.coax(n, s)
	case s.Control.Row > 0 && s.Control.Field == nil && !s.Loaded() && listsDiffer(s) && e.saveList():
		e.compareWithLoad()
	default:
		e.retryIdle(n)
	}
}

// decline uses a control that asks in the browser's own dialog, and says Cancel.
func (e *Explorer) decline(n *node) {
	e.item = e.values.made
	if c, ok := e.reach(n); ok && !e.concernsAccount(c) {
		if s := e.press(c); worked(s) && s.Opened != nil {
			e.checkWrite(e.answer(s, false))
		}
	}
}

// replyAwkwardly answers a control's prompt with accents and signs.
func (e *Explorer) replyAwkwardly(n *node) {
	e.item, e.reply = e.values.made, awkwardly(strings.Join(awkwardParts(), " ")).text(e.values.phrase(), facts.Control{})
	e.checkWrite(e.pressNode(n))
}

// followItem has a row's button send an item to another view, and looks for it there.
func (e *Explorer) followItem(n *node) {
	if _, ok := e.reach(n); !ok {
		return
	}
	if titles := e.seededRows(n.list); len(titles) > 0 {
		e.item = []string{titles[len(titles)-1-e.doing.tries%len(titles)]}
	}
	if link, ok := e.pressNode(n).Destination(); ok {
		e.settle()
		e.goTo(link.Href)
		e.reload()
	}
}

// openTwice opens a dialog, closes it and opens it again. A form's own experiments do that for one with fields.
func (e *Explorer) openTwice(n *node) {
	if slices.ContainsFunc(e.all, func(o *node) bool { return o.parent == n && o.form != nil }) || !worked(e.pressNode(n)) {
		return
	}
	e.closeDialog()
	if s := e.pressNode(n); worked(s) && !s.Changed() && worked(e.reload()) {
		e.pressNode(n)
	}
}

// useInNextRow uses a control in another row than a step has, while what that brought is beside the list.
func (e *Explorer) useInNextRow(n *node, s *rules.Step) {
	if list := s.Before.ListOf(*s.Control); len(list.Rows) > 1 {
		e.item = []string{rules.Title(list, s.Control.Row%len(list.Rows))}
		e.pressNode(n)
	}
}

// saveList presses the button that saves a list which was changed in the page, and reports whether that wrote.
func (e *Explorer) saveList() bool {
	return e.pressAny(e.view(), func(c facts.Control) bool {
		return c.Row == 0 && c.Form == 0 && c.Field == nil && vocab.Save.In(c.Name)
	}) && e.judge.Last().Wrote()
}

// pressNode reaches a control and uses it. If something is in its way, it loads the page afresh and tries once more.
func (e *Explorer) pressNode(n *node) *rules.Step {
	for try := 0; ; try++ {
		c, ok := e.reach(n)
		if !ok && n.control.Row > 0 && !n.used && e.doing.node == n && e.doing.first {
			c, ok = e.reachRefilled(n)
		}
		if !ok {
			n.untried = "it could not be reached again"
			return nil
		}
		s := e.use(n, c)
		switch {
		case worked(s) && s.Control != nil:
			return s
		case worked(s):
			return nil
		case s != nil && s.Obstacle == facts.Unchanged:
			n.used = true
			return nil
		case s == nil:
			n.untried = "it cannot be told from its look-alikes"
			return nil
		case try > 0 || s.Obstacle != facts.Covered:
			n.untried = "it could not be used (" + string(s.Obstacle) + ")"
			return nil
		}
		e.via = nil
		e.reload()
	}
}

// checkMove is for a link that has changed the address without a load: the view should be the
// one that a load shows, and so should the one that Back returns to.
func (e *Explorer) checkMove(n *node, s *rules.Step) {
	const mostBacks = 3
	if e.judge.IsBetweenSiblings(s) && s.After.Dialog == "" && (e.kin["siblings "+n.control.Place] == 0 || e.patient) {
		e.kin["siblings "+n.control.Place]++
		e.compareTwice()
		return
	}
	list := rules.MainList(s.After)
	if len(list.Rows) > 0 && slices.EqualFunc(list.Rows, s.Before.List(list.Key).Rows, slices.Equal) && s.After.Dialog == "" {
		e.compareWithLoad()
		return
	}
	if e.kin["back"] >= mostBacks && !e.patient || !s.Retitles() {
		return
	}
	e.kin["back"]++
	e.via, e.blind = n.parent, true
	defer func() { e.blind = false }()
	if back := e.agree(e.do(labs.Back())); worked(back) && !back.Loaded() && !back.Retitles() {
		e.compareWithLoad()
	}
}

// coax puts the page into the states in which a control that did nothing might do something.
func (e *Explorer) coax(n *node, s *rules.Step) {
	n.idleIn = append(n.idleIn, s.Before.Looks)
	c := *s.Control
	for _, prepare := range []func(v *facts.View) bool{
		func(v *facts.View) bool { // after a neighbour
			return e.pressAny(v, func(o facts.Control) bool {
				return o.Place == c.Place && o.Row == c.Row && o.Name != c.Name && o.Field == nil && !rules.Deletes(o) && lateTier(o) == views && !e.judge.Idle(v, o) && (o.Href == "") == (c.Href == "")
			})
		},
		func(v *facts.View) bool { // with a row ticked
			return c.Row == 0 && e.pressAny(v, func(o facts.Control) bool { return o.Row > 0 && o.Is("checkbox") && o.Field.Value == "" })
		},
		func(v *facts.View) bool { // with its form filled
			now, ok := e.find(n)
			f := e.formAt(v, now.Form)
			return ok && f != nil && e.fill(f, plainly) > 0
		},
	} {
		if e.isHere(n) && prepare(e.view()) && !e.retry(n) {
			return
		}
	}
}

func (e *Explorer) pressAny(v *facts.View, match func(facts.Control) bool) bool {
	fits := v.Where(func(c facts.Control) bool { return c.Usable() && match(c) && !e.avoids(c) })
	if len(fits) == 0 {
		return false
	}
	n := e.nodes[scopeOf(e.templateOf(v), fits[0])+" "+e.keyOf(v, fits[0])]
	e.via = n
	ok := worked(e.agree(e.press(fits[0])))
	if ok && n != nil {
		n.usedInPassing = true
	}
	return ok
}

// retry uses an idle control if the page is in a new state, and reports whether it is idle still.
func (e *Explorer) retry(n *node) bool {
	const mostStates = 6
	c, here := e.find(n)
	if !here || len(n.idleIn) >= mostStates || slices.Contains(n.idleIn, e.view().Looks) {
		return true
	}
	v := e.view()
	n.idleIn = append(n.idleIn, v.Looks)
	if e.use(n, c); !e.judge.Idle(v, c) {
		n.idleIn = nil
	}
	return n.idleIn != nil
}

// retryIdle gives the idle controls of the page another chance, now that a node has changed it.
func (e *Explorer) retryIdle(after *node) {
	const most = 4
	tried := 0
	for _, n := range slices.Clone(e.all) {
		if len(n.idleIn) > 0 && n != after && n.view == after.view && tried < most && e.isHere(n) && !n.control.Chosen && n.control.Href == "" && !n.control.Wraps {
			tried++
			e.retry(n)
		}
	}
}

// enqueueOtherRows has a row's control used in other rows too, since a fault may be one row's alone.
func (e *Explorer) enqueueOtherRows(n *node) {
	const most = 4
	if n.control.Row == 0 {
		return
	}
	e.enqueue(samples, n, func() {
		c, ok := e.reach(n)
		if !ok || len(n.idleIn) > 0 {
			return
		}
		list := e.view().ListOf(c)
		for i := range min(len(list.Rows), map[bool]int{false: most, true: 2}[n.writes]) {
			row := []int{len(list.Rows) - 1, 0, 2, 3}[i]
			if title := rules.Title(list, min(row, len(list.Rows)-1)); !e.isMade(title) {
				e.item = []string{title}
				if s := e.pressNode(n); e.view().Dialog == "" {
					e.checkWrite(s)
				}
			}
		}
	})
	if n.control.Href != "" && n.control.Name == e.titleOf(n.control) {
		e.enqueue(samples, n, func() { e.openEveryItem(n) })
	}
}

// chartFocus has a keyboard's participant take the focus once round each view and dialog.
func (e *Explorer) chartFocus(v *facts.View, template string) {
	const most, extra = 40, 4
	front := v.Where(facts.Control.Usable)
	if !e.keyboard || len(front) == 0 {
		return
	}
	for _, c := range front {
		if c.Row > 0 || c.Field == nil && c != front[0] {
			continue
		}
		// Each form may bring stops of its own into a view.
		if n := e.place("focus "+template+v.Dialog+e.keyOf(v, firstField(v, c)), v, c); n != nil {
			n.used = true
			e.enqueue(buttons, n, func() {
				if _, ok := e.reach(n); ok {
					for range min(len(e.view().Where(facts.Control.Usable)), most) + extra {
						e.do(labs.Press("Tab"))
					}
				}
			})
		}
	}
}

func firstField(v *facts.View, c facts.Control) facts.Control {
	if fields := v.Fields(c.Form); len(fields) > 0 {
		return fields[0]
	}
	return c
}
