package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortWord is the length under which letters alone, or digits alone, are common.
const shortWord = 6

const (
	passwordWord = `(?:(?:^|[^\pL\pN])(?:pass(?:word|phrase|code|wd|wort)|pwd|pin|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль)|パスワード|密码)`
	quotes       = "\"'“”‘’`"
	// passwordCue is what comes before a password in prose.
	passwordCue = `(?i)(?:` + passwordWord + `|\bpass)(?:[` + quotes + `]?(?:\s+(?:is|of))?\s*[:=：]\s*|(?:\s+(?:is|of))?\s+)[` + quotes + `]?`
)

var (
	endsInCue      = regexp.MustCompile(passwordCue + `$`)
	quotedPassword = regexp.MustCompile(passwordCue + `([^\s` + quotes + `]{6,})`)
	// cueAfter is what follows a password in prose, as in "admin as the password".
	cueAfter = regexp.MustCompile(`(?i)^[` + quotes + `]?\s+(?:as|for|in|into|is)(?:\s+(?:the|a|my|your|its|their))?` + passwordWord)
	// endsInArticle comes before a word that is used, and not quoted.
	endsInArticle = regexp.MustCompile(`(?i)\b(?:the|an?|my|your|its|their|this|new)\s$`)

	namesPassword = regexp.MustCompile(`(?i)` + passwordWord + `(?:$|[^\pL\pN])|(?:token|secret|api.?key)[^\pL\pN]*$`)
	innerCapital  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// NamesSecret reports whether a field's label, name or selector asks for a password or a token.
func NamesSecret(label string) bool {
	return namesPassword.MatchString(innerCapital.ReplaceAllString(label, "$1 $2"))
}

// PromptsForSecret reports whether the last line of a screen is a prompt for one.
func PromptsForSecret(screen string) bool {
	screen = strings.TrimRight(screen, " \t\r\n*•")
	line := screen[strings.LastIndexAny(screen, "\r\n")+1:]
	last, _ := utf8.DecodeLastRuneInString(line)
	return strings.ContainsRune(":：?>›»", last) && NamesSecret(line)
}

// Password learns what was typed unseen. A word that page holds is common, and
// is then looked for in the texts given to Prose, and in those that were said of the typing.
func (r *Redactor) Password(typed, page string, said ...string) {
	if r == nil || strings.TrimSpace(typed) == "" {
		return
	}
	size := utf8.RuneCountInString(typed)
	isNumber := strings.Trim(typed, digits) == ""
	common := size < minUnnamed || (isNumber || isPlainWord(typed)) && size < shortWord ||
		isPlainWord(typed) && strings.Contains(strings.ToLower(page), strings.ToLower(typed))
	f := found{Found: Found{"PASSWORD", typed, common}, value: value{forms: []string{typed}}}
	if !common {
		f.value = value{forms: formsOf(typed), loose: loosesOf("", typed)}
	} else {
		r.mu.Lock()
		texts := slices.Concat(r.prose, said)
		r.mu.Unlock()
		for _, text := range texts {
			f.mentions = append(f.mentions, mentionsOf(typed, text)...)
		}
	}
	r.learn(f)
}

// Prose learns the credentials that a text such as a mission gives away, so that
// they are masked even if nobody gets to use them.
func (r *Redactor) Prose(text string) {
	r.mu.Lock()
	r.prose = append(r.prose, text)
	r.mu.Unlock()
	r.Address(text)
	for _, match := range quotedPassword.FindAllStringSubmatch(text, -1) {
		word := strings.TrimRight(match[1], ".,;:)")
		first, _ := utf8.DecodeRuneInString(word)
		if (unicode.IsLetter(first) || unicode.IsDigit(first)) && mixed(word) && !strings.Contains(word, "{{") && !strings.Contains(word, "://") {
			r.Password(word, "")
		}
	}
}

// mention is the text on one side of a common password, by which that place is known in a copy.
type mention struct{ before, after string }

var (
	leadIn  = regexp.MustCompile(`(?:[\pL\pN]+[^\pL\pN{}]+){1,2}$`)
	leadOut = regexp.MustCompile(`^[^\pL\pN]*(?:[\pL\pN]+(?:[^\pL\pN{}]+[\pL\pN]+)?)?`)
	// These go on to make an address, a file name or a compound of a word.
	joinsBefore = regexp.MustCompile(`(?:[\pL\pN][.@_-]|(?:^|\s)/)$`)
	joinsAfter  = regexp.MustCompile(`^[.@_-][\pL\pN]`)
)

// mentionsOf returns where text gives a common password away. If it calls any
// occurrence a password, the others are taken for the ordinary word.
func mentionsOf(password, text string) (mentions []mention) {
	for _, sp := range appendMatches(nil, text, password, "") {
		before, after := text[max(0, sp.start-cueReach):sp.start], text[sp.end:min(len(text), sp.end+cueReach)]
		switch {
		case !isWhole(text, sp):
		case isCued(before, after):
			return nil
		case joinsBefore.MatchString(before) || joinsAfter.MatchString(after) || endsInArticle.MatchString(before):
		case len(password) < minUnnamed-1 && strings.TrimRight(before, quotes) == before: // such as "a" or "1"
		case leadIn.MatchString(before):
			mentions = append(mentions, mention{before: leadIn.FindString(before)})
		case leadOut.FindString(after) != "":
			mentions = append(mentions, mention{after: leadOut.FindString(after)})
		}
	}
	return mentions
}

// cueReach is how many bytes on each side of a common password are looked at.
const cueReach = 48

func isCued(before, after string) bool {
	return endsInCue.MatchString(before) || cueAfter.MatchString(after)
}

func isWhole(text string, sp span) bool {
	return startsWord(text, sp.start) && (sp.end == len(text) || !alphanumeric.has(text[sp.end]))
}

// standsAt reports whether a match is the secret, and not other text by chance.
func (f *found) standsAt(text string, sp span) bool {
	if !f.Common {
		return len(f.Value) >= minToken && !isPlainWord(f.Value) || isWhole(text, sp)
	}
	before, after := text[max(0, sp.start-cueReach):sp.start], text[sp.end:min(len(text), sp.end+cueReach)]
	inAddress := strings.HasSuffix(before, "=") && strings.ContainsAny(before, "?&") && (after == "" || !parameterBytes.has(after[0]))
	return isWhole(text, sp) && (inAddress || isCued(before, after) || slices.ContainsFunc(f.mentions, func(p mention) bool {
		return strings.HasSuffix(before, p.before) && strings.HasPrefix(after, p.after)
	}))
}

// Short replaces the secrets that only their place in text shows to be any: common
// passwords, and short credentials in addresses. by is given each, and returns what stands for it.
func (r *Redactor) Short(text string, by func(Found) string) string {
	var spans []span
	for _, f := range r.foundValues() {
		if f.Common {
			for _, sp := range foundSpans(text, []found{f}) {
				spans = append(spans, span{sp.start, sp.end, by(f.Found)})
			}
		}
	}
	for _, c := range credentials(text) {
		if !c.isTelling() {
			spans = append(spans, span{c.start, c.end, by(Found{variableName(c.name), c.value, true})})
		}
	}
	return replace(text, spans)
}
