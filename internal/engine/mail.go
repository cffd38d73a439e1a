package engine

import (
	"cmp"
	"context"
	"maps"
	"net"
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/inbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// withMail opens a world through source, with a catch for the lab's Mail around it.
func (r *run) withMail(ctx context.Context, source subject.Source, w *subject.World, sessions []*session) error {
	if r.lab.Mail == nil {
		return source.Open(ctx, w)
	}
	catch, err := inbox.Open(ctx, *r.lab.Mail)
	if err != nil {
		return err
	}
	for _, s := range sessions {
		r.giveInbox(s, catch)
	}
	// This runs after the subject has stopped, so that nothing it sent is missed.
	w.Cleanup(func(ctx context.Context) error {
		defer catch.Close()
		r.recordMail(ctx, catch, sessions)
		return nil
	})

	api, smtp := catch.API, catch.SMTP
	if r.lab.Mail.ExternalURL == "" && sandboxed(r.lab.Subject) {
		api, smtp = expose(w, api, r.lab.Mail.Port), expose(w, smtp, r.lab.Mail.SMTPPort)
	}
	vars, env := catch.Settings(api, smtp)
	maps.Copy(w.Vars, vars)
	maps.Copy(w.Env, env)
	w.Messages = catch.Messages

	if err := source.Open(ctx, w); err != nil {
		return err
	}
	catch.PointAt(w.URL, serveOf(r.lab.Subject).URL)
	catch.Declare(r.lab.Browser.Origins)
	return nil
}

func sandboxed(s labs.Subject) bool {
	switch s.(type) {
	case labs.Tree, labs.Clone, labs.Terminal, labs.Product:
		return true
	}
	return false
}

// expose asks for a listener of this machine to answer inside the world's
// sandbox, and returns its address there. It keeps its own port unless one is
// given, so that worlds which share this machine's network do not collide.
func expose(w *subject.World, address string, port int) string {
	host, own, _ := net.SplitHostPort(address)
	ownPort, _ := strconv.Atoi(own)
	port = cmp.Or(port, ownPort)
	w.Services = append(w.Services, subject.Service{Address: address, Port: port})
	return net.JoinHostPort(host, strconv.Itoa(port))
}

func (r *run) giveInbox(s *session, catch *inbox.Catch) {
	s.inbox = catch.Box(inbox.Seat{ID: s.id, Declared: s.ID, Index: slices.Index(r.sessions, s)})
	kind := surfaceOf(r.lab)
	hasBrowser := kind == bundle.SurfaceBrowser || kind == bundle.SurfaceDesktop
	s.notes = append(s.notes, s.inbox.Note(hasBrowser))
	s.origins = append(s.origins, s.inbox.Origin())
	s.lookups = append(s.lookups, s.inbox.Await)
	s.after = append(s.after, func() { s.copied = s.inbox.Values() })
	maps.Copy(s.vars, s.inbox.Vars())
}

func (r *run) recordMail(ctx context.Context, catch *inbox.Catch, sessions []*session) {
	for _, s := range sessions {
		s.log.Messages(s.inbox.Messages(ctx))
	}
	if r.lab.SharedWorld != nil {
		r.bundle.Messages(catch.Messages())
	}
	for _, warning := range catch.Warnings(ctx) {
		r.bundle.Warn(warning)
	}
}
