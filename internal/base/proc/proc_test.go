//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// startFamily starts a shell with a child, and returns the child's id.
func startFamily(prelude string, remove ...string) (*proc.Process, int, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, 0, err
	}
	defer out.Close()
	cmd := proc.Shell(prelude + `sleep 600 & echo $!; wait`)
	cmd.Stdout = in
	p, err := proc.Start(cmd, remove...)
	in.Close()
	if err != nil {
		return nil, 0, err
	}
	var child int
	_, err = fmt.Fscan(out, &child)
	return p, child, err
}

func TestStopEndsTheWholeGroup(t *testing.T) {
	for name, prelude := range map[string]string{"when asked": "", "when it ignores the request": "trap '' TERM; "} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			p, child, err := startFamily(prelude, dir)
			assert.NilError(t, err)
			assert.Assert(t, testenv.Alive(child))

			assert.NilError(t, p.Stop(t.Context()))
			assert.Assert(t, !testenv.Alive(child) && !testenv.Alive(p.PID()))
			_, err = os.Stat(dir)
			assert.ErrorIs(t, err, os.ErrNotExist)
			assert.NilError(t, p.Stop(t.Context()))
		})
	}
}

func TestRunEndsWhatTheProgramLeftBehind(t *testing.T) {
	out, err := proc.Run(t.Context(), proc.Shell(`sleep 600 & echo $!; exit 3`))
	assert.ErrorContains(t, err, "exit status 3")
	child, err := strconv.Atoi(strings.TrimSpace(out))
	assert.NilError(t, err)
	assert.Assert(t, !testenv.Alive(child))
}

func TestAGuardRemovesReadOnlyDirectories(t *testing.T) {
	dir := t.TempDir()
	assert.NilError(t, os.MkdirAll(dir+"/cache/module", 0o700))
	assert.NilError(t, os.Chmod(dir+"/cache", 0o500))
	guard, err := proc.NewGuard(dir)
	assert.NilError(t, err)
	assert.NilError(t, guard.Close())
	_, err = os.Stat(dir)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestRunGivesTheContextsCause(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	_, err := proc.Run(ctx, proc.Shell("sleep 600"))
	assert.ErrorIs(t, err, cause)
}

func TestTailHoldsWholeLines(t *testing.T) {
	out, err := proc.Run(t.Context(), proc.Shell(`yes 0123456789abcdef | head -n 50000; echo last >&2`))
	assert.NilError(t, err)
	assert.Assert(t, len(out) < 200<<10)
	assert.Assert(t, strings.HasPrefix(out, "0123456789abcdef\n") && strings.HasSuffix(out, "last\n"))
}

func TestEnvHoldsNoKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "made-up")
	env := strings.Join(proc.Env(map[string]string{"PORT": "1"}), "\n")
	assert.Assert(t, !strings.Contains(env, "made-up"))
	assert.Assert(t, strings.Contains(env, "PORT=1") && strings.Contains(env, "PATH="))
}

func TestGuardCleansUpAfterAKilledParent(t *testing.T) {
	if dir := os.Getenv("GUARDED_DIR"); dir != "" {
		p, child, err := startFamily("", dir)
		assert.NilError(t, err)
		fmt.Println(child)
		<-p.Done()
		return
	}
	dir := t.TempDir()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "GUARDED_DIR="+dir)
	out, err := parent.StdoutPipe()
	assert.NilError(t, err)
	assert.NilError(t, parent.Start())
	var child int
	_, err = fmt.Fscan(bufio.NewReader(out), &child)
	assert.NilError(t, err)

	assert.NilError(t, parent.Process.Kill())
	assert.ErrorContains(t, parent.Wait(), "killed")
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if _, err := os.Stat(dir); err == nil || testenv.Alive(child) {
			return poll.Continue("process %d or its directory is still there", child)
		}
		return poll.Success()
	})
}

// The program kills its parent at once, which may be before Start has returned.
func TestAKillAtTheStartLeavesNothing(t *testing.T) {
	if session := os.Getenv("GUARDED_SESSION"); session != "" {
		guard, err := proc.NewGuard()
		assert.NilError(t, err)
		cmd := proc.Shell(`kill -s KILL $PPID; sleep 600 & sleep 600`)
		cmd.Stdout, cmd.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: session == "true", Setpgid: session != "true"}
		assert.NilError(t, guard.Start(cmd))
		t.Fatal(cmd.Wait(), guard.Close())
	}
	for round := range 10 {
		assert.ErrorContains(t, runUntilNothingIsLeft(t, fmt.Sprint("GUARDED_SESSION=", round%2 == 0)), "killed")
	}
}

func TestAGuardEndsTheDaemonsThatItAdopts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows a process's environment")
	}
	if end := os.Getenv("GUARD_ENDS_BY"); end != "" {
		guard, err := proc.NewGuard()
		assert.NilError(t, err)
		mark := fmt.Sprint("a b ", os.Getpid())
		assert.NilError(t, guard.Adopt("MARK", mark))
		cmd := proc.Shell(`setsid sh -c 'sleep 600 &'`)
		cmd.Env, cmd.Stdout = proc.Env(map[string]string{"MARK": mark}), os.Stdout
		assert.NilError(t, cmd.Run())
		if end == "kill" {
			assert.NilError(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
		assert.NilError(t, guard.Close())
		return
	}
	assert.NilError(t, runUntilNothingIsLeft(t, "GUARD_ENDS_BY=close"))
	assert.ErrorContains(t, runUntilNothingIsLeft(t, "GUARD_ENDS_BY=kill"), "killed")
}

// runUntilNothingIsLeft runs this test in a process with that variable, and waits
// until none of its descendants holds its output.
func runUntilNothingIsLeft(t *testing.T, pair string) error {
	out, in, err := os.Pipe()
	assert.NilError(t, err)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), pair), in
	ended := parent.Run()
	assert.NilError(t, errors.Join(in.Close(), out.SetReadDeadline(time.Now().Add(time.Minute))))
	_, err = io.ReadAll(out)
	assert.NilError(t, errors.Join(err, out.Close()), "something still holds the program's output")
	return ended
}

func TestAProgramSeesNothingOfItsGuard(t *testing.T) {
	cmd := exec.Command("env")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "ODD=a b\n$c", "log.level=debug"}
	out, err := proc.Run(t.Context(), cmd)
	assert.NilError(t, err)
	assert.Assert(t, strings.Contains(out, "ODD=a b\n$c") && strings.Contains(out, "log.level=debug") && !strings.Contains(out, "PWD="), out)

	out, err = proc.Run(t.Context(), exec.Command("sh", "-c", `echo "$0"; echo >&3`))
	assert.Assert(t, err != nil && strings.HasPrefix(out, "sh\n"), out)
	_, err = proc.Run(t.Context(), exec.Command("./absent"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}
