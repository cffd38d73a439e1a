package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// minToken is the length under which a token is more likely a name or a number.
const minToken = 8

// credential is one that an address carries.
type credential struct {
	span
	name, value string // value is unescaped
}

// isTelling reports whether the value is known wherever it stands.
func (c credential) isTelling() bool { return len(c.value) >= minToken && !isPlainWord(c.value) }

type nameKind int

const (
	noCredential nameKind = iota
	// maybeToken is a name, such as "key", whose value is a credential if it is opaque.
	maybeToken
	token
	password
)

var (
	parameterBytes = classBut("\"'`<>\\&#;)]")
	parameter      = regexp.MustCompile(`(?:[?&#;]|&amp;)([\w.\[\]%-]{1,64})=`)
	userOnly       = regexp.MustCompile(`://([\w.~%-]{8,})@`)
	nameWord       = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// kindOfName goes by the last word of a parameter's or a cookie's name.
func kindOfName(name string) nameKind {
	words := nameWord.FindAllString(unescaped(name), -1)
	if len(words) == 0 {
		return noCredential
	}
	last, whole := strings.ToLower(words[len(words)-1]), strings.ToLower(strings.Join(words, ""))
	endsIn := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(end string) bool { return strings.HasSuffix(whole, end) })
	}
	switch {
	case endsIn("password passwd passphrase passcode passwordconfirmation") || last == "pwd" || last == "pw":
		return password
	case endsIn("pagetoken nexttoken continuationtoken"): // a place in a list
		return noCredential
	case endsIn("token secret apikey accesskey signature credential authorization sessionid sessid jwt"):
		return token
	case slices.Contains(strings.Fields("key code auth sig sid session ticket pass otp"), last):
		return maybeToken
	}
	return noCredential
}

// credentials finds those in the queries, fragments and user names of the addresses in s.
func credentials(s string) (list []credential) {
	if strings.Contains(s, "@") {
		for _, m := range userOnly.FindAllStringSubmatchIndex(s, -1) {
			if user := s[m[2]:m[3]]; isOpaque(user) {
				list = append(list, credential{span{m[2], m[3], MaskSecret}, "token", unescaped(user)})
			}
		}
	}
	if !strings.Contains(s, "=") {
		return list
	}
	for _, m := range parameter.FindAllStringSubmatchIndex(s, -1) {
		name := s[m[2]:m[3]]
		kind := kindOfName(name)
		if kind == noCredential {
			continue
		}
		raw := strings.TrimRight(s[m[1]:parameterBytes.skip(s, m[1])], ".,:")
		if value := unescaped(raw); kind.holds(value) {
			list = append(list, credential{span{m[1], m[1] + len(raw), MaskSecret}, name, value})
		}
	}
	return list
}

func (k nameKind) holds(value string) bool {
	switch {
	case value == "" || strings.HasPrefix(value, "{{") || strings.HasPrefix(value, "[") || strings.HasPrefix(value, ellipsis):
		return false
	case value == "undefined" || value == "null": // a defect, which the evidence must show
		return false
	case k == maybeToken:
		return len(value) >= 2*minToken && isOpaque(value)
	}
	return k == password || len(value) >= minToken || mixed(value)
}

// credentialSpans is not among the rules of Scan, since stored bundles must still pass that.
func credentialSpans(s string) []span {
	return underLayers(s, 1, func(text string) (spans []span) {
		for _, c := range credentials(text) {
			spans = append(spans, c.span)
		}
		return spans
	})
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
