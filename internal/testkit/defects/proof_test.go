//go:build signals

package defects_test

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

// TestEachDefectShows checks the corpus itself, by script: a defect's steps end
// wrongly with all of the app's defects on, and rightly in its twin. Its
// output names the defects of every part.
func TestEachDefectShows(t *testing.T) {
	for _, p := range parts() {
		for _, app := range p.chosen(t) {
			for _, d := range app.Defects {
				if d.Report == "" {
					continue
				}
				t.Run(app.Name+"/"+d.Switch, func(t *testing.T) {
					for clean, end := range map[bool]labs.Condition{false: d.Wrong, true: labs.Not(d.Wrong)} {
						lab := app.Lab(clean)
						lab.Actor = labs.Script(slices.Concat(d.Steps, []labs.Action{labs.WaitUntil(end)})...)
						run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
						assert.NilError(t, err)
						session := run.Participants[0]
						assert.Check(t, session.Completed(), "twin: %t; %+v", clean, session.Steps)
					}
				})
			}
		}
	}
}
