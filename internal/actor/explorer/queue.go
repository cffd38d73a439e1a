package explorer

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// tier orders the tasks. Every form and list gets its first experiment before any gets a second.
type tier int

const (
	views tier = iota
	// menus has the first few buttons of the site's frame, which may hide more views.
	menus
	// lists are looked into before anything is written.
	lists
	// making has the forms for something new, and first the other forms and what may lead to one.
	making
	first
	ownDeletions
	buttons
	// again is followed by one tier for each further round of a form.
	again
)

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
	// tries counts how often it was begun.
	tries int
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
	if t == menus {
		if e.kin["menus"]++; e.kin["menus"] > mostMenus {
			t = buttons
		}
	}
	e.queue = append(e.queue, &task{tier: t, node: n, do: do})
}

const mostMenus, leastShare = 10, 60

// postpone ends the present task, and has it done in a later tier.
func (e *Explorer) postpone(t tier) {
	e.queue = append(e.queue, &task{tier: t, node: e.doing.node, do: e.doing.do})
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

func tierOf(c facts.Control) tier {
	switch {
	case c.Href != "" && !rules.IsNext(c), c.Role == "tab":
		return views
	case vocab.Create.Begins(c.Name) && c.Form == 0 && c.Row == 0:
		return making
	case c.Zone == facts.Site && c.Field == nil:
		return menus
	case c.Row > 0 && c.Field == nil, vocab.Edit.In(c.Name + " " + c.Reads), c.Role == "menuitem",
		c.Zone == facts.Panel && rules.IsCancel(c.Name) && c.Form == 0:
		return first
	}
	return buttons
}

func (e *Explorer) walk() {
	e.enter()
	e.queue = append(e.queue, &task{tier: revisiting, node: &node{}, do: e.revisit})
	for len(e.queue) > 0 {
		t := e.take()
		// In a large app, opening views gets a quarter of the budget, and lists a tenth. The rest of them waits.
		if share := map[tier]int{views: 4, lists: 10}[t.tier]; share > 0 && e.spent[t.tier] > max(e.budget/share, leastShare) && (t.tier == lists || t.node.control.Zone != facts.Site && !e.leadsToForm(t.node)) {
			t.tier = buttons
			e.queue = append(e.queue, t)
			continue
		}
		before := int(e.attempts.Load())
		e.complete(t)
		e.spent[t.tier] += int(e.attempts.Load()) - before
	}
	e.finish()
}

func (e *Explorer) leadsToForm(n *node) bool {
	return vocab.Create.Begins(n.control.Name) || vocab.Edit.Begins(n.control.Name)
}

// take returns the first task of the lowest tier, and of those one that is in reach.
func (e *Explorer) take() *task {
	lowest := slices.MinFunc(e.queue, func(a, b *task) int { return int(a.tier - b.tier) }).tier
	view, best := e.judge.ViewOf(e.view()), -1
	for i, t := range e.queue {
		if t.tier != lowest {
			continue
		}
		if best < 0 {
			best = i
		}
		// Views are opened breadth first.
		if lowest == views && t.node.depth > e.queue[best].node.depth {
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
		e.doing, e.item, e.blind, e.via, e.interrupted = t, nil, false, nil, false
		e.runs = append(e.runs, run{from: from, node: t.node})
		abandoned := catch[abandon](t.do)
		e.runs[len(e.runs)-1].to = int(e.attempts.Load())
		if abandoned && !e.interrupted || !abandoned && !e.needsConfirming(from) {
			break
		}
		e.patient = !abandoned
	}
	e.doing, e.patient = nil, false
}

// needsConfirming reports whether something that rests on a comparison has been met since an action, and not yet enough.
func (e *Explorer) needsConfirming(since int) bool {
	return slices.ContainsFunc(e.judge.Findings(), func(f rules.Finding) bool {
		return f.Inferred && f.Step >= since && (f.Times < 2 || f.Early && !e.patient)
	})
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
