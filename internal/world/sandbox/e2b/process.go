package e2b

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
)

// maxPending is how much input is gathered while a request is on its way.
const maxPending = 1 << 20

// process is a command started through envd. Reading gives its standard output,
// and then io.EOF if it succeeded. Writing feeds its standard input, which gets
// twice what a request had delivered before it failed.
type process struct {
	envd   envd
	pid    int
	limit  time.Duration
	ctx    context.Context // of every request, until Close
	cancel context.CancelFunc
	// resumed, if set before the first Read, has a stream that breaks taken up
	// again, and is then called. The output in between is lost.
	resumed func()

	events io.ReadCloser
	unread []byte
	stderr proc.Tail

	mu      sync.Mutex
	changed sync.Cond
	pending []byte
	closed  bool
	err     error
}

type exitError struct {
	status int
	stderr string
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d: %s", e.status, e.stderr) }

// start runs a line in a login shell, which has the template's PATH. ctx bounds
// only the start; the process may run for as long as limit.
func (e envd) start(ctx context.Context, line string, limit time.Duration) (p *process, err error) {
	p = &process{envd: e, limit: limit}
	p.changed.L = &p.mu
	p.ctx, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, p.cancel)()
	p.events, p.pid, err = e.stream(p.ctx, "Start", map[string]any{
		"process": map[string]any{"cmd": "/bin/bash", "args": []string{"-l", "-c", line}}, "stdin": true,
	}, limit)
	if err != nil {
		p.cancel()
		return nil, err
	}
	go p.feed()
	return p, nil
}

func (p *process) selector() map[string]int { return map[string]int{"pid": p.pid} }

func (p *process) Read(b []byte) (int, error) {
	for len(p.unread) == 0 {
		e, err := p.next()
		if err != nil {
			return 0, p.fail(err)
		}
		p.unread = e.Event.Data.Stdout
		_, _ = p.stderr.Write(e.Event.Data.Stderr)
		if end := e.Event.End; end != nil && end.ExitCode != 0 {
			return 0, p.fail(&exitError{end.ExitCode, strings.TrimSpace(p.stderr.String())})
		} else if end != nil {
			return 0, io.EOF
		}
	}
	n := copy(b, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// next reads an event. Streams that break before they deliver one share one patience.
func (p *process) next() (e event, err error) {
	if e, err = readEvent(p.events); err == nil || p.resumed == nil || p.ctx.Err() != nil {
		return e, err
	}
	err = retry(p.ctx, linkPatience, p.envd.reachable(p.ctx), func() error {
		_ = p.events.Close()
		events, _, err := p.envd.stream(p.ctx, "Connect", map[string]any{"process": p.selector()}, p.limit)
		if err == nil {
			p.events = events
			p.resumed()
			e, err = readEvent(events)
		}
		return err
	})
	return e, err
}

// Write only gathers, so that many small writes share a round trip.
func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.pending) >= maxPending && !p.closed {
		p.changed.Wait()
	}
	if p.closed {
		return 0, io.ErrClosedPipe
	}
	p.pending = append(p.pending, b...)
	p.changed.Broadcast()
	return len(b), nil
}

// feed sends input, one request at a time so that it stays in order.
func (p *process) feed() {
	for {
		p.mu.Lock()
		for len(p.pending) == 0 && !p.closed {
			p.changed.Wait()
		}
		input, closed := p.pending, p.closed
		p.pending = nil
		p.changed.Broadcast()
		p.mu.Unlock()
		if closed {
			return
		}
		body, _ := json.Marshal(map[string]any{"process": p.selector(), "input": map[string][]byte{"stdin": input}})
		err := retry(p.ctx, linkPatience, p.envd.reachable(p.ctx), func() error {
			return p.envd.exchange(p.ctx, http.MethodPost, p.envd.url+"/process.Process/SendInput", p.envd.header("application/json"), body, nil)
		})
		// If the process has ended, its stream says why.
		if err != nil && statusOf(err) != http.StatusNotFound {
			_ = p.fail(err)
		}
	}
}

// fail disconnects, keeps the first reason for doing so, and returns err.
func (p *process) fail(err error) error {
	p.cancel()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.closed, p.err = true, err
	}
	p.changed.Broadcast()
	return err
}

// failure returns why the process was lost, or nil.
func (p *process) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// Close disconnects, which does not end the process.
func (p *process) Close() error { return p.fail(nil) }
