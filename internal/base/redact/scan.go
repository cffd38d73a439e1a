package redact

import (
	"math/bits"
	"strings"
	"unsafe"
)

// Finding is something that must not be published. It never holds the text itself.
type Finding struct {
	// Kind says what it looks like, as in "a GitHub token".
	Kind string
	// Offset is where it starts, in bytes.
	Offset int
}

// maxFindings bounds what Scan returns.
const maxFindings = 16

// Scan returns the first secret-shaped values and local paths in data, also
// those behind JSON escapes. It takes time linear in the size of data.
func Scan(data []byte) []Finding {
	var found []Finding
	seen := map[int]bool{}
	// The string is only read, and does not outlive the call.
	search(unsafe.String(unsafe.SliceData(data), len(data)), func(r *rule, sp span) bool {
		if !seen[sp.start] {
			seen[sp.start] = true
			found = append(found, Finding{r.kind, sp.start})
		}
		return len(found) < maxFindings
	})
	return found
}

func patternSpans(s string, paths bool) (spans []span) {
	search(s, func(r *rule, sp span) bool {
		if paths || r.mask == MaskSecret {
			spans = append(spans, sp)
		}
		return true
	})
	return spans
}

// search reports matches in s, as it is and unescaped, until yield returns false.
func search(s string, yield func(*rule, span) bool) {
	if !searchPlain(s, yield) {
		return
	}
	// No match crosses a quotation mark, so only the text between those around
	// an escape is read again.
	for done, at := 0, 0; ; {
		i := strings.IndexByte(s[at:], '\\')
		if i < 0 {
			return
		}
		if at += i + 1; !strings.HasPrefix(s[at:], "u00") && !strings.HasPrefix(s[at:], "/") {
			continue
		}
		start := done + strings.LastIndexByte(s[done:at], '"') + 1
		rest, _, _ := strings.Cut(s[at:], `"`)
		at += len(rest)
		done = at
		v, _ := backslashEscapes().decode(s[start:at])
		if !searchPlain(v.text, func(r *rule, sp span) bool {
			sp = v.original(sp)
			return yield(r, span{start + sp.start, start + sp.end, sp.mask})
		}) {
			return
		}
	}
}

// anchors holds, for each of the first three bytes of an anchor, the rules
// that allow that byte there. Ordinary text passes all three so rarely that
// the rules themselves hardly run.
var anchors = func() (table [3][256]uint32) {
	for n, r := range rules {
		for i := range table {
			table[i][r.anchor[i]] |= 1 << n
			if r.anyCase {
				table[i][strings.ToUpper(r.anchor)[i]] |= 1 << n
			}
		}
	}
	return table
}()

func searchPlain(s string, yield func(*rule, span) bool) bool {
	var resume [len(rules)]int // each rule reads each byte about once
	var one, two uint32
	for i := 0; i < len(s); i++ {
		c := s[i]
		candidates := two & anchors[2][c]
		two, one = one&anchors[1][c], anchors[0][c]
		for ; candidates != 0; candidates &= candidates - 1 {
			n, at := bits.TrailingZeros32(candidates), i-2
			r := &rules[n]
			if at < resume[n] || !r.anchoredAt(s, at) {
				continue
			}
			start, end, ok := r.match(s, at, at+len(r.anchor))
			resume[n] = end
			if ok && !yield(r, span{start, end, r.mask}) {
				return false
			}
		}
	}
	return true
}
