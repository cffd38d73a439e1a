package inbox

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A message yields at most this many links and codes.
const (
	maxLinks = 50
	maxCodes = 10
)

// pattern compiles on first use, so that a suite without mail pays nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

const (
	codeWord  = `(?i:code|otp|pin|passcode|one-time password)`
	codeValue = `(\d{3}[ -]\d{3}|[A-Z0-9]{3,5}-[A-Z0-9]{3,5}|[A-Za-z0-9]{4,10})`
)

const (
	// unspaced are the letters of scripts that put no space after a link.
	unspaced = `\p{Han}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\x{3041}-\x{30FF}`
	linkRune = `[^\s<>"\x{A0}«»\x{2000}-\x{206F}\x{3000}-\x{3040}\x{FF00}-\x{FFEF}` + unspaced + `]`
	// spacedLink may hold such letters, where they begin a segment or a value.
	spacedLink = `https?:/(?:(?:[/#]|\w=)[` + unspaced + `][\w` + unspaced + `]*|` + linkRune + `)+`
)

var (
	// linkPattern's second group is a link that its writer has set apart from the words before it.
	linkPattern = pattern(`(?i)(^|[\s<])(` + spacedLink + `)|https?://` + linkRune + `+`)
	// labelPattern finds the word; the code is in the words that follow it.
	labelPattern   = pattern(`(?i:(zip|postal|post|area|status|error) )?(?:\b|_)` + codeWord + `\b`)
	valuePattern   = pattern(`\b` + codeValue + `\b`)
	leadingPattern = pattern(`\b` + codeValue + ` (?i:is|as) (?i:your|the) [^\n.]{0,40}\b` + codeWord + `\b`)
	// numberPattern takes a number with whatever binds it into a date, a price,
	// an address or a name.
	numberPattern   = pattern(`[#$€£+@\w]*\d(?:[.,:/@-]?\w)*%?`)
	isolatedPattern = pattern(`^\d{4,8}$`)
	yearPattern     = pattern(`^(19|20)\d\d$`)
)

// labelReach is how far after its label, in bytes, a code may stand.
const labelReach = 80

// extract fills in the message's text, if it has only HTML, its links and its codes.
func (m *message) extract() {
	shown, links := readHTML(m.html)
	if m.hasText = strings.TrimSpace(m.Text) != ""; !m.hasText {
		m.Text = shown
	}
	text := unwrapLinks(m.Text)
	m.labels = map[string]string{}
	for _, link := range append(links, linkSpans(text+"\n\n"+shown)...) {
		if _, seen := m.labels[link.url]; !seen && len(m.Links) < maxLinks {
			m.labels[link.url], m.Links = link.label, append(m.Links, link.url)
		}
	}

	prose := linkPattern().ReplaceAllString(text+"\n\n"+m.Subject+"\n\n"+shown, "$1 ")
	codes := labelledCodes(prose)
	if m.labelled = len(codes) > 0; !m.labelled {
		codes = isolatedNumbers(prose)
	}
	m.Codes = distinct(codes, maxCodes)
}

func labelledCodes(text string) []string {
	var codes []string
	for _, match := range leadingPattern().FindAllStringSubmatch(text, maxCodes) {
		if isCode(match[1]) {
			codes = append(codes, joinDigits(match[1]))
		}
	}
	if len(codes) > 0 {
		return codes
	}
	for _, at := range labelPattern().FindAllStringSubmatchIndex(text, 10*maxCodes) {
		if otherKind := at[2] >= 0; otherKind {
			continue
		}
		// A value that starts within reach is read to its end.
		after := text[at[1]:min(len(text), at[1]+2*labelReach)]
		for _, span := range valuePattern().FindAllStringIndex(after, -1) {
			value, between := after[span[0]:span[1]], after[:span[0]]
			distantYear := yearPattern().MatchString(value) && len(between) > len(" is: ")
			if span[0] < labelReach && isCode(value) && !distantYear {
				codes = append(codes, joinDigits(value))
				break
			}
		}
	}
	return codes
}

// isCode tells a code from a word, and from the likes of "10min".
func isCode(value string) bool {
	return strings.ContainsAny(value, "0123456789") && (value == strings.ToUpper(value) || len(value) >= 6)
}

// joinDigits gives "123 456" as it is typed.
func joinDigits(code string) string {
	if joined := strings.NewReplacer(" ", "", "-", "").Replace(code); len(joined) == 6 && isolatedPattern().MatchString(joined) {
		return joined
	}
	return code
}

func isolatedNumbers(text string) []string {
	return slices.DeleteFunc(numberPattern().FindAllString(text, 100*maxCodes), func(number string) bool {
		return !isolatedPattern().MatchString(number) || yearPattern().MatchString(number)
	})
}

// distinct returns the first limit different values that are not empty.
func distinct(values []string, limit int) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, v := range values {
		if !seen[v] && len(kept) < limit {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	return kept
}
