package gauge

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/labs"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// commonPrefix is the length of the whole runes with which a and b both begin.
func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(b) && !utf8.RuneStart(b[n]) && n < len(a) && !utf8.RuneStart(a[n]) {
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

var (
	// In prose, these come before and after a word such as "undefined".
	proseBefore = named(`(["“‘'«` + "`" + `]|\b(is|are|was|were|be|been|left|remains?|stays?|still|an?|the|or|not|returns?|shows?|says|displays?|prints?|fix|handle|why|about|means|called|word|value|yields?|gives?|becomes?|and|with|vs\.?) )$`)
	proseAfter  = named(`^(["”’»` + "`" + `]|-\w| (is|are|means|stands|and|or|vs|behaviou?rs?|variables?|values?|terms?|symbols?|references?|errors?|index|propert|method|function|check|handling|pointer|hypothesis|territory|when|if)\b)`)
	// Where a value belongs, these do.
	valueBefore = named(`([:#=(/·|•×@\p{Sc}\d–—-] ?|\b(by|of|as|hello|hi|welcome|back|dear|thanks|in|on|at|to|from|for|have|has|due|page|total),? )$`)
	valueAfter  = named(`^( ?[%/·|•×°\p{Sc}]|:\w| (\w+s|left|ago|of|kg|km|min|px|selected|unread|new|more)\b| \w+\(s\))`)
	greeting    = named(`(: |\b(by|hello|hi|welcome|back|dear),? )$`)
	welcome     = named(`\b(hello|hi|welcome|back|dear|thanks|thank you),? $`)
	counted     = named(`\b(have|has|showing|found) $`)
	properName  = regexp.MustCompile(`^ \p{Lu}\p{Ll}+ \p{Lu}`)
	noNoun      = regexp.MustCompile(`^(: | [\p{Lu}\d(·|–—])`)
	markup      = named(`html|entit|escap|encod|ampersand|written`)
	sentence    = named(`\b(is|are|was|were|be|been|an?|the|this|that|it|not|can|may|will|considered|becomes?|remains?)\b|[.?!]$`)
	amount      = named(`\b(total|balance|price|score|average|cost|name) is $`)
	instruction = named(`\b(use|type|write|insert|enter|placeholders?|variables?|e\.g|such as|example|templates?|syntax|replaced?|like)\b`)
	// governing words make an adjective or an object of what follows them in a clause.
	governing   = named(`\b(is|are|was|were|be|been|an?|the|this|that|it|not|can|may|will|considered|\w+ly|(become|remain|leave|keep|make|stay|get|see|avoid|return)s?|left|kept|made|got|null|nan)\b`)
	sentenceEnd = named(`[.!?] `)
	clauseEnd   = named(`[.!?;:] `)
	addresses   = named(`\S+@\S+|\S+\.(com|org|net|test)\S*`)
	explanation = named(`\b(means|prints?|returns?|such as|example|shows?|instead of|why)\b`)
)

// isDebris tells a program's leavings from prose that mentions them.
func isDebris(d Debris) bool {
	before, after, _ := strings.Cut(d.Line, d.Token)
	before, after = addresses.ReplaceAllString(before, "address"), addresses.ReplaceAllString(after, "address")
	words := len(strings.Fields(d.Line))
	switch token := d.Token; {
	case d.Term:
		return false
	case token == "null":
		return greeting.MatchString(before) && words <= 8 && strings.Trim(after, "!.") == ""
	case strings.HasPrefix(token, "undefined") || token == "NaN" || token == "Invalid Date":
		first, _ := utf8.DecodeRuneInString(after)
		last, _ := utf8.DecodeLastRuneInString(before)
		if token == "NaN" && (unicode.IsLetter(last) || unicode.IsLetter(first) && !strings.HasPrefix(after, "px") && !strings.HasPrefix(after, "NaN")) {
			return false
		}
		if token == "NaN" && before == "" && properName.MatchString(after) && !valueAfter.MatchString(after) {
			return false
		}
		if amount.MatchString(before) && strings.Trim(after, "!.") == "" {
			return true
		}
		if proseBefore.MatchString(before) || proseAfter.MatchString(after) {
			return false
		}
		listed := token == "undefined" && (before == "" || after == "") && words <= 12 && !sentence.MatchString(d.Line)
		// As an adjective, it would have a noun after it or a verb before it.
		clause := clauseEnd.Split(before, -1)
		adrift := token == "undefined" && noNoun.MatchString(after) && !governing.MatchString(clause[len(clause)-1])
		return d.Alone || words <= 3 || listed || adrift || words <= 16 && (valueBefore.MatchString(before) || valueAfter.MatchString(after))
	case strings.HasPrefix(token, "&"):
		return words > 1 && !instruction.MatchString(d.Line) && !markup.MatchString(d.Line)
	case token[0] == '{' && token[1] != '{' && token[1] != '%':
		return !instruction.MatchString(before+" "+after) && (welcome.MatchString(before) || counted.MatchString(before) && valueAfter.MatchString(after))
	case token[0] == '{' || strings.HasPrefix(token, "%(") || strings.HasPrefix(token, "${") || strings.HasPrefix(token, "<%"):
		earlier := sentenceEnd.Split(before, -1)
		return !instruction.MatchString(earlier[len(earlier)-1] + " " + sentenceEnd.Split(after, 2)[0])
	}
	return !strings.HasSuffix(before, `"`) && !strings.HasSuffix(before, "“") && (words <= 4 || !explanation.MatchString(before+" "+after))
}

func (g *Gauge) judgeDebris(p Page) {
	const longestQuote = 80
	for _, d := range p.Debris {
		own := slices.ContainsFunc(g.typed, func(typed string) bool { return strings.Contains(typed, d.Token) })
		// Mangled input is lost input.
		mangled := (!isASCII(d.Token) || d.Token[0] == '&') && (g.withoutTyped(d.Line) != d.Line || slices.ContainsFunc(g.typed, func(typed string) bool {
			return slices.ContainsFunc(garblings(typed), func(form string) bool { return strings.Contains(d.Line, form) })
		}))
		if own || mangled || !isDebris(d) {
			continue
		}
		key, text := shapeOf(d.Token+d.Place), `the page shows "`+d.Token+`"`
		if !isASCII(d.Token) || d.Token[0] == '&' {
			key, text = "mis-decoded "+shapeOf(d.Place), `the page shows the mis-decoded text "`+d.Token+`"`
		}
		// A line is quoted whole or not at all, since half a secret would escape redaction.
		if d.Line != d.Token && len(d.Line) <= longestQuote {
			text += ` in "` + d.Line + `"`
		} else {
			text += " in " + d.Where
		}
		g.add(labs.SignalBrokenText, key, p.Sight, "", "%s", text)
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
