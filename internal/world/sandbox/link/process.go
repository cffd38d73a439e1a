package link

import (
	"context"
	"errors"
	"io"
	"reflect"
	"time"

	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
)

// controlTimeout bounds a request whose caller gives no context.
const controlTimeout = time.Minute

type process struct {
	link   *Link
	pid    int
	done   chan struct{}
	status int
	err    error
}

// Start implements sandbox.Box.
func (l *Link) Start(ctx context.Context, cmd sandbox.Cmd) (sandbox.Process, error) {
	req := guest.Request{Op: guest.OpExec, Args: cmd.Args, Dir: cmd.Dir, Env: cmd.Env}
	req.Merge = cmd.Stdout != nil && reflect.ValueOf(cmd.Stdout).Comparable() && cmd.Stdout == cmd.Stderr
	if size := cmd.Terminal; size != nil {
		if size.Columns <= 0 || size.Rows <= 0 {
			return nil, errors.New("a terminal needs at least one column and one row")
		}
		req.Columns, req.Rows = size.Columns, size.Rows
	}
	stream, reply, err := l.open(ctx, req)
	if err != nil {
		return nil, err
	}
	go func() {
		if cmd.Stdin != nil {
			_, _ = io.Copy(stream, cmd.Stdin)
		}
		_ = stream.CloseWrite()
	}()
	p := &process{link: l, pid: reply.PID, done: make(chan struct{})}
	go func() {
		defer stream.Close()
		defer close(p.done)
		p.status, p.err = copyOutput(stream, cmd)
	}()
	return p, nil
}

func copyOutput(stream *guest.Stream, cmd sandbox.Cmd) (int, error) {
	write := func(w io.Writer, data []byte) {
		if w != nil && len(data) > 0 {
			_, _ = w.Write(data)
		}
	}
	for {
		reply, err := guest.ReceiveReply(stream)
		if err != nil {
			return 0, guest.ErrLost
		}
		write(cmd.Stdout, reply.Stdout)
		write(cmd.Stderr, reply.Stderr)
		if reply.Exit != nil {
			return *reply.Exit, nil
		}
	}
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) Wait(ctx context.Context) (int, error) {
	select {
	case <-p.done:
	case <-ctx.Done():
	}
	select {
	case <-p.done:
		return p.status, p.err
	default:
		return 0, context.Cause(ctx)
	}
}

func (p *process) Kill() {
	select {
	case <-p.done:
	default:
		go p.link.kill(p.pid)
	}
}

func (p *process) Resize(size sandbox.Size) error {
	return p.link.control(guest.Request{Op: guest.OpResize, PID: p.pid, Columns: size.Columns, Rows: size.Rows})
}

func (l *Link) kill(pid int) {
	if pid != 0 {
		_ = l.control(guest.Request{Op: guest.OpKill, PID: pid})
	}
}

func (l *Link) control(req guest.Request) error {
	ctx, cancel := context.WithTimeout(context.Background(), controlTimeout)
	defer cancel()
	_, err := l.call(ctx, req)
	return err
}
