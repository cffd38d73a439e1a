package humanishtest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

// gated returns the gate's rows that count, as a lab and whether it passed.
func (c *child) gated() (rows []string) {
	report, err := gate.Judge(filepath.Join(c.dir, ".humanish", "runs"), gate.Selection{}, gate.Rule{Grade: labs.LocalOnly, Goal: true, AllowOtherCommit: true})
	assert.NilError(c.t, err)
	for _, row := range report.Rows {
		if row.Counted {
			rows = append(rows, fmt.Sprint(row.Lab, " ", row.OK))
		}
	}
	return slices.Sorted(slices.Values(rows))
}

func TestTheGateJudgesTheLastAttemptOfEverySpec(t *testing.T) {
	c := newChild(t, "twins")
	report := filepath.Join(c.dir, "report.json")
	for _, procs := range []string{"--procs=1", "--procs=2"} {
		c.run(c.ginkgo(procs, "--json-report="+report), 0, "humanish summary")
		assert.DeepEqual(t, c.gated(), []string{"flaky true", "twin false", "twin true"})
	}
	var outcomes []string
	for _, entry := range entries(t, report, "humanish run") {
		value := entry.GetRawValue().(map[string]any)
		outcomes = append(outcomes, fmt.Sprint(value["outcome"], " ", value["verdict"]))
	}
	slices.Sort(outcomes)
	assert.DeepEqual(t, slices.Compact(outcomes), []string{"dry_run contract_proof_only", "goal_not_reached pass", "goal_reached pass"})
}

func TestTheGateJudgesEveryLabOfAPlainTest(t *testing.T) {
	c := newChild(t, "plain table")
	c.run(c.binary("-test.run=TestPlainTable"), 1)
	assert.DeepEqual(t, c.gated(), []string{"not an id false", "table false", "table true"})
	c.with("MENDED=1").run(c.binary("-test.run=TestPlainTable"), 0)
	assert.DeepEqual(t, c.gated(), []string{"table true", "table true"})
}
