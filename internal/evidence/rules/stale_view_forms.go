package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkFormIsFresh looks for a form for something new that opens with the values of the item last edited.
func (j *Judge) checkFormIsFresh(s *Step) {
	if s.Control == nil || s.Control.Row > 0 || s.Control.Field != nil || s.Sent != nil || s.Loaded() || s.origin() != nil || vocab.Edit.In(s.Control.Name) {
		return
	}
	for _, field := range openedFields(s) {
		value := field.Field.Value
		if !isWordy(value) || !j.opensEmpty(s, field) {
			continue
		}
		if sent := j.lastSaved(); sent != nil && sent.Step.Wrote() && sent.Step.Before.Document == s.After.Document && !isEditor(sent) && vocab.Create.Begins(s.Control.Name) &&
			len(sent.Tags()) > 0 && sent.text(sent.Tags()[0]) == value {
			f := j.report(labs.SignalStaleView, j.causeOf(s), s, s.After, "%s opens the form with %s in %s, left from the item that was just added; after a load it opens empty", s.did(), j.quote(value), label(field))
			j.compares(j.about(f, s.Before, s.Control), sent.first, "empty", j.quote(value)).Target = labs.Field(field.Name)
			return
		}
		for e := s.prev; e != nil && e.After.Document == s.After.Document; e = e.prev {
			then, open := Twin(e.Before, field)
			if !open || then.Place != field.Place {
				continue
			}
			if opener := e.Parent; then.Field.Value == value && opener != nil && rowTitle(opener) != "" {
				f := j.report(labs.SignalStaleView, j.causeOf(s), s, s.After, "%s opens the form with %s in %s, left from the item that was last edited; after a load it opens empty",
					s.did(), j.quote(value), label(field))
				j.compares(j.about(f, s.Before, s.Control), opener, "empty", j.quote(value))
				f.Target = labs.Field(field.Name)
			}
			return
		}
	}
}

// openedFields are the text fields that a step has brought into reach.
func openedFields(s *Step) []facts.Control {
	return s.After.Where(func(c facts.Control) bool {
		uncovered := !s.Loaded() && s.Before.Dialog != "" && s.After.Dialog == "" && slices.ContainsFunc(s.Before.Controls, func(o facts.Control) bool { return o.Handle == c.Handle && o.Frame == c.Frame })
		if !c.Is("text", "textarea") || c.Behind || uncovered || s.picks() {
			return false
		}
		was, ok := Twin(s.Before, c)
		return !ok || was.Place != c.Place
	})
}

// opensEmpty reports whether the same control has opened the field empty at another time.
func (j *Judge) opensEmpty(s *Step, field facts.Control) bool {
	return slices.ContainsFunc(j.steps, func(o *Step) bool {
		if o.Control == nil || o.Control.Place != s.Control.Place || o.Before.URL != s.Before.URL || !strings.EqualFold(o.Control.Name, s.Control.Name) {
			return false
		}
		then, ok := Twin(o.After, field)
		return ok && then.Field.Value == ""
	})
}

// checkFormEmpties looks for a form for something new that still holds what it has added to the list: on a fresh page, or in a box for a message.
func (j *Judge) checkFormEmpties(write, reload *Step) {
	sent := write.Sent
	if sent == nil || sent.Outcome != Accepted || isEditor(sent) || len(sent.Tags()) == 0 || write.Before.URL != reload.After.URL || vocab.Save.In(write.Control.Name) || isQuery(sent) {
		return
	}
	e := sent.firstText()
	list := MainList(reload.After)
	if e.Was != "" || having(list, oneLine(e.Field.Value)) != 1 || len(list.Rows) <= len(write.Before.List(list.Key).Rows) || len(sent.Entries) != 1 {
		return
	}
	text := j.quote(e.Field.Value)
	if fieldIn(reload.After, e.Control) == e.Field.Value {
		j.reportStale(write, reload, "kept "+fieldID(e.Control), "an empty field", text, "%s has added %s to the list, and after a reload %s still holds it", write.did(), text, label(e.Control))
	} else if e.Is("textarea") && fieldIn(reload.Before, e.Control) == e.Field.Value && having(reload.Before.List(list.Key), oneLine(e.Field.Value)) == 1 {
		j.reportStale(write, reload, "kept "+fieldID(e.Control), "an empty field", text, "%s has added %s to the list, and %s still holds it as if it were unsent; a reload empties that", write.did(), text, label(e.Control))
	}
}

// checkOptions looks for an item that was made, renamed or deleted, and that a list of options follows only on the fresh page.
func (j *Judge) checkOptions(write, reload *Step) {
	for _, fresh := range reload.After.Where(func(c facts.Control) bool { return c.Is("select") }) {
		stale, ok := Twin(reload.Before, fresh)
		if title := rowTitle(write); ok && write.Sent == nil && title != "" && slices.Contains(stale.Field.Options, title) && !slices.Contains(fresh.Field.Options, title) {
			j.reportStale(write, reload, "options "+fieldID(fresh), "no option "+j.quote(title), "it is offered", "after %s, %s still offers %s; only a reload takes that off", write.begun().did(), label(fresh), j.quote(title))
		}
		if write.Sent == nil {
			continue
		}
		for _, tag := range write.Sent.Tags() {
			has := func(option string) bool { return strings.Contains(option, tag) }
			if ok && slices.ContainsFunc(fresh.Field.Options, has) && !slices.ContainsFunc(stale.Field.Options, has) && len(stale.Field.Options) > 1 {
				text := j.quote(write.Sent.text(tag))
				j.reportStale(write, reload, "options "+fieldID(fresh), "an option "+text, "no such option", "after %s, %s does not offer %s; only after a reload it does", write.did(), label(fresh), text)
				return
			}
		}
	}
}

// checkEditorIsCurrent looks for a row that shows what was just saved, and whose editor opens with what it had before.
func (j *Judge) checkEditorIsCurrent(s *Step) {
	sent := j.lastSaved()
	if sent == nil || s.Control == nil || s.Control.Row == 0 || s.Write() != nil || s.After.Pending() || s.After.Document != sent.Step.Before.Document || sent.Step.origin() == nil || j.causeOf(s) != j.causeOf(sent.Step.origin()) {
		return
	}
	for _, e := range sent.Entries {
		now, ok := Twin(s.After, e.Control)
		if ok && e.isFreeText() && isWordy(e.Was) && now.Field.Value == e.Was && fieldBefore(s, e.Control) != e.Was && slices.Contains(s.Before.RowOf(*s.Control), e.Field.Value) {
			want, got := j.shown(e.Control, e.Field.Value), j.shown(e.Control, e.Was)
			f := j.report(labs.SignalStaleView, j.causeOf(s), s, s.After, "%s was saved as %s, as its row shows, and the form opens again with %s", label(e.Control), want, got)
			j.compares(j.about(f, s.Before, s.Control), sent.Step.origin(), want, got).Target = labs.Field(now.Name)
			f.unless = func() bool { return fieldIn(s.settled().After, now) != e.Was }
			return
		}
	}
}

// checkComplaintGoes looks for the words of a refusal that are still there when the form has been taken, or is opened anew.
func (j *Judge) checkComplaintGoes(s *Step) {
	const recent = 3
	for _, refused := range j.sent[max(0, len(j.sent)-recent):] {
		if refused.Outcome != Refused || refused.Step == s || refused.Step.Before.Document != s.After.Document || s.After.Pending() || s.Control == nil {
			continue
		}
		taken := s.Sent != nil && s.Kept() && s.Sent.isFormOf(refused) && s.Sent.pleases() && (s.Sent.Outcome == Accepted || s.Sent.shownIn(s.After))
		anew := s.Sent == nil && !refused.remainsIn(s.Before) && refused.remainsIn(s.After) && !slices.ContainsFunc(s.After.Controls, refused.isHeldBy) && refused.holdsOtherValues(s.After)
		for _, l := range refused.Step.News {
			stays := func(v *facts.View) bool {
				return slices.ContainsFunc(v.Lines, func(o facts.Line) bool { return o.Text == l.Text && o.Bad })
			}
			// A toast stays whatever is done, until its time is up or it is closed.
			lingers := anew && !stays(s.Before) || taken && stays(s.Before) && !refused.Step.After.Pending() && !hasCloser(refused.Step)
			if !l.Bad || !stays(s.After) || !lingers {
				continue
			}
			when := map[bool]string{true: "has been corrected and saved", false: "is closed and opened anew"}[taken]
			f := j.report(labs.SignalStaleView, "complaint "+j.causeOf(refused.Step), s, s.After, "%s was refused with %s, and that still shows when the form "+when, refused.Step.did(), j.quote(l.Text))
			j.compares(j.about(f, refused.Step.Before, refused.Step.Control), refused.first, "no complaint", j.quote(l.Text))
			f.Literal, f.Target = l.Text, labs.Target{}
			return
		}
	}
}

// holdsOtherValues reports whether a form in a view is no longer as it was sent, or was sent as it opens.
func (s *Submission) holdsOtherValues(v *facts.View) bool {
	return !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Field.Value != e.Was && fieldIn(v, e.Control) == e.Field.Value })
}

// hasCloser reports whether a step has brought up a control, as a message does that is to be dismissed by hand.
func hasCloser(s *Step) bool { return len(s.After.Controls) > len(s.Before.Controls) }

// checkOtherFieldsStay looks for saved settings after which a field that was not touched is empty or off, and a fresh page has it as before.
func (j *Judge) checkOtherFieldsStay(write, reload *Step) {
	sent := write.Sent
	if sent == nil || sent.Outcome != Accepted || sent.auto || sent.row != "" || write.Before.URL != reload.After.URL || write.settled() != reload.prev || !Saves(write.Before, *write.Control) || !isEditor(sent) && !savesChoices(sent) {
		return
	}
	for _, was := range write.Before.Where(func(c facts.Control) bool {
		return c.Field != nil && c.Row == 0 && c.Field.Value != "" && !c.Is("password", "file", "radio", "picker") && !IsSearch(c) && c.Usable()
	}) {
		stale, shows := Twin(reload.Before, was)
		if !shows || stale.Place != was.Place || stale.Field.Value != "" || fieldIn(reload.After, was) != was.Field.Value || was.Form == write.Control.Form && !isEditor(sent) {
			continue
		}
		is, shown := j.shown(was, was.Field.Value), j.shown(was, "")
		j.reportStale(write, reload, j.causeOf(write), is, shown, "after %s, %s is %s; a reload shows that it is still %s", write.did(), label(was), shown, is).Target = labs.Field(was.Name)
		return
	}
}

// checkFieldFollows looks for a form's own Reset that has changed what is kept, and left the old value in its field.
func (j *Judge) checkFieldFollows(write, reload, again *Step) {
	if write.Sent == nil || write.Sent.Outcome != Unanswered || !vocab.Reset.In(write.Control.Name) && !vocab.Restore.In(write.Control.Name) || write.settled() != reload.prev || j.hasInferredSince(write) {
		return
	}
	for _, e := range write.Sent.Entries {
		fresh, ok := Twin(reload.After, e.Control)
		if !ok || e.Edited || isSecret(e.Control) || e.Is("radio", "picker", "file") || fieldIn(reload.Before, e.Control) != e.Field.Value || fresh.Field.Value == e.Field.Value || fieldIn(again.After, e.Control) != fresh.Field.Value {
			continue
		}
		was, is := j.shown(e.Control, e.Field.Value), j.shown(e.Control, fresh.Field.Value)
		j.reportStale(write, reload, j.causeOf(write), is, was, "after %s, %s still holds %s; only a reload shows %s", write.did(), label(e.Control), was, is).Target = labs.Field(e.Name)
		return
	}
}
