package explorer

import (
	"net/url"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/evidence/facts"
)

// avoidance is Explorer.Avoid, as far as it concerns controls. The browser keeps the requests in.
type avoidance struct {
	parts   []string
	matched map[string]bool
}

func newAvoidance(parts []string) avoidance { return avoidance{parts, map[string]bool{}} }

func lower(text string) string { return strings.ToLower(text) }

func (a avoidance) avoidsText(texts ...string) (found bool) {
	for _, part := range a.parts {
		if slices.ContainsFunc(texts, func(text string) bool { return fold.Contains(lower(text), lower(part)) }) {
			a.matched[part], found = true, true
		}
	}
	return found
}

func (a avoidance) avoids(c facts.Control) bool {
	if len(a.parts) == 0 {
		return false
	}
	address, _ := url.QueryUnescape(pathOf(c.Href))
	if c.Href == "" {
		address = ""
	}
	return a.avoidsText(append(strings.Split(c.Reads, "\n"), c.Name, address)...)
}

// setAside marks a node that the lab avoids, and reports whether it does.
func (e *Explorer) setAside(n *node) bool {
	if e.avoids(n.control) {
		n.untried = "the lab avoids it"
	}
	return n.untried != ""
}

// Unmatched returns the entries of Avoid that have matched no control.
func (e *Explorer) Unmatched() []string {
	return slices.DeleteFunc(slices.Clone(e.parts), func(part string) bool { return e.matched[part] })
}

// Unused returns the keys of Values that have matched no field.
func (e *Explorer) Unused() []string { return e.values.unused() }
