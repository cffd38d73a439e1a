package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkRowChangeHolds looks whether what a row's button did to its list is undone by a reload.
// The button has written by itself, or a Save has after it.
func (j *Judge) checkRowChangeHolds(s *Step) {
	write := s.prev.acted()
	if !s.reloads() || !sameQuery(s.Before, s.After) || write == nil || write.Loaded() || write.Control == nil || write.Sent != nil || !write.Wrote() && !j.writesElsewhere(write) {
		return
	}
	from := write.origin()
	if from == nil && vocab.Save.In(write.Control.Name) && write.prev.acted() != nil {
		from = write.prev.acted().origin()
	}
	if from == nil || from.Control.Field != nil || Deletes(*from.Control) || vocab.Deferral.In(answerOf(write)) || !sameQuery(from.Before, s.After) {
		return
	}
	list, title := from.Before.ListOf(*from.Control), rowTitle(from)
	did := changeOfRow(from, s.Before)
	opens := from.Control.Href != "" && from.Control.Name == title // its item or its tab, by POST
	if did == "" || title == "" || opens || !slices.Equal(states(from.Before, list.Key), states(s.After, list.Key)) {
		return
	}
	sent := "nothing"
	if write.Wrote() {
		sent = write.Write().String()
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(from), s, s.After, "%s %s, %s is sent, and after a reload the list is as it was", from.did(), j.private(did+" "+j.quote(title)), sent)
	j.compares(j.about(f, from.Before, from.Control), from, "the list as it was left", "the list as it was before")
	f.Requests, f.Early = append(writesOf(write), s.Requests...), isEarly(write)
}

// writesElsewhere reports whether a control that has sent nothing has written at another time.
func (j *Judge) writesElsewhere(s *Step) bool {
	return s.Write() == nil && !s.After.Pending() && slices.ContainsFunc(j.steps, func(o *Step) bool { return o.Wrote() && o.Control != nil && j.causeOf(o) == j.causeOf(s) })
}

// changeOfRow says what a press in a row has done by a later view, if that is of a sort that should last.
func changeOfRow(from *Step, v *facts.View) string {
	was, title := from.Before.ListOf(*from.Control), rowTitle(from)
	now := v.List(was.Key)
	row := rowTitled(now, title)
	switch {
	case row < 0 && len(now.Rows) == len(was.Rows)-1:
		return "takes off the list"
	case row < 0 || len(now.Rows) != len(was.Rows):
		return ""
	case row != from.Control.Row-1, now.Split && isRecounted(from.Before, v):
		return "moves"
	}
	// A button that reports on itself, as "Sent" does, is no longer one to press.
	flipped := slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Row == row+1 && c.Place == from.Control.Place && c.Column == from.Control.Column && v.ListOf(c).Key == was.Key && c.Usable() && !c.Opens && !from.Control.Opens &&
			!slices.ContainsFunc(from.Before.Controls, func(o facts.Control) bool { return o.Row == c.Row && o.List == from.Control.List && o.Name == c.Name }) && !vocab.Praise.In(c.Name)
	})
	if flipped && len(v.Controls) == len(from.Before.Controls) && len(v.Lines) <= len(from.Before.Lines)+1 {
		return "switches"
	}
	return ""
}

// isRecounted reports whether the count of a group's rows differs between two views. A number in a sentence is none.
func isRecounted(was, now *facts.View) bool {
	after := counts(now)
	for key, l := range counts(was) {
		if after[key].Text != l.Text && (l.Heading > 0 || len(strings.Fields(l.Text)) < 5) {
			return true
		}
	}
	return false
}

// UndoOf returns the button that a deletion has brought up to take it back.
func UndoOf(s *Step) (facts.Control, bool) {
	fits := s.After.Where(func(c facts.Control) bool {
		return c.Field == nil && c.Usable() && vocab.Undo.Begins(c.Name) && !slices.ContainsFunc(s.begun().Before.Controls, func(o facts.Control) bool { return o.Name == c.Name && o.Usable() })
	})
	if len(fits) != 1 || s.origin() == nil || !Deletes(*s.origin().Control) {
		return facts.Control{}, false
	}
	return fits[0], true
}

// checkUndo looks for a deletion that its Undo has not taken back, when the page is loaded afresh.
func (j *Judge) checkUndo(s *Step) {
	undo := s.prev.acted()
	if !s.reloads() || undo == nil || undo.Control == nil || undo.prev.acted() == nil || undo.prev.acted().Control == nil {
		return
	}
	deleted := undo.prev.acted()
	if c, ok := UndoOf(deleted); !ok || c.Handle != undo.Control.Handle || isAlarmed(undo) {
		return
	}
	from, title := deleted.origin(), rowTitle(deleted)
	was := from.Before.ListOf(*from.Control)
	if now := s.After.List(was.Key); title != "" && sameQuery(from.Before, s.After) && !isPaged(from.Before) && len(now.Rows) > 0 && !s.After.Shows(title) {
		f := j.report(labs.SignalNotSaved, j.causeOf(undo), s, s.After, "%s is pressed after %s was deleted, and on a fresh page that is still gone", undo.did(), j.quote(title))
		j.compares(j.about(f, undo.Before, undo.Control), from, "a row "+j.quote(title), "no such row")
		f.Requests, f.Early = writesOf(undo), undo.Write() != nil && isEarly(undo)
	}
}
