//go:build unix

package provision_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// This test binary is also the app under study, and a run that can be killed.
const (
	asApp = "HUMANISH_TEST_AS_APP"
	asRun = "HUMANISH_TEST_AS_RUN"
)

func TestMain(m *testing.M) {
	if os.Getenv(asApp) != "" {
		server := http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT"), Handler: http.FileServer(http.Dir(".")), ReadHeaderTimeout: time.Minute}
		fmt.Println(server.ListenAndServe())
		os.Exit(1)
	}
	if plan := os.Getenv(asRun); plan != "" {
		os.Exit(runChild(plan))
	}
	for _, name := range []string{"E2B_API_KEY", "E2B_API_URL", "E2B_SANDBOX_URL", "GITHUB_TOKEN", "OPENAI_API_KEY", "OPENAI_BASE_URL"} {
		os.Unsetenv(name)
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Exit(m.Run())
}

// childPlan is a lab for another process to run.
type childPlan struct {
	Dir, Sandbox string
	Clone        labs.Clone
	// Session is a line that each session runs.
	Session string
}

func runChild(encoded string) int {
	var plan childPlan
	if err := json.Unmarshal([]byte(encoded), &plan); err != nil {
		panic(err)
	}
	lab := labOf(plan.Clone, func(ctx context.Context, w *labs.World) error {
		_, err := w.Exec(ctx, plan.Session)
		return err
	})
	lab.Count, lab.Sandbox = 2, sandboxNamed(plan.Sandbox)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if _, err := engine.Run(ctx, lab, engine.Options{Dir: plan.Dir, Armed: true}); err != nil {
		fmt.Println(err)
		return 2
	}
	return 0
}

func self() string {
	path, _ := os.Executable()
	return path
}

func sandboxNamed(name string) labs.Sandbox {
	return map[string]labs.Sandbox{
		"bubblewrap": labs.Bubblewrap{ReadOnly: []string{self()}}, "host": labs.Host{}, "e2b": labs.E2B{}, "docker": labs.Docker{Image: sandboxtest.DockerImage},
	}[name]
}

// fileServer serves the working directory.
func fileServer() labs.Serve {
	return labs.Serve{Start: asApp + "=1 exec " + sandbox.Quote(self()), URL: "http://127.0.0.1:3000"}
}

// visit is an executor whose one action is a Go function.
type visit func(context.Context) error

func (v visit) Execute(ctx context.Context, _ labs.Action) error { return v(ctx) }
func (visit) Observe(context.Context) (labs.Observation, error)  { return labs.Observation{}, nil }

// labOf returns a lab in bubblewrap, each of whose sessions calls f, if that is not nil.
func labOf(subject labs.Subject, f func(context.Context, *labs.World) error) labs.Lab {
	if f == nil {
		f = func(context.Context, *labs.World) error { return nil }
	}
	return labs.Lab{
		ID: "provisioned", Subject: subject, Sandbox: sandboxNamed("bubblewrap"), Actor: labs.Script(labs.Type("x")), Analysis: labs.Analysis{Off: true},
		Executor: func(_ context.Context, w *labs.World) (labs.Executor, error) {
			return visit(func(ctx context.Context) error { return f(ctx, w) }), nil
		},
	}
}

func run(t *testing.T, lab labs.Lab) (*labs.Result, error) {
	t.Helper()
	return engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
}

func mustRun(t *testing.T, lab labs.Lab) *bundle.Bundle {
	t.Helper()
	result, err := run(t, lab)
	assert.NilError(t, err)
	assert.Equal(t, result.Verdict, labs.VerdictPass)
	return open(t, result)
}

func open(t *testing.T, result *labs.Result) *bundle.Bundle {
	t.Helper()
	b, err := bundle.Open(result.Dir)
	assert.NilError(t, err)
	return b
}

func get(ctx context.Context, w *labs.World, path string) (string, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, w.URL+path, nil)
	resp, err := w.Client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

// sh runs a script in dir, which may call git.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	testenv.Program(t, "git")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=author", "GIT_AUTHOR_EMAIL=author@example.test", "GIT_COMMITTER_NAME=author", "GIT_COMMITTER_EMAIL=author@example.test")
	out, err := cmd.CombinedOutput()
	assert.NilError(t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// write makes files whose content is their name.
func write(t *testing.T, names ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for _, name := range names {
		path := filepath.Join(dir, name)
		assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		assert.NilError(t, os.WriteFile(path, []byte(name), 0o644))
	}
	return dir
}

// contents returns the name, time and content of everything below dir.
func contents(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	assert.NilError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&all, "%s %s %s\n", strings.TrimPrefix(path, dir), info.ModTime(), data)
		return err
	}))
	return all.String()
}
