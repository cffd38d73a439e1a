package humanishtest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2/types"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
)

var paidNotes = []string{"set-up", "set-up", "world checkout"}

func TestGoTestRunsFreeLabsAndPreviewsPaidOnes(t *testing.T) {
	c := newChild(t, "rows")
	c.run(c.goTest("-v"), 0, "lab checkout (paid)", "Skipped, since it can cost money", "gratis  live  1/1 reached the goal  share_ready", "1 Passed", "2 Skipped")
	c.did(0, "world gratis")
	c.run(c.goTest("-v", "-ginkgo.label-filter=live"), 0, "Estimated spend: $0.016")
	c.did(2, paidNotes...)
}

func TestTheLiveFilterRunsPaidLabsOnly(t *testing.T) {
	c := newChild(t, "rows")
	c.run(c.ginkgo(), 0, "lab checkout (paid)")
	c.did(0, "world gratis")
	c.run(c.ginkgo("-label-filter=live"), 0, "checkout  live  1/1 reached the goal  share_ready", "Estimated spend: $0.016")
	c.did(2, paidNotes...)
}

func TestOnlyAFilterThatNamesLiveArms(t *testing.T) {
	for filter, arms := range map[string]bool{
		"": false, "!slow": false, "!live": false, "/./": false, "/.*/": false, "/li/": false, "/live/": false,
		"live || !live": false, "checkout": false, "live && other": false, "live || checkout": false,
		"/./ || (live && never)": false, "suite": false, "!live && suite": false, "(live || checkout) && suite": false,
		"live": true, "LIVE": true, "live,smoke": true, "live && !slow": true, "!(!live)": true,
		"live && checkout": true, "live || other": true, "live && suite": true,
	} {
		t.Run(filter, func(t *testing.T) {
			c := newChild(t, "rows")
			requests := 0
			if arms {
				requests = 2
			}
			c.run(c.binary("-ginkgo.label-filter="+filter), 0)
			assert.Equal(t, c.model.Count(), requests)
			c.run(c.ginkgo("-label-filter="+filter), 0)
			assert.Equal(t, c.model.Count(), 2*requests)

			preview := c.run(c.binary("-ginkgo.dry-run", "-ginkgo.label-filter="+filter), 0)
			assert.Equal(t, strings.Contains(preview, "This invocation arms it"), arms)
		})
	}
}

func TestADryRunPrintsThePlanAndStartsNothing(t *testing.T) {
	c := newChild(t, "rows")
	report := filepath.Join(c.dir, "report.json")
	c.run(c.ginkgo("--dry-run", "-v", "--json-report="+report), 0, "lab gratis (free)", "Suite ceiling")
	c.run(c.binary("-ginkgo.dry-run"), 0, "lab gratis (free)", "Suite ceiling")
	c.did(0)
	assert.Assert(t, cmp.Len(c.bundles(), 0))

	plan, _, _ := strings.Cut(entries(t, report, "humanish plan")[0].StringRepresentation(), "Project budget: ") // it names today
	golden.Assert(t, plan, "plan.golden")
}

func entries(t *testing.T, path, name string) []types.ReportEntry {
	t.Helper()
	data, err := os.ReadFile(path)
	assert.NilError(t, err)
	var reports []types.Report
	assert.NilError(t, json.Unmarshal(data, &reports))
	var found []types.ReportEntry
	for _, spec := range reports[0].SpecReports {
		found = append(found, slices.DeleteFunc(spec.ReportEntries, func(e types.ReportEntry) bool { return e.Name != name })...)
	}
	return found
}

func TestInParallelALabRunsOnceAndIsReportedOnce(t *testing.T) {
	c := newChild(t, "rows")
	report, junit := filepath.Join(c.dir, "report.json"), filepath.Join(c.dir, "junit.xml")
	out := c.run(c.ginkgo("--procs=3", "-label-filter=live || free", "--json-report="+report, "--junit-report="+junit), 0,
		"checkout  live  1/1 reached the goal", "gratis    live  1/1 reached the goal")
	c.did(2, append(slices.Clone(paidNotes), "world gratis")...)
	assert.Equal(t, strings.Count(out, "Estimated spend: $0.016"), 1)

	runs := entries(t, report, "humanish run")
	assert.Assert(t, cmp.Len(runs, 2))
	assert.Assert(t, cmp.Contains(runs[0].Value.AsJSON, `"grade":"share_ready"`))
	xml, err := os.ReadFile(junit)
	assert.NilError(t, err)
	assert.Equal(t, strings.Count(string(xml), `<property name="humanish run"`), 2)
}

func TestTheSummaryCountsTheAnalysis(t *testing.T) {
	c := newChild(t, "analysed")
	model := mockmodel.New(func(r mockmodel.Request) mockmodel.Reply {
		if r.Analysis() {
			return mockmodel.Reading(r, mockmodel.WithFinding)
		}
		return mockmodel.Use("type", "text", "+", "say", "One more.")
	})
	defer model.Close()
	c.with(model.Env()...).run(c.binary("-ginkgo.label-filter=live"), 0, "Estimated spend: $0.019 (rates as of 2026-08-18), of which $0.003 for analysis")
}

func TestALiveFilterWithNoKeyFails(t *testing.T) {
	c := newChild(t, "rows").with("OPENAI_API_KEY=")
	c.run(c.ginkgo("-label-filter=live"), 1, "OPENAI_API_KEY")
	c.run(c.binary("-ginkgo.label-filter=live"), 1, "OPENAI_API_KEY")
	c.did(0, "set-up", "set-up")
}

func TestAMissingBrowserFails(t *testing.T) {
	c := newChild(t, "no browser")
	c.with("HUMANISH_BROWSER=" + filepath.Join(c.dir, "absent"))
	c.run(c.binary(), 1, "HUMANISH_BROWSER")
	c.did(0)
}

func TestARetryRunsAFreeLabAgain(t *testing.T) {
	c := newChild(t, "flaky")
	c.run(c.binary("-ginkgo.flake-attempts=4"), 0, "2 Passed", "1 Flaked")
}

func TestARetryDoesNotSpendAgain(t *testing.T) {
	t.Run("of Run", func(t *testing.T) {
		c := newChild(t, "run")
		c.run(c.ginkgo("-label-filter=live", "--flake-attempts=3"), 1, "attempt 3 of this spec does not run it again", "Estimated spend: $0.016")
		c.did(2, "world labelled")
	})
	t.Run("of DescribeLab", func(t *testing.T) {
		c := newChild(t, "rows")
		broken := mockmodel.New(mockmodel.Sequence(mockmodel.Fail(400, "invalid_request_error", "It broke.")))
		defer broken.Close()
		c.with(broken.Env()...).run(c.binary("-ginkgo.label-filter=live", "-ginkgo.flake-attempts=3"), 1, "It broke.")
		assert.Equal(t, broken.Count(), 1)
	})
}

func TestRepeatsStopAtTheProjectBudget(t *testing.T) {
	c := newChild(t, "rows").with("HUMANISH_BUDGET_USD=0.04")
	c.run(c.ginkgo("-label-filter=live", "--until-it-fails"), 1, "HUMANISH_BUDGET_USD")
	assert.Assert(t, c.model.Count() >= 4 && c.model.Count() <= 6, "%d requests at $0.008", c.model.Count())
}

func TestRunSkipsAPaidLabThatIsNotArmed(t *testing.T) {
	c := newChild(t, "run")
	c.run(c.binary("-ginkgo.v"), 0, "2 Skipped", `label a Ginkgo spec "live"`, "lab labelled (paid)")
	c.run(c.with("CASE=plain paid").binary("-test.v", "-ginkgo.label-filter=live"), 0, "--- SKIP: TestPlain", "lab plain (paid)")
	c.did(0)
	c.run(c.with("CASE=plain free").binary("-test.v"), 0, "lab plain (live): 1/1")
	c.did(0, "judged live", "world plain")
}

func TestARecordingIsReplayedAsItsOwnSpec(t *testing.T) {
	c := newChild(t, "replay")
	c.run(c.binary("-ginkgo.v"), 0, "4 Skipped", `"-ginkgo.label-filter=live && checkout"`)
	c.run(c.with("CI=true").binary(), 1, `"-ginkgo.label-filter=live && checkout"`)
	c.did(0)

	c.run(c.ginkgo("-label-filter=live && checkout"), 0, "2 Passed")
	c.did(2, "judged live", "model only live", "world checkout")

	c.with("OPENAI_API_KEY=")
	c.run(c.binary(), 0, "checkout  replay  1/1", "1 Passed")
	c.did(2, "judged replay", "world checkout")
	c.run(c.ginkgo("-label-filter=replay"), 0, "1 Passed")
	c.did(2, "judged replay", "world checkout")
	c.run(c.with("CASE=plain recorded").binary(), 0)
	c.did(2, "judged replay", "world checkout")
}

func TestALabThatIsADryRunLeavesOnlyABundle(t *testing.T) {
	c := newChild(t, "dry")
	c.run(c.binary(), 0, "planned  dry-run  1 planned  share_ready")
	c.did(0)
	assert.Assert(t, cmp.Len(c.bundles(), 1))
}

func TestAnInvalidLabFailsInEveryRow(t *testing.T) {
	c := newChild(t, "invalid")
	for _, args := range [][]string{{}, {"-label-filter=live"}, {"--dry-run"}, {"-label-filter=other"}, {"--procs=2", "-label-filter=!live"}} {
		c.run(c.ginkgo(args...), 1, `"mobil"`)
	}
	c.did(0)
}

func TestABodyWithNoSpecIsRefused(t *testing.T) {
	c := newChild(t, "no spec")
	c.run(c.binary(), 1, "the body of lab hollow declares no spec")
	c.did(0)
}

func TestANilBodyWantsTheHiddenCriterion(t *testing.T) {
	c := newChild(t, "claim")
	c.run(c.binary(), 1, "but a criterion never held\n      unmet StopWhen: state n is 1", "child_test.go", "0/1 reached the goal")
}

func TestEverySpecReportsUnlessTheUsersContainerIsOrdered(t *testing.T) {
	c := newChild(t, "every spec reports")
	c.run(c.binary(), 1, "2 Failed")
	c.did(0, "followed alone", "world alone", "world nested")
}
