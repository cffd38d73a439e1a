package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestADryRunHidesNothingFromTheGate(t *testing.T) {
	dir, bad := t.TempDir(), latchLab("front", "knock")
	runInto(t, dir, latchLab("back", "open"))
	failed := runInto(t, dir, bad)
	bad.DryRun = true
	runInto(t, dir, bad)
	gateOn(t, dir, "--require-goal").exits(2, failed.RunID, "with 1 dry run not counted")
	gateOn(t, dir, "--require-goal", "--allow-dry-run").exits(2, "2 of 3 runs passed")
}

func TestARefusedLabFailsTheGateUntilItRuns(t *testing.T) {
	dir, lab := t.TempDir(), latchLab("front", "open")
	runInto(t, dir, latchLab("back", "open"))
	runInto(t, dir, lab)

	refused := lab
	refused.Secrets = []labs.Secret{{Name: "NEVER_SET_ANYWHERE"}}
	_, err := engine.Run(t.Context(), refused, engine.Options{Dir: dir})
	assert.ErrorContains(t, err, "has no value")
	gateOn(t, dir).exits(2, "it was refused", "NEVER_SET_ANYWHERE has no value", "1 of 2 runs passed")
	gateOn(t, dir, "--run", "latest").exits(2, "it was refused")
	gateOn(t, dir, "--lab", "back").exits(0)
	humanish(t, dir, "verify").exits(0)

	refused.DryRun = true
	runInto(t, dir, refused)
	gateOn(t, dir).exits(2, "it was refused")
	runInto(t, dir, lab)
	gateOn(t, dir).exits(0, "2 of 2 runs passed")
}

func TestAFileThatDoesNotLoadFailsTheGateUntilItRuns(t *testing.T) {
	testenv.Program(t, "sh")
	dir := t.TempDir()
	file := filepath.Join(dir, "app.yaml")
	const text = `{schema: humanish.lab.v2, id: app, scenario: {mode: live}, execution: {target: host},
 subject: {source: desktop-cli, product: {name: sh, args: [sh, -c, "echo ready"]}}, actors: [{type: scripted-browser, steps: [{action: assertText, value: ready}]}]`
	runInto(t, dir, latchLab("back", "open"))
	assert.NilError(t, os.WriteFile(file, []byte(text+", misspelt: 1}"), 0o600))
	humanish(t, dir, "run", file).exits(2)
	gateOn(t, dir).exits(2, "app.yaml:\n  it was refused", "misspelt")

	assert.NilError(t, os.WriteFile(file, []byte(text+"}"), 0o600))
	humanish(t, dir, "run", file).exits(0)
	gateOn(t, dir).exits(0, "2 of 2 runs passed")
}

func TestOnlyAnotherTryOfTheSameSpecReplacesARun(t *testing.T) {
	first := bundle.Origin{Spec: "TestOne", Attempt: "1"}
	for second, status := range map[bundle.Origin]int{{Spec: "TestTwo", Attempt: "2"}: 2, first: 2, {Spec: "TestOne", Attempt: "2"}: 0} {
		dir := t.TempDir()
		_, err := engine.Run(t.Context(), latchLab("front", "knock"), engine.Options{Dir: dir, Origin: first})
		assert.NilError(t, err)
		_, err = engine.Run(t.Context(), latchLab("front", "open"), engine.Options{Dir: dir, Origin: second})
		assert.NilError(t, err)
		if got := gateOn(t, dir, "--require-goal").exits(status); status != 0 {
			got.exits(status, "(TestOne):", "1 of 2 runs passed")
		}
	}
}

func TestRunsOfSeveralJobsAreAllJudged(t *testing.T) {
	one, other := t.TempDir(), t.TempDir()
	failed := runInto(t, one, latchLab("front", "knock"))
	runInto(t, other, latchLab("front", "open"))
	assert.NilError(t, os.CopyFS(filepath.Join(other, ".humanish", "runs", failed.RunID), os.DirFS(failed.Dir)))
	gateOn(t, other, "--require-goal").exits(2, failed.RunID, "1 of 2 runs passed")
}

func TestARunOfAnotherCommitFailsTheGate(t *testing.T) {
	testenv.Program(t, "git")
	dir := t.TempDir()
	commit := func() string {
		cmd := exec.Command("sh", "-c", "git init -q && git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -q --allow-empty -m next")
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		assert.NilError(t, err, "%s", out)
		return bundle.Head(dir)
	}
	old := commit()
	runInto(t, dir, latchLab("front", "open"))
	gateOn(t, dir).exits(0)
	now := commit()
	gateOn(t, dir).exits(2, "it is a run of commit "+old+", but the checkout is at "+now)
	gateOn(t, dir, "--allow-other-commit").exits(0, "warning: it is a run of commit "+old)

	runInto(t, dir, latchLab("back", "open"))
	base := t.TempDir()
	runInto(t, base, latchLab("front", "open"))
	humanish(t, dir, "compare", base).exits(2, "it is a run of commit "+old, "--allow-other-commit")
	humanish(t, dir, "compare", base, "--allow-other-commit").exits(0, "warning", old)
	assert.NilError(t, os.RemoveAll(filepath.Join(dir, ".git")))
	gateOn(t, dir).exits(2, "but the newest run is of "+now, "1 of 2 runs passed")
}

func TestTheGateSaysWhatAPassDoesNotShow(t *testing.T) {
	dir, lab := t.TempDir(), latchLab("front", "open")
	lab.Tasks = []labs.Task{{ID: "shut", Goal: "Shut it.", Success: labs.StateEquals("open", false)}}
	runInto(t, dir, lab)
	gateOn(t, dir, "--require-goal").exits(0, "warning: lane-01: the task shut held before the participant did anything")

	lab.Tasks, lab.StopWhen = nil, labs.StateEquals("open", false)
	runInto(t, dir, lab)
	gateOn(t, dir, "--require-goal").exits(2, "its hidden criteria held before its first action")
	gateOn(t, dir, "--require-source", "condition_matched").exits(2)
}
