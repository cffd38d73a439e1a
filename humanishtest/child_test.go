package humanishtest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// built holds the child suite and the ginkgo command, once a test needs them.
var built struct {
	dir string
	sync.Once
	err error
}

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(built.dir) }()
	m.Run()
}

func program(t *testing.T, name string) string {
	t.Helper()
	built.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "humanishtest-"); built.err != nil {
			return
		}
		for _, args := range [][]string{
			{"test", "-c", "-vet=off", "-ldflags=-w", "-o", filepath.Join(built.dir, "child.test"), "./testdata/child"},
			{"build", "-ldflags=-w", "-o", filepath.Join(built.dir, "ginkgo"), "github.com/onsi/ginkgo/v2/ginkgo"},
		} {
			if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
				built.err = fmt.Errorf("%w: %s", err, out)
			}
		}
	})
	assert.NilError(t, built.err)
	return filepath.Join(built.dir, name)
}

// child is the suite in testdata/child, with a key for a model that counts requests.
type child struct {
	t     *testing.T
	dir   string
	model *mockmodel.Server
	env   []string
}

func newChild(t *testing.T, name string) *child {
	testenv.Slow(t, "a nested build")
	t.Parallel()
	c := &child{t: t, dir: t.TempDir(), model: mockmodel.New(mockmodel.Sequence(mockmodel.Use("type", "text", "+")))}
	t.Cleanup(c.model.Close)
	c.env = append(os.Environ(), c.model.Env()...)
	return c.with("CASE="+name, "HUMANISH_DIR="+c.dir, "HUMANISH_BUDGET_USD=", "CI=", "GINKGO_NO_COLOR=true")
}

func (c *child) with(env ...string) *child {
	c.env = append(c.env, env...)
	return c
}

func (c *child) command(args ...string) icmd.Cmd {
	return icmd.Cmd{Command: args, Env: c.env, Timeout: 5 * time.Minute}
}

// binary runs the suite as go test would, without compiling it again.
func (c *child) binary(args ...string) icmd.Cmd {
	cmd := c.command(append([]string{program(c.t, "child.test")}, args...)...)
	cmd.Dir = "testdata/child"
	return cmd
}

func (c *child) goTest(args ...string) icmd.Cmd {
	return c.command(append([]string{"go", "test", "-vet=off", "./testdata/child"}, args...)...)
}

func (c *child) ginkgo(args ...string) icmd.Cmd {
	return c.command(slices.Concat([]string{program(c.t, "ginkgo")}, args, []string{program(c.t, "child.test")})...)
}

// run checks a command's exit status, and that its output holds each of texts.
func (c *child) run(cmd icmd.Cmd, status int, texts ...string) string {
	c.t.Helper()
	result := icmd.RunCmd(cmd)
	assert.Assert(c.t, result.ExitCode == status && !result.Timeout, "%s", result)
	for _, text := range texts {
		assert.Assert(c.t, strings.Contains(result.Combined(), text), "no %q in %s", text, result)
	}
	return result.Combined()
}

// notes returns the lines that the child has left, sorted.
func (c *child) notes() []string {
	data, _ := os.ReadFile(filepath.Join(c.dir, "notes"))
	return slices.Sorted(strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' }))
}

// did checks the requests and the notes so far, and forgets the notes.
func (c *child) did(requests int, notes ...string) {
	c.t.Helper()
	assert.Equal(c.t, c.model.Count(), requests)
	assert.DeepEqual(c.t, c.notes(), notes)
	os.Remove(filepath.Join(c.dir, "notes"))
}

func (c *child) bundles() []string {
	dirs, _ := filepath.Glob(filepath.Join(c.dir, ".humanish", "runs", "*", "run.json"))
	for i := range dirs {
		dirs[i] = filepath.Dir(dirs[i])
	}
	return dirs
}
