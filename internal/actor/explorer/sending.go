package explorer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// fieldsOf returns the fields of a node's form in the present view.
func (e *Explorer) fieldsOf(n *node) []facts.Control {
	c, ok := e.find(n)
	if !ok {
		if c, ok = rules.Twin(e.view(), n.control); !ok {
			return nil
		}
	}
	return e.openFields(e.view(), c.Form)
}

// fill puts a style's values into a form, and returns how many fields it changed.
func (e *Explorer) fill(n *node, style style) (changed int) {
	const most = 16
	f, done := n.form, map[string]bool{}
	if f.typed == nil {
		f.typed, f.was = map[string]string{}, map[string]string{}
	}
	if fields := e.fieldsOf(n); len(fields) > 0 && !style.brief && !style.onlyFirst && len(fields) < most && e.unfold(fields[0].Form) {
		f.folded = true
	}
	for e.via = n; changed < most; {
		fields := e.fieldsOf(n)
		i := slices.IndexFunc(fields, func(c facts.Control) bool { return !done[fieldKey(c)] && !f.hasGrown(c) })
		if i < 0 {
			break
		}
		field, key := fields[i], fieldKey(fields[i])
		done[key] = true
		if _, known := f.was[key]; !known {
			f.was[key] = stateOf(fields, field)
		}
		if _, chosen := f.typed[key]; chosen && field.Is("radio", "picker") && stateOf(fields, field) != f.was[key] {
			continue
		}
		if field.Is("radio") {
			field = otherRadio(fields, field)
		}
		value, change := e.valueFor(f, field, rankAmong(fields, i), style.within(len(fields)))
		if change && (value != field.Field.Value || field.Is("picker")) && (field.Field.Value == "" || !field.Is("password", "file")) {
			e.filling = field.Form
			e.answerChooser(e.sayYes(e.set(field, value)))
			e.filling = 0
			changed++
		}
	}
	return changed
}

// answerChooser takes an item from a dialog that typing into a field has put over its form, or else closes that.
func (e *Explorer) answerChooser(s *rules.Step) {
	if !worked(s) || !s.OpensChooser() {
		return
	}
	via, blind := e.via, e.blind
	defer func() { e.via, e.blind = via, blind }()
	e.blind = true
	items := e.view().Where(func(c facts.Control) bool { return c.Row > 0 && s.Brought(c) && e.isOption(c) })
	if len(items) > 0 {
		e.agree(e.press(items[min(1, len(items)-1)]))
	}
	if e.view().Dialog == s.After.Dialog {
		e.closeDialog()
	}
}

// isOption reports whether a control may be pressed to choose it.
func (e *Explorer) isOption(c facts.Control) bool {
	return c.Usable() && c.Field == nil && c.Href == "" && c.Name != "" && !c.Chosen && !e.avoids(c) && !vocab.Language.Is(c.Name) && !rules.Deletes(c) && !vocab.Reset.Begins(c.Name)
}

// hasGrown reports whether a field is yet another of a sort that the form adds whenever the last is filled.
func (f *form) hasGrown(c facts.Control) bool {
	const enough = 2
	return c.Field.Nth >= enough && !f.requires(c) && !slices.Contains(f.fields, fieldKey(c))
}

// unfold opens the closed sections of a form or, with 0, of any, and reports whether there were some.
func (e *Explorer) unfold(form int) (some bool) {
	const most = 3
	e.blind = true
	defer func() { e.blind = false }()
	for i := 0; i < most && e.pressAny(e.view(), func(c facts.Control) bool { return c.Unfolds > 0 && (form == 0 || c.Unfolds == form) }); i++ {
		some = true
	}
	return some
}

// stateOf is a field's value or, for a radio button, the name of the one that is chosen in its group.
func stateOf(fields []facts.Control, field facts.Control) string {
	if !field.Is("radio") {
		return field.Field.Value
	}
	if i := slices.IndexFunc(fields, func(c facts.Control) bool { return c.Field.Key == field.Field.Key && c.Field.Value != "" }); i >= 0 {
		return fields[i].Name
	}
	return ""
}

// otherRadio is the second of a group, or the first if that is chosen.
func otherRadio(fields []facts.Control, one facts.Control) facts.Control {
	group := slices.DeleteFunc(slices.Clone(fields), func(c facts.Control) bool { return !c.Is("radio") || c.Field.Key != one.Field.Key })
	if len(group) > 1 && group[1].Field.Value == "" {
		return group[1]
	}
	return group[0]
}

// rankAmong counts the fields of the same sort before one: free texts, boxes, numbers, pickers, dates or others.
func rankAmong(fields []facts.Control, i int) (n int) {
	sort := func(c facts.Control) [5]bool {
		return [5]bool{isFree(c), c.Is("checkbox"), c.Is("number"), c.Is("picker"), c.Is("date")}
	}
	for _, c := range fields[:i] {
		if sort(c) == sort(fields[i]) {
			n++
		}
	}
	return n
}

// set gives a field a value, in the way that its type calls for.
func (e *Explorer) set(field facts.Control, value string) *rules.Step {
	switch {
	case field.Is("checkbox", "radio"):
		return e.agree(e.press(field))
	case field.Is("select", "multiple"):
		return e.agree(e.act(field, labs.Action{Kind: labs.ActionSelect, Text: value}))
	case field.Is("file"):
		return e.agree(e.act(field, labs.Action{Kind: labs.ActionUpload, Files: []string{value}}))
	case field.Is("picker"):
		return e.pick(field)
	}
	return e.agree(e.act(field, labs.Action{Kind: labs.ActionFill, Text: value}))
}

// pick opens a list that the page draws itself, and takes an option that has come into view.
func (e *Explorer) pick(field facts.Control) *rules.Step {
	e.blind = true
	defer func() { e.blind = false }()
	s := e.agree(e.act(field, labs.Action{Kind: labs.ActionClick}))
	if !worked(s) {
		return s
	}
	options := e.view().Where(func(c facts.Control) bool {
		isNew := !slices.ContainsFunc(s.Before.Controls, func(o facts.Control) bool { return o.Handle == c.Handle })
		return isNew && c.Name != field.Field.Value && e.isOption(c)
	})
	// The box around the options may listen for a press too.
	options = slices.DeleteFunc(slices.Clone(options), func(box facts.Control) bool {
		return len(slices.DeleteFunc(slices.Clone(options), func(c facts.Control) bool { return c.Name == box.Name || !strings.Contains(box.Name, c.Name) })) > 1 && box.Role == ""
	})
	// A calendar's own buttons come before its days.
	if days := slices.DeleteFunc(slices.Clone(options), func(c facts.Control) bool { return c.Name != "14" && c.Name != "15" && c.Name != "16" }); len(days) > 1 && len(options) > 28 {
		options = days
	}
	if len(options) > 0 {
		s = e.agree(e.press(options[min(1, len(options)-1)]))
	}
	if len(options) == 0 && field.Role == "combobox" && !s.Changed() && field.Field.Value == "" {
		return e.agree(e.act(field, labs.Action{Kind: labs.ActionFill, Text: e.values.phrase()}))
	}
	return s
}

// submit presses the form's buttons until one sends it.
func (e *Explorer) submit(n *node, kind labs.ActionKind) *rules.Submission {
	const most = 3
	var last *rules.Submission
	for tried := map[string]bool{}; len(tried) < most; {
		v, fields := e.view(), e.fieldsOf(n)
		if len(fields) == 0 {
			break
		}
		senders := slices.DeleteFunc(e.senders(v, fields[0].Form), func(c facts.Control) bool {
			return tried[e.keyOf(v, c)] || n.form.sender != "" && n.form.sender != e.keyOf(v, c) && len(tried) > 0
		})
		if i := slices.IndexFunc(senders, func(c facts.Control) bool { return e.keyOf(v, c) == n.form.sender }); i > 0 {
			senders = senders[i:]
		}
		if kind == labs.ActionKeypress {
			return e.submitByKey(fields, true)
		}
		if len(senders) == 0 {
			return cmp.Or(last, e.submitByKey(fields, len(tried) == 0))
		}
		tried[e.keyOf(v, senders[0])] = true
		if senders[0].Disabled && !n.form.accepted {
			return &rules.Submission{Step: e.judge.Last(), Outcome: rules.Refused, Said: senders[0].Called() + " is disabled"}
		}
		s := e.agree(e.act(senders[0], labs.Action{Kind: kind}))
		if !worked(s) {
			break
		}
		if last = e.confirmed(s); last != nil && last.Outcome != rules.Unanswered || s.Write() != nil {
			if s.Write() != nil {
				n.form.sender = e.keyOf(v, senders[0])
			}
			break
		}
	}
	return last
}

// confirmed returns what a step has sent, after saying yes if it asks first.
func (e *Explorer) confirmed(s *rules.Step) *rules.Submission {
	if s.Sent == nil || s.Sent.Outcome == rules.Refused {
		return s.Sent
	}
	if yes := e.sayYes(s); yes != s && worked(yes) && yes.Wrote() {
		return &rules.Submission{Step: yes, Entries: s.Sent.Entries, Outcome: rules.Accepted}
	}
	return s.Sent
}

// submitByKey sends a form without a button by Enter, or by leaving its field.
func (e *Explorer) submitByKey(fields []facts.Control, buttonless bool) *rules.Submission {
	if !buttonless || slices.ContainsFunc(e.view().Buttons(fields[0].Form), e.avoids) {
		return nil
	}
	if last := e.judge.Last(); last.Sent != nil && last.Sent.Outcome == rules.Accepted {
		return last.Sent // it has saved by itself
	}
	i := slices.IndexFunc(fields, func(c facts.Control) bool { return c.IsText() })
	if i < 0 {
		return nil
	}
	key := "Enter"
	if fields[i].Is("textarea", "editor") {
		key = "Tab"
	}
	if s := e.agree(e.act(fields[i], labs.Press(key))); worked(s) {
		return e.confirmed(s)
	}
	return nil
}

// send fills the form that is in reach and sends it. Unless the style is meant to be refused, it corrects what is.
func (e *Explorer) send(n *node, style style) *rules.Submission {
	f := n.form
	f.typed, f.was, f.sendings = map[string]string{}, map[string]string{}, f.sendings+1
	for try := 0; ; try++ {
		if len(e.fieldsOf(n)) == 0 {
			return nil
		}
		e.fill(n, style)
		sent := e.submit(n, cmp.Or(style.press, labs.ActionClick))
		if sent == nil {
			f.said = cmp.Or(f.said, "nothing")
			return nil
		}
		e.learn(n, sent)
		n.writes = e.awaitHeld() || n.writes
		broke := sent.Step.Write() != nil && sent.Step.Write().Status >= 500
		if sent.Outcome != rules.Refused || style.once || broke && try > 0 || e.isHopeless(n, try) || !e.correct(n, sent) {
			return sent
		}
	}
}

// isHopeless reports whether a form has been corrected often enough, or another has in vain for the same fields.
func (e *Explorer) isHopeless(n *node, corrections int) bool {
	const most = 4
	key := "hopeless"
	for _, c := range e.fieldsOf(n) {
		if c.Field.Invalid {
			key += " " + fieldKey(c)
		}
	}
	if corrections == most && !n.form.accepted {
		e.kin[key]++
	}
	return corrections == most || !n.form.accepted && key != "hopeless" && e.kin[key] > 0 && corrections > 0
}

func (e *Explorer) learn(n *node, sent *rules.Submission) {
	f := n.form
	n.used, n.writes = true, n.writes || sent.Step.Wrote()
	switch {
	case sent.Outcome == rules.Accepted:
		f.accepted, f.said, f.slow = true, "", f.slow && isSlow(sent.Step)
		f.editor = f.editor || sent.Step.Presses("Tab") // what saves when it is left holds its value
		f.inPage = f.inPage || !sent.Step.Loaded() && listsDiffer(sent.Step)
	case sent.Outcome == rules.Refused && f.accepted:
		fields := e.fieldsOf(n)
		blamed := func(c facts.Control) bool { return c.Field.Invalid || isNamedIn(c, sent.Said) }
		for _, c := range fields {
			// A list that the page draws itself often has no mark of its own.
			f.required[fieldKey(c)] = f.required[fieldKey(c)] || c.Field.Value == "" && (blamed(c) || c.Is("picker") && !slices.ContainsFunc(fields, blamed))
		}
	case !f.accepted:
		f.said = cmp.Or(sent.Said, map[bool]string{true: "the browser's own check refused it", false: "nothing"}[sent.Step.Rejected])
	}
}

func isNamedIn(c facts.Control, said string) bool {
	name, _, _ := strings.Cut(lower(strings.TrimRight(c.Name, " :*")), " (")
	return len(name) > 2 && vocab.List{name}.In(said)
}

// correct takes the next value for each field that a refusal blames, and reports whether anything is left to try.
func (e *Explorer) correct(n *node, sent *rules.Submission) bool {
	const mostValues, mostSimpler = 5, 2
	f := n.form
	blamed := slices.DeleteFunc(e.fieldsOf(n), func(c facts.Control) bool {
		return !c.Field.Invalid && !c.Field.Unfit && !isNamedIn(c, sent.Said)
	})
	if len(blamed) == 0 { // an API names its fields by their keys
		blamed = slices.DeleteFunc(e.fieldsOf(n), func(c facts.Control) bool {
			return !c.IsText() || !isNamedIn(facts.Control{Name: c.Field.Key}, sent.Said)
		})
	}
	if sent.Step.Rejected {
		blamed = slices.DeleteFunc(blamed, func(c facts.Control) bool { return !c.Field.Unfit })
	}
	more := false
	for _, c := range blamed {
		if wanted, ok := formatNamedIn(c, sent.Said, len(blamed)); ok && e.values.learnt[fieldKey(c)].value != wanted.value {
			e.values.learnt[fieldKey(c)] = wanted
			f.typed[fieldKey(c)], more = e.values.inFormat(c, wanted), true
			f.required[fieldKey(c)] = c.Field.Value == ""
		} else if _, typed := f.typed[fieldKey(c)]; !typed && c.Field.Value == "" && !f.required[fieldKey(c)] {
			f.required[fieldKey(c)], more = true, true
		} else if key := fieldKey(c); f.corrections[key] < mostValues {
			f.corrections[key]++
			f.typed[key], more = e.values.corrected(c, f.was[key], sent.Said, f.corrections[key], e.view()), true
		}
	}
	if len(blamed) == 0 && f.simpler < mostSimpler {
		f.simpler, more = f.simpler+1, true
		for _, c := range e.fieldsOf(n) {
			if c.IsText() || f.simpler > 1 {
				delete(f.typed, fieldKey(c))
			}
		}
		if fields := e.fieldsOf(n); f.simpler == 1 && len(fields) > 0 && fields[0].Is("select") && !slices.ContainsFunc(fields, facts.Control.IsText) {
			if options := e.optionsOf(fields[0]); len(options) > 0 { // what was chosen may be there already
				f.typed[fieldKey(fields[0])] = options[len(options)-1-(f.sendings-1)%len(options)]
			}
		}
	}
	return more
}
