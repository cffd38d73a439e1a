package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func deadOn(view, name string) labs.Signal {
	return labs.Signal{
		Kind: labs.SignalDeadControl, View: view, Key: name, Page: view, Control: `button "` + name + `"`, Text: `button "` + name + `" does nothing`,
		Steps: []labs.SignalStep{{Do: labs.Click(labs.Button(name)).Kind, Target: labs.Button(name)}},
	}
}

// exploreWithBaseline writes a run of a lab whose baseline is known.json, and which accepts all of /legacy.
func exploreWithBaseline(t *testing.T, p project.Project, c labs.Coverage, found ...labs.Signal) {
	t.Helper()
	plan := bt.ExplorerPlan()
	known, err := baseline.Read(filepath.Join(p.Root, "known.json"))
	assert.NilError(t, err)
	plan.Baseline, plan.BaselineFile, plan.Lab.AcceptedSignals = known, "known.json", []labs.SignalPattern{{Part: "/legacy"}}
	bt.Write(t, p, plan, bt.Explore(c, found...))
}

func TestABaselineLetsOnlyKnownSignalsPass(t *testing.T) {
	p := bt.Project(t)
	save, card, export := deadOn("/", "Save"), deadOn("/", "Save card"), deadOn("/", "Export")
	states := func() string {
		known, err := baseline.Read(filepath.Join(p.Root, "known.json"))
		assert.NilError(t, err)
		var all []string
		for _, e := range known.Signals {
			all = append(all, strings.TrimSpace(e.Key+" "+string(e.State)+" "+e.Reason))
		}
		return strings.Join(all, ", ")
	}
	humanish(t, p.Root, "accept").exits(2, "no run of a lab with a baseline")
	exploreWithBaseline(t, p, wholeApp, save, export, deadOn("/legacy", "Print"))
	humanish(t, p.Root, "gate", "--min-grade", "local_only").exits(2, "2 new signals", "accept --run explore-")
	humanish(t, p.Root, "accept", "--dry-run").exits(0, signals.ID(save), "Nothing was written")
	humanish(t, p.Root, "accept", signals.ID(save), "feedface").exits(1, `has the id "feedface"`)
	assert.Equal(t, states(), "")
	humanish(t, p.Root, "accept", signals.ID(export), "--reason", "being rewritten").exits(0, "1 change")
	humanish(t, p.Root, "accept").exits(0, "1 change")
	assert.Equal(t, states(), "Export known being rewritten, Save known")

	save.Page, save.Text = "/?tab=2", "it is worded otherwise"
	exploreWithBaseline(t, p, wholeApp, save, export)
	humanish(t, p.Root, "gate").exits(0)
	exploreWithBaseline(t, p, wholeApp, save, export, card)
	humanish(t, p.Root, "gate").exits(2, "1 new signal", "Save card")

	exploreWithBaseline(t, p, noApp)
	humanish(t, p.Root, "accept").exits(2, "did not explore the app")
	exploreWithBaseline(t, p, partOfApp) // it tried Export, and never got to Save
	humanish(t, p.Root, "accept").exits(0, "mended")
	assert.Equal(t, states(), "Export mended being rewritten, Save known")
	exploreWithBaseline(t, p, wholeApp, save, export)
	humanish(t, p.Root, "gate").exits(2, "1 new signal", "Export")
}

func TestAcceptLosesNothingOfAFileThatItCannotRead(t *testing.T) {
	p := bt.Project(t)
	exploreWithBaseline(t, p, wholeApp, deadOn("/", "Save"))
	const edited = "{\"schema\": \"humanish.baseline.v1\",\n\"signals\": [{\"reson\": \"mine\"}]}"
	assert.NilError(t, os.WriteFile(filepath.Join(p.Root, "known.json"), []byte(edited), 0o600))
	humanish(t, p.Root, "accept").exits(2, `line 2: a baseline has no key "reson"`)
	kept, _ := os.ReadFile(filepath.Join(p.Root, "known.json"))
	assert.Equal(t, string(kept), edited)

	plan := bt.ExplorerPlan()
	plan.BaselineFile = "../known.json"
	bt.Write(t, p, plan, bt.Explore(wholeApp, deadOn("/", "Save")))
	humanish(t, p.Root, "accept").exits(2, "outside the project")
}

func TestCompareCallsASignalNewOnlyWhereTheBaseLooked(t *testing.T) {
	base, head := bt.Project(t), bt.Project(t)
	debris := labs.Signal{Kind: labs.SignalBrokenText, View: "/", Key: "[object Object]", Page: "/", Text: `it shows "[object Object]"`}
	for _, lab := range []string{"desk", "phone"} {
		plan := bt.ExplorerPlan()
		plan.Lab.ID = lab
		bt.Write(t, base, plan, bt.Explore(partOfApp))
		bt.Write(t, head, plan, bt.Explore(wholeApp, debris, deadOn("/", "Export"), deadOn("/", "Save"), deadOn("/admin", "Export")))
	}
	bt.Write(t, base, bt.Plan("buyer"), bt.Succeed)
	bt.Write(t, head, bt.Plan("buyer"), bt.GiveUp)

	var verdict comparisonVerdict
	humanish(t, head.Root, "compare", base.Root, "--fail-on-new-signals", "--json").exits(2).decode(&verdict)
	assert.DeepEqual(t, verdict.Breaches, []string{"lab desk, phone: new signal: " + deadOn("/", "Export").String(), "lab desk, phone: new signal: " + debris.String()})
	said := humanish(t, head.Root, "compare", base.Root, "--fail-on-new-signals").exits(2, "which may be old", `"Save" does nothing`).stdout
	assert.Check(t, is.Regexp(`^Journeys that broke:\n  lab checkout: buyer reached .*: I cannot find the cart`, said))
	assert.Check(t, is.Equal(strings.Count(said, "[object Object]"), 1))
}
