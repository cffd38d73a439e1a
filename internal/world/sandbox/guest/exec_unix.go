//go:build unix

package guest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

// program is a running command, which leads a session of its own.
type program struct {
	pid            int
	terminal       bool
	stdin          *os.File
	stdout, stderr *os.File // stderr is nil if it is merged
}

func (s *Server) exec(stream *Stream, req Request) (*Reply, error) {
	cmd, err := s.command(req)
	if err != nil {
		return nil, err
	}
	p, err := s.start(cmd, req)
	if err != nil {
		return nil, err
	}
	_ = Send(stream, Reply{PID: p.pid})
	go func() {
		_, _ = io.Copy(p.stdin, stream)
		if !p.terminal {
			_ = p.stdin.Close()
		}
	}()

	var sending sync.Mutex
	send := func(reply Reply) {
		sending.Lock()
		defer sending.Unlock()
		_ = Send(stream, reply)
	}
	var relays sync.WaitGroup
	relays.Go(func() { relay(p.stdout, func(b []byte) { send(Reply{Stdout: b}) }) })
	relays.Go(func() { relay(p.stderr, func(b []byte) { send(Reply{Stderr: b}) }) })

	_ = cmd.Wait()
	s.mu.Lock()
	delete(s.running, p.pid)
	s.mu.Unlock()
	_, _ = p.stdout.SetReadDeadline(time.Now()), p.stderr.SetReadDeadline(time.Now())
	relays.Wait()
	_ = p.stdin.Close()
	go discard(p.stdout)
	go discard(p.stderr)
	return &Reply{Exit: new(exitStatus(cmd.ProcessState))}, nil
}

func (s *Server) command(req Request) (*exec.Cmd, error) {
	if len(req.Args) == 0 {
		return nil, errors.New("no program was named")
	}
	cmd := &exec.Cmd{Args: req.Args, Dir: s.path(req.Dir)}
	if info, err := os.Stat(cmd.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no directory %s in the sandbox", cmd.Dir)
	}
	s.mu.Lock()
	cmd.Env = slices.Concat(s.Env, []string{"PWD=" + cmd.Dir}, req.Env)
	s.mu.Unlock()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: req.Columns > 0}
	if cmd.Path = lookPath(req.Args[0], cmd.Env); cmd.Path == "" {
		return nil, fmt.Errorf("there is no program %q on the sandbox's PATH", req.Args[0])
	}
	return cmd, nil
}

// lookPath searches the command's PATH, where exec.LookPath would search ours.
func lookPath(name string, env []string) string {
	if strings.Contains(name, "/") {
		return name
	}
	var path string
	for _, pair := range env {
		if value, ok := strings.CutPrefix(pair, "PATH="); ok {
			path = value
		}
	}
	for _, dir := range filepath.SplitList(path) {
		if file, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return file
		}
	}
	return ""
}

func (s *Server) start(cmd *exec.Cmd, req Request) (_ *program, err error) {
	p := &program{terminal: req.Columns > 0}
	var stdin, stdout, stderr *os.File // the program's ends
	defer func() {
		closeAll(stdin, stdout, stderr)
		if err != nil {
			closeAll(p.stdin, p.stdout, p.stderr)
		}
	}()
	if p.terminal {
		if p.stdin, stdin, err = s.OpenTerminal(); err != nil {
			return nil, fmt.Errorf("open a terminal: %w", err)
		}
		p.stdout, stdout, stderr = p.stdin, stdin, stdin
		err = p.resize(req.Columns, req.Rows)
	} else if stdin, p.stdin, err = os.Pipe(); err == nil {
		p.stdout, stdout, err = os.Pipe()
		if stderr = stdout; err == nil && !req.Merge {
			p.stderr, stderr, err = os.Pipe()
		}
	}
	if err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	return p, s.launch(cmd, p)
}

// launch holds the lock, so that no program starts unseen while Serve ends.
func (s *Server) launch(cmd *exec.Cmd, p *program) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return ErrLost
	}
	start := s.Start
	if start == nil {
		start = (*exec.Cmd).Start
	}
	if err := start(cmd); err != nil {
		return err
	}
	p.pid = cmd.Process.Pid
	s.running[p.pid] = p
	return nil
}

func (p *program) kill() {
	_ = syscall.Kill(-p.pid, syscall.SIGKILL)
	killSession(p.pid)
}

func (p *program) resize(columns, rows int) error {
	if !p.terminal {
		return errors.New("the program has no terminal")
	}
	size := [4]uint16{uint16(rows), uint16(columns)}
	return ioctl(p.stdin, syscall.TIOCSWINSZ, unsafe.Pointer(&size))
}

func ioctl(file *os.File, request uintptr, argument unsafe.Pointer) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var errno syscall.Errno
	err = raw.Control(func(fd uintptr) { _, _, errno = syscall.Syscall(syscall.SYS_IOCTL, fd, request, uintptr(argument)) })
	if errno != 0 {
		return errno
	}
	return err
}

// maxPipe is the most that a pipe can hold.
const maxPipe = 1 << 20

// relay sends what a program writes. The read deadline means that the program
// has ended: what it wrote is in the pipe by then, and a child that still holds
// the pipe open is not waited for.
func relay(from *os.File, send func([]byte)) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if err != nil {
			return
		}
		send(buffer[:n])
	}
	raw, err := from.SyscallConn()
	for total, n := 0, 0; err == nil && total < maxPipe; total += n {
		if raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) }) != nil || n <= 0 {
			return
		}
		send(buffer[:n])
	}
}

// discard keeps a pipe open for as long as a program's children write to it.
func discard(from *os.File) {
	if from.SetReadDeadline(time.Time{}) == nil {
		_, _ = io.Copy(io.Discard, from)
	}
	_ = from.Close()
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
