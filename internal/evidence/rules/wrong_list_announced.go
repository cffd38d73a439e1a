package rules

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

var announced = regexp.MustCompile(`^(\D+?) ?(?:[(（](\d{1,2})[)）]| (\d{1,2}))$`)

// Announces returns the number in the name of a control such as "Drafts (3)", or 0.
func Announces(c facts.Control) int {
	m := announced.FindStringSubmatch(c.Name)
	if m == nil || c.Field != nil && !c.Is("radio", "checkbox") {
		return 0
	}
	n, _ := strconv.Atoi(m[2] + m[3])
	return n
}

// rowsAfter counts the rows to which a step has led, if it shows them all.
func rowsAfter(s *Step) (rows int, ok bool) {
	list := MainList(s.After)
	for _, l := range s.After.Lists {
		if l.Key == list.Key || !sameRows(l, s.Before.List(l.Key)) {
			rows += len(l.Rows)
		}
	}
	return rows, s.presses() && s.Changed() && s.After.Dialog == "" && isWhole(s.After, list)
}

// checkAnnouncedCount looks for such a control that leads to fewer rows. It counts rows if the view is named for it,
// or if one beside it has led to as many as it said.
func (j *Judge) checkAnnouncedCount(s *Step) {
	n, name := Announces(*s.Control), uncounted(s.Control.Name)
	numbered := !strings.ContainsAny(s.Control.Name, ")）") && s.Before.URL != s.After.URL && headsPanel(s.After, s.Control.Name) && !headsPanel(s.Before, s.Control.Name) // as "Room 12" is
	if n == 0 || numbered && (s.Control.Row > 0 || j.IsOfItem(s.After.URL)) {
		return
	}
	list := MainList(s.After)
	rows, whole := rowsAfter(s)
	if !whole || rows >= n || addsUpTo(s.After, list, n) {
		return
	}
	isSibling := func(c facts.Control) bool {
		return c.Place == s.Control.Place && Announces(c) > 0 && uncounted(c.Name) != name
	}
	isFilter := strings.Contains(s.After.Heading(), name) || mentioning(list, name) == len(list.Rows) || s.Before.Heading() == s.After.Heading() && !sameRows(list, s.Before.List(list.Key))
	plain := rows > 0 && isFilter && (slices.ContainsFunc(s.Before.Controls, isSibling) || strings.HasSuffix(s.Control.Name, ")"))
	f := j.reportList(s, s, "announced "+s.Control.Place, s.Control, rowsWord(n), rowsWord(rows), "%s announces %d, and leads to a list of %s", s.did(), n, rowsWord(rows))
	settles := f.unless
	f.Target, f.unless = labs.Target{}, func() bool {
		return settles() || !plain && !slices.ContainsFunc(j.steps, func(o *Step) bool {
			if o.Control == nil || !isSibling(*o.Control) || pathOf(o.After) != pathOf(s.After) || rows > 0 && MainList(o.After).Key != list.Key {
				return false
			}
			theirs, whole := rowsAfter(o)
			return whole && theirs == Announces(*o.Control)
		})
	}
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

// CountBeside returns the one whole number in the row whose title is a link, or 0.
func CountBeside(v *facts.View, link facts.Control) int {
	row := v.RowOf(link)
	numbered := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return !digits.MatchString(cell) })
	if link.Href == "" || len(row) < 2 || len(row) > 3 || row[0] != link.Name || len(numbered) != 1 || numbered[0] == link.Name || len(strings.Fields(numbered[0])) > 2 {
		return 0
	}
	n, _ := countIn(numbered[0])
	return n
}

// checkRowCount looks for such a link that leads to fewer rows, where two beside it lead to as many as they say.
func (j *Judge) checkRowCount(s *Step) {
	n := CountBeside(s.Before, *s.Control)
	rows, whole := rowsAfter(s)
	if n == 0 || !whole || rows == 0 || rows >= n || !strings.Contains(s.After.Heading(), s.Control.Name) || len(s.After.Lists) > 1 || mayHideRows(s.After) || addsUpTo(s.After, MainList(s.After), n) {
		return
	}
	// A number that buttons change is a quantity, and rows that lead nowhere may be the parts of an item that has one.
	stepped := slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool {
		return c.List == s.Control.List && c.Row == s.Control.Row && (c.Field != nil && !c.Is("checkbox") || vocab.Plus.Begins(c.Name))
	})
	if stepped || !slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {
		return c.Row > 0 && c.Href != "" && c.Name == Title(s.After.ListOf(c), c.Row-1)
	}) {
		return
	}
	// A row that is blank, or built otherwise, is not in the list.
	hasBlank := slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Outcome == Accepted && o.Entries[0].IsText() && o.Entries[0].Edited && strings.TrimSpace(o.Entries[0].Field.Value) == "" && !isQuery(o)
	})
	if hasBlank || slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.List > 0 && linesLike(s.After, l) == n }) {
		return
	}
	f := j.reportList(s, s, "announced "+s.Control.Place, s.Control, rowsWord(n), rowsWord(rows), "the row %s has the count %d, and its link leads to a list of %s", j.quote(s.Control.Name), n, rowsWord(rows))
	settles := f.unless
	f.Target, f.unless = labs.Target{}, func() bool {
		right := map[string]bool{}
		for _, o := range j.steps {
			if o.Control != nil && o.Control.Place == s.Control.Place && o.Control.Name != s.Control.Name && CountBeside(o.Before, *o.Control) > 1 {
				if theirs, whole := rowsAfter(o); whole && theirs == CountBeside(o.Before, *o.Control) {
					right[o.Control.Name] = true
				}
			}
		}
		return settles() || len(right) < 2 && !j.opts.Confirms
	}
}
