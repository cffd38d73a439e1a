package labs_test

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestNegationsAndPatterns(t *testing.T) {
	world := &labs.World{Vars: map[string]string{"NAME": "a.b"}}
	page := labs.Observation{Text: "Order 12 for a.b", URL: "http://localhost/orders/12"}
	unmeasured, absent, present := labs.ExitedWith(0), labs.TextIncludes("Error"), labs.TextIncludes("Order")
	for _, c := range []struct {
		labs.Condition
		o    labs.Observation
		want bool
	}{
		{labs.Not(absent), page, true},
		{labs.Not(present), page, false},
		{labs.Not(labs.Not(present)), page, true},
		{labs.Not(absent), labs.Observation{}, false},
		{labs.Not(labs.AnyOf(absent, unmeasured)), page, false},
		{labs.Not(labs.AllOf(unmeasured, absent)), page, true},
		{labs.Not(labs.AllOf(present, unmeasured)), page, false},
		{labs.Not(labs.Not(labs.AnyOf(absent, present))), page, true},
		{labs.Gone(labs.Button("Save")), page, false}, // there is no page to search
		{labs.TextMatches(`^Order \d+ for {{NAME}}$`), page, true},
		{labs.TextMatches(`for {{NAME}}`), labs.Observation{Text: "for axb"}, false},
		{labs.TextMatches(`Total: \d+ €`), labs.Observation{Text: "Total:\n12\u00a0€"}, true},
		{labs.TextMatches(`^Sav`), labs.Observation{Text: "Done", Passed: []string{"Saving"}}, true},
		{labs.Not(labs.TextIncludes("Saving")), labs.Observation{Text: "Done", Passed: []string{"Saving"}}, true},
		{labs.URLMatches(`/orders/\d+$`), page, true},
		{labs.URLMatches(`/orders/new$`), page, false},
		{labs.ObservationSatisfies("it has a title", func(o labs.Observation) bool { return o.Title != "" }), page, false},
		{labs.ObservationSatisfies("it has text", func(o labs.Observation) bool { return o.Text != "" }), page, true},
	} {
		m, err := c.Evaluate(t.Context(), world, c.o)
		assert.Check(t, err == nil && m.Holds == c.want, "%s: %+v, %v", c.Condition, m, err)
	}
}

func TestConditionsThatAreRefused(t *testing.T) {
	for want, c := range map[string]labs.Condition{
		"missing closing )":      labs.TextMatches("(a"),
		"matches every text":     labs.TextMatches("a*"),
		"Not needs a condition":  labs.Not(labs.Condition{}),
		"needs a target":         labs.Not(labs.Gone(labs.Target{})),
		`did you mean "checked"`: labs.HasState(labs.Field("Gift"), "cheked"),
		"this machine's browser": labs.AnyOf(labs.Not(labs.Visible(labs.Button("Save")))),
	} {
		lab := labs.Lab{ID: "a", Subject: labs.Terminal{}, Actor: labs.Script(labs.Type("a")), StopWhen: c}
		assert.ErrorContains(t, lab.Validate(), want)
	}
}

func loadYAML(t *testing.T, text string) (labs.Lab, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lab.yaml")
	head := "schema: humanish.lab.v2\nid: a\nsubject: {source: app-url, appUrl: 'http://localhost:1'}\n"
	assert.NilError(t, os.WriteFile(path, []byte(head+text), 0o600))
	return labs.Load(path)
}

func TestPageConditionsInYAML(t *testing.T) {
	lab, err := loadYAML(t, `actors:
- type: scripted-browser
  steps:
  - {action: click, role: button, name: Delete, expect: {gone: {text: Blue mug}, not: {textIncludes: Error}}}
  - {action: waitUntil, expect: {hasCount: {selector: tr, equals: 0}}}
  stopWhen:
    any:
    - textMatches: 'Order \d+'
      hasValue: {field: Note, equals: ""}
      not: {hasState: {role: button, name: Ship, is: disabled}, exitedWith: 0}
`)
	assert.NilError(t, err)
	var steps []string
	for _, step := range lab.Actor.(labs.Steps) {
		steps = append(steps, step.String())
	}
	assert.DeepEqual(t, steps, []string{
		`click button "Delete"`, `wait until text "Blue mug" is gone`, `wait until not text includes "Error"`, `wait until css "tr" has count 0`,
	})
	assert.Equal(t, lab.StopWhen.String(),
		"(text matches `Order \\d+` and field \"Note\" has value \"\" and not exit status is 0 and not button \"Ship\" is disabled)")

	for step, want := range map[string]string{
		`{action: waitUntil}`:                               "waits for nothing",
		`{action: back, expect: {gone: {}}}`:                "expect.gone",
		`{action: back, expect: {not: {}}}`:                 "expect.not",
		`{action: back, expect: {hasCount: {selector: a}}}`: "equals is missing",
	} {
		_, err := loadYAML(t, "actors: [{type: scripted-browser, steps: ["+step+"]}]")
		assert.ErrorContains(t, err, want)
	}
}
