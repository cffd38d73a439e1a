package loop

import (
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/labs"
)

// inferConcealed stands in for a surface.Concealer. Of a user's executor it has
// only the name of the field that a types into, or else the prompt that was last shown.
func (s *session) inferConcealed(a labs.Action) []string {
	c, typed := &s.concealed, typedBy(a)
	switch {
	case isIdle(a):
		return nil
	case !a.Target.IsZero():
		c.focused = s.isSecretField(a.Target)
	case typed == "":
		c.focused = false
	}
	line, secret := typed, c.focused || a.Target.IsZero() && redact.PromptsForSecret(s.seen.Text)
	if end := strings.IndexAny(typed, "\t\r\n"); end >= 0 {
		line, c.focused = typed[:end], false
	}
	if !secret || line == "" {
		return nil
	}
	return []string{line}
}

func (s *session) isSecretField(t labs.Target) bool {
	names := []string{t.Name, t.Label, t.Text, t.CSS}
	if t.Ref != "" {
		line := regexp.MustCompile(`(.*)\[` + regexp.QuoteMeta(strings.ToValidUTF8(t.Ref, "")) + `\]`).FindStringSubmatch(s.seen.Outline)
		names = append(names, line[min(1, len(line)):]...)
	}
	return t.Role != "button" && t.Role != "link" && slices.ContainsFunc(names, redact.NamesSecret)
}

// learnFromState learns the credentials that an executor's state holds under their names.
func (s *session) learnFromState(name string, value any, depth int) {
	const deepest = 16 // a state may hold itself
	if depth > deepest {
		return
	}
	switch v := value.(type) {
	case string:
		s.Redactor.Named(name, v)
	case map[string]string:
		for key, member := range v {
			s.Redactor.Named(key, member)
		}
	case map[string]any:
		for key, member := range v {
			s.learnFromState(key, member, depth+1)
		}
	case []any:
		for _, member := range v {
			s.learnFromState(name, member, depth+1)
		}
	}
}
