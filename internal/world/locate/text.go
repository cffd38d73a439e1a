package locate

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/humanishtest/humanish/labs"
)

// hit is a line that holds what was looked for.
type hit struct {
	file *file
	line int
}

func (h hit) places() []labs.SourceLine { return []labs.SourceLine{{File: h.file.path, Line: h.line}} }

// What may stand on each side of a literal text: markup, a quotation mark, or a value that is filled in.
const (
	afterTag    = `(?:>|\}\})\s*`
	beforeTag   = `\s*(?:<|\{\{)`
	afterQuote  = "[>\"'`]\\s*"
	beforeQuote = "[\\s:]*(?:[<\"'`]|\\\\n)"
	afterValue  = `(?:\}|%>|%[\w.+#]+|\+\s*["'])\s*`
	beforeValue = `[\s:]*(?:\$?\{|<%|["']?%[\w.+#]|["']\s*[+,])`
)

const (
	mostWords = 16
	// leastPart is the least number of letters by which a part of a text is known.
	leastPart = 5
)

// Text returns the line that holds a text, or its beginning or end beside a value
// that is filled in. Among several, the HTML of the page decides, if it is given.
func (m *Module) Text(text, page string) []labs.SourceLine { return choose(m.textHits(text), page) }

func (m *Module) textHits(text string) []hit {
	words := strings.Fields(text)
	if len(words) == 0 || isDebris(text) {
		return nil
	}
	if len(words) > mostWords {
		return m.search(afterQuote, words[:mostWords], ``)
	}
	for _, sides := range [][2]string{{afterTag, beforeTag}, {afterQuote, beforeQuote}} {
		if hits := m.search(sides[0], words, sides[1]); hits != nil {
			return hits
		}
	}
	for n := len(words); n > 0; n-- {
		var hits []hit
		if start := words[:n]; isTelling(start) {
			hits = m.search(afterQuote, start, beforeValue)
		}
		if end := words[len(words)-n:]; hits == nil && isTelling(end) {
			hits = m.search(afterValue, end, beforeQuote)
		}
		if hits != nil {
			return hits
		}
	}
	return nil
}

// isDebris reports whether text is a word that a program prints by mistake, and that code also compares with.
func isDebris(text string) bool {
	return slices.Contains([]string{"undefined", "null", "NaN", "[object Object]", "<nil>"}, strings.TrimSpace(text))
}

func isTelling(words []string) bool {
	text := strings.Join(words, " ")
	return utf8.RuneCountInString(text) >= leastPart && !isDebris(text)
}

var (
	commentLine = regexp.MustCompile(`^\s*(//|/?\*|#|<!--)`)
	// labLine is one of a test that names the text in order to use it.
	labLine = regexp.MustCompile(`\b(labs|assert|require|gomega|t)\.|\b(Expect|expect|HaveSignal|It|Entry)\(`)
)

// search returns the lines at which words stand between two patterns. Tests count
// only if nothing else has the words, as when a test holds the app.
func (m *Module) search(before string, words []string, after string) []hit {
	forms, plain := make([]string, len(words)), ""
	for i, word := range words {
		forms[i] = regexp.QuoteMeta(word)
		if escaped := html.EscapeString(word); escaped != word {
			forms[i] = "(?:" + forms[i] + "|" + regexp.QuoteMeta(escaped) + ")"
		} else if len(word) > len(plain) {
			plain = word
		}
	}
	pattern, err := regexp.Compile(before + "(" + strings.Join(forms, `(?:\s|&nbsp;)+`) + ")" + after)
	if err != nil { // a page's text need not be UTF-8
		return nil
	}
	found := map[bool][]hit{}
	for _, f := range m.files() {
		if !strings.Contains(f.text, plain) {
			continue
		}
		for _, at := range pattern.FindAllStringSubmatchIndex(f.text, -1) {
			h := hit{f, f.lineAt(at[2])}
			if line := f.line(h.line); !commentLine.MatchString(line) && (!f.test || !labLine.MatchString(line)) {
				found[f.test] = append(found[f.test], h)
			}
		}
	}
	if found[false] != nil {
		return slices.Compact(found[false])
	}
	return slices.Compact(found[true])
}

// Link returns the line that has an address with that path, whole or relative.
func (m *Module) Link(urlPath, page string) []labs.SourceLine {
	if len(urlPath) < len("/a") {
		return nil
	}
	const before, after = `(?i:href|src|action|fetch|location|hx-\w+|redirect)[^<>\n]{0,30}?["'` + "`]", `[?#"'` + "`]"
	hits := m.search(before, []string{urlPath}, after)
	for rest := urlPath[1:]; hits == nil && rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		hits = m.search(before+`(?:\.\.?/)*`, []string{rest}, after)
	}
	return choose(hits, page)
}

// staticPart is a text or an attribute's value in a template, without anything filled in.
var staticPart = regexp.MustCompile(`>\s*([^<>{}\s][^<>{}\n]{3,}?)\s*<|="([^"<>{}\n]{4,})"`)

// choose returns the only hit, or the one whose neighbours are most on the page.
// A hit among texts that the page lacks is of another page, or another app.
func choose(hits []hit, page string) []labs.SourceLine {
	const fewTexts = 4
	hits = slices.DeleteFunc(slices.Clone(hits), func(h hit) bool {
		shown, all := h.neighbours(page, false)
		return page != "" && all > fewTexts && 5*shown < all
	})
	if len(hits) == 1 {
		return hits[0].places()
	}
	// What is missing from the page tells more than how much there is around the line.
	h, ok := best(hits, func(h hit) float64 {
		shown, all := h.neighbours(page, true)
		return float64(4 * shown / max(1, all))
	})
	if !ok {
		return nil
	}
	return h.places()
}

// neighbours counts the texts, and perhaps the attributes, around a hit, and those of them that a page has.
func (h hit) neighbours(page string, attributes bool) (shown, all int) {
	const reach = 12
	near := strings.Join(h.file.lines[max(0, h.line-1-reach):min(len(h.file.lines), h.line+reach)], "\n")
	for _, part := range staticPart.FindAllStringSubmatch(near, -1) {
		if part[1] == "" && !attributes {
			continue
		}
		if all++; strings.Contains(page, part[1]+part[2]) {
			shown++
		}
	}
	return shown, all
}

// Element is a control, or another element of a page.
type Element struct {
	Tag        string
	Attributes map[string]string
	// Text is its own text, or its label's.
	Text string
}

// naming are the attributes that can tell an element from all others. The rest only support them.
var naming = strings.Fields("id name for href src action onclick onchange onsubmit placeholder title alt aria-label data-testid hx-get hx-post hx-put hx-delete")

// Element returns the line that has most of what is rare about an element.
func (m *Module) Element(e Element, page string) []labs.SourceLine {
	candidates := m.textHits(e.Text)
	clues := [][]hit{candidates}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		words := strings.Fields(e.Attributes[name])
		if len(words) == 0 || len(words) > mostWords {
			continue
		}
		hits := m.search(`(?i:\b`+regexp.QuoteMeta(name)+`(?:Name)?)\s*=\s*\{?\\?["'`+"`]", words, `\\?["'`+"`]")
		clues = append(clues, hits)
		for _, h := range hits {
			opens := strings.Contains(strings.Join(h.file.lines[max(0, h.line-3):h.line], "\n"), "<"+e.Tag)
			// Anything may share a class, so that alone counts only for an element without a text.
			if (opens && name == "class" && e.Text == "" || slices.Contains(naming, name)) && !slices.Contains(candidates, h) {
				candidates = append(candidates, h)
			}
		}
	}
	top := leaders(candidates, func(h hit) (score float64) {
		for _, hits := range clues {
			if slices.ContainsFunc(hits, h.isBeside) {
				score += 1 / float64(len(hits))
			}
			if slices.Contains(hits, h) {
				score += 1 / float64(len(hits))
			}
		}
		return score
	})
	return choose(slices.CompactFunc(top, hit.isBeside), page)
}

// isBeside reports whether two hits may be lines of one element.
func (h hit) isBeside(other hit) bool {
	const reach = 6
	if h.file != other.file || max(h.line, other.line)-min(h.line, other.line) > reach {
		return false
	}
	between := strings.Join(h.file.lines[min(h.line, other.line)-1:max(h.line, other.line)-1], "\n")
	return !strings.Contains(between, "</") && !strings.Contains(between, "/>")
}
