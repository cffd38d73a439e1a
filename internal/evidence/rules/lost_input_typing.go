package rules

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkTypingStays looks for the first text of a form that is lost before the form is sent: to a
// later choice in it, to a button that adds fields to it, or to the page's own refreshing.
func (j *Judge) checkTypingStays(s *Step) {
	typed := lastTyped(s)
	if typed == nil || s.Write() != nil || s.Answered != nil || !s.done() || s.Before.URL != s.After.URL || s.After.Pending() && !s.isIdle() {
		return
	}
	field := *typed.Control
	before, _ := Twin(s.Before, field)
	now, ok := Twin(s.After, field)
	if !ok || before.Field == nil || before.Field.Value != typed.Action.Value || now.Place != before.Place || now.Field.Value != field.Field.Value || now.Disabled || s.After.Shows(head(typed.Action.Value)) {
		return
	}
	by := "the page refreshes itself"
	if c := s.Control; !s.isIdle() {
		if c == nil || c.Form != before.Form || !c.Is("select", "checkbox", "radio") && !addsFields(s) || !precedes(s.Before, before, *c) {
			return
		}
		by = s.did() + " is used"
	} else if s.acted() != typed {
		return
	}
	f := j.report(labs.SignalLostInput, "unsent "+fieldID(field)+field.Place, s, s.Before, "what was typed into %s is gone when %s, before the form is sent", label(field), by)
	j.compares(j.about(f, s.Before, &before), typed, "what was typed", j.shown(field, now.Field.Value))
}

// lastTyped returns the step that typed words into the first text of a form, if only that form's other fields have been changed since.
func lastTyped(s *Step) *Step {
	for at := s.prev.acted(); at != nil && at.Control != nil && at.Control.Field != nil && at.Control.Form > 0 && at.Sent == nil && at.Write() == nil; at = at.prev.acted() {
		c := *at.Control
		fields := at.Before.Fields(c.Form)
		if first := slices.IndexFunc(fields, facts.Control.IsText); at.Action.Do == labs.ActionFill && first >= 0 && fields[first].Handle == c.Handle {
			if c.Is("text", "textarea") && !IsSearch(c) && !Asks(at.Before, c.Form) && len(letters(at.Action.Value)) > 5 && at.Action.Value != c.Field.Value {
				return at
			}
			break
		}
	}
	return nil
}

func addsFields(s *Step) bool {
	count := func(v *facts.View) int { return len(v.Where(func(c facts.Control) bool { return c.Field != nil })) }
	return s.Control.Field == nil && vocab.Create.Begins(s.Control.Name) && count(s.After) > count(s.Before) && s.Before.Dialog == s.After.Dialog
}

func precedes(v *facts.View, a, b facts.Control) bool {
	at := func(c facts.Control) int {
		return slices.IndexFunc(v.Controls, func(o facts.Control) bool { return o.Handle == c.Handle && o.Frame == c.Frame })
	}
	return at(a) < at(b)
}
