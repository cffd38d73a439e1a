package rules

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// wrongList holds a list's order, filters, pages and counts against its own rows.
func wrongList(j *Judge, s *Step) {
	if s.After.Foreign || !s.done() || s.After.Status >= 400 || s.After.Spinners > 0 {
		return
	}
	j.checkLastPage(s)
	j.checkRange(s)
	j.checkSum(s)
	if s.Control == nil || slices.ContainsFunc(s.Requests, (*facts.Request).Failed) {
		return
	}
	if s.Wrote() && (s.Sent == nil || !isQuery(s.Sent)) && (s.Control.Field == nil || !IsSearch(*s.Control)) {
		j.checkCountFollows(s)
		return
	}
	j.checkOrder(s)
	j.checkSearch(s)
	j.checkChoice(s)
	j.checkCleared(s)
	j.checkPageSize(s)
	j.checkNextPage(s)
	j.checkPagerStays(s)
	j.checkAnnouncedCount(s)
}

func (j *Judge) reportList(s, from *Step, cause string, c *facts.Control, expected, got, format string, args ...any) *Finding {
	f := j.report(labs.SignalWrongList, cause, s, s.Before, format, args...)
	j.compares(j.about(f, s.Before, c), from, expected, got)
	f.Requests, f.Early = s.Requests, s.After.Pending() && !j.opts.Explores
	f.unless = func() bool { return !slices.EqualFunc(s.After.Lists, s.settled().After.Lists, sameRows) }
	return f
}

// namesRows reports whether a count says that it is of the page's own subject: it is in the heading, or shares its noun.
func namesRows(v *facts.View, l facts.Line) bool {
	noun, heading := []rune(letters(digits.ReplaceAllString(l.Text, ""))), letters(v.Heading())
	return l.Zone == "" && (l.Heading > 0 && strings.Contains(l.Text, "(") ||
		len(strings.Fields(l.Text)) == 2 && len(noun) > 3 && strings.Contains(heading, string(noun[:len(noun)-1])))
}

// checkCountFollows looks for a count that agreed with the rows until a write changed them.
func (j *Judge) checkCountFollows(s *Step) {
	from := s
	if s.origin() != nil {
		from = s.origin()
	}
	list := MainList(from.Before)
	now := s.After.List(list.Key)
	if !s.Loaded() || query(from.Before) != query(s.After) || len(now.Rows) != len(list.Rows)-1 || !isWhole(s.After, now) || len(now.Rows) == 0 {
		return
	}
	before, after := counts(from.Before), counts(s.After)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if n, ok := countIn(before[key].Text); ok && n == len(list.Rows) && after[key].Text == before[key].Text && namesRows(s.After, after[key]) {
			f := j.reportList(s, from, "count "+key, s.Control, strconv.Itoa(len(now.Rows)), j.quote(after[key].Text),
				"after %s the list has %s, and the page still says %s", s.did(), rowsWord(len(now.Rows)), j.quote(after[key].Text))
			f.Key, f.Literal, f.Target = unnumbered(after[key].Text), after[key].Text, labs.Target{}
			return
		}
	}
}

// checkSum looks for an amount that was the sum of a column, and is the same on a fresh page when a row has been deleted.
func (j *Judge) checkSum(s *Step) {
	write := s
	if s.reloads() {
		write = s.prev.acted()
	}
	if write == nil {
		return
	}
	from := write.origin()
	if !s.Loaded() || from == nil || !write.Wrote() || !Deletes(*from.Control) || query(from.Before) != query(s.After) {
		return
	}
	was := from.Before.ListOf(*from.Control)
	now := s.After.List(was.Key)
	if len(now.Rows) != len(was.Rows)-1 || len(now.Rows) < 2 {
		return
	}
	for column := range was.Columns {
		before, after := sumOf(was, column), sumOf(now, column)
		for _, l := range from.Before.Lines {
			amount, _, ok := numberIn(strings.TrimSpace(l.Text[strings.LastIndex(l.Text, ":")+1:]))
			if ok && l.List == 0 && before > float64(len(was.Rows)) && after != before && math.Abs(amount-before) < 0.005 && slices.ContainsFunc(s.After.Lines, func(o facts.Line) bool { return o.Text == l.Text && o.Where == l.Where }) {
				j.reportList(s, from, "sum "+was.Key, from.Control, strconv.FormatFloat(after, 'f', 2, 64), j.quote(l.Text),
					"%s was the sum of %s, and stays so on a fresh page after %s has removed a row", j.quote(l.Text), j.quote(was.Columns[column].Name), from.did()).Literal = l.Text
				return
			}
		}
	}
}

// sumOf adds up a column. It is 0 unless all its cells are amounts.
func sumOf(l facts.List, column int) (sum float64) {
	cells := columnOf(l, column)
	if kind, readings := measures(cells); kind == "numbers" && len(cells) == len(l.Rows) {
		for _, n := range readings[0] {
			sum += n
		}
	}
	return sum
}

var announced = regexp.MustCompile(`^(\D+?) ?(?:\((\d{1,2})\)| (\d{1,2}))$`)

// checkAnnouncedCount looks for a link such as "Drafts (3)" that leads to fewer rows.
func (j *Judge) checkAnnouncedCount(s *Step) {
	m := announced.FindStringSubmatch(s.Control.Name)
	if m == nil || !s.presses() || !s.Changed() || s.After.Dialog != "" || isPaged(s.After) {
		return
	}
	n, _ := strconv.Atoi(m[2] + m[3])
	list := MainList(s.After)
	siblings := s.Before.Where(func(c facts.Control) bool {
		return c.Place == s.Control.Place && announced.MatchString(c.Name) && !strings.HasPrefix(c.Name, m[1])
	})
	rows := 0
	for _, l := range s.After.Lists {
		if l.Key == list.Key || !sameRows(l, s.Before.List(l.Key)) {
			rows += len(l.Rows)
		}
	}
	isFilter := strings.Contains(s.After.Heading(), m[1]) || mentioning(list, m[1]) == len(list.Rows) || s.Before.Heading() == s.After.Heading() && !sameRows(list, s.Before.List(list.Key))
	if rows == 0 || rows >= n || !isWhole(s.After, list) || !isFilter || len(siblings) == 0 && m[2] == "" || addsUpTo(s.After, list, n) {
		return
	}
	f := j.reportList(s, s, "announced "+s.Control.Place, s.Control, rowsWord(n), rowsWord(rows), "%s announces %d, and leads to a list of %s", s.did(), n, rowsWord(rows))
	f.Target = labs.Target{}
}

// addsUpTo reports whether a column of quantities makes n, as in a basket.
func addsUpTo(v *facts.View, l facts.List, n int) bool {
	sums := map[int]int{}
	for _, row := range l.Rows {
		for i, cell := range row {
			if quantity, ok := countIn(cell); ok {
				sums[i] += quantity
			}
		}
	}
	return slices.Contains(slices.Collect(maps.Values(sums)), n) || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Row > 0 && c.Is("number") })
}
