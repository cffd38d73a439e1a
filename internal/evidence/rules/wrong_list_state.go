package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// recentSteps is how far back a filter or a sort is looked for.
const recentSteps = 10

// filterIn returns the search or the choice that a step applied.
func filterIn(s *Step) (choice, bool) {
	if s.Control == nil {
		return choice{}, false
	}
	if asked, ok := searchIn(s); ok {
		return choice{field: asked.field, option: asked.text, first: earlierOf(s, s)}, true
	}
	return choiceIn(s)
}

// checkFiltersHold looks for an action that brings back rows which a filter has left out: while that filter still shows, or by sorting.
func (j *Judge) checkFiltersHold(s *Step) {
	if s.Control.Zone == facts.Site || s.After.Dialog != "" || vocab.Reset.Begins(s.Control.Name) || s.turnsPage() {
		return
	}
	seen := map[string]bool{}
	for at := s; at != nil && s.Step-at.Step < recentSteps && pathOf(at.After) == pathOf(s.After) && (at.Control != nil || at.isIdle()); at = at.prev {
		filter, ok := filterIn(at)
		if !ok || seen[fieldID(filter.field)] {
			continue
		}
		if seen[fieldID(filter.field)] = true; at != s && filter.option != "" && j.checkFilterHolds(s, at, filter) {
			return
		}
	}
}

func (j *Judge) checkFilterHolds(s, applied *Step, filter choice) bool {
	all := MainList(filter.first.Before)
	found, now := applied.After.List(all.Key), s.After.List(all.Key)
	before := s.begun().Before
	_, _, sorts := sortedColumn(s)
	exact := len(found.Rows) > 0 && having(found, filter.option) == len(found.Rows)
	if isPaged(applied.After) && !exact || !filter.showsIn(before) || !filter.showsIn(s.After) && !sorts || filter.isChip() && s.Control.Place == filter.field.Place {
		return false
	}
	if stray := strayOption(now, filter.field, filter.option); exact && stray != "" && (s.Extends() || asksAnew(s, filter)) && strayOption(before.List(all.Key), filter.field, filter.option) == "" {
		j.reportList(s, filter.first, "holds "+fieldID(filter.field)+all.Key, s.Control, "only rows marked "+j.quote(filter.option), "a row marked "+j.quote(stray),
			"%s, %s drops the filter: it adds a row that is marked %s", j.with(filter), s.did(), j.quote(stray))
		return true
	}
	for i, row := range now.Rows {
		isRow := func(other []string) bool { return signature(other) == signature(row) }
		title := Title(now, i)
		if title == "" || !slices.ContainsFunc(all.Rows, isRow) || having(found, title)+having(before.List(all.Key), title) > 0 || mentioning(facts.List{Rows: now.Rows[i : i+1]}, filter.option) > 0 {
			continue
		}
		how := map[bool]string{true: "which that had left out, though it still shows", false: "and drops that filter"}[filter.showsIn(s.After)]
		j.reportList(s, filter.first, "holds "+fieldID(filter.field)+all.Key, s.Control, "only the rows that the filter found", j.quote(title),
			"%s, %s brings back %s, "+how, j.with(filter), s.begun().did(), j.quote(title))
		return true
	}
	return false
}

// asksAnew reports whether a step has set another filter or an order, beside a list of options that still shows its choice.
func asksAnew(s *Step, kept choice) bool {
	other, ok := filterIn(s)
	return ok && kept.field.Is("select") && kept.showsIn(s.After) && other.field.Zone == kept.field.Zone && !other.isChip() && fieldID(other.field) != fieldID(kept.field)
}

// checkOrderHolds looks for a filter or a deletion that takes a column's order away, and leaves its header marked as sorted.
func (j *Judge) checkOrderHolds(s *Step) {
	from := s.begun()
	if _, filters := filterIn(s); !filters && !Deletes(*from.Control) {
		return
	}
	for at := from.prev; at != nil && s.Step-at.Step < recentSteps && (at.Control != nil || at.isIdle()); at = at.prev {
		before, column, ok := sortedColumn(at)
		if !ok {
			continue
		}
		sorted, now := at.After.List(before.Key), s.After.List(before.Key)
		if column >= min(len(sorted.Columns), len(now.Columns)) || sorted.Columns[column] == before.Columns[column] || now.Columns[column] != sorted.Columns[column] || now.Split {
			return
		}
		_, was := orderOf(columnOf(sorted, column))
		_, still := orderOf(columnOf(from.Before.List(before.Key), column))
		if _, is := orderOf(columnOf(now, column)); was*was == 1 && still != 0 && is == 0 && len(sorted.Rows) > 3 {
			name := j.quote(unmarked(now.Columns[column].Name))
			j.reportList(s, at, "order holds "+before.Key, s.Control, "the order of "+name, j.someOf(columnOf(now, column)),
				"after %s the header %s is still marked as sorted, and its column is in no order: %s", from.did(), name, j.someOf(columnOf(now, column)))
		}
		return
	}
}

// checkChoiceStays looks for a list of options that forgets its choice when the page is turned, or says "all" over the rows that it has narrowed.
func (j *Judge) checkChoiceStays(s *Step) {
	applied := s
	if s.turnsPage() {
		applied = s.prev.acted()
	}
	if applied == nil || applied.Control == nil || pathOf(applied.Before) != pathOf(s.After) || j.hasInferredSince(s) {
		return
	}
	chosen, ok := choiceIn(applied)
	now, shows := facts.Control{}, false
	if ok && !chosen.isChip() {
		now, shows = Twin(s.After, chosen.field)
	}
	if !shows || chosen.showsIn(s.After) {
		return
	}
	all := MainList(chosen.first.Before)
	found, value := s.After.List(all.Key), j.shown(now, now.Field.Value)
	if applied != s && chosen.showsIn(applied.After) && now.Field.Value == now.Field.Options[0] && len(found.Rows) > 0 {
		j.reportList(s, chosen.first, "paging "+all.Key, s.Control, j.quote(chosen.option), value, "%s, %s sets that back to %s", j.with(chosen), s.did(), value)
	}
	named := slices.ContainsFunc(s.News, func(l facts.Line) bool { return l.List == 0 && strings.Contains(l.Text, chosen.option) })
	if applied == s && s.Loaded() && !named && vocab.Resting.Begins(now.Field.Value) && len(found.Rows) > 0 && having(found, chosen.option) == len(found.Rows) && having(all, chosen.option) < len(all.Rows) {
		j.reportList(s, chosen.first, "forgets "+fieldID(now), &chosen.field, j.quote(chosen.option), value, "%s, the list is narrowed, and that field shows %s again", j.with(chosen), value)
	}
}

// checkHides looks for a switch that is named for hiding rows, and adds some when it is turned on or takes some when it is turned off.
func (j *Judge) checkHides(s *Step) {
	c := *s.Control
	if c.Row > 0 || !c.Is("checkbox") && c.Role != "switch" || !vocab.Hide.In(c.Name) || vocab.Negation.In(c.Name) || pathOf(s.Before) != pathOf(s.After) {
		return
	}
	now := s.After.Where(func(o facts.Control) bool { return o.Place == c.Place && o.Name == c.Name })
	if len(now) != 1 || isOn(now[0]) == isOn(c) {
		return
	}
	on, off := s.After, s.Before
	if isOn(c) {
		on, off = off, on
	}
	with := MainList(on)
	without := off.List(with.Key)
	if more := missing(with, without); len(more) > 0 && len(missing(without, with)) == 0 && len(without.Rows) > 0 {
		j.reportList(s, s, "hides "+j.causeOf(s), &c, "fewer rows while it is on", "more rows", "%s works the wrong way round: the list has %s only while it is on", c.Called(), j.quote(more[0]))
	}
}
