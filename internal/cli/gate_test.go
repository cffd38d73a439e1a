package cli

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/gate"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// latch is an app that opens for whoever types "open".
type latch struct{ open bool }

func (l *latch) Observe(context.Context) (labs.Observation, error) {
	return labs.Observation{AppState: map[string]any{"open": l.open}}, nil
}

func (l *latch) Execute(_ context.Context, a labs.Action) error {
	l.open = a.Text == "open"
	return nil
}

// latchLab has one participant for each word, whose persona is that word too.
func latchLab(id string, words ...string) labs.Lab {
	lab := labs.Lab{
		ID: id, Subject: labs.Handler(http.NotFoundHandler), StopWhen: labs.StateEquals("open", true),
		Executor: func(context.Context, *labs.World) (labs.Executor, error) { return &latch{}, nil },
	}
	for _, word := range words {
		lab.Participants = append(lab.Participants, labs.Participant{Persona: labs.Persona{ID: word}, Actor: labs.Script(labs.Type(word))})
	}
	return lab
}

func runInto(t *testing.T, dir string, lab labs.Lab) *labs.Result {
	t.Helper()
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir})
	assert.NilError(t, err)
	return result
}

func gateOn(t *testing.T, dir string, flags ...string) invocation {
	t.Helper()
	return humanish(t, dir, append([]string{"gate", "--min-grade", "share_ready"}, flags...)...)
}

func TestGateJudgesEachLabsNewestRun(t *testing.T) {
	dir := t.TempDir()
	gateOn(t, dir).exits(2, "nothing to judge")
	failed := runInto(t, dir, latchLab("front", "open", "knock"))
	gateOn(t, dir).exits(0, "1 of 1 run passed")
	gateOn(t, dir, "--require-goal").exits(2, "1 of 2 participants did not reach the goal: lane-02", "unmet StopWhen")
	gateOn(t, dir, "--require-source", "condition_matched").exits(2, "did not complete by condition_matched: lane-02")

	runInto(t, dir, latchLab("back", "open"))
	runInto(t, dir, latchLab("front", "open", "open"))
	var report gate.Report
	gateOn(t, dir, "--require-goal", "--require-source", "condition-matched", "--json").exits(0).decode(&report)
	assert.Assert(t, report.OK && len(report.Rows) == 2 && report.Rows[1].Lab == "front" && report.Rows[1].Reached == 2, report)
	gateOn(t, dir, "--require-goal", "--all").exits(2, "2 of 3 runs passed")
	gateOn(t, dir, "--require-goal", "--run", failed.RunID).exits(2, "0 of 1 run passed")
	gateOn(t, dir, "--lab", "back").exits(0, "1 of 1 run passed")
	gateOn(t, dir, "--lab", "back,side").exits(2, "side:\n  it has no run to judge")
	gateOn(t, dir, "--run", "absent", "--json").exits(2, verify.CodeNotFound)
}

func TestGateCountsADryRunOnlyIfAllowedOrDamaged(t *testing.T) {
	dir, lab := t.TempDir(), latchLab("plan", "open")
	lab.DryRun = true
	dry := runInto(t, dir, lab)
	gateOn(t, dir).exits(2, "not counted", "only dry runs")
	gateOn(t, dir, "--allow-dry-run").exits(0)
	runInto(t, dir, latchLab("front", "open"))
	gateOn(t, dir, "--require-goal").exits(0, "with 1 dry run not counted")

	assert.NilError(t, os.WriteFile(filepath.Join(dry.Dir, "review.md"), []byte("All is well."), 0o600))
	gateOn(t, dir).exits(2, "it is blocked")
	assert.NilError(t, os.WriteFile(filepath.Join(dry.Dir, "run.json"), []byte("{"), 0o600))
	gateOn(t, dir).exits(2, dry.RunID, "1 of 2 runs passed")
}

func TestARerunHidesNobodyAndIsNoSample(t *testing.T) {
	p := bt.Project(t)
	first := runInto(t, p.Root, latchLab("front", "open", "knock", "knock"))
	mended := latchLab("front", "open", "open", "open")
	again := func(from, lane string) {
		rerun, err := rerunOf(p, mended, from, []string{lane})
		assert.NilError(t, err)
		_, err = engine.Run(t.Context(), mended, engine.Options{Dir: p.Root, Rerun: rerun})
		assert.NilError(t, err)
	}
	again(first.RunID, "lane-02")
	again("latest", "lane-02")
	gateOn(t, p.Root, "--require-goal").exits(2, "live, rerun", "1 of 3 participants did not reach the goal: lane-03")
	humanish(t, p.Root, "stats").exits(0, "Recorded goal completions: 3/3", " 0/1 ")
	humanish(t, p.Root, "review").exits(0, "rerun: 1/1", "no fair sample")
	humanish(t, p.Root, "compare").exits(0, first.RunID)

	first = runInto(t, p.Root, latchLab("front", "open", "knock", "open"))
	again(first.RunID, "lane-02")
	gateOn(t, p.Root, "--require-goal").exits(0, "3/3")
	gateOn(t, p.Root, "--min-rate", "90%").exits(2, "reruns and dry runs are no samples")
	assert.NilError(t, os.RemoveAll(first.Dir))
	gateOn(t, p.Root, "--require-goal").exits(2, "part of a run that cannot be judged")
	gateOn(t, p.Root).exits(0)
}

func TestGateOnRates(t *testing.T) {
	dir, lab := t.TempDir(), latchLab("front", append(strings.Fields(strings.Repeat("open ", 9)), "knock")...)
	lab.Repeat = 2
	runInto(t, dir, lab)
	gateOn(t, dir, "--min-rate", "90%").exits(0, "18/20")
	gateOn(t, dir, "--min-rate", "0.91").exits(2)
	gateOn(t, dir, "--min-rate", "0.8", "--per-persona").exits(2, "knock")
	gateOn(t, dir, "--min-rate", "0.69", "--confidence", "95%").exits(0) // the bound for 18 of 20 is 0.699
	gateOn(t, dir, "--min-rate", "0.70", "--confidence", "95%").exits(2)
	gateOn(t, dir, "--min-rate", "0.9", "--confidence", "0.95").exits(2, "35")
}

func TestGateAddsAMarkdownSummaryInWhichTextStaysText(t *testing.T) {
	dir, lab := t.TempDir(), latchLab("front", "knock")
	lab.StopWhen = labs.TextIncludes("<img src=x> | [a](b)")
	runInto(t, dir, lab)
	path := filepath.Join(dir, "summary.md")
	assert.NilError(t, os.WriteFile(path, []byte("Earlier step\n"), 0o600))
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	gateOn(t, dir, "--require-goal").exits(2)

	content, err := os.ReadFile(path)
	assert.NilError(t, err)
	summary := string(content)
	assert.Assert(t, strings.HasPrefix(summary, "Earlier step\n### humanish gate failed") && strings.Contains(summary, "| FAIL | front | live |"), summary)
	assert.Assert(t, strings.Contains(summary, "img src") && !strings.Contains(summary, " <img") && !strings.Contains(summary, `"<img`) && !strings.Contains(summary, "[a](b)"), summary)
	gateOn(t, dir, "--summary", dir).exits(2, "cannot write the summary")
}

func TestVerify(t *testing.T) {
	dir := t.TempDir()
	var report verify.Report
	humanish(t, dir, "verify", "--json").exits(2).decode(&report)
	assert.Assert(t, report.Schema == "humanish.verify-result.v1" && report.Error.Code == verify.CodeNotFound && report.Grade() == labs.Blocked)

	run := runInto(t, dir, latchLab("front", "open"))
	humanish(t, dir, "verify").exits(0, "ok  run "+run.RunID+" is share_ready")
	assert.NilError(t, os.WriteFile(filepath.Join(run.Dir, "review.md"), []byte("All is well."), 0o600))
	humanish(t, dir, "verify", "--run", run.RunID).exits(2, "is blocked", "review.md gives another verdict", "manifest digests: review.md has changed")
	humanish(t, dir, "verify", "--json").exits(2).decode(&report)
	assert.Equal(t, report.Error.Code, verify.CodeInvalid)
}
