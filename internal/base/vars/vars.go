// Package vars substitutes {{NAME}} placeholders.
package vars

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var placeholder = regexp.MustCompile(`\{\{[A-Za-z_][A-Za-z0-9_]*\}\}`)

// Lookup gives a name's value. It reports false for a name that it does not know.
type Lookup func(name string) (value string, ok bool, err error)

// From looks names up in a map.
func From(values map[string]string) Lookup {
	return func(name string) (string, bool, error) {
		value, ok := values[name]
		return value, ok, nil
	}
}

// Expand replaces each placeholder that lookup knows, in one pass: a value that
// looks like a placeholder stays as it is, and so does an unknown name.
func Expand(text string, lookup Lookup) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	var failed error
	expanded := placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if failed != nil {
			return match
		}
		value, ok, err := lookup(match[2 : len(match)-2])
		if failed = err; !ok {
			return match
		}
		return value
	})
	return expanded, failed
}

// ExpandMap is Expand with values from a map.
func ExpandMap(text string, values map[string]string) string {
	expanded, _ := Expand(text, From(values))
	return expanded
}

var attempted = regexp.MustCompile(`\{\{\s*[.$]?[A-Za-z_][\w.-]*\s*\}\}`)

// Unexpanded returns what looks like a placeholder in text and is still there
// in expanded. That includes near misses, such as {{ NAME }} and {{.Name}}.
func Unexpanded(text, expanded string) []string {
	return slices.DeleteFunc(attempted.FindAllString(text, -1), func(match string) bool { return !strings.Contains(expanded, match) })
}

// Unknown is the error for a placeholder that must have a value and has none.
func Unknown(placeholder string) error {
	return fmt.Errorf("%s is neither one of Lab.Secrets nor one of World.Vars; a name is written as {{NAME}}", placeholder)
}
