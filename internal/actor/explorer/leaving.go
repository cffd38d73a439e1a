package explorer

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// cancel types into a form and gives it up, and then looks where that could have left something behind.
func (e *Explorer) cancel(n *node) {
	maker := e.counterpart(n)
	if maker != nil && (!n.form.editor || maker.view != n.view) {
		maker = nil
	}
	if maker != nil {
		e.load(maker.address)
		e.reach(maker)
	}
	c, ok := e.reachForm(n)
	if _, can := e.cancelButton(c.Form); !ok || !can && (!n.form.editor || c.Row == 0 && c.Zone != facts.Panel || !c.Is("text")) {
		return
	}
	n.form.typed = nil
	e.fill(n, briefly)
	if s := e.giveUp(n); worked(s) && s.Wrote() && !s.Loaded() {
		e.reload()
	} else if worked(s) && s.Wrote() && n.parent != nil && !e.isMade(e.view().Heading()) {
		e.goTo(n.parent.address)
	}
	if n.form.editor && n.form.opener != nil {
		e.reach(n)
	}
	if maker != nil {
		if _, ok := e.reach(maker); ok {
			e.send(maker, briefly)
		}
	}
}

// giveUp leaves a form by its own way out, or else by Escape.
func (e *Explorer) giveUp(n *node) *rules.Step {
	defer func() { e.via = nil }()
	fields := e.fieldsOf(n)
	if len(fields) == 0 {
		return nil
	}
	if c, ok := e.cancelButton(fields[0].Form); ok {
		return e.agree(e.press(c))
	}
	return e.agree(e.act(fields[0], labs.Press("Escape")))
}

// abandonRefused has a form that the page has refused in place refused again, gives it up and opens it anew.
func (e *Explorer) abandonRefused(n *node, refused *rules.Submission) {
	if refused.Step.Loaded() || refused.Step.Rejected || !slices.ContainsFunc(refused.Step.Before.Controls, func(c facts.Control) bool {
		return c.Form == refused.Step.Control.Form && rules.IsCancel(c.Name)
	}) {
		return
	}
	if _, ok := e.reachForm(n); !ok {
		return
	}
	if e.send(n, blankly); worked(e.giveUp(n)) {
		e.reach(n)
	}
}

// stepBack sends one step of several, and returns to it by the next one's own control.
func (e *Explorer) stepBack(n *node) {
	if !vocab.Next.In(n.form.name) {
		return
	}
	if _, ok := e.reachForm(n); ok {
		if sent := e.send(n, plainly); sent != nil && sent.Outcome == rules.Accepted {
			e.pressAny(e.view(), func(c facts.Control) bool { return c.Field == nil && c.Zone != facts.Site && vocab.Back.Begins(c.Name) })
		}
	}
}

// switchTab types into a form that has tabs, looks at another of them, and comes back. Then it types again, and saves from the other.
func (e *Explorer) switchTab(n *node) {
	for _, saves := range []bool{false, true} {
		if _, ok := e.reachForm(n); !ok || n.form.sender == "" || saves && !n.form.editor {
			return
		}
		tabs := e.view().Where(func(c facts.Control) bool { return rules.IsTab(c) && c.Usable() })
		isOpen := func(c facts.Control) bool { return c.Chosen || c.Field != nil && isTicked(c) }
		here, other := slices.IndexFunc(tabs, isOpen), slices.IndexFunc(tabs, func(c facts.Control) bool { return !isOpen(c) })
		if n.form.typed = nil; here < 0 || other < 0 || e.fill(n, briefly) == 0 || !e.pressLike(tabs[other]) {
			return
		}
		if !saves {
			e.pressLike(tabs[here])
		} else if e.pressAny(e.view(), func(c facts.Control) bool { return c.Field == nil && e.keyOf(e.view(), c) == n.form.sender }) {
			e.settle()
		}
		e.via = nil
		e.reload()
	}
}
