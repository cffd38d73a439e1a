package e2b

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
)

const (
	envdPort = "49983"
	// endOfStream flags the last frame of a Connect stream.
	endOfStream = 2
	maxFrame    = 16 << 20
	// maxPending is how much input is gathered while a request is on its way.
	maxPending = 1 << 20
)

// envd is a client of the daemon inside one sandbox.
type envd struct {
	*backend
	url, id, token string
}

// envdURL returns the address of a sandbox's daemon. E2B's own domains have one
// host for every sandbox.
func envdURL(id, domain string) string {
	if slices.Contains([]string{"e2b.app", "e2b.dev", "e2b.pro", "e2b-staging.dev"}, domain) {
		return "https://sandbox." + domain
	}
	return "https://" + envdPort + "-" + id + "." + domain
}

func (e envd) header(contentType string) http.Header {
	header := http.Header{
		"E2b-Sandbox-Id": {e.id}, "E2b-Sandbox-Port": {envdPort}, "Content-Type": {contentType}, "Connect-Protocol-Version": {"1"},
	}
	if e.token != "" {
		header.Set("X-Access-Token", e.token)
	}
	return header
}

func (e envd) upload(ctx context.Context, path string, data []byte) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", path)
	_, _ = file.Write(data)
	_ = form.Close()
	return retry(ctx, transient, func() error {
		return e.exchange(ctx, http.MethodPost, e.url+"/files?path="+url.QueryEscape(path), e.header(form.FormDataContentType()), body.Bytes(), nil)
	})
}

// event is a frame of a process's stream. A zero exit code is left out of it.
type event struct {
	Event struct {
		Start *struct{ PID int }
		Data  struct{ Stdout, Stderr []byte }
		End   *struct{ ExitCode int }
	}
	Error *struct{ Code, Message string }
}

func readEvent(r io.Reader) (e event, err error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return e, fmt.Errorf("the stream from E2B broke: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(min(binary.BigEndian.Uint32(header[1:]), maxFrame))))
	if err := cmp.Or(err, json.Unmarshal(data, &e)); err != nil {
		return e, fmt.Errorf("the stream from E2B broke: %w", err)
	}
	if e.Error != nil {
		return e, fmt.Errorf("E2B answered %s: %s", e.Error.Code, e.Error.Message)
	}
	if header[0]&endOfStream != 0 {
		return e, errors.New("the stream from E2B ended before its process did")
	}
	return e, nil
}

// process is a command started through envd. Reading gives its standard output,
// and then io.EOF if it succeeded. Writing feeds its standard input.
type process struct {
	envd   envd
	pid    int
	events io.ReadCloser
	cancel context.CancelFunc
	unread []byte
	stderr proc.Tail

	mu      sync.Mutex
	changed sync.Cond
	pending []byte
	closed  bool
}

// start runs a line in a login shell, which has the template's PATH. ctx bounds
// only the start; the process may run for as long as limit.
func (e envd) start(ctx context.Context, line string, limit time.Duration) (*process, error) {
	request, _ := json.Marshal(map[string]any{
		"process": map[string]any{"cmd": "/bin/bash", "args": []string{"-l", "-c", line}}, "stdin": true,
	})
	header := e.header("application/connect+json")
	header.Set("Connect-Timeout-Ms", fmt.Sprint(limit.Milliseconds()))
	header.Set("Keepalive-Ping-Interval", "50")
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)

	ctx, started := context.WithTimeout(ctx, requestTimeout)
	defer started()
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	p := &process{envd: e, cancel: cancel}
	p.changed.L = &p.mu
	err := retry(ctx, refused, func() (err error) {
		p.events, err = e.send(lasting, http.MethodPost, e.url+"/process.Process/Start", header, body)
		return err
	})
	for err == nil && p.pid == 0 {
		var first event
		if first, err = readEvent(p.events); first.Event.Start != nil {
			p.pid = first.Event.Start.PID
		}
	}
	if err != nil {
		_ = p.Close()
		return nil, err
	}
	go p.feed(lasting)
	return p, nil
}

func (p *process) Read(b []byte) (int, error) {
	for len(p.unread) == 0 {
		e, err := readEvent(p.events)
		if err != nil {
			return 0, err
		}
		p.unread = e.Event.Data.Stdout
		_, _ = p.stderr.Write(e.Event.Data.Stderr)
		if end := e.Event.End; end != nil && end.ExitCode != 0 {
			return 0, fmt.Errorf("exit status %d: %s", end.ExitCode, strings.TrimSpace(p.stderr.String()))
		} else if end != nil {
			return 0, io.EOF
		}
	}
	n := copy(b, p.unread)
	p.unread = p.unread[n:]
	return n, nil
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
func (p *process) feed(ctx context.Context) {
	defer p.Close()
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
		body, _ := json.Marshal(map[string]any{"process": map[string]int{"pid": p.pid}, "input": map[string][]byte{"stdin": input}})
		if retry(ctx, refused, func() error {
			return p.envd.exchange(ctx, http.MethodPost, p.envd.url+"/process.Process/SendInput", p.envd.header("application/json"), body, nil)
		}) != nil {
			return
		}
	}
}

// Close disconnects, which does not end the process.
func (p *process) Close() error {
	p.cancel()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed && p.events != nil {
		_ = p.events.Close()
	}
	p.closed = true
	p.changed.Broadcast()
	return nil
}

// output runs a line and returns what it printed.
func (e envd) output(ctx context.Context, line string) (string, error) {
	p, err := e.start(ctx, line, requestTimeout)
	if err != nil {
		return "", err
	}
	defer p.Close()
	defer context.AfterFunc(ctx, p.cancel)()
	out, err := io.ReadAll(io.LimitReader(p, maxReply))
	return string(out), err
}
