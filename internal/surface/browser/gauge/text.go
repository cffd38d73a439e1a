package gauge

import (
	"html"
	"regexp"
	"slices"
	"strconv"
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
	valueAfter  = named(`^( ?[%/·|•×°\p{Sc}]|:\w| (\w+s|left|ago|of|kg|km|min|px)\b)`)
	greeting    = named(`(: |\b(by|hello|hi|welcome|back|dear),? )$`)
	amount      = named(`\b(total|balance|price|score|average|cost|name) is $`)
	instruction = named(`\b(use|type|write|insert|enter|placeholders?|variables?|e\.g|such as|example|templates?|syntax|replaced?|like)\b`)
	explanation = named(`\b(means|prints?|returns?|such as|example|shows?|instead of|why)\b`)
)

// isDebris tells a program's leavings from prose that mentions them.
func isDebris(d Debris) bool {
	before, after, _ := strings.Cut(d.Line, d.Token)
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
		if amount.MatchString(before) && strings.Trim(after, "!.") == "" {
			return true
		}
		if proseBefore.MatchString(before) || proseAfter.MatchString(after) {
			return false
		}
		return d.Alone || words <= 3 || words <= 16 && (valueBefore.MatchString(before) || valueAfter.MatchString(after))
	case strings.HasPrefix(token, "{{") || strings.HasPrefix(token, "${") || strings.HasPrefix(token, "<%"):
		return !instruction.MatchString(before + " " + after)
	}
	return !strings.HasSuffix(before, `"`) && !strings.HasSuffix(before, "“") && (words <= 4 || !explanation.MatchString(d.Line))
}

func (g *Gauge) judgeDebris(p Page) {
	const longestQuote = 80
	for _, d := range p.Debris {
		own := slices.ContainsFunc(g.typed, func(typed string) bool { return strings.Contains(typed, d.Token) })
		// Mangled input is lost input.
		mangled := !isASCII(d.Token) && (g.withoutTyped(d.Line) != d.Line || slices.ContainsFunc(g.typed, func(typed string) bool {
			return slices.ContainsFunc(garblings(typed), func(form string) bool { return strings.Contains(d.Line, form) })
		}))
		if own || mangled || !isDebris(d) {
			continue
		}
		text := `the page shows "` + d.Token + `"`
		if !isASCII(d.Token) {
			text = `the page shows the mis-decoded text "` + d.Token + `"`
		}
		if d.Line != d.Token && len(d.Line) <= longestQuote {
			text += ` in "` + d.Line + `"`
		}
		g.add(labs.SignalBrokenText, d.Token+shapeOf(d.Place), p.Sight, "", "%s", text)
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// submitted is text that a form has sent, and that may come back on any later page.
type submitted struct {
	Entry
	before Sight
}

var (
	searching = named(`search|filter|query|\bq\b|find`)
	// oneTime are fields that a careful form does not fill in again.
	oneTime = named(`cvc|cvv|card|captcha|otp|code|pin\b|token|secret`)
	elision = named(`^\W{0,2}(…|\.\.\.|(read |show |see )?more\b)`)
)

func (g *Gauge) judgeForm(a *action, p Page) {
	const remembered = 12
	u := a.use
	if u == nil || !u.Submits {
		return
	}
	var wiped []string
	kept := 0
	for _, e := range u.Entries {
		if !e.Typed || e.Empty || e.Secret || e.Search || searching.MatchString(e.Key+" "+e.Called) {
			continue
		}
		e.Value = oneLine(e.Value)
		g.noteTyped(e.Value)
		g.sent = append(g.sent[max(0, len(g.sent)-remembered+1):], submitted{e, u.Before})
		i := slices.IndexFunc(p.Fields, func(now Entry) bool { return now.Key == e.Key })
		if i >= 0 && p.Fields[i].Empty && !oneTime.MatchString(e.Key+" "+e.Called) && strings.Count(oneLine(p.Text), e.Value) <= strings.Count(oneLine(u.Before.Text), e.Value) {
			wiped = append(wiped, e.Called)
		} else {
			kept++
		}
	}
	// Emptying the one field that was wrong is a choice, and so is emptying a form that was accepted.
	if len(wiped) == 0 || len(wiped) == 1 && kept > 0 || !g.rejected(a, p) {
		return
	}
	if len(u.Entries) > 1 || slices.ContainsFunc(a.requests, func(r *request) bool { return r.writes() && r.status >= 500 }) {
		g.add(labs.SignalLostInput, "wiped "+u.Key, u.Before, u.Called,
			"when %s is refused, the form comes back without what was entered in %s", u.Called, strings.Join(wiped, ", "))
	}
}

// rejected reports whether a form's page says that it did not take the form.
func (g *Gauge) rejected(a *action, p Page) bool {
	lines := g.newLines(a.use.Before.Text, p.Text)
	if slices.ContainsFunc(a.requests, func(r *request) bool { return r.writes() && r.failed() }) {
		return p.Route == a.use.Before.Route || p.Document != a.use.Before.Document
	}
	return (p.Invalid > a.use.Before.Invalid || slices.ContainsFunc(lines, refusal.MatchString)) &&
		!slices.ContainsFunc(lines, func(line string) bool { return praise.MatchString(line) && !refusal.MatchString(line) })
}

var refusal = named(`error|invalid|required|must|missing|incorrect|wrong|already|taken|too (long|short)|at least|not (a )?valid|(do|does) ?n[o'’]t match|please (enter|fill|choose|select|provide|give|correct|fix)|can[ ']?n?[o'’]?t be|could ?n[o'’]t`)

// judgeReturned looks for text that was submitted and has come back damaged.
func (g *Gauge) judgeReturned(p Page) {
	if len(g.sent) == 0 {
		return
	}
	shown := p.Text
	for _, f := range p.Fields {
		if !f.Typed {
			shown += "\n" + oneLine(f.Value)
		}
	}
	flat := strings.ToLower(oneLine(shown))
	for _, s := range g.sent {
		if strings.Contains(flat, strings.ToLower(s.Value)) {
			continue
		}
		if n := g.cutAt(s, shown); n > 0 {
			g.add(labs.SignalLostInput, "cut "+s.before.Shape+s.Key, s.before, s.Called,
				"text entered in %s comes back cut to %d characters, and the field states no limit", s.Called, n)
		}
		if slices.ContainsFunc(garblings(s.Value), func(form string) bool { return strings.Contains(shown, form) && !strings.Contains(s.before.Text, form) }) {
			g.add(labs.SignalLostInput, "garbled "+s.before.Shape+s.Key, s.before, s.Called,
				"text entered in %s comes back garbled: accents, other scripts or punctuation are lost or escaped", s.Called)
		}
	}
}

// cutAt returns the number of characters at which the page cuts a value, or 0.
func (g *Gauge) cutAt(s submitted, shown string) int {
	const shortest, leastLost, surely = 10, 3, 20
	value, text := strings.ToLower(s.Value), strings.ToLower(shown)
	if len(value) < shortest+leastLost {
		return 0
	}
	best, rest := 0, ""
	for from := text; ; {
		i := strings.Index(from, value[:shortest])
		if i < 0 {
			break
		}
		if n := commonPrefix(from[i:], value); n > best {
			best, rest = n, from[i+n:]
		}
		from = from[i+1:]
	}
	kept, lost := strings.TrimSpace(value[:best]), value[best:]
	next, _ := utf8.DecodeRuneInString(rest)
	end, _ := utf8.DecodeLastRuneInString(value[:best])
	start, _ := utf8.DecodeRuneInString(lost)
	count := utf8.RuneCountInString(kept)
	switch {
	case len(lost) < leastLost || best < shortest || elision.MatchString(rest):
	case isWordChar(end) && isWordChar(next), start > unicode.MaxASCII && next != '\n' && next != utf8.RuneError, strings.ContainsRune(`&'"<`, start):
		// The page goes on differently, so it is other text, or garbled.
	case (!isWordChar(end) || !isWordChar(start)) && (count < surely || strings.ContainsRune(".!?,", end) || strings.ContainsRune("@,.", start)):
		// A first name, a first sentence or the start of an address.
	case strings.Contains(strings.ToLower(s.before.Text), kept):
	case slices.ContainsFunc(g.typed, func(other string) bool { return strings.EqualFold(other, kept) }):
	case statesLimit(s.before.Text+"\n"+shown, count):
	default:
		return count
	}
	return 0
}

func statesLimit(text string, count int) bool {
	n := "(" + strconv.Itoa(count) + "|" + strconv.Itoa(count+1) + ")"
	return regexp.MustCompile(`(?i)\b` + n + ` ?(char|letters)|(max\w*\.?|up to|at most|limit\w*|/):? ?` + n + `\b`).MatchString(text)
}

// garblings are the forms in which the usual mistakes return a value.
func garblings(value string) []string {
	const cp1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ"
	each := func(replace func(r rune) string) string {
		var out strings.Builder
		for _, r := range value {
			if r <= unicode.MaxASCII {
				out.WriteRune(r)
			} else {
				out.WriteString(replace(r))
			}
		}
		return oneLine(out.String())
	}
	bytewise := func(high []rune) string {
		return each(func(r rune) string {
			var out []rune
			for _, b := range []byte(string(r)) {
				if int(b-0x80) < len(high) {
					out = append(out, high[b-0x80])
				} else {
					out = append(out, rune(b))
				}
			}
			return string(out)
		})
	}
	forms := []string{
		html.EscapeString(value), strings.ReplaceAll(value, "&", "&amp;"), strings.ReplaceAll(value, "'", `\'`), strings.ReplaceAll(value, "'", "''"),
		strings.NewReplacer("&", "&amp;", "'", "&#x27;").Replace(value), strings.NewReplacer("&", "&amp;", "'", "&#039;").Replace(value),
	}
	if !isASCII(value) {
		forms = append(forms, bytewise(nil), bytewise([]rune(cp1252)), each(func(r rune) string { return "&#" + strconv.Itoa(int(r)) + ";" }))
		for _, mark := range []string{"?", "\uFFFD", ""} {
			forms = append(forms, each(func(rune) string { return mark }), each(func(r rune) string { return strings.Repeat(mark, utf8.RuneLen(r)) }),
				each(func(r rune) string {
					if r <= unicode.MaxLatin1 {
						return string(r)
					}
					return mark
				}))
		}
	}
	// A form that is part of the value, or very short, could be anything.
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < 4 || strings.Contains(value, form) })
}
