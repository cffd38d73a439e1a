package labs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// SignalPattern names signals: those of a kind, those with a part, or both.
type SignalPattern struct {
	Kind SignalKind
	// Part is looked for in what a signal has of the app: its page, view, control,
	// key, request, expected and got, and what its text quotes.
	Part string
}

// Matches reports whether p names s.
func (p SignalPattern) Matches(s Signal) bool {
	texts := append(quotations(s.Text), s.Page, s.View, s.Control, s.Key, s.Request, s.Expected, s.Got)
	return (p.Kind == "" || p.Kind == s.Kind) && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, p.Part) })
}

var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// quotations returns what text quotes, as it is written there and as it reads.
func quotations(text string) []string {
	found := quotation.FindAllString(text, -1)
	for _, quoted := range found {
		if plain, err := strconv.Unquote(quoted); err == nil {
			found = append(found, plain)
		}
	}
	return found
}
