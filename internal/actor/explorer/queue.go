package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// tier orders the tasks. Every form and list gets its first experiment before any gets a second.
type tier int

const (
	views tier = iota
	// menus has what may hide more views.
	menus
	// lists are looked into before anything is written.
	lists
	// making has the forms for something new, and editing those for what is there. Both have what leads to them too.
	making
	editing
	// first has the controls of rows and menus.
	first
	ownDeletions
	buttons
	// again is followed by one tier for each further round of a form.
	again
)

// shares say how many actions in a thousand each tier gets before the next has its turn. A small app is done within
// them. In a large one the walk goes round them in laps, so that it makes, edits and deletes however many views there are.
var shares = map[tier]int{views: 110, menus: 20, lists: 70, making: 130, editing: 110, first: 40, ownDeletions: 80, buttons: 40, again: 150}

const (
	revisiting = again + 100 + iota
	samples
	deletions
	// bulk has what may delete many items, or one that others depend on.
	bulk
	emptying
	// From account on, the explorer may shut itself out.
	account
	leaving
)

// task is one experiment, or the use of one control.
type task struct {
	tier tier
	node *node
	do   func()
	// tries counts how often it was begun, and putOff how often it was postponed.
	tries, putOff int
	// first is set if it is the first that was queued for its node.
	first bool
	// own is set if it concerns an item of the explorer's own making, which is edited and deleted before others.
	own bool
}

// run is a task as it was done: the numbers of its first and last actions.
type run struct {
	from, to int
	node     *node
}

func (e *Explorer) enqueue(t tier, n *node, do func()) {
	for at := n; at != nil; at = at.parent {
		if last := lateTier(at.control); at == n || at.view == n.view {
			t = max(t, last)
		}
	}
	if p := n.parent; p != nil && p.form != nil && p.form.asks && n.view == p.view && n.control.Row == 0 {
		t = max(t, samples) // it came with a search
	}
	own := (t == editing || t == ownDeletions) && n.view == e.viewOf(e.view()) && e.concernsOwn(n.control)
	e.queue = append(e.queue, &task{tier: t, node: n, do: do, own: own, first: !n.queued})
	n.queued = true
}

// postpone ends the present task, and has it done in a later tier.
func (e *Explorer) postpone(t tier) {
	e.queue = append(e.queue, &task{tier: t, node: e.doing.node, do: e.doing.do, first: e.doing.first, putOff: e.doing.putOff + 1})
	panic(abandon{})
}

// lateTier holds back a control that may end the session, or change all the words of the app.
func lateTier(c facts.Control) tier {
	switch words := c.Name + " " + c.Reads; {
	case vocab.SignOut.In(words + " " + c.Href):
		return leaving
	case len(c.Name) < 40 && vocab.Language.In(c.Name) && (c.Href == "" || vocab.Language.Is(c.Name)), c.Href == "" && c.Field == nil && vocab.Account.In(words):
		return account
	}
	return views
}

func tierOf(v *facts.View, c facts.Control) tier {
	switch {
	case c.Form > 0 && c.Row == 0 && (!vocab.Edit.Is(c.Name) && !vocab.Create.Begins(c.Name) || len(v.Buttons(c.Form)) > 6): // it helps with a field, or formats a text
		return buttons
	case c.Href != "" && !vocab.Next.Begins(c.Name), c.Role == "tab":
		return views
	case vocab.Create.Begins(c.Name) && c.Row == 0:
		return making
	case c.Field != nil:
		return buttons
	case c.Zone == facts.Site && !c.Chosen, c.Opens && c.Row == 0 && c.Zone == "":
		return menus
	case vocab.Edit.In(c.Name + " " + c.Reads), c.Row > 0 && c.Wraps && c.Form == 0 && len(c.Name) > 2 && strings.Contains(c.Name, rules.Title(v.ListOf(c), c.Row-1)):
		return editing
	case c.Row > 0 && c.Form == 0, c.Role == "menuitem", c.Zone == facts.Panel && rules.IsCancel(c.Name):
		return first
	}
	return buttons
}

// leadsOn reports whether a control of an item looks like the way to edit or delete that.
func leadsOn(c facts.Control) bool {
	return c.Field == nil && c.Zone != facts.Site && (vocab.Edit.Begins(c.Name) || vocab.Edit.Begins(c.Reads) || vocab.Settings.Begins(c.Name) || c.Opens && c.Form == 0)
}

// hasten has a node's first task done no later than in a tier.
func (e *Explorer) hasten(n *node, t tier) {
	i := slices.IndexFunc(e.queue, func(o *task) bool { return o.node == n && o.first })
	if i >= 0 && !n.used && e.queue[i].tier < account && e.queue[i].putOff < 2 {
		e.queue[i].tier, e.queue[i].own = min(e.queue[i].tier, t), t >= editing
	}
}

func (e *Explorer) walk() {
	e.enter()
	e.queue = append(e.queue, &task{tier: revisiting, node: &node{}, do: e.revisit})
	for len(e.queue) > 0 {
		t, before := e.take(e.nextTier()), int(e.attempts.Load())-e.unplanned
		e.complete(t)
		e.spent[min(t.tier, again)] += int(e.attempts.Load()) - e.unplanned - before
	}
	e.finish()
}

// nextTier is the lowest that has a task and something left of its share. If none has, a new lap begins.
func (e *Explorer) nextTier() tier {
	var waiting []tier
	for _, t := range e.queue {
		waiting = append(waiting, t.tier)
	}
	slices.Sort(waiting)
	waiting = slices.Compact(waiting)
	untried := slices.ContainsFunc(waiting, func(t tier) bool { return t >= lists && t <= editing })
	for _, t := range waiting {
		if share := min(t, again); t < revisiting && (t < again || !untried) && e.spent[share]*defaultActions < shares[share]*e.budget {
			return t
		}
	}
	clear(e.spent)
	return waiting[0]
}

// take returns the first task of a tier, or else one that is in reach.
func (e *Explorer) take(wanted tier) *task {
	view, best := e.viewOf(e.view()), -1
	own := slices.ContainsFunc(e.queue, func(t *task) bool { return t.tier == wanted && t.own })
	for i, t := range e.queue {
		if t.tier != wanted || t.own != own {
			continue
		}
		if best < 0 {
			best = i
		}
		// Views are opened breadth first.
		if wanted == views && t.node.depth > e.queue[best].node.depth {
			continue
		}
		if t.node.view == view || t.node.control.Zone == facts.Site {
			if _, here := e.find(t.node); here {
				best = i
				break
			}
			if e.queue[best].node.view != view {
				best = i
			}
		}
	}
	t := e.queue[best]
	e.queue = slices.Delete(e.queue, best, best+1)
	return t
}

// complete does a task, and again with patience if it has found something that needs confirming.
func (e *Explorer) complete(t *task) {
	const mostTries = 3
	for t.tries = 0; t.tries < mostTries; t.tries++ {
		from := int(e.attempts.Load()) + 1
		e.doing, e.item, e.via, e.filling = t, nil, nil, 0
		e.blind, e.seeking, e.interrupted, e.row, e.reply = false, false, false, 0, ""
		e.runs = append(e.runs, run{from: from, node: t.node})
		abandoned := catch[abandon](func() {
			if e.patient && t.node.address != "" && !t.node.popup { // what was found may have left the page in a state in which it cannot be found
				e.load(e.wayTo(t.node)[0].address)
			}
			t.do()
		})
		e.runs[len(e.runs)-1].to = int(e.attempts.Load())
		if abandoned && !e.interrupted || !abandoned && !e.needsConfirming(from) {
			break
		}
		e.patient = !abandoned
	}
	e.doing, e.patient = nil, false
}

// needsConfirming reports whether something that rests on a comparison has been met since an action, and not yet enough.
// One task may not be able to meet it with patience, so a second gets its turn.
func (e *Explorer) needsConfirming(since int) (needed bool) {
	const mostTasks = 2
	for _, f := range e.judge.Findings() {
		if key := "patience " + f.ID; f.Inferred && f.Early && !e.patient && f.Latest >= since && (f.Step >= since || e.kin[key] < mostTasks) {
			e.kin[key]++
			needed = true
		}
		needed = needed || f.Inferred && f.Step >= since && f.Times < 2
	}
	return needed
}

// revisit sees the main views again, now that the app holds other data.
func (e *Explorer) revisit() {
	const most = 8
	seen := 0
	for _, n := range slices.Clone(e.all) {
		isMain := n.control.Zone == facts.Site && n.form == nil || n.control.Role == "tab" || n.parent == nil && n.form == nil && !n.writes && n.control.Row == 0 && len(n.idleIn) == 0 && e.hasChildren(n)
		if !isMain || !n.used || n.writes || lateTier(n.control) > views || seen >= most {
			continue
		}
		if c, ok := e.reach(n); ok {
			seen++
			e.use(n, c)
		}
	}
}

func (e *Explorer) hasChildren(n *node) bool {
	return slices.ContainsFunc(e.all, func(o *node) bool { return o.parent == n })
}
