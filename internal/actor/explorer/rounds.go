package explorer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// rounds are the experiments that a form gets once it has been sent plainly, in order. Most need a field to type into.
func (e *Explorer) rounds(typed bool) []func(*node) {
	if !typed {
		return []func(*node){e.sendSparsely, e.sendCleared, e.editBetweenTabs, e.cancel, e.saveAnother, e.lookElsewhere, e.stepBack, e.doubleClick}
	}
	return []func(*node){
		e.sendAwkwardly, e.sendSparsely, e.editBetweenTabs, e.editBetweenVisits, e.workOn, e.cancel, e.sendWrongly, e.keepName, e.addAnother, e.sendThenArrange, e.useNewRow, e.sendCleared, e.saveAnother,
		e.sendTwice, e.preview, e.chooseLast, e.lookElsewhere, e.outlive, e.addUnder, e.renameUsed, e.sendAtLength, e.sendByEnter, e.stepBack, e.switchTab, e.doubleClick, e.sendBackwards, e.sendThousands, e.interruptTyping,
	}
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
	if sent != nil && sent.Outcome == rules.Accepted && !broke() {
		e.lookWhereShown(n, sent)
		return
	}
	if sent == nil || e.patient {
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

// lookWhereShown opens another view that has shown a text of a page of settings, such as the site's name.
func (e *Explorer) lookWhereShown(n *node, sent *rules.Submission) {
	if !n.form.editor || n.rowAbove() != nil {
		return
	}
	for _, s := range e.judge.Steps() {
		if v := s.After; v.Status < 400 && v.URL != n.form.page.URL && v.Heading() != n.form.page.Heading() && slices.ContainsFunc(n.form.first, func(c facts.Control) bool {
			return isFree(c) && len(c.Field.Value) > 5 && v.Shows(c.Field.Value) && !n.form.page.Shows(c.Field.Value)
		}) && len(sent.Tags()) > 0 {
			e.loadAfresh(e.addressOf(v))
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

// sendCleared takes back what an item may do without, and is not typed as words: a choice, its ticks and a number.
func (e *Explorer) sendCleared(n *node) {
	if !n.writes || !n.form.editor && n.control.Row == 0 || n.form.count(func(c facts.Control) bool { _, ok := n.form.cleared(c); return ok }) == 0 {
		return
	}
	if _, ok := e.reachForm(n); !ok {
		return
	}
	if e.patient || !slices.ContainsFunc(e.fieldsOf(n), func(c facts.Control) bool { value, ok := n.form.cleared(c); return ok && value != c.Field.Value }) {
		e.roundTrip(n, plainly)
	}
	e.roundTrip(n, style{once: true, brief: true, clears: true})
}

// saveAnother saves a page of settings, then the next such page, and looks at the first again.
func (e *Explorer) saveAnother(n *node) {
	isSettings := func(o *node) bool {
		return o.form != nil && o.form.editor && o.writes && o.rowAbove() == nil && o.control.Row == 0
	}
	all := slices.DeleteFunc(slices.Clone(e.all), func(o *node) bool { return !isSettings(o) })
	if !isSettings(n) || len(all) < 2 {
		return
	}
	other, style := all[(slices.Index(all, n)+1)%len(all)], style{once: true, brief: true, sets: true}
	if sent := e.roundTrip(n, style); sent == nil || sent.Outcome != rules.Accepted {
		return
	}
	address := e.addressOf(e.view())
	if _, ok := e.reachForm(other); ok && e.send(other, style) != nil {
		e.settle()
		e.goTo(address)
		e.reload()
		e.reach(n)
	}
}

// sendThousands sends an amount that is written with a mark between its digits, and has an editor save that once more.
func (e *Explorer) sendThousands(n *node) {
	if !n.writes || n.form.count(isAmount) == 0 || !n.form.editor && e.counterpart(n) != nil {
		return
	}
	if sent := e.roundTrip(n, style{once: true, brief: true, large: true}); sent != nil && sent.Outcome == rules.Accepted && n.form.editor {
		e.roundTrip(n, style{once: true, untouched: true})
	}
}

// interruptTyping types into a form, and before it is sent adds fields to it, or waits for the page's next poll.
func (e *Explorer) interruptTyping(n *node) {
	const longest, mostWaited = 6, 2 // seconds, and forms
	if !n.form.grows && (!n.form.polled || e.kin["waited"] >= mostWaited && !e.patient) {
		return
	}
	c, ok := e.reachForm(n)
	if n.form.typed = nil; !ok || e.fill(n, briefly) == 0 {
		return
	}
	if !e.pressAny(e.view(), func(o facts.Control) bool { return o.Form == c.Form && e.addsFields(e.view(), o) }) {
		e.kin["waited"]++
		for waited := 0; waited < longest && len(e.wait().Requests) == 0; waited++ {
			e.unplanned++
		}
	}
	e.load(e.addressOf(e.view()))
}

// holdsOwn reports whether the form opens with values that the explorer gave it, beyond its first field.
func (e *Explorer) holdsOwn(n *node) bool {
	if _, ok := e.reachForm(n); !ok {
		return true
	}
	if slices.ContainsFunc(e.fieldsOf(n), func(c facts.Control) bool { return c.Is("number") && (c.Field.Value == "" || c.Field.Value == "0") }) {
		return false
	}
	texts := slices.DeleteFunc(e.fieldsOf(n), func(c facts.Control) bool { return !isFree(c) })
	return len(texts) < 2 || slices.ContainsFunc(texts[1:], func(c facts.Control) bool { return e.isMade(c.Field.Value) })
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
		address, row := e.addressOf(e.view()), e.rowInUse()
		if sent := e.send(n, style); sent != nil && sent.Outcome == rules.Refused && !style.mistaken {
			e.lookAgain(n, e.send(n, briefly), address, row)
			e.abandonRefused(n, sent)
		} else if sent != nil && sent.Outcome == rules.Refused && sent.Step.Write() != nil {
			e.load(e.wayTo(n)[0].address) // it may have been saved all the same
		} else if sent != nil && sent.Outcome == rules.Refused {
			e.mend(n, sent)
		} else if n.form.editor && len(n.form.fields) == 1 { // it has been emptied
			e.lookAgain(n, sent, address, row)
		}
	}
}

// mend corrects the mistakes for which a form was refused in the page, and sends it again.
func (e *Explorer) mend(n *node, refused *rules.Submission) {
	for _, entry := range refused.Entries {
		if now, ok := rules.Twin(e.view(), entry.Control); ok && entry.Edited && entry.Field.Value == mistakeFor(entry.Control) {
			value, _ := e.values.typical(now, "", false)
			e.set(now, cmp.Or(entry.Was, value))
		}
	}
	e.submit(n, labs.ActionClick)
}

// sendBackwards gives a form with two dates the later one first.
func (e *Explorer) sendBackwards(n *node) {
	if n.form.count(func(c facts.Control) bool { return c.Is("date") }) == 2 && (!n.form.editor || e.counterpart(n) == nil) {
		e.roundTrip(n, style{once: true, brief: true, backwards: true})
	}
}

// keepName edits an item in all but its name. If that is refused, it changes the name too.
func (e *Explorer) keepName(n *node) {
	if !n.form.editor || len(n.form.fields) < 2 || n.rowAbove() == nil {
		return
	}
	if _, ok := e.reachForm(n); !ok || !e.holdsOwnName(n) && e.roundTrip(n, briefly) == nil {
		return
	}
	if sent := e.roundTrip(n, style{once: true, keepsName: true}); sent != nil && sent.Outcome == rules.Refused {
		e.send(n, style{once: true, brief: true, onlyFirst: true})
	}
}

func (e *Explorer) holdsOwnName(n *node) bool {
	return slices.ContainsFunc(e.fieldsOf(n), func(c facts.Control) bool { return isFree(c) && slices.Contains(e.values.made, c.Field.Value) })
}

// preview fills a form, and presses the button that sends it without saving.
func (e *Explorer) preview(n *node) {
	if !n.form.previews {
		return
	}
	c, ok := e.reachForm(n)
	if n.form.typed = nil; ok && e.fill(n, plainly) > 0 {
		e.pressAny(e.view(), func(o facts.Control) bool { return o.Form == c.Form && isTrial(o) })
		e.load(e.wayTo(n)[0].address)
	}
}

func isTrial(c facts.Control) bool { return c.Field == nil && c.Submits && vocab.Trial.Begins(c.Name) }

// chooseLast gives an item the last option of its short lists of them. That often ends the item, by code of its own.
func (e *Explorer) chooseLast(n *node) {
	if !n.form.editor || !n.writes || n.rowAbove() == nil || n.form.count(hasFewOptions) == 0 {
		return
	}
	if _, ok := e.reachForm(n); ok && (e.doing.tries > 0 || slices.ContainsFunc(e.fieldsOf(n), func(c facts.Control) bool { return c.Is("textarea") && !e.isMade(c.Field.Value) })) {
		e.roundTrip(n, plainly)
	}
	e.roundTrip(n, style{once: true, brief: true, last: true})
}

func hasFewOptions(c facts.Control) bool {
	return c.Is("select") && len(c.Field.Options) > 2 && len(c.Field.Options) < 8 && !slices.ContainsFunc(c.Field.Options, vocab.Language.Is)
}

// useNewRow makes an item, and uses a button of its row before the page is loaded again.
func (e *Explorer) useNewRow(n *node) {
	if n.form.editor || !n.form.inPage {
		return
	}
	if _, ok := e.reachForm(n); !ok {
		return
	}
	defer e.openAgain(n)
	if e.sendBriefly(n) == nil {
		return
	}
	for _, o := range slices.Clone(e.all) {
		if c, ok := e.find(o); ok && o.form == nil && o.used && c.Role == "button" && e.isItem(e.view().RowOf(c)...) {
			if s := e.use(o, c); worked(s) && !s.Changed() && worked(e.reload()) {
				e.pressNode(o)
			}
			return
		}
	}
}

// openAgain opens a form by the control that first did, if that is in reach, and so without a load.
func (e *Explorer) openAgain(n *node) {
	if p := n.parent; p != nil && p.form == nil && !e.isHere(n) && e.isHere(p) {
		e.pressNode(p)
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

// sendByEnter sends a form from its first field, if that has one line and the form has a button which does so.
func (e *Explorer) sendByEnter(n *node) {
	if n.writes && n.form.sender != "" && n.control.Is("text", "email") {
		e.roundTrip(n, style{once: true, brief: true, press: labs.ActionKeypress})
	}
}

// isSlow reports whether the server took long enough over a write for a person to click again.
func isSlow(s *rules.Step) bool {
	const slow = 240 * time.Millisecond // the browser times a quarter of a second as a little less
	return s.Wrote() && s.Write().Took >= slow
}

func (e *Explorer) doubleClick(n *node) {
	if n.form.slow && n.writes && !n.form.editor && !e.keyboard {
		e.roundTrip(n, style{once: true, brief: true, press: labs.ActionDoubleClick})
	}
}
