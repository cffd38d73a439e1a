package rules

import (
	"cmp"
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
	return list, column, c.Row == 0 && column >= 0 && vocab.Sort.In(name) && !sameRows(list, s.After.List(list.Key))
}

func columnOf(l facts.List, column int) (cells []string) {
	for _, row := range l.Rows {
		if column < len(row) && letters(row[column]) != "" {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// direction is 1 or -1 if the values never fall or never rise, 2 if both, and 0 if neither.
func direction[T cmp.Ordered](values []T) int {
	up, down := slices.IsSorted(values), slices.IsSortedFunc(values, func(a, b T) int { return cmp.Compare(b, a) })
	switch {
	case up && down:
		return 2
	case up:
		return 1
	case down:
		return -1
	}
	return 0
}

// measures reads a column as numbers of one unit or as dates, in each way that it can be read.
func measures(cells []string) (kind string, readings [][]float64) {
	var numbers []float64
	units := map[string]bool{}
	for _, cell := range cells {
		if n, unit, ok := numberIn(cell); ok {
			numbers, units[unit] = append(numbers, n), true
		}
	}
	if seconds := durations(cells); len(units) > 1 && seconds != nil {
		return "durations", [][]float64{seconds}
	}
	ambiguous := slices.ContainsFunc(cells, func(cell string) bool { return len(cell) > 4 && cell[len(cell)-4] == '.' }) &&
		slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell[max(0, len(cell)-3):], ".") })
	if len(numbers) == len(cells) && len(units) == 1 && !ambiguous {
		return "numbers", [][]float64{numbers}
	}
	for _, monthFirst := range []bool{false, true} {
		var days []float64
		for _, cell := range cells {
			if dates := datesIn(cell, monthFirst); len(dates) == 1 && len(cell) < 36 {
				days = append(days, float64(dates[0].Unix()))
			}
		}
		if len(days) == len(cells) {
			kind, readings = "dates", append(readings, days)
		}
	}
	return kind, readings
}

// durations reads cells such as "2h" and "12d" as seconds, if all are of that form.
func durations(cells []string) (seconds []float64) {
	const minute, hour, day = 60, 3600, 86400
	lengths := map[string]float64{"ms": 0.001, "s": 1, "m": minute, "min": minute, "h": hour, "d": day, "w": 7 * day, "mo": 30 * day, "y": 365 * day}
	for _, cell := range cells {
		n, _, ok := numberIn(cell)
		length := lengths[strings.TrimLeft(cell, "0123456789., ")]
		if !ok || length == 0 {
			return nil
		}
		seconds = append(seconds, n*length)
	}
	return seconds
}

// spellings are the keys by which text may rightly be sorted.
func spellings(cells []string) (keys [][]string) {
	plain := func(cell string) string { return strings.ToLower(unaccented(cell)) }
	for _, key := range []func(string) string{
		func(cell string) string { return cell }, strings.ToLower, plain,
		func(cell string) string { return letters(plain(cell)) },
		func(cell string) string {
			return digits.ReplaceAllStringFunc(plain(cell), func(n string) string { return strings.Repeat("0", max(0, 12-len(n))) + n })
		},
		func(cell string) string { return plain(cell[strings.LastIndex(cell, " ")+1:]) },
		func(cell string) string {
			if first, rest, ok := strings.Cut(plain(cell), " "); ok && len(first) <= 3 {
				return rest
			}
			return plain(cell)
		},
	} {
		var column []string
		for _, cell := range cells {
			column = append(column, key(cell))
		}
		keys = append(keys, column)
	}
	return keys
}

// orderOf is the direction of a column in the order of its type, or 0 if it is in none.
func orderOf(cells []string) (kind string, dir int) {
	kind, readings := measures(cells)
	for _, values := range readings {
		dir = cmp.Or(dir, direction(values))
	}
	if kind == "" {
		for _, keys := range spellings(cells) {
			dir = cmp.Or(dir, direction(keys))
		}
	}
	return kind, dir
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
	name, order := j.quote(strings.TrimFunc(header.Name, func(r rune) bool { return !isWordChar(r) })), j.someOf(columnOf(after, column))
	cause := "order " + before.Key + letters(header.Name)
	if expected, complaint := complain(s, before, after, column); complaint != "" {
		j.reportList(s, s, cause, s.Control, expected, order, complaint+": %s", name, order).Key = "column " + name
	} else if other := sortedInstead(j.firstSeen(before), before, after, column); other != "" && !isUnsorting(s, after) {
		j.reportList(s, s, cause, s.Control, "an order", order, "sorted by %s, the rows are in the order of %s: %s", name, j.quote(other), order).Key = "column " + name
	}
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
		name := j.quote(strings.TrimFunc(list.Columns[column].Name, func(r rune) bool { return !isWordChar(r) }))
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
	case dir == 0 && rest == 0 && (kind != "" || isScattered(cells)) && !isUnsorting(s, after):
		return "an order", "sorted by %s, the column is in no order"
	case dir != 0 && dir == -claimOf(header) && !areAges(kind, cells) && (kind != "" || isDistinct(cells) && len(cells) > 3):
		return header.Sort, "%s is marked as sorted " + header.Sort + ", and the rows are the other way round"
	}
	return "", ""
}

// areQuantities reports whether cells are numbers with various words, as "5 hours ago" is, whose order their spelling does not tell.
func areQuantities(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !digits.MatchString(cell) || len(strings.Fields(cell)) > 5
	}) && slices.ContainsFunc(cells, func(cell string) bool { return unnumbered(cell) != unnumbered(cells[0]) })
}

// areAges reports whether numbers come with several words, as in "3 days ago", which may be sorted by its date and so the other way round.
func areAges(kind string, cells []string) bool {
	return kind == "durations" || kind == "numbers" && len(strings.Fields(cells[0])) > 2
}

// stillComplaint is movedComplaint for a sort that has left the rows as they were.
func stillComplaint(s *Step, before, after facts.List, column int) (expected, complaint string) {
	cells, header := columnOf(after, column), after.Columns[column]
	kind, dir := orderOf(cells)
	claimed := claimOf(header) != 0 && before.Columns[column].Sort != header.Sort && !areAges(kind, cells) && (kind != "" || !areQuantities(cells))
	switch {
	case claimed && (dir == 0 || dir == -claimOf(header)) && (kind != "" || isDistinct(cells)):
		return header.Sort, "%s is marked as sorted " + header.Sort + ", and the rows stay as they were"
	case dir != 2 && isPressedAgain(s, after):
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

func isDistinct(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

// isScattered reports whether equal cells stand apart, as under no rank they would.
func isScattered(cells []string) bool {
	return len(slices.Compact(slices.Clone(cells))) > len(slices.Compact(slices.Sorted(slices.Values(cells))))+1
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
	if !ok || list.Key != first.Key || column >= len(first.Columns) {
		return false
	}
	here, next := columnOf(unpinned(facts.List{}, first), column), columnOf(unpinned(first, second), column)
	_, dir := orderOf(here)
	if _, both := orderOf(slices.Concat(here, next)); dir*dir != 1 || both != 0 || len(here) < 4 {
		return false
	}
	name := j.quote(strings.TrimFunc(first.Columns[column].Name, func(r rune) bool { return !isWordChar(r) }))
	j.reportList(s, sorted, "order on "+first.Key, s.Control, "the order goes on after "+j.quote(here[len(here)-1]), j.someOf(next),
		"sorted by %s, the first page ends with %s, and the next does not go on from there: %s", name, j.quote(here[len(here)-1]), j.someOf(next))
	return true
}
