package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// choice is an option of a filter, as it was applied.
type choice struct {
	field  facts.Control
	option string
	first  *Step
}

// chips is the type of the field that a group of buttons, links or radio buttons stands for.
const chips = "chips"

func (c choice) isChip() bool { return c.field.Is(chips) }

// showsIn reports whether a view still has the filter set.
func (c choice) showsIn(v *facts.View) bool {
	if c.isChip() {
		return slices.ContainsFunc(v.Controls, func(o facts.Control) bool {
			return o.Place == c.field.Place && strings.EqualFold(uncounted(o.Name), c.option) && isOn(o)
		})
	}
	return strings.EqualFold(fieldIn(v, c.field), c.option)
}

func isOn(c facts.Control) bool { return c.Chosen || c.Is("checkbox", "radio") && c.Field.Value != "" }

// with words a filter for the start of a sentence.
func (j *Judge) with(c choice) string {
	if c.isChip() {
		return "with " + j.quote(c.option) + " chosen"
	}
	return "with " + label(c.field) + " set to " + j.shown(c.field, c.option)
}

func uncounted(name string) string {
	if m := announced.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return name
}

// spelling returns an option as a list's cells have it, and its column, or -1.
func spelling(l facts.List, option string) (string, int) {
	for _, row := range l.Rows {
		if i := slices.IndexFunc(row, func(cell string) bool { return strings.EqualFold(cell, option) }); i >= 0 && isWordy(option) {
			return row[i], i
		}
	}
	return option, -1
}

// Chips returns the buttons, links and boxes outside a list that are named as values in its rows are, and stand beside others that are.
func Chips(v *facts.View, l facts.List) []facts.Control {
	fits := v.Where(func(c facts.Control) bool {
		if c.Field != nil && !c.Is("checkbox", "radio") || !c.Usable() || c.Zone == facts.Panel || c.List > 0 && v.ListOf(c).Key == l.Key || len(c.Name) > 40 {
			return false
		}
		value, column := spelling(l, uncounted(c.Name))
		return column >= 0 && !isDistinct(columnOf(l, column)) && having(l, value) < len(l.Rows) && !slices.ContainsFunc(v.Fields(c.Form), func(f facts.Control) bool { return f.IsText() && !IsSearch(f) })
	})
	return slices.DeleteFunc(slices.Clone(fits), func(c facts.Control) bool {
		return !slices.ContainsFunc(fits, func(o facts.Control) bool { return o.Place == c.Place && o.Name != c.Name })
	})
}

// IsMarkedBy reports whether a row has the value for which such a control is named.
func IsMarkedBy(row []string, chip facts.Control) bool {
	_, column := spelling(facts.List{Rows: [][]string{row}}, uncounted(chip.Name))
	return column >= 0
}

// chipIn returns the choice that a step has made by turning on such a control.
func chipIn(s *Step) (choice, bool) {
	c, all := *s.Control, MainList(s.Before)
	if !s.presses() || s.Write() != nil || isOn(c) || pathOf(s.Before) != pathOf(s.After) || s.After.Dialog != "" || sameRows(all, s.After.List(all.Key)) {
		return choice{}, false
	}
	if !slices.ContainsFunc(Chips(s.Before, all), func(o facts.Control) bool { return o.Handle == c.Handle && o.Frame == c.Frame }) {
		return choice{}, false
	}
	option, _ := spelling(all, uncounted(c.Name))
	c.Field = &facts.Field{Key: c.Place, Type: chips}
	for _, o := range s.Before.Where(func(o facts.Control) bool { return o.Place == c.Place }) {
		name, _ := spelling(all, uncounted(o.Name))
		c.Field.Options = append(c.Field.Options, name)
	}
	return choice{c, option, s}, true
}

// choiceIn returns the one choice from a list of options that a step applied.
func choiceIn(s *Step) (choice, bool) {
	c := *s.Control
	if s.Action.Do == labs.ActionSelect && c.Is("select") && c.Row == 0 && (!slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows) || filtersAtOnce(s)) {
		return choice{c, s.Action.Value, s}, true
	}
	if s.Sent == nil || !isQuery(s.Sent) || s.Sent.Outcome == Cancelled || !sendsQuery(s) {
		return chipIn(s)
	}
	edited := slices.DeleteFunc(slices.Clone(s.Sent.Entries), func(e Entry) bool { return !e.Edited })
	if len(edited) != 1 || !edited[0].Is("select") {
		return chipIn(s)
	}
	return choice{edited[0].Control, edited[0].Field.Value, s.Sent.first}, true
}

// filtersAtOnce reports whether a step has left a field's option for all rows, and nothing is to come that could apply that.
func filtersAtOnce(s *Step) bool {
	return vocab.Resting.Begins(s.Control.Field.Value) && !vocab.Nothing.Is(s.Control.Field.Value) && !s.After.Pending() && s.Write() == nil && s.After.Dialog == "" && isAppliedAtOnce(s)
}

// choseBetween reports whether another filter than a search was set after one step and before another.
func choseBetween(from, to *Step) bool {
	for s := to.prev; s != nil && s != from; s = s.prev {
		if s.Control == nil {
			continue
		}
		if _, ok := choiceIn(s); ok {
			return true
		}
	}
	return false
}

// checkChoice holds a filter whose options the rows show against those rows.
func (j *Judge) checkChoice(s *Step) {
	chosen, ok := choiceIn(s)
	field, first := chosen.field, chosen.first
	if !ok || vocab.Sort.In(field.Name+" "+field.Field.Key) || !chosen.isChip() && (vocab.Create.Begins(field.Name) || field.Zone == facts.Panel) { // it may put its option into the list
		return
	}
	all := MainList(first.Before)
	option, _ := spelling(all, chosen.option)
	found, cause := s.After.List(all.Key), "choice "+fieldID(field)+all.Key
	if paged := pagedTo(first); paged != nil && len(found.Rows) == 0 && len(j.listedBy(chosen, all.Key, s).Rows) > 0 {
		j.reportList(s, paged, cause+" later", &field, "its rows", "an empty list", "%s on a later page, the list is empty, though from the first page that finds rows", j.with(chosen))
		return
	}
	// A chip may hide what it names, where there is none for all rows.
	hides := chosen.isChip() && len(found.Rows) == len(all.Rows)-having(all, option) && !slices.ContainsFunc(field.Field.Options, vocab.Resting.Begins)
	if having(all, option) == 0 || hides || j.ViewOf(first.Before) != j.ViewOf(s.After) && !chosen.isChip() {
		return
	}
	for i, row := range all.Rows {
		if title := Title(all, i); slices.Contains(row, option) && having(found, title) == 0 && !s.After.Shows(title) && (!isPaged(s.After) || len(found.Rows) == 0) {
			j.reportList(s, first, cause, &field, "a row "+j.quote(title), rowsWord(len(found.Rows))+" without it",
				"%s, the list lacks %s, which is marked %s", j.with(chosen), j.quote(title), j.quote(option))
			return
		}
	}
	if stray := strayOption(found, field, option); stray != "" && !strings.ContainsAny(option, "0123456789") && (!chosen.isChip() && !isCumulative(found, field, option) || j.wasExact(chosen, all.Key, s)) {
		j.reportList(s, first, cause, &field, "only rows marked "+j.quote(option), "a row marked "+j.quote(stray),
			"%s, the list has a row that is marked %s", j.with(chosen), j.quote(stray))
	}
}

// wasExact reports whether the same choice has shown only rows that are marked with it, and can stand beside no other.
func (j *Judge) wasExact(chosen choice, list string, before *Step) bool {
	then := j.listedBy(chosen, list, before)
	return len(then.Rows) > 0 && having(then, chosen.option) == len(then.Rows) && (!chosen.isChip() || before.prev.acted().called() == "")
}

// listedBy is the list as the same choice left it, since the last write before a step.
func (j *Judge) listedBy(chosen choice, list string, before *Step) facts.List {
	for s := before.prev; s != nil && !s.Wrote(); s = s.prev {
		if s.Control == nil {
			continue
		}
		if was, ok := choiceIn(s); ok && fieldID(was.field) == fieldID(chosen.field) && was.option == chosen.option {
			return s.After.List(list)
		}
	}
	return facts.List{}
}

// strayOption returns another option of a filter, if a row has that and not the chosen one.
func strayOption(l facts.List, field facts.Control, option string) string {
	for _, row := range l.Rows {
		for _, other := range field.Field.Options {
			if other != option && slices.Contains(row, other) && !slices.Contains(row, option) {
				return other
			}
		}
	}
	return ""
}

// isCumulative reports whether a filter may mean "this and above": the chosen rows are there, and some options' are not.
func isCumulative(l facts.List, field facts.Control, option string) bool {
	return having(l, option) > 0 && slices.ContainsFunc(field.Field.Options[1:], func(other string) bool { return having(l, other) == 0 })
}
