package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A page, a terminal or a file system may change a value's case, white space
// and punctuation. What they leave is its skeleton: its letters and digits, in
// lower case. These bounds keep a skeleton from matching text by chance.
const (
	minSkeleton = 4
	// A skeleton under minBreakable must stand as a word, and be broken only
	// where the value is. A longer one may be wrapped or grouped anywhere.
	minBreakable = 8
	// longestWord is the length up to which letters alone may be a word of the page.
	longestWord = 10
	// minPhrase is the skeleton from which an unnamed value without a digit is
	// more likely a key than a setting, such as the app's name.
	minPhrase = 20
)

// loose is a value, or one line of it, as it is matched by its skeleton.
type loose struct {
	skeleton string
	// breaks are the offsets in skeleton at which the value has something else.
	breaks map[int]bool
	// before and after are the punctuation at its ends.
	before, after string
	// whole is false for a line, and handle is set if the value has no white space.
	whole, handle bool
}

func loosesOf(name, secret string) (list []loose) {
	add := func(text string, least int, whole bool) {
		text = strings.TrimSpace(text)
		l := loose{skeleton: skeletonOf(text), breaks: map[int]bool{}, whole: whole, handle: !strings.ContainsFunc(text, unicode.IsSpace)}
		if len(l.skeleton) < least || name == "" && len(l.skeleton) < minPhrase && !strings.ContainsAny(l.skeleton, "0123456789") {
			return
		}
		places := placesOf(text)
		for i := 1; i < len(places); i++ {
			l.breaks[i] = places[i].start > places[i-1].end
		}
		l.before, l.after = text[:places[0].start], text[places[len(places)-1].end:]
		list = append(list, l)
	}
	if name == "" {
		add(secret, minBreakable, true)
	} else {
		add(secret, minSkeleton, true)
	}
	// An outline, a log or a scrolled screen shows the lines apart.
	if lines := strings.FieldsFunc(secret, func(r rune) bool { return r == '\n' || r == '\r' }); len(lines) > 1 {
		for _, line := range lines {
			if strings.ContainsFunc(line, unicode.IsDigit) && strings.ContainsFunc(line, unicode.IsLetter) {
				add(line, minSkeleton, false)
			} else {
				add(line, minBreakable, false)
			}
		}
	}
	return list
}

// appendFolded appends what r adds to a skeleton.
func appendFolded(to []byte, r rune) []byte {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		return append(to, byte(r))
	case 'A' <= r && r <= 'Z':
		return append(to, byte(r)+'a'-'A')
	case r < utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return to
	case r == 'ß' || r == 'ẞ':
		return append(to, "ss"...)
	}
	return utf8.AppendRune(to, unicode.ToLower(unicode.ToUpper(r)))
}

func skeletonOf(s string) string {
	skeleton := make([]byte, 0, len(s))
	for _, r := range s {
		skeleton = appendFolded(skeleton, r)
	}
	return string(skeleton)
}

// place is where a character stands in a text.
type place struct{ start, end int }

// placesOf returns the place in s of each byte of its skeleton.
func placesOf(s string) (places []place) {
	var buffer [utf8.UTFMax]byte
	for at, r := range s {
		for range appendFolded(buffer[:0], r) {
			places = append(places, place{at, at + utf8.RuneLen(r)})
		}
	}
	return places
}

// folded is a text that is being searched by its skeleton.
type folded struct {
	text, skeleton string
	places         []place // made at the first match
}

func (f *folded) appendMatches(spans []span, l loose, mask string) []span {
	if f.skeleton == "" {
		f.skeleton = skeletonOf(f.text)
	}
	for _, hit := range appendMatches(nil, f.skeleton, l.skeleton, "") {
		if f.places == nil {
			f.places = placesOf(f.text)
		}
		start, end := f.places[hit.start].start, f.places[hit.end-1].end
		if shown := f.text[start:end]; isPlainWord(shown) || l.handle && isName(shown) && f.standsAlone(hit, l) ||
			len(l.skeleton) < minBreakable && !f.standsAlone(hit, l) {
			continue
		}
		if strings.HasSuffix(f.text[:start], l.before) {
			start -= len(l.before)
		}
		if strings.HasPrefix(f.text[end:], l.after) {
			end += len(l.after)
		}
		spans = append(spans, span{start, end, mask})
	}
	return spans
}

func (f *folded) standsAlone(hit span, l loose) bool {
	broken := func(at int) bool {
		return at == 0 || at == len(f.places) || f.places[at].start > f.places[at-1].end
	}
	for at := hit.start + 1; at < hit.end; at++ {
		if broken(at) && !l.breaks[at-hit.start] {
			return false
		}
	}
	return broken(hit.start) && broken(hit.end)
}

// isPlainWord reports whether s is spelt as prose spells a word. With the
// secret "password", a label "Password" must stay: masking it would give the
// secret away, and leave the field without a name.
func isPlainWord(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	return utf8.RuneCountInString(s) <= longestWord && unicode.IsLetter(first) &&
		!strings.ContainsFunc(s[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// isName reports whether s is spelt as a person's name is. An app that is signed
// into as "jane.doe" greets "Jane Doe" without knowing of any secret.
func isName(s string) bool {
	words := strings.Split(s, " ")
	return len(words) <= 3 && !slices.ContainsFunc(words, func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) || !isPlainWord(word)
	})
}
