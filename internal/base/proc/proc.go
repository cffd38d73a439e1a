// Package proc runs programs so that nothing they start outlives them, or us.
//
// A program gets a process group of its own (a job object on Windows). A
// descendant that moves itself to another group or session is out of reach,
// unless a guard adopts it.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"
)

// grace is how long a group has to end after it was asked to.
const grace = 2 * time.Second

// Process is a running program and its group.
type Process struct {
	pid      int
	guard    *Guard
	tail     Tail
	stopping atomic.Bool
	exited   chan struct{} // the program itself has ended
	done     chan struct{} // so has its group, and its output has been read
	exitErr  error
	groupErr error
}

// Start starts cmd in a group of its own. When the program ends, so does the
// rest of the group. Stdout and stderr, where cmd leaves them nil, go to Tail.
// The directories in remove are deleted by Stop, or by a guard if this process
// dies first. The caller must call Stop.
func Start(cmd *exec.Cmd, remove ...string) (*Process, error) {
	guard, err := NewGuard(remove...)
	if err != nil {
		return nil, err
	}
	logs, sink, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, guard.Close())
	}
	defer sink.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = sink
	}
	if cmd.Stderr == nil {
		cmd.Stderr = sink
	}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = grace
	}
	isolate(cmd)

	p := &Process{guard: guard, exited: make(chan struct{}), done: make(chan struct{})}
	started := make(chan error)
	go p.supervise(cmd, logs, started)
	if err := <-started; err != nil {
		return nil, errors.Join(err, guard.Close())
	}
	return p, nil
}

func (p *Process) supervise(cmd *exec.Cmd, logs *os.File, started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer logs.Close()
	dieWithThread(cmd)
	if err := p.guard.Start(cmd); err != nil {
		started <- err
		return
	}
	p.pid = cmd.Process.Pid
	started <- nil

	read := make(chan struct{})
	go func() {
		defer close(read)
		_, _ = io.Copy(&p.tail, logs)
	}()
	p.exitErr = cmd.Wait()
	close(p.exited)
	if p.stopping.Load() {
		p.guard.await(grace)
	}
	p.groupErr = p.guard.Kill()
	select {
	case <-read:
	case <-time.After(grace): // something outside the group holds the pipe
	}
	close(p.done)
}

// PID returns the program's process id, which is also its group's.
func (p *Process) PID() int { return p.pid }

// Done is closed once the program and its group have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err is what exec.Cmd.Wait returned. It is valid once Done is closed.
func (p *Process) Err() error { return p.exitErr }

// Tail returns the end of the program's output, in whole lines and not redacted.
func (p *Process) Tail() string { return p.tail.String() }

// Stop asks the group to end, kills it if it does not, waits until it is gone,
// and removes the directories. Stopping twice is harmless.
func (p *Process) Stop(ctx context.Context) error {
	p.stopping.Store(true)
	p.guard.terminate()
	select {
	case <-p.exited:
	case <-ctx.Done():
		_ = p.guard.Kill()
	case <-time.After(grace):
		_ = p.guard.Kill()
	}
	select {
	case <-p.done:
		return errors.Join(p.groupErr, p.guard.Close())
	case <-time.After(killWait + 3*grace):
		return fmt.Errorf("process %d did not end when it was killed", p.pid)
	}
}

// Run runs cmd as Start does until it or ctx ends, and returns its Tail.
func Run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	p, err := Start(cmd)
	if err != nil {
		return "", err
	}
	select {
	case <-p.Done():
		err = p.Err()
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	err = errors.Join(err, p.Stop(ctx))
	return p.Tail(), err
}
