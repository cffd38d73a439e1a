//go:build workflow

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestTheWorkflowsPassActionlint(t *testing.T) {
	source, err := starter.ReadFile("starter/workflow.yml")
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

// It follows the README in a new module, and runs the shell steps of a pull
// request to a public repository. Root becomes an ordinary user in a namespace.
func TestTheWorkflowsStepsRun(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	env := append(os.Environ(), "HUMANISH_BROWSER="+testenv.Browser(t), "HUMANISH_DIR=", "CI=true", "RUNNER_TEMP="+temp,
		"GITHUB_STEP_SUMMARY="+temp+"/summary.md", "FRAMES=--redact-screenshots", "BASE=main", "CLONE="+testenv.Root())
	shell := func(script string) *icmd.Result {
		command := []string{"bash", "-e", "-c", script}
		if os.Geteuid() == 0 {
			command = append([]string{"unshare", "--map-user=1000", "--map-group=1000"}, command...)
		}
		return icmd.RunCmd(icmd.Cmd{Command: command, Dir: dir, Env: env})
	}
	readme, err := os.ReadFile(filepath.Join(testenv.Root(), "README.md"))
	assert.NilError(t, err)
	setUp := regexp.MustCompile("(?s)```sh\nCLONE=[^\n]*\n(.*?)```").FindSubmatch(readme)[1]
	shell("go mod init example.test/app\n"+string(setUp)+`
		go tool ginkgo version; rm -r .humanish
		git init -q -b main; git add -A; git -c user.name=a -c user.email=a@example.test commit -qm first; git remote add origin "$PWD"`).Assert(t, icmd.Success)

	content, err := os.ReadFile(filepath.Join(dir, ".github", "workflows", "humanish.yml"))
	assert.NilError(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	assert.NilError(t, yaml.Unmarshal(content, &workflow))
	steps := workflow.Jobs["labs"].Steps
	for _, step := range steps {
		shell(step.Run).Assert(t, icmd.Success)
	}
	shell(`grep "compared with the baseline" "$GITHUB_STEP_SUMMARY"; grep "gate passed" "$GITHUB_STEP_SUMMARY"; ls "$RUNNER_TEMP"/observer/*.html`).Assert(t, icmd.Success)
	shell("go mod edit -replace "+modulePath+"=./absent\n"+steps[2].Run).Assert(t, icmd.Expected{ExitCode: 1, Out: "A clone on your own machine is not here"})
}
