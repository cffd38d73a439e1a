package e2b

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	requestTimeout = time.Minute
	maxReply       = 1 << 20
)

// A request gets leastTries, unless the service asks for a wait above longestWait.
const leastTries, longestWait = 4, 30 * time.Second

// How long a request may wait in all, to get more tries than those.
const (
	noPatience = 0
	// createPatience lets a lab's sandboxes start on an account that gets one a second.
	createPatience = 2 * time.Minute
	// linkPatience is for the requests without which a running sandbox is lost.
	linkPatience = 30 * time.Second
)

// statusError is a reply that is not a success.
type statusError struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	advice := map[int]string{
		http.StatusUnauthorized:        "; check " + KeyVariable,
		http.StatusTooManyRequests:     "; the account is at a limit, so lower the lab's Concurrency",
		http.StatusInsufficientStorage: "; the sandbox's disk is full",
	}[e.status]
	return fmt.Sprintf("E2B answered %d: %s%s", e.status, cmp.Or(e.message, http.StatusText(e.status)), advice)
}

func statusOf(err error) int {
	if reply, ok := errors.AsType[*statusError](err); ok {
		return reply.status
	}
	return 0
}

// send makes one request. The caller closes the body of a reply that succeeded.
func (b *backend) send(ctx context.Context, method, url string, header http.Header, body []byte) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = header
	resp, err := b.transport.RoundTrip(req) // a redirect would carry the key elsewhere
	if err != nil {
		return nil, fmt.Errorf("reach E2B: %w", err)
	}
	if resp.StatusCode/100 == 2 {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	var said struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxReply)).Decode(&said)
	failure := &statusError{status: resp.StatusCode, message: said.Message}
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		failure.retryAfter = time.Duration(seconds) * time.Second
	}
	return nil, failure
}

// exchange makes one bounded request, and decodes its reply into out if that is not nil.
func (b *backend) exchange(ctx context.Context, method, url string, header http.Header, body []byte, out any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	reply, err := b.send(ctx, method, url, header, body)
	if err != nil {
		return err
	}
	defer reply.Close()
	data, err := io.ReadAll(io.LimitReader(reply, maxReply))
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(data, out)
}

// control makes one request of the control API.
func (b *backend) control(ctx context.Context, method, path string, in, out any) (err error) {
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	return b.exchange(ctx, method, b.apiURL+path, http.Header{"X-Api-Key": {b.key}, "Content-Type": {"application/json"}}, body, out)
}

// refused holds for a request that is known to have had no effect, and that may
// work later. Only such a request can be sent again if it is not idempotent.
func refused(err error) bool {
	return statusOf(err) == http.StatusTooManyRequests || statusOf(err) == http.StatusServiceUnavailable
}

// transient holds where an idempotent request is worth sending again.
func transient(err error) bool { return refused(err) || statusOf(err) == 0 || statusOf(err) >= 500 }

// unsent holds for a request that never left this machine.
func unsent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// retry calls try until it succeeds, fails in a way that again rejects, or has had
// its tries and its patience. The waits double from about a quarter of a second
// to about four, and are never less than the service asks for.
func retry(ctx context.Context, patience time.Duration, again func(error) bool, try func() error) error {
	for tries, pause := 1, 250*time.Millisecond; ; tries, pause = tries+1, min(2*pause, 4*time.Second) {
		err, wait := try(), pause/2
		if reply, ok := errors.AsType[*statusError](err); ok {
			wait = max(wait, reply.retryAfter)
		}
		wait += rand.N(pause) // so that requests that were refused together do not return together
		patience -= wait
		if err == nil || patience < 0 && (tries >= leastTries || wait > longestWait+pause) || !again(err) {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return errors.Join(err, context.Cause(ctx))
		}
	}
}
