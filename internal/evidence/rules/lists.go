package rules

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

func isWordy(text string) bool {
	return len(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)) > 1
}

// canName reports whether a cell has words that are neither a time nor an id drawn at random.
func canName(cell string) bool {
	word, _, _ := strings.Cut(cell, " ")
	dated := strings.ContainsAny(cell, "0123456789") && (timeless(cell) != cell || len(cell) < 24 && len(anyDatesIn(cell)) > 0)
	return isWordy(cell) && !strings.HasSuffix(cell, ":") && !strings.HasSuffix(cell, "：") && !isGenerated(word) && !dated && timeless(cell) != "{time}"
}

// Title returns the cell by which a person knows a row: its first words that no row nearby shares.
func Title(l facts.List, row int) string {
	const nearby = 12
	if row < 0 || row >= len(l.Rows) {
		return ""
	}
	first := ""
	for _, cell := range l.Rows[row] {
		if !canName(cell) {
			continue
		}
		others := 0
		for i := max(0, row-nearby); i < min(len(l.Rows), row+nearby); i++ {
			if i != row && slices.Contains(l.Rows[i], cell) {
				others++
			}
		}
		if others == 0 {
			return cell
		}
		if first == "" {
			first = cell
		}
	}
	return first
}

func signature(row []string) string { return timeless(strings.Join(row, "\t")) }

func sameRows(a, b facts.List) bool {
	return slices.EqualFunc(a.Rows, b.Rows, func(x, y []string) bool { return slices.Equal(x, y) || signature(x) == signature(y) })
}

// having counts the rows that have a cell.
func having(l facts.List, cell string) (n int) {
	for _, row := range l.Rows {
		if slices.Contains(row, cell) {
			n++
		}
	}
	return n
}

// mentioning counts the rows in which a text stands, in any case.
func mentioning(l facts.List, text string) (n int) {
	for _, row := range l.Rows {
		if strings.Contains(strings.ToLower(oneLine(strings.Join(row, " "))), strings.ToLower(text)) {
			n++
		}
	}
	return n
}

// missing returns the titles of the rows of a that b lacks.
func missing(a, b facts.List) (titles []string) {
	for i := range a.Rows {
		if title := Title(a, i); title != "" && having(b, title) < having(a, title) && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles
}

// looseRows takes for a list the run of plain lines, such as comments, in which a text stands.
func looseRows(v *facts.View, text string) (l facts.List) {
	at := slices.IndexFunc(v.Lines, func(line facts.Line) bool {
		return line.List == 0 && line.Heading == 0 && line.Zone == "" && strings.Contains(line.Text, text)
	})
	if at < 0 {
		return l
	}
	for at > 0 && v.Lines[at-1].Where == v.Lines[at].Where {
		at--
	}
	for _, line := range v.Lines[at:] {
		if line.Where != v.Lines[at].Where {
			break
		}
		l.Rows = append(l.Rows, []string{line.Text})
	}
	return l
}

// MainList returns the longest list of data in reach. It has no rows if there is none.
func MainList(v *facts.View) (main facts.List) {
	for i, l := range v.Lists {
		aside := slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.List == i+1 && (c.Zone == facts.Site || c.Behind) })
		if !aside && weight(l) > weight(main) {
			main = l
		}
	}
	return main
}

func weight(l facts.List) int {
	if len(l.Rows) == 0 {
		return 0
	}
	return len(l.Rows) * min(len(l.Rows[0]), 3)
}

// isWhole reports whether a list seems to show all that it has.
func isWhole(v *facts.View, l facts.List) bool {
	_, first, last, all, _ := rangeIn(v)
	return !isPaged(v) && last-first+1 >= all && (len(l.Rows) < 10 || len(l.Rows)%5 != 0) && len(l.Rows) < 40
}

// sameQuery reports whether two views ask for the same rows. A list often has the site's root for a second address.
func sameQuery(a, b *facts.View) bool {
	if same := filters(a) == filters(b); !same || a.URL == b.URL {
		return same
	}
	here, asked := route(a.URL)
	there, also := route(b.URL)
	for _, query := range []url.Values{asked, also} {
		maps.DeleteFunc(query, func(name string, values []string) bool {
			return values[0] == "" || vocab.Notice.Is(name) || name == "page" && values[0] == "1"
		})
	}
	aliased := (here == "/" || there == "/") && a.Heading() != "" && a.Heading() == b.Heading() && a.Title == b.Title && !areOtherTabs(a, b)
	return (here == there || aliased) && asked.Encode() == also.Encode() && fragmentOf(a.URL) == fragmentOf(b.URL)
}

// fragmentOf is that of an address, unless it is a route.
func fragmentOf(address string) string {
	_, fragment, _ := strings.Cut(address, "#")
	return map[bool]string{false: fragment}[strings.Contains(fragment, "/")]
}

// filters is the state of a view's searches and of its choices outside dialogs.
func filters(v *facts.View) string {
	var state []string
	for _, c := range v.Controls {
		if c.Row == 0 && c.Zone != facts.Panel && (IsSearch(c) || c.Is("select") && len(v.Buttons(c.Form)) == 0) {
			state = append(state, c.Field.Value)
		}
	}
	return strings.Join(state, "\n")
}

var wholeNumber = regexp.MustCompile(`(^|[^\d.,:/-])(\d{1,4})($|[^\d.,:/+%-]|[.,]$|[.,] )`)

// counts has, by their wording, the numbers in a view's short lines outside rows and messages.
func counts(v *facts.View) map[string]facts.Line {
	found, twice := map[string]facts.Line{}, map[string]bool{}
	for _, l := range v.Lines {
		if l.List > 0 || l.Zone == facts.Message || l.Ticking || len(l.Text) > 60 || !digits.MatchString(l.Text) || timeless(l.Text) != l.Text || isPageNumber(v, l) {
			continue
		}
		key := l.Where + " " + unnumbered(l.Text)
		_, known := found[key]
		found[key], twice[key] = l, known
	}
	for key := range found {
		if twice[key] {
			delete(found, key)
		}
	}
	return found
}

// countIn returns the one whole number in a text.
func countIn(text string) (int, bool) {
	m := wholeNumber.FindStringSubmatch(text)
	if m == nil || len(digits.FindAllString(text, 2)) != 1 {
		return 0, false
	}
	n, err := strconv.Atoi(m[2])
	return n, err == nil
}

func rowsWord(n int) string {
	if n == 1 {
		return "1 row"
	}
	return strconv.Itoa(n) + " rows"
}
