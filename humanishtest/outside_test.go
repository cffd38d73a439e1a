package humanishtest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

const outsideSuite = `package app

import (
	"context"
	"net/http"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestApp(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "App")
}

type status string

func (status) Execute(context.Context, labs.Action) error { return nil }

func (url status) Observe(context.Context) (labs.Observation, error) {
	resp, err := http.Get(string(url))
	if err != nil {
		return labs.Observation{}, err
	}
	return labs.Observation{Text: resp.Status}, resp.Body.Close()
}

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:       "outside",
	Subject:  labs.URL(%q),
	Executor: func(_ context.Context, w *labs.World) (labs.Executor, error) { return status(w.URL), nil },
	Actor:    labs.Script(labs.Press("Enter")),
	Tasks:    []labs.Task{{ID: "up", Goal: "Find it up.", Success: labs.TextIncludes("200 OK")}},
}, func(run *labs.Result) {
	It("finds the app up", func() { Expect(run).To(CompleteTask("up")) })
})
`

// The subject changes outside the test binary, where go test's cache cannot see it.
func TestAnotherModuleRunsALabAndIsNeverAnsweredFromTheCache(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	var broken atomic.Bool
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if broken.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer app.Close()
	// With our requirements, as tidy would add them, the module needs nothing
	// that building this test has not fetched, so no proxy is asked.
	module := fs.NewDir(t, "outside", fs.WithFile("app_test.go", fmt.Sprintf(outsideSuite, app.URL)))
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		assert.NilError(t, err)
		fs.Apply(t, module, fs.WithFile(name, string(content)))
	}
	env := append(os.Environ(), "GOFLAGS=", "GOPROXY=off", "GOWORK=off", "HUMANISH_DIR=")
	run := func(args ...string) *icmd.Result {
		return icmd.RunCmd(icmd.Cmd{Command: append([]string{"go"}, args...), Dir: module.Path(), Env: env})
	}

	const path = "github.com/humanishtest/humanish"
	run("mod", "edit", "-module=example.test/app", "-require="+path+"@v0.0.0", "-replace="+path+"="+testenv.Root()).Assert(t, icmd.Success)
	run("test", "-vet=off", "./...").Assert(t, icmd.Expected{Out: "ok"})
	ignore, err := os.ReadFile(module.Join(".humanish", ".gitignore"))
	assert.NilError(t, err)
	assert.Equal(t, string(ignore), "*\n")

	broken.Store(true)
	run("test", "-vet=off", "./...").Assert(t, icmd.Expected{ExitCode: 1, Out: `to complete task "up"`})
}

func TestTheCommandInstallsFromAClone(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	bin := t.TempDir()
	icmd.RunCmd(icmd.Cmd{
		Command: []string{"go", "install", "./humanishtest/cmd/humanish"}, Dir: testenv.Root(), Env: append(os.Environ(), "GOBIN="+bin),
	}).Assert(t, icmd.Success)
	icmd.RunCommand(filepath.Join(bin, "humanish"), "--help").Assert(t, icmd.Expected{Out: "verify"})
}
