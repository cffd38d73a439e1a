package explorer

import (
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// rounds are the experiments that a form gets once it has been sent plainly, in order.
func (e *Explorer) rounds() []func(*node) {
	return []func(*node){e.sendAwkwardly, e.sendSparsely, e.cancel, e.sendWrongly, e.sendTwice, e.sendAtLength, e.doubleClick}
}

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
		n.form.editor = i >= 0 && fields[i].Field.Value != "" || i < 0 && vocab.Save.In(n.form.name)
	}
	sent := e.roundTrip(n, plainly)
	took := sent != nil && (sent.Outcome == rules.Accepted || sent.Outcome == rules.Unanswered && sent.Step.Changed() || sent.Step.Write() != nil && sent.Step.Write().Status >= 500) || e.view().Looks != v.Looks && len(fields) == 1
	if isFirst && took && !isWall(v) && !n.form.repeats {
		for i, round := range e.rounds() {
			e.enqueue(max(again+tier(i), e.doing.tier), n, func() { round(n) })
		}
	}
}

// editsOwnAccount reports whether a form has the name of who is signed in, and something that could lock them out.
func (e *Explorer) editsOwnAccount(v *facts.View, fields []facts.Control) bool {
	return slices.ContainsFunc(fields, func(c facts.Control) bool { return c.IsText() && e.isOwnAccount(v, c.Field.Value) }) &&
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
			e.load(e.view().URL)
		}
	}
	return e.reach(n)
}

// roundTrip sends a form, loads the app afresh, and opens what was saved again.
func (e *Explorer) roundTrip(n *node, style style) *rules.Submission {
	if _, ok := e.reachForm(n); !ok {
		return nil
	}
	address, row := e.view().URL, e.rowInUse()
	sent := e.send(n, style)
	if sent == nil || sent.Outcome != rules.Accepted {
		return sent
	}
	s := sent.Step
	if !s.Kept() && !(vocab.Save.In(n.form.name) && slices.ContainsFunc(e.all, func(o *node) bool { return o.writes })) || vocab.Next.Begins(s.Control.Name) {
		e.retryIdle(n)
		return sent // it is a step of several, or the app keeps nothing
	}
	if len(sent.Tags()) > 0 {
		e.item = append(sent.Tags(), row)
	}
	if !s.Loaded() && e.view().Dialog == s.Before.Dialog && s.Before.Dialog != "" {
		e.closeDialog()
	}
	if !s.Loaded() {
		e.compareWithLoad()
	}
	e.reopen(n, s, address)
	return sent
}

// reopen brings up again what a step has saved through the form at an address.
func (e *Explorer) reopen(n *node, s *rules.Step, address string) {
	e.via = nil
	switch {
	case !n.form.editor:
		e.openItem(n)
	case n.rowAbove() == nil || n.form.opener == nil && n.parent.view != n.view && !e.showsItem():
		if !e.isHere(n) || s.Loaded() && s.PageRequest() == s.Write() {
			e.load(address)
		}
		e.reach(n)
	default:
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
	if !e.showsItem() && maker.parent != nil && maker.parent.view != maker.view {
		e.goTo(maker.parent.address)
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

// sendAwkwardly sends accents, quotation marks and signs. If that goes wrong, it finds out which.
func (e *Explorer) sendAwkwardly(n *node) {
	from := int(e.attempts.Load())
	broke := func() bool {
		return slices.ContainsFunc(e.judge.Steps(), func(s *rules.Step) bool {
			return s.Step > from && (s.After.Status >= 404 && s.After.Status != 422 || s.Write() != nil && s.Write().Status >= 500)
		})
	}
	sent := e.roundTrip(n, awkwardly(strings.Join(awkwardParts(), " ")))
	if sent == nil || sent.Outcome == rules.Accepted && !broke() || e.patient {
		return
	}
	for _, part := range awkwardParts() {
		from, e.item = int(e.attempts.Load()), nil
		style := awkwardly(part)
		style.onlyFirst = true
		if e.roundTrip(n, style); broke() {
			return
		}
	}
}

// sendSparsely leaves out or empties what is optional. An editor first gets values to lose, and is at last saved untouched.
func (e *Explorer) sendSparsely(n *node) {
	if n.form.editor && (e.patient || !e.holdsOwn(n)) {
		e.roundTrip(n, plainly)
	}
	if len(n.form.fields) > 1 {
		e.roundTrip(n, sparsely)
	}
	if n.form.editor && !e.patient {
		e.roundTrip(n, style{once: true, untouched: true})
	}
}

// holdsOwn reports whether the form opens with values that the explorer gave it, beyond its first field.
func (e *Explorer) holdsOwn(n *node) bool {
	if _, ok := e.reachForm(n); !ok {
		return true
	}
	texts := slices.DeleteFunc(e.fieldsOf(n), func(c facts.Control) bool { return !isFree(c) })
	return len(texts) < 2 || slices.ContainsFunc(texts[1:], func(c facts.Control) bool { return e.isMade(c.Field.Value) })
}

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
	if _, can := e.cancelButton(c.Form); !ok || !can {
		return
	}
	n.form.typed = nil
	e.fill(n, briefly)
	if fields := e.fieldsOf(n); len(fields) > 0 {
		c, _ = e.cancelButton(fields[0].Form)
		s := e.agree(e.press(c))
		if e.via = nil; worked(s) && s.Wrote() && !s.Loaded() {
			e.reload()
		} else if worked(s) && s.Wrote() && n.parent != nil && !e.isMade(e.view().Heading()) {
			e.goTo(n.parent.address)
		}
	}
	if n.form.editor && n.form.opener != nil && maker == nil {
		e.reach(n)
	} else if maker != nil {
		e.reach(maker)
	}
}

// sendWrongly has a form refused, and then corrects it.
func (e *Explorer) sendWrongly(n *node) {
	for _, style := range []style{blankly, mistakenly} {
		if _, ok := e.reachForm(n); !ok {
			return
		}
		if fields := e.fieldsOf(n); style.mistaken && !slices.ContainsFunc(fields, func(c facts.Control) bool { return mistakeFor(c) != "" }) {
			return
		}
		if sent := e.send(n, style); sent != nil && sent.Outcome == rules.Refused && !style.mistaken {
			e.send(n, briefly)
		}
	}
}

// sendTwice sends a name that exists.
func (e *Explorer) sendTwice(n *node) {
	if n.form.editor || !n.writes && n.form.namesake == "" && !e.hasChildren(n) {
		return
	}
	name := e.values.phrase()
	for i := range 2 {
		if _, ok := e.reachForm(n); !ok {
			return
		}
		sent := e.send(n, style{once: true, brief: i == 0, text: func(string, facts.Control) string { return name }, onlyFirst: true})
		if e.judge.Last().Obstacle == facts.Disabled { // for the name, or for good?
			e.send(n, plainly)
		}
		if sent == nil || sent.Outcome != rules.Accepted {
			return
		}
	}
	n.form.namesake = name
}

// sendAtLength sends more than a field may have been made for.
func (e *Explorer) sendAtLength(n *node) {
	if n.form.editor && e.counterpart(n) != nil {
		return
	}
	if sent := e.roundTrip(n, lengthily(12)); sent != nil && sent.Outcome == rules.Refused {
		e.roundTrip(n, lengthily(2))
	}
}

// isSlow reports whether the server took long enough over a write for a person to click again.
func isSlow(s *rules.Step) bool {
	const slow = 250 * time.Millisecond
	return s.Wrote() && s.Write().Took >= slow
}

func (e *Explorer) doubleClick(n *node) {
	if n.form.slow && n.writes && !n.form.editor && !e.keyboard {
		e.roundTrip(n, style{once: true, brief: true, press: labs.ActionDoubleClick})
	}
}
