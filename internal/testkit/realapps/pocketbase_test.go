//go:build realapps

package realapps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

const pocketBaseModule, pocketBaseVersion = "github.com/pocketbase/pocketbase", "0.36.8"

func pocketBase(t *testing.T) app {
	program := filepath.Join(installed(t, "pocketbase@"+pocketBaseVersion, func(dir string) {
		// Counters are written only if the main package is among them.
		covered := strings.ReplaceAll("./apis,./core,./forms,./examples/base", "./", pocketBaseModule+"/")
		// go install PACKAGE@VERSION passes over -cover, so it is built from a module of its own.
		assert.NilError(t, os.MkdirAll(dir, 0o755))
		run(t, nil, "go", "-C", dir, "mod", "init", "covered")
		run(t, nil, "go", "-C", dir, "get", pocketBaseModule+"/examples/base@v"+pocketBaseVersion)
		run(t, map[string]string{"CGO_ENABLED": "0"}, "go", "-C", dir, "build", "-cover", "-covermode=atomic", "-coverpkg="+covered, pocketBaseModule+"/examples/base")
	}), "base")
	args := func(dir string, more ...string) []string {
		return append([]string{
			program, "--dir", dir, "--automigrate=false", "--hooksWatch=false", "--hooksPool=1",
			"--migrationsDir", testdata("pocketbase/pb_migrations"), "--hooksDir", testdata("pocketbase/pb_hooks"),
		}, more...)
	}
	prepared := t.TempDir()
	for _, step := range [][]string{{"migrate", "up"}, {"superuser", "upsert", "owner@example.test", password}} {
		run(t, map[string]string{"GOCOVERDIR": t.TempDir()}, args(prepared, step...)...)
	}
	counting := func(counters string) labs.Command {
		return labs.Command{
			Args: args("{{DIR}}", "serve", "--http", "127.0.0.1:{{PORT}}"), Env: map[string]string{"GOCOVERDIR": counters},
			Prepare: copyOf(prepared), ReadyPath: "/api/health",
		}
	}

	// A trigger that named a record's columns would keep the app from dropping them.
	items := []item{
		{Name: "product", Table: "products"}, {Name: "category", Table: "categories"}, {Name: "user", Table: "users"},
		{Name: "superuser", Table: "_superusers"}, {Name: "collection", Table: "_collections"},
		{Name: "settings", Can: "edited", Table: "_params", Columns: "value"},
	}
	explored, started := t.TempDir(), t.TempDir()
	return app{
		subject: counting(explored), setUp: signIn("/_/", "Email", "owner@example.test", "Login"),
		// Restoring a backup replaces the process.
		avoid: []string{"s3 storage", "on s3", "/test/", "smtp", "send test", "add provider", "restore"},
		items: items, changes: triggers(t, prepared, "data.db", items),
		menu: []string{
			"/collections", "/logs", "/settings", "/settings/mail", "/settings/storage", "/settings/backups", "/settings/crons",
			"/settings/export-collections", "/settings/import-collections",
		},
		after: func() string {
			app{subject: counting(started)}.conduct(t, "pocketbase-start", labs.Script(labs.Visit("/api/health")))
			return fmt.Sprintf("statements run in apis, core and forms: %.1f%% (start-up alone: %.1f%%)", statementsRun(t, explored), statementsRun(t, started))
		},
	}
}

// statementsRun returns the share that a folder of counters shows, in percent.
func statementsRun(t *testing.T, counters string) float64 {
	profile := filepath.Join(t.TempDir(), "profile")
	run(t, nil, "go", "tool", "covdata", "textfmt", "-i", counters, "-o", profile)
	text, err := os.ReadFile(profile)
	assert.NilError(t, err)
	var reached, all int
	for line := range strings.Lines(string(text)) {
		var block string
		var statements, times int
		if _, err := fmt.Sscan(line, &block, &statements, &times); err == nil && !strings.Contains(block, "/examples/") {
			reached, all = reached+statements*min(times, 1), all+statements
		}
	}
	assert.Assert(t, reached > 0, "the server wrote no counters")
	return 100 * float64(reached) / float64(all)
}
