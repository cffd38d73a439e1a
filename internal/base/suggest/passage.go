package suggest

import (
	"strings"
	"unicode"
)

const (
	mostSearched = 200_000 // characters of a text
	margin       = 40      // characters on each side of a passage
)

// Passage returns the part of text that is most like want, on one line and with
// a little of what surrounds it on that line. It returns "" if nothing is like it.
func Passage(text, want string) string {
	fold := func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return unicode.ToLower(r)
	}
	page, sought := []rune(text), []rune(want)
	page = page[:min(len(page), mostSearched)]
	pairAt := func(s []rune, i int) [2]rune { return [2]rune{fold(s[i]), fold(s[i+1])} }

	// A window as long as want slides over the text, and counts the pairs of letters that they share.
	width, lacking := len(sought)-1, map[[2]rune]int{}
	if width < 1 {
		return ""
	}
	for i := range width {
		lacking[pairAt(sought, i)]++
	}
	shared, best, end := 0, 0, 0
	for i := range len(page) - 1 {
		if i >= width {
			if lacking[pairAt(page, i-width)]++; lacking[pairAt(page, i-width)] > 0 {
				shared--
			}
		}
		if lacking[pairAt(page, i)]--; lacking[pairAt(page, i)] >= 0 {
			shared++
		}
		if shared > best {
			best, end = shared, i+2
		}
	}
	if 5*best < 2*width {
		return ""
	}
	start := end - 1
	for start > 0 && (start > end-best-1 || page[start-1] != '\n' && start > end-width-margin) {
		start--
	}
	for limit := end + margin; end < len(page) && end < limit && page[end-1] != '\n'; {
		end++
	}
	passage := strings.Join(strings.Fields(string(page[start:end])), " ")
	if start > 0 && page[start-1] != '\n' {
		passage = "…" + passage
	}
	if end < len(page) && page[end-1] != '\n' && page[end] != '\n' {
		passage += "…"
	}
	return passage
}
