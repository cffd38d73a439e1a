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
	"time"
)

const (
	envdPort = "49983"
	// endOfStream flags the last frame of a Connect stream.
	endOfStream = 2
	maxFrame    = 16 << 20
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

// reachable returns whether an idempotent request is worth sending again. E2B's
// proxy answers alike for a fault of its own and for a sandbox that has ended.
func (e envd) reachable(ctx context.Context) func(error) bool {
	return func(err error) bool {
		if _, exited := errors.AsType[*exitError](err); exited || !transient(err) {
			return false
		}
		return statusOf(e.control(ctx, http.MethodGet, "/sandboxes/"+e.id, nil, nil)) != http.StatusNotFound
	}
}

func (e envd) upload(ctx context.Context, path string, data []byte) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", path)
	_, _ = file.Write(data)
	_ = form.Close()
	return retry(ctx, linkPatience, e.reachable(ctx), func() error {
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
		status := map[string]int{"unavailable": 503, "canceled": 503, "unknown": 500, "internal": 500, "not_found": 404}[e.Error.Code]
		return e, &statusError{status: cmp.Or(status, http.StatusBadRequest), message: e.Error.Code + ": " + e.Error.Message}
	}
	if header[0]&endOfStream != 0 {
		return e, errors.New("the stream from E2B ended before its process did")
	}
	return e, nil
}

// stream makes a request whose reply is a process's events, and reads those up
// to the one that names the process. The stream lasts until ctx ends, or for limit.
func (e envd) stream(ctx context.Context, method string, request any, limit time.Duration) (events io.ReadCloser, pid int, err error) {
	data, _ := json.Marshal(request)
	header := e.header("application/connect+json")
	header.Set("Connect-Timeout-Ms", fmt.Sprint(limit.Milliseconds()))
	header.Set("Keepalive-Ping-Interval", "50")
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(data))), data...)

	ctx, cancel := context.WithCancel(ctx) // which ends with its parent
	defer time.AfterFunc(requestTimeout, cancel).Stop()
	events, err = e.send(ctx, http.MethodPost, e.url+"/process.Process/"+method, header, body)
	for err == nil && pid == 0 {
		var first event
		if first, err = readEvent(events); err != nil {
			_ = events.Close()
		} else if first.Event.Start != nil {
			pid = first.Event.Start.PID
		}
	}
	return events, pid, err
}

// output runs a line that is safe to run twice, and returns what it printed.
func (e envd) output(ctx context.Context, line string) (string, error) {
	var out []byte
	err := retry(ctx, linkPatience, e.reachable(ctx), func() error {
		p, err := e.start(ctx, line, requestTimeout)
		if err != nil {
			return err
		}
		defer p.Close()
		defer context.AfterFunc(ctx, p.cancel)()
		out, err = io.ReadAll(io.LimitReader(p, maxReply))
		return err
	})
	return string(out), err
}
