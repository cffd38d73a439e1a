//go:build realapps

package realapps

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/humanishtest/humanish/examples/gitea"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// The tests here explore apps that know nothing of this library, and log their signals.

func TestRealGitea(t *testing.T) {
	testenv.Program(t, "gitea")
	explore(t, labs.Lab{
		ID: "gitea", SessionTimeout: 20 * time.Minute, Subject: gitea.Subject(), Secrets: []labs.Secret{{Name: "PASSWORD", Value: rand.Text()}},
		// These would have the server call other hosts.
		Actor: labs.Explorer{MaxActions: 300, Avoid: []string{"migrat", "mirror", "hook", "openid", "/-/admin"}},
		Browser: labs.Browser{SetUp: labs.Script(
			labs.Visit("/user/sign_up"),
			labs.Fill(labs.Field("Username"), "owner"),
			labs.Fill(labs.Field("Email Address"), "owner@example.test"),
			labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
			labs.Fill(labs.Field("Confirm Password"), "{{PASSWORD}}"),
			labs.Click(labs.Button("Register Account")),
			labs.Visit("/repo/create"),
			labs.Fill(labs.Field("Repository Name"), "notes"),
			labs.Click(labs.Button("Create Repository")),
		)},
	})
}

func TestRealDjango(t *testing.T) {
	python, password := tool(t, "django/bin/python"), rand.Text()
	prepare := func(ctx context.Context, w *labs.World) error {
		for _, args := range [][]string{
			{"-m", "django", "startproject", "site1", "."}, {"manage.py", "migrate"},
			{"manage.py", "createsuperuser", "--noinput", "--username", "owner", "--email", "owner@example.test"},
		} {
			cmd := exec.CommandContext(ctx, python, args...)
			cmd.Dir, cmd.Env = w.Vars["DIR"], []string{"DJANGO_SUPERUSER_PASSWORD=" + password}
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", args, err, out)
			}
		}
		return nil
	}
	explore(t, labs.Lab{
		ID: "django", SessionTimeout: 20 * time.Minute, Actor: labs.Explorer{MaxActions: 300}, Secrets: []labs.Secret{{Name: "PASSWORD", Value: password}},
		Subject: labs.Command{Args: []string{python, "{{DIR}}/manage.py", "runserver", "--noreload", "127.0.0.1:{{PORT}}"}, Prepare: prepare},
		Browser: labs.Browser{SetUp: labs.Script(
			labs.Visit("/admin/"),
			labs.Fill(labs.Field("Username"), "owner"),
			labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
			labs.Click(labs.Button("Log in")),
		)},
	})
}

func TestRealTiddlyWiki(t *testing.T) {
	node, wiki := testenv.Program(t, "node"), tool(t, "node_modules/tiddlywiki/tiddlywiki.js")
	explore(t, labs.Lab{ID: "tiddlywiki", SessionTimeout: 20 * time.Minute, Actor: labs.Explorer{MaxActions: 300}, Subject: labs.Command{
		Args: []string{node, wiki, "{{DIR}}/wiki", "--listen", "host=127.0.0.1", "port={{PORT}}"},
		Prepare: func(ctx context.Context, w *labs.World) error {
			return exec.CommandContext(ctx, node, wiki, filepath.Join(w.Vars["DIR"], "wiki"), "--init", "server").Run()
		},
	}})
}

func TestRealTodoMVC(t *testing.T) {
	for _, build := range []string{"vanillajs", "react", "vue", "angularjs", "backbone"} {
		t.Run(build, func(t *testing.T) {
			files := http.FileServer(http.Dir(tool(t, "node_modules/todomvc/examples/"+build)))
			explore(t, labs.Lab{ID: build, Actor: labs.Explorer{}, Subject: labs.Handler(func() http.Handler { return files })})
		})
	}
}

// explore runs a lab of one explorer, and logs what it met.
func explore(t *testing.T, lab labs.Lab) []labs.Signal {
	t.Helper()
	run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.ArtifactDir()})
	if err != nil || !run.SignalsMeasured {
		t.Fatal(err, run)
	}
	p := run.Participants[0]
	t.Logf("%d actions in %s: %s", len(p.Steps), run.Duration, signals.Covered(*p.Coverage))
	for _, s := range run.Signals {
		t.Logf("%s (at step %d; %d steps, %s)", s, s.Step, len(s.Reproduce), signals.Confirmation(s))
	}
	for _, untried := range p.Coverage.Untried {
		t.Log("not tried:", untried)
	}
	if os.Getenv("HUMANISH_TEST_STEPS") != "" {
		for i, step := range p.Steps {
			fmt.Printf("%d %.110s %.150s\n", i+1, step.Action, step.Failure)
		}
	}
	return run.Signals
}

// tool returns a file of the packages that make installs.
func tool(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(testenv.Root(), ".tools", "signals", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make test-signals and make test-real-apps install it", err)
	}
	return path
}
