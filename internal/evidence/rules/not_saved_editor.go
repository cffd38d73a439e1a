package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// editorOf returns the fields that a row's control has brought up to edit that row.
func editorOf(s *Step) []facts.Control {
	c := s.Control
	if c == nil || c.Row == 0 || c.Field != nil || !s.presses() || !s.done() || s.Write() != nil || s.Sent != nil || s.After.Pending() {
		return nil
	}
	title := Title(s.Before.ListOf(*c), c.Row-1)
	if title == "" || having(s.Before.ListOf(*c), title) != 1 || c.Name != title && !c.Wraps && !vocab.Edit.In(strings.Join([]string{c.Name, c.Reads, c.Hint, c.Href}, " ")) {
		return nil
	}
	for _, field := range s.After.Controls {
		if field.IsText() && !field.Behind && !IsSearch(field) && oneLine(field.Field.Value) == title && fieldBefore(s, field) != field.Field.Value {
			return s.After.Fields(field.Form)
		}
	}
	return nil
}

// checkEditorShowsRow holds the values with which a row's editor opens against that row. Saving would store them.
func (j *Judge) checkEditorShowsRow(s *Step) {
	fields := editorOf(s)
	if len(fields) == 0 {
		return
	}
	written, edited := j.pastOfRow(s)
	if written { // it may be the row that is out of date
		return
	}
	list, row := s.Before.ListOf(*s.Control), s.Before.RowOf(*s.Control)
	for _, field := range fields {
		cell, wrong := contradiction(list, row, field, fields)
		if !wrong || field.Disabled || j.edits[fieldID(field)].step != nil {
			continue
		}
		got := j.shown(field, field.Field.Value)
		kind, from := labs.SignalNotSaved, s
		if before := lastOpened(s, field); edited && before != nil && field.Field.Value != "" && !j.met(kind, fieldID(field)) {
			kind, from = labs.SignalStaleView, before // it is left from another row
		}
		f := j.report(kind, fieldID(field), s, s.After, "the row %s shows %s, and its form opens with %s in %s", j.quote(rowTitle(s)), j.quote(cell), got, label(field))
		j.compares(j.about(f, s.After, &field), from, j.quote(cell), got).Requests = s.Requests
		f.unless = func() bool {
			// Words that one row alone shows may say that it has no value.
			alone := field.Field.Value == "" && !digits.MatchString(cell) && !slices.ContainsFunc(j.meetings[f.ID], func(o *Finding) bool { return o.Expected != f.Expected })
			return alone || fieldIn(s.settled().After, field) != field.Field.Value
		}
		return
	}
}

// lastOpened returns the step that opened the editor before, if a field had the same value in that.
func lastOpened(s *Step, field facts.Control) *Step {
	for at := s.prev; at != nil && at.Before.Document == s.Before.Document; at = at.prev {
		if len(editorOf(at)) > 0 && fieldIn(at.After, field) == field.Field.Value {
			return at
		}
	}
	return nil
}

// contradiction returns the cell of a row that a field of its editor should hold, and whether it plainly holds something else.
func contradiction(l facts.List, row []string, field facts.Control, fields []facts.Control) (string, bool) {
	value := oneLine(field.Field.Value)
	isHeld := func(cell string) bool {
		return slices.ContainsFunc(fields, func(c facts.Control) bool { return strings.EqualFold(c.Field.Value, cell) })
	}
	cell, named := cellFor(l, row, field)
	if field.Is("select") {
		i := slices.IndexFunc(row, func(c string) bool {
			return isWordy(c) && slices.Contains(field.Field.Options, c) && (!named || c == cell) && !isHeld(c)
		})
		return row[max(i, 0)], i >= 0 && !slices.Contains(row, value) && !isBlank(row[i]) && (named || len(l.Columns) == 0 && areOptions(columnOf(l, i), field))
	}
	if !named || isBlank(cell) && isBlank(value) || value != "" && (equivalent(value, cell) || equivalent(cell, value)) {
		return "", false
	}
	isOthers := len(letters(value)) > 3 && (slices.Contains(columnOf(l, columnFor(l, field)), value) || slices.Contains(row, value) && isHeld(cell))
	isEmpty := value == "" && having(l, cell) == 1 && !field.Field.ReadOnly && field.Field.Placeholder != cell
	return cell, isEmpty || isOthers || otherDate(Entry{Control: field}, cell) != "" && !strings.Contains(cell, ":")
}

func areOptions(cells []string, field facts.Control) bool {
	return len(cells) > 2 && !slices.ContainsFunc(cells, func(cell string) bool { return !slices.Contains(field.Field.Options, cell) })
}

// pastOfRow says what was done since a row's page was loaded: whether that row may have been written, and whether another's editor was open.
func (j *Judge) pastOfRow(opened *Step) (written, edited bool) {
	for s := opened.prev; s != nil && s.Before.Document == opened.Before.Document; s = s.prev {
		changes := s.Wrote() && s.Control != nil || s.Sent != nil && s.Sent.Outcome != Refused && len(s.Sent.Tags()) > 0
		written = written || changes && (rowTitle(s) == "" || rowTitle(s) == rowTitle(opened) || j.timesSaved(rowTitle(opened)) > 0)
		edited = edited || len(editorOf(s)) > 0
	}
	return written, edited
}

// checkRenameCarries looks for a row of a fresh page that has the old name of something, while its own editor has the new one chosen.
func (j *Judge) checkRenameCarries(s *Step) {
	for _, field := range editorOf(s) {
		row := s.Before.RowOf(*s.Control)
		if !field.Is("select") || !j.IsOwn(field.Field.Value) || mentioning(facts.List{Rows: [][]string{row}}, head(field.Field.Value)) > 0 {
			continue
		}
		for _, sent := range j.sent {
			if sent.Outcome != Accepted || len(sent.Tags()) == 0 || sent.firstText().Field.Value != field.Field.Value || sent.Step.Before.Document == s.Before.Document {
				continue
			}
			if old := sent.firstText().Was; old != "" && slices.Contains(row, old) && !slices.Contains(field.Field.Options, old) {
				f := j.report(labs.SignalStaleView, "renamed "+fieldID(field), s, s.Before, "%s was renamed to %s, and on a fresh page the row %s still has the old name, although its form has the new one",
					j.quote(old), j.quote(field.Field.Value), j.quote(rowTitle(s)))
				j.compares(j.about(f, s.Before, s.Control), sent.first, j.quote(field.Field.Value), j.quote(old))
				f.Requests, f.Literal = writesOf(sent.Step), old
			}
		}
	}
}
