package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// sortedColumn returns the list and the column by which a step asked to sort, if it did.
func sortedColumn(s *Step) (list facts.List, column int, ok bool) {
	c := s.Control
	if c == nil {
		return list, 0, false
	}
	if c.List > 0 && c.Row == 0 && c.Column > 0 && c.Field == nil && s.presses() {
		return s.Before.ListOf(*c), c.Column - 1, true
	}
	name := c.Name
	if s.Action.Do == labs.ActionSelect {
		name += " " + s.Action.Value
	}
	list = MainList(s.Before)
	column = slices.IndexFunc(list.Columns, func(col facts.Column) bool {
		return len(letters(col.Name)) > 2 && strings.Contains(letters(name), letters(col.Name))
	})
	return list, column, c.Row == 0 && column >= 0 && (vocab.Sort.In(name) || Sorts(s.Before, *c)) && !sameRows(list, s.After.List(list.Key))
}

// unpinned leaves out the leading rows that have stayed where they were.
func unpinned(before, after facts.List) facts.List {
	n := 0
	for n < min(len(before.Rows), len(after.Rows), 3) && slices.Equal(before.Rows[n], after.Rows[n]) {
		n++
	}
	after.Rows = after.Rows[n:]
	return after
}

// checkOrder asks whether a column is in some order of its type once its header has been used.
func (j *Judge) checkOrder(s *Step) {
	before, column, ok := sortedColumn(s)
	after := s.After.List(before.Key)
	if !ok || after.Split || column >= len(after.Columns) || len(columnOf(after, column)) < 3 {
		return
	}
	header := after.Columns[column]
	complain := stillComplaint
	if !sameRows(before, after) {
		complain = movedComplaint
	} else if header == before.Columns[column] && s.Before.URL == s.After.URL {
		j.checkReverses(s, after, column)
		return
	}
	name, order := j.quote(unmarked(header.Name)), j.someOf(columnOf(after, column))
	cause := "order " + before.Key + letters(header.Name)
	if gone := missing(before, after); len(gone) > 0 && len(after.Rows) < len(before.Rows) && !isPaged(s.Before) && !isPaged(s.After) && s.Control.List > 0 && onlySorts(s) && !s.After.Shows(gone[0]) && !catchesUp(s, gone) {
		j.reportList(s, s, "loses "+before.Key, s.Control, "a row "+j.quote(gone[0]), rowsWord(len(after.Rows))+" without it", "sorted by %s, the list lacks %s", name, j.quote(gone[0])).Key = "column " + name
	} else if seeded := slices.DeleteFunc(columnOf(after, column), j.IsOwn); areCapitalsApart(seeded) {
		j.reportList(s, s, "capitals "+before.Key, s.Control, "the order of the alphabet", j.someOf(seeded), "sorted by %s, words in capitals and in small letters stand apart: %s", name, j.someOf(seam(seeded))).Key = "column " + name
	} else if expected, complaint := complain(s, before, after, column); complaint != "" {
		j.reportList(s, s, cause, s.Control, expected, order, complaint+": %s", name, order).Key = "column " + name
	} else if other := sortedInstead(j.firstSeen(before), before, after, column); other != "" && !isUnsorting(s, after) {
		j.reportList(s, s, cause, s.Control, "an order", order, "sorted by %s, the rows are in the order of %s: %s", name, j.quote(other), order).Key = "column " + name
	}
}

// onlySorts reports whether a step has left each filter as it was, and opened nothing.
func onlySorts(s *Step) bool {
	return filters(s.Before) == filters(s.After) && s.After.Dialog == "" && !s.Control.Opens && len(s.After.Controls) <= len(s.Before.Controls)
}

// firstSeen is a list as the session first had it.
func (j *Judge) firstSeen(list facts.List) facts.List {
	if i := slices.IndexFunc(j.steps, func(s *Step) bool { return len(s.After.List(list.Key).Rows) > 0 }); i >= 0 {
		return j.steps[i].After.List(list.Key)
	}
	return list
}

// sortedInstead names the column that a sort has put in order, if it has left its own in none.
// Single words may be ranks, such as plans that are rightly in the order of their price. A column that the
// list was first in order of may follow the items' ids, by which a column of related items is rightly sorted.
func sortedInstead(first, before, after facts.List, column int) string {
	const fewest = 5
	cells := columnOf(after, column)
	isWord := func(cell string) bool { return strings.EqualFold(letters(cell), cell) }
	if _, dir := orderOf(cells); dir != 0 || len(cells) < fewest || !isDistinct(cells) || areQuantities(cells) || slices.ContainsFunc(cells, isWord) {
		return ""
	}
	for i, other := range after.Columns {
		now := columnOf(after, i)
		_, was := orderOf(columnOf(before, i))
		_, atFirst := orderOf(columnOf(first, i))
		if _, is := orderOf(now); was == 0 && atFirst == 0 && is != 0 && len(now) == len(cells) && isDistinct(now) && isWordy(other.Name) {
			return other.Name
		}
	}
	return ""
}

// checkReverses looks for a header whose second press does nothing, where that of another column turns the order round.
func (j *Judge) checkReverses(s *Step, list facts.List, column int) {
	second := func(o *Step) (turned, ok bool) {
		first := o.prev.acted()
		if o.Control == nil || first == nil || first.Control == nil {
			return false, false
		}
		l, at, sorts := sortedColumn(o)
		_, firstAt, sorted := sortedColumn(first)
		return !sameRows(l, o.After.List(l.Key)), sorts && sorted && at == firstAt && l.Key == list.Key && !sameRows(first.Before.List(l.Key), l)
	}
	_, dir := orderOf(columnOf(list, column))
	if _, again := second(s); again && dir != 2 && slices.ContainsFunc(j.steps, func(o *Step) bool { turned, ok := second(o); return ok && turned }) {
		name := j.quote(unmarked(list.Columns[column].Name))
		j.reportList(s, s.prev.acted(), "order "+list.Key+letters(list.Columns[column].Name), s.Control, "the other order", "the same order",
			"a second press on the header %s does not turn the order round, as it does on another", name).Key = "column " + name
	}
}

func claimOf(c facts.Column) int { return map[string]int{"ascending": 1, "descending": -1}[c.Sort] }

// movedComplaint says what is wrong with the order into which a sort has put the rows, with %s for the column.
func movedComplaint(s *Step, before, after facts.List, column int) (expected, complaint string) {
	cells, header := columnOf(after, column), after.Columns[column]
	kind, dir := orderOf(cells)
	_, rest := orderOf(columnOf(unpinned(before, after), column))
	switch {
	case kind == "" && areQuantities(cells):
	case dir == 0 && kind != "" && (direction(cells) != 0 || direction(spellings(cells)[1]) != 0):
		return "the order of their " + kind, "sorted by %s, the " + kind + " are in the order of text"
	case dir == 0 && rest == 0 && (kind != "" || isScattered(cells) || areTitles(after, column)) && !isUnsorting(s, after):
		return "an order", "sorted by %s, the column is in no order"
	case dir != 0 && dir == -claimOf(header) && !areAges(kind, cells) && (kind != "" || isDistinct(cells) && len(cells) > 3):
		return header.Sort, "%s is marked as sorted " + header.Sort + ", and the rows are the other way round"
	}
	return "", ""
}

// areTitles reports whether a column has the items' own names, in plain letters. Another may be of related items, and go by their ids.
func areTitles(l facts.List, column int) bool {
	const fewest = 5
	cells := columnOf(l, column)
	return len(cells) >= fewest && slices.IndexFunc(l.Rows[0], canName) == column && isDistinct(cells) && !slices.ContainsFunc(cells, func(cell string) bool { return !isASCII(cell) }) &&
		(vocab.Title.Is(l.Columns[column].Name) || !slices.ContainsFunc(cells, func(cell string) bool { return !strings.Contains(cell, " ") })) && !slices.ContainsFunc(spellings(cells), isGrouped)
}

// isGrouped reports whether texts are two runs in one direction, as when folders come before files.
func isGrouped(keys []string) bool {
	falls := 0
	for i := 1; i < len(keys); i++ {
		if keys[i] < keys[i-1] {
			falls++
		}
	}
	return falls <= 1 || falls >= len(keys)-2
}

// stillComplaint is movedComplaint for a sort that has left the rows as they were.
func stillComplaint(s *Step, before, after facts.List, column int) (expected, complaint string) {
	cells, header := columnOf(after, column), after.Columns[column]
	kind, dir := orderOf(cells)
	claimed := claimOf(header) != 0 && before.Columns[column].Sort != header.Sort && !areAges(kind, cells) && (kind != "" || !areQuantities(cells))
	switch {
	case claimed && (dir == 0 || dir == -claimOf(header)) && (kind != "" || isDistinct(cells)):
		return header.Sort, "%s is marked as sorted " + header.Sort + ", and the rows stay as they were"
	case dir != 2 && (kind != "" || count(cells, cells[0]) < len(cells)-1 && count(cells, cells[1]) < len(cells)-1) && isPressedAgain(s, after): // one odd cell may sort as the rest do
		return "another order", "the header %s is pressed twice, and each time the rows stay as they were"
	}
	return "", ""
}

// isPressedAgain reports whether the step before asked for the other direction of the same column, and got the same rows.
func isPressedAgain(s *Step, after facts.List) bool {
	last := s.prev.acted()
	if last == nil || last.Control == nil || last.Control.Column != s.Control.Column || last.Control.List != s.Control.List || last.Control.Row > 0 || !sameRows(last.After.List(after.Key), after) {
		return false
	}
	first := last.After.List(after.Key).Columns
	return last.Before.URL != last.After.URL && s.Before.URL != s.After.URL && last.Before.URL != s.After.URL && len(columnOf(after, s.Control.Column-1)) > 3 ||
		!slices.Equal(first, last.Before.List(after.Key).Columns) && !slices.Equal(first, after.Columns) && !slices.Equal(after.Columns, last.Before.List(after.Key).Columns)
}

// isUnsorting reports whether a header has been pressed before, so that this press may take the order away again.
func isUnsorting(s *Step, after facts.List) bool {
	for at := s.prev; at != nil && s.Step-at.Step < 6; at = at.prev {
		if sameRows(at.Before.List(after.Key), after) {
			return true
		}
	}
	return false
}

func (j *Judge) someOf(cells []string) string {
	const most = 6
	var quoted []string
	for _, cell := range cells[:min(len(cells), most)] {
		quoted = append(quoted, j.quote(cell))
	}
	return strings.Join(quoted, ", ") + map[bool]string{true: ", …"}[len(cells) > most]
}

// checkOrderGoesOn asks whether the next page keeps the order that was just chosen.
func (j *Judge) checkOrderGoesOn(s *Step, first, second facts.List) bool {
	sorted := s.prev.acted()
	if sorted == nil {
		return false
	}
	list, column, ok := sortedColumn(sorted)
	if !ok {
		return j.checkPagesShareOrder(s, sorted, first, second)
	} else if list.Key != first.Key || column >= len(first.Columns) {
		return false
	}
	here, next := columnOf(unpinned(facts.List{}, first), column), columnOf(unpinned(first, second), column)
	_, dir := orderOf(here)
	if _, both := orderOf(slices.Concat(here, next)); dir*dir != 1 || both != 0 || len(here) < 4 {
		return false
	}
	name := j.quote(unmarked(first.Columns[column].Name))
	j.reportList(s, sorted, "order on "+first.Key, s.Control, "the order goes on after "+j.quote(here[len(here)-1]), j.someOf(next),
		"sorted by %s, the first page ends with %s, and the next does not go on from there: %s", name, j.quote(here[len(here)-1]), j.someOf(next))
	return true
}
