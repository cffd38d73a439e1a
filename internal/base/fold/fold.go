// Package fold compares text as a reader would, whatever spaces, invisible
// marks and quotation marks it was written with. Case matters.
//
// The browser's page script does the same in its function fold.
package fold

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Text returns s with each run of white space as one space, without invisible
// marks, with straight quotation marks, and with its accents composed.
func Text(s string) string {
	var folded strings.Builder
	folded.Grow(len(s))
	spaced := false
	for _, r := range s {
		switch {
		case unicode.IsSpace(r):
			if !spaced {
				folded.WriteByte(' ')
			}
			spaced = true
		case r <= unicode.MaxASCII || !unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			folded.WriteRune(plain(r))
			spaced = false
		}
	}
	return norm.NFC.String(folded.String())
}

func plain(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ', '‹', '›':
		return '\''
	case '“', '”', '„', '‟', '«', '»':
		return '"'
	case '\u2010', '\u2011': // the hyphen, and the one that does not break
		return '-'
	}
	return r
}

// Equal reports whether a and b read the same.
func Equal(a, b string) bool { return strings.TrimSpace(Text(a)) == strings.TrimSpace(Text(b)) }

// Contains reports whether part can be read in text. White space at an end of
// part also matches that end of text. A part with nothing to read is in no text.
func Contains(text, part string) bool {
	part = Text(part)
	return strings.TrimSpace(part) != "" && strings.Contains(Text(" "+text+" "), part)
}
