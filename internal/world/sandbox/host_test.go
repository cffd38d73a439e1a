//go:build unix

package sandbox_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/host"
)

func TestHostConforms(t *testing.T) { sandboxtest.Conform(t, host.New()) }

func TestHostEndsJobsAndDaemons(t *testing.T) {
	testenv.Program(t, "setsid")
	testenv.Program(t, "bash")
	for _, killed := range []bool{false, true} {
		owner := exec.Command(os.Args[0], "-test.run=^TestHostOwner$")
		owner.Env = append(os.Environ(), "HOST_OWNER=1")
		release, err := owner.StdinPipe()
		assert.NilError(t, err)
		out, err := owner.StdoutPipe()
		assert.NilError(t, err)
		assert.NilError(t, owner.Start())
		var id string
		var job, daemon int
		_, err = fmt.Fscan(out, &id, &job, &daemon)
		assert.NilError(t, err)
		assert.Assert(t, testenv.Alive(job) && testenv.Alive(daemon))

		if killed {
			assert.NilError(t, owner.Process.Kill())
		}
		assert.NilError(t, release.Close())
		assert.Equal(t, owner.Wait() != nil, killed)
		poll.WaitOn(t, func(poll.LogT) poll.Result {
			if testenv.Alive(job) || testenv.Alive(daemon) {
				return poll.Continue("the job %d or the daemon %d is still alive", job, daemon)
			}
			return poll.Success()
		})
		_, err = host.New().Reclaim(t.Context(), id, "run")
		assert.NilError(t, err)
	}
}

// TestHostOwner is the process that TestHostEndsJobsAndDaemons releases or kills.
func TestHostOwner(t *testing.T) {
	if os.Getenv("HOST_OWNER") == "" {
		t.Skip("it is only run by another test")
	}
	box, err := host.New().Create(t.Context(), sandbox.Spec{Mark: "run"})
	assert.NilError(t, err)
	// The job has a group of its own and none of the box's variables, and outlives its shell.
	const line = `setsid sh -c 'echo $$ >daemon; exec sleep 600' & until [ -s daemon ]; do sleep 0.01; done
		set -m; env -i sleep 600 & echo $! $(cat daemon)`
	var pids strings.Builder
	assert.NilError(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"bash", "-c", line}, Stdout: &pids}))
	fmt.Println(box.ID(), pids.String())
	_, _ = io.Copy(io.Discard, os.Stdin)
	assert.NilError(t, box.Release(t.Context()))
}
