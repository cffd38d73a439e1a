package engine

import (
	"context"
	"net"
	"net/url"
	"slices"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/world"
	"github.com/humanishtest/humanish/labs"
)

func (r *run) openBrowser(ctx context.Context, s *session) (labs.Executor, error) {
	dial, err := s.dialer(slices.Concat(s.origins, r.lab.Browser.Origins))
	if err != nil {
		return nil, err
	}
	follower := r.newFollower(s)
	opts := browser.Options{
		URL:      s.entry,
		Origins:  s.origins,
		Dial:     dial,
		Viewport: s.Screen(),
		Limits:   s.Limits,
		Settings: r.lab.Browser,
		Frames:   !r.fewFrames(s) || !s.actor.Finite,
		Outline:  s.actor.Needs.Outline,
		Patient:  !s.actor.Finite,
		Redact:   r.redactor.Placeholders,
		Secrets:  r.redactor,
		Report:   s.log.PageEvent,
		Follower: follower, Listeners: s.actor.Explores, Pastes: s.actor.Explores, AnswerLimit: r.opts.Bounds.Answer,
		Avoid: s.actor.Avoid, WritesStayLocal: s.actor.Explores && leavesLoopback(r.lab.Browser.Origins),
	}
	signIn := func(ctx context.Context, opts *browser.Options) error { return r.signIn(ctx, s, opts) }
	if err := signIn(ctx, &opts); err != nil {
		return nil, err
	}
	opened, err := browser.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	follower.browser = &measuredBrowser{Session: opened, log: s.log, follower: follower, signIn: signIn}
	return follower.browser, nil
}

func leavesLoopback(origins []string) bool {
	return slices.ContainsFunc(origins, func(origin string) bool {
		u, err := url.Parse(origin)
		return err != nil || !confine.Loopback(u.Hostname())
	})
}

func (r *run) fewFrames(s *session) bool {
	return r.lab.KeepFrames == labs.FramesLastAndFailed || r.viewFrames(s)
}

// viewFrames is an explorer's default, whose many actions show few pages.
func (r *run) viewFrames(s *session) bool {
	return s.actor.Explores && r.lab.KeepFrames == ""
}

// dialer reaches a world that is not on this machine, and from this machine the
// origins in outside. It is nil if everything is here.
func (s *session) dialer(outside []string) (world.Dialer, error) {
	if s.world.Dial == nil {
		return nil, nil
	}
	here, err := confine.Declare(outside...)
	if err != nil {
		return nil, err
	}
	inside, err := confine.Declare(s.world.URL)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if slices.Contains(here.Endpoints(), address) && !slices.Contains(inside.Endpoints(), address) {
			return loopback.Dial(ctx, network, address)
		}
		s.renewing.RLock()
		dial := s.world.Dial
		s.renewing.RUnlock()
		return dial(ctx, network, address)
	}, nil
}

// measuredBrowser records the viewport of the first page that can be measured,
// which is not the first observation if a dialog holds that page up.
type measuredBrowser struct {
	*browser.Session
	log      *bundle.Session
	follower *follower
	recorded bool
	signIn   func(context.Context, *browser.Options) error
}

// Restore fills in the variables of the sign-in again, since the world may be a fresh one.
func (b *measuredBrowser) Restore(ctx context.Context, setUp func() error) error {
	var now browser.Options
	if err := b.signIn(ctx, &now); err != nil {
		return err
	}
	b.RenewSignIn(now)
	return b.Session.Restore(ctx, setUp)
}

func (b *measuredBrowser) Observe(ctx context.Context) (labs.Observation, error) {
	o, err := b.Session.Observe(ctx)
	b.StartFacts(ctx)
	if g := b.Geometry(); !b.recorded && g.Width > 0 {
		b.recorded = true
		b.log.Geometry(bundle.Geometry(g))
	}
	return o, err
}
