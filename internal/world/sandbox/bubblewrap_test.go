//go:build linux

package sandbox_test

import (
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/bubblewrap"
	"github.com/humanishtest/humanish/internal/world/sandbox/gocache"
	"github.com/humanishtest/humanish/labs"
)

func newBubblewrap(t testing.TB, readOnly ...string) sandbox.Backend {
	sandboxtest.NeedBubblewrap(t)
	return bubblewrap.New(labs.Bubblewrap{ReadOnly: readOnly})
}

func TestBubblewrapConforms(t *testing.T) { sandboxtest.Conform(t, newBubblewrap(t)) }

func TestBubblewrapIsolates(t *testing.T) {
	shown, hidden := t.TempDir(), t.TempDir()
	assert.NilError(t, os.WriteFile(filepath.Join(shown, "file"), []byte("shown"), 0o644))
	box := sandboxtest.NewBox(t, newBubblewrap(t, shown), sandbox.Spec{Network: true})

	outside := sandboxtest.Echo(t)
	conn, err := box.Dial(t.Context(), "tcp", outside)
	assert.NilError(t, err, "with a network, this machine's is in reach")
	assert.NilError(t, conn.Close())
	assert.NilError(t, box.Offline(t.Context()))
	_, err = box.Dial(t.Context(), "tcp", outside)
	assert.ErrorContains(t, err, "connection refused")

	assert.Equal(t, sandboxtest.Output(t, box, "grep ^Cap /proc/self/status | cut -f2 | sort -u"), "0000000000000000")
	assert.Equal(t, sandboxtest.Output(t, box, "id -un; cat "+shown+"/file"), "sandbox\nshown")
	assert.Equal(t, sandboxtest.Output(t, box, "cat /etc/shadow 2>/dev/null; test ! -e "+hidden), "")
	for _, dir := range []string{"/", "/usr", "/etc", shown, "$(go env GOROOT)"} {
		assert.Check(t, is.Contains(sandboxtest.Output(t, box, "! touch "+dir+"/humanish-test"), "Read-only"), dir)
	}
	sandboxtest.Output(t, box, `touch file /tmp/file "$HOME/file"; test ! -w "$(go env GOMODCACHE)"`)

	detached := sandboxtest.NewSleeper()
	sandboxtest.Output(t, box, "setsid "+detached.Line()+" &")
	detached.AwaitRunning(t)
	assert.NilError(t, box.Release(t.Context()))
	assert.Assert(t, !detached.Running())
}

// TestBubblewrapAsAnOrdinaryUser repeats the two tests above where they ran as root.
func TestBubblewrapAsAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests already run as an ordinary user")
	}
	sandboxtest.NewBox(t, newBubblewrap(t), sandbox.Spec{}) // builds the guest, which that user then need not
	const nobody = 65534
	home := t.TempDir()
	guests, err := sandbox.CacheDir("guest")
	assert.NilError(t, err)
	self, err := os.Executable()
	assert.NilError(t, err)
	prepare := exec.Command("sh", "-ec", fmt.Sprintf(`mkdir -p .cache/humanish/guest; cp "$0" test
		find "$1" -maxdepth 1 -type f -exec cp {} .cache/humanish/guest \; ; chown -R %d .; chmod 755 ..`, nobody), self, guests)
	prepare.Dir = home
	assert.NilError(t, prepare.Run())

	cmd := exec.Command(filepath.Join(home, "test"), "-test.v", "-test.run=^TestBubblewrap(Conforms|Isolates)$")
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := cmd.CombinedOutput()
	assert.NilError(t, err, "%s", out)
	if strings.Contains(string(out), "--- SKIP") {
		t.Skipf("an ordinary user cannot use bwrap here:\n%s", out)
	}
	assert.Assert(t, is.Contains(string(out), "--- PASS: TestBubblewrapIsolates"))
}

func TestBubblewrapSaysWhatToDoWithoutUserNamespaces(t *testing.T) {
	sandboxtest.NewBox(t, newBubblewrap(t), sandbox.Spec{})
	bwrap, _ := exec.LookPath("bwrap")
	if exec.Command(bwrap, "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true").Run() != nil {
		t.Skip("this bwrap cannot disable user namespaces")
	}
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nexec %s --unshare-user --disable-userns --dev-bind / / %[1]s \"$@\"\n", bwrap)
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "bwrap"), []byte(script), 0o755))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))

	var id string
	backend := bubblewrap.New(labs.Bubblewrap{})
	_, err := backend.Create(t.Context(), sandbox.Spec{Created: func(created string) error { id = created; return nil }})
	assert.ErrorContains(t, err, "bubblewrap needs user namespaces")
	assert.ErrorContains(t, err, "sysctl")
	_, err = os.Stat(filepath.Join(os.TempDir(), id))
	assert.ErrorIs(t, err, fs.ErrNotExist)

	t.Setenv("PATH", t.TempDir())
	_, err = bubblewrap.New(labs.Bubblewrap{}).Create(t.Context(), sandbox.Spec{})
	assert.ErrorContains(t, err, "install the bubblewrap package")
}

func TestAKeptBubblewrapBoxCanBeEntered(t *testing.T) {
	backend := newBubblewrap(t)
	box := sandboxtest.NewBox(t, backend, sandbox.Spec{Mark: "run-1"})
	_, err := backend.Reclaim(t.Context(), box.ID(), "run-1")
	assert.ErrorContains(t, err, "still using it")

	sandboxtest.Output(t, box, "echo clue > left")
	enter, err := box.Keep(t.Context())
	assert.NilError(t, err)
	shell := exec.Command("sh", "-c", enter)
	shell.Stdin = strings.NewReader("pwd; cat left")
	out, err := shell.CombinedOutput()
	assert.Check(t, err)
	assert.Check(t, is.Equal(string(out), box.Dir()+"\nclue\n"))
	_, err = backend.Reclaim(t.Context(), box.ID(), "run-1")
	assert.NilError(t, err)
}

func TestGoBuildsReuseCachesAndLeaveTheUsersAlone(t *testing.T) {
	backend := newBubblewrap(t)
	assert.NilError(t, exec.Command("go", "build", "-trimpath=false", "-race=false", "os").Run())
	unique := string(sandboxtest.NewSleeper())
	t.Cleanup(func() { forgetCache(t, unique) })
	build := func(cache string) (compiled, export string) {
		box := sandboxtest.NewBox(t, backend, sandbox.Spec{Cache: cache})
		sandboxtest.Output(t, box, `echo 'module app' > go.mod; echo 'package app; import "os"; var _, V = os.Args, "`+unique+`"' > app.go`)
		return sandboxtest.Output(t, box, "go build -v ."), filepath.Base(sandboxtest.Output(t, box, "go list -export -f '{{.Export}}' ."))
	}

	compiled, export := build(unique)
	assert.Equal(t, compiled, "app", "the standard library comes from the user's cache")
	_, err := os.Stat(filepath.Join(gocache.Find(t.Context()).GOCACHE, export[:2], export))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	compiled, _ = build(unique)
	assert.Equal(t, compiled, "")
	compiled, _ = build("")
	assert.Equal(t, compiled, "app", "another subject's sandbox gets nothing that this one wrote")
}

func forgetCache(t *testing.T, name string) {
	dir, err := gocache.Dir(name)
	assert.NilError(t, err)
	assert.NilError(t, os.RemoveAll(dir))
}

func BenchmarkBubblewrapBox(b *testing.B) {
	backend := newBubblewrap(b)
	sandboxtest.NewBox(b, backend, sandbox.Spec{})
	for b.Loop() {
		box, err := backend.Create(b.Context(), sandbox.Spec{})
		assert.NilError(b, err)
		assert.NilError(b, box.Release(b.Context()))
	}
}

func BenchmarkBubblewrapCommand(b *testing.B) {
	box := sandboxtest.NewBox(b, newBubblewrap(b), sandbox.Spec{})
	for b.Loop() {
		assert.NilError(b, sandbox.Run(b.Context(), box, sandbox.Cmd{Args: []string{"true"}}))
	}
}

func TestAServiceAtItsOwnPortOutlastsTheNetwork(t *testing.T) {
	box := sandboxtest.NewBox(t, newBubblewrap(t), sandbox.Spec{Network: true})
	outside := sandboxtest.Echo(t)
	inner, err := box.Expose(t.Context(), int(netip.MustParseAddrPort(outside).Port()), outside)
	assert.NilError(t, err)
	assert.NilError(t, box.Offline(t.Context()))
	conn, err := box.Dial(t.Context(), "tcp", inner)
	assert.NilError(t, err)
	assert.NilError(t, conn.Close())
}
