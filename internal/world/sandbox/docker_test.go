//go:build docker

package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/docker"
	"github.com/humanishtest/humanish/labs"
)

func TestDocker(t *testing.T) {
	sandboxtest.StartDocker(t)
	backend := docker.New(labs.Docker{Image: sandboxtest.DockerImage})

	t.Run("conforms", func(t *testing.T) { sandboxtest.Conform(t, backend) })

	t.Run("keeps the image's user and variables, and records none of ours", func(t *testing.T) {
		box := sandboxtest.NewBox(t, backend, sandbox.Spec{})
		assert.Equal(t, sandboxtest.Output(t, box, "id -u; echo $FROM_IMAGE"), "1234\nyes")
		assert.NilError(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"true"}, Env: []string{"PASSWORD=swordfish"}}))
		assert.Assert(t, !strings.Contains(sandboxtest.Docker(t, "inspect", box.ID()), "swordfish"))
		_, err := box.Dial(t.Context(), "tcp", sandboxtest.Echo(t))
		assert.ErrorContains(t, err, "connection refused")
	})

	t.Run("keeps a box running", func(t *testing.T) {
		box, app := sandboxtest.NewBox(t, backend, sandbox.Spec{Mark: "run-1"}), sandboxtest.NewSleeper()
		sandboxtest.Output(t, box, "echo clue > left; "+app.Line()+" &")
		app.AwaitRunning(t)
		enter, err := box.Keep(t.Context())
		assert.NilError(t, err)
		args := strings.Fields(strings.Replace(enter, " -it", "", 1))
		assert.Equal(t, sandboxtest.Docker(t, append(args[1:], "-c", "cat left")...), "clue")
		assert.Assert(t, app.Running())
		_, err = backend.Reclaim(t.Context(), box.ID(), "run-1")
		assert.NilError(t, err)
		assert.Assert(t, !app.Running())
	})

	t.Run("does not take a silent daemon for proof", func(t *testing.T) {
		t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "s"))
		_, err := backend.Reclaim(t.Context(), sandbox.NewID(), "run-1")
		assert.ErrorContains(t, err, "daemon")
	})
}
