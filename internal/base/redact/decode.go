package redact

import (
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder undoes one kind of escape, and remembers where each one was.
type decoder struct {
	lead byte
	// one decodes the escape at the start of s. Its size is 0 if there is none.
	one func(s string) (text string, size int)
}

// view is a decoded text.
type view struct {
	text  string
	marks []mark
}

// mark says that the decoded text, from decoded on, is the source from source on.
type mark struct{ decoded, source int }

func (d decoder) decode(s string) (v view, changed bool) {
	var out strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.IndexByte(s[at:], d.lead)
		if i < 0 {
			break
		}
		at += i
		text, size := d.one(s[at:])
		if size == 0 {
			at++
			continue
		}
		if copied == 0 {
			out.Grow(len(s))
		}
		out.WriteString(s[copied:at])
		out.WriteString(text)
		at += size
		copied = at
		v.marks = append(v.marks, mark{out.Len(), at})
	}
	if copied == 0 {
		return view{}, false
	}
	out.WriteString(s[copied:])
	v.text = out.String()
	return v, true
}

// original returns the part of the source from which sp was decoded.
func (v view) original(sp span) span {
	return span{v.source(sp.start), v.source(sp.end), sp.mask}
}

func (v view) source(at int) int {
	i := sort.Search(len(v.marks), func(i int) bool { return v.marks[i].decoded > at })
	source := at
	if i > 0 {
		source += v.marks[i-1].source - v.marks[i-1].decoded
	}
	if i < len(v.marks) {
		source = min(source, v.marks[i].source)
	}
	return source
}

func percentEscapes() decoder {
	return decoder{'%', func(s string) (string, int) {
		if len(s) < 3 || !hexDigits.has(s[1]) || !hexDigits.has(s[2]) {
			return "", 0
		}
		b, _ := strconv.ParseUint(s[1:3], 16, 8)
		return string([]byte{byte(b)}), 3
	}}
}

// backslashEscapes reads those of JSON and of Go's %q.
func backslashEscapes() decoder {
	return decoder{'\\', func(s string) (string, int) {
		if strings.HasPrefix(s, `\/`) {
			return "/", 2
		}
		if len(s) >= 12 && s[1] == 'u' && s[6:8] == `\u` {
			high, _ := strconv.ParseUint(s[2:6], 16, 16)
			low, _ := strconv.ParseUint(s[8:12], 16, 16)
			if r := utf16.DecodeRune(rune(high), rune(low)); r != utf8.RuneError {
				return string(r), 12
			}
		}
		r, multibyte, rest, err := strconv.UnquoteChar(s, '"')
		switch {
		case err != nil:
			return "", 0
		case multibyte:
			return string(r), len(s) - len(rest)
		}
		return string([]byte{byte(r)}), len(s) - len(rest)
	}}
}

func htmlEntities() decoder {
	const longest = 12
	return decoder{'&', func(s string) (string, int) {
		size := strings.IndexByte(s[:min(len(s), longest)], ';') + 1
		if size == 0 || strings.Contains(s[1:size], "&") {
			return "", 0
		}
		if text := html.UnescapeString(s[:size]); text != s[:size] {
			return text, size
		}
		return "", 0
	}}
}
