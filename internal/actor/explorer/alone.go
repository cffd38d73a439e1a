package explorer

import (
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// tryAlone changes a field that has no button. If that was sent, it sees whether it lasts, and then whether it can be taken back.
func (e *Explorer) tryAlone(n *node, field facts.Control) {
	field, ok := e.reachAlone(n, field)
	if !ok {
		return
	}
	e.via, n.form.typed, n.form.was = n, map[string]string{}, map[string]string{}
	row := ""
	if field.Row > 0 {
		row = e.titleOf(field)
	}
	if value, change := e.valueFor(n.form, field, 0, plainly); change && e.setAlone(n, field, value, row) {
		e.takeBack(n, field, row)
	}
}

// takeBack gives a field that saves by itself the value that it had, in the row with that title if it is in one.
func (e *Explorer) takeBack(n *node, field facts.Control, row string) {
	now, ok := e.reachAlone(n, field)
	if !ok || field.Is("radio", "picker", "file") || now.Field.Value == field.Field.Value || field.Row > 0 && (row == "" || e.titleOf(now) != row) || field.Is("select") && e.avoidsText(field.Field.Value) {
		return
	}
	if e.setAlone(n, now, field.Field.Value, row) {
		e.reach(n)
	}
}

func (e *Explorer) reachAlone(n *node, field facts.Control) (facts.Control, bool) {
	c, ok := e.reach(n)
	if ok && field.Row == 0 {
		return rules.Twin(e.view(), field)
	}
	return c, ok
}

// setAlone reports whether a change was sent. The page has then been loaded afresh.
func (e *Explorer) setAlone(n *node, field facts.Control, value, row string) bool {
	s := e.set(field, value)
	if !worked(s) {
		return false
	}
	if n.used, n.form.accepted = true, true; s.Sent == nil {
		e.retryIdle(n)
		return false
	}
	if n.writes = true; row != "" {
		e.item = []string{row}
	}
	e.compareWithLoad()
	return true
}
