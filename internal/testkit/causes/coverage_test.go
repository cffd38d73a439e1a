//go:build causes

package causes

import (
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// These two follow "Which lines did the labs reach?" in docs/recipes.md.

func TestCoverageOfAHandler(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "labs.out")
	t.Setenv("HUMANISH_DIR", t.TempDir())
	command(t, filepath.Join(testenv.Root(), "examples", "recipes"), "go", "test", ".", "-coverpkg=./...", "-coverprofile="+profile, "-ginkgo.label-filter=search")
	functions := string(command(t, testenv.Root(), "go", "tool", "cover", "-func="+profile))
	assert.Check(t, cmp.Regexp(`\suser\s+[1-9]`, functions))
	assert.Check(t, cmp.Regexp(`\sremove\s+0\.0%`, functions))
}

func TestCoverageOfACommand(t *testing.T) {
	program, counters := filepath.Join(t.TempDir(), "app"), t.TempDir()
	command(t, "testdata/covered", "go", "build", "-cover", "-coverpkg=./...", "-o", program, ".")
	_, err := engine.Run(t.Context(), labs.Lab{
		ID: "covered", Count: 2, Actor: labs.Script(labs.Click(labs.Link("Next"))),
		Subject: labs.Command{Args: []string{program}, Env: map[string]string{"GOCOVERDIR": counters}},
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	profile := filepath.Join(t.TempDir(), "labs.out")
	command(t, ".", "go", "tool", "covdata", "textfmt", "-i="+counters, "-o="+profile)
	assert.Check(t, cmp.Regexp(`\sseen\s+100\.0%\n.*\sunseen\s+0\.0%`, string(command(t, ".", "go", "tool", "cover", "-func="+profile))))
}
