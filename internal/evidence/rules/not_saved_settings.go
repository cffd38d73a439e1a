package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkStaysSaved looks for a setting that a fresh page has shown as saved, and that the saving of another form takes away.
func (j *Judge) checkStaysSaved(other *Submission, s *Step) {
	own := savedBefore(other.first)
	if own == nil || own.row != "" || own.isFormOf(other) || !own.Step.Wrote() || !savesSettings(own) || !savesSettings(other) || !keepsValues(other) || s.After.Document == other.Step.Before.Document {
		return
	}
	for _, e := range own.Entries {
		now, ok := Twin(s.After, e.Control)
		if !ok || now.Place != e.Place || j.edits[fieldID(now)].step != nil || e.Is("password", "file", "picker", "radio") || isSecret(e.Control) {
			continue
		}
		shared := slices.ContainsFunc(other.Entries, func(o Entry) bool { return fieldID(o.Control) == fieldID(e.Control) || o.Name == e.Name })
		excludes := other.auto && fieldIn(other.Step.After, e.Control) != e.Field.Value // the page has shown that the two do not go together
		lost := now.Field.Value != e.Field.Value && (now.Field.Value == "" || e.Edited && now.Field.Value == e.Was)
		told := other.auto && j.met(labs.SignalWrongEffect, j.clearsCause(other.Step))
		if lost && !shared && !excludes && !told && !now.Disabled && wasSeenKept(own, e, other.Step, s.After.URL) {
			want, got := j.shown(e.Control, e.Field.Value), j.shown(e.Control, now.Field.Value)
			f := j.reportEffect(s, own.first, other.Step, want, got, "%s was saved as %s; after %s has saved %s, it is %s", label(e.Control), want, other.Step.did(), labels(other.Entries), got)
			f.Requests, f.Early = writesOf(other.Step), isEarly(other.Step)
			return
		}
	}
}

// savesSettings reports whether a form keeps values of its own, and does not only choose what other forms show.
func savesSettings(sent *Submission) bool {
	return (sent.auto || vocab.Save.In(sent.Step.Control.Name)) &&
		slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.IsText() || e.Is("checkbox") || !sent.auto && len(sent.Entries) > 1 })
}

// keepsValues reports whether a form makes nothing new: it opened with values, or a fresh page has it with those that it sent.
func keepsValues(sent *Submission) bool {
	s := sent.Step
	return sent.auto || isEditor(sent) || savesChoices(sent) || s.Loaded() && !s.Echoes() && s.Before.URL == s.After.URL && slices.ContainsFunc(s.After.Controls, sent.isHeldBy)
}

// wasSeenKept reports whether a page at an address, loaded between a saving and a later step, had an entry's value.
func wasSeenKept(sent *Submission, e Entry, until *Step, address string) bool {
	for s := sent.Step; s != nil && s != until; s = s.next {
		if now, ok := Twin(s.After, e.Control); ok && s.After.Document != sent.Step.Before.Document && s.After.URL == address && now.Field.Value == e.Field.Value {
			return true
		}
	}
	return false
}

// Switches reports whether a button outside all rows has turned itself on or off, and has had that kept.
func (s *Step) Switches() bool {
	if s == nil || s.Control == nil || s.Control.Row > 0 || s.Control.Field != nil || s.Control.Opens || s.Sent != nil || s.Loaded() || !s.Wrote() && !s.stores() {
		return false
	}
	was, now := switchesAt(s.Before, s.Control.Place), switchesAt(s.After, s.Control.Place)
	if len(was) != len(now) || len(s.Before.Controls) != len(s.After.Controls) || !slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows) {
		return false
	}
	flipped := 0
	for i := range was {
		if was[i] == now[i] {
			continue
		}
		if flipped++; was[i].name != s.Control.Name || was[i].on == now[i].on && !areOpposites(was[i].name, now[i].name) {
			return false
		}
	}
	return flipped == 1
}

func switchesAt(v *facts.View, place string) (all []mark) {
	for _, c := range v.Where(func(c facts.Control) bool { return c.Place == place && c.Usable() }) {
		all = append(all, mark{c.Role, c.Name, c.Chosen})
	}
	return all
}

// areOpposites reports whether two names are of one matter, as "Star" and "Unstar" are. "Saved" only reports on "Save".
func areOpposites(was, now string) bool {
	const stem = 4
	return unnumbered(was) != unnumbered(now) && !vocab.Praise.In(now) && !vocab.Busy.In(now) && !vocab.Refresh.In(was+" "+now) && !strings.HasPrefix(letters(now), letters(was)) &&
		slices.ContainsFunc(strings.Fields(was), func(word string) bool {
			return len([]rune(letters(word))) >= stem && strings.Contains(letters(now), strings.TrimPrefix(letters(word), "un"))
		})
}

// checkSwitchHolds looks whether a reload turns such a button back.
func (j *Judge) checkSwitchHolds(s *Step) {
	press := s.prev.acted()
	if !s.reloads() || !press.Switches() || vocab.Deferral.In(answerOf(press)) || s.Write() != nil || vocab.Seen.In(press.Control.Name) {
		return
	}
	at := press.Control.Place
	if was := switchesAt(press.Before, at); slices.Equal(was, switchesAt(s.After, at)) && !slices.Equal(was, switchesAt(s.Before, at)) {
		f := j.report(labs.SignalNotSaved, "switch "+j.ViewOf(s.After)+at, s, s.After, "%s shows as switched when it is pressed, and after a reload it is as it was", press.did())
		j.compares(j.about(f, press.Before, press.Control), press, "switched", "as it was")
		f.Requests, f.Early = append(writesOf(press), s.Requests...), isEarly(press)
	}
}

// IsTab reports whether a control may show another part of its page or its form.
func IsTab(c facts.Control) bool {
	return c.Href == "" && (c.Role == "tab" || c.Role == "button" && c.Is("radio"))
}

// checkOtherTabIsSaved looks for words that were typed on one tab of a form, and that the button which all its tabs share leaves out when it is pressed on another.
func (j *Judge) checkOtherTabIsSaved(s *Step) {
	save := s.prev.acted()
	if !s.reloads() || save == nil || save.Control == nil || !save.Wrote() || !vocab.Save.In(save.Control.Name) || isAlarmed(save) || vocab.Deferral.In(answerOf(save)) {
		return
	}
	away := save.prev.acted()
	if away == nil || away.Control == nil || !IsTab(*away.Control) || away.Answered != nil || away.Loaded() || len(away.Requests) > 0 {
		return
	}
	typed := away.prev.acted()
	if typed == nil || typed.Action.Do != labs.ActionFill || typed.Control == nil || !typed.Control.Is("text", "textarea") || !isWordy(typed.Control.Field.Value) || typed.Action.Value == typed.Control.Field.Value {
		return
	}
	field := *typed.Control
	shared := slices.ContainsFunc(typed.Before.Buttons(field.Form), func(b facts.Control) bool { return b.Handle == save.Control.Handle && b.Name == save.Control.Name })
	_, shown := Twin(save.Before, field)
	savesIt := j.wasSent(func(sent *Submission, e Entry) bool {
		return fieldID(e.Control) == fieldID(field) && e.Field.Value == field.Field.Value
	})
	if shared && !shown && (savesIt || j.opts.Confirms) && fieldIn(s.After, field) == field.Field.Value {
		want, got := j.shown(field, typed.Action.Value), j.shown(field, field.Field.Value)
		f := j.report(labs.SignalNotSaved, "tabs "+j.causeOf(save), s, s.After, "%s was set to %s, and %s pressed on the tab %s; after a reload it is %s", label(field), want, save.did(), j.quote(away.Control.Name), got)
		j.compares(j.about(f, s.After, &field), typed, want, got)
		f.Requests, f.Early = writesOf(save), isEarly(save)
	}
}
