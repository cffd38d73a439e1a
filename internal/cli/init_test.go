package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/fs"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestInitOverwritesNothing(t *testing.T) {
	dir := fs.NewDir(t, "project", fs.WithDir("humanish", fs.WithFile("suite_test.go", "mine")))
	var out initOutcome
	humanish(t, dir.Path(), "init", "--json").exits(0).decode(&out)
	assert.DeepEqual(t, out.Kept, []string{"humanish/suite_test.go"})
	assert.DeepEqual(t, out.Created, []string{"humanish/baseline.json", ".github/workflows/humanish.yml"})
	kept, err := os.ReadFile(dir.Join("humanish", "suite_test.go"))
	assert.Assert(t, err == nil && string(kept) == "mine")
	humanish(t, dir.Path(), "init").exits(0, "kept     .github/workflows/humanish.yml", "go mod init")
}

func TestInitPutsTheWorkflowWhereGitHubReadsIt(t *testing.T) {
	dir := fs.NewDir(t, "repository", fs.WithDir(".git"), fs.WithDir("back end", fs.WithFile("go.mod", "module example.test/app\n")))
	humanish(t, dir.Join("back end"), "init").exits(0, "created  ../.github/workflows/humanish.yml")
	content, err := os.ReadFile(dir.Join(".github", "workflows", "humanish.yml"))
	assert.NilError(t, err)
	assert.Check(t, is.Contains(string(content), `working-directory: "back end"`))
	assert.Check(t, is.Contains(string(content), `go-version-file: "back end/go.mod"`))
}

func TestTheStarterSuitePassesItsWorkflowsGate(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	testenv.Browser(t)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		assert.NilError(t, err)
		text := strings.Replace(string(content), "module "+modulePath, "module example.test/app\nrequire "+modulePath+" v0.0.0\nreplace "+modulePath+" => "+testenv.Root(), 1)
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	humanish(t, dir, "init").exits(0, "go test ./humanish")
	icmd.RunCmd(icmd.Command(testenv.Program(t, "go"), "test", "-vet=off", "./humanish"), icmd.Dir(dir)).Assert(t, icmd.Success)

	steps := workflowOf(t, dir).Jobs["labs"].Steps
	humanish(t, dir, strings.Fields(strings.TrimPrefix(steps[len(steps)-1].Run, "go tool humanish"))...).exits(0, "explore", "sign-up", "2 of 2 runs passed")
}

type workflow struct {
	Defaults struct {
		Run struct {
			Dir string `yaml:"working-directory"`
		}
	}
	Jobs map[string]struct{ Steps []struct{ Name, Run string } }
}

func workflowOf(t *testing.T, repository string) (w workflow) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repository, ".github", "workflows", "humanish.yml"))
	assert.NilError(t, err)
	assert.NilError(t, yaml.Unmarshal(content, &w))
	return w
}

func TestDoctorNeedsABrowserButNoKey(t *testing.T) {
	t.Setenv("HUMANISH_BROWSER", testenv.Browser(t))
	dir := t.TempDir()
	humanish(t, dir, "doctor").exits(0, "loads a page", "not set; needed only for")

	key := "sk-" + strings.Repeat("a1", 20)
	t.Setenv("OPENAI_API_KEY", key)
	t.Setenv("HUMANISH_BROWSER", filepath.Join(dir, "absent"))
	t.Setenv("PATH", dir)
	broken := humanish(t, projectWith(t, "subject: 1"), "doctor").exits(2, "FAIL  browser", "FAIL  labs", "-     bubblewrap", "ok    OPENAI_API_KEY")
	assert.Assert(t, !strings.Contains(broken.stdout, key))
}
