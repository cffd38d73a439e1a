//go:build stress && linux

package humanishtest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// verified returns a bundle's result, or nil if it does not verify.
func verified(dir string) *labs.Result {
	if report := verify.Run(dir); report.OK {
		return review.Result(report.Bundle, report.Grade())
	}
	return nil
}

func assertWholeFilm(t *testing.T, r *labs.Result) {
	t.Helper()
	frames, _ := filepath.Glob(filepath.Join(r.Dir, "screenshots", "*.png"))
	p := r.Participants[0]
	assert.Assert(t, p.ReachedGoal() && len(p.Steps) == 11 && len(frames) == 12, "%s verifies with %d steps and %d frames", r.Dir, len(p.Steps), len(frames))
}

func TestStressTwoHundredLabsInParallel(t *testing.T) {
	c := newChild(t, "many")
	out := c.run(c.ginkgo("--procs=8"), 0, "200 Passed")
	assert.Equal(t, strings.Count(out, "1/1 reached the goal"), 200)
	assert.Assert(t, cmp.Len(c.bundles(), 200))
	for i, dir := range c.bundles() {
		r := verified(dir)
		assert.Assert(t, r != nil, dir)
		p := r.Participants[0]
		assert.Equal(t, fmt.Sprint(r.LabID, " ", p.ID, " ", p.Turns), fmt.Sprintf("lab-%03d p%03d %d", i, i, 1+i%7))
	}
}

// The disk is a small tmpfs inside bubblewrap, copied out afterwards.
func TestStressAFullOrReadOnlyDisk(t *testing.T) {
	bwrap := testenv.Program(t, "bwrap")
	onDisk := func(c *child, mount ...string) *icmd.Result {
		disk := filepath.Join(c.dir, "disk")
		assert.NilError(t, os.Mkdir(disk, 0o755))
		args := slices.Concat([]string{bwrap, "--dev-bind", "/", "/"}, mount, []string{disk, "sh", "-c",
			`HUMANISH_DIR=$1/disk "$0"; status=$?; cp -R "$1/disk/." "$1"; exit $status`, program(t, "child.test"), c.dir})
		return icmd.RunCmd(c.command(args...))
	}

	t.Run("read-only", func(t *testing.T) {
		c := newChild(t, "filmed")
		onDisk(c, "--ro-bind", t.TempDir()).Assert(t, icmd.Expected{ExitCode: 1, Out: "read-only file system"})
		assert.Assert(t, cmp.Len(c.bundles(), 0))
	})
	for pages := 1; pages <= 80; pages++ {
		t.Run(fmt.Sprint(pages, " pages"), func(t *testing.T) {
			c := newChild(t, "filmed")
			ran := onDisk(c, "--size", strconv.Itoa(pages*4096), "--tmpfs")
			assert.Assert(t, ran.ExitCode == 0 || strings.Contains(ran.Stdout(), "no space left on device"), "%s", ran)
			assert.Assert(t, pages > 10 || ran.ExitCode != 0)
			assert.Assert(t, pages < 80 || ran.ExitCode == 0, "%s", ran)
			for _, dir := range c.bundles() {
				// Only what is derived after the seal, the Observer say, may be what did not fit.
				if r := verified(dir); r != nil {
					assertWholeFilm(t, r)
				} else {
					assert.Assert(t, ran.ExitCode != 0)
				}
			}
		})
	}
}

func TestStressKillsAtRandomMoments(t *testing.T) {
	c := newChild(t, "filmed").with("FOREVER=1")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		os.Remove(filepath.Join(c.dir, "notes"))
		running := icmd.StartCmd(c.binary())
		c.until("the child is filming", func() bool { return len(c.notes()) > 0 })
		time.AfterFunc(time.Duration(random.Int64N(int64(60*time.Millisecond))), func() { _ = running.Cmd.Process.Kill() })
		assert.ErrorContains(t, icmd.WaitOnCmd(time.Minute, running).Error, "killed")
	}

	dirs, err := filepath.Glob(filepath.Join(c.dir, ".humanish", "runs", "counter-*"))
	assert.NilError(t, err)
	blocked := 0
	for _, dir := range dirs {
		if r := verified(dir); r != nil {
			assertWholeFilm(t, r)
		} else {
			blocked++
		}
	}
	t.Logf("%d runs, of which %d were cut short and are blocked", len(dirs), blocked)
	assert.Assert(t, blocked >= 10 && blocked <= 50)
}

// holdings are what a process could leak.
type holdings struct{ goroutines, descriptors, children, temporary int }

func holdingsNow(tmp string) holdings {
	descriptors, _ := os.ReadDir("/proc/self/fd")
	temporary, _ := os.ReadDir(tmp)
	h := holdings{goroutines: runtime.NumGoroutine(), descriptors: len(descriptors), temporary: len(temporary)}
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, path := range threads {
		children, _ := os.ReadFile(path)
		h.children += len(strings.Fields(string(children)))
	}
	return h
}

func TestStressFiveHundredLabsLeaveNothing(t *testing.T) {
	server := filepath.Join(t.TempDir(), "shop")
	icmd.RunCommand("go", "build", "-o", server, "../examples/shop/cmd").Assert(t, icmd.Success)
	dir, tmp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", tmp)

	inBrowser := labs.Lab{
		ID: "browser", Subject: labs.Handler(func() http.Handler { return shop.New() }),
		Actor: labs.Script(labs.Click(labs.Button("Add to cart").In("Blue mug"))), StopWhen: labs.URLPathEquals("/cart"),
	}
	command := inBrowser
	command.Subject = labs.Command{Args: []string{server}}
	state := labtest.Counter(labs.Script(labs.Type("+")))
	state.Count = 3
	failing := labtest.Counter(labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) { panic("on purpose") }))
	round := func() {
		for _, lab := range []labs.Lab{inBrowser, command, state, state, state, state, state, state, state, failing} {
			result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir})
			assert.Assert(t, result.Participants[0].ReachedGoal() && err == nil || strings.Contains(fmt.Sprint(err), "on purpose"), "%v", err)
		}
	}

	before := holdingsNow(tmp)
	for range 50 {
		round()
	}
	assert.NilError(t, engine.Shutdown(t.Context()))
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		now := holdingsNow(tmp)
		if now.goroutines-1 > before.goroutines || now.descriptors > before.descriptors || now.children+now.temporary > 0 { // poll has a goroutine
			return poll.Continue("before: %+v, now: %+v", before, now)
		}
		return poll.Success()
	})
}
