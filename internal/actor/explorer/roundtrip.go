package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// tryForm is a form's first experiment: set every field, send it, and look for the values again.
func (e *Explorer) tryForm(n *node) {
	if _, ok := e.reachForm(n); !ok {
		n.untried = "it could not be reached again"
		return
	}
	v, fields, isFirst := e.view(), e.fieldsOf(n), !n.used
	if e.doing.tier < account && e.editsOwnAccount(v, fields) {
		e.postpone(account)
	}
	i := slices.IndexFunc(fields, func(c facts.Control) bool { return c.IsText() && !c.Is("number") })
	if isFirst {
		n.form.editor = i >= 0 && fields[i].Field.Value != "" || i < 0 && n.form.saves
	}
	sent := e.roundTrip(n, plainly)
	took := sent != nil && (sent.Outcome == rules.Accepted || sent.Outcome == rules.Unanswered && sent.Step.Changed() || sent.Step.Write() != nil && sent.Step.Write().Status >= 500) || e.view().Looks != v.Looks && len(fields) == 1
	if isFirst && sent != nil && (i < 0 || len(fields) == 1) && opensAnother(sent) {
		e.separate(n, sent, v, fields)
		return
	}
	narrows := sent != nil && sent.Narrows() || i >= 0 && slices.ContainsFunc(e.fieldsOf(n), func(c facts.Control) bool {
		return rules.IsSearch(c) && fieldKey(c) == fieldKey(fields[i]) && c.Place == fields[i].Place
	})
	if narrows || sent != nil && vocab.Search.Is(sent.Step.Control.Name) {
		if n.form.asks, n.form.accepted = true, true; isFirst && narrows {
			e.load(n.address)
			e.enqueueQueries(n, v, fields)
		}
		return
	}
	if sent != nil && sent.Dropped && !e.patient {
		e.roundTrip(n, inFormats)
	}
	if isFirst && took && n.form.editor {
		e.restoreBoxes(n, sent)
	}
	if isFirst && took && !isWall(v) && !n.form.repeats {
		for i, round := range e.rounds(slices.ContainsFunc(fields, facts.Control.IsText)) {
			e.enqueue(max(again+tier(i), e.doing.tier), n, func() { round(n) })
		}
		e.enqueue(max(bulk, e.doing.tier), n, func() { e.takeName(n) })
		if n.control.Row > 0 && n.writes && (n.parent == nil || n.parent.list != n.list) {
			e.enqueue(max(samples, e.doing.tier), n, func() { e.sendInOtherRows(n) })
		}
	}
}

// opensAnother reports whether a button has sent nothing, and brought up a form of its own without what was typed.
func opensAnother(sent *rules.Submission) bool {
	s := sent.Step
	return s.Control != nil && s.Control.Field == nil && !s.Control.Submits && s.Write() == nil && !vocab.Next.Begins(s.Control.Name) &&
		slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.IsText() && !rules.IsSearch(c) && s.Brought(c) }) &&
		!slices.ContainsFunc(sent.Tags(), func(tag string) bool {
			return s.After.Shows(tag) || slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.IsText() && s.Brought(c) && strings.Contains(c.Field.Value, tag) })
		})
}

// separate is for fields that only stand beside such a button, as the filters of a list do beside New.
func (e *Explorer) separate(n *node, sent *rules.Submission, v *facts.View, fields []facts.Control) {
	e.beside[sent.Step.Control.Place+sent.Step.Control.Name] = true
	for _, o := range e.all { // what it has opened is to be found through the button itself
		if o.parent == n {
			delete(e.nodes, o.id)
		}
	}
	e.all = slices.DeleteFunc(e.all, func(o *node) bool { return o.parent == n })
	e.queue = slices.DeleteFunc(e.queue, func(t *task) bool { return t.node.parent == n })
	n.form.lone = true
	e.enqueueQueries(n, v, fields)
	e.load(n.address)
}

// restoreBoxes saves an editor's boxes as they were. A tick that cannot be taken back shows so, and a setting may have switched off a part of the app.
func (e *Explorer) restoreBoxes(n *node, sent *rules.Submission) {
	if sent == nil || !sent.Step.Wrote() {
		return
	}
	n.form.boxes = map[string]string{}
	for _, entry := range sent.Entries {
		if entry.Edited && entry.Is("checkbox") && !entry.Field.Required {
			n.form.boxes[fieldKey(entry.Control)] = entry.Was
		}
	}
	if len(n.form.boxes) > 0 {
		e.roundTrip(n, style{once: true, restoring: true})
	}
}

// editsOwnAccount reports whether a form has the name of who is signed in, and something that could lock them out.
func (e *Explorer) editsOwnAccount(v *facts.View, fields []facts.Control) bool {
	const most = 30 // more make a page of settings, which may have the site's own name
	return len(fields) <= most && slices.ContainsFunc(fields, func(c facts.Control) bool { return c.IsText() && e.isOwnAccount(v, c.Field.Value) }) &&
		slices.ContainsFunc(fields, func(c facts.Control) bool { return c.Is("checkbox", "password") })
}

// reachForm opens a form as a person would find it: untouched, and for an item of the explorer's own making if there is one.
func (e *Explorer) reachForm(n *node) (facts.Control, bool) {
	if len(e.item) == 0 {
		e.item = e.values.made
	}
	if last := e.judge.Last(); e.isHere(n) && e.via == n && (last.Sent == nil || last.Sent.Outcome != rules.Accepted) {
		e.via = nil
		if e.view().Dialog != "" {
			e.closeDialog()
		} else if slices.ContainsFunc(e.all, func(o *node) bool { return o.writes }) {
			e.load(e.addressOf(e.view()))
		}
	}
	c, ok := e.reach(n)
	if !ok && n.form.accepted && !n.form.editor && e.doing.tier >= again && e.viewOf(e.view()) == n.view { // it has used up what it needs
		return e.reachRefilled(n)
	}
	return c, ok
}

// roundTrip sends a form, loads the app afresh, and opens what was saved again.
func (e *Explorer) roundTrip(n *node, style style) *rules.Submission {
	if _, ok := e.reachForm(n); !ok {
		return nil
	}
	address, row := e.addressOf(e.view()), e.rowInUse()
	return e.lookAgain(n, e.send(n, style), address, row)
}

// lookAgain follows up what a form has sent from an address, where it was opened from the row of that title.
func (e *Explorer) lookAgain(n *node, sent *rules.Submission, address, row string) *rules.Submission {
	if sent == nil || sent.Outcome != rules.Accepted {
		return sent
	}
	s := sent.Step
	if !s.Kept() && !(n.form.saves && slices.ContainsFunc(e.all, func(o *node) bool { return o.writes })) || vocab.Next.Begins(s.Control.Name) {
		e.retryIdle(n)
		return sent // it is a step of several, or the app keeps nothing
	}
	if len(sent.Tags()) > 0 {
		e.item = append(sent.Tags(), row)
	} else if row != "" {
		e.item = []string{row}
	}
	if !s.Loaded() && e.view().Dialog == s.Before.Dialog && s.Before.Dialog != "" {
		e.closeDialog()
	}
	if !s.Loaded() {
		e.compareWithLoad()
	}
	e.seeking = len(sent.Tags()) > 0
	e.reopen(n, s, address)
	if n.form.folded {
		e.unfold(0)
	}
	e.seeking = false
	return sent
}

// reopen brings up again what a step has saved through the form at an address.
func (e *Explorer) reopen(n *node, s *rules.Step, address string) {
	e.via = nil
	switch {
	case !n.form.editor:
		e.openItem(n)
	case n.rowAbove() == nil || n.form.opener == nil && n.parent.view != n.view && !e.showsItem():
		if !e.isHere(n) || s.Echoes() {
			e.load(address)
		}
		e.reach(n)
	default:
		if landed := pathOf(s.After.URL); strings.Contains(e.viewOf(s.After), ":id") && !strings.HasPrefix(pathOf(address), landed) {
			e.goTo(n.rowAbove().address) // it has led to another item
		} else if s.Echoes() && (e.isHere(n) || s.After.URL == address) {
			e.load(address)
		}
		e.reach(n)
	}
}

// rowInUse is the title of the row from which the present view was opened, if it was.
func (e *Explorer) rowInUse() string {
	for s, n := e.judge.Last(), 0; s != nil && n < 3; s, n = s.Parent, n+1 {
		if c := s.Control; c != nil && c.Row > 0 {
			return rules.Title(s.Before.ListOf(*c), c.Row-1)
		}
	}
	return ""
}

func (e *Explorer) showsItem() bool {
	return slices.ContainsFunc(e.view().Lines, func(l facts.Line) bool { return l.Zone != facts.Message && e.isItem(l.Text) })
}

// openItem finds what a form has made, follows its link, and opens the form that edits it.
func (e *Explorer) openItem(maker *node) {
	if _, paged := e.nextPage(); paged && e.seeking && e.viewOf(e.view()) != maker.view {
		e.item = e.item[:len(e.item)-1] // the row from which the form was opened is not what it has made
	} else if !e.showsItem() && maker.parent != nil && maker.parent.view != maker.view {
		e.goTo(maker.parent.address)
	}
	far := false
	if e.seeking && e.kin["sought "+maker.id] < 2 { // its first items are enough
		e.kin["sought "+maker.id]++
		far = e.pageToItem()
	}
	v := e.view()
	if !e.showsItem() {
		return
	}
	links := v.Where(func(c facts.Control) bool {
		return c.Row > 0 && c.Href != "" && c.Usable() && e.isItem(c.Name) && sameSite(c.Href, v.URL) && !e.avoids(c)
	})
	if len(links) > 0 {
		e.via = e.nodes["row "+e.templateOf(v)+e.keyOf(v, links[0])]
		if s := e.agree(e.press(links[0])); !worked(s) || s.After.Status >= 400 {
			return
		}
	}
	if editor := e.counterpart(maker); editor != nil && editor.rowAbove() != nil {
		e.seeking = e.seeking || far
		e.reach(editor)
	}
}

// counterpart returns another form with the same first fields: the one that edits what this one makes, or the reverse.
func (e *Explorer) counterpart(n *node) *node {
	for _, o := range e.all {
		if o == n || o.form == nil || (o.rowAbove() == nil) == (n.rowAbove() == nil) || o.untried != "" {
			continue
		}
		shared := slices.DeleteFunc(slices.Clone(n.form.fields), func(key string) bool { return !slices.Contains(o.form.fields, key) })
		if 3*len(shared) >= 2*len(n.form.fields) && len(shared) > 0 && (o.view == n.view || o.rowAbove() != nil && n.parent != nil && (o.rowAbove().view == n.parent.view || len(shared) > 1)) {
			return o
		}
	}
	return nil
}
