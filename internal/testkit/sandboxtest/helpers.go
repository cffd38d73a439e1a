package sandboxtest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
)

// patience is a ceiling that only a broken test reaches.
const patience = 3 * time.Minute

// NeedBubblewrap skips the test on a machine where bwrap cannot run.
func NeedBubblewrap(t testenv.T) {
	t.Helper()
	testenv.Slow(t, "a sandbox, whose helper is built on first use")
	if exec.Command(testenv.Program(t, "bwrap"), "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "true").Run() != nil {
		testenv.Lack(t, "user namespaces for bwrap")
	}
}

// NewBox makes a box that is released when the test ends.
func NewBox(t testing.TB, backend sandbox.Backend, spec sandbox.Spec) sandbox.Box {
	t.Helper()
	box, err := backend.Create(t.Context(), spec)
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, box.Release(context.Background())) })
	return box
}

// Output runs a shell line that must succeed, and returns what it wrote, trimmed.
func Output(t testing.TB, box sandbox.Box, line string) string {
	t.Helper()
	var out Buffer
	err := sandbox.Run(t.Context(), box, sandbox.Cmd{Args: sandbox.Shell(line), Stdout: &out, Stderr: &out})
	assert.NilError(t, err, "%s\n%s", line, &out)
	return strings.TrimSpace(out.String())
}

// Echo returns the address of a loopback server that sends back what it reads.
func Echo(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// Await waits until holds does.
func Await(t testing.TB, what any, holds func() bool) {
	t.Helper()
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if holds() {
			return poll.Success()
		}
		return poll.Continue("waiting for %v", what)
	}, poll.WithTimeout(patience), poll.WithDelay(20*time.Millisecond))
}

// Buffer is output that can be read while it is being written.
type Buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// Await waits until text has been written.
func (b *Buffer) Await(t testing.TB, text string) {
	t.Helper()
	Await(t, []any{text, "in", b}, func() bool { return strings.Contains(b.String(), text) })
}

// Sleeper is a sleep command whose duration tells it from every other process,
// so that a test can see from outside a sandbox whether it runs.
type Sleeper string

// NewSleeper returns one that would sleep for about ten minutes.
func NewSleeper() Sleeper { return Sleeper(fmt.Sprintf("600.%09d", rand.N(1_000_000_000))) }

// Line returns the shell line that starts it.
func (s Sleeper) Line() string { return "sleep " + string(s) }

// Running reports whether it runs on this machine.
func (s Sleeper) Running() bool {
	if runtime.GOOS != "linux" {
		return exec.Command("pgrep", "-xf", s.Line()).Run() == nil
	}
	names, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, name := range names {
		if args, _ := os.ReadFile(name); string(args) == "sleep\x00"+string(s)+"\x00" {
			return true
		}
	}
	return false
}

// AwaitRunning waits until it runs.
func (s Sleeper) AwaitRunning(t testing.TB) {
	t.Helper()
	Await(t, s.Line()+" to start", s.Running)
}

// AwaitGone waits until it does not.
func (s Sleeper) AwaitGone(t testing.TB) {
	t.Helper()
	Await(t, s.Line()+" to end", func() bool { return !s.Running() })
}
