package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

var (
	alphabetic = regexp.MustCompile(`(?i)\b([az]) ?(?:[-–—→]|to|bis|à) ?([az])\b`)
	currency   = regexp.MustCompile(`\p{Sc}|\b(kr|zł|Kč|Ft|CHF|EUR|USD|GBP)`)
)

// checkPromisedOrder holds a list against a choice that names its order: that of the alphabet, or that of prices.
func (j *Judge) checkPromisedOrder(s *Step) {
	name, first := s.Action.Value, s
	if chosen, ok := choiceIn(s); ok && !chosen.isChip() {
		name, first = chosen.option, chosen.first
	} else if s.Action.Do != labs.ActionSelect || s.Control.Row > 0 || s.Control.Zone != "" || s.Write() != nil || s.After.Pending() || !isAppliedAtOnce(s) {
		return // a button may name the order that it will give next
	}
	list := MainList(s.After)
	if len(list.Rows) < 4 || list.Split || list.Key != MainList(first.Before).Key {
		return
	}
	want, fits := promiseOf(name)
	var shown []string
	for column := range list.Rows[0] {
		cells := columnOf(list, column)
		if len(cells) < len(list.Rows) || want == 0 || !fits(cells) {
			continue
		}
		_, dir := orderOf(cells)
		if _, rest := orderOf(columnOf(unpinned(MainList(first.Before), list), column)); dir == want || dir == 2 && shown == nil && currency.MatchString(cells[0]) || dir == 0 && rest == want {
			return
		}
		if shown == nil {
			shown = cells
		}
	}
	// By the alphabet, it may go by a column that is not shown.
	if _, dir := orderOf(shown); shown == nil || alphabetic.MatchString(name) && dir == 0 && !namesTitles(name) {
		return
	}
	j.reportList(s, first, "promised "+list.Key+s.Control.Place, s.Control, "the order "+j.quote(name), j.someOf(shown), "with %s chosen, the rows are not in that order: %s", j.quote(name), j.someOf(shown))
}

// promiseOf returns the direction that an order's name gives, or 0, and a test of the columns that it may be about.
func promiseOf(name string) (dir int, fits func(cells []string) bool) {
	if m := alphabetic.FindStringSubmatch(name); m != nil {
		return strings.Compare(strings.ToLower(m[2]), strings.ToLower(m[1])), func(cells []string) bool {
			return !slices.ContainsFunc(cells, func(cell string) bool { return !canName(cell) || !isASCII(cell) }) && slices.Max(cells) != slices.Min(cells)
		}
	}
	if vocab.Price.In(name) {
		dir = vocab.Rising.Before(vocab.Falling, name)
	}
	return dir, func(cells []string) bool {
		kind, _ := measures(cells)
		return kind == "numbers" && currency.MatchString(cells[0])
	}
}

// namesTitles reports whether an order of the alphabet is said to be that of the items' own names.
func namesTitles(name string) bool {
	rest := alphabetic.ReplaceAllString(name, "")
	return !isWordy(rest) || vocab.Title.Is(rest)
}

// isAppliedAtOnce reports whether no button is in view that could apply the choice which a step has made.
func isAppliedAtOnce(s *Step) bool {
	return !slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {
		return c.Field == nil && c.Row == 0 && (c.Form == s.Control.Form || vocab.Search.In(c.Name)) && !vocab.Reset.Begins(c.Name)
	})
}

// Sorts reports whether a button or a link outside any list is one of several that sort: by the caption before them, or by its address.
func Sorts(v *facts.View, c facts.Control) bool {
	if c.List > 0 || c.Field != nil || c.Zone != "" || !isWordy(c.Name) || isPager(c) || !slices.ContainsFunc(v.Controls, func(o facts.Control) bool { return o.Place == c.Place && o.Name != c.Name }) {
		return false
	}
	if c.Href != "" {
		here, _ := route(v.URL)
		there, _ := route(c.Href)
		return (here == there || here == "/") && slices.ContainsFunc(askedAnew(v.URL, c.Href), func(name string) bool {
			return namesOrder(name) || vocab.Sort.Begins(captionOf(v, c))
		})
	}
	return vocab.Sort.Begins(captionOf(v, c))
}

// namesOrder reports whether a part of a query has a name such as sort or orderBy, and not order_id.
func namesOrder(name string) bool { return vocab.Sort.Begins(name) && !idName.MatchString(name) }

// askedAnew has the names of the parts of the query to which a second address gives another value.
func askedAnew(first, second string) (names []string) {
	_, was := route(first)
	_, now := route(second)
	for name := range now {
		if now.Get(name) != was.Get(name) {
			names = append(names, name)
		}
	}
	return names
}

// captionOf is the short line that stands before a control and its fellows.
func captionOf(v *facts.View, c facts.Control) string {
	i := slices.IndexFunc(v.Lines, func(l facts.Line) bool { return l.List == 0 && c.Name != "" && strings.Contains(l.Text, c.Name) })
	for ; i >= 0; i-- {
		if text := v.Lines[i].Text; !slices.ContainsFunc(v.Controls, func(o facts.Control) bool { return o.Place == c.Place && o.Name == text }) {
			return map[bool]string{true: text}[len(text) < 60 && v.Lines[i].Heading == 0 && v.Lines[i].List == 0]
		}
	}
	return ""
}

// checkChosenOrder is for a list that a choice sorts which names no header. It cannot know by what, so it finds only amounts in the order of text.
func (j *Judge) checkChosenOrder(s *Step) bool {
	before, name := MainList(s.Before), cmp.Or(s.Action.Value, s.Control.Name)
	from, says := s, s.Control.Name+" "+s.Action.Value
	if chosen, ok := choiceIn(s); ok {
		from, name, says = chosen.first, chosen.option, says+" "+chosen.field.Name+" "+chosen.field.Field.Key
	}
	after := s.After.List(before.Key)
	if _, _, byColumn := sortedColumn(s); byColumn || s.Control.Row > 0 || sameRows(before, after) || len(after.Rows) < 4 || after.Split {
		return false
	}
	shuffled := len(after.Rows) > 4 && len(before.Rows) == len(after.Rows) && len(missing(before, after)) == 0
	if !shuffled && !vocab.Sort.In(says) && !Sorts(s.Before, *s.Control) && !slices.ContainsFunc(askedAnew(s.Before.URL, s.After.URL), namesOrder) {
		return false
	}
	var amiss []string
	var sort string
	for i := range after.Rows[0] {
		cells := columnOf(after, i)
		if i > slices.IndexFunc(after.Rows[0], canName) {
			cells = uncaptioned(cells, name)
		}
		kind, dir := orderOf(cells)
		if dir*dir == 1 {
			return false
		}
		if dir == 0 && kind != "" && len(cells) == len(after.Rows) && direction(cells) != 0 && !slices.Equal(cells, columnOf(j.firstSeen(before), i)) {
			amiss, sort = cells, kind
		}
	}
	if amiss != nil {
		j.reportList(s, from, "order "+before.Key+sort, s.Control, "the order of their "+sort, j.someOf(amiss), "sorted by %s, the "+sort+" are in the order of text: %s", j.quote(name), j.someOf(amiss))
	}
	return amiss != nil
}

// uncaptioned gives the figures of cells such as "Stock 12", if each begins with a word of the order's name.
func uncaptioned(cells []string, order string) []string {
	var figures []string
	for _, cell := range cells {
		caption, rest, _ := strings.Cut(cell, " ")
		if !isWordy(caption) || !slices.Contains(wordsOf(order), letters(caption)) || !isFigure(rest) {
			return cells
		}
		figures = append(figures, rest)
	}
	return figures
}

// checkPagesShareOrder looks for two pages that such a choice has sorted each by itself.
func (j *Judge) checkPagesShareOrder(s, sorted *Step, first, second facts.List) bool {
	const fewest = 4
	if sorted.Control == nil || len(second.Rows) < fewest || first.Split {
		return false
	}
	from, name := sorted, sorted.Control.Name
	if chosen, ok := choiceIn(sorted); ok && vocab.Sort.In(chosen.field.Name+" "+chosen.option) {
		from, name = chosen.first, chosen.option
	} else if !Sorts(sorted.Before, *sorted.Control) {
		return false
	}
	var end string
	var rest []string
	for column := range first.Rows[0] {
		here, next := columnOf(first, column), columnOf(second, column)
		_, one := orderOf(here)
		_, other := orderOf(next)
		if _, both := orderOf(slices.Concat(here, next)); both*both == 1 {
			return false
		} else if both == 0 && one*other == 1 && len(here) >= fewest && len(next) >= fewest && isDistinct(here) && isDistinct(next) {
			end, rest = j.quote(here[len(here)-1]), next
		}
	}
	if rest != nil {
		j.reportList(s, from, "order on "+first.Key, s.Control, "the order goes on after "+end, j.someOf(rest),
			"sorted by %s, the first page ends with %s, and the next does not go on from there: %s", j.quote(name), end, j.someOf(rest))
	}
	return rest != nil
}
