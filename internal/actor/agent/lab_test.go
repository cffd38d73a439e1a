//go:build unix

package agent_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/labs"
)

func self(t *testing.T) string {
	program, err := os.Executable()
	assert.NilError(t, err)
	return program
}

// isolate hides this machine's credentials, settings and endpoints from the agents.
func isolate(t *testing.T) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		vendor, _, _ := strings.Cut(name, "_")
		if vendor == "OPENAI" || vendor == "ANTHROPIC" || vendor == "CLAUDE" || vendor == "CODEX" || vendor == "HUMANISH" && name != "HUMANISH_TEST_STRICT" ||
			strings.HasSuffix(strings.ToUpper(name), "_PROXY") || name == "NODE_EXTRA_CA_CERTS" {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("PATH", programs(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// cache holds the sandbox's helper program, which takes long to build.
var cache, _ = os.UserCacheDir()

// sandboxed returns a sandbox in which the stand-ins can run. An agent in it has
// a home of its own.
func sandboxed(t *testing.T) labs.Sandbox {
	sandboxtest.NeedBubblewrap(t)
	t.Setenv("XDG_CACHE_HOME", cache)
	return labs.Bubblewrap{ReadOnly: []string{self(t)}}
}

// outcome is a run that has ended.
type outcome struct {
	*labs.Result
	t       *testing.T
	session labs.ParticipantResult
	fault   error
}

const widget = "#!/bin/sh\necho \"made a $1\" | tee made\n"

// attempt runs a lab in a fresh project that holds the program widget.
func attempt(t *testing.T, lab labs.Lab) outcome {
	t.Helper()
	dir := t.TempDir()
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "widget"), []byte(widget), 0o755))
	lab.ID, lab.Analysis = "agents", labs.Analysis{Off: true}
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true})
	got := outcome{Result: result, t: t, fault: err}
	if len(result.Participants) > 0 {
		got.session = result.Participants[0]
	}
	return got
}

// run is attempt for a lab that must not fault, and whose evidence must be sound.
func run(t *testing.T, lab labs.Lab) outcome {
	t.Helper()
	got := attempt(t, lab)
	assert.NilError(t, got.fault)
	assert.Equal(t, got.Grade, labs.ShareReady)
	got.lacks(madeUpKey)
	return got
}

func (o outcome) file(name string) string {
	o.t.Helper()
	data, err := os.ReadFile(filepath.Join(o.Dir, name))
	assert.NilError(o.t, err)
	return string(data)
}

func (o outcome) ledgers() (l ledgers.Ledgers) {
	o.t.Helper()
	assert.NilError(o.t, json.Unmarshal([]byte(o.file(ledgers.File)), &l))
	return l
}

// lacks checks that no file of the bundle holds text.
func (o outcome) lacks(text string) {
	o.t.Helper()
	assert.NilError(o.t, fs.WalkDir(os.DirFS(o.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		assert.Check(o.t, err != nil || entry.IsDir() || !strings.Contains(o.file(name), text), "%s holds %q", name, text)
		return err
	}))
}

func (o outcome) endedWith(reason labs.CompletionReason, cause labs.StopCause) {
	o.t.Helper()
	assert.Check(o.t, o.session.Reason == reason && o.session.Cause == cause, "%s (%s): %s", o.session.Reason, o.session.Cause, o.session.Detail)
}

// succeeds holds when a shell line succeeds in the world.
func succeeds(line string) labs.Condition {
	return labs.WorldSatisfies("a check of the files", func(ctx context.Context, w *labs.World) (bool, error) {
		output, err := w.Exec(ctx, "if "+line+"; then echo yes; fi 2>/dev/null")
		return output == "yes\n", err
	})
}
