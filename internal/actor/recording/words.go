package recording

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/labs"
)

// anyWord stands in a control's name for a word that is also a secret's value.
const anyWord = "{word}"

// HideWording returns actions with anyWord wherever a page's own wording holds a
// secret by chance, as the label "Your password" holds the password "password".
// A placeholder there would give the secret away, and would stop fitting once
// the secret changes. It also returns the names of those secrets.
//
// A word is the page's own if a field is labelled with it, or if it was in a
// control's name before the secret was typed. Otherwise the page echoes the secret.
func HideWording(actions []Performed, values []Value) (hidden []Performed, names []string) {
	hidden = slices.Clone(actions)
	for _, v := range values {
		if !v.Secret || v.Text == "" || strings.ContainsFunc(v.Text, unicode.IsSpace) {
			continue
		}
		word := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(v.Text))
		typed := slices.IndexFunc(actions, func(a Performed) bool {
			return strings.Contains(a.Text, "{{"+v.Name+"}}") || strings.Contains(a.Text, v.Text)
		})
		own := false
		for i, a := range actions {
			labelsField := a.Kind == labs.ActionFill || a.Target.Role == "textbox"
			own = own || (labelsField || i <= typed) && slices.ContainsFunc(wordingOf(&a), func(text *string) bool { return word.MatchString(*text) })
		}
		if !own {
			continue
		}
		names = append(names, v.Name)
		for i := range hidden {
			for _, text := range wordingOf(&hidden[i]) {
				*text = word.ReplaceAllLiteralString(*text, anyWord)
			}
		}
	}
	slices.Sort(names)
	return hidden, names
}

func wordingOf(a *Performed) []*string {
	var texts []*string
	for _, t := range []*labs.Target{&a.Target, &a.To} {
		texts = append(texts, &t.Name, &t.Label, &t.Text)
	}
	return texts
}
