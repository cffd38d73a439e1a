package rules

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// change is a list before an action on its rows, and when the page has had its chance to follow.
type change struct {
	from     *Step
	was, now facts.List
}

// changeAt returns the change of one row that a step shows. After a write that is on a fresh page, since stale_view has the rest.
func changeAt(s *Step) (change, bool) {
	act := s.beforeReload()
	if act == nil || act.Control == nil || act.Wrote() != s.Loaded() || s.After.Pending() || s.After.Dialog != "" {
		return change{}, false
	}
	if c := act.Control; c.Field != nil && act.Sent == nil && slices.ContainsFunc(act.Before.Buttons(c.Form), func(b facts.Control) bool { return b.Submits || vocab.Save.In(b.Name) }) {
		return change{}, false // it has yet to be sent
	}
	from := act.origin()
	if from == nil && act.Sent != nil && act.Sent.Outcome == Accepted && !isQuery(act.Sent) {
		from = cmp.Or(act.Sent.first.Parent, act.Sent.first)
	}
	if from == nil || from.Control == nil || !sameQuery(from.Before, s.After) || areOtherTabs(from.Before, s.After) {
		return change{}, false
	}
	was := MainList(from.Before)
	now := s.After.List(was.Key)
	return change{from, was, now}, len(now.Rows) > 0 && isWhole(s.After, now) && len(missing(was, now)) <= 1 && (len(now.Rows) >= len(was.Rows) || Deletes(*from.Control))
}

// checkCountFollows looks for a count that agreed with the rows until one came or went.
func (j *Judge) checkCountFollows(s *Step) {
	c, ok := changeAt(s)
	if !ok || len(c.now.Rows) == len(c.was.Rows) {
		return
	}
	before, after := counts(c.from.Before), counts(s.After)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		was, counted := countIn(before[key].Text)
		now, still := countIn(after[key].Text)
		ofOtherTab := slices.ContainsFunc(s.After.Controls, func(o facts.Control) bool { return o.Role == "tab" && !o.Chosen && o.Name == after[key].Text })
		// A new row may be of a kind that does not count.
		if ofOtherTab || !counted || !still || was != len(c.was.Rows) || now == len(c.now.Rows) || now == was && len(c.now.Rows) > was || !namesRows(s.After, after[key]) && !j.hasFollowed(key, c.was) {
			continue
		}
		f := j.reportList(s, c.from, "count "+key, c.from.Control, strconv.Itoa(len(c.now.Rows)), j.quote(after[key].Text),
			"after %s the list has %s, and the page %s %s", c.from.did(), rowsWord(len(c.now.Rows)), map[bool]string{true: "still says", false: "says"}[now == was], j.quote(after[key].Text))
		f.Key, f.Literal, f.Target = unnumbered(after[key].Text), after[key].Text, labs.Target{}
		return
	}
}

// hasFollowed reports whether a count has gone up with a list's rows.
func (j *Judge) hasFollowed(key string, list facts.List) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		was, now := len(s.Before.List(list.Key).Rows), len(s.After.List(list.Key).Rows)
		if was == 0 || now != was+1 {
			return false
		}
		before, _ := countIn(counts(s.Before)[key].Text)
		after, _ := countIn(counts(s.After)[key].Text)
		return before == was && after == now && !vocab.Ticked.In(key)
	})
}

// checkSum looks for an amount that was the sum of a column, and is not when a row has come, gone or changed its amount.
func (j *Judge) checkSum(s *Step) {
	const chance = 30 // a smaller number may be a sum by chance
	c, ok := changeAt(s)
	if !ok || len(c.was.Rows) < 2 {
		return
	}
	for column := range c.was.Rows[0] {
		before, after := sumOf(c.was, column), sumOf(c.now, column)
		for _, l := range c.from.Before.Lines {
			if l.List > 0 || before <= float64(len(c.was.Rows)) || after == 0 || after == before || math.Abs(amountIn(l)-before) > 0.005 {
				continue
			}
			same := slices.DeleteFunc(slices.Clone(s.After.Lines), func(o facts.Line) bool { return o.Where != l.Where || wording(o.Text) != wording(l.Text) || o.List > 0 })
			if len(same) == 1 && math.Abs(amountIn(same[0])-after) > 0.5 && c.mustCount(same[0].Text != l.Text) {
				sum := strconv.FormatFloat(after, 'f', 2, 64)
				f := j.reportList(s, c.from, "sum "+c.was.Key, c.from.Control, sum, j.quote(same[0].Text),
					"%s was the sum of the rows; after %s that is %s, and the page says %s", j.quote(l.Text), c.from.did(), sum, j.quote(same[0].Text))
				if f.Literal = same[0].Text; before > chance {
					f.usesUp()
				}
				return
			}
		}
	}
}

// mustCount reports whether a sum of all rows has to follow a change. A new row, or one whose words have changed, may be of a
// kind that does not count, and a sum that has followed a changed amount may have a rebate in it.
func (c change) mustCount(moved bool) bool {
	if len(c.now.Rows) != len(c.was.Rows) {
		return len(c.now.Rows) < len(c.was.Rows) || moved
	}
	return !moved && slices.EqualFunc(c.was.Rows, c.now.Rows, func(a, b []string) bool { return wording(signature(a)) == wording(signature(b)) })
}

// amountIn is the one number in a short line, or 0.
func amountIn(l facts.Line) float64 {
	figures := figure.FindAllString(l.Text, 2)
	if len(figures) != 1 || len(l.Text) > 60 {
		return 0
	}
	amount, _, _ := numberIn(strings.TrimRight(figures[0], "., '"))
	return amount
}

// namesRows reports whether a count says that it is of the page's own subject: it is in the heading, or shares its noun.
func namesRows(v *facts.View, l facts.Line) bool {
	noun, heading := []rune(letters(digits.ReplaceAllString(l.Text, ""))), letters(v.Heading())
	return l.Zone == "" && (l.Heading > 0 && strings.Contains(l.Text, "(") ||
		len(strings.Fields(l.Text)) == 2 && len(noun) > 3 && strings.Contains(heading, string(noun[:len(noun)-1])))
}

var figure = regexp.MustCompile(`\d[\d.,' \x{a0}\x{202f}]*`)

func wording(text string) string { return figure.ReplaceAllString(text, "#") }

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

// checkFoundCount looks for a count of results that was that of all rows, and stays when a filter has left fewer.
func (j *Judge) checkFoundCount(s *Step) {
	filter, ok := filterIn(s)
	if !ok || s.After.Pending() {
		return
	}
	all := MainList(filter.first.Before)
	found, before, after := s.After.List(all.Key), counts(filter.first.Before), counts(s.After)
	if len(found.Rows) >= len(all.Rows) || isPaged(s.After) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		text := after[key].Text
		n, _ := strconv.Atoi(digits.FindString(text))
		if vocab.Found.In(text) && !total.MatchString(text) && before[key].Text == text && !isLabel(s.After, text) && !isChoice(s.After, text) && (n == len(all.Rows) && !isPaged(filter.first.Before) || n > len(all.Rows) && isPaged(filter.first.Before)) {
			f := j.reportList(s, filter.first, "found "+all.Key, &filter.field, rowsWord(len(found.Rows)), j.quote(text), "%s, the list has %s, and the page still says %s", j.with(filter), rowsWord(len(found.Rows)), j.quote(text))
			f.Key, f.Literal = unnumbered(text), text
			return
		}
	}
}

func isChoice(v *facts.View, text string) bool {
	return slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Is("select") && strings.Contains(text, c.Field.Value) && digits.MatchString(c.Field.Value)
	})
}
