package explorer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// form is what the explorer has learnt of a form.
type form struct {
	name string
	// fields has the keys of its fields, and opener is the control that opened it, if it is in a dialog.
	fields []string
	opener *node
	// sender is the key of the button that has sent it.
	sender string
	// editor is set if it opens with values of its own, and saves if its button says that they are kept.
	editor, saves bool
	// asks is set if it is a search or a filter, and lone if it has only choices, and no button to send them.
	asks, lone bool
	// repeats is set if another view has the same form, which gets the further experiments.
	repeats  bool
	accepted bool
	said     string
	// corrections counts, for each field, the values that the app has refused.
	corrections map[string]int
	// required has the fields that it has been refused without.
	required map[string]bool
	// first has its fields as they were first seen, on page.
	first []facts.Control
	page  *facts.View
	// grows is set if it has a button that adds fields, and polled if its page asks for news by itself.
	grows, polled bool
	// previews is set if it has a button that sends it without saving.
	previews bool
	// folded is set if some of its fields are in a closed section.
	folded bool
	// inPage is set if it changes a list without a load.
	inPage bool
	// boxes has the state in which each box was found that the first sending changed.
	boxes map[string]string
	// sendings counts how often it was filled to be sent, and simpler the refusals that blamed no field.
	sendings, simpler int
	// slow is set while every answer to it has been slow, and namesake is a name that it has taken twice.
	slow     bool
	namesake string

	// The values of the sending under way, and what the fields held when it began.
	typed, was map[string]string
}

func (f *form) count(match func(facts.Control) bool) int {
	return len((&facts.View{Controls: f.first}).Where(match))
}

// addsFields reports whether a button of a form says that it adds something, and is not the one that sends.
func (e *Explorer) addsFields(v *facts.View, c facts.Control) bool {
	return c.Field == nil && c.Href == "" && !c.Submits && vocab.Create.Begins(c.Name) && !e.sends(v, c)
}

func fieldKey(c facts.Control) string {
	if c.Is("checkbox") {
		return c.Field.ID() + " " + c.Name
	}
	return c.Field.ID()
}

// openFields are those of a form that the explorer may change.
func (e *Explorer) openFields(v *facts.View, number int) []facts.Control {
	fields := slices.DeleteFunc(v.Fields(number), func(c facts.Control) bool { return !c.Usable() || c.Field.ReadOnly || e.avoids(c) })
	if slices.ContainsFunc(fields, func(c facts.Control) bool { return c.IsText() && !rules.IsSearch(c) }) && !rules.Asks(v, number) {
		return slices.DeleteFunc(fields, func(c facts.Control) bool { return rules.IsSearch(c) && !c.Field.Required }) // they narrow a choice within it
	}
	return fields
}

func (e *Explorer) formID(v *facts.View, template string, fields []facts.Control) string {
	id := "form " + scopeOf(template, fields[0]) + fields[0].Place
	if !fields[0].Is("checkbox", "radio") || fields[0].Row == 0 {
		id += e.keyOf(v, fields[0])
	}
	return id
}

// formAt returns the node of a form of the view, if it is on the map.
func (e *Explorer) formAt(v *facts.View, number int) *node {
	fields := e.openFields(v, number)
	if len(fields) == 0 {
		return nil
	}
	id := e.formID(v, e.templateOf(v), fields)
	i := slices.IndexFunc(e.all, func(n *node) bool { return n.form != nil && strings.HasPrefix(n.id, id) })
	if i < 0 {
		return nil
	}
	return e.all[i]
}

func (e *Explorer) chartForm(v *facts.View, template string, number int) {
	fields := e.openFields(v, number)
	if len(fields) == 0 {
		return
	}
	id, f := e.formID(v, template, fields), &form{corrections: map[string]int{}, required: map[string]bool{}, slow: true}
	// One dialog may serve several controls, as for New and for Edit.
	if via := e.via; via != nil && via.form != nil && e.formAt(v, number) != nil {
		return
	} else if via != nil && via.form == nil && (e.hasOpened(via, fields[0]) || e.hasEmptied(via, fields[0])) && e.kin[id] < 4 {
		f.opener = via
		if e.nodes[id+" by "+via.id] == nil {
			e.kin[id]++
		}
		id += " by " + via.id
	} else if e.formAt(v, number) != nil && e.nodes[id] == nil {
		return
	}
	n := e.place(id, v, fields[0])
	if n == nil {
		return
	}
	n.form, f.name, f.page = f, fields[0].Called(), v
	for _, c := range fields {
		f.fields, f.first = append(f.fields, fieldKey(c)), append(f.first, c)
	}
	f.grows, f.polled = slices.ContainsFunc(v.Buttons(number), func(c facts.Control) bool { return e.addsFields(v, c) }), v.Live
	if senders := e.senders(v, number); len(senders) > 0 {
		f.previews = slices.ContainsFunc(senders[1:], isTrial)
		f.name, f.saves = senders[0].Called(), rules.Saves(v, senders[0])
	}
	e.enqueueForm(n, v, fields)
}

// hasOpened reports whether a node's control has just opened the dialog or the panel of a field, or put its row into a form that was there.
func (e *Explorer) hasOpened(via *node, field facts.Control) bool {
	before, was := rules.Twin(e.judge.Last().Before, field)
	if s := e.judge.Last(); !was {
		inPlace := !s.Loaded() && s.Before.URL == s.After.URL && field.Row == 0 && field.IsText() && !rules.IsSearch(field)
		return field.Zone == facts.Panel || inPlace && (vocab.Create.Begins(via.control.Name) || vocab.Edit.Begins(via.control.Name))
	}
	return (via.control.Row > 0 || vocab.Edit.In(via.control.Name)) && field.Row == 0 && field.IsText() && !rules.IsSearch(field) && before.Field.Value == "" && field.Field.Value != ""
}

// hasEmptied reports whether a button outside the rows has brought up, with nothing in it, the form in which a row is edited.
func (e *Explorer) hasEmptied(via *node, field facts.Control) bool {
	s, c, editor := e.judge.Last(), via.control, e.formAt(e.view(), field.Form)
	before, was := rules.Twin(s.Before, field)
	return editor != nil && editor.form.opener != nil && editor.form.opener.control.Row > 0 && c.Row == 0 && c.Field == nil && !rules.IsCancel(c.Name) && !vocab.Reset.Begins(c.Name) &&
		s.Control != nil && s.Control.Place == c.Place && !s.Loaded() && s.Write() == nil && field.IsText() && field.Field.Value == "" && (!was || before.Field.Value != "")
}

func (e *Explorer) enqueueForm(n *node, v *facts.View, fields []facts.Control) {
	texts := slices.DeleteFunc(slices.Clone(fields), func(c facts.Control) bool { return !c.IsText() })
	senders := e.senders(v, fields[0].Form)
	asks := len(senders) == 0 || vocab.Search.In(senders[0].Name) || v.Forms[fields[0].Form-1].Method == "get"
	if len(senders) == 0 && slices.ContainsFunc(v.Buttons(fields[0].Form), e.avoids) {
		n.untried = "the lab avoids it"
		return
	}
	// The same form on another view is sent once, and on yet another not at all.
	alike := fields[0].Place + strings.Join(n.form.fields, " ") + n.form.name + rules.MainList(v).Key + strconv.FormatBool(fields[0].Field.Value == "")
	if n.form.opener != nil {
		alike += n.form.opener.key
	}
	e.kin[alike]++
	if n.form.repeats = e.kin[alike] > 1; e.kin[alike] > 2 {
		n.form, n.untried = nil, lookAlike
		return
	}
	n.form.lone = len(senders) == 0 && len(texts) == 0
	if len(texts) == 1 && rules.IsSearch(texts[0]) || len(texts) == 0 && asks || rules.Asks(v, fields[0].Form) && len(texts) > 1 {
		e.enqueueQueries(n, v, fields)
		return
	}
	t := editing
	if len(texts) == 0 && !n.form.saves {
		t = buttons
	} else if len(texts) > 0 && texts[0].Field.Value == "" {
		t = making
	}
	if n.form.repeats {
		t = max(t, buttons)
	}
	if slices.ContainsFunc(texts, func(c facts.Control) bool { return c.Is("password") }) && !e.walled && len(slices.DeleteFunc(texts, func(c facts.Control) bool { return c.Is("password") })) == 0 {
		t = account
	}
	e.enqueue(t, n, func() { e.tryForm(n) })
}

// enqueueQueries is for a form that only asks, and for fields that stand alone.
func (e *Explorer) enqueueQueries(n *node, v *facts.View, fields []facts.Control) {
	const most = 4
	n.form.name, n.form.asks = fields[0].Called(), true
	t := map[bool]tier{false: lists, true: samples}[n.form.repeats]
	if fields[0].Zone == facts.Site {
		t = max(t, buttons)
	}
	if days := v.Where(func(c facts.Control) bool {
		return c.Is("date") && c.Row == 0 && (c.Form == fields[0].Form || len(v.Buttons(c.Form)) == 0)
	}); len(days) == 2 && days[0].Form == fields[0].Form {
		e.enqueue(t, n, func() { e.tryDays(n, days[0], days[1]) })
	}
	if i := slices.IndexFunc(fields, facts.Control.IsText); i >= 0 {
		n.control, n.key = fields[i], e.keyOf(v, fields[i])
	}
	for _, field := range fields[:min(len(fields), most)] {
		switch {
		case field.Is("number"):
			e.enqueue(buttons, n, func() { e.tryAlone(n, field) })
		case field.IsText() && field.Handle != n.control.Handle:
			e.enqueue(max(t, buttons), n, func() { e.searchColumn(n, field) })
		case field.IsText():
			e.enqueue(t, n, func() { e.trySearching(n) })
			if !n.form.repeats {
				e.enqueue(again+1, n, func() { e.searchAwkwardly(n) })
			}
		case field.Is("select") && slices.ContainsFunc(field.Field.Options, vocab.Language.Is):
			e.enqueue(account, n, func() { e.tryChoosing(n, field) })
		case field.Is("select") && field.Row == 0:
			e.enqueue(t, n, func() { e.tryChoosing(n, field) })
		default:
			e.enqueue(buttons, n, func() { e.tryAlone(n, field) })
		}
	}
}

// senders are the buttons that may send a form, the likeliest first.
func (e *Explorer) senders(v *facts.View, number int) []facts.Control {
	rank := func(c facts.Control) (r int) {
		for i, holds := range []bool{
			c.Submits, vocab.Save.Begins(c.Name) || vocab.Apply.Begins(c.Name) || vocab.Next.Begins(c.Name) || vocab.Confirm.Begins(c.Name) || vocab.Search.Begins(c.Name),
			vocab.Create.Begins(c.Name) && (c.Submits || len(strings.Fields(c.Name)) < 2), vocab.Create.Begins(c.Name) || vocab.Save.In(c.Name), c.Primary,
		} {
			if holds {
				r += []int{6, 4, 3, 1, 2}[i]
			}
		}
		if vocab.Trial.Begins(c.Name) {
			r--
		}
		return r
	}
	fields := v.Fields(number)
	searches := slices.ContainsFunc(fields, rules.IsSearch) && !slices.ContainsFunc(fields, func(c facts.Control) bool { return c.IsText() && !rules.IsSearch(c) })
	fits := slices.DeleteFunc(v.Buttons(number), func(c facts.Control) bool {
		if e.beside[c.Place+c.Name] || c.Unfolds > 0 || searches && !c.Submits && (!vocab.Search.In(c.Name) || c.Opens) && !vocab.Confirm.In(c.Name) && c.Zone != facts.Panel {
			return true // it only stands in the same bar
		}
		return c.Behind || c.Href != "" || c.Opens && !c.Submits && !vocab.Save.In(c.Name) && !vocab.Create.Begins(c.Name) || e.avoids(c) || rules.Deletes(c) || rules.IsCancel(c.Name) || vocab.Back.Begins(c.Name) || vocab.Reset.Begins(c.Name) || c.Name == "" && !c.Submits
	})
	// Among submit buttons the first is the form's default; among others the last stands where Save does.
	if !slices.ContainsFunc(fits, func(c facts.Control) bool { return c.Submits }) {
		slices.Reverse(fits)
	}
	slices.SortStableFunc(fits, func(a, b facts.Control) int { return cmp.Compare(rank(b), rank(a)) })
	return fits
}

// sends reports whether a control is the one that a form's own experiments press.
func (e *Explorer) sends(v *facts.View, c facts.Control) bool {
	if c.Form == 0 || c.Field != nil || len(e.openFields(v, c.Form)) == 0 {
		return false
	}
	senders := e.senders(v, c.Form)
	return len(senders) > 0 && senders[0].Handle == c.Handle && senders[0].Frame == c.Frame
}
