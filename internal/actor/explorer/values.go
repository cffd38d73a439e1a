package explorer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/internal/surface"
)

// values makes what is typed. Each is plausible, and unlike all others, so that it
// can be found again on any page. The same seed gives the same values.
type values struct {
	seed  int64
	count int
	// made has the phrases and words so far, and slugs has each as an app may spell it in a name of its own.
	made  []string
	slugs map[string]string
	// learnt has the formats that refusals have named, by the key of their field.
	learnt map[string]format
	// given is Explorer.Values, and used has the keys that have matched a field.
	given map[string]string
	used  []string
}

// Their first letters differ, and none is a word that an app is likely to have.
var (
	openings = strings.Fields("Maple Quince Fennel Osprey Walnut Juniper Heron Sorrel Cobalt Tamarin Lupin Dahlia Yarrow Bramble Ginkgo Nettle Rowan")
	endings  = strings.Fields("grove kettle wharf picnic meadow lantern voyage bakery quarry tiles survey orchard")
)

func isLetter(r rune) bool { return unicode.IsLetter(r) }

func (v *values) next() int {
	v.count++
	return v.count + int(uint64(v.seed)%1000)
}

func (v *values) pair(between string) string {
	n := v.next()
	text := openings[n%len(openings)] + between + endings[n%len(endings)]
	if round := v.count / (len(openings) * len(endings)); round > 0 {
		text = strings.Replace(text, between+endings[n%len(endings)], string(rune('a'+round%26))+between+endings[n%len(endings)], 1)
	}
	return text
}

// phrase is two words.
func (v *values) phrase() string {
	phrase := v.pair(" ")
	v.made, v.slugs[phrase] = append(v.made, phrase), slug(phrase)
	return phrase
}

var joints = strings.NewReplacer("_", " ", "-", " ")

func slug(text string) string { return joints.Replace(strings.ToLower(text)) }

// has reports whether a text holds one of the tags. A phrase that the explorer made up may be in another case, or joined by signs.
func (v *values) has(text string, tags []string) bool {
	joined := slug(text)
	return slices.ContainsFunc(tags, func(tag string) bool {
		return tag != "" && strings.Contains(text, tag) || v.slugs[tag] != "" && strings.Contains(joined, v.slugs[tag])
	})
}

// word suits a user name, a slug and a table alike.
func (v *values) word() string {
	v.made = append(v.made, lower(v.pair("")))
	return v.made[len(v.made)-1]
}

func (v *values) nonsense() string { return "zqxj" + strings.Repeat("k", v.next()%3+1) }

// wholeIn returns what the explorer made up, if a text has it.
func (v *values) wholeIn(text string) string {
	for _, made := range slices.Backward(v.made) {
		if strings.Contains(text, made) {
			return made
		}
	}
	return ""
}

func (v *values) isMade(text string) bool { return v.has(text, v.made) }

// givenFor returns the lab's value for a field: that of the longest key that its label or name has.
func (v *values) givenFor(c facts.Control) (string, bool) {
	keys := slices.SortedFunc(maps.Keys(v.given), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, key := range keys {
		if fold.Contains(lower(c.Name+"\n"+c.Field.Placeholder), lower(key)) || c.Field.Key == key {
			v.used = append(v.used, key)
			return v.given[key], true
		}
	}
	return "", false
}

func (v *values) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.given)), func(key string) bool { return slices.Contains(v.used, key) })
}

// newPassword is a variable that the session fills in, and keeps out of the evidence.
const newPassword = "{{NEW_PASSWORD}}"

// format is a kind of text that is not free. In value, WORD and N are made up.
type format struct {
	hints          vocab.List
	value, mistake string
}

func formats() []format {
	hints := func(words string) vocab.List { return strings.Split(words, "|") }
	return []format{
		{hints("password"), newPassword, "abc"},
		{hints("email|e-mail|mail|correo|courriel|メール"), "WORD@example.com", "nobody@example"}, // validators refuse .test, and this domain takes no mail
		{hints("url|website|homepage|link|webseite"), "http://example.test/WORD", ""},
		{hints("tel|telephone|phone|mobile|telefon*|téléphone|teléfono|電話"), "20255501N", "12"},
		{hints("zip|zipcode|postcode|postal*|plz|postleitzahl|cep"), "021N", "1"},
		{hints("cc-number|card number|credit card"), "4242424242424242", "42"},
		{hints("cvc|cvv|cc-csc"), "123", ""},
		{hints("cc-exp|expiry|mm/yy"), "12/35", ""},
		{hints("username|user name|login|handle|slug|identifier|short address|benutzername"), "WORD", "not one word!"},
		{hints("date|birthday|deadline|datum|fecha|yyyy*"), "DATE", "soon"},
		{hints("time|uhrzeit|hh:mm"), "14:N", "25:61"},
		{hints("json"), `{"note": "WORD"}`, "{"},
		{hints("year|jahr|année|año"), "20N", "x"},
		{hints("number|numeric|decimal|amount|price|quantity|qty|count|cost|age|hours|menge|preis|betrag|anzahl|prix|montant|quantité|precio|cantidad|importe|preço|quantidade"), "N", "-1"},
	}
}

var camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// formatOf returns the kind of text that a field calls for, if that is not free.
func formatOf(c facts.Control) (format, bool) {
	if c.Is("textarea", "editor") {
		return format{}, false
	}
	all := formats()
	for _, about := range []string{c.Field.Type, c.Field.Purpose, c.Name, camelCase.ReplaceAllString(c.Field.Key, "$1 $2"), c.Field.Placeholder} {
		if i := slices.IndexFunc(all, func(f format) bool { return f.hints.In(about) && len(strings.Fields(about)) <= 4 }); i >= 0 {
			return all[i], true
		}
	}
	return format{}, false
}

// formatNamedIn returns the format that a complaint about a field names, as "Enter a valid date" does.
func formatNamedIn(c facts.Control, said string, blamed int) (format, bool) {
	complaint := c.Field.Note
	if blamed == 1 && !vocab.Complaint.In(complaint) {
		complaint = said
	}
	all := formats()[1:]
	i := slices.IndexFunc(all, func(f format) bool {
		return f.hints.In(strings.ReplaceAll(complaint, strings.TrimRight(c.Name, " :*"), ""))
	})
	if i < 0 || !c.Is("text", "textarea", "editor") {
		return format{}, false
	}
	return all[i], true
}

// isFree reports whether a field takes any words.
func isFree(c facts.Control) bool {
	_, formatted := formatOf(c)
	return c.Is("text", "textarea", "editor", "search") && !formatted && !isLeftToApp(c)
}

// mistakeFor returns a wrong value that the browser's own checks let through, or "".
func mistakeFor(c facts.Control) string {
	if f, ok := formatOf(c); ok && c.IsText() && c.Field.Pattern == "" && c.Field.Min == "" && (!c.Is("number") || f.value == "N") {
		return f.mistake
	}
	return ""
}

// typical returns a value of a field's own kind. What an editor holds of a name or an
// address by which the app may be known stays, unless the explorer put it there.
func (v *values) typical(c facts.Control, was string, editor bool) (string, bool) {
	switch c.Field.Type {
	case "number", "range":
		return v.number(c, was, 0), true
	case "date", "datetime-local", "month":
		return v.date(c, was), true
	case "time":
		return cmp.Or(c.Field.Min, fmt.Sprintf("%d:30", 10+v.next()%8)), true
	case "week":
		return cmp.Or(c.Field.Min, c.Field.Max, "2035-W24"), true
	case "color":
		return fmt.Sprintf("#3366%02x", 100+v.next()%100), true
	}
	f, ok := formatOf(c)
	switch {
	case !ok, f.value == newPassword && editor && !c.Field.Required, was != "" && !v.isMade(was) && (f.value != "N" || strings.ContainsFunc(was, isLetter)):
		return "", false
	}
	return v.inFormat(c, f), true
}

var decimalMark = regexp.MustCompile(`\d([.,])\d\d( |$)`)

// markOf returns the decimal mark of a field that takes cents, or "".
func markOf(c facts.Control) string {
	if step, err := strconv.ParseFloat(c.Field.Step, 64); c.Is("number") && (c.Field.Step == "any" || err == nil && step < 0.05) {
		return "."
	}
	if m := decimalMark.FindStringSubmatch(c.Field.Placeholder + " " + c.Field.Value); m != nil && c.Is("text") {
		return m[1]
	}
	return ""
}

// isAmount reports whether a field takes a sum of money in the thousands.
func isAmount(c facts.Control) bool {
	f, _ := formatOf(c)
	return f.value == "N" && markOf(c) != "" && (c.Field.Max == "" || len(c.Field.Max) > 3) && c.Field.Pattern == "" && c.Field.Step != "any"
}

func (v *values) inFormat(c facts.Control, f format) string {
	switch {
	case f.value == "DATE":
		return inFormatOf(c.Field.Placeholder+" "+c.Field.Note+" "+c.Name, v.date(c, ""))
	case c.Is("password"), f.value == newPassword:
		return f.value
	case f.value == "N" && markOf(c) != "":
		return fitting(c, strconv.Itoa(11+v.next()%14)+markOf(c)+"75", v.word)
	case strings.Contains(f.value, "WORD"):
		return fitting(c, strings.Replace(f.value, "WORD", v.word(), 1), v.word)
	}
	return fitting(c, strings.Replace(f.value, "N", strconv.Itoa(11+v.next()%14), 1), v.word)
}

// number is another than was, near it and within the field's limits. It grows with rank, so that an end follows its start.
func (v *values) number(c facts.Control, was string, rank int) string {
	parse := func(text string, otherwise float64) float64 {
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
		return otherwise
	}
	low, high, step := parse(c.Field.Min, 0), parse(c.Field.Max, 1e9), max(parse(c.Field.Step, 1), 1)
	n := parse(was, low+step) + step*float64(1+rank)
	if fraction := parse(c.Field.Step, 1); fraction < 0.05 && n+1 <= high { // rounded it goes up, and cut off it goes down
		n = math.Floor(n) + 0.75
	}
	if n > high {
		if n = high; parse(was, low) == high {
			n = low
		}
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// date is later than those before it, so that an end follows its start, and on a day that no month could be.
func (v *values) date(c facts.Control, was string) string {
	n := v.next()
	day := time.Date(2033+v.count/120, time.Month(1+v.count/10%12), 14+v.count%10, 14, 30, 0, 0, time.UTC)
	if strings.Contains(lower(c.Name+c.Field.Key+c.Field.Purpose), "birth") {
		day = day.AddDate(-45, 0, n%2)
	}
	layout := map[string]string{"datetime-local": "2006-01-02T15:04", "month": "2006-01"}[c.Field.Type]
	value := day.Format(cmp.Or(layout, time.DateOnly))
	if c.Field.Max != "" && value > c.Field.Max {
		return map[bool]string{false: c.Field.Max, true: cmp.Or(c.Field.Min, was)}[was == c.Field.Max]
	}
	return max(value, c.Field.Min)
}

var dateFormat = regexp.MustCompile(`(?i)\b(dd|tt|jj|mm)([./-])(mm|dd)[./-](yyyy|jjjj|aaaa)|\b\d\d([./])\d\d[./]\d{4}`)

// inFormatOf writes a date as a hint shows it.
func inFormatOf(hint, date string) string {
	m, parts := dateFormat.FindStringSubmatch(hint), strings.Split(date, "-")
	if m == nil || len(parts) != 3 {
		return date
	}
	if strings.EqualFold(m[1], "mm") {
		parts[1], parts[2] = parts[2], parts[1]
	}
	return strings.Join([]string{parts[2], parts[1], parts[0]}, m[2]+m[5])
}

var example = regexp.MustCompile(`(?i)(?:e\.g\.|example|like|such as|format|z\. ?B\.|ex\.|ej\.|例)[:,]? *["“„«]?([^\s"”“»,)]*[^\s"”“»,).])`)

// examplesOf are the values that a field's own words offer.
func examplesOf(c facts.Control, said string) (values []string) {
	for _, text := range []string{said, c.Field.Note, c.Name, c.Field.Placeholder} {
		if m := example.FindStringSubmatch(text); m != nil {
			values = append(values, m[1])
		}
	}
	if p := c.Field.Placeholder; p != "" && p != c.Name && len(values) == 0 && !strings.Contains(p, " ") {
		values = append(values, p)
	}
	return values
}

// fitting returns value or, if the field's pattern or length refuses that, something that it takes.
func fitting(c facts.Control, value string, word func() string) string {
	for len(value) < c.Field.MinLength {
		value += filler
	}
	pattern, err := regexp.Compile(`^(?:` + c.Field.Pattern + `)$`)
	if c.Field.Pattern == "" || err != nil || pattern.MatchString(value) {
		return value
	}
	one := word()
	for _, v := range slices.Concat([]string{one, strings.ToUpper(one)}, examplesOf(c, ""), []string{matching(c.Field.Pattern, len(one))}) {
		if pattern.MatchString(v) {
			return v
		}
	}
	return value
}

// corrected returns the nth value to try in a field whose earlier ones were refused.
func (v *values) corrected(c facts.Control, was, said string, nth int, page *facts.View) string {
	var tries []string
	switch {
	case c.Is("checkbox", "radio"):
		tries = []string{"on", was}
	case c.Is("select", "multiple"):
		tries = slices.Concat(c.Field.Options[min(1, len(c.Field.Options)):], []string{was})
	case c.Is("file"):
		tries = append([]string{sampleFor(c)}, surface.SampleFiles...)
	case c.Is("picker", "password"):
		tries = []string{newPassword}
	case c.Is("date", "datetime-local"):
		tries = []string{v.date(c, was), strings.Replace(v.date(c, was), "203", "201", 1), was}
	default:
		tries = v.correctedTexts(c, was, said, page)
	}
	return tries[min(nth, len(tries))-1]
}

var digitCount = regexp.MustCompile(`\b(\d\d?)[ -]?(digit|Ziffer|stellig|chiffre|dígito|桁)`)

// correctedTexts has the same order whatever the field holds by now, so that each comes once.
func (v *values) correctedTexts(c facts.Control, was, said string, page *facts.View) (tries []string) {
	tries = examplesOf(c, said)
	if m := digitCount.FindStringSubmatch(said + " " + c.Field.Note); m != nil {
		n, _ := strconv.Atoi(m[1])
		tries = append(tries, strings.Repeat(strconv.Itoa(1000+v.next()), n)[:n])
	}
	if c.Is("number") {
		return append(tries, cmp.Or(was, "1"), "10", "100", "")
	}
	if c.Is("textarea", "editor") {
		tries = append(tries, v.phrase()+strings.Repeat(filler, 4), was, "{}", "select 1")
	}
	tries = append(tries, v.word())
	if was != "" {
		tries = append(tries, was)
	}
	if shown := shownUnder(c, page); shown != "" {
		tries = append(tries, shown)
	}
	if !c.Field.Required {
		tries = slices.Insert(tries, min(len(tries), 2), "")
	}
	return append(tries, "2", v.date(c, ""))
}

// shownUnder is a value that the page lists in a column named like the field, with its last digit changed.
func shownUnder(c facts.Control, page *facts.View) string {
	for _, l := range page.Lists {
		for i, column := range l.Columns {
			if len(l.Rows) > 0 && i < len(l.Rows[0]) && strings.EqualFold(column.Name, strings.TrimRight(c.Name, " :*")) {
				return lastDigitChanged(l.Rows[0][i])
			}
		}
	}
	return ""
}

func lastDigitChanged(text string) string {
	if at := strings.LastIndexAny(text, "0123456789"); at >= 0 {
		return text[:at] + string('0'+(text[at]-'0'+7)%10) + text[at+1:]
	}
	return text
}

// sampleFor is the sample file that a field accepts.
func sampleFor(c facts.Control) string {
	for _, name := range surface.SampleFiles {
		if strings.Contains(lower(c.Field.Accept+" "+c.Name), strings.TrimPrefix(name, "sample.")) {
			return name
		}
	}
	return surface.SampleFiles[0]
}
