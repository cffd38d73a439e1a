package humanishtest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2/types"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

const childTest = "go test github.com/humanishtest/humanish/humanishtest/testdata/child"

// paste has a shell run the first go test command in output. Unless real is set,
// the built suite stands for the command's first words, which saves linking it.
func (c *child) paste(output string, real bool) {
	c.t.Helper()
	command := regexp.MustCompile(`go test .*`).FindString(output)
	flags, ok := strings.CutPrefix(command, childTest)
	assert.Assert(c.t, ok, output)
	cmd := c.command("sh", "-c", command)
	if cmd.Dir = filepath.Join(testenv.Root(), "docs"); !real {
		cmd = c.command("sh", "-c", program(c.t, "child.test")+flags)
	}
	c.run(cmd, 0)
}

func TestAPlainTestOptsInAndTheFilterArmsIt(t *testing.T) {
	c := newChild(t, "opted in")
	for _, filter := range []string{"", "!slow", "/./", "checkout", "live || !live", "live && other"} {
		c.run(c.binary("-test.v", "-ginkgo.label-filter="+filter), 0, "--- SKIP: TestOptedIn")
	}
	c.did(0)
	c.paste(c.run(c.binary("-test.v"), 0, "has not been recorded"), true)
	c.did(2, "judged live", "world checkout")
	c.run(c.binary(), 0)
	c.did(2, "judged replay", "world checkout")

	c.with("MISSION=Now hurry.")
	c.paste(c.run(c.binary(), 1, "is stale"), false)
	c.did(4, "judged live", "world checkout")
	c.run(c.binary(), 0)
	c.did(4, "judged replay", "world checkout")
}

func TestAPlainTestThatHasNotOptedInIsToldTo(t *testing.T) {
	c := newChild(t, "plain recorded").with("CI=true")
	advice := c.run(c.binary(), 1, "pass humanishtest.Live(t) in place of t, and run go test")
	c.with("CASE=opted in").paste(advice, false)
	c.did(2, "judged live", "world checkout")
}

func TestTheCommandInASkipRunsThatLabAlone(t *testing.T) {
	t.Run("DescribeLab", func(t *testing.T) {
		c := newChild(t, "rows")
		skipped := c.run(c.binary(), 0)
		c.did(0, "world gratis")
		c.paste(skipped, false)
		c.did(2, paidNotes...)
	})
	t.Run("Run", func(t *testing.T) {
		c := newChild(t, "run recorded")
		c.paste(c.run(c.binary("-ginkgo.v"), 0, "2 Skipped"), false)
		c.did(2, "world checkout")
	})
}

func TestALabWithAFreeActorAsksForItsReplay(t *testing.T) {
	c := newChild(t, "local model")
	c.paste(c.run(c.binary("-ginkgo.v"), 0, "2 Skipped", "is set to replay"), false)
	c.did(0, "judged live", "world local")
	c.run(c.binary(), 0, "1 Passed")
	c.did(0, "judged replay", "world local")
}

func TestAFailureIsLocatedAtTheUsersLine(t *testing.T) {
	for _, name := range []string{"claim", "invalid", "no browser"} {
		t.Run(name, func(t *testing.T) {
			c := newChild(t, name)
			path := filepath.Join(c.dir, "report.json")
			c.with("HUMANISH_BROWSER="+path).run(c.binary("-ginkgo.json-report="+path), 1)
			data, err := os.ReadFile(path)
			assert.NilError(t, err)
			var reports []types.Report
			assert.NilError(t, json.Unmarshal(data, &reports))
			failed := reports[0].SpecReports.WithState(types.SpecStateFailed)
			assert.Assert(t, cmp.Len(failed, 1))
			assert.Assert(t, cmp.Contains(failed[0].Failure.Location.ContentsOfLine(), "humanishtest.DescribeLab(lab, nil)"))
		})
	}
}

func TestTheSuitesTimeoutIsNamed(t *testing.T) {
	c := newChild(t, "stuck")
	c.run(c.binary("-ginkgo.timeout=3s"), 1, "the suite's timeout of 3s was about to end it")
}
