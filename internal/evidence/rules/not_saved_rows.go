package rules

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkRowChangeHolds looks whether what a row's button did to its list is undone by a reload.
// The button has written by itself, or a Save has after it.
func (j *Judge) checkRowChangeHolds(s *Step) {
	write := s.prev.acted()
	if !s.reloads() || query(s.Before) != query(s.After) || write == nil || !write.Wrote() || write.Loaded() || write.Control == nil || write.Sent != nil {
		return
	}
	from := write.origin()
	if from == nil && vocab.Save.In(write.Control.Name) && write.prev.acted() != nil {
		from = write.prev.acted().origin()
	}
	if from == nil || from.Control.Field != nil || Deletes(*from.Control) || vocab.Deferral.In(answerOf(write)) || query(from.Before) != query(s.After) {
		return
	}
	list, title := from.Before.ListOf(*from.Control), rowTitle(from)
	did := changeOfRow(from, s.Before)
	if did == "" || title == "" || !slices.Equal(states(from.Before, list.Key), states(s.After, list.Key)) {
		return
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(from), s, s.After, "%s %s, %s is sent, and after a reload the list is as it was", from.did(), j.private(did+" "+j.quote(title)), write.Write().String())
	j.compares(j.about(f, from.Before, from.Control), from, "the list as it was left", "the list as it was before")
	f.Requests, f.Early = append(writesOf(write), s.Requests...), isEarly(write)
}

// changeOfRow says what a press in a row has done by a later view, if that is of a sort that should last.
func changeOfRow(from *Step, v *facts.View) string {
	was, title := from.Before.ListOf(*from.Control), rowTitle(from)
	now := v.List(was.Key)
	row := slices.IndexFunc(now.Rows, func(cells []string) bool { return slices.Contains(cells, title) })
	switch {
	case row < 0 && len(now.Rows) == len(was.Rows)-1:
		return "takes off the list"
	case row < 0 || len(now.Rows) != len(was.Rows):
		return ""
	case row != from.Control.Row-1:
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
