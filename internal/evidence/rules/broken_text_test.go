package rules_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

func TestAPlaceholderInEveryRowIsUnfilled(t *testing.T) {
	for cells, want := range map[string]int{
		"{{title}} {{title}}": 1, "${user.name} ${user.name} ${user.name}": 1,
		"{{title}}": 0, "{{title}} {{author}}": 0, "{{title}} {{title}} Welcome": 0, "%s %s": 0,
	} {
		view := &facts.View{URL: "http://127.0.0.1/", Lists: []facts.List{{Key: "rows"}}}
		for cell := range strings.FieldsSeq(cells) {
			view.Lines = append(view.Lines, facts.Line{Text: cell, Where: "li", List: 1})
			view.Lists[0].Rows = append(view.Lists[0].Rows, []string{cell})
		}
		assert.Check(t, cmp.Len(held([]*facts.Record{{Before: view, After: view}}, rules.Options{}), want), cells)
	}
}

func TestMarkupInAnEditorIsItsValue(t *testing.T) {
	for value, want := range map[string]int{"<p>Hello,</p> <p>Thanks</p>": 0, "Hello": 1} {
		view := &facts.View{
			URL: "http://127.0.0.1/", Lines: []facts.Line{{Text: "<p>Hello,</p>", Where: "div"}},
			Controls: []facts.Control{{Name: "Body", Field: &facts.Field{Key: "body", Type: "editor", Value: value}}},
		}
		assert.Check(t, cmp.Len(held([]*facts.Record{{Before: view, After: view}}, rules.Options{}), want), value)
	}
}
