package subject

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/world"
)

// ErrExited is what AwaitReady returns when the subject ended first.
var ErrExited = errors.New("it ended before it was ready")

// AwaitReady polls url, through dial if that is not nil, until it answers with
// a status below 500. It gives up when exited is closed, or after timeout, by
// default three minutes. It follows no redirect and uses no proxy.
func AwaitReady(ctx context.Context, url string, dial world.Dialer, exited <-chan struct{}, timeout time.Duration) error {
	timeout = cmp.Or(timeout, 3*time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s was not ready within %s", url, timeout))
	defer cancel()
	if dial == nil {
		dial = loopback.Dial
	}
	// The url is on loopback, where no authority can have signed a certificate.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}

	var last error
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := probe(ctx, transport, url)
		select {
		case <-exited: // whoever answered, it was not the subject
			return ErrExited
		default:
		}
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-exited:
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("%w (last try: %s)", context.Cause(ctx), last.Error())
		}
	}
}

func probe(ctx context.Context, transport http.RoundTripper, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return errors.New(resp.Status)
	}
	return nil
}

// WithLog adds the last lines of a program's output to an error. It cuts
// between lines only; a secret that may span lines must be masked before.
func WithLog(err error, output string) error {
	const most = 15
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if lines[0] == "" {
		return fmt.Errorf("%w; it printed nothing", err)
	}
	return fmt.Errorf("%w; its output ends:\n    %s", err, strings.Join(lines[max(0, len(lines)-most):], "\n    "))
}
