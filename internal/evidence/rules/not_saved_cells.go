package rules

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkCellsShow looks on a fresh page for a column that is named as a field is, and lacks what that has saved.
func (j *Judge) checkCellsShow(sent *Submission, s *Step) {
	if len(sent.Tags()) == 0 || !s.Loaded() || j.timesSaved(sent.text(sent.Tags()[0])) > 1 {
		return
	}
	for _, l := range s.After.Lists {
		at, ok := rowWith(l, sent.Tags()[0])
		if !ok || at < 0 {
			continue
		}
		for _, e := range sent.Entries {
			cell, named := cellFor(l, l.Rows[at], e.Control)
			if !named || !e.Edited && (!e.Is("select") || isEditor(sent) || !isBlank(cell)) || isBlank(e.Field.Value) || equivalent(e.Field.Value, cell) || !slices.ContainsFunc(columnOf(l, columnFor(l, e.Control)), func(c string) bool { return !isBlank(c) }) ||
				!isBlank(cell) && cell != e.Was || e.Is("email") && e.Was != "" || e.Is("select") && (!isWordy(e.Field.Value) || mentioning(l, e.Field.Value) == 0) {
				continue
			}
			want := j.shown(e.Control, e.Field.Value)
			f := j.report(labs.SignalNotSaved, fieldID(e.Control), s, s.After, "%s was saved as %s, and in the list it is %s", label(e.Control), want, j.quote(cell))
			j.compares(f, sent.first, want, j.quote(cell))
			f.Control, f.Key, f.Literal, f.Requests, f.Early = e.Called(), j.KeyOf(sent.Step.Before, e.Control), sent.Tags()[0], writesOf(sent.Step), isEarly(sent.Step)
			return
		}
	}
}

// checkItemComes looks for a new item that leaves its list as it was, and never shows anywhere.
func (j *Judge) checkItemComes(sent *Submission, s *Step) {
	if len(sent.Tags()) == 0 || isEditor(sent) || !sent.Step.Wrote() || vocab.Complaint.In(sent.Said) || isAlarmed(sent.Step) || slices.ContainsFunc(sent.Step.After.Controls, sent.isHeldBy) {
		return
	}
	start := sent.first
	if opener := start.Parent; opener != nil && len(MainList(opener.Before).Rows) > 0 {
		start = opener
	}
	front, look, key := s.After, start, MainList(start.Before).Key
	for at := s; (at.turnsPage() || at.Extends()) && at.Step > sent.Step.Step; at = at.prev.acted() {
		front = at.Before
	}
	if front.Document == sent.Step.Before.Document || front == s.After && !s.Loaded() {
		return
	}
	beside := key != ""
	if key = cmp.Or(key, MainList(front).Key); front != s.After || !beside {
		look = cmp.Or(lookBefore(sent.Step, front, key), start)
	}
	was, now, tag, name := look.Before.List(key), front.List(key), sent.Tags()[0], sent.firstText()
	seenAll := isWhole(s.After, now) || front != s.After && !isLaterPage(front) && (s.turnsPage() && isLastPage(s) || !isPaged(s.After))
	if len(was.Rows) == 0 || !sameRows(was, now) || !seenAll || isRecounted(look.Before, front) || !sameQuery(look.Before, front) || mayHideRows(front) || j.timesSaved(sent.text(tag)) > 1 {
		return
	}
	listsOthers := slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o != sent && o.isFormOf(sent) && !isEditor(o) && len(o.Tags()) > 0 && mentioning(now, o.Tags()[0]) > 0
	})
	forList := listsOthers || beside && columnFor(was, name.Control) >= 0 && (vocab.Create.Begins(start.called()) || vocab.Create.Begins(sent.Step.called()))
	f := j.report(labs.SignalNotSaved, j.causeOf(sent.Step), s, s.After, "%s takes %s without a complaint, and on a fresh page the list is as it was", sent.Step.did(), j.quote(sent.text(tag)))
	j.compares(j.about(f, sent.Step.Before, sent.Step.Control), look, "a row with "+j.quote(sent.text(tag)), "no such row")
	f.Requests, f.Early = append(writesOf(sent.Step), s.Requests...), isEarly(sent.Step)
	f.unless = func() bool {
		return j.shownSince(sent) || !forList && !j.opts.Confirms && !j.editsRowsOf(was.Key, sent)
	}
}

// editsRowsOf reports whether a row of a list has led to an editor with the fields of a form.
func (j *Judge) editsRowsOf(list string, maker *Submission) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		from := o.Step.origin()
		return from != nil && isEditor(o) && from.Before.ListOf(*from.Control).Key == list && len(o.Tags()) > 0 && o.firstText().Was == o.row &&
			slices.EqualFunc(o.Entries, maker.Entries, func(a, b Entry) bool { return fieldID(a.Control) == fieldID(b.Control) })
	})
}

// mayHideRows reports whether a view has a filter or a tab that may leave a new item out.
func mayHideRows(v *facts.View) bool {
	return slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		chosen := c.Chosen && pageNumber(c) == 0 && !vocab.Resting.Begins(c.Name) || c.Is("select") && !vocab.Resting.Begins(c.Field.Value) && len(v.Buttons(c.Form)) == 0 || IsSearch(c) && c.Field.Value != ""
		return chosen && c.Row == 0 && c.Zone == ""
	})
}
