package host

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/world/subject"
)

// URL is an app that is already running.
type URL string

// Open implements subject.Source. It only checks that something listens at a
// loopback address, so that no participant is paid to look at an error page.
func (u URL) Open(ctx context.Context, w *subject.World) error {
	parsed, err := url.Parse(string(u))
	if err != nil {
		return err
	}
	setURL(w, string(u))
	w.Entry = string(u)
	w.Exec = shell("", w.Env, subject.WithLog)
	if !loopback.Host(parsed.Hostname()) {
		return nil
	}
	address := parsed.Host
	if parsed.Port() == "" {
		address = net.JoinHostPort(parsed.Hostname(), parsed.Scheme)
	}
	dialing, cancel := context.WithTimeout(ctx, 10*time.Second)
	conn, err := loopback.Dial(dialing, "tcp", address)
	cancel()
	if err != nil {
		return fmt.Errorf("nothing listens at %s; start the app first, or let labs.Command start it: %w", u, err)
	}
	return conn.Close()
}

func setURL(w *subject.World, address string) {
	w.URL = strings.TrimSuffix(address, "/")
	w.Vars["URL"] = w.URL
}
