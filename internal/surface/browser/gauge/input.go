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

// submitted is text that a form has sent, and that may come back on any later page.
type submitted struct {
	Entry
	before Sight
}

var (
	searching = named(`search|filter|query|\bq\b|find`)
	// oneTime are fields that a careful form does not fill in again.
	oneTime = named(`cvc|cvv|card|captcha|otp|code|pin\b|token|secret`)
	saves   = named(`^(save|update|speichern|enregistrer|guardar)\b`)
	// spent are fields whose text a form uses up when it is saved.
	spent   = named(`message|comment|note|reply|reason|summary|change|\b(add|new|tags?|invite|confirm\w*|repeat|current|key)\b`)
	elision = named(`^\W{0,2}(…|\.\.\.|(read |show |see )?more\b)`)
)

func (e Entry) searches() bool { return e.Search || searching.MatchString(e.Key+" "+e.Called) }

// worthKeeping reports whether a person would mind typing it again.
func (e Entry) worthKeeping() bool {
	return e.Typed && !e.Empty && !e.Secret && !e.searches() && !oneTime.MatchString(e.Key+" "+e.Called)
}

func (g *Gauge) judgeForm(a *action, p Page) {
	const remembered, essay = 24, 100
	u := a.use
	if u == nil || !u.Submits {
		return
	}
	var wiped []string
	kept := 0
	for _, e := range u.Entries {
		if !e.Typed || e.Empty || e.Secret || e.searches() {
			continue
		}
		e.Value = oneLine(e.Value)
		g.noteTyped(e.Value)
		g.sent = append(g.sent[max(0, len(g.sent)-remembered+1):], submitted{e, u.Before})
		i := slices.IndexFunc(p.Fields, func(now Entry) bool { return now.Key == e.Key })
		if i >= 0 && p.Fields[i].Empty && e.worthKeeping() && strings.Count(oneLine(p.Text), e.Value) <= strings.Count(oneLine(u.Before.Text), e.Value) {
			wiped = append(wiped, e.Called)
		} else {
			kept++
		}
	}
	if len(wiped) > 0 && saves.MatchString(u.Name) && !g.rejected(a, p) {
		g.judgeSaved(u, p, wiped)
	}
	// Emptying the one field that was wrong is a choice, and so is emptying a form that was accepted.
	if len(wiped) == 0 || len(wiped) == 1 && kept > 0 || !g.rejected(a, p) {
		return
	}
	if len(u.Entries) > 1 || len(u.Entries[0].Value) > essay || slices.ContainsFunc(a.requests, func(r *request) bool { return r.writes() && r.status >= 500 }) {
		g.add(labs.SignalLostInput, "wiped "+u.Key, u.Before, u.Called,
			"when %s is refused, the form comes back without what was entered in %s", u.Called, strings.Join(wiped, ", "))
	}
}

// judgeSaved looks for an entry that a form has dropped while it shows the others as saved.
func (g *Gauge) judgeSaved(u *use, p Page, wiped []string) {
	stays := slices.ContainsFunc(u.Entries, func(e Entry) bool {
		return e.worthKeeping() && slices.ContainsFunc(p.Fields, func(now Entry) bool { return now.Called == e.Called && now.Value == e.Value })
	})
	if i := slices.IndexFunc(wiped, func(called string) bool { return !spent.MatchString(called) }); stays && i >= 0 {
		g.add(labs.SignalLostInput, "dropped "+wiped[i], u.Before, wiped[i], "after %s, %s is empty again, and the form's other entries are kept", u.Called, wiped[i])
	}
}

// rejected reports whether a form's page says that it did not take the form.
func (g *Gauge) rejected(a *action, p Page) bool {
	lines := g.newLines(a.use.Before.Text, p.Text)
	switch before := a.use.Before; {
	case slices.ContainsFunc(lines, func(line string) bool { return praises(line) && !complaint.MatchString(line) }):
		return false
	case slices.ContainsFunc(a.requests, func(r *request) bool { return r.writes() && r.failed() }):
		return (p.Route == before.Route || p.Document != before.Document) && (len(lines) > 0 || p.Alarm != "")
	default:
		return p.Invalid > before.Invalid || p.Alarm != "" && p.Alarm != before.Alarm || slices.ContainsFunc(lines, func(line string) bool {
			return refusal.MatchString(line) || denial.MatchString(line) && strings.Contains(p.Notice+p.Flash, line) && !praise.MatchString(line)
		})
	}
}

var denial = named(`\b(not|cannot|sorry)\b|\b(is|are|does|do|did)n[’']t\b|^(enter|choose|select|provide) (an?|your)\b`)

// judgeWayBack looks whether a step of a form has kept its entries, when the form's own control leads back to it.
func (g *Gauge) judgeWayBack(a *action, p Page) {
	u, step := a.use, g.step
	switch {
	case u == nil:
	case u.Submits && u.Onward:
		if slices.ContainsFunc(u.Entries, Entry.worthKeeping) && !slices.ContainsFunc(p.Fields, func(e Entry) bool { return e.Called == u.Entries[0].Called }) {
			g.step = u
		}
	case step == nil || isStepOf(u):
	case !u.Back:
		g.step = nil // it may have been finished or given up
	default:
		var wiped []string
		for _, e := range step.Entries {
			if e.worthKeeping() && slices.ContainsFunc(p.Fields, func(now Entry) bool { return now.Key == e.Key && now.Called == e.Called && now.Empty }) {
				wiped = append(wiped, e.Called)
			}
		}
		if len(wiped) > 0 {
			g.add(labs.SignalLostInput, "back "+u.Key, u.Before, u.Called, "%s leads back to a form without what was entered in %s", u.Called, strings.Join(wiped, ", "))
		}
	}
}

// isStepOf reports whether a use only answers a question, or goes on to the next.
func isStepOf(u *use) bool {
	return !u.Judged || u.Role == "checkbox" || u.Role == "radio" || u.Onward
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
			g.add(labs.SignalLostInput, "cut "+s.Called, s.before, s.Called,
				"text entered in %s comes back cut to %d characters, and the field states no limit", s.Called, n)
		}
		if g.damaged(s, shown) || slices.ContainsFunc(garblings(s.Value), func(form string) bool { return strings.Contains(shown, form) && !strings.Contains(s.before.Text, form) }) {
			g.add(labs.SignalLostInput, "garbled "+s.Called, s.before, s.Called,
				"text entered in %s comes back garbled: accents, other scripts or punctuation are lost or escaped", s.Called)
		}
	}
}

// damaged reports whether the page shows a value's first and last words, with
// letters lost between them or the marks of a wrong encoding.
func (g *Gauge) damaged(s submitted, shown string) bool {
	words := strings.Fields(s.Value)
	if len(words) < 3 || isASCII(s.Value) {
		return false
	}
	first, last := words[0]+" ", " "+words[len(words)-1]
	if !isASCII(first+last) || len(first) < 4 || len(last) < 4 {
		return false
	}
	for line := range strings.Lines(shown) {
		_, rest, begins := strings.Cut(line, first)
		middle, _, ends := strings.Cut(" "+rest, last)
		again := oneLine(first + middle + last)
		if !begins || !ends || len(again) > 6*len(s.Value) || strings.Contains(again, "…") || strings.Contains(again, "...") ||
			strings.Contains(s.before.Text, again) || slices.Contains(g.typed, again) {
			continue
		}
		if slices.ContainsFunc(g.typed, func(other string) bool {
			return len(other) > len(last) && !strings.Contains(s.Value, other) && strings.HasSuffix(again, other)
		}) {
			continue // the last word is that of the next entry on the line
		}
		lost := strings.ContainsFunc(s.Value, func(r rune) bool { return unicode.IsLetter(r) && !strings.ContainsRune(again, r) })
		marked := strings.ContainsFunc(again, func(r rune) bool { return strings.ContainsRune("?\uFFFD\\;%", r) && !strings.ContainsRune(s.Value, r) })
		if lost || marked || strings.Count(again, "'") > strings.Count(s.Value, "'") {
			return true
		}
	}
	return false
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
