package proc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// killWait bounds the wait for a killed group to be gone.
const killWait = 15 * time.Second

// Guard ends a process group, and removes directories, even if this process is
// killed before it can. Start makes its own; use one directly for a program
// that needs other handling, or for directories alone.
type Guard struct {
	remove []string

	mu       sync.Mutex
	pid      int // 0 before Start and once the group is gone, when the id may be reused
	mark     string
	closed   bool
	watchdog watchdog
}

// NewGuard starts a guard over directories. The caller must call Close.
func NewGuard(remove ...string) (*Guard, error) {
	g := &Guard{remove: remove}
	if err := g.watchdog.start(remove); err != nil {
		return nil, fmt.Errorf("start a guard process: %w", err)
	}
	return g, nil
}

// Start starts cmd, which must lead a new group or session. There is no moment at
// which that is not under the guard. The caller waits for cmd.
func (g *Guard) Start(cmd *exec.Cmd) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	path, args := cmd.Path, cmd.Args
	err := g.watchdog.announce(cmd)
	if err == nil {
		err = cmd.Start()
	}
	if cmd.Path, cmd.Args = path, args; err != nil {
		return err
	}
	g.pid = cmd.Process.Pid
	if err = g.watchdog.watch(g.pid); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	return err
}

// Adopt puts under the guard every process whose environment has name=value, so
// that a daemon ends too. It works on Linux.
func (g *Guard) Adopt(name, value string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.mark = name + "=" + value
	return g.watchdog.adopt(g.mark)
}

// Kill kills the group and waits until none of it is alive.
func (g *Guard) Kill() error {
	g.mu.Lock()
	pid := g.pid
	if pid != 0 {
		g.watchdog.kill(pid)
	}
	g.mu.Unlock()
	if !g.await(killWait) {
		return fmt.Errorf("process group %d is still alive after it was killed", pid)
	}
	return nil
}

// Close kills the group, removes the directories and dismisses the guard.
// Closing twice is harmless.
func (g *Guard) Close() error {
	errs := []error{g.Kill()}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return errs[0]
	}
	g.closed = true
	if g.mark != "" {
		_, err := EndStrays(context.Background(), func(pair string) bool { return pair == g.mark })
		errs = append(errs, err)
	}
	for _, dir := range g.remove {
		errs = append(errs, RemoveAll(dir))
	}
	g.watchdog.dismiss()
	return errors.Join(errs...)
}

// RemoveAll is os.RemoveAll for what a program wrote, whatever its permissions.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// A module cache, for one, is made of read-only directories.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

func (g *Guard) terminate() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pid != 0 {
		g.watchdog.terminate(g.pid)
	}
}

// await reports whether the group was gone within limit. No system tells a
// parent when its grandchildren end, so it polls.
func (g *Guard) await(limit time.Duration) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !g.Gone(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// Gone reports whether all that was watched has ended.
func (g *Guard) Gone() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pid != 0 && !g.watchdog.alive(g.pid) {
		g.pid = 0
		_ = g.watchdog.watch(0)
	}
	return g.pid == 0
}
