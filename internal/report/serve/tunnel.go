package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/redact"
)

const (
	tunnelTimeout = time.Minute
	ngrokToken    = "NGROK_AUTHTOKEN"
	maxLogLine    = 64 << 10
)

// tunnel is a running ngrok program.
type tunnel struct {
	process *proc.Process
	log     *ngrokLog
	origin  string
}

// openTunnel starts ngrok in front of address, and waits for its public origin.
func openTunnel(ctx context.Context, e Exposure, address string) (*tunnel, error) {
	program, err := exec.LookPath("ngrok")
	if err != nil {
		return nil, errors.New("--tunnel needs the ngrok program on PATH; see https://ngrok.com/download")
	}
	t := &tunnel{log: &ngrokLog{started: make(chan string, 1)}}
	env := map[string]string{}
	if token := os.Getenv(ngrokToken); token != "" {
		env[ngrokToken] = token
	}
	cmd := exec.Command(program, ngrokArguments(e, address)...)
	cmd.Env, cmd.Stdout = proc.Env(env), t.log
	if t.process, err = proc.Start(cmd); err != nil {
		return nil, err
	}

	select {
	case t.origin = <-t.log.started:
		if u, ok := bareOrigin(t.origin); ok && u.Scheme == "https" {
			return t, nil
		}
		err = fmt.Errorf("ngrok opened %q, which is not an https origin", t.origin)
	case <-t.process.Done():
		err = t.failure()
	case <-time.After(tunnelTimeout):
		err = fmt.Errorf("ngrok opened no tunnel within %s: %s", tunnelTimeout, t.lastWords())
	case <-ctx.Done():
		err = ctx.Err()
	}
	return nil, errors.Join(err, t.process.Stop(context.WithoutCancel(ctx)))
}

// ngrokArguments joins each value to its flag, so that none can pass for a flag.
func ngrokArguments(e Exposure, address string) []string {
	args := []string{"http", address, "--log=stdout", "--log-format=json", "--inspect=false"}
	if e.TunnelDomain != "" {
		args = append(args, "--url="+e.TunnelDomain)
	}
	if e.OAuth != "" {
		args = append(args, "--oauth="+e.OAuth)
	}
	for _, email := range e.AllowEmails {
		args = append(args, "--oauth-allow-email="+email)
	}
	for _, domain := range e.AllowDomains {
		args = append(args, "--oauth-allow-domain="+domain)
	}
	return args
}

func (t *tunnel) failure() error { return fmt.Errorf("ngrok ended: %s", t.lastWords()) }

// lastWords are redacted, since ngrok quotes a token that it rejects.
func (t *tunnel) lastWords() string {
	t.log.mu.Lock()
	defer t.log.mu.Unlock()
	r := redact.New()
	r.Add("", os.Getenv(ngrokToken))
	return r.Secrets(cmp.Or(t.log.problem, strings.TrimSpace(t.process.Tail()), "it gave no reason"))
}

// ngrokLog reads ngrok's log, one JSON object a line.
type ngrokLog struct {
	started chan string

	mu      sync.Mutex
	partial []byte
	problem string
}

func (l *ngrokLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.partial = append(l.partial, p...)
	for {
		line, rest, complete := bytes.Cut(l.partial, []byte("\n"))
		if !complete && len(line) < maxLogLine {
			return len(p), nil
		}
		l.read(line)
		l.partial = rest
	}
}

func (l *ngrokLog) read(line []byte) {
	var entry struct{ Msg, URL, Err string }
	if json.Unmarshal(line, &entry) != nil {
		return
	}
	if entry.Err != "" && entry.Err != "<nil>" {
		l.problem = entry.Err
	}
	if entry.Msg == "started tunnel" {
		select {
		case l.started <- entry.URL:
		default:
		}
	}
}
