package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/base/progress"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/internal/world/subject/host"
	"github.com/humanishtest/humanish/labs"
)

// inWorld opens a world for some sessions, calls use if it opened, and closes it.
func (r *run) inWorld(ctx context.Context, id string, sessions []*session, use func(*subject.World)) {
	var failed atomic.Bool
	failed.Store(true)
	w := newWorld(id, failed.Load)
	r.followCookies(w)
	defer r.closeAll(ctx, "the world of "+id, w.World)

	r.bundle.Event(bundle.Info, "subject.start.started", "Starting the world of "+id+".")
	if err := r.openWorld(ctx, w, sessions); err != nil && stopped(ctx) {
		skip(sessions, r.cutShort(ctx))
		r.fault(fmt.Errorf("the subject did not start for %s: %w", id, err))
		return
	} else if err != nil {
		r.fail(fmt.Errorf("the subject did not start for %s: %w", id, err))
		why := halt{labs.CauseSessionError, "the subject did not start"}
		r.halt(why)
		skip(sessions, why)
		return
	}
	r.bundle.Event(bundle.Info, "subject.start.completed", "The world of "+id+" is ready.")

	use(w)
	r.blameApp(ctx, w)
	failed.Store(slices.ContainsFunc(sessions, func(s *session) bool { return !s.reachedGoal() }))
}

func newWorld(id string, failed func() bool) *subject.World {
	w := &subject.World{
		World:  &labs.World{Vars: map[string]string{"UNIQUE": uniqueWord(), vars.NewPassword: vars.MakeUp(vars.StrongShape)}},
		ID:     id,
		Env:    map[string]string{},
		Failed: failed,
		Health: func() error { return nil },
	}
	w.Client, w.Logger = clientOf(w), w.Log.Logger()
	return w
}

func (r *run) openWorld(ctx context.Context, w *subject.World, sessions []*session) error {
	source := r.source
	if target := sessions[0].Target; target != "" {
		source = host.URL(target)
	}
	// A source honours its context, and is waited for: whatever it acquires must
	// be registered before the world is closed.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer progress.After(os.Stderr, 10*time.Second, "building and starting the subject of lab "+r.lab.ID+" for "+w.ID)()
	return r.withMail(ctx, source, w, sessions)
}

// clientOf returns World.Client, which goes into the world's sandbox if it has one.
func clientOf(w *subject.World) *http.Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if w.Dial != nil {
			return w.Dial(ctx, network, address)
		}
		return loopback.Dial(ctx, network, address)
	}
	dialTLS := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		name, _, _ := net.SplitHostPort(address)
		return tls.Client(conn, &tls.Config{ServerName: name, InsecureSkipVerify: confine.Loopback(name)}), nil
	}
	return &http.Client{Transport: &http.Transport{DialContext: dial, DialTLSContext: dialTLS, DisableKeepAlives: true}}
}

// closeAll runs a world's cleanups with a fresh, bounded context.
func (r *run) closeAll(ctx context.Context, what string, w *labs.World) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	if err := w.Close(ctx); err != nil {
		r.fail(fmt.Errorf("%s could not be released: %w", what, err))
	}
}

// uniqueWord suits a user name, a repository name and a host name alike.
func uniqueWord() string { return "u" + strings.ToLower(rand.Text()[:9]) }

// entryOf returns the address at which a participant starts, if it has one.
func entryOf(s *session) (string, error) {
	entry := cmp.Or(s.world.Entry, s.world.URL)
	if s.Entry == "" || entry == "" {
		return entry, nil
	}
	base, err := url.Parse(entry)
	if err != nil {
		return "", err
	}
	own, err := base.Parse(vars.ExpandMap(s.Entry, s.world.Vars))
	if err != nil || own.Scheme != base.Scheme || own.Host != base.Host {
		return "", fmt.Errorf("its entry %q is no path of the subject", s.Entry)
	}
	return own.String(), nil
}
