package rules

import (
	"maps"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
)

// checkFilterSurvives looks for a next page with rows that lack what all on this one were filtered for.
func (j *Judge) checkFilterSurvives(s *Step, first, second facts.List) bool {
	for _, c := range s.Before.Where(func(c facts.Control) bool {
		return c.Row == 0 && (IsSearch(c) || c.Is("select")) && c.Field.Value != ""
	}) {
		value := c.Field.Value
		if mentioning(first, value) < len(first.Rows) || mentioning(second, value) == len(second.Rows) {
			continue
		}
		now, _ := Twin(s.After, c)
		if (now.Field == nil || now.Field.Value == value) && !c.Is("select") && mentioning(second, value) > 0 {
			continue // it may search what the rows do not show
		}
		from := s
		for at := s.prev; at != nil && s.Step-at.Step < 4; at = at.prev {
			if at.Control != nil && at.Control.Field != nil && fieldID(*at.Control) == fieldID(c) {
				from = at
			}
		}
		j.reportList(s, from, "paging "+first.Key, s.Control, "rows with "+j.quote(value), "rows without it",
			"with %s set to %s, %s drops the filter: the next page has rows without that", label(c), j.quote(value), s.did())
		return true
	}
	return false
}

// checkTotalSurvives looks for a count that a filter has lowered, and that is the whole list's again on the next page.
func (j *Judge) checkTotalSurvives(s *Step, list facts.List) bool {
	applied := s.prev.acted()
	if applied == nil {
		return false
	}
	filter, ok := filterIn(applied)
	if !ok || filter.option == "" {
		return false
	}
	narrow, now := counts(s.Before), counts(s.After)
	for _, key := range slices.Sorted(maps.Keys(now)) {
		found, counted := countIn(narrow[key].Text)
		if all, _ := countIn(now[key].Text); counted && found > len(list.Rows) && all > found && hasSaid(applied, key, now[key].Text) {
			j.reportList(s, filter.first, "paging "+list.Key, s.Control, j.quote(narrow[key].Text), j.quote(now[key].Text),
				"%s, %s drops the filter: the page said %s, and the next says %s", j.with(filter), s.did(), j.quote(narrow[key].Text), j.quote(now[key].Text))
			return true
		}
	}
	return false
}

// hasSaid reports whether a count had a text shortly before a step.
func hasSaid(s *Step, key, text string) bool {
	for at := s; at != nil && s.Step-at.Step < recentSteps; at = at.prev {
		if counts(at.Before)[key].Text == text {
			return true
		}
	}
	return false
}

// checkQuerySurvives looks for a link to the next page that leaves a word out of the address: one that all rows so far had, or without which they come again.
func (j *Judge) checkQuerySurvives(s *Step, first, second facts.List) bool {
	_, was := route(s.Before.URL)
	_, now := route(s.After.URL)
	for _, name := range slices.Sorted(maps.Keys(was)) {
		value := was.Get(name)
		if now.Has(name) || !isWordy(value) || pathOf(s.Before) != pathOf(s.After) {
			continue
		}
		filtered := mentioning(first, value) == len(first.Rows) && mentioning(second, value) < len(second.Rows)
		if repeated := len(missing(second, first)) < len(second.Rows)-1 && Title(second, 0) != ""; filtered || repeated {
			j.reportList(s, s, "paging "+first.Key, s.Control, "an address with "+j.quote(name+"="+value), "one without it",
				"%s leaves %s out of the address, and the next page has %s", s.did(), j.quote(name+"="+value), map[bool]string{true: "rows without that", false: "rows of the one before"}[filtered])
			return true
		}
	}
	return false
}
