package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

const (
	minUnnamed = 4
	// minEncoded keeps the base64 of a short value from matching ordinary words.
	minEncoded = 7
	// maxLayers is how many encodings may be stacked on a value, as when a
	// query is itself a parameter, or is logged as JSON.
	maxLayers = 2
)

// value is a known secret.
type value struct {
	name  string
	forms []string // the value itself comes first
	loose []loose
}

// formsOf lists the spellings of a secret that no decoder turns back into it.
func formsOf(secret string) []string {
	forms := []string{secret}
	add := func(form string, least int) {
		if len(form) >= least && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	trimmed := strings.TrimSpace(secret)
	add(trimmed, 1)
	add(strings.ReplaceAll(trimmed, " ", "+"), 1)
	add(strings.ReplaceAll(trimmed, "\n", "\r\n"), 1)
	for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := enc.EncodeToString([]byte(secret))
		add(whole, minEncoded)
		add(strings.TrimRight(whole, "="), minEncoded)
		// Inside longer data, as in basic authentication, the value has one of
		// three alignments, and the characters at its ends depend on its neighbours.
		for shift := range 3 {
			text := enc.EncodeToString(append(make([]byte, shift), trimmed...))
			add(text[(shift*8+5)/6:(shift+len(trimmed))*8/6], minEncoded)
		}
	}
	return forms
}

// knownSpans finds the known values in s, except within an earlier mask.
func knownSpans(s string, known []value, placeholders bool) []span {
	if len(known) == 0 {
		return nil
	}
	spans := underLayers(s, maxLayers, func(text string) (found []span) {
		skeleton := folded{text: text}
		for _, v := range known {
			mask := MaskSecret
			if placeholders && v.name != "" {
				mask = "{{" + v.name + "}}"
			}
			for _, form := range v.forms {
				found = appendMatches(found, text, form, mask)
			}
			for _, l := range v.loose {
				if !l.whole {
					mask = MaskSecret // typing the name would give more than this line
				}
				found = skeleton.appendMatches(found, l, mask)
			}
		}
		return found
	})
	return outsideMasks(s, known, spans)
}

// outsideMasks drops the spans that lie within a mask or a placeholder.
func outsideMasks(s string, known []value, spans []span) []span {
	if len(spans) == 0 {
		return nil
	}
	masks := []string{MaskSecret, MaskLocalPath, MaskRuntimePath}
	for _, v := range known {
		if v.name != "" {
			masks = append(masks, "{{"+v.name+"}}")
		}
	}
	return slices.DeleteFunc(spans, func(sp span) bool {
		return slices.ContainsFunc(masks, func(mask string) bool {
			size := sp.end - sp.start
			return size <= len(mask) && strings.Contains(s[max(0, sp.end-len(mask)):min(len(s), sp.start+len(mask))], mask)
		})
	})
}

// appendMatches adds every occurrence of form, overlapping ones included.
func appendMatches(spans []span, s, form, mask string) []span {
	for from := 0; ; from++ {
		i := strings.Index(s[from:], form)
		if i < 0 {
			return spans
		}
		from += i
		spans = append(spans, span{from, from + len(form), mask})
	}
}

// underLayers applies find to s, and to what each decoder makes of it.
func underLayers(s string, layers int, find func(string) []span) []span {
	spans := find(s)
	if layers == 0 {
		return spans
	}
	for _, d := range []decoder{percentEscapes(), backslashEscapes(), htmlEntities()} {
		if v, changed := d.decode(s); changed {
			for _, sp := range underLayers(v.text, layers-1, find) {
				spans = append(spans, v.original(sp))
			}
		}
	}
	return spans
}

// brokenValue returns the length of the longest start of s that is the end of a known value.
func brokenValue(s string, known []value) int {
	longest := 0
	for _, v := range known {
		for _, form := range v.forms {
			for n := min(len(form), len(s)); n > longest; n-- {
				if strings.HasSuffix(form, s[:n]) {
					longest = n
				}
			}
		}
	}
	return longest
}
