package rules_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// textsOf returns what a session met of one kind, confirmed or not.
func textsOf(kind labs.SignalKind, records ...*facts.Record) (texts []string) {
	judge := rules.New(rules.Options{Explores: true})
	for _, r := range records {
		judge.Add(r)
	}
	for _, f := range judge.Findings() {
		if f.Kind == kind {
			texts = append(texts, f.Text)
		}
	}
	return texts
}

func TestAHeaderThatSortsByAnotherColumn(t *testing.T) {
	header := facts.Control{Role: "link", Name: "Name", List: 1, Column: 1}
	table := func(names []string, order ...int) *facts.View {
		list := facts.List{Key: "table", Columns: []facts.Column{{Name: "Name"}, {Name: "Price"}}}
		for _, i := range order {
			list.Rows = append(list.Rows, []string{names[i], []string{"$5", "$9", "$20", "$45", "$80"}[i]})
		}
		return &facts.View{URL: "http://127.0.0.1/", Lists: []facts.List{list}, Controls: []facts.Control{header}}
	}
	for names, wrong := range map[string]bool{
		"d@example.test,b@example.test,e@example.test,c@example.test,a@example.test": true,
		"Yellow mug,Black teapot,White bowl,Green plate,Brown jug":                   true,
		"Black teapot,Brown jug,Green plate,White bowl,Yellow mug":                   false,
		"Yellow bowl,Black jug,White mug,Green plate,Brown teapot":                   false, // by the last word
		"Free,Starter,Pro Plus,Team,Enterprise":                                      false,
	} {
		before, after := table(strings.Split(names, ","), 3, 0, 4, 1, 2), table(strings.Split(names, ","), 0, 1, 2, 3, 4)
		found := textsOf(labs.SignalWrongList, &facts.Record{Before: before, After: before},
			&facts.Record{Step: 1, Action: labs.SignalStep{Do: labs.ActionClick}, Control: &header, Before: before, After: after})
		assert.Check(t, cmp.Equal(strings.HasPrefix(strings.Join(found, ""), `sorted by "Name", the rows are in the order of "Price"`), wrong), names)
	}
}
