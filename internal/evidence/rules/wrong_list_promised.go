package rules

import (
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
