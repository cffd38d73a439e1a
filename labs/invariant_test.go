package labs_test

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

func TestInvariantsAndABaselineInYAML(t *testing.T) {
	dir := t.TempDir()
	load := func(invariants string) (labs.Lab, error) {
		path := filepath.Join(dir, "lab.yaml")
		const head = "schema: humanish.lab.v2\nid: own\nsubject: {source: app-url, appUrl: 'http://127.0.0.1:3000'}\nactors: [{type: explorer, disposable: true}]\n"
		assert.NilError(t, os.WriteFile(path, []byte(head+"baseline: known.json\ninvariants: "+invariants), 0o600))
		return labs.Load(path)
	}
	lab, err := load(`[{name: calm, always: {not: {textIncludes: Oops}}}, {name: axe, include: [axe.js], script: "return []"}]`)
	assert.NilError(t, err)
	assert.Check(t, is.Equal(lab.Baseline, filepath.Join(dir, "known.json")))
	assert.Check(t, is.Equal(lab.Invariants[0].Always.String(), `not text includes "Oops"`))
	assert.Check(t, is.DeepEqual(lab.Invariants[1].Include, []string{filepath.Join(dir, "axe.js")}))

	for invariants, problem := range map[string]string{
		`[{name: a}]`: "lab.yaml:6: invariants[0] needs either",
		`[{name: a, script: x, always: {textIncludes: y}}]`:      "not both",
		`[{name: a, script: x}, {name: a, script: y}]`:           "invariants[1].name is that of an earlier",
		`[{name: a, include: [x.js], always: {urlIncludes: y}}]`: "has no script to run before",
	} {
		_, err := load(invariants)
		assert.Check(t, is.ErrorContains(err, problem))
	}
}
