package rules

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

var (
	leadsOn   = regexp.MustCompile(`(:|：|…|\.\.\.)$`)
	bracketed = regexp.MustCompile(`^[(<\[«—–-].*[)>\]»—–-]$`)
)

// holdsNoValue reports whether an option was not meant to stay chosen: it leads on to a field, as "Other…" does, stands for
// another, as "(me)" does, or has moved the item or added something to it.
func (r returned) holdsNoValue() bool {
	option := r.Field.Value
	adds := r.reverted() && IsNone(r.Was) && (vocab.Create.Begins(r.Name) || len(r.now.Field.Options) < len(r.Field.Options) && !slices.Contains(r.now.Field.Options, option))
	return (leadsOn.MatchString(option) || bracketed.MatchString(option)) && !IsNone(option) || vocab.Relative.Is(option) || adds
}

// mayDiffer reports whether an app can have a good reason for what a field came back with.
func (j *Judge) mayDiffer(sent *Submission, r returned, inPlace bool) bool {
	value, got, about := r.Field.Value, r.now.Field.Value, r.Name+" "+r.Field.Key+" "+r.Field.Purpose
	switch {
	case isSecret(r.Control), sent.objectsTo(r.Control), r.Is("radio") && value == "", r.Is("picker") && got == "", r.Role == "button" && !r.Is("picker") && changesView(sent, r.Control):
		return true
	case r.Is("select", "picker") && r.holdsNoValue():
		return true
	case r.Is("checkbox"):
		rows, counts := countIn(r.Name) // it selects them all
		return value == "on" && !sent.auto && !j.stored[fieldID(r.Control)] && (isOrder(about) || counts && slices.ContainsFunc(sent.Step.Before.Lists, func(l facts.List) bool { return len(l.Rows) == rows })) ||
			switchesOthers(sent, r.Control)
	case value == "0" && r.Field.Min == "0" && got != "":
		return false
	case value == "", value == "0": // a default or a minimum may step in
		return !r.reverted() || !j.wasEntered(sent, r)
	case r.reverted():
		return j.mayRevert(sent, r, inPlace)
	case j.opts.Explores && r.Is("text") && isFigure(got) && !isFigure(value) && (r.Was == "" || isFigure(r.Was)) && damageOf(value, got) == intact: // nothing said that it takes numbers
		return true
	}
	// Damage is lost input.
	return r.isFreeText() && got != "" && (damageOf(value, got) != intact || isSifted(value, got) || strings.HasPrefix(oneLine(value), strings.TrimLeftFunc(oneLine(got), unicode.IsPunct)))
}

// objectsTo reports whether a form that was taken has said of one field that it has failed.
func (s *Submission) objectsTo(field facts.Control) bool {
	said := s.Step.News
	for at := s.Step.prev; at != nil && (!at.Loaded() || at.Sent != nil); at = at.prev { // it may say the same again
		if at.Sent != nil && at.Sent.Outcome == Accepted {
			said = slices.Concat(said, at.News)
		}
	}
	return slices.ContainsFunc(said, func(l facts.Line) bool {
		return len(l.Text) < 200 && (l.Bad || vocab.Complaint.In(l.Text)) && s.Step.After.Shows(l.Text) && !isLabel(s.Step.After, l.Text) && !s.isEchoedBy(l) && isBlamed(field, l.Text)
	})
}

// switchesOthers reports whether a box has ticked or cleared others as the form was filled, and so holds no value of its own.
func switchesOthers(sent *Submission, box facts.Control) bool {
	for s := sent.first; s != nil && s != sent.Step; s = s.next {
		if s.Control != nil && s.Control.Handle == box.Handle && slices.ContainsFunc(s.After.Controls, func(now facts.Control) bool {
			return now.Is("checkbox") && now.Handle != box.Handle && slices.ContainsFunc(s.Before.Controls, func(was facts.Control) bool {
				return was.Handle == now.Handle && was.Frame == now.Frame && was.Field != nil && was.Field.Value != now.Field.Value
			})
		}) {
			return true
		}
	}
	return false
}

// changesView reports whether a button that stays pressed has shown or hidden something as the form was filled, as Preview does.
func changesView(sent *Submission, button facts.Control) bool {
	for s := sent.first; s != nil && s != sent.Step; s = s.next {
		if s.Control != nil && s.Control.Place == button.Place && (len(s.News) > 0 || len(s.Before.Controls) != len(s.After.Controls) || slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool { return c.Is("password") })) {
			return true
		}
	}
	return false
}

// isOrder reports whether a box asks for something to be done once, and holds no setting.
func isOrder(about string) bool {
	return vocab.Delete.In(about) || vocab.Reset.In(about) || vocab.Spent.In(about) || vocab.Confirm.In(about) || vocab.Once.In(about)
}

// mayRevert reports whether a field can rightly be as it was: an address that waits to be confirmed, or a text that the form has used up.
func (j *Judge) mayRevert(sent *Submission, r returned, inPlace bool) bool {
	if r.Is("email") && r.Was != "" {
		return j.shownValueSince(sent, r.Field.Value) || vocab.Deferral.In(r.now.Field.Note)
	}
	if r.Was != "" || r.Is("radio") || isEditor(sent) && j.isInMaker(r.Control) {
		return false
	}
	spent := j.isSpent(sent, r)
	if !inPlace { // a new item's editor needs more to go by: its help says so too
		return spent && (isEditor(sent) || vocab.Spent.In(r.now.Field.Note))
	}
	return spent || j.shownValueSince(sent, head(r.Field.Value))
}

// isSpent reports whether a field is named as one that a sending uses up, and has never opened with a value: in any form or, in an editor, in that one.
func (j *Judge) isSpent(sent *Submission, r returned) bool {
	return vocab.Spent.In(r.Name+" "+r.Field.Key) && (!j.stored[fieldID(r.Control)] || isEditor(sent) && !j.varies(r))
}

// addsEntry reports whether a form has added to a log, as with a comment: a text is used up, by its name or since it shows
// on a page and not in its field. The fields that stand with that may hold for one entry too.
func (j *Judge) addsEntry(sent *Submission, pairs []returned) bool {
	return slices.ContainsFunc(pairs, func(r returned) bool {
		return r.isFreeText() && r.Was == "" && r.reverted() &&
			(j.isSpent(sent, r) || !j.varies(r) && !j.isInMaker(r.Control) && j.shownValueSince(sent, head(r.Field.Value)))
	})
}

// isInMaker reports whether a field is also in a form that makes something new, and so holds a value of the item's.
func (j *Judge) isInMaker(field facts.Control) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Outcome == Accepted && len(o.Entries) > 2 && !isEditor(o) && !vocab.Spent.In(field.Name) &&
			slices.ContainsFunc(o.Entries, func(e Entry) bool { return fieldID(e.Control) == fieldID(field) })
	})
}

// wasEntered reports whether what a field held before is what the participant had put there.
func (j *Judge) wasEntered(sent *Submission, r returned) bool {
	return r.Was != "1" && r.Was != "0" && slices.ContainsFunc(j.sent, func(earlier *Submission) bool {
		return earlier != sent && slices.ContainsFunc(earlier.Entries, func(e Entry) bool {
			return e.Edited && fieldID(e.Control) == fieldID(r.Control) && e.Field.Value == r.Was
		})
	})
}
