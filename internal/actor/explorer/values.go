package explorer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// variant is a way to fill a form.
type variant int

const (
	plausible variant = iota
	// foreign has accents, other scripts and punctuation.
	foreign
	long
	// longish finds a cut that a check on the length hides from long.
	longish
	// least leaves out all but the first text and what is marked as required.
	least
	// lacksFirst, unticked and mistaken are meant to be refused.
	lacksFirst
	unticked
	mistaken
	blank
)

func isText(f surface.Field) bool {
	return slices.Contains([]string{"text", "textarea", "search", "email", "url", "tel", "password", "number"}, f.Type)
}

// isOptional reports whether a field can be left without an entry, for all that it says.
func isOptional(f surface.Field) bool {
	return !f.Required && (isText(f) || slices.Contains([]string{"date", "time", "datetime-local", "month", "week"}, f.Type))
}

func isLine(f surface.Field) bool { return isText(f) && f.Type != "textarea" }

var (
	searches = regexp.MustCompile(`(?i)search|filter|query|find|\bq\b`)
	consents = regexp.MustCompile(`(?i)agree|accept|terms|consent|confirm`)
	remarks  = regexp.MustCompile(`(?i)\b(notes?|comments?|message|instructions|remarks?)\b`)
	examples = regexp.MustCompile(`(?i)^(e\.g\.?|ex\.|example:?)\s*`)
)

// variantsOf returns the ways in which a form is worth sending.
func variantsOf(form surface.Form) []variant {
	texts := slices.DeleteFunc(slices.Clone(form.Fields), func(f surface.Field) bool { return !isText(f) })
	switch {
	case len(texts) == 0: // each goes on to the next option
		return slices.Repeat([]variant{plausible}, min(max(len(form.Fields[0].Options), 1), 4))
	case len(texts) == 1 && searches.MatchString(texts[0].Hints+texts[0].Type):
		return []variant{plausible, foreign, blank}
	}
	variants := []variant{plausible}
	if slices.ContainsFunc(texts, func(f surface.Field) bool { return typical(f) == "" }) {
		variants = append(variants, foreign, long, longish)
	}
	if len(texts) > 1 && !texts[0].Required {
		variants = append(variants, lacksFirst)
	}
	if slices.ContainsFunc(form.Fields, func(f surface.Field) bool { return isOptional(f) && f.Key != texts[0].Key }) {
		variants = append(variants, least)
	}
	if slices.ContainsFunc(form.Fields, func(f surface.Field) bool {
		return f.Role == "checkbox" && !f.Required && consents.MatchString(f.Hints)
	}) {
		variants = append(variants, unticked)
	}
	if len(texts) > 1 && slices.ContainsFunc(texts, func(f surface.Field) bool { return mistake(f) != "" }) {
		variants = append(variants, mistaken)
	}
	if form.Submit == nil || texts[0].Empty {
		variants = append(variants, blank)
	}
	return variants
}

// values makes what is typed. The same seed gives the same values.
type values struct {
	seed int64
	made int64
	odd  bool
}

var phrases = []string{
	"Maple garden", "Window repair", "Autumn picnic", "River survey", "Copper kettle", "Travel notes", "Bakery visit", "Orchard plan",
	"Harbour walk", "Summer fair", "Desk lamp", "Night train", "Piano lesson", "Forest trail", "Ladder check", "Kitchen tiles",
}

// phrase returns two words that no earlier value began with.
func (v *values) phrase() string {
	n := int64(len(phrases))
	text := phrases[((v.seed+v.made)%n+n)%n]
	if round := v.made / n; round > 0 {
		text = strings.Replace(text, " ", strconv.FormatInt(round+1, 10)+" ", 1)
	}
	v.made++
	return text
}

const (
	filler  = " extraordinarily lengthy"
	fillers = 12
)

// typicals are the values of fields that take only one kind of text.
var typicals = []struct {
	hint           *regexp.Regexp
	value, mistake string
}{
	{hint(`password|passphrase`), "Tr1cky-Explorer-9", "abc"},
	{hint(`e-?mail`), "explorer@example.test", "explorer@example"},
	{hint(`\burl\b|website|homepage`), "http://example.test/page", ""},
	{hint(`\btel\b|phone|mobile`), "2025550143", "12"},
	{hint(`zip|post(al)?[ _-]?code`), "10115", "1"},
	{hint(`card ?number|cc-number|credit`), "4242424242424242", "42"},
	{hint(`cvc|cvv|cc-csc`), "123", ""},
	{hint(`expir|cc-exp`), "12/35", ""},
	{hint(`user[ _-]?name|login|handle|slug`), "explorer", ""},
	{hint(`\bdate\b|birthday|deadline`), "2035-06-15", "soon"},
	{hint(`\btime\b`), "14:30", ""},
	{hint(`\byear\b`), "2020", "x"},
	{hint(`\bage\b`), "30", "-1"},
	{hint(`number|amount|price|quantity|\bqty\b|\bcount\b|cost|numeric|decimal`), "3", "-1"},
}

func hint(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// typical returns the value that a field's kind calls for, or "" if it takes free text.
func typical(f surface.Field) string {
	switch f.Type {
	case "number", "range":
		low, _ := strconv.ParseFloat(f.Min, 64)
		if high, err := strconv.ParseFloat(f.Max, 64); low > 3 || f.Type == "range" || err == nil && high < 3 {
			return cmp.Or(f.Min, f.Max, "0")
		}
		return "3"
	case "date":
		return cmp.Or(f.Min, f.Max, "2035-06-15")
	case "time":
		return cmp.Or(f.Min, "14:30")
	case "datetime-local":
		return cmp.Or(f.Min, f.Max, "2035-06-15T14:30")
	case "month":
		return cmp.Or(f.Min, f.Max, "2035-06")
	case "week":
		return cmp.Or(f.Min, f.Max, "2035-W24")
	case "color":
		return "#336699"
	case "textarea":
		return ""
	}
	for _, about := range []string{f.Type, f.Hints} {
		for _, t := range typicals {
			if t.hint.MatchString(about) {
				return t.value
			}
		}
	}
	return ""
}

// mistake returns a wrong value that the browser's own checks let through, or "".
func mistake(f surface.Field) string {
	for _, t := range typicals {
		if isLine(f) && t.hint.MatchString(f.Type+" "+f.Hints) && f.Pattern == "" && f.Min == "" {
			return t.mistake
		}
	}
	return ""
}

// fitting returns value or, if the field's pattern refuses that, something that it takes.
func fitting(f surface.Field, value string) string {
	pattern, err := regexp.Compile(`^(?:` + f.Pattern + `)$`)
	if f.Pattern == "" || err != nil {
		return value
	}
	word, _, _ := strings.Cut(value, " ")
	for _, v := range []string{value, word, strings.ToLower(word), examples.ReplaceAllString(f.Placeholder, ""), "ABC", "123", "1234", "12345", "123456", "ABC-123", "202-555-0143"} {
		if pattern.MatchString(v) {
			return v
		}
	}
	return value
}

// of returns the text for one field.
func (v *values) of(f surface.Field, kind variant, page surface.Offers) string {
	if wrong := mistake(f); kind == mistaken && wrong != "" {
		return wrong
	}
	if value := typical(f); value != "" {
		if value == "3" && f.Min != "3" { // the same number again would change nothing
			value, v.odd = map[bool]string{false: "3", true: "2"}[v.odd], !v.odd
		}
		if strings.Contains(value, "@") && v.made > 0 && kind != plausible { // an address may be taken only once
			v.made++
			value = strings.Replace(value, "@", strconv.FormatInt(v.made, 10)+"@", 1)
		}
		return fitting(f, value)
	}
	if kind == plausible && searches.MatchString(f.Hints+f.Type) {
		for _, c := range page.Controls {
			if word, _, _ := strings.Cut(c.Member, " "); c.InRow && c.Href == "" && word != "" {
				return word
			}
		}
		return "a"
	}
	text := v.phrase()
	switch kind {
	case plausible:
		if f.Type == "textarea" || remarks.MatchString(f.Hints) { // the form may take only one try, as at a checkout
			text += ", by the side door of the old café, some time after nine"
		}
	case foreign:
		word, _, _ := strings.Cut(text, " ")
		text = word + " Zoë 東京 Мир🙂 & d'Or inn"
	case long:
		text += strings.Repeat(filler, fillers)
		if f.Type == "textarea" {
			text += strings.Repeat(filler, 3*fillers)
		}
	case longish:
		text += " with a considerably longer description"
	}
	return fitting(f, text)
}

// entry is what to do with one field.
type entry struct {
	index int
	key   string
	kind  labs.ActionKind
	text  string
}

// entries returns how to fill a form for the nth time.
func (v *values) entries(form surface.Form, kind variant, nth int, page surface.Offers) []entry {
	var texts []int
	for i, f := range form.Fields {
		if isText(f) {
			texts = append(texts, i)
		}
	}
	chosen := slices.ContainsFunc(form.Fields, func(f surface.Field) bool { return f.Role == "radio" && f.Checked })
	var entries []entry
	for i, f := range form.Fields {
		left := kind == blank || kind == lacksFirst && len(texts) > 0 && i == texts[0] || kind == least && isOptional(f) && i != texts[0]
		switch {
		case f.Role == "radio":
			if !chosen && kind != blank {
				entries, chosen = append(entries, entry{i, f.Key, labs.ActionCheck, ""}), true
			}
		case f.Role == "checkbox" || f.Role == "switch":
			if f.Checked && kind == unticked && !f.Required && consents.MatchString(f.Hints) {
				entries = append(entries, entry{i, f.Key, labs.ActionUncheck, ""})
			} else if !f.Checked && kind != blank && (f.Required || kind != unticked && consents.MatchString(f.Hints)) {
				entries = append(entries, entry{i, f.Key, labs.ActionCheck, ""})
			}
		case strings.HasPrefix(f.Type, "select"):
			// The last round returns to the first option, which as a rule filters nothing out.
			if n := min(len(f.Options), 4); n > 0 && (len(texts) == 0 || nth <= 2 || f.Empty) {
				entries = append(entries, entry{i, f.Key, labs.ActionSelect, f.Options[nth%n]})
			}
		case left && (isText(f) || kind == least):
			if !f.Empty {
				entries = append(entries, entry{i, f.Key, labs.ActionFill, ""})
			}
		case f.Formatted && f.Type == "text" && kind != mistaken: // the app knows its format best
		case !left && (f.Empty || typical(f) == "" || kind == mistaken || nth <= 1):
			entries = append(entries, entry{i, f.Key, labs.ActionFill, v.of(f, kind, page)})
		}
	}
	return entries
}
