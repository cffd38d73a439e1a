package rules

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// Everywhere is the view of what belongs to the site's header, footer or navigation.
const Everywhere = "*"

var (
	digits    = regexp.MustCompile(`\d+`)
	routeWord = regexp.MustCompile(`^[A-Za-z_][A-Za-z_.:-]*$|^[a-z]+_\d+$`)
)

func unnumbered(text string) string { return digits.ReplaceAllString(text, "#") }

// route splits an address into a path and a query. A fragment that is a path belongs to both.
func route(address string) (path string, query url.Values) {
	u, err := facts.ParseURL(address)
	if err != nil {
		return address, nil
	}
	path, query = u.EscapedPath(), u.Query()
	if inner := strings.TrimPrefix(u.EscapedFragment(), "!"); strings.Contains(inner, "/") {
		inner, rest, _ := strings.Cut(inner, "?")
		more, _ := url.ParseQuery(rest)
		for name, values := range more {
			query[name] = values
		}
		if inner != "/" {
			path += "#" + inner
		}
	}
	return path, query
}

// PageOf is an address without its origin, and with only those parts of its query that are plain words.
func PageOf(address string) string {
	path, query := route(address)
	return path + routing(query, func(string) bool { return true })
}

func routing(query url.Values, keep func(value string) bool) string {
	var parts []string
	for name := range query {
		if value := query.Get(name); routeWord.MatchString(value) && len(value) <= 24 && !vocab.Passing.In(name) && keep(value) {
			parts = append(parts, name+"="+value)
		}
	}
	if slices.Sort(parts); len(parts) == 0 {
		return ""
	}
	return "?" + strings.Join(parts, "&")
}

// isGenerated reports whether a text looks like an id drawn at random: one long word, with digits among its letters or hardly a vowel.
func isGenerated(text string) bool {
	vowels := len(text) - len(strings.NewReplacer("a", "", "e", "", "i", "", "o", "", "u", "").Replace(text))
	return len(text) >= 12 && !strings.ContainsAny(text, " @._%") && isASCII(text) && (len(digits.FindAllString(text, 3)) > 1 || vowels < len(text)/4 && !strings.Contains(text, "-"))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func pathShape(path string, isOwn func(string) bool) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		plain, _ := url.PathUnescape(part)
		if strings.ContainsAny(plain, "0123456789") || isGenerated(part) || isOwn != nil && isOwn(plain) {
			parts[i] = ":id"
		}
	}
	return strings.Join(parts, "/")
}

// ShapeOf names the kind of page at an address. Ids, and what the participant typed, are left out.
func (j *Judge) ShapeOf(address string) string {
	path, query := route(address)
	return pathShape(path, j.IsOwn) + routing(query, func(value string) bool { return !j.IsOwn(value) })
}

var idName = regexp.MustCompile(`(^|_)(id|pk)$|[a-z]I[dD]$`)

// IsOfItem reports whether an address has the id of an item, in its path or its query.
func (j *Judge) IsOfItem(address string) bool {
	_, query := route(address)
	for name := range query {
		if value := query.Get(name); idName.MatchString(name) && (value != "" && digits.FindString(value) == value || isGenerated(value)) {
			return true
		}
	}
	return strings.Contains(j.ShapeOf(address), ":id")
}

// ViewOf is ShapeOf without the parts of the query that only repeat the view's fields.
func (j *Judge) ViewOf(v *facts.View) string { return j.ShapeOf(pageOf(v)) }

func pageOf(v *facts.View) string {
	path, query := route(v.URL)
	for _, c := range v.Controls {
		if c.Field != nil {
			delete(query, c.Field.Key)
		}
	}
	return path + routing(query, func(string) bool { return true })
}

// KeyOf names a control without its row, its numbers and what the participant typed.
func (j *Judge) KeyOf(v *facts.View, c facts.Control) string {
	if c.Row > 0 && c.Name == "" && !c.Nameless && c.Field == nil { // its name has its row's, which is too long to give
		if i := slices.IndexFunc(v.Controls, func(o facts.Control) bool {
			return o.Name != "" && o.Place == c.Place && o.Hint == c.Hint && o.Column == c.Column && (o.Reads == c.Reads || c.Reads == "")
		}); i >= 0 {
			c = v.Controls[i]
		}
	}
	name := c.Name
	isRow := c.Href == "" && len(v.RowOf(c)) > 2 && !slices.ContainsFunc(v.RowOf(c), func(cell string) bool { return !strings.Contains(name, cell) })
	if isRow || c.Row > 0 && c.Wraps && (c.Role == "row" || c.Role == "listitem" || strings.Contains(name, Title(v.ListOf(c), c.Row-1))) {
		return "a row"
	}
	if row := v.RowOf(c); row != nil && !isAction(v, c) {
		for _, cell := range row {
			if len(cell) > 2 && strings.Contains(cell, name) {
				name = ""
			} else if len(cell) > 2 {
				name = strings.Replace(name, cell, "", 1)
			}
		}
	}
	if c.Name = strings.TrimSpace(unnumbered(j.withoutTyped(name))); c.Row > 0 && c.Name == "" && c.Href != "" {
		return "the link of a row"
	}
	return c.Called()
}

// isAction reports whether a control of a row has a name that is not its row's own.
func isAction(v *facts.View, c facts.Control) bool {
	if title := Title(v.ListOf(c), c.Row-1); title != "" && strings.Contains(c.Name, title) {
		return false
	}
	shared := slices.ContainsFunc(v.Controls, func(o facts.Control) bool { return o.List == c.List && o.Row != c.Row && o.Name == c.Name })
	return c.Href == "" && c.Role == "button" || shared && c.Href == "" || vocab.Edit.Is(c.Name) || vocab.Delete.Is(c.Name) ||
		shared && !slices.ContainsFunc(v.ListOf(c).Rows, func(row []string) bool { return !strings.Contains(strings.Join(row, " "), c.Name) })
}

func (j *Judge) noteTyped(text string) {
	if text = oneLine(text); len(text) > 3 && !slices.Contains(j.typed, text) {
		j.typed = append(j.typed, text)
	}
}

// IsOwn reports whether a text holds the start of something typed, in any spelling.
func (j *Judge) IsOwn(text string) bool {
	const start, shortest = 8, 6
	text = letters(text)
	return len(text) >= shortest && slices.ContainsFunc(j.typed, func(typed string) bool {
		typed = letters(typed[:min(len(typed), 3*start)])
		return len(typed) >= shortest && strings.Contains(text, typed[:min(len(typed), start)])
	})
}

// private keeps what a participant typed out of the evidence, unless it made that up.
func (j *Judge) private(text string) string {
	if j.opts.Explores {
		return text
	}
	return j.withoutTyped(text)
}

// withoutTyped replaces what was typed with an ellipsis, also where the page has cut it short.
func (j *Judge) withoutTyped(text string) string {
	const start = 8
	for _, typed := range slices.SortedFunc(slices.Values(j.typed), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		for {
			at := indexWord(text, typed[:min(len(typed), start)], len(typed) <= start)
			if at < 0 {
				break
			}
			text = text[:at] + "…" + text[at+max(commonPrefix(text[at:], typed), min(len(typed), start)):]
		}
	}
	return strings.ToValidUTF8(text, "")
}

// quote gives a text whole or not at all, since half a secret would escape redaction.
// What an explorer made up may be shortened.
func (j *Judge) quote(text string) string {
	const longest = 80
	switch runes := []rune(oneLine(text)); {
	case len(runes) == 0:
		return "empty"
	case len(runes) <= longest:
		return `"` + string(runes) + `"`
	case j.opts.Explores && j.IsOwn(string(runes[:longest/2])):
		return `"` + string(runes[:longest/2]) + `…"`
	}
	return "a long text"
}

func oneLine(text string) string { return strings.TrimSpace(fold.Text(text)) }

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// letters is a text in lower case, without spaces and signs.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordChar(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// commonPrefix is the length of the whole runes with which a and b both begin.
func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(b) && !utf8.RuneStart(b[n]) {
		n--
	}
	return n
}

// indexWord finds part where a word of text begins and, if whole is set, ends.
func indexWord(text, part string, whole bool) int {
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return -1
		}
		i += from
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+len(part):])
		if !isWordChar(before) && (!whole || !isWordChar(after)) {
			return i
		}
		from = i + 1
	}
}

func pathOf(v *facts.View) string { path, _ := route(v.URL); return path }

// lettersOfAddress is letters for the path and the query of an address, in which a text may stand escaped or as a slug.
func lettersOfAddress(address string) string {
	path, query := route(address)
	plain, _ := url.QueryUnescape(path + " " + query.Encode())
	return letters(plain)
}
