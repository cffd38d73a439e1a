package repotest

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

const module = "github.com/humanishtest/humanish/"

var public = []string{"labs", "matchers", "humanishtest"}

// goList runs go list at the top of the checkout, and returns the words of each line.
func goList(t *testing.T, args ...string) (lines [][]string) {
	t.Helper()
	testenv.Slow(t, "the go command")
	listed := icmd.RunCmd(icmd.Command("go", append([]string{"list"}, args...)...), icmd.Dir(testenv.Root())).Assert(t, icmd.Success)
	for line := range strings.Lines(listed.Stdout()) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// compiled imports the public packages, the shop and whatever they depend on.
func compiled(t *testing.T, files *token.FileSet) types.Importer {
	t.Helper()
	exports := map[string]string{}
	args := []string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./labs", "./matchers", "./humanishtest", "./examples/shop"}
	for _, words := range goList(t, args...) {
		exports[words[0]] = strings.Join(words[1:], " ")
	}
	return importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}
