package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Found is a secret that nobody declared, and that a run came across. It is
// masked in what is written, but not by Placeholders: a participant may need it.
type Found struct {
	// Name is what a recording calls it.
	Name, Value string
	// Common is set for a value that other text may hold by chance, such as "admin".
	// It is masked only where a text calls it a password, an address carries it, or it was given away.
	Common bool
}

type found struct {
	Found
	value
	mentions []mention // of a common password
}

// maxFound bounds the work for an app that changes a cookie at every request.
const maxFound = 2000

// Address learns the credentials of the addresses in text. Text masks them in
// any address; once learnt, they are masked where they stand alone too.
func (r *Redactor) Address(text string) {
	for _, c := range credentials(text) {
		if c.isTelling() {
			r.learnAs(c.name, c.value)
		}
	}
}

// Named learns a value if its name, such as "accessToken", says that it is a credential.
func (r *Redactor) Named(name, text string) {
	if len(text) < minToken || isPlainWord(text) {
		return
	}
	if kind := kindOfName(name); kind != noCredential && kind.holds(text) && (kind == password || mixed(text) || isOpaque(text)) {
		r.learnAs(name, text)
	}
}

func (r *Redactor) learnAs(name string, forms ...string) {
	r.learn(found{Found: Found{Name: variableName(name), Value: forms[0]}, value: value{forms: slices.Compact(forms)}})
}

// Link learns the credentials of a link that was mailed, which may be in its path.
func (r *Redactor) Link(address string) {
	r.Address(address)
	_, rest, _ := strings.Cut(address, "://")
	_, rest, _ = strings.Cut(rest, "/")
	for _, part := range strings.FieldsFunc(rest, func(c rune) bool { return strings.ContainsRune("/?&=#", c) }) {
		if maybeToken.holds(part) {
			r.learnAs("token", part)
		}
	}
}

// Cookie learns a cookie's value, unless that reads like a setting or a name.
// guarded says that the page's scripts cannot read it.
func (r *Redactor) Cookie(name, text string, guarded bool) {
	text = strings.Trim(text, `"`)
	if len(text) < minToken || isPlainWord(text) || strings.HasPrefix(text, "/") {
		return
	}
	lower := strings.ToLower(name)
	named := strings.Contains(lower, "sess") || strings.Contains(lower, "auth") || kindOfName(name) != noCredential
	if named || !r.isPlain(unescaped(text)) && (isOpaque(text) || guarded && mixed(text)) {
		r.learnAs(name, text, unescaped(text))
	}
}

// Plain notes a text that was typed in plain sight. A cookie that only repeats it is no secret.
func (r *Redactor) Plain(text string) {
	if r != nil {
		r.plain.Store(text, true)
	}
}

func (r *Redactor) isPlain(text string) bool {
	if r == nil {
		return false
	}
	_, ok := r.plain.Load(text)
	return ok
}

func (r *Redactor) learn(f found) {
	if r == nil || strings.TrimSpace(f.Value) == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	list := r.foundValues()
	known := func(other found) bool {
		return other.Value == f.Value && (len(f.mentions) == 0 || !other.Common || slices.Equal(other.mentions, f.mentions))
	}
	if slices.ContainsFunc(list, known) {
		return
	}
	if len(list) >= maxFound && f.Name != "PASSWORD" { // the first and the last are the likeliest to be shown
		list = slices.Delete(slices.Clone(list), maxFound/2, maxFound/2+1)
	}
	list = append(slices.Clip(list), f)
	r.found.Store(&list)
	r.learnt.Add(1)
}

func (r *Redactor) foundValues() []found {
	if r != nil {
		if list := r.found.Load(); list != nil {
			return *list
		}
	}
	return nil
}

// Found returns the secrets that have been learnt.
func (r *Redactor) Found() (list []Found) {
	for _, f := range r.foundValues() {
		list = append(list, f.Found)
	}
	return list
}

// Learnt grows with each secret that is learnt, so text redacted before may hold it.
func (r *Redactor) Learnt() int64 {
	if r == nil {
		return 0
	}
	return r.learnt.Load()
}

// Again masks, in a text that Text returned earlier, the secrets that have been learnt.
func (r *Redactor) Again(s string) string { return replace(s, foundSpans(s, r.foundValues())) }

func foundSpans(s string, list []found) []span {
	if len(list) == 0 {
		return nil
	}
	return outsideMasks(s, nil, underLayers(s, maxLayers, func(text string) (spans []span) {
		skeleton := folded{text: text}
		for i := range list {
			f := &list[i]
			for _, form := range f.forms {
				for _, sp := range appendMatches(nil, text, form, MaskSecret) {
					if f.standsAt(text, sp) {
						spans = append(spans, sp)
					}
				}
			}
			for _, l := range f.loose {
				spans = skeleton.appendMatches(spans, l, MaskSecret)
			}
		}
		return spans
	}))
}

// mixed reports whether text has both a letter and a digit.
func mixed(text string) bool {
	return strings.ContainsAny(text, digits) && strings.ContainsFunc(text, unicode.IsLetter)
}

// isOpaque reports whether text has a stretch that a machine made up: no word, number or date.
func isOpaque(text string) bool {
	const longestWord = 19
	stretches := strings.FieldsFunc(unescaped(text), func(r rune) bool { return r >= utf8.RuneSelf || !alphanumeric.has(byte(r)) })
	return slices.ContainsFunc(stretches, func(part string) bool {
		return len(part) > longestWord || len(part) >= minToken && mixed(strings.TrimRight(part, digits))
	})
}

// variableName turns "access-token" into "ACCESS_TOKEN".
func variableName(name string) string {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r >= utf8.RuneSelf || !alphanumeric.has(byte(r)) })
	if len(words) == 0 || strings.Contains(digits, words[0][:1]) {
		return "TOKEN"
	}
	return strings.Join(words, "_")
}
