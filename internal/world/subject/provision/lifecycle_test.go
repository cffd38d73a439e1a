//go:build unix

package provision_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestNothingIsLeftInBubblewrap(t *testing.T) {
	testenv.Thorough(t)
	sandboxtest.NeedBubblewrap(t)
	endAtEachPhase(t, "bubblewrap", fileServer().Start)
}

func TestNothingIsLeftOnTheHost(t *testing.T) { endAtEachPhase(t, "host", fileServer().Start) }

func TestNothingIsLeftAtE2B(t *testing.T) {
	testenv.Thorough(t)
	double := e2btest.New(t, self())
	endAtEachPhase(t, "e2b", fileServer().Start)
	assert.Check(t, is.Len(double.Running(), 0))
}

// endAtEachPhase makes a run of two worlds fail, interrupts it and kills it, at each phase.
func endAtEachPhase(t *testing.T, sandbox, start string) {
	repo := write(t, "index.html")
	sh(t, repo, "git init -q; git add .; git commit -qm first")
	for _, phase := range []string{"fetch", "install", "before-build", "build", "before-start", "start", "after-ready", "session"} {
		for name, signal := range map[string]os.Signal{"fails": nil, "is interrupted": os.Interrupt, "is killed": os.Kill} {
			t.Run(phase+" "+name, func(t *testing.T) {
				plan := childPlan{Dir: t.TempDir(), Sandbox: sandbox, Session: "true"}
				app, stalled := sandboxtest.NewSleeper(), sandboxtest.NewSleeper()
				plan.Clone = labs.Clone{Repo: repo, Serve: labs.Serve{Start: app.Line() + " & " + start, URL: "http://127.0.0.1:{{PORT}}"}}
				if signal == nil {
					plan.insert(t, phase, stalled.Line()+" >/dev/null 2>&1 & echo the last words >&2; exit 3")
				} else {
					plan.insert(t, phase, stalled.Line()+" & wait")
				}
				temp := t.TempDir()
				t.Setenv("TMPDIR", temp)

				said := plan.run(t, signal, stalled)
				if signal == nil {
					assert.Check(t, is.Contains(said, "the last words"))
				}
				run, err := bundle.Resolve(filepath.Join(plan.Dir, ".humanish", "runs"), bundle.Latest)
				assert.NilError(t, err)
				if signal == os.Kill {
					if sandbox != "e2b" { // local ones end without help
						stalled.AwaitGone(t)
						app.AwaitGone(t)
					}
					reclaim(t, run, phase != "fetch")
					stalled.AwaitGone(t)
					sandboxtest.Await(t, "temporary files to go", func() bool { return left(temp) == "" })
				}
				cleanup, err := engine.Inspect(run)
				assert.NilError(t, err)
				assert.Check(t, cleanup.OK && (cleanup.Summary.AlreadyClean > 0) == (phase != "fetch"), "%+v\n%s", cleanup, said)
				assert.Check(t, !stalled.Running() && !app.Running())
				assert.Check(t, is.Equal(left(temp), ""))
			})
		}
	}
}

func left(dir string) string {
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	return strings.Join(names, " ")
}

// insert makes line the whole of a phase.
func (p *childPlan) insert(t *testing.T, phase, line string) {
	switch serve := &p.Clone.Serve; phase {
	case "fetch":
		settings := filepath.Join(p.Dir, "gitconfig")
		// A hook that exits before it has read git's request can end git with SIGPIPE, and its words are lost.
		hook := "cat >/dev/null; " + line + "; :"
		assert.NilError(t, os.WriteFile(settings, fmt.Appendf(nil, "[uploadpack]\npackObjectsHook = %q\n", hook), 0o644))
		t.Setenv("GIT_CONFIG_GLOBAL", settings)
	case "install":
		serve.Install = line
	case "build":
		serve.Build = line
	case "start":
		serve.Start = line
	case "session":
		p.Session = line
	default:
		serve.Seeds = []labs.Seed{{Name: "seed", When: labs.SeedPhase(phase), Command: line}}
	}
}

// run runs the plan in another process, which gets signal once stalled runs.
func (p *childPlan) run(t *testing.T, signal os.Signal, stalled sandboxtest.Sleeper) string {
	encoded, err := json.Marshal(p)
	assert.NilError(t, err)
	var said sandboxtest.Buffer
	cmd := exec.CommandContext(t.Context(), self())
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asRun+"="+string(encoded)), &said, &said
	assert.NilError(t, cmd.Start())
	if signal != nil {
		sandboxtest.Await(t, &said, func() bool { return stalled.Running() || said.String() != "" })
		assert.Equal(t, said.String(), "")
		if p.Sandbox == "e2b" && p.Session != "true" {
			// The id of a sandbox whose create is under way dies with the run; only its timeout ends that one.
			sandboxtest.Await(t, "both receipts", func() bool {
				files, _ := filepath.Glob(filepath.Join(p.Dir, ".humanish", "runs", "*", bundle.ReceiptsFile))
				receipts, _ := os.ReadFile(files[0])
				return strings.Count(string(receipts), "\n") == 2
			})
		}
		assert.NilError(t, cmd.Process.Signal(signal))
	}
	assert.Assert(t, cmd.Wait() != nil, "the run passed: %s", &said)
	return said.String()
}

func reclaim(t *testing.T, run string, madeAny bool) {
	before, err := engine.Inspect(run)
	assert.NilError(t, err)
	assert.Check(t, is.Equal(before.OK, !madeAny), "until it is reclaimed, a killed run's sandbox is not known to be gone")
	reclaimed, err := engine.Reclaim(t.Context(), run)
	assert.NilError(t, err)
	assert.Check(t, reclaimed.OK, "%+v", reclaimed)
}
