package explorer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// style is a way to fill a form.
type style struct {
	// text makes a free text of a phrase, for the first field if onlyFirst is set.
	text      func(phrase string, field facts.Control) string
	onlyFirst bool
	// brief changes only the first text and what must be filled, and sparse also empties the rest.
	brief, sparse bool
	// mistaken gives a wrong value to each field that can have one, and untouched changes nothing.
	mistaken, untouched bool
	// backwards makes each date earlier than the one before.
	backwards bool
	// clears, sets and large change more than brief does: they take back choices and numbers, turn on the first box, and raise amounts.
	clears, sets, large bool
	// last takes the last of a few options.
	last bool
	// keepsName changes all but the first text.
	keepsName bool
	// restoring puts the boxes back as they were found.
	restoring bool
	// once leaves a refusal as it is.
	once bool
	// press replaces the click on the button. A key press is Enter in the first field.
	press labs.ActionKind
}

var (
	plainly    = style{}
	briefly    = style{brief: true}
	sparsely   = style{brief: true, sparse: true, once: true}
	mistakenly = style{mistaken: true, once: true}
	// Spaces get past the browser's own check, so that the app has to answer.
	blankly = style{once: true, onlyFirst: true, text: func(_ string, field facts.Control) string {
		return map[bool]string{true: "  "}[field.Field.Required]
	}}
	// A box that drops plain words may take only lines of one format. Such a one keeps a line from the middle of these.
	inFormats = style{once: true, brief: true, text: func(phrase string, field facts.Control) string {
		const lines = "\nhttp://example.test/WORD\nWORD@example.test\nWORD.example.test\nWORD = http://example.test/\n"
		if !field.Is("textarea") {
			return phrase
		}
		return phrase + strings.ReplaceAll(lines, "WORD", lower(strings.ReplaceAll(phrase, " ", ""))) + "by the river"
	}}
)

func awkwardParts() []string {
	return []string{"Zoë 東京 Мир 🙂", `d'Or "A"`, "#1+2 < 5% & a/b? " + rules.Markup}
}

func awkwardly(part string) style {
	return style{once: true, text: func(phrase string, field facts.Control) string {
		if field.Is("textarea") {
			return phrase + " " + part + " inn\nby the river"
		}
		return phrase + " " + part + " inn"
	}}
}

const filler = " extraordinarily lengthy"

func lengthily(fillers int) style {
	return style{once: true, brief: true, text: func(phrase string, field facts.Control) string {
		if field.Is("textarea") {
			return phrase + strings.Repeat(filler, 4*fillers)
		}
		return phrase + strings.Repeat(filler, fillers)
	}}
}

// within is the style for a form of that many fields. A page of settings is changed in few places.
func (s style) within(fields int) style {
	const many = 20
	s.brief = s.brief || fields > many
	return s
}

// valueFor returns what a field should hold, and whether to see to that. rank counts the fields of its sort before it.
func (e *Explorer) valueFor(f *form, c facts.Control, rank int, s style) (string, bool) {
	key := fieldKey(c)
	if value, known := f.typed[key]; known {
		return value, true
	}
	value, change := e.newValueFor(f, c, rank, s)
	if change {
		f.typed[key] = value
	} else if was, known := f.was[key]; known && f.simpler > 0 && !c.Is("picker", "password", "file", "radio") {
		return was, true
	}
	return value, change
}

func (e *Explorer) newValueFor(f *form, c facts.Control, rank int, s style) (string, bool) {
	key := fieldKey(c)
	was, leads := f.was[key], isFree(c) && rank == 0
	given, isGiven := e.values.givenFor(c)
	switch {
	case s.restoring:
		value, changed := f.boxes[key]
		return value, changed
	case s.untouched, s.keepsName && leads, e.namesAddress(c, was):
		return "", false
	case s.mistaken && mistakeFor(c) != "":
		return mistakeFor(c), true
	case s.backwards && c.Is("date"):
		return []string{"2035-06-27", "2035-06-14"}[min(rank, 1)], c.Field.Max == "" || c.Field.Max > "2036"
	case isGiven:
		return given, true
	case s.clears && !leads:
		return f.cleared(c)
	case s.sets && rank == 0 && c.Is("checkbox", "select"):
		return e.choiceFor(c, "", 0, false)
	case s.last && hasFewOptions(c):
		return c.Field.Options[len(c.Field.Options)-1], slices.Contains(e.optionsOf(c), c.Field.Options[len(c.Field.Options)-1])
	case s.large && isAmount(c):
		return "12" + strconv.Itoa(11+e.values.next()%14) + markOf(c) + "75", true
	case f.corrections[key] > 0 && (!leads || !s.onlyFirst):
		return e.values.corrected(c, was, f.said, f.corrections[key], e.view()), true
	case !leads && s.sparse && (!f.requires(c) || c.Is("number") && c.Field.Min == "0"):
		return emptied(c, was)
	case !leads && f.leaves(c, s), isLeftToApp(c) && !f.requires(c):
		return "", false
	case s.text != nil && !s.brief && !s.onlyFirst && strings.Contains(e.values.learnt[key].value, `"WORD"`):
		return strings.Replace(e.values.learnt[key].value, "WORD", e.values.phrase()+" "+awkwardParts()[0]+" inn", 1), true
	case e.values.learnt[key].value != "" && c.IsText():
		return e.values.inFormat(c, e.values.learnt[key]), was == "" || e.isMade(was)
	case isFree(c):
		return e.freeText(f, c, was, leads, s)
	case isLeftToApp(c):
		return e.values.word(), true
	case c.Is("number"):
		return e.values.number(c, was, rank+f.spread(was)), true
	case e.mayReplace(c) && c.Is("tel") && lastDigitChanged(was) != was: // its zeros, signs and spaces are worth keeping
		return lastDigitChanged(was), true
	case e.mayReplace(c):
		return e.values.typical(c, "", f.editor)
	case c.IsText():
		return e.values.typical(c, was, f.editor)
	}
	return e.choiceFor(c, was, rank, f.requires(c) || f.simpler > 0)
}

// mayReplace reports whether a phone or an address is none by which the app is reached, or the explorer signs in.
func (e *Explorer) mayReplace(c facts.Control) bool {
	ofItem := e.via != nil && e.via.rowAbove() != nil && !e.concernsAccount(c)
	return c.Is("tel", "email") && !e.signsIn && !e.walled || c.Is("tel", "email", "url") && ofItem
}

// namesAddress reports whether a field's value is a part of its page's path. Changing that would move all that is on the map.
func (e *Explorer) namesAddress(c facts.Control, was string) bool {
	parts := strings.Split(rules.PageOf(e.view().URL), "/")
	return c.Is("text") && len(was) > 1 && strings.ContainsFunc(was, isLetter) && len(parts) > 3 && slices.Contains(parts[:len(parts)-1], was) && len(e.fieldsOf(e.via)) > 1
}

func (f *form) requires(c facts.Control) bool {
	return c.Field.Required || f.required[fieldKey(c)] || strings.HasSuffix(c.Name, "*")
}

// spread keeps the numbers of one new item apart from those of the last few, since they may have to be unique.
func (f *form) spread(was string) int {
	const few = 9
	if was != "" {
		return 0
	}
	return max(f.sendings-1, 0) % few
}

// leaves reports whether a brief style passes over a field that is not the form's first text.
func (f *form) leaves(c facts.Control, s style) bool {
	needed := f.requires(c) && f.was[fieldKey(c)] == "" || c.Is("password") && !f.editor
	styled := s.text != nil && c.Is("textarea") && !s.onlyFirst
	aside := s.text != nil && f.editor && !isFree(c) // the first sending has changed it
	return (s.brief || aside || f.simpler > 1) && !needed && !styled
}

// isLeftToApp reports whether a field is one that the app fills, as it does an id.
func isLeftToApp(c facts.Control) bool {
	return c.Is("text") && (strings.EqualFold(c.Name, "id") || vocab.Automatic.In(c.Field.Placeholder))
}

func (e *Explorer) freeText(f *form, c facts.Control, was string, leads bool, s style) (string, bool) {
	// What has no words is in a format that the app knows best.
	if strings.TrimSpace(was) != "" && !e.isMade(was) && (!strings.ContainsFunc(was, isLetter) || !leads && !strings.Contains(was, " ") && strings.ContainsAny(was, "/:._%{=,;|")) {
		return "", false
	}
	text := e.values.phrase()
	switch {
	case s.text != nil && (leads || !s.onlyFirst && (!s.brief || c.Is("textarea"))):
		return s.text(text, c), true
	case f.simpler > 0, was != "" && (!leads || was == lower(was) && was != strings.ToUpper(was)) && !strings.Contains(was, " "):
		return e.values.word(), true
	}
	return fitting(c, text, e.values.word), true
}

// emptied is nothing for a text or a date, and zero for a number.
func emptied(c facts.Control, was string) (string, bool) {
	if c.Is("number") && (c.Field.Min == "" || c.Field.Min == "0") {
		return "0", true
	}
	return "", was != "" && (isFree(c) || c.Is("date", "time", "datetime-local", "tel", "url"))
}

// cleared returns the value that stands for none, if a field can do without one and is no text. Of boxes, only a group can.
func (f *form) cleared(c facts.Control) (string, bool) {
	switch {
	case f.requires(c):
	case c.Is("select") && len(c.Field.Options) > 1:
		return c.Field.Options[0], rules.IsNone(c.Field.Options[0])
	case c.Is("checkbox"):
		return "", f.count(func(o facts.Control) bool { return o.Field.Key == c.Field.Key }) > 1
	case c.Is("number"):
		return "", true
	}
	return "", false
}

// choiceFor changes a field that is not typed into.
func (e *Explorer) choiceFor(c facts.Control, was string, rank int, required bool) (string, bool) {
	const mostBoxes, mostPickers = 4, 2
	switch {
	case c.Is("checkbox") && c.Field.Required, c.Is("radio"):
		return "on", true
	case c.Is("checkbox"):
		return map[string]string{"": "on"}[was], rank < mostBoxes && !vocab.Delete.In(c.Name) && !vocab.Account.In(c.Name)
	case c.Is("select", "multiple"):
		options := e.optionsOf(c)
		if len(options) == 0 || slices.ContainsFunc(c.Field.Options, vocab.Language.Is) {
			return "", false
		}
		// The first is what a form that forgets comes back with.
		if options[0] == c.Field.Options[0] && len(options) > 1 {
			return options[1], true
		}
		return options[0], true
	case c.Is("file"):
		return sampleFor(c), true
	case c.Is("picker"):
		return "picked", !vocab.Language.In(c.Name+" "+was) && (rank < mostPickers || required)
	}
	return e.values.typical(c, was, false)
}

// optionsOf are those that the explorer may choose instead of the present one.
func (e *Explorer) optionsOf(c facts.Control) []string {
	return slices.DeleteFunc(slices.Clone(c.Field.Options), func(option string) bool {
		return option == c.Field.Value || !strings.ContainsFunc(option, func(r rune) bool { return isLetter(r) || r >= '0' && r <= '9' }) || e.avoidsText(option) || vocab.Delete.In(option)
	})
}
