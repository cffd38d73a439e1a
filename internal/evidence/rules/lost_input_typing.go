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
	if !ok || before.Field == nil || before.Field.Value != typed.Action.Value || now.Place != before.Place || now.Field.Value != field.Field.Value || now.Disabled || !field.Is("number") && s.After.Shows(head(typed.Action.Value)) ||
		field.Is("number") && (now.Field.Min != before.Field.Min || now.Field.Max != before.Field.Max) {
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

// lastTyped returns the step that typed words or a number into the first text of a form, if only that form's other fields have been changed since.
func lastTyped(s *Step) *Step {
	for at := s.prev.acted(); at != nil && at.Control != nil && at.Control.Field != nil && at.Control.Form > 0 && at.Sent == nil && at.Write() == nil; at = at.prev.acted() {
		c := *at.Control
		fields := at.Before.Fields(c.Form)
		if first := slices.IndexFunc(fields, facts.Control.IsText); at.Action.Do == labs.ActionFill && first >= 0 && fields[first].Handle == c.Handle {
			if (c.Is("text", "textarea") && len(letters(at.Action.Value)) > 5 || c.Is("number")) && !IsSearch(c) && !Asks(at.Before, c.Form) && at.Action.Value != c.Field.Value {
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

// checkTrialKeeps looks for a form that comes back from a preview without what it held, and so cannot be sent as it was seen.
func (j *Judge) checkTrialKeeps(s *Step) {
	sent := s.Sent
	if sent == nil || s.Control.Field != nil || !vocab.Trial.Begins(s.Control.Name) || sent.Outcome == Refused || !sent.remainsIn(s.After) || s.After.Pending() ||
		!slices.ContainsFunc(s.Before.Buttons(s.Control.Form), func(c facts.Control) bool { return c.Submits && c.Handle != s.Control.Handle }) {
		return
	}
	if wiped := wipedIn(s.After, sent.Entries); len(wiped) > 0 {
		f := j.report(labs.SignalLostInput, "trial "+j.causeOf(s), s, s.Before, "after %s the form comes back without what was entered in %s", s.did(), labels(wiped))
		j.about(f, s.Before, s.Control)
		f.From, f.Requests, f.Target = sent.first.Step, writesOf(s), labs.Field(wiped[0].Name)
	}
}
