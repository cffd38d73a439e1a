//go:build unix

package provision_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestSixteenWorldsShareOneBuildAndOnePort(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	serve := fileServer()
	serve.Install, serve.Build, serve.Start = "echo install >> log", "echo build $$-$(date +%N) >> log", "echo start >> log; "+serve.Start
	serve.Seeds = []labs.Seed{
		{Name: "last", When: labs.SeedAfterReady, Command: "echo after-ready {{UNIQUE}} >> log"},
		{Name: "middle", Command: "echo before-start >> log"},
		{Name: "first", When: labs.SeedBeforeBuild, Command: "echo before-build >> log"},
	}
	var builds sync.Map
	var seated atomic.Int64
	everyone := make(chan struct{})
	lab := labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, func(ctx context.Context, w *labs.World) error {
		if seated.Add(1) == 16 {
			close(everyone)
		}
		select {
		case <-everyone:
		case <-ctx.Done():
		}
		log, err := get(ctx, w, "/log")
		order := regexp.MustCompile(`^install\nbefore-build\nbuild (\S+)\nbefore-start\nstart\nafter-ready ` + w.Vars["UNIQUE"] + `\n$`).FindStringSubmatch(log)
		if order == nil || w.URL != "http://127.0.0.1:3000" {
			return fmt.Errorf("%s has the log %q: %w", w.URL, log, err)
		}
		builds.Store(order[1], true)
		return nil
	})
	lab.Count = 16
	b := mustRun(t, lab)

	distinct := 0
	for range builds.Range {
		distinct++
	}
	assert.Equal(t, distinct, 1)
	assert.Equal(t, b.Subject.State.Provenance, bundle.StateSeeded)
	cleanup, err := engine.Inspect(b.Dir)
	assert.NilError(t, err)
	assert.Equal(t, cleanup.Summary, bundle.CleanupSummary{Resources: 17, AlreadyClean: 17})
}

func TestTheNetworkEndsWithInstallUnlessDeclared(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	testenv.Program(t, "bash")
	reach := "if bash -c 'exec 3<>/dev/tcp/" + strings.Replace(sandboxtest.Echo(t), ":", "/", 1) + "' 2>/dev/null; then echo yes; else echo no; fi >> reached"
	for network, want := range map[bool]string{false: "yes\nno\nno\n", true: "yes\nyes\nyes\n"} {
		serve := fileServer()
		serve.Install, serve.Build, serve.Start = reach, reach, reach+"; "+serve.Start
		serve.Network, serve.URL = network, "http://localhost:{{PORT}}/"
		lab := labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, func(ctx context.Context, w *labs.World) error {
			got, err := get(ctx, w, "/reached")
			assert.Check(t, is.Equal(got, want))
			return err
		})
		lab.Count = 2
		mustRun(t, lab)
	}
}

func TestAnotherServerIsNeverTakenForTheSubject(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	serve := fileServer()
	serve.URL = other.URL
	lab := labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, nil)
	lab.Sandbox = labs.Host{}
	_, err := run(t, lab)
	assert.ErrorContains(t, err, "something answers at "+other.URL+" before the subject has started")
}

func TestDeclaredVariablesEnterAndOnlyTheirNamesAreEvidence(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	secret := "opensesame\n" + strings.Repeat("and opensesame again\n", 20) + "shut"
	t.Setenv("APP_KEY", secret)
	t.Setenv("APP_UNDECLARED", "stays outside")
	serve := fileServer()
	serve.PassEnv, serve.ExternalState, serve.Env = []string{"APP_KEY"}, []string{"APP_KEY"}, map[string]string{"APP_URL": "{{URL}}/x"}
	serve.Seeds = []labs.Seed{{Name: "leak", Command: `echo "$APP_KEY"; echo "[$APP_UNDECLARED] $APP_URL"; exit 4`}, {Name: "unreached", Command: "true"}}
	result, err := run(t, labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, nil))
	assert.ErrorContains(t, err, "seed leak: exit status 4; its output ends:\n    [REDACTED_SECRET]\n    [] http://127.0.0.1:3000/x")
	assert.Check(t, !strings.Contains(contents(t, result.Dir), "opensesame"))

	subject := open(t, result).Subject
	assert.DeepEqual(t, subject.EnvNames, []string{"APP_KEY"})
	assert.Equal(t, subject.State.Provenance, bundle.StateUnpinned)
	assert.Check(t, *subject.State.Seeds[0].ExitCode == 4 && subject.State.Seeds[1].OK == nil)
}

func TestEachPhaseIsBounded(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	const limit = 20 * time.Millisecond
	for want, stall := range map[string]func(*labs.Serve){
		"build: it did not finish within 20ms":     func(s *labs.Serve) { s.Build, s.BuildTimeout = "sleep 600", limit },
		"install: it did not finish within 20ms":   func(s *labs.Serve) { s.Install, s.InstallTimeout = "sleep 600", limit },
		"seed slow: it did not finish within 20ms": func(s *labs.Serve) { s.Seeds = []labs.Seed{{Name: "slow", Command: "sleep 600", Timeout: limit}} },
		"was not ready within 20ms":                func(s *labs.Serve) { s.Start, s.ReadyTimeout = "sleep 600", limit },
		"Start must stay in the foreground":        func(s *labs.Serve) { s.Start = "sleep 600 &" },
	} {
		serve := fileServer()
		stall(&serve)
		_, err := run(t, labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, nil))
		assert.Check(t, is.ErrorContains(err, want))
	}
}

func TestKeepRetainsOnlyAFailedWorld(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	t.Setenv("TMPDIR", t.TempDir())
	serve := fileServer()
	serve.Keep = true
	assert.Equal(t, mustRun(t, labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, nil)).Resources[0].Status, bundle.ResourceReleased)

	serve.Build = "echo clue > left; false"
	result, err := run(t, labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, nil))
	assert.ErrorContains(t, err, "Remove it: humanish reclaim --run "+result.RunID)
	assert.Assert(t, result.Resources[0].Kept)
	enter := regexp.MustCompile(`Enter it: (.*)\. Remove`).FindStringSubmatch(strings.Join(result.Warnings, "\n"))
	assert.Assert(t, enter != nil, result.Warnings)
	out, err := exec.Command("sh", "-c", enter[1]+" -c 'cat left'").CombinedOutput()
	assert.NilError(t, err, "%s", out)
	assert.Equal(t, string(out), "clue\n")

	reclaimed, err := engine.Reclaim(t.Context(), result.Dir)
	assert.NilError(t, err)
	assert.Equal(t, reclaimed.Outcomes[0].State, engine.ReclaimKilled)
	assert.Assert(t, exec.Command("sh", "-c", enter[1]).Run() != nil)
}

func TestE2BIsPaidAndItsMinutesAreEstimated(t *testing.T) {
	double := e2btest.New(t, self())
	lab := labOf(labs.Tree{Dir: write(t, "page"), Serve: fileServer()}, func(ctx context.Context, w *labs.World) error {
		page, err := get(ctx, w, "/page")
		assert.Check(t, is.Equal(page, "page"))
		return err
	})
	lab.Sandbox, lab.Count = labs.E2B{}, 2

	assert.Check(t, is.Contains(budget.Sum(budget.CeilingOf(lab)).String(), "E2B's minutes come on top"))
	_, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
	assert.ErrorContains(t, err, "it can cost money")
	_, err = engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Mode: labs.ModeDryRun})
	assert.NilError(t, err)
	assert.Check(t, is.Len(double.Created(), 0))

	b := mustRun(t, lab)
	assert.Check(t, is.Len(double.Created(), 2), "the box of the first build becomes a world")
	assert.Check(t, is.Len(double.Running(), 0))
	assert.Check(t, is.Len(b.ProviderResources, 2))
	assert.Assert(t, b.Cost.FullyEstimated)
	const microsAMinute = 60 * (14*e2btest.CPUs + 4.5*e2btest.MemoryMiB/1024)
	off := float64(b.Cost.Total.Micros()) - *b.Cost.DesktopMinutes*microsAMinute
	assert.Check(t, b.Cost.Total.Micros() > 0 && off > -2 && off < 2, off)

	double.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if id, ok := strings.CutPrefix(r.URL.Path, "/sandboxes/"); ok && r.Method == http.MethodGet && strings.Contains(fmt.Sprint(double.Running()), id) {
			fmt.Fprint(w, `{"state": "running"}`)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	lab.Count = 1
	cost := mustRun(t, lab).Cost
	assert.Check(t, !cost.FullyEstimated && cost.Lines[len(cost.Lines)-1].Reason == "no_desktop_resources")
}

func TestASharedWorldIsOneSandboxWithCheckpointsInside(t *testing.T) {
	e2btest.New(t, self())
	serve := fileServer()
	serve.Seeds = []labs.Seed{{Name: "posts", Command: "touch posts"}}
	for _, c := range []struct {
		sandbox string
		atOnce  int
	}{{"bubblewrap", 1}, {"e2b", 2}} {
		lab := labOf(labs.Tree{Dir: write(t, "index.html"), Serve: serve}, func(ctx context.Context, w *labs.World) error {
			_, err := w.Exec(ctx, fmt.Sprintf("echo post >> posts; until [ $(wc -l < posts) -ge %d ]; do sleep 0.05; done", c.atOnce))
			return err
		})
		lab.Sandbox, lab.Count, lab.Concurrency = sandboxNamed(c.sandbox), 2, c.atOnce
		lab.SharedWorld = &labs.SharedWorld{Checkpoints: []labs.Checkpoint{{Name: "posts", Command: "cat posts"}}}
		assert.Check(t, is.Len(mustRun(t, lab).Resources, 1), "a pass needs a checkpoint that changed")
	}
}
