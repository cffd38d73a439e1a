package explorer

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

func (e *Explorer) enqueueDeletion(n *node) {
	e.enqueue(ownDeletions, n, func() { e.deleteOwn(n) })
	if n.control.Row > 0 {
		e.enqueueNarrowed(deletions, n)
		e.enqueue(deletions, n, func() { e.deleteThenArrange(n) })
		e.enqueue(deletions, n, func() { e.deleteNamesake(n) })
		e.enqueue(bulk, n, func() { e.deleteUsed(n) })
		e.enqueue(emptying, n, func() { e.empty(n) })
	}
}

// deleteOwn declines to delete an item of the explorer's own making, then deletes it, and sees that it stays away.
func (e *Explorer) deleteOwn(n *node) {
	e.item = e.values.made
	c, ok := e.reach(n)
	if !ok {
		c, ok = e.reachRefilled(n)
	}
	if !ok {
		n.untried = "it could not be reached again"
		return
	}
	if late := map[bool]tier{true: deletions, false: bulk}[c.Row > 0]; !e.concernsOwn(c) && e.doing.tier < late {
		e.postpone(late)
	}
	if e.concernsAccount(c) && e.doing.tier < account {
		e.postpone(account)
	}
	if title := e.titleOf(c); title != "" {
		e.item = []string{title}
	}
	if c = e.openBeside(n, c); c.Handle == 0 {
		return
	}
	if s, asked := e.remove(n, c, false); asked {
		if s.Wrote() { // its item may have gone
			e.item = e.values.made
		}
		if c, ok = e.reach(n); !ok {
			return
		}
		s, _ = e.remove(n, c, true)
		e.checkDeletion(n, s)
		if c.Row > 0 && worked(s) && !s.Loaded() && e.doing.tries == 0 {
			e.enqueue(deletions, n, func() { e.deleteAnother(n) })
		}
	} else {
		e.checkDeletion(n, s)
	}
	if _, paged := e.nextPage(); paged && n.rowAbove() != nil && e.doing.tries == 0 && e.doing.first {
		e.enqueue(deletions, n, func() { e.deleteOnFirstPage(n) })
	}
}

// deleteOnFirstPage deletes a row that a fresh page would show again. The explorer's own may have been on a later one.
func (e *Explorer) deleteOnFirstPage(n *node) {
	e.load(n.rowAbove().address)
	titles := e.seededRows(n.rowAbove().list)
	if len(titles) == 0 {
		return
	}
	e.item = titles[len(titles)-1:]
	if c, ok := e.reach(n); ok && !e.concernsAccount(c) {
		if s, _ := e.remove(n, c, true); worked(s) && !s.Loaded() {
			e.compareWithLoad()
		}
	}
}

// undo deletes a row, takes that back, and loads the page afresh.
func (e *Explorer) undo(n *node) {
	e.load(n.address)
	if c, ok := e.reach(n); ok && !e.concernsAccount(c) {
		s, _ := e.remove(n, c, true)
		if !worked(s) {
			return
		}
		if c, ok = rules.UndoOf(s); ok && e.pressLike(c) {
			e.reload()
		}
	}
}

// deleteAnother declines to delete one row, and then deletes another.
func (e *Explorer) deleteAnother(n *node) {
	c, ok := e.reach(n)
	list := e.view().ListOf(c)
	if !ok || len(list.Rows) < 3 || e.concernsAccount(c) {
		return
	}
	e.remove(n, c, false)
	for i := range list.Rows {
		e.item = []string{rules.Title(list, i)}
		if other, ok := e.find(n); ok && other.Row != c.Row && !e.concernsAccount(other) {
			s, _ := e.remove(n, other, true)
			e.checkWrite(s)
			return
		}
	}
}

// reachRefilled is for a list that has been emptied, as a basket is by an order. Once the first round is over, it uses what has added something, in up to three rows.
func (e *Explorer) reachRefilled(n *node) (facts.Control, bool) {
	const most, rows = 8, 3
	if e.doing.tier < again {
		n.lost = 0
		e.postpone(map[bool]tier{false: samples, true: deletions}[rules.Deletes(n.control)])
	}
	adder := cmp.Or(e.firstNode(func(o *node) bool {
		return o != n && o.writes && o.form != nil && !o.form.editor && o.view == n.view && o.control.Row == 0
	}), e.firstNode(func(o *node) bool {
		if o.form != nil {
			return o != n && o.writes && o.control.Row > 0 && vocab.Create.In(o.form.name)
		}
		return o.writes && vocab.Create.Begins(o.control.Name)
	}))
	if e.kin["refills"]++; adder == nil || e.kin["refills"] > most {
		return facts.Control{}, false
	}
	for e.row = 1; e.row <= rows && (e.row == 1 || adder.control.Row > 0); e.row++ {
		if c, ok := e.reach(adder); ok {
			e.use(adder, c)
		}
	}
	e.row, n.lost = 0, 0
	return e.reach(n)
}

func (e *Explorer) checkDeletion(n *node, s *rules.Step) {
	if worked(s) && e.doing.tries == 0 && e.doing.first {
		if _, ok := rules.UndoOf(s); ok {
			e.enqueue(deletions, n, func() { e.undo(n) })
		}
	}
	switch {
	case !worked(s) || s.Control == nil:
	case e.judge.Idle(s.Before, *s.Control):
		e.coax(n, s)
	case s.Loaded():
	case s.Kept() || slices.ContainsFunc(e.all, func(o *node) bool { return o.writes }):
		e.compareWithLoad()
	default:
		e.retryIdle(n)
	}
}

// concernsOwn reports whether a control's row, or else its page or panel, is that of an item that the explorer made.
func (e *Explorer) concernsOwn(c facts.Control) bool {
	v := e.view()
	if c.Row > 0 {
		return slices.ContainsFunc(v.RowOf(c), e.isMade)
	}
	if ticked := v.Where(func(o facts.Control) bool { return o.Row > 0 && o.Is("checkbox") && isTicked(o) && !o.Behind }); len(ticked) == 1 {
		return e.concernsOwn(ticked[0])
	}
	return e.isMade(v.Heading()+" "+v.Title) || e.judge.Last().OpensBeside() && e.isMade(e.rowInUse()) || slices.ContainsFunc(v.Controls, func(o facts.Control) bool {
		return o.IsText() && !o.Behind && !rules.IsSearch(o) && e.isMade(o.Field.Value)
	})
}

func (e *Explorer) concernsAccount(c facts.Control) bool {
	v := e.view()
	return e.isOwnRow(v, c) || c.Row == 0 && slices.ContainsFunc(v.Controls, func(o facts.Control) bool {
		return o.IsText() && e.isOwnAccount(v, o.Field.Value) || o.Is("checkbox") && isTicked(o) && e.isOwnRow(v, o)
	})
}

// isOwnRow reports whether a control stands in the row of the explorer's own account.
func (e *Explorer) isOwnRow(v *facts.View, c facts.Control) bool {
	return c.Row > 0 && e.isOwnAccount(v, e.titleOf(c))
}

// remove presses a control that deletes, and answers its question. It reports whether there was one.
func (e *Explorer) remove(n *node, c facts.Control, yes bool) (s *rules.Step, asked bool) {
	e.via, e.blind = n, true
	defer func() { e.blind = false }()
	if s = e.press(c); !worked(s) {
		n.untried = "it could not be used"
		return s, false
	}
	n.used = true
	answers, first := e.confirmButtons(s), s
	confirm, inPage := facts.Control{}, len(answers) > 0
	if inPage {
		confirm = answers[min(n.answer, len(answers)-1)]
	}
	cancels := s.After.Where(func(o facts.Control) bool {
		return o.Usable() && o.Field == nil && rules.IsCancel(o.Name) && s.Brought(o) && o.Zone == confirm.Zone && !e.avoids(o)
	})
	switch {
	case s.Opened != nil:
		s, asked = e.answer(s, yes), true
		e.checkAccess(s)
	case inPage && !yes && len(cancels) > 0:
		s, asked = e.agree(e.press(cancels[len(cancels)-1])), true
	case inPage:
		s = e.confirm(confirm)
	}
	e.blind, e.via = false, nil
	if s != nil {
		n.writes = n.writes || s.Wrote()
		e.chart(s)
	}
	if n.answer < len(answers)-1 && worked(s) && !asked && rules.Spares(first, s.After) { // that was the way out, or none works
		n.answer++
		if c, ok := e.reach(n); ok {
			return e.remove(n, c, yes)
		}
	}
	return s, asked && s != nil
}

// confirmButtons finds the button of the question that a step has put, in the page or on one of its own. They are several if only their effect can tell which.
func (e *Explorer) confirmButtons(s *rules.Step) []facts.Control {
	if s.Opened != nil || (s.Wrote() || len(rules.MainList(s.After).Rows) == len(rules.MainList(s.Before).Rows)-1 && s.Before.URL == s.After.URL && len(s.News) < 2) && s.After.Dialog == s.Before.Dialog && !s.Loaded() {
		return nil
	}
	fits := s.After.Where(func(c facts.Control) bool {
		return !c.Behind && c.Field == nil && c.Zone != facts.Site && !vocab.Cancel.Begins(c.Name) && !e.avoids(c) && cameWith(s, c)
	})
	if i := slices.IndexFunc(fits, func(c facts.Control) bool {
		return vocab.Confirm.In(c.Name) || vocab.Delete.In(c.Name) && (c.Row == 0 || !s.Loaded())
	}); i >= 0 {
		return fits[i : i+1]
	}
	if s.Loaded() && s.After.Dialog == "" {
		return answersOnPage(s, fits)
	}
	// In another language, it is the last button of a new dialog, or the one that has come with a Cancel.
	fits = slices.DeleteFunc(fits, func(c facts.Control) bool { return c.Role != "button" || c.Name == "" })
	if len(fits) == 1 && s.Write() == nil && slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return rules.IsCancel(c.Name) && !vocab.Close.Is(c.Name) && s.Brought(c) }) {
		return fits
	}
	fits = slices.DeleteFunc(fits, func(c facts.Control) bool { return c.Zone != facts.Panel })
	if len(fits) == 0 || s.After.Dialog == s.Before.Dialog {
		return nil
	}
	return fits[len(fits)-1:]
}

// answersOnPage finds the buttons of a question in any words: a page has taken the place of the list, and has one form to send, with nothing to type.
func answersOnPage(s *rules.Step, fits []facts.Control) []facts.Control {
	v, c := s.After, s.Control
	if c == nil || s.Write() != nil || v.Status >= 400 || v.URL == s.Before.URL || c.Href != "" && c.Href != v.URL || c.Row > 0 && len(v.List(s.Before.ListOf(*c).Key).Rows) > 0 {
		return nil
	}
	fits = slices.DeleteFunc(fits, func(o facts.Control) bool {
		return !o.Submits || o.Row > 0 || vocab.Back.Begins(o.Name) || slices.ContainsFunc(v.Fields(o.Form), facts.Control.IsText)
	})
	if len(fits) > 2 || len(fits) == 2 && (fits[0].Form != fits[1].Form || c.Row == 0) {
		return nil
	}
	return fits
}

// cameWith reports whether a step has brought a control into reach, other than by showing the next item after a deletion.
func cameWith(s *rules.Step, c facts.Control) bool {
	if s.Loaded() {
		return !s.Wrote() || vocab.Confirm.In(c.Name)
	}
	return s.Brought(c)
}

var quotedName = regexp.MustCompile(`["“„«'‘]\s?([^"“”„«»'’]{2,60}?)\s?["”“»'’]|\b([A-Z]{4,})\b`)

// askedName is the word that a question wants typed, if it quotes one.
func askedName(question string) string {
	if m := quotedName.FindStringSubmatch(question); m != nil {
		return m[1] + m[2]
	}
	return ""
}

// confirm presses a question's button, after typing the name that it asks for.
func (e *Explorer) confirm(button facts.Control) *rules.Step {
	v := e.view()
	for _, field := range v.Fields(button.Form) {
		if field.Is("text") && field.Field.Value == "" && !e.avoids(field) {
			e.act(field, labs.Action{Kind: labs.ActionFill, Text: e.nameToType(v, field)})
		} else if field.Is("checkbox") && field.Field.Value == "" && (field.Field.Required || button.Disabled) && !e.avoids(field) {
			e.press(field)
		}
	}
	return e.agree(e.press(button))
}

// nameToType finds in a question the name that its field asks for.
func (e *Explorer) nameToType(v *facts.View, field facts.Control) string {
	texts := []string{field.Name, field.Field.Note}
	for _, l := range v.Lines {
		if l.Zone == facts.Panel || v.Dialog == "" && l.Zone == "" {
			texts = append(append(texts, l.Quoted...), l.Text)
		}
	}
	for _, text := range texts {
		if name := askedName(text); name != "" {
			return name
		}
	}
	for _, text := range texts {
		if title := e.values.wholeIn(text); title != "" {
			return title
		}
	}
	if len(e.item) == 1 {
		return e.item[0]
	}
	return cmp.Or(field.Field.Placeholder, v.Heading())
}

// openBeside opens the task's item beside its list, if a control of its row does that, and finds a node's control again.
func (e *Explorer) openBeside(n *node, c facts.Control) facts.Control {
	i := slices.IndexFunc(e.all, func(o *node) bool { return o.list == n.list && o.opensBeside })
	if i < 0 || c.Row == 0 {
		return c
	}
	e.load(n.address)
	e.pressNode(e.all[i])
	now, _ := e.reach(n)
	return now
}

// deleteNamesake deletes one of two rows of the same name.
func (e *Explorer) deleteNamesake(n *node) {
	for _, maker := range e.all {
		if maker.form == nil || maker.form.namesake == "" || !n.used {
			continue
		}
		if e.patient {
			e.sendTwice(maker)
		}
		e.item = []string{maker.form.namesake}
		if c, ok := e.reach(n); ok && e.isItem(e.view().RowOf(c)...) {
			e.remove(n, c, true)
		}
	}
}

// empty deletes the rest of a short list, and looks at the main views without it.
func (e *Explorer) empty(n *node) {
	const most = 12
	c, ok := e.reach(n)
	if !ok || !n.used || len(e.view().ListOf(c).Rows) > most || e.concernsAccount(c) {
		return
	}
	if len(e.view().ListOf(c).Rows) == 1 && n.writes && e.inPage() {
		e.reachRefilled(n)
		c, ok = e.reach(n)
	}
	if ok && len(e.view().ListOf(c).Rows) > 1 && n.writes { // the rows below the first move up, and may leave something of theirs behind
		e.row = 1
		if c, _ = e.find(n); !e.concernsAccount(c) {
			s, _ := e.remove(n, c, true)
			e.checkWrite(s)
		}
		e.row = 0
		c, ok = e.reach(n)
	}
	for rows := most + 1; ok && !e.concernsAccount(c); c, ok = e.find(n) {
		now := len(e.view().ListOf(c).Rows)
		if now >= rows { // the last row may be no list any more, and counts as none
			return
		}
		rows = now
		e.remove(n, c, true)
	}
	if e.kin["emptied"]++; e.kin["emptied"] == 1 {
		e.revisit()
	}
	// The first item of a list is often made by code of its own.
	if i := slices.IndexFunc(e.all, func(o *node) bool {
		return o.form != nil && o.writes && !o.form.editor && (o.view == n.view || o.parent != nil && o.parent.view == n.view)
	}); i >= 0 {
		maker := e.all[i]
		e.enqueue(emptying, maker, func() { e.roundTrip(maker, briefly) })
	}
}
