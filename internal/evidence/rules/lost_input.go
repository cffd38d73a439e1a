package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// lostInput looks for typing that a person would have to do again.
func lostInput(j *Judge, s *Step) {
	if s.After.Foreign || s.Opened != nil {
		return
	}
	if s.Sent != nil && s.Sent.Outcome == Refused {
		j.checkRefusalKeeps(s)
	}
	j.checkTrialKeeps(s)
	j.checkWayBack(s)
	j.checkTabs(s)
	j.checkEnter(s)
	j.checkTypingGoesOn(s)
	j.checkTypingStays(s)
	if s.Sent != nil || s.Loaded() || s.Changed() && s.Action.Do != labs.ActionFill {
		const remembered = 6
		for _, sent := range j.sent[max(0, len(j.sent)-remembered):] {
			j.checkReturned(sent, s)
		}
	}
}

// wipedIn returns the entries worth keeping that a view has lost.
func wipedIn(v *facts.View, entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		if !e.Edited || e.Field.Value == "" || e.Field.Value == e.Was || e.Is("password", "file", "picker") || IsSearch(e.Control) ||
			isSecret(e.Control) || strings.TrimSpace(e.Field.Value) == "" {
			return true
		}
		now, ok := Twin(v, e.Control)
		moved := e.Row > 0 && slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
			return c.Place == e.Place && c.Field != nil && c.Field.Value == e.Field.Value
		})
		return !ok || moved || now.Field.Value != "" && now.Field.Value != e.Was
	})
}

func labels(entries []Entry) string {
	var names []string
	for _, e := range entries[:min(len(entries), 4)] {
		names = append(names, label(e.Control))
	}
	return strings.Join(names, ", ")
}

func (j *Judge) checkRefusalKeeps(s *Step) {
	const essay = 100
	sent := s.Sent
	// Emptying the one field that was wrong is a choice.
	wiped := slices.DeleteFunc(wipedIn(s.After, sent.Entries), func(e Entry) bool {
		now, _ := Twin(s.After, e.Control)
		if s.Loaded() && e.Field.Key == e.Name && !strings.ContainsAny(e.Hint, "#[") {
			return true // it has no name to be sent by, and only feeds a widget
		}
		if last := s.prev.Control; !s.Loaded() && last != nil && last.Handle == e.Handle && len(s.prev.After.Controls) > len(s.prev.Before.Controls) && len(wipedIn(s.After, sent.Entries)) == 1 {
			return true // a widget with a popup has dropped what it could not read, when the focus left it
		}
		return len(e.Field.Value) < essay && (now.Field.Invalid || isBlamed(e.Control, sent.Said) && len(wipedIn(s.After, sent.Entries)) == 1)
	})
	broke := s.Write() != nil && s.Write().Status >= 500
	if len(wiped) == 0 || slices.ContainsFunc(s.News, isPraise) || broke && slices.ContainsFunc(s.After.Lines, isPraise) || sent.shownIn(s.After) && !sent.shownIn(s.Before) && s.Wrote() || len(sent.Entries) == 1 && len(wiped[0].Field.Value) < essay && !broke ||
		slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Is("password") }) && (len(wiped) == 1 || signsIn(sent)) {
		return
	}
	f := j.report(labs.SignalLostInput, "wiped "+j.causeOf(s), s, s.Before, "when %s is refused, the form comes back without what was entered in %s", s.did(), labels(wiped))
	j.about(f, s.Before, s.Control)
	f.From, f.Requests, f.Target = sent.first.Step, writesOf(s), labs.Field(wiped[0].Name)
}

// isBlamed reports whether a complaint has a field's label, or enough of its words.
func isBlamed(field facts.Control, said string) bool {
	const shortest, enough = 4, 8 // letters
	shared := 0
	for _, word := range wordsOf(field.Name) {
		if n := utf8.RuneCountInString(word); n >= shortest && strings.Contains(letters(said), word) {
			shared += n
		}
	}
	return shared >= enough || len(letters(field.Name)) > 2 && strings.Contains(letters(said), letters(field.Name))
}

// signsIn reports whether a form has a name and a password, and nothing else to type.
func signsIn(sent *Submission) bool {
	return len(slices.DeleteFunc(slices.Clone(sent.Entries), func(e Entry) bool { return !e.IsText() })) == 2
}

// checkWayBack looks whether a step of a form has kept its entries, when the form's own control leads back to it.
func (j *Judge) checkWayBack(s *Step) {
	if s.Control == nil || s.Control.Field != nil || !vocab.Back.Begins(s.Control.Name) || s.Parent == nil {
		return
	}
	step := s.Parent.Sent
	if step == nil || step.Outcome != Accepted || !vocab.Next.Begins(step.Step.Control.Name) || step.remainsIn(s.Before) {
		return
	}
	if wiped := wipedIn(s.After, step.Entries); len(wiped) > 0 {
		f := j.report(labs.SignalLostInput, "back "+j.causeOf(s), s, s.Before, "%s leads back to a form without what was entered in %s", s.did(), labels(wiped))
		j.about(f, s.Before, s.Control)
		f.From, f.Target = step.first.Step, labs.Field(wiped[0].Name)
	}
}

// checkTabs looks for typing that is gone after a look at another tab of the same form, which has the same button.
func (j *Judge) checkTabs(s *Step) {
	away := s.prev.acted()
	isTab := func(at *Step) bool {
		return at != nil && at.Control != nil && IsTab(*at.Control) && at.Answered == nil && at.Write() == nil && !at.Loaded()
	}
	if !isTab(s) || !isTab(away) {
		return
	}
	typed := away.prev.acted()
	if typed == nil || typed.Action.Do != labs.ActionFill || typed.Control == nil || typed.Control.Field == nil || IsSearch(*typed.Control) || typed.Control.Is("password") {
		return
	}
	field := *typed.Control
	shared := slices.ContainsFunc(typed.Before.Buttons(field.Form), func(b facts.Control) bool {
		return vocab.Save.In(b.Name) && slices.ContainsFunc(s.Before.Controls, func(o facts.Control) bool { return o.Handle == b.Handle && o.Frame == b.Frame })
	})
	if now, ok := Twin(s.After, field); ok && shared && now.Field.Value == field.Field.Value && fieldBefore(away, field) != field.Field.Value {
		f := j.report(labs.SignalLostInput, "tabs "+j.ViewOf(s.After)+s.Control.Place, s, s.Before, "what was typed into %s is gone after a look at %s, though one button saves both", label(field), away.did())
		j.compares(j.about(f, s.Before, s.Control), typed, "what was typed", j.shown(field, now.Field.Value)).Target = labs.Field(field.Name)
	}
}

// checkEnter looks for a form that its button saves, and that Enter in a field throws away.
func (j *Judge) checkEnter(s *Step) {
	sent := s.Sent
	if sent == nil || !s.Presses("Enter") || s.Control.Field == nil || s.Write() != nil || len(sent.Tags()) == 0 || isQuery(sent) && !s.Loaded() || sent.shownIn(s.After) || s.After.Pending() {
		return
	}
	saves := slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Step.Wrote() && o.Step.Control.Field == nil && o.isFormOf(sent)
	})
	holds := slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.Field != nil && strings.Contains(c.Field.Value, sent.Tags()[0]) })
	if saves && !holds && (s.After.Dialog == "" || s.After.Dialog == s.Before.Dialog) {
		f := j.report(labs.SignalLostInput, "enter "+j.causeOf(s), s, s.Before, "%s sends nothing, and what was typed into the form is gone; its button saves it", s.did())
		j.compares(j.about(f, s.Before, s.Control), sent.first, "the form saved, or left as it is", "the form given up")
	}
}

// checkTypingGoesOn looks for a field that the page draws anew as it is typed into, so that the next letter goes nowhere.
func (j *Judge) checkTypingGoesOn(s *Step) {
	c := s.Control
	if s.Action.Do != labs.ActionFill || c == nil || !c.Is("text", "textarea", "search", "email") || !s.done() || s.Loaded() || s.After.Focused || c.Frame > 0 || len(s.Action.Value) < 2 || s.Write() != nil {
		return
	}
	if now, ok := Twin(s.After, *c); ok && now.Handle != c.Handle && now.Place == c.Place && now.Field.Value != c.Field.Value && !s.After.Pending() && (!IsSearch(*c) || len(s.Requests) == 0) {
		f := j.report(labs.SignalLostInput, "typing "+c.Place, s, s.Before, "%s is drawn anew as it is typed into, and loses the focus: the letters that follow go nowhere", s.did())
		j.compares(j.about(f, s.Before, c), s, "the focus in the field", "no focus")
	}
}

// damage is how a text came back.
type damage int

const (
	intact damage = iota
	cut
	garbled
)

var (
	mangling = regexp.MustCompile(`&(amp|quot|lt|gt|apos|#\d+|#x[\da-fA-F]+);|\x{fffd}|\\['"u]|%[\dA-F]{2}|Ã.|''|\?\?`)
	elision  = regexp.MustCompile(`…|\.\.\.`)
)

// damageOf compares a text with a line that begins as it does.
func damageOf(value, line string) damage {
	const shortest, leastLost = 12, 3
	if !strings.Contains(letters(line), letters(Markup)) {
		value = strings.ReplaceAll(value, Markup, "")
	}
	value, line = oneLine(value), oneLine(line)
	n := commonPrefix(line, value)
	if n == len(value) || n < min(shortest, len(head(value))) || strings.Contains(strings.ToLower(line), strings.ToLower(value)) {
		return intact
	}
	if n == len(line) && len(value)-n >= leastLost {
		return cut
	}
	last := value[strings.LastIndex(value, " ")+1:]
	end := strings.Index(line[n:], " "+last)
	if end < 0 || len(last) < 3 || end > 6*len(value) || elision.MatchString(line[:n+end]) {
		return intact
	}
	again := line[:n+end+1+len(last)]
	lostLetter := strings.ContainsFunc(value, func(r rune) bool {
		return (unicode.IsLetter(r) && r > unicode.MaxLatin1 || strings.ContainsRune(`+<&%`, r)) && !strings.ContainsRune(again, r)
	})
	if lostLetter || len(mangling.FindAllString(again, -1)) > len(mangling.FindAllString(value, -1)) || strings.Count(again, "?") > strings.Count(value, "?") {
		return garbled
	}
	return intact
}

// mannerOf tells one way of garbling from another, by how its first new mark begins.
func mannerOf(value, got string) string {
	for _, mark := range mangling.FindAllString(got, -1) {
		if !strings.Contains(value, mark) {
			return mark[:1]
		}
	}
	return "dropped"
}

// checkReturned looks for text that was sent, and has come back damaged. What an app has made a path of rightly loses some signs.
func (j *Judge) checkReturned(sent *Submission, s *Step) {
	for _, e := range sent.Entries {
		if !e.isFreeText() || sent.Outcome != Accepted && sent.Outcome != Refused || head(e.Was) == head(e.Field.Value) {
			continue
		}
		value, start := e.Field.Value, head(e.Field.Value)
		if now, ok := Twin(s.After, e.Control); ok {
			if _, edited := j.edits[fieldID(now)]; !edited || s.Loaded() {
				j.judgeReturned(sent, e, s, now.Field.Value, true)
				j.checkLineBreaks(sent, e, s, now)
				j.checkMarkup(sent, e, s, now)
			}
		}
		for _, l := range s.After.Lines {
			if at := strings.Index(l.Text, start); at >= 0 && !strings.HasSuffix(l.Text[:at], "/") && !sent.Step.Before.Shows(l.Text) && (!strings.Contains(value, "\n") || len(l.Text)-at > strings.Index(value, "\n")+2) {
				j.judgeReturned(sent, e, s, l.Text[at:], false)
			}
		}
	}
}

func (j *Judge) judgeReturned(sent *Submission, e Entry, s *Step, text string, inField bool) {
	value, cause := e.Field.Value, fieldID(e.Control)
	var f *Finding
	switch n := utf8.RuneCountInString(oneLine(text)); damageOf(value, text) {
	case intact:
		return
	case garbled:
		manner := mannerOf(value, text)
		if j.garbles[cause] == "" && slices.ContainsFunc(sent.Entries, func(o Entry) bool { return j.garbles[fieldID(o.Control)] == manner }) {
			return // a form's fields go through the same code
		}
		j.garbles[cause] = manner
		f = j.report(labs.SignalLostInput, "garbled "+cause, s, sent.Step.Before, "%s was sent as %s, and comes back garbled: %s", label(e.Control), j.shown(e.Control, value), j.shown(e.Control, text))
	case cut:
		rest := []rune(oneLine(value))[n:]
		if sign := []rune(strings.TrimSpace(string(rest)))[0]; strings.ContainsRune(`&#"'%?`, sign) && !isUsualLimit(n) && (rest[0] != ' ' || !isUsualLimit(n+1)) && !statesLimit(sent, s.After, n) {
			length := map[bool]string{true: ", after " + strconv.Itoa(n) + " characters"}[isRound(n) || rest[0] == ' ' && isRound(n+1)] // that may be a limit
			f = j.report(labs.SignalLostInput, "cut "+cause, s, sent.Step.Before, "text entered in %s comes back cut off at the sign %s%s", e.Called(), string(sign), length)
			f.unless = func() bool { return !inField && j.isWholeSomewhere(sent, e) }
			break
		}
		if rest[0] == ' ' && isRound(n+1) { // the page has trimmed the space that it kept
			n++
		} else if rest[0] == ' ' && !isRound(n) && !inField && isWordChar(rest[1]) || statesLimit(sent, s.After, n) {
			return
		}
		f = j.report(labs.SignalLostInput, "cut "+cause, s, sent.Step.Before, "text entered in %s comes back cut to %d characters, and the field states no limit", e.Called(), n)
		f.unless = func() bool { return !inField && j.isWholeSomewhere(sent, e) } // then it was an excerpt
	}
	j.about(f, sent.Step.Before, &e.Control)
	f.From, f.Requests, f.Literal = sent.first.Step, append(writesOf(sent.Step), s.Requests...), head(value)
	if f.Expected, f.Got = j.shown(e.Control, value), j.shown(e.Control, text); !inField {
		f.Target = labs.Target{}
	}
}

// Markup is typed to see whether a page takes it for a tag.
const Markup = "<xyz>"

// checkMarkup looks for a line of text that its field has kept whole, and that the page before drew without what looks like a tag.
func (j *Judge) checkMarkup(sent *Submission, e Entry, s *Step, now facts.Control) {
	value := e.Field.Value
	drawn := oneLine(strings.ReplaceAll(value, Markup, ""))
	if s == sent.Step || !e.Is("text") || !strings.Contains(value, Markup) || now.Field.Value != value || !s.Before.Shows(drawn) || s.Before.Shows(oneLine(value)) || sent.Step.Before.Shows(drawn) {
		return
	}
	f := j.report(labs.SignalLostInput, "markup "+fieldID(e.Control), s, s.Before, "%s is kept with %s in it, and the page takes that for a tag: it shows %s", label(e.Control), Markup, j.shown(e.Control, drawn))
	j.about(f, sent.Step.Before, &e.Control)
	f.From, f.Literal, f.Expected, f.Got = sent.first.Step, head(drawn), j.shown(e.Control, value), j.shown(e.Control, drawn)
}

// checkLineBreaks looks for a text of several lines that its own field shows again as one.
func (j *Judge) checkLineBreaks(sent *Submission, e Entry, s *Step, now facts.Control) {
	value, got := strings.TrimSpace(e.Field.Value), now.Field.Value
	if now.Is("textarea") && strings.Contains(value, "\n") && !strings.Contains(got, "\n") && letters(got) == letters(value) {
		f := j.report(labs.SignalLostInput, "lines "+fieldID(now), s, sent.Step.Before, "text of several lines entered in %s comes back as one line", e.Called())
		j.about(f, sent.Step.Before, &e.Control)
		f.From, f.Requests, f.Expected, f.Got = sent.first.Step, append(writesOf(sent.Step), s.Requests...), "its line breaks", "none"
	}
}

// isRound reports whether a length is one that a programmer would choose as a limit.
func isRound(n int) bool { return n%5 == 0 || isUsualLimit(n) }

func isUsualLimit(n int) bool { return n%10 == 0 || n&(n-1) == 0 }

func (j *Judge) isWholeSomewhere(sent *Submission, e Entry) bool {
	value := oneLine(e.Field.Value)
	for s := sent.Step; s != nil; s = s.next {
		now, ok := Twin(s.After, e.Control)
		if ok && oneLine(now.Field.Value) == value && s != sent.Step || slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return strings.Contains(oneLine(l.Text), value) }) {
			return true
		}
	}
	return false
}

// statesLimit reports whether the form, or the answer to it, names the number at which it cuts.
func statesLimit(sent *Submission, v *facts.View, n int) bool {
	return slices.ContainsFunc(slices.Concat(sent.Step.Before.Lines, v.Lines), func(l facts.Line) bool {
		return l.List == 0 && len(strings.Fields(l.Text)) > 1 && len(anyDatesIn(l.Text)) == 0 && indexWord(l.Text, strconv.Itoa(n), true) >= 0
	})
}
