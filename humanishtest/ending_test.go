//go:build unix

package humanishtest_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// survivors returns which of the two processes of the child's subject are alive.
func (c *child) survivors() []int {
	c.t.Helper()
	var pids []int
	for _, note := range c.notes() {
		if pid, err := strconv.Atoi(strings.TrimPrefix(note, "pid ")); err == nil {
			pids = append(pids, pid)
		}
	}
	assert.Assert(c.t, cmp.Len(pids, 2))
	return slices.DeleteFunc(pids, func(pid int) bool { return !testenv.Alive(pid) })
}

func (c *child) until(what string, ready func() bool) {
	c.t.Helper()
	poll.WaitOn(c.t, func(poll.LogT) poll.Result {
		if ready() {
			return poll.Success()
		}
		return poll.Continue("waiting until %s", what)
	}, poll.WithTimeout(2*time.Minute), poll.WithDelay(20*time.Millisecond))
}

func TestASleeperOfTheAppDoesNotHangAParallelRun(t *testing.T) {
	c := newChild(t, "sleeper")
	out := c.run(c.ginkgo("--procs=2"), 0, "2 Passed")
	assert.Assert(t, !strings.Contains(out, "Ginkgo detected an issue while intercepting output"), out)
	assert.Assert(t, cmp.Len(c.survivors(), 0))
}

func TestASignalEndsTheRunAndWhatItStarted(t *testing.T) {
	for _, name := range []string{"stuck", "plain stuck"} {
		for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, os.Kill} {
			t.Run(name+" "+signal.String(), func(t *testing.T) {
				c := newChild(t, name)
				tmp := t.TempDir()
				running := icmd.StartCmd(c.with("TMPDIR=" + tmp).binary())
				c.until("the participant is stuck", func() bool { return slices.Contains(c.notes(), "stuck") })
				assert.NilError(t, running.Cmd.Process.Signal(signal))
				ended := icmd.WaitOnCmd(2*time.Minute, running)
				assert.Assert(t, ended.ExitCode != 0 && !ended.Timeout, "%s", ended)
				assert.Assert(t, !slices.Contains(c.notes(), "went on"))

				clean := func() bool { left, _ := os.ReadDir(tmp); return len(left)+len(c.survivors()) == 0 }
				grade := labs.ShareReady
				if signal == os.Kill {
					grade = labs.Blocked
					c.until("the guards have cleaned up", clean)
				}
				assert.Assert(t, clean())
				assert.Equal(t, verify.Run(c.bundles()[0]).Grade(), grade)
			})
		}
	}
}

func TestARunEndsBeforeGoTestWouldKillIt(t *testing.T) {
	for _, name := range []string{"stuck", "plain stuck"} {
		t.Run(name, func(t *testing.T) {
			c := newChild(t, name)
			out := c.run(c.binary("-test.timeout=9s"), 1, "go test -timeout 9s was about to end the process")
			assert.Assert(t, !strings.Contains(out, "panic: test timed out"), out)
			assert.Assert(t, cmp.Len(c.survivors(), 0))
			assert.NilError(t, verify.Run(c.bundles()[0]).Err())
		})
	}
}

func TestASlowRunSaysWhatItIsDoing(t *testing.T) {
	c := newChild(t, "stuck")
	running := icmd.StartCmd(c.binary("-ginkgo.poll-progress-after=100ms", "-ginkgo.poll-progress-interval=100ms", "-ginkgo.v"))
	defer icmd.WaitOnCmd(time.Minute, running)
	defer func() { _ = running.Cmd.Process.Signal(os.Interrupt) }()
	c.until("a progress report names the participant", func() bool {
		return strings.Contains(running.Stdout(), "lane-01: running, turn 0")
	})
}

func TestStart(t *testing.T) {
	c := newChild(t, "start")
	c.run(c.binary(), 1, "1 Passed", "1 Failed", "the test ended first")
	for _, dir := range c.bundles() {
		assert.NilError(t, verify.Run(dir).Err())
	}
}
