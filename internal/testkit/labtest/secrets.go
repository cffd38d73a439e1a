package labtest

import (
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
)

// Secret is a made-up value whose every word can be told from other text.
type Secret struct {
	Value string
	words []string
}

// NewSecret returns one to four random words, with white space or punctuation between them.
func NewSecret(random *rand.Rand) (s Secret) {
	letters := []rune("bcdfghjkmnpqrstvwxzBCDFGHJKMNPQRSTVWXZ")
	gaps := []string{" ", "  ", "\n", "\r\n", "\t", "\u00a0", "/", ":", "?", "*", `"`, "<", "|", `\`, "-", "_", "+", "~", " é ", "&"}
	for i := range 1 + random.IntN(4) {
		word := ""
		for range 5 + random.IntN(8) {
			word += string(letters[random.IntN(len(letters))])
		}
		word += string('2' + random.Int32N(8))
		if i > 0 {
			s.Value += gaps[random.IntN(len(gaps))]
		}
		s.Value, s.words = s.Value+word, append(s.words, strings.ToLower(word))
	}
	return s
}

var (
	whiteSpace  = regexp.MustCompile(`[\s\x{a0}]+`)
	notInNames  = regexp.MustCompile(`["*/:<>?\\|~\x00-\x1f]`)
	punctuation = regexp.MustCompile(`[^\pL\pN]+`)
)

// Disguise returns the value after a few of the things that apps do to text,
// and perhaps encoded after that.
func (s Secret) Disguise(random *rand.Rand) string {
	changes := []func(string) string{
		strings.ToUpper, strings.ToLower,
		func(text string) string { return whiteSpace.ReplaceAllString(text, " ") },
		func(text string) string { return whiteSpace.ReplaceAllString(text, "") },
		func(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") },
		func(text string) string { return notInNames.ReplaceAllString(text, "_") },
		func(text string) string { return punctuation.ReplaceAllString(text, "-") },
	}
	text := s.Value
	for range random.IntN(4) {
		text = changes[random.IntN(len(changes))](text)
	}
	switch random.IntN(8) {
	case 0:
		return url.QueryEscape(text)
	case 1:
		return html.EscapeString(text)
	case 2:
		quoted, _ := json.Marshal(text)
		return string(quoted)
	}
	return text
}

// Leak returns a word of the secret that output holds in any case, or "".
func (s Secret) Leak(output string) string {
	output = strings.NewReplacer("\n", "", `\n`, "").Replace(strings.ToLower(output)) // it may have wrapped
	for _, word := range s.words {
		if strings.Contains(output, word) {
			return word
		}
	}
	return ""
}
