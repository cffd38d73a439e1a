//go:build workflow

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestTheWorkflowsPassActionlint(t *testing.T) {
	source, err := starterFile("workflow.yml", "backend")
	assert.NilError(t, err)
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "ci.md"))
	assert.NilError(t, err)
	paid := regexp.MustCompile(`(?m)^  # (schedule:|paid:|  )`).ReplaceAllString(string(source), "  $1")
	assert.Assert(t, is.Contains(paid, "\n  paid:"))
	sharded := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1]
	for _, workflow := range []string{string(source), paid, string(sharded)} {
		icmd.RunCmd(icmd.Command(testenv.Program(t, "actionlint"), "-"), icmd.WithStdin(strings.NewReader(workflow))).Assert(t, icmd.Success)
	}
}

// It follows the README in a module below its repository's root, and runs the
// shell steps on the merge commits of two pull requests to a public repository.
// Root becomes an ordinary user in a namespace.
func TestTheWorkflowsStepsRun(t *testing.T) {
	origin := t.TempDir()
	readme, err := os.ReadFile(filepath.Join(testenv.Root(), "README.md"))
	assert.NilError(t, err)
	setUp := regexp.MustCompile("(?s)```sh\nCLONE=[^\n]*\n(.*?)```").FindSubmatch(readme)[1]
	shell(t, origin, "", "git init -q -b main; mkdir backend; cd backend; go mod init example.test/app\n"+string(setUp)+`
		git add -A ..; git commit -qm first
		git switch -qc harmless; sed -i 's|<title>Newsletter|<title>News|' humanish/suite_test.go; git commit -qam harmless
		git switch -qc debris main; sed -i 's|<form method|<p>[object Object]</p>&|' humanish/suite_test.go; git commit -qam debris
		git switch -q main; git commit -q --allow-empty -m "the base moves on"
		for branch in harmless debris; do git switch -qc "merge-$branch" main; git merge -q --no-edit "$branch"; done`).Assert(t, icmd.Success)

	failed, temp := pullRequest(t, origin, "merge-harmless")
	assert.Check(t, is.Len(failed, 0))
	shell(t, temp, temp, `grep "compared with the baseline" summary.md; grep "gate passed" summary.md; ls observer/*.html
		[ "$(git -C base log -1 --format=%s)" = "the base moves on" ]`).Assert(t, icmd.Success)

	failed, temp = pullRequest(t, origin, "merge-debris")
	for _, step := range []string{"Run the labs", "Compare with the pull request's base", "Gate"} {
		assert.Check(t, is.Contains(failed[step], "[object Object]"), step)
	}
	assert.Check(t, is.Len(failed, 3))

	backend := filepath.Join(temp, "checkout", "backend")
	shell(t, backend, temp, "go mod edit -replace "+modulePath+"=./absent\n"+workflowOf(t, origin).Jobs["labs"].Steps[2].Run).
		Assert(t, icmd.Expected{ExitCode: 1, Out: "A clone on your own machine is not here"})
}

// pullRequest checks out a merge commit as the workflow does, and returns the output of each step that fails.
func pullRequest(t *testing.T, origin, branch string) (failed map[string]string, temp string) {
	failed, temp = map[string]string{}, t.TempDir()
	shell(t, temp, temp, "git clone -q --depth 2 --branch "+branch+" file://"+origin+" checkout").Assert(t, icmd.Success)
	w := workflowOf(t, origin)
	for _, step := range w.Jobs["labs"].Steps {
		if result := shell(t, filepath.Join(temp, "checkout", w.Defaults.Run.Dir), temp, step.Run); result.ExitCode != 0 {
			failed[step.Name] = result.Combined()
		}
	}
	return failed, temp
}

func shell(t *testing.T, dir, temp, script string) *icmd.Result {
	command := []string{"bash", "-e", "-c", script}
	if os.Geteuid() == 0 {
		command = append([]string{"unshare", "--map-user=1000", "--map-group=1000"}, command...)
	}
	return icmd.RunCmd(icmd.Cmd{Command: command, Dir: dir, Env: append(os.Environ(),
		"HUMANISH_BROWSER="+testenv.Browser(t), "HUMANISH_DIR=", "CI=true", "CLONE="+testenv.Root(), "FRAMES=--redact-screenshots",
		"RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary.md", "GITHUB_EVENT_NAME=pull_request",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.test", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.test")})
}
