package rules

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkDoubles looks for a list that has its rows twice after an action that only asks, or repeats some when it is asked for more.
func (j *Judge) checkDoubles(s *Step) {
	now := MainList(s.After)
	if s.Loaded() || now.Split || s.Control.Row > 0 || s.Sent != nil && !isQuery(s.Sent) || vocab.Create.In(s.Control.Name) {
		return
	}
	at := s
	for at != nil && len(at.Before.List(now.Key).Rows) == 0 && at.Before.Document == s.After.Document && s.Step-at.Step < recentSteps {
		at = at.prev
	}
	if at == nil || at.Before.Document != s.After.Document || wroteBetween(at.prev, s) {
		return
	}
	was := at.Before.List(now.Key)
	n := len(was.Rows)
	if n < 2 || len(now.Rows) <= n || !slices.EqualFunc(was.Rows, now.Rows[:n], slices.Equal) {
		return
	}
	first := slices.IndexFunc(was.Rows, func(row []string) bool { return slices.Equal(row, now.Rows[n]) })
	title := Title(was, first)
	whole := first == 0 && len(now.Rows) >= 2*n && slices.EqualFunc(was.Rows, now.Rows[n:2*n], slices.Equal)
	if title != "" && having(was, title) == 1 && j.timesSaved(title) < 2 && (whole || s.Extends()) {
		j.reportList(s, at, "doubles "+now.Key, s.Control, "each row once", j.quote(title)+" twice", "%s adds rows that the list has already, from %s on", s.did(), j.quote(title)).Literal = title
	}
}

// checkOptionsDouble looks for a list of options that gets them all again each time that it is shown.
func (j *Judge) checkOptionsDouble(s *Step) {
	for _, c := range s.After.Where(func(c facts.Control) bool { return c.Is("select") && c.Row == 0 && len(c.Field.Options) > 3 }) {
		for at := s; !isDistinct(c.Field.Options) && at != nil && at.Before.Document == s.After.Document; at = at.prev {
			was, ok := Twin(at.Before, c)
			if !ok {
				continue
			}
			n := len(was.Field.Options)
			if more := c.Field.Options[min(n, len(c.Field.Options)):]; isDistinct(was.Field.Options) && len(more) > 1 && len(more) <= n && slices.Equal(more, was.Field.Options[n-len(more):]) {
				f := j.reportList(s, cmp.Or(at.Parent, at), "options "+fieldID(c), s.Control, "each option once", j.quote(more[0])+" twice", "after %s, %s has its options twice", s.did(), label(c))
				f.Target = labs.Field(c.Name)
			}
			break
		}
	}
}

// checkFoundOnce looks for a row that a search lists more often than the whole list does.
func (j *Judge) checkFoundOnce(asked search, start *Step, all, found facts.List) bool {
	for i, row := range found.Rows {
		title := Title(found, i)
		if !isPaged(start.Before) && isWhole(start.Before, all) && !found.Split && having(all, title) == 1 && slices.ContainsFunc(found.Rows[:i], func(o []string) bool { return slices.Equal(o, row) }) && !j.hasInferredSince(asked.step) {
			j.reportList(asked.step, start, "doubles "+all.Key, &asked.field, "each row once", j.quote(title)+" twice", "a search for %s lists %s twice, which the whole list has once", j.quote(asked.text), j.quote(title)).Literal = title
			return true
		}
	}
	return false
}

// checkListedOnce looks on a fresh page for two rows that are alike in all, and whose links edit the same item.
func (j *Judge) checkListedOnce(s *Step) {
	list := MainList(s.After)
	if !s.Loaded() && s.prev != nil || list.Split || len(list.Rows) > 100 {
		return
	}
	editor := func(row int) string {
		i := slices.IndexFunc(s.After.Controls, func(c facts.Control) bool {
			return c.Row == row+1 && s.After.ListOf(c).Key == list.Key && vocab.Edit.In(c.Name) && j.IsOfItem(c.Href)
		})
		if i < 0 {
			return ""
		}
		return s.After.Controls[i].Href
	}
	for i := 1; i < len(list.Rows); i++ {
		if title := Title(list, i); slices.Equal(list.Rows[i-1], list.Rows[i]) && title != "" && editor(i) != "" && editor(i) == editor(i-1) {
			f := j.report(labs.SignalWrongList, "doubles "+list.Key, s, s.After, "the list has %s twice, and both rows lead to %s", j.quote(title), PageOf(editor(i)))
			f.Literal, f.Expected, f.Got, f.Requests = title, "each row once", j.private(j.quote(title)+" twice"), s.Requests
			if sent := j.lastSaved(); sent != nil && sent.shownIn(s.After) {
				f.From = sent.From()
			}
			return
		}
	}
}

// checkJoinedOnce looks, before anything has been written, for a list that has one item's row twice, and that has it once on another page.
func (j *Judge) checkJoinedOnce(s *Step) {
	list := MainList(s.After)
	if !s.Loaded() || list.Split || len(list.Rows) > 40 || j.hasInferredSince(s) || slices.ContainsFunc(j.steps, (*Step).Wrote) {
		return
	}
	link := func(row int) string {
		i := slices.IndexFunc(s.After.Controls, func(c facts.Control) bool {
			return c.Row == row+1 && s.After.ListOf(c).Key == list.Key && c.Name == list.Rows[row][0] && j.IsOfItem(c.Href)
		})
		if i < 0 {
			return ""
		}
		return s.After.Controls[i].Href
	}
	for i, row := range list.Rows {
		first := slices.IndexFunc(list.Rows, func(o []string) bool { return slices.Equal(o, row) })
		if first == i || len(row) < 2 || link(i) == "" || link(i) != link(first) || !slices.ContainsFunc(j.steps, func(o *Step) bool {
			other := o.After.List(list.Key)
			return o.After.URL != s.After.URL && having(other, row[0]) == 1 && slices.ContainsFunc(other.Rows, func(r []string) bool { return slices.Equal(r, row) })
		}) {
			continue
		}
		f := j.report(labs.SignalWrongList, "doubles "+list.Key, s, s.After, "the list has %s twice, and both rows lead to %s", j.quote(row[0]), PageOf(link(i)))
		f.Literal, f.Expected, f.Got, f.Requests = row[0], "each row once", j.private(j.quote(row[0])+" twice"), s.Requests
		return
	}
}

// checkMoreComes looks for a button that has made a list longer, and then brings nothing although the page counts more rows than it has.
func (j *Judge) checkMoreComes(s *Step) {
	last, list := s.prev.acted(), MainList(s.After)
	if !last.Extends() || j.causeOf(last) != j.causeOf(s) || !s.presses() || !sameRows(list, s.Before.List(list.Key)) || s.After.Pending() || isAlarmed(s) {
		return
	}
	for _, l := range s.After.Lines {
		figures := digits.FindAllString(l.Text, -1)
		if n := len(figures); l.List > 0 || n < 2 || n > 3 || len(l.Text) > 60 || figures[n-2] != strconv.Itoa(len(list.Rows)) {
			continue
		}
		if all, _ := strconv.Atoi(figures[len(figures)-1]); all > len(list.Rows) {
			j.reportList(s, last, "more "+list.Key, s.Control, rowsWord(all), rowsWord(len(list.Rows)), "%s works once, and then brings no more rows although the page says %s", s.did(), j.quote(l.Text))
			return
		}
	}
}
