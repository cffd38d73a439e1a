package explorer

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// chart puts on the map what a step has brought into reach.
func (e *Explorer) chart(s *rules.Step) {
	v := e.view()
	if s.Control != nil && s.Control.Href != "" && s.Loaded() {
		e.loads++
	} else if s.Control != nil && s.Control.Href != "" && s.Before.URL != s.After.URL && !v.Anchored {
		e.moves++
	}
	if q := s.PageRequest(); s.Loaded() && q != nil && q.Method == http.MethodPost {
		e.posted[v.Document] = e.addressOf(s.Before)
	}
	if hasShifted(s) {
		e.shifted = v.Document
	}
	if e.blind || v.Foreign || e.shifted == v.Document || v.Status >= 400 && s.Write() == nil {
		return
	}
	template := e.templateOf(v)
	crowd := map[string]int{}
	for _, c := range v.Controls {
		crowd[c.Place]++
	}
	if e.filling == 0 {
		for i := range v.Forms {
			e.chartForm(v, template, i+1)
		}
		e.chartList(v)
		e.chartCounts(v)
	}
	for _, c := range v.Controls {
		if c.Usable() && (c.Field == nil || c.Form == 0) && (e.filling == 0 || c.Form == e.filling) && !e.sends(v, c) {
			e.chartControl(v, template, c, crowd[c.Place])
		}
	}
	e.chartFocus(v, template)
}

// hasShifted reports whether sending a form has drawn it, and so the page, at another place in the markup, until the next load.
func hasShifted(s *rules.Step) bool {
	if s.Sent == nil || !s.Wrote() || s.Loaded() || s.Before.URL != s.After.URL || s.Sent.Entries[0].Row > 0 || s.Before.Dialog != "" {
		return false
	}
	now, ok := rules.Twin(s.After, s.Sent.Entries[0].Control)
	return ok && now.Place != s.Sent.Entries[0].Place && now.Hint == s.Sent.Entries[0].Hint && len(s.After.Forms) <= len(s.Before.Forms)
}

// place notes where a node is, and returns it if it is new.
func (e *Explorer) place(id string, v *facts.View, c facts.Control) *node {
	const deepest = 10
	if n := e.nodes[id]; n != nil {
		if n.view == e.viewOf(v) && n.ofItem {
			n.address = e.addressOf(v) // the item on which it was first seen may go
		}
		if !strings.HasPrefix(id, "link ") && c.Zone != facts.Site && c.Row == 0 && !n.popup && !v.Popup && e.isMade(v.Heading()+v.Title) {
			e.settleOn(n, v) // it is from now on used on the explorer's own item
		}
		e.hastenOwn(n, c)
		// What was found through a seeded row is from now on reached through the explorer's own.
		if via := e.via; via != nil && strings.HasPrefix(via.id, "row ") && n.parent != nil && strings.HasPrefix(n.parent.id, "link ") && n.parent.key == via.key && n != via {
			n.parent = via
			e.settleOn(n, v)
		}
		return nil
	}
	n := &node{id: id, control: c, key: e.keyOf(v, c), name: e.judge.KeyOf(v, c), origin: e.addressOf(v), popup: v.Popup, parent: e.via}
	e.settleOn(n, v)
	if c.List > 0 {
		n.list = v.ListOf(c).Key
	}
	if n.parent != nil {
		n.depth = n.parent.depth + 1
	}
	// A page may draw the same things at ever new places.
	const mostPlaces = 6
	alike := "at " + n.view + strings.Fields(id + " -")[0] + n.name + c.Hint + strconv.Itoa(c.Column)
	if e.kin[alike]++; (n.depth > deepest || e.kin[alike] > mostPlaces && c.Name != "") && c.Href == "" {
		e.kin[alike]--
		return nil
	}
	e.nodes[id], e.all = n, append(e.all, n)
	return n
}

func (e *Explorer) settleOn(n *node, v *facts.View) {
	n.view, n.address, n.ofItem = e.viewOf(v), e.addressOf(v), e.judge.IsOfItem(e.addressOf(v))
}

// hastenOwn brings forward what may edit or delete an item of the explorer's own making.
func (e *Explorer) hastenOwn(n *node, c facts.Control) {
	switch {
	case n.used:
	case rules.Deletes(c) && e.concernsOwn(c):
		e.hasten(n, ownDeletions)
	case (n.form == nil && leadsOn(c) || n.form != nil && c.IsText() && e.isMade(c.Field.Value)) && e.concernsOwn(c):
		e.hasten(n, editing)
	}
}

// scopeOf is where a control counts as the same: on its template, or everywhere.
func scopeOf(template string, c facts.Control) string {
	if c.Zone == facts.Site {
		return ""
	}
	return template
}

// isCovered reports whether a control needs no node: it leaves the site or leads nowhere new, or a list's experiments use it.
func (e *Explorer) isCovered(v *facts.View, c facts.Control) bool {
	if c.List > 0 && c.Row == 0 && c.Field == nil {
		return len(v.ListOf(c).Rows) > 2 || c.Href != "" || c.Wraps
	}
	if rules.IsNext(v, c) && e.nodes["pages "+rules.MainList(v).Key] != nil {
		return true
	}
	stays := !strings.Contains(c.Href, "#") && e.judge.ShapeOf(c.Href) == e.judge.ShapeOf(v.URL) && (c.Zone == facts.Site && !rules.StepsOn(c) || c.Chosen || c.Href == v.URL && c.Row == 0 && len(e.pages) > 12)
	return c.Href != "" && (stays || !sameSite(c.Href, v.URL))
}

func (e *Explorer) chartControl(v *facts.View, template string, c facts.Control, crowd int) {
	if e.isCovered(v, c) {
		return
	}
	if c.Href != "" && e.judge.ShapeOf(c.Href) != e.judge.ShapeOf(v.URL) && !rules.Deletes(c) {
		e.chartLink(v, template, c)
		return
	}
	n := e.place(scopeOf(template, c)+" "+e.keyOf(v, c), v, c)
	if n == nil || e.setAside(n) {
		return
	}
	// The cells of a picker, or the tools of an editor.
	const few, many, most = 2, 12, 40
	defer e.hastenOwn(n, c)
	family := template + c.Place
	e.kin[family]++
	e.kin["control "+n.key]++
	if n.list != "" {
		e.kin[n.list+n.key]++
	}
	switch crowded := crowd > many && c.Row == 0; {
	case c.Row > 0 && e.kin[n.list+n.key] > few: // the same list, on yet another view
		n.untried = lookAlike
	case rules.Deletes(c):
		e.enqueueDeletion(n)
	case crowded && e.kin[family] > few && (crowd > most || len(c.Name) < 3), c.Row > 0 && e.kin[family] > many:
		n.untried = lookAlike
	case crowded && e.kin[family] > few, c.Href != "" && e.kin[family] > few, c.Role == "menuitem" && e.kin[family] > few && !leadsOn(c) && !vocab.Create.Begins(c.Name):
		e.enqueue(samples, n, func() { e.tryControl(n) })
	case c.Row == 0 && e.kin["control "+n.key] > 1 && tierOf(v, c) != making && tierOf(v, c) != editing: // the same, on another view
		e.enqueue(samples, n, func() { e.tryControl(n) })
	case c.Href != "":
		e.enqueue(buttons, n, func() { e.tryControl(n) })
		e.enqueueOtherRows(n)
	default:
		e.enqueue(tierOf(v, c), n, func() { e.tryControl(n) })
		e.enqueueOtherRows(n)
		e.enqueueNarrowed(samples, n)
	}
}

func sameSite(address, here string) bool {
	to, err := facts.ParseURL(address)
	at, _ := facts.ParseURL(here)
	return err == nil && at != nil && to.Host == at.Host && to.Scheme == at.Scheme
}
