package rules

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	clockOrAge = regexp.MustCompile(`(?i)\d+:\d\d(:\d\d)?([.,]\d+)?( ?[ap]m)?|\d+(\.\d+)? ?(ms|s)\b|(\d+|an?|a few) ?(sec|min|sek|seg)\pL*( ago)?|just now|\bnow\b`)
	quantity   = regexp.MustCompile(`^[^\d\pL-]{0,3}(?:(?:[A-Z]{3}|\pL{1,2}\p{Sc}|[kK]r\.?|R[ps]\.?|Fr\.) ?)?([-−]?)\pS?(\d[\d.,' \x{a0}\x{202f}]*) ?(\pL{0,8}|[^\d\pL]{1,2}|\pL{1,3}\.(?:\pL{1,2}\.?)?)$`)
	dateParts  = regexp.MustCompile(`\b(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)|\b(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4})\b|\b(\d\d?)\.? (?:de )?(\pL{3,})\.?,? (?:de )?(\d{4})|(\pL{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
)

// timeless is a text without what the passing of time changes.
func timeless(text string) string {
	if !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "now") && !strings.Contains(text, " ago") {
		return text
	}
	return clockOrAge.ReplaceAllString(text, "{time}")
}

// isMoment reports whether a text is only a time, a date or an age.
func isMoment(text string) bool {
	return timeless(text) == "{time}" || strings.HasSuffix(text, " ago") || dateParts.MatchString(text) && !isWordy(clockOrAge.ReplaceAllString(dateParts.ReplaceAllString(text, ""), ""))
}

// isFigure reports whether a text is a number, a time or a date, with at most a unit.
func isFigure(text string) bool {
	_, _, ok := numberIn(text)
	return ok || isMoment(text) || digits.MatchString(text) && !isWordy(text)
}

// numberIn reads a cell as an amount, in either convention of marks, with a unit of size if it has one.
func numberIn(text string) (n float64, unit string, ok bool) {
	m := quantity.FindStringSubmatch(strings.TrimSpace(latinDigits(text)))
	if m == nil {
		return 0, "", false
	}
	figure := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\'' {
			return -1
		}
		return r
	}, m[2])
	whole, fraction := figure, ""
	if at := strings.LastIndexAny(figure, ".,"); at >= 0 && (len(figure)-at != 4 || figure[0] == '0') {
		whole, fraction = figure[:at], figure[at+1:]
	}
	if slices.ContainsFunc(strings.FieldsFunc(whole, isMark)[1:], func(group string) bool { return len(group) != 3 }) {
		return 0, "", false
	}
	n, err := strconv.ParseFloat(strings.Join(strings.FieldsFunc(whole, isMark), "")+"."+fraction+"0", 64)
	if unit = strings.ToLower(m[3]); m[1] != "" {
		n = -n
	}
	if i := slices.IndexFunc(sizes, func(names string) bool { return slices.Contains(strings.Fields(names), unit) }); i >= 0 {
		n, unit = n*math.Pow(1024, float64(i)), "b"
	}
	return n, strings.TrimSuffix(unit, "s"), err == nil
}

// sizes has the names of each unit of size, from bytes up.
var sizes = []string{"b byte bytes б o octets t", "kb kib кб ko kt", "mb mib мб mo mt", "gb gib гб go gt", "tb tib тб to tt"}

// latinDigits writes the digits and marks of Arabic, Persian, Hindi, Thai and wide text as 0 to 9, a point and a comma.
func latinDigits(text string) string {
	return strings.Map(func(r rune) rune {
		for _, zero := range "٠۰०๐０" {
			if r >= zero && r <= zero+9 {
				return '0' + r - zero
			}
		}
		return cmp.Or(map[rune]rune{'٫': '.', '٬': ',', '\u200e': -1, '\u200f': -1}[r], r)
	}, text)
}

func isMark(r rune) bool { return r == '.' || r == ',' }

// monthNamed knows the months by how they begin in the commoner languages of Europe.
func monthNamed(name string) int {
	name = unaccented(strings.ToLower(name))
	for i, starts := range []string{
		"jan ene gen sty янв", "feb fev lut фев", "mar maa mrz мар", "apr avr abr kwi апр", "may mai mag mei maj мая маи", "jun juin giu cze июн",
		"jul juil lug lip июл", "aug aou ago sie авг", "sep set wrz сен", "oct okt ott out paz окт", "nov lis ноя", "dec dez dic des gru дек",
	} {
		if slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return strings.HasPrefix(name, start) }) {
			return i + 1
		}
	}
	return 0
}

// datesIn returns the dates in a text. monthFirst says how to read 03/04/2027.
func datesIn(text string, monthFirst bool) (dates []time.Time) {
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	for _, m := range dateParts.FindAllStringSubmatch(latinDigits(text), -1) {
		year, month, day := number(m[1]+m[7]+m[10]+m[13]), number(m[2]+m[6])+monthNamed(m[9]+m[11]), number(m[3]+m[4]+m[8]+m[12])
		if m[4] != "" && monthFirst {
			month, day = day, month
		}
		if month >= 1 && month <= 12 && day >= 1 && day <= 31 {
			dates = append(dates, time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC))
		}
	}
	return dates
}

func anyDatesIn(text string) []time.Time { return append(datesIn(text, false), datesIn(text, true)...) }

func unaccented(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// equivalent reports whether got is sent as an app may rightly keep it: trimmed,
// in another case, rounded, reformatted, or with something put around it.
func equivalent(sent, got string) bool {
	if !strings.Contains(letters(got), letters(Markup)) { // an app may take tags out
		sent = strings.ReplaceAll(sent, Markup, "")
	}
	a, b := letters(unaccented(sent)), letters(unaccented(got))
	if len(a) > 4 && a == "0"+b && !strings.ContainsAny(sent, ".,:") { // a code or a phone number was taken for an amount
		return false
	}
	if x, _, ok := numberIn(sent); ok && len(a) < 7 {
		y, _, ok := numberIn(got)
		return ok && (math.Abs(x-y) <= 0.5 || a == b) || !ok && strings.Contains(b, a)
	}
	if dates := datesIn(sent, false); len(dates) > 0 && len(sent) <= len(time.DateOnly) {
		hasDay := slices.ContainsFunc(digits.FindAllString(latinDigits(got), -1), func(n string) bool { return strings.TrimLeft(n, "0") == strconv.Itoa(dates[0].Day()) })
		return slices.Contains(anyDatesIn(got), dates[0]) || hasDay && len(anyDatesIn(got)) == 0 // in a format that is not known here
	}
	if a == "" || b == "" {
		return a == b
	}
	if len(a) > 8 && strings.Count(b, a) > 1 { // it has come back twice
		return false
	}
	isSlug := !strings.Contains(got, " ") && strings.Contains(sent, " ") && commonPrefix(a, b) >= min(len(a), 8)
	isMasked := strings.ContainsAny(got, "•*") && !strings.ContainsAny(sent, "•*")
	return strings.Contains(b, a) || slices.Equal(wordsOf(sent), wordsOf(got)) || isSlug || isMasked || strings.HasSuffix(a, b) && len(b) >= len(a)-8 && len(b) > 5
}

// wordsOf gives a text's words in the order of the alphabet, as a field of tags may.
func wordsOf(text string) []string {
	return slices.Sorted(slices.Values(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordChar(r) })))
}
