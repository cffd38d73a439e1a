package signals_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

func TestYAMLStepsLoadAsTheSameSteps(t *testing.T) {
	steps := []labs.SignalStep{
		{Do: labs.ActionNavigate, Value: "/orders?page=2#top"},
		{Do: labs.ActionFill, Target: labs.Field("Note: #1"), Value: " \"no\", {a: b}\n\t\u200b\x7f\\ 😀"},
		{Do: labs.ActionFill, Target: labs.CSS("[name='a']")},
		{Do: labs.ActionSelect, Target: labs.Target{Text: "null", Section: "007", Nth: 2, Of: 3}, Value: "true"},
		{Do: labs.ActionClick, Target: labs.Target{Role: "button", Name: "Remove", Within: "Blue mug", Column: "2", Exact: true}},
		{Do: labs.ActionKeypress, Keys: []string{"Shift", "Tab"}},
		{Do: labs.ActionAcceptDialog}, {Do: labs.ActionBack},
	}
	text, language := signals.Script(labs.Signal{Steps: steps}, true)
	assert.Equal(t, language, "YAML")
	file := filepath.Join(t.TempDir(), "lab.yaml")
	head := "schema: humanish.lab.v2\nid: shop\nsubject: {source: app-url, appUrl: 'http://127.0.0.1:1'}\nactors:\n  - type: scripted-browser\n    "
	assert.NilError(t, os.WriteFile(file, []byte(head+strings.ReplaceAll(text, "\n", "\n    ")), 0o644))
	lab, err := labs.Load(file)
	assert.NilError(t, err)
	loaded := lab.Roster()[0].Actor.(labs.Steps)
	assert.Equal(t, len(loaded), len(steps))
	for i, step := range steps {
		assert.DeepEqual(t, []any{loaded[i].Kind, loaded[i].Target, loaded[i].Text, loaded[i].Keys}, []any{step.Do, step.Target, step.Value, step.Keys})
	}
}
