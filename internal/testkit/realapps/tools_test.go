//go:build realapps

package realapps

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

var tools = filepath.Join(testenv.Root(), ".tools", "real-apps")

// password is that of every app's account.
var password = rand.Text()

func testdata(name string) string {
	return filepath.Join(testenv.Root(), "internal", "testkit", "realapps", "testdata", name)
}

// run returns what a program prints, and fails the test if the program does.
func run(t *testing.T, env map[string]string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, args[0]), args[1:]...)
	cmd.Env = os.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	assert.NilError(t, err, "%s\n%s%s", args, out, &stderr)
	return string(out)
}

// installed returns the folder of a release, which install fills the first time.
func installed(t *testing.T, release string, install func(dir string)) string {
	t.Helper()
	dir := filepath.Join(tools, regexp.MustCompile(`[=@]+`).ReplaceAllString(release, "-"))
	if _, err := os.Stat(dir); err != nil {
		assert.NilError(t, os.RemoveAll(dir+".part"))
		install(dir + ".part")
		assert.NilError(t, os.Rename(dir+".part", dir))
	}
	return dir
}

// pip returns the variables with which python3 finds a release, such as
// django==5.2.20, what it needs, and the modules of a folder of testdata.
func pip(t *testing.T, modules, release string, needs ...string) map[string]string {
	t.Helper()
	dir := installed(t, release, func(dir string) {
		run(t, nil, append([]string{"python3", "-m", "pip", "install", "--quiet", "--no-compile", "--target", dir, release}, needs...)...)
	})
	return map[string]string{
		"PYTHONPATH": dir + string(os.PathListSeparator) + testdata(modules), "PYTHONPYCACHEPREFIX": filepath.Join(tools, "pycache"),
	}
}

// npm returns the folder of a package, such as todomvc@0.1.1.
func npm(t *testing.T, release string) string {
	t.Helper()
	name, _, _ := strings.Cut(release, "@")
	return filepath.Join(installed(t, release, func(dir string) {
		run(t, nil, "npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", dir, release)
	}), "node_modules", name)
}

// copyOf returns a Command's Prepare that gives each world its own copy of a folder.
func copyOf(prepared string) func(context.Context, *labs.World) error {
	return func(_ context.Context, w *labs.World) error { return os.CopyFS(w.Vars["DIR"], os.DirFS(prepared)) }
}

// signIn returns the steps through a form with those labels.
func signIn(path, userField, user, button string) []labs.Action {
	return labs.Script(
		labs.Visit(path), labs.Fill(labs.Field(userField), user), labs.Fill(labs.Field("Password"), "{{PASSWORD}}"), labs.Click(labs.Button(button)),
	)
}
