package recording

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Value is what {{Name}} stood for in a session. A name may have had several.
type Value struct {
	Name, Text string
	// Secret values are replaced wherever they occur, however short they are.
	Secret bool
}

// A short value can occur by chance. One under wordLength is replaced only
// where it is a whole text, and one under partLength only as a whole word.
const (
	wordLength = 4
	partLength = 8
)

var placeholder = regexp.MustCompile(`\{\{\w+\}\}`)

// replacer returns a function that puts {{Name}} in place of each value. It
// reads a text once, and prefers the longest value, so that a mailed link does
// not become the world's URL followed by a token.
func replacer(values []Value) func(string) string {
	values = slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return v.Text == "" })
	slices.SortFunc(values, func(a, b Value) int {
		return cmp.Or(cmp.Compare(len(b.Text), len(a.Text)), cmp.Compare(a.Name, b.Name))
	})
	return func(text string) string {
		var out strings.Builder
		for at := 0; at < len(text); {
			if i := slices.IndexFunc(values, func(v Value) bool { return v.standsAt(text, at) }); i >= 0 {
				out.WriteString("{{" + values[i].Name + "}}")
				at += len(values[i].Text)
				continue
			}
			kept := 1
			if strings.HasPrefix(text[at:], "{{") {
				if name := placeholder.FindStringIndex(text[at:]); name != nil && name[0] == 0 {
					kept = name[1]
				}
			}
			out.WriteString(text[at : at+kept])
			at += kept
		}
		return out.String()
	}
}

func (v Value) standsAt(text string, at int) bool {
	if !strings.HasPrefix(text[at:], v.Text) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+len(v.Text):])
	switch {
	case v.Secret || len(v.Text) >= partLength:
		return true
	case len(v.Text) >= wordLength:
		return !inWord(before) && !inWord(after)
	}
	return text == v.Text
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
