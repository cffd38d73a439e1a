package rules

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

const misdecoded = `[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`

// The debris that programs leave.
var (
	// nonValues are words of a programming language, which prose may use too.
	nonValues = regexp.MustCompile(`(undefined)+|NaN|\bnull\b|\bNone\b|Invalid [Dd]ate|\pS ?Infinity|Infinity ?%`)
	leftovers = regexp.MustCompile(strings.Join([]string{
		`\[object [A-Z]\w+\]`, `<nil>`, `<no value>`, `%!\w?\([^)]{0,40}\)?`, `ZgotmplZ`, `\bmap\[\w+:`, `\{\S* ?\S* (true|false)\}`,
		`\b0001-01-01\b`, `\bJan(uary)? 0?1, 0001\b`, `\b0?1\.? \pL{3,}\.?,? 0001\b`, `\b0?1[./]0?1[./]0001\b`, `\b0xc000[\da-f]{6}\b`, `<[\w.]+ object at 0x[\da-f]+>`, `#<[A-Z][\w:]*:0x[\da-f]+>`,
		`\b\d+\.\d*(0{9,}|9{9,})\d\b`,
	}, "|"))
	unfilled = regexp.MustCompile(`\{\{-?\s*[.$]?[A-Za-z_][\w.]*\s*(\|[^{}]*)?\}\}|\$\{[A-Za-z_][\w.]*\}|\{%[^%]*%\}|<%=[^%]*%>|%\([a-z_]+\)[sd]|%\{\w+\}|%[a-z]+_?[g-z][a-z_]+%|(^| )(\{[a-z_0]\w*\}|%[sd])($|[ .,!])`)
	escaped  = regexp.MustCompile(`&(amp|quot|nbsp|lt|gt|apos|[a-z]{1,2}(uml|acute)|#\d+|#x[\da-fA-F]+);|</(a|b|strong|em|span|p|i)>|<br ?/?>|\x{fffd}|` +
		`Ã[\x{a1}-\x{ba}\x{bc}-\x{bf}Ÿœ‰]|Â[\x{a0}-\x{ba}]|â[€‚†œ]` + misdecoded + `|ðŸ|([ÐÑ]` + misdecoded + `){2,}|([ã-é]` + misdecoded + `{2}){2,}`)
	thrown = regexp.MustCompile(`is not a function|is not iterable|is not defined$|Cannot (read|set) propert|\b(Type|Reference|Syntax|Key|Value|Attribute|Integrity|Index)Error\b|Traceback \(most recent|` +
		`\w\.\w+Exception\b|NullPointerException|Unexpected (token|end of JSON)|SQLSTATE|constraint failed|violates \S+( key)? constraint|sql: |strconv\.|runtime error:|parsing time "|` +
		`(Warning|Notice|Deprecated|Fatal error): .* on line \d|translation missing`)
	messageKey = regexp.MustCompile(`^[a-zA-Z][a-zA-Z_-]+(\.[a-zA-Z][a-zA-Z_-]*)+$|^[A-Z]{2,}([._][A-Z]{2,}){2,}$`)
	fileEnding = regexp.MustCompile(`\.([a-z]{1,3}|html|json|yaml|toml|test|local|info|jpeg|webp|docx|xlsx|conf|lock|java|example|internal|cloud|site|shop|tech|blog|[A-Z]\w*)$`)
	nonAddress = regexp.MustCompile(`[/=](undefined|NaN|\[object Object\])($|[/&?#])|/null($|[/?#])`)
)

// brokenText finds a program's debris on the page, in its title, in a dialog or in an address.
func brokenText(j *Judge, s *Step) {
	v := s.After
	if v.Foreign || j.scriptless || v.Status >= 500 {
		return
	}
	if s.Opened != nil {
		j.checkLine(s, facts.Line{Text: s.Opened.Message, Where: "a dialog", Zone: facts.Message})
		return
	}
	lines := s.News
	if s.Loaded() || s.prev == nil {
		lines = v.Lines
	}
	for _, l := range lines {
		if !isDiagnostic(v, l) {
			j.checkLine(s, l)
		}
	}
	if s.Loaded() || s.prev == nil || v.Title != s.Before.Title {
		j.checkLine(s, facts.Line{Text: v.Title, Where: "its title"})
	}
	for _, c := range v.Where(facts.Control.IsText) {
		j.checkField(s, c)
	}
	j.checkAddresses(s)
	j.checkErrorSource(s)
}

var pageSource = regexp.MustCompile(`(?i)<!doctype html|<html[ >]`)

// checkErrorSource looks for the source of the page with which a request has failed, put into a line or a field as if it were data.
func (j *Judge) checkErrorSource(s *Step) {
	i := slices.IndexFunc(s.Requests, func(q *facts.Request) bool { return q.Resource == facts.Data && q.Status >= 400 && q.Status < 500 })
	if i < 0 || s.Control == nil || s.Loaded() {
		return
	}
	where := ""
	if slices.ContainsFunc(s.News, func(l facts.Line) bool { return pageSource.MatchString(l.Text) && !thrown.MatchString(l.Text) }) {
		where = "on the page"
	}
	for _, c := range s.After.Where(facts.Control.IsText) {
		if pageSource.MatchString(c.Field.Value) && !pageSource.MatchString(fieldBefore(s, c)) {
			where = "into " + label(c)
		}
	}
	if q := s.Requests[i]; where != "" {
		f := j.report(labs.SignalBrokenText, "source "+requestKey(q), s, s.After, "%s sends %s, which answers %s, and puts the source of that error page %s", s.did(), q.String(), q.Outcome(), where)
		j.about(f, s.Before, s.Control)
		f.Requests, f.Request = []*facts.Request{q}, q.String()
	}
}

// isDiagnostic reports whether a line is a detail of a page that turns a request down. In development, frameworks list routes and names of code there.
func isDiagnostic(v *facts.View, l facts.Line) bool {
	return v.Status > http.StatusBadRequest && v.Status <= http.StatusGone && v.Status != http.StatusConflict && l.Heading == 0 && l.Zone != facts.Message
}

func (j *Judge) checkField(s *Step, c facts.Control) {
	value, hint := c.Field.Value, c.Field.Placeholder
	if !c.Is("textarea", "editor") && len(value) < 20 && (leftovers.MatchString(value) || slices.Contains([]string{"undefined", "NaN", "null", "None"}, value)) {
		j.checkLine(s, facts.Line{Text: value, Where: c.Called(), Zone: facts.Panel})
	}
	if messageKey.MatchString(hint) && strings.Contains(strings.ToLower(hint), "placeholder") {
		j.reportText(s, facts.Line{Text: hint, Where: c.Called()}, hint, "the translation key ")
	}
}

func (j *Judge) checkLine(s *Step, l facts.Line) {
	token, what := debrisIn(l, s.After)
	if token == "" {
		return
	}
	quoted := slices.ContainsFunc(l.Quoted, func(part string) bool { return strings.Contains(part, token) })
	own := slices.ContainsFunc(j.typed, func(typed string) bool { return strings.Contains(typed, token) })
	suggested := s.Action.Do == labs.ActionFill && messageKey.MatchString(token) && l.Zone != facts.Message && !l.Bad // as an editor of code does
	quoted = quoted || slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {                             // the lines of an editor are its value
		return c.Is("editor") && strings.Contains(oneLine(c.Field.Value), oneLine(l.Text))
	})
	quoted = quoted || (unfilled.MatchString(token) || escaped.MatchString(token) && token[0] == '<') && listsSettings(s.After, l)
	quoted = quoted || unfilled.MatchString(token) && isHelp(s.After, l)
	// Typed text that comes back mangled is lost input.
	if !quoted && !own && !suggested && (!escaped.MatchString(token) || !j.IsOwn(l.Text)) {
		j.reportText(s, l, token, what)
	}
}

// isHelp reports whether a line is a sentence that stands by a field, and may say which placeholders that takes.
func isHelp(v *facts.View, l facts.Line) bool {
	return len(strings.Fields(l.Text)) > 6 && slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.IsText() && strings.Contains(c.Field.Note, head(l.Text))
	})
}

var settingKey = regexp.MustCompile(`^[a-zA-Z]\w*([._]\w+)+$`)

// listsSettings reports whether a line stands in a long table of keys and their values, among which are templates and markup.
func listsSettings(v *facts.View, l facts.Line) bool {
	const fewest = 8
	list := v.ListOf(facts.Control{List: l.List})
	for column := range list.Columns {
		keys := slices.DeleteFunc(columnOf(list, column), func(cell string) bool { return !settingKey.MatchString(cell) })
		if len(keys) >= fewest && 2*len(keys) > len(list.Rows) {
			return true
		}
	}
	return false
}

// debrisIn returns the debris in a line, if it has any, and what that is.
func debrisIn(l facts.Line, v *facts.View) (token, what string) {
	const longest = 400
	if len(l.Text) > longest {
		return "", ""
	}
	for _, sort := range []struct {
		pattern *regexp.Regexp
		what    string
		// counts says whether a match at that place is debris, and no word of the page's own.
		counts func(l facts.Line, from, to int) bool
	}{
		{thrown, "a program's own error, ", isThrown}, {leftovers, "", isLeftover}, {escaped, "the mis-decoded text ", isEscaped},
		{unfilled, "", isUnfilled}, {nonValues, "", isNonValue},
	} {
		if at := sort.pattern.FindStringIndex(l.Text); at != nil && sort.counts(l, at[0], at[1]) {
			return strings.TrimRight(strings.TrimSpace(l.Text[at[0]:at[1]]), ".,!"), sort.what
		}
	}
	if isUnfilledColumn(l, v) {
		return l.Text, ""
	}
	if isMessageKey(l, v) {
		return l.Text, "the translation key "
	}
	return "", ""
}

// isExplained reports whether a part of a line stands in a sentence about it.
func isExplained(l facts.Line, from, to int) bool {
	before, after := l.Text[:from], l.Text[to:]
	quoted := strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`) && len(strings.Fields(l.Text)) > 5 || strings.HasSuffix(before, "“")
	const sentence = 8
	words := strings.Fields(before)
	adjective := len(words) > 0 && vocab.Linking.Is(words[len(words)-1]) && l.Text[from:to] != "NaN"
	subject := vocab.Linking.Begins(after) && len(strings.Fields(after)) > 1
	return quoted || adjective || subject || vocab.Prose.In(before+" "+after) || len(strings.Fields(l.Text)) >= sentence && vocab.Linking.In(l.Text)
}

func isThrown(l facts.Line, from, to int) bool {
	return l.List == 0 && l.Heading == 0 && (l.Zone == facts.Message || l.Bad || strings.Contains(l.Text[from:to], " on line"))
}

func isLeftover(l facts.Line, from, to int) bool {
	return !isExplained(l, from, to) || len(strings.Fields(l.Text)) < 7 || !strings.ContainsAny(l.Text[from:from+1], "<[")
}

func isEscaped(l facts.Line, from, to int) bool {
	return (!isExplained(l, from, to) || l.Text[from] > unicode.MaxASCII) && to-from < len(l.Text)
}

func isUnfilled(l facts.Line, from, to int) bool {
	return !isExplained(l, from, to) && (to-from < len(l.Text) || strings.HasPrefix(l.Text, "{{") && l.List == 0)
}

// isUnfilledColumn reports whether every row has the same bare placeholder. A list of placeholders has each once.
func isUnfilledColumn(l facts.Line, v *facts.View) bool {
	if l.List == 0 || l.List > len(v.Lists) || len(l.Text) < 4 || unfilled.FindString(l.Text) != l.Text {
		return false
	}
	rows := v.Lists[l.List-1].Rows
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(row []string) bool { return !slices.Contains(row, l.Text) })
}

// isNonValue reports whether a word such as "undefined" stands where a value belongs.
func isNonValue(l facts.Line, from, to int) bool {
	token, before, after := l.Text[from:to], l.Text[:from], l.Text[to:]
	if isExplained(l, from, to) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch words := len(strings.Fields(l.Text)); token {
	case "null", "None": // both are words for "nothing" too
		greets := strings.HasSuffix(before, ", ") && words <= 4 && strings.Trim(after, "!.") == ""
		return greets && len(after) > 0 || token == "null" && (greets || l.Text == token && l.Zone == facts.Panel || strings.HasSuffix(before, ": ") && after == "" && words <= 4 || strings.HasPrefix(after, " null"))
	case "NaN":
		return !unicode.IsLetter(last) && (!unicode.IsLower(next) || len(after) <= 3) && words <= 16
	default:
		return words <= 16 && (!unicode.IsLower(next) || !strings.HasPrefix(token, "u"))
	}
}

// isMessageKey reports whether a label is a dotted key, on a page whose other labels are words.
func isMessageKey(l facts.Line, v *facts.View) bool {
	if !messageKey.MatchString(l.Text) || fileEnding.MatchString(l.Text) && !strings.Contains(l.Text, "_") && strings.Count(l.Text, ".") < 2 || l.List > 0 || strings.HasPrefix(l.Text, "www.") {
		return false
	}
	if ending := l.Text[strings.LastIndex(l.Text, ".")+1:]; len(ending) <= 3 && ending != "add" && ending != "new" && ending != "ok" || strings.Contains(strings.ToLower(v.URL), strings.ToLower(l.Text)) {
		return false
	}
	if slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return strings.Contains(c.Href, l.Text) }) { // it names a thing
		return false
	}
	alike := slices.DeleteFunc(slices.Clone(v.Lines), func(o facts.Line) bool { return !messageKey.MatchString(o.Text) })
	names := slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Name == l.Text && (c.Field == nil || !strings.Contains(c.Field.Key, l.Text))
	})
	return len(alike) <= 4 && (names || l.Heading > 0 || l.Zone == facts.Message || strings.Contains(l.Where, "th") || strings.Contains(l.Text, "_") && strings.Contains(l.Text, "."))
}

func (j *Judge) reportText(s *Step, l facts.Line, token, what string) {
	const longestQuote = 120
	cause := unnumbered(token) + l.Where
	if escaped.MatchString(token) {
		cause = "mis-decoded " + l.Where
	} else if list := s.After.ListOf(facts.Control{List: l.List}); fillsRow(list, l.Text) {
		cause = unnumbered(token) + list.Key
	} else if j.hasOtherCause(s.After, l, token) {
		cause += j.textKey(l, token)
	}
	if j.met(labs.SignalBrokenText, cause) || j.repeatsText(s, l, token) {
		return
	}
	place := "in " + l.Where
	if l.Text != token && len(l.Text) <= longestQuote {
		place = `in "` + l.Text + `"`
	}
	f := j.report(labs.SignalBrokenText, cause, s, s.After, `the page shows %s"%s" %s`, what, token, place)
	f.Key, f.Literal, f.Got = j.textKey(l, token), l.Text, token
	if len(l.Text) <= longestQuote {
		f.Got = j.private(l.Text)
	}
	if l.Zone == facts.Site {
		f.View = Everywhere
	}
	if l.Zone == facts.Message && s.Control != nil {
		f.Control = j.private(s.Control.Called())
	}
	if sent := j.lastSaved(); sent != nil && (sent.Step == s || sent.shownIn(s.After)) {
		f.From = sent.first.Step
	}
	f.unless = func() bool {
		return s.next != nil && s.next.isIdle() && l.Zone != facts.Message && s.After.Pending() && !s.next.After.Shows(l.Text)
	}
}

// fillsRow reports whether a row has the same text in more than two columns.
func fillsRow(l facts.List, text string) bool {
	return slices.ContainsFunc(l.Rows, func(row []string) bool { return count(row, text) > 2 })
}

// hasOtherCause reports whether a line's debris follows other words than the first such debris of its page. Rows share theirs.
func (j *Judge) hasOtherCause(v *facts.View, l facts.Line, token string) bool {
	i := slices.IndexFunc(v.Lines, func(o facts.Line) bool {
		if o.List > 0 || o.Where != l.Where || !strings.Contains(o.Text, token) {
			return false
		}
		debris, _ := debrisIn(o, v)
		return debris == token
	})
	return l.List == 0 && i >= 0 && j.textKey(v.Lines[i], token) != j.textKey(l, token)
}

// repeatsText reports whether debris has been met in another place: what a list shows,
// the item's own page shows too, and the title repeats its heading.
func (j *Judge) repeatsText(s *Step, l facts.Line, token string) bool {
	i := slices.IndexFunc(j.ids, func(id string) bool {
		first := j.meetings[id][0]
		same := first.Got == l.Text && len(l.Text) > len(token) || escaped.MatchString(token) && strings.Contains(l.Text, first.Got)
		return first.Kind == labs.SignalBrokenText && (same || l.Where == "its title" && first.Step == s.Step)
	})
	if i >= 0 {
		j.noteView(j.ids[i], j.ViewOf(s.After))
	}
	return i >= 0
}

// textKey names debris by its column, or by the words before it.
func (j *Judge) textKey(l facts.Line, token string) string {
	if column, ok := strings.CutPrefix(l.Where, "the column "); ok {
		// A sorted column may show its rank.
		return unnumbered(token) + " in " + strings.Join(strings.Fields(digits.ReplaceAllString(strings.Trim(column, `"`), "")), " ")
	}
	if start, _, _ := strings.Cut(l.Text, token); l.List == 0 && len(start) < 30 && !j.IsOwn(start) {
		return strings.TrimSpace(unnumbered(start + token))
	}
	return unnumbered(token)
}

// checkAddresses looks at where an action went, and at what it asked the server for.
func (j *Judge) checkAddresses(s *Step) {
	if s.Control == nil {
		return
	}
	addresses := []string{s.After.URL}
	for _, q := range s.Requests {
		if (q.Resource == facts.Data || q.Resource == facts.Page) && !isTelemetry(q) && (q.Failed() || s.Control.Field != nil) {
			addresses = append(addresses, q.URL)
		}
	}
	for _, address := range addresses {
		plain, _ := url.QueryUnescape(address)
		token := strings.Trim(nonAddress.FindString(plain), "/=&?#")
		if token == "" || strings.Contains(s.Before.URL, token) || s.Before.Shows(token) || slices.Contains(j.typed, token) {
			continue
		}
		name := plain[:strings.Index(plain, token)]
		name = name[strings.LastIndexAny(strings.TrimRight(name, "/="), "/?&")+1:]
		if address != s.After.URL && j.isAlwaysAsked(name+token) {
			continue
		}
		f := j.report(labs.SignalBrokenText, "address "+name+token, s, s.Before, `%s asks for an address with "%s" in it`, s.did(), name+token)
		j.about(f, s.Before, s.Control).Got = j.private(name + token)
		return
	}
}

// isAlwaysAsked reports whether a page has that in a request whenever it is opened, and the server takes it. Then no action is to blame, and no harm shows.
func (j *Judge) isAlwaysAsked(part string) bool {
	has := func(q *facts.Request) bool { return strings.Contains(q.URL, part) }
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		return (s.prev == nil || s.Loaded()) && slices.ContainsFunc(s.Requests, has) && !slices.ContainsFunc(s.Requests[:1], has)
	}) &&
		!slices.ContainsFunc(j.Last().Requests, func(q *facts.Request) bool { return has(q) && q.Failed() })
}
