package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// bareName is a label or a header without its remark, its marks and its rank in a sort.
func bareName(name string) string {
	name, _, _ = strings.Cut(strings.Replace(name, ", ", " (", 1), " (")
	return letters(digits.ReplaceAllString(name, ""))
}

// unmarked is a header without the arrows of a sort.
func unmarked(header string) string {
	return strings.TrimFunc(header, func(r rune) bool { return !isWordChar(r) })
}

func isTickedRow(c facts.Control) bool { return c.Row > 0 && c.Is("checkbox") && c.Field.Value != "" }

func isSecret(field facts.Control) bool {
	return vocab.OneTime.In(field.Name + " " + field.Field.Key + " " + field.Field.Purpose)
}

// columnFor returns the one column that is named as a field is, or -1.
func columnFor(l facts.List, field facts.Control) int {
	named := func(c facts.Column) bool { return bareName(c.Name) != "" && bareName(c.Name) == bareName(field.Name) }
	if i := slices.IndexFunc(l.Columns, named); i >= 0 && !slices.ContainsFunc(l.Columns[i+1:], named) {
		return i
	}
	return -1
}

// cellFor returns the cell of a row that is named as a field is.
func cellFor(l facts.List, row []string, field facts.Control) (string, bool) {
	if i := columnFor(l, field); i >= 0 && i < len(row) && !isSecret(field) && !field.Is("password", "file", "picker", "multiple", "checkbox", "radio") {
		return row[i], true
	}
	return "", false
}

// isBlank reports whether a cell stands for no value, rightly or as "NaN" does.
func isBlank(cell string) bool {
	n, _, isNumber := numberIn(cell)
	return letters(cell) == "" || isNumber && n == 0 || vocab.Nothing.Is(cell) || nonValues.MatchString(cell) || leftovers.MatchString(cell)
}

// rowWith returns the one row of a list that has a text.
func rowWith(l facts.List, text string) (int, bool) {
	return slices.IndexFunc(l.Rows, func(row []string) bool { return strings.Contains(strings.Join(row, " "), text) }), mentioning(l, text) == 1
}

// isUnfolded reports whether the row with a text has been opened by its own title, and so shows more than it does on a fresh page.
func isUnfolded(v *facts.View, l facts.List, text string) bool {
	row, _ := rowWith(l, text)
	return row >= 0 && slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Chosen && c.Field == nil && c.Row == row+1 && v.ListOf(c).Key == l.Key && (c.Name == "" || strings.HasPrefix(c.Name, head(l.Rows[row][0]))) // a long name is not given
	})
}

func rowTitled(l facts.List, title string) int {
	return slices.IndexFunc(l.Rows, func(row []string) bool { return slices.Contains(row, title) })
}

func columnOf(l facts.List, column int) (cells []string) {
	for _, row := range l.Rows {
		if column < len(row) && letters(row[column]) != "" {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// mark is a control of a row that is on or off.
type mark struct {
	role, name string
	on         bool
}

func marksOf(v *facts.View, l facts.List, row int) (marks []mark) {
	for _, c := range v.Controls {
		if c.Row == row+1 && v.ListOf(c).Key == l.Key && !c.Opens && (c.Is("checkbox") || c.Role == "button" && !vocab.Edit.In(c.Name)) {
			marks = append(marks, mark{c.Role, strings.TrimSpace(strings.Replace(c.Name, Title(v.ListOf(c), row), "", 1)), c.Is("checkbox") && c.Field.Value != "" || c.Field == nil && c.Chosen && c.Name != ""})
		}
	}
	return marks
}

// CellFor returns what a row in the middle of a list has in the column that is named as a field is, or "".
func CellFor(l facts.List, field facts.Control) string {
	for i, column := range l.Columns {
		if cells := columnOf(l, i); len(cells) > 0 && len(bareName(column.Name)) > 2 && strings.Contains(bareName(field.Name+field.Field.Placeholder), bareName(column.Name)) {
			return cells[min(1, len(cells)-1)]
		}
	}
	return ""
}

// IsNone reports whether an option stands for no value.
func IsNone(option string) bool {
	return letters(option) == "" || (vocab.Nothing.Begins(option) || vocab.Absence.Begins(option)) && !vocab.Edit.In(option) && !vocab.Cancel.Is(option)
}
