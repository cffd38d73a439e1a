package sandboxtest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// DockerImage is the image that StartDocker imports: a static busybox.
const DockerImage = "humanish-test:busybox"

// StartDocker starts a daemon of the test's own, on its own socket and data, with
// no bridge and no firewall rules, and points DOCKER_HOST at it for the rest of
// the test. Whatever other daemon this machine has is never spoken to.
func StartDocker(t *testing.T) {
	t.Helper()
	dockerd, busybox := testenv.Program(t, "dockerd"), testenv.Program(t, "busybox")
	testenv.Program(t, "docker")
	if os.Getuid() != 0 {
		testenv.Lack(t, "root, to start dockerd")
	}
	dir, err := os.MkdirTemp("", "dockerd-") // short, because it holds sockets
	assert.NilError(t, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	assert.NilError(t, os.WriteFile(in("daemon.json"), []byte("{}"), 0o600))
	t.Setenv("DOCKER_HOST", "unix://"+in("docker.sock"))
	t.Setenv("DOCKER_CONFIG", in("client"))
	t.Setenv("DOCKER_CONTEXT", "")

	// With /run to itself, it finds no containerd of the machine's and leaves no mount behind.
	cmd := exec.Command("unshare", "--mount", "--net", "sh", "-c", `mount -t tmpfs tmpfs /run && { [ ! -d /etc/docker ] || mount -t tmpfs tmpfs /etc/docker; } && exec "$@"`, "sh",
		dockerd, "--host", os.Getenv("DOCKER_HOST"), "--config-file", in("daemon.json"),
		"--data-root", in("data"), "--exec-root", in("exec"), "--pidfile", in("pid"), "--storage-driver", "vfs",
		"--bridge", "none", "--iptables=false", "--ip-forward=false", "--ip-masq=false")
	daemon, err := proc.Start(cmd, dir)
	assert.NilError(t, err)
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		<-daemon.Done()
		assert.Check(t, daemon.Stop(context.Background()))
	})
	Await(t, "dockerd", func() bool {
		select {
		case <-daemon.Done():
			t.Fatalf("dockerd ended:\n%s", daemon.Tail())
		default:
		}
		return exec.Command("docker", "--host", os.Getenv("DOCKER_HOST"), "version").Run() == nil
	})

	image := exec.Command("sh", "-ec", `mkdir -p bin tmp; chmod 1777 tmp; cp "$0" bin/busybox
		for tool in $("$0" --list); do [ -e bin/$tool ] || ln -s busybox bin/$tool; done
		tar -c . | docker --host "$DOCKER_HOST" import --change 'ENV FROM_IMAGE=yes' --change 'USER 1234' - "$1"`, busybox, DockerImage)
	image.Dir = in("image")
	assert.NilError(t, os.Mkdir(image.Dir, 0o755))
	out, err := image.CombinedOutput()
	assert.NilError(t, err, "%s", out)
	t.Cleanup(func() {
		assert.Check(t, Docker(t, "ps", "--all", "--quiet") == "", "a container was left")
		assert.Check(t, len(strings.Fields(Docker(t, "images", "--all", "--quiet"))) == 1, "an image was left")
	})
}

// Docker runs the docker program against the daemon of StartDocker.
func Docker(t testing.TB, args ...string) string {
	t.Helper()
	out, err := exec.Command("docker", append([]string{"--host", os.Getenv("DOCKER_HOST")}, args...)...).CombinedOutput()
	assert.NilError(t, err, "%s", out)
	return strings.TrimSpace(string(out))
}
